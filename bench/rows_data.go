package main

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"math/rand/v2"
	"strconv"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/internal/atomicfile"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
	"github.com/eigenbook/eigenbook/stdlib/frame"
)

func init() {
	register(
		factorRow("factor", fashion(10000), 10, 2),
		factorRow("factor-other", factors(5003, 301), 6, 2),
		factorRow("factor-wide", factors(400, 5000), 5, 2),
		factorRow("factor-wine", wine, 3, 1),
		csvRow("csv", "6 decimals", 20, func(r *rand.Rand) float64 { return math.Round(1e6*r.NormFloat64()) / 1e6 }),
		csvRow("csv-full", "17 digits", 20, (*rand.Rand).NormFloat64),
		csvRow("csv-whole", "whole numbers", 784, func(r *rand.Rand) float64 { return float64(r.IntN(256)) }),
	)
}

// likelihood is the mean log-likelihood of the rows under the factor model that
// gave the scores Z. Its loadings are the covariances of X with Z.
const likelihood = `(lambda C, L: (lambda S: -(np.linalg.slogdet(2 * np.pi * S)[1] + np.sum(np.linalg.solve(S, C.T) * C.T) / len(C)) / 2)(
	L @ L.T + np.diag(C.var(0) - (L * L).sum(1))))(X - X.mean(0), (X - X.mean(0)).T @ Z / len(X))`

func factorRow(name string, data dataset, k int, target float64) row {
	return row{
		name: name, title: fmt.Sprintf("Factor analysis (maximum likelihood), k %d", k), data: data, target: target,
		ours: func(X *mat.Dense, _ []int) call {
			return func() (any, error) {
				return dimred.FactorAnalysis(X, k, &dimred.FactorOptions{Extraction: dimred.MaximumLikelihood})
			}
		},
		cell:    code{timed: fmt.Sprintf("dimred.FactorAnalysis(X, %d, &dimred.FactorOptions{Extraction: dimred.MaximumLikelihood})", k)},
		peers:   []peer{python("scikit-learn", "from sklearn.decomposition import FactorAnalysis", fmt.Sprintf("FactorAnalysis(%d).fit_transform(X)", k))},
		quality: []measure{atLeastPeer("log-likelihood", likelihood, 1e-4)},
	}
}

// csvRow times reading 100 MB of numbers. Its X is only the file's last rows,
// against which each side's are checked.
func csvRow(name, kind string, cols int, draw func(*rand.Rand) float64) row {
	const size, kept = 100_000_000, 100
	path := cachePath(name + ".csv")
	build := func() (*mat.Dense, []int, error) {
		random, X := rand.New(rand.NewPCG(3, 3)), mat.NewDense(kept, cols, nil)
		return X, make([]int, kept), atomicfile.Write(path, func(w io.Writer) error {
			var text []byte
			for j := range cols {
				text = fmt.Appendf(text, "c%d,", j)
			}
			text[len(text)-1] = '\n'
			for written := 0; written < size; text = text[:0] {
				X.Apply(func(_, _ int, _ float64) float64 { return draw(random) }, X)
				for i := range kept {
					for _, v := range X.RawRowView(i) {
						text = append(strconv.AppendFloat(text, v, 'f', -1, 64), ',')
					}
					text[len(text)-1] = '\n'
				}
				n, err := w.Write(text)
				if written += n; err != nil {
					return err
				}
			}
			return nil
		})
	}
	return row{
		name: name, title: "Reading CSV", target: 2,
		data: dataset{name, fmt.Sprintf("100 MB, %d columns of %s", cols, kind), build},
		ours: func(*mat.Dense, []int) call {
			return func() (any, error) {
				df, readErr := frame.Read(path, nil)
				last, err := df.Tail(kept).Matrix()
				return last, cmp.Or(readErr, err)
			}
		},
		cell:    code{timed: fmt.Sprintf("frame.Read(%q, nil)", path)},
		peers:   []peer{python("pandas", "import pandas", fmt.Sprintf("pandas.read_csv(%q).tail(%d).to_numpy(copy=True)", path, kept))},
		quality: []measure{{name: "error", format: "%.0e", expression: "error(Z, X)", passes: func(ours, _ float64) bool { return ours == 0 }}},
	}
}
