package writing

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
	"strings"
	"time"
	"unicode/utf16"

	"github.com/xuri/excelize/v2"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/reading"
)

func (t table) writeWorkbook(ctx context.Context, w io.Writer) error {
	return writeSheets(ctx, w, []Sheet{{Columns: t}})
}

// writeSheets writes excelize's blank workbook with sheets of our own, because
// excelize's stream cuts numbers to 15 digits and a float64 needs 17.
func writeSheets(ctx context.Context, w io.Writer, sheets []Sheet) error {
	book := excelize.NewFile()
	errContents := errors.Join(addStyles(book), addSheets(book, sheets))
	blank, err := book.WriteToBuffer()
	if err := errors.Join(errContents, err, book.Close()); err != nil {
		return err
	}
	parts, err := zip.NewReader(bytes.NewReader(blank.Bytes()), int64(blank.Len()))
	if err != nil {
		return err
	}
	const sheetPart = "xl/worksheets/sheet"
	archive := zip.NewWriter(w)
	for _, part := range parts.File {
		if !strings.HasPrefix(part.Name, sheetPart) {
			if err := archive.Copy(part); err != nil {
				return err
			}
		}
	}
	for i, sheet := range sheets {
		part, err := archive.Create(fmt.Sprint(sheetPart, i+1, ".xml"))
		if err != nil {
			return err
		}
		if err := table(sheet.Columns).writeSheet(ctx, part); err != nil {
			return err
		}
	}
	return archive.Close()
}

// addStyles adds the styles that package reading numbers.
func addStyles(book *excelize.File) error {
	const textFormat = 49
	for want, style := range []*excelize.Style{
		reading.TextStyle:    {NumFmt: textFormat},
		reading.SpelledStyle: {NumFmt: textFormat, Alignment: &excelize.Alignment{Horizontal: "right"}},
		reading.DateStyle:    {CustomNumFmt: new("yyyy-mm-dd")},
		reading.ClockStyle:   {CustomNumFmt: new("yyyy-mm-dd hh:mm:ss")},
	} {
		if got, err := book.NewStyle(style); err != nil || got != want {
			return cmp.Or(err, fmt.Errorf("excelize numbered style %d as %d", want, got))
		}
	}
	return nil
}

func (t table) writeSheet(ctx context.Context, w io.Writer) error {
	if err := t.checkLengths(); err != nil {
		return err
	}
	// Each spelling is the rest of a cell after its reference.
	letters, spelled, widths := make([]string, len(t)), make([][]string, len(t)), ""
	header := []byte(`<sheetData><row r="1">`)
	for j, c := range t {
		letters[j], _ = excelize.ColumnNumberToName(j + 1) // within the limit, so it cannot fail
		header = fmt.Appendf(header, `<c r="%s1%s`, letters[j], textCell(c.Name, reading.TextStyle))
		if spelled[j] = dateCells(c); spelled[j] != nil { // a date too wide for its column shows as ####
			widths += fmt.Sprintf(`<col min="%d" max="%[1]d" width="20" customWidth="1"/>`, j+1)
		} else if c.Text != nil {
			spelled[j] = t[j : j+1].spellings(spellCell)[0]
		}
	}
	if widths != "" {
		widths = "<cols>" + widths + "</cols>"
	}
	if _, err := fmt.Fprintf(w, `%s%s%d"/>%s%s`, reading.SheetStart, letters[len(t)-1], t.rows()+1, widths, header); err != nil {
		return err
	}
	err := t.writeRows(ctx, w, func(text []byte, row int) []byte {
		line := strconv.Itoa(row + 2)
		text = append(append(append(text, `</row><row r="`...), line...), `">`...)
		for j, c := range t {
			start := len(text)
			switch text = append(append(append(text, `<c r="`...), letters[j]...), line...); {
			case row == 0 && !c.IsNumeric() && c.IsEmpty(): // a column with no cells would be numbers
				text = append(text, textCell("", reading.TextStyle)...)
			case j == 0 && t.isBlank(row):
				text = append(text, textCell(reading.BlankRowMark, 0)...)
			case c.IsMissing(row):
				text = text[:start]
			case !c.HasNumber(row):
				text = append(text, spelled[j][c.Text.Codes[row]]...)
			case math.IsInf(c.Numbers[row], 0):
				text = append(text, textCell(strings.TrimPrefix(column.Format(c.Numbers[row]), "+"), reading.SpelledStyle)...)
			default:
				text = append(column.AppendNumber(append(text, `"><v>`...), c.Numbers[row]), `</v></c>`...)
			}
		}
		return text
	})
	if err == nil {
		_, err = io.WriteString(w, `</row></sheetData></worksheet>`)
	}
	return err
}

func (t table) checkLengths() error {
	if t.rows() >= excelize.TotalRows || len(t) > excelize.MaxColumns {
		return fmt.Errorf("a sheet holds at most %d rows and %d columns; write a .csv file instead", excelize.TotalRows-1, excelize.MaxColumns)
	}
	tooLong := func(text string) bool {
		return len(text) > excelize.TotalCellChars && len(utf16.Encode([]rune(text))) > excelize.TotalCellChars
	}
	for j, c := range t {
		long := tooLong(c.Name)
		for row := 0; c.Text != nil && row < c.Len() && !long; row++ {
			long = tooLong(c.Text.At(row))
		}
		if long {
			return fmt.Errorf("column %d (%s) has text longer than the %d characters that a cell holds; write a .csv file instead", j, column.Quote(c.Name), excelize.TotalCellChars)
		}
	}
	return nil
}

// dateCells spells the values of a column of dates as a spreadsheet's dates. It
// returns nil unless each would come back as the same text.
func dateCells(c column.Column) []string {
	if c.IsNumeric() || c.IsEmpty() {
		return nil
	}
	cells := make([]string, len(c.Text.Values))
	for code, value := range c.Text.Values {
		layout, style := time.DateOnly, reading.DateStyle
		if value == "" {
			continue
		} else if len(value) > len(layout) {
			layout, style = time.DateTime, reading.ClockStyle
		}
		t, err := time.Parse(layout, value)
		days := float64(t.UnixMilli()-reading.ExcelEpoch.UnixMilli()) / 86_400_000
		if err != nil || reading.SerialDate(days, false, style == reading.ClockStyle) != value {
			return nil
		}
		cells[code] = fmt.Sprintf(`" s="%d"><v>%s</v></c>`, style, column.Format(days))
	}
	return cells
}

func spellCell(c column.Column, value string) string {
	if c.IsNumeric() {
		return textCell(value, reading.SpelledStyle)
	}
	return textCell(value, reading.TextStyle)
}

// needsEscape matches what a workbook spells as _xHHHH_: the characters that XML
// forbids, and the underscore of text that looks like such an escape.
var needsEscape = regexp.MustCompile(`[\x00-\x08\x0B\x0C\x0E-\x1F\x{FFFE}\x{FFFF}]|_x[[:xdigit:]]{4}`)

func textCell(text string, style int) string {
	text = needsEscape.ReplaceAllStringFunc(text, func(match string) string {
		runes := []rune(match)
		return fmt.Sprintf("_x%04X_%s", runes[0], string(runes[1:]))
	})
	var cell strings.Builder
	cell.WriteString(`" s="` + strconv.Itoa(style) + `" t="inlineStr"><is><t xml:space="preserve">`)
	_ = xml.EscapeText(&cell, []byte(text)) // a Builder cannot fail
	cell.WriteString(`</t></is></c>`)
	return cell.String()
}
