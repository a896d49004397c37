"""Data frames (pandas, polars), mappings of columns and plain arrays, as tables."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from .table import TEXT, Table, TableError, quoted


def from_frame(frame: Any, source: str = "the data") -> Table:
    """The table of a data frame, of a mapping from names to columns, or of a 2-D array, whose columns are x1, x2, …"""
    if isinstance(frame, Mapping):
        columns = list(frame.items())
    elif hasattr(frame, "columns"):
        if len(set(frame.columns)) < len(frame.columns):
            raise TableError(f"{source}: two columns have the same name")
        columns = [(name, frame[name]) for name in frame.columns]
    else:
        array = frame if isinstance(frame, np.ndarray) else np.array(frame, dtype=object)
        if array.ndim != 2:
            raise TableError(f"{source}: expected a file, a data frame, a mapping of columns or rows of equal length")
        columns = [(f"x{position}", column) for position, column in enumerate(array.T, 1)]

    names, cells = [str(name) for name, _ in columns], [column_cells(column) for _, column in columns]
    for name, column in zip(names, cells, strict=True):
        if column.ndim != 1 or len(column) != len(cells[0]):
            raise TableError(f"{source}: column {quoted(name)} is not a list of values as long as {quoted(names[0])}")
    if not cells or not len(cells[0]):
        raise TableError(f"{source}: there are no rows of data")
    kinds = (str(getattr(column, "dtype", "")).lower() for _, column in columns)
    return Table(
        source,
        names,
        cells,
        rows=np.arange(1, len(cells[0]) + 1),
        categorical=frozenset(
            name for name, kind in zip(names, kinds, strict=True) if kind.startswith(("categ", "enum"))
        ),
    )


def column_cells(column: Any) -> np.ndarray:
    """Machine numbers stay as they are. Everything else becomes text, so that decimals keep their digits."""
    cells = np.asarray(column)
    if cells.dtype.kind in "iuf" or cells.ndim != 1:
        return cells
    values = cells.tolist()
    if all(isinstance(value, Real) and not isinstance(value, bool) for value in values):
        return np.array(values, dtype=np.int64 if all(isinstance(value, int) for value in values) else float)
    return np.array(["" if value is None else str(value) for value in values], dtype=TEXT)
