package display_test

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/display"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// awkward has text that every format would take for its own syntax.
var awkward = labeled.Table{
	Title: "50% of <b>", Notes: []string{"1. a_b"}, Rows: 2, Cols: 2,
	RowNames: []string{"=1+1", "[x](http://y)"}, ColumnNames: []string{"a|b", "$&$"},
	Cell: func(i, j int) labeled.Cell {
		return [2][2]labeled.Cell{{labeled.Number(-0.12345), {}}, {labeled.Number(-1e-9), labeled.Text(`\input{x}`)}}[i][j]
	},
}

func savedReport(t *testing.T, r *display.Report, name string) (path, content string) {
	t.Helper()
	path = filepath.Join(t.TempDir(), name)
	if err := r.Save(path); err != nil {
		t.Fatal(err)
	}
	file, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return path, string(file)
}

func TestSavedTextStaysText(t *testing.T) {
	for name, parts := range map[string][]string{
		"t.md": {`**50% of \<b\>**`, "|  | a\\|b | \\$\\&\\$ |\n|:--|--:|--:|\n| \\=1+1 | -0.12 |  |\n", `| \[x\](http:\//y) | 0.00 | \\input{x} |`, `1\. a\_b`},
		"t.tex": {
			`\caption{50\% of \textless{}b\textgreater{}}`, `{lrr}`, ` & a\textbar{}b & \$\&\$ \\`, `=1+1 & $-$0.12 &  \\`,
			`{[}x{]}(http://y) & 0.00 & \textbackslash{}input\{x\} \\`, `1. a\_b`,
		},
		"t.html": {`<meta charset="utf-8">`, "<title>50% of &lt;b&gt;</title>", "$&amp;$", "<td>-0.12</td>"},
		"t.csv":  {"'=1+1,-0.12,\n", ",0,"},
	} {
		_, got := savedReport(t, display.Tables(awkward).Round(2), name)
		for _, part := range parts {
			if !strings.Contains(got, part) || strings.Contains(got, "<b>") {
				t.Errorf("%s lacks %q:\n%s", name, part, got)
			}
		}
	}
}

func TestSavedRowsGetNoNumbers(t *testing.T) {
	if _, got := savedReport(t, display.Tables([]float64{7}), "t.md"); got != "| 0 |\n|:--|\n| 7 |\n" {
		t.Errorf("got %q", got)
	}
}

func TestWorkbookHasASheetForEachTable(t *testing.T) {
	path, _ := savedReport(t, display.Tables(awkward, []float64{1. / 3}, awkward), "t.xlsx")
	book, err := excelize.OpenFile(path)
	if err != nil {
		t.Fatal(err)
	}
	defer book.Close()
	sheets := book.GetSheetList()
	if len(sheets) != 3 || sheets[0] != awkward.Title {
		t.Fatalf("the sheets are %q", sheets)
	}
	rows, _ := book.GetRows(sheets[2])
	formula, _ := book.GetCellFormula(sheets[2], "A2")
	if !slices.Equal(rows[1][:2], []string{"=1+1", "-0.12345"}) || formula != "" {
		t.Errorf("got %q, and the formula %q", rows, formula)
	}
}

func TestWholeTables(t *testing.T) {
	weights := mat.NewDense(70, 25, nil)
	weights.Set(35, 12, 0.987654)
	for _, v := range []any{weights, labeled.WeightsTable("Weights", weights)} {
		r := display.Tables(v).Round(5)
		_, file := savedReport(t, r, "t.md")
		for i, text := range []string{fmt.Sprint(r), fmt.Sprint(r.Whole()), file} {
			if strings.Contains(text, "0.98765") != (i > 0) {
				t.Errorf("form %d of a %T:\n%s", i, v, text)
			}
		}
	}
}

func TestReportMistakes(t *testing.T) {
	dir := t.TempDir()
	_, tooLarge := display.Render(display.Tables(mat.NewDense(1000, 1000, nil)).Whole())
	for words, err := range map[string]error{
		"got a string": display.Tables("x").Round(2).Save(dir + "/t.md"),
		"got nil":      display.Tables((*mat.Dense)(nil)).Err(),
		"-1 decimals":  display.Tables(awkward).Round(-1).Err(),
		"no table 1":   display.Tables(awkward).Only(1).Err(),
		"with Only":    display.Tables(awkward, awkward).Save(dir + "/t.csv"),
		"must end in":  display.Tables(awkward).Save(dir + "/t.doc"),
		"no tables":    display.Tables().Save(dir + "/t.html"),
		"is nil":       (*display.Report)(nil).Save(dir + "/t.md"),
		"Save the":     tooLarge,
	} {
		if err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("got the error %v, want one that says %q", err, words)
		}
	}
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("failed saves left %v", left)
	}
}
