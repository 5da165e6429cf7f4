package display

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/display/internal/chart"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/memory"
)

// dims returns the size of a matrix that has something to draw.
func dims(m mat.Matrix) (rows, cols int, err error) {
	if isNil(m) {
		return 0, 0, errors.New("the matrix is nil: check the error of the call that made it")
	}
	if named, ok := m.(*TitledMatrix); ok && named.err != nil {
		return 0, 0, named.err
	}
	if rows, cols = m.Dims(); rows == 0 || cols == 0 {
		return 0, 0, errors.New("the matrix is empty")
	}
	return rows, cols, nil
}

// coordinates copies the first k columns. A row that is not finite in all of
// them becomes NaN in all.
func (f *Figure) coordinates(points mat.Matrix, k int) ([][]float64, error) {
	rows, cols, err := dims(points)
	if err != nil {
		return nil, err
	}
	if cols < k {
		return nil, fmt.Errorf("the points have %s; this figure needs %d", count(cols, "column"), k)
	}
	if err := memory.Check(8*float64(k+2)*float64(rows), "a figure of "+count(rows, "point")); err != nil {
		return nil, err
	}
	columns := make([][]float64, k)
	for j := range columns {
		columns[j] = mat.Col(nil, j, points)
	}
	missing := 0
	for i := range rows {
		if slices.ContainsFunc(columns, func(column []float64) bool { return !chart.Finite(column[i]) }) {
			missing++
			for _, column := range columns {
				column[i] = chart.NaN
			}
		}
	}
	return columns, f.noteMissing(missing, rows, "row")
}

// noteMissing says under the figure how much was left out, or fails if all was.
func (f *Figure) noteMissing(missing, total int, noun string) error {
	if missing == total {
		return fmt.Errorf("nothing to draw: every %s is NaN or infinite", noun)
	}
	if missing > 0 {
		f.chart.Notes = append(f.chart.Notes, locale.Sprintf("Not drawn: %s with NaN or Inf", localCount(missing, noun)))
	}
	return nil
}

func (f *Figure) readPoints(points mat.Matrix, k int, by any) ([][]float64, coloring, error) {
	columns, err := f.coordinates(points, k)
	if err != nil {
		return nil, coloring{}, err
	}
	colors, err := newColoring(by, len(columns[0]))
	return columns, colors, err
}

// describe names the type of an unsuitable argument.
func describe(v any) string {
	if isNil(v) {
		return "nil"
	}
	return fmt.Sprintf("a %T", v)
}

// count writes a number with its noun, such as "3 classes".
func count(n int, noun string) string {
	if n != 1 && strings.HasSuffix(noun, "s") {
		noun += "e"
	}
	if n != 1 {
		noun += "s"
	}
	return strconv.Itoa(n) + " " + noun
}

// localCount is count in the chosen language.
func localCount(n int, noun string) string {
	if locale.Chinese() {
		return strconv.Itoa(n) + " " + map[string]string{"row": "行", "value": "个值"}[noun]
	}
	return count(n, noun)
}
