"""What a data set implies: its true posteriors and separations, and how far rounding may move them.

This shares no code with `analysis`, so that the laws can test our own models too.
"""

from enum import StrEnum
from functools import cached_property

import numpy as np

from .conventions import Conventions
from .dataset import Dataset, Method

EPSILON = float(np.finfo(float).eps)
# A posterior found as 1 − p is this far out, however small it is.
COMPLEMENT_ERROR = 4 * EPSILON
# Error bounds are multiplied by this. The benchmark checks that correct implementations need far less.
SAFETY = 32
# Within this many standard deviations, neither a density nor the exponential of a linear score leaves the doubles.
NEAR = 25
SMALLEST_GAP = 1e-4
# Log odds below this count as a tie, which a classifier that gives only labels may break either way.
_TIE = 1e-4
# So do those that a ridge of this size could reverse: much code adds one, only to guard the inverse.
_GUARD = 1e-6


class Hardship(StrEnum):
    """A way in which valid data is not well scaled."""

    OFFSET = "a large offset"
    UNITS = "extreme units"
    COLLINEAR = "nearly collinear columns"
    FAR_CLASS = "a far class"
    FAR_POINTS = "far points"
    SINGLETON = "a class of one row"
    RARE_CLASS = "a tiny prior"
    TIES = "tied or zero eigenvalues"


class SingularError(ValueError):
    """A covariance matrix is singular, or too nearly so for any answer to be demanded."""


def log_sum_exp(values: np.ndarray) -> np.ndarray:
    return np.logaddexp.reduce(values, axis=1, keepdims=True)


def normalised(log_weights: np.ndarray) -> np.ndarray:
    shifted = log_weights - log_weights.max(axis=1, keepdims=True)
    return shifted - log_sum_exp(shifted)


def _lengths(vectors: np.ndarray) -> np.ndarray:
    return np.sqrt((vectors * vectors).sum(axis=-1))


class Geometry:
    """The normal model of a data set. Lengths are Mahalanobis distances, in the metric of each class."""

    def __init__(self, data: Dataset, method: Method, conventions: Conventions) -> None:
        self.data, self.method, self.conventions = data, method, conventions
        self.priors, self.between_weights = conventions.priors(data), conventions.between_weights(data)
        # Powers of two rescale without rounding, and keep squares within range.
        self._unit = np.ldexp(1.0, np.frexp(np.abs(data.X).max(axis=0))[1])
        self._origin = data.X[0] / self._unit
        rows = self._local(data.X)
        self._means = data.class_means(rows)
        self._residuals = rows - self._means[data.codes]
        classes = len(data.classes)
        if method == "lda":
            self.degrees = np.full(classes, len(rows) - conventions.lost_degrees(classes))
            metrics = [self._metric(self._residuals, self.degrees[0])] * classes
        else:
            self.degrees = data.counts - conventions.lost_degrees(1)
            metrics = [self._metric(self._residuals[data.codes == g], self.degrees[g]) for g in range(classes)]
        self._whiteners, deviations, self._axes = map(np.array, zip(*metrics, strict=True))
        self.deviations = deviations * self._unit
        self._log_volumes = np.log(self.deviations).sum(axis=1) + np.log(self._axes).sum(axis=1)
        self._condition = float((self._axes[:, 0] / self._axes[:, -1]).max() ** 2)
        # How large the stored numbers are beside the spread: this magnifies the rounding of the data itself.
        self._magnitude = float(_lengths(np.abs(data.X / self._unit).max(axis=0) @ np.abs(self._whiteners)).max())
        if max(self._condition, self._magnitude) > 1e12:
            raise SingularError("a covariance matrix is singular to working precision")

    def _local(self, points: np.ndarray) -> np.ndarray:
        return points / self._unit - self._origin

    @staticmethod
    def _metric(residuals: np.ndarray, degrees: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """A whitening matrix, the standard deviations, and the roots of the correlation matrix's eigenvalues."""
        norms = _lengths(residuals.T)
        if len(residuals) > len(norms) and degrees > 0 and norms.all():
            _, axes, rotation = np.linalg.svd(residuals / norms, full_matrices=False)
            if axes[-1] > EPSILON:
                deviations = norms / np.sqrt(degrees)
                return rotation.T / axes / deviations[:, None], deviations, axes
        raise SingularError("a covariance matrix is singular")

    @property
    def means(self) -> np.ndarray:
        return (self._means + self._origin) * self._unit

    def _from_means(self, points: np.ndarray) -> np.ndarray:
        """Whitened differences, by point and class."""
        return ((self._local(points) - self._means[:, None]) @ self._whiteners).swapaxes(0, 1)

    @cached_property
    def _between_means(self) -> np.ndarray:
        return ((self._means - self._means[:, None]) @ self._whiteners).swapaxes(0, 1)

    def log_posterior(self, points: np.ndarray) -> np.ndarray:
        differences = self._from_means(points)
        squares = (differences * differences).sum(axis=2)
        if self.method == "qda":
            return normalised(np.log(self.priors) - self._log_volumes - squares / 2)
        # Linear scores about the nearest class are accurate both for far points and beside far classes.
        nearest = squares.argmin(axis=1)
        steps = -self._between_means[nearest]
        from_nearest = differences[np.arange(len(points)), nearest][:, None]
        return normalised(np.log(self.priors) + (steps * (from_nearest - steps / 2)).sum(axis=2))

    @cached_property
    def precision(self) -> float:
        """The error allowed in a whitened quantity of size 1.

        Any implementation may round the data and form the covariance. On well-scaled data it may also work without
        centring or scaling, as a textbook does.
        """
        ratio = min(float(np.ptp(np.log(self.deviations), axis=1).max()), 20)
        textbook = self._condition * np.exp(2 * ratio) * (1 + self._magnitude**2)
        if self.hardships:
            textbook = min(textbook, 1e6)
        return float(SAFETY * EPSILON * (self._condition + self._magnitude + textbook))

    def log_tolerance(self, points: np.ndarray) -> np.ndarray:
        """How far each log posterior may be from the truth."""
        return self._log_tolerance(points, self.log_posterior(points))

    def _log_tolerance(self, points: np.ndarray, truth: np.ndarray) -> np.ndarray:
        best = truth.argmax(axis=1)
        distances = 1 + _lengths(self._from_means(points))
        to_best = distances[np.arange(len(points)), best][:, None]
        if self.method == "lda":
            sensitivity = (1 + _lengths(self._between_means)[best]) * (distances + to_best)
        else:
            sensitivity = distances**2 + to_best**2 + np.abs(self._log_volumes)
        error = self.precision * (sensitivity - np.log(self.priors))
        return error + log_sum_exp(truth + error)

    def tolerance(self, points: np.ndarray, answers: np.ndarray | float = 0) -> np.ndarray:
        """How far rounding may move each posterior.

        A wrong classifier's `answers` may be far larger than the truth, and their rounding breaks no further law.
        """
        truth = self.log_posterior(points)
        error = self._log_tolerance(points, truth)
        own = np.clip(answers, 0, 1) * np.minimum(error, 1e-6)
        return np.maximum(np.exp(np.minimum(truth + error, 1)) - np.exp(truth), own) + COMPLEMENT_ERROR

    def clear_choices(self, points: np.ndarray) -> np.ndarray:
        """The class of the Bayes rule at each point, or -1 where the two best classes are too close to call."""
        truth = self.log_posterior(points)
        best, error = truth.argmax(axis=1), self._log_tolerance(points, truth)
        if not self.hardships:
            smallest_variance = (self.deviations.min(axis=1) * self._axes[:, -1]).min() ** 2
            error = error + (1 + _lengths(self._from_means(points)) ** 2) * _GUARD / smallest_variance
        rivals = ~(truth + error + _TIE < (truth - error).max(axis=1, keepdims=True))
        return np.where(rivals.sum(axis=1) == 1, best, -1)

    def whitened(self, points: np.ndarray) -> np.ndarray:
        """Coordinates in which the pooled covariance is I, and the weighted mean of the class means is 0."""
        return (self._local(points) - self.between_weights @ self._means) @ self._whiteners[0]

    @cached_property
    def whitened_residuals(self) -> np.ndarray:
        return self._residuals @ self._whiteners[0]

    @cached_property
    def between_root(self) -> np.ndarray:
        """M, for which MᵀM is W⁻¹B in whitened coordinates."""
        weights = self.between_weights
        centred = (self._means - weights @ self._means) @ self._whiteners[0]
        return np.sqrt(weights * len(self.data.y) / self.degrees[0])[:, None] * centred

    @cached_property
    def eigenvalues(self) -> np.ndarray:
        """The min(G − 1, p) largest eigenvalues of W⁻¹B."""
        return np.linalg.svd(self.between_root, compute_uv=False)[: len(self._means) - 1] ** 2

    @cached_property
    def gap(self) -> float:
        """The least distance of an eigenvalue from the next or from zero, on the scale of the largest."""
        return float(np.abs(np.diff(self.eigenvalues, append=0)).min() / (1 + self.eigenvalues[0]))

    @cached_property
    def hardships(self) -> frozenset[Hardship]:
        """Empty for well-scaled data, on which every correct textbook implementation is accurate."""
        low, high = self.deviations.min(axis=1), self.deviations.max(axis=1)
        far_class = _lengths(self._between_means).max() > NEAR
        offset = _lengths((self._means + self._origin)[:, None] @ self._whiteners).min() > NEAR / 2
        collinear = self._axes.min() ** 2 < 0.004
        # At most the standard deviation in any direction.
        thinnest = (low if collinear else low * self._axes[:, -1]).min()
        found = {
            Hardship.OFFSET: offset,
            Hardship.UNITS: thinnest < 0.012 or high.max() > 200 or (high / 100 > low).any(),
            Hardship.COLLINEAR: collinear,
            Hardship.FAR_CLASS: far_class,
            Hardship.FAR_POINTS: not self.is_near(self.data.points).all(),
            Hardship.SINGLETON: self.data.counts.min() == 1,
            Hardship.RARE_CLASS: self.priors.min() < 1e-3,
            Hardship.TIES: self.method == "lda" and not far_class and self.gap < SMALLEST_GAP,
        }
        return frozenset(hardship for hardship, present in found.items() if present)

    def is_near(self, points: np.ndarray) -> np.ndarray:
        """Whether each point is near some class, and for LDA, near the class that is closest to the origin."""
        distances = _lengths(self._from_means(points))
        if self.method == "qda":
            return distances.min(axis=1) <= NEAR
        return distances[:, _lengths((self._means + self._origin) @ self._whiteners[0]).argmin()] <= NEAR - 1
