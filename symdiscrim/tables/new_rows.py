"""Rows to classify, each column read as it is in the sample that was fitted."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from . import categories, numbers
from .sample import Sample, column_values, gaps_in, rounded_column
from .table import Table, folded, listed, quoted


@dataclass(frozen=True)
class NewRows:
    table: Table
    complete: np.ndarray
    """Which of the table's rows can be classified."""
    sample: Sample
    """Those rows."""
    notes: tuple[str, ...]

    @classmethod
    def of(cls, sample: Sample) -> "NewRows":
        return cls(sample.table, np.ones(len(sample.table), dtype=bool), sample, sample.notes)


def read_like(fitted: Sample, table: Table, names: Sequence[str], all_digits: bool, *, own: bool = False) -> NewRows:
    """These columns of a table. If it is the sample's `own`, a level that was not fitted counts as missing."""
    found = {name: table.find(name) for name in names}
    numbers.require_like(table, [found[name] for name in names if not fitted.is_nominal(name)], fitted.table.decimal)
    levels = {found[name]: set(fitted.columns[name].tolist()) for name in fitted.nominal(names)}
    marks = {name: categories.missing_marks(table, name, known=known) for name, known in levels.items()}
    complete = ~gaps_in(table, list(found.values()), marks)
    notes = [*(() if own else table.notes), *_no_class(table, ~complete, "a value is missing")]
    for name, known in levels.items():
        unseen = np.zeros(len(table), dtype=bool)
        unseen[complete] = [text not in known for text in categories.texts(table.only(complete), name, marks[name])]
        if unseen.any() and not own:
            row = int(unseen.argmax())
            raise table.error(name, row, f"the fit has not seen {quoted(table.typed(name)[row])}")
        notes += _no_class(table, unseen, f"no row with a group has its level of {quoted(name)}")
        complete &= ~unseen
    rows = table if complete.all() else table.only(complete)
    values = {name: column_values(rows, name, marks) for name in found.values()}
    rounded = rounded_column(rows, values, marks, all_digits)
    columns = {name: values[found[name]] for name in names}
    return NewRows(table, complete, Sample(rows, fitted.group, np.empty(0), columns, None, (), rounded), tuple(notes))


def _no_class(table: Table, rows: np.ndarray, why: str) -> list[str]:
    places = listed(map(table.place, np.flatnonzero(rows).tolist()))
    return [f"No class for {rows.sum()} of {len(table)} rows, where {why}: {places}."] if rows.any() else []


def given_groups(rows: Table, group: str, classes: Sequence[object]) -> tuple[np.ndarray, list[str]]:
    """Each row's position among the classes, or -1; and a note on labels that are none of them."""
    codes = np.full(len(rows), -1)
    if folded(group) not in map(folded, rows.names):
        return codes, []
    name = rows.find(group)
    marks = categories.missing_marks(rows, name, known=set(map(str, classes)))
    labelled = ~categories.gaps(rows, name, marks)
    texts = categories.texts(rows.only(labelled), name, marks).tolist()
    positions = {label: at for at, label in enumerate(classes)}
    by_text = {text: positions.get(categories.class_called(text, positions), -1) for text in dict.fromkeys(texts)}
    codes[labelled] = list(map(by_text.__getitem__, texts))
    if unknown := [quoted(text) for text, code in by_text.items() if code < 0]:
        return codes, [f"Not counted in the error rate, as the fit has no such group: {listed(unknown)}."]
    return codes, []
