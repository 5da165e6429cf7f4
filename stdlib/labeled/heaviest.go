package labeled

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/locale"
)

// A Weight is that of one variable in one component.
type Weight struct {
	Variable int // its row among the weights
	Name     string
	Value    float64
}

// Ranking lists some variables for each component, the heaviest first.
type Ranking struct {
	Components []string
	Weights    [][]Weight // a list for each component
}

// Heaviest returns the n variables with the greatest absolute weight in each
// column of a matrix of variables × components, such as the V of an SVD.
func Heaviest(weights mat.Matrix, n int) (*Ranking, error) {
	rows, cols := dims(weights)
	if rows == 0 || cols == 0 {
		return nil, errEmpty
	}
	if n < 1 {
		return nil, fmt.Errorf("n is %d, but must be 1 or more", n)
	}
	r := &Ranking{Components: ColumnNames(weights), Weights: make([][]Weight, cols)}
	variables := RowNames(weights)
	for j := range cols {
		for _, i := range greatest(mat.Col(nil, j, weights), n) {
			w := Weight{i, fmt.Sprint("x", i), weights.At(i, j)}
			if variables != nil {
				w.Name = variables[i]
			}
			r.Weights[j] = append(r.Weights[j], w)
		}
	}
	return r, nil
}

// greatest returns where the n values of greatest magnitude are, in that order.
func greatest(values []float64, n int) []int {
	var kept []int
	floor := -1.0
	trim := func() {
		slices.SortStableFunc(kept, func(a, b int) int { return cmp.Compare(math.Abs(values[b]), math.Abs(values[a])) })
		kept = kept[:min(n, len(kept))]
	}
	for i, v := range values {
		if math.Abs(v) > floor {
			kept = append(kept, i)
		}
		if len(kept)/2 > n {
			trim()
			floor = math.Abs(values[kept[n-1]])
		}
	}
	trim()
	return kept
}

// Tables describes the ranking for display: a row for each component.
func (r *Ranking) Tables() []Table {
	if r == nil {
		return nil
	}
	return []Table{{
		Title: locale.Text("Heaviest variables"), Rows: len(r.Weights), Cols: longest(r.Weights), RowNames: r.Components,
		Cell: func(i, j int) Cell {
			if j >= len(r.Weights[i]) {
				return Cell{}
			}
			return Text(fmt.Sprintf("%s %.3g", r.Weights[i][j].Name, r.Weights[i][j].Value))
		},
	}}
}

func longest(lists [][]Weight) (n int) {
	for _, list := range lists {
		n = max(n, len(list))
	}
	return n
}

// WeightsTable returns a table of the named weights, variables × components. If
// the variables are too many to read, it has each component's heaviest.
func WeightsTable(title string, weights mat.Matrix) Table {
	const mostVariables, shown = 30, 8
	full := MatrixTable(title, weights, RowNames(weights), ColumnNames(weights))
	if rows, _ := dims(weights); rows > mostVariables {
		if ranking, err := Heaviest(weights, shown); err == nil {
			t := ranking.Tables()[0]
			t.Title, t.Notes = title, []string{locale.Sprintf("The %d heaviest of %d variables.", shown, rows)}
			t.Full = &full
			return t
		}
	}
	return full
}
