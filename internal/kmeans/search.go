// Package kmeans finds the centres of k-means. The search runs on a float32
// sketch of the data, and its best outcome is finished exactly.
package kmeans

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// Settings bound a search. Starts and Iterations are positive.
type Settings struct {
	Starts, Iterations int
	Seed               uint64
}

// Fit returns k clusters of the rows of x, which must be finite.
func Fit(ctx context.Context, x linalg.Dense, k int, settings Settings) (*Result, error) {
	const together = 10 // starts that are seeded side by side
	bytes := 4*float64(x.Rows+panelRows)*float64(x.Cols+together+12) + 8*2*together*float64(k)*float64(x.Cols)
	if err := memory.Check(bytes, fmt.Sprintf("finding %d centres among %d rows", k, x.Rows)); err != nil {
		return nil, err
	}
	rough, err := newSketch(ctx, x)
	if err != nil {
		return nil, err
	}
	s := search{
		lloyd:  lloyd{rough, settings.Iterations, make([]verdict, rough.panels.Rows), linalg.New[float64](k, x.Cols), make([]int, k)},
		random: rand.New(rand.NewPCG(settings.Seed, 0)), best: solution{inertia: math.Inf(1)},
	}
	for done := 0; done < settings.Starts; {
		starts, err := s.seed(ctx, s.random, k, min(together, settings.Starts-done))
		if err != nil {
			return nil, err
		}
		for _, start := range starts {
			if _, err := s.try(ctx, start.centers); err != nil {
				return nil, err
			}
			done++
			_ = progress.Report(ctx, "starts", done, settings.Starts) // the next step notices cancellation
		}
	}
	if s.best.centers.Data == nil {
		return nil, neighbors.ErrOverflow
	}
	if err := s.relocate(ctx, 3*settings.Starts); err != nil {
		return nil, err
	}
	if _, err := s.run(ctx, s.best.centers, func(_, _ float64) bool { return false }); err != nil {
		return nil, err
	}
	return finish(ctx, x, s.best.centers, settings.Iterations)
}

type search struct {
	lloyd
	random *rand.Rand
	best   solution
}

// try runs from a start, keeps the outcome if it is the best yet, and says whether
// it is clearly so. A run ends once it gains little, or far too slowly to catch up.
func (s *search) try(ctx context.Context, start linalg.Dense) (better bool, err error) {
	const little, clearly, stepsToCatchUp = 1e-5, 1e-4, 100
	found, err := s.run(ctx, start, func(inertia, gain float64) bool {
		return gain <= little*inertia || stepsToCatchUp*gain < inertia-s.best.inertia
	})
	better = found.inertia < (1-clearly)*s.best.inertia
	if found.inertia < s.best.inertia {
		s.best = found
	}
	return better, err
}

// relocate takes away a centre that would be missed little, and uses it to split
// a cluster of high inertia. That mends what Lloyd's steps cannot: two centres in
// one group while two groups share a centre.
func (s *search) relocate(ctx context.Context, attempts int) error {
	for {
		moves, err := s.promisingMoves(ctx)
		if err != nil {
			return err
		}
		for better := false; !better; moves, attempts = moves[1:], attempts-1 {
			if len(moves) == 0 || attempts == 0 {
				return nil
			}
			if better, err = s.try(ctx, moves[0]); err != nil {
				return err
			}
		}
	}
}

// promisingMoves returns a few starts, each the best solution with one centre relocated.
func (s *search) promisingMoves(ctx context.Context) (starts []linalg.Dense, err error) {
	centers, k := s.best.centers, s.best.centers.Rows
	if _, _, err := s.assign(ctx, centers, true); err != nil {
		return nil, err
	}
	missed, inertia, member := make([]float64, k), make([]float64, k), make([]int, k)
	for i := range s.x.Rows {
		v, r := &s.verdicts[i/panelRows], i%panelRows
		c, square := v.label[r], float64(v.least[r])
		missed[c] += float64(v.second[r]) - square
		if inertia[c] += square; s.random.Float64()*inertia[c] < square { // a draw in proportion to the squares
			member[c] = i
		}
	}
	spare, crowded := make([]int, k), make([]int, k)
	floats.ArgsortStable(missed, spare)
	floats.ArgsortStable(inertia, crowded)
	slices.Reverse(crowded)
	for _, from := range spare[:min(3, k)] {
		others := slices.DeleteFunc(slices.Clone(crowded), func(c int) bool { return c == from })
		for _, to := range others[:min(3, k-1)] {
			if missed[from] > 10*inertia[to] { // more than any split could repay
				break
			}
			start := linalg.Clone(centers)
			for j, v := range s.x.Row(member[to]) {
				step := 0.1 * (v - centers.At(to, j))
				start.Set(from, j, centers.At(to, j)+step)
				start.Set(to, j, centers.At(to, j)-step)
			}
			starts = append(starts, start)
		}
	}
	return starts, nil
}
