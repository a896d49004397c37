"""Checking a theorem: its statement, and each link that is printed on the way there."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Any

from ..notation import NotationError, read
from ..terms import ShapeError, Term
from ..verdicts import Status, Verdict, decide, worst
from .authoring import Mistake, Theorem
from .reading import read_theorem
from .settings import MalformedProof, read_setting, used_by

# Budgets are counted, so this only stops a runaway; it is long so that a busy machine fails no theorem.
_SECONDS = 120


class NotProved(Exception):
    """A theorem that was to be printed failed its check."""

    def __init__(self, name: str, problems: list[str]) -> None:
        super().__init__("\n  ".join([f"{name} is not proved", *problems]))


@dataclass(frozen=True)
class Checked:
    """The verdicts on a theorem. It is proved only if its statement and all of its links are."""

    statement: Verdict
    links: tuple[Verdict, ...] = ()

    @property
    def status(self) -> Status:
        return worst([self.statement, *self.links]).status

    @property
    def proved(self) -> bool:
        return self.status is Status.PROVED

    @property
    def problems(self) -> list[str]:
        verdicts = dict.fromkeys((item.status, item.claim, item.message) for item in (*self.links, self.statement))
        return [f"{claim}: {status}: {message}" for status, claim, message in verdicts if status is not Status.PROVED]


def certificates(theorems: list[Theorem]) -> list[dict[str, Any]]:
    """The certificates of those of the theorems whose statements are proved, to offer to the search as lemmas."""
    found = [check_theorem(item).statement.certificate for item in theorems]
    return [certificate for certificate in found if certificate]


@cache
def check_theorem(theorem: Theorem) -> Checked:
    """Check a theorem, and those that it cites."""
    try:
        derivation = read_theorem(theorem)
    except NotationError as error:
        return Checked(Verdict(Status.INVALID, error.message, error.source))
    except (MalformedProof, ShapeError) as error:
        return Checked(Verdict(Status.INVALID, str(error), theorem.statement))

    def verdict(statement: Term, cited: list[Theorem], **hints: Any) -> Verdict:
        return decide(statement, derivation.context, _SECONDS, lemmas=certificates(cited), **hints)

    links = {
        link.statement: verdict(link.statement, [item for item in link.reasons if isinstance(item, Theorem)])
        for link in derivation.links
    }
    # True links need not compose, since a middle line may divide by something. So the statement has its own proof.
    whole = links.get(derivation.statement) or verdict(
        derivation.statement, theorem.cites, steps=tuple(links), witness=derivation.attained_at
    )
    return Checked(whole, tuple(links.values()))


@cache
def check_mistake(mistake: Mistake) -> tuple[Verdict, Verdict]:
    """The verdicts on a false formula and on its correction."""

    def verdict(claim: str) -> Verdict:
        reading = read(claim, read_setting(mistake.setting))
        return decide(reading.term, used_by([reading.term], reading.context), _SECONDS)

    right = mistake.correction
    return verdict(mistake.statement), verdict(right) if isinstance(right, str) else check_theorem(right).statement
