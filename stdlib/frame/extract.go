package frame

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Matrix returns the named columns, or every numeric column, as a matrix that
// carries their names, and those of the rows, into results and figures. A value that is missing or not
// a number is an error that names its row and column. A column that is mostly
// numbers counts as numeric, so a typing slip cannot make it drop out unseen.
// A named column of true and false gives 1 and 0.
func (f *Frame) Matrix(names ...string) (*labeled.Matrix, error) {
	columns, err := f.numeric(names)
	if err != nil {
		return nil, err
	}
	if f.rows == 0 {
		return nil, errors.New("frame: the frame has no rows")
	}
	if err := memory.Check(8*float64(f.rows)*float64(len(columns)), "the matrix"); err != nil {
		return nil, fmt.Errorf("frame: %w; name fewer columns", err)
	}
	data := make([]float64, f.rows*len(columns))
	const band = 64 // rows filled together, which stay in the cache
	for lo := 0; lo < f.rows; lo += band {
		for j, c := range columns {
			for i := lo; i < min(lo+band, f.rows); i++ {
				v := c.numbers[i]
				if math.IsNaN(v) {
					return nil, fmt.Errorf("frame: %s is missing; use DropMissing or Impute, or Drop the column", f.place(i, c))
				}
				if math.IsInf(v, 0) {
					return nil, fmt.Errorf("frame: %s is infinite; correct it, or Filter the row out", f.place(i, c))
				}
				data[i*len(columns)+j] = v
			}
		}
	}
	return labeled.Wrap(mat.NewDense(f.rows, len(columns), data), f.RowNames(), namesOf(columns)), nil
}

// numeric returns the named columns, or all numeric ones, having checked that
// each cell is a number or missing.
func (f *Frame) numeric(names []string) ([]column, error) {
	columns, err := f.find(names, column.isNumeric)
	if err != nil {
		return nil, err
	}
	if len(columns) == 0 {
		return nil, fmt.Errorf("frame: no column is numeric; the columns are %s", quoteList(f.ColumnNames()))
	}
	for j := range columns {
		columns[j] = columns[j].asNumbers()
		if err := f.checkStrays(columns[j]); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

func (f *Frame) checkStrays(c column) error {
	for i := range c.text {
		if c.isStray(i) {
			return f.strayError(i, c)
		}
	}
	return nil
}

func (f *Frame) strayError(row int, c column) error {
	remedy := "correct it, Drop the column, or make such cells missing with ToNumbers"
	if row == 0 && f.lines != nil {
		remedy += "; if that line is the real header, read the file with the SkipRows option"
	}
	return fmt.Errorf("frame: %s holds %s, which is not a number; %s", f.place(row, c), quote(c.text[row]), remedy)
}

// Numbers returns a copy of a column's numbers, with NaN where one is missing.
func (f *Frame) Numbers(name string) ([]float64, error) {
	columns, err := f.numeric([]string{name})
	if err != nil {
		return nil, err
	}
	return slices.Clone(columns[0].numbers), nil
}

// Text returns any column as text, with "" where a value is missing.
func (f *Frame) Text(name string) ([]string, error) {
	j, err := f.index(name)
	if err != nil {
		return nil, err
	}
	return slices.Clone(f.columns[j].asText().text), nil
}

// Labels returns each row's class name from a column, ready to colour a
// figure and fill its legend. A missing label is an error.
func (f *Frame) Labels(name string) ([]string, error) {
	labels, err := f.Text(name)
	if i := slices.Index(labels, ""); i >= 0 {
		return nil, fmt.Errorf("frame: %s has no label; use DropMissing, or FillText to give such rows a class", f.place(i, column{name: name}))
	}
	return labels, err
}

// Classes numbers the labels in a column from 0, in sorted order, and returns
// each row's number and each number's name.
func (f *Frame) Classes(name string) (y []int, names []string, err error) {
	labels, err := f.Labels(name)
	if err != nil {
		return nil, nil, err
	}
	y, names = labeled.EncodeText(labels)
	return labeled.Classes{Names: names}.Numbers(y), names, nil
}

// Set returns a data set, ready for datasets.Split, whose classes come from the
// column class, and whose X is the named columns or every other numeric one.
func (f *Frame) Set(class string, names ...string) (*datasets.Set, error) {
	y, classNames, err := f.Classes(class)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		if f, err = f.Drop(class); err != nil {
			return nil, err
		}
	}
	X, err := f.Matrix(names...)
	if err != nil {
		return nil, err
	}
	return &datasets.Set{X: X, Y: y, ClassNames: classNames}, nil
}
