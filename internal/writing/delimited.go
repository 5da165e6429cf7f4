package writing

import (
	"context"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/reading"
)

// writeDelimited writes CSV or TSV in the ordinary form if that reads back as it
// is, and otherwise in the exact form, in which quotes mark text.
func (t table) writeDelimited(ctx context.Context, w io.Writer, separator byte) error {
	form := t.delimited(separator, false)
	if !reading.GivesBack(ctx, t, &lazyText{form: form, pending: form.header()}, string(separator)) {
		form = t.delimited(separator, true)
	}
	var start []byte
	if !t.isASCII() {
		// Without the mark, Excel takes UTF-8 for the local code page.
		start = []byte("\uFEFF")
	}
	if _, err := w.Write(append(start, form.header()...)); err != nil {
		return err
	}
	return t.writeRows(ctx, w, form.appendRow)
}

func (t table) isASCII() bool {
	return !slices.ContainsFunc(t, func(c column.Column) bool {
		return column.HasNonASCII(c.Name) || c.Text != nil && slices.ContainsFunc(c.Text.Values, column.HasNonASCII)
	})
}

// delimited is a table in one form.
type delimited struct {
	table
	separator byte
	exact     bool
	spelled   [][]string
}

func (t table) delimited(separator byte, exact bool) delimited {
	return delimited{t, separator, exact, t.spellings(func(c column.Column, value string) string {
		return field(value, exact && !c.IsNumeric())
	})}
}

// field spells text. Unlike encoding/csv, it quotes every separator that a
// reader might guess at, since a spreadsheet in another locale would split
// "a;=1" there and run the second half.
func field(text string, quoted bool) string {
	if text = column.Guard(text); quoted || strings.ContainsAny(text, "\",;|\t \r\n#`，") {
		return `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
	}
	return text
}

func (d delimited) header() (text []byte) {
	for j, c := range d.table {
		// Excel takes a file that starts with ID for SYLK.
		text = append(append(text, field(c.Name, d.exact || j == 0 && strings.HasPrefix(c.Name, "ID"))...), d.separator)
	}
	if text[len(text)-1] = '\n'; d.exact && d.rows() == 0 {
		text = append(text, "\r\n"...) // shows the form, as a row's end would
	}
	return text
}

func (d *delimited) appendRow(text []byte, row int) []byte {
	if d.isBlank(row) && (!d.exact || d.table[0].IsNumeric()) {
		text = append(text, reading.BlankRowMark...)
	}
	for j := range d.table {
		switch c := &d.table[j]; {
		case c.Text != nil && (c.Numbers == nil || !c.HasNumber(row)):
			text = append(text, d.spelled[j][c.Text.Codes[row]]...)
		case !(math.Abs(c.Numbers[row]) > math.MaxFloat64):
			text = column.AppendNumber(text, c.Numbers[row])
		case c.Numbers[row] > 0:
			text = append(text, "Inf"...)
		default:
			text = append(text, column.Guard("-Inf")...)
		}
		text = append(text, d.separator)
	}
	if text = text[:len(text)-1]; d.exact {
		text = append(text, '\r')
	}
	return append(text, '\n')
}

// lazyText spells only as many rows as are read.
type lazyText struct {
	form    delimited
	row     int
	pending []byte
}

func (l *lazyText) Read(into []byte) (int, error) {
	if len(l.pending) == 0 {
		if l.row == l.form.rows() {
			return 0, io.EOF
		}
		l.pending, l.row = l.form.appendRow(nil, l.row), l.row+1
	}
	n := copy(into, l.pending)
	l.pending = l.pending[n:]
	return n, nil
}
