package dimred

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
)

// discriminant scores a row for each class, by its log posterior up to a
// constant. The classes are normal, with one covariance.
type discriminant struct {
	weights    linearMap // to one column for each class
	intercepts []float64
	values     []int
	names      []string
}

// newDiscriminant needs the map onto all the discriminant axes.
func newDiscriminant(g grouped, all linearMap) discriminant {
	d := discriminant{weights: all, values: slices.Clone(g.classes.values), names: slices.Clone(g.classes.names)}
	centers := linalg.New[float64](len(g.groups), all.axes.Cols)
	linalg.GemmSerial(1, g.offsets, all.axes, 0, centers)
	d.weights.axes = linalg.New[float64](g.Cols, centers.Rows)
	linalg.GemmSerial(1, all.axes, centers.T(), 0, d.weights.axes)
	for class := range centers.Rows {
		d.intercepts = append(d.intercepts, math.Log(g.prior(class))-linalg.Dot(centers.Row(class), centers.Row(class))/2)
	}
	return d
}

// predict returns the label of each row's likeliest class.
func predict[Label any](ctx context.Context, d discriminant, X mat.Matrix, labels []Label) ([]Label, error) {
	scores, err := d.weights.apply(ctx, X)
	if err != nil {
		return nil, err
	}
	predicted := make([]Label, scores.RawMatrix().Rows)
	for i := range predicted {
		row := scores.RawRowView(i)
		floats.Add(row, d.intercepts)
		predicted[i] = labels[floats.MaxIdx(row)]
	}
	return predicted, nil
}

// Predict returns the likeliest class of each row, as one of Classes. It uses all
// the axes, however few were kept, and the classes' priors.
func (r *LDAResult) Predict(X mat.Matrix) ([]int, error) {
	return r.PredictContext(context.Background(), X)
}

// PredictContext is [LDAResult.Predict] under a context.
func (r *LDAResult) PredictContext(ctx context.Context, X mat.Matrix) (_ []int, err error) {
	defer named("LDA.Predict", &err)
	d := orDefault(r).classifier
	return predict(ctx, d, X, d.values)
}

// PredictLabels is [LDAResult.Predict] with each class given as one of ClassNames.
func (r *LDAResult) PredictLabels(X mat.Matrix) ([]string, error) {
	return r.PredictLabelsContext(context.Background(), X)
}

// PredictLabelsContext is [LDAResult.PredictLabels] under a context.
func (r *LDAResult) PredictLabelsContext(ctx context.Context, X mat.Matrix) (_ []string, err error) {
	defer named("LDA.PredictLabels", &err)
	d := orDefault(r).classifier
	return predict(ctx, d, X, d.names)
}
