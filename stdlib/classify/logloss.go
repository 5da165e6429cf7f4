package classify

import (
	"context"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// link is the way that linear scores become probabilities.
type link string

const (
	multinomial link = "multinomial"
	oneVsRest   link = "one versus rest"
	binary      link = "two classes"
)

// penaltyWeight weighs the penalty against a column's variance when curvature is
// estimated. Rows far from a boundary add little, so the penalty counts for more.
const penaltyWeight = 100

// logLoss is the mean penalised loss of a logistic regression. Its variables
// are the weights of the centred and scaled columns, which leaves the optimum
// where it is but makes the way to it far shorter. They form a matrix with a
// column for each output and a last row of intercepts.
type logLoss struct {
	data         linalg.Dense
	targets      []int
	link         link
	outputs      int
	shift, scale []float64
	penalty      []float64 // on each column's squared weight
}

func newLogLoss(ctx context.Context, data linalg.Dense, targets []int, link link, classes int, c float64) (*logLoss, error) {
	l := &logLoss{data: data, targets: targets, link: link, outputs: classes}
	if link == binary {
		l.outputs = 1
	}
	l.shift, l.scale, l.penalty = make([]float64, data.Cols), make([]float64, data.Cols), make([]float64, data.Cols)
	n := float64(data.Rows)
	ridge := 1 / math.Sqrt(c*n)
	const band = 8
	err := parallel.For(ctx, data.Cols, band, func(lo, hi int) {
		columns := linalg.Clone(data.ColRange(lo, hi).T())
		for j := lo; j < hi; j++ {
			column := columns.Row(j - lo)
			floats.AddConst(-data.At(0, j), column) // makes a constant column exactly 0
			mean := floats.Sum(column) / n
			floats.AddConst(-mean, column)
			l.shift[j] = data.At(0, j) + mean
			length := linalg.Norm(column)
			if spread := math.Hypot(length/math.Sqrt(n), math.Sqrt(penaltyWeight)*ridge); length > 0 && spread > 1e-300 {
				l.scale[j], l.penalty[j] = 1/spread, (ridge/spread)*(ridge/spread)
			}
			if math.IsInf(length, 0) {
				l.shift[j] = math.NaN()
			}
		}
	})
	if err == nil && math.IsNaN(0*floats.Sum(l.shift)) {
		err = errTooLarge
	}
	return l, err
}

func (l *logLoss) evaluate(ctx context.Context, x, gradient []float64) (float64, error) {
	p, n := l.data.Cols, l.data.Rows
	weights := linalg.Wrap(p+1, l.outputs, x)
	type part struct {
		scores, gradient linalg.Dense
		loss             float64
	}
	grain := max(64, min(512, 1<<17/p))
	total := 0.0
	clear(gradient)
	err := parallel.Fold(ctx, n, grain, func(b *part, lo, hi int) {
		if b.scores.Data == nil {
			b.scores, b.gradient = linalg.New[float64](min(grain, n), l.outputs), linalg.New[float64](p+1, l.outputs)
		}
		rows, scores := l.data.RowRange(lo, hi).Standardized(l.shift, l.scale), b.scores.RowRange(0, hi-lo)
		linalg.GemmSerial(1, rows, weights.RowRange(0, p), 0, scores)
		b.loss = 0
		clear(b.gradient.Row(p))
		for i, target := range l.targets[lo:hi] {
			floats.Add(scores.Row(i), weights.Row(p))
			b.loss += l.rowLoss(scores.Row(i), target)
			floats.Add(b.gradient.Row(p), scores.Row(i))
		}
		linalg.GemmSerial(1, rows.T(), scores, 0, b.gradient.RowRange(0, p))
	}, func(b *part) {
		total += b.loss / float64(n)
		floats.AddScaled(gradient, 1/float64(n), b.gradient.Data)
	})
	for j, penalty := range l.penalty {
		w := weights.Row(j)
		total += penalty * floats.Dot(w, w) / 2
		floats.AddScaled(gradient[j*l.outputs:][:l.outputs], penalty, w)
	}
	return total, err
}

// rowLoss returns one row's loss, and replaces its scores by the loss's derivatives.
func (l *logLoss) rowLoss(scores []float64, target int) (loss float64) {
	switch l.link {
	case multinomial:
		score := scores[target]
		loss = softmax(scores) - score
		scores[target]--
	case binary:
		loss, scores[0] = sigmoidLoss(scores[0], target == 1)
	case oneVsRest:
		for c, score := range scores {
			var own float64
			own, scores[c] = sigmoidLoss(score, c == target)
			loss += own
		}
	}
	return loss
}

// softmax turns scores into probabilities, and returns the log of the sum of
// their exponentials.
func softmax(scores []float64) float64 {
	greatest, sum := floats.Max(scores), 0.0
	for c, score := range scores {
		scores[c] = math.Exp(score - greatest)
		sum += scores[c]
	}
	floats.Scale(1/sum, scores)
	return greatest + math.Log(sum)
}

// sigmoidLoss returns the loss of giving these log odds to an outcome, and its derivative.
func sigmoidLoss(score float64, outcome bool) (loss, derivative float64) {
	sign := 1.0
	if outcome {
		sign = -1
	}
	against := sign * score
	e := math.Exp(-math.Abs(against))
	if against > 0 {
		return against + math.Log1p(e), sign / (1 + e)
	}
	return math.Log1p(e), sign * e / (1 + e)
}

// inOriginalUnits turns the variables into coefficients for the user's columns.
func (l *logLoss) inOriginalUnits(x []float64) (coefficients *mat.Dense, intercepts []float64) {
	p := l.data.Cols
	weights := linalg.Wrap(p+1, l.outputs, x)
	original := linalg.Clone(weights.RowRange(0, p).T())
	intercepts = make([]float64, l.outputs)
	for c := range intercepts {
		floats.Mul(original.Row(c), l.scale)
		intercepts[c] = weights.At(p, c) - floats.Dot(original.Row(c), l.shift)
	}
	return linalg.ToMat(original), intercepts
}
