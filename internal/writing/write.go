// Package writing saves columns in a file from which package reading gives them
// back exactly, and in which other programs find an ordinary table.
package writing

import (
	"cmp"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/eigenbook/eigenbook/internal/atomicfile"
	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/progress"
)

// table is one or more columns of the same length.
type table []column.Column

func (t table) rows() int { return t[0].Len() }

func (t table) isBlank(row int) bool {
	for j := range t {
		if !t[j].IsMissing(row) {
			return false
		}
	}
	return true
}

var formats = map[string]struct {
	write  func(table, context.Context, io.Writer) error
	isText bool
}{
	".csv":     {func(t table, ctx context.Context, w io.Writer) error { return t.writeDelimited(ctx, w, ',') }, true},
	".tsv":     {func(t table, ctx context.Context, w io.Writer) error { return t.writeDelimited(ctx, w, '\t') }, true},
	".jsonl":   {table.writeJSON, true},
	".ndjson":  {table.writeJSON, true},
	".xlsx":    {table.writeWorkbook, false},
	".parquet": {table.writeParquet, false},
}

// Write replaces the file at path, all at once, in the format that its extension names.
func Write(ctx context.Context, path string, columns []column.Column) error {
	name, gzipped := strings.CutSuffix(strings.ToLower(path), ".gz")
	format, known := formats[filepath.Ext(name)]
	switch {
	case len(columns) == 0:
		return errors.New("there are no columns to write")
	case !known || gzipped && !format.isText:
		return errors.New("cannot tell a format from the name; end it in .csv, .tsv or .jsonl, with or without .gz, or in .xlsx or .parquet")
	}
	for _, c := range columns {
		if !utf8.ValidString(c.Name) || c.Text != nil && slices.ContainsFunc(c.Text.Values, func(v string) bool { return !utf8.ValidString(v) }) {
			return fmt.Errorf("column %s has text that is not UTF-8, which could not be read back; decode it first", column.Quote(c.Name))
		}
	}
	return atomicfile.Write(path, func(w io.Writer) error {
		if !gzipped {
			return format.write(columns, ctx, w)
		}
		compressor := gzip.NewWriter(w)
		return errors.Join(format.write(columns, ctx, compressor), compressor.Close())
	})
}

// writeRows spells the rows on all cores, and writes them in order.
func (t table) writeRows(ctx context.Context, w io.Writer, appendRow func(text []byte, row int) []byte) error {
	type block struct {
		text []byte
		end  int
	}
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	err := parallel.Fold(ctx, t.rows(), max(1, 1<<14/len(t)), func(b *block, lo, hi int) {
		b.text, b.end = b.text[:0], hi
		for row := lo; row < hi; row++ {
			b.text = appendRow(b.text, row)
		}
	}, func(b *block) {
		if _, err := w.Write(b.text); err != nil {
			stop(err)
		}
		_ = progress.Report(ctx, "writing", b.end, t.rows()) // Fold notices cancellation itself
	})
	return cmp.Or(context.Cause(ctx), err)
}

// spellings returns, for each column with text, how each of its values is written.
func (t table) spellings(spell func(c column.Column, value string) string) [][]string {
	spelled := make([][]string, len(t))
	for j, c := range t {
		if c.Text != nil {
			spelled[j] = make([]string, len(c.Text.Values))
			for code, value := range c.Text.Values {
				spelled[j][code] = spell(c, value)
			}
		}
	}
	return spelled
}
