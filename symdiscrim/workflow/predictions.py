"""Scored rows, joined to the table that they came from."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from symdiscrim.analysis.confusion import Confusion, confusion
from symdiscrim.report import escape, write_html, write_text
from symdiscrim.report.document import Document, Grid, Lines, Section
from symdiscrim.report.figures import ABSENT, counted, number, percent
from symdiscrim.tables import Table
from symdiscrim.tables.new_rows import NewRows, given_groups

from .export import plain

_ROWS_SHOWN = 20
_ROWS_PER_CHUNK = 2000


def predictions(model: Any, rows: NewRows, values: Any, digits: int | None, are_new: bool) -> "Predictions":
    """`values` are those of the complete rows. Any groups that new rows come with are compared with their classes."""
    classes, complete, notes = model.classes.tolist(), rows.complete, list(rows.notes)
    widths = len(classes), len(model.eigenvalues) if model.method == "lda" else 0
    if complete.any():
        predicted, posterior = model.predict(values), model.posterior(values)
        scores = model.scores(values) if widths[1] else None
    else:
        predicted, posterior, scores = model.classes[:0], np.empty((0, widths[0])), np.empty((0, widths[1]))
    table = None
    if are_new:
        codes, unknown = given_groups(rows.sample.table, rows.sample.group, classes)
        if (known := codes >= 0).any():
            table = confusion(model.classes[codes[known]], predicted[known], classes)
            notes.append(
                f"Error rate on the rows that have a group: {table.errors}/{table.n}, or {percent(table.error_rate)}."
            )
        notes += unknown
    scores = _in_place(scores, complete, np.nan) if widths[1] else None
    placed = _in_place(predicted, complete, None), _in_place(posterior, complete, np.nan)
    return Predictions(rows, classes, *placed, scores, digits, table, tuple(notes))


def _in_place(values: Any, complete: np.ndarray, blank: Any) -> np.ndarray:
    if complete.all():
        return values
    whole = np.full((len(complete), *values.shape[1:]), blank, object if blank is None else values.dtype)
    whole[complete] = values
    return whole


@dataclass(frozen=True, eq=False, repr=False)
class Predictions:
    """An entry for every row of the table. One with a missing value has the class None, and NaN for its figures."""

    rows: NewRows
    classes: list[Any]
    predicted: np.ndarray
    posterior: np.ndarray
    scores: np.ndarray | None
    digits: int | None
    confusion: Confusion | None
    """Of the new rows that came with a group."""
    notes: tuple[str, ...]

    def columns(self) -> dict[str, np.ndarray]:
        """The new columns, under names that the table does not use yet."""
        added = {"predicted": self.predicted}
        added |= {f"posterior_{label}": column for label, column in zip(self.classes, self.posterior.T, strict=True)}
        added |= {f"LD{k}": column for k, column in enumerate(() if self.scores is None else self.scores.T, 1)}
        prefix = ""
        while any(prefix + name in self.rows.table.names for name in added):
            prefix += "new_"
        return {prefix + name: column for name, column in added.items()}

    def csv(self) -> str:
        """The table as it was typed, and the new columns. No cell is one that a spreadsheet would run."""
        header = [[escape.csv_cell(name)] for name in [*self.rows.table.names, *self.columns()]]
        return "".join([_written(header), *self._chunks()])

    def to_dict(self) -> dict[str, Any]:
        labels = [None if label is None else str(label) for label in self.predicted]
        found = {
            "rows": self.rows.table.rows,
            "predicted": labels,
            "posterior": self.posterior,
            "scores": self.scores,
        }
        counts = self.confusion and {
            name: getattr(self.confusion, name) for name in ("table", "n", "errors", "error_rate")
        }
        return dict(plain({**found, "confusion": counts, "notes": self.notes}, self.digits))

    def __repr__(self) -> str:
        return write_text.terminal(self._document()).rstrip()

    def _repr_html_(self) -> str:
        return write_html.fragment(self._document())

    def _chunks(self) -> Iterator[str]:
        """The rows of the CSV, some at a time."""
        table, (predicted, *figures) = self.rows.table, self.columns().values()
        numeric = {table.find(name) for name in self.rows.sample.variables if not self.rows.sample.is_nominal(name)}
        for start in range(0, len(table), _ROWS_PER_CHUNK):
            rows = slice(start, start + _ROWS_PER_CHUNK)
            added = [_defused(predicted[rows].tolist()), *[_cells(plain(item[rows], self.digits)) for item in figures]]
            some = table.only(rows)
            if all(map(_is_bare, added)) and (lines := _lines_to_copy(some)):
                yield _joined([lines, *added])
                continue
            whole = self.rows.complete[rows].all()  # else a cell that was never read as a number may hold anything
            columns = zip(table.names, some.typed_columns(), strict=True)
            yield _written(
                [*[_cells(cells) if name in numeric and whole else _defused(cells) for name, cells in columns], *added]
            )

    def _document(self) -> Document:
        columns = self.columns()
        first = islice(zip(self.rows.table.rows, *columns.values(), strict=True), _ROWS_SHOWN)
        rows = [
            [str(row), ABSENT if label is None else str(label), *map(number, figures)] for row, label, *figures in first
        ]
        title = "All rows" if len(rows) == len(self.rows.table) else f"The first {len(rows)}"
        grid = Grid("", ["row", *columns], rows, labels=2)
        remarks = [Lines(self.notes)] if self.notes else []
        return Document(f"Predictions for {counted(len(self.rows.table), 'row')}", [Section(title, [grid, *remarks])])


def _cells(values: Sequence[Any]) -> list[str]:
    """None and NaN are empty."""
    texts = list(map(str, values))
    if None in values or "nan" in texts:
        return ["" if value is None or value != value else text for value, text in zip(values, texts, strict=True)]
    return texts


def _defused(cells: Sequence[Any]) -> list[str]:
    texts = _cells(cells)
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
