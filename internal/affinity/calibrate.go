package affinity

import (
	"math"

	"github.com/eigenbook/eigenbook/internal/pairwise"
)

// A decay holds one row's weights exp(−β·gap) while β is being found.
type decay struct {
	gaps    []float64 // rising from zero, in a unit that makes β near 1
	weights []float64
}

func (d *decay) resize(n int) {
	if cap(d.gaps) < n {
		d.gaps, d.weights = make([]float64, n), make([]float64, n+3)
	}
	d.gaps, d.weights = d.gaps[:n], d.weights[:n]
}

// farthestGap keeps an outlier's gap, and its square, finite.
const farthestGap = 1e100

// weigh sets the weights, and returns their sum and the gaps' mean and variance
// under them.
func (d *decay) weigh(beta float64) (sum, mean, variance float64) {
	padded := d.weights[:(len(d.gaps)+3)&^3] // whole vectors are quickest
	clear(padded[copy(padded, d.gaps):])
	pairwise.Decay(padded, beta)
	var squares float64
	for j, gap := range d.gaps {
		d.weights[j]++
		w := d.weights[j]
		sum, mean, squares = sum+w, mean+w*gap, squares+w*gap*gap
	}
	mean /= sum
	return sum, mean, squares/sum - mean*mean
}

// solve returns the β, and leaves the weights, at which a falling function is
// zero. The function also returns its slope against log β, for Newton's steps;
// a step that leaves the bracket gives way to bisection.
func solve(f func(beta float64) (value, slope float64)) (beta float64) {
	const tolerance, longestStep = 1e-7, 3
	lo, hi, at := math.Inf(-1), math.Inf(1), 1.0
	for range 100 {
		beta = math.Exp(at)
		value, slope := f(beta)
		if math.Abs(value) < tolerance {
			break
		}
		if value > 0 {
			lo = at
		} else {
			hi = at
		}
		at += math.Copysign(min(math.Abs(value/slope), longestStep), value)
		if !(lo < at && at < hi) {
			at = (lo + hi) / 2
		}
	}
	return beta
}

// countUpTo returns how many of the rising distances are at most limit.
func countUpTo(distances []float64, limit float64) (count int) {
	for count < len(distances) && distances[count] <= limit {
		count++
	}
	return count
}
