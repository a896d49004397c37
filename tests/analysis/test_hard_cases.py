"""Inputs on which other implementations lose their digits, under default settings."""

import json

import numpy as np
import pytest

import symdiscrim as sd
from symdiscrim.analysis import moments
from tests.analysis import oracle
from tests.analysis.references import DATA

CASES = [json.loads(line) for line in (DATA / "cases" / "numeric.jsonl").read_text().splitlines()]
SOLVABLE = [case for case in CASES if "error" not in case]
METHODS = ["lda", "qda"]


def by_id(case):
    return case["id"]


@pytest.fixture(params=["small", "large"])
def route(request, monkeypatch):
    """Small data take the route of large data too, in chunks of a few rows."""
    if request.param == "large":
        monkeypatch.setattr(moments, "_SMALL", 0)
        monkeypatch.setattr(moments, "_CHUNK", 8)
        monkeypatch.setattr(moments, "_SAMPLE", 4)


@pytest.mark.parametrize("case", SOLVABLE, ids=by_id)
def test_listed_case(case, route):
    fit = getattr(sd, case["method"])(case["X"], case["y"], case["priors"])
    points = case.get("at", case["X"])
    assert oracle.error(fit.log_posterior(points), case["log_posterior"]) <= case["tolerance"]
    assert oracle.error(fit.posterior(points), np.exp(case["log_posterior"])) <= case["tolerance"]


@pytest.mark.parametrize("case", [case for case in SOLVABLE if "singleton" not in case["id"]], ids=by_id)
def test_listed_case_in_the_other_method(case, route):
    method = "qda" if case["method"] == "lda" else "lda"
    points = case.get("at", case["X"])
    expected = oracle.log_posterior(method, case["X"], case["y"], case["priors"], points)
    fit = getattr(sd, method)(case["X"], case["y"], case["priors"])
    assert oracle.error(fit.log_posterior(points), expected) <= case["tolerance"]


@pytest.mark.parametrize("options", [{}, {"digits": 20}, {"exact": True}, {"standardize": True}], ids=str)
@pytest.mark.parametrize("case", [case for case in CASES if "error" in case], ids=by_id)
def test_listed_error(case, options, route):
    for method in METHODS if "small-group" not in case["id"] else ["qda"]:
        with pytest.raises(sd.DataError, match="|".join(case["error"])):
            getattr(sd, method)(case["X"], case["y"], case["priors"], **options)


def plain(seed, groups=3, width=3, rows=12):
    random = np.random.default_rng(seed)
    y = np.repeat(np.arange(groups), rows)
    X = random.normal(size=(len(y), width)) @ (np.eye(width) + 0.3 * random.normal(size=(width, width)))
    return X + random.normal(size=(groups, width))[y], y


def far_clusters(X, y):
    return X + np.array([0, 0, 1e12])[y, None]


def far_on_both_sides(X, y):
    return X + np.array([-1e9, 1e9, 1e9])[y, None] * [1, -2, 0.5]


def outlier(X, y):
    return X * np.where(np.arange(len(X)) == 0, 1e9, 1)[:, None]


KINDS = {
    "offset-1e13": (lambda X, y: X + 1e13, 1e-12),
    "offset-by-column": (lambda X, y: X * [1, 1e-6, 1e20] + [-1e11, 1e3, 1e30], 1e-12),
    "huge-1e300": (lambda X, y: X * 1e300, 1e-12),
    "tiny-1e-300": (lambda X, y: X * 1e-300, 1e-12),
    "huge-and-tiny": (lambda X, y: X * [1e-250, 1, -1e250], 1e-12),
    "denormal-squares": (lambda X, y: X * 1e-160, 1e-12),
    "single-precision": (lambda X, y: (X + 1e4).astype(np.float32), 1e-12),
    "large-integers": (lambda X, y: (X * 1000).astype(np.int64) + 10**15, 1e-12),
    "unsigned-bytes": (lambda X, y: (X * 20 + 128).astype(np.uint8), 1e-12),
    "far-clusters": (far_clusters, 1e-12),
    "far-on-both-sides": (far_on_both_sides, 1e-12),
    "one-tight-group": (lambda X, y: X * np.array([1, 1e-9, 1])[y, None], 1e-12),
    "collinear-1e-10": (lambda X, y: X @ [[1, 0, 1], [0, 1, 1], [0, 0, 1e-10]], 1e-4),
    "outlier-1e9": (outlier, 1e-5),
}


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kind", KINDS)
def test_kind(kind, method, route):
    change, tolerance = KINDS[kind]
    X, y = plain(1)
    X = change(X, y)
    fit = getattr(sd, method)(X, y)
    assert oracle.error(fit.log_posterior(X), oracle.log_posterior(method, X, y)) <= tolerance


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("kind", KINDS)
def test_leave_one_out_is_a_refit(kind, method):
    change, tolerance = KINDS[kind]
    X, y = plain(2, rows=7)
    X = change(X, y)
    fit = getattr(sd, method)(X, y)
    rows = [0, 1, 9, 20]
    refits = [oracle.log_posterior(method, np.delete(X, i, 0), np.delete(y, i), fit.priors, X[[i]])[0] for i in rows]
    assert oracle.error(fit.leave_one_out().log_posterior[rows], refits) <= 10 * tolerance


@pytest.mark.parametrize("kind", ["offset-by-column", "huge-1e300", "tiny-1e-300", "huge-and-tiny"])
def test_statistics_do_not_depend_on_units(kind):
    X, y = plain(3)
    changed = KINDS[kind][0](X, y)
    fit, expected = sd.lda(changed, y), sd.lda(changed, y, digits=20)
    for name in ["eigenvalues", "centroids", "standardized", "structure", "structure_total"]:
        assert oracle.error(getattr(fit, name), getattr(expected, name)) < 1e-12
    assert oracle.error(fit.scores(changed), expected.scores(changed)) < 1e-12
    assert oracle.error(fit.box_m().M, expected.box_m().M) < 1e-12
    assert oracle.error(fit.univariate().F, expected.univariate().F) < 1e-12
    assert oracle.error(sd.stepwise(changed, y, level=1).F[-1], expected.manova().wilks.F) < 1e-12


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("distance", [1e3, 1e12, 1e100, 1e200, 1.7e308])
def test_far_points(method, distance):
    X, y = plain(4)
    points = distance * np.array([[1, 0, 0], [-1, 1, -1], [0.3, -0.2, 1]])
    fit, expected = getattr(sd, method)(X, y), oracle.log_posterior(method, X, y, at=points).astype(float)
    np.testing.assert_allclose(fit.log_posterior(points), expected, rtol=1e-12, atol=1e-300)
    np.testing.assert_allclose(fit.posterior(points), np.exp(expected), atol=1e-12)


@pytest.mark.parametrize("method", METHODS)
def test_log_posterior_near_zero_keeps_its_digits(method):
    X, y = plain(5, groups=2)
    X[y == 1] += 6
    expected = oracle.log_posterior(method, X, y).astype(float)
    assert np.abs(expected).min() < 1e-20
    np.testing.assert_allclose(getattr(sd, method)(X, y).log_posterior(X), expected, rtol=1e-11, atol=1e-300)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("offset", [0, 1e3, 1e9])
@pytest.mark.parametrize("scale", [1e-150, 1, 1e150])
def test_collinear_but_for_rounding_is_singular(method, offset, scale, route):
    X, y = plain(6)
    X = (X + offset) * scale
    X[:, 2] = 0.1 * X[:, 0] - 0.7 * X[:, 1]
    with pytest.raises(sd.DataError, match="singular: column 'x3' is linearly dependent on 'x1', 'x2'"):
        getattr(sd, method)(X, y)


def test_column_constant_in_one_group(route):
    X, y = plain(7)
    X[y == 1, 1] = 0.1
    with pytest.raises(sd.DataError, match="group 1 is singular: column 'x2' is constant"):
        sd.qda(X, y)
    assert oracle.error(sd.lda(X, y).log_posterior(X), oracle.log_posterior("lda", X, y)) < 1e-12


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("layout", ["C", "F", "strided"])
@pytest.mark.parametrize("spread", [1, 1e-2, 1e-3, 1e-6])
def test_large_data_that_are_nearly_collinear(method, layout, spread):
    """The shear is exact in floats, so the fit must agree with that of the well-conditioned data before it."""
    random = np.random.default_rng(8)
    y = random.integers(3, size=30_000)
    easy = np.round((random.normal(size=(len(y), 4)) + y[:, None] / 2) * 2**16) / 2**16
    shear = np.eye(4)
    shear[:, 3] = [1, 1, 0, 2.0 ** np.round(np.log2(spread))]
    X = easy @ shear + 1024
    X = {"C": X, "F": np.asfortranarray(X), "strided": np.repeat(X, 2, axis=1)[:, ::2]}[layout]
    expected = getattr(sd, method)(easy, y).log_posterior(easy)
    assert oracle.error(getattr(sd, method)(X, y).log_posterior(X), expected) < 1e-13 / spread + 1e-12


def test_equal_means_have_zero_eigenvalues_and_unit_scores():
    X, y = plain(9, groups=1)
    X, y = np.vstack([X - X.mean(axis=0), X.mean(axis=0) - X, 2 * (X - X.mean(axis=0))]), np.repeat([0, 1, 2], 12)
    fit = sd.lda(X, y)
    assert fit.eigenvalues.tolist() == [0, 0]
    assert np.isnan(fit.proportion_of_trace).all()
    np.testing.assert_allclose(fit.scaling.T @ fit.pooled_covariance @ fit.scaling, np.eye(2), atol=1e-14)
    np.testing.assert_allclose(sd.lda(X[::-1], y[::-1]).scaling, fit.scaling, atol=1e-12)
    assert fit.manova().wilks.p_value == 1


@pytest.mark.parametrize("scale", [1e-315, 4e307])
def test_data_at_the_ends_of_the_range_are_refused_by_name(scale):
    X, y = plain(10)
    X[:, 1] *= scale / np.abs(X[:, 1]).max() * 4
    with pytest.raises(sd.DataError, match=r"column 'x2' is too (small|large)"):
        sd.lda(X, y)


@pytest.mark.parametrize("method", METHODS)
@pytest.mark.parametrize("layout", ["C", "F"])
def test_weak_directions_spare_the_qr_and_keep_its_digits(method, layout, monkeypatch):
    random = np.random.default_rng(11)
    y = random.integers(2, size=6000)
    easy = np.round((random.normal(size=(len(y), 40)) + y[:, None] / 4) * 2**16) / 2**16
    shear = np.eye(40)
    shear[:, 3] = np.r_[1, -1, 0, 2.0**-16, np.zeros(36)]
    shear[:, 20] = np.r_[np.zeros(20), 2.0**-10, np.ones(19)]
    X = np.asarray(easy @ shear * 2.0 ** random.integers(-40, 40, size=40), order=layout)
    expected = getattr(sd, method)(easy, y).log_posterior(easy)
    monkeypatch.delattr(moments, "_by_qr")
    assert oracle.error(getattr(sd, method)(X, y).log_posterior(X), expected) < 1e-9


@pytest.mark.parametrize(("groups", "width", "gap"), [(2, 10, 0), (3, 10, 30), (4, 70, 1e7)])
def test_many_rows_at_once_give_what_a_few_give(groups, width, gap):
    X, y = plain(13, groups, width, rows=3000)
    X[y == 1] += gap
    fit = sd.lda(X, y)
    for action in (fit.log_posterior, fit.scores):
        assert oracle.error(action(X)[::300], action(X[::300])) < 1e-11 * max(1, gap / 100)
    assert np.getbufsize() == 8192


def test_groups_whose_spreads_differ_beyond_the_range_of_floats():
    X, y = plain(12, groups=2)
    X *= np.array([1e-200, 1e200])[y, None]
    assert sd.qda(X, y).posterior(X).tolist() == np.eye(2)[y].tolist()
