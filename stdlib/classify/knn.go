package classify

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// KNNOptions are the settings of [KNN].
type KNNOptions struct {
	// Weighted gives each neighbour a vote of one over its distance, instead of
	// an equal one.
	Weighted bool
}

// KNNModel classifies a row by a vote among the training rows nearest to it.
type KNNModel struct {
	// Classes are the distinct labels, in order.
	Classes []int

	schema   schema
	rows     *mat.Dense
	targets  []int
	k        int
	weighted bool
}

// KNN returns a classifier that lets the k nearest rows of X vote, by Euclidean
// distance; k = 0 means 5. A tied vote goes to the lowest class, as in
// scikit-learn's KNeighborsClassifier.
func KNN(X mat.Matrix, y []int, k int, options *KNNOptions) (*KNNModel, error) {
	in, fitted, targets, err := readTraining(context.Background(), X, y)
	if err != nil {
		return nil, err
	}
	if k < 0 || k > in.Rows {
		return nil, fmt.Errorf("classify: k is %d, but must be from 1 to %d, the number of rows", k, in.Rows)
	}
	return &KNNModel{
		Classes: slices.Clone(fitted.classes), schema: fitted, rows: linalg.ToMat(linalg.Clone(in.Dense)), targets: targets,
		k: cmp.Or(k, min(5, in.Rows)), weighted: options != nil && options.Weighted,
	}, nil
}

// Predict returns the class that wins each row's vote.
func (m *KNNModel) Predict(X mat.Matrix) ([]int, error) {
	return m.PredictContext(context.Background(), X)
}

// PredictContext is [KNNModel.Predict] under a context.
func (m *KNNModel) PredictContext(ctx context.Context, X mat.Matrix) ([]int, error) {
	votes, err := m.ProbabilitiesContext(ctx, X)
	if err != nil {
		return nil, err
	}
	return m.schema.likeliest(linalg.FromMat(votes)), nil
}

// Probabilities returns each class's share of each row's vote: rows × classes.
func (m *KNNModel) Probabilities(X mat.Matrix) (*mat.Dense, error) {
	return m.ProbabilitiesContext(context.Background(), X)
}

// ProbabilitiesContext is [KNNModel.Probabilities] under a context.
func (m *KNNModel) ProbabilitiesContext(ctx context.Context, X mat.Matrix) (*mat.Dense, error) {
	if m == nil {
		return nil, errNotFitted
	}
	in, err := m.schema.read(ctx, X)
	if err = cmp.Or(err, checkTable(in.Rows, len(m.schema.classes))); err != nil {
		return nil, err
	}
	nearest, err := neighbors.Nearest(ctx, m.rows, linalg.ToMat(in.Dense), m.k, neighbors.Euclidean)
	if err != nil {
		return nil, err
	}
	votes := mat.NewDense(in.Rows, len(m.schema.classes), nil)
	for i := range in.Rows {
		row := votes.RawRowView(i)
		index, distance := nearest.Row(i)
		for n, neighbour := range index {
			// Relative to the nearest, which leaves exact matches the only voters.
			vote := 1.0
			if m.weighted && distance[n] != distance[0] {
				vote = distance[0] / distance[n]
			}
			row[m.targets[neighbour]] += vote
		}
		floats.Scale(1/floats.Sum(row), row)
	}
	return votes, nil
}

// Score returns the share of the rows whose class y is predicted rightly.
func (m *KNNModel) Score(X mat.Matrix, y []int) (float64, error) {
	return m.ScoreContext(context.Background(), X, y)
}

// ScoreContext is [KNNModel.Score] under a context.
func (m *KNNModel) ScoreContext(ctx context.Context, X mat.Matrix, y []int) (float64, error) {
	predicted, err := m.PredictContext(ctx, X)
	if err != nil {
		return 0, err
	}
	return Accuracy(y, predicted)
}

// Tables describes the model for display.
func (m *KNNModel) Tables() []labeled.Table {
	if m == nil {
		return nil
	}
	return []labeled.Table{{
		Title: fmt.Sprintf("%d nearest neighbours", m.k),
		Notes: []string{fmt.Sprintf("Fitted to %d rows of %d columns in %d classes.", len(m.targets), m.schema.columns, len(m.Classes))},
	}}
}
