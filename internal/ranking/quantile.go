package ranking

import "math"

// Quantile interpolates between order statistics as pandas, R and spreadsheets
// do, which neither of gonum's kinds does.
func Quantile(sorted []float64, p float64) float64 {
	whole, fraction := math.Modf(p * float64(len(sorted)-1))
	below := sorted[int(whole)]
	if fraction == 0 {
		return below
	}
	return below + fraction*(sorted[int(whole)+1]-below)
}
