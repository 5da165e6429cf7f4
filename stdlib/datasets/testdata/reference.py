"""Writes reference.json, beside this script, from scikit-learn."""
import json
import pathlib

import numpy as np
import sklearn
from sklearn import datasets as d
from sklearn.model_selection import train_test_split


def points(X, y=None, t=None):
    return {"X": X.ravel().tolist(), "Y": None if y is None else y.tolist(), "T": None if t is None else t.tolist()}


def sheet(X, t):
    return points(X, t=t)


def split(y, share, seed, stratify=True):
    train, test = train_test_split(np.arange(len(y)), test_size=share, random_state=seed, stratify=y if stratify else None)
    return {"Y": y.tolist(), "Stratify": stratify, "Share": share, "Seed": seed, "Train": train.tolist(), "Test": test.tolist()}


def summary(data):
    """Weighted sums, which change if any value is wrong or out of place."""
    weights = np.arange(1, len(data.target) + 1)
    return {"X": (weights @ data.data).tolist(), "Y": int(weights @ data.target)}


rng = np.random.default_rng(1)
wine, iris = d.load_wine(), d.load_iris()
splits = [split(wine.target, 0.3, 0), split(iris.target, 0.25, 2**32 - 1), split(iris.target, 0.1, 7, False)]
for _ in range(30):  # small classes, so that remainders often tie
    y = rng.permutation(np.repeat(np.arange(5) * 3, rng.integers(4, 9, 5)))
    splits.append(split(y, round(rng.uniform(0.25, 0.75), 2), int(rng.integers(2**32))))

pathlib.Path(__file__).with_suffix(".json").write_text(json.dumps({
    "Source": "scikit-learn " + sklearn.__version__,
    "Builtin": {"Wine": summary(wine), "Iris": summary(iris), "Digits": summary(d.load_digits())},
    "Splits": splits,
    "Points": {
        "moons": points(*d.make_moons(100, random_state=123)),
        "noisy moons": points(*d.make_moons(31, noise=0.2, random_state=5)),
        "three moon points": points(*d.make_moons(3, random_state=5)),
        "circles": points(*d.make_circles(51, noise=0.1, factor=0.2, random_state=123)),
        "swiss roll": sheet(*d.make_swiss_roll(41, noise=0.05, random_state=0)),
        "s curve": sheet(*d.make_s_curve(41, noise=0.3, random_state=9)),
        "blobs": points(*d.make_blobs(35, 3, centers=4, cluster_std=0.7, random_state=42)),
    },
}) + "\n")
