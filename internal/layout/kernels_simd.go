//go:build amd64 || arm64

package layout

import (
	"math"
	"runtime"

	"golang.org/x/sys/cpu"

	"github.com/eigenbook/eigenbook/internal/affinity"
	"github.com/eigenbook/eigenbook/internal/linalg"
)

// The assembly is AVX2 or NEON, which every arm64 has.
var hasSIMD = cpu.X86.HasAVX2 && cpu.X86.HasFMA || runtime.GOARCH == "arm64"

func repel(sums, targets *bodyLanes, bodies []body, list []int32, dims int) {
	switch {
	case !hasSIMD:
		repelGo(sums, targets, bodies, list)
	case dims == 3:
		repel3SIMD(sums, targets, bodies, list)
	default:
		repel2SIMD(sums, targets, bodies, list)
	}
}

// For attract and strain, the rows of g must be whole vectors.

func attract(sums []body, y linalg.Matrix[float32], g *affinity.Graph, first int) {
	switch {
	case !hasSIMD:
		attractGo(sums, y, g, first)
	case y.Cols == 3:
		attract3SIMD(sums, y.Data, g.Start[first:], g.Index, g.Value, first)
	default:
		attract2SIMD(sums, y.Data, g.Start[first:], g.Index, g.Value, first)
	}
}

func strain(sums []body, y linalg.Matrix[float32], g *affinity.Graph, first int) {
	switch {
	case !hasSIMD:
		strainGo(sums, y, g, first)
	case y.Cols == 3:
		strain3SIMD(sums, y.Data, g.Start[first:], g.Index, g.Value, first)
	default:
		strain2SIMD(sums, y.Data, g.Start[first:], g.Index, g.Value, first)
	}
}

func advance(y, velocity, gain, attraction, repulsion []float32, s *stride[float32]) {
	n := 0
	if hasSIMD && len(y) >= lanes {
		n = len(y) &^ (lanes - 1)
		advanceSIMD(y[:n], velocity[:n], gain[:n], attraction[:n], repulsion[:n], s)
	}
	advanceGo(y[n:], velocity[n:], gain[n:], attraction[n:], repulsion[n:], s)
}

func nudge(own, others []float32, ownStride, otherStride, dims, count int, f *force) {
	if hasSIMD && count > 0 && count <= blockSize {
		whole := (count + lanes - 1) &^ (lanes - 1)
		nudgeSIMD(own[:(dims-1)*ownStride+whole], others[:(dims-1)*otherStride+whole], ownStride, otherStride, dims, count, f)
		return
	}
	nudgeGo(own, others, ownStride, otherStride, dims, count, f)
}

func weightedSum(rows []float32, stride int, index []int32, weight []float32) [4]float32 {
	if hasSIMD {
		return weightedSumSIMD(rows, stride, index, weight[:len(index)])
	}
	return weightedSumGo(rows, stride, index, weight)
}

// inVectors returns how many of n float64 the assembly takes.
func inVectors(n int) int {
	if hasSIMD {
		return n &^ 3
	}
	return 0
}

func addSquaredGaps(w, axis []float64, own float64) {
	n := inVectors(len(w))
	if n > 0 {
		addSquaredGapsSIMD(w[:n], axis[:n], own)
	}
	addSquaredGapsGo(w[n:], axis[n:], own)
}

func studentSquared(w []float64) (total float64) {
	n := inVectors(len(w))
	if n > 0 {
		total = studentSquaredSIMD(w[:n])
	}
	return total + studentSquaredGo(w[n:])
}

func gaussian(w []float64, shift float64) (total float64) {
	n := inVectors(len(w))
	if n > 0 {
		total = gaussianSIMD(w[:n], shift)
	}
	return total + gaussianGo(w[n:], shift)
}

// Constants that the assembly reads by position.
//
//nolint:unused // the linter does not see assembly
var (
	singles = [...]float32{1, leastSquare, mostExponent, -mostExponent, longestNudge, -longestNudge}
	descent = [...]float32{momentum, leastGain, gainDecay, gainRise, longestStep, -longestStep}
	doubles = [...]float64{
		1, leastExponent, math.Log2E, math.Ln2, 0x1.8p52 + 1023, // the last rounds to a biased exponent
		1. / 2, 1. / 6, 1. / 24, 1. / 120, 1. / 720, 1. / 5040, 1. / 40320, 1. / 362880,
	}
	laneNumbers = [lanes]int32{0, 1, 2, 3, 4, 5, 6, 7}
)

//go:noescape
func repel2SIMD(sums, targets *bodyLanes, bodies []body, list []int32)

//go:noescape
func repel3SIMD(sums, targets *bodyLanes, bodies []body, list []int32)

//go:noescape
func attract2SIMD(sums []body, y []float32, start []int, index []int32, weight []float32, first int)

//go:noescape
func attract3SIMD(sums []body, y []float32, start []int, index []int32, weight []float32, first int)

//go:noescape
func strain2SIMD(sums []body, y []float32, start []int, index []int32, weight []float32, first int)

//go:noescape
func strain3SIMD(sums []body, y []float32, start []int, index []int32, weight []float32, first int)

//go:noescape
func advanceSIMD(y, velocity, gain, attraction, repulsion []float32, s *stride[float32])

//go:noescape
func nudgeSIMD(own, others []float32, ownStride, otherStride, dims, count int, f *force)

//go:noescape
func addSquaredGapsSIMD(w, axis []float64, own float64)

//go:noescape
func studentSquaredSIMD(w []float64) float64

//go:noescape
func gaussianSIMD(w []float64, shift float64) float64

//go:noescape
func weightedSumSIMD(rows []float32, stride int, index []int32, weight []float32) [4]float32
