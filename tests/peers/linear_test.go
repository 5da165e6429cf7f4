package peers

import (
	"testing"

	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

func TestPCA(t *testing.T) {
	X := correlated(1, 1200, 37)
	want := python(t, arrays{"X": X}, `
from sklearn.decomposition import PCA
pca = PCA(5, svd_solver="full")
out.update(scores=pca.fit_transform(X), values=pca.explained_variance_)`)
	got := must(dimred.PCA(X, 5, nil))
	agreeUpToSign(t, "scores", got.Embedding, want["scores"], 1e-6)
	agree(t, "values", column(got.Values), want["values"], 1e-6)
}
