package checks

import (
	"fmt"
	"reflect"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/frame"
)

// mostShown is how many numbers a verdict spells out.
const mostShown = 50

// described is an argument, such as a function, with the words that stand for it in a verdict.
type described struct {
	value any
	words phrase
}

// describe writes an argument or a result for a student to read.
func (a *Attempt) describe(value any) string {
	if v := reflect.ValueOf(value); !v.IsValid() || v.Kind() == reflect.Pointer && v.IsNil() {
		return "nil"
	}
	switch v := value.(type) {
	case described:
		return a.say(v.words)
	case string:
		return fmt.Sprintf("%q", v)
	case float64:
		return fmt.Sprintf("%.6g", v)
	case []float64:
		return shorten(fmt.Sprintf("%.6g", v))
	case *mat.VecDense:
		return shorten(fmt.Sprintf("%.6g", v.RawVector().Data))
	case mat.Matrix:
		rows, columns := dimsOf(v)
		if rows*columns == 0 || rows*columns > mostShown {
			return a.say(phrase{"a matrix of size %d×%d", "%d×%d 的矩阵"}, rows, columns)
		}
		table := make([][]float64, rows)
		for i := range table {
			table[i] = mat.Row(nil, i, v)
		}
		return fmt.Sprintf("%.6g", table)
	case *datasets.Set:
		return a.describe(v.X) + a.say(phrase{", with classes", "，带类别标签"})
	case *frame.Frame:
		var columns []string
		for _, name := range v.ColumnNames() {
			cells, _ := v.Text(name) // the column exists
			columns = append(columns, fmt.Sprintf("%s: %q", name, cells))
			if numbers, err := v.Numbers(name); err == nil {
				columns[len(columns)-1] = fmt.Sprintf("%s: %.6g", name, numbers)
			}
		}
		return shorten("{" + strings.Join(columns, ", ") + "}")
	}
	return shorten(fmt.Sprint(value))
}

func shorten(text string) string {
	const most = 10 * mostShown
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most]) + "…"
	}
	return text
}

// dimsOf is 0, 0 for a matrix that is nil, or wraps one.
func dimsOf(m mat.Matrix) (rows, columns int) {
	defer func() { _ = recover() }()
	return m.Dims()
}
