package frame

import (
	"slices"

	"github.com/eigenbook/eigenbook/internal/column"
)

// NameRows returns the frame with its rows named by the given column, which
// becomes text. See [Frame.RowNames].
func (f *Frame) NameRows(name string) (*Frame, error) {
	chosen, err := f.index(name)
	if err != nil {
		return nil, err
	}
	g := f.withColumns(slices.Clone(f.columns))
	g.columns[chosen] = g.columns[chosen].AsText()
	for j := range g.columns {
		g.columns[j].NamesRows = j == chosen
	}
	return g, nil
}

// RowNames returns the name of each row, or nil. [Frame.Matrix] carries them
// into scores, tables and figures. Unless [Frame.NameRows] chose a column, they
// are the first column of text in which every row has a value of its own.
func (f *Frame) RowNames() []string {
	if j := f.rowNamer(); j >= 0 {
		return f.columns[j].AsText().Text.Strings()
	}
	return nil
}

// rowNamer returns the column that names the rows, or -1.
func (f *Frame) rowNamer() int {
	if f == nil || f.rows == 0 {
		return -1
	}
	if j := slices.IndexFunc(f.columns, func(c column.Column) bool { return c.NamesRows }); j >= 0 {
		return j
	}
	return slices.IndexFunc(f.columns, tellsRowsApart)
}

// tellsRowsApart passes over the row numbers that pandas and R write.
func tellsRowsApart(c column.Column) bool {
	if c.IsNumeric() || len(c.Text.Values) <= c.Len() || c.At(0) == "0" || c.At(0) == "1" {
		return false
	}
	seen := map[string]bool{"": true}
	for row := range c.Len() {
		cell := c.At(row)
		if seen[cell] {
			return false
		}
		seen[cell] = true
	}
	return true
}

// rowNamesColumn is what a matrix's row names are called in a frame made of it.
const rowNamesColumn = "row"

// withRowNames returns the frame with a first column that names its rows.
func (f *Frame) withRowNames(names []string) *Frame {
	c := column.Column{Name: rowNamesColumn, Text: column.NewText(names), NamesRows: true}
	for slices.Contains(f.ColumnNames(), c.Name) {
		c.Name += "_"
	}
	return f.withColumns(slices.Insert(slices.Clone(f.columns), 0, c))
}
