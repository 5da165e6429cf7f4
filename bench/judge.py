"""Print the value of each expression for each side's embedding Z."""

import hashlib
import os


def reference(setup, expression):
    """An exact solver's embedding of X, computed once and kept."""
    key = hashlib.sha256((setup + expression).encode()).hexdigest()[:16]
    path = f"{job['matrix']}-{key}.npy"
    if not os.path.exists(path):
        names = {"np": np, "X": X, "y": y}
        exec(setup, names)
        np.save(path, eval(expression, names))
    return np.load(path)


def error(Z, exact):
    """The worst relative error of a column, whichever its sign."""
    norm = lambda A: np.linalg.norm(A, axis=0)
    return np.max(np.minimum(norm(Z - exact), norm(Z + exact)) / norm(exact))


def trust(X, Z):
    """Trustworthiness of 10 neighbours, on the first 4,000 rows."""
    from sklearn.manifold import trustworthiness

    return trustworthiness(X[:4000], Z[:4000], n_neighbors=10)


def accuracy(Z, y):
    """Five-fold accuracy of a vote among 10 neighbours."""
    from sklearn.model_selection import cross_val_score
    from sklearn.neighbors import KNeighborsClassifier

    return cross_val_score(KNeighborsClassifier(10), Z, y, cv=5).mean()


def inertia(X, labels):
    """The sum of the squared distances from the rows to their clusters' means."""
    labels = labels.ravel()
    return sum(X[labels == c].var(axis=0).sum() * np.sum(labels == c) for c in np.unique(labels))


def agreement(labels, others):
    """The adjusted Rand index: 1 for the same clusters under any numbering."""
    from sklearn.metrics import adjusted_rand_score

    return adjusted_rand_score(labels.ravel(), others.ravel())


ours, *peers = job["stems"]
scores = []
for Z in [read_matrix(ours + ".matrix")] + [np.load(stem + ".npy") for stem in peers]:
    scores.append([float(eval(expression)) for expression in job["expressions"]])
print(json.dumps(scores))
