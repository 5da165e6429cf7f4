package linalg

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/parallel"
)

// triples is an SVD with rising values, and the vectors as rows. If the matrix
// has one more column than rows, the last row of right is its null vector.
type triples struct {
	values      []float64
	left, right Dense
}

// divideBidiagonal finds the SVD of a bidiagonal matrix whose elements are near 1,
// by the divide and conquer of Gu and Eisenstat. With as many elements off the
// diagonal as on it, the matrix has one more column than rows.
func divideBidiagonal(ctx context.Context, diagonal, offDiagonal []float64) (triples, error) {
	n, cols := len(diagonal), len(offDiagonal)+1
	if n == 0 {
		return triples{right: identity(1)}, nil
	}
	// Without the row at the cut, the matrix falls into two.
	cut := n / 2
	var halves [2]triples
	var errs [2]error
	err := parallel.For(ctx, 2, halvesGrain(n), func(from, to int) {
		if from == 0 {
			halves[0], errs[0] = divideBidiagonal(ctx, diagonal[:cut], offDiagonal[:cut])
		}
		if to == 2 && cut+1 < cols {
			halves[1], errs[1] = divideBidiagonal(ctx, diagonal[cut+1:], offDiagonal[cut+1:])
		}
	})
	if err := cmp.Or(err, errs[0], errs[1]); err != nil {
		return triples{}, err
	}
	upper, lower := halves[0], halves[1]
	z := make([]float64, 0, cols)
	for j := range upper.right.Rows {
		z = append(z, diagonal[cut]*upper.right.At(j, cut))
	}
	for j := range lower.right.Rows {
		z = append(z, offDiagonal[cut]*lower.right.At(j, 0))
	}
	mix, err := arrowSVD(ctx, slices.Concat(upper.values, []float64{0}, lower.values), z, cut)
	if err != nil {
		return triples{}, err
	}
	if err := rotateHalves(ctx, mix.left, upper.left, lower.left); err != nil {
		return triples{}, err
	}
	return mix, rotateHalves(ctx, mix.right, upper.right, lower.right)
}

// arrowSVD returns the SVD of diag(d) with z as its row at the cut, where d is 0.
// If z is the longer, by one, the matrix has a further column. It spoils d and z.
//
// The squares of the values are the roots of a secular equation. That loses no
// digits, since each root is found as a distance from a pole.
func arrowSVD(ctx context.Context, d, z []float64, cut int) (triples, error) {
	n := len(d)
	t := triples{values: make([]float64, n), left: New[float64](n, n), right: New[float64](len(z), len(z))}
	var spare []turn // empties the further column
	if len(z) > n {
		null := t.right.Row(n)
		null[n] = 1
		if length := math.Hypot(z[n], z[cut]); length > tiny {
			spare, z[cut] = []turn{{n, cut, z[cut] / length, z[n] / length}}, length
			undo(spare, null)
		}
	}
	active, turns := deflateArrow(d, z[:n], cut)
	s := secular{rho: 1, poles: make([]float64, len(active)), weights: make([]float64, len(active))}
	for j, i := range active {
		s.poles[j], s.weights[j] = d[i]*d[i], z[i]
	}
	if err := s.solve(ctx); err != nil {
		return t, err
	}
	values, rootOf := slices.Clone(d), slices.Repeat([]int{-1}, n)
	for j, i := range active {
		rootOf[i], values[i] = j, math.Sqrt(s.roots[j].origin+s.roots[j].offset)
	}
	order := risingOrder(values)
	return t, parallel.For(ctx, n, parallel.Grain(8*n), func(lo, hi int) {
		for row := lo; row < hi; row++ {
			i, u, v := order[row], t.left.Row(row), t.right.Row(row)
			t.values[row] = values[i]
			if rootOf[i] < 0 {
				u[i], v[i] = 1, 1
			} else {
				s.vector(rootOf[i], active, v)
				floats.MulTo(u, d, v[:n])
				u[cut] = -1
				floats.Scale(1/Norm(u), u)
				floats.Scale(1/Norm(v), v)
			}
			undo(turns, u)
			undo(turns, v)
			undo(spare, v)
		}
	})
}

// deflateArrow is deflate for singular values. The cut always stays, and comes first.
func deflateArrow(d, z []float64, cut int) (active []int, turns []turn) {
	tolerance := max(2*epsilon*max(floats.Max(d), floats.Norm(z, math.Inf(1))), negligible)
	z[cut] = math.Copysign(max(math.Abs(z[cut]), tolerance), z[cut])
	active = append(make([]int, 0, len(d)), cut)
	for _, q := range risingOrder(d) {
		if q == cut || math.Abs(z[q]) <= tolerance {
			continue
		}
		d[q] = max(d[q], tolerance) // apart from the pole at 0
		if p := active[len(active)-1]; p != cut && d[q]-d[p] <= tolerance {
			length := math.Hypot(z[p], z[q])
			turns = append(turns, turn{p, q, z[q] / length, z[p] / length})
			z[q], active = length, active[:len(active)-1]
		}
		active = append(active, q)
	}
	return active, turns
}
