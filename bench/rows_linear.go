package main

import (
	"fmt"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

func init() {
	register(
		pcaRow("pca-tall", fashion(70000), 50, 2),
		pcaSingleRow(),
		pcaRow("pca-wide", fashionShaped(1000, 19600), 20, 2),
		pcaRow("pca-wine", wine, 2, 1),
		pcaRow("pca-digits", digits, 10, 1),
		pcaRow("pca-awkward", factors(100003, 371), 7, 2),
		pcaRow("pca-square", factors(5003, 3001), 10, 2),
		pcaRow("pca-narrow", fashion50(700000), 2, 2),
		pcaRow("pca-many", fashionShaped(6000, 3136), 100, 2),
		pcaViewRow(),
		pcaTransformRow(),
		streamRow(),
		svdRow("svd", fashion(70000), 50),
		svdRow("svd-digits", digits, 10),
		svdRow("svd-square", factors(5003, 3001), 10),
		svdRow("svd-many", fashionShaped(6000, 3136), 100),
		varimaxRow("varimax", factors(3000, 2000)),
		ldaRow("lda", fashion(70000)),
		ldaRow("lda-wine", wine),
		ldaRow("lda-awkward", factors(100003, 371)),
	)
	registerGrowth("pca", "PCA, k 10", func(X *mat.Dense, _ []int) call {
		return func() (any, error) { return dimred.PCA(X, 10, nil) }
	})
}

const (
	importPCA      = "from sklearn.decomposition import PCA\n"
	importIntelPCA = "from sklearnex.decomposition import PCA\n"
)

// exactPCA is the quality of the scores of the Python expression data.
func exactPCA(data string, k int) []measure {
	return exact(importPCA, fmt.Sprintf("PCA(%d, svd_solver='arpack').fit_transform(%s)", k, data), 1e-6)
}

func pcaRow(name string, data dataset, k int, target float64) row {
	fit := fmt.Sprintf("PCA(%d).fit_transform(X)", k)
	return row{
		name: name, title: fmt.Sprintf("PCA, k %d", k), data: data, target: target,
		ours: func(X *mat.Dense, _ []int) call {
			return func() (any, error) { return dimred.PCA(X, k, nil) }
		},
		cell: code{timed: fmt.Sprintf("dimred.PCA(X, %d, nil)", k)},
		peers: []peer{
			python("scikit-learn", importPCA, fit),
			python("sklearnex", importIntelPCA, fit),
			python("ARPACK", importPCA, fmt.Sprintf("PCA(%d, svd_solver='arpack').fit_transform(X)", k)),
		},
		contenders: 2, quality: exactPCA("X", k),
	}
}

// pcaSingleRow lets the peer work in single precision, where we still keep 1e-6.
func pcaSingleRow() row {
	r := pcaRow("pca-tall-float32", fashion(70000), 50, 1)
	r.title += ", the peer on float32 rows"
	r.peers, r.contenders = []peer{python("scikit-learn", importPCA+"F = X.astype(np.float32)", "PCA(50).fit_transform(F)")}, 1
	return r
}

func varimaxRow(name string, data dataset) row {
	return row{
		name: name, title: "Factor analysis with varimax, k 0", data: data,
		ours: func(X *mat.Dense, _ []int) call {
			return func() (any, error) {
				return dimred.FactorAnalysis(X, 0, &dimred.FactorOptions{Rotation: dimred.Varimax})
			}
		},
		cell: code{timed: "dimred.FactorAnalysis(X, 0, &dimred.FactorOptions{Rotation: dimred.Varimax})"},
	}
}

func pcaViewRow() row {
	const window = "X[3:69990, 5:778]"
	return row{
		name: "pca-view", title: "PCA, k 50, of a 69987×773 view", data: fashion(70000), target: 2,
		ours: func(X *mat.Dense, _ []int) call {
			return func() (any, error) { return dimred.PCA(X.Slice(3, 69990, 5, 778), 50, nil) }
		},
		cell:    code{timed: "dimred.PCA(X.Slice(3, 69990, 5, 778), 50, nil)"},
		peers:   []peer{python("scikit-learn", importPCA, "PCA(50).fit_transform("+window+")")},
		quality: exactPCA(window, 50),
	}
}

func pcaTransformRow() row {
	const fit = "pca = PCA(50).fit(X)"
	return row{
		name: "pca-transform", title: "PCA Transform, k 50", data: fashion(70000),
		ours: func(X *mat.Dense, _ []int) call {
			pca, _ := dimred.PCA(X, 50, nil) // after a failure, Transform fails too
			return func() (any, error) { return pca.Transform(X) }
		},
		cell:       code{"pca, _ := dimred.PCA(X, 50, nil)", "pca.Transform(X)"},
		peers:      []peer{python("scikit-learn", importPCA+fit, "pca.transform(X)"), python("sklearnex", importIntelPCA+fit, "pca.transform(X)")},
		contenders: 2, quality: exactPCA("X", 50),
	}
}

func streamRow() row {
	const block = 5000
	return row{
		name: "pca-stream", title: "Streamed PCA, k 50, in blocks of 5,000", data: fashion(20000), target: 2,
		ours: func(X *mat.Dense, _ []int) call {
			return func() (any, error) {
				var stream dimred.Stream
				rows, cols := X.Dims()
				for first := 0; first < rows; first += block {
					if err := stream.Add(X.Slice(first, min(first+block, rows), 0, cols)); err != nil {
						return nil, err
					}
				}
				pca, err := stream.PCA(50, nil)
				if err != nil {
					return nil, err
				}
				return pca.Transform(X)
			}
		},
		peers: []peer{python("scikit-learn", "from sklearn.decomposition import IncrementalPCA",
			fmt.Sprintf("IncrementalPCA(50, batch_size=%d).fit_transform(X)", block))},
		quality: exactPCA("X", 50), warmRows: 1000,
	}
}

func svdRow(name string, data dataset, k int) row {
	const imports = "from sklearn.decomposition import TruncatedSVD"
	solve := func(algorithm string) string {
		return fmt.Sprintf("TruncatedSVD(%d, algorithm=%q).fit_transform(X)", k, algorithm)
	}
	return row{
		name: name, title: fmt.Sprintf("Truncated SVD, k %d", k), data: data, target: 2,
		ours: func(X *mat.Dense, _ []int) call {
			return func() (any, error) { return dimred.SVD(X, k, nil) }
		},
		cell:    code{timed: fmt.Sprintf("dimred.SVD(X, %d, nil)", k)},
		peers:   []peer{python("scikit-learn randomized", imports, solve("randomized")), python("ARPACK", imports, solve("arpack"))},
		quality: exact(imports, solve("arpack"), 1e-6),
	}
}

func ldaRow(name string, data dataset) row {
	const imports = "from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA"
	quality := exact(imports, "LDA().fit_transform(X, y)", 1e-6)
	// The eigen solver leaves its scores uncentred.
	quality[0].expression = strings.Replace(quality[0].expression, "error(Z,", "error(Z - Z.mean(0),", 1)
	return row{
		name: name, title: "LDA", data: data, target: 3,
		ours: func(X *mat.Dense, y []int) call {
			return func() (any, error) { return dimred.LDA(X, y, 0, nil) }
		},
		cell: code{timed: "dimred.LDA(X, y, 0, nil)"},
		peers: []peer{
			python("scikit-learn eigen", imports, "LDA(solver='eigen').fit_transform(X, y)"),
			python("svd", imports, "LDA().fit_transform(X, y)"),
		},
		quality: quality,
	}
}
