package dimred

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/pairwise"
	"github.com/eigenbook/eigenbook/internal/progress"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// SMACOFOptions are the settings of [SMACOF].
type SMACOFOptions struct {
	// Metric measures the distances between rows. The default is Euclidean. With
	// Precomputed, the input is the table of distances.
	Metric Metric
	// Start is the layout to start from: samples × k. The default is classical MDS.
	Start mat.Matrix
	// Iterations is the most steps to take. The default is 300.
	Iterations int
	// Tolerance ends the search once a step lowers the stress by less than this
	// share of the sum of the layout's squared distances. The default is 1e-6.
	Tolerance float64
}

// SMACOFResult holds the points found by minimising stress.
type SMACOFResult struct {
	// Embedding holds the points: samples × k.
	Embedding *mat.Dense
	// Stress is the sum over all pairs of the squared difference between their
	// distance in the embedding and in the data.
	Stress float64
	// NormalizedStress is Kruskal's stress-1, which has no unit: the root of Stress
	// over the sum of the embedding's squared distances. Below 0.1 is a fair fit.
	NormalizedStress float64
	// Iterations is the number of steps taken.
	Iterations int
	// Converged is false if the steps ran out before the tolerance was met.
	Converged bool
}

// SMACOF is metric multidimensional scaling: it moves points in k dimensions
// until their distances match the data's as well as they can nearby. It is what
// scikit-learn calls MDS. It needs 4n² bytes for n rows.
func SMACOF(X mat.Matrix, k int, options *SMACOFOptions) (*SMACOFResult, error) {
	return SMACOFContext(context.Background(), X, k, options)
}

// SMACOFContext is [SMACOF] under a context.
func SMACOFContext(ctx context.Context, X mat.Matrix, k int, options *SMACOFOptions) (_ *SMACOFResult, err error) {
	defer named("SMACOF", &err)
	o := orDefault(options)
	if err := cmp.Or(checkSetting("Iterations", o.Iterations, 1, mostSteps), checkSetting("Tolerance", o.Tolerance, 1e-300, 1)); err != nil {
		return nil, err
	}
	in, err := readMeasured(ctx, X, o.Metric, 2)
	if err != nil {
		return nil, err
	}
	if err := checkComponents(k, 1, in.Rows, "the number of rows"); err != nil {
		return nil, err
	}
	if err := checkTableFits(pairwise.Bytes(in.Rows), in.Rows, "use a sample of the rows, or MDS, UMAP or t-SNE, which need no such table"); err != nil {
		return nil, err
	}
	start, err := o.start(ctx, in, k)
	if err != nil {
		return nil, err
	}
	ruler, err := pairwise.NewRuler(ctx, in.Dense, o.Metric)
	if err != nil {
		return nil, err
	}
	targets, err := pairwise.NewTable(ctx, "distances", in.Rows, ruler.Distances)
	if err != nil {
		return nil, err
	}
	result, err := o.minimize(ctx, targets, start, ruler.Unit)
	if err == nil {
		labeled.Attach(result.Embedding, in.rowNames, nil)
	}
	return result, err
}

// start returns the first layout, with one column for each point. Its size does
// not affect the next layout, so it is brought near 1.
func (o SMACOFOptions) start(ctx context.Context, in input, k int) (linalg.Dense, error) {
	var start linalg.Dense
	if o.Start == nil {
		axes, err := classicalAxes(ctx, in, k, o.Metric)
		if err != nil {
			return start, err
		}
		start = linalg.Clone(axes.embedding.T())
	} else {
		given, err := readInput(ctx, o.Start, 1)
		switch {
		case err != nil:
			return start, fmt.Errorf("in Start: %w", err)
		case given.Rows != in.Rows || given.Cols != k:
			return start, fmt.Errorf("the Start matrix is %d×%d, but must be %d×%d: rows × k", given.Rows, given.Cols, in.Rows, k)
		case given.allRowsEqual():
			return start, errors.New("all rows of Start are equal, so no point has a direction to move in; spread them out, or leave Start nil")
		}
		start = linalg.Clone(given.T())
	}
	linalg.CenterRows(start)
	floats.Scale(linalg.UnitScale(floats.Norm(start.Data, math.Inf(1))), start.Data)
	return start, nil
}

// minimize takes the same steps, and stops by the same rule, as scikit-learn.
func (o SMACOFOptions) minimize(ctx context.Context, targets *pairwise.Table, start linalg.Dense, unit float64) (*SMACOFResult, error) {
	most, tolerance := cmp.Or(o.Iterations, 300), cmp.Or(o.Tolerance, 1e-6)
	var (
		r      SMACOFResult
		layout linalg.Dense
		spread float64 // the sum of the layout's squared distances
	)
	_, next, err := targets.Majorize(ctx, start)
	for r.Stress = math.Inf(1); err == nil && !r.Converged && r.Iterations < most; {
		previous := r.Stress
		layout = next
		r.Stress, next, _ = targets.Majorize(ctx, layout)
		spread = float64(layout.Cols) * linalg.Dot(layout.Data, layout.Data) // as it is centred
		r.Converged = previous-r.Stress <= tolerance*spread
		r.Iterations++
		err = progress.Report(ctx, "SMACOF", r.Iterations, most)
	}
	if err != nil {
		return nil, err
	}
	if spread > 0 {
		r.NormalizedStress = math.Sqrt(r.Stress / spread)
	}
	if r.Stress = r.Stress * unit * unit; !(r.Stress <= math.MaxFloat64) {
		return nil, linalg.ErrNotFinite
	}
	floats.Scale(unit, layout.Data)
	embedding := linalg.Clone(layout.T())
	fixSigns(embedding)
	r.Embedding = linalg.ToMat(embedding)
	return &r, nil
}

// Tables describes the result for display.
func (r *SMACOFResult) Tables() []labeled.Table {
	if r == nil || r.Embedding == nil {
		return nil
	}
	summary := labeled.Columns("SMACOF", []string{locale.Text("fit")},
		labeled.Column{Name: locale.Text("stress"), Values: []float64{r.Stress}},
		labeled.Column{Name: locale.Text("normalized stress"), Values: []float64{r.NormalizedStress}},
		labeled.Column{Name: locale.Text("iterations"), Values: []float64{float64(r.Iterations)}})
	if !r.Converged {
		summary.Notes = []string{locale.Text("The stress was still falling at the last step; raise Iterations to go on.")}
	}
	return []labeled.Table{summary, embeddingTable(locale.Text("Embedding"), "Z", r.Embedding)}
}
