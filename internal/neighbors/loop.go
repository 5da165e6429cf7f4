package neighbors

import (
	"context"
	"sync/atomic"

	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// eachBlock is a parallel loop that reports its progress, on the caller's
// goroutine, and ends at the first error.
func eachBlock(ctx context.Context, n, grain int, body func(lo, hi int) error) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	var done atomic.Int64
	var failure atomic.Pointer[error]
	err := parallel.ForWorker(ctx, n, grain, func(worker, lo, hi int) {
		err := body(lo, hi)
		if finished := int(done.Add(int64(hi - lo))); err == nil && worker == 0 && finished < n {
			err = progress.Report(ctx, stage, finished, n)
		}
		if err != nil {
			failure.CompareAndSwap(nil, &err)
			stop()
		}
	})
	if first := failure.Load(); first != nil {
		return *first
	}
	if err != nil {
		return err
	}
	return progress.Report(ctx, stage, n, n)
}

// eachQuery stores what find collects for each query, taking the queries in the
// given order if there is one.
func (s *search) eachQuery(ctx context.Context, order []int32, find func(i int, best *shortlist)) error {
	return eachBlock(ctx, s.query.n, 64, func(lo, hi int) error {
		best := s.newShortlist()
		for at := lo; at < hi; at++ {
			i := at
			if order != nil {
				i = int(order[at])
			}
			best.reset(s.radius)
			find(i, &best)
			if err := s.store(i, best.matches); err != nil {
				return err
			}
		}
		return nil
	})
}
