// Package reading turns a file into columns.
//
// A row with data in it is left out, and a value is read as anything but what
// is written, only on proof. Where two readings are plausible and would give
// different numbers, reading fails with the option for each.
//
// A file passes through these stages:
//
//   - format.go picks a reader: text.go, xlsx.go, xls.go, jsonl.go or parquet.go.
//   - In text and sheets, layout.go finds the header by the rules of header.go,
//     and names.go names the columns.
//   - footnote.go and summary.go leave out the rows that are no samples.
//   - types.go gives each column its type, with decimal.go, number.go and date.go.
//
// words.go has the words that the rules know. Whatever is left out or looks
// doubtful gets a note (notes.go).
package reading

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/memory"
)

// Limits on what is read.
const (
	maxBytes         = 2_000_000_000 // of a file, and of what it holds once uncompressed
	maxWorkbookBytes = 500_000_000   // of a workbook, unzipped
	maxRecordBytes   = 16_000_000
	maxCells         = 250_000_000
	maxColumns       = 200_000
)

// Options are frame.Options, which documents them.
type Options struct {
	Sheet, Separator, Decimal, Encoding string
	HasHeader, NoHeader                 bool
	SkipRows                            int
	SkipLines                           []int
	KeepFooter                          bool
	Missing, Text                       []string
	Dates                               DateOrder
}

func (o Options) check() error {
	switch {
	case len(o.Separator) > 1 && o.Separator != "，" || strings.ContainsAny(o.Separator, "\"\r\n0123456789.+-eE"):
		return fmt.Errorf(`Options.Separator is %q; it must be one character that numbers do not use, such as ";" or "\t"`, o.Separator)
	case o.Decimal != "" && o.Decimal != "." && o.Decimal != ",":
		return fmt.Errorf(`Options.Decimal is %q; it must be "." or ","`, o.Decimal)
	case o.Dates < DetectDates || o.Dates > MonthFirst:
		return errors.New("Options.Dates must be frame.DetectDates, frame.DayFirst or frame.MonthFirst")
	case o.SkipRows < 0:
		return fmt.Errorf("Options.SkipRows is %d; it cannot be negative", o.SkipRows)
	case len(o.SkipLines) > 0 && o.SkipLines[0] < 1:
		return fmt.Errorf("Options.SkipLines has %d, but lines count from 1", o.SkipLines[0])
	}
	return nil
}

// skips reports a line that the user wants passed over.
func (o Options) skips(line int) bool {
	_, listed := slices.BinarySearch(o.SkipLines, line)
	return listed || line <= o.SkipRows
}

func (o Options) keepsText(name string) bool {
	return slices.ContainsFunc(o.Text, func(text string) bool { return column.Fold(text) == column.Fold(name) })
}

// Table is what a file holds.
type Table struct {
	Columns []column.Column
	Rows    int
	Lines   []int32 // of each row; nil if the format has no lines
	// LeftOut says which parts of the file are not in the table, and Doubts
	// what was assumed or looks wrong.
	LeftOut, Doubts []string
}

// draft is a table before its rows are sifted and its columns have types. A
// column has the numbers that the file stores or spells plainly, and the text of
// its other cells. It may lack a name.
type draft struct {
	Table
	literal     []bool  // by column: the file itself says that this is text; may be nil
	records     bool    // every row is a sample, as the format has no place for anything else
	unnamed     bool    // there was no header
	numbersRows bool    // the first column is the unnamed row numbers of pandas or R
	short       []int32 // lines that had too few fields
	comments    []int32 // lines among the rows that were passed over
	separator   string  // empty unless the file is delimited text
	evidence    marks   // from the columns that are already numbers
}

// Read reads a table in any of the formats.
func Read(ctx context.Context, file *io.SectionReader, o Options) (*Table, error) {
	o.SkipLines = slices.Sorted(slices.Values(o.SkipLines))
	if err := o.check(); err != nil {
		return nil, err
	}
	if file.Size() > maxBytes {
		return nil, tooLarge(maxBytes)
	}
	d, err := readFormat(ctx, file, o)
	if err != nil {
		return nil, err
	}
	return d.finish(ctx, o)
}

// finish sifts the rows and types the columns.
func (d *draft) finish(ctx context.Context, o Options) (*Table, error) {
	sifts := !d.records && !o.KeepFooter
	if !d.records {
		d.dropRepeatedHeaders()
	}
	if sifts {
		d.dropFootnotes()
	}
	typed, err := d.typedColumns(ctx, o)
	if err == nil && sifts {
		var summaries []int
		if summaries, err = d.findSummaries(ctx, typed); len(summaries) > 0 {
			// A label such as Total may have been all that kept a column from being dates or numbers.
			d.dropRows(summaries)
			typed, err = d.typedColumns(ctx, o)
		}
	}
	if err != nil {
		return nil, err
	}
	d.Columns = typed
	d.noteDoubts(o)
	return &d.Table, nil
}

// dropRows removes rows, which are given in rising order.
func (d *draft) dropRows(rows []int) {
	kept := without(d.Rows, rows)
	for j, c := range d.Columns {
		d.Columns[j] = c.Take(kept)
	}
	d.Rows, d.Lines = len(kept), column.Take(d.Lines, kept, 0)
}

// without lists the rows below n that are not among some, given in rising order.
func without(n int, rows []int) []int {
	kept := make([]int, 0, n-len(rows))
	for row := range n {
		if len(rows) > 0 && rows[0] == row {
			rows = rows[1:]
		} else {
			kept = append(kept, row)
		}
	}
	return kept
}

// Open gives use a file's contents in a form that can be read twice.
func Open(path string, use func(*io.SectionReader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Mode().IsRegular() {
		return use(io.NewSectionReader(file, 0, info.Size()))
	}
	limit := int64(min(maxBytes, memory.Limit()/8))
	piped, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return err
	}
	if int64(len(piped)) > limit {
		return tooLarge(limit)
	}
	return use(io.NewSectionReader(bytes.NewReader(piped), 0, int64(len(piped))))
}

func tooLarge(limit int64) error {
	return fmt.Errorf("it is over the limit of %s; split it into parts", memory.Format(float64(limit)))
}

// checkSize refuses a table, before it is stored, that would be too large.
func checkSize(rows, columns int) error {
	cells := float64(rows) * float64(columns)
	switch {
	case columns > maxColumns:
		return fmt.Errorf("it has more than the limit of %d columns", maxColumns)
	case cells > maxCells:
		return fmt.Errorf("it has more than the limit of %d cells; split it into parts", maxCells)
	}
	// Growing a column briefly holds it twice.
	return checkMemory(2 * 8 * cells)
}

func checkMemory(bytes float64) error {
	if err := memory.Check(bytes, "reading it"); err != nil {
		return fmt.Errorf("%w; split it into parts", err)
	}
	return nil
}

var errEmpty = errors.New("there is no table in it: it is empty")

func all[T any](values []T, test func(T) bool) bool {
	return !slices.ContainsFunc(values, func(v T) bool { return !test(v) })
}

func count[T any](values []T, test func(T) bool) (n int) {
	for _, v := range values {
		if test(v) {
			n++
		}
	}
	return n
}

func convert[From, To any](values []From, each func(From) To) []To {
	converted := make([]To, len(values))
	for i, v := range values {
		converted[i] = each(v)
	}
	return converted
}
