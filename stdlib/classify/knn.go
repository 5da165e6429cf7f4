package classify

import (
	"cmp"
	"context"
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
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
	// Classes are the distinct labels, in order; with text labels they are 0, 1, ….
	// ClassNames are their names, or else their numbers as text.
	Classes    []int
	ClassNames []string

	schema   schema
	rows     linalg.Samples
	targets  []int
	k        int
	weighted bool
}

// KNN returns a classifier that lets the k nearest rows of X vote, by Euclidean
// distance; k = 0 means 5. A tied vote goes to the lowest class, as in
// scikit-learn's KNeighborsClassifier.
func KNN(X mat.Matrix, y labeled.Labels, k int, options *KNNOptions) (*KNNModel, error) {
	in, fitted, targets, err := readTraining(context.Background(), X, y)
	if err != nil {
		return nil, err
	}
	if k < 0 || k > in.Rows {
		return nil, fmt.Errorf("classify: k is %d, but must be from 1 to %d, the number of rows", k, in.Rows)
	}
	m := &KNNModel{schema: fitted, targets: targets, k: cmp.Or(k, min(5, in.Rows)), weighted: options != nil && options.Weighted}
	m.Classes, m.ClassNames = fitted.classes.Lists()
	if in.Sparse != nil {
		m.rows = in.Sparse.Clone().Samples()
	} else {
		m.rows.Dense = linalg.Clone(in.Dense)
	}
	return m, nil
}

// Predict returns the class that wins each row's vote, as one of Classes.
func (m *KNNModel) Predict(X mat.Matrix) ([]int, error) {
	return m.PredictContext(context.Background(), X)
}

// PredictContext is [KNNModel.Predict] under a context.
func (m *KNNModel) PredictContext(ctx context.Context, X mat.Matrix) ([]int, error) {
	scores, err := m.votes(ctx, X)
	if err != nil {
		return nil, err
	}
	return m.schema.classes.Numbers(likeliest(scores)), nil
}

// PredictLabels is [KNNModel.Predict] with each class given as one of ClassNames.
func (m *KNNModel) PredictLabels(X mat.Matrix) ([]string, error) {
	return m.PredictLabelsContext(context.Background(), X)
}

// PredictLabelsContext is [KNNModel.PredictLabels] under a context.
func (m *KNNModel) PredictLabelsContext(ctx context.Context, X mat.Matrix) ([]string, error) {
	scores, err := m.votes(ctx, X)
	if err != nil {
		return nil, err
	}
	return m.schema.classes.Text(likeliest(scores)), nil
}

// Probabilities returns each class's share of each row's vote: rows × classes.
func (m *KNNModel) Probabilities(X mat.Matrix) (*mat.Dense, error) {
	return m.ProbabilitiesContext(context.Background(), X)
}

// ProbabilitiesContext is [KNNModel.Probabilities] under a context.
func (m *KNNModel) ProbabilitiesContext(ctx context.Context, X mat.Matrix) (*mat.Dense, error) {
	votes, err := m.votes(ctx, X)
	if err != nil {
		return nil, err
	}
	return m.schema.probabilities(votes, labeled.RowNames(X)), nil
}

func (m *KNNModel) votes(ctx context.Context, X mat.Matrix) (votes linalg.Dense, err error) {
	if m == nil {
		return votes, errNotFitted
	}
	in, err := m.schema.read(ctx, X)
	if err != nil {
		return votes, err
	}
	nearest, err := neighbors.NearestOf(ctx, m.rows, &in.Samples, m.k, neighbors.Euclidean)
	if err != nil {
		return votes, inPackage(err)
	}
	votes = linalg.New[float64](in.Rows, m.schema.classes.Len())
	for i := range in.Rows {
		row := votes.Row(i)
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
func (m *KNNModel) Score(X mat.Matrix, y labeled.Labels) (float64, error) {
	return m.ScoreContext(context.Background(), X, y)
}

// ScoreContext is [KNNModel.Score] under a context.
func (m *KNNModel) ScoreContext(ctx context.Context, X mat.Matrix, y labeled.Labels) (float64, error) {
	scores, err := m.votes(ctx, X)
	if err != nil {
		return 0, err
	}
	return m.schema.score(y, likeliest(scores))
}

// Tables describes the model for display.
func (m *KNNModel) Tables() []labeled.Table {
	if m == nil {
		return nil
	}
	return []labeled.Table{{
		Title: locale.Sprintf("%d nearest neighbours", m.k),
		Notes: []string{locale.Sprintf("Fitted to %d rows of %d columns in %d classes.", len(m.targets), m.schema.columns, len(m.Classes))},
	}}
}
