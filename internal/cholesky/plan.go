package cholesky

import (
	"context"
	"slices"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/ranking"
)

// Plan is the pattern of a Cholesky factor.
type Plan struct {
	matrix *Matrix
	order  []int32 // the matrix's rows, in order of elimination
	place  []int32 // the inverse of order; fronts count in these places
	fronts []front // each follows its children
}

// front is a run of the factor's rows that share their pattern, and so can be
// handled as a dense matrix.
type front struct {
	first, pivots int
	border        []int32 // the later places at which the rows have entries, rising
	children      []int
	rows          linalg.Dense // pivots × (pivots + border), upper triangular
}

// NewPlan chooses how to factorise the symmetric matrix m, which it keeps.
func NewPlan(ctx context.Context, m *Matrix) (*Plan, error) {
	steps, err := minimumDegree(ctx, m)
	if err != nil {
		return nil, err
	}
	p := &Plan{matrix: m}
	children := amalgamate(steps)
	var add func(step int) int
	add = func(step int) int {
		var f front
		for _, child := range children[step] {
			f.children = append(f.children, add(child))
		}
		f.first, f.pivots = len(p.order), len(steps[step].pivots)
		p.order = append(p.order, steps[step].pivots...)
		p.fronts = append(p.fronts, f)
		return len(p.fronts) - 1
	}
	add(len(steps) - 1)
	p.place = ranking.Places(p.order)
	return p, p.findBorders(ctx)
}

// amalgamate merges a step into its parent where that stores few more zeros,
// since large dense blocks are much faster. It returns each step's children.
func amalgamate(steps []clique) [][]int {
	children := make([][]int, len(steps))
	zeros := make([]int, len(steps))
	for index := range steps {
		step := &steps[index]
		var kept []int
		for _, child := range slices.Backward(children[index]) {
			small := &steps[child]
			pivots := len(small.pivots) + len(step.pivots)
			wasted := zeros[child] + zeros[index] + len(small.pivots)*(len(step.pivots)+step.size-small.size)
			if wasted > 64+pivots*(pivots/2+step.size)/8 {
				kept = append(kept, child)
				continue
			}
			step.pivots, zeros[index] = append(small.pivots, step.pivots...), wasted
			kept = append(kept, children[child]...)
		}
		children[index] = kept
		if step.parent != noParent {
			children[step.parent] = append(children[step.parent], index)
		}
	}
	return children
}

func (p *Plan) findBorders(ctx context.Context) error {
	seenBy := slices.Repeat([]int{-1}, len(p.order))
	for index := 0; index < len(p.fronts) && ctx.Err() == nil; index++ {
		f := &p.fronts[index]
		include := func(place int32) {
			if int(place) >= f.first+f.pivots && seenBy[place] != index {
				seenBy[place] = index
				f.border = append(f.border, place)
			}
		}
		for _, child := range f.children {
			for _, place := range p.fronts[child].border {
				include(place)
			}
		}
		for _, row := range p.order[f.first:][:f.pivots] {
			column, _ := p.matrix.Row(int(row))
			for _, j := range column {
				include(p.place[j])
			}
		}
		slices.Sort(f.border)
	}
	return ctx.Err()
}

// Bytes is the most memory that Factorize holds at once.
func (p *Plan) Bytes() float64 {
	var held, peak float64
	for _, f := range p.fronts {
		border := float64(len(f.border))
		held += float64(f.pivots)*(float64(f.pivots)+border) + border*border
		peak = max(peak, held)
		for _, child := range f.children {
			border := float64(len(p.fronts[child].border))
			held -= border * border
		}
	}
	return 8 * peak
}
