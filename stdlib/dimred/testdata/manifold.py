"""Write manifold.json: scikit-learn's kernel PCA, MDS, Isomap, LLE and trustworthiness."""

import json
import pathlib

import numpy as np
import sklearn
from sklearn import datasets, manifold
from sklearn.decomposition import KernelPCA
from sklearn.model_selection import train_test_split
from sklearn.preprocessing import StandardScaler

out = {}

for name, (X, _) in {
    "moons": datasets.make_moons(100, random_state=123),
    "circles": datasets.make_circles(1000, random_state=123, noise=0.1, factor=0.2),
}.items():
    fit = KernelPCA(2, kernel="rbf", gamma=15)
    out[name], out[name + "_eigenvalues"] = fit.fit_transform(X), fit.eigenvalues_

wine, classes = datasets.load_wine(return_X_y=True)
train, test = train_test_split(wine, test_size=0.3, stratify=classes, random_state=0)
scaler = StandardScaler().fit(train)
for kernel in "linear", "poly", "rbf", "sigmoid", "cosine":
    fit = KernelPCA(3, kernel=kernel).fit(scaler.transform(train))
    out[f"wine_{kernel}_eigenvalues"] = fit.eigenvalues_
    out[f"wine_{kernel}_test"] = fit.transform(scaler.transform(test))

wine = StandardScaler().fit_transform(wine)
fit = manifold.ClassicalMDS()
out["classical_mds"], out["classical_mds_eigenvalues"] = fit.fit_transform(wine), fit.eigenvalues_
fit = manifold.MDS(init="classical_mds")
out["smacof"], out["smacof_raw_stress"], out["smacof_iterations"] = fit.fit_transform(wine), fit.stress_, fit.n_iter_

roll, _ = datasets.make_swiss_roll(800, noise=0.05, random_state=0)
roll, new = roll[:700], roll[700:]
fit = manifold.Isomap(n_neighbors=10)
out["isomap"], out["isomap_new"] = fit.fit_transform(roll), fit.transform(new)
out["isomap_reconstruction_error"] = fit.reconstruction_error()
out["isomap_trustworthiness_k10"] = manifold.trustworthiness(roll, out["isomap"], n_neighbors=10)
out["isomap_continuity_k10"] = manifold.trustworthiness(out["isomap"], roll, n_neighbors=10)
out["isomap_radius"] = manifold.Isomap(n_neighbors=None, radius=4).fit_transform(roll)
fit = manifold.LocallyLinearEmbedding(n_neighbors=12, reg=1e-3, eigen_solver="dense")
out["lle"], out["lle_new"] = fit.fit_transform(roll), fit.transform(new)
out["lle_reconstruction_error"] = fit.reconstruction_error_


def rows(value):
    """A number or a vector becomes one column. Ten digits are enough for the tests."""
    return [[float(f"{v:.10g}") for v in row] for row in np.reshape(value, (len(np.atleast_1d(value)), -1))]


entries = ",\n".join(f'"{name}":{json.dumps(rows(value), separators=(",", ":"))}' for name, value in out.items())
pathlib.Path(__file__).with_suffix(".json").write_text(f'{{"source":"scikit-learn {sklearn.__version__}","values":{{\n{entries}\n}}}}\n')
