"""The laws of discriminant analysis, by name, in the order in which they are reported."""

from ..trial import NotApplicable, Trial, Violation
from . import conduct, invariance, posteriors, scores
from .law import Law

__all__ = ["LAWS", "Law", "violation_of"]

LAWS: dict[str, Law] = {
    item.name: item
    for module in (conduct, posteriors, invariance, scores)
    for item in vars(module).values()
    if isinstance(item, Law)
}


def violation_of(law: Law, trial: Trial) -> Violation | None:
    """How the trial breaks the law, if it does. Raises `NotApplicable` when the law could not be put to the test."""
    if trial.truth.method not in law.methods:
        raise NotApplicable(f"it holds for {law.methods[0].upper()} only")
    # One law reports a classifier that gives no answer, so that a single crash does not break them all.
    if law is not conduct.accepts_valid_data and not trial.answers:
        raise NotApplicable("the classifier gave no posteriors")
    try:
        law.check(trial)
    except Violation as violation:
        return violation
    return None
