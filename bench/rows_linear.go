package main

import (
	"fmt"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

func init() {
	register(
		pcaRow("pca-tall", fashion(70000), 50, 1.2),
		pcaRow("pca-wide", fashionShaped(1000, 19600), 20, 2),
		pcaRow("pca-digits", digits, 10, 1),
	)
	registerGrowth("pca", "PCA, k 10", func(X *mat.Dense, _ []int) call {
		return func() (any, error) { return dimred.PCA(X, 10, nil) }
	})
}

func pcaRow(name string, data dataset, k int, target float64) row {
	const imports = "from sklearn.decomposition import PCA"
	solve := func(solver string) string { return fmt.Sprintf("PCA(%d, svd_solver=%q).fit_transform(X)", k, solver) }
	return row{
		name: name, title: fmt.Sprintf("PCA, k %d", k), data: data, target: target,
		ours: func(X *mat.Dense, _ []int) call {
			return func() (any, error) { return dimred.PCA(X, k, nil) }
		},
		cell: code{timed: fmt.Sprintf("dimred.PCA(X, %d, nil)", k)},
		peers: []peer{
			python("scikit-learn", imports, solve("auto")),
			python("sklearnex", "from sklearnex.decomposition import PCA", solve("auto")),
			python("ARPACK", imports, solve("arpack")),
		},
		quality: exact(imports, solve("full"), 1e-6),
	}
}
