package intake

import (
	"context"
	"fmt"
	"math"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// rounding is the share of the largest entry by which a table that was computed in
// single precision, or written to six or seven digits, may be off.
const rounding = 1e-6

// CheckSymmetric returns an error unless in, which the message calls what, is
// square and symmetric. It also returns the gap that it put down to rounding.
func CheckSymmetric(ctx context.Context, in linalg.Dense, what string) (slack float64, err error) {
	n := in.Rows
	if in.Cols != n {
		return 0, fmt.Errorf("%s must be square, but is %d×%d", what, n, in.Cols)
	}
	type mismatch struct {
		i, j         int
		gap, largest float64
	}
	const side = 64
	worst := make([]mismatch, parallel.Blocks(n, side))
	err = parallel.For(ctx, n, side, func(lo, hi int) {
		var w mismatch
		scratch := linalg.New[float64](hi-lo, side)
		for left := lo; left < n; left += side {
			right := min(left+side, n)
			opposite := scratch.ColRange(0, right-left)
			linalg.Copy(opposite, in.Slice(left, right, lo, hi).T())
			for i := lo; i < hi; i++ {
				other := opposite.Row(i - lo)
				for j, v := range in.Row(i)[left:right] {
					if gap := math.Abs(v-other[j]) - 10*rounding*math.Abs(v); gap > w.gap {
						w.i, w.j, w.gap = i, left+j, gap
					}
					if size := math.Abs(v); size > w.largest {
						w.largest = size
					}
				}
			}
		}
		worst[lo/side] = w
	})
	if err != nil {
		return 0, err
	}
	for _, w := range worst {
		slack = max(slack, rounding*w.largest)
	}
	for _, w := range worst {
		if w.gap > slack {
			return 0, fmt.Errorf("%s must be symmetric, but row %d, column %d is %v and row %d, column %d is %v; fill in both halves with the same values",
				what, w.i, w.j, in.At(w.i, w.j), w.j, w.i, in.At(w.j, w.i))
		}
	}
	return slack, nil
}
