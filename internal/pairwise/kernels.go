package pairwise

import (
	"math"

	"github.com/eigenbook/eigenbook/internal/linalg"
)

// This file holds the innermost loops in Go. They define what their twins in
// assembly do, and finish what those leave over.

// Decay replaces each x, which must not be negative, by exp(−rate·x) − 1.
// Leaving out the 1 keeps every digit when rate·x is small.
func Decay(x []float64, rate float64) { decay(x, min(rate, math.MaxFloat64)) }

func decayGo(x []float64, rate float64) {
	for i, v := range x {
		x[i] = math.Expm1(-rate * v)
	}
}

// closeShare is the share of two points' squared lengths below which their
// squared distance has lost too many digits when found from inner products.
const closeShare = 0x1p-13

// addNormsGo adds norm + norms[j] to each row[j], and says whether any sum is
// close: not above closeShare of what was added.
func addNormsGo(row, norms []float64, norm float64) (anyClose bool) {
	for j := range row {
		both := norm + norms[j]
		if row[j] += both; !(row[j] > closeShare*both) {
			anyClose = true
		}
	}
	return anyClose
}

// multiplyTileGo adds a·xAcross to down and aᵀ·xDown to across. Each of the
// four holds a group of interleaved vectors.
func multiplyTileGo(a linalg.Dense, xDown, xAcross, down, across []float64) {
	for i := range a.Rows {
		own := (*[group]float64)(xDown[i*group:])
		x0, x1, x2, x3 := own[0], own[1], own[2], own[3]
		var s0, s1, s2, s3 float64
		for j, v := range a.Row(i) {
			x, y := (*[group]float64)(xAcross[j*group:]), (*[group]float64)(across[j*group:])
			s0, s1, s2, s3 = s0+v*x[0], s1+v*x[1], s2+v*x[2], s3+v*x[3]
			y[0], y[1], y[2], y[3] = y[0]+v*x0, y[1]+v*x1, y[2]+v*x2, y[3]+v*x3
		}
		sum := (*[group]float64)(down[i*group:])
		sum[0], sum[1], sum[2], sum[3] = sum[0]+s0, sum[1]+s1, sum[2]+s2, sum[3]+s3
	}
}

const (
	// pullLanes is the number of partial sums for each coordinate of a pull.
	pullLanes = 4
	// touching stands for a distance of 0 in a division. The gap it scales is 0 too.
	touching = 0x1p-500
)

// guttmanGo takes the gap from each of some other points to the point at, and
// stretches it to its target length. It adds the stretched gaps to pull, takes
// each from the other point's push, and returns the stress of these pairs.
// Others and push hold one coordinate in each row.
func guttmanGo(targets, at, others []float64, othersStride int, pull, push []float64, pushStride int) (stress float64) {
	for j, target := range targets {
		var square float64
		for c, x := range at {
			gap := x - others[c*othersStride+j]
			square += gap * gap
		}
		distance := math.Sqrt(square)
		stress += (distance - target) * (distance - target)
		stretch := target / max(distance, touching)
		for c, x := range at {
			gap := stretch * (x - others[c*othersStride+j])
			pull[c*pullLanes+j%pullLanes] += gap
			push[c*pushStride+j] -= gap
		}
	}
	return stress
}
