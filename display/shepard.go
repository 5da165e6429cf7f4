package display

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/display/internal/chart"
	"github.com/eigenbook/eigenbook/internal/locale"
)

// Shepard draws, for pairs of rows, their distance in the embedding against
// their distance in X. Points on the dashed diagonal kept their distance. X is
// the data, or a square table of distances. Of many pairs, a fixed random
// sample of at most 20,000 is drawn.
func Shepard(X, embedding mat.Matrix) *Figure {
	return newFigure("Shepard", func(f *Figure) error {
		n, cols, err := dims(X)
		if err != nil {
			return err
		}
		if rows, _, err := dims(embedding); err != nil {
			return fmt.Errorf("embedding: %w", err)
		} else if rows != n {
			return fmt.Errorf("the data has %s, but the embedding has %d", count(n, "row"), rows)
		}
		if n < 2 {
			return errors.New("one row makes no pair")
		}
		original, embedded := rowDistance(X), rowDistance(embedding)
		if isPairTable(X, 0) {
			original = X.At
		}
		// Fewer pairs of very long rows keep the call quick.
		pairs := samplePairs(n, min(20_000, max(2000, 20_000_000/cols)))
		distances := mat.NewDense(len(pairs), 2, nil)
		for k, pair := range pairs {
			distances.SetRow(k, []float64{original(pair[0], pair[1]), embedded(pair[0], pair[1])})
		}
		xy, err := f.coordinates(distances, 2)
		if err != nil {
			return err
		}
		f.addPoints(xy[0], xy[1], coloring{})
		f.chart.Grounded, f.chart.Size, f.points.Faint = true, chart.Pixels(420, 380), len(pairs) > 500
		f.chart.Plot.X.Min = 0
		f.chart.Add(chart.Guide{X: chart.NaN, Y: chart.NaN})
		f.Axes(locale.Text("Original distance"), locale.Text("Embedded distance"))
		return nil
	})
}

func rowDistance(m mat.Matrix) func(a, b int) float64 {
	_, cols := m.Dims()
	return func(a, b int) float64 {
		sum := 0.0
		for j := range cols {
			d := m.At(a, j) - m.At(b, j)
			sum += d * d
		}
		return math.Sqrt(sum)
	}
}

// samplePairs returns every pair of n rows, or most pairs chosen at random.
func samplePairs(n, most int) (pairs [][2]int) {
	if float64(n)*float64(n-1)/2 <= float64(most) {
		for i := range n {
			for j := range i {
				pairs = append(pairs, [2]int{j, i})
			}
		}
		return pairs
	}
	random := rand.New(rand.NewPCG(1, 1))
	for range most {
		i := random.IntN(n)
		pairs = append(pairs, [2]int{i, (i + 1 + random.IntN(n-1)) % n})
	}
	return pairs
}
