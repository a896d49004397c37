"""Scored rows, joined to the table that they came from."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from symdiscrim.report import escape, write_html, write_text
from symdiscrim.report.document import Document, Grid, Section
from symdiscrim.report.figures import counted, number
from symdiscrim.tables import Sample, Table

from .export import plain

_ROWS_SHOWN = 20
_ROWS_PER_CHUNK = 2000


@dataclass(frozen=True, eq=False, repr=False)
class Predictions:
    sample: Sample
    classes: list[Any]
    predicted: np.ndarray
    posterior: np.ndarray
    scores: np.ndarray | None
    digits: int | None

    def columns(self) -> dict[str, np.ndarray]:
        """The new columns, under names that the table does not use yet."""
        added = {"predicted": self.predicted}
        added |= {f"posterior_{label}": column for label, column in zip(self.classes, self.posterior.T, strict=True)}
        added |= {f"LD{k}": column for k, column in enumerate(() if self.scores is None else self.scores.T, 1)}
        prefix = ""
        while any(prefix + name in self.sample.table.names for name in added):
            prefix += "new_"
        return {prefix + name: column for name, column in added.items()}

    def csv(self) -> str:
        """The table as it was typed, and the new columns. No cell is one that a spreadsheet would run."""
        header = [[escape.csv_cell(name)] for name in [*self.sample.table.names, *self.columns()]]
        return "".join([_written(header), *self._chunks()])

    def to_dict(self) -> dict[str, Any]:
        labels = [str(label) for label in self.predicted]
        found = {
            "rows": self.sample.table.rows,
            "predicted": labels,
            "posterior": self.posterior,
            "scores": self.scores,
        }
        return dict(plain({**found, "notes": self.sample.notes}, self.digits))

    def __repr__(self) -> str:
        return write_text.terminal(self._document()).rstrip()

    def _repr_html_(self) -> str:
        return write_html.fragment(self._document())

    def _chunks(self) -> Iterator[str]:
        """The rows of the CSV, some at a time."""
        table, (predicted, *figures) = self.sample.table, self.columns().values()
        numeric = {table.find(name) for name in self.sample.variables if not self.sample.is_nominal(name)}
        for start in range(0, len(table), _ROWS_PER_CHUNK):
            rows = slice(start, start + _ROWS_PER_CHUNK)
            added = [_defused(predicted[rows].tolist()), *[_cells(plain(item[rows], self.digits)) for item in figures]]
            some = table.only(rows)
            if all(map(_is_bare, added)) and (lines := _lines_to_copy(some)):
                yield _joined([lines, *added])
                continue
            columns = zip(table.names, some.typed_columns(), strict=True)
            yield _written(
                [*[_cells(cells) if name in numeric else _defused(cells) for name, cells in columns], *added]
            )

    def _document(self) -> Document:
        columns = self.columns()
        first = islice(zip(self.sample.table.rows, *columns.values(), strict=True), _ROWS_SHOWN)
        rows = [[str(row), str(label), *map(number, figures)] for row, label, *figures in first]
        title = "All rows" if len(rows) == len(self.sample.table) else f"The first {len(rows)}"
        grid = Grid("", ["row", *columns], rows, labels=2)
        return Document(f"Predictions for {counted(len(self.sample.table), 'row')}", [Section(title, [grid])])


def _cells(values: Sequence[Any]) -> list[str]:
    return ["" if value is None else str(value) for value in values] if None in values else list(map(str, values))


def _defused(cells: Iterable[Any]) -> list[str]:
    texts = list(map(str, cells))
    safe = {text: escape.csv_cell(text) for text in set(texts)}
    return list(map(safe.__getitem__, texts))


def _lines_to_copy(table: Table) -> list[str] | None:
    """The file's own lines, if writing their cells out again would give the same text."""
    if table.spelling is None or table.spelling.separator != ",":
        return None
    lines = [line.rstrip("\r\n") for line in table.spelling.lines]
    texts = [column.tolist() for column in table.cells if column.dtype.kind != "f"]
    whole = "\n".join(lines)
    bare = not any(mark in whole for mark in ('"', "\t", "\r", ", ", "\n ")) and not whole.startswith(" ")
    same = bare and lines[0].count(",") + 1 == len(table.names) and all(_defused(cells) == cells for cells in texts)
    return lines if same else None


def _is_bare(cells: Iterable[str]) -> bool:
    joined = "".join(cells)
    return not any(mark in joined for mark in ',"\r\n')


def _joined(columns: Sequence[Sequence[str]]) -> str:
    return "\n".join(map(",".join, zip(*columns, strict=True))) + "\n"


def _written(columns: Sequence[Sequence[str]]) -> str:
    """Rows of CSV. Where no cell needs quoting, joining them is several times quicker than the `csv` module."""
    if all(map(_is_bare, columns)):
        return _joined(columns)
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(zip(*columns, strict=True))
    return file.getvalue()
