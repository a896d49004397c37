"""Shrinkage and pooling, against mpmath, against scikit-learn, and on more variables than rows."""

import pickle
import tracemalloc
from fractions import Fraction

import numpy as np
import pytest
from sklearn.covariance import ledoit_wolf_shrinkage
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

import symdiscrim as sd
from tests.analysis import oracle
from tests.analysis.references import load

IRIS, SPECIES, _ = load("iris")


def table(rows, width, groups=3, seed=0):
    random = np.random.default_rng(seed)
    y = np.arange(rows) % groups
    X = random.normal(size=(rows, width)) + random.normal(size=(rows, 2)) @ random.normal(size=(2, width))
    return X * (1 + y[:, None] / 4) + random.normal(size=(groups, width))[y] / 2, y


SHAPES = {"tall": (45, 4), "groups too small": (18, 8), "square": (12, 12), "wide": (10, 17)}
CHANGES = {
    "plain": lambda X: X,
    "offset": lambda X: X + 1e9,
    "units": lambda X: X * np.logspace(-150, 150, X.shape[1]),
    "a copied column": lambda X: np.column_stack([X, X[:, 0]]),
}
MODELS = [
    ("lda", {"shrinkage": 0.3}),
    ("lda", {"shrinkage": 1e-4}),
    ("lda", {"shrinkage": 1}),
    ("lda", {"shrinkage": "auto"}),
    ("qda", {"shrinkage": 0.2}),
    ("qda", {"pooling": 0.5, "shrinkage": 0.1}),
    ("qda", {"pooling": 0.25, "shrinkage": "auto"}),
]


@pytest.mark.parametrize(("method", "options"), MODELS, ids=str)
@pytest.mark.parametrize("change", CHANGES)
@pytest.mark.parametrize("shape", SHAPES)
def test_against_mpmath(shape, change, method, options):
    X, y = table(*SHAPES[shape])
    points = CHANGES[change](np.vstack([X[:2], table(3, X.shape[1], seed=1)[0]]))
    X = CHANGES[change](X)
    fit = getattr(sd, method)(X, y, **options)
    expected = oracle.log_posterior(method, X, y, at=points, **options | {"shrinkage": fit.shrinkage})
    assert oracle.error(fit.log_posterior(points), expected) < 1e-10


@pytest.mark.parametrize("shape", ["tall", "groups too small"])
def test_pooling_alone_against_mpmath(shape):
    X, y = table(*SHAPES[shape])
    expected = oracle.log_posterior("qda", X, y, pooling=0.4)
    assert oracle.error(sd.qda(X, y, pooling=0.4).log_posterior(X), expected) < 1e-10


@pytest.mark.parametrize("arithmetic", [{"digits": 30}, {"exact": True}, {"standardize": True}], ids=str)
@pytest.mark.parametrize(("method", "options"), [MODELS[0], MODELS[3], MODELS[6]], ids=str)
def test_every_arithmetic_gives_the_same(method, options, arithmetic):
    X, y = table(8, 9, groups=2)
    X, fit = X.round(2), getattr(sd, method)
    found = fit(X, y, **options, **arithmetic).log_posterior(X)
    assert oracle.error(found, fit(X, y, **options).log_posterior(X)) < 1e-10


def test_an_exact_fit_stays_rational():
    fit = sd.lda(IRIS, SPECIES, shrinkage=Fraction(1, 3), exact=True)
    assert fit.covariance[0, 1] == fit.pooled_covariance[0, 1] * 2 / 3
    assert fit.covariance[1, 1] == fit.pooled_covariance[1, 1]
    assert [float(root) for root in fit.exact_eigenvalues()] == pytest.approx(fit.eigenvalues.astype(float))


def standard_residuals(X, y):
    labels, codes = np.unique(y, return_inverse=True)
    residuals = X - np.array([X[y == label].mean(axis=0) for label in labels])[codes]
    return residuals / residuals.std(axis=0)


@pytest.mark.parametrize("shape", [(45, 4), (30, 80), (40_000, 6)], ids=str)
def test_auto_is_the_ledoit_wolf_estimate_of_scikit_learn(shape):
    X, y = table(*shape)
    residuals = standard_residuals(X, y)
    assert sd.lda(X, y, shrinkage="auto").shrinkage == pytest.approx(ledoit_wolf_shrinkage(residuals), rel=1e-10)
    own = [ledoit_wolf_shrinkage(standard_residuals(X[y == at], y[y == at])) for at in range(3)]
    assert sd.qda(X, y, shrinkage="auto").shrinkage == pytest.approx(own, rel=1e-10)


@pytest.mark.parametrize("shape", [(45, 4), (30, 80)], ids=str)
def test_with_equal_variances_the_linear_rule_is_that_of_scikit_learn(shape):
    """Its target is a multiple of I, and its divisor is n."""
    X, y = table(*shape)
    X = X / np.sqrt(sd.lda(X, y, shrinkage=1).covariance.diagonal())
    theirs = LinearDiscriminantAnalysis(solver="lsqr", shrinkage=0.3).fit(X, y)
    ours = sd.lda(X, y, shrinkage=0.3).classification_functions
    np.testing.assert_allclose(ours.coefficients * len(X) / (len(X) - 3), theirs.coef_, rtol=1e-8)


def test_the_quadratic_rule_shrinks_as_that_of_scikit_learn():
    theirs = QuadraticDiscriminantAnalysis(solver="eigen", shrinkage="auto", store_covariance=True).fit(IRIS, SPECIES)
    np.testing.assert_allclose(sd.qda(IRIS, SPECIES, shrinkage="auto").covariances * 49 / 50, theirs.covariance_)


@pytest.mark.parametrize("shape", SHAPES)
def test_the_discriminants_belong_to_the_shrunk_covariance(shape):
    X, y = table(*SHAPES[shape])
    fit = sd.lda(X, y, shrinkage=0.2)
    b, scores = fit.scaling, fit.scores(X)
    np.testing.assert_allclose(b.T @ fit.covariance @ b, np.eye(2), atol=1e-12)
    np.testing.assert_allclose(fit.between @ b, (len(X) - 3) * fit.covariance @ b * fit.eigenvalues, atol=1e-10)
    np.testing.assert_allclose(fit.structure_total, np.corrcoef(X.T, scores.T)[:-2, -2:], atol=1e-12)
    within = np.corrcoef(standard_residuals(X, y).T, standard_residuals(scores, y).T)
    np.testing.assert_allclose(fit.structure, within[:-2, -2:], atol=1e-12)


def test_the_tests_are_of_the_data_as_they_are():
    plain, shrunk = sd.lda(IRIS, SPECIES), sd.lda(IRIS, SPECIES, shrinkage=0.5)
    assert shrunk.manova().to_dict() == plain.manova().to_dict()
    assert shrunk.canonical_correlations.tolist() == plain.canonical_correlations.tolist()
    with pytest.raises(sd.DataError, match="10 rows are too few"):
        sd.lda(*table(10, 17), shrinkage=0.5).manova()


@pytest.mark.parametrize(("method", "options"), MODELS[3:], ids=str)
def test_leave_one_out_is_a_refit(method, options):
    X, y = table(15, 20)
    fit = getattr(sd, method)(X, y, **options)
    refits = [getattr(sd, method)(np.delete(X, row, 0), np.delete(y, row), fit.priors, **options) for row in range(15)]
    expected = [refit.log_posterior(row)[0] for refit, row in zip(refits, X, strict=True)]
    assert oracle.error(fit.leave_one_out().log_posterior, expected) < 1e-10


@pytest.mark.parametrize("options", [{}, {"pooling": 0.5}], ids=str)
def test_many_variables_need_no_square_matrix(options):
    X, y = table(24, 20_000)
    tracemalloc.start()
    fit = (sd.qda if options else sd.lda)(X, y, shrinkage="auto", **options)
    results = fit.predict(X), fit.scores(X), fit.distances(X), fit.univariate(), repr(fit), getattr(fit, "structure", 0)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (results[0] == y).all()
    assert peak < 25 * X.nbytes
    assert (pickle.loads(pickle.dumps(fit)).log_posterior(X) == fit.log_posterior(X)).all()


def test_a_printed_fit_says_how_it_is_regularised():
    assert "regularised: pooling 0.5 and shrinkage 0.1." in repr(sd.qda(IRIS, SPECIES, pooling=0.5, shrinkage=0.1))
    assert "regularised" not in repr(sd.lda(IRIS, SPECIES, shrinkage=0))


CONSTANT_IN_ONE = np.column_stack([IRIS, np.where(SPECIES == "setosa", 0.1, IRIS[:, 0] ** 2)])


@pytest.mark.parametrize(
    ("method", "X", "y", "options", "cause"),
    [
        *[(sd.lda, IRIS, SPECIES, {"shrinkage": bad}, "from 0 to 1 or 'auto'") for bad in (-0.1, 2, np.nan, "a", True)],
        (sd.qda, IRIS, SPECIES, {"pooling": "auto"}, "the pooling is a number from 0 to 1, not 'auto'"),
        (sd.lda, np.column_stack([IRIS, np.full(150, 0.1)]), SPECIES, {"shrinkage": 0.5}, "'x5' is constant"),
        (sd.qda, CONSTANT_IN_ONE, SPECIES, {"shrinkage": 0.5}, "'x5' is constant within that group; set pooling"),
        (sd.lda, IRIS[:, [0, 1, 0]], SPECIES, {"shrinkage": 1e-40}, "dependent on 'x1' .* 1e-40 is too small"),
        *[(method, *table(10, 17), {}, '(?s)singular.*shrinkage="auto"') for method in (sd.lda, sd.qda)],
        (sd.qda, *table(10, 17), {"pooling": 0.5}, "too few rows .* shrinkage of 0 is too small"),
        (sd.qda, IRIS[49:], SPECIES[49:], {"pooling": 0.5}, "group 'setosa' has only one row"),
        (sd.lda, np.where(IRIS == 7.9, np.nan, IRIS), SPECIES, {"shrinkage": "auto"}, "missing value .* row 132"),
    ],
)
def test_what_cannot_be_fitted_is_named(method, X, y, options, cause):
    with pytest.raises(sd.DataError, match=cause):
        method(X, y, **options)


def test_pooling_makes_up_for_a_column_that_is_constant_in_one_group():
    fit = sd.qda(CONSTANT_IN_ONE, SPECIES, pooling=0.1, shrinkage="auto")
    expected = oracle.log_posterior("qda", CONSTANT_IN_ONE, SPECIES, pooling=0.1, shrinkage=fit.shrinkage)
    assert oracle.error(fit.log_posterior(CONSTANT_IN_ONE), expected) < 1e-10


@pytest.mark.parametrize("options", [{}, {"exact": True}], ids=str)
def test_scores_that_do_not_vary_have_no_correlations(options):
    structure = sd.lda(IRIS[:, [2, 2]], SPECIES, shrinkage=0.5, **options).structure.astype(float)
    np.testing.assert_allclose(structure, [[1, np.nan], [1, np.nan]])
