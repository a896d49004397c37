"""One classifier on one data set: the only place that calls the code under test."""

import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from .dataset import Dataset
from .factory import Factory, takes_priors, with_priors
from .geometry import Geometry, SingularError


class Violation(AssertionError):
    """A law is broken. `subject` says which quantity was looked at."""

    def __init__(self, subject: str, actual: object, expected: object, tolerance: float | None = None) -> None:
        super().__init__(subject)
        self.subject, self.actual, self.expected, self.tolerance = subject, actual, expected, tolerance

    @property
    def size(self) -> float:
        """The largest difference between actual and expected; infinite if that is not a number."""
        if self.tolerance is None:
            return np.inf
        return float(np.nan_to_num(np.abs(np.asarray(self.actual) - np.asarray(self.expected)).max(), nan=np.inf))


class Crash(Violation):
    """The classifier raised an exception, or called `sys.exit`."""


class NotApplicable(Exception):
    """The law says nothing about this classifier, or about this data."""


@contextmanager
def quietly() -> Iterator[None]:
    """Overflow is expected at the extremes, and only results are judged."""
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        yield


class Fitted:
    """A fitted classifier, whose answers are checked for shape and put in the order of the sorted labels."""

    def __init__(self, make: Factory, data: Dataset) -> None:
        self.changed_inputs: list[tuple[str, np.ndarray, np.ndarray]] = []
        priors = None if data.priors is None else data.priors.copy()
        if priors is not None and not takes_priors(make):
            raise NotApplicable("the classifier takes no priors")
        self.model = self._guarded("make", with_priors(make, priors))
        self.fit(data)
        if priors is not None and data.priors is not None:
            self._compare("fit", priors, data.priors)

    def fit(self, data: Dataset) -> None:
        self.classes = data.classes.tolist()
        result = self._call("fit", data.X, data.y)
        if hasattr(result, "predict_proba"):
            self.model = result

    @staticmethod
    def _guarded(name: str, function: Callable[..., Any], *arguments: object) -> Any:
        try:
            return function(*arguments)
        except NotImplementedError:
            raise NotApplicable(f"{name} is not implemented") from None
        except (Exception, SystemExit) as error:
            raise Crash(f"the call of {name}", f"{type(error).__name__}: {error}", "no exception") from error

    def _compare(self, name: str, passed: np.ndarray, original: np.ndarray) -> None:
        if not np.array_equal(passed, original):
            self.changed_inputs.append((name, passed, original))

    def _call(self, name: str, *arrays: np.ndarray) -> Any:
        copies = [array.copy() for array in arrays]
        result = self._guarded(name, lambda: getattr(self.model, name)(*copies))
        for passed, original in zip(copies, arrays, strict=True):
            self._compare(name, passed, original)
        return result

    def has(self, name: str) -> bool:
        return self._guarded(name, getattr, self.model, name, None) is not None

    def _table(self, name: str, points: np.ndarray) -> np.ndarray:
        result = self._call(name, points)
        try:
            table = np.real_if_close(np.array(result)).astype(float, casting="same_kind")
        except (TypeError, ValueError):
            raise Violation(f"the result of {name}", repr(result)[:200], "an array of real numbers") from None
        if table.ndim == 1:
            table = table[None] if len(points) == 1 else table[:, None]
        if table.ndim != 2 or len(table) != len(points):
            raise Violation(f"the shape of {name}'s result", str(np.shape(result)), f"{len(points)} rows")
        return table

    def _optional(self, name: str) -> str:
        if not self.has(name):
            raise NotApplicable(f"the classifier has no {name}")
        return name

    def _by_class(self, name: str, points: np.ndarray) -> np.ndarray:
        table = self._table(name, points)
        if table.shape[1] != len(self.classes):
            raise Violation(f"the number of columns from {name}", table.shape[1], len(self.classes))
        own = np.ravel(self.model.classes_).tolist() if self.has("classes_") else self.classes
        if len(own) != len(self.classes) or any(label not in own for label in self.classes):
            raise Violation("classes_", own, self.classes)
        return table[:, [own.index(label) for label in self.classes]]

    def posterior(self, points: np.ndarray) -> np.ndarray:
        return self._by_class("predict_proba", points)

    def log_posterior(self, points: np.ndarray) -> np.ndarray:
        return self._by_class(self._optional("predict_log_proba"), points)

    def scores(self, points: np.ndarray) -> np.ndarray:
        return self._table(self._optional("transform"), points)

    def explained_shares(self) -> np.ndarray:
        return np.ravel(np.real(getattr(self.model, self._optional("explained_variance_ratio_"))))

    def predict(self, points: np.ndarray) -> np.ndarray:
        """The position of each predicted label among the sorted labels."""
        labels = np.ravel(self._call("predict", points)).tolist()
        if len(labels) != len(points):
            raise Violation("the number of labels from predict", len(labels), len(points))
        for label in labels:
            if label not in self.classes:
                raise Violation("a label from predict", repr(label), f"one of {self.classes}")
        return np.array([self.classes.index(label) for label in labels])


class Trial:
    """Holds the fit and the answers that several laws share."""

    def __init__(self, make: Factory, truth: Geometry) -> None:
        self.make, self.truth, self.data = make, truth, truth.data

    @cached_property
    def fitted(self) -> Fitted:
        return Fitted(self.make, self.data)

    @cached_property
    def posterior(self) -> np.ndarray:
        posterior = self.fitted.posterior(self.data.points)
        for point, row in zip(self.data.points, posterior, strict=True):
            if not np.isfinite(row).all():
                raise Violation(f"predict_proba at {point.tolist()}", row, "finite numbers")
        return posterior

    @cached_property
    def answers(self) -> bool:
        """Whether the classifier fits this data and gives posteriors at all."""
        try:
            return self.posterior is not None
        except Violation:
            return False

    @cached_property
    def tolerance(self) -> np.ndarray:
        return self.truth.tolerance(self.data.points, self.posterior)

    @cached_property
    def training_scores(self) -> np.ndarray:
        return self.fitted.scores(self.data.X)

    def on(self, data: Dataset) -> "Trial":
        """The same classifier on related data, which must be well scaled if this data is."""
        try:
            truth = Geometry(data, self.truth.method, self.truth.divisor)
        except SingularError:
            raise NotApplicable("the changed data is singular") from None
        if truth.hardships and not self.truth.hardships:
            raise NotApplicable("the changed data is not well scaled")
        return Trial(self.make, truth)

    def with_priors(self, priors: np.ndarray | None) -> "Trial":
        return self.on(replace(self.data, priors=priors))
