package linalg

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/linalg/simd"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// rankOneEigen returns the top k eigenvalues of diag(d) + rho·z·zᵀ, for rho ≥ 0,
// and their eigenvectors as rows. It spoils d and z.
func rankOneEigen(ctx context.Context, d, z []float64, rho float64, k int) ([]float64, Dense, error) {
	active, turns := deflate(d, z, rho)
	s := secular{rho: rho, poles: make([]float64, len(active)), weights: make([]float64, len(active))}
	for j, i := range active {
		s.poles[j], s.weights[j] = d[i], z[i]
	}
	if err := s.solve(ctx); err != nil {
		return nil, Dense{}, err
	}
	rootOf := slices.Repeat([]int{-1}, len(d))
	for j, i := range active {
		rootOf[i], d[i] = j, s.roots[j].origin+s.roots[j].offset
	}
	order := risingOrder(d)
	slices.Reverse(order)

	values, vectors := make([]float64, k), New[float64](k, len(d))
	err := parallel.For(ctx, k, parallel.Grain(8*len(d)), func(lo, hi int) {
		for row := lo; row < hi; row++ {
			i, x := order[row], vectors.Row(row)
			values[row] = d[i]
			if rootOf[i] < 0 {
				x[i] = 1
			} else {
				s.vector(rootOf[i], active, x)
				floats.Scale(1/Norm(x), x)
			}
			undo(turns, x)
		}
	})
	return values, vectors, err
}

func risingOrder(values []float64) []int {
	order := make([]int, len(values))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(values[i], values[j]) })
	return order
}

// turn is a rotation of coordinates p and q.
type turn struct {
	p, q     int
	cos, sin float64
}

// undo takes x back to the coordinates from before the turns.
func undo(turns []turn, x []float64) {
	for _, t := range slices.Backward(turns) {
		x[t.p], x[t.q] = t.cos*x[t.p]+t.sin*x[t.q], t.cos*x[t.q]-t.sin*x[t.p]
	}
}

// negligible is nothing beside the whole matrix, which is near 1.
const negligible = epsilon * epsilon

// deflate sets aside the coordinates that are eigenvectors already: those with
// no weight in z and, after a turn that moves its weight to the other, one of
// each two with equal d. It returns the rest, by rising d.
func deflate(d, z []float64, rho float64) (active []int, turns []turn) {
	tolerance := max(4*epsilon*max(floats.Norm(d, math.Inf(1)), rho), negligible)
	active = make([]int, 0, len(d))
	for _, q := range risingOrder(d) {
		if rho*math.Abs(z[q]) <= tolerance {
			continue
		}
		if len(active) > 0 {
			p := active[len(active)-1]
			length := math.Sqrt(z[p]*z[p] + z[q]*z[q])
			if cos, sin := z[q]/length, z[p]/length; math.Abs((d[q]-d[p])*cos*sin) <= tolerance {
				turns = append(turns, turn{p, q, cos, sin})
				moved := sin * sin * (d[q] - d[p])
				d[p], d[q], z[q] = d[p]+moved, d[q]-moved, length
				active = active[:len(active)-1]
			}
		}
		active = append(active, q)
	}
	return active, turns
}

// secular is the equation 1/rho + Σ weights[i]² / (poles[i] - x) = 0. The poles
// rise, and one root lies above each, below the next.
type secular struct {
	rho            float64
	poles, weights []float64
	roots          []root
}

// root is measured from the nearer pole, so that its distance to every pole is
// known to full precision however close it lies.
type root struct{ origin, offset float64 }

func (r root) distanceTo(pole float64) float64 { return (pole - r.origin) - r.offset }

// solve finds the roots, then replaces the weights by those for which the roots
// are exact: that keeps the eigenvectors orthogonal (Gu and Eisenstat).
func (s *secular) solve(ctx context.Context) error {
	n := len(s.poles)
	s.roots = make([]root, n)
	grain := parallel.Grain(8 * n)
	err := parallel.For(ctx, n, grain, func(lo, hi int) {
		shifted := make([]float64, n)
		for j := lo; j < hi; j++ {
			s.roots[j] = s.findRoot(j, shifted)
		}
	})
	if err != nil {
		return err
	}
	return parallel.For(ctx, n, grain, func(lo, hi int) {
		for i := lo; i < hi; i++ {
			pole := s.poles[i]
			square := -s.roots[i].distanceTo(pole) / s.rho
			for j, other := range s.poles {
				if j != i {
					square *= s.roots[j].distanceTo(pole) / (pole - other)
				}
			}
			s.weights[i] = math.Copysign(math.Sqrt(square), s.weights[i])
		}
	})
}

// vector writes the eigenvector of a root, not yet of unit length, at the poles' places in x.
func (s *secular) vector(root int, places []int, x []float64) {
	r := s.roots[root]
	for j, at := range places {
		x[at] = s.weights[j] / r.distanceTo(s.poles[j])
	}
}

// findRoot finds the root above pole j. Each step fits the poles on either side
// by one pole each, and solves that; a step that leaves the bracket bisects it.
func (s *secular) findRoot(j int, shifted []float64) root {
	const maxSteps = 200
	var r root
	moveOrigin := func(pole int) {
		r.origin = s.poles[pole]
		for i, p := range s.poles {
			shifted[i] = p - r.origin
		}
	}
	moveOrigin(j)
	last := j == len(s.poles)-1
	var low, high float64
	if last {
		high = 2 * s.rho * Dot(s.weights, s.weights)
	} else {
		high = shifted[j+1]
	}
	r.offset = high / 2
	for step := range maxSteps {
		below, belowSlope := simd.PoleSums(shifted[:j+1], s.weights, r.offset)
		above, aboveSlope := simd.PoleSums(shifted[j+1:], s.weights[j+1:], r.offset)
		value := 1/s.rho + below + above
		if step == 0 && value < 0 && !last { // the root is nearer the upper pole
			moveOrigin(j + 1)
			r.offset, high = -r.offset, 0
		}
		if math.Abs(value) <= epsilon*(1/s.rho+4*(above-below)+math.Abs(r.offset)*(belowSlope+aboveSlope)) {
			break
		}
		if value < 0 {
			low = r.offset
		} else {
			high = r.offset
		}

		// The model is constant + left/(shifted[j] - x) + right/(shifted[j+1] - x).
		toLeft := shifted[j] - r.offset
		constant, left := value-toLeft*belowSlope, toLeft*toLeft*belowSlope
		next := left / constant
		if !last {
			toRight := shifted[j+1] - r.offset
			right := toRight * toRight * aboveSlope
			constant -= toRight * aboveSlope
			next = middleRoot(constant, constant*(shifted[j]+shifted[j+1])+left+right, left*shifted[j+1]+right*shifted[j])
		}
		if !(low < next && next < high) {
			next = (low + high) / 2
		}
		if next == low || next == high {
			break
		}
		r.offset = next
	}
	return r
}

// middleRoot is the root of a·x² - b·x + c that lies between the model's poles.
func middleRoot(a, b, c float64) float64 {
	radical := math.Sqrt(math.Abs(b*b - 4*a*c))
	if b <= 0 {
		return (b - radical) / (2 * a)
	}
	return 2 * c / (b + radical)
}
