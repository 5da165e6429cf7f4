"""The start of peer.py and of judge.py: the job's arguments and its data."""

import json
import sys

import numpy as np


def read_matrix(path):
    """Read gonum's binary form: a 40-byte header with the shape, then the rows."""
    shape = np.fromfile(path, "<i8", count=2, offset=8)
    return np.fromfile(path, "<f8", offset=40).reshape(shape)


job = json.loads(sys.argv[1])
X = read_matrix(job["matrix"])
y = read_matrix(job["labels"]).ravel().astype(int)
