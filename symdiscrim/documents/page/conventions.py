"""The cue words and the habits of notation, which are kept as data."""

from __future__ import annotations

import re
import tomllib
from enum import StrEnum, auto
from functools import cache
from importlib.resources import files
from typing import Any


@cache
def data(name: str) -> dict[str, Any]:
    return tomllib.loads((files("symdiscrim.documents") / "data" / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def letters(use: str) -> tuple[str, ...]:
    """The letters that usually have this use, the likeliest first."""
    return tuple(data("conventions")["letters"][use].split())


class Cue(StrEnum):
    """The keys of `cues.toml` that code refers to. Those that name a property are in `facts`."""

    SUPPOSING = auto()
    QUALIFYING = auto()
    ASSUMING = auto()
    EQUATING = auto()
    CONCLUDING = auto()
    DEFINING = auto()
    WHERE = auto()
    SOLVING = auto()
    UPDATING = auto()
    DENYING = auto()
    VARYING = auto()
    FREE_OF = auto()
    NEGATING = auto()
    COPULA = auto()
    BREAK = auto()
    PERCENT = auto()
    TWO_CLASSES = auto()
    EQUAL_SIZES = auto()
    INDEPENDENT = auto()


@cache
def pattern(cue: str) -> re.Pattern[str]:
    """The words for a cue in all the languages."""
    languages = [table for table in data("cues").values() if cue in table]
    spaced = "|".join(table[cue] for table in languages if not table.get("unspaced"))
    unspaced = [table[cue] for table in languages if table.get("unspaced")]
    return re.compile("|".join([rf"(?<![^\W\u2e80-\uffff])(?<!\\)(?:{spaced})(?![^\W\u2e80-\uffff])", *unspaced]), re.I)


def says(cue: str, prose: str) -> bool:
    return pattern(cue).search(prose) is not None


def last_cue(prose: str, *cues: Cue) -> Cue | None:
    """Which of these comes last in the prose, and so governs the formula after it."""
    ends = [(match.end(), -rank, cue) for rank, cue in enumerate(cues) for match in pattern(cue).finditer(prose)]
    return max(ends)[2] if ends else None
