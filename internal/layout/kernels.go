package layout

import "math"

// The portable twins of the assembly kernels.

// lanes is the number of float32 in a vector register.
const lanes = 8

// bodyLanes holds eight bodies, coordinate by coordinate.
type bodyLanes [pointSize][lanes]float32

// repelGo sums, for each target and over the listed bodies, count·w²·(target − body)
// and in the last place count·w, where w = 1/(1 + d²).
func repelGo(sums, targets *bodyLanes, bodies []body, list []int32) {
	for lane := range lanes {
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

// attractGo sums weight·(own − other)/(1 + d²) over the indexed points of y.
func attractGo(sum, own *body, y []float32, index []int32, weight []float32) {
	var fx, fy, fz float32
	for e, j := range index {
		other := (*body)(y[int(j)*pointSize:])
		dx, dy, dz := own[0]-other[0], own[1]-other[1], own[2]-other[2]
		pull := weight[e] / (1 + dx*dx + dy*dy + dz*dz)
		fx, fy, fz = fx+pull*dx, fy+pull*dy, fz+pull*dz
	}
	*sum = body{fx, fy, fz}
}

// strainGo sums weight·log₂(1 + d²) over the indexed points of y.
func strainGo(own *body, y []float32, index []int32, weight []float32) (sum float32) {
	for e, j := range index {
		other := (*body)(y[int(j)*pointSize:])
		dx, dy, dz := own[0]-other[0], own[1]-other[1], own[2]-other[2]
		sum += weight[e] * log2(1+dx*dx+dy*dy+dz*dz)
	}
	return sum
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
