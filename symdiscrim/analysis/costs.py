"""Choosing the class of least expected cost."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np

from symdiscrim.evaluate import FLOAT, Arithmetic
from symdiscrim.formulas import bayes, decisions

from .columns import as_array, as_numbers
from .errors import DataError
from .labels import require_one_order
from .sample import Sample

_UNDERFLOW = 1e-280  # of the largest cost: a smaller expected cost may have lost terms
_TERMS_AT_ONCE = 1 << 18


def read_costs(costs: Any, sample: Sample) -> np.ndarray:
    """G × G, with a row for each actual class. Each row is measured from its least cost, which changes no choice."""
    labels = sample.labels
    if hasattr(costs, "loc") and not _is_unlabelled(costs, labels):
        costs = {actual: dict(row) for actual, row in costs.iterrows()}
    if isinstance(costs, Mapping):
        costs = [_in_order(row, labels) for row in _in_order(costs, labels)]
    else:
        require_one_order(as_array(costs, "the costs"), labels, sample.declared_order, "costs")
    given = as_array(costs, "the costs")
    if given.shape != (sample.G, sample.G):
        raise DataError(
            f"there are {sample.G} classes, so the costs must be {sample.G} × {sample.G}, with a row for each actual "
            f"class, but their shape is {given.shape}"
        )
    numbers = np.array(
        [as_numbers(f"costs of choosing {label}", cells) for label, cells in zip(labels, given.T, strict=True)]
    ).T
    if not (finite := abs(numbers) < np.inf).all():
        actual, chosen = np.argwhere(~finite)[0]
        raise DataError(f"the cost of calling class {labels[actual]!r} class {labels[chosen]!r} is not a finite number")
    values = sample.arithmetic.array(numbers) / 2  # so that no difference overflows
    return values - values.min(axis=1)[:, None]


def _is_unlabelled(frame: Any, labels: list[Any]) -> bool:
    """Whether a pandas frame has only the numbers that it gets by default, and those are not the classes."""
    defaults = list(range(len(labels)))
    return list(frame.index) == list(frame.columns) == defaults and labels != defaults


def _in_order(by_label: Any, labels: list[Any]) -> list[Any]:
    if not isinstance(by_label, Mapping) or set(by_label) != set(labels):
        raise DataError(f"costs by label must be given for each of the classes {labels}, but one part is {by_label!r}")
    return [by_label[label] for label in labels]


def cheapest(scores: np.ndarray, costs: np.ndarray, arithmetic: Arithmetic) -> np.ndarray:
    """The class to choose for each column of scores; the first, in a tie."""
    run, relative = arithmetic.run, (scores - np.maximum.reduce(scores)).T
    expected = run(decisions.expected_cost, posterior=run(bayes.posterior, delta_g=relative), costs=costs)
    chosen = expected.argmin(axis=1)
    if arithmetic is FLOAT:
        near_zero = abs(expected) < _UNDERFLOW * max(costs.max(), 1)
        doubtful, length = np.flatnonzero(near_zero.sum(axis=1) > 1), 1 + _TERMS_AT_ONCE // costs.size
        for start in range(0, len(doubtful), length):
            rows = doubtful[start : start + length]
            logs = run(bayes.log_posterior, delta_g=relative[rows])
            chosen[rows] = run(decisions.log_expected_cost, log_posterior=logs, costs=costs).argmin(axis=1)
    return chosen
