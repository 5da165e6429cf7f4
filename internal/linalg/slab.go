package linalg

import (
	"context"
	"math/bits"
)

// slab is a product of small depth, with room to pack its operands.
type slab[T Float] struct {
	product[T]
	next  View[T] // the part of a in the slab after this one
	space *workspace[T]
}

// blockWidth is the number of columns of b that are packed at once.
func (s *slab[T]) blockWidth() int {
	panel := s.kernels.Panel()
	return evenStep(s.c.Cols, max(roundUp(s.cacheElements()/s.depth(), panel), panel), panel)
}

func (s *slab[T]) multiply(ctx context.Context) {
	rows, cols, depth := s.c.Rows, s.c.Cols, s.depth()
	if s.blockWidth() >= cols {
		s.multiplyNarrow(ctx)
		return
	}
	// Many rows of a repay packing b again for them.
	height, width := evenStep(rows, 1024, s.kernels.Rows), s.blockWidth()
	for i := 0; i < rows && ctx.Err() == nil; i += height {
		iEnd := min(i+height, rows)
		a := s.prepareRows(s.a.Slice(i, iEnd, 0, depth))
		for j := 0; j < cols; j += width {
			jEnd := min(j+width, cols)
			s.prefetch(View[T]{}, 0)
			s.multiplyBlock(a, s.pack(&s.space.b, s.b.Slice(0, depth, j, jEnd)), i, iEnd, j, jEnd)
		}
	}
}

// multiplyNarrow is for a b that is all one block. Then reading a from memory is
// much of the work, so it goes by in small parts, each fetched during the last.
func (s *slab[T]) multiplyNarrow(ctx context.Context) {
	rows, cols, depth := s.c.Rows, s.c.Cols, s.depth()
	height := roundUp(max(2048/depth, 1), s.kernels.Rows)
	if s.a.transposed { // its stored rows need runs of some length
		height = evenStep(rows, s.cacheElements()/depth/2, s.kernels.Panel())
	}
	b := s.pack(&s.space.b, s.b)
	for i := 0; i < rows && ctx.Err() == nil; i += height {
		end := min(i+height, rows)
		next := s.a.Slice(end, min(end+height, rows), 0, depth)
		if end == rows {
			_, nextDepth := s.next.Dims()
			next = s.next.Slice(0, min(height, rows), 0, nextDepth)
		}
		s.prefetch(next, (end-i)*roundUp(cols, s.kernels.Panel()))
		s.multiplyBlock(s.prepareRows(s.a.Slice(i, end, 0, depth)), b, i, end, 0, cols)
	}
}

// multiplySymmetric packs its operand once, to serve as both a and b.
func (s *slab[T]) multiplySymmetric() {
	n := s.c.Cols
	packed, width := s.pack(&s.space.b, s.b), s.blockWidth()
	if n*s.depth() > 2*s.cacheElements() {
		s.next = View[T]{} // fetching so much would push the packed block out
	}
	s.prefetch(s.next, n*(n+s.kernels.Panel())/2)
	for j := 0; j < n; j += width {
		jEnd := min(j+width, n)
		b := packed
		b.data = packed.data[packed.offset(j):]
		s.multiplyBlock(packed, b, 0, jEnd, j, jEnd)
	}
}

// multiplyBlock computes rows [i0, i1) of columns [j0, j1) of c, given just
// those rows of a and columns of b.
func (s *slab[T]) multiplyBlock(a, b strips[T], i0, i1, j0, j1 int) {
	k, c, depth := s.kernels, s.c, s.depth()
	panel, perLanes := k.Panel(), bits.TrailingZeros(uint(k.Lanes))
	for i := i0; i < i1; i += k.Rows {
		rows := min(k.Rows, i1-i)
		strip := a.data[a.offset(i-i0):]
		aRow, aDepth := a.laneStep, a.depthStep
		if rows < k.Rows && s.readsInPlace() { // the kernel would read past the end of a
			padded := Wrap(k.Rows, depth, grow(&s.space.a, k.Rows*depth))
			last := s.a.Slice(i, i1, 0, depth)
			last.copyTo(k, padded.RowRange(0, rows))
			strip, aRow, aDepth = padded.Data, depth, 1
		}
		// A division for each tile would show, so the panels are counted.
		first, whole := max(j0, s.firstColumn(i)&^(k.Lanes-1)), s.firstColumn(i+rows-1)
		at, lane := (first-j0)/panel*b.groupStep, (first-j0)%panel
		for j, cols := first, 0; j < j1; j, at, lane = j+cols, at+b.groupStep, 0 {
			cols = min(panel-lane, j1-j)
			tile, bPanel := k.Tiles[(cols-1)>>perLanes], &b.data[at+lane]
			if rows == k.Rows && cols&(k.Lanes-1) == 0 && whole <= j {
				tile(depth, &strip[0], aRow, aDepth, bPanel, &c.Data[i*c.Stride+j], c.Stride, s.alpha, s.beta, &s.space.ahead)
			} else {
				// Only a part of this tile is wanted, so it is computed aside.
				aside := grow(&s.space.tile, k.Rows*panel)
				for r := 0; r < rows && s.beta != 0; r++ {
					skip := min(max(s.firstColumn(i+r)-j, 0), cols)
					copy(aside[r*panel+skip:], c.Row(i + r)[j+skip:j+cols])
				}
				tile(depth, &strip[0], aRow, aDepth, bPanel, &aside[0], panel, s.alpha, s.beta, &s.space.ahead)
				for r := range rows {
					skip := min(max(s.firstColumn(i+r)-j, 0), cols)
					copy(c.Row(i + r)[j+skip:j+cols], aside[r*panel+skip:])
				}
			}
		}
	}
}
