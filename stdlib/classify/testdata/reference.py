"""Writes reference.json, beside this script, from scikit-learn run to convergence."""
import json
import pathlib

import numpy as np
import sklearn
from sklearn import datasets as d
from sklearn.linear_model import LogisticRegression
from sklearn.multiclass import OneVsRestClassifier
from sklearn.neighbors import KNeighborsClassifier

data = {
    "wine": d.load_wine(return_X_y=True),
    "iris": d.load_iris(return_X_y=True),
    "moons": d.make_moons(1000, noise=0.3, random_state=1),
    "blobs": d.make_blobs(1200, 4, centers=6, cluster_std=5, random_state=2),
}


def logistic(name, C=1.0, one_vs_rest=False):
    X, y = data[name]
    model = LogisticRegression(C=C, solver="newton-cholesky", tol=1e-13, max_iter=1000)
    model = (OneVsRestClassifier(model) if one_vs_rest else model).fit(X, y)
    parts = model.estimators_ if one_vs_rest else [model]
    return {
        "Data": name, "Options": {"C": C, "OneVsRest": one_vs_rest},
        "Coefficients": np.vstack([m.coef_ for m in parts]).ravel().tolist(),
        "Intercepts": np.hstack([m.intercept_ for m in parts]).tolist(),
        "Probabilities": model.predict_proba(X[::25]).ravel().tolist(), "Score": model.score(X, y),
    }


def knn(name, k, weighted):
    X, y = data[name]
    model = KNeighborsClassifier(k, weights="distance" if weighted else "uniform").fit(X[:800], y[:800])
    return {
        "Data": name, "K": k, "Weighted": weighted, "Predicted": model.predict(X[790:]).tolist(),
        "Probabilities": model.predict_proba(X[790:810]).ravel().tolist(),
    }


pathlib.Path(__file__).with_suffix(".json").write_text(json.dumps({
    "Source": "scikit-learn " + sklearn.__version__,
    "Logistic": [logistic("wine"), logistic("wine", 1, True), logistic("iris", 100), logistic("iris", 0.001, True), logistic("moons"), logistic("blobs")],
    "KNN": [knn("moons", 4, False), knn("blobs", 5, False), knn("blobs", 7, True)],
}) + "\n")
