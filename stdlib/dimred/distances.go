package dimred

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/pairwise"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// Distances returns the n×n table of the distances between the n rows of X.
// The metric is Euclidean, Cosine or Manhattan.
func Distances(X mat.Matrix, metric Metric) (*mat.Dense, error) {
	return DistancesContext(context.Background(), X, metric)
}

// DistancesContext is [Distances] under a context.
func DistancesContext(ctx context.Context, X mat.Matrix, metric Metric) (_ *mat.Dense, err error) {
	defer named("Distances", &err)
	if metric == Precomputed {
		return nil, errors.New("the metric is Precomputed, which leaves nothing to measure; use Euclidean, Cosine or Manhattan")
	}
	in, err := readMeasured(ctx, X, metric, 1)
	if err != nil {
		return nil, err
	}
	if err := checkTableFits(squareBytes(in.Rows), in.Rows, "Neighbors finds the nearest rows without it"); err != nil {
		return nil, err
	}
	ruler, err := pairwise.NewRuler(ctx, in.Dense, metric)
	if err != nil {
		return nil, err
	}
	table, err := linalg.NewLarge(ctx, in.Rows, in.Rows)
	if err != nil {
		return nil, err
	}
	err = pairwise.Write(ctx, "distances", table, true, func(tile linalg.Dense, i, j int) {
		ruler.Distances(tile, i, j)
		for r := range tile.Rows {
			floats.Scale(ruler.Unit, tile.Row(r))
		}
	})
	distances, err := finiteResult(ctx, table, err)
	return labeled.Attach(distances, in.rowNames, in.rowNames), err
}

// DoubleCenter subtracts from each entry of M the mean of its row and of its
// column, and adds the mean of all. It centres a kernel matrix, and turns the
// table of −d²/2 into the inner products of the centred points.
func DoubleCenter(M mat.Matrix) (*mat.Dense, error) {
	return DoubleCenterContext(context.Background(), M)
}

// DoubleCenterContext is [DoubleCenter] under a context.
func DoubleCenterContext(ctx context.Context, M mat.Matrix) (_ *mat.Dense, err error) {
	defer named("DoubleCenter", &err)
	in, err := readShape(ctx, M, 1)
	if err != nil {
		return nil, err
	}
	if err := memory.Check(8*float64(in.Rows)*float64(in.Cols), "the centred matrix"); err != nil {
		return nil, err
	}
	summary, err := in.summarize(ctx)
	if err != nil {
		return nil, err
	}
	centered, err := linalg.NewLarge(ctx, in.Rows, in.Cols)
	if err != nil {
		return nil, err
	}
	byColumn := in.Standardized(summary.Mean, nil)
	err = parallel.For(ctx, in.Rows, parallel.Grain(in.Cols), func(lo, hi int) {
		linalg.Copy(centered.RowRange(lo, hi), byColumn.Slice(lo, hi, 0, in.Cols))
		linalg.CenterRows(centered.RowRange(lo, hi))
	})
	return finiteResult(ctx, centered, err)
}

func squareBytes(n int) float64 { return 8 * float64(n) * float64(n) }

// checkTableFits refuses work on all pairs of n rows that needs too many bytes.
func checkTableFits(bytes float64, n int, wayOut string) error {
	if err := memory.Check(bytes, fmt.Sprintf("the table of all pairs of %d rows", n)); err != nil {
		return fmt.Errorf("%w; %s", err, wayOut)
	}
	return nil
}

// finiteResult returns m, unless its computation failed with err or overflowed.
func finiteResult(ctx context.Context, m linalg.Dense, err error) (*mat.Dense, error) {
	if err != nil {
		return nil, err
	}
	if err := (input{}).checkResult(ctx, m); err != nil {
		return nil, cmp.Or(ctx.Err(), err)
	}
	return linalg.ToMat(m), nil
}
