package dimred

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/layout"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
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
	bytes := float64(in.Rows) * (bytesPerEdge*float64(count) + bytesPerCoordinate*float64(k))
	switch elements := float64(in.Rows) * float64(in.Cols); {
	case in.sparse != nil:
		bytes += 32 * float64(len(in.sparse.Value))
	case metric == Precomputed:
		bytes += 8 * elements
	default:
		bytes += 16 * elements // with the copy kept for Transform
	}
	if err := memory.Check(bytes, fmt.Sprintf("laying out %d rows with %d neighbours each", in.Rows, count)); err != nil {
		return nil, fmt.Errorf("%w; use fewer rows or a smaller neighbourhood", err)
	}
	if in.sparse != nil {
		return neighbors.NearestOf(ctx, in.samples(), nil, count, metric)
	}
	return neighbors.Approximate(ctx, linalg.ToMat(in.Dense), nil, count, metric, uint64(seed))
}

// An atlas is a private copy of the fitted rows, among which Transform places new ones.
type atlas struct {
	columns columns
	metric  Metric
	seed    int
	rows    linalg.Samples // with Precomputed, only their number
	index   *neighbors.Index
}

func newAtlas(ctx context.Context, in input, metric Metric, seed int) (a atlas, err error) {
	a = atlas{columns: in.columns(), metric: metric, seed: seed}
	if in.sparse != nil {
		a.rows = in.sparse.Clone().Samples()
	} else if metric != Precomputed {
		memory.MakeRoom(8 * in.Rows * in.Cols)
		a.rows.Dense = linalg.New[float64](in.Rows, in.Cols)
		err = parallel.For(ctx, in.Rows, parallel.Grain(in.Cols), func(lo, hi int) {
			linalg.Copy(a.rows.RowRange(lo, hi), in.RowRange(lo, hi))
		})
	}
	a.makeIndex()
	return a, err
}

func (a *atlas) makeIndex() {
	if a.metric == Precomputed {
		a.rows.Rows = a.columns.count
	}
	a.index = neighbors.NewIndex(a.rows, a.metric, uint64(a.seed))
}

// place finds the nearest fitted rows of each row of X, and has arrange position
// it in the embedding. A copy of a fitted row gets that row's position.
func (a *atlas) place(ctx context.Context, X mat.Matrix, embedding *mat.Dense, count int, arrange func(lists *neighbors.Lists, fixed linalg.Dense) (linalg.Dense, error)) (*mat.Dense, error) {
	in, err := a.columns.readSearchable(ctx, X, a.metric)
	if err != nil {
		return nil, err
	}
	if embedding == nil || embedding.RawMatrix().Rows != a.rows.Rows {
		return nil, intake.ErrChanged
	}
	fixed := linalg.FromMat(embedding)
	if len(fixed.Data) != fixed.Rows*fixed.Cols { // a slice of some larger matrix
		fixed = linalg.Clone(fixed)
	}
	const farthest = 1e15 // whose square single precision holds
	if reach := linalg.Norm(fixed.Data); !(reach < farthest) {
		return nil, fmt.Errorf("the result's Embedding reaches %g; undo the change to it, or fit again", reach)
	}
	lists, err := a.index.Nearest(ctx, in.samples(), min(count, a.rows.Rows))
	if err != nil {
		return nil, err
	}
	y, err := arrange(lists, fixed)
	if err != nil {
		return nil, err
	}
	for i := range y.Rows {
		if index, distance := lists.Row(i); distance[0] == 0 {
			copy(y.Row(i), fixed.Row(int(index[0])))
		}
	}
	return in.finiteResult(ctx, y)
}

// layoutTables shows an embedding under a title and a summary.
func layoutTables(method string, embedding *mat.Dense, notes ...string) []labeled.Table {
	table := embeddingTable(locale.Sprintf("%s of %d rows", method, embedding.RawMatrix().Rows), method+" ", embedding)
	table.Notes = append(notes, locale.Text("Near points are alike, but the sizes of clusters and the gaps between them mean little."))
	return []labeled.Table{table}
}
