package datasets

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Tables describes the set for display: its rows, each with its class or
// position, and the size of each class.
func (s *Set) Tables() []labeled.Table {
	if err := s.check(); err != nil {
		return []labeled.Table{{Title: locale.Text("Data set"), Notes: []string{err.Error()}}}
	}
	t := labeled.MatrixTable(cmp.Or(s.Name, locale.Text("Data set")), s.X, s.X.RowNames(), s.X.ColumnNames())
	if t.ColumnNames == nil {
		t.ColumnNames = numbered("", 0, t.Cols)
	}
	if s.T != nil {
		appendColumn(&t, "t", func(i int) labeled.Cell { return labeled.Number(s.T[i]) })
	}
	if s.Y != nil {
		appendColumn(&t, locale.Text("class"), func(i int) labeled.Cell { return labeled.Text(s.className(s.Y[i])) })
		t.Notes = append(t.Notes, s.classSizes())
	}
	if s.Credit != "" {
		t.Notes = append(t.Notes, locale.Sprintf("Source: %s.", s.Credit))
	}
	return []labeled.Table{t}
}

func appendColumn(t *labeled.Table, name string, cell func(i int) labeled.Cell) {
	last, others := t.Cols, t.Cell
	t.Cols++
	t.ColumnNames = append(t.ColumnNames, name)
	t.Cell = func(i, j int) labeled.Cell {
		if j == last {
			return cell(i)
		}
		return others(i, j)
	}
}

func (s *Set) classSizes() string {
	const mostListed = 12
	members := s.members()
	if len(members) > mostListed {
		return locale.Sprintf("%d classes.", len(members))
	}
	var sizes []string
	for _, class := range slices.Sorted(maps.Keys(members)) {
		sizes = append(sizes, fmt.Sprintf("%s (%d)", s.className(class), len(members[class])))
	}
	return locale.Sprintf("Rows in each class: %s.", strings.Join(sizes, ", "))
}
