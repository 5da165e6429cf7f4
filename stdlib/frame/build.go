package frame

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// FromMatrix returns a frame with the columns of X, named as in [Frame.WithMatrix].
// If its rows have names, those come first, in a column called "row".
func FromMatrix(X mat.Matrix, names ...string) (*Frame, error) {
	f, err := new(Frame).WithMatrix(X, names...)
	if rows := labeled.RowNames(X); err == nil && rows != nil {
		f = f.withRowNames(rows)
	}
	return f, err
}

// FromSet returns a frame with the columns of s.X, followed by "t" if the set
// has positions and by "class" if it has classes.
func FromSet(s *datasets.Set) (*Frame, error) {
	if s == nil {
		return nil, errors.New("frame: the set is nil; check the error of the call that made it")
	}
	f, err := FromMatrix(s.X)
	if err == nil && s.T != nil {
		f, err = f.with(len(s.T), column.Column{Name: "t", Numbers: slices.Clone(s.T)})
	}
	if err == nil && s.Y != nil {
		f, err = f.with(len(s.Y), column.Column{Name: "class", Text: column.NewText(s.Labels())})
	}
	return f, err
}

// WithNumbers returns the frame with a column in which NaN is missing. It takes
// the place of a column of exactly that name, or else comes last.
func (f *Frame) WithNumbers(name string, values []float64) (*Frame, error) {
	return f.put(column.Column{Name: name, Numbers: append([]float64{}, values...)})
}

// WithText is [Frame.WithNumbers] for text, in which "" is missing.
func (f *Frame) WithText(name string, values []string) (*Frame, error) {
	return f.put(column.Column{Name: name, Text: column.NewText(values)})
}

func (f *Frame) put(c column.Column) (*Frame, error) {
	j := slices.Index(f.ColumnNames(), c.Name)
	if j < 0 || c.Len() != f.rows {
		return f.with(c.Len(), c)
	}
	g := f.withColumns(slices.Clone(f.columns))
	c.NamesRows = f.columns[j].NamesRows
	g.columns[j] = c
	return g, nil
}

// WithMatrix returns the frame with the columns of X added, such as an
// embedding. Give a name for each; or one prefix, so that "PC" names them PC1,
// PC2, …; or none, to use the names that X has, or else x0, x1, ….
func (f *Frame) WithMatrix(X mat.Matrix, names ...string) (*Frame, error) {
	m, ownNames, err := intake.Read(context.Background(), X, 1)
	if err != nil {
		return nil, fmt.Errorf("frame: %w", err)
	}
	rows, cols := m.Rows, m.Cols
	if len(names) == 0 {
		names = ownNames
	}
	if len(names) > 1 && len(names) != cols {
		return nil, fmt.Errorf("frame: %d names for %d columns; give one for each, or a single prefix", len(names), cols)
	}
	byColumn := linalg.New[float64](cols, rows)
	_ = parallel.For(context.Background(), rows, 512, func(lo, hi int) { linalg.Copy(byColumn.ColRange(lo, hi), m.RowRange(lo, hi).T()) })
	added := make([]column.Column, cols)
	for j := range added {
		added[j].Numbers = byColumn.Row(j)
		switch len(names) {
		case cols:
			added[j].Name = names[j]
		case 1:
			added[j].Name = fmt.Sprint(names[0], j+1)
		default:
			added[j].Name = column.DefaultName(j)
		}
	}
	return f.with(rows, added...)
}

func (f *Frame) with(rows int, added ...column.Column) (*Frame, error) {
	if f == nil {
		return nil, errNil
	}
	if len(f.columns) > 0 && rows != f.rows {
		return nil, fmt.Errorf("frame: cannot add %d values to a frame of %d rows; add them to the frame that they were computed from", rows, f.rows)
	}
	g := f.withColumns(slices.Concat(f.columns, added))
	if rows != f.rows {
		g.rows, g.lines, g.first = rows, nil, 0
	}
	return g.checkNames()
}

// checkNames returns f if its columns have distinct names.
func (f *Frame) checkNames() (*Frame, error) {
	seen := make(map[string]bool, len(f.columns))
	for _, c := range f.columns {
		if strings.TrimSpace(c.Name) == "" {
			return nil, errors.New("frame: a column needs a name")
		}
		if seen[c.Name] {
			return nil, fmt.Errorf("frame: there would be two columns named %q; use another name, or Drop the first", c.Name)
		}
		seen[c.Name] = true
	}
	return f, nil
}
