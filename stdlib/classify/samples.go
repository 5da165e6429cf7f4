package classify

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
)

// samples is a user's matrix, checked. It may share the user's elements.
type samples struct {
	linalg.Dense
	names []string // nil if the columns have none
}

func readSamples(ctx context.Context, X mat.Matrix) (s samples, err error) {
	if s.Dense, s.names, err = intake.Read(ctx, X, 1); err == nil {
		err = intake.CheckFinite(ctx, s.Dense, s.names)
	}
	return s, inPackage(err)
}

// inPackage puts the package's name before an error, unless it is a cancelled context's.
func inPackage(err error) error {
	if err == nil || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return fmt.Errorf("classify: %w", err)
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
	if err != nil {
		return s, err
	}
	return s, inPackage(intake.MatchColumns(s.Cols, s.names, fitted.columns, fitted.names))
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
