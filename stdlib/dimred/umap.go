package dimred

import (
	"cmp"
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/affinity"
	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/layout"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// ZeroMinDist asks for a MinDist of zero, since 0 itself means the default.
const ZeroMinDist = 1e-300

// UMAPOptions are the settings of [UMAP].
type UMAPOptions struct {
	// Neighbors is the size of each row's neighbourhood. As in umap-learn it
	// counts the row itself, so it is from 2 to the number of rows; 15 by default.
	// Small values show fine detail, and large ones the whole.
	Neighbors int
	// MinDist is how tightly points may pack, up to Spread; 0.1 by default.
	// Use [ZeroMinDist] for zero.
	MinDist float64
	// Spread is the scale on which similarity in the layout fades; 1 by default.
	Spread float64
	// Epochs is the number of steps: by default 500, or 200 above 10,000 rows.
	Epochs int
	// LearningRate is the first step's size, which falls to zero; 1 by default.
	LearningRate float64
	// Negatives is how many random points repel for each pull; 5 by default.
	Negatives int
	// Labels, if not nil, holds each row's class: a []int with -1 where it is
	// unknown, or a []string with "". Edges between classes are then weakened,
	// which draws the classes apart.
	Labels labeled.Labels
	// Metric measures the rows; Euclidean by default.
	Metric Metric
	// Start holds positions to start from, rows × k. The default is the graph's
	// spectral layout, 10 wide.
	Start mat.Matrix
	// RandomStart starts from noise instead.
	RandomStart bool
	// Seed chooses the random numbers.
	Seed int
	// Callback, if not nil, gets its own copy of the embedding at step 0, after
	// every CallbackEvery steps and at the end.
	Callback func(step int, embedding *mat.Dense)
	// CallbackEvery is 10 by default.
	CallbackEvery int
}

// UMAPResult is a UMAP layout and the quantities behind it.
type UMAPResult struct {
	// Embedding holds each row's position: samples × k.
	Embedding *mat.Dense
	// Graph is the fuzzy graph: symmetric, with weights from 0 to 1.
	Graph *Affinities
	// Rho holds each row's distance to its nearest row, copies of it aside.
	Rho []float64
	// Sigma holds for each row the σ at which its neighbours' weights,
	// exp(−max(0, d − ρ)/σ), sum to log₂ Neighbors.
	Sigma []float64
	// A and B shape the similarity in the layout, 1/(1 + A·d^2B).
	A, B float64
	// Neighbors is the size of neighbourhood that was used.
	Neighbors int

	atlas        atlas
	learningRate float64
	negatives    int
}

// UMAP lays the rows of X out on k axes by uniform manifold approximation and
// projection. It joins each row to its neighbours in a fuzzy graph, and lowers
// the cross-entropy between that graph and the layout's similarities by
// stochastic gradient descent. Time and memory grow about as the rows do.
func UMAP(X mat.Matrix, k int, options *UMAPOptions) (*UMAPResult, error) {
	return UMAPContext(context.Background(), X, k, options)
}

// UMAPContext is [UMAP] under a context.
func UMAPContext(ctx context.Context, X mat.Matrix, k int, options *UMAPOptions) (_ *UMAPResult, err error) {
	defer named("UMAP", &err)
	o := orDefault(options)
	in, err := readSearchable(ctx, X, o.Metric, 2)
	if err != nil {
		return nil, err
	}
	o.fillDefaults(in.Rows)
	schedule, err := newSchedule(o.Epochs, o.Callback, o.CallbackEvery)
	if err != nil {
		return nil, err
	}
	if err := o.check(k, in.Rows); err != nil {
		return nil, err
	}
	classes, err := o.classes(in.Rows)
	if err != nil {
		return nil, err
	}
	var start linalg.Dense
	if o.Start != nil {
		if start, err = readStart(ctx, o.Start, o.RandomStart, in.Rows, k); err != nil {
			return nil, err
		}
	}
	r := &UMAPResult{Neighbors: o.Neighbors, learningRate: o.LearningRate, negatives: o.Negatives}
	if err := r.buildGraph(ctx, in, k, &o, classes); err != nil {
		return nil, err
	}
	if o.Start == nil {
		if start, err = o.defaultStart(ctx, in, k, r.Graph.graph); err != nil {
			return nil, err
		}
	}
	r.A, r.B = layout.FitCurve(o.MinDist, o.Spread)
	sampler := layout.Sampler{Schedule: schedule, A: r.A, B: r.B, LearningRate: o.LearningRate, Negatives: o.Negatives, Seed: uint64(o.Seed)}
	y, err := sampler.Run(ctx, r.Graph.graph, start)
	if err != nil {
		return nil, err
	}
	r.Embedding = in.result(y)
	if r.atlas, err = newAtlas(ctx, in, o.Metric, o.Seed); err != nil {
		return nil, err
	}
	return r, nil
}

func (o *UMAPOptions) fillDefaults(rows int) {
	epochs := 500
	if rows > 10_000 {
		epochs = 200
	}
	o.Neighbors, o.Epochs, o.Negatives = cmp.Or(o.Neighbors, min(15, rows)), cmp.Or(o.Epochs, epochs), cmp.Or(o.Negatives, 5)
	o.Spread, o.LearningRate = cmp.Or(o.Spread, 1), cmp.Or(o.LearningRate, 1)
	o.MinDist = cmp.Or(o.MinDist, math.Min(0.1, o.Spread))
}

// classes returns each row's class, which is negative if it is unknown, or nil.
func (o *UMAPOptions) classes(rows int) ([]int, error) {
	if labeled.None(o.Labels) {
		return nil, nil
	}
	c, err := readClasses(o.Labels, rows)
	if err != nil {
		return nil, err
	}
	for row, class := range c.ofRow {
		if c.Value(class) < 0 || c.Values == nil && c.Name(class) == "" {
			c.ofRow[row] = -1
		}
	}
	return c.ofRow, nil
}

const mostNegatives = 1000

func (o *UMAPOptions) check(k, rows int) error {
	if err := checkSetting("Neighbors", o.Neighbors, 2, rows); err != nil {
		return fmt.Errorf("with %d rows, %w", rows, err)
	}
	if err := checkSetting("Spread", o.Spread, 0.01, 100); err != nil {
		return err
	}
	if !(0 < o.MinDist && o.MinDist <= o.Spread) {
		return fmt.Errorf("MinDist is %v, but must be above 0 and at most Spread (%v); ZeroMinDist asks for zero", o.MinDist, o.Spread)
	}
	return cmp.Or(
		checkComponents(k, 1, mostLayoutAxes, "2 or 3 for a picture"),
		checkSetting("Epochs", o.Epochs, 1, mostSteps),
		checkSetting("LearningRate", o.LearningRate, 1e-6, 100),
		checkSetting("Negatives", o.Negatives, 1, mostNegatives),
	)
}

func (r *UMAPResult) buildGraph(ctx context.Context, in input, k int, o *UMAPOptions, classes []int) error {
	lists, err := findGraph(ctx, in, o.Neighbors-1, k, o.Metric, o.Seed)
	if err != nil {
		return err
	}
	graph, rho, sigma, err := affinity.Memberships(ctx, lists, true)
	if err == nil {
		graph, err = affinity.Union(ctx, graph)
	}
	if err == nil && classes != nil {
		graph, err = affinity.Supervise(ctx, graph, classes)
	}
	r.Graph, r.Rho, r.Sigma = &Affinities{graph}, rho, sigma
	return err
}

func (o *UMAPOptions) defaultStart(ctx context.Context, in input, k int, graph *affinity.Graph) (y linalg.Dense, err error) {
	if o.RandomStart {
		y = linalg.New[float64](in.Rows, k)
	} else if y, err = roughPCA(ctx, in, k, o.Metric); err == nil {
		y, err = layout.Spectral(ctx, graph, y, uint64(o.Seed))
	}
	if err != nil {
		return y, err
	}
	layout.Jitter(y, 1, uint64(o.Seed))
	layout.Stretch(y, 10)
	fixSigns(y)
	return y, nil
}

// Transform places new rows in the layout, which stays as it is. Each row moves
// alone, drawn to its nearest fitted rows; a copy of one lands on it.
func (r *UMAPResult) Transform(X mat.Matrix) (*mat.Dense, error) {
	return r.TransformContext(context.Background(), X)
}

// TransformContext is [UMAPResult.Transform] under a context.
func (r *UMAPResult) TransformContext(ctx context.Context, X mat.Matrix) (_ *mat.Dense, err error) {
	defer named("UMAP.Transform", &err)
	if r == nil {
		return nil, intake.ErrNotFitted
	}
	return r.atlas.place(ctx, X, r.Embedding, r.Neighbors, func(lists *neighbors.Lists, fixed linalg.Dense) (linalg.Dense, error) {
		graph, _, _, err := affinity.Memberships(ctx, lists, false)
		if err != nil {
			return linalg.Dense{}, err
		}
		// New rows start near their place, so fewer and gentler steps do.
		sampler := layout.Sampler{
			Schedule: layout.Schedule{Steps: 60}, A: r.A, B: r.B,
			LearningRate: r.learningRate / 4, Negatives: r.negatives, Seed: uint64(r.atlas.seed),
		}
		return sampler.Place(ctx, graph, fixed)
	})
}

// Tables describes the result, for a cell to show.
func (r *UMAPResult) Tables() []labeled.Table {
	if r == nil || r.Embedding == nil {
		return nil
	}
	return layoutTables("UMAP", r.Embedding, locale.Sprintf("%d neighbours; similarity 1/(1 + a·d^2b) with a = %.4g and b = %.4g.", r.Neighbors, r.A, r.B))
}
