package peers

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/eigenbook/eigenbook/stdlib/dimred"
)

func TestTSNE(t *testing.T) {
	X := correlated(2, 1000, 20)
	got := must(dimred.TSNE(X, 2, nil))
	want := python(t, arrays{"X": X, "Z": got.Embedding}, `
from scipy.spatial.distance import squareform
from sklearn.manifold import TSNE, trustworthiness
from sklearn.manifold._t_sne import _joint_probabilities_nn, _kl_divergence
from sklearn.neighbors import kneighbors_graph
P = _joint_probabilities_nn(kneighbors_graph(X, 91, mode="distance").power(2), 30, 0).toarray()
cost = lambda Z: _kl_divergence(Z.astype(float).ravel(), squareform(P), 1, len(X), 2)[0]
peer = TSNE(random_state=0).fit_transform(X)
out.update(P=P, cost=[cost(Z), cost(peer)], trust=[trustworthiness(X, E, n_neighbors=10) for E in (Z, peer)])`)
	agree(t, "P", got.P, want["P"], 1e-4)
	if ours, peer := want["cost"].At(0, 0), want["cost"].At(1, 0); math.Abs(got.KL-ours) > 0.02 || ours > 1.05*peer {
		t.Errorf("KL is reported as %v and measured as %v; scikit-learn reaches %v", got.KL, ours, peer)
	}
	checkTrust(t, want["trust"])
}

func TestUMAP(t *testing.T) {
	X := correlated(3, 1000, 20)
	got := must(dimred.UMAP(X, 2, nil))
	want := python(t, arrays{"X": X, "Z": got.Embedding}, `
from sklearn.manifold import trustworthiness
from sklearn.neighbors import NearestNeighbors
from umap import UMAP
from umap.umap_ import fuzzy_simplicial_set
distances, nearest = NearestNeighbors(n_neighbors=15, algorithm="kd_tree").fit(X).kneighbors(X)
peer = UMAP(random_state=0, precomputed_knn=(nearest, distances.astype(np.float32))).fit(X)
# Not peer.graph_, from which the fit has dropped the lightest edges.
graph, _, _ = fuzzy_simplicial_set(X, 15, None, "euclidean", knn_indices=nearest, knn_dists=distances)
out.update(graph=graph.toarray(), trust=[trustworthiness(X, E, n_neighbors=10) for E in (Z, peer.embedding_)])`)
	agree(t, "graph", got.Graph, want["graph"], 1e-4)
	checkTrust(t, want["trust"])
}

// checkTrust takes our trustworthiness above the peer's.
func checkTrust(t *testing.T, trust mat.Matrix) {
	t.Helper()
	if ours, peer := trust.At(0, 0), trust.At(1, 0); ours < peer-0.003 {
		t.Errorf("trustworthiness is %v; the peer reaches %v", ours, peer)
	}
}
