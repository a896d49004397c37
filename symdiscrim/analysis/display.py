"""How results show at the prompt and in Jupyter, and as plain data."""

from __future__ import annotations

import math
from dataclasses import fields
from numbers import Integral, Rational
from typing import Any, NamedTuple

import numpy as np

from symdiscrim.report import write_html, write_text
from symdiscrim.report.document import Grid, Lines

_MOST_SHOWN = 30  # rows or columns of a table
_LONGEST_FRACTION = 16  # characters


def _figure(value: Any) -> str:
    if isinstance(value, str | Integral) or (isinstance(value, Rational) and len(str(value)) <= _LONGEST_FRACTION):
        return str(value)
    return "n/a" if math.isnan(value) else f"{float(value):.5g}"


def _shown(count: int) -> list[int | None]:
    """The positions to show, with None for those left out."""
    half = _MOST_SHOWN // 2
    return [*range(count)] if count <= _MOST_SHOWN else [*range(half), None, *range(count - half, count)]


class Table(NamedTuple):
    title: str
    rows: list[Any]
    columns: list[Any]
    cells: Any
    notes: tuple[str, ...] = ()

    def grid(self) -> Grid:
        down, across = _shown(len(self.rows)), _shown(len(self.columns))
        header = ["", *["…" if column is None else str(self.columns[column]) for column in across]]
        body = [
            ["…" if row is None else str(self.rows[row])]
            + ["…" if row is None or column is None else _figure(self.cells[row][column]) for column in across]
            for row in down
        ]
        return Grid(self.title, header, body)


class Displayed:
    def _tables(self) -> list[Table]:
        raise NotImplementedError

    def _blocks(self) -> list[Grid | Lines]:
        tables = self._tables()
        return [*[table.grid() for table in tables], *[Lines(table.notes) for table in tables if table.notes]]

    def __repr__(self) -> str:
        return "\n\n".join(write_text.terminal_block(block, 100) for block in self._blocks())

    def _repr_html_(self) -> str:
        tables = "\n".join(map(write_html.html_block, self._blocks()))
        return f'<div class="mathjax_ignore tex2jax_ignore">{tables}</div>'


def _plain(value: Any) -> Any:
    if isinstance(value, Result):
        return value.to_dict()
    if isinstance(value, list | np.ndarray):
        return [_plain(item) for item in value]
    if isinstance(value, str):
        return value
    if isinstance(value, Integral):
        return int(value)
    return None if math.isnan(value) else float(value)


class Result(Displayed):
    """A dataclass of figures."""

    def to_dict(self) -> dict[str, Any]:
        """The fields as Python floats and lists, with None for a figure that does not exist."""
        return {item.name: _plain(getattr(self, item.name)) for item in fields(self)}  # type: ignore[arg-type]

    def _by_field(self, title: str, rows: list[str], skip: str = "") -> Table:
        """A column for each field, whose value is one figure or one for each row."""
        columns = {
            name: np.broadcast_to(value, len(rows)) for name, value in vars(self).items() if name not in skip.split()
        }
        return Table(title, rows, list(columns), list(zip(*columns.values(), strict=True)))
