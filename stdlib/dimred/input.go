package dimred

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/parallel"
)

// input is a user's matrix, stored by rows. It may share the user's elements
// and have gaps between rows, so it is read only, and through Row or Stride.
type input struct {
	linalg.Dense
	names []string // nil if the columns have none
}

// columns is what a result remembers of its input's columns, in order to label
// its tables and to check the rows given to Transform.
type columns struct {
	count int
	names []string // nil if the columns have none
}

// named puts the name of a public function before the error that it returns:
//
//	defer named("PCA", &err)
//
// A cancelled context's error is left as it is.
func named(function string, err *error) {
	if *err != nil && !errors.Is(*err, context.Canceled) && !errors.Is(*err, context.DeadlineExceeded) {
		*err = fmt.Errorf("%s: %w", function, *err)
	}
}

// readInput checks that X is a matrix of finite numbers with at least minRows rows.
func readInput(ctx context.Context, X mat.Matrix, minRows int) (input, error) {
	in, err := readShape(ctx, X, minRows)
	if err != nil {
		return input{}, err
	}
	return in, in.checkFinite(ctx)
}

// readShape is readInput without the pass over the elements, for a caller that
// would notice NaN in its own sums and can then call checkFinite.
func readShape(ctx context.Context, X mat.Matrix, minRows int) (input, error) {
	rows, cols, ok := dims(X)
	switch {
	case ctx == nil:
		return input{}, errNilContext
	case !ok:
		return input{}, errors.New("the matrix is nil; check the error of the call that made it")
	case rows <= 0 || cols <= 0:
		return input{}, errors.New("the matrix is empty: it has no rows or no columns")
	case rows < minRows:
		return input{}, fmt.Errorf("at least %d rows are needed, but the matrix has %d; each sample is a row", minRows, rows)
	}
	var in input
	if m, ok := X.(interface{ ColumnNames() []string }); ok && len(m.ColumnNames()) == cols {
		in.names = slices.Clone(m.ColumnNames())
	}
	if raw, ok := X.(mat.RawMatrixer); ok && raw.RawMatrix().Rows == rows && raw.RawMatrix().Cols == cols {
		in.Dense = linalg.FromMat(raw)
		return in, ctx.Err()
	}
	if err := memory.Check(8*float64(rows)*float64(cols), fmt.Sprintf("a copy of the %d×%d matrix", rows, cols)); err != nil {
		return input{}, err
	}
	in.Dense = linalg.New[float64](rows, cols)
	if t, ok := X.(mat.Transpose); ok {
		if raw, ok := t.Matrix.(mat.RawMatrixer); ok {
			return in, parallel.For(ctx, rows, max(64, parallel.Grain(cols)), func(lo, hi int) {
				linalg.Copy(in.RowRange(lo, hi), linalg.FromMat(raw).ColRange(lo, hi).T())
			})
		}
	}
	// A user's own At method may not be safe to call from several goroutines.
	for i := 0; i < rows && ctx.Err() == nil; i++ {
		for j := range cols {
			in.Set(i, j, X.At(i, j))
		}
	}
	return in, ctx.Err()
}

var errNilContext = errors.New("the context is nil; pass context.Background()")

// dims is X.Dims, or false if X is nil, a nil pointer, or a wrapper around one.
func dims(X mat.Matrix) (rows, cols int, ok bool) {
	defer func() { ok = recover() == nil }()
	rows, cols = X.Dims()
	return rows, cols, true
}

// checkFinite returns an error that names the first NaN or infinity, if there is one.
func (in input) checkFinite(ctx context.Context) error {
	// Zero times x is zero if x is finite, and otherwise NaN.
	zeros := make([]float64, in.Cols)
	sum, err := parallel.Sum(ctx, in.Rows, parallel.Grain(in.Cols), func(lo, hi int) (sum float64) {
		for i := lo; i < hi; i++ {
			sum += linalg.Dot(zeros, in.Row(i))
		}
		return sum
	})
	if err != nil || sum == 0 {
		return err
	}
	for i := range in.Rows {
		for j, v := range in.Row(i) {
			if math.IsNaN(v) || math.IsInf(v, 0) {
				return fmt.Errorf("row %d, %s is %v; drop or fill in missing and infinite values first", i, in.columns().describe(j), v)
			}
		}
	}
	return nil
}

func (in input) columns() columns { return columns{count: in.Cols, names: in.names} }

// describe names column j for a message: column 3, or column 3 ("ash").
func (c columns) describe(j int) string {
	if c.names == nil {
		return fmt.Sprintf("column %d", j)
	}
	return fmt.Sprintf("column %d (%q)", j, c.names[j])
}

// labels names every column for a table: x0, x1, … if the input gave no names.
func (c columns) labels() []string {
	if c.names == nil {
		return numbered("x", 0, c.count)
	}
	return slices.Clone(c.names)
}

// numbered returns n names such as PC1, PC2, …, counting from first.
func numbered(prefix string, first, n int) []string {
	names := make([]string, n)
	for i := range names {
		names[i] = fmt.Sprint(prefix, first+i)
	}
	return names
}

// errNotFitted is what the methods of a nil or hand-made result return.
var errNotFitted = errors.New("the result is nil or empty; check the error of the call that made it")

// read is readInput for new rows, which must have the columns that were fitted.
func (c columns) read(ctx context.Context, X mat.Matrix) (input, error) {
	in, err := c.readShape(ctx, X)
	if err != nil {
		return input{}, err
	}
	return in, in.checkFinite(ctx)
}

// readShape is read without the pass over the elements.
func (c columns) readShape(ctx context.Context, X mat.Matrix) (input, error) {
	if c.count == 0 {
		return input{}, errNotFitted
	}
	in, err := readShape(ctx, X, 1)
	if err != nil {
		return input{}, err
	}
	return in, c.match(in.columns())
}

// match returns an error unless other has the same count and, if both have
// names, the same names in the same order.
func (c columns) match(other columns) error {
	if other.count != c.count {
		return fmt.Errorf("the new rows have %d columns, but the fitted data had %d", other.count, c.count)
	}
	for j := range min(len(c.names), len(other.names)) {
		if other.names[j] != c.names[j] {
			return fmt.Errorf("column %d is %q, but was %q in the fitted data; give the same columns in the same order", j, other.names[j], c.names[j])
		}
	}
	return nil
}

// checkComponents returns an error unless least ≤ k ≤ most. The reason ends
// the message, as in "the number of classes less one".
func checkComponents(k, least, most int, reason string) error {
	if k < least || k > most {
		return fmt.Errorf("k is %d, but must be from %d to %d (%s)", k, least, most, reason)
	}
	return nil
}

// orDefault returns a copy of the options, or their zero value for nil.
func orDefault[Options any](options *Options) Options {
	if options == nil {
		return *new(Options)
	}
	return *options
}
