package dimred

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/graph"
	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/internal/pairwise"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// IsomapOptions are the settings of [Isomap].
type IsomapOptions struct {
	// Neighbors is the number of nearest rows to which each row is joined. The
	// default is 10, or all other rows if there are fewer.
	Neighbors int
	// Radius, if set instead, joins each row to all that are no farther than this.
	Radius float64
	// Metric measures the distances between rows. The default is Euclidean. With
	// Precomputed, the input is the table of distances.
	Metric Metric
	// Paths finds the shortest paths: Fastest (the default), Dijkstra, Floyd,
	// BellmanFord or SPFA. All give the same result.
	Paths PathAlgorithm
}

// IsomapResult holds a manifold laid out flat by Isomap.
type IsomapResult struct {
	// Embedding holds the points: samples × k.
	Embedding *mat.Dense
	// Values are the eigenvalues of classical MDS on the geodesics, largest first.
	Values []float64
	// Geodesics holds the shortest path's length between every two rows.
	Geodesics *mat.Dense
	// ReconstructionError is the root mean square difference between the inner
	// products that the geodesics imply and those of the embedding.
	ReconstructionError float64

	axes         kernelAxes
	columns      columns
	neighborhood neighborhood
	fitted       linalg.Dense // unless the metric is Precomputed
}

// Isomap unrolls curved data into k dimensions. It joins each row to its
// neighbours, measures distances along that graph, and applies classical MDS
// to them. The graph must be connected. It needs 12n² bytes for n rows.
func Isomap(X mat.Matrix, k int, options *IsomapOptions) (*IsomapResult, error) {
	return IsomapContext(context.Background(), X, k, options)
}

// IsomapContext is [Isomap] under a context.
func IsomapContext(ctx context.Context, X mat.Matrix, k int, options *IsomapOptions) (_ *IsomapResult, err error) {
	defer named("Isomap", &err)
	o := orDefault(options)
	in, err := readMeasured(ctx, X, o.Metric, 2)
	if err != nil {
		return nil, err
	}
	n := in.Rows
	if err := checkComponents(k, 1, n, "the number of rows"); err != nil {
		return nil, err
	}
	near, err := o.neighborhood(n)
	if err != nil {
		return nil, err
	}
	if err := checkTableFits(squareBytes(n)+pairwise.SpectrumBytes(n, k), n, tooManyPairs); err != nil {
		return nil, err
	}
	lists, err := near.findConnected(ctx, in)
	if err != nil {
		return nil, err
	}
	if slices.Max(lists.Value) > math.MaxFloat64/float64(n) {
		return nil, linalg.ErrNotFinite
	}
	if err := checkTableFits(squareBytes(n)+graph.Bytes(len(lists.Index)), n, "use fewer Neighbors or a smaller Radius"); err != nil {
		return nil, err
	}
	geodesics, err := graph.New(n, listedEdges(lists)).ShortestPaths(ctx, graph.Algorithm(o.Paths))
	if err != nil {
		return nil, err
	}
	axes, err := geodesicProducts(geodesics).axes(ctx, n, k)
	if err != nil {
		return nil, err
	}
	r := &IsomapResult{
		Embedding: in.result(axes.embedding), Values: axes.values,
		Geodesics: labeled.Attach(linalg.ToMat(geodesics), in.rowNames, in.rowNames), ReconstructionError: axes.residual / float64(n),
		axes: axes.kernelAxes, columns: in.columns(), neighborhood: near,
	}
	if near.metric != Precomputed {
		r.fitted = linalg.Clone(in.Dense)
	}
	return r, nil
}

// neighborhood checks the options.
func (o IsomapOptions) neighborhood(rows int) (near neighborhood, err error) {
	near = neighborhood{radius: o.Radius, metric: o.Metric}
	switch {
	case o.Paths.check() != nil:
		err = o.Paths.check()
	case !(o.Radius >= 0):
		err = fmt.Errorf("the Radius is %v, but must be positive", o.Radius)
	case o.Radius == 0:
		near.count, err = neighborCount(o.Neighbors, 10, rows)
	case o.Neighbors != 0:
		err = errors.New("both Neighbors and Radius are set; set only one")
	}
	return near, err
}

func listedEdges(lists *neighbors.Lists) []graph.Edge {
	edges := make([]graph.Edge, 0, len(lists.Index))
	for i := range lists.Len() {
		index, distance := lists.Row(i)
		for e, j := range index {
			edges = append(edges, graph.Edge{From: int32(i), To: j, Length: distance[e]})
		}
	}
	return edges
}

// geodesicProducts is the table of classical MDS for the geodesics.
func geodesicProducts(geodesics linalg.Dense) innerProducts {
	unit := 1 / linalg.UnitScale(slices.Max(geodesics.Row(0))) // no path is more than twice as long
	return innerProducts{"geodesics", unit, func(tile linalg.Dense, i, j int) {
		for r := range tile.Rows {
			halfSquare(tile.Row(r), geodesics.Row(i + r)[j:], unit)
		}
	}}
}

func halfSquare(dst, lengths []float64, unit float64) {
	inverse := 1 / unit
	for j, length := range lengths[:len(dst)] {
		length *= inverse
		dst[j] = -0.5 * length * length
	}
}

// products is that table for new rows. Each enters the graph through whichever
// of its neighbours gives the shortest path.
func (r *IsomapResult) products(ctx context.Context, rows input) (pairwise.Source, error) {
	if n := len(r.axes.means); !hasShape(r.Geodesics, n, n) {
		return nil, intake.ErrChanged
	}
	geodesics, fitted := linalg.FromMat(r.Geodesics), r.fitted
	if r.neighborhood.metric == Precomputed {
		fitted = geodesics // only the size matters
	}
	lists, err := r.neighborhood.find(ctx, fitted, linalg.ToMat(rows.Dense))
	if err != nil {
		return nil, err
	}
	for i := range rows.Rows {
		if index, _ := lists.Row(i); len(index) == 0 {
			return nil, fmt.Errorf("row %d has no fitted row within the radius %v; fit with a larger Radius, or with Neighbors", i, r.neighborhood.radius)
		}
	}
	return func(tile linalg.Dense, i, j int) {
		for at := range tile.Rows {
			row := tile.Row(at)
			graph.Unreach(row)
			index, distance := lists.Row(i + at)
			for e, via := range index {
				graph.Relax(row, geodesics.Row(int(via))[j:], distance[e])
			}
			halfSquare(row, row, r.axes.unit)
		}
	}, nil
}

// Transform places new rows on the fitted manifold. With Precomputed, each row
// of X holds a new point's distances to the fitted points.
func (r *IsomapResult) Transform(X mat.Matrix) (*mat.Dense, error) {
	return r.TransformContext(context.Background(), X)
}

// TransformContext is [IsomapResult.Transform] under a context.
func (r *IsomapResult) TransformContext(ctx context.Context, X mat.Matrix) (_ *mat.Dense, err error) {
	defer named("Isomap.Transform", &err)
	fit := orDefault(r)
	rows, err := fit.columns.readMeasured(ctx, X, fit.neighborhood.metric)
	if err != nil {
		return nil, err
	}
	products, err := r.products(ctx, rows)
	if err != nil {
		return nil, err
	}
	return r.axes.place(ctx, rows, products, r.Embedding)
}

// Tables describes the result for display.
func (r *IsomapResult) Tables() []labeled.Table {
	fit := orDefault(r)
	return fit.axes.tables("Isomap", fit.Values, fit.Embedding, fit.neighborhood.note(fit.ReconstructionError))
}

// Spectrum gives display.Scree each axis's share of the sum of the eigenvalues.
func (r *IsomapResult) Spectrum() labeled.Spectrum {
	return labeled.Spectrum{Shares: orDefault(r).axes.shares}
}
