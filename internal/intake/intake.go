// Package intake checks the matrices that users pass in, so that every method
// accepts the same ones and refuses the rest in the same words.
package intake

import (
	"context"
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Read returns X stored by rows, which may share X's elements, and the names of
// its columns, or nil. X must have at least minRows rows.
func Read(ctx context.Context, X mat.Matrix, minRows int) (m linalg.Dense, names []string, err error) {
	rows, cols, err := shape(ctx, X, minRows)
	if err != nil {
		return m, nil, err
	}
	names = labeled.ColumnNames(X)
	if raw, ok := X.(mat.RawMatrixer); ok && raw.RawMatrix().Rows == rows && raw.RawMatrix().Cols == cols {
		return linalg.FromMat(raw), names, ctx.Err()
	}
	if err := checkCopyFits(rows, cols); err != nil {
		if IsSparse(X) {
			err = fmt.Errorf("%w; this call needs dense rows, so first reduce the sparse ones with dimred.SVD or PCA", err)
		}
		return m, nil, err
	}
	m = linalg.New[float64](rows, cols)
	return m, names, fill(ctx, m, X)
}

func shape(ctx context.Context, X mat.Matrix, minRows int) (rows, cols int, err error) {
	rows, cols, ok := dims(X)
	switch {
	case ctx == nil:
		err = ErrNilContext
	case !ok:
		err = errors.New("the matrix is nil; check the error of the call that made it")
	case rows <= 0 || cols <= 0:
		err = errors.New("the matrix is empty or nil: it has no rows or no columns")
	case rows < minRows:
		err = fmt.Errorf("at least %d rows are needed, but the matrix has %d; each sample is a row", minRows, rows)
	}
	return rows, cols, err
}

func checkCopyFits(rows, cols int) error {
	return memory.Check(8*float64(rows)*float64(cols), fmt.Sprintf("a copy of the %d×%d matrix", rows, cols))
}

// dims is X.Dims, or false if X is nil, a nil pointer, or a wrapper around one.
func dims(X mat.Matrix) (rows, cols int, ok bool) {
	defer func() { ok = recover() == nil }()
	rows, cols = X.Dims()
	return rows, cols, true
}

func fill(ctx context.Context, m linalg.Dense, X mat.Matrix) error {
	if t, ok := X.(mat.Transpose); ok {
		if raw, ok := t.Matrix.(mat.RawMatrixer); ok {
			return parallel.For(ctx, m.Rows, max(64, parallel.Grain(m.Cols)), func(lo, hi int) {
				linalg.Copy(m.RowRange(lo, hi), linalg.FromMat(raw).ColRange(lo, hi).T())
			})
		}
	}
	if visit := entries(X); visit != nil {
		visit(func(i, j int, v float64) { m.Row(i)[j] += v })
		return ctx.Err()
	}
	// A user's own At method may not be safe to call from several goroutines.
	for i := 0; i < m.Rows && ctx.Err() == nil; i++ {
		for j := range m.Cols {
			m.Set(i, j, X.At(i, j))
		}
	}
	return ctx.Err()
}

// CheckFinite returns an error that names the first NaN or infinity, if there is one.
func CheckFinite(ctx context.Context, m linalg.Dense, names []string) error {
	// Zero times x is zero if x is finite, and otherwise NaN.
	zeros := make([]float64, m.Cols)
	sum, err := parallel.Sum(ctx, m.Rows, parallel.Grain(m.Cols), func(lo, hi int) (sum float64) {
		for i := lo; i < hi; i++ {
			sum += linalg.Dot(zeros, m.Row(i))
		}
		return sum
	})
	if err != nil || sum == 0 {
		return err
	}
	for i := range m.Rows {
		for j, v := range m.Row(i) {
			if math.IsNaN(v) || math.IsInf(v, 0) {
				return notFinite(i, Column(names, j), v)
			}
		}
	}
	return nil
}

func notFinite(row int, column string, v float64) error {
	return fmt.Errorf("row %d, %s is %v; drop or fill in missing and infinite values first", row, column, v)
}

// Column names column j for a message: column 3, or column 3 ("ash").
func Column(names []string, j int) string {
	if names == nil {
		return fmt.Sprintf("column %d", j)
	}
	return fmt.Sprintf("column %d (%q)", j, names[j])
}

// MatchColumns returns an error unless new rows have as many columns as the
// fitted ones and, if both have names, the same names in the same order.
func MatchColumns(count int, names []string, fittedCount int, fittedNames []string) error {
	if count != fittedCount {
		return fmt.Errorf("the new rows have %d columns, but the fitted data had %d; prepare them as the fitted rows were", count, fittedCount)
	}
	for j := range min(len(names), len(fittedNames)) {
		if names[j] != fittedNames[j] {
			return fmt.Errorf("column %d is %q, but was %q in the fitted data; give the same columns in the same order", j, names[j], fittedNames[j])
		}
	}
	return nil
}

// Classes is labeled.Encode for labels that must be one for each of the rows.
func Classes(labels labeled.Labels, rows int) (ofRow []int, classes labeled.Classes, err error) {
	if ofRow, classes, err = labeled.Encode(labels); err == nil && len(ofRow) != rows {
		err = fmt.Errorf("there are %d labels for %d rows; give one for each row", len(ofRow), rows)
	}
	return ofRow, classes, err
}
