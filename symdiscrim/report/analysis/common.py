"""What the sections of the report share."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from ..document import Grid
from ..figures import number

if TYPE_CHECKING:
    from symdiscrim.workflow import Analysis

SIGNIFICANT = 0.05


def matrix(
    analysis: Analysis, caption: str, rows: Iterable[Any], columns: Iterable[Any], values: Iterable[Iterable[Any]]
) -> Grid:
    return labelled(caption, rows, columns, values, partial(number, digits=analysis.digits))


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
    cause = re.sub(r"^[^:]*(does not exist|there are no cut-offs): ", "", missing.reason)
    return f"{what} does not exist for these data: {cause}."
