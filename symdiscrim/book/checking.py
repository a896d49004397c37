"""Checking a theorem: its statement, and each link that is printed on the way there."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cache
from typing import Any

from ..language import NotationError, read
from ..terms import ShapeError
from ..verdicts import Status, Verdict, decide, worst
from .authoring import Mistake, Setting, Theorem
from .reading import read_theorem
from .settings import MalformedProof, read_setting, used_by

# Budgets are counted, so this only stops a runaway; it is long so that a busy machine fails no theorem.
_SECONDS = 120
_SIZES = ("p =", "q =", "r =", "G =")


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
    return [certificate for item in theorems if (certificate := _check_statement(item).certificate)]


@cache
def _check_statement(theorem: Theorem) -> Verdict:
    """True links need not compose, since a middle line may divide by something. So the links are only hints here."""
    try:
        derivation = read_theorem(theorem)
    except NotationError as error:
        return Verdict(Status.INVALID, error.message, error.source)
    except (MalformedProof, ShapeError) as error:
        return Verdict(Status.INVALID, str(error), theorem.statement)
    return decide(
        derivation.statement,
        derivation.context,
        _SECONDS,
        lemmas=certificates(theorem.cites),
        steps=tuple(link.statement for link in derivation.links),
        witness=derivation.attained_at,
    )


@cache
def check_theorem(theorem: Theorem) -> Checked:
    statement = _check_statement(theorem)
    if statement.status is Status.INVALID:
        return Checked(statement)
    derivation = read_theorem(theorem)
    links = [
        decide(
            link,
            derivation.context,
            _SECONDS,
            lemmas=certificates([item for item in reasons if isinstance(item, Theorem)]),
        )
        for link, reasons in derivation.links
    ]
    return Checked(statement, tuple(links))


@cache
def check_mistake(mistake: Mistake) -> tuple[Verdict, Verdict]:
    """The verdicts on a false formula, in the case that is printed, and on its correction."""

    def verdict(claim: str, setting: Setting) -> Verdict:
        reading = read(claim, read_setting(setting))
        return decide(reading.term, used_by([reading.term], reading.context), _SECONDS)

    fixed = [f"{'take' if equation.startswith(_SIZES) else 'assume'} {equation}" for equation in mistake.case]
    right = mistake.correction
    corrected = verdict(right, mistake.setting) if isinstance(right, str) else _check_statement(right)
    return verdict(mistake.statement, mistake.setting.extended(*fixed)), corrected
