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

func TestFoldMergesInOrderWithFewParts(t *testing.T) {
	withWorkers(t, 4)
	next, parts := 0, map[*int]bool{}
	err := Fold(t.Context(), 3000, 3, func(part *int, lo, _ int) {
		if *part = lo; lo%7 == 0 {
			runtime.Gosched()
		}
	}, func(part *int) {
		if *part != next {
			t.Errorf("merged the block at %d, want %d", *part, next)
		}
		next, parts[part] = next+3, true
	})
	if err != nil || next != 3000 || len(parts) > 5 {
		t.Errorf("merged up to %d in %d parts, error %v", next, len(parts), err)
	}
}

func TestFoldSurvivesAPanic(t *testing.T) {
	withWorkers(t, 4)
	defer func() {
		if p := recover(); p != "boom" {
			t.Errorf("recovered %v", p)
		}
	}()
	var started atomic.Int64
	_ = Fold(t.Context(), 100, 1, func(_ *int, lo, _ int) {
		started.Add(1)
		for lo == 0 { // holds up the others until they must wait for it
			if runtime.Gosched(); started.Load() == 5 {
				panic("boom")
			}
		}
	}, func(*int) { t.Error("a block was merged ahead of the first") })
}
