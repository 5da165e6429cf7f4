package dimred

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// discriminant scores a row for each class, by its log posterior up to a
// constant. The classes are normal, with one covariance.
type discriminant struct {
	weights    *mat.Dense // of the centred rows: variables × classes
	intercepts []float64
	classes    labeled.Classes
}

// newDiscriminant needs all the discriminant axes.
func newDiscriminant(g grouped, axes linalg.Dense) discriminant {
	centers, weights := linalg.New[float64](len(g.groups), axes.Cols), linalg.New[float64](g.Cols, len(g.groups))
	linalg.GemmSerial(1, g.offsets, axes, 0, centers)
	linalg.GemmSerial(1, axes, centers.T(), 0, weights)
	d := discriminant{weights: linalg.ToMat(weights), classes: g.classes.Classes}
	for class := range centers.Rows {
		d.intercepts = append(d.intercepts, math.Log(g.prior(class))-linalg.Dot(centers.Row(class), centers.Row(class))/2)
	}
	return d
}

// predict returns the position of each row's likeliest class.
func (r *LDAResult) predict(ctx context.Context, X mat.Matrix) ([]int, error) {
	m := r.linear()
	m.axes = orDefault(r).classifier.weights
	scores, err := m.apply(ctx, X)
	if err != nil {
		return nil, err
	}
	predicted := make([]int, scores.RawMatrix().Rows)
	for i := range predicted {
		row := scores.RawRowView(i)
		floats.Add(row, r.classifier.intercepts)
		predicted[i] = floats.MaxIdx(row)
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
	predicted, err := r.predict(ctx, X)
	if err != nil {
		return nil, err
	}
	return r.classifier.classes.Numbers(predicted), nil
}

// PredictLabels is [LDAResult.Predict] with each class given as one of ClassNames.
func (r *LDAResult) PredictLabels(X mat.Matrix) ([]string, error) {
	return r.PredictLabelsContext(context.Background(), X)
}

// PredictLabelsContext is [LDAResult.PredictLabels] under a context.
func (r *LDAResult) PredictLabelsContext(ctx context.Context, X mat.Matrix) (_ []string, err error) {
	defer named("LDA.PredictLabels", &err)
	predicted, err := r.predict(ctx, X)
	if err != nil {
		return nil, err
	}
	return r.classifier.classes.Text(predicted), nil
}
