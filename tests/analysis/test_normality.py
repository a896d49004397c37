"""Mardia's tests: their definition, and how often they reject."""

import numpy as np
import pytest

import symdiscrim as sd
from tests.analysis.references import load

X, y, _ = load("iris")


@pytest.mark.parametrize("rows", [X, X * [1e-200, 1, 1e200, 1]], ids=["plain", "units"])
def test_the_statistics_are_as_defined(rows):
    found = sd.mardia(rows, y)
    for at, label in enumerate(found.classes):
        own = X[y == label] - X[y == label].mean(axis=0)
        products = own @ np.linalg.inv(own.T @ own / 50) @ own.T
        assert found.skewness[at] == pytest.approx((products**3).mean(), rel=1e-11)
        assert found.kurtosis[at] == pytest.approx((products.diagonal() ** 2).mean(), rel=1e-11)
    assert found.p_value == 6 * min(*found.skewness_p_value, *found.kurtosis_p_value)


@pytest.mark.parametrize("size", [12, 60])
def test_in_normal_groups_the_statistics_have_their_nominal_moments(size):
    found = sd.mardia(np.random.default_rng(0).normal(size=(2000 * size, 3)), np.arange(2000).repeat(size))
    assert found.chi_squared.mean() == pytest.approx(found.df, rel=0.03)
    assert (found.z.mean(), found.z.std()) == pytest.approx((0, 1), abs=0.06)
    assert np.mean(found.skewness_p_value < 0.05) < 0.07 and np.mean(found.kurtosis_p_value < 0.05) < 0.07


def test_skewed_and_flat_groups_are_told_apart():
    random = np.random.default_rng(0)
    rows = np.vstack([random.exponential(size=(3000, 2)), random.uniform(size=(300, 2))])
    found = sd.mardia(rows, [0] * 3000 + [1] * 300)
    assert found.rows.tolist() == [1000, 300]
    assert (found.skewness_p_value < 0.001).tolist() == [True, False]
    assert found.z[1] < -4


def test_a_group_that_is_too_small_or_singular_has_no_test():
    rows = X[45:].copy()
    rows[y[45:] == "virginica", 3] = 2.1
    found = sd.mardia(rows, y[45:])
    assert [value is None for value in found.to_dict()["z"]] == [True, False, True]
    with pytest.raises(sd.DataError, match="fewer than 7 rows"):
        sd.mardia(X[45:55], y[45:55])
