package intake

import (
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// entries returns the function that lists the entries of a sparse matrix, or nil
// for any other. Whatever has gonum's DoNonZero is sparse, and so is its transpose.
func entries(X mat.Matrix) func(func(i, j int, v float64)) {
	switch X := X.(type) {
	case mat.NonZeroDoer:
		return X.DoNonZero
	case mat.Untransposer:
		if visit := entries(X.Untranspose()); visit != nil {
			return func(f func(i, j int, v float64)) { visit(func(i, j int, v float64) { f(j, i, v) }) }
		}
	}
	return nil
}

// IsSparse says whether ReadSamples keeps X sparse.
func IsSparse(X mat.Matrix) bool { return entries(X) != nil }

// compressedRows is package sparse's matrix, whose storage needs no copy.
type compressedRows interface {
	RawRows() (start []int, columns []int32, values []float64)
}

// ReadSamples is Read, but keeps a sparse matrix sparse.
func ReadSamples(ctx context.Context, X mat.Matrix, minRows int) (s linalg.Samples, names []string, err error) {
	visit := entries(X)
	if visit == nil {
		s.Dense, names, err = Read(ctx, X, minRows)
		return s, names, err
	}
	rows, cols, err := shape(ctx, X, minRows)
	if err != nil {
		return s, nil, err
	}
	sparse := &linalg.Sparse{Cols: cols}
	if raw, ok := X.(compressedRows); ok {
		sparse.Start, sparse.Index, sparse.Value = raw.RawRows()
	} else if sparse, err = linalg.NewSparse(rows, cols, visit); err != nil {
		return s, nil, err
	}
	return sparse.Samples(), labeled.ColumnNames(X), ctx.Err()
}

// CheckSamples is CheckFinite for rows in either form.
func CheckSamples(ctx context.Context, s linalg.Samples, names []string) error {
	if s.Sparse == nil {
		return CheckFinite(ctx, s.Dense, names)
	}
	e := slices.IndexFunc(s.Sparse.Value, func(v float64) bool { return math.IsNaN(v) || math.IsInf(v, 0) })
	if e < 0 {
		return nil
	}
	next, _ := slices.BinarySearch(s.Sparse.Start, e+1)
	return notFinite(next-1, Column(names, int(s.Sparse.Index[e])), s.Sparse.Value[e])
}
