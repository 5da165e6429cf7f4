package frame

import (
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"
)

func awkward() *Frame {
	f := must(new(Frame).WithText("=名称", []string{"=1+1", "a;=2,\"b\"\nc", "'-x", "", "@x", "007"}))
	return must(f.WithNumbers("v", []float64{math.Pi, -1e-300, math.Inf(1), math.NaN(), 1 << 60, math.NaN()}))
}

func TestWriteThenRead(t *testing.T) {
	for _, name := range []string{"a.csv", "a.TSV", "a.csv.gz", "a.xlsx"} {
		path := filepath.Join(t.TempDir(), name)
		must(0, awkward().Write(path))
		f, err := Read(path, nil)
		wantFrame(t, f, err, dump(awkward()))
	}
}

func TestFormulasStayText(t *testing.T) {
	dir := t.TempDir()
	must(0, awkward().Head(2).Write(filepath.Join(dir, "a.csv")))
	want := "\uFEFF'=名称,v\n'=1+1,3.141592653589793\n\"a;=2,\"\"b\"\"\nc\",-1e-300\n"
	if got := string(must(os.ReadFile(filepath.Join(dir, "a.csv")))); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	must(0, awkward().Write(filepath.Join(dir, "a.xlsx")))
	book := must(excelize.OpenFile(filepath.Join(dir, "a.xlsx")))
	if formula, value := must(book.GetCellFormula("Sheet1", "A2")), must(book.GetCellValue("Sheet1", "A2")); formula != "" || value != "=1+1" {
		t.Errorf("the cell has formula %q and value %q", formula, value)
	}
}

func TestFailedWriteKeepsTheFile(t *testing.T) {
	path := filepath.Join(t.TempDir(), "a.xlsx")
	must(0, os.WriteFile(path, []byte("old"), 0o600))
	wantError(t, must(new(Frame).WithText("a", []string{strings.Repeat("x", 40000)})).Write(path), "longer than")
	wantError(t, awkward().Write(path+".json"), "end it in .csv")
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
