"""What can become of one relation."""

from __future__ import annotations

from dataclasses import dataclass

from ...verdicts import Status, Verdict
from ..page.lines import Relation
from ..results import Reason


@dataclass(frozen=True)
class Passed:
    reason: Reason
    detail: str = ""


@dataclass(frozen=True)
class Inferred:
    """A verdict on names that are not all declared, with the lines and conventions that it rests on.

    A clash is a formula that disagrees with those lines, where any of them may be the one at fault.
    """

    verdict: Verdict
    sources: tuple[Relation, ...] = ()
    conventions: tuple[str, ...] = ()
    is_clash: bool = False
    is_identity: bool = False  # it holds without any premise


Outcome = Verdict | Passed | Inferred

ROUNDED = Passed("rounded", "it is off by no more than the rounding of its figures allows")


def status_of(outcome: Outcome | None) -> Status | None:
    if isinstance(outcome, Inferred):
        return outcome.verdict.status
    return outcome.status if isinstance(outcome, Verdict) else None


def is_alarm(outcome: Outcome | None) -> bool:
    return status_of(outcome) in (Status.REFUTED, Status.INVALID) or (
        isinstance(outcome, Inferred) and outcome.is_clash
    )
