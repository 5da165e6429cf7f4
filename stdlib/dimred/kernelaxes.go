package dimred

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/pairwise"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// kernelAxes is what kernel PCA, classical MDS and Isomap have in common: each
// takes the leading eigenvectors of a double-centred table of inner products,
// and scales them by the roots of their eigenvalues.
type kernelAxes struct {
	shares []float64 // of the sum of all eigenvalues
	// overfull says that negative eigenvalues bring that sum below the sum of the
	// axes' own, which then stands in for it.
	overfull bool

	unit  float64   // the table counts in squares of this length
	means []float64 // of its columns
	gains []float64 // the inverses of its eigenvalues, or 0 for those not positive
	// weights, variables × axes, are set if the table is X·Xᵀ. That table is never
	// made, and means are those of the columns of X.
	weights *mat.Dense
}

// kernelFit is the axes, and what goes into the result's exported fields.
type kernelFit struct {
	kernelAxes
	embedding linalg.Dense
	values    []float64
	// residual is the Frobenius norm of what the axes leave of the table. It is
	// not set by linearAxes.
	residual float64
}

// innerProducts is a method's table. Adding a constant to any of its rows or
// columns changes nothing, since double centring removes it.
type innerProducts struct {
	stage  string
	unit   float64 // the table counts in squares of this length
	source pairwise.Source
}

// tooManyPairs is the way out when a table of all pairs does not fit.
const tooManyPairs = "fit a sample of the rows and Transform the rest, or use UMAP, t-SNE or PCA, which need no such table"

// axes finds the k leading axes of n rows.
func (p innerProducts) axes(ctx context.Context, n, k int) (kernelFit, error) {
	if err := checkTableFits(pairwise.SpectrumBytes(n, k), n, tooManyPairs); err != nil {
		return kernelFit{}, err
	}
	table, err := pairwise.NewTable(ctx, p.stage, n, p.source)
	if err != nil {
		return kernelFit{}, err
	}
	spectrum, err := table.Spectrum(ctx, k)
	if err != nil {
		return kernelFit{}, err
	}

	// An axis whose eigenvalue is not positive has no real coordinates, and stays 0.
	a := kernelFit{values: make([]float64, k)}
	a.kernelAxes = kernelAxes{shares: make([]float64, k), unit: p.unit, means: spectrum.Means, gains: make([]float64, k)}
	roots := make([]float64, k)
	var kept, unexplained float64 = 0, 1
	for j, value := range spectrum.Values {
		a.values[j] = value * p.unit * p.unit
		if value > 0 {
			roots[j], a.gains[j] = p.unit*math.Sqrt(value), 1/value
			a.shares[j], kept = value, kept+value
			unexplained -= (value / spectrum.Norm) * (value / spectrum.Norm)
		}
	}
	a.residual = spectrum.Norm * math.Sqrt(max(unexplained, 0)) * p.unit * p.unit
	if math.IsInf(floats.Norm(a.values, math.Inf(1))+a.residual, 0) {
		return kernelFit{}, linalg.ErrNotFinite
	}
	if kept > 0 {
		a.overfull = kept > spectrum.Trace+1e-9*kept
		floats.Scale(1/max(spectrum.Trace, kept), a.shares)
	}

	fixSigns(spectrum.Vectors)
	summary, err := linalg.Describe(ctx, spectrum.Vectors)
	if err != nil {
		return kernelFit{}, err
	}
	center := summary.Mean // 0 but for rounding, which placing would magnify
	a.embedding = linalg.Clone(spectrum.Vectors.Standardized(center, roots))
	clearNegativeZeros(a.embedding)
	return a, ctx.Err()
}

// place embeds new rows beside the fitted ones, given their products with those.
func (a *kernelAxes) place(ctx context.Context, rows input, products pairwise.Source, embedding *mat.Dense) (*mat.Dense, error) {
	if !hasShape(embedding, len(a.means), len(a.gains)) {
		return nil, intake.ErrChanged
	}
	weights := linalg.Clone(linalg.FromMat(embedding).Standardized(nil, a.gains))
	placed := linalg.New[float64](rows.Rows, weights.Cols)
	err := pairwise.Scan(ctx, "placing", rows.Rows, weights.Rows, products, func(tile linalg.Dense, i, j int) {
		centered := tile.Standardized(a.means[j:][:tile.Cols], nil)
		linalg.GemmSerial(1, centered, weights.RowRange(j, j+tile.Cols), 1, placed.RowRange(i, i+tile.Rows))
	})
	if err != nil {
		return nil, err
	}
	return rows.finiteResult(ctx, placed)
}

// project is place for the axes of linearAxes.
func (a *kernelAxes) project(ctx context.Context, rows input) (*mat.Dense, error) {
	return linearMap{mean: a.means, axes: a.weights}.scores(ctx, rows)
}

func hasShape(m *mat.Dense, rows, cols int) bool {
	return m != nil && m.RawMatrix().Rows == rows && m.RawMatrix().Cols == cols
}

// clearNegativeZeros keeps an empty axis from printing as −0.
func clearNegativeZeros(m linalg.Dense) {
	for i, v := range m.Data {
		if v == 0 {
			m.Data[i] = 0
		}
	}
}

// linearAxes is the case in which the table is X·Xᵀ. Its axes are the principal
// components, so the table is never made.
func linearAxes(ctx context.Context, in input, k int) (kernelFit, error) {
	if err := memory.Check(8*float64(k)*float64(in.Rows+in.Cols), fmt.Sprintf("an embedding on %d axes", k)); err != nil {
		return kernelFit{}, fmt.Errorf("%w; use a smaller k", err)
	}
	summary, err := in.summarize(ctx)
	if err != nil {
		return kernelFit{}, err
	}
	weights := linalg.New[float64](in.Cols, k)
	a := kernelFit{values: make([]float64, k), embedding: linalg.New[float64](in.Rows, k)}
	a.kernelAxes = kernelAxes{shares: make([]float64, k), means: summary.Mean, weights: linalg.ToMat(weights)}
	whole := linalg.Norm(summary.Deviation) * math.Sqrt(float64(in.Rows))
	if whole == 0 {
		return a, nil
	}
	if whole > 1e154 { // the eigenvalues add up to its square
		return kernelFit{}, linalg.ErrNotFinite
	}
	svd, err := in.decompose(ctx, summary.Mean, nil, floats.Max(summary.Deviation), linalg.Rank{Count: min(k, in.Cols)})
	if err != nil {
		return kernelFit{}, err
	}
	rank := 0
	for ; rank < len(svd.Values) && svd.Values[rank] > 1e-13*whole; rank++ {
		a.values[rank] = svd.Values[rank] * svd.Values[rank]
	}
	copy(a.shares, squaredShares(svd.Values[:rank], whole))
	fixSigns(svd.Scores, svd.Axes)
	linalg.Copy(a.embedding.ColRange(0, rank), svd.Scores.ColRange(0, rank))
	linalg.Copy(weights.ColRange(0, rank), svd.Axes.ColRange(0, rank))
	return a, nil
}

// allRowsEqual says whether the input is one point, repeated.
func (in input) allRowsEqual() bool {
	for i := range in.Rows {
		if !slices.Equal(in.Row(i), in.Row(0)) {
			return false
		}
	}
	return true
}

// halfSquares turns a source of squared distances into one of inner products.
func halfSquares(squares pairwise.Source) pairwise.Source {
	return mapRows(squares, func(row []float64) { floats.Scale(-0.5, row) })
}

// mapRows returns the source whose rows are those of source after change.
func mapRows(source pairwise.Source, change func(row []float64)) pairwise.Source {
	return func(tile linalg.Dense, i, j int) {
		source(tile, i, j)
		for r := range tile.Rows {
			change(tile.Row(r))
		}
	}
}

// rulerBetween measures from rows to the fitted rows, or with nil among those.
func rulerBetween(ctx context.Context, rows *input, fitted linalg.Dense, metric Metric) (*pairwise.Ruler, error) {
	ruler, err := pairwise.NewRuler(ctx, fitted, metric)
	if err != nil || rows == nil {
		return ruler, err
	}
	return ruler.From(ctx, rows.Dense)
}

// tables shows the eigenvalues under the title, then the embedding.
func (a *kernelAxes) tables(title string, values []float64, embedding *mat.Dense, notes ...string) []labeled.Table {
	if embedding == nil {
		return nil
	}
	names := numbered("Z", 1, max(len(values), len(a.shares)))
	spectrum := labeled.Columns(title, names,
		labeled.Column{Name: locale.Text("eigenvalue"), Values: values},
		labeled.Column{Name: locale.Text("share"), Values: a.shares},
		labeled.Column{Name: locale.Text("cumulative"), Values: runningTotals(a.shares)})
	spectrum.Notes = notes
	if a.overfull {
		spectrum.Notes = append(spectrum.Notes, locale.Text("Some eigenvalues are negative, so no embedding fits exactly; the shares compare only these axes."))
	}
	for j, share := range a.shares {
		if share == 0 {
			spectrum.Notes = append(spectrum.Notes, locale.Sprintf("From %s on no eigenvalue is positive, so those columns of the embedding are 0.", names[j]))
			break
		}
	}
	return []labeled.Table{spectrum, embeddingTable(locale.Text("Embedding"), "Z", embedding)}
}

func embeddingTable(title, prefix string, embedding *mat.Dense) labeled.Table {
	return labeled.MatrixTable(title, embedding, labeled.RowNames(embedding), numbered(prefix, 1, embedding.RawMatrix().Cols))
}
