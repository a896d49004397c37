"""Tables as users hand them over, and what is said of bad ones."""

import pickle
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pandas as pd
import polars as pl
import pytest

import symdiscrim as sd
from tests.analysis.references import load

X, y, REFERENCE = load("iris")
NAMES = REFERENCE["variables"]
COLUMNS = dict(zip(NAMES, X.T, strict=True))
EXPECTED = np.array(REFERENCE["lda"]["posterior"])
SOIL = np.array(["sand", "clay", "loam", "clay", "loam"] * 30)
FRAMES = [pd.DataFrame, pl.DataFrame, dict]


def close(actual, expected=EXPECTED):
    np.testing.assert_allclose(np.asarray(actual, dtype=float), expected, rtol=1e-10)


@pytest.mark.parametrize("frame", FRAMES)
def test_frames_are_matched_by_column_name(frame):
    fit = sd.lda(frame({**COLUMNS, "Species": y}), "Species")
    assert fit.variables == NAMES
    close(fit.posterior(frame({"other": SOIL, **dict(reversed(COLUMNS.items()))})))
    close(fit.posterior(frame(COLUMNS)))
    close(fit.posterior(X))
    with pytest.raises(sd.DataError, match=r"no column 'Sepal\.Length'"):
        fit.posterior(frame({name.lower(): column for name, column in COLUMNS.items()}))


@pytest.mark.parametrize("frame", FRAMES)
def test_variables_choose_columns(frame):
    table = frame({"id": np.arange(150), **COLUMNS, "Species": y})
    close(sd.lda(table, table["Species"], variables=NAMES).posterior(table))


@pytest.mark.parametrize(
    "table",
    [
        X.tolist(),
        [tuple(map(str, row)) for row in X],
        [[Decimal(str(cell)) for cell in row] for row in X],
        np.array([[Fraction(cell) for cell in row] for row in X]),
        X.astype(np.longdouble),
        X.astype(">f8"),
        np.ma.masked_invalid(X),
        np.rec.fromarrays(X.T, names=NAMES),
        pd.DataFrame(X),
        pd.DataFrame(X).astype("Float64"),
    ],
    ids=lambda table: type(table).__name__,
)
def test_other_containers(table):
    close(sd.lda(table, y).posterior(table))


@pytest.mark.parametrize(
    "row", [X[70], X[70].tolist(), pd.Series(X[70, ::-1], NAMES[::-1]), dict(zip(NAMES, X[70], strict=True))]
)
def test_one_row(row):
    close(sd.lda(COLUMNS, y).posterior(row), EXPECTED[[70]])


def test_one_variable_and_no_new_rows():
    fit = sd.lda(X[:, 2], y)
    assert fit.predict([1.0, 4.2, 6.0]).tolist() == REFERENCE["classes"]
    assert fit.posterior(np.empty((0, 1))).shape == (0, 3)
    assert fit.predict(np.empty((0, 1))).shape == (0,)


@pytest.mark.parametrize(
    "labels",
    [[2, 10, 33], [-1, 0, 10**12], [0.5, 1.5, 2.5], ["A", "b", "한"], [np.uint8(1), np.uint8(7), np.uint8(255)]],
)
@pytest.mark.parametrize("container", [list, np.array, pd.Series, pd.Categorical, pl.Series])
def test_labels_are_sorted_and_come_back_as_they_went_in(labels, container):
    given = [labels[2 - row // 50] for row in range(150)]
    fit = sd.qda(X, container(given))
    assert fit.classes.tolist() == labels
    assert fit.predict(X[[0, 149]]).tolist() == [labels[2], labels[0]]


def test_many_classes():
    random = np.random.default_rng(0)
    for count in (7, 255, 256, 257):
        labels = random.permutation(np.arange(3 * count) % count)
        points = labels[:, None] * 10 + random.uniform(size=(len(labels), 2))
        assert (sd.lda(points, labels).predict(points) == labels).all()


@pytest.mark.parametrize(
    "priors",
    [
        {"virginica": 0.5, "setosa": 0.2, "versicolor": 0.3},
        pd.Series([0.5, 0.2, 0.3], ["virginica", "setosa", "versicolor"]),
        pd.Series([0.2, 0.3, 0.5]),
        (Fraction(1, 5), Fraction(3, 10), Fraction(1, 2)),
    ],
)
def test_priors(priors):
    close(sd.lda(X, y, priors).priors, [0.2, 0.3, 0.5])


def test_equal_priors():
    close(sd.lda(X[30:], y[30:], "equal").priors, [1 / 3] * 3)


@pytest.mark.parametrize("method", [sd.lda, sd.qda])
@pytest.mark.parametrize("frame", FRAMES)
def test_words_become_indicators(method, frame):
    table = frame({**COLUMNS, "soil": SOIL})
    fit, by_hand = method(table, y), np.column_stack([X, SOIL == "loam", SOIL == "sand"])
    assert fit.variables == [*NAMES, "soil=loam", "soil=sand"]
    assert (fit.design(table) == by_hand).all()
    close(fit.posterior(table), method(by_hand, y).posterior(by_hand))
    with pytest.raises(sd.DataError, match="'soil' holds 'peat' in row 1"):
        fit.predict(frame({**COLUMNS, "soil": ["peat"] * 150}))


def test_results_do_not_depend_on_the_codes_of_a_nominal_column():
    words = sd.lda({**COLUMNS, "soil": SOIL}, y).posterior({**COLUMNS, "soil": SOIL})
    codes = np.select([SOIL == "sand", SOIL == "clay"], [1, 70], 3)
    table = np.column_stack([X, codes])
    close(sd.lda(table, y, nominal=["x5"]).posterior(table), words)
    frame = pd.DataFrame({**COLUMNS, "soil": pd.Categorical(codes)})
    close(sd.lda(frame, y).posterior(frame), words)


@pytest.mark.parametrize("method", [sd.lda, sd.qda])
@pytest.mark.parametrize("options", [{}, {"digits": 20}])
def test_standardising_changes_no_posterior(method, options):
    fit = method(X, y, standardize=True, **options)
    np.testing.assert_allclose(fit.design(X).astype(float), (X - X.mean(axis=0)) / X.std(axis=0, ddof=1), atol=1e-13)
    close(fit.posterior(X[:9]), method(X, y).posterior(X[:9]))


def changed(row, column, value):
    table = X.astype(object)
    table[row, column] = value
    return table


@pytest.mark.parametrize("options", [{}, {"digits": 20}, {"exact": True}], ids=str)
@pytest.mark.parametrize(
    ("table", "labels", "cause"),
    [
        (changed(6, 1, np.nan).astype(float), y, "'x2' has a missing value .* row 7"),
        (changed(6, 1, -np.inf).astype(float), y, "'x2' has a value that is not finite in row 7"),
        (changed(6, 1, None), y, "'x2' has a missing value in row 7"),
        (changed(6, 1, pd.NA), y, "'x2' has a missing value in row 7"),
        (changed(6, 1, "tall"), y, "'x2' mixes numbers and words: row 7 holds 'tall'"),
        (changed(6, 1, "1e999999999"), y, "'x2' has a value that is not finite in row 7"),
        (changed(6, 1, 1j), y, "'x2' holds 1j in row 7"),
        (np.ma.masked_greater(X, 7.8), y, "'x1' has a missing value in row 132"),
        (pl.DataFrame({"a": [1.0, None, 2.0, 4.0]}), [0, 0, 1, 1], "'a' has a missing value .* row 2"),
        (pd.DataFrame({"a": ["u", "v", None, "u"]}), [0, 0, 1, 1], "'a' has a missing value in row 3"),
        (pd.DataFrame({"a": pd.date_range("2020", periods=4)}), [0, 0, 1, 1], "'a' holds dates"),
        (pd.DataFrame(X, columns=list("abca")), y, "two columns are called 'a'"),
        ({**COLUMNS, "name": [f"plant {row}" for row in range(150)]}, y, "'name' has 150 different values"),
        ({**COLUMNS, "short": [1, 2]}, y, "'short' has 2 rows"),
        (X + 0j, y, "complex"),
        ([[1, 2], [3]], [0, 1], "differ in length"),
        (np.zeros((4, 100_000)), [0, 0, 1, 1], "the limit is 10000"),
        (X[:0], y[:0], "no rows"),
        (X[:, :0], y, "no variables"),
        (X[None], y, "table of rows and columns"),
        (None, y, "table of rows and columns"),
        (X, None, "one label for each row"),
        (X, y[1:], "150 rows, but y has 149"),
        (X, [None, *y[1:]], "y has a missing value in row 1"),
        (X, [0.0] * 75 + [np.nan] + [1.0] * 74, "y has a missing value in row 76"),
        (X, [1, "1"] * 75, "cannot be sorted"),
        (X, "Species", "no column names"),
        (COLUMNS, "Species", "no column 'Species'"),
        (X[48:53], y[48:53], "5 rows are too few for 4 variables in 2 groups"),
        (X[48:52], [0, 1, 2, 3], "too few"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_tables(table, labels, cause, options):
    with pytest.raises(sd.DataError, match=cause):
        sd.lda(table, labels, **options)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"priors": [0.5, 0.5]}, "list of 3 numbers"),
        ({"priors": [0.5, 0.5, 0]}, "group 'virginica' is 0"),
        ({"priors": [0.5, 0.5, np.nan]}, "group 'virginica' is nan"),
        ({"priors": [0.333] * 3}, "sum to 0.999"),
        ({"priors": {"setosa": 1}}, "the classes are"),
        ({"priors": "uniform"}, "'equal'"),
        ({"digits": 0}, "digits must be"),
        ({"digits": 10**9}, "digits must be"),
        ({"nominal": ["soil"]}, "'soil' is not among"),
        ({"variables": ["a"]}, "4 columns, but 1 variables"),
    ],
)
def test_bad_options(options, cause):
    with pytest.raises(sd.DataError, match=cause):
        sd.qda(X, y, **options)


@pytest.mark.parametrize("method", [sd.lda, sd.qda])
@pytest.mark.parametrize("action", ["predict", "posterior", "log_posterior", "scores", "distances", "design"])
@pytest.mark.parametrize("value", [np.nan, np.inf, -np.inf])
def test_bad_new_rows(method, action, value):
    new = np.tile(X, (200, 1))
    new[29_000, 2] = value
    act = getattr(method(X, y), action)
    with pytest.raises(sd.DataError, match=r"'x3' .* row 29001"):
        act(new)
    with pytest.raises(sd.DataError, match="3 columns, but the fit has 4"):
        act(X[:, :3])


@pytest.mark.parametrize("method", [sd.lda, sd.qda])
def test_a_missing_value_deep_in_large_data(method):
    table = np.tile(X, (200, 1))
    table[29_000, 2] = np.nan
    with pytest.raises(sd.DataError, match=r"'x3' .* row 29001"):
        method(table, np.tile(y, 200))


@pytest.mark.parametrize("method", [sd.lda, sd.qda])
def test_the_training_array_is_neither_changed_nor_trusted(method):
    small, large = X.copy(), np.tile(X, (300, 1))
    small.flags.writeable = large.flags.writeable = False
    fits = method(small, y), method(large, np.tile(y, 300))
    small.flags.writeable = large.flags.writeable = True
    before = fits[1].posterior(X)
    small *= 2
    large *= 2
    close(fits[0].leave_one_out().posterior, REFERENCE[fits[0].method]["loo_posterior"])
    close(fits[1].posterior(X), before)
    with pytest.raises(sd.DataError, match="changed in place"):
        fits[1].leave_one_out()


@pytest.mark.parametrize("method", [sd.lda, sd.qda])
def test_a_fit_can_be_pickled(method):
    fit = method(COLUMNS, y)
    close(pickle.loads(pickle.dumps(fit)).posterior(COLUMNS), fit.posterior(X))
