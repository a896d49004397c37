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
from symdiscrim.tables import Sample

from .export import plain

_ROWS_SHOWN = 20
_ROWS_PER_CHUNK = 500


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
        return "".join([_written(header), *map(_written, self._chunks())])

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

    def _chunks(self) -> Iterator[list[Sequence[str]]]:
        """The columns, some rows at a time."""
        table, (predicted, *figures) = self.sample.table, self.columns().values()
        numeric = {table.find(name) for name in self.sample.variables if not self.sample.is_nominal(name)}
        for start in range(0, len(table), _ROWS_PER_CHUNK):
            rows = slice(start, start + _ROWS_PER_CHUNK)
            typed = [
                list(map(str, column)) if name in numeric else _defused(column)
                for name, column in zip(table.names, table.only(rows).typed_columns(), strict=True)
            ]
            computed = [
                ["" if cell is None else str(cell) for cell in plain(column[rows], self.digits)] for column in figures
            ]
            yield [*typed, _defused(predicted[rows].tolist()), *computed]

    def _document(self) -> Document:
        columns = self.columns()
        first = islice(zip(self.sample.table.rows, *columns.values(), strict=True), _ROWS_SHOWN)
        rows = [[str(row), str(label), *map(number, figures)] for row, label, *figures in first]
        title = "All rows" if len(rows) == len(self.sample.table) else f"The first {len(rows)}"
        grid = Grid("", ["row", *columns], rows, labels=2)
        return Document(f"Predictions for {counted(len(self.sample.table), 'row')}", [Section(title, [grid])])


def _defused(cells: Iterable[Any]) -> list[str]:
    return list(map(escape.csv_cell, map(str, cells)))


def _written(columns: Sequence[Sequence[str]]) -> str:
    """Rows of CSV. Where no cell needs quoting, joining them is several times quicker than the `csv` module."""
    joined = "\n".join(map(",".join, zip(*columns, strict=True))) + "\n"
    if sum(map(joined.count, ',"\r\n')) == len(columns) * len(columns[0]):
        return joined
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows(zip(*columns, strict=True))
    return file.getvalue()
