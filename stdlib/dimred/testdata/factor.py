"""Adds the survey's figures to factor.json: python factor.py bfi.csv

bfi is 25 personality items from Revelle's SAPA project, as shipped in R's psych
package. Only figures derived from it are kept. The other entries of factor.json
come from R; its "how" says in what way.
"""
import json
import pathlib
import sys

import pandas as pd

rows = pd.read_csv(sys.argv[1]).dropna()
path = pathlib.Path(__file__).with_suffix(".json")
figures = json.loads(path.read_text())
figures["correlations"] = rows.corr().to_numpy().tolist()
path.write_text(json.dumps(figures) + "\n")
