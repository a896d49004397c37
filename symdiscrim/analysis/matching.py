"""Which columns of new rows are a fit's variables. Names count wherever they say anything."""

from __future__ import annotations

import re
from typing import Any

from .columns import named_columns, require_distinct
from .errors import DataError

_NUMBERED = re.compile(r"(\D*)(\d{1,9})")


def new_columns(X: Any, columns: list[str]) -> dict[str, Any] | None:
    """The named columns of a table, of one row with names, or of a list of such rows. None if X has no names."""
    if _is_series(X) and len(columns) == 1 and columns[0] not in map(str, X.keys()):
        return None  # the values of the only variable, under the labels of their rows
    if (row := _named_row(X, columns)) is not None:
        return row
    if not (isinstance(X, list | tuple) and X and (first := _named_row(X[0], columns))):
        return named_columns(X)
    rows = [_named_row(item, columns) or {} for item in X]
    for number, cells in enumerate(rows, 1):
        if cells.keys() != first.keys():
            raise DataError(f"row {number} has the names {list(cells)}, but row 1 has {list(first)}")
    return {name: [cells[name] for cells in rows] for name in first}


def _is_series(X: Any) -> bool:
    return hasattr(X, "keys") and getattr(X, "ndim", 0) == 1


def _named_row(row: Any, columns: list[str]) -> dict[str, Any] | None:
    """A pandas series whose index someone set, or a named tuple with one of these names."""
    if _is_series(row):
        names = [str(name) for name in row.index]
        if names == [str(at) for at in range(len(names))] and set(names) != set(columns):
            return None
    elif isinstance(row, tuple) and set(getattr(row, "_fields", ())) & set(columns):
        names = list(row._fields)  # type: ignore[attr-defined]
    else:
        return None
    require_distinct(names)
    return dict(zip(names, row, strict=True))


def go_by_position(names: list[str], columns: list[str]) -> bool:
    """After a fit to an array: whether new columns have only names of their own, which say nothing of their order."""
    if not set(names).isdisjoint(columns):
        return False
    found = [match for name in names if (match := _NUMBERED.fullmatch(name))]
    numbers = [int(match[2]) for match in found]
    if len(found) < len(names) or len({match[1] for match in found}) > 1:
        return True
    shuffled = numbers != sorted(numbers) and set(numbers) <= set(range(len(columns) + 1))
    return not shuffled
