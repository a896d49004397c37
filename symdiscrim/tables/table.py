"""Named columns that remember where each row came from."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from difflib import get_close_matches
from unicodedata import normalize

import numpy as np

from symdiscrim.analysis.errors import DataError

TEXT = np.dtypes.StringDType()


class TableError(DataError):
    """A table cannot be read, or a cell cannot be used."""


@dataclass(frozen=True)
class Table:
    """Cells as they were typed (or a data frame's numbers), one array for each column."""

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

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, name: str) -> np.ndarray:
        return self.cells[self.names.index(name)]

    def find(self, wanted: str) -> str:
        """The one column of that name. Letter case matters only if it has to."""
        found = [name for name in self.names if name == wanted]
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

    def only(self, keep: np.ndarray) -> "Table":
        """The rows where `keep` is true."""
        lines = None if self.lines is None else self.lines[keep]
        return replace(self, cells=[column[keep] for column in self.cells], rows=self.rows[keep], lines=lines)


def folded(name: str) -> str:
    return " ".join(normalize("NFC", name).casefold().split())


def quoted(text: object, most: int = 50) -> str:
    text = str(text)
    return repr(text if len(text) <= most else text[:most] + "…")


def listed(items: Iterable[object], most: int = 12) -> str:
    texts: Sequence[str] = [str(item) for item in items]
    return ", ".join(texts[:most]) + (f" and {len(texts) - most} more" if len(texts) > most else "")
