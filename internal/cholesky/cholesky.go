package cholesky

import (
	"context"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// Factorize finds the factor U with UᵀU = matrix + shift·I, for use by Inverse.
func (p *Plan) Factorize(ctx context.Context, shift float64) error {
	// A front's update is what eliminating it takes from the rows of its border.
	updates := make([]linalg.Dense, len(p.fronts))
	local := make([]int, len(p.order)) // each place's column in the current front
	for index := range p.fronts {
		f := &p.fronts[index]
		width := f.pivots + len(f.border)
		f.rows = linalg.New[float64](f.pivots, width)
		update := linalg.New[float64](len(f.border), len(f.border))
		for i := range f.pivots {
			local[f.first+i] = i
		}
		for i, place := range f.border {
			local[place] = f.pivots + i
		}

		p.addEntries(f, local, shift)
		for _, child := range f.children {
			f.addUpdate(update, local, p.fronts[child].border, updates[child])
			updates[child] = linalg.Dense{}
		}
		if err := eliminateRows(ctx, f.rows); err != nil {
			return err
		}
		if err := linalg.Syrk(ctx, -1, f.rows.ColRange(f.pivots, width).T(), 1, update); err != nil {
			return err
		}
		if err := progress.Report(ctx, "factorising", f.first+f.pivots, len(p.order)); err != nil {
			return err
		}
		updates[index] = update
	}
	return nil
}

// addEntries puts the matrix's own entries into the front's rows.
func (p *Plan) addEntries(f *front, local []int, shift float64) {
	for i := range f.pivots {
		row := f.rows.Row(i)
		row[i] = shift
		column, value := p.matrix.Row(int(p.order[f.first+i]))
		for e, j := range column {
			if place := int(p.place[j]); place >= f.first+i {
				row[local[place]] += value[e]
			}
		}
	}
}

// addUpdate adds a child's update, whose rows and columns are the given places,
// to the front's rows and to its own update.
func (f *front) addUpdate(own linalg.Dense, local []int, places []int32, child linalg.Dense) {
	columns := make([]int, len(places))
	for i, place := range places {
		columns[i] = local[place]
	}
	for i, column := range columns {
		target, skipped := f.rows, 0
		if column >= f.pivots {
			target, skipped = own, f.pivots
		}
		row, values := target.Row(column-skipped), child.Row(i)[i:]
		for j, column := range columns[i:] {
			row[column-skipped] += values[j]
		}
	}
}

// Inverse returns the inverse of the matrix that was factorised.
func (p *Plan) Inverse(ctx context.Context) linalg.Operator {
	return linalg.Operator{Size: len(p.order), Block: 2, Apply: func(dst, src linalg.Dense) error {
		return parallel.For(ctx, src.Rows, parallel.Grain(256*src.Cols), func(lo, hi int) {
			for i := lo; i < hi; i++ {
				p.solve(dst.Row(i), src.Row(i))
			}
		})
	}}
}

// solve sets x to the solution of UᵀU·x = b.
func (p *Plan) solve(x, b []float64) {
	y, scratch := make([]float64, len(b)), make([]float64, len(b))
	for place, row := range p.order {
		y[place] = b[row]
	}
	for index := range p.fronts {
		f := &p.fronts[index]
		part := f.gather(scratch, y)
		substituteForward(f.rows, part)
		copy(y[f.first:], part[:f.pivots])
		for i, place := range f.border {
			y[place] = part[f.pivots+i]
		}
	}
	for index := len(p.fronts) - 1; index >= 0; index-- {
		f := &p.fronts[index]
		part := f.gather(scratch, y)
		substituteBack(f.rows, part)
		copy(y[f.first:], part[:f.pivots])
	}
	for place, row := range p.order {
		x[row] = y[place]
	}
}

// gather returns, in scratch, the entries of y at the front's pivots and border.
func (f *front) gather(scratch, y []float64) []float64 {
	part := append(scratch[:0], y[f.first:][:f.pivots]...)
	for _, place := range f.border {
		part = append(part, y[place])
	}
	return part
}
