"""Data frames (pandas, polars), mappings of columns and plain arrays, as tables."""

from collections.abc import Mapping
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np

from symdiscrim.analysis.columns import as_array, declared_order, is_categorical, is_missing
from symdiscrim.analysis.integers import LARGEST_WHOLE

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
        array = frame if isinstance(frame, np.ndarray) else _rows(frame, source)
        if array.ndim != 2:
            raise TableError(f"{source}: expected a file, a data frame, a mapping of columns or rows of equal length")
        columns = [(f"x{position}", column) for position, column in enumerate(array.T, 1)]

    table = Table(source, [], [], rows=np.arange(0))
    for name, column in columns:
        table = with_column(table, str(name), column)
    if not len(table):
        raise TableError(f"{source}: there are no rows of data")
    return table


def _rows(rows: Any, source: str) -> np.ndarray:
    """As objects, so that each column keeps its own type."""
    if isinstance(rows, list | tuple):
        rows = [as_array(row, source) if isinstance(row, np.ma.MaskedArray) else row for row in rows]
    return np.array(rows, dtype=object)


def has_names(frame: Any) -> bool:
    return isinstance(frame, Mapping) or hasattr(frame, "columns")


def with_column(table: Table, name: str, column: Any) -> Table:
    """The table and one more column. It is copied, since an analysis computes its parts later."""
    values = as_array(column, f"column {quoted(name)}")
    if values.ndim != 1 or (table.names and len(values) != len(table)):
        first = table.names[0] if table.names else name
        raise TableError(f"{table.source}: column {quoted(name)} is not a list of values as long as {quoted(first)}")
    if values.dtype.kind in "mM" and np.datetime_data(values.dtype)[0] == "ns":
        values = values.astype(f"{values.dtype.kind}8[us]")  # or Python would get them as integers
    cells = _cells(values)
    table = replace(table, names=[*table.names, name], cells=[*table.cells, cells])
    if len(table.names) == 1:
        table = replace(table, rows=np.arange(1, len(cells) + 1))
    if cells.dtype == TEXT:
        table = replace(table, given={**(table.given or {}), name: values})
    if is_categorical(column):
        table = replace(table, categorical=table.categorical | {name})
    if order := declared_order(column):
        table = replace(table, orders={**(table.orders or {}), name: order})
    return table


def _cells(values: np.ndarray) -> np.ndarray:
    """Machine numbers stay as they are. Everything else becomes text, so that it keeps its digits."""
    if values.dtype.kind in "iuf":
        return values.copy()
    items = values.tolist()
    if all(isinstance(item, Real) and not isinstance(item, bool) for item in items):
        numbers = as_array(items, "a column")
        if numbers.dtype != object:
            return numbers
        if all(abs(item) < LARGEST_WHOLE for item in items):
            return numbers.astype(float)
    return np.array(["" if is_missing(item) else str(item) for item in items], dtype=TEXT)
