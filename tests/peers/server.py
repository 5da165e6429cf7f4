"""Run the scripts of python_test.go: one JSON message on each line, in and out."""

import base64
import contextlib
import json
import struct
import sys
import traceback

import numpy as np

# gonum's header: version, four letters of layout, rows, columns, two band widths.
HEADER = struct.Struct("<I4sqqqq")


def decode(text):
    raw = base64.b64decode(text)
    _, _, rows, cols, _, _ = HEADER.unpack_from(raw)
    return np.frombuffer(raw, "<f8", offset=HEADER.size).reshape(rows, cols).copy()


def encode(value):
    array = np.atleast_1d(np.asarray(value, "<f8"))
    array = array.reshape(len(array), -1)
    return base64.b64encode(HEADER.pack(1, b"GFA\0", *array.shape, 0, 0) + array.tobytes()).decode()


for line in sys.stdin:
    request = json.loads(line)
    names = {"np": np, "out": {}} | {name: decode(text) for name, text in request["Arrays"].items()}
    if "y" in names:
        names["y"] = names["y"].ravel().astype(int)
    try:
        with contextlib.redirect_stdout(sys.stderr):
            exec(request["Script"], names)
        reply = {"Arrays": {name: encode(value) for name, value in names["out"].items()}}
    except Exception:
        reply = {"Error": traceback.format_exc()}
    print(json.dumps(reply), flush=True)
