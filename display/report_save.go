package display

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/eigenbook/eigenbook/internal/atomicfile"
	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/writing"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Save writes the tables whole to a .xlsx, .csv, .tsv, .md, .tex or .html file.
// The first three hold the grids alone, with every digit unless they are rounded:
// a workbook has a sheet for each table, and CSV takes only one. If saving fails,
// a file that was already there is untouched.
func (r *Report) Save(path string) error { return r.SaveContext(context.Background(), path) }

// SaveContext is [Report.Save], given up if the context is cancelled.
func (r *Report) SaveContext(ctx context.Context, path string) (err error) {
	if r = r.Whole(); r.err != nil {
		return r.err
	}
	r.style.Filed = true
	defer recoverAs(&err, "saving "+path)
	switch extension := strings.ToLower(filepath.Ext(path)); extension {
	case ".xlsx", ".csv", ".tsv":
		err = r.saveGrids(ctx, path, extension == ".xlsx")
	case ".md":
		err = r.saveMarkup(path, r.style.Markdown)
	case ".tex":
		err = r.saveMarkup(path, r.style.LaTeX)
	case ".html":
		err = r.saveMarkup(path, r.webPage)
	default:
		err = errors.New("the name must end in .xlsx, .csv, .tsv, .md, .tex or .html")
	}
	if err != nil {
		return fmt.Errorf("display: saving %s: %w", path, err)
	}
	return nil
}

func (r *Report) saveMarkup(path string, write func([]labeled.Table) string) error {
	const mostCells = 2_000_000
	if len(r.tables) == 0 {
		return errors.New("there are no tables")
	}
	if err := r.checkCells(mostCells, "save a .csv or .xlsx file instead"); err != nil {
		return err
	}
	return atomicfile.WriteFile(path, []byte(write(r.tables)))
}

func (r *Report) webPage(tables []labeled.Table) string {
	const page = `<!DOCTYPE html>
<meta charset="utf-8">
<title>%s</title>
<style>body{font-family:sans-serif}table{border-block:1px solid}thead{border-bottom:1px solid}td,th{padding:.2em .7em}</style>
%s
`
	return fmt.Sprintf(page, html.EscapeString(cmp.Or(tables[0].Title, "Table")), r.style.HTML(tables))
}

func (r *Report) saveGrids(ctx context.Context, path string, workbook bool) error {
	grids := slices.DeleteFunc(slices.Clone(r.tables), func(t labeled.Table) bool { return t.Cols == 0 })
	switch {
	case len(grids) == 0:
		return errors.New("there is no table with columns")
	case len(grids) > 1 && !workbook:
		return fmt.Errorf("the file takes one table, but there are %s: choose one with Only, or save a .xlsx file", r.contents())
	}
	sheets := make([]writing.Sheet, len(grids))
	for i, t := range grids {
		columns, err := r.columnsOf(ctx, t)
		if err != nil {
			return err
		}
		sheets[i] = writing.Sheet{Name: t.Title, Columns: columns}
	}
	if workbook {
		return writing.WriteSheets(ctx, path, sheets)
	}
	return writing.Write(ctx, path, sheets[0].Columns)
}

// columnsOf copies a table's cells, after a column for the names of its rows if it has any.
func (r *Report) columnsOf(ctx context.Context, t labeled.Table) (columns []column.Column, err error) {
	if err := memory.Check(12*float64(t.Rows)*float64(t.Cols), "a copy of the table"); err != nil {
		return nil, err
	}
	for j := 0; j < t.Cols && ctx.Err() == nil; j++ {
		var cells column.Builder
		for i := range t.Rows {
			if cell := t.Cell(i, j); cell.IsNumber {
				cells.SetNumber(i, r.style.Value(cell.Number))
			} else if cell.Text != "" {
				cells.SetText(i, cell.Text)
			}
		}
		c := cells.Column(strconv.Itoa(j), t.Rows)
		if j < len(t.ColumnNames) {
			c.Name = t.ColumnNames[j]
		}
		columns = append(columns, c)
	}
	if len(t.RowNames) == t.Rows && slices.ContainsFunc(t.RowNames, func(name string) bool { return name != "" }) {
		columns = slices.Insert(columns, 0, column.Column{Name: "row", Text: column.NewText(t.RowNames)})
	}
	column.MakeNamesDistinct(columns)
	return columns, ctx.Err()
}
