package layout

import "math"

// FitCurve returns the a and b with which 1/(1 + a·d^2b) is closest, in least
// squares over 300 points up to three spreads, to a curve that stays at 1 until
// minDist and then decays as exp(−(d − minDist)/spread).
func FitCurve(minDist, spread float64) (a, b float64) {
	const samples = 300
	// Gauss-Newton on log a and b, in units of the spread. The curve is logistic
	// in those, and from this start the steps converge for any minDist ≤ spread.
	logA, b := 0.0, 1.0
	for range 100 {
		var aa, ab, bb, ra, rb float64
		for i := 1; i < samples; i++ {
			d := 3 * float64(i) / (samples - 1)
			logSquare := 2 * math.Log(d)
			q := 1 / (1 + math.Exp(logA+b*logSquare))
			residual := math.Exp(min(0, minDist/spread-d)) - q
			da := -q * (1 - q)
			db := da * logSquare
			aa, ab, bb, ra, rb = aa+da*da, ab+da*db, bb+db*db, ra+da*residual, rb+db*residual
		}
		determinant := aa*bb - ab*ab
		stepA, stepB := (bb*ra-ab*rb)/determinant, (aa*rb-ab*ra)/determinant
		logA, b = logA+stepA, b+stepB
		if math.Hypot(stepA, stepB) < 1e-10 {
			break
		}
	}
	return math.Exp(logA) / math.Pow(spread, 2*b), b
}
