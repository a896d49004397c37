"""A fitted classifier: the only place that calls the code under test."""

from collections.abc import Iterator, Mapping, Set
from types import SimpleNamespace
from typing import Any

import numpy as np

from .calls import SCORE_COUNT, Call, Given
from .dataset import Dataset
from .subject import Output, Subject
from .violations import NotApplicable, UnknownLabel, Violation, guarded


class Fitted:
    """Its answers are checked for shape, and put in the order of the sorted labels."""

    def __init__(self, subject: Subject, data: Dataset) -> None:
        self.subject = subject
        # Each array that the code was given, beside its original. The code may keep one, and change it later.
        self.arguments: list[tuple[str, np.ndarray, np.ndarray]] = []
        self._take(data)
        self.model = self._call(subject.construction, subject.make, {Given.X: data.X, Given.Y: data.y})
        counts = self._score_count_settings()
        self.chosen_score_count = next((count for count in counts if type(count) is int), None)
        self.may_keep_every_direction = any(count is None for count in counts)
        self.fit(data)

    def _take(self, data: Dataset) -> None:
        self.classes = data.classes.tolist()
        self.most_scores = min(len(self.classes) - 1, data.X.shape[1])
        self._priors = data.weights if self.subject.needs_priors else data.priors
        self._values: dict[Given, Any] = {
            Given.PRIORS: None,
            Given.NONE: None,
            Given.SCORE_COUNT: self.most_scores,
            Given.OPTIONAL_SCORE_COUNT: self.most_scores if self.subject.needs_score_count else None,
            Given.CLASS_COUNT: len(self.classes),
            Given.VARIABLE_COUNT: data.X.shape[1],
        }

    def _score_count_settings(self) -> list[Any]:
        """What the user's own factory set the number of scores to, where the audit did not."""
        if self.subject.fit is None or self.subject.takes(Given.SCORE_COUNT) or self.subject.needs_score_count:
            return []
        return [value for name, value in getattr(self.model, "__dict__", {}).items() if SCORE_COUNT.fullmatch(name)]

    def fit(self, data: Dataset) -> None:
        self._take(data)
        if (self.chosen_score_count or 0) > self.most_scores:
            raise NotApplicable("the classifier is set to give more scores than the data has")
        self.state = self.subject.fit and self._call(self.subject.fit, None, {Given.X: data.X, Given.Y: data.y})
        self._values[Given.STATE] = self.state
        is_table = hasattr(self.state, "shape")  # which may have a `transform` of its own
        is_fitted_copy = not is_table and any(callable(getattr(self.state, output, None)) for output in Output)
        if is_fitted_copy and not isinstance(self.model, SimpleNamespace):
            self.model = self.state

    def _call(self, call: Call, function: Any, arrays: dict[Given, np.ndarray]) -> Any:
        """Call the function, or else the model's method, on copies of the arrays."""
        if self._priors is not None:
            arrays = {**arrays, Given.PRIORS: self._priors}
        copies = {given: array.copy() for given, array in arrays.items() if call.takes(given)}
        values = self._values | copies
        if Given.PRIORS in copies and self.subject.priors_as != "array":
            priors = copies[Given.PRIORS].tolist()
            as_list = self.subject.priors_as == "list"
            values[Given.PRIORS] = priors if as_list else dict(zip(self.classes, priors, strict=True))
        self.arguments += [(call.name, copy, arrays[given]) for given, copy in copies.items()]
        return guarded(call.name, lambda: call.apply(function or getattr(self.model, call.name), values))

    def attribute(self, name: str) -> Any:
        return guarded(name, lambda: getattr(self.model, name, None))

    def _result(self, call: Call, points: np.ndarray) -> Any:
        result = self._call(call, None, {Given.POINTS: points})
        return guarded(call.name, lambda: self._unpacked(result))

    def _unpacked(self, result: Any) -> Any:
        if isinstance(result, Iterator):
            return list(result)
        if not isinstance(result, tuple) or all(map(np.isscalar, result)):
            return result
        # Labels often come with their scores, or with an accuracy.
        arrays = [item for item in result if not np.isscalar(item)]
        labels = (item for item in arrays if all(value in self.classes for value in np.ravel(item).tolist()))
        return next(labels, arrays[0])

    def table(self, call: Call, points: np.ndarray) -> np.ndarray:
        """What the call returns, with a row for each point."""
        if len(points) == 1 and not self.subject.takes_one_point:
            return self.table(call, np.vstack([points, points]))[:1]
        result = [self._result(call, point) for point in points] if call.row_by_row else self._result(call, points)
        try:
            table = np.array([np.ravel(row) for row in result] if call.row_by_row else result)
        except (TypeError, ValueError):
            table = np.array(None)
        if table.dtype == object and (table.ndim == 0 or any(item is None for item in table.flat)):
            raise Violation(f"the result of {call.name}", repr(result)[:200], "an array of real numbers or labels")
        shape, table = table.shape, table.T if call.transposed else table
        if table.ndim < 2:
            table = table.reshape((1, -1) if len(points) == 1 else (-1, 1))
        if table.ndim != 2 or len(table) != len(points):
            raise Violation(f"the shape of {call.name}'s result", str(shape), f"{len(points)} rows")
        return table

    def _output(self, output: Output, points: np.ndarray) -> tuple[str, np.ndarray]:
        if output not in self.subject.outputs:
            raise NotApplicable(f"the classifier has no {output}")
        call = self.subject.outputs[output]
        return call.name, self.table(call, points)

    @staticmethod
    def _real(name: str, table: np.ndarray) -> np.ndarray:
        try:
            return np.real_if_close(table).astype(float, casting="same_kind")
        except (TypeError, ValueError):
            raise Violation(f"the result of {name}", repr(table)[:200], "an array of real numbers") from None

    def _by_class(self, name: str, table: np.ndarray) -> np.ndarray:
        if table.shape[1] != len(self.classes):
            raise Violation(f"the number of columns from {name}", table.shape[1], len(self.classes))
        own = self._column_labels
        return self._real(name, table)[:, [own.index(label) for label in self.classes]]

    @property
    def _column_labels(self) -> list[Any]:
        listed = self.attribute(self.subject.column_labels)
        if listed is None:
            return self.classes
        own = np.ravel(list(listed) if isinstance(listed, Mapping | Set) else listed).tolist()
        if len(own) != len(self.classes) or any(label not in own for label in self.classes):
            raise Violation(self.subject.column_labels, own, self.classes)
        return own

    def posterior(self, points: np.ndarray) -> np.ndarray:
        name, table = self._output(Output.POSTERIORS, points)
        if table.shape[1] == 1 and self.subject.two_classes_only:
            table = np.hstack([1 - self._real(name, table), table])
        return self._by_class(name, table)

    def log_posterior(self, points: np.ndarray) -> np.ndarray:
        return self._by_class(*self._output(Output.LOG_POSTERIORS, points))

    def decisions(self, points: np.ndarray) -> np.ndarray:
        """A value for each class, of which the largest wins."""
        name, table = self._output(Output.DECISIONS, points)
        if table.shape[1] == 1 and len(self.classes) == 2:
            table = np.hstack([np.zeros(table.shape), self._real(name, table)])
        return self.subject.decision_sign * self._by_class(name, table)

    def scores(self, points: np.ndarray) -> np.ndarray:
        name, table = self._output(Output.SCORES, points)
        # A general eigensolver may make complex pairs of the zero eigenvalues. Only the number of those columns counts.
        leading, rest = np.hsplit(table, [self.most_scores])
        return self._real(name, np.hstack([leading, rest.real]))

    def explained_shares(self) -> np.ndarray:
        shares = self.attribute("explained_variance_ratio_")
        if shares is None:
            raise NotApplicable("the classifier has no explained_variance_ratio_")
        return np.ravel(np.real(shares))

    def choices(self, output: Output, points: np.ndarray) -> np.ndarray:
        """The class that an output picks at each point, as its position among the sorted labels."""
        if output is Output.POSTERIORS:
            return self.posterior(points).argmax(axis=1)
        if output is Output.DECISIONS:
            return self.decisions(points).argmax(axis=1)
        name, table = self._output(Output.LABELS, points)
        if table.shape[1] != 1:
            raise Violation(f"the number of labels from {name}", table.size, len(points))
        labels = table[:, 0].tolist()
        if self.classes == [-1, 1]:
            labels = [label or -1 for label in labels]  # the sign of a tie is 0
        for label in labels:
            if label not in self.classes:
                raise UnknownLabel(f"a label from {name}", repr(label), f"one of {self.classes}")
        return np.array([self.classes.index(label) for label in labels])

    def values(self, output: Output, points: np.ndarray) -> np.ndarray:
        """An output as a table of finite numbers. A choice of class is a row of zeros with a one."""
        if output is Output.POSTERIORS:
            table = self.posterior(points)
        elif output is Output.SCORES:
            table = self.scores(points)[:, : self.most_scores]
        else:
            return np.eye(len(self.classes))[self.choices(output, points)]
        for row in np.flatnonzero(~np.isfinite(table).all(axis=1)):
            name = self.subject.outputs[output].name
            raise Violation(f"{name} at {points[row].tolist()}", table[row], "finite numbers")
        return table
