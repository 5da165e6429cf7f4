package frame

import (
	"archive/zip"
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"math"
	"regexp"
	"strconv"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"
)

// writeWorkbook writes excelize's blank workbook with a sheet of our own, because
// excelize's stream cuts numbers to 15 digits and a float64 needs 17.
func (f *Frame) writeWorkbook(ctx context.Context, w io.Writer) error {
	if f.rows >= excelize.TotalRows || len(f.columns) > excelize.MaxColumns {
		return fmt.Errorf("a sheet holds at most %d rows and %d columns; write a .csv file instead", excelize.TotalRows-1, excelize.MaxColumns)
	}
	book := excelize.NewFile()
	blank, err := book.WriteToBuffer()
	if err := errors.Join(err, book.Close()); err != nil {
		return err
	}
	parts, err := zip.NewReader(bytes.NewReader(blank.Bytes()), int64(blank.Len()))
	if err != nil {
		return err
	}
	const sheetPart = "xl/worksheets/sheet1.xml"
	archive := zip.NewWriter(w)
	for _, part := range parts.File {
		if part.Name != sheetPart {
			err = cmp.Or(err, archive.Copy(part))
		}
	}
	sheet, errSheet := archive.Create(sheetPart)
	if err := cmp.Or(err, errSheet); err != nil {
		return err
	}
	return cmp.Or(f.writeSheet(ctx, sheet), archive.Close())
}

func (f *Frame) writeSheet(ctx context.Context, w io.Writer) error {
	letters := make([]string, len(f.columns))
	for j := range letters {
		letters[j], _ = excelize.ColumnNumberToName(j + 1) // within the limit, so it cannot fail
	}
	var pending bytes.Buffer
	fmt.Fprintf(&pending, `%s<worksheet xmlns="%s"><dimension ref="A1:%s%d"/><sheetData><row r="1">`,
		xml.Header, excelize.NameSpaceSpreadSheet.Value, letters[len(letters)-1], f.rows+1)
	for j, c := range f.columns {
		if err := writeTextCell(&pending, letters[j]+"1", c.name); err != nil {
			return fmt.Errorf("the name of column %d %w", j, err)
		}
	}
	err := f.eachRow(ctx, func(i int) error {
		line := strconv.Itoa(i + 2)
		pending.WriteString(`</row><row r="` + line + `">`)
		for j, c := range f.columns {
			var err error
			switch {
			case j == 0 && f.isBlank(i):
				err = writeTextCell(&pending, letters[j]+line, blankRowMark)
			case c.isMissing(i):
			case c.hasNumber(i) && !math.IsInf(c.numbers[i], 0):
				pending.WriteString(`<c r="` + letters[j] + line + `"><v>` + formatNumber(c.numbers[i]) + `</v></c>`)
			default:
				err = writeTextCell(&pending, letters[j]+line, c.at(i))
			}
			if err != nil {
				return fmt.Errorf("%s %w", f.place(i, c), err)
			}
		}
		_, err := pending.WriteTo(w)
		return err
	})
	if err != nil {
		return err
	}
	pending.WriteString(`</row></sheetData></worksheet>`)
	_, err = pending.WriteTo(w)
	return err
}

// needsEscape matches what a workbook spells as _xHHHH_: the characters that XML
// forbids, and the underscore of text that looks like such an escape.
var needsEscape = regexp.MustCompile(`[\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}]|_x[[:xdigit:]]{4}`)

func writeTextCell(cells *bytes.Buffer, reference, text string) error {
	if len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars {
		return fmt.Errorf("is longer than the %d characters that a cell holds; write a .csv file instead", excelize.TotalCellChars)
	}
	text = needsEscape.ReplaceAllStringFunc(text, func(match string) string {
		runes := []rune(match)
		return fmt.Sprintf("_x%04X_%s", runes[0], string(runes[1:]))
	})
	cells.WriteString(`<c r="` + reference + `" t="inlineStr"><is><t xml:space="preserve">`)
	err := xml.EscapeText(cells, []byte(text))
	cells.WriteString(`</t></is></c>`)
	return err
}
