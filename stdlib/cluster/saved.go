package cluster

import (
	"context"

	"github.com/eigenbook/eigenbook/internal/intake"
	"github.com/eigenbook/eigenbook/internal/modelfile"
)

func init() { modelfile.Register("cluster.KMeans", (*KMeansResult).fields) }

func (r *KMeansResult) fields(f *modelfile.File) {
	f.Columns(&r.columns, &r.columnNames)
	f.Matrix("Centers", &r.Centers, "k", "columns")
	f.Ints("Sizes", &r.Sizes, "k")
	f.Float("Inertia", &r.Inertia)
	f.Bool("Converged", &r.Converged)
}

// Save writes the centres to a file that [Load] reads. The rows' labels are left out.
func (r *KMeansResult) Save(path string) (err error) {
	defer intake.Named("KMeans.Save", &err)
	return modelfile.Save(path, r)
}

// Load reads a result that [KMeansResult.Save] wrote.
func Load(path string) (*KMeansResult, error) { return LoadContext(context.Background(), path) }

// LoadContext is [Load] under a context.
func LoadContext(ctx context.Context, path string) (_ *KMeansResult, err error) {
	defer intake.Named("Load", &err)
	return modelfile.Load[*KMeansResult](ctx, path)
}
