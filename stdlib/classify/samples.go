package classify

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
)

// samples is a user's matrix, checked. It may share the user's elements.
type samples struct {
	linalg.Dense
	names []string // nil if the columns have none
}

func readSamples(ctx context.Context, X mat.Matrix) (s samples, err error) {
	if isEmpty(X) {
		return s, errors.New("classify: the matrix is nil or empty; check the error of the call that made it")
	}
	raw, ok := X.(mat.RawMatrixer)
	if !ok {
		raw = mat.DenseCopyOf(X)
	}
	s.Dense = linalg.FromMat(raw)
	if named, ok := X.(interface{ ColumnNames() []string }); ok && len(named.ColumnNames()) == s.Cols {
		s.names = slices.Clone(named.ColumnNames())
	}
	for i := 0; i < s.Rows && ctx.Err() == nil; i++ {
		if j := slices.IndexFunc(s.Row(i), func(v float64) bool { return math.IsNaN(v - v) }); j >= 0 {
			return s, fmt.Errorf("classify: row %d, column %d is %v; drop or fill in missing and infinite values first", i, j, s.At(i, j))
		}
	}
	return s, ctx.Err()
}

// isEmpty is also true of nil, a nil pointer, and a wrapper around one.
func isEmpty(X mat.Matrix) (empty bool) {
	defer func() { empty = recover() != nil || empty }()
	rows, cols := X.Dims()
	return rows <= 0 || cols <= 0
}

// schema is what a model remembers of the data that it was fitted to.
type schema struct {
	columns int
	names   []string
	classes []int // sorted
}

// readTraining checks the data, and returns each row's class as a position in
// the schema's classes.
func readTraining(ctx context.Context, X mat.Matrix, y []int) (s samples, fitted schema, targets []int, err error) {
	if s, err = readSamples(ctx, X); err != nil {
		return s, fitted, nil, err
	}
	if len(y) != s.Rows {
		return s, fitted, nil, fmt.Errorf("classify: %d labels for %d rows; give one for each row", len(y), s.Rows)
	}
	fitted = schema{s.Cols, s.names, distinct(y)}
	targets = make([]int, len(y))
	for i, class := range y {
		targets[i], _ = slices.BinarySearch(fitted.classes, class)
	}
	return s, fitted, targets, nil
}

func distinct(classes []int) []int {
	return slices.Clone(slices.Compact(slices.Sorted(slices.Values(classes))))
}

var errNotFitted = errors.New("classify: the model is nil or empty; check the error of the call that made it")

// read checks new rows against the fitted ones.
func (fitted schema) read(ctx context.Context, X mat.Matrix) (samples, error) {
	if fitted.columns == 0 {
		return samples{}, errNotFitted
	}
	s, err := readSamples(ctx, X)
	switch {
	case err != nil:
		return s, err
	case s.Cols != fitted.columns:
		return s, fmt.Errorf("classify: the rows have %d columns, but the model was fitted to %d; transform them as the training rows were", s.Cols, fitted.columns)
	case s.names != nil && fitted.names != nil && !slices.Equal(s.names, fitted.names):
		return s, fmt.Errorf("classify: the columns are %q, but the model was fitted to %q", s.names, fitted.names)
	}
	return s, nil
}

// likeliest returns the class of each row's greatest entry, the first if there is a tie.
func (fitted schema) likeliest(scores linalg.Dense) []int {
	predicted := make([]int, scores.Rows)
	for i := range predicted {
		predicted[i] = fitted.classes[floats.MaxIdx(scores.Row(i))]
	}
	return predicted
}

// checkTable refuses a table with a column for each class that could not fit,
// as happens when every row is given its own label.
func checkTable(rows, classes int) error {
	if err := memory.Check(8*float64(rows)*float64(classes), fmt.Sprintf("a table of %d classes", classes)); err != nil {
		return fmt.Errorf("classify: %w; check that the labels are classes, not identifiers or measurements", err)
	}
	return nil
}
