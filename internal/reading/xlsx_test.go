package reading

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
	file := saved(book)

	f, err := parse(file, nil)
	wantTable(t, f, err, "group:a|a|b x=0.123456789012345|1.234|2.5 day:2024-01-31|2024-03-02| ok:true|false|true zip=007|123|9")
	f, err = parse(file, &Options{Sheet: "sheet1", NoHeader: true})
	wantTable(t, f, err, "x0:Read me|Version x1=|2")
	wantError(t, failure(parse(file, &Options{Sheet: "x"})), `"Sheet1", "数据"`)
	if got := must(Sheets(t.Context(), inMemory(file))); !slices.Equal(got, []string{"Sheet1", "数据"}) {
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
	wantError(t, failure(parse(withSheet(sheetStart), nil)), "damaged")
	formula := withSheet(sheetStart + `<row><c><v>2</v></c><c><f>A2</f></c></row></sheetData></worksheet>`)
	wantReading(t, formula, nil, "ask:cell B3…never calculated…Missing")
	wantReading(t, formula, &Options{HasHeader: true, Missing: []string{uncalculated}}, "a=1|2 x1=|")

	var bomb bytes.Buffer
	w := zip.NewWriter(&bomb)
	must(w.CreateRaw(&zip.FileHeader{Name: "xl/workbook.xml", UncompressedSize64: maxWorkbookBytes + 1}))
	must(0, w.Close())
	wantError(t, failure(parse(bomb.String(), nil)), "limit of 500 MB")
}

func FuzzSheet(f *testing.F) {
	f.Add(sheetStart + `<row r="5"><c r="C5" s="0" t="b"><v>1</v></c></row></sheetData><mergeCell ref="A2:A5"/></worksheet>`)
	f.Fuzz(func(t *testing.T, xml string) {
		table, err := parse(withSheet(xml), nil)
		checkShape(t, table, err)
	})
}

// workbook returns a workbook of the given rows, and lets edit add to it.
func workbook(edit func(*excelize.File), rows ...[]any) string {
	book := excelize.NewFile()
	if addRows(book, "Sheet1", rows...); edit != nil {
		edit(book)
	}
	return saved(book)
}

func formatted(code string) func(*excelize.File) {
	return func(book *excelize.File) {
		must(0, book.SetCellStyle("Sheet1", "B3", "B9", must(book.NewStyle(&excelize.Style{CustomNumFmt: &code}))))
	}
}

func TestCellTypesAreBelieved(t *testing.T) {
	type r = []any
	for _, code := range []string{"0.0E-0", "0.0 kg", "G/通用格式", `#,##0" days"`, "[Red]General", "[h]:mm", `0\m`} {
		wantReading(t, workbook(formatted(code), r{"dose"}, r{12.25}, r{3.5}, r{0.004}), nil, "dose=12.25|3.5|0.004")
	}
	for _, c := range [][2]string{
		{workbook(formatted("hh:mm:ss.0"), r{"t"}, r{45322.5}, r{45322.5 + 0.2/86400}), "t:2024-01-31 12:00:00|2024-01-31 12:00:00.2"},
		{workbook(formatted("mm:ss.0"), r{"t"}, r{0.5}, r{0.5 + 0.2/86400}), "t:12:00:00|12:00:00.2"},
		{workbook(formatted("[$-409]d\\-mmm\\-yy;@"), r{"t"}, r{45322}, r{59}), "t:2024-01-31|1900-02-28"},
		{workbook(nil, r{"id", "choices"}, r{1, "1,2"}, r{2, "2,3"}, r{3, "4"}), `ask:line 3, column "choices"…Decimal…Text`},
		{workbook(nil, r{"price", "comment"}, r{"$8,570", "fine"}, r{"$9,100", "2,3"}, r{"$950", nil}), "price=8570|9100|950 comment:fine|2,3|"},
		{workbook(nil, r{"pay"}, r{1200}, r{"2,500"}, r{950}), `ask:line 4, column "pay"…Decimal`},
		{workbook(nil, r{"well", "version", "n"}, r{"1E2", "1.10", "5"}, r{"2E3", "1.1", "7.5"}), "well:1E2|2E3 version:1.10|1.1 n=5|7.5"},
		{workbook(nil, r{"3", "1", "8"}, r{2, 4, 1}, r{5, 1, 7}), "ask:line 2…text cells…frame.NoHeader"},
		{workbook(nil, r{"3", "1"}, r{2, 4}, r{5, 1}), "3=2|5 1=4|1"},
		{workbook(func(book *excelize.File) { must(0, book.SetCellFormula("Sheet1", "C3", "2*B3")) }, r{"a", "b"}, r{1}), "ask:cell C3…never calculated"},
		{workbook(func(book *excelize.File) {
			must(0, book.SetCalcProps(&excelize.CalcPropsOptions{FullCalcOnLoad: new(true)}))
			must(0, book.SetCellFormula("Sheet1", "C3", "2*B3"))
		}, r{"a", "b"}, r{1, 0}), "ask:cell C3…never calculated"},
	} {
		wantReading(t, c[0], nil, c[1])
	}
}

func zipped(namesAndContents ...string) string {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	for part := range slices.Chunk(namesAndContents, 2) {
		must(io.WriteString(must(w.Create(part[0])), part[1]))
	}
	must(0, w.Close())
	return out.String()
}

func TestPartsAreFoundByTheirLinks(t *testing.T) {
	wantReading(t, zipped(
		"_rels/.rels", `<Relationships><Relationship Id="a" Type="x/officeDocument" Target="Book.xml"/></Relationships>`,
		"_rels/Book.xml.rels", `<Relationships><Relationship Id="b" Type="x/worksheet" Target="/one.xml"/></Relationships>`,
		"Book.xml", `<workbook xmlns:r="r"><sheets><sheet name="Data" r:id="b"/></sheets></workbook>`,
		"one.xml", sheetStart+`</sheetData></worksheet>`), nil, "a=1")
}

// cancelling is a file that cancels the call that reads it.
type cancelling struct {
	io.ReaderAt
	cancel func()
}

func (c cancelling) ReadAt(into []byte, at int64) (int, error) {
	c.cancel()
	return c.ReaderAt.ReadAt(into, at)
}

func TestAWorkbookCanBeInterrupted(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	file := inMemory(withSheet(sheetStart + strings.Repeat(`<row><c><v>2</v></c></row>`, 1e4)))
	if _, err := Read(ctx, io.NewSectionReader(cancelling{file, cancel}, 0, file.Size()), Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want cancellation", err)
	}
}
