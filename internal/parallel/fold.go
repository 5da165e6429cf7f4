package parallel

import (
	"context"
	"sync"
)

// Fold is For for blocks whose partial results are too large to keep them all.
// It calls compute on each block with a place for its result, then merge on
// that place, one block at a time and in block order. A place is a zero Part
// the first time, and afterwards holds whatever an earlier block left in it.
func Fold[Part any](ctx context.Context, n, grain int, compute func(part *Part, lo, hi int), merge func(part *Part)) error {
	var (
		mutex    sync.Mutex
		advanced = sync.NewCond(&mutex)
		spare    []*Part
		finished = map[int]*Part{} // blocks that wait for earlier ones
		merged   int
		panicked bool
	)
	limit := Workers() + 1
	take := func(block int) *Part {
		mutex.Lock()
		defer mutex.Unlock()
		for block >= merged+limit && !panicked {
			advanced.Wait()
		}
		if len(spare) == 0 {
			return new(Part)
		}
		part := spare[len(spare)-1]
		spare = spare[:len(spare)-1]
		return part
	}
	hand := func(block int, part *Part) {
		mutex.Lock()
		defer mutex.Unlock()
		for finished[block] = part; finished[merged] != nil && !panicked; merged++ {
			merge(finished[merged])
			spare = append(spare, finished[merged])
			delete(finished, merged)
		}
	}
	return For(ctx, n, grain, func(lo, hi int) {
		returned := false
		defer func() { // wakes those who wait, even after a panic
			mutex.Lock()
			defer mutex.Unlock()
			panicked = panicked || !returned
			advanced.Broadcast()
		}()
		part := take(lo / grain)
		compute(part, lo, hi)
		hand(lo/grain, part)
		returned = true
	})
}
