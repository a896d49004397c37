"""Run the laws on a classifier."""

from collections.abc import Iterable
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from .cases import cases
from .causes import Diagnosis
from .construct import EXTREMES
from .dataset import Dataset, Divisor, Method
from .factory import Factory, require_callable, takes_priors
from .geometry import Geometry, SingularError
from .laws import LAWS, Law, violation_of
from .report import Failure, Outcome, Report
from .shrink import shrink
from .trial import NotApplicable, Trial, Violation, quietly

DEFAULT_EXAMPLES = 150
# A difference that anyone can see at a glance. Once one is found, no larger one is sought.
_CLEAR = 0.1


def _require(name: str, value: object, options: Iterable[str]) -> None:
    if value not in list(options):
        raise ValueError(f"{name} must be one of {', '.join(options)}; got {value!r}")


def _require_model(make: Factory, method: Method, divisor: Divisor) -> None:
    require_callable(make)
    _require("method", method, get_args(Method))
    _require("divisor", divisor, get_args(Divisor))


class _Search:
    """Runs one law on trial after trial, and keeps the clearest violation."""

    def __init__(self, law: Law) -> None:
        self.law, self.examples, self.reason = law, 0, ""
        self.broken_by: dict[str | None, None] = {}
        self.clearest: tuple[Violation, Trial] | None = None

    def run(self, trial: Trial, extreme: str | None) -> None:
        clarity = min(self.clearest[0].size, _CLEAR) if self.clearest else -1
        if (extreme and None in self.broken_by) or (extreme in self.broken_by and clarity == _CLEAR):
            return
        try:
            violation = violation_of(self.law, trial)
        except NotApplicable as reason:
            self.reason = self.reason or str(reason)
            return
        self.examples += 1
        if violation:
            self.broken_by[extreme] = None
            if min(violation.size, _CLEAR) > clarity:
                self.clearest = (violation, trial)

    def outcome(self, diagnosis: Diagnosis) -> Outcome:
        if self.clearest is None:
            return Outcome(self.law, self.examples, reason=self.reason)
        violation, truth = _minimal(self.law, *self.clearest)
        cause = diagnosis.cause(self.law, violation, truth.hardships)
        extremes = tuple(name for name in EXTREMES if name in self.broken_by)
        return Outcome(
            self.law, self.examples, Failure(self.law, violation, truth, cause, self.clearest[1].make, extremes)
        )


def _minimal(law: Law, violation: Violation, trial: Trial) -> tuple[Violation, Geometry]:
    """Shrink the data, but keep the failure clear and of the same kind, and add no new extreme."""
    found = (violation, trial.truth)
    least_size = min(violation.size, _CLEAR) / 10

    def fails(data: Dataset) -> bool:
        nonlocal found
        try:
            smaller = trial.on(data)
            again = violation_of(law, smaller) if smaller.truth.hardships <= found[1].hardships else None
        except NotApplicable:
            return False
        if again is None or type(again) is not type(violation) or again.size < least_size:
            return False
        found = (again, smaller.truth)
        return True

    shrink(trial.data, fails)
    return found


def audit(
    make: Factory,
    method: Method = "lda",
    divisor: Divisor = "unbiased",
    extremes: bool = True,
    *,
    examples: int = DEFAULT_EXAMPLES,
    seed: int = 0,
    laws: Iterable[str] | None = None,
) -> Report:
    """Test a classifier against the laws of discriminant analysis.

    `make(priors)` returns an unfitted classifier with `fit`, `predict` and `predict_proba`. The priors are None, or
    an array in the order of the sorted labels. `divisor` is "unbiased" for n − G and n_g − 1, or "n" for n and n_g.
    The laws run on `examples` well-scaled data sets, and with `extremes` on as many extreme ones. The same `seed`
    gives the same report. `laws` picks some by name. A class with no parameter called `priors` is tested without any.
    """
    _require_model(make, method, divisor)
    if examples < 1:
        raise ValueError(f"examples must be at least 1; got {examples}")
    names = list(LAWS if laws is None else [laws] if isinstance(laws, str) else laws)
    for name in names:
        _require("a law", name, LAWS)
    searches = [_Search(LAWS[name]) for name in names if extremes or not LAWS[name].extreme]
    outcomes = {name: Outcome(LAWS[name], reason="extremes are off") for name in names}
    with quietly():
        for extreme, truth in cases(method, divisor, extremes, examples, seed, takes_priors(make)):
            trial = Trial(make, truth)
            for search in searches:
                search.run(trial, extreme)
        diagnosis = Diagnosis(make, method, divisor)
        outcomes |= {search.law.name: search.outcome(diagnosis) for search in searches}
    settings = {"method": method, "divisor": divisor, "extremes": extremes, "examples": examples, "seed": seed}
    return Report(outcomes, settings)


def _dataset(X: ArrayLike, y: ArrayLike, priors: ArrayLike | None, points: ArrayLike | None) -> Dataset:
    rows, labels = np.array(X, dtype=float), np.array(y)
    queries = rows if points is None else np.array(points, dtype=float)
    data = Dataset(rows, labels, None if priors is None else np.array(priors, dtype=float), queries)
    if rows.ndim != 2 or labels.shape != rows.shape[:1] or queries.shape[1:] != rows.shape[1:] or not queries.size:
        shapes = f"{rows.shape}, {labels.shape} and {queries.shape}"
        raise ValueError(f"X, y and points must have the shapes (n, p), (n,) and (m, p); got {shapes}")
    if not (np.isfinite(rows).all() and np.isfinite(queries).all()):
        raise ValueError("X and points must be finite")
    if len(data.classes) < 2:
        raise ValueError("y must hold at least two classes")
    if data.weights.shape != data.classes.shape or not (data.weights > 0).all() or abs(data.weights.sum() - 1) > 1e-12:
        raise ValueError(f"priors must be {len(data.classes)} positive numbers that sum to 1")
    return data


def check_law(
    name: str,
    make: Factory,
    X: ArrayLike,
    y: ArrayLike,
    priors: ArrayLike | None = None,
    points: ArrayLike | None = None,
    method: Method = "lda",
    divisor: Divisor = "unbiased",
) -> bool:
    """Test one law on one data set, at `points` or else at the training rows.

    Raises AssertionError if the law is broken. Returns True if it holds, and False if it does not apply.
    """
    __tracebackhide__ = True
    _require_model(make, method, divisor)
    _require("a law", name, LAWS)
    law, data = LAWS[name], _dataset(X, y, priors, points)
    with quietly():
        try:
            truth = Geometry(data, method, divisor)
            violation = violation_of(law, Trial(make, truth))
        except (NotApplicable, SingularError):
            return False
        if violation is None:
            return True
        cause = Diagnosis(make, method, divisor).cause(law, violation, truth.hardships)
    raise AssertionError(str(Failure(law, violation, truth, cause, make))) from violation.__cause__
