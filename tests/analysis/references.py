"""The three data sets, with the values that R gives."""

import csv
import json
from functools import cache
from pathlib import Path

import numpy as np

DATA = Path(__file__).parents[1] / "data"
NAMES = ["finance", "iris", "unbalanced"]


@cache
def load(name):
    reference = json.loads((DATA / "reference" / f"{name}.json").read_text())
    rows = list(csv.DictReader((DATA / "reference" / f"{name}.csv").read_text().splitlines()))
    X = np.array([[float(row[variable]) for variable in reference["variables"]] for row in rows])
    return X, np.array([row[reference["group_column"]] for row in rows]), reference


def assert_matches(actual, expected, tolerance=1e-11, floor=0.0):
    """Relative to each entry, or to `floor` where the entry is smaller."""
    actual, expected = np.asarray(actual, dtype=float), np.asarray(expected, dtype=float)
    assert actual.shape == expected.shape
    np.testing.assert_allclose(actual, expected, rtol=tolerance, atol=tolerance * floor)
