"""What is known about one claim."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import partial
from importlib import import_module
from typing import Any, NamedTuple

from ..terms import Context, Term

Value = int | str | list[list[str]]


class Status(StrEnum):
    """From worst to best."""

    REFUTED = auto()
    INVALID = auto()
    UNDECIDED = auto()
    TESTED = auto()
    PROVED = auto()

    @property
    def rank(self) -> int:
        return list(Status).index(self)


class StrongerKind(NamedTuple):
    """A `let` line under which a refuted claim is proved, and where the line that it would replace stands."""

    line: str
    origin: str


class Remedies(NamedTuple):
    repairs: tuple[str, ...] = ()
    stronger_kinds: tuple[StrongerKind, ...] = ()
    faults: tuple[str, ...] = ()  # internal errors that ended a search for them


@dataclass(frozen=True, repr=False)
class Verdict:
    """`span` is the part of `source` that the message is about; `source` is the claim, or a bad context line."""

    status: Status
    message: str
    claim: str = ""
    counterexample: dict[str, Value] | None = None
    witness: dict[str, Any] | None = None
    sides: tuple[tuple[str, Value], ...] = ()  # labelled values at the counterexample
    unused: tuple[str, ...] = ()  # keys of the counterexample that the claim does not depend on
    remedies: Callable[[], Remedies] = field(default=Remedies, compare=False)  # searches when first called
    conditions: tuple[str, ...] = ()
    axioms: tuple[str, ...] = ()
    certificate: dict[str, Any] | None = None
    notes: tuple[str, ...] = ()
    guesses: tuple[str, ...] = ()
    source: str = ""
    span: tuple[int, int] | None = None
    statement: Term | None = None
    context: Context | None = None
    links: tuple[Verdict, ...] = ()  # of a chain, whose own verdict is the worst of them
    example: Any = field(default=None, compare=False)  # the counterexample as the refuter holds it

    @property
    def repairs(self) -> list[str]:
        """Nearby claims that are proved in the same context. They are searched for when first asked for."""
        return list(self.remedies().repairs)

    @property
    def stronger_kinds(self) -> list[StrongerKind]:
        return list(self.remedies().stronger_kinds)

    def __bool__(self) -> bool:
        """Whether the claim is proved, so that `assert check(...)` can fail."""
        return self.status is Status.PROVED

    def __repr__(self) -> str:
        return f"<{self.status}: {self.message}>"

    def __str__(self) -> str:
        return str(import_module("symdiscrim.report.verdicts").describe(self))

    def to_dict(self) -> dict[str, Any]:
        always = {
            "file": None,
            "line": None,
            "claim": self.claim,
            "status": str(self.status),
            "message": self.message,
            "counterexample": self.counterexample,
            "repairs": self.repairs,
            "conditions": list(self.conditions),
        }
        if_any = {
            "witness": self.witness,
            "sides": dict(self.sides),
            "stronger_kinds": [item.line for item in self.stronger_kinds],
            "axioms": list(self.axioms),
            "notes": [*self.notes, *self.remedies().faults],
            "guesses": list(self.guesses),
            "at": self.span and {"text": self.source or self.claim, "start": self.span[0], "end": self.span[1]},
        }
        return always | {key: value for key, value in if_any.items() if value}

    def latex(self) -> str:
        """The derivation or the counterexample, as paragraphs and displays that need amsmath, amssymb and bm."""
        return str(import_module("symdiscrim.report.verdicts_latex").in_latex(self))

    def _repr_html_(self) -> str:
        return str(import_module("symdiscrim.book.explain").display(self))

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "example": None, "remedies": partial(Remedies, *self.remedies())}


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    """The first of those that fare worst."""
    return min(verdicts, key=lambda verdict: verdict.status.rank)
