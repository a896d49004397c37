"""Named columns that remember where each row came from."""

import csv
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import cached_property
from typing import Any, NamedTuple
from unicodedata import normalize

import numpy as np

from symdiscrim.analysis.errors import DataError

TEXT = np.dtypes.StringDType()


class TableError(DataError):
    """A table cannot be read, or a cell cannot be used."""


class Spelling(NamedTuple):
    """How the columns that were parsed in bulk were typed: the text of each row, and their places in it."""

    lines: np.ndarray
    separator: str
    positions: Mapping[str, int]

    def fields(self) -> Iterator[list[str]]:
        return csv.reader(self.lines, delimiter=self.separator, skipinitialspace=True)


@dataclass(frozen=True)
class Table:
    """Cells as they were typed, or numbers, one array for each column."""

    source: str
    names: list[str]
    cells: list[np.ndarray]
    rows: np.ndarray
    """The number of each row among the data rows, from 1."""
    lines: np.ndarray | None = None
    """The line on which each row starts, if the table is a file."""
    decimal: str | None = None
    """The decimal mark, if the table shows or the user gave one."""
    decimal_is_given: bool = False
    unnamed: frozenset[str] = frozenset()
    """The names that we made up for columns that had none."""
    categorical: frozenset[str] = frozenset()
    """The columns that a data frame declares to be nominal."""
    notes: tuple[str, ...] = ()
    spelling: Spelling | None = None
    given: Mapping[str, np.ndarray] | None = None
    """The values of a data frame's columns that are held as text, for all its rows."""
    orders: Mapping[str, list[Any]] | None = None
    """The order of the categories, in the columns of a data frame that declare one."""

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> np.ndarray:
        return self.cells[self._positions[name][0]]

    @cached_property
    def _positions(self) -> dict[str, list[int]]:
        positions: dict[str, list[int]] = {}
        for position, name in enumerate(self.names):
            positions.setdefault(name, []).append(position)
        return positions

    def typed(self, name: str) -> np.ndarray:
        """The column as it was given, even if it was parsed in bulk."""
        if self.spelling is None or (position := self.spelling.positions.get(name)) is None:
            return self[name]
        return np.array([fields[position] for fields in self.spelling.fields()], dtype=TEXT)

    def typed_columns(self) -> list[Sequence[Any]]:
        """Likewise all the columns, as Python objects."""
        positions = self.spelling.positions if self.spelling else {}
        again = list(zip(*self.spelling.fields(), strict=True)) if self.spelling else []
        return [
            again[positions[name]] if name in positions else column.tolist()
            for name, column in zip(self.names, self.cells, strict=True)
        ]

    def find(self, wanted: str) -> str:
        """The one column of that name. Letter case matters only if it has to."""
        found = [wanted] * len(self._positions.get(wanted, ()))
        found = found or [name for name in self.names if folded(name) == folded(wanted)]
        if len(found) > 1:
            raise TableError(f"{self.source}: {len(found)} columns are called {quoted(wanted)}; rename all but one")
        if not found:
            near = get_close_matches(wanted, self.names, n=1)
            hint = f"did you mean {quoted(near[0])}? The" if near else "the"
            names = listed(map(quoted, self.names))
            raise TableError(f"{self.source}: there is no column {quoted(wanted)}; {hint} columns are {names}")
        return found[0]

    def place(self, row: int) -> str:
        """Where a user finds the row at this position."""
        return f"row {self.rows[row]}" if self.lines is None else f"line {self.lines[row]}"

    def error(self, name: str, row: int, problem: str) -> TableError:
        return TableError(f"{self.source}, {self.place(row)}, column {quoted(name)}: {problem}")

    def only(self, keep: np.ndarray | slice | list[int]) -> "Table":
        """The rows that this index selects."""
        lines = None if self.lines is None else self.lines[keep]
        spelling = self.spelling and self.spelling._replace(lines=self.spelling.lines[keep])
        cells = [column[keep] for column in self.cells]
        return replace(self, cells=cells, rows=self.rows[keep], lines=lines, spelling=spelling)


def folded(name: str) -> str:
    return " ".join(normalize("NFC", name).casefold().split())


def quoted(text: object, most: int = 50) -> str:
    text = str(text)
    return repr(text if len(text) <= most else text[:most] + "…")


def listed(items: Iterable[object], most: int = 12) -> str:
    texts: Sequence[str] = [str(item) for item in items]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most} more" if len(texts) > most else "")
