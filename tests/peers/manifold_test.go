package peers

import (
	"fmt"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

// holdOut splits off the last 77 rows of a matrix, for Transform.
func holdOut(all *mat.Dense) arrays {
	rows, cols := all.Dims()
	return arrays{"X": mat.DenseCopyOf(all.Slice(0, rows-77, 0, cols)), "new": mat.DenseCopyOf(all.Slice(rows-77, rows, 0, cols))}
}

func number(x float64) *mat.Dense { return column([]float64{x}) }

func TestKernelPCA(t *testing.T) {
	data := holdOut(correlated(11, 1200, 23))
	for name, kernel := range map[string]dimred.Kernel{"linear": dimred.Linear, "poly": dimred.Polynomial, "rbf": dimred.RBF, "sigmoid": dimred.Sigmoid, "cosine": dimred.CosineKernel} {
		want := python(t, data, fmt.Sprintf(`
from sklearn.decomposition import KernelPCA
fit = KernelPCA(6, kernel=%q, gamma=0.004, coef0=0.3)
out.update(Z=fit.fit_transform(X), new=fit.transform(new), values=fit.eigenvalues_)`, name))
		got := must(dimred.KernelPCA(data["X"], 6, &dimred.KernelPCAOptions{Kernel: kernel, Gamma: 0.004, Coef0: 0.3}))
		agreeUpToSign(t, name, got.Embedding, want["Z"], 1e-6)
		agreeUpToSign(t, name+" Transform", must(got.Transform(data["new"])), want["new"], 1e-6)
		agree(t, name+" values", column(got.Values), want["values"], 1e-6)
	}
}

func TestMDSAndSMACOF(t *testing.T) {
	X := correlated(12, 1003, 19)
	for name, metric := range map[string]dimred.Metric{"euclidean": dimred.Euclidean, "manhattan": dimred.Manhattan, "cosine": dimred.Cosine} {
		want := python(t, arrays{"X": X}, fmt.Sprintf(`
from sklearn.manifold import ClassicalMDS, MDS
classical, smacof = ClassicalMDS(3, metric=%[1]q), MDS(3, metric=%[1]q, init="classical_mds", max_iter=40)
out.update(classical=classical.fit_transform(X), values=classical.eigenvalues_)
out.update(smacof=smacof.fit_transform(X, init=out["classical"]), stress=smacof.stress_)`, name))
		classical := must(dimred.MDS(X, 3, &dimred.MDSOptions{Metric: metric}))
		agreeUpToSign(t, name+" MDS", classical.Embedding, want["classical"], 1e-6)
		agree(t, name+" values", column(classical.Values), want["values"], 1e-6)
		smacof := must(dimred.SMACOF(X, 3, &dimred.SMACOFOptions{Metric: metric, Iterations: 40}))
		agreeUpToSign(t, name+" SMACOF", smacof.Embedding, want["smacof"], 1e-6)
		agree(t, name+" stress", number(smacof.Stress), want["stress"], 1e-6)
	}
}

func TestIsomap(t *testing.T) {
	curve, cloud := holdOut(must(datasets.SCurve(1300, 0.02, 5)).X.Dense), holdOut(correlated(13, 1100, 41))
	for settings, c := range map[string]struct {
		data    arrays
		options dimred.IsomapOptions
	}{
		"n_neighbors=8":                     {cloud, dimred.IsomapOptions{Neighbors: 8}},
		"n_neighbors=9, metric='manhattan'": {cloud, dimred.IsomapOptions{Neighbors: 9, Metric: dimred.Manhattan}},
		"n_neighbors=None, radius=0.4":      {curve, dimred.IsomapOptions{Radius: 0.4}},
	} {
		want := python(t, c.data, `
from sklearn.manifold import Isomap
fit = Isomap(n_components=3, `+settings+`)
out.update(Z=fit.fit_transform(X), new=fit.transform(new), paths=fit.dist_matrix_[:, :50], error=fit.reconstruction_error())`)
		got := must(dimred.Isomap(c.data["X"], 3, &c.options))
		agreeUpToSign(t, settings, got.Embedding, want["Z"], 1e-6)
		agreeUpToSign(t, settings+": Transform", must(got.Transform(c.data["new"])), want["new"], 1e-6)
		agree(t, settings+": geodesics", got.Geodesics.Slice(0, got.Geodesics.RawMatrix().Rows, 0, 50), want["paths"], 1e-9)
		agree(t, settings+": error", number(got.ReconstructionError), want["error"], 1e-6)
	}
}

func TestLLE(t *testing.T) {
	for name, all := range map[string]*mat.Dense{"S curve": must(datasets.SCurve(1500, 0.02, 6)).X.Dense, "cloud": correlated(14, 1200, 41)} {
		data := holdOut(all)
		want := python(t, data, `
from sklearn.manifold import LocallyLinearEmbedding
fit = LocallyLinearEmbedding(n_components=3, n_neighbors=14, reg=0.002, eigen_solver="dense")
out.update(Z=fit.fit_transform(X), new=fit.transform(new), error=fit.reconstruction_error_)`)
		got := must(dimred.LLE(data["X"], 3, &dimred.LLEOptions{Neighbors: 14, Regularization: 0.002}))
		agreeUpToSign(t, name, got.Embedding, want["Z"], 1e-4)
		agreeUpToSign(t, name+" Transform", must(got.Transform(data["new"])), want["new"], 1e-4)
		agree(t, name+" error", number(got.ReconstructionError), want["error"], 1e-4)
	}
}

func TestMeasures(t *testing.T) {
	X := correlated(15, 1111, 30)
	Z, labels := mat.DenseCopyOf(X.Slice(0, 1111, 0, 2)), make([]int, 1111)
	for i := range labels {
		labels[i] = int(X.At(i, 2))
	}
	want := python(t, arrays{"X": X, "Z": Z, "y": column(labels)}, `
from sklearn.linear_model import LinearRegression
from sklearn.manifold import trustworthiness
from sklearn.metrics import mean_squared_error
from sklearn.neighbors import KNeighborsClassifier
out.update(trust=trustworthiness(X, Z, n_neighbors=7), continuity=trustworthiness(Z, X, n_neighbors=7))
out.update(accuracy=KNeighborsClassifier(6).fit(Z, y).score(None, y))
out.update(error=mean_squared_error(X, LinearRegression().fit(Z, X).predict(Z)))`)
	for name, got := range map[string]float64{
		"trust": must(dimred.Trustworthiness(X, Z, 7)), "continuity": must(dimred.Continuity(X, Z, 7)),
		"accuracy": must(dimred.NeighborAccuracy(Z, labels, 6)), "error": must(dimred.ReconstructionError(X, must(dimred.Reconstruct(X, Z)))),
	} {
		agree(t, name, number(got), want[name], 1e-12)
	}
}
