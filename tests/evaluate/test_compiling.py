"""Compiled formulas, on numpy and on mpmath."""

import inspect

import mpmath
import numpy as np
import pytest
from scipy.stats import multivariate_normal

from symdiscrim.evaluate import FLOAT, arithmetic
from symdiscrim.formulas import catalog
from symdiscrim.formulas.nodes import Member
from symdiscrim.formulas.symbols import DECLARED, name_of

FORMULAS = catalog()
RANDOM = np.random.default_rng(0)
S = np.array([[2.0, 1, 0], [1, 3, -1], [0, -1, 4]])
MEANS, POINTS = RANDOM.normal(size=(2, 3)), RANDOM.normal(size=(5, 3))


@pytest.mark.parametrize("backend", ["numpy", "mpmath"])
def test_axes_of_families_and_batches(backend):
    linear = FORMULAS["linear_discriminant"].lambdify(backend)
    inverse = np.linalg.inv(S)
    expected = POINTS @ inverse @ MEANS.T - np.diag(MEANS @ inverse @ MEANS.T) / 2
    for means, points, part in [
        (MEANS, POINTS, expected),
        (MEANS[1], POINTS, expected[:, 1]),
        (MEANS, POINTS[3], expected[3]),
        (MEANS[1].tolist(), POINTS[3].tolist(), expected[3, 1]),
    ]:
        np.testing.assert_allclose(np.asarray(linear(m_g=means, x=points, S=S), dtype=float), part, strict=True)


@pytest.mark.parametrize("backend", ["numpy", "mpmath"])
def test_families_of_matrices(backend):
    actual = FORMULAS["normal_density"].lambdify(backend)(x=POINTS, m_g=MEANS, S_g=[S, S @ S], p=3)
    expected = [multivariate_normal(MEANS[0], S).pdf(POINTS), multivariate_normal(MEANS[1], S @ S).pdf(POINTS)]
    np.testing.assert_allclose(actual.astype(float).T, expected)
    pooled = FORMULAS["mahalanobis"].lambdify(backend)(x=POINTS, m_g=MEANS, S=S)
    own = FORMULAS["quadratic_discriminant"].lambdify(backend)(x=POINTS, m_g=MEANS, S_g=[S, S])
    np.testing.assert_allclose(pooled.astype(float), own.astype(float))


def example(symbol):
    """A value for a declared symbol, in which every size is 3."""
    kind = DECLARED[name_of(symbol)].kind
    shape = (3,) * (len(symbol.indices) if isinstance(symbol, Member) else 0)
    if kind in ("spd", "psd"):
        roots = RANDOM.normal(size=(*shape, 3, 9))
        return roots @ roots.swapaxes(-1, -2)
    if kind == "vector":
        return RANDOM.normal(size=(*shape, 3))
    if kind == "count":
        return np.full(shape, {"n": 90, "n_{#}": 30, "N": 30, r"\nu": 87, "q": 1}.get(name_of(symbol), 3))
    return RANDOM.uniform(1, 2, size=shape)


@pytest.mark.parametrize("name", FORMULAS)
def test_the_backends_agree_on_every_formula(name):
    item = FORMULAS[name]
    used = {symbol.name for symbol in item.expr.free_symbols}
    values = {entry.keyword: example(entry.symbol) for key, entry in DECLARED.items() if key in used}
    precise = np.asarray(item.lambdify("mpmath")(**values), dtype=float)
    np.testing.assert_allclose(item.lambdify("numpy")(**values), precise, rtol=1e-9, atol=1e-12, equal_nan=False)


def test_mpmath_follows_the_global_precision():
    function = FORMULAS["fisher_t2"].lambdify("mpmath")
    with mpmath.workdps(50):
        assert abs(function(b=[1], d=[1], S=[[3]], n_g=[2, 7]) - mpmath.mpf(14) / 27) < 1e-49


def test_rationals_stay_rational():
    value = arithmetic(exact=True).run(FORMULAS["hotelling_t2"], d=np.array([1, 0, 0.5]), S=S, n_g=np.array([2, 7]))
    assert (value.p, value.q) == (35, 36)


def test_inverses_are_solves_and_repeats_are_computed_once():
    source = inspect.getsource(FLOAT._compile(FORMULAS["linear_discriminant"], {"m_g": 2, "x": 2, "S": 2}))
    assert "solve(" in source and "inv" not in source
    assert inspect.getsource(FLOAT._compile(FORMULAS["posterior"], {"delta_g": 2})).count("exp(") == 1


def test_mistakes_in_a_call():
    with pytest.raises(TypeError, match="needs a value for S"):
        FORMULAS["separation"].lambdify()(b=[1], d=[1])
    with pytest.raises(TypeError, match="S should have 2 axes"):
        FORMULAS["separation"].lambdify()(b=[1], d=[1], S=[1])
    with pytest.raises(ValueError, match="'numpy' or 'mpmath'"):
        FORMULAS["separation"].lambdify("torch")
