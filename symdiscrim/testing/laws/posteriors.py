"""Laws about the values of posteriors and predictions."""

from fractions import Fraction
from itertools import combinations, islice

import numpy as np

import symdiscrim

from ..dataset import Dataset
from ..geometry import COMPLEMENT_ERROR, Geometry
from ..trial import NotApplicable, Trial, Violation
from .law import expect_close, law

# A log posterior below this may have passed through a density that underflowed.
_UNDERFLOWING = -600


@law("0 ≤ P(g|x) ≤ 1", "posterior_bounds")
def posteriors_in_range(trial: Trial) -> None:
    """Every posterior lies between 0 and 1."""
    posterior = trial.posterior
    expect_close("predict_proba", posterior, posterior.clip(0, 1), COMPLEMENT_ERROR, trial.data.points)


@law("Σ_g P(g|x) = 1", "posteriors_sum_to_one")
def posteriors_sum_to_one(trial: Trial) -> None:
    """The posteriors at a point sum to 1."""
    total = trial.posterior.sum(axis=1)
    expect_close("the sum of predict_proba", total, 1, trial.tolerance.sum(axis=1), trial.data.points)


@law("P(g|x) ∝ π_g det(S_g)^(-1/2) exp(-(x - m_g)ᵀ S_g⁻¹ (x - m_g) / 2)", "quadratic_posterior")
def normal_densities(trial: Trial) -> None:
    """The posterior is proportional to the prior times the fitted normal density. In LDA every S_g is the pooled S."""
    points = trial.data.points
    expect_close("predict_proba", trial.posterior, np.exp(trial.truth.log_posterior(points)), trial.tolerance, points)


@law("P(g|x) = its value at 40 digits", "log_posterior")
def agrees_with_mpmath(trial: Trial) -> None:
    """The posteriors agree with the proved formulas, evaluated in mpmath."""
    data, truth = trial.data, trial.truth
    if data.X.size > 100:
        raise NotApplicable("the data is too large for mpmath")
    X, y = np.vectorize(Fraction, otypes=[object])(data.X), data.codes
    if truth.divisor == "n":
        # One more row at each class mean leaves the scatter as it is, and turns n − G into n and n_g − 1 into n_g.
        X, y = np.vstack([X, data.class_means(X)]), np.append(y, range(len(data.classes)))
    model = getattr(symdiscrim, truth.method)(X, y, priors=data.weights, digits=40)
    expected = np.array(model.posterior(data.points), dtype=float)
    expect_close("predict_proba", trial.posterior, expected, trial.tolerance, data.points)


@law("exp(log P(g|x)) = P(g|x)", "log_posterior")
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


@law("log P(g|x) = log(π_g f_g(x)) - log Σ_h π_h f_h(x)", "log_posterior", extreme=True)
def log_posteriors_in_tails(trial: Trial) -> None:
    """The log posteriors stay accurate where the posteriors are too small to hold."""
    points, truth = trial.data.points, trial.truth
    logs = trial.fitted.log_posterior(points)
    expect_close("predict_log_proba", logs, truth.log_posterior(points), truth.log_tolerance(points), points)


def _beside_boundaries(truth: Geometry) -> np.ndarray:
    """The points and training rows, and points either side of a tie on the line through two class means."""
    found = [truth.data.points, truth.data.X]
    means = truth.means
    for g, h in islice(combinations(range(len(means)), 2), 3):
        step = means[h] - means[g]
        logs = truth.log_posterior(means[g] + np.outer([-1, 0, 1], step))
        before, at, after = logs[:, g] - logs[:, h]
        roots = np.roots([(before + after) / 2 - at, (after - before) / 2, at])
        for root in roots[np.isreal(roots) & (np.abs(roots) < 5)].real:
            beside = means[g] + np.outer(root + np.array([-1e-2, 1e-2, -1e-6, 1e-6]), step)
            found.append(beside[truth.is_near(beside)])
    return np.vstack(found)


@law("class(x) = argmax_g P(g|x)", "bayes_rule_is_best")
def class_is_largest_posterior(trial: Trial) -> None:
    """The predicted class is the one with the largest posterior."""
    points = _beside_boundaries(trial.truth)
    posterior, predicted = trial.fitted.posterior(points), trial.fitted.predict(points)
    shortfall = posterior.max(axis=1) - posterior[np.arange(len(points)), predicted]
    wrong = np.flatnonzero(shortfall > 2 * trial.truth.tolerance(points, posterior).max(axis=1))
    if len(wrong):
        row, labels = wrong[0], trial.fitted.classes
        subject = f"predict at the point {points[row].tolist()}, where predict_proba gives {posterior[row].tolist()}"
        raise Violation(subject, repr(labels[predicted[row]]), repr(labels[posterior[row].argmax()]))


@law("P'(g|x) ∝ P(g|x) π'_g / π_g", "change_of_priors")
def change_of_priors(trial: Trial) -> None:
    """Bayes' rule: new priors reweight the posteriors, and change nothing else."""
    size = len(trial.data.classes)
    priors = np.array([9.0, *[1.0] * (size - 1)]) / (size + 8)
    other = trial.with_priors(priors[::-1].copy() if np.allclose(priors, trial.data.weights) else priors)
    factors = other.data.weights / trial.data.weights
    reweighted = trial.posterior * factors
    total = reweighted.sum(axis=1, keepdims=True)
    carried = 2 * (trial.tolerance * factors).sum(axis=1, keepdims=True) / total
    subject = f"predict_proba under the priors {other.data.weights.tolist()}"
    usable = carried[:, 0] < 0.1
    expected, tolerance = (reweighted / total)[usable], (other.tolerance + carried)[usable]
    if not usable.any():
        raise NotApplicable("the posteriors have too few digits to reweight")
    expect_close(subject, other.posterior[usable], expected, tolerance, trial.data.points[usable])


@law("π_g = n_g / n", "change_of_priors")
def default_priors(trial: Trial) -> None:
    """Giving no priors is the same as giving the class shares."""
    default, shares = trial.with_priors(None), trial.with_priors(trial.data.shares)
    subject = f"predict_proba with no priors, against the priors {trial.data.shares.tolist()}"
    expect_close(subject, default.posterior, shares.posterior, 2 * shares.tolerance, trial.data.points)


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


@law("r((x + z) / 2) = (r(x) + r(z)) / 2, for r(x) = log(P(g|x) / P(h|x))", "linear_log_odds", only="lda")
def linear_log_odds(trial: Trial) -> None:
    """The log odds of two classes are an affine function of the point."""
    g, h = _closest_classes(trial.truth)
    middle = trial.truth.means[[g, h]].mean(axis=0)
    step = trial.truth.deviations[0] / 4
    points = middle + np.outer([-1, 3, 1], step)
    odds, tolerance = _log_odds(trial, points, g, h)
    subject = f"the log odds of {trial.data.classes[[g, h]].tolist()} halfway between {points[:2].tolist()}"
    expect_close(subject, odds[2], odds[:2].mean(), tolerance.sum())


@law("P(g|x) / P(h|x) = π_g / π_h at x = (m_g + m_h) / 2", "midpoint_odds", only="lda")
def midpoint_odds(trial: Trial) -> None:
    """Halfway between two class means, the odds of those classes are their prior odds."""
    g, h = _closest_classes(trial.truth)
    middle = trial.truth.means[[g, h]].mean(axis=0, keepdims=True)
    odds, tolerance = _log_odds(trial, middle, g, h)
    expected = np.log(trial.data.weights[g] / trial.data.weights[h])
    expect_close(f"the log odds of {trial.data.classes[[g, h]].tolist()}", odds, expected, tolerance, middle)


@law("S_1 = … = S_G ⇒ P_LDA(g|x) = P_QDA(g|x)", "equal_covariances")
def lda_equals_qda(trial: Trial) -> None:
    """When all classes have the same covariance, LDA and QDA give the same posteriors."""
    data, means = trial.data, trial.truth.means
    largest = data.counts.argmax()
    shape = data.X[data.codes == largest] - means[largest]
    X = np.vstack([mean + shape for mean in means])
    copies = trial.on(Dataset(X, np.repeat(data.classes, len(shape)), data.priors, data.points))
    other = Geometry(copies.data, "qda" if trial.truth.method == "lda" else "lda", trial.truth.divisor)
    subject = f"predict_proba, against {other.method.upper()}, with the largest class copied to every class mean"
    expected = np.exp(other.log_posterior(data.points))
    expect_close(subject, copies.posterior, expected, copies.tolerance + other.tolerance(data.points), data.points)
