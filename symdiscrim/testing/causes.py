"""Name the likely cause of a failure, by finding a well-known mistake that gives the same numbers.

The comparison runs on a fixed table on which all these mistakes differ: a minimal example is too small for that.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .construct import mapped
from .dataset import Dataset, Divisor, Method
from .factory import Factory, takes_priors
from .geometry import Geometry, Hardship, normalised
from .laws import Law, conduct, invariance, posteriors, scores
from .trial import NotApplicable, Trial, Violation

# An earlier hardship often brings later ones with it, so the first is the likeliest cause.
_AT_EXTREMES = {
    Hardship.COLLINEAR: "a direction of small variance is dropped or damped",
    Hardship.FAR_CLASS: "large scores cancel, or a weak discriminant is dropped beside a strong one",
    Hardship.OFFSET: "digits cancel, as when the data is not centred before products are formed",
    Hardship.UNITS: "a threshold or ridge depends on the units, or squares leave the range of floats",
    Hardship.FAR_POINTS: "exponentials overflow or underflow, or large squared distances cancel",
    Hardship.SINGLETON: "a covariance is computed for each class, which one row does not have",
    Hardship.RARE_CLASS: "small priors are clipped, or lost in a sum",
    Hardship.TIES: "the eigenvalues are taken to be distinct and above zero",
}


def _probe() -> Dataset:
    y = np.array([2, 0, 1, 2, 1, 2, 0, 2, 1, 2, 2, 0, 1, 2, 1, 0, 2, 1, 2, 2])
    steps = np.arange(len(y))
    noise = np.column_stack([np.sin(steps * 2.1), np.cos(steps * 1.3) + np.sin(steps * 2.1) / 2])
    X = np.array([[1.0, 2.0], [2.0, 1.5], [2.5, 3.0]])[y] + noise * (1 + y[:, None] / 2) * [1, 1.5]
    return Dataset(X, y, np.array([0.6, 0.15, 0.25]), X[:8] * 0.7 + 0.5)


@dataclass(frozen=True)
class _Rule:
    """A Gaussian rule whose parts can be got wrong one at a time."""

    means: np.ndarray
    covariances: np.ndarray
    log_priors: np.ndarray
    distance_weight: float = 0.5
    determinant_weight: float = 0.5

    def posterior(self, points: np.ndarray) -> np.ndarray:
        covariances = np.broadcast_to(self.covariances, (len(self.means), *self.covariances.shape[-2:]))
        differences = points[:, None] - self.means
        squares = np.einsum("igj,gjk,igk->ig", differences, np.linalg.inv(covariances), differences)
        volumes = np.linalg.slogdet(covariances)[1]
        return np.exp(normalised(self.log_priors - self.distance_weight * squares - self.determinant_weight * volumes))


def _scatters(data: Dataset) -> np.ndarray:
    residuals = data.X - data.class_means(data.X)[data.codes]
    return np.array([residuals[data.codes == g].T @ residuals[data.codes == g] for g in range(len(data.classes))])


def _wrong_covariances(truth: Geometry, right: np.ndarray) -> Iterator[tuple[str, np.ndarray]]:
    data, scatters = truth.data, _scatters(truth.data)
    n, counts, pooled = len(data.y), data.counts[:, None, None], scatters.sum(axis=0)
    convention = "; if that is meant, audit with the divisor "
    if truth.method == "lda":
        yield f"dividing by n{convention}'n'", pooled / n
        yield f"dividing by n - G{convention}'unbiased'", pooled / (n - len(counts))
        yield "dividing by n - 1", pooled / (n - 1)
        yield "the scatter were not divided at all", pooled
    else:
        yield f"dividing by n_g{convention}'n'", scatters / counts
        yield f"dividing by n_g - 1{convention}'unbiased'", scatters / (counts - 1)
        yield "dividing each class's scatter by a count of all rows", scatters / (n - len(counts))
        yield "the scatter were not divided at all", scatters
    for lost in (0, 1):
        separate = scatters / (counts - lost)
        if truth.method == "lda":
            yield "weighting the class covariances by the priors", np.tensordot(data.weights, separate, 1)
            yield "averaging the class covariances without weights", separate.mean(axis=0)
            yield "weighting the class covariances by n_g / n", np.tensordot(data.shares, separate, 1)
            yield "each class had its own covariance, as in QDA", separate
        else:
            yield "the classes shared one covariance, as in LDA", pooled / (n - lost * len(counts))
    centred = data.X - data.X.mean(axis=0)
    for degrees in (n, n - 1, n - len(counts)):
        yield "using the total covariance, about the overall mean", centred.T @ centred / degrees
    yield "ignoring the correlations", right * np.eye(data.X.shape[1])
    yield "using Euclidean distances", np.eye(data.X.shape[1])
    yield "multiplying by the covariance instead of its inverse", np.linalg.inv(right)


def _wrong_rules(truth: Geometry, right: _Rule) -> Iterator[tuple[str, _Rule]]:
    data = truth.data
    for mistake, covariances in _wrong_covariances(truth, right.covariances):
        yield mistake, replace(right, covariances=covariances)
    appearance = np.argsort(np.argsort(np.unique(data.codes, return_index=True)[1]))
    for mistake, log_priors in {
        "the priors were equal": 0 * right.log_priors,
        "the priors were always the class shares": np.log(data.shares),
        "the priors followed the labels in order of appearance, not sorted": right.log_priors[appearance],
        "the priors were in reverse order": right.log_priors[::-1],
        "adding the prior instead of its logarithm": data.weights,
        "subtracting the log prior": -right.log_priors,
        "counting the prior twice": 2 * right.log_priors,
    }.items():
        yield mistake, replace(right, log_priors=log_priors)
    yield "the squared distance were not halved", replace(right, distance_weight=1)
    yield "leaving out the log determinant", replace(right, determinant_weight=0)
    yield "the log determinant were not halved", replace(right, determinant_weight=1)
    yield "the log determinant had the wrong sign", replace(right, determinant_weight=-0.5)
    medians = np.array([np.median(data.X[data.codes == g], axis=0) for g in range(len(data.classes))])
    yield "using medians for means", replace(right, means=medians)


def _regularisation(trial: Trial, right: _Rule) -> str | None:
    """Fit the size of each usual kind of regularisation, by Gauss-Newton steps."""
    covariances, points = right.covariances, trial.data.points
    identity = np.eye(points.shape[1])
    variances = np.trace(covariances, axis1=-2, axis2=-1)[:, None, None] / len(identity)
    error = np.abs(trial.posterior - right.posterior(points)).max()
    for mistake, direction in {
        "adding a ridge of {:.2g} to the covariance": identity,
        "adding {:.2g} times the mean variance to the diagonal": variances * identity,
        "shrinking the covariance by {:.2g} towards the identity": identity - covariances,
        "shrinking the covariance by {:.2g} towards a multiple of the identity": variances * identity - covariances,
        "shrinking the covariance by {:.2g} towards its diagonal": covariances * identity - covariances,
        "the covariance were off by a relative {:.2g}": covariances,
    }.items():
        size = 0.0
        for _ in range(8):
            here, beside = (
                replace(right, covariances=covariances + step * direction).posterior(points)
                for step in (size, size + 1e-6)
            )
            slope, misfit = (beside - here) / 1e-6, trial.posterior - here
            if np.abs(misfit).max() < 1e-3 * error:
                return mistake.format(size)
            size = float(np.clip(size + np.nan_to_num((slope * misfit).sum() / (slope * slope).sum()), -0.5, 10))
    return None


def _single_precision(trial: Trial) -> bool:
    """Whether a change of the training data or the points that only doubles can hold has no effect at all."""
    single = mapped(trial.data, lambda rows: rows.astype(np.float32).astype(float))
    nudged = mapped(single, lambda rows: rows * (1 + 1e-9 * np.cos(np.arange(rows.size)).reshape(rows.shape)))
    before = trial.on(single).posterior
    changes = (replace(single, X=nudged.X), replace(single, points=nudged.points))
    return any(np.array_equal(trial.on(change).posterior, before) for change in changes)


def _posterior_mistake(trial: Trial) -> str | None:
    truth, points = trial.truth, trial.data.points
    scatters = _scatters(trial.data)
    covariances = (scatters.sum(axis=0) if truth.method == "lda" else scatters) / truth.degrees[:, None, None]
    right = _Rule(truth.means, covariances, np.log(trial.data.weights))
    error = np.abs(trial.posterior - right.posterior(points))
    if (error <= trial.tolerance).all():
        return None
    for mistake, rule in _wrong_rules(truth, right):
        if np.abs(trial.posterior - rule.posterior(points)).max() < 1e-5 * error.max():
            return mistake
    for decimals in range(1, 13):
        if np.array_equal(trial.posterior, trial.posterior.round(decimals)) and error.max() < 10.0**-decimals:
            return f"rounding the posteriors to {decimals} decimals"
    if error.max() < 1e-4 and _single_precision(trial):
        return "computing in float32"
    return _regularisation(trial, right)


def _score_mistakes(trial: Trial) -> Iterator[tuple[Law, str]]:
    data, found = trial.data, scores.Scores(trial)
    n, classes, means = len(data.y), len(data.classes), trial.truth.means
    at_origin, *at_units = trial.fitted.scores(np.vstack([np.zeros(2), np.eye(2)]))
    coefficients = np.array(at_units) - at_origin
    for mistake, centre in {
        "the scores were not centred at all": np.zeros(2),
        "centring on the plain mean of the class means": means.mean(axis=0),
        "centring on the mean of all rows, whatever the priors": data.X.mean(axis=0),
    }.items():
        if np.allclose(centre @ coefficients + at_origin, 0):
            yield scores.scores_centred, mistake
    within = np.diag(found.covariance) * trial.truth.degrees[0]
    for mistake, sizes in {
        "the coefficients had length 1": np.linalg.norm(coefficients, axis=0),
        "scaling by the scatter W, not the covariance S": within,
        "dividing by n": within / n,
        "dividing by n - 1": within / (n - 1),
        "dividing by n - G": within / (n - classes),
    }.items():
        if np.allclose(sizes, 1):
            yield scores.scores_have_unit_variance, mistake
    for mistake, weights in {
        "B weighted the classes by their sizes, whatever the priors": data.shares,
        "B weighted the classes equally": np.full(classes, 1 / classes),
    }.items():
        centred = data.class_means(trial.training_scores)
        centred -= weights @ centred
        between = centred.T * weights @ centred
        if len(between) > 1 and np.allclose(between, np.diag(np.diag(between))):
            yield scores.eigen_equation, mistake
            yield scores.first_score_is_best, mistake
    if (np.diff(found.separations) > 0).any():
        yield scores.separation_is_ordered, "the eigenvalues were left in ascending order"
        yield scores.first_score_is_best, "the eigenvalues were left in ascending order"


# The laws that a wrong estimate of the model can break.
_ABOUT_THE_MODEL = (
    posteriors.normal_densities,
    posteriors.agrees_with_mpmath,
    posteriors.change_of_priors,
    posteriors.default_priors,
    posteriors.linear_log_odds,
    posteriors.midpoint_odds,
    posteriors.lda_equals_qda,
    posteriors.log_posteriors_in_tails,
    invariance.row_order,
    invariance.renaming,
    invariance.origin,
    invariance.units,
    invariance.affine_maps,
    scores.scores_have_unit_variance,
    scores.scores_uncorrelated,
    scores.first_score_is_best,
    scores.eigen_equation,
    scores.explained_shares,
)


class Diagnosis:
    """The mistakes that a classifier shows on the fixed table."""

    def __init__(self, make: Factory, method: Method, divisor: Divisor) -> None:
        probe = _probe() if takes_priors(make) else replace(_probe(), priors=None)
        self._trial = Trial(make, Geometry(probe, method, divisor))

    @cached_property
    def _mistakes(self) -> dict[str, str]:
        found: dict[str, str] = {}
        try:
            if mistake := _posterior_mistake(self._trial) or _posterior_mistake(self._trial.with_priors(None)):
                found = {law.name: mistake for law in _ABOUT_THE_MODEL}
            if self._trial.truth.method == "lda":
                found |= {law.name: mistake for law, mistake in _score_mistakes(self._trial)}
        except (NotApplicable, Violation, np.linalg.LinAlgError):
            pass  # a classifier that cannot be probed further keeps the causes found so far
        return found

    def cause(self, law: Law, violation: Violation, hardships: frozenset[Hardship]) -> str | None:
        if law is conduct.refuses_negative_priors:
            return "the priors are not validated"
        mistake = self._mistakes.get(law.name)
        if law is posteriors.log_posteriors_in_tails and violation.tolerance is not None:
            logs = np.asarray(violation.actual)
            underflowed = np.isinf(logs) | np.isin(logs.round(1), (-708.4, -744.4))
            if underflowed.any() or not (mistake or hardships):
                return "behaves as if taking the logarithm of a posterior that is already rounded"
        if hardships:
            return next(text for hardship, text in _AT_EXTREMES.items() if hardship in hardships)
        return mistake and f"behaves as if {mistake}"
