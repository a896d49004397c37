"""The mistakes that people make in discriminant analysis, each as a change to the right model.

Each text completes "behaves as if". Where two give the same answers, the earlier is the likelier.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from ..dataset import Dataset, Method
from .model import Model, class_scatters, covariances_from, eigenvectors, log_determinants, spread


@dataclass(frozen=True)
class Mistake:
    text: str
    change: Callable[[Model], Model]
    only: Method | None = None

    def confined_to(self, data: Dataset) -> "Mistake":
        return replace(self, change=lambda model: self.change(model) if model.data is data else model)


def _step(text: str, only: Method | None = None, **steps: Any) -> Mistake:
    return Mistake(text, lambda model: replace(model, **steps), only)


def _value(text: str, only: Method | None = None, **values: Callable[[Model], Any]) -> Mistake:
    return Mistake(text, lambda model: replace(model, **{name: find(model) for name, find in values.items()}), only)


def _covariance(text: str, find: Callable[[Model], np.ndarray], only: Method | None = None) -> Mistake:
    return _value(f"the within-class scatter matrix were wrong: {text}", only, covariances=find)


def _scatter(text: str, find: Callable[[Model], np.ndarray], only: Method | None = None) -> Mistake:
    return _covariance(text, lambda m: covariances_from(find(m), m.data, m.method, m.conventions), only)


def _separate(model: Model, lost: int) -> np.ndarray:
    return model.scatters / (model.data.counts - lost)[:, None, None]


def _pooled(model: Model) -> np.ndarray:
    return covariances_from(model.scatters, model.data, "lda", model.conventions)


def _correlations(covariances: np.ndarray) -> np.ndarray:
    deviations = np.sqrt(np.diagonal(covariances, axis1=-2, axis2=-1))
    return covariances / deviations[..., None] / deviations[..., None, :]


def _poolings(lost: int) -> list[Mistake]:
    """Wrong ways to combine the classes' own covariances, whose divisor is n_g less `lost`."""

    def weighted(text: str, weights: Callable[[Model], np.ndarray]) -> Mistake:
        return _covariance(text, lambda m: np.tensordot(weights(m), _separate(m, lost), 1), "lda")

    return [
        weighted("averaging the class covariances without weights", lambda m: m.data.equal_shares),
        weighted("summing the class covariances without weights", lambda m: np.ones(len(m.means))),
        weighted("weighting the class covariances by n_g / n", lambda m: m.data.shares),
        weighted("weighting the class covariances by the priors", lambda m: m.priors),
        weighted("weighting the class covariances by n_g", lambda m: m.data.counts / _degrees(m)),
        weighted("using the last class's covariance alone", lambda m: np.eye(len(m.means))[-1]),
        weighted("using the first class's covariance alone", lambda m: np.eye(len(m.means))[0]),
        _value(
            "each class had its own covariance, as in QDA" + _OTHER, "lda", covariances=lambda m: _separate(m, lost)
        ),
    ]


def _degrees(model: Model) -> int:
    return len(model.data.y) - model.conventions.lost_degrees(len(model.means))


def _about_every_mean(model: Model) -> np.ndarray:
    return np.array([class_scatters(model.data, mean).sum(axis=0) for mean in model.means])


def _in_order_of_appearance(model: Model) -> np.ndarray:
    return model.priors[np.argsort(np.argsort(np.unique(model.data.codes, return_index=True)[1]))]


def _priors(text: str, find: Callable[[Model], np.ndarray]) -> list[Mistake]:
    return [_value(text, priors=find, between_weights=find), _value(text, priors=find)]


_OTHER = "; if that is meant, audit with the other method"
_TOTAL = "using the total covariance, about the overall mean"

# Mistakes in the estimates, which can show in the rule and in the scores alike.
IN_ESTIMATES = [
    *_priors("the priors were left out, or equal", lambda m: m.data.equal_shares),
    *_priors("the priors given were ignored, and the class shares used", lambda m: m.data.shares),
    _scatter(_TOTAL, lambda m: class_scatters(m.data, m.data.X.mean(axis=0))),
    _covariance(_TOTAL, lambda m: np.atleast_2d(np.cov(m.data.X.T))),
    _covariance(_TOTAL, lambda m: np.atleast_2d(np.cov(m.data.X.T, bias=True))),
    _scatter("the class means are not subtracted", lambda m: class_scatters(m.data, 0 * m.means)),
    _scatter("every class is centred on the first class's mean", lambda m: class_scatters(m.data, m.means[0])),
    _scatter("every class is centred on the last class's mean", lambda m: class_scatters(m.data, m.means[-1])),
    _scatter("all rows enter each class's scatter", _about_every_mean),
    *_poolings(1),
    *_poolings(0),
    _scatter("it is overwritten, not summed, so only the last class counts", lambda m: _only(m, [-1]), "lda"),
    _scatter("only the first class counts", lambda m: _only(m, [0]), "lda"),
    _scatter("the last class is left out", lambda m: _only(m, slice(-1)), "lda"),
    _scatter("the first class is left out", lambda m: _only(m, slice(1, None)), "lda"),
    _scatter("each class's scatter is weighted by its size", lambda m: (m.scatters.T * m.data.counts).T, "lda"),
    _scatter("each class's scatter is weighted by its prior", lambda m: (m.scatters.T * m.priors).T, "lda"),
    _covariance("weighting each class's scatter by its prior", lambda m: np.tensordot(m.priors, m.scatters, 1), "lda"),
    _covariance("it is not divided at all, to make a covariance", lambda m: m.scatters.sum(axis=0), "lda"),
    _covariance("it is not divided at all, to make a covariance", lambda m: m.scatters, "qda"),
    _covariance("dividing it by the number of classes", lambda m: m.scatters.mean(axis=0), "lda"),
    _covariance("dividing each class's scatter by a count of all rows", lambda m: m.scatters / _degrees(m), "qda"),
    _covariance("ignoring the correlations, off its diagonal", lambda m: m.covariances * np.eye(m.means.shape[1])),
    _covariance("using the correlation matrix for the covariance", lambda m: _correlations(m.covariances)),
    _value("the classes shared one covariance, as in LDA" + _OTHER, "qda", covariances=_pooled),
    _value("every class had the last class's covariance", "qda", covariances=lambda m: m.covariances[-1]),
    _value("every class had the first class's covariance", "qda", covariances=lambda m: m.covariances[0]),
    _step(
        "the inverse of the within-class covariance (scatter) matrix were left out, giving Euclidean distances",
        invert=lambda matrices: np.eye(matrices.shape[-1]),
    ),
    _step("multiplying by the covariance (scatter) matrix instead of its inverse", invert=lambda matrices: matrices),
    _step(
        "the covariance were squared, as when whitening divides by variances for standard deviations",
        invert=lambda matrices: np.linalg.inv(matrices @ matrices),
    ),
    _step(
        "the root of the covariance were used, as when standard deviations stand for variances",
        invert=lambda matrices: _inverse_root(matrices),
    ),
    _step("inverting the covariance (scatter) matrix entry by entry", invert=lambda matrices: 1 / matrices),
    _step("the Cholesky factor of the covariance were transposed", invert=lambda matrices: _transposed_root(matrices)),
    _value(
        "using medians for means",
        means=lambda m: np.array([np.median(m.data.X[m.data.codes == g], axis=0) for g in range(len(m.means))]),
    ),
    _value("the class means were sums divided by n, not n_g", means=lambda m: m.means * m.data.shares[:, None]),
]


def _only(model: Model, classes: list[int] | slice) -> np.ndarray:
    kept = np.zeros_like(model.scatters)
    kept[classes] = model.scatters[classes]
    return kept


def _transposed_root(covariances: np.ndarray) -> np.ndarray:
    inverse = np.linalg.inv(np.linalg.cholesky(covariances))
    return inverse @ inverse.swapaxes(-1, -2)


def _intercepts(model: Model) -> np.ndarray:
    """mᵀS⁻¹m / 2 for each class, which its discriminant function subtracts."""
    return model.squares(0 * model.means[:1])[0] / 2


def _through(point: Callable[[Model], np.ndarray]) -> Callable[[Model], np.ndarray]:
    """What to add so that the distances favour no class at a point."""
    return lambda model: model.squares(point(model)[None])[0] / 2


def _constants(text: str, extra: Callable[[Model], np.ndarray]) -> list[Mistake]:
    """A wrong constant, with the log prior or without it."""
    return [_value(text, extra=extra), _value(text, extra=lambda model: extra(model) - np.log(model.priors))]


def _determinant(text: str, term: Callable[[np.ndarray], np.ndarray]) -> Mistake:
    return _step(text, "qda", volume_term=term)


def _reversed(model: Model) -> Model:
    return replace(
        model,
        prior_term=lambda priors: -np.log(priors),
        distance_term=lambda squares: -squares / 2,
        volume_term=lambda covariances: -log_determinants(covariances) / 2,
    )


def _between_unit_directions(model: Model) -> np.ndarray:
    directions = model.directions()[:, : len(model.means) - 1]
    return directions @ directions.T


def _nearest_mean(text: str, metric: Callable[[Model], np.ndarray]) -> Mistake:
    def change(model: Model) -> Model:
        inverse = metric(model)
        return replace(model, invert=lambda _: inverse)

    return Mistake(text, change, "lda")


def _first_direction(model: Model) -> np.ndarray:
    first = model.directions()[:, :1]
    return first @ first.T / (first.T @ model.shared_covariance @ first)


IN_RULE = [
    *_constants("there were no intercept: the constant term -mᵀS⁻¹m / 2, or the threshold, is left out", _intercepts),
    *_constants("the intercept mᵀS⁻¹m were not halved", lambda m: -_intercepts(m)),
    *_constants("the intercept, or threshold, had the wrong sign", lambda m: 2 * _intercepts(m)),
    *_constants(
        "the intercept put the threshold at the overall mean, not midway between the class means",
        _through(lambda m: m.data.X.mean(axis=0)),
    ),
    *_constants("the intercept put the threshold at the first class's mean", _through(lambda m: m.means[0])),
    *_constants("the intercept put the threshold at the last class's mean", _through(lambda m: m.means[-1])),
    *_constants(
        "the intercept used the difference of the class means, not their sum",
        _through(lambda m: (m.means[-1] - m.means[0]) / 2),
    ),
    *_constants(
        "the intercept used the difference of the class means, not their sum",
        _through(lambda m: (m.means[0] - m.means[-1]) / 2),
    ),
    *_constants(
        "the intercept were mᵀm / 2, without the inverse covariance",
        lambda m: _intercepts(m) - (m.means**2).sum(axis=1) / 2,
    ),
    _step("adding the prior instead of its logarithm", prior_term=lambda priors: priors),
    _step("subtracting the log prior, which has the wrong sign", prior_term=lambda priors: -np.log(priors)),
    _step("the squared distance were not halved", distance_term=lambda squares: squares),
    _step("counting the prior twice", prior_term=lambda priors: 2 * np.log(priors)),
    _step(
        "the squared distance and the log determinant were not halved, beside the log prior",
        distance_term=lambda squares: squares,
        volume_term=log_determinants,
    ),
    _step("the log prior were to base 10", prior_term=np.log10),
    _step("the log prior were to base 2", prior_term=np.log2),
    _step("the distance were not squared", distance_term=lambda squares: np.sqrt(squares) / 2),
    _step("the distance were not squared", distance_term=np.sqrt),
    Mistake("the sign were reversed, so that the least likely class is chosen", _reversed),
    _step("the squared distance had the wrong sign", distance_term=lambda squares: -squares / 2),
    _determinant("leaving out the log determinant", lambda matrices: np.zeros(())),
    _determinant("using the determinant for the log determinant: det for log det", lambda S: np.linalg.det(S) / 2),
    _determinant("using the determinant for the log determinant: det for log det", np.linalg.det),
    _determinant("using the root of the determinant for the log determinant", lambda S: np.sqrt(np.linalg.det(S))),
    _determinant("the log determinant were not halved", log_determinants),
    _determinant("the log determinant were halved twice", lambda S: log_determinants(S) / 4),
    _determinant("the log determinant had the wrong sign", lambda S: -log_determinants(S) / 2),
    _determinant("the log determinant were to base 10", lambda S: log_determinants(S) / np.log(100)),
    _determinant("the log determinant were of the diagonal", lambda S: log_determinants(S * np.eye(S.shape[-1])) / 2),
    _determinant("using the trace for the determinant", lambda S: np.log(np.trace(S, axis1=-2, axis2=-1)) / 2),
    _nearest_mean("measuring distances between scores that are not scaled to variance 1", _between_unit_directions),
    _nearest_mean("classifying by the first discriminant alone", _first_direction),
]


# With two classes these look like a wrong sign, so they are tried last.
IN_ORDER_OF_PRIORS = [
    *_priors("the priors were in reverse order", lambda m: m.priors[::-1]),
    *_priors("the priors followed the labels in order of appearance, not sorted", _in_order_of_appearance),
]


def _shifted(weights: Callable[[np.ndarray], np.ndarray]) -> Mistake:
    """On the labels 0..G-1, code that counts from 1 pairs a class with the size of another, or leaves it out."""
    text = "the labels were assumed to be 1..G in the between-class scatter matrix B"
    return _value(text, between=lambda m: spread(m.means, weights(m.between_weights), m.centre))


def _between(text: str, weights: Callable[[Model], np.ndarray], centre: Callable[[Model], np.ndarray]) -> Mistake:
    text = f"the between-class scatter matrix B were wrong: {text}"
    return _value(text, between=lambda m: spread(m.means, weights(m), centre(m)))


def _solver(text: str, solve: Callable[[np.ndarray, np.ndarray], np.ndarray]) -> Mistake:
    return _step(text, solve=solve)


def _symmetric_vectors(matrix: np.ndarray, by_size: bool = False) -> np.ndarray:
    values, vectors = np.linalg.eigh(matrix)
    return vectors[:, np.argsort(-np.abs(values) if by_size else -values)]


def _inverse_root(matrix: np.ndarray) -> np.ndarray:
    values, vectors = np.linalg.eigh(matrix)
    return vectors / np.sqrt(values)[..., None, :] @ vectors.swapaxes(-1, -2)


def _whitened(whitener: np.ndarray, between: np.ndarray) -> np.ndarray:
    return _symmetric_vectors(whitener @ between @ whitener.T)


def _inverse_factor(matrix: np.ndarray) -> np.ndarray:
    return np.linalg.inv(np.linalg.cholesky(matrix))


_SYMMETRIC = "a symmetric eigensolver (eigh) were applied to W⁻¹B, which is not symmetric"
_SVD = "an SVD were applied to W⁻¹B, whose singular vectors are not its eigenvectors"
_WHITENED = "the eigenvectors of the whitened problem were not mapped back to the variables"
_solve = np.linalg.solve

IN_SCORES = [
    _solver(_SYMMETRIC, lambda S, B: _symmetric_vectors(_solve(S, B))),
    _solver(_SYMMETRIC, lambda S, B: _symmetric_vectors(_solve(S, B), by_size=True)),
    _solver(_SYMMETRIC, lambda S, B: _symmetric_vectors(_solve(S, B).T)),
    _solver(_SVD, lambda S, B: np.linalg.svd(_solve(S, B))[0]),
    _solver(_SVD, lambda S, B: np.linalg.svd(_solve(S, B))[2].T),
    _solver("W⁻¹B were made symmetric for the eigensolver", lambda S, B: eigenvectors(_solve(S, B) + _solve(S, B).T)),
    _solver("using B W⁻¹ for W⁻¹B, with the product in the wrong order", lambda S, B: eigenvectors(_solve(S, B).T)),
    _solver("multiplying W⁻¹ and B entry by entry", lambda S, B: eigenvectors(np.linalg.inv(S) * B)),
    _solver("dividing B by W entry by entry", lambda S, B: eigenvectors(B / S)),
    _solver("W and B had changed places, as in B⁻¹W", lambda S, B: eigenvectors(np.linalg.pinv(B, 1e-10) @ S)),
    _solver("the eigenvectors of W⁻¹B were made orthogonal", lambda S, B: np.linalg.qr(eigenvectors(_solve(S, B)))[0]),
    _solver(_WHITENED, lambda S, B: _whitened(_inverse_root(S), B)),
    _solver(_WHITENED, lambda S, B: _whitened(_inverse_factor(S), B)),
    _solver(
        "the Cholesky factor of the covariance were transposed",
        lambda S, B: _inverse_factor(S) @ _whitened(_inverse_factor(S), B),
    ),
    Mistake(
        "finding the principal components, which ignore the classes",
        lambda m: replace(m, solve=lambda S, B: eigenvectors(np.cov(m.data.X.T))),
    ),
    _between("the classes are not weighted by their sizes", lambda m: m.data.equal_shares, lambda m: m.data.X.mean(0)),
    _shifted(lambda weights: np.append(weights[1:], 0)),
    _shifted(lambda weights: np.append(0, weights[1:])),
    _shifted(lambda weights: np.roll(weights, -1)),
    _shifted(lambda weights: np.roll(weights, 1)),
    _between("the overall mean is not subtracted", lambda m: m.between_weights, lambda m: 0 * m.centre),
    _between("it is centred on the plain mean of the class means", lambda m: m.data.shares, lambda m: m.means.mean(0)),
    _between("it is centred on all rows, whatever the priors", lambda m: m.priors, lambda m: m.data.X.mean(0)),
    _between("it is centred on the mean of all entries", lambda m: m.between_weights, lambda m: m.data.X.mean()),
    _between("it is centred on the first class's mean", lambda m: m.between_weights, lambda m: m.means[0]),
    _between("the class sizes are squared", lambda m: m.between_weights**2, lambda m: m.centre),
    _between("it takes the roots of the class sizes", lambda m: m.between_weights**0.5, lambda m: m.centre),
    _between(
        "it is overwritten, so only the last class counts", lambda m: np.eye(len(m.means))[-1], lambda m: m.centre
    ),
    _value(
        "the between-class scatter matrix B were wrong: an inner product stands for the outer product",
        between=lambda m: np.ones_like(m.between_covariance),
    ),
]


def _mean_variance(covariances: np.ndarray) -> np.ndarray:
    size = covariances.shape[-1]
    return np.trace(covariances, axis1=-2, axis2=-1)[..., None, None] / size * np.eye(size)


# Mistakes of unknown size: each is a direction in which the covariance is moved.
REGULARISATIONS: dict[str, Callable[[Model], np.ndarray]] = {
    "adding a ridge of {:.2g} to the covariance": lambda m: np.eye(m.means.shape[1]),
    "adding {:.2g} times the mean variance to the diagonal": lambda m: _mean_variance(m.covariances),
    "shrinking the covariance by {:.2g} towards the identity": lambda m: np.eye(m.means.shape[1]) - m.covariances,
    "shrinking the covariance by {:.2g} towards a multiple of the identity": (
        lambda m: _mean_variance(m.covariances) - m.covariances
    ),
    "shrinking the covariance by {:.2g} towards its diagonal": lambda m: m.covariances * (np.eye(m.means.shape[1]) - 1),
    "the covariance were off by a relative {:.2g}": lambda m: m.covariances,
}
