package classify

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// samples is a user's matrix, checked. It may share the user's elements.
type samples struct {
	linalg.Samples
	names []string // nil if the columns have none
}

// readSamples keeps a sparse matrix sparse.
func readSamples(ctx context.Context, X mat.Matrix) (s samples, err error) {
	if s.Samples, s.names, err = intake.ReadSamples(ctx, X, 1); err == nil {
		err = intake.CheckSamples(ctx, s.Samples, s.names)
	}
	return s, inPackage(err)
}

// inPackage puts the package's name before an error, unless it is a cancelled context's.
func inPackage(err error) error {
	intake.Named("classify", &err)
	return err
}

// schema is what a model remembers of the data that it was fitted to.
type schema struct {
	columns int
	names   []string
	classes labeled.Classes
}

// readTraining checks the data, and returns each row's class as a position in
// the schema's classes.
func readTraining(ctx context.Context, X mat.Matrix, y labeled.Labels) (s samples, fitted schema, targets []int, err error) {
	if s, err = readSamples(ctx, X); err != nil {
		return s, fitted, nil, err
	}
	fitted = schema{columns: s.Cols, names: s.names}
	targets, fitted.classes, err = intake.Classes(y, s.Rows)
	return s, fitted, targets, inPackage(err)
}

var errNotFitted = inPackage(intake.ErrNotFitted)

// read checks new rows against the fitted ones.
func (fitted schema) read(ctx context.Context, X mat.Matrix) (samples, error) {
	if fitted.columns == 0 {
		return samples{}, errNotFitted
	}
	s, err := readSamples(ctx, X)
	if err != nil {
		return s, err
	}
	if err := intake.MatchColumns(s.Cols, s.names, fitted.columns, fitted.names); err != nil {
		return s, inPackage(err)
	}
	return s, checkTable(s.Rows, fitted.classes.Len())
}

// likeliest returns the position of each row's greatest entry, the first if there is a tie.
func likeliest(scores linalg.Dense) []int {
	predicted := make([]int, scores.Rows)
	_ = parallel.For(context.Background(), scores.Rows, parallel.Grain(8*scores.Cols), func(lo, hi int) { // only cancelling can fail
		for i := lo; i < hi; i++ {
			predicted[i] = floats.MaxIdx(scores.Row(i))
		}
	})
	return predicted
}

// probabilities hands out a matrix of rows × classes, under their names.
func (fitted schema) probabilities(m linalg.Dense, rowNames []string) *mat.Dense {
	return labeled.Attach(linalg.ToMat(m), rowNames, fitted.classes.Names)
}

// score returns the share of the labels that agree with the predicted positions.
func (fitted schema) score(labels labeled.Labels, predicted []int) (float64, error) {
	_, given, err := labeled.Encode(labels)
	if err != nil {
		return 0, inPackage(err)
	}
	known := fitted.classes.Names
	if known != nil && given.Names != nil && !slices.ContainsFunc(given.Names, func(name string) bool { return slices.Contains(known, name) }) {
		return 0, fmt.Errorf("classify: the model knows none of these classes: they have names such as %q, and its own such as %q; spell them alike", given.Names[0], known[0])
	}
	if fitted.classes.Values == nil {
		return Accuracy(labels, fitted.classes.Text(predicted))
	}
	return Accuracy(labels, fitted.classes.Numbers(predicted))
}

// checkTable refuses a table with a column for each class that could not fit,
// as happens when every row is given its own label.
func checkTable(rows, classes int) error {
	if err := memory.Check(8*float64(rows)*float64(classes), fmt.Sprintf("a table of %d classes", classes)); err != nil {
		return fmt.Errorf("classify: %w; check that the labels are classes, not identifiers or measurements", err)
	}
	return nil
}
