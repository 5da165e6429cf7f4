package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

type result struct{ n, steps int }

func stage[A, B any](ctx context.Context, in <-chan A, f func(A) B) <-chan B {
	out := make(chan B)
	var wg sync.WaitGroup
	for range 3 {
		wg.Go(func() {
			for a := range in {
				select {
				case out <- f(a):
				case <-ctx.Done():
					return
				}
			}
		})
	}
	go func() { wg.Wait(); close(out) }()
	return out
}

func main() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	in := make(chan int)
	go func() {
		defer close(in)
		for i := 1; i < 30; i++ {
			in <- i
		}
	}()

	var total atomic.Int64
	var all []result
	for r := range stage(ctx, in, func(n int) (r result) {
		for r.n = n; n != 1; r.steps++ {
			if n&1 == 0 {
				n >>= 1
			} else {
				n = 3*n + 1
			}
		}
		total.Add(int64(r.steps))
		return
	}) {
		all = append(all, r)
	}
	cancel()

	slices.SortFunc(all, func(a, b result) int { return cmp.Or(b.steps-a.steps, cmp.Compare(a.n, b.n)) })
	fmt.Println(all[:4], total.Load(), ctx.Err())
}
