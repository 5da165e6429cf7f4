package dimred

import (
	"cmp"

	"github.com/eigenbook/eigenbook/internal/affinity"
	"github.com/eigenbook/eigenbook/internal/modelfile"
)

// These methods place a new row among the fitted ones, so their files hold those too.

func init() {
	modelfile.Register("dimred.KernelPCA", (*KernelPCAResult).fields)
	modelfile.Register("dimred.MDS", (*MDSResult).fields)
	modelfile.Register("dimred.Isomap", (*IsomapResult).fields)
	modelfile.Register("dimred.LLE", (*LLEResult).fields)
	modelfile.Register("dimred.TSNE", (*TSNEResult).fields)
	modelfile.Register("dimred.UMAP", (*UMAPResult).fields)
}

// pointsIn is the size that counts the fitted points. A given table has a column for each.
func pointsIn(givenTable bool) string {
	if givenTable {
		return "columns"
	}
	return "rows"
}

func (a *kernelAxes) fields(f *modelfile.File, points string, linear bool) {
	f.Floats("shares", &a.shares, "components")
	f.Bool("overfull", &a.overfull)
	if linear {
		f.Floats("means", &a.means, "columns")
		f.Matrix("weights", &a.weights, "columns", "components")
		return
	}
	f.Floats("means", &a.means, points)
	f.Floats("gains", &a.gains, "components")
	f.Float("unit", &a.unit)
}

// Save writes the result to a file for [Load]. With the Polynomial, RBF and
// Sigmoid kernels, that includes the fitted rows.
func (r *KernelPCAResult) Save(path string) error { return save(path, r) }

func (r *KernelPCAResult) fields(f *modelfile.File) {
	r.columns.fields(f)
	modelfile.Choice(f, "kernel", &r.options.Kernel)
	f.Float("gamma", &r.options.Gamma)
	f.Int("degree", &r.options.Degree)
	f.Float("coef0", &r.options.Coef0)
	points := pointsIn(r.options.Kernel == PrecomputedKernel)
	f.Matrix("Embedding", &r.Embedding, points, "components")
	f.Floats("Values", &r.Values, "components")
	r.axes.fields(f, points, r.options.isLinear())
	if r.options.needsRows() {
		f.Dense("fitted", &r.fitted, "rows", "columns")
	}
}

// Save writes the result to a file for [Load]. With the Cosine and Manhattan
// metrics, that includes the fitted rows.
func (r *MDSResult) Save(path string) error { return save(path, r) }

func (r *MDSResult) fields(f *modelfile.File) {
	r.columns.fields(f)
	modelfile.Choice(f, "metric", &r.metric)
	points := pointsIn(r.metric == Precomputed)
	f.Matrix("Embedding", &r.Embedding, points, "components")
	f.Floats("Values", &r.Values, "components")
	r.axes.fields(f, points, r.metric == Euclidean)
	if r.metric == Cosine || r.metric == Manhattan {
		f.Dense("fitted", &r.fitted, "rows", "columns")
	}
}

// Save writes the result, the fitted rows and the geodesics to a file for [Load].
func (r *IsomapResult) Save(path string) error { return save(path, r) }

func (r *IsomapResult) fields(f *modelfile.File) {
	r.columns.fields(f)
	modelfile.Choice(f, "metric", &r.neighborhood.metric)
	f.Int("neighbors", &r.neighborhood.count)
	f.Float("radius", &r.neighborhood.radius)
	points := pointsIn(r.neighborhood.metric == Precomputed)
	f.Matrix("Embedding", &r.Embedding, points, "components")
	f.Floats("Values", &r.Values, "components")
	f.Matrix("Geodesics", &r.Geodesics, points, points)
	f.Float("ReconstructionError", &r.ReconstructionError)
	r.axes.fields(f, points, false)
	if r.neighborhood.metric != Precomputed {
		f.Dense("fitted", &r.fitted, "rows", "columns")
	}
}

// Save writes the result and the fitted rows to a file for [Load].
func (r *LLEResult) Save(path string) error { return save(path, r) }

func (r *LLEResult) fields(f *modelfile.File) {
	r.columns.fields(f)
	f.Int("neighbors", &r.neighborhood.count)
	f.Require("neighbors", r.neighborhood.count > 0)
	f.Float("regularization", &r.regularization)
	f.Matrix("Embedding", &r.Embedding, "rows", "components")
	f.Floats("Values", &r.Values, "components")
	f.Float("ReconstructionError", &r.ReconstructionError)
	f.Dense("fitted", &r.fitted, "rows", "columns")
}

// fields returns the size that counts the fitted points.
func (a *atlas) fields(f *modelfile.File) (points string) {
	a.columns.fields(f)
	modelfile.Choice(f, "metric", &a.metric)
	f.Int("seed", &a.seed)
	if a.metric != Precomputed {
		f.Samples("fitted", &a.rows, "rows", "columns")
	}
	if f.Loaded() {
		a.makeIndex()
	}
	return pointsIn(a.metric == Precomputed)
}

func affinityFields(f *modelfile.File, name string, a **Affinities, points string) {
	graph := cmp.Or(orDefault(*a).graph, new(affinity.Graph))
	if modelfile.Compressed(f, name, graph, points, points); f.Loaded() {
		*a = &Affinities{graph}
	}
}

// Save writes the result and the fitted rows to a file for [Load].
func (r *TSNEResult) Save(path string) error { return save(path, r) }

func (r *TSNEResult) fields(f *modelfile.File) {
	points := r.atlas.fields(f)
	f.Matrix("Embedding", &r.Embedding, points, "components")
	affinityFields(f, "P", &r.P, points)
	f.Floats("Sigma", &r.Sigma, points)
	f.Float("Perplexity", &r.Perplexity)
	f.Float("KL", &r.KL)
	f.Floats("History", &r.History, "steps")
	f.Floats("Steps", &r.Steps, "steps")
}

// Save writes the result and the fitted rows to a file for [Load].
func (r *UMAPResult) Save(path string) error { return save(path, r) }

func (r *UMAPResult) fields(f *modelfile.File) {
	points := r.atlas.fields(f)
	f.Matrix("Embedding", &r.Embedding, points, "components")
	affinityFields(f, "Graph", &r.Graph, points)
	f.Floats("Rho", &r.Rho, points)
	f.Floats("Sigma", &r.Sigma, points)
	f.Float("A", &r.A)
	f.Float("B", &r.B)
	f.Int("Neighbors", &r.Neighbors)
	f.Float("learning_rate", &r.learningRate)
	f.Int("negatives", &r.negatives)
	f.Require("negatives", r.negatives > 0 && r.negatives <= mostNegatives)
}
