package peers

import (
	"fmt"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

// linearShapes are tall, wide, and large on both sides.
var linearShapes = [][2]int{{2501, 37}, {1003, 1290}, {1400, 1201}}

// withNewRows returns data of the given shape, and 50 more rows like it.
func withNewRows(shape [2]int) (X, later *mat.Dense) {
	rows, cols := shape[0], shape[1]
	all := correlated(uint64(rows), rows+50, cols)
	return all.Slice(0, rows, 0, cols).(*mat.Dense), all.Slice(rows, rows+50, 0, cols).(*mat.Dense)
}

func TestPCA(t *testing.T) {
	for _, shape := range linearShapes {
		t.Run(fmt.Sprint(shape), func(t *testing.T) {
			X, later := withNewRows(shape)
			want := python(t, arrays{"X": X, "later": later}, `
from sklearn.decomposition import PCA
pca = PCA(5, svd_solver="full")
out.update(scores=pca.fit_transform(X), later=pca.transform(later), components=pca.components_.T,
           values=pca.explained_variance_, ratios=pca.explained_variance_ratio_)
out["rebuilt"] = pca.inverse_transform(out["later"])`)
			var stream dimred.Stream
			for _, rows := range [][2]int{{0, 333}, {333, shape[0]}} {
				if err := stream.Add(X.Slice(rows[0], rows[1], 0, shape[1])); err != nil {
					t.Fatal(err)
				}
			}
			atOnce := must(dimred.PCA(X, 5, nil))
			agree(t, "scores", atOnce.Embedding, want["scores"], 1e-6)
			for _, got := range []*dimred.PCAResult{atOnce, must(stream.PCA(5, nil))} {
				agree(t, "components", got.Components, want["components"], 1e-6)
				agree(t, "values", column(got.Values), want["values"], 1e-6)
				agree(t, "ratios", column(got.Ratios), want["ratios"], 1e-6)
				agree(t, "new rows", must(got.Transform(later)), want["later"], 1e-6)
				agree(t, "rebuilt rows", must(got.InverseTransform(want["later"])), want["rebuilt"], 1e-6)
			}
		})
	}
}

func TestStandardizedPCAByVariance(t *testing.T) {
	X, later := withNewRows(linearShapes[0])
	want := python(t, arrays{"X": X, "later": later}, `
from sklearn.decomposition import PCA
from sklearn.preprocessing import StandardScaler
scaler = StandardScaler().fit(X)
out["scaled"] = scaler.transform(later)
out["scores"] = PCA(0.95, svd_solver="full").fit(scaler.transform(X)).transform(out["scaled"])`)
	agree(t, "scaled", must(must(dimred.Standardize(X)).Transform(later)), want["scaled"], 1e-12)
	pca := must(dimred.PCA(X, 0, &dimred.PCAOptions{Variance: 0.95, Standardize: true}))
	agree(t, "scores", must(pca.Transform(later)), want["scores"], 1e-6)
}

func TestSVD(t *testing.T) {
	for _, shape := range linearShapes {
		t.Run(fmt.Sprint(shape), func(t *testing.T) {
			X, later := withNewRows(shape)
			want := python(t, arrays{"X": X, "later": later}, `
from sklearn.decomposition import TruncatedSVD
svd = TruncatedSVD(5, algorithm="arpack")
out.update(scores=svd.fit_transform(X), later=svd.transform(later), values=svd.singular_values_)
out["U"] = out["scores"] / out["values"]`)
			got := must(dimred.SVD(X, 5, nil))
			agree(t, "values", column(got.Values), want["values"], 1e-6)
			agree(t, "scores", got.Embedding, want["scores"], 1e-6)
			agree(t, "U", got.U, want["U"], 1e-6)
			agree(t, "new rows", must(got.Transform(later)), want["later"], 1e-6)
		})
	}
}

func TestLDA(t *testing.T) {
	for _, shape := range [][2]int{{2501, 37}, {300, 420}} {
		t.Run(fmt.Sprint(shape), func(t *testing.T) {
			X, later := withNewRows(shape)
			// Four classes of unequal size, from the signs of two columns.
			y := make([]int, shape[0])
			for i := range y {
				for j, threshold := range []float64{0.5, 1} {
					if X.At(i, j)+X.At((i+1)%len(y), 0)/3 > threshold {
						y[i] += j + 1
					}
				}
			}
			want := python(t, arrays{"X": X, "later": later, "y": column(y)}, `
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis as LDA
lda = LDA()
out.update(scores=lda.fit_transform(X, y), later=lda.transform(later), ratios=lda.explained_variance_ratio_,
           predicted=lda.predict(later), shrunk=LDA(solver="lsqr", shrinkage=0.3).fit(X, y).predict(later))`)
			got := must(dimred.LDA(X, y, 0, nil))
			agreeUpToSign(t, "scores", got.Embedding, want["scores"], 1e-6)
			agreeUpToSign(t, "new rows", must(got.Transform(later)), want["later"], 1e-6)
			agree(t, "ratios", column(got.Ratios), want["ratios"], 1e-6)
			agree(t, "predictions", column(must(got.Predict(later))), want["predicted"], 0)
			shrunk := must(must(dimred.LDA(X, y, 0, &dimred.LDAOptions{Shrinkage: 0.3})).Predict(later))
			agree(t, "predictions with shrinkage", column(shrunk), want["shrunk"], 0)
			if slices.Min(shrunk) == slices.Max(shrunk) {
				t.Error("one class is predicted throughout, which shows nothing")
			}
		})
	}
}
