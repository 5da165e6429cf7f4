package frame

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"github.com/eigenbook/eigenbook/internal/column"
)

func awkward() *Frame {
	f := must(new(Frame).WithText("=名称", []string{"=1+1", "a;=2,\"b\"\nc", "'-x", "", "@x", "007"}))
	return must(f.WithNumbers("v", []float64{math.Pi, -1e-300, math.Inf(1), math.NaN(), 1 << 60, math.NaN()}))
}

func TestFormulasStayText(t *testing.T) {
	dir := t.TempDir()
	must(0, awkward().Head(1).Write(filepath.Join(dir, "a.csv")))
	wantFile(t, filepath.Join(dir, "a.csv"), "\uFEFF'=名称,v\n'=1+1,3.141592653589793\n")
	must(0, must(new(Frame).WithNumbers("ID", []float64{math.Inf(1), math.Inf(-1), -1})).Write(filepath.Join(dir, "b.csv")))
	wantFile(t, filepath.Join(dir, "b.csv"), "\"ID\"\nInf\n'-Inf\n-1\n")
	must(0, must(new(Frame).WithText("a", []string{"NA", "a;=2", ""})).Write(filepath.Join(dir, "c.csv")))
	wantFile(t, filepath.Join(dir, "c.csv"), "\"a\"\n\"NA\"\r\n\"a;=2\"\r\n\"\"\r\n")
	must(0, awkward().Write(filepath.Join(dir, "a.xlsx")))
	book := must(excelize.OpenFile(filepath.Join(dir, "a.xlsx")))
	if formula, value := must(book.GetCellFormula("Sheet1", "A2")), must(book.GetCellValue("Sheet1", "A2")); formula != "" || value != "=1+1" {
		t.Errorf("the cell has formula %q and value %q", formula, value)
	}
}

func TestFailedWriteKeepsTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.xlsx")
	must(0, os.WriteFile(path, []byte("old"), 0o300))
	wantError(t, must(new(Frame).WithText("a", []string{strings.Repeat("x", 40000)})).Write(path), "longer than")
	wantError(t, awkward().Write(path+".json"), "end it in .csv")
	wantError(t, must(new(Frame).WithText("a", []string{"\xff"})).Write(path), "not UTF-8")
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if err := awkward().WriteContext(ctx, path); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v, want cancellation", err)
	}
	if got := string(must(os.ReadFile(path))); got != "old" {
		t.Errorf("the file now holds %q", got)
	}
}

func TestWorkbookLosesNothing(t *testing.T) {
	texts := []string{"a\x01b", "_x0041_", "a_x000D_x000A_b", "<&>\"", "a\r\nb\tc", "😀"}
	random := rand.New(rand.NewPCG(1, 2))
	numbers := []float64{0.1 + math.Nextafter(0.2, 1), math.MaxFloat64, math.SmallestNonzeroFloat64}
	for len(numbers) < 20*len(texts) {
		numbers = append(numbers, math.Ldexp(random.NormFloat64(), random.IntN(160)-80))
	}
	texts = slices.Repeat(texts, 20)
	path := filepath.Join(t.TempDir(), "a.xlsx")
	must(0, must(must(new(Frame).WithText("t", texts)).WithNumbers("v", numbers)).Write(path))
	f := must(Read(path, nil))
	if got := must(f.Numbers("v")); !slices.Equal(got, numbers) {
		t.Errorf("got %v, want %v", got, numbers)
	}
	if got := must(f.Text("t")); !slices.Equal(got, texts) {
		t.Errorf("got %q, want %q", got[:6], texts[:6])
	}
}

func wantFile(t *testing.T, path, want string) {
	t.Helper()
	if got := string(must(os.ReadFile(path))); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDatesAreWrittenAsDates(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.xlsx")
	must(0, must(Parse("day,time\n31/1/2024,31/1/2024 18:00\n", nil)).Write(path))
	book := must(excelize.OpenFile(path))
	for cell, want := range map[string][2]string{"A2": {"45322", "2024-01-31"}, "B2": {"45322.75", "2024-01-31 18:00:00"}} {
		if got := [2]string{must(book.GetCellValue("Sheet1", cell, excelize.Options{RawCellValue: true})), must(book.GetCellValue("Sheet1", cell))}; got != want {
			t.Errorf("%s is stored and shown as %q, want %q", cell, got, want)
		}
	}
}

// awkwardText is kinds of text that some rule of reading would change or drop.
var awkwardText = [][]string{
	{"Ann", "Bob", "Cy", "Mean Streets"},
	{"a", "b", "Total", "Mean", "全国", "Source: a survey", "Figures are provisional."},
	{"NA", "N/A", "null", "", "-", "EU", "#N/A", "#UNCALCULATED"},
	{"1", "2", "007", "1.10", "1.1", "1E2", "1,5", "$5", "-3", "Inf", "-Inf", "2019", "2020", "450"},
	{"2024-01-31", "2024-02-01", ""},
	{"2024-01-31 00:00:00", "2024-02-01 10:00:00.25", "1900-01-01", "1850-06-01"},
	{"01/02/2024", "31/01/2024", "15-Mar-55", "TRUE", "False"},
	{" a ", "a\u00a0b", "e\u0301", "\uFEFFa", "a\r\nb", "a\rb", "\ta", "a\x00", " ", "a，b", "a b c"},
	{"=1+1", "'=x", "'", "@a", `"`, `a\"`, `\`, "a,b", "a;b", "a|b", "# a", "#", "```", "_x0041_", "<&>", "😀"},
	{"ID", "sep=;", "PAR1", "PK", "$FL2", "%%MatrixMarket", "<html>", `{"a":1}`, "[1]", "(cm)", "kg", "x0", "a.b", "__index_level_0__"},
}

// awkwardNumbers is columns of numbers, as a file spells them.
var awkwardNumbers = [][]string{
	{"1", "2", "3"},
	{"2019", "2020", "2021", "NA"},
	{"1.234", "21.02", "709", "-0", "0.1"},
	{"Inf", "-Inf", "NA", "1e300", "5e-324", "1e15", "0.30000000000000004"},
	{"007", "110101199003070011", "+8613800138000", "-01"},
	{"NA"},
}

func randomFrame(random *rand.Rand) *Frame {
	pick := func(from []string) string { return from[random.IntN(len(from))] }
	f, rows := new(Frame), 1+random.IntN(6)
	for width := 1 + random.IntN(4); len(f.columns) < width; {
		kinds, cells := [][][]string{awkwardText, awkwardNumbers}[random.IntN(2)], make([]string, rows)
		kind := kinds[random.IntN(len(kinds))]
		for i := range cells {
			cells[i] = pick(kind)
		}
		c := column.Column{Text: column.NewText(cells)}
		if len(kinds) == len(awkwardNumbers) {
			if rows > 3 && len(kind) == 3 {
				cells[random.IntN(rows)] = pick([]string{"<0.1", "absent", "a, b"})
			}
			c = must(Parse("a\n"+strings.Join(cells, "\n"), &Options{Header: HasHeader, Separator: "\t", Decimal: ".", KeepFooter: true})).columns[0]
		}
		c.Name = pick(awkwardText[random.IntN(len(awkwardText))*random.IntN(2)])
		if g, err := f.with(rows, c); err == nil {
			f = g
		}
	}
	return f
}

func checkRoundTrip(t *testing.T, f *Frame, path string) {
	t.Helper()
	must(0, f.Write(path))
	if got, err := Read(path, nil); err != nil || dump(got) != dump(f) {
		t.Errorf("%s: %q came back as %q (%v)", filepath.Base(path), dump(f), dump(cmp.Or(got, new(Frame))), err)
	}
}

func TestWhatIsWrittenComesBack(t *testing.T) {
	random, dir := rand.New(rand.NewPCG(1, 5)), t.TempDir()
	frames := []*Frame{awkward(), must(new(Frame).WithNumbers("```", []float64{2021, 2021})), must(Parse("n,a,b\nx,1,2\ny,2,3\nTotal,3,5\n", &Options{KeepFooter: true}))}
	for range *roundTrips {
		frames = append(frames, randomFrame(random))
	}
	for i, f := range frames {
		for _, name := range []string{"a.csv", []string{"a.TSV", "a.csv.gz", "a.jsonl", "a.xlsx", "a.parquet"}[i%5]} {
			checkRoundTrip(t, f, filepath.Join(dir, name))
		}
	}
	for _, name := range []string{"a.csv", "a.jsonl.gz", "a.xlsx", "a.parquet"} {
		checkRoundTrip(t, must(awkward().Rows(slices.Repeat([]int{0, 1, 2, 3, 4, 5}, 1500)...)), filepath.Join(dir, name))
		if none := must(awkward().Select("v")).Head(0); name != "a.jsonl.gz" {
			checkRoundTrip(t, none, filepath.Join(dir, name))
		}
	}
}

var roundTrips = flag.Int("roundtrips", 300, "how many random frames to write and read back")
