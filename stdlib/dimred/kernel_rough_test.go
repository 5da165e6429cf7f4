package dimred_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

// A few axes of wide rows may come from single precision, and many never do.
func TestFewAxesOfWideRowsAreExact(t *testing.T) {
	const rows, cols = 1501, 503
	random := rand.New(rand.NewPCG(1, 2))
	// The rows go round an ellipse in so many steps, so the two leading values differ by twice its flattening.
	ellipse := func(flattening float64, steps int) func(i, j int) float64 {
		return func(i, j int) float64 {
			sin, cos := math.Sincos(2 * math.Pi * float64(i%steps) / float64(steps))
			return 0.3 * (sin*float64(j%2) + (1-flattening)*cos*float64(1-j%2)*math.Sqrt(251.0/252))
		}
	}
	for name, element := range map[string]func(i, j int) float64{
		"waves": func(i, j int) float64 {
			return 1e6 + math.Sin(float64(i))*math.Cos(float64(j)) + 0.6*math.Sin(float64(i*i))*math.Sin(float64(j)) + 0.1*random.NormFloat64()
		},
		"1% apart": ellipse(5e-3, rows), "0.02% apart": ellipse(1e-4, rows), "10% apart in 19 places": ellipse(5e-2, 19), "2% apart in 79 places": ellipse(1e-2, 79),
		"2% apart in 19 places": ellipse(1e-2, 19),
		"repeated rows":         func(i, j int) float64 { return 0.1 * float64(i%7*(j%5)%(2+i%3)) },
		"far group": func(i, j int) float64 {
			return float64(i%3*(j%2)) + 300*float64(i/(rows-20)) + 0.3*random.NormFloat64()
		},
		// The two leading values are close only in the whole, not in every seventh row.
		"near tie": func(i, j int) float64 {
			angle := 2 * math.Pi * float64(i) / rows
			if i%7 < 2 {
				angle = 0.8*math.Sin(angle) + math.Pi*(float64(i%7)/2+float64(i%2))
			}
			return 0.3 * math.Sin(angle+2*math.Pi*float64(j)/cols)
		},
	} {
		X := mat.NewDense(rows, cols, nil)
		X.Apply(func(i, j int, _ float64) float64 { return element(i, j) }, X)
		options := &dimred.KernelPCAOptions{Kernel: dimred.RBF}
		few, many := must(dimred.KernelPCA(X, 2, options)), must(dimred.KernelPCA(X, 11, options))
		for j, value := range few.Values {
			var gap, opposite mat.VecDense
			gap.SubVec(few.Embedding.ColView(j), many.Embedding.ColView(j))
			opposite.AddVec(few.Embedding.ColView(j), many.Embedding.ColView(j))
			off := min(gap.Norm(2), opposite.Norm(2)) / math.Sqrt(value)
			if !(off < 1e-6) || math.Abs(value/many.Values[j]-1) > 1e-6 {
				t.Errorf("%s: axis %d is off by %g, and its value is %g, not %g", name, j, off, value, many.Values[j])
			}
		}
	}
}
