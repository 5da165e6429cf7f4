package dimred

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// A namedCell is one figure of a table that has a single row.
type namedCell struct {
	name string
	labeled.Cell
}

func figure(name string, value float64) namedCell { return namedCell{name, labeled.Number(value)} }

// pValue is text, so that no rounding makes it 0.
func pValue(p float64) namedCell {
	if p < 1e-300 {
		return namedCell{"p", labeled.Text("< 1e-300")}
	}
	return namedCell{"p", labeled.Text(fmt.Sprintf("%.3g", p))}
}

func figuresTable(title string, figures ...namedCell) labeled.Table {
	t := labeled.Table{Title: title, Rows: 1, Cols: len(figures), RowNames: []string{""}, Cell: func(_, j int) labeled.Cell { return figures[j].Cell }}
	for _, f := range figures {
		t.ColumnNames = append(t.ColumnNames, f.name)
	}
	return t
}

// sortedLoadings groups the variables by the axis on which they load most,
// heaviest first, and ends with their communalities.
func sortedLoadings(title string, loadings *mat.Dense, variables, axes []string, communalities []float64, cut float64) labeled.Table {
	if !(cut >= 0 && cut <= 1) {
		return labeled.Table{Err: fmt.Errorf("LoadingsTable: the cut is %v, but must be from 0 to 1, such as 0.4", cut)}
	}
	rows, k := loadings.Dims()
	main, size := make([]int, rows), make([]float64, rows)
	for i := range rows {
		size[i] = floats.Norm(loadings.RawRowView(i), math.Inf(1))
		main[i] = slices.IndexFunc(loadings.RawRowView(i), func(v float64) bool { return math.Abs(v) == size[i] })
	}
	order := sortedIndices(rows, func(a, b int) int { return cmp.Or(cmp.Compare(main[a], main[b]), cmp.Compare(size[b], size[a])) })
	t := labeled.Table{
		Title: title, Rows: rows, Cols: k + 1, ColumnNames: append(axes[:k:k], locale.Text("communality")),
		Cell: func(place, j int) labeled.Cell {
			switch i := order[place]; {
			case j == k:
				return labeled.Number(communalities[i])
			case math.Abs(loadings.At(i, j)) >= cut:
				return labeled.Number(loadings.At(i, j))
			}
			return labeled.Cell{}
		},
	}
	for _, i := range order {
		t.RowNames = append(t.RowNames, variables[i])
	}
	if cut > 0 {
		t.Notes = []string{locale.Sprintf("Loadings below %v in size are left blank.", cut)}
	}
	return t
}

// sortedIndices returns the numbers below n in a stable order.
func sortedIndices(n int, compare func(a, b int) int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, compare)
	return order
}
