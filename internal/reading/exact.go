package reading

import (
	"bytes"
	"context"
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"github.com/eigenbook/eigenbook/internal/column"
)

// What package writing puts in its files, and reading looks for.
const (
	// BlankRowMark starts a row that has no values, which readers would otherwise skip.
	BlankRowMark = "N/A"
	// SheetStart opens a sheet, up to its extent. Any program that saves the workbook again changes it.
	SheetStart = xml.Header + `<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><dimension ref="A1:`
	// NumericColumnsKey names a Parquet file's list of the string columns that are numbers with their spelling.
	NumericColumnsKey = "eigenbook.numeric"
)

// The styles of a written sheet's cells.
const (
	TextStyle    = iota + 1
	SpelledStyle // text in a numeric column
	DateStyle
	ClockStyle
)

// GivesBack reports whether columns that are written as ordinary delimited text
// would be read as they are. It reads only the start of that text, and puts the
// columns themselves through the rules.
func GivesBack(ctx context.Context, columns []column.Column, text io.Reader, separator string) bool {
	s, rows := &stream{text: text, line: 1}, columns[0].Len()
	head, err := s.head()
	if err != nil {
		return false
	}
	l, found, err := layOutText(head, 1, s.ended, Options{})
	if err != nil || startsJSON.Match(head) || webPage.Match(head) || foreignFormat(head) != nil || found != (dialect{separator: separator}) ||
		!slices.Equal(l.names, column.Names(columns)) || len(l.start.LeftOut) > 0 || rows > 0 && l.firstLine != 2 {
		return false
	}
	if newGatherer(l, found, Options{}).mark != '.' || bytes.Contains(head, []byte{0}) {
		return false
	}
	d := &draft{separator: separator, Table: Table{Rows: rows, Lines: make([]int32, rows)}}
	for row := range d.Lines {
		d.Lines[row] = int32(row + 2)
	}
	for _, c := range columns {
		if c.Text != nil {
			if c.IsNumeric() || slices.ContainsFunc(c.Text.Values, func(cell string) bool { return strings.ContainsAny(cell, "\r\n") }) {
				return false
			}
			c.Text = c.Text.Map(column.Guard)
		}
		d.Columns = append(d.Columns, c)
	}
	read, err := d.finish(ctx, Options{})
	return err == nil && read.Rows == rows && slices.EqualFunc(read.Columns, columns, func(a, b column.Column) bool {
		for row := 0; b.Text != nil && a.Text != b.Text && row < rows; row++ {
			if a.Text.At(row) != b.Text.At(row) {
				return false
			}
		}
		return a.IsNumeric() == b.IsNumeric()
	})
}
