package parallel

import (
	"context"
	"errors"
	"math"
	"runtime"
	"sync/atomic"
	"testing"
)

func withWorkers(t *testing.T, n int) {
	before := runtime.GOMAXPROCS(n)
	t.Cleanup(func() { runtime.GOMAXPROCS(before) })
}

func TestEveryStepRunsOnce(t *testing.T) {
	withWorkers(t, 5)
	for _, n := range []int{0, 1, 6, 7, 8, 1000} {
		visits := make([]int, n)
		err := ForWorker(t.Context(), n, 7, func(worker, lo, hi int) {
			if worker >= 5 || lo%7 != 0 {
				t.Errorf("worker %d got [%d, %d)", worker, lo, hi)
			}
			for i := lo; i < hi; i++ {
				visits[i]++
			}
		})
		if err != nil {
			t.Fatal(err)
		}
		for i, v := range visits {
			if v != 1 {
				t.Fatalf("n = %d: step %d ran %d times", n, i, v)
			}
		}
	}
}

func TestSumIgnoresWorkerCount(t *testing.T) {
	sums := map[float64]bool{}
	for workers := 1; workers <= 6; workers++ {
		withWorkers(t, workers)
		sum, err := Sum(t.Context(), 5000, 3, func(lo, _ int) float64 { return math.Tan(float64(lo)) })
		if err != nil {
			t.Fatal(err)
		}
		sums[sum] = true
	}
	if len(sums) != 1 {
		t.Errorf("the sums differ: %v", sums)
	}
}

func TestCancellingStopsTheLoop(t *testing.T) {
	for _, workers := range []int{1, 4} {
		withWorkers(t, workers)
		ctx, cancel := context.WithCancel(t.Context())
		var started atomic.Int64
		err := For(ctx, 1000, 1, func(_, _ int) { started.Add(1); cancel() })
		if !errors.Is(err, context.Canceled) || started.Load() > int64(workers) {
			t.Errorf("%d workers: %d blocks started, error %v", workers, started.Load(), err)
		}
	}
}

func TestPanicReachesTheCaller(t *testing.T) {
	withWorkers(t, 2)
	defer func() {
		if p := recover(); p != "boom" {
			t.Errorf("recovered %v", p)
		}
	}()
	reached := make(chan struct{})
	_ = ForWorker(t.Context(), 2, 1, func(worker, _, _ int) {
		if worker == 0 {
			<-reached
			return
		}
		close(reached)
		panic("boom")
	})
}
