package frame

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/eigenbook/eigenbook/internal/column"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/internal/progress"
	"github.com/eigenbook/eigenbook/internal/reading"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Matrix returns the named columns, or every numeric column, as a matrix that
// carries their names, and those of the rows, into results and figures. Given no
// names in a cell, it says which columns it leaves out.
//
// A value that is missing or not a number is an error that names its row and
// column. A column of numbers with a few words among them counts as numeric, so
// a typing slip cannot make it drop out unseen. A named column of true and false
// gives 1 and 0.
func (f *Frame) Matrix(names ...string) (*labeled.Matrix, error) {
	return f.MatrixContext(context.Background(), names...)
}

// MatrixContext is [Frame.Matrix] under a context.
func (f *Frame) MatrixContext(ctx context.Context, names ...string) (*labeled.Matrix, error) {
	columns, err := f.numeric(names)
	if err != nil {
		return nil, err
	}
	if f.rows == 0 {
		return nil, errors.New("frame: the frame has no rows")
	}
	if err := checkRoom(f.rows, len(columns), "the matrix", "name fewer columns"); err != nil {
		return nil, err
	}
	X := linalg.New[float64](f.rows, len(columns))
	const band = 64 // rows filled together, which stay in the cache
	err = parallel.For(ctx, f.rows, band*parallel.Grain(16*band*len(columns)), func(from, to int) {
		for lo := from; lo < to; lo += band {
			for j := range columns {
				for i, v := range columns[j].Numbers[lo:min(lo+band, to)] {
					X.Set(lo+i, j, v)
				}
			}
		}
	})
	if err != nil {
		return nil, err
	}
	if at := slices.IndexFunc(X.Data, func(v float64) bool { return !(math.Abs(v) <= math.MaxFloat64) }); at >= 0 {
		place := f.place(at/X.Cols, columns[at%X.Cols])
		if math.IsNaN(X.Data[at]) {
			return nil, fmt.Errorf("frame: %s is missing; use DropMissing or Impute, or Drop the column", place)
		}
		return nil, fmt.Errorf("frame: %s is infinite; correct it, or Filter the row out", place)
	}
	if text := slices.DeleteFunc(slices.Clone(f.columns), column.Column.IsNumeric); len(names) == 0 && len(text) > 0 {
		progress.Say(ctx, locale.Sprintf("The matrix leaves out the columns of text: %s.", column.QuoteList(column.Names(text))))
	}
	return labeled.Wrap(linalg.ToMat(X), f.RowNames(), column.Names(columns)), nil
}

// numeric returns the named columns, or all numeric ones, having checked that
// each cell is a number or missing.
func (f *Frame) numeric(names []string) ([]column.Column, error) {
	columns, err := f.find(names, column.Column.IsNumeric)
	if err != nil {
		return nil, err
	}
	if len(columns) == 0 {
		return nil, fmt.Errorf("frame: no column is numeric; the columns are %s", column.QuoteList(f.ColumnNames()))
	}
	for j := range columns {
		columns[j] = asNumbers(columns[j])
		if err := f.checkStrays(columns[j]); err != nil {
			return nil, err
		}
	}
	return columns, nil
}

// asNumbers returns the column with whatever can be read as a number so read,
// true as 1 and false as 0. Other cells become strays.
func asNumbers(c column.Column) column.Column {
	if c.IsNumeric() {
		return c
	}
	values := make([]float64, len(c.Text.Values))
	for code, cell := range c.Text.Values {
		switch cell {
		case "true":
			values[code] = 1
		case "false":
			values[code] = 0
		default:
			values[code] = reading.Number(cell)
		}
	}
	c.Numbers = column.Spread(c.Text, values)
	return c
}

func (f *Frame) checkStrays(c column.Column) error {
	if row := c.FirstStray(); row >= 0 {
		return f.strayError(row, c)
	}
	return nil
}

func (f *Frame) strayError(row int, c column.Column) error {
	remedy := "correct it, Drop the column, or make such cells missing with ToNumbers"
	if row == 0 && f.lines != nil {
		remedy += "; if that line is the real header, read the file with the SkipRows option, and if it is no sample, with SkipLines"
	}
	return fmt.Errorf("frame: %s holds %s, which is not a number; %s", f.place(row, c), column.Quote(c.At(row)), remedy)
}

// Numbers returns a copy of a column's numbers, with NaN where one is missing.
func (f *Frame) Numbers(name string) ([]float64, error) {
	columns, err := f.numeric([]string{name})
	if err != nil {
		return nil, err
	}
	return slices.Clone(columns[0].Numbers), nil
}

// Text returns any column as text, with "" where a value is missing.
func (f *Frame) Text(name string) ([]string, error) {
	j, err := f.index(name)
	if err != nil {
		return nil, err
	}
	return f.columns[j].AsText().Text.Strings(), nil
}

// Labels returns each row's class name from a column, ready to colour a
// figure and fill its legend. A missing label is an error.
func (f *Frame) Labels(name string) ([]string, error) {
	text, err := f.labels(name)
	if err != nil {
		return nil, err
	}
	return text.Strings(), nil
}

func (f *Frame) labels(name string) (*column.Text, error) {
	j, err := f.index(name)
	if err != nil {
		return nil, err
	}
	text := f.columns[j].AsText().Text
	if i := slices.IndexFunc(text.Codes, func(code int32) bool { return text.Values[code] == "" }); i >= 0 {
		return nil, fmt.Errorf("frame: %s has no label; use DropMissing, or FillText to give such rows a class", f.place(i, column.Column{Name: name}))
	}
	return text, nil
}

// Classes numbers the labels in a column from 0, in sorted order, and returns
// each row's number and each number's name.
func (f *Frame) Classes(name string) (y []int, names []string, err error) {
	text, err := f.labels(name)
	if err != nil {
		return nil, nil, err
	}
	text = text.Compact()
	ofValue, names := labeled.EncodeText(text.Values[1:])
	return labeled.Classes{Names: names}.Numbers(column.Spread(text, slices.Insert(ofValue, 0, 0))), names, nil
}

// Set returns a data set, ready for datasets.Split, whose classes come from the
// column class, and whose X is the named columns or every other numeric one.
func (f *Frame) Set(class string, names ...string) (*datasets.Set, error) {
	return f.SetContext(context.Background(), class, names...)
}

// SetContext is [Frame.Set] under a context.
func (f *Frame) SetContext(ctx context.Context, class string, names ...string) (*datasets.Set, error) {
	y, classNames, err := f.Classes(class)
	if err != nil {
		return nil, err
	}
	if len(names) == 0 {
		if f, err = f.Drop(class); err != nil {
			return nil, err
		}
	}
	X, err := f.MatrixContext(ctx, names...)
	if err != nil {
		return nil, err
	}
	return &datasets.Set{X: X, Y: y, ClassNames: classNames}, nil
}
