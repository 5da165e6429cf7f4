package dimred

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/layout"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// What SNE, t-SNE and UMAP share: each lays out a graph of neighbours step by step.

// mostLayoutAxes is far above any use of a layout, whose cost grows with its axes.
const mostLayoutAxes = 256

// checkSetting returns an error unless the option is zero, for its default, or
// lies in the range.
func checkSetting[T int | float64](name string, value, least, most T) error {
	if value == 0 || least <= value && value <= most {
		return nil
	}
	return fmt.Errorf("%s is %v, but must be from %v to %v, or 0 for the default", name, value, least, most)
}

// mostSteps limits a number of iterations or epochs.
const mostSteps = 1_000_000

func newSchedule(steps int, callback func(int, *mat.Dense), every int) (layout.Schedule, error) {
	s := layout.Schedule{Steps: steps, Every: cmp.Or(every, 10)}
	if callback != nil {
		s.Watch = func(step int, positions linalg.Dense) { callback(step, linalg.ToMat(positions)) }
	}
	return s, checkSetting("CallbackEvery", every, 1, mostSteps)
}

// findGraph returns each row's nearest rows, for a layout on k axes.
func findGraph(ctx context.Context, in input, count, k int, metric Metric, seed int) (*neighbors.Lists, error) {
	const bytesPerEdge, bytesPerCoordinate = 44, 64
	bytes := float64(in.Rows) * (bytesPerEdge*float64(count) + bytesPerCoordinate*float64(k) + 8*float64(in.Cols))
	if metric != Precomputed {
		bytes += 8 * float64(in.Rows) * float64(in.Cols) // the copy kept for Transform
	}
	if err := memory.Check(bytes, fmt.Sprintf("laying out %d rows with %d neighbours each", in.Rows, count)); err != nil {
		return nil, fmt.Errorf("%w; use fewer rows or a smaller neighbourhood", err)
	}
	return neighbors.Approximate(ctx, linalg.ToMat(in.Dense), nil, count, metric, uint64(seed))
}

// An atlas is a private copy of the fitted rows and their positions, among
// which Transform places new rows.
type atlas struct {
	columns   columns
	metric    Metric
	seed      int
	rows      linalg.Dense
	positions linalg.Dense
}

func newAtlas(ctx context.Context, in input, positions linalg.Dense, metric Metric, seed int) (atlas, error) {
	a := atlas{columns: in.columns(), metric: metric, seed: seed, positions: linalg.Clone(positions)}
	if metric == Precomputed {
		in.Dense = in.ColRange(0, 1) // new rows bring their distances; only the count matters
	}
	a.rows = linalg.New[float64](in.Rows, in.Cols)
	return a, parallel.For(ctx, in.Rows, parallel.Grain(in.Cols), func(lo, hi int) {
		linalg.Copy(a.rows.RowRange(lo, hi), in.RowRange(lo, hi))
	})
}

// place finds the nearest fitted rows of each row of X and has arrange position
// it. A copy of a fitted row gets that row's position.
func (a *atlas) place(ctx context.Context, X mat.Matrix, count int, arrange func(*neighbors.Lists) (linalg.Dense, error)) (*mat.Dense, error) {
	in, err := a.columns.readMeasured(ctx, X, a.metric)
	if err != nil {
		return nil, err
	}
	lists, err := neighbors.Approximate(ctx, linalg.ToMat(a.rows), linalg.ToMat(in.Dense), min(count, a.rows.Rows), a.metric, uint64(a.seed))
	if err != nil {
		return nil, err
	}
	y, err := arrange(lists)
	if err != nil {
		return nil, err
	}
	for i := range y.Rows {
		if index, distance := lists.Row(i); distance[0] == 0 {
			copy(y.Row(i), a.positions.Row(int(index[0])))
		}
	}
	return linalg.ToMat(y), nil
}

// layoutTables shows an embedding under a title and a summary.
func layoutTables(method string, embedding *mat.Dense, notes ...string) []labeled.Table {
	rows, k := embedding.Dims()
	table := labeled.MatrixTable(fmt.Sprintf("%s of %d rows", method, rows), embedding, nil, numbered(method+" ", 1, k))
	table.Notes = append(notes, "Near points are alike, but the sizes of clusters and the gaps between them mean little.")
	return []labeled.Table{table}
}
