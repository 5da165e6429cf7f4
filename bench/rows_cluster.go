package main

import (
	"fmt"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/cluster"
	"github.com/eigenbook/eigenbook/stdlib/datasets"
)

func init() {
	register(
		kMeansRow("kmeans", fashion50(70000), 10),
		kMeansRow("kmeans-wide", fashion(10000), 10),
		kMeansRow("kmeans-k100", factors(20011, 24), 100),
		kMeansRow("kmeans-map", blobs(100000, 2, 30), 30),
		kMeansRow("kmeans-blobs", blobs(50000, 64, 12), 12),
		kMeansRow("kmeans-digits", digits, 10),
		hierarchicalRow("ward", fashion50(10000), cluster.Ward),
		hierarchicalRow("ward-map", blobs(12007, 2, 30), cluster.Ward),
		hierarchicalRow("ward-wide", fashion(4000), cluster.Ward),
		hierarchicalRow("average", factors(8009, 12), cluster.Average),
		hierarchicalRow("single", fashion50(10000), cluster.Single),
		hdbscanRow("hdbscan", blobs(100000, 2, 30)),
		hdbscanRow("hdbscan-10", blobs(20011, 10, 30)),
		hdbscanRow("hdbscan-50", fashion50(10000)),
		silhouetteRow("silhouette", fashion50(20000)),
		silhouetteRow("silhouette-wide", fashion(7000)),
	)
	for _, rows := range []int{100000, 1000000} {
		r := hdbscanRow(fmt.Sprint("growth-hdbscan-", rows), blobs(rows, 2, 30))
		r.peers, r.quality, r.target = nil, nil, 0
		register(r)
	}
}

const clusterImports = `from sklearn.cluster import HDBSCAN, AgglomerativeClustering, KMeans
from sklearn.metrics import silhouette_score`

func blobs(rows, cols, centers int) dataset {
	return fromSet(fmt.Sprintf("blobs%dx%d", rows, cols), fmt.Sprintf("blobs %d×%d", rows, cols), func() (*datasets.Set, error) {
		return datasets.Blobs(rows, cols, centers, 0.5, 1)
	})
}

// labelling times a fit, and gives the judge its labels as a column.
func labelling(fit func(X *mat.Dense) ([]int, error)) func(*mat.Dense, []int) call {
	return func(X *mat.Dense, _ []int) call {
		return func() (any, error) {
			labels, err := fit(X)
			if err != nil {
				return nil, err
			}
			column := mat.NewDense(len(labels), 1, nil)
			for i, label := range labels {
				column.Set(i, 0, float64(label))
			}
			return column, nil
		}
	}
}

// sameClusters completes a row whose peer, a scikit-learn estimator, also gives the right labels.
func (r row) sameClusters(estimator string, least float64) row {
	r.target, r.warmRows = 2, 1000
	r.peers = []peer{python("scikit-learn", clusterImports, estimator+".fit_predict(X)")}
	r.quality = []measure{{
		name: "adjusted Rand index", format: "%.4f",
		expression: fmt.Sprintf("agreement(Z, reference(%q, %q))", clusterImports, r.peers[0].timed),
		passes:     func(ours, _ float64) bool { return ours >= least },
	}}
	return r
}

func kMeansRow(name string, data dataset, k int) row {
	return row{
		name: name, title: fmt.Sprintf("k-means, k %d, against 10 starts", k), data: data, target: 2, warmRows: 1000,
		ours: labelling(func(X *mat.Dense) ([]int, error) {
			groups, err := cluster.KMeans(X, k, nil)
			if err != nil {
				return nil, err
			}
			return groups.Labels, nil
		}),
		cell:  code{timed: fmt.Sprintf("cluster.KMeans(X, %d, nil)", k)},
		peers: []peer{python("scikit-learn", clusterImports, fmt.Sprintf("KMeans(%d, n_init=10, random_state=0).fit_predict(X)", k))},
		quality: []measure{{
			name: "inertia", expression: "inertia(X, Z)", format: "%.6g",
			passes: func(ours, peer float64) bool { return ours <= 1.001*peer },
		}},
	}
}

func hierarchicalRow(name string, data dataset, linkage cluster.Linkage) row {
	return row{
		name: name, title: fmt.Sprintf("Hierarchical, %v linkage", linkage), data: data,
		ours: labelling(func(X *mat.Dense) ([]int, error) {
			groups, err := cluster.Hierarchical(X, 10, &cluster.HierarchicalOptions{Linkage: linkage})
			if err != nil {
				return nil, err
			}
			return groups.Labels, nil
		}),
		cell: code{timed: fmt.Sprintf("cluster.Hierarchical(X, 10, &cluster.HierarchicalOptions{Linkage: cluster.%v})", linkage)},
	}.sameClusters(fmt.Sprintf("AgglomerativeClustering(10, linkage=%q)", strings.ToLower(linkage.String())), 1)
}

func hdbscanRow(name string, data dataset) row {
	return row{
		name: name, title: "HDBSCAN, clusters of 25", data: data,
		ours: labelling(func(X *mat.Dense) ([]int, error) {
			groups, err := cluster.HDBSCAN(X, &cluster.HDBSCANOptions{MinClusterSize: 25})
			if err != nil {
				return nil, err
			}
			return groups.Labels, nil
		}),
		cell: code{timed: "cluster.HDBSCAN(X, &cluster.HDBSCANOptions{MinClusterSize: 25})"},
	}.sameClusters("HDBSCAN(25, n_jobs=-1)", 0.99)
}

func silhouetteRow(name string, data dataset) row {
	const timed = "np.array([[silhouette_score(X, y)]])"
	return row{
		name: name, title: "Silhouette", data: data, target: 2, warmRows: 1000,
		ours: func(X *mat.Dense, y []int) call {
			return func() (any, error) {
				score, err := cluster.Silhouette(X, y)
				return mat.NewDense(1, 1, []float64{score}), err
			}
		},
		cell:    code{timed: "cluster.Silhouette(X, y)"},
		peers:   []peer{python("scikit-learn", clusterImports, timed)},
		quality: exact(clusterImports, timed, 1e-6),
	}
}
