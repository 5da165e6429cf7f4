package main

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

func init() {
	register(
		kernelPCARow("kpca", fashion(10000), 2),
		kernelPCARow("kpca-factors", factors(6007, 93), 2),
		kernelPCARow("kpca-k20", fashion(3001), 20),
		kernelPCARow("kpca-wide", fashionShaped(3000, 3136), 2),
		kernelPCARow("kpca-digits", digits, 2),
		kernelPCARow("kpca-wine", wine, 2),
		mdsRow("mds", fashion(5000)),
		mdsRow("mds-digits", digits),
		mdsRow("mds-wine", wine),
		mdsTableRow("mds-table", fashion50(3001)),
		smacofRow("smacof", fashion50(2000)),
		smacofRow("smacof-roll", swissRoll(1501)),
		smacofRow("smacof-wine", wine),
		isomapRow("isomap", fashion(5000)),
		isomapRow("isomap-roll", swissRoll(4001)),
		isomapRow("isomap-small", fashion(1501)),
		lleRow("lle", fashion(5000)),
		lleRow("lle-roll", swissRoll(20011)),
		lleRow("lle-small", fashion(2003)),
		lleRow("lle-20000", fashion(20000)),
		transformRow("kpca-transform", "Kernel PCA (RBF)", "KernelPCA(2, kernel='rbf')", 1e-6, func(X mat.Matrix) (transformer, error) {
			return dimred.KernelPCA(X, 2, &dimred.KernelPCAOptions{Kernel: dimred.RBF})
		}),
		transformRow("isomap-transform", "Isomap", "Isomap(n_neighbors=10, n_jobs=-1)", 1e-6, func(X mat.Matrix) (transformer, error) {
			return dimred.Isomap(X, 2, nil)
		}),
		transformRow("lle-transform", "LLE", "LocallyLinearEmbedding(n_neighbors=12, n_jobs=-1)", 1e-4, func(X mat.Matrix) (transformer, error) {
			return dimred.LLE(X, 2, nil)
		}),
		row{
			name: "trustworthiness", title: "Trustworthiness, 10 neighbours", data: fashion(4000),
			ours: func(X *mat.Dense, _ []int) call {
				pca, err := dimred.PCA(X, 2, nil)
				return func() (any, error) {
					if err != nil {
						return nil, err
					}
					return dimred.Trustworthiness(X, pca.Embedding, 10)
				}
			},
			cell:  code{"pca, _ := dimred.PCA(X, 2, nil)", "dimred.Trustworthiness(X, pca.Embedding, 10)"},
			peers: []peer{python("scikit-learn", manifoldImports+"\nZ = PCA(2).fit_transform(X)", "trustworthiness(X, Z, n_neighbors=10)")},
		},
	)
}

const manifoldImports = `from sklearn.decomposition import PCA, KernelPCA
from sklearn.manifold import MDS, ClassicalMDS, Isomap, LocallyLinearEmbedding, trustworthiness
from sklearn.metrics import pairwise_distances`

func swissRoll(rows int) dataset {
	return fromSet(fmt.Sprint("roll", rows), fmt.Sprintf("Swiss roll %d×3", rows), func() (*datasets.Set, error) { return datasets.SwissRoll(rows, 0.05, 1) })
}

// against completes a row whose peer, a scikit-learn estimator, is also its exact reference.
func (r row) against(estimator string, tolerance float64, fit func(X *mat.Dense) (any, error)) row {
	r.ours = func(X *mat.Dense, _ []int) call { return func() (any, error) { return fit(X) } }
	r.peers = []peer{python("scikit-learn", manifoldImports, estimator+".fit_transform(X)")}
	r.quality = exact(manifoldImports, r.peers[0].timed, tolerance)
	return r
}

func kernelPCARow(name string, data dataset, k int) row {
	return row{
		name: name, title: fmt.Sprintf("Kernel PCA (RBF), k %d", k), data: data, target: 2,
		cell: code{timed: fmt.Sprintf("dimred.KernelPCA(X, %d, &dimred.KernelPCAOptions{Kernel: dimred.RBF})", k)},
	}.against(fmt.Sprintf("KernelPCA(%d, kernel='rbf', eigen_solver='arpack')", k), 1e-6, func(X *mat.Dense) (any, error) {
		return dimred.KernelPCA(X, k, &dimred.KernelPCAOptions{Kernel: dimred.RBF})
	})
}

func mdsRow(name string, data dataset) row {
	return row{
		name: name, title: "Classical MDS", data: data, target: 20, warmRows: 170,
		cell: code{timed: "dimred.MDS(X, 2, nil)"},
	}.against("ClassicalMDS()", 1e-6, func(X *mat.Dense) (any, error) { return dimred.MDS(X, 2, nil) })
}

func mdsTableRow(name string, data dataset) row {
	const setup, timed = manifoldImports + "\nD = pairwise_distances(X)", "ClassicalMDS(metric='precomputed').fit_transform(D)"
	return row{
		name: name, title: "Classical MDS from a table", data: data, target: 20,
		ours: func(X *mat.Dense, _ []int) call {
			D, _ := dimred.Distances(X, dimred.Euclidean) // MDS reports a nil table
			return func() (any, error) { return dimred.MDS(D, 2, &dimred.MDSOptions{Metric: dimred.Precomputed}) }
		},
		cell:    code{"D, _ := dimred.Distances(X, dimred.Euclidean)", "dimred.MDS(D, 2, &dimred.MDSOptions{Metric: dimred.Precomputed})"},
		peers:   []peer{python("scikit-learn", setup, timed)},
		quality: exact(setup, timed, 1e-6),
	}
}

func smacofRow(name string, data dataset) row {
	return row{
		name: name, title: "SMACOF", data: data, target: 5,
		cell: code{timed: "dimred.SMACOF(X, 2, nil)"},
	}.against("MDS(init='classical_mds')", 1e-6, func(X *mat.Dense) (any, error) { return dimred.SMACOF(X, 2, nil) })
}

func isomapRow(name string, data dataset) row {
	return row{
		name: name, title: "Isomap, 10 neighbours", data: data, target: 5,
		cell: code{timed: "dimred.Isomap(X, 2, nil)"},
	}.against("Isomap(n_neighbors=10, n_jobs=-1)", 1e-6, func(X *mat.Dense) (any, error) { return dimred.Isomap(X, 2, nil) })
}

func lleRow(name string, data dataset) row {
	return row{
		name: name, title: "LLE, 12 neighbours", data: data, target: 3,
		cell: code{timed: "dimred.LLE(X, 2, nil)"},
	}.against("LocallyLinearEmbedding(n_neighbors=12, n_jobs=-1)", 1e-4, func(X *mat.Dense) (any, error) { return dimred.LLE(X, 2, nil) })
}

type transformer interface {
	Transform(X mat.Matrix) (*mat.Dense, error)
}

// transformRow fits the first half of 6,000 images, and times placing the second.
func transformRow(name, title, estimator string, tolerance float64, fit func(X mat.Matrix) (transformer, error)) row {
	setup, timed := manifoldImports+"\nfit = "+estimator+".fit(X[:len(X)//2])", "fit.transform(X[len(X)//2:])"
	return row{
		name: name, title: title + ", Transform of half", data: fashion(6000),
		ours: func(X *mat.Dense, _ []int) call {
			rows, cols := X.Dims()
			fitted, err := fit(X.Slice(0, rows/2, 0, cols))
			return func() (any, error) {
				if err != nil {
					return nil, err
				}
				return fitted.Transform(X.Slice(rows/2, rows, 0, cols))
			}
		},
		peers:   []peer{python("scikit-learn", setup, timed)},
		quality: exact(setup, timed, tolerance),
	}
}
