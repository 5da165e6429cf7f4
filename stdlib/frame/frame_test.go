package frame

import (
	"math"
	"reflect"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/eigenbook/eigenbook/stdlib/datasets"
)

func TestOperations(t *testing.T) {
	f := must(Parse("g,x,y\nb,4,1\na,,2\nb,1,?\n,10,2\n", nil))
	before := dump(f)
	want := func(want string) func(*Frame, error) {
		return func(got *Frame, err error) {
			t.Helper()
			wantFrame(t, got, err, want)
		}
	}
	want("g:b x=4 y=1")(f.Head(1), nil)
	want("g: x=10 y=2")(f.Tail(1), nil)
	want(before)(f.Head(99).Tail(99), nil)
	want("y=1|2||2 g:b|a|b|")(f.Select("Y", "g"))
	want("x=4||1|10")(f.Drop("y", "g"))
	want("g:b z=4 y=1")(f.Head(1).Rename("x", "z"))
	want("g:b x=4 y=1")(f.Filter(func(r Row) bool { return r.Number("x") > 1 && !r.Missing("g") }))
	want("g:a|b|b| x=|1|4|10 y=2||1|2")(f.Sort("g", "x"))
	want("g:a||b|b x=|10|4|1 y=2|2|1|")(f.SortDescending("y"))
	want("g:b x=4 y=1")(f.DropMissing())
	want("g:b|b| x=4|1|10 y=1||2")(f.DropMissing("x"))
	want("g:b|a|b| x=4|5|1|10 y=1|2||2")(f.Impute(Mean, "x"))
	want("g:b|a|b| x=4|4|1|10 y=1|2|2|2")(f.Impute(Median))
	want("g:b|a|b|b x=4||1|10 y=1|2|2|2")(f.Impute(Mode, "g", "y"))
	want("g:b|a|b| x=4|0|1|10 y=1|2|0|2")(f.Fill(0))
	want("g:b|a|b|? x=4||1|10 y=1|2||2")(f.FillText("?"))
	want("g:b x:4 y=1")(f.Head(1).ToText("x"))
	want("g:b|a count=2|1")(f.Counts("g"))
	want("g:b x=4 y=1 PC1=7 PC2=8")(f.Head(1).WithMatrix(mat.NewDense(1, 2, []float64{7, 8}), "PC"))
	want("g:b x=4 y=1 PC=7")(f.Head(1).WithMatrix(mat.NewDense(1, 1, []float64{7}), "PC"))
	want(before)(f, nil)

	wantError(t, failure(f.Matrix()), `row 1 (line 3 of the file), column "x" is missing`, "DropMissing")
	wantError(t, failure(must(f.Sort("y")).Matrix("y")), "row 3 (line 4 of the file)")
	wantError(t, failure(f.Matrix("g")), `holds "b", which is not a number`)
	wantError(t, failure(f.Labels("g")), "row 3", "no label")
	wantError(t, failure(f.Select("z")), `no column "z"; the columns are "g", "x", "y"`)
	wantError(t, failure(f.Filter(func(r Row) bool { return r.Number("z") > 0 })), `no column "z"`)
	wantError(t, failure(f.Filter(func(r Row) bool { return r.Number("g") > 0 })), "not a number")
	wantError(t, failure(f.Rename("x", "y")), `two columns named "y"`)
	wantError(t, failure(f.WithNumbers("z", []float64{1})), "1 values to a frame of 4 rows")
	wantError(t, failure(f.WithMatrix((*mat.Dense)(nil))), "nil")
	wantError(t, failure(f.Impute(Mean, "g")), "frame.Mode")
	wantError(t, failure(f.Tail(1).DropMissing()), `column "g" lacks 1 of 1`)
	wantError(t, failure(must(Parse("a,b\n01/02/2024,1\n", nil)).Sort("a")), "Dates option")
}

func TestMostlyNumericColumnIsNeverDropped(t *testing.T) {
	f := must(Parse("a,b\n1,2\n3,4O\n5,6\n", nil))
	wantError(t, failure(f.Matrix()), `row 1 (line 3 of the file), column "b" holds "4O"`, "ToNumbers")
	X := must(must(must(f.ToNumbers()).DropMissing()).Matrix())
	if !mat.Equal(X, mat.NewDense(2, 2, []float64{1, 2, 5, 6})) || !slices.Equal(X.ColumnNames(), []string{"a", "b"}) {
		t.Errorf("got %v", X)
	}
}

func TestSetRoundTrip(t *testing.T) {
	wine := datasets.Wine()
	s := must(must(FromSet(wine)).Set("class"))
	if !mat.Equal(s.X, wine.X) || !slices.Equal(s.Labels(), wine.Labels()) || !slices.Equal(s.X.ColumnNames(), wine.X.ColumnNames()) {
		t.Error("the set came back changed")
	}
}

func TestDescribe(t *testing.T) {
	summary := must(must(FromSet(datasets.Iris())).Describe())
	// pandas' describe() of petal length, with missing and distinct added.
	want := []float64{150, 0, 43, 3.758, 1.765298, 1, 1.6, 4.35, 5.1, 6.9}
	if got := must(summary.Head(3).Matrix()).RawRowView(2); !floats.EqualApprox(got, want, 1e-6) {
		t.Errorf("got %v, want %v", got, want)
	}
	wantFrame(t, summary.Tail(1), nil, "column:class kind:text count=150 missing=0 distinct=3 mean= std= min= 25%= 50%= 75%= max=")
}

func TestCorrelations(t *testing.T) {
	X := datasets.Wine().X
	var want mat.SymDense
	stat.CorrelationMatrix(&want, X, nil)
	if got := must(must(FromMatrix(X)).Correlations()); !mat.EqualApprox(got, &want, 1e-12) {
		t.Error("the correlations differ from gonum's")
	}
	got := must(must(Parse("a,b\n1,1\n2,3\n3,2\n9,\n", nil)).Correlations())
	if math.Abs(got.At(1, 0)-0.5) > 1e-15 {
		t.Errorf("over the three shared rows: got %v, want 0.5", got.At(1, 0))
	}
	wantError(t, failure(must(Parse("a,b\n1,0.1\n2,0.1\n3,0.1\n", nil)).Correlations()), `"b"`, "does not vary")
	wantError(t, failure(must(Parse("a,b\n1,\n2,\n,3\n,4\n", nil)).Correlations()), `"a" and "b"`)
}

// A failed Read leaves a nil frame, which a cell may go on to use.
func TestNoMethodPanicsOnNilOrEmpty(t *testing.T) {
	for _, f := range []*Frame{nil, {}, must(Parse("a,b\n", nil))} {
		for m, method := range reflect.ValueOf(f).Methods() {
			var args []reflect.Value
			for in := range method.Type().Ins() {
				switch {
				case in.Name() == "Context":
					args = append(args, reflect.ValueOf(t.Context()))
				case in.Kind() == reflect.String:
					args = append(args, reflect.ValueOf("a"))
				default:
					args = append(args, reflect.Zero(in))
				}
			}
			if method.Type().IsVariadic() {
				args = args[:len(args)-1]
			}
			results := method.Call(args)
			if last := results[len(results)-1]; f == nil && last.Type().Name() == "error" && last.IsNil() {
				t.Errorf("%s accepts a nil frame", m.Name)
			}
		}
	}
}
