package dimred

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// linearMap takes a row x to ((x - mean) / scale) · axes. A linear method's
// result makes one from its fields in order to place new rows.
type linearMap struct {
	columns     columns
	mean, scale []float64 // either may be nil
	axes        *mat.Dense
}

// fits says whether the list is nil or has an entry for each column.
func (c columns) fits(list []float64) bool { return list == nil || len(list) == c.count }

func (m linearMap) check() error {
	switch {
	case m.columns.count == 0:
		return intake.ErrNotFitted
	case m.axes == nil || m.axes.RawMatrix().Rows != m.columns.count || !m.columns.fits(m.mean) || !m.columns.fits(m.scale):
		return intake.ErrChanged
	}
	return nil
}

// apply maps the rows of X.
func (m linearMap) apply(ctx context.Context, X mat.Matrix) (*mat.Dense, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	in, err := m.columns.readSamples(ctx, X)
	if err != nil {
		return nil, err
	}
	return m.scores(ctx, in)
}

func (m linearMap) scores(ctx context.Context, in input) (*mat.Dense, error) {
	scores, err := in.samples().Times(ctx, m.mean, reciprocals(m.scale), linalg.FromMat(m.axes))
	if err != nil {
		return nil, err
	}
	return in.finiteResult(ctx, scores)
}

// finiteResult is result, unless the input was not finite or m has overflowed.
func (in input) finiteResult(ctx context.Context, m linalg.Dense) (*mat.Dense, error) {
	if err := in.checkResult(ctx, m); err != nil {
		return nil, err
	}
	return in.result(m), nil
}

// invert maps scores on the first few orthonormal axes back to rows.
func (m linearMap) invert(ctx context.Context, Z mat.Matrix) (*mat.Dense, error) {
	if err := m.check(); err != nil {
		return nil, err
	}
	axes := linalg.FromMat(m.axes)
	scores, err := readShape(ctx, Z, 1)
	if err != nil {
		return nil, err
	}
	if scores.Cols > axes.Cols {
		return nil, fmt.Errorf("the scores have %d columns, but there are only %d components", scores.Cols, axes.Cols)
	}
	if err := memory.Check(8*float64(scores.Rows)*float64(m.columns.count), "rebuilding the rows"); err != nil {
		return nil, fmt.Errorf("%w; rebuild fewer at a time", err)
	}
	rows := linalg.New[float64](scores.Rows, m.columns.count)
	for i := range rows.Rows {
		copy(rows.Row(i), m.mean)
	}
	back := linalg.Clone(axes.ColRange(0, scores.Cols).T()).Standardized(nil, m.scale)
	if err := linalg.Gemm(ctx, 1, scores.Dense, back, 1, rows); err != nil {
		return nil, err
	}
	if err := scores.checkResult(ctx, rows); err != nil {
		return nil, err
	}
	return labeled.Attach(linalg.ToMat(rows), scores.rowNames, m.columns.names), nil
}

// checkResult stands in for checkFinite when every element of the input feeds
// the result: it looks there first, which is quicker, and also notices overflow.
func (in input) checkResult(ctx context.Context, result linalg.Dense) error {
	if (input{Dense: result}).checkFinite(ctx) == nil {
		return nil
	}
	return cmp.Or(in.checkFinite(ctx), linalg.ErrNotFinite)
}

// summarize returns the mean and deviation of each column, in the same pass as
// checking that all elements are finite.
func (in input) summarize(ctx context.Context) (summary linalg.Summary, err error) {
	if in.sparse != nil {
		summary, err = linalg.DescribeSparse(in.sparse)
	} else {
		summary, err = linalg.Describe(ctx, in.Dense)
	}
	if errors.Is(err, linalg.ErrNotFinite) {
		err = cmp.Or(in.checkFinite(ctx), err)
	}
	return summary, err
}

// readRank turns k, or a share given in the named option, into a rank of at most most.
func readRank(k int, option string, share float64, most int) (linalg.Rank, error) {
	switch {
	case !(share >= 0 && share <= 1):
		return linalg.Rank{}, fmt.Errorf("the option %s is %v, but must be a share from 0 to 1, such as 0.8", option, share)
	case share > 0 && k != 0:
		return linalg.Rank{}, fmt.Errorf("both k (%d) and the option %s are set; pass k = 0 to choose by %[2]s", k, option)
	case share > 0:
		return linalg.Rank{Share: share}, nil
	}
	return linalg.Rank{Count: cmp.Or(k, most)}, checkComponents(k, 0, most, "the lesser of rows and columns; 0 keeps all")
}

// decompose returns the leading SVD of (in - shift)·scale, under the sign rule.
// Size is roughly that of its larger elements; with a scale, it must be near 1.
func (in input) decompose(ctx context.Context, shift, scale []float64, size float64, rank linalg.Rank) (s linalg.SVD, err error) {
	unit := linalg.UnitScale(size)
	if size > 1e-5 && size < 1e5 {
		unit = 1
	} else {
		scale = slices.Repeat([]float64{unit}, in.Cols)
	}
	if in.sparse != nil {
		s, err = linalg.TopSparseSVD(ctx, in.sparse, shift, scale, rank)
	} else {
		s, err = linalg.TopSVD(ctx, in.Standardized(shift, scale), rank)
	}
	if err != nil {
		return linalg.SVD{}, err
	}
	floats.Scale(1/unit, s.Values)
	if math.IsInf(s.Values[0], 0) {
		return linalg.SVD{}, linalg.ErrNotFinite
	}
	signs := columnSigns(s.Axes)
	scaleColumns(s.Axes, signs)
	floats.Scale(1/unit, signs)
	scaleColumns(s.Scores, signs)
	return s, nil
}

// errTooSmall is the counterpart of linalg.ErrNotFinite.
var errTooSmall = errors.New("the numbers are too small to compute with; rescale the data")

// reciprocals returns 1/v for each value, and nil for nil.
func reciprocals(values []float64) []float64 {
	inverse := slices.Clone(values)
	for i, v := range inverse {
		inverse[i] = 1 / v
	}
	return inverse
}

// squaredShares returns (v/whole)² for each value, and zeros if the whole is zero.
func squaredShares(values []float64, whole float64) []float64 {
	shares := make([]float64, len(values))
	for i, v := range values {
		if whole > 0 {
			shares[i] = min((v/whole)*(v/whole), 1)
		}
	}
	return shares
}

// runningTotals returns the cumulative sums of the shares.
func runningTotals(shares []float64) []float64 {
	return floats.CumSum(make([]float64, len(shares)), shares)
}

// tables shows the values with their shares, and then the axes, which are named
// by prefix and number.
func (m linearMap) tables(title, prefix, axesTitle string, values labeled.Column, shares []float64) []labeled.Table {
	if m.check() != nil {
		return nil
	}
	names := numbered(prefix, 1, max(len(values.Values), len(shares)))
	return []labeled.Table{
		labeled.Columns(title, names, values, labeled.Column{Name: locale.Text("share"), Values: shares}, labeled.Column{Name: locale.Text("cumulative"), Values: runningTotals(shares)}),
		labeled.WeightsTable(axesTitle, labeled.Wrap(m.axes, m.columns.labels(), m.components(prefix))),
	}
}

func (m linearMap) components(prefix string) []string {
	return numbered(prefix, 1, m.axes.RawMatrix().Cols)
}

// view describes the axes for a figure. The scores may be nil.
func (m linearMap) view(prefix string, scores *mat.Dense, shares []float64) labeled.Axes {
	if m.check() != nil {
		return labeled.Axes{}
	}
	axes := labeled.Axes{Loadings: m.axes, Variables: m.columns.labels(), Components: m.components(prefix), Shares: shares}
	if scores != nil {
		axes.Scores = scores
	}
	return axes
}
