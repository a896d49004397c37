"""Taking arrays, lists, mappings and data frames apart into named columns, and judging their cells."""

from __future__ import annotations

import math
import re
from collections.abc import Mapping
from decimal import Decimal, InvalidOperation
from typing import Any

import numpy as np

from .errors import DataError
from .integers import LARGEST_WHOLE

NUMERIC = "fiub"  # numpy's kinds of real number
_MISSING = {"na", "n/a", "nan", "null", "<na>", "nat"}
_PLACEHOLDER = re.compile(r"[\s.?…．？]*")
_LARGEST_EXPONENT = 5000  # of a decimal given as text


def named_columns(X: Any) -> dict[str, Any] | None:
    """The columns of a frame or mapping, or None if X has no names."""
    if isinstance(X, Mapping):
        names = list(X)
    elif isinstance(X, np.ndarray):
        names = list(X.dtype.names or ())
        if not names:
            return None
    elif hasattr(X, "columns"):
        names = list(X.columns)
    else:
        return None
    require_distinct([str(name) for name in names])
    return {str(name): X[name] for name in names}


def require_distinct(names: list[str]) -> None:
    if len(set(names)) < len(names):
        raise DataError(f"two columns are called {next(name for name in names if names.count(name) > 1)!r}")


def as_array(values: Any, what: str) -> np.ndarray:
    """An array in which nothing was turned into text or rounded, and whatever was masked is missing."""
    if type(values) is np.ndarray:
        array = values
    elif isinstance(values, np.ma.MaskedArray) and values.mask.any():
        array = np.where(values.mask, None, values.data)  # type: ignore[call-overload]
    elif hasattr(values, "toarray"):
        raise DataError(f"{what} is sparse; make it dense with toarray()")
    else:
        if isinstance(values, list | tuple) and _holds_masks(values):
            values = [as_array(item, what)[()] for item in values]
        try:
            array = np.asarray(values)
        except ValueError:
            raise DataError(f"the rows of {what} differ in length") from None
        if array.dtype.kind == "U":
            array = np.array(values, dtype=object)
        elif _may_have_held_integers(values, array):
            array = np.array(values.to_list() if hasattr(values, "to_list") else values, dtype=object)
    if array.dtype.kind == "c":
        raise DataError(f"{what} holds complex numbers")
    return array


def _holds_masks(items: list[Any] | tuple[Any, ...]) -> bool:
    """`np.asarray` would drop them."""
    return any(issubclass(kind, np.ma.MaskedArray) for kind in set(map(type, items)))


def _may_have_held_integers(values: Any, array: np.ndarray) -> bool:
    """Whether large integers may have become floats, as they do beside a float or a missing value."""
    if array.dtype.kind != "f" or "float" in str(getattr(values, "dtype", "")).lower():
        return False
    return bool((abs(array) >= LARGEST_WHOLE).any())


def is_placeholder(cell: Any) -> bool:
    """Text that is blank, or only dots or question marks, as tables mark a missing value."""
    return isinstance(cell, str) and _PLACEHOLDER.fullmatch(cell) is not None


def is_missing(cell: Any) -> bool:
    """None, NaN, and the like from pandas."""
    if isinstance(cell, str):
        return False
    return cell is None or cell is np.ma.masked or type(cell).__name__ in ("NAType", "NaTType") or bool(cell != cell)


def is_categorical(column: Any) -> bool:
    """Whether pandas or polars was told that the column holds categories."""
    return not isinstance(column, np.ndarray) and str(getattr(column, "dtype", "")).lower().startswith(
        ("categor", "enum")
    )


def declared_order(column: Any) -> list[Any] | None:
    """The categories of an ordered categorical in pandas, or of an enum in polars."""
    kind: Any = getattr(column, "dtype", None)
    return list(kind.categories) if getattr(kind, "ordered", False) or type(kind).__name__ == "Enum" else None


def _reads_as_number(text: str) -> bool:
    try:
        Decimal(text)
    except InvalidOperation:
        return False
    return "_" not in text


def holds_words(name: str, cells: np.ndarray) -> bool:
    """Whether a column is all text that is not numbers. One that has some of each is an error."""
    if cells.dtype.kind in NUMERIC:
        return False
    is_word = [isinstance(cell, str) and not _reads_as_number(cell) for cell in cells.tolist()]
    if not any(is_word):
        return False
    require_present(name, cells)
    if all(is_word):
        return True
    row = is_word.index(2 * sum(is_word) <= len(is_word))
    raise DataError(
        f"column {name!r} mixes numbers and words: row {row + 1} holds {str(cells[row])!r}. "
        "If its values are categories, list it in `nominal`"
    )


def require_present(name: str, cells: np.ndarray) -> None:
    for row, cell in enumerate(cells.tolist()):
        if is_missing(cell) or (isinstance(cell, str) and not cell.strip()):
            raise DataError(f"column {name!r} has a missing value in row {row + 1}")


def require_no_placeholder(what: str, distinct: list[Any], cells: np.ndarray, remedy: str) -> None:
    if marks := set(filter(is_placeholder, distinct)):
        row, mark = next((row, cell) for row, cell in enumerate(cells.tolist(), 1) if cell in marks)
        raise DataError(f"{what} has a missing value ({mark!r}) in row {row}. If that is a category, {remedy}")


def require_finite(names: list[str], rows: np.ndarray, start: int = 0) -> None:
    """Name the first cell of a float array that is NaN or infinite."""
    finite = np.isfinite(rows)
    if not finite.all():
        row, column = np.unravel_index(np.argmin(finite), rows.shape)
        found = "a missing value (NaN)" if np.isnan(rows[row, column]) else "a value that is not finite"
        raise DataError(f"column {names[column]!r} has {found} in row {start + row + 1}")


def as_numbers(name: str, cells: np.ndarray) -> np.ndarray:
    """The column itself if numpy holds it as numbers; else finite number objects, with text read as decimals."""
    if cells.dtype.kind in NUMERIC:
        return cells
    if cells.dtype.kind in "mM":
        raise DataError(f"column {name!r} holds dates or times; convert them to numbers")
    return np.fromiter((_as_number(name, row, cell) for row, cell in enumerate(cells.tolist())), object, len(cells))


def _as_number(name: str, row: int, cell: Any) -> Any:
    place = f"in row {row + 1}"
    if is_missing(cell) or is_placeholder(cell) or (isinstance(cell, str) and cell.strip().lower() in _MISSING):
        raise DataError(f"column {name!r} has a missing value {place}")
    number = Decimal(cell) if isinstance(cell, str) and _reads_as_number(cell) else cell
    if isinstance(number, Decimal):
        finite = number.is_finite() and abs(number.adjusted()) <= _LARGEST_EXPONENT
    elif isinstance(number, str | bytes | complex) or not hasattr(number, "__float__"):
        raise DataError(f"column {name!r} holds {cell!r} {place}, which is not a number")
    else:
        finite = abs(number) != math.inf
    if not finite:
        raise DataError(f"column {name!r} has a value that is not finite {place}")
    return number
