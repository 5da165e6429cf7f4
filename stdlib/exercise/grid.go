package exercise

import (
	"fmt"
	"math"
	"reflect"

	"gonum.org/v1/gonum/mat"
)

// grid is a copy of an answer's numbers, row by row.
type grid struct {
	rows, cols int
	values     []float64
	foreign    string // the answer's type, if it is not a rectangle of numbers
}

func read(answer any) grid {
	v := reflect.ValueOf(answer)
	if !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return grid{}
	}
	switch m := answer.(type) {
	case mat.Matrix:
		return readMatrix(m)
	case mat.Dense:
		return readMatrix(&m)
	}
	if x, ok := number(v); ok {
		return grid{rows: 1, cols: 1, values: []float64{x}}
	}
	foreign := grid{foreign: fmt.Sprintf("%T", answer)}
	if !isList(v) {
		return foreign
	}
	g := grid{rows: v.Len()}
	for i := range g.rows {
		row, ok := readRow(v.Index(i))
		if !ok || i > 0 && len(row) != g.cols {
			return foreign
		}
		g.cols, g.values = len(row), append(g.values, row...)
	}
	return g
}

func readMatrix(m mat.Matrix) (g grid) {
	// A wrapper around a nil matrix, such as its transpose, is as empty as it is.
	defer func() {
		if recover() != nil {
			g = grid{}
		}
	}()
	g.rows, g.cols = m.Dims()
	for i := range g.rows {
		g.values = append(g.values, mat.Row(nil, i, m)...)
	}
	return g
}

func readRow(v reflect.Value) (row []float64, ok bool) {
	if !isList(v) {
		x, ok := number(v)
		return []float64{x}, ok
	}
	row = make([]float64, v.Len())
	for j := range row {
		if row[j], ok = number(v.Index(j)); !ok {
			return nil, false
		}
	}
	return row, true
}

func isList(v reflect.Value) bool { return v.Kind() == reflect.Slice || v.Kind() == reflect.Array }

func number(v reflect.Value) (float64, bool) {
	switch {
	case v.CanFloat():
		return v.Float(), true
	case v.CanInt():
		return float64(v.Int()), true
	case v.CanUint():
		return float64(v.Uint()), true
	}
	return 0, false
}

func (g grid) sameShape(other grid) bool { return g.rows == other.rows && g.cols == other.cols }

// firstMismatch returns the index of the first value that is out of tolerance, or -1.
func (g grid) firstMismatch(want grid) int {
	for i, w := range want.values {
		if d := distance(g.values[i], w); math.IsInf(d, 1) || d > max(absoluteTolerance, relativeTolerance*math.Abs(w)) {
			return i
		}
	}
	return -1
}

// turnedLike negates each column that points against the other's.
func (g grid) turnedLike(other grid) grid {
	if !g.sameShape(other) {
		return g
	}
	for j := range g.cols {
		dot := 0.0
		for i := j; i < len(g.values); i += g.cols {
			dot += g.values[i] * other.values[i]
		}
		for i := j; dot < 0 && i < len(g.values); i += g.cols {
			g.values[i] = -g.values[i]
		}
	}
	return g
}
