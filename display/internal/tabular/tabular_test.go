package tabular

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

func TestNumbersOfAColumn(t *testing.T) {
	for want, values := range map[string][]float64{
		"1 -20 0 NaN":            {1, -20, math.Copysign(0, -1), math.NaN()},
		"4.8427 2.0000 +Inf":     {4.84274532, 2, math.Inf(1)},
		"9.6437 0.0000 0.0000":   {9.64365076, -3e-16, 0},
		"0.5000 0.0000":          {0.5, -3e-7},
		"2.469e-224":             {2.4686e-224},
		"1.200e-04 9.000e-04":    {1.2e-4, 9e-4},
		"1000000014.2300 0.0100": {1e9 + 14.23, 0.01},
		"1.000e+300 1.000e+00":   {1e300, 1},
		"9007199254740992":       {1 << 53},
	} {
		table := labeled.Columns("", nil, labeled.Column{Values: values})
		if got := (Style{}).column(table, Style{}.visible(len(values), maxRows, edgeRows), 0); strings.Join(got, " ") != want {
			t.Errorf("got %v, want %s", got, want)
		}
	}
}

func TestTextLinesUpInATerminal(t *testing.T) {
	text := Style{}.Text([]labeled.Table{{Rows: 2, Cols: 1, RowNames: []string{"酒精", "e\u0301"}, ColumnNames: []string{"x"},
		Cell: func(i, _ int) labeled.Cell { return labeled.Text([]string{"a\nb", "\x1b"}[i]) }}})
	if want := "        x\n酒精  a b\ne\u0301"; text != want {
		t.Errorf("got %q, want %q", text, want)
	}
}

func TestLargeTableKeepsItsEdges(t *testing.T) {
	g := Style{}.grid(labeled.Table{Rows: 1000, Cols: 100, Cell: func(i, j int) labeled.Cell { return labeled.Number(float64(100*i + j)) }})
	last := g.cells[len(g.cells)-1]
	if len(g.cells) != 12 || len(last) != 16 || last[0] != "999" || last[15] != "99999" || g.cells[6][8] != "⋱" ||
		!slices.Equal(g.notes, []string{"1000 rows × 100 columns"}) {
		t.Error(g)
	}
}
