package frame

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/xuri/excelize/v2"
)

func addRows(book *excelize.File, sheet string, rows ...[]any) {
	must(book.NewSheet(sheet))
	for i, row := range rows {
		must(0, book.SetSheetRow(sheet, fmt.Sprint("B", i+2), &row))
	}
}

func saved(book *excelize.File) string { return must(book.WriteToBuffer()).String() }

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	addRows(book, "Sheet1", []any{"Read me"}, []any{"Version", 2})
	day := time.Date(2024, 1, 31, 0, 0, 0, 0, time.UTC)
	addRows(book, "数据",
		[]any{"A survey"},
		[]any{"group", "x", "day", "ok", "zip"},
		[]any{"a", 0.123456789012345, day, true, "007"},
		[]any{nil, 1.234, day.AddDate(0, 1, 0), false, "123"},
		[]any{"b", "2,5", nil, true, 9},
	)
	must(0, book.MergeCell("数据", "B4", "B5"))
	must(0, book.SetCellStyle("数据", "C4", "C5", must(book.NewStyle(&excelize.Style{NumFmt: 9})))) // shown as 12%
	must(0, book.SetCellStyle("数据", "D5", "D5", must(book.NewStyle(&excelize.Style{CustomNumFmt: new(`yyyy"年"m"月"`)}))))
	path := tempFile(t, saved(book))

	f, err := Read(path, nil)
	wantFrame(t, f, err, "group:a|a|b x=0.123456789012345|1.234|2.5 day:2024-01-31|2024-03-02| ok:true|false|true zip=007|123|9")
	f, err = Read(path, &Options{Sheet: "sheet1", Header: NoHeader})
	wantFrame(t, f, err, "x0:Read me|Version x1=|2")
	wantError(t, failure(Read(path, &Options{Sheet: "x"})), `"Sheet1", "数据"`)
	if got := must(Sheets(path)); !slices.Equal(got, []string{"Sheet1", "数据"}) {
		t.Errorf("got sheets %q", got)
	}
}

// withSheet returns a workbook whose only sheet is the given XML.
func withSheet(xml string) string {
	empty := saved(excelize.NewFile())
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for _, part := range must(zip.NewReader(strings.NewReader(empty), int64(len(empty)))).File {
		if strings.HasSuffix(part.Name, "sheet1.xml") {
			must(io.WriteString(must(w.Create(part.Name)), xml))
		} else {
			must(0, w.Copy(part))
		}
	}
	must(0, w.Close())
	return out.String()
}

const sheetStart = `<worksheet><sheetData><row><c t="inlineStr"><is><t>a</t></is></c></row><row><c><v>1</v></c></row>`

func TestIncompleteWorkbooks(t *testing.T) {
	wantError(t, failure(Parse(withSheet(sheetStart), nil)), "damaged")
	f := must(Parse(withSheet(sheetStart+`<row><c><v>2</v></c><c><f>A2</f></c></row></sheetData></worksheet>`), nil))
	if dump(f) != "a=1|2" || !strings.Contains(strings.Join(f.Notes, ""), "B3 has a formula") {
		t.Errorf("got %s with notes %q", dump(f), f.Notes)
	}

	var bomb bytes.Buffer
	w := zip.NewWriter(&bomb)
	must(w.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", UncompressedSize64: maxWorkbookBytes + 1}))
	must(0, w.Close())
	wantError(t, failure(Parse(bomb.String(), nil)), "limit of 500 MB")
}

func FuzzSheet(f *testing.F) {
	f.Add(sheetStart + `<row r="5"><c r="C5" s="0" t="b"><v>1</v></c></row></sheetData><mergeCell ref="A2:A5"/></worksheet>`)
	f.Fuzz(func(t *testing.T, xml string) {
		frame, err := Parse(withSheet(xml), nil)
		if err == nil {
			must(frame.Describe())
		} else if strings.Contains(err.Error(), "runtime error") {
			t.Error(err)
		}
	})
}

// stalled is a file that takes for ever to read, and cancels the call that tries.
type stalled struct {
	cancel  func()
	release <-chan struct{}
}

func (s stalled) ReadAt([]byte, int64) (int, error) {
	s.cancel()
	<-s.release
	return 0, io.EOF
}

func TestOpeningAWorkbookCanBeInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	file := io.NewSectionReader(stalled{cancel, t.Context().Done()}, 0, 1000)
	if _, err := readWorkbook(ctx, file, Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want cancellation", err)
	}
}
