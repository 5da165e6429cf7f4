package frame

import (
	"slices"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// OneHot returns the frame with each named column, or each column of text that
// does not name the rows, replaced by a column of 1 and 0 for each of its classes:
// shop_a, shop_b, …, in sorted order. A row with no class has 0 in them all.
func (f *Frame) OneHot(names ...string) (*Frame, error) {
	chosen, err := f.indices(names, func(c column.Column) bool { return !c.IsNumeric() })
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		namer := f.rowNamer()
		chosen = slices.DeleteFunc(chosen, func(j int) bool { return j == namer })
	}
	groups := make([][]column.Column, len(f.columns))
	for j := range groups {
		groups[j] = f.columns[j : j+1]
	}
	for _, j := range chosen {
		c := f.columns[j]
		p := partitionBy(c, labeled.Compare)
		if groups[j], err = classColumns(c, p, f.rows, c.Name+"_"); err != nil {
			return nil, err
		}
		for row, class := range p.class {
			if int(class) < p.present {
				groups[j][class].Numbers[row] = 1
			}
		}
	}
	return f.withColumns(slices.Concat(groups...)).checkNames()
}

// classColumns returns a column of zeros for each class that has a value.
func classColumns(c column.Column, p partition, rows int, prefix string) ([]column.Column, error) {
	if err := checkRoom(rows+8, p.present, "a column for each class of "+column.Quote(c.Name), "choose a column with fewer classes"); err != nil {
		return nil, err
	}
	columns := make([]column.Column, p.present)
	eachColumn(len(columns), rows, func(class int) {
		columns[class] = column.Column{Name: prefix + c.At(p.first[class]), Numbers: memory.Make[float64](rows)}
	})
	return columns, nil
}

// CrossTable counts the rows for each pair of classes in two columns. The result
// has a row for each class of down, named in its first column, and a column for
// each class of across, both in sorted order. Rows that lack either are left out.
func (f *Frame) CrossTable(down, across string) (*Frame, error) {
	keys, err := f.find([]string{down, across}, anyColumn)
	if err != nil {
		return nil, err
	}
	if rows := f.complete(keys); len(rows) < f.rows {
		keys = takeRows(keys, rows)
	}
	byRow, byColumn := partitionBy(keys[0], labeled.Compare), partitionBy(keys[1], labeled.Compare)
	counts, err := classColumns(keys[1], byColumn, byRow.present, "")
	if err != nil {
		return nil, err
	}
	for row, class := range byColumn.class {
		counts[class].Numbers[byRow.class[row]]++
	}
	names := keys[0].Take(byRow.first).AsText()
	names.NamesRows = true
	return newFrame(byRow.present, slices.Insert(counts, 0, names)), nil
}
