"""Frequency weights: whole ones are repeated rows, and the others agree with mpmath."""

import numpy as np
import pandas as pd
import pytest

import symdiscrim as sd
from tests.analysis import oracle
from tests.analysis.references import load
from tests.analysis.test_regularization import CHANGES, table

X, y = table(30, 3)
WHOLE = np.random.default_rng(0).integers(0, 5, 30)
FRACTIONAL = np.random.default_rng(0).uniform(0.05, 3, 30)
MODELS = [("lda", {}), ("qda", {}), ("lda", {"shrinkage": "auto"}), ("qda", {"pooling": 0.3, "shrinkage": "auto"})]


def numbers(result):
    return np.hstack([numbers(item) if isinstance(item, dict) else item for item in result.values()])


@pytest.mark.parametrize("arithmetic", [{}, {"standardize": True}, {"digits": 20}], ids=str)
@pytest.mark.parametrize(("method", "options"), MODELS, ids=str)
def test_whole_weights_are_repeated_rows(method, options, arithmetic):
    fit = getattr(sd, method)(X, y, weights=WHOLE, **options, **arithmetic)
    repeated = getattr(sd, method)(X.repeat(WHOLE, 0), y.repeat(WHOLE), **options, **arithmetic)
    assert (fit.n, fit.counts.tolist()) == (repeated.n, repeated.counts.tolist())
    for name in ("priors", "means", "within", "between", "group_covariances", "shrinkage"):
        assert oracle.error(getattr(fit, name), getattr(repeated, name)) < 1e-12
    assert oracle.error(fit.scores(X), repeated.scores(X)) < 1e-12
    for test in ("box_m", "manova", "bartlett"):
        assert oracle.error(*(numbers(getattr(item, test)().to_dict()) for item in (fit, repeated))) < 1e-11
    if not (options and "digits" in arithmetic):
        left_out, expected = fit.leave_one_out(), repeated.leave_one_out()
        assert oracle.error(left_out.log_posterior.repeat(WHOLE, 0), expected.log_posterior) < 1e-11
        assert repr(left_out) == repr(expected).replace("rows", "cases")


def test_whole_weights_are_exact():
    weighted = sd.lda(X.round(1), y, weights=WHOLE, exact=True)
    repeated = sd.lda(X.round(1).repeat(WHOLE, 0), y.repeat(WHOLE), exact=True)
    assert (weighted.classification_functions.coefficients == repeated.classification_functions.coefficients).all()


@pytest.mark.parametrize("change", ["plain", "offset", "units"])
@pytest.mark.parametrize(("method", "options"), MODELS, ids=str)
def test_any_weights_against_mpmath(method, options, change):
    rows = CHANGES[change](X)
    fit = getattr(sd, method)(rows, y, weights=FRACTIONAL, **options)
    expected = oracle.log_posterior(method, rows, y, weights=FRACTIONAL, **options | {"shrinkage": fit.shrinkage})
    assert oracle.error(fit.log_posterior(rows), expected) < 1e-10


def test_a_far_row_of_little_weight_costs_no_digits():
    rows, weights = np.vstack([np.full(3, 1e12), X[1:]]), np.r_[1e-24, FRACTIONAL[1:]]
    expected = oracle.log_posterior("lda", rows, y, weights=weights, at=X)
    assert oracle.error(sd.lda(rows, y, weights=weights).log_posterior(X), expected) < 1e-10


@pytest.mark.parametrize("shape", [(9, 30), (20_000, 12)], ids=str)
def test_wide_and_long_tables(shape):
    rows, labels = table(*shape)
    weights = np.resize([1, 2, 3, 1], len(rows))
    fit = sd.lda(rows, labels, weights=weights, shrinkage="auto")
    repeated = sd.lda(rows.repeat(weights, 0), labels.repeat(weights), shrinkage="auto")
    assert oracle.error(fit.log_posterior(rows), repeated.log_posterior(rows)) < 1e-10


@pytest.mark.parametrize("groups", [3, 10])
@pytest.mark.parametrize("method", [sd.lda, sd.qda])
def test_leave_one_out_takes_away_one_case_or_all_that_the_row_has(method, groups):
    rows, labels = table(10 * groups, 2, groups)
    weights = np.resize(np.r_[0, FRACTIONAL[:22]], len(rows))
    fit = method(rows, labels, weights=weights)
    less = np.maximum(weights - np.eye(len(rows)), 0)
    expected = [
        method(rows, labels, fit.priors, weights=w).log_posterior(x)[0] for w, x in zip(less, rows, strict=True)
    ]
    assert oracle.error(fit.leave_one_out().log_posterior, expected) < 1e-10


def test_a_class_without_weight_is_absent():
    fit = sd.lda(X, y, weights=y != 1)
    assert fit.classes.tolist() == [0, 2]
    assert oracle.error(fit.posterior(X), sd.lda(X[y != 1], y[y != 1]).posterior(X)) < 1e-12


def test_the_weights_may_be_a_column_and_the_tests_take_them():
    iris, species, _ = load("iris")
    frame = pd.DataFrame(iris.round(), columns=list("abcd")).assign(g=species)
    counted = frame.value_counts().reset_index()
    assert len(counted) < 50
    assert sd.lda(counted, "g", weights="count").variables == list("abcd")
    assert pytest.approx(sd.manova(frame, "g").wilks.F) == sd.manova(counted, "g", weights="count").wilks.F


def test_the_fit_keeps_its_own_weights():
    weights = FRACTIONAL.copy()
    fit = sd.lda(X, y, weights=weights)
    weights[:] = 1
    assert fit.box_m().M == sd.box_m(X, y, weights=FRACTIONAL).M


@pytest.mark.parametrize("method", [sd.lda, sd.qda])
@pytest.mark.parametrize(
    ("weights", "cause"),
    [
        (np.r_[1, -1, np.ones(28)], "weight of row 2 is -1"),
        (np.r_[1, np.nan, np.ones(28)], "weight of row 2 is nan"),
        (np.r_[1, np.inf, np.ones(28)], "weight of row 2 is inf"),
        ([1, None, *[1] * 28], "missing value in row 2"),
        (np.ones(29), "must be 30 numbers"),
        (np.zeros(30), "every weight is zero"),
        (y == 0, "only one class, 0,"),
        (np.full(30, 1 / 30), "they count cases"),
        ("w", "X has no column names"),
    ],
)
def test_bad_weights_are_named(method, weights, cause):
    with pytest.raises(sd.DataError, match=cause):
        method(X, y, weights=weights)
