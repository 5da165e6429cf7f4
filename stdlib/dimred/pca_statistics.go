package dimred

import (
	"context"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// correlate sets Loadings, given the deviations of the columns as they were
// decomposed, with 0 for a constant one.
func (r *PCAResult) correlate(deviations []float64) {
	axes := linalg.FromMat(r.Components)
	spreads := make([]float64, axes.Cols)
	for j := range spreads {
		spreads[j] = math.Sqrt(r.Values[j] * (1 - 1/float64(r.rows)))
	}
	loadings := linalg.New[float64](axes.Rows, axes.Cols)
	for i, deviation := range deviations {
		for j := 0; j < axes.Cols && deviation > 0; j++ {
			loadings.Set(i, j, max(-1, min(axes.At(i, j)*spreads[j]/deviation, 1)))
		}
	}
	r.Loadings = r.columns.weights(loadings, "PC")
}

// LoadingsTable sorts the variables by the component with which they correlate
// most, and leaves blank the correlations below cut in size.
func (r *PCAResult) LoadingsTable(cut float64) labeled.Table {
	if r == nil || r.Loadings == nil {
		return labeled.Table{Err: fmt.Errorf("PCA.LoadingsTable: %w", intake.ErrNotFitted)}
	}
	rows, k := r.Loadings.Dims()
	communalities := make([]float64, rows)
	for i := range communalities {
		communalities[i] = linalg.Dot(r.Loadings.RawRowView(i), r.Loadings.RawRowView(i))
	}
	return sortedLoadings(locale.Text("Correlations with the components"), r.Loadings, r.columns.labels(), numbered("PC", 1, k), communalities, cut)
}

// divisorNote says why Values may differ from another program's.
func (r *PCAResult) divisorNote() string {
	if r.Scale == nil {
		return locale.Text("Variances divide by n − 1.")
	}
	return locale.Sprintf("Variances divide by n − 1, but standardising divides by n. Times %d/%d, they are the eigenvalues of the correlation matrix, as R and SPSS give them.", r.rows-1, r.rows)
}

// OutlierScores measure how unusual each row is under a PCA, in two ways.
type OutlierScores struct {
	// T2 is Hotelling's T², for how far out a row lies along the components: the
	// sum of its squared scores, each over its component's variance.
	T2 []float64
	// Residual, also called Q or SPE, is the row's squared distance from the
	// components' plane, after any standardising.
	Residual []float64

	rowNames []string
}

// Outliers returns the T² and the residual of each row of X, fitted or new.
func (r *PCAResult) Outliers(X mat.Matrix) (*OutlierScores, error) {
	return r.OutliersContext(context.Background(), X)
}

// OutliersContext is [PCAResult.Outliers] under a context.
func (r *PCAResult) OutliersContext(ctx context.Context, X mat.Matrix) (_ *OutlierScores, err error) {
	defer named("PCA.Outliers", &err)
	m := r.linear()
	if err := m.check(); err != nil {
		return nil, err
	}
	axes := linalg.FromMat(m.axes)
	if len(r.Values) < axes.Cols {
		return nil, intake.ErrChanged
	}
	in, err := m.columns.readShape(ctx, X)
	if err != nil {
		return nil, err
	}
	scores, err := m.scores(ctx, in)
	if err != nil {
		return nil, err
	}
	o := &OutlierScores{T2: make([]float64, in.Rows), Residual: make([]float64, in.Rows), rowNames: in.rowNames}
	scale := reciprocals(m.scale)
	err = parallel.For(ctx, in.Rows, max(16, parallel.Grain(in.Cols*axes.Cols)), func(lo, hi int) {
		left, along := linalg.Clone(in.RowRange(lo, hi).Standardized(m.mean, scale)), linalg.FromMat(scores).RowRange(lo, hi)
		linalg.GemmSerial(-1, along, axes.T(), 1, left)
		for i := range left.Rows {
			o.Residual[lo+i] = linalg.Dot(left.Row(i), left.Row(i))
			for j, score := range along.Row(i) {
				if r.Values[j] > 1e-24*r.Values[0] {
					o.T2[lo+i] += score / r.Values[j] * score
				} else { // the fitted rows have no spread here, only rounding
					o.Residual[lo+i] += score * score
				}
			}
		}
	})
	if _, err := finiteNumber(floats.Max(o.T2)+floats.Max(o.Residual), err); err != nil {
		return nil, err
	}
	return o, nil
}

// Tables describes the scores for display.
func (o *OutlierScores) Tables() []labeled.Table {
	if o == nil {
		return nil
	}
	return labeled.Columns(locale.Text("Outlier scores"), o.rowNames, labeled.Column{Name: "T²", Values: o.T2}, labeled.Column{Name: locale.Text("residual"), Values: o.Residual}).Tables()
}
