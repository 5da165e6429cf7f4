package kmeans

import (
	"context"
	"math"
	"math/rand/v2"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// A seeding is a start in the making.
type seeding struct {
	centers linalg.Dense
	squares [][panelRows]float32 // from each row to the nearest centre so far
	totals  []float64            // of each panel's squares
}

// draw picks a row with a chance in proportion to its square.
func (s *seeding) draw(random *rand.Rand) int {
	p := pick(s.totals, random)
	return p*panelRows + pick(s.squares[p][:], random)
}

// pick returns 0 if all weights are 0.
func pick[T linalg.Float](weights []T, random *rand.Rand) (picked int) {
	var left float64
	for _, weight := range weights {
		left += float64(weight)
	}
	left *= random.Float64()
	for i := 0; i < len(weights) && left >= 0; i++ {
		if weights[i] > 0 {
			picked, left = i, left-float64(weights[i])
		}
	}
	return picked
}

// seed makes several greedy k-means++ starts side by side, so that they share
// each pass over the data.
func (s *sketch) seed(ctx context.Context, random *rand.Rand, k, count int) ([]seeding, error) {
	seedings, rows := make([]seeding, count), make([]int, count)
	for i := range seedings {
		seedings[i] = seeding{linalg.New[float64](k, s.x.Cols), make([][panelRows]float32, s.panels.Rows), make([]float64, s.panels.Rows)}
		for p := range s.panels.Rows {
			seedings[i].squares[p] = s.blankOf(p).least
		}
		rows[i] = random.IntN(s.x.Rows)
	}
	for c := 0; ; c++ {
		for i, row := range rows {
			copy(seedings[i].centers.Row(c), s.x.Row(row))
		}
		if c == k-1 {
			return seedings, nil
		}
		err := s.tryRows(ctx, seedings, rows, func(i, p int, v *verdict, total float64) {
			seedings[i].squares[p], seedings[i].totals[p] = v.least, total
		})
		if err != nil {
			return nil, err
		}
		if rows, err = s.choose(ctx, random, seedings, 2+int(math.Log(float64(k)))); err != nil {
			return nil, err
		}
	}
}

// tryRows shows visit what each row, as one more centre, would make of each panel
// p. The rows are shared out evenly among the seedings, in order.
func (s *sketch) tryRows(ctx context.Context, seedings []seeding, rows []int, visit func(row, p int, v *verdict, total float64)) error {
	points, each := make([][]float32, len(rows)), len(rows)/len(seedings)
	for i, row := range rows {
		points[i] = s.narrow(nil, s.x.Row(row))
	}
	return parallel.For(ctx, s.panels.Rows, s.grain(len(rows)), func(lo, hi int) {
		v := new(verdict)
		for p := lo; p < hi; p++ {
			for i, point := range points {
				v.least = seedings[i/each].squares[p]
				visit(i, p, v, float64(approach(v, s.panels.Row(p), point)))
			}
		}
	})
}

// choose draws candidates for each seeding, and returns the one that would leave the least total.
func (s *sketch) choose(ctx context.Context, random *rand.Rand, seedings []seeding, each int) ([]int, error) {
	candidates := make([]int, len(seedings)*each)
	for c := range candidates {
		candidates[c] = seedings[c/each].draw(random)
	}
	left := linalg.New[float64](s.panels.Rows, len(candidates))
	err := s.tryRows(ctx, seedings, candidates, func(c, p int, _ *verdict, total float64) { left.Set(p, c, total) })
	totals, chosen := make([]float64, len(candidates)), make([]int, len(seedings))
	for p := range left.Rows {
		floats.Add(totals, left.Row(p))
	}
	for i := range chosen {
		chosen[i] = candidates[i*each+floats.MinIdx(totals[i*each:][:each])]
	}
	return chosen, err
}
