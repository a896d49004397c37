"""What the sections of the report share."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from ..document import Grid
from ..figures import number

if TYPE_CHECKING:
    from symdiscrim.workflow import Analysis

SIGNIFICANT = 0.05


def digits(analysis: Analysis) -> int:
    """How many digits the figures of the fit are printed to."""
    return analysis.settings.digits or 6


def matrix(
    analysis: Analysis, caption: str, rows: Iterable[Any], columns: Iterable[Any], values: Iterable[Iterable[Any]]
) -> Grid:
    return labelled(caption, rows, columns, values, lambda value: number(value, digits(analysis)))


def labelled(
    caption: str,
    rows: Iterable[Any],
    columns: Iterable[Any],
    values: Iterable[Iterable[Any]],
    show: Callable[[Any], str],
) -> Grid:
    body = [[str(name), *map(show, row)] for name, row in zip(rows, values, strict=True)]
    return Grid(caption, ["", *map(str, columns)], body)


def absent(what: str, missing: Any) -> str:
    return f"{what} does not exist for these data: {missing.reason.rstrip('.')}."
