package frame

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/internal/progress"
	"github.com/eigenbook/eigenbook/internal/reading"
)

// Options are the settings of [Read]. Most files need none.
type Options struct {
	// Sheet names the sheet of a workbook. The default is the first visible
	// one that holds a table with numbers.
	Sheet string
	// Separator is the character between fields, where " " means any run of
	// spaces and tabs. By default it is found from the first lines.
	Separator string
	// Decimal is the decimal mark, "." or ",". By default it is found from the
	// numbers, and a file that could be read either way is an error.
	Decimal string
	// Encoding names the text's encoding, such as "gbk", "big5", "shift_jis" or
	// "windows-1252". The default is UTF-8. A byte-order mark overrides it.
	Encoding string
	// Header says whether the table starts with the columns' names. Setting it
	// also turns off the search for title rows and rows of units.
	Header Header
	// SkipRows is the number of lines to pass over before looking for the table.
	SkipRows int
	// SkipLines lists lines to leave out wherever they are, counted from 1.
	SkipLines []int
	// KeepFooter keeps every row of totals, means or footnotes as data.
	KeepFooter bool
	// Missing lists further spellings of a missing value, such as "-999".
	Missing []string
	// Text names columns to keep exactly as written, whatever they look like.
	Text []string
	// Dates says how to read 01/02/2024 when no date in its column settles it.
	// Setting it also makes dates of a spreadsheet's day numbers in a column such as "date".
	Dates DateOrder
}

// Header says whether a table's first row names its columns.
type Header int

// The choices of [Options.Header].
const (
	DetectHeader Header = iota // judge by the first rows
	HasHeader                  // the first row is the names, even if they are numbers
	NoHeader                   // the first row is data, and the columns are x0, x1, …
)

// DateOrder says whether 01/02/2024 is in February or in January.
type DateOrder int

// The choices of [Options.Dates].
const (
	DetectDates = DateOrder(reading.DetectDates) // judge by the column, and leave it as written if both fit
	DayFirst    = DateOrder(reading.DayFirst)    // 31/01/2024
	MonthFirst  = DateOrder(reading.MonthFirst)  // 01/31/2024
)

// Read reads a table from delimited text (CSV, TSV and the like) or JSON Lines,
// gzipped or not, from an xlsx or xls workbook, or from Parquet. It tells them
// apart by content.
//
// It finds the separator, the decimal mark and the header. It passes over
// titles, footnotes and rows that prove to be totals, and says so at once in a
// cell, and in the frame's Notes. Where two readings would give different
// numbers, it fails with the option for each. It understands thousands
// separators, currency and percent signs, and the usual spellings of a missing
// value. Dates become text in the form 2024-01-31.
//
// A file may hold up to 2 GB once uncompressed, or 500 MB for a workbook, with
// 250 million cells and 200,000 columns, as far as memory allows.
func Read(path string, options *Options) (*Frame, error) {
	return ReadContext(context.Background(), path, options)
}

// ReadContext is [Read] under a context.
func ReadContext(ctx context.Context, path string, options *Options) (*Frame, error) {
	var f *Frame
	err := reading.Open(path, func(file *io.SectionReader) (err error) {
		f, err = read(ctx, file, options)
		return err
	})
	return f, inFile(path, err)
}

// Parse is [Read] for a table given as a string.
func Parse(text string, options *Options) (*Frame, error) {
	return ParseContext(context.Background(), text, options)
}

// ParseContext is [Parse] under a context.
func ParseContext(ctx context.Context, text string, options *Options) (*Frame, error) {
	f, err := read(ctx, io.NewSectionReader(strings.NewReader(text), 0, int64(len(text))), options)
	return f, inFile("the text", err)
}

// Sheets returns the names of the sheets in a workbook, for [Options.Sheet].
func Sheets(path string) ([]string, error) { return SheetsContext(context.Background(), path) }

// SheetsContext is [Sheets] under a context.
func SheetsContext(ctx context.Context, path string) (names []string, err error) {
	err = reading.Open(path, func(file *io.SectionReader) (err error) {
		names, err = reading.Sheets(ctx, file)
		return err
	})
	return names, inFile(path, err)
}

// inFile says which file an error is about, unless it does so itself or is a
// cancelled context's.
func inFile(path string, err error) error {
	var pathErr *fs.PathError
	switch {
	case err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded):
		return err
	case errors.As(err, &pathErr):
		return fmt.Errorf("frame: %w", err)
	}
	return fmt.Errorf("frame: %s: %w", path, err)
}

func read(ctx context.Context, file *io.SectionReader, options *Options) (*Frame, error) {
	o := *cmp.Or(options, new(Options))
	if o.Header < DetectHeader || o.Header > NoHeader {
		return nil, errors.New("Options.Header must be frame.DetectHeader, frame.HasHeader or frame.NoHeader")
	}
	t, err := reading.Read(ctx, file, reading.Options{
		Sheet: o.Sheet, Separator: o.Separator, Decimal: o.Decimal, Encoding: o.Encoding,
		HasHeader: o.Header == HasHeader, NoHeader: o.Header == NoHeader,
		SkipRows: o.SkipRows, SkipLines: o.SkipLines, KeepFooter: o.KeepFooter,
		Missing: o.Missing, Text: o.Text, Dates: reading.DateOrder(o.Dates),
	})
	if err != nil {
		return nil, err
	}
	progress.Say(ctx, t.Summary())
	return &Frame{Notes: slices.Concat(t.LeftOut, t.Doubts), columns: t.Columns, rows: t.Rows, lines: t.Lines}, nil
}
