"""Laws of weights, shrinkage, pooling, costs and fewer discriminants, for a function that is called as `sd.lda` is.

Each law takes that function and a well-scaled table on which its plain rule exists, and raises `AssertionError` if it
is broken.
"""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from ..formulas import bayes, decisions, leave_one_out, regularization

__all__ = ["MODEL_LAWS", "ModelLaw"]

Fitter = Callable[..., Any]
Check = Callable[[Fitter, np.ndarray, np.ndarray], None]

_TOLERANCE = 1e-7  # of a probability
_SHARE = 0.3


@dataclass(frozen=True)
class ModelLaw:
    """`theorem` names the result in `proofs/` that the law follows from."""

    words: str
    theorem: str
    methods: tuple[str, ...]
    check: Check


MODEL_LAWS: dict[str, ModelLaw] = {}


def _law(theorem: str, *methods: str) -> Callable[[Check], Check]:
    def register(check: Check) -> Check:
        MODEL_LAWS[check.__name__] = ModelLaw(inspect.getdoc(check) or "", theorem, methods or ("lda", "qda"), check)
        return check

    return register


def _expect(actual: np.ndarray, expected: np.ndarray, what: str) -> None:
    np.testing.assert_allclose(actual, expected, rtol=0, atol=_TOLERANCE, err_msg=what)


def _from_scores(scores: np.ndarray) -> np.ndarray:
    return bayes.posterior.lambdify()(delta_g=scores - scores.max(axis=1, keepdims=True))


def _expect_cheapest(chosen: np.ndarray, classes: np.ndarray, expected_costs: np.ndarray) -> None:
    paid = expected_costs[np.arange(len(chosen)), np.searchsorted(classes, chosen)]
    _expect(paid, expected_costs.min(axis=1), "the expected cost of the class that is chosen, and the least")


@_law("weights_repeat_rows")
def weights_are_repeats(fit: Fitter, X: np.ndarray, y: np.ndarray) -> None:
    """Whole weights give what repeated rows give."""
    weights = np.resize([1, 3, 1, 2, 5], len(y))
    repeated = fit(X.repeat(weights, 0), y.repeat(weights))
    _expect(fit(X, y, weights=weights).posterior(X), repeated.posterior(X), "posteriors with weights, and with repeats")


@_law("shrinkage_ignores_units")
def shrinkage_and_units(fit: Fitter, X: np.ndarray, y: np.ndarray) -> None:
    """With shrinkage, given or automatic, the units of the variables still do not matter."""
    rescaled = X * np.resize([8, 1 / 64, 1], X.shape[1])
    for share in (_SHARE, "auto"):
        before, after = (fit(rows, y, shrinkage=share).posterior(rows) for rows in (X, rescaled))
        _expect(after, before, f"posteriors in other units, with shrinkage {share}")


@_law("shrinkage_keeps_variances")
def shrinkage_keeps_variances(fit: Fitter, X: np.ndarray, y: np.ndarray) -> None:
    """One variable has no correlations, so shrinkage changes nothing."""
    first = X[:, :1]
    _expect(
        fit(first, y, shrinkage=_SHARE).posterior(first), fit(first, y).posterior(first), "posteriors of one variable"
    )


@_law("shrunk_is_regular", "lda")
def shrinkage_takes_a_copy(fit: Fitter, X: np.ndarray, y: np.ndarray) -> None:
    """A variable and its copy, whose covariance is singular, get the correlation 1 − γ."""
    first, twice = X[:, :1], X[:, [0, 0]]
    # Each squared distance is then that of one copy, times 2 / (2 − γ). Wider rows have the same effect.
    means = fit(first, y).means[np.unique(y, return_inverse=True)[1]]
    wider = means + (first - means) * np.sqrt(1 - _SHARE / 2)
    _expect(fit(twice, y, shrinkage=_SHARE).posterior(twice), fit(wider, y).posterior(first), "posteriors with a copy")


@_law("pooling_closes_gaps", "qda")
def pooling_blends(fit: Fitter, X: np.ndarray, y: np.ndarray) -> None:
    """The rule is that of normal groups whose covariances are blended; with a pooling of 1, all are the pooled one."""
    plain = fit(X, y)
    for share in (_SHARE, 1):
        given = {"S_g": plain.group_covariances, "S": plain.pooled_covariance, "pooling": share}
        blended = regularization.blended_covariance.lambdify()(**given)
        scores = bayes.quadratic_score.lambdify()(x=X, m_g=plain.means, S_g=blended, pi_g=plain.priors)
        _expect(fit(X, y, pooling=share).posterior(X), _from_scores(scores), f"posteriors with pooling {share}")


@_law("cheapest_class_is_best")
def least_expected_cost(fit: Fitter, X: np.ndarray, y: np.ndarray) -> None:
    """The class that is chosen has the least expected cost, where a row of the costs is an actual class."""
    model, classes = fit(X, y), np.unique(y)
    costs = 50 * np.tri(len(classes), k=-1) + np.tri(len(classes), k=-1).T
    expected = decisions.expected_cost.lambdify()(posterior=model.posterior(X), costs=costs)
    _expect_cheapest(model.predict(X, costs=costs), classes, expected)


@_law("costs_move_the_cut")
def costs_act_like_priors(fit: Fitter, X: np.ndarray, y: np.ndarray) -> None:
    """If missing a class costs the same whatever is chosen instead, that cost multiplies its prior."""
    model, classes = fit(X, y), np.unique(y)
    prices = np.resize([1, 20, 4], len(classes))
    tilted = fit(X, y, model.priors * prices / (model.priors @ prices))
    costs = prices[:, None] * (1 - np.eye(len(classes)))
    _expect_cheapest(model.predict(X, costs=costs), classes, 1 - tilted.posterior(X))


@_law("reduced_rule", "lda")
def first_discriminants(fit: Fitter, X: np.ndarray, y: np.ndarray) -> None:
    """With k discriminants, the posteriors come from the distances to the centroids in the first k scores."""
    model = fit(X, y)
    gaps = model.scores(X)[:, None] - model.centroids
    for count in range(1, gaps.shape[2] + 1):
        scores = leave_one_out.distance_score.lambdify()(
            distance_g=(gaps[..., :count] ** 2).sum(axis=2), pi_g=model.priors
        )
        _expect(model.posterior(X, discriminants=count), _from_scores(scores), f"posteriors from {count} discriminants")
