"""Laws about the values of posteriors."""

from fractions import Fraction
from itertools import combinations

import numpy as np

import symdiscrim

from ..dataset import Dataset
from ..geometry import COMPLEMENT_ERROR, Geometry
from ..subject import Output
from ..trial import Trial
from ..violations import NotApplicable
from .law import expect_close, expect_same, law

# A log posterior below this may have passed through a density that underflowed.
_UNDERFLOWING = -600


@law("0 ≤ P(g|x) ≤ 1", "posterior_bounds", Output.POSTERIORS)
def posteriors_in_range(trial: Trial) -> None:
    """Every posterior lies between 0 and 1."""
    posterior = trial.posterior
    expect_close("predict_proba", posterior, posterior.clip(0, 1), COMPLEMENT_ERROR, trial.data.points)


@law("Σ_g P(g|x) = 1", "posteriors_sum_to_one", Output.POSTERIORS)
def posteriors_sum_to_one(trial: Trial) -> None:
    """The posteriors at a point sum to 1."""
    total = trial.posterior.sum(axis=1)
    expect_close("the sum of predict_proba", total, 1, trial.tolerance.sum(axis=1), trial.data.points)


@law("P(g|x) ∝ π_g det(S_g)^(-1/2) exp(-(x - m_g)ᵀ S_g⁻¹ (x - m_g) / 2)", "quadratic_posterior", Output.POSTERIORS)
def normal_densities(trial: Trial) -> None:
    """The posterior is proportional to the prior times the fitted normal density. In LDA every S_g is the pooled S."""
    points = trial.data.points
    expect_close("predict_proba", trial.posterior, np.exp(trial.truth.log_posterior(points)), trial.tolerance, points)


@law("P(g|x) = its value at 40 digits", "log_posterior", Output.POSTERIORS)
def agrees_with_mpmath(trial: Trial) -> None:
    """The posteriors agree with the proved formulas, evaluated in mpmath."""
    data, truth = trial.data, trial.truth
    if data.X.size > 100:
        raise NotApplicable("the data is too large for mpmath")
    X, y = np.vectorize(Fraction, otypes=[object])(data.X), data.codes
    # A row at a class mean leaves the scatter as it is, and adds 1 to the unbiased divisor.
    classes = len(data.classes)
    if truth.method == "lda":
        padded = np.arange(classes - truth.conventions.lost_degrees(classes))
    else:
        padded = np.arange(0 if truth.conventions.lost_degrees(1) else classes)
    X, y = np.vstack([X, data.class_means(X)[padded]]), np.append(y, padded)
    model = getattr(symdiscrim, truth.method)(X, y, priors=truth.priors, digits=40)
    expected = np.array(model.posterior(data.points), dtype=float)
    expect_close("predict_proba", trial.posterior, expected, trial.tolerance, data.points)


@law("exp(log P(g|x)) = P(g|x)", "log_posterior", Output.LOG_POSTERIORS)
def log_posteriors_agree(trial: Trial) -> None:
    """The log posteriors are the logarithms of the posteriors."""
    points, posterior = trial.data.points, trial.posterior
    logs, expected = trial.fitted.log_posterior(points), np.log(posterior)
    could_be_complement = (1 - (1 - posterior) == posterior) & (np.abs(np.exp(logs) - posterior) <= COMPLEMENT_ERROR)
    excused = could_be_complement | (np.maximum(logs, expected) < _UNDERFLOWING)
    tolerance = np.where(excused, np.inf, 2 * trial.truth.log_tolerance(points))
    # Both may be −∞, whose difference is not a number.
    floor = np.finfo(float).min
    subject = "predict_log_proba, against the log of predict_proba"
    expect_close(subject, np.maximum(logs, floor), np.fmax(expected, floor), tolerance, points)


@law("log P(g|x) = log(π_g f_g(x)) - log Σ_h π_h f_h(x)", "log_posterior", Output.LOG_POSTERIORS, extreme=True)
def log_posteriors_in_tails(trial: Trial) -> None:
    """The log posteriors stay accurate where the posteriors are too small to hold."""
    points, truth = trial.data.points, trial.truth
    logs = trial.fitted.log_posterior(points)
    expect_close("predict_log_proba", logs, truth.log_posterior(points), truth.log_tolerance(points), points)


@law("P'(g|x) ∝ P(g|x) π'_g / π_g", "change_of_priors", Output.POSTERIORS)
def change_of_priors(trial: Trial) -> None:
    """Bayes' rule: new priors reweight the posteriors, and change nothing else."""
    size = len(trial.data.classes)
    priors = np.array([9.0, *[1.0] * (size - 1)]) / (size + 8)
    other = trial.with_priors(priors[::-1].copy() if np.allclose(priors, trial.truth.priors) else priors)
    factors = other.truth.priors / trial.truth.priors
    reweighted = trial.posterior * factors
    total = reweighted.sum(axis=1, keepdims=True)
    carried = 2 * (trial.tolerance * factors).sum(axis=1, keepdims=True) / total
    subject = f"predict_proba under the priors {other.truth.priors.tolist()}"
    usable = carried[:, 0] < 0.1
    expected, tolerance = (reweighted / total)[usable], (other.tolerance + carried)[usable]
    if not usable.any():
        raise NotApplicable("the posteriors have too few digits to reweight")
    expect_close(subject, other.posterior[usable], expected, tolerance, trial.data.points[usable])


@law("π_g = n_g / n", "change_of_priors")
def default_priors(trial: Trial) -> None:
    """Giving no priors is the same as giving the class shares, or equal priors where those are the default."""
    if trial.subject.needs_priors:
        raise NotApplicable("the classifier must be given priors")
    default = trial.with_priors(None)
    given = trial.with_priors(default.truth.priors)
    change = f"with no priors, against the priors {default.truth.priors.tolist()}"
    expect_same(change, default.read(), given.read(), trial.data.points)


def _log_odds(trial: Trial, points: np.ndarray, g: int, h: int) -> tuple[np.ndarray, np.ndarray]:
    """The classifier's log odds of one class against another, and their tolerance."""
    posterior = trial.fitted.posterior(points)
    relative = (trial.truth.tolerance(points, posterior) / np.abs(posterior))[:, [g, h]].sum(axis=1)
    if relative.max() > 0.1:
        raise NotApplicable("the posteriors have too few digits to give odds")
    return np.log(posterior[:, g] / posterior[:, h]), 2 * relative


def _closest_classes(truth: Geometry) -> tuple[int, int]:
    means = truth.whitened(truth.means)
    return min(combinations(range(len(means)), 2), key=lambda pair: np.square(means[pair[0]] - means[pair[1]]).sum())


@law(
    "r((x + z) / 2) = (r(x) + r(z)) / 2, for r(x) = log(P(g|x) / P(h|x))",
    "linear_log_odds",
    Output.POSTERIORS,
    only="lda",
)
def linear_log_odds(trial: Trial) -> None:
    """The log odds of two classes are an affine function of the point."""
    g, h = _closest_classes(trial.truth)
    middle = trial.truth.means[[g, h]].mean(axis=0)
    step = trial.truth.deviations[0] / 4
    points = middle + np.outer([-1, 3, 1], step)
    odds, tolerance = _log_odds(trial, points, g, h)
    subject = f"the log odds of {trial.data.classes[[g, h]].tolist()} halfway between {points[:2].tolist()}"
    expect_close(subject, odds[2], odds[:2].mean(), tolerance.sum())


@law("P(g|x) / P(h|x) = π_g / π_h at x = (m_g + m_h) / 2", "midpoint_odds", Output.POSTERIORS, only="lda")
def midpoint_odds(trial: Trial) -> None:
    """Halfway between two class means, the odds of those classes are their prior odds."""
    g, h = _closest_classes(trial.truth)
    middle = trial.truth.means[[g, h]].mean(axis=0, keepdims=True)
    odds, tolerance = _log_odds(trial, middle, g, h)
    expected = np.log(trial.truth.priors[g] / trial.truth.priors[h])
    expect_close(f"the log odds of {trial.data.classes[[g, h]].tolist()}", odds, expected, tolerance, middle)


@law("S_1 = … = S_G ⇒ P_LDA(g|x) = P_QDA(g|x)", "equal_covariances", Output.POSTERIORS)
def lda_equals_qda(trial: Trial) -> None:
    """When all classes have the same covariance, LDA and QDA give the same posteriors."""
    if trial.truth.conventions.divisor == "n - 1":
        raise NotApplicable("QDA has no counterpart of the divisor n - 1")
    data, means = trial.data, trial.truth.means
    largest = data.counts.argmax()
    shape = data.X[data.codes == largest] - means[largest]
    X = np.vstack([mean + shape for mean in means])
    copies = trial.on(Dataset(X, np.repeat(data.classes, len(shape)), data.priors, data.points))
    other = Geometry(copies.data, "qda" if trial.truth.method == "lda" else "lda", trial.truth.conventions)
    subject = f"predict_proba, against {other.method.upper()}, with the largest class copied to every class mean"
    expected = np.exp(other.log_posterior(data.points))
    expect_close(subject, copies.posterior, expected, copies.tolerance + other.tolerance(data.points), data.points)
