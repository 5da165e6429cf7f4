package frame

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Correlations is a square matrix of correlations, whose rows have the same
// names as its columns.
type Correlations struct{ *labeled.Matrix }

// Tables describes the matrix for display.
func (c *Correlations) Tables() []labeled.Table {
	if c == nil {
		return nil
	}
	return []labeled.Table{labeled.MatrixTable(locale.Text("Pearson correlations"), c.Matrix, c.ColumnNames(), c.ColumnNames())}
}

// Correlations returns Pearson's correlation between each pair of the named
// columns, or of all numeric ones, over the rows where both have a value.
func (f *Frame) Correlations(names ...string) (*Correlations, error) {
	return f.CorrelationsContext(context.Background(), names...)
}

// CorrelationsContext is [Frame.Correlations] under a context.
func (f *Frame) CorrelationsContext(ctx context.Context, names ...string) (*Correlations, error) {
	columns, err := f.numeric(names)
	if err != nil {
		return nil, err
	}
	p := len(columns)
	if err := memory.Check(8*float64(p)*float64(p+2*f.rows), fmt.Sprintf("correlating %d columns", p)); err != nil {
		return nil, fmt.Errorf("frame: %w; name fewer columns", err)
	}
	variables := make([][]float64, p)
	for j, c := range columns {
		variables[j] = c.Numbers
	}
	r, err := linalg.Correlate(ctx, variables)
	if err != nil {
		return nil, err
	}
	for j, c := range columns {
		if math.IsNaN(r.At(j, j)) {
			return nil, fmt.Errorf("frame: column %q has no correlations, because it does not vary or holds an infinity; Drop it", c.Name)
		}
	}
	if at := slices.IndexFunc(r.Data, math.IsNaN); at >= 0 {
		return nil, fmt.Errorf("frame: columns %q and %q have no correlation, because they do not both vary in the rows that they share; Drop one", columns[at/p].Name, columns[at%p].Name)
	}
	return &Correlations{labeled.Wrap(linalg.ToMat(r), column.Names(columns), column.Names(columns))}, nil
}
