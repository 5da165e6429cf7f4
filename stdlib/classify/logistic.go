package classify

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/lbfgs"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// LogisticOptions are the settings of [Logistic].
type LogisticOptions struct {
	// C is the inverse strength of the penalty on squared coefficients: smaller
	// values give smoother models. The default is 1; math.Inf(1) means no penalty.
	C float64
	// OneVsRest fits each class against all the others, instead of one
	// multinomial model.
	OneVsRest bool
	// Tolerance is the gradient, for standardised columns, at which fitting
	// stops. The default is 1e-8, or 1e-4 for over a million values.
	Tolerance float64
	// MaxIter limits the iterations. The default is 2000.
	MaxIter int
}

// LogisticModel is a fitted logistic regression.
type LogisticModel struct {
	// Classes are the distinct labels, in order.
	Classes []int
	// Coefficients is classes × columns. With two classes it has one row, which
	// gives the log odds of the second.
	Coefficients *mat.Dense
	// Intercepts has one value for each row of Coefficients.
	Intercepts []float64
	// Iterations is the number taken, and Converged says whether they sufficed.
	Iterations int
	Converged  bool

	schema schema
	link   link
}

// Logistic fits a logistic regression of the classes y on the rows of X. The
// model is that of scikit-learn's LogisticRegression, which by default stops
// a little short of the optimum that this returns.
func Logistic(X mat.Matrix, y []int, options *LogisticOptions) (*LogisticModel, error) {
	return LogisticContext(context.Background(), X, y, options)
}

// LogisticContext is [Logistic] under a context.
func LogisticContext(ctx context.Context, X mat.Matrix, y []int, options *LogisticOptions) (*LogisticModel, error) {
	o := *cmp.Or(options, &LogisticOptions{})
	if !(o.C >= 0 && o.Tolerance >= 0 && o.MaxIter >= 0) {
		return nil, fmt.Errorf("classify: C, Tolerance and MaxIter are %v, %v and %d; each must be positive, or 0 for the default", o.C, o.Tolerance, o.MaxIter)
	}
	in, fitted, targets, err := readTraining(ctx, X, y)
	if err != nil {
		return nil, err
	}
	if len(fitted.classes) < 2 {
		return nil, fmt.Errorf("classify: every row is of class %d; logistic regression needs at least two classes", y[0])
	}
	// The optimiser keeps some fifty copies of the coefficients.
	if err := checkTable(in.Rows+50*in.Cols, len(fitted.classes)); err != nil {
		return nil, err
	}
	m := &LogisticModel{Classes: slices.Clone(fitted.classes), schema: fitted, link: multinomial}
	if len(fitted.classes) == 2 {
		m.link = binary
	} else if o.OneVsRest {
		m.link = oneVsRest
	}
	loss, err := newLogLoss(ctx, in.Dense, targets, m.link, len(fitted.classes), cmp.Or(o.C, 1))
	if err != nil {
		return nil, err
	}
	precondition, err := loss.decorrelator(ctx)
	if err != nil {
		return nil, err
	}
	tolerance := 1e-8
	if in.Rows*in.Cols > 1e6 {
		tolerance = 1e-4
	}
	weights := make([]float64, loss.outputs*(in.Cols+1))
	result, err := lbfgs.Minimize(ctx, lbfgs.Problem{
		Evaluate:     func(x, gradient []float64) (float64, error) { return loss.evaluate(ctx, x, gradient) },
		Precondition: precondition,
		Tolerance:    cmp.Or(o.Tolerance, tolerance), Noise: 1e-14, MaxIter: cmp.Or(o.MaxIter, 2000),
	}, weights)
	if err != nil {
		return nil, err
	}
	m.Iterations, m.Converged = result.Iterations, result.Converged
	m.Coefficients, m.Intercepts = loss.inOriginalUnits(weights)
	return m, nil
}

// Predict returns the likeliest class of each row.
func (m *LogisticModel) Predict(X mat.Matrix) ([]int, error) {
	return m.PredictContext(context.Background(), X)
}

// PredictContext is [LogisticModel.Predict] under a context.
func (m *LogisticModel) PredictContext(ctx context.Context, X mat.Matrix) ([]int, error) {
	scores, err := m.scores(ctx, X)
	if err != nil {
		return nil, err
	}
	return m.schema.likeliest(scores), nil
}

// Probabilities returns each row's probability of each class: rows × classes.
func (m *LogisticModel) Probabilities(X mat.Matrix) (*mat.Dense, error) {
	return m.ProbabilitiesContext(context.Background(), X)
}

// ProbabilitiesContext is [LogisticModel.Probabilities] under a context.
func (m *LogisticModel) ProbabilitiesContext(ctx context.Context, X mat.Matrix) (*mat.Dense, error) {
	scores, err := m.scores(ctx, X)
	if err != nil {
		return nil, err
	}
	for i := 0; i < scores.Rows && ctx.Err() == nil; i++ {
		row := scores.Row(i)
		if m.link == oneVsRest {
			for c, score := range row {
				loss, _ := sigmoidLoss(score, true)
				row[c] = -loss // the logarithm of the class's own probability
			}
		}
		softmax(row)
	}
	return linalg.ToMat(scores), ctx.Err()
}

// Score returns the share of the rows whose class y is predicted rightly.
func (m *LogisticModel) Score(X mat.Matrix, y []int) (float64, error) {
	return m.ScoreContext(context.Background(), X, y)
}

// ScoreContext is [LogisticModel.Score] under a context.
func (m *LogisticModel) ScoreContext(ctx context.Context, X mat.Matrix, y []int) (float64, error) {
	predicted, err := m.PredictContext(ctx, X)
	if err != nil {
		return 0, err
	}
	return Accuracy(y, predicted)
}

// scores returns the linear score of every class. The first of two scores 0.
func (m *LogisticModel) scores(ctx context.Context, X mat.Matrix) (linalg.Dense, error) {
	if m == nil || m.Coefficients == nil {
		return linalg.Dense{}, errNotFitted
	}
	in, err := m.schema.read(ctx, X)
	classes := len(m.schema.classes)
	if err = cmp.Or(err, checkTable(in.Rows, classes)); err != nil {
		return linalg.Dense{}, err
	}
	scores := linalg.New[float64](in.Rows, classes)
	fitted := scores.ColRange(classes-len(m.Intercepts), classes)
	for i := range in.Rows {
		copy(fitted.Row(i), m.Intercepts)
	}
	if err := linalg.Gemm(ctx, 1, in.Dense, linalg.FromMat(m.Coefficients).T(), 1, fitted); err != nil {
		return scores, err
	}
	if sum := floats.Sum(scores.Data); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return scores, errTooLarge
	}
	return scores, nil
}

var errTooLarge = errors.New("classify: the numbers are too large to compute with; rescale the data")

// Tables describes the model for display: its coefficients, class by class.
func (m *LogisticModel) Tables() []labeled.Table {
	if m == nil || m.Coefficients == nil {
		return nil
	}
	var columns []labeled.Column
	for c, class := range m.Classes[len(m.Classes)-len(m.Intercepts):] {
		columns = append(columns, labeled.Column{Name: "class " + strconv.Itoa(class), Values: append(mat.Row(nil, c, m.Coefficients), m.Intercepts[c])})
	}
	names := slices.Clone(m.schema.names)
	for j := len(names); j < m.schema.columns; j++ {
		names = append(names, "x"+strconv.Itoa(j))
	}
	t := labeled.Columns("Logistic regression, "+string(m.link), append(names, "intercept"), columns...)
	if !m.Converged {
		t.Notes = []string{fmt.Sprintf("The fit had not converged after %d iterations; raise MaxIter, lower C, or standardise the columns.", m.Iterations)}
	}
	return []labeled.Table{t}
}
