package modelfile

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/csr"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/npy"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// File is a model's file, which is either being saved or loaded. Each method
// writes a field or reads it, and does nothing after an error.
//
// The size of a list or matrix is given as a word, such as "columns". All sizes
// under one word must be equal, and at least 1.
type File struct {
	*state
	optional bool
}

type state struct {
	ctx     context.Context
	writer  *npy.ArchiveWriter // nil when loading
	archive *npy.Archive
	sizes   map[string]int
	err     error
}

// Optional returns the file for a field that may be missing. A nil list or
// matrix is then not saved.
func (f *File) Optional() *File { return &File{f.state, true} }

// Loaded says that the file is being loaded, and that all is well so far.
func (f *File) Loaded() bool { return f.writer == nil && f.err == nil }

// Require fails unless ok, which says that the named field has a possible value.
func (f *File) Require(name string, ok bool) {
	if !ok && f.err == nil {
		f.err = fmt.Errorf("%s is out of range", name)
	}
}

// field writes one array of the given shape, or reads one, which returns its own.
func (f *File) field(name string, isNil bool, sizes []string, shape []int, write func(io.Writer) error, read func() ([]int, error)) {
	if f.writer == nil {
		isNil = !f.archive.Has(name)
	}
	switch {
	case f.err != nil || isNil && f.optional:
		return
	case isNil:
		f.err = errors.New("it is missing")
	case f.writer != nil:
		f.writer.Add(name, write)
	default:
		shape, f.err = read()
	}
	if f.err == nil {
		f.err = f.agree(shape, sizes)
	}
	if f.err != nil {
		f.err = fmt.Errorf("in %s, %w", name, f.err)
	}
}

func (f *File) agree(shape []int, sizes []string) error {
	if len(shape) != len(sizes) {
		return fmt.Errorf("there are %d dimensions, not %d", len(shape), len(sizes))
	}
	for i, size := range sizes {
		if f.sizes[size] = cmp.Or(f.sizes[size], shape[i]); shape[i] < 1 || shape[i] != f.sizes[size] {
			return fmt.Errorf("the number of %s is %d, which does not fit the rest", size, shape[i])
		}
	}
	return nil
}

func scalar[T npy.Number](f *File, name string, value *T) {
	f.field(name, false, nil, nil, func(w io.Writer) error {
		return npy.Write(w, nil, slices.Values([][]T{{*value}}))
	}, func() ([]int, error) {
		values, shape, err := npy.Read[T](f.ctx, f.archive, name)
		if len(values) == 1 {
			*value = values[0]
		}
		return shape, err
	})
}

// Int is for a whole number.
func (f *File) Int(name string, value *int) { scalar(f, name, value) }

// Float is for a number, which may be NaN or infinite.
func (f *File) Float(name string, value *float64) { scalar(f, name, value) }

// Size is for a whole number that is also the size of that name.
func (f *File) Size(name string, value *int) {
	if f.Int(name, value); f.err == nil {
		f.err = f.agree([]int{*value}, []string{name})
	}
}

// Bool is for a flag, which is stored as 0 or 1.
func (f *File) Bool(name string, value *bool) {
	n := 0
	if *value {
		n = 1
	}
	if f.Int(name, &n); f.Loaded() {
		*value = n != 0
	}
}

// Text is for a string.
func (f *File) Text(name string, value *string) {
	f.field(name, false, nil, nil, func(w io.Writer) error { return npy.WriteText(w, *value) }, func() (_ []int, err error) {
		*value, err = f.archive.Text(name)
		return nil, err
	})
}

// Choice is for a constant such as a metric, which is stored by its name. Its
// type's values count from 0, and any beyond them print as in Metric(9).
func Choice[Option interface {
	~int
	fmt.Stringer
}](f *File, name string, value *Option) {
	text := (*value).String()
	if f.Text(name, &text); !f.Loaded() {
		return
	}
	for option := Option(0); !strings.HasSuffix(option.String(), ")"); option++ {
		if option.String() == text {
			*value = option
		}
	}
	f.Require(name, (*value).String() == text)
}

func list[T npy.Number](f *File, name string, values *[]T, size string) {
	f.field(name, len(*values) == 0, []string{size}, []int{len(*values)}, func(w io.Writer) error {
		return npy.WriteList(w, *values)
	}, func() (shape []int, err error) {
		*values, shape, err = npy.Read[T](f.ctx, f.archive, name)
		return shape, err
	})
	f.Require(name, finite(*values))
}

func finite[T npy.Number](values []T) bool {
	return !slices.ContainsFunc(values, func(v T) bool { return v*0 != 0 })
}

// Ints is for a list of whole numbers.
func (f *File) Ints(name string, values *[]int, size string) { list(f, name, values, size) }

// Floats is for a list of finite numbers.
func (f *File) Floats(name string, values *[]float64, size string) { list(f, name, values, size) }

// Strings is for a list of names. They are stored as one string of JSON, since
// NumPy would pad each to the length of the longest.
func (f *File) Strings(name string, values *[]string, size string) {
	f.field(name, len(*values) == 0, []string{size}, []int{len(*values)}, func(w io.Writer) error {
		text, err := json.Marshal(*values)
		if err != nil {
			return err
		}
		return npy.WriteText(w, string(text))
	}, func() ([]int, error) {
		text, err := f.archive.Text(name)
		if err == nil {
			err = json.Unmarshal([]byte(text), values)
		}
		return []int{len(*values)}, err
	})
}

// Dense is for a matrix of finite numbers.
func (f *File) Dense(name string, m *linalg.Dense, rows, cols string) {
	f.field(name, m.Data == nil, []string{rows, cols}, []int{m.Rows, m.Cols}, func(w io.Writer) error {
		return npy.WriteMatrix(w, *m)
	}, func() ([]int, error) {
		values, shape, err := npy.Read[float64](f.ctx, f.archive, name)
		if err == nil && len(shape) == 2 {
			*m = linalg.Wrap(shape[0], shape[1], values)
		}
		return shape, err
	})
	for i := 0; f.err == nil && m.Data != nil && i < m.Rows; i++ {
		f.Require(name, finite(m.Row(i)))
	}
}

// Matrix is Dense for a gonum matrix, and the names that it carries.
func (f *File) Matrix(name string, m **mat.Dense, rows, cols string) {
	var dense linalg.Dense
	if *m != nil {
		dense = linalg.FromMat(*m)
	}
	rowNames, columnNames := labeled.RowNames(*m), labeled.ColumnNames(*m)
	f.Dense(name, &dense, rows, cols)
	f.Optional().Strings(name+".rows", &rowNames, rows)
	f.Optional().Strings(name+".columns", &columnNames, cols)
	if f.Loaded() && dense.Data != nil {
		*m = labeled.Attach(linalg.ToMat(dense), rowNames, columnNames)
	}
}

// Compressed is for a matrix in compressed rows, under the names that SciPy uses.
// Its number of columns must be known already.
func Compressed[T float32 | float64](f *File, name string, m *csr.Matrix[T], rows, cols string) {
	list(f, name+".indptr", &m.Start, name+" offsets")
	list(f.Optional(), name+".indices", &m.Index, name+" entries")
	list(f.Optional(), name+".data", &m.Value, name+" entries")
	if f.err == nil {
		f.err = f.agree([]int{m.Len()}, []string{rows})
	}
	f.Require(name, m.Valid(f.sizes[cols]) && m.Sorted())
}

// Samples is for rows that are dense or sparse. Their number of columns must be
// known already.
func (f *File) Samples(name string, s *linalg.Samples, rows, cols string) {
	if s.Sparse == nil && (f.writer != nil || f.archive.Has(name)) {
		f.Dense(name, &s.Dense, rows, cols)
		return
	}
	sparse := cmp.Or(s.Sparse, &linalg.Sparse{Cols: f.sizes[cols]})
	if Compressed(f, name, &sparse.Matrix, rows, cols); f.Loaded() {
		*s = sparse.Samples()
	}
}

// Columns is for the number and the names of the columns that were fitted. The
// number is the size "columns".
func (f *File) Columns(count *int, names *[]string) {
	f.Size("columns", count)
	f.Optional().Strings("column_names", names, "columns")
}

// Classes is for the classes that were fitted. Their number is the size "classes".
func (f *File) Classes(c *labeled.Classes) {
	f.Optional().Ints("class_values", &c.Values, "classes")
	f.Optional().Strings("class_names", &c.Names, "classes")
	f.Require("the list of classes", c.Len() > 0 && slices.IsSorted(c.Values))
}
