package frame

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/eigenbook/eigenbook/internal/memory"
)

// Limits on what is read.
const (
	maxBytes         = 2_000_000_000 // of a file, and of the text in a gzipped one
	maxWorkbookBytes = 500_000_000   // of a workbook, unzipped
	maxRecordBytes   = 16_000_000
	maxCells         = 250_000_000
	maxColumns       = 200_000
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
	// KeepFooter keeps rows of totals and footnotes at the end as data.
	KeepFooter bool
	// Missing lists further spellings of a missing value, such as "-999".
	Missing []string
	// Text names columns to keep exactly as written, whatever they look like.
	Text []string
	// Dates says how to read 01/02/2024 when no date in its column settles it.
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

// Read reads a table from a file of delimited text (CSV, TSV and the like,
// gzipped or not) or from an xlsx workbook. It tells them apart by content.
//
// It finds the separator, the decimal mark and the header, and passes over
// titles, empty rows and totals, saying so in the frame's Notes. It understands
// thousands separators, currency and percent signs, and the usual spellings of
// a missing value. Dates become text in the form 2024-01-31.
//
// A file may hold up to 2 GB of text or 500 MB of unzipped workbook, with
// 250 million cells and 200,000 columns, as far as memory allows.
func Read(path string, options *Options) (*Frame, error) {
	return ReadContext(context.Background(), path, options)
}

// ReadContext is [Read] under a context.
func ReadContext(ctx context.Context, path string, options *Options) (*Frame, error) {
	var f *Frame
	err := withFile(path, func(file *io.SectionReader) (err error) {
		f, err = read(ctx, file, options)
		return err
	})
	return f, err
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

// withFile gives use a file's contents in a form that can be read twice.
func withFile(path string, use func(*io.SectionReader) error) error {
	file, err := os.Open(path)
	if err != nil {
		return inFile(path, err)
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return inFile(path, err)
	}
	if info.Mode().IsRegular() {
		return inFile(path, use(io.NewSectionReader(file, 0, info.Size())))
	}
	limit := int64(min(maxBytes, memory.Limit()/8))
	piped, err := io.ReadAll(io.LimitReader(file, limit+1))
	if err != nil {
		return inFile(path, err)
	}
	if int64(len(piped)) > limit {
		return inFile(path, tooLarge(limit))
	}
	return inFile(path, use(io.NewSectionReader(bytes.NewReader(piped), 0, int64(len(piped)))))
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

func tooLarge(limit int64) error {
	return fmt.Errorf("it is over the limit of %s; split it into parts", memory.Format(float64(limit)))
}

func read(ctx context.Context, file *io.SectionReader, options *Options) (*Frame, error) {
	var o Options
	if options != nil {
		o = *options
	}
	if err := o.check(); err != nil {
		return nil, err
	}
	if file.Size() > maxBytes {
		return nil, tooLarge(maxBytes)
	}
	readTable := readText
	switch {
	case startsWith(file, "PK\x03\x04"):
		readTable = readWorkbook
	case startsWith(file, "\xD0\xCF\x11\xE0"):
		return nil, errors.New("it is an old .xls workbook, or has a password; save it as .xlsx without one, or as CSV")
	}
	t, err := readTable(ctx, file, o)
	if err != nil {
		return nil, err
	}
	t.dropRepeatedHeaders()
	if !o.KeepFooter {
		t.dropFooter()
	}
	return t.infer(ctx, o)
}

func startsWith(file io.ReaderAt, magic string) bool {
	start := make([]byte, len(magic))
	n, _ := file.ReadAt(start, 0)
	return string(start[:n]) == magic
}

func (o Options) check() error {
	switch {
	case len(o.Separator) > 1 && o.Separator != "，" || strings.ContainsAny(o.Separator, "\"\r\n0123456789.+-eE"):
		return fmt.Errorf(`Options.Separator is %q; it must be one character that numbers do not use, such as ";" or "\t"`, o.Separator)
	case o.Decimal != "" && o.Decimal != "." && o.Decimal != ",":
		return fmt.Errorf(`Options.Decimal is %q; it must be "." or ","`, o.Decimal)
	case o.Header < DetectHeader || o.Header > NoHeader:
		return errors.New("Options.Header must be frame.DetectHeader, frame.HasHeader or frame.NoHeader")
	case o.Dates < DetectDates || o.Dates > MonthFirst:
		return errors.New("Options.Dates must be frame.DetectDates, frame.DayFirst or frame.MonthFirst")
	case o.SkipRows < 0:
		return fmt.Errorf("Options.SkipRows is %d; it cannot be negative", o.SkipRows)
	}
	return nil
}

// checkSize refuses a table, before it is stored, that would be too large.
func checkSize(rows, columns, bytesPerRow int) error {
	if float64(rows)*float64(columns) > maxCells {
		return fmt.Errorf("it has more than the limit of %d cells; split it into parts", maxCells)
	}
	// Growing a column briefly holds it twice.
	if err := memory.Check(2*float64(rows)*float64(bytesPerRow), "reading it"); err != nil {
		return fmt.Errorf("%w; split it into parts", err)
	}
	return nil
}
