"""Tables of different shapes take different routes to the same numbers."""

import numpy as np
import pandas as pd
import pytest

import symdiscrim as sd
from tests.analysis import oracle


def table(rows, width, groups):
    random = np.random.default_rng(0)
    y = random.permutation(np.arange(rows) % groups)
    X = random.normal(size=(rows, width)) + random.normal(size=(groups, width))[y]
    return X @ random.normal(size=(width, width)) + 1e4, y


@pytest.mark.parametrize("shape", [(120, 3, 12), (12_000, 3, 9)])
def test_leave_one_out_with_many_groups_is_a_refit(shape):
    X, y = table(*shape)
    fit = sd.lda(X, y)
    for row in 0, 57, len(X) - 1:
        refit = sd.lda(np.delete(X, row, 0), np.delete(y, row), fit.priors)
        np.testing.assert_allclose(fit.leave_one_out().posterior[row], refit.posterior(X[[row]])[0], rtol=1e-9)


@pytest.mark.parametrize("groups", [2, 7, 300])
def test_the_predicted_class_is_the_most_probable(groups):
    X, y = table(40_001, 3, groups)
    fit = sd.lda(X, y + 5)
    assert (fit.predict(X) == fit.posterior(X).argmax(axis=1) + 5).all()


def test_a_tie_goes_to_the_first_class_in_a_long_table():
    X = np.tile([[0.0], [1], [2]], (3, 1))
    assert set(sd.lda(X, np.repeat(["a", "b", "c"], 3)).predict(np.ones((2000, 1)))) == {"a"}


def test_many_points_keep_their_digits_under_nearly_singular_covariances():
    X, y = table(60, 4, 2)
    X[:, 3] = X[:, :3].sum(axis=1) + 1e-5 * np.random.default_rng(1).normal(size=60)
    truth = oracle.log_posterior("qda", X, y).astype(float)
    fit = sd.qda(X, y)
    few, many = fit.log_posterior(X), fit.log_posterior(np.tile(X, (20, 1)))[:60]
    assert abs(many - truth).max() <= 10 * abs(few - truth).max() < 1e-5


@pytest.mark.parametrize("method", [sd.lda, sd.qda])
@pytest.mark.parametrize("order", ["C", "F"])
def test_the_points_are_not_overwritten(method, order):
    X, y = table(3000, 15, 3)
    points = (X - 1e4).copy(order)
    fit = method(points, y)
    fit.posterior(points), fit.scores(points), fit.distances(points), fit.leave_one_out().posterior
    assert (points == X - 1e4).all()


@pytest.mark.parametrize("method", [sd.lda, sd.qda])
@pytest.mark.parametrize("kind", [np.float32, np.float16])
@pytest.mark.parametrize("wrap", [np.asarray, pd.DataFrame])
def test_short_floats_are_singular_at_their_own_precision(method, kind, wrap):
    X, y = np.random.default_rng(0).normal(size=(60, 3)), np.arange(60) % 3
    assert method(wrap(X.astype(kind)), y).n == 60
    with pytest.raises(sd.DataError, match="linearly dependent"):
        method(wrap(np.c_[X, X.sum(axis=1)].astype(kind)), y)
