package display

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/display/internal/tabular"
	"github.com/eigenbook/eigenbook/kernel/lang"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Report is one or more tables, ready to show or save. Its setters return a
// changed copy, so they chain. The first mistake is kept, and showing or saving
// returns it.
type Report struct {
	tables []labeled.Table
	style  tabular.Style
	err    error
}

// Tables gathers the tables of frames, results, matrices, and lists of numbers.
// It reads their cells when the report is shown or saved.
func Tables(values ...any) (r *Report) {
	r = &Report{}
	defer recoverAs(&r.err, "Tables")
	for _, v := range values {
		tables, err := tablesOf(v)
		if err != nil {
			return &Report{err: fmt.Errorf("display: Tables: %w", err)}
		}
		r.tables = append(r.tables, tables...)
	}
	for _, t := range r.tables {
		if t.Err != nil {
			return &Report{err: t.Err}
		}
	}
	return r
}

func tablesOf(v any) ([]labeled.Table, error) {
	if isNil(v) {
		return nil, errors.New("got nil: check the error of the call that made it")
	}
	switch v := v.(type) {
	case Tabler:
		return v.Tables(), nil
	case []labeled.Table:
		return v, nil
	case mat.Matrix, []float64, [][]float64:
		m, err := asMatrix(v)
		if err != nil {
			return nil, err
		}
		return labeled.MatrixTable("", m, labeled.RowNames(m), labeled.ColumnNames(m)).Tables(), nil
	}
	return nil, fmt.Errorf("got %s; want a frame, a result, a matrix, a [][]float64 or a []float64", describe(v))
}

// with returns a copy to which edit is applied, unless the report has already failed.
func (r *Report) with(name string, edit func(r *Report) error) *Report {
	changed := Report{err: r.Err()}
	if changed.err == nil {
		changed.tables, changed.style = slices.Clone(r.tables), r.style
		if err := edit(&changed); err != nil {
			changed.err = fmt.Errorf("display: %s: %w", name, err)
		}
	}
	return &changed
}

// Err returns the mistake that keeps the report from being shown, or nil.
func (r *Report) Err() error {
	if r == nil {
		return errors.New("display: this Report is nil: make one with Tables")
	}
	return r.err
}

// Whole shows every row and column, and long text to its end.
func (r *Report) Whole() *Report {
	return r.with("Whole", func(r *Report) error {
		r.style.Whole = true
		for i, t := range r.tables {
			if t.Full != nil {
				r.tables[i] = *t.Full
			}
		}
		return nil
	})
}

// Round gives fractions so many decimals, on the screen and in every kind of file.
func (r *Report) Round(decimals int) *Report {
	return r.with("Round", func(r *Report) error {
		const most = 17
		if decimals < 0 || decimals > most {
			return fmt.Errorf("got %d decimals; want 0 to %d", decimals, most)
		}
		r.style.Rounded, r.style.Decimals = true, decimals
		return nil
	})
}

// Only keeps table i, counting from 0.
func (r *Report) Only(i int) *Report {
	return r.with("Only", func(r *Report) error {
		if i < 0 || i >= len(r.tables) {
			return fmt.Errorf("there is no table %d among %s", i, r.contents())
		}
		r.tables = r.tables[i : i+1]
		return nil
	})
}

// Title sets the heading of the first table.
func (r *Report) Title(title string) *Report {
	return r.with("Title", func(r *Report) error {
		if len(r.tables) == 0 {
			return errors.New("there are no tables")
		}
		first := &r.tables[0]
		if first.Title = title; first.Full != nil {
			first.Full = new(*first.Full)
			first.Full.Title = title
		}
		return nil
	})
}

// contents lists the tables for a message.
func (r *Report) contents() string {
	titles := make([]string, len(r.tables))
	for i, t := range r.tables {
		titles[i] = fmt.Sprintf("%d %q", i, t.Title)
	}
	return fmt.Sprintf("%s (%s)", count(len(titles), "table"), strings.Join(titles, ", "))
}

// checkCells refuses to lay out more cells than most.
func (r *Report) checkCells(most int, wayOut string) error {
	cells := 0.0
	for _, t := range r.tables {
		cells += float64(t.Rows) * float64(t.Cols)
	}
	if cells > float64(most) {
		return fmt.Errorf("%.0f cells are more than the limit of %d: %s", cells, most, wayOut)
	}
	return nil
}

// String returns the tables as plain text.
func (r *Report) String() string {
	forms, err := Render(r.with("String", func(*Report) error { return nil }))
	if err != nil {
		return err.Error()
	}
	return string(forms[0].Data)
}

func (r *Report) bundle(context.Context) (lang.Bundle, error) {
	const mostShown = 200_000
	if r.err != nil {
		return nil, r.err
	}
	if err := r.checkCells(mostShown, "Save the table instead"); err != nil && r.style.Whole {
		return nil, fmt.Errorf("display: Whole: %w", err)
	}
	return lang.Bundle{textForm(mimeText, r.style.Text(r.tables)), textForm(mimeHTML, r.style.HTML(r.tables))}, nil
}
