"""Run the laws on a classifier."""

from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import get_args

import numpy as np
from numpy.typing import ArrayLike

from .cases import Cases
from .conventions import (
    Between,
    Conventions,
    DefaultPriors,
    DivisorOption,
    Labels,
    Options,
    Scaling,
    ScoreCount,
    require,
)
from .dataset import Dataset, Method
from .discovery import discover
from .examination import Examination, examine
from .explanation import Explainer
from .laws import LAWS, Law, violation_of
from .report import Failure, Outcome, Report, findings_of
from .search import Breach, Search
from .subject import Output, Subject, Target
from .trial import Trial
from .violations import NotApplicable, quietly

DEFAULT_EXAMPLES = 150
# A convention is known before any law runs, so a few data sets suffice to show which laws it breaks.
_EXAMPLES_FOR_A_CONVENTION = 20
# Attempts to shrink each failure, and further ones for the failure that stands for a finding.
_BRIEF_SHRINKING, _FULL_SHRINKING = 60, 400


def _require_method(method: Method) -> None:
    if callable(method):
        raise TypeError("plain functions go in one tuple, as in audit((fit, predict))")
    require("method", method, get_args(Method))


def _search(
    examination: Examination, conventions: Conventions, laws: list[Law], extremes: bool, examples: int, seed: int
) -> list[Search]:
    searches = [Search(law) for law in laws]
    for extreme, trial in Cases(examination.subject, examination.method, conventions).trials(extremes, examples, seed):
        for search in searches:
            search.run(trial, extreme)
    return searches


def _outcome(search: Search, explainer: Explainer) -> Outcome:
    if search.clearest is None:
        return Outcome(search.law, search.examples, reason=search.reason)
    # Shrinking tells which of several hardships is to blame.
    small = search.clearest.shrunk(_BRIEF_SHRINKING)
    cause = explainer.fault(search.law, small.violation, search.clearest.trial, small.trial.truth.hardships)
    return Outcome(search.law, search.examples, Failure(small, cause, search.extremes))


def _outcomes(
    examination: Examination, laws: list[Law], extremes: bool, examples: int, seed: int
) -> dict[str, Outcome]:
    """The laws run under the classifier's own conventions, and those that hold then run under each one demanded."""
    explainer = Explainer(examination)
    searches = _search(examination, examination.followed, laws, extremes, examples, seed)
    outcomes = {search.law.name: _outcome(search, explainer) for search in searches}
    holding = [search.law for search in searches if not search.broken_when_well_scaled]
    for option in examination.differences:
        cause, setting = explainer.convention(option)
        few = min(examples, _EXAMPLES_FOR_A_CONVENTION)
        for search in _search(examination, examination.demanding(option), holding, False, few, seed):
            if search.clearest:
                failure = Failure(search.clearest.shrunk(_BRIEF_SHRINKING), cause, setting=setting)
                outcomes[search.law.name] = Outcome(search.law, search.examples, failure)
                holding.remove(search.law)
            elif search.examples and outcomes[search.law.name].status == "skipped":
                outcomes[search.law.name] = Outcome(search.law, search.examples)
    for finding in findings_of(outcomes.values()):
        failure, name = finding.failure, finding.failure.law.name
        smallest = replace(failure, breach=failure.breach.shrunk(_FULL_SHRINKING))
        outcomes[name] = replace(outcomes[name], failure=smallest)
    return outcomes


def audit(
    make: Target,
    method: Method = "lda",
    divisor: DivisorOption = "unbiased",
    extremes: bool = True,
    *,
    scores: Scaling = "standard",
    score_count: ScoreCount = "standard",
    default_priors: DefaultPriors | None = None,
    between: Between | None = None,
    labels: Labels | None = None,
    examples: int = DEFAULT_EXAMPLES,
    seed: int = 0,
    laws: Iterable[str] | None = None,
) -> Report:
    """Test an implementation against every law of discriminant analysis that fits what it can do.

    `make` is a class, a function from priors to an unfitted classifier, a tuple of functions such as `(fit, predict)`,
    or a module. A class is given priors only by a parameter called `priors`.

    `divisor` is "unbiased" for n − G and n_g − 1, "n" for n and n_g, or "any". With `scores="any"`, scores may have
    any scale and centre. `score_count`, `default_priors`, `between` and `labels` state further conventions; a report
    names those that a classifier needs. The laws run on `examples` well-scaled data sets, and with `extremes` on as
    many extreme ones. The same `seed` gives the same report. `laws` picks some by name.
    """
    _require_method(method)
    options = Options(divisor, scores, score_count, default_priors, between, labels)
    if examples < 1:
        raise ValueError(f"examples must be at least 1; got {examples}")
    names = list(LAWS if laws is None else [laws] if isinstance(laws, str) else dict.fromkeys(laws))
    for name in names:
        require("a law", name, LAWS)
    chosen = [LAWS[name] for name in names if extremes or not LAWS[name].extreme]
    outcomes = {name: Outcome(LAWS[name], reason="extremes are off") for name in names}
    with quietly():
        examination = examine(discover(make), method, options)
        outcomes |= _outcomes(examination, chosen, extremes, examples, seed)
    settings = {"method": method, **asdict(options), "extremes": extremes, "examples": examples, "seed": seed}
    return Report(outcomes, settings, examination.describe())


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


def _breach(examination: Examination, conventions: Conventions, law: Law, data: Dataset) -> Breach | None:
    trial = Trial.of(examination.subject, data, examination.method, conventions)
    violation = violation_of(law, trial)
    return None if violation is None else Breach(law, violation, trial)


def _without_examination(subject: Subject, method: Method, options: Options, law: Law, data: Dataset) -> bool | None:
    """The result of `check_law`, unless it may turn on the classifier's limits and conventions.

    Finding those takes dozens of fits, which a property test would pay for at every example.
    """
    try:
        trial = Trial.of(subject, data, method, options.expected(options.labels or "any"))
    except NotApplicable:
        return False
    try:
        return True if violation_of(law, trial) is None else None
    except NotApplicable:
        answers = all(trial.answers(output) for output in subject.outputs if output is not Output.LOG_POSTERIORS)
        return False if answers else None


def _explained(examination: Examination, breach: Breach, data: Dataset) -> Failure:
    """A convention is to blame if the law holds under the classifier's own, and breaks under that one."""
    explainer, law = Explainer(examination), breach.law

    def breaks(conventions: Conventions) -> bool:
        try:
            return _breach(examination, conventions, law, data) is not None
        except NotApplicable:
            return False

    for option in examination.differences:
        if breaks(examination.demanding(option)) and not breaks(examination.followed):
            cause, setting = explainer.convention(option)
            return Failure(breach, cause, setting=setting)
    return Failure(breach, explainer.fault(law, breach.violation, breach.trial, breach.trial.truth.hardships))


def check_law(
    name: str,
    make: Target,
    X: ArrayLike,
    y: ArrayLike,
    priors: ArrayLike | None = None,
    points: ArrayLike | None = None,
    method: Method = "lda",
    divisor: DivisorOption = "unbiased",
    *,
    scores: Scaling = "standard",
    score_count: ScoreCount = "standard",
    default_priors: DefaultPriors | None = None,
    between: Between | None = None,
    labels: Labels | None = None,
) -> bool:
    """Test one law on one data set, at `points` or else at the training rows. The options are those of `audit`.

    Raises AssertionError if the law is broken. Returns True if it holds, and False if it does not apply.
    """
    __tracebackhide__ = True
    _require_method(method)
    options = Options(divisor, scores, score_count, default_priors, between, labels)
    require("a law", name, LAWS)
    law, data = LAWS[name], _dataset(X, y, priors, points)
    with quietly():
        subject = discover(make)
        if (verdict := _without_examination(subject, method, options, law, data)) is not None:
            return verdict
        examination = examine(subject, method, options)
        try:
            breach = _breach(examination, examination.demanded, law, data)
        except NotApplicable:
            return False
        if breach is None:
            return True
        failure = _explained(examination, breach, data)
    raise AssertionError(str(failure)) from breach.violation.__cause__
