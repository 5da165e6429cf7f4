package frame

import (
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
	"github.com/eigenbook/eigenbook/internal/progress"
)

// Write saves the frame in the format that path's extension names: .csv or
// .tsv, either of them followed by .gz, or .xlsx. An existing file is replaced
// all at once, and is untouched if writing fails. Numbers keep every digit.
//
// Text stays text in a spreadsheet. In CSV and TSV that takes an apostrophe
// before text that starts like a formula, which [Read] removes again.
func (f *Frame) Write(path string) error {
	return f.WriteContext(context.Background(), path)
}

// WriteContext is [Frame.Write] under a context.
func (f *Frame) WriteContext(ctx context.Context, path string) error {
	if f == nil {
		return errNil
	}
	if len(f.columns) == 0 {
		return errors.New("frame: there are no columns to write")
	}
	name, gzipped := strings.CutSuffix(strings.ToLower(path), ".gz")
	separator, isText := map[string]byte{".csv": ',', ".tsv": '\t'}[filepath.Ext(name)]
	if !isText && (gzipped || filepath.Ext(name) != ".xlsx") {
		return fmt.Errorf("frame: cannot tell a format from the name %q; end it in .csv, .tsv, .csv.gz, .tsv.gz or .xlsx", path)
	}
	return inFile(path, atomicfile.Write(path, func(w io.Writer) error {
		switch {
		case !isText:
			return f.writeWorkbook(ctx, w)
		case gzipped:
			compressor := gzip.NewWriter(w)
			return errors.Join(f.writeText(ctx, compressor, separator), compressor.Close())
		}
		return f.writeText(ctx, w, separator)
	}))
}

// eachRow calls write for every row, reporting progress.
func (f *Frame) eachRow(ctx context.Context, write func(row int) error) error {
	stride := max(1, 1<<14/len(f.columns))
	for i := range f.rows {
		if i%stride == 0 {
			if err := progress.Report(ctx, "writing", i, f.rows); err != nil {
				return err
			}
		}
		if err := write(i); err != nil {
			return err
		}
	}
	return progress.Report(ctx, "writing", f.rows, f.rows)
}

func (f *Frame) writeText(ctx context.Context, w io.Writer, separator byte) error {
	var line []byte
	if !f.isASCII() {
		// Without the mark, Excel takes UTF-8 for the local code page.
		line = append(line, "\uFEFF"...)
	}
	endLine := func() error {
		line[len(line)-1] = '\n'
		_, err := w.Write(line)
		line = line[:0]
		return err
	}
	for _, c := range f.columns {
		line = append(appendText(line, c.name), separator)
	}
	if err := endLine(); err != nil {
		return err
	}
	return f.eachRow(ctx, func(i int) error {
		if f.isBlank(i) {
			line = append(line, blankRowMark...)
		}
		for _, c := range f.columns {
			if c.hasNumber(i) {
				line = append(line, formatNumber(c.numbers[i])...)
			} else {
				line = appendText(line, c.at(i))
			}
			line = append(line, separator)
		}
		return endLine()
	})
}

// blankRowMark starts a row that has no values, which readers would otherwise skip.
const blankRowMark = "N/A"

func (f *Frame) isBlank(row int) bool {
	return !slices.ContainsFunc(f.columns, func(c column) bool { return !c.isMissing(row) })
}

func (f *Frame) isASCII() bool {
	return !slices.ContainsFunc(f.columns, func(c column) bool {
		return hasNonASCII(c.name) || slices.ContainsFunc(c.text, hasNonASCII)
	})
}

func hasNonASCII(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf })
}

// appendText adds a field. Unlike encoding/csv, it quotes every separator that
// a reader might guess at, since a spreadsheet in another locale would split
// "a;=1" there and run the second half.
func appendText(line []byte, text string) []byte {
	if startsLikeFormula(text) {
		text = "'" + text
	}
	if !strings.ContainsAny(text, "\",;|\t \r\n#`") {
		return append(line, text...)
	}
	return append(append(append(line, '"'), strings.ReplaceAll(text, `"`, `""`)...), '"')
}

// startsLikeFormula looks past apostrophes, so that removing one undoes adding one.
func startsLikeFormula(text string) bool {
	first, _ := utf8.DecodeRuneInString(strings.TrimLeft(text, "' \t\r\n"))
	return strings.ContainsRune("=+-@＝＋－＠", first)
}
