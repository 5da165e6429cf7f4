package peers

import (
	"bufio"
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"os/exec"
	"sync"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// arrays are named matrices on their way to or from Python.
type arrays map[string]*mat.Dense

// python runs a script in which np and the inputs are defined, and returns the
// entries that it has put in the dictionary out. A vector becomes one column,
// and a number 1×1. An input named y arrives as a vector of integers.
func python(t *testing.T, inputs arrays, script string) arrays {
	t.Helper()
	if os.Getenv("EIGENBOOK_PYTHON") == "" {
		t.Skip("EIGENBOOK_PYTHON does not name a Python with scikit-learn")
	}
	server, err := startServer()
	if err != nil {
		t.Fatal(err)
	}
	request := message{Script: script, Arrays: map[string][]byte{}}
	for name, m := range inputs {
		request.Arrays[name] = must(m.MarshalBinary())
	}
	reply, err := server(request)
	if err != nil || reply.Error != "" {
		t.Fatalf("Python failed: %v\n%s", err, reply.Error)
	}
	outputs := arrays{}
	for name, encoded := range reply.Arrays {
		outputs[name] = new(mat.Dense)
		if err := outputs[name].UnmarshalBinary(encoded); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
	}
	return outputs
}

// message is one line to or from server.py. Arrays are in gonum's binary form.
type message struct {
	Script, Error string
	Arrays        map[string][]byte
}

// startServer starts one Python for all tests, since importing scikit-learn is
// slow. It ends when this process does, on finding its input closed.
var startServer = sync.OnceValues(func() (func(message) (message, error), error) {
	command := exec.Command(os.Getenv("EIGENBOOK_PYTHON"), "-W", "ignore", "server.py")
	command.Stderr = os.Stderr
	requests := json.NewEncoder(must(command.StdinPipe()))
	replies := json.NewDecoder(bufio.NewReader(must(command.StdoutPipe())))
	var turn sync.Mutex
	return func(request message) (reply message, err error) {
		turn.Lock()
		defer turn.Unlock()
		if err = requests.Encode(request); err == nil {
			err = replies.Decode(&reply)
		}
		return reply, err
	}, command.Start()
})

// column returns numbers, such as classes or eigenvalues, as a matrix of one column.
func column[T int | float64](values []T) *mat.Dense {
	m := mat.NewDense(len(values), 1, nil)
	for i, v := range values {
		m.Set(i, 0, float64(v))
	}
	return m
}

// correlated returns seeded rows whose columns are correlated, have different
// means, and vary by less and less along successive axes.
func correlated(seed uint64, rows, cols int) *mat.Dense {
	random := rand.New(rand.NewPCG(seed, 0))
	hidden := min(rows, cols, 60)
	scores, axes := mat.NewDense(rows, hidden, nil), mat.NewDense(hidden, cols, nil)
	scores.Apply(func(_, j int, _ float64) float64 { return random.NormFloat64() / float64(j+1) }, scores)
	axes.Apply(func(_, _ int, _ float64) float64 { return random.NormFloat64() }, axes)
	var X mat.Dense
	X.Mul(scores, axes)
	X.Apply(func(_, j int, v float64) float64 { return v + float64(j%5) + 0.02*random.NormFloat64() }, &X)
	return &X
}

// agree fails unless each column of got is within tolerance of that of want,
// relative to the latter's largest element.
func agree(t *testing.T, what string, got, want mat.Matrix, tolerance float64) {
	t.Helper()
	if err := compareColumns(got, want, tolerance, false); err != nil {
		t.Errorf("%s: %v", what, err)
	}
}

// agreeUpToSign is agree for axes, each of which may point either way.
func agreeUpToSign(t *testing.T, what string, got, want mat.Matrix, tolerance float64) {
	t.Helper()
	if err := compareColumns(got, want, tolerance, true); err != nil {
		t.Errorf("%s: %v", what, err)
	}
}

func compareColumns(got, want mat.Matrix, tolerance float64, eitherSign bool) error {
	rows, cols := got.Dims()
	if wantRows, wantCols := want.Dims(); rows != wantRows || cols != wantCols {
		return fmt.Errorf("the shape is %d×%d, want %d×%d", rows, cols, wantRows, wantCols)
	}
	for j := range cols {
		ours, theirs := mat.Col(nil, j, got), mat.Col(nil, j, want)
		if eitherSign && floats.Dot(ours, theirs) < 0 {
			floats.Scale(-1, ours)
		}
		off, size := floats.Distance(ours, theirs, math.Inf(1)), floats.Norm(theirs, math.Inf(1))
		if floats.HasNaN(ours) || floats.HasNaN(theirs) || off > tolerance*size {
			return fmt.Errorf("column %d is off by %.3g of its size", j, off/size)
		}
	}
	return nil
}

func must[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}
