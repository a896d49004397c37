"""Input that could be misread, and changes after a fit, never give a wrong figure in silence."""

import pickle

import numpy as np
import pandas as pd
import polars as pl
import pytest

import symdiscrim as sd
from tests.analysis.references import load

X, y, _ = load("iris")
NAMES = ["x1", "x2", "x3", "x4"]


@pytest.fixture(params=[sd.lda, sd.qda], ids=["lda", "qda"])
def method(request):
    return request.param


@pytest.mark.parametrize("mark", [".", "?"])
def test_a_mark_for_a_missing_value_is_neither_class_nor_level(mark):
    with pytest.raises(sd.DataError, match=r"y has a missing value .* row 3"):
        sd.lda(X, [*y[:2], mark, *y[3:]])
    with pytest.raises(sd.DataError, match=r"'soil' has a missing value .* row 2"):
        sd.lda({"x": X[:, 0], "soil": ["clay", mark, "sand"] * 50}, y)


@pytest.mark.parametrize("table", [dict, pd.DataFrame, pl.DataFrame])
def test_after_a_fit_on_an_array_its_names_count(method, table):
    fit, columns = method(X, y), dict(zip(NAMES, X.T, strict=True))
    np.testing.assert_allclose(fit.posterior(table(dict(reversed(columns.items())))), fit.posterior(X))
    np.testing.assert_allclose(fit.posterior(table(dict(zip("dcba", X.T, strict=True)))), fit.posterior(X))
    for names in (["x2", "x1", "x3", "z"], ["V4", "V3", "V2", "V1"]):
        with pytest.raises(sd.DataError, match="no column 'x"):
            fit.predict(table(dict(zip(names, X.T, strict=True))))


def test_a_series_is_matched_by_name(method):
    table = pd.DataFrame(X, columns=list("abcd"))
    fit, row = method(table, y), table.iloc[70]
    for same in (row[::-1], [row[::-1]], row.reset_index(drop=True)):
        np.testing.assert_allclose(fit.posterior(same), fit.posterior(X[70]))
    with pytest.raises(sd.DataError, match="no column 'c'"):
        fit.predict(row.rename({"c": "C"})[::-1])


def test_one_changed_cell_of_a_large_array_is_noticed(method):
    for row in (1, 12_345, 44_998):
        large = np.tile(X, (300, 1))
        fit = method(large, np.tile(y, 300))
        large[row, 2] += 0.1
        for again in (fit.box_m, fit.leave_one_out):
            with pytest.raises(sd.DataError, match="changed in place"):
                again()


def test_a_fit_cannot_be_changed(method):
    for fit in (method(X, y), pickle.loads(pickle.dumps(method(X, y)))):
        for name in ("priors", "means", "classes"):
            with pytest.raises(AttributeError, match="fit again"):
                setattr(fit, name, getattr(fit, name)[::-1])
            with pytest.raises(ValueError, match="read-only"):
                getattr(fit, name)[0] = getattr(fit, name)[1]


def test_the_callers_priors_stay_the_callers():
    priors = np.array([0.2, 0.3, 0.5])
    fit = sd.lda(X, y, priors)
    priors[:] = priors[::-1]
    assert fit.priors.tolist() == [0.2, 0.3, 0.5]


STEPS, GROUPS = [0, 3, 1, 7, 5, 6, 9, 4], [0] * 4 + [1] * 4
LARGE = [2**60 + step for step in STEPS]


@pytest.mark.parametrize(
    "table",
    [LARGE, np.array(LARGE), -np.array(LARGE), np.array(LARGE, np.uint64), pd.DataFrame({"x1": LARGE}, dtype="Int64")],
    ids=["list", "int64", "negative", "uint64", "nullable"],
)
def test_integers_that_a_float_would_round_are_refused(method, table):
    with pytest.raises(sd.DataError, match="row 2, which double precision would round"):
        method(table, GROUPS)
    exact = method(table, GROUPS, exact=True).posterior(table).astype(float)
    np.testing.assert_allclose(exact, method(STEPS, GROUPS).posterior(STEPS))


def test_a_large_integer_beside_a_float_is_refused_too():
    with pytest.raises(sd.DataError, match="would round"):
        sd.lda([[value, 0.5 * at] for at, value in enumerate(LARGE)], GROUPS)
