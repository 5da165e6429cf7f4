"""Write layout.json: scikit-learn's and umap-learn's affinities for a small table."""

import json
import pathlib

import numpy as np
from scipy.spatial.distance import squareform
from sklearn.manifold._t_sne import _joint_probabilities
from sklearn.manifold._utils import _binary_search_perplexity
from sklearn.metrics import pairwise_distances
from umap.umap_ import discrete_metric_simplicial_set_intersection, find_ab_params, fuzzy_simplicial_set

X = np.random.RandomState(0).normal(size=(24, 4)).round(3)
labels = np.arange(24) % 4 - 1
out = {"X": X, "Labels": labels}

for metric in ["euclidean", "cosine", "manhattan"]:
    D = pairwise_distances(X, metric=metric)
    nearest = D.argsort(axis=1)[:, :6]
    graph, sigma, rho = fuzzy_simplicial_set(
        X, 6, None, metric, knn_indices=nearest, knn_dists=np.take_along_axis(D, nearest, axis=1)
    )
    out[metric.title()] = {
        "Joint": squareform(_joint_probabilities(D**2, 5, 0)),
        "Conditional": _binary_search_perplexity((D**2).astype(np.float32), 5, 0),
        "Graph": graph.toarray(),
        "Supervised": discrete_metric_simplicial_set_intersection(graph, labels, far_dist=5).toarray(),
        "Sigma": sigma,
        "Rho": rho,
    }
settings = [(1e-300, 1), (0.001, 1), (0.1, 1), (0.5, 1), (1, 1), (0.3, 2.5), (0.1, 0.4)]
out["Curves"] = [[min_dist, spread, *find_ab_params(spread, min_dist)] for min_dist, spread in settings]

flat = lambda a: [v if isinstance(v, int) else float(f"{v:.6g}") or 0 for v in a.ravel().tolist()]
pathlib.Path(__file__).with_suffix(".json").write_text(json.dumps(out, default=flat, separators=(",", ":")) + "\n")
