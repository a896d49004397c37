"""Fits that commit 4a05654 pickled still load, and answer as new fits do. Never write these files again."""

import lzma
import pickle
from pathlib import Path

import numpy as np
import pytest

import symdiscrim as sd
from symdiscrim import datasets

FOLDER = Path(__file__).parents[1] / "data/pickles"
IRIS, SPECIES = datasets.load("iris")
COLUMNS, y = {name: column[::5] for name, column in IRIS.items()}, SPECIES[::5]
X = np.column_stack(list(COLUMNS.values()))
# The table, labels and options of each. "used" was pickled after its statistics had been asked for.
FITS = {
    "array.pickle": (X, y, {}),
    "used.pickle": (X, y, {"priors": [0.2, 0.3, 0.5]}),
    "pandas.pickle": ({**COLUMNS, "soil": np.array(["sand", "clay"] * 15)}, y, {}),
    "polars.pickle": (COLUMNS, y, {"standardize": True}),
    "large.pickle.xz": (np.tile(X, (1100, 1)), np.tile(y, 1100), {}),
}


def load(name):
    with (lzma.open if name.endswith(".xz") else open)(FOLDER / name, "rb") as file:
        return pickle.load(file)


@pytest.mark.parametrize("method", ["lda", "qda"])
@pytest.mark.parametrize("name", FITS)
def test_an_old_fit_answers_as_a_new_one(method, name):
    table, labels, options = FITS[name]
    old, new = load(f"{method}-{name}"), getattr(sd, method)(table, labels, **options)
    assert (old.predict(table) == new.predict(table)).all()
    np.testing.assert_allclose(old.posterior(table), new.posterior(table), rtol=1e-8)
    np.testing.assert_allclose(old.scores(table), new.scores(table), rtol=1e-8)
    np.testing.assert_allclose(old.leave_one_out().posterior, new.leave_one_out().posterior, rtol=1e-8)
    np.testing.assert_allclose(old.box_m().M, new.box_m().M)
    assert repr(old) == repr(new)


def test_an_old_analysis_reports_as_a_new_one():
    old, new = load("analysis.pickle"), sd.analyze(COLUMNS, y)
    assert old.predict(IRIS).predicted.tolist() == new.predict(IRIS).predicted.tolist()
    assert old.text() == new.text()
