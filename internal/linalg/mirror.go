package linalg

import (
	"context"

	"github.com/eigenbook/eigenbook/internal/parallel"
)

// MirrorParallel is m.Mirror on all cores.
func MirrorParallel(ctx context.Context, m Dense) error {
	return parallel.For(ctx, m.Rows, 64, func(lo, hi int) {
		Copy(m.Slice(lo, hi, 0, lo), m.Slice(0, lo, lo, hi).T())
		m.Slice(lo, hi, lo, hi).Mirror()
	})
}
