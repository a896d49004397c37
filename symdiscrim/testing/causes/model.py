"""Textbook discriminant analysis, in parts that can be got wrong one at a time."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..conventions import Conventions
from ..dataset import Dataset, Method


def class_scatters(data: Dataset, centres: np.ndarray) -> np.ndarray:
    """Each class's sums of squares and products, about its own centre or about a common one."""
    residuals = data.X - np.broadcast_to(centres, (len(data.classes), data.X.shape[1]))[data.codes]
    return np.array([residuals[data.codes == g].T @ residuals[data.codes == g] for g in range(len(data.classes))])


def covariances_from(scatters: np.ndarray, data: Dataset, method: Method, conventions: Conventions) -> np.ndarray:
    if method == "lda":
        return scatters.sum(axis=0) / (len(data.y) - conventions.lost_degrees(len(scatters)))
    return scatters / (data.counts - conventions.lost_degrees(1))[:, None, None]


def spread(means: np.ndarray, weights: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """The weighted scatter of the class means about a centre."""
    return (means - centre).T * weights @ (means - centre)


def eigenvectors(matrix: np.ndarray) -> np.ndarray:
    """As columns, from the largest eigenvalue down."""
    values, vectors = np.linalg.eig(matrix)
    return vectors[:, np.argsort(-values.real)].real


def log_determinants(covariances: np.ndarray) -> np.ndarray:
    return np.linalg.slogdet(covariances)[1]


@dataclass(frozen=True)
class Model:
    """`covariances` is one matrix, or one for each class. The fields with defaults are the steps of the method."""

    data: Dataset
    method: Method
    conventions: Conventions
    means: np.ndarray
    covariances: np.ndarray
    priors: np.ndarray
    between_weights: np.ndarray
    prior_term: Callable[[np.ndarray], np.ndarray] = np.log
    distance_term: Callable[[np.ndarray], np.ndarray] = lambda squares: squares / 2
    volume_term: Callable[[np.ndarray], np.ndarray] = lambda covariances: log_determinants(covariances) / 2
    invert: Callable[[np.ndarray], np.ndarray] = np.linalg.inv
    extra: np.ndarray | float = 0  # added to each class's discriminant function
    between: np.ndarray | None = None
    solve: Callable[[np.ndarray, np.ndarray], np.ndarray] | None = None  # from S and B to the directions

    @classmethod
    def right(cls, data: Dataset, method: Method, conventions: Conventions) -> "Model":
        means = data.class_means(data.X)
        covariances = covariances_from(class_scatters(data, means), data, method, conventions)
        priors, weights = conventions.priors(data), conventions.between_weights(data)
        return cls(data, method, conventions, means, covariances, priors, weights)

    @property
    def scatters(self) -> np.ndarray:
        return class_scatters(self.data, self.means)

    @property
    def centre(self) -> np.ndarray:
        return self.between_weights @ self.means

    @property
    def shared_covariance(self) -> np.ndarray:
        return self.covariances if self.covariances.ndim == 2 else self.covariances.mean(axis=0)

    @property
    def between_covariance(self) -> np.ndarray:
        return spread(self.means, self.between_weights, self.centre) if self.between is None else self.between

    def squares(self, points: np.ndarray) -> np.ndarray:
        """The squared Mahalanobis distance of each point from each class."""
        differences = points - self.means[:, None]
        return (differences @ self.invert(self.covariances) * differences).sum(axis=2).T

    def discriminants(self, points: np.ndarray) -> np.ndarray:
        """The log posteriors, up to a term that the classes share."""
        constants = self.prior_term(self.priors) - self.volume_term(self.covariances) + self.extra
        return constants - self.distance_term(self.squares(points))

    def directions(self) -> np.ndarray:
        """The coefficients of the scores, as columns of any length."""
        within, between = self.shared_covariance, self.between_covariance
        return self.solve(within, between) if self.solve else eigenvectors(self.invert(within) @ between)
