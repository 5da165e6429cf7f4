// Package pairwise computes with the n×n tables of distances and kernels behind
// kernel PCA, MDS and Isomap. It works one cache-sized tile at a time, and
// stores only half of a symmetric table.
package pairwise

import (
	"context"
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// Source describes a table: it sets tile to the part that starts at row i,
// column j. It is called from several goroutines at once.
type Source func(tile linalg.Dense, i, j int)

// Table is a symmetric matrix, stored as the tiles on and above its diagonal.
type Table struct {
	n     int
	tiles []tile
	norm  float64 // Frobenius
	trace float64
}

// tile is the part of a table that starts at row i, column j. One on the
// diagonal is stored whole.
type tile struct {
	linalg.Dense
	i, j int
}

// tileSide is a multiple of every kernel's block. It is smaller for a small
// table, so that each core has work.
func tileSide(n int) int { return 48 * min(max(n/(6*48), 1), 8) }

// Bytes is the memory that a Table of n rows takes.
func Bytes(n int) float64 { return 4 * float64(n) * float64(n+tileSide(n)) }

// NewTable stores the symmetric n×n table of source, and reports as stage.
func NewTable(ctx context.Context, stage string, n int, source Source) (*Table, error) {
	t := &Table{n: n}
	side := tileSide(n)
	bands := make([][]tile, parallel.Blocks(n, side))
	// Go clears what it allocates. Band by band, that is shared out and can be stopped.
	err := parallel.For(ctx, n, side, func(i, end int) {
		rows := end - i
		band := linalg.New[float64](rows, n-i).Data
		for j := i; j < n; j += side {
			bands[i/side] = append(bands[i/side], tile{linalg.Wrap(rows, min(side, n-j), band[rows*(j-i):]), i, j})
		}
	})
	if err != nil {
		return nil, err
	}
	t.tiles = slices.Concat(bands...)
	norms := make([]float64, len(t.tiles))
	err = parallel.ForWorker(ctx, len(t.tiles), 1, func(worker, index, _ int) {
		part := t.tiles[index]
		source(part.Dense, part.i, part.j)
		if part.i == part.j {
			part.Mirror()
			norms[index] = linalg.Norm(part.Data)
		} else {
			norms[index] = math.Sqrt2 * linalg.Norm(part.Data)
		}
		if worker == 0 {
			_ = progress.Report(ctx, stage, index+1, len(t.tiles))
		}
	})
	t.norm = linalg.Norm(norms)
	for _, part := range t.tiles {
		for i := 0; part.i == part.j && i < part.Rows; i++ {
			t.trace += part.At(i, i)
		}
	}
	return t, err
}

// Write sets dst to the table of source. If that is symmetric, only half of it
// is computed.
func Write(ctx context.Context, stage string, dst linalg.Dense, symmetric bool, source Source) error {
	side := tileSide(max(dst.Rows, dst.Cols))
	across := parallel.Blocks(dst.Cols, side)
	count := parallel.Blocks(dst.Rows, side) * across
	err := parallel.ForWorker(ctx, count, 1, func(worker, index, _ int) {
		if i, j := index/across*side, index%across*side; !symmetric || i <= j {
			source(dst.Slice(i, min(i+side, dst.Rows), j, min(j+side, dst.Cols)), i, j)
		}
		if worker == 0 {
			_ = progress.Report(ctx, stage, index+1, count)
		}
	})
	if err != nil || !symmetric {
		return err
	}
	return linalg.MirrorParallel(ctx, dst)
}

// Scan shows visit every tile of the rows×cols table of source, without storing
// the table. The tiles of a band of rows come from one goroutine, left to right.
func Scan(ctx context.Context, stage string, rows, cols int, source Source, visit func(tile linalg.Dense, i, j int)) error {
	height, width := tileSide(2*rows), min(cols, tileSide(math.MaxInt))
	scratch := make([][]float64, parallel.Workers())
	return parallel.ForWorker(ctx, rows, height, func(worker, lo, hi int) {
		if scratch[worker] == nil {
			scratch[worker] = make([]float64, min(rows, height)*width)
		}
		for j := 0; j < cols && ctx.Err() == nil; j += width {
			part := linalg.Wrap(hi-lo, min(width, cols-j), scratch[worker])
			source(part, lo, j)
			visit(part, lo, j)
		}
		if worker == 0 {
			_ = progress.Report(ctx, stage, hi, rows)
		}
	})
}
