"""What checking a document finds, and where."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from symdiscrim.verdicts import Verdict

Reason = Literal["definition", "condition", "skipped", "unsupported", "rounded"]


@dataclass(frozen=True)
class Place:
    """A spot in a file. In a notebook, `line` counts within the cell. `text` is the whole source line."""

    file: str
    line: int
    column: int = 1
    cell: int | None = None
    text: str = ""
    width: int = 1

    def __str__(self) -> str:
        cell = "" if self.cell is None else f"cell {self.cell}:"
        return f"{self.file}:{cell}{self.line}:{self.column}"

    def cited(self, source: Place | None = None) -> str:
        """The place in words, for a message that stands at `source`."""
        cell = "" if self.cell is None else f"cell {self.cell}, "
        file = f" of {self.file}" if source and source.file != self.file else ""
        return f"{cell}line {self.line}{file}"

    def to_dict(self) -> dict[str, Any]:
        cell = {} if self.cell is None else {"cell": self.cell}
        return {"file": self.file, **cell, "line": self.line, "column": self.column}


@dataclass(frozen=True)
class Result:
    """One link of a chain, with its verdict and what that rests on: inferences, other lines, and conventions."""

    place: Place
    claim: str
    verdict: Verdict
    guesses: tuple[str, ...] = ()
    related: tuple[Place, ...] = ()
    conventions: tuple[str, ...] = ()

    def to_dict(self) -> dict[str, Any]:
        basis = {
            "guesses": list(self.guesses),
            "related": [place.to_dict() for place in self.related],
            "conventions": list(self.conventions),
        }
        return {**self.verdict.to_dict(), **self.place.to_dict(), "claim": self.claim, **basis}


@dataclass(frozen=True)
class PassedOver:
    """A relation that got no verdict."""

    place: Place
    claim: str
    reason: Reason
    detail: str = ""

    def to_dict(self) -> dict[str, Any]:
        return {**self.place.to_dict(), "reason": self.reason, "claim": self.claim, "detail": self.detail}


@dataclass(frozen=True)
class Notice:
    """A warning. `related` holds the other lines that it cites."""

    place: Place
    kind: Literal["form", "standard", "clash", "macro", "input", "data"]
    message: str
    related: tuple[Place, ...] = ()
    repair: str = ""

    @property
    def is_about_mathematics(self) -> bool:
        return self.kind not in ("macro", "input", "data")

    def to_dict(self) -> dict[str, Any]:
        more = {"related": [place.to_dict() for place in self.related], "repairs": [self.repair] if self.repair else []}
        return {**self.place.to_dict(), "kind": self.kind, "message": self.message, **more}


@dataclass(frozen=True)
class FileError:
    file: str
    message: str

    def to_dict(self) -> dict[str, Any]:
        return {"file": self.file, "message": self.message}


@dataclass
class Report:
    results: list[Result] = field(default_factory=list)
    passed_over: list[PassedOver] = field(default_factory=list)
    warnings: list[Notice] = field(default_factory=list)
    errors: list[FileError] = field(default_factory=list)
    files: list[str] = field(default_factory=list)  # all that were read

    def to_dict(self) -> dict[str, Any]:
        parts = ("results", "passed_over", "warnings", "errors")
        return {part: [item.to_dict() for item in getattr(self, part)] for part in parts}
