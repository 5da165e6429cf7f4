package main

import (
	"fmt"
	"math/rand/v2"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

func init() {
	register(
		tsneRow("tsne-wine", wine),
		tsneRow("tsne-digits", digits),
		tsneRow("tsne-2500", fashion50(2500)),
		tsneRow("tsne-10000", fashion50(10000)),
		tsneRow("tsne-factors", factors(6001, 101)),
		tsneRow("tsne-70000", fashion50(70000)),
		tsneRow("tsne-16000", factors(16000, 40)),
		umapRow("umap-wine", wine, 10, 0),
		umapRow("umap-digits", digits, 10, 0),
		umapRow("umap-2500", fashion(2500), 10, 500),
		umapRow("umap-10000", fashion(10000), 10, umapSearchRows),
		umapRow("umap-factors", factors(6001, 101), 10, umapSearchRows),
		umapRow("umap-26000", fashion(26000), 10, umapSearchRows),
		umapRow("umap-noise", noise(120000, 96), 5, umapSearchRows),
		umapRow("umap-70000", fashion(70000), 10, umapSearchRows),
		umapTransformRow(),
		umapOneRow(),
	)
	registerGrowth("tsne", "t-SNE", fitTSNE)
	registerGrowth("umap", "UMAP", fitUMAP)
	for _, data := range []dataset{fashion50(100_000), fashion50(1_000_000), factors(100_000, 50), factors(1_000_000, 50)} {
		pca := pcaRow("million-pca-"+data.name, data, 2, 0)
		pca.peers, pca.quality = nil, nil
		register(pca,
			row{name: "million-tsne-" + data.name, title: "t-SNE", data: data, ours: fitTSNE, cell: code{timed: "dimred.TSNE(X, 2, nil)"}, warmRows: 1000},
			row{name: "million-umap-" + data.name, title: "UMAP", data: data, ours: fitUMAP, cell: code{timed: "dimred.UMAP(X, 2, nil)"}, warmRows: 1000},
		)
	}
}

// noise has no structure for a search to use. A row's class is the sign of its first column.
func noise(rows, cols int) dataset {
	return dataset{fmt.Sprintf("noise%dx%d", rows, cols), fmt.Sprintf("noise %d×%d", rows, cols), func() (*mat.Dense, []int, error) {
		X, y, random := mat.NewDense(rows, cols, nil), make([]int, rows), rand.New(rand.NewPCG(3, 3))
		X.Apply(func(int, int, float64) float64 { return random.NormFloat64() }, X)
		for i := range y {
			if X.At(i, 0) > 0 {
				y[i] = 1
			}
		}
		return X, y, nil
	}}
}

// umapSearchRows are enough to make umap-learn compile its approximate search.
const umapSearchRows = 4200

const importUMAP = "from umap import UMAP"

func fitTSNE(X *mat.Dense, _ []int) call {
	return func() (any, error) { return dimred.TSNE(X, 2, nil) }
}

func fitUMAP(X *mat.Dense, _ []int) call {
	return func() (any, error) { return dimred.UMAP(X, 2, nil) }
}

func tsneRow(name string, data dataset) row {
	return row{
		name: name, title: "t-SNE", data: data, target: 8, warmRows: 178,
		ours: fitTSNE, cell: code{timed: "dimred.TSNE(X, 2, nil)"},
		peers: []peer{
			python("sklearnex", "from sklearnex.manifold import TSNE", "TSNE(n_jobs=-1, random_state=0).fit_transform(X)"),
			python("openTSNE", "from openTSNE import TSNE", "TSNE(n_jobs=-1, random_state=0).fit(X)"),
		},
		quality: neighborhoods,
	}
}

// umapRow gives umap-learn no seed, which would hold it to one thread.
func umapRow(name string, data dataset, target float64, warmRows int) row {
	return row{
		name: name, title: "UMAP", data: data, target: target, warmRows: warmRows,
		ours: fitUMAP, cell: code{timed: "dimred.UMAP(X, 2, nil)"},
		peers:   []peer{python("umap-learn", importUMAP, "UMAP().fit_transform(X)")},
		quality: neighborhoods,
	}
}

// umapTransformRow fits the first half of the rows, and times placing all of them.
func umapTransformRow() row {
	return row{
		name: "umap-transform", title: "UMAP Transform", data: fashion50(10000), target: 3,
		ours: func(X *mat.Dense, _ []int) call {
			umap, fitErr := dimred.UMAP(X.Slice(0, 5000, 0, 50), 2, nil)
			return func() (any, error) {
				if fitErr != nil {
					return nil, fitErr
				}
				return umap.Transform(X)
			}
		},
		cell:    code{setup: "umap, err := dimred.UMAP(X.Slice(0, 5000, 0, 50), 2, nil)", timed: "umap.Transform(X)"},
		peers:   []peer{python("umap-learn", importUMAP+"\numap = UMAP().fit(X[:5000])", "umap.transform(X)")},
		quality: neighborhoods,
	}
}

// umapOneRow times placing a single row, as a service would.
func umapOneRow() row {
	const fit, place = "dimred.UMAP(X.Slice(1, 10000, 0, 784), 2, nil)", "umap.Transform(X.Slice(0, 1, 0, 784))"
	return row{
		name: "umap-transform-one", title: "UMAP Transform of one row", data: fashion(10000), target: 2,
		ours: func(X *mat.Dense, _ []int) call {
			umap, _ := dimred.UMAP(X.Slice(1, 10000, 0, 784), 2, nil) // after a failure, Transform fails too
			return func() (any, error) { return umap.Transform(X.Slice(0, 1, 0, 784)) }
		},
		cell:  code{setup: "umap, _ := " + fit, timed: place},
		peers: []peer{python("umap-learn", importUMAP+"\numap = UMAP().fit(X[1:])", "umap.transform(X[:1])")},
	}
}
