package dimred

import (
	"context"
	"fmt"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// input is a user's matrix, stored by rows. It may share the user's elements
// and have gaps between rows, so it is read only, and through Row or Stride.
type input struct {
	linalg.Dense
	sparse          *linalg.Sparse // if not nil, Dense has only the shape
	names, rowNames []string       // each nil if there are none
}

// columns is what a result remembers of its input's columns, in order to label
// its tables and to check the rows given to Transform.
type columns struct {
	count int
	names []string // nil if the columns have none
}

// named is deferred by every public function, to put its name before its error.
func named(function string, err *error) { intake.Named(function, err) }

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
	m, names, err := intake.Read(ctx, X, minRows)
	return input{Dense: m, names: names, rowNames: labeled.RowNames(X)}, err
}

// readSamples is readShape for a method that keeps a sparse matrix sparse.
func readSamples(ctx context.Context, X mat.Matrix, minRows int) (input, error) {
	s, names, err := intake.ReadSamples(ctx, X, minRows)
	return input{Dense: s.Dense, sparse: s.Sparse, names: names, rowNames: labeled.RowNames(X)}, err
}

func (in input) samples() linalg.Samples { return linalg.Samples{Dense: in.Dense, Sparse: in.sparse} }

// checkFinite returns an error that names the first NaN or infinity, if there is one.
func (in input) checkFinite(ctx context.Context) error {
	return intake.CheckSamples(ctx, in.samples(), in.names)
}

// result hands out a matrix that has a row for each of the input's, under their names.
func (in input) result(m linalg.Dense) *mat.Dense {
	return labeled.Attach(linalg.ToMat(m), in.rowNames, nil)
}

// weights hands out a matrix of variables × components, under their names.
func (c columns) weights(m linalg.Dense, prefix string) *mat.Dense {
	return labeled.Attach(linalg.ToMat(m), c.names, numbered(prefix, 1, m.Cols))
}

func (in input) columns() columns { return columns{count: in.Cols, names: in.names} }

// describe names column j for a message: column 3, or column 3 ("ash").
func (c columns) describe(j int) string { return intake.Column(c.names, j) }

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
	return c.readWith(ctx, X, readShape)
}

// readSamples is readShape for a method that keeps a sparse matrix sparse.
func (c columns) readSamples(ctx context.Context, X mat.Matrix) (input, error) {
	return c.readWith(ctx, X, readSamples)
}

func (c columns) readWith(ctx context.Context, X mat.Matrix, read func(context.Context, mat.Matrix, int) (input, error)) (input, error) {
	if c.count == 0 {
		return input{}, intake.ErrNotFitted
	}
	in, err := read(ctx, X, 1)
	if err != nil {
		return input{}, err
	}
	return in, c.match(in.columns())
}

// match returns an error unless other has the same count and, if both have
// names, the same names in the same order.
func (c columns) match(other columns) error {
	return intake.MatchColumns(other.count, other.names, c.count, c.names)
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
