"""The analysis has no formula of its own: change a sign in the catalog, and its figures change."""

from contextlib import suppress
from dataclasses import replace

import numpy as np
import pytest
import sympy

import symdiscrim as sd
from symdiscrim.analysis import moments
from symdiscrim.evaluate import FLOAT
from symdiscrim.evaluate.arithmetic import Arithmetic
from symdiscrim.formulas import (
    bayes,
    canonical,
    catalog,
    decisions,
    fisher,
    leave_one_out,
    normality,
    regularization,
    scatter,
    significance,
    weights,
)
from symdiscrim.formulas.nodes import Call
from tests.analysis import test_references
from tests.analysis.references import load

TOPICS = (bayes, canonical, decisions, fisher, leave_one_out, normality, regularization, scatter, significance, weights)
FORMULAS = {name: item for name, item in catalog().items() if any(vars(topic).get(name) is item for topic in TOPICS)}

# What a textbook writes; the analysis runs the forms that theorems tie to these.
TEXTBOOK = {
    *("canonical_pencil", "downdated_covariance", "fisher_direction", "fisher_t2", "linear_discriminant"),
    *("mahalanobis", "moved_centre", "moved_mean", "normal_density", "score", "score_constant", "separation", "wilks"),
    "correlation",
}


def with_a_sign_changed(expr):
    """The last sign of the outermost sum, or else that of the whole."""
    for part in [expr, *(expr.args if isinstance(expr, sympy.MatMul) else ())]:
        if isinstance(part, sympy.Add):
            return expr.xreplace({part: part.func(*part.args[:-1], -part.args[-1])})
    return -expr


@pytest.fixture
def mutate(monkeypatch):
    def install(target):
        original, mutants = Arithmetic.run, {}

        def is_call(node):
            return isinstance(node, Call) and node.label == target.template

        def run(self, formula, /, **values):
            if formula not in mutants:
                expr = with_a_sign_changed(formula.expr) if formula is target else formula.expr
                expr = expr.replace(is_call, lambda call: call.func(*call.args[:2], with_a_sign_changed(call.body)))
                mutants[formula] = formula if expr == formula.expr else replace(formula, expr=expr)
            return original(self, mutants[formula], **values)

        monkeypatch.setattr(Arithmetic, "run", run)

    return install


def figures():
    """One of every kind of figure, by every route."""
    X, y, _ = load("iris")
    for fit, points in [(sd.lda(X, y, [0.2, 0.3, 0.5]), X), (sd.qda(X, y), X), (sd.lda(X + 1e4, y), X + 1e4)]:
        yield from [fit.posterior(points), fit.log_posterior(points), fit.distances(points), fit.scores(points)]
        yield from [fit.leave_one_out().posterior, fit.total, fit.grand_mean, fit.group_covariances]
    fit = sd.lda(X, y)
    yield from [fit.svd, fit.proportion_of_trace, fit.canonical_correlations, fit.standardized, fit.structure]
    yield from [fit.variance_inflation, fit.posterior(X, discriminants=1)]
    apart = sd.lda([-1, 0, 1, 99, 100, 101, 199, 200, 201], np.repeat([0, 1, 2], 3))
    yield apart.predict([0, 50, 150], costs=[[0, 0, 1], [9, 0, 1], [1, 5, 0]])
    yield from [(test := sd.mardia(X, y)).skewness_p_value, test.z]
    yield sd.qda(X, y, weights=X[:, 0], pooling=0.3, shrinkage="auto").posterior(X)
    yield sd.lda(X[::10, :2], y[::10], weights=X[::10, 0], digits=5).posterior(X[:3, :2])
    yield [function.subs(dict.fromkeys(function.free_symbols, 1)) for function in fit.discriminant_functions().values()]
    two = sd.lda(X[30:100, :1], y[30:100])
    yield from [two.cutoffs().bayes, two.difference().constants_with_prior, two.box_m().F, two.hotelling().F]
    yield from [[test.statistic, test.F, test.df2] for test in vars(fit.manova()).values()]
    yield from [*vars(fit.box_m()).values(), *vars(fit.bartlett()).values(), fit.univariate().F, fit.univariate().wilks]
    yield from [sd.stepwise(X, y).partial_F, sd.lda(X, y, standardize=True).means]
    yield sd.lda(X[::10, :2], y[::10], exact=True).characteristic_polynomial().all_coeffs()
    large = np.tile(X[:, [0, 1, 2, 3, 0]], (600, 1)) + np.random.default_rng(0).normal(size=(90_000, 5)) / 1000
    yield moments.measure(large, [np.arange(len(large))], FLOAT).scatter.matrix


@pytest.fixture(scope="module")
def expected():
    return [np.array(figure, dtype=float) for figure in figures()]


def agree(expected):
    return all(np.array_equal(np.array(a, dtype=float), b) for a, b in zip(figures(), expected, strict=True))


@pytest.mark.parametrize("name", sorted(FORMULAS.keys() - TEXTBOOK))
def test_every_formula_is_run(name, expected, mutate):
    mutate(FORMULAS[name])
    unchanged = False
    with suppress(ValueError, TypeError, ArithmeticError), np.errstate(all="ignore"):
        unchanged = agree(expected)
    assert not unchanged


@pytest.mark.parametrize(
    "name", ["posterior", "linear_constant", "prior_constant", "relative_score", "left_out_distance"]
)
def test_the_comparison_with_r_fails(name, mutate):
    case = (*load("finance"), {})
    test_references.test_linear(case, "lda")
    mutate(FORMULAS[name])
    with pytest.raises(AssertionError), np.errstate(all="ignore"):
        test_references.test_linear(case, "lda")


def test_the_figures_repeat_when_no_formula_that_is_run_changes(expected, mutate):
    mutate(FORMULAS["separation"])
    assert agree(expected)
