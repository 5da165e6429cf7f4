package dimred

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/ranking"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// CompositeResult ranks the rows by one score: the mean of their scores on all
// factors or components, weighted by the variance that each explains.
type CompositeResult struct {
	// Scores has each row's composite score: its row of Embedding times Weights.
	Scores []float64
	// Ranks runs from 1, for the highest score. Equal scores share the best of their ranks.
	Ranks []int
	// Weights are the shares of the explained variance. One is negative if the
	// loadings of its axis add up to less than 0, so that each axis counts in the
	// direction of the variables, as R's psych and SPSS turn it.
	Weights []float64

	axes labeled.Axes
}

// Composite ranks the fitted rows by their factor scores.
func (r *FactorResult) Composite() (_ *CompositeResult, err error) {
	defer named("FactorAnalysis.Composite", &err)
	return composite(r.Axes())
}

// Composite ranks the fitted rows by their scores on the components.
func (r *PCAResult) Composite() (_ *CompositeResult, err error) {
	defer named("PCA.Composite", &err)
	return composite(new(orDefault(r)).Axes())
}

func composite(axes labeled.Axes) (*CompositeResult, error) {
	if axes.Loadings == nil {
		return nil, intake.ErrNotFitted
	}
	if axes.Scores == nil {
		return nil, errors.New("the result has no scores, as it came from a file, a stream or a correlation matrix; fit it to the rows")
	}
	rows, k := axes.Scores.Dims()
	if _, loaded := axes.Loadings.Dims(); loaded != k || len(axes.Shares) != k {
		return nil, intake.ErrChanged
	}
	r := &CompositeResult{Scores: make([]float64, rows), Ranks: make([]int, rows), Weights: slices.Clone(axes.Shares), axes: axes}
	floats.Scale(1/floats.Sum(r.Weights), r.Weights)
	for j := range r.Weights {
		if floats.Sum(mat.Col(nil, j, axes.Loadings)) < -1e-9 {
			r.Weights[j] = -r.Weights[j]
		}
	}
	row := make([]float64, k)
	for i := range r.Scores {
		r.Scores[i] = linalg.Dot(mat.Row(row, i, axes.Scores), r.Weights)
	}
	order := r.order()
	for place, i := range order {
		if r.Ranks[i] = place + 1; place > 0 && r.Scores[i] == r.Scores[order[place-1]] {
			r.Ranks[i] = r.Ranks[order[place-1]]
		}
	}
	return r, nil
}

// order lists the rows from the highest score down.
func (r *CompositeResult) order() []int32 {
	keys := make([]uint64, len(r.Scores))
	for i, score := range r.Scores {
		keys[i] = ranking.OrderedBits(-score)
	}
	return ranking.Order(keys)
}

// Tables describes the result for display, from the highest score down.
func (r *CompositeResult) Tables() []labeled.Table {
	if r == nil || r.axes.Scores == nil {
		return nil
	}
	order, names := r.order(), labeled.RowNames(r.axes.Scores)
	t := labeled.Table{
		Title: locale.Text("Composite score"), Rows: len(order), Cols: 2 + len(r.Weights),
		ColumnNames: append([]string{locale.Text("rank"), locale.Text("composite score")}, r.axes.Components...),
		Cell: func(place, j int) labeled.Cell {
			switch i := int(order[place]); j {
			case 0:
				return labeled.Number(float64(r.Ranks[i]))
			case 1:
				return labeled.Number(r.Scores[i])
			default:
				return labeled.Number(r.axes.Scores.At(i, j-2))
			}
		},
	}
	for _, i := range order {
		if names != nil {
			t.RowNames = append(t.RowNames, names[i])
		} else {
			t.RowNames = append(t.RowNames, strconv.Itoa(int(i)))
		}
	}
	terms := make([]string, len(r.Weights))
	for j, weight := range r.Weights {
		terms[j] = fmt.Sprintf("%.4f × %s", weight, r.axes.Components[j])
	}
	t.Notes = []string{locale.Text("composite score") + " = " + strings.ReplaceAll(strings.Join(terms, " + "), "+ -", "− ")}
	return t.Tables()
}
