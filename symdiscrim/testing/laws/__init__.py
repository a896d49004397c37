"""The laws of discriminant analysis, by name, in the order in which they are reported."""

from ..subject import Output
from ..trial import Trial
from ..violations import NotApplicable, Violation
from . import conduct, decisions, invariance, posteriors, scores
from .law import Law

__all__ = ["LAWS", "Law", "violation_of"]

LAWS: dict[str, Law] = {
    item.name: item
    for module in (conduct, posteriors, decisions, scores, invariance)
    for item in vars(module).values()
    if isinstance(item, Law)
}


def violation_of(law: Law, trial: Trial) -> Violation | None:
    """How the trial breaks the law, if it does. Raises `NotApplicable` when the law could not be put to the test."""
    if trial.truth.method not in law.methods:
        raise NotApplicable(f"it holds for {law.methods[0].upper()} only")
    if law.output and law.output not in trial.subject.outputs:
        raise NotApplicable(f"the classifier has no {law.output}")
    if trial.truth.method == "qda" and trial.subject.main_output is Output.SCORES:
        raise NotApplicable("QDA has no scores, and the classifier gives nothing else")
    # One law reports a classifier that gives no answer, so that a single crash does not break them all.
    needed = None if law.output is Output.LOG_POSTERIORS else law.output
    if law is not conduct.accepts_valid_data and not (trial.answers() and trial.answers(needed)):
        raise NotApplicable("the classifier gave no answer")
    try:
        law.check(trial)
    except Violation as violation:
        return violation
    return None
