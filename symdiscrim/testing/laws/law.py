"""What a law is, and the comparison that most of them end in."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ..dataset import Method
from ..subject import Output
from ..trial import Reading, Trial
from ..violations import Violation

Check = Callable[[Trial], None]


@dataclass(frozen=True)
class Law:
    """`theorem` names the result in `proofs/` that the law follows from. `check` raises when the law is broken."""

    name: str
    words: str
    symbols: str
    theorem: str
    check: Check
    output: Output | None  # what it looks at; None for whichever the classifier has
    methods: tuple[Method, ...]
    extreme: bool  # the law itself goes beyond well-scaled data


def law(
    symbols: str, theorem: str, output: Output | None = None, *, only: Method | None = None, extreme: bool = False
) -> Callable[[Check], Law]:
    """Make a law of a check, whose name and docstring it takes."""

    def make(check: Check) -> Law:
        words = " ".join((inspect.getdoc(check) or "").split())
        return Law(check.__name__, words, symbols, theorem, check, output, (only,) if only else ("lda", "qda"), extreme)

    return make


def expect_close(
    subject: str,
    actual: np.ndarray,
    expected: np.ndarray | float,
    tolerance: np.ndarray | float,
    points: np.ndarray | None = None,
) -> None:
    """Raise unless all entries agree. With `points`, the rows belong to them, and the worst row is reported."""
    actual, wanted, allowed = np.broadcast_arrays(actual, expected, tolerance)
    error = np.abs(actual - wanted)
    wrong = ~(error <= allowed)
    if not wrong.any():
        return
    worst = np.unravel_index(np.where(wrong, np.nan_to_num(error, nan=np.inf), -1).argmax(), error.shape)
    if points is None:
        raise Violation(subject, actual, wanted, float(allowed[worst]))
    row = worst[0]
    raise Violation(f"{subject}, at the point {points[row].tolist()}", actual[row], wanted[row], float(allowed[worst]))


def expect_same(change: str, actual: Reading, expected: Reading, points: np.ndarray) -> None:
    """Raise unless two readings agree. `change` says how the first came to differ."""
    if actual.values.shape != expected.values.shape:
        raise Violation(f"the shape of {actual.name} {change}", str(actual.values.shape), str(expected.values.shape))
    tolerance = actual.tolerance + expected.tolerance
    expect_close(f"{actual.name} {change}", actual.values, expected.values, tolerance, points)
