package peers

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/datasets"
	"github.com/eigenbook/eigenbook/stdlib/dimred"
	"github.com/eigenbook/eigenbook/stdlib/sparse"
)

// writings returns made-up documents with some awkward words among the plain ones.
func writings(count int) []string {
	random := rand.New(rand.NewPCG(7, 7))
	common := rand.NewZipf(random, 1.2, 3, 3000)
	awkward := strings.Fields("a I don't e-mail snake_case 3.14 Straße ΟΔΟΣ İzmir naïve cafe\u0301 x² 主成分分析，好 ЖУК \t")
	documents := make([]string, count)
	for i := range documents {
		for range random.IntN(80) {
			word := strconv.FormatUint(40+common.Uint64()+uint64(random.IntN(2)*(i%9)*100), 36)
			if random.IntN(10) == 0 {
				word = awkward[random.IntN(len(awkward))]
			}
			documents[i] += word + []string{" ", ", ", ".\n"}[random.IntN(3)]
		}
	}
	return documents
}

func TestFromDocumentsToTopics(t *testing.T) {
	documents := writings(500)
	counts := must(sparse.Counts(documents, &sparse.CountOptions{MinDocuments: 2, MaxShare: 0.5, StopWords: []string{"don"}}))
	tfidf := must(sparse.TFIDF(counts, nil)).Weighted
	svd, pca := must(dimred.SVD(tfidf, 12, nil)), must(dimred.PCA(tfidf, 12, nil))
	want := python(t, arrays{"Z": pca.Embedding}, fmt.Sprintf(`
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.manifold import trustworthiness
vectorizer = CountVectorizer(min_df=2, max_df=0.5, stop_words=["don"])
counts = vectorizer.fit_transform(%s)
words, ours = list(vectorizer.get_feature_names_out()), %s
assert words == ours, set(words) ^ set(ours)
X = TfidfTransformer().fit_transform(counts)
out.update(counts=counts.toarray(), tfidf=X.toarray(), sublinear=TfidfTransformer(sublinear_tf=True, norm=None).fit_transform(counts).toarray(),
           svd=TruncatedSVD(12, algorithm="arpack").fit_transform(X), pca=PCA(12, svd_solver="arpack").fit_transform(X),
           trust=trustworthiness(X, Z, n_neighbors=7, metric="manhattan"))`, must(json.Marshal(documents)), must(json.Marshal(counts.ColumnNames()))))
	agree(t, "counts", counts, want["counts"], 0)
	agree(t, "TF-IDF", tfidf, want["tfidf"], 1e-14)
	agree(t, "sublinear", must(sparse.TFIDF(counts, &sparse.TFIDFOptions{Sublinear: true, Unnormalized: true})).Weighted, want["sublinear"], 1e-14)
	agreeUpToSign(t, "SVD", svd.Embedding, want["svd"], 1e-6)
	agreeUpToSign(t, "PCA", pca.Embedding, want["pca"], 1e-6)
	// Empty documents tie, and scikit-learn breaks ties in no set order.
	agree(t, "trustworthiness", column([]float64{must(dimred.Trustworthiness(tfidf, pca.Embedding, 7, dimred.Manhattan))}), want["trust"], 1e-3)
}

func TestMatricesExchangedWithNumPy(t *testing.T) {
	X := mat.NewDense(3, 3, []float64{1, 0, 2, 0, 0, 3, 4, 5, 0})
	dir := t.TempDir()
	for name, m := range map[string]mat.Matrix{"d.npy": X, "d.npz": X, "d.mtx": X, "s.npz": must(sparse.From(X)), "s.mtx.gz": must(sparse.From(X))} {
		if err := datasets.WriteMatrix(filepath.Join(dir, name), m); err != nil {
			t.Fatal(err)
		}
	}
	want := python(t, arrays{"X": X}, fmt.Sprintf(`
import contextlib, scipy.io, scipy.sparse as sp
with contextlib.chdir(%q):
    for ours in np.load("d.npy"), np.load("d.npz")["arr_0"], scipy.io.mmread("d.mtx"), sp.load_npz("s.npz").toarray(), scipy.io.mmread("s.mtx.gz").toarray():
        assert (ours == X).all()
    for i, dtype in enumerate([">f8", "f4", "f2", "i8", ">i4", "i2", "i1", "u8", "u4", "u2", "u1", "?"]):
        out[f"{i}.npy"] = A = ((X - 2 if "u" not in dtype else X) * 1.3).astype(dtype, order="CF"[i %% 2])
        np.save(f"{i}.npy", A)
    np.save("column.npy", X[0])
    np.savez_compressed("one.npz", X[:2])
    out.update({"column.npy": X[0], "one.npz": X[:2]})
    for kind in sp.csr_matrix, sp.csc_array, sp.coo_matrix, sp.coo_array:
        sp.save_npz(kind.__name__, kind(X[:2].astype("i4")))
        out[kind.__name__ + ".npz"] = X[:2]
    for name, A in dict(general=X[:2], symmetric=X + X.T, skew=X - X.T).items():
        scipy.io.mmwrite(f"sparse-{name}.mtx", sp.coo_matrix(A))
        scipy.io.mmwrite(f"dense-{name}.mtx", A)
        out[f"sparse-{name}.mtx"] = out[f"dense-{name}.mtx"] = A
    scipy.io.mmwrite("pattern.mtx", sp.coo_matrix(X), field="pattern")
    out["pattern.mtx"] = X != 0`, dir))
	for name, matrix := range want {
		if got, err := datasets.ReadMatrix(filepath.Join(dir, name)); err != nil || !mat.Equal(got, matrix) {
			t.Errorf("%s: got %v, %v", name, got, err)
		}
	}
}

func TestNumPyOpensAModel(t *testing.T) {
	wine := datasets.Wine()
	pca, path := must(dimred.PCA(wine.X, 3, &dimred.PCAOptions{Standardize: true})), filepath.Join(t.TempDir(), "wine.eigen")
	if err := pca.Save(path); err != nil {
		t.Fatal(err)
	}
	want := python(t, arrays{"X": wine.X.Dense}, fmt.Sprintf(`
import json
model = dict(np.load(%q))
assert model["kind"] == "dimred.PCA" and model["version"] == 1 and json.loads(model["column_names"].item())[0] == "alcohol"
out.update(scores=(X - model["Mean"]) / model["Scale"] @ model["Components"])`, path))
	agree(t, "scores", pca.Embedding, want["scores"], 1e-12)
}
