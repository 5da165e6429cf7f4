package dimred

import (
	"cmp"

	"github.com/eigenbook/eigenbook/internal/modelfile"
)

// The files of the scaler and the linear methods hold nothing of any one row.

func init() {
	modelfile.Register("dimred.Scaler", (*ScalerTransformer).fields)
	modelfile.Register("dimred.PCA", (*PCAResult).fields)
	modelfile.Register("dimred.SVD", (*SVDResult).fields)
	modelfile.Register("dimred.LDA", (*LDAResult).fields)
	modelfile.Register("dimred.FactorAnalysis", (*FactorResult).fields)
	modelfile.Register("dimred.Stream", (*Stream).fields)
}

// Save writes the scaler, without Scaled, to a file for [Load].
func (s *Scaler) Save(path string) error { return save(path, &ScalerTransformer{s}) }

func (t *ScalerTransformer) fields(f *modelfile.File) {
	t.Scaler = cmp.Or(t.Scaler, new(Scaler))
	t.columns.fields(f)
	f.Floats("Mean", &t.Mean, "columns")
	f.Floats("Scale", &t.Scale, "columns")
}

// Save writes the result, without Embedding, to a file for [Load].
func (r *PCAResult) Save(path string) error { return save(path, r) }

func (r *PCAResult) fields(f *modelfile.File) {
	r.columns.fields(f)
	f.Int("rows", &r.rows)
	f.Matrix("Components", &r.Components, "columns", "components")
	f.Floats("Values", &r.Values, "values")
	f.Floats("Ratios", &r.Ratios, "values")
	f.Matrix("Loadings", &r.Loadings, "columns", "components")
	f.Floats("Mean", &r.Mean, "columns")
	f.Optional().Floats("Scale", &r.Scale, "columns")
}

// Save writes the result, without Embedding and U, to a file for [Load].
func (r *SVDResult) Save(path string) error { return save(path, r) }

func (r *SVDResult) fields(f *modelfile.File) {
	r.columns.fields(f)
	f.Int("rows", &r.rows)
	f.Matrix("V", &r.V, "columns", "components")
	f.Floats("Values", &r.Values, "values")
	f.Floats("Ratios", &r.Ratios, "values")
}

// Save writes the result, without Embedding, to a file for [Load].
func (r *LDAResult) Save(path string) error { return save(path, r) }

func (r *LDAResult) fields(f *modelfile.File) {
	r.columns.fields(f)
	f.Int("rows", &r.rows)
	f.Matrix("Components", &r.Components, "columns", "components")
	f.Floats("Values", &r.Values, "values")
	f.Floats("Ratios", &r.Ratios, "values")
	f.Floats("Mean", &r.Mean, "columns")
	f.Matrix("ClassMeans", &r.ClassMeans, "classes", "columns")
	f.Floats("Priors", &r.Priors, "classes")
	f.Int("Rank", &r.Rank)
	f.Float("shrinkage", &r.options.Shrinkage)
	f.Int("pca", &r.options.PCA)
	f.Matrix("class_weights", &r.classifier.weights, "columns", "classes")
	f.Floats("class_intercepts", &r.classifier.intercepts, "classes")
	if f.Classes(&r.classifier.classes); f.Loaded() {
		r.Classes, r.ClassNames = r.classifier.classes.Lists()
	}
}

// Save writes the result, without Embedding, to a file for [Load].
func (r *FactorResult) Save(path string) error { return save(path, r) }

func (r *FactorResult) fields(f *modelfile.File) {
	r.columns.fields(f)
	f.Matrix("Loadings", &r.Loadings, "columns", "factors")
	f.Matrix("Structure", &r.Structure, "columns", "factors")
	f.Matrix("FactorCorrelations", &r.FactorCorrelations, "factors", "factors")
	f.Matrix("Weights", &r.Weights, "columns", "factors")
	f.Floats("Communalities", &r.Communalities, "columns")
	f.Floats("Uniquenesses", &r.Uniquenesses, "columns")
	f.Floats("Contributions", &r.Contributions, "factors")
	f.Floats("Ratios", &r.Ratios, "factors")
	f.Floats("Extracted", &r.Extracted, "factors")
	f.Floats("Values", &r.Values, "values")
	f.Optional().Floats("Thresholds", &r.Thresholds, "thresholds")
	f.Require("Thresholds", len(r.Thresholds) <= len(r.Values))
	f.Floats("Mean", &r.Mean, "columns")
	f.Floats("Scale", &r.Scale, "columns")
	f.Float("ChiSquare", &r.ChiSquare)
	f.Float("DF", &r.DF)
	f.Float("P", &r.P)
	f.Float("RMSEA", &r.RMSEA)
	f.Float("TLI", &r.TLI)
	f.Optional().Ints("Heywood", &r.Heywood, "Heywood cases")
	f.Int("Iterations", &r.Iterations)
	f.Bool("Converged", &r.Converged)
	f.Optional().Strings("Warnings", &r.Warnings, "warnings")
	f.Float("total_variance", &r.total)
	modelfile.Choice(f, "extraction", &r.options.Extraction)
	modelfile.Choice(f, "rotation", &r.options.Rotation)
	f.Bool("unnormalized", &r.options.Unnormalized)
}

// Save writes the stream's summary to a file for [LoadStream], so that streams
// filled on several machines can be merged.
func (s *Stream) Save(path string) error { return save(path, s) }

func (s *Stream) fields(f *modelfile.File) {
	if f.Int("rows", &s.rows); s.rows == 0 {
		return
	}
	s.columns.fields(f)
	f.Floats("origin", &s.origin, "columns")
	f.Floats("offset", &s.offset, "columns")
	f.Dense("scatter", &s.scatter, "columns", "columns")
	f.Floats("size", &s.size, "columns")
	f.Require("rows", s.rows > 0 && s.rows < 1<<53)
}
