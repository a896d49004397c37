"""What one output of a classifier shows on one table, in a form that any model can be held against."""

from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import replace
from itertools import combinations

import numpy as np

from ..construct import mapped
from ..conventions import Conventions
from ..geometry import normalised
from ..probes import table
from ..subject import Output
from ..trial import Trial
from ..violations import NotApplicable, Violation
from .model import Model

_HALVINGS = 48
_MOST_TIES = 24
_FAR_REACHES = (30, 1e3, 1e5)
_WRONG_CONSTANTS = (
    "the coefficients are right, but the constant term of a class is wrong: its intercept, prior or log determinant"
)
_WRONG_COEFFICIENTS = (
    "more than a constant term is wrong: look at the covariance (scatter) matrix, its inverse and the means"
)


class Evidence(ABC):
    """`misfit` is zero for the model that the classifier computes, up to `noise`."""

    noise: float

    def __init__(self, trial: Trial) -> None:
        self.trial, self.data = trial, trial.data

    @abstractmethod
    def misfit(self, model: Model) -> np.ndarray: ...

    @abstractmethod
    def wrong_part(self, rights: list[Model]) -> str:
        """Which part of the method is wrong, where no known mistake fits. The first of `rights` fits best."""


def _wrong_part_of_rule(errors: np.ndarray, first: np.ndarray, second: np.ndarray, classes: int) -> str:
    """From the errors in the log odds of pairs of classes: whether a constant for each class accounts for them."""
    pairs = np.eye(classes)[first] - np.eye(classes)[second]
    if len(errors) <= classes or not np.isfinite(errors).all():
        return _WRONG_COEFFICIENTS
    left = errors - pairs @ np.linalg.lstsq(pairs, errors)[0]
    return _WRONG_CONSTANTS if np.abs(left).max() < 1e-4 * np.abs(errors).max() else _WRONG_COEFFICIENTS


class Posteriors(Evidence):
    def __init__(self, trial: Trial) -> None:
        super().__init__(trial)
        self.values, self.noise = trial.posterior, float(trial.tolerance.max())

    def misfit(self, model: Model) -> np.ndarray:
        return (self.values - np.exp(normalised(model.discriminants(self.data.points)))).ravel()

    def _is_single_precision(self) -> bool:
        """Whether a change of the training data or the points that only doubles can hold has no effect at all."""
        single = mapped(self.data, lambda rows: rows.astype(np.float32).astype(float))
        nudged = mapped(single, lambda rows: rows * (1 + 1e-9 * np.cos(np.arange(rows.size)).reshape(rows.shape)))
        before = self.trial.on(single).posterior
        changes = (replace(single, X=nudged.X), replace(single, points=nudged.points))
        return any(np.array_equal(self.trial.on(change).posterior, before) for change in changes)

    def wrong_part(self, rights: list[Model]) -> str:
        right = rights[0]
        error = np.abs(self.misfit(right)).max()
        for decimals in range(1, 13):
            if np.array_equal(self.values, self.values.round(decimals)) and error < 10.0**-decimals:
                return f"behaves as if rounding the posteriors to {decimals} decimals"
        if error < 1e-4 and self._is_single_precision():
            return "behaves as if computing in float32"
        if np.abs(self.values.sum(axis=1) - 1).max() > self.noise:
            return "the posteriors are not normalised by their sum over the classes"
        rows, classes = np.nonzero((self.values[:, 1:] > 1e-6) & (self.values[:, :1] > 1e-6))
        errors = np.log(self.values) - right.discriminants(self.data.points)
        return _wrong_part_of_rule(errors[rows, classes + 1] - errors[rows, 0], classes + 1, 0 * rows, len(right.means))


class Choices(Evidence):
    """Labels alone fix a rule: between two points with different labels, bisection finds a point of the boundary."""

    noise = 1e-10

    def __init__(self, trial: Trial, output: Output) -> None:
        super().__init__(trial)
        centre = self.data.X.mean(axis=0)
        points = np.vstack([self.data.points, centre + 3 * (self.data.X - centre)])
        self.points = points[trial.truth.is_near(points)]
        self.chosen = trial.fitted.choices(output, self.points)
        # A wrong constant can put every boundary far from the data. Only then is the risk of overflow worth taking.
        for reach in _FAR_REACHES:
            if len(set(self.chosen)) == 1:
                self.points = centre + reach * (self.data.X - centre)
                self.chosen = trial.fitted.choices(output, self.points)
        pairs = np.array([(i, j) for i, j in combinations(range(len(self.points)), 2) if j - i < 8]).reshape(-1, 2)
        pairs = pairs[self.chosen[pairs[:, 0]] != self.chosen[pairs[:, 1]]]
        low, high = pairs[:: len(pairs) // _MOST_TIES + 1].T
        self.first, self.second = self.chosen[low], self.chosen[high]
        self.ties, beyond = self.points[low], self.points[high]
        for _ in range(_HALVINGS if len(pairs) else 0):
            middle = (self.ties + beyond) / 2
            found = trial.fitted.choices(output, middle)
            stays = found == self.first
            self.ties, beyond = np.where(stays[:, None], middle, self.ties), np.where(stays[:, None], beyond, middle)
            self.second = np.where(stays, self.second, found)

    def _gaps(self, model: Model) -> np.ndarray:
        at_ties, rows = model.discriminants(self.ties), np.arange(len(self.ties))
        return at_ties[rows, self.first] - at_ties[rows, self.second]

    def misfit(self, model: Model) -> np.ndarray:
        values = model.discriminants(self.points)
        shortfalls = values.max(axis=1) - values[np.arange(len(values)), self.chosen]
        # With no boundary in sight, very many rules give these labels, so none is taken to fit.
        unseen = [] if len(self.ties) else [1.0]
        return np.concatenate([np.append(self._gaps(model), shortfalls) / np.median(np.ptp(values, axis=1)), unseen])

    def wrong_part(self, rights: list[Model]) -> str:
        if not len(self.ties):
            return "one class wins everywhere: look at the intercept, and for values that are not numbers"
        return _wrong_part_of_rule(self._gaps(rights[0]), self.first, self.second, len(self.data.classes))


def _unit(columns: np.ndarray) -> np.ndarray:
    return columns / np.linalg.norm(columns, axis=0)


class Directions(Evidence):
    """The scores as an affine function, whose `coefficients` are columns."""

    def __init__(self, trial: Trial) -> None:
        super().__init__(trial)
        scores, centre = trial.training_scores, self.data.X.mean(axis=0)
        if not scores.size:
            raise NotApplicable("transform gives no scores")
        self.coefficients = np.linalg.lstsq(self.data.X - centre, scores - scores.mean(axis=0))[0]
        self.intercepts = scores.mean(axis=0) - centre @ self.coefficients
        self.noise = trial.truth.precision / trial.truth.gap

    def misfit(self, model: Model) -> np.ndarray:
        found = _unit(self.coefficients)
        expected = _unit(model.directions()[:, : found.shape[1]])
        return (found * np.where((found * expected).sum(axis=0) < 0, -1, 1) - expected).ravel()

    def variances(self, covariance: np.ndarray) -> np.ndarray:
        return np.diag(self.coefficients.T @ covariance @ self.coefficients)

    def is_centred_at(self, point: np.ndarray) -> bool:
        scale = np.linalg.norm(self.coefficients, axis=0)
        return bool((np.abs(point @ self.coefficients + self.intercepts) < 1e-7 * scale).all())

    def _reads_rows(self, conventions: Conventions) -> bool:
        """Whether the coefficients are rows of the matrix of eigenvectors, or its columns with the rows sorted.

        With two variables that matrix is fixed but for its signs, order and scale. With more, some columns are free.
        """
        narrow = self.trial.on(table(len(self.data.classes), 2, 1.5))
        right = Model.right(narrow.data, "lda", conventions)
        vectors, found = right.directions(), np.abs(_unit(Directions(narrow).coefficients))
        rows = [vectors.T, (vectors / np.sqrt(np.diag(vectors.T @ right.shared_covariance @ vectors))).T]
        candidates = np.abs(_unit(np.hstack([*rows, *[matrix[::-1] for matrix in rows], vectors[::-1]])))
        return all(np.isclose(candidates.T, column, rtol=1e-7).all(axis=1).any() for column in found.T)

    def is_uncorrelated(self, model: Model) -> bool:
        """Whether there are several scores, with no correlation within the classes. Then W is not at fault."""
        scaled = self.coefficients / np.sqrt(self.variances(model.shared_covariance))
        size = scaled.shape[1]
        return size > 1 and np.allclose(scaled.T @ model.shared_covariance @ scaled, np.eye(size))

    def _wrong_order(self, right: Model) -> str | None:
        """If the directions are eigenvectors, it can only be their order that is wrong."""
        within, between, found = right.shared_covariance, right.between_covariance, _unit(self.coefficients)
        ratios, product = self.variances(between) / self.variances(within), np.linalg.solve(within, between)
        if not np.allclose(product @ found, found * ratios):
            return None
        if (np.diff(ratios) > -1e-9).all() and ratios[0] < np.linalg.eigvals(product).real.max() * (1 - 1e-9):
            return "behaves as if the eigenvalues were left in ascending order, so that the smallest comes first"
        return "the eigenvectors are not sorted by falling eigenvalue"

    def wrong_part(self, rights: list[Model]) -> str:
        if order := next(filter(None, map(self._wrong_order, rights)), None):
            return order
        with suppress(Violation, NotApplicable):
            if any(self._reads_rows(right.conventions) for right in rights):
                return "the matrix of eigenvectors is read or sorted by rows, where the eigenvectors are its columns"
        if self.is_uncorrelated(rights[0]):
            return "the between-class scatter matrix B is wrong, or the scores are rotated; W is right"
        return "the directions are not eigenvectors of W⁻¹B: look at the scatter matrices, and at the eigensolver"


def evidence_of(trial: Trial, output: Output) -> Evidence:
    if output is Output.POSTERIORS:
        return Posteriors(trial)
    return Directions(trial) if output is Output.SCORES else Choices(trial, output)
