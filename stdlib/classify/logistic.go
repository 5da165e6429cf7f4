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

	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/parallel"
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
	// stops. The default is 1e-8, times the size of the rarest class over that
	// of an average one: its pull on the gradient is that much weaker.
	Tolerance float64
	// Iterations limits the steps. The default is 2000.
	Iterations int
}

// LogisticModel is a fitted logistic regression.
type LogisticModel struct {
	// Classes are the distinct labels, in order; with text labels they are 0, 1, ….
	// ClassNames are their names, or else their numbers as text.
	Classes    []int
	ClassNames []string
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
func Logistic(X mat.Matrix, y labeled.Labels, options *LogisticOptions) (*LogisticModel, error) {
	return LogisticContext(context.Background(), X, y, options)
}

// LogisticContext is [Logistic] under a context.
func LogisticContext(ctx context.Context, X mat.Matrix, y labeled.Labels, options *LogisticOptions) (*LogisticModel, error) {
	o := *cmp.Or(options, &LogisticOptions{})
	if !(o.C >= 0 && o.Tolerance >= 0 && o.Iterations >= 0) {
		return nil, fmt.Errorf("classify: C, Tolerance and Iterations are %v, %v and %d; each must be positive, or 0 for the default", o.C, o.Tolerance, o.Iterations)
	}
	in, fitted, targets, err := readTraining(ctx, X, y)
	if err != nil {
		return nil, err
	}
	if fitted.classes.Len() < 2 {
		return nil, fmt.Errorf("classify: every row is of class %s; logistic regression needs at least two classes", fitted.classes.Name(0))
	}
	// The optimiser keeps some fifty copies of the coefficients.
	if err := checkTable(in.Rows+50*in.Cols, fitted.classes.Len()); err != nil {
		return nil, err
	}
	m := &LogisticModel{schema: fitted, link: multinomial}
	m.Classes, m.ClassNames = fitted.classes.Lists()
	if fitted.classes.Len() == 2 {
		m.link = binary
	} else if o.OneVsRest {
		m.link = oneVsRest
	}
	if in.Sparse != nil {
		if in.Dense, _, err = intake.Read(ctx, X, 1); err != nil {
			return nil, inPackage(err)
		}
	}
	loss, err := newLogLoss(ctx, in.Dense, targets, m.link, fitted.classes.Len(), cmp.Or(o.C, 1))
	if err != nil {
		return nil, err
	}
	weights, result, err := loss.minimize(ctx, cmp.Or(o.Tolerance, 1e-8*balance(targets, len(m.Classes))), cmp.Or(o.Iterations, 2000))
	if err != nil {
		return nil, err
	}
	m.Iterations, m.Converged = result.Iterations, result.Converged
	m.Coefficients, m.Intercepts = loss.inOriginalUnits(weights)
	labeled.Attach(m.Coefficients, m.outputNames(), in.names)
	return m, nil
}

// balance is the size of the rarest class over that of an average one.
func balance(targets []int, classes int) float64 {
	sizes := make([]int, classes)
	for _, class := range targets {
		sizes[class]++
	}
	return float64(slices.Min(sizes)) * float64(classes) / float64(len(targets))
}

// outputNames names the classes that have a row of Coefficients.
func (m *LogisticModel) outputNames() []string {
	_, names := m.schema.classes.Lists()
	if m.link == binary {
		return names[1:]
	}
	return names
}

// fits says whether the exported fields, which users may assign, have their sizes.
func (m *LogisticModel) fits() bool {
	if m.Coefficients == nil || m.schema.classes.Len() < 2 {
		return false
	}
	outputs, cols := m.Coefficients.Dims()
	return outputs == len(m.outputNames()) && outputs == len(m.Intercepts) && cols == m.schema.columns
}

// Predict returns the likeliest class of each row, as one of Classes.
func (m *LogisticModel) Predict(X mat.Matrix) ([]int, error) {
	return m.PredictContext(context.Background(), X)
}

// PredictContext is [LogisticModel.Predict] under a context.
func (m *LogisticModel) PredictContext(ctx context.Context, X mat.Matrix) ([]int, error) {
	scores, err := m.scores(ctx, X)
	if err != nil {
		return nil, err
	}
	return m.schema.classes.Numbers(likeliest(scores)), nil
}

// PredictLabels is [LogisticModel.Predict] with each class given as one of ClassNames.
func (m *LogisticModel) PredictLabels(X mat.Matrix) ([]string, error) {
	return m.PredictLabelsContext(context.Background(), X)
}

// PredictLabelsContext is [LogisticModel.PredictLabels] under a context.
func (m *LogisticModel) PredictLabelsContext(ctx context.Context, X mat.Matrix) ([]string, error) {
	scores, err := m.scores(ctx, X)
	if err != nil {
		return nil, err
	}
	return m.schema.classes.Text(likeliest(scores)), nil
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
	_ = parallel.For(ctx, scores.Rows, parallel.Grain(32*scores.Cols), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			row := scores.Row(i)
			if m.link == oneVsRest {
				for c, score := range row {
					loss, _ := sigmoidLoss(score, true)
					row[c] = -loss // the logarithm of the class's own probability
				}
			}
			softmax(row)
		}
	})
	return m.schema.probabilities(scores, labeled.RowNames(X)), ctx.Err()
}

// Score returns the share of the rows whose class y is predicted rightly.
func (m *LogisticModel) Score(X mat.Matrix, y labeled.Labels) (float64, error) {
	return m.ScoreContext(context.Background(), X, y)
}

// ScoreContext is [LogisticModel.Score] under a context.
func (m *LogisticModel) ScoreContext(ctx context.Context, X mat.Matrix, y labeled.Labels) (float64, error) {
	scores, err := m.scores(ctx, X)
	if err != nil {
		return 0, err
	}
	return m.schema.score(y, likeliest(scores))
}

// scores returns the linear score of every class. The first of two scores 0.
func (m *LogisticModel) scores(ctx context.Context, X mat.Matrix) (scores linalg.Dense, err error) {
	if m == nil {
		return scores, errNotFitted
	}
	in, err := m.schema.read(ctx, X)
	if err != nil {
		return scores, err
	}
	if !m.fits() {
		return scores, inPackage(intake.ErrChanged)
	}
	classes := m.schema.classes.Len()
	first := classes - len(m.Intercepts)
	weights := linalg.New[float64](in.Cols, classes)
	linalg.Copy(weights.ColRange(first, classes), linalg.FromMat(m.Coefficients).T())
	if scores, err = in.Times(ctx, nil, nil, weights); err != nil {
		return scores, err
	}
	for i := range in.Rows {
		floats.Add(scores.Row(i)[first:], m.Intercepts)
	}
	if sum := floats.Sum(scores.Data); math.IsNaN(sum) || math.IsInf(sum, 0) {
		return scores, errTooLarge
	}
	return scores, nil
}

var errTooLarge = errors.New("classify: the numbers are too large to compute with; rescale the data")

// Tables describes the model for display: its coefficients, class by class.
func (m *LogisticModel) Tables() []labeled.Table {
	if m == nil || !m.fits() {
		return nil
	}
	names := slices.Clone(m.schema.names)
	for j := len(names); j < m.schema.columns; j++ {
		names = append(names, "x"+strconv.Itoa(j))
	}
	classes := m.outputNames()
	for c := range classes {
		if m.schema.classes.Names == nil {
			classes[c] = locale.Sprintf("class %s", classes[c])
		}
	}
	t := labeled.WeightsTable(locale.Sprintf("Logistic regression, %s", locale.Text(string(m.link))), mat.Transpose{Matrix: labeled.Wrap(m.Coefficients, classes, names)})
	if !m.Converged {
		t.Notes = append(t.Notes, locale.Sprintf("The fit had not converged after %d iterations; raise Iterations, lower C, or standardise the columns.", m.Iterations))
	}
	return []labeled.Table{t, labeled.Columns(locale.Text("Intercepts"), classes, labeled.Column{Name: locale.Text("intercept"), Values: m.Intercepts})}
}
