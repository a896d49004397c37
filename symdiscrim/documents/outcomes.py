"""What can become of one link of a chain."""

from __future__ import annotations

from dataclasses import dataclass

from ..verdicts import Status, Verdict
from .results import Place, Reason


@dataclass(frozen=True)
class Passed:
    reason: Reason
    detail: str = ""


@dataclass(frozen=True)
class Clash:
    """A formula that disagrees with others, where any of them may be the one at fault."""

    verdict: Verdict
    others: tuple[Place, ...]


Outcome = Verdict | Passed | Clash

ROUNDED = Passed("rounded", "it is off by no more than the rounding of its figures allows")


def is_alarm(outcome: Outcome | None) -> bool:
    if isinstance(outcome, Verdict):
        return outcome.status in (Status.REFUTED, Status.INVALID)
    return isinstance(outcome, Clash)
