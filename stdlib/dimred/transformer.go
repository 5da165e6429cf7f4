package dimred

import (
	"context"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/modelfile"
)

// Transformer is a fitted model that can place new rows, and be kept in a file.
// Every result that has Transform is one.
//
// Transform reads the result's exported fields, so it follows changes to them.
// Where a row lands does not depend on the other rows of X. Several goroutines
// may use one Transformer at once.
type Transformer interface {
	Transform(X mat.Matrix) (*mat.Dense, error)
	TransformContext(ctx context.Context, X mat.Matrix) (*mat.Dense, error)
	// Save writes the model to a file for [Load], which NumPy's np.load opens too.
	// The old file stays untouched until the new one is complete.
	Save(path string) error
}

// Load reads a model that Save wrote. It gives the same bits as the original.
// For its fields, assert its type, as in model.(*dimred.PCAResult). A scaler comes
// as a [ScalerTransformer].
func Load(path string) (Transformer, error) { return LoadContext(context.Background(), path) }

// LoadContext is [Load] under a context.
func LoadContext(ctx context.Context, path string) (_ Transformer, err error) {
	defer named("Load", &err)
	return modelfile.Load[Transformer](ctx, path)
}

// LoadStream reads a stream that [Stream.Save] wrote, to be added to or merged.
func LoadStream(path string) (*Stream, error) { return LoadStreamContext(context.Background(), path) }

// LoadStreamContext is [LoadStream] under a context.
func LoadStreamContext(ctx context.Context, path string) (_ *Stream, err error) {
	defer named("LoadStream", &err)
	return modelfile.Load[*Stream](ctx, path)
}

func save[Model any](path string, model *Model) (err error) {
	defer named("Save", &err)
	return modelfile.Save(path, model)
}

func (c *columns) fields(f *modelfile.File) { f.Columns(&c.count, &c.names) }
