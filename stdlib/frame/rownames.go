package frame

import "slices"

// NameRows returns the frame with its rows named by the given column, which
// becomes text. See [Frame.RowNames].
func (f *Frame) NameRows(name string) (*Frame, error) {
	chosen, err := f.index(name)
	if err != nil {
		return nil, err
	}
	g := f.withColumns(slices.Clone(f.columns))
	g.columns[chosen] = g.columns[chosen].asText()
	for j := range g.columns {
		g.columns[j].namesRows = j == chosen
	}
	return g, nil
}

// RowNames returns the name of each row, or nil. [Frame.Matrix] carries them
// into scores, tables and figures. Unless [Frame.NameRows] chose a column, they
// are the first column of text in which every row has a value of its own.
func (f *Frame) RowNames() []string {
	if f == nil || f.rows == 0 {
		return nil
	}
	j := slices.IndexFunc(f.columns, func(c column) bool { return c.namesRows })
	if j < 0 {
		j = slices.IndexFunc(f.columns, column.tellsRowsApart)
	}
	if j < 0 {
		return nil
	}
	return slices.Clone(f.columns[j].asText().text)
}

// tellsRowsApart passes over the row numbers that pandas and R write.
func (c column) tellsRowsApart() bool {
	if c.isNumeric() || c.text[0] == "0" || c.text[0] == "1" {
		return false
	}
	seen := map[string]bool{"": true}
	for _, cell := range c.text {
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
	c := column{name: rowNamesColumn, text: names, namesRows: true}
	for slices.Contains(f.ColumnNames(), c.name) {
		c.name += "_"
	}
	return f.withColumns(slices.Insert(slices.Clone(f.columns), 0, c))
}
