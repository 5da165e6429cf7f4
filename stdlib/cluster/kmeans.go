package cluster

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/kmeans"
	"github.com/eigenbook/eigenbook/internal/linalg"
	"github.com/eigenbook/eigenbook/internal/locale"
	"github.com/eigenbook/eigenbook/internal/memory"
	"github.com/eigenbook/eigenbook/internal/neighbors"
	"github.com/eigenbook/eigenbook/internal/parallel"
	"github.com/eigenbook/eigenbook/stdlib/labeled"
)

// KMeansOptions are the settings of [KMeans].
type KMeansOptions struct {
	// Starts is the number of random starts. The default is 10, and up to 100
	// for data so small that they cost next to nothing.
	Starts int
	// Iterations limits the steps from each start. The default is 1000.
	Iterations int
	// Seed chooses the starts.
	Seed uint64
}

// KMeansResult holds the clusters found by [KMeans].
type KMeansResult struct {
	// Labels has each row's cluster: that of the nearest centre.
	Labels []int
	// Sizes has the number of rows in each cluster.
	Sizes []int
	// Centers holds the clusters' means: k × columns.
	Centers *mat.Dense
	// Inertia is the sum of the squared distances from the rows to their centres.
	Inertia float64
	// Converged is false if the limit on iterations ended the fit.
	Converged bool

	columns               int
	columnNames, rowNames []string
}

// KMeans looks for the k centres that make the inertia least. It runs Lloyd's
// algorithm from several greedy k-means++ starts, then improves the best by
// moving its least useful centres elsewhere.
func KMeans(X mat.Matrix, k int, options *KMeansOptions) (*KMeansResult, error) {
	return KMeansContext(context.Background(), X, k, options)
}

// KMeansContext is [KMeans] under a context.
func KMeansContext(ctx context.Context, X mat.Matrix, k int, options *KMeansOptions) (_ *KMeansResult, err error) {
	defer intake.Named("KMeans", &err)
	o := orDefault(options)
	if o.Starts < 0 || o.Iterations < 0 {
		return nil, fmt.Errorf("the options give %d starts and %d iterations, but neither can be negative", o.Starts, o.Iterations)
	}
	x, names, err := intake.ReadMeasured(ctx, X, Euclidean, 1)
	if err != nil {
		return nil, err
	}
	if err := checkCount(k, x.Rows); err != nil {
		return nil, err
	}
	affordable := int(2e7 / (float64(x.Rows) * float64(k) * float64(x.Cols+4)))
	o.Starts, o.Iterations = cmp.Or(o.Starts, min(max(affordable, 10), 100)), cmp.Or(o.Iterations, 1000)
	fit, err := kmeans.Fit(ctx, x, k, kmeans.Settings(o))
	if err != nil {
		return nil, err
	}
	former, sizes := renumber(fit.Labels, k)
	return &KMeansResult{
		Labels: fit.Labels, Sizes: sizes, Centers: labeled.Attach(linalg.ToMat(gather(fit.Centers, former)), nil, names),
		Inertia: fit.Inertia, Converged: fit.Converged, columns: x.Cols, columnNames: names, rowNames: labeled.RowNames(X),
	}, nil
}

// readNew checks new rows against the fitted ones.
func (r *KMeansResult) readNew(ctx context.Context, X mat.Matrix) (linalg.Dense, error) {
	if r == nil || r.Centers == nil || r.Centers.IsEmpty() {
		return linalg.Dense{}, intake.ErrNotFitted
	}
	if r.Centers.RawMatrix().Cols != r.columns {
		return linalg.Dense{}, intake.ErrChanged
	}
	x, names, err := intake.ReadMeasured(ctx, X, Euclidean, 1)
	if err != nil {
		return x, err
	}
	return x, intake.MatchColumns(x.Cols, names, r.columns, r.columnNames)
}

// Predict returns the cluster whose centre is nearest to each row.
func (r *KMeansResult) Predict(X mat.Matrix) ([]int, error) {
	return r.PredictContext(context.Background(), X)
}

// PredictContext is [KMeansResult.Predict] under a context.
func (r *KMeansResult) PredictContext(ctx context.Context, X mat.Matrix) (_ []int, err error) {
	defer intake.Named("KMeans.Predict", &err)
	x, err := r.readNew(ctx, X)
	if err != nil {
		return nil, err
	}
	labels, _, err := kmeans.Nearest(ctx, x, linalg.FromMat(r.Centers))
	return labels, err
}

// Transform returns each row's distance to each centre: rows × k.
func (r *KMeansResult) Transform(X mat.Matrix) (*mat.Dense, error) {
	return r.TransformContext(context.Background(), X)
}

// TransformContext is [KMeansResult.Transform] under a context.
func (r *KMeansResult) TransformContext(ctx context.Context, X mat.Matrix) (_ *mat.Dense, err error) {
	defer intake.Named("KMeans.Transform", &err)
	x, err := r.readNew(ctx, X)
	if err != nil {
		return nil, err
	}
	centers := linalg.FromMat(r.Centers)
	if err := memory.Check(8*float64(x.Rows)*float64(centers.Rows), "the table of distances to the centres"); err != nil {
		return nil, err
	}
	distances := linalg.New[float64](x.Rows, centers.Rows)
	err = parallel.For(ctx, x.Rows, parallel.Grain(len(centers.Data)), func(lo, hi int) {
		for i := lo; i < hi; i++ {
			for c := range centers.Rows {
				distances.Set(i, c, Euclidean.Distance(x.Row(i), centers.Row(c)))
			}
		}
	})
	if err != nil {
		return nil, err
	}
	if !(floats.Max(distances.Data) <= math.MaxFloat64) {
		return nil, neighbors.ErrOverflow
	}
	return labeled.Attach(linalg.ToMat(distances), labeled.RowNames(X), nil), nil
}

// Tables describes the result for display.
func (r *KMeansResult) Tables() []labeled.Table {
	fit := orDefault(r)
	tables := partitionTables(locale.Text("K-means clusters"), locale.Sprintf("Inertia: %.6g.", fit.Inertia), fit.Labels, fit.Sizes, fit.rowNames)
	if tables == nil || fit.Centers == nil {
		return nil
	}
	if !fit.Converged {
		tables[0].Notes = append(tables[0].Notes, locale.Text("The centres were still moving: raise Iterations."))
	}
	return slices.Insert(tables, 1, labeled.MatrixTable(locale.Text("Centres"), fit.Centers, clusterNames(len(fit.Sizes)), fit.columnNames))
}
