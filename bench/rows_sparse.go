package main

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/dimred"
	"github.com/eigenbook/eigenbook/stdlib/sparse"
)

func init() {
	news, larger := corpus(20000, 130000), corpus(30000, 60000)
	register(
		sparseRow("sparse-svd", "SVD", news, 30),
		sparseRow("sparse-pca", "PCA", news, 30),
		sparseRow("sparse-svd-many", "SVD", news, 100),
		sparseRow("sparse-pca-many", "PCA", news, 100),
		sparseRow("sparse-svd-few", "SVD", news, 5),
		sparseRow("sparse-svd-longer", "SVD", larger, 30),
		sparseRow("sparse-pca-longer", "PCA", larger, 30),
	)
}

// corpus is the TF-IDF of made-up documents, as triplets: row, column, value. As
// in real text, the words follow Zipf's law, and a few hundred overlapping
// topics leave the leading singular values close together.
func corpus(documents, words int) dataset {
	return dataset{fmt.Sprintf("corpus%dx%d", documents, words), fmt.Sprintf("sparse %d×%d", documents, words), func() (*mat.Dense, []int, error) {
		const topics = 300
		random := rand.New(rand.NewPCG(3, 3))
		common, topical, topic := rand.NewZipf(random, 1.1, 2, uint64(words-1)), rand.NewZipf(random, 1.2, 8, uint64(words-1)), rand.NewZipf(random, 1.1, 20, topics-1)
		alphabet := random.Perm(words)
		var rows, columns []int
		for document := range documents {
			own := [2]int{int(topic.Uint64()), int(topic.Uint64())}
			for range 10 + int(130*math.Exp(0.8*random.NormFloat64())) {
				rank := int(common.Uint64())
				if random.Float64() < 0.3 {
					rank = (int(topical.Uint64()) + 200 + 397*own[random.IntN(3)/2]) % words
				}
				rows, columns = append(rows, document), append(columns, alphabet[rank])
			}
		}
		counts, err := sparse.New(documents, words, rows, columns, slices.Repeat([]float64{1}, len(rows)))
		if err != nil {
			return nil, nil, err
		}
		tfidf, err := sparse.TFIDF(counts, nil)
		if err != nil {
			return nil, nil, err
		}
		triplets := []float64{float64(documents - 1), float64(words - 1), 0} // the first tells the size
		tfidf.Weighted.DoNonZero(func(i, j int, v float64) { triplets = append(triplets, float64(i), float64(j), v) })
		return mat.NewDense(len(triplets)/3, 3, triplets), []int{0}, nil
	}}
}

func sparseRow(name, method string, data dataset, k int) row {
	const setup = `from sklearn.decomposition import PCA, TruncatedSVD
from scipy.sparse import csr_matrix
S = csr_matrix((X[:, 2], (X[:, 0].astype(np.int32), X[:, 1].astype(np.int32))))
`
	const cellSetup = `triplets, _ := X.Dims()
S, _ := sparse.Build(int(X.At(0, 0))+1, int(X.At(0, 1))+1, func(add func(i, j int, v float64)) {
	for e := range triplets {
		add(int(X.At(e, 0)), int(X.At(e, 1)), X.At(e, 2))
	}
})`
	fit := fmt.Sprintf("TruncatedSVD(%d, algorithm='arpack').fit_transform(S)", k)
	if method == "PCA" {
		fit = fmt.Sprintf("PCA(%d, svd_solver='arpack').fit_transform(S)", k)
	}
	return row{
		name: name, title: fmt.Sprintf("%s, k %d", method, k), data: data, target: 2,
		ours: func(X *mat.Dense, _ []int) call {
			// After a failure, the timed call fails too.
			S, _ := sparse.Build(int(X.At(0, 0))+1, int(X.At(0, 1))+1, func(add func(i, j int, v float64)) {
				for t := range slices.Chunk(X.RawMatrix().Data, 3) {
					add(int(t[0]), int(t[1]), t[2])
				}
			})
			if method == "PCA" {
				return func() (any, error) { return dimred.PCA(S, k, nil) }
			}
			return func() (any, error) { return dimred.SVD(S, k, nil) }
		},
		cell:    code{cellSetup, fmt.Sprintf("dimred.%s(S, %d, nil)", method, k)},
		peers:   []peer{python("ARPACK", setup, fit)},
		quality: exact(setup, fit, 1e-6),
	}
}
