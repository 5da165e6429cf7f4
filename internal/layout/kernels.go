package layout

import (
	"math"

	"github.com/eigenbook/eigenbook/internal/affinity"
	"github.com/eigenbook/eigenbook/internal/linalg"
)

// The portable twins of the assembly kernels.

// lanes is the number of float32 in a vector register.
const lanes = 8

// bodyLanes holds a group's bodies, coordinate by coordinate.
type bodyLanes [bodySize][groupSize]float32

// repelGo sums, for each target and over the listed bodies, count·w²·(target − body)
// and in the last place count·w, where w = 1/(1 + d²).
func repelGo(sums, targets *bodyLanes, bodies []body, list []int32) {
	for lane := range groupSize {
		x, y, z := targets[0][lane], targets[1][lane], targets[2][lane]
		var fx, fy, fz, total float32
		for _, node := range list {
			b := &bodies[node]
			dx, dy, dz := x-b[0], y-b[1], z-b[2]
			w := 1 / (1 + dx*dx + dy*dy + dz*dz)
			push := w * b[3] * w
			fx, fy, fz, total = fx+push*dx, fy+push*dy, fz+push*dz, total+w*b[3]
		}
		sums[0][lane], sums[1][lane], sums[2][lane], sums[3][lane] = fx, fy, fz, total
	}
}

// eachEdge adds up the terms of the edges of the points from first on, which have
// one body each in sums. The gap is own − other.
func eachEdge(sums []body, y linalg.Matrix[float32], g *affinity.Graph, first int, term func(weight, dx, dy, dz float32) body) {
	clear(sums)
	for at := range sums {
		index, weight := g.Row(first + at)
		for e, j := range index {
			var gap [3]float32
			for c, v := range y.Row(first + at) {
				gap[c] = v - y.At(int(j), c)
			}
			for c, v := range term(weight[e], gap[0], gap[1], gap[2]) {
				sums[at][c] += v
			}
		}
	}
}

// attractGo sums for each point weight·w·(own − other), and in the last place weight·w.
func attractGo(sums []body, y linalg.Matrix[float32], g *affinity.Graph, first int) {
	eachEdge(sums, y, g, first, func(weight, dx, dy, dz float32) body {
		pull := weight / (1 + dx*dx + dy*dy + dz*dz)
		return body{pull * dx, pull * dy, pull * dz, pull}
	})
}

// strainGo sums for each point, in the first place, weight·log₂(1 + d²).
func strainGo(sums []body, y linalg.Matrix[float32], g *affinity.Graph, first int) {
	eachEdge(sums, y, g, first, func(weight, dx, dy, dz float32) body {
		return body{weight * log2(1+dx*dx+dy*dy+dz*dz)}
	})
}

// A stride holds what one step of a descent multiplies and bounds its forces by.
// The assembly relies on the order of the fields.
type stride[T linalg.Float] struct{ pull, push, mostGain T }

const momentum, leastGain, gainDecay, gainRise, longestStep = 0.8, 0.01, 0.8, 0.2, 5

// advanceGo moves each coordinate of y. Its gain grows while the gradient keeps its sign.
func advanceGo[T linalg.Float](y, velocity, gain, attraction, repulsion []T, s *stride[T]) {
	// The gain's change is looked up, since a branch on the sign cannot be predicted.
	factor, increment := [2]T{gainDecay, 1}, [2]T{0, gainRise}
	for at := range y {
		gradient := s.pull*attraction[at] - s.push*repulsion[at]
		downhill := math.Float32bits(float32(gradient*velocity[at])) >> 31
		gain[at] = clamp(gain[at]*factor[downhill]+increment[downhill], leastGain, s.mostGain)
		velocity[at] = clamp(momentum*velocity[at]-gain[at]*gradient, -longestStep, longestStep)
		y[at] += velocity[at]
	}
}

// A force is one of UMAP's two. With s = d² and p = sᵇ, it moves a point by
// rate·(own − other)·(pull·p + push)/((soft + s)(1 + a·p)), where each
// coordinate is held within ±longestNudge before the rate is applied.
// The assembly relies on the order of the fields.
type force struct{ a, b, pull, push, soft, rate float32 }

const (
	longestNudge = 4
	leastSquare  = 1e-12 // stands in for a squared distance of zero
	mostExponent = 60    // of p, so that products stay finite
)

// nudgeGo moves the first count points of own by the force from their partners
// in others. Both hold one run of coordinates for each of dims axes, a stride
// apart, with room to read whole vectors.
func nudgeGo(own, others []float32, ownStride, otherStride, dims, count int, f *force) {
	for i := range count {
		s := float32(leastSquare)
		for c := range dims {
			gap := own[c*ownStride+i] - others[c*otherStride+i]
			s += gap * gap
		}
		p := exp2(clamp(f.b*log2(s), -mostExponent, mostExponent))
		strength := (f.pull*p + f.push) / ((f.soft + s) * (1 + f.a*p))
		for c := range dims {
			at := &own[c*ownStride+i]
			*at += f.rate * clamp(strength*(*at-others[c*otherStride+i]), -longestNudge, longestNudge)
		}
	}
}

// Least-squares polynomials on [0, 1], lowest power first, good to about 1e-5.
var (
	log2Terms = [5]float32{1.4418793, -0.70885857, 0.41522276, -0.19348613, 0.045254475} // log₂(1 + x)/x
	exp2Terms = [4]float32{0.69301737, 0.24144966, 0.051945949, 0.013582852}             // (2ˣ − 1)/x
)

func log2(x float32) float32 {
	bits, t := math.Float32bits(x), &log2Terms
	f := math.Float32frombits(bits&(1<<23-1)|127<<23) - 1
	return float32(int32(bits>>23)-127) + f*(t[0]+f*(t[1]+f*(t[2]+f*(t[3]+f*t[4]))))
}

func exp2(x float32) float32 {
	whole, t := int32(x+127), &exp2Terms
	f := x - float32(whole-127)
	return math.Float32frombits(uint32(whole)<<23) * (1 + f*(t[0]+f*(t[1]+f*(t[2]+f*t[3]))))
}

// addSquaredGapsGo adds (axis[j] − own)² to each w[j].
func addSquaredGapsGo(w, axis []float64, own float64) {
	for j := range w {
		w[j] += (axis[j] - own) * (axis[j] - own)
	}
}

// studentSquaredGo turns each s into 1/(1 + s)², and returns Σ 1/(1 + s).
func studentSquaredGo(w []float64) (total float64) {
	for j, s := range w {
		q := 1 / (1 + s)
		w[j], total = q*q, total+q
	}
	return total
}

// leastExponent keeps Gaussian weights clear of slow subnormal numbers.
const leastExponent = -600

// gaussianGo turns each s into exp(shift − s), and returns their sum.
func gaussianGo(w []float64, shift float64) (total float64) {
	for j, s := range w {
		w[j] = math.Exp(max(shift-s, leastExponent))
		total += w[j]
	}
	return total
}

func least(w []float64) float64 {
	nearest := w[0]
	for _, s := range w {
		if s < nearest {
			nearest = s
		}
	}
	return nearest
}

// weightedSumGo sums weight times the first four numbers of each indexed row.
func weightedSumGo(rows []float32, stride int, index []int32, weight []float32) [4]float32 {
	var s0, s1, s2, s3 float32
	for e, j := range index {
		w, row := weight[e], (*[4]float32)(rows[int(j)*stride:])
		s0, s1, s2, s3 = s0+w*row[0], s1+w*row[1], s2+w*row[2], s3+w*row[3]
	}
	return [4]float32{s0, s1, s2, s3}
}
