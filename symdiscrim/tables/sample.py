"""Choose a table's predictors and labels, and turn their cells into values."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np

from . import categories, numbers
from .row_numbers import IDENTIFIER, numbers_rows
from .table import TEXT, Table, TableError, folded, listed, quoted

_SUMMARY = re.compile(r"(grand |sub)?totals?|sum|mean|average", re.IGNORECASE)

Marks = dict[str, set[str]]  # for each column of categories, the texts that mean a missing value


@dataclass(frozen=True)
class Sample:
    """Labelled rows. A column is an array of floats, or of strings if it is nominal."""

    table: Table
    group: str
    labels: np.ndarray
    columns: dict[str, np.ndarray]
    row_names: str | None
    """The column that identifies the rows, if there is one."""
    notes: tuple[str, ...]
    rounded: str | None = None
    """A column whose integers only `exact` gives in full."""
    other_order: list[Any] | None = None
    """An order of the groups that is as evident as the sorted one."""
    unlabelled: Table | None = None
    """The rows that have no group."""
    whole: Table | None = None
    """If there are such rows, and they were not to be dropped: the table with them in their places."""

    @property
    def variables(self) -> list[str]:
        return list(self.columns)

    def is_nominal(self, name: str) -> bool:
        return self.columns[name].dtype.kind != "f"

    def nominal(self, names: Iterable[str]) -> list[str]:
        return list(filter(self.is_nominal, names))

    def exact(self) -> dict[str, list[Fraction] | list[str]]:
        """The columns, with numbers as the rationals that were typed."""
        return {
            name: column.tolist()
            if self.is_nominal(name)
            else list(map(Fraction, numbers.decimals(self.table, self.table.find(name))))
            for name, column in self.columns.items()
        }


def take_sample(
    table: Table,
    group: str,
    columns: Sequence[str] | None = None,
    *,
    exclude: Collection[str] = (),
    nominal: Collection[str] = (),
    drop_missing: bool = False,
    all_digits: bool = False,
    allow_unlabelled: bool = False,
) -> Sample:
    """The rows of a table, labelled by the column `group`.

    Without `columns`, every other column is a predictor, bar row numbers, row names and empty columns. `nominal` names
    columns whose cells are categories just as they are typed, even where they are numbers, or NA among words.
    `all_digits` says that the numbers will be taken from `exact`, so that floats need not hold them.
    With `allow_unlabelled`, a row without a group is set aside, where it would be an error.
    """
    group = table.find(group)
    as_typed = set(map(table.find, nominal))
    declared = as_typed | table.categorical
    marks = {group: categories.missing_marks(table, group, group in as_typed)}
    no_group = categories.gaps(table, group, marks[group]) if marks[group] else np.zeros(len(table), dtype=bool)
    if no_group.all():
        raise TableError(f"{table.source}: no row has a group in column {quoted(group)}")
    views = [table, table.only(~no_group)] if no_group.any() else [table]
    names, left_out = _predictors(views, group, columns, set(map(table.find, exclude)), declared)
    notes = [*table.notes, *(f"Column {quoted(name)} {why}, so it is not a predictor." for name, why in left_out)]
    if left_out:
        notes[-1] += " Name a column in --columns to use it."
    words = [name for name in names if name in declared or not numbers.holds_numbers(table[name])]
    marks |= {name: categories.missing_marks(table, name, name in as_typed) for name in words}
    unlabelled = table.only(no_group) if allow_unlabelled and no_group.any() else None
    whole = None
    if drop_missing:
        table = _complete(table, [group, *names], marks, notes)
    elif unlabelled is not None:
        doubtful = marks[group] - categories.missing_marks(table, group, declared=True)
        notes.append(_unlabelled_note(unlabelled, len(table), group, doubtful))
        whole, table = table, views[-1]

    labels = categories.labels(table, group, marks[group])
    _refuse_summary_row(table, labels, [name for name in names if name not in marks])
    values = {name: column_values(table, name, marks) for name in names}
    notes += _spelling_notes(group, labels)
    for name in words:
        levels = listed(map(quoted, sorted(set(values[name].tolist()))))
        notes += [f"Column {quoted(name)} is nominal, with the levels {levels}.", *_spelling_notes(name, values[name])]
    if table.decimal == ",":
        notes.append("Commas in numbers are read as decimal marks.")
    rounded = rounded_column(table, values, marks, all_digits)
    other_order = categories.evident_order(table, group, labels)
    row_names = next((name for name, why in left_out if why.startswith(("numbers", "names"))), None)
    return Sample(table, group, labels, values, row_names, tuple(notes), rounded, other_order, unlabelled, whole)


def _unlabelled_note(rows: Table, count: int, group: str, doubtful: set[str]) -> str:
    """`doubtful` are the marks that could be the names of groups."""
    note = f"Without a group, so classified but not fitted, {len(rows)} of {count} rows: "
    note += f"{listed(map(rows.place, range(len(rows))))}."
    if doubtful:
        note += f" If {listed(map(quoted, sorted(doubtful)))} is a group, name {quoted(group)} with --nominal."
    return note


def _predictors(
    views: list[Table], group: str, columns: Sequence[str] | None, exclude: set[str], declared: Collection[str]
) -> tuple[list[str], list[tuple[str, str]]]:
    """The names of the predictors, and the columns that are left out, each with the reason.

    `views` are the table, and its labelled rows if those are fewer. Case numbers may show in only one of them.
    """
    table = views[0]
    if columns is None:
        others = [table.find(name) for name in table.names if name != group and name not in exclude]
        reasons: dict[str, str] = {}
        for view in views:
            groups = _codes(view[group])
            undecided = [name for name in others if name not in declared and name not in reasons]
            reasons |= {name: why for name in undecided if (why := _no_predictor(view, name, groups))}
        names, left_out = [name for name in others if name not in reasons], list(reasons.items())
    else:
        names, left_out = [name for name in map(table.find, columns) if name not in exclude], []
    if group in names:
        raise TableError(f"column {quoted(group)} holds the groups, so it cannot be a predictor too")
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise TableError(f"column {quoted(twice[0])} is named twice among the predictors")
    if not names:
        causes = "".join(f"; column {quoted(name)} {why}" for name, why in left_out)
        raise TableError(
            f"{table.source}: no column is left as a predictor{causes}. Name the predictors with --columns"
        )
    return names, left_out


def _codes(cells: np.ndarray) -> np.ndarray:
    """A number for each distinct cell."""
    codes: dict[Any, int] = {}
    return np.array([codes.setdefault(cell, len(codes)) for cell in cells.tolist()])


def _no_predictor(table: Table, name: str, groups: np.ndarray) -> str | None:
    """Why a column is not used unless it is asked for."""
    cells = table[name]
    if name in table.unnamed and name == table.names[0]:
        return "names the rows"
    if numbers.holds_numbers(cells) and not _is_constant_text(cells):
        return "numbers the rows" if numbers_rows(name, cells, groups) else None
    distinct = {cell.strip() for cell in cells.tolist()}
    if len(distinct) == 1:
        return "has the same text in every row" if distinct.pop() else "is empty"
    if len(distinct) == len(cells) or IDENTIFIER.fullmatch(name):
        return "names the rows"
    return "has a different text in most rows" if 2 * len(distinct) > len(cells) else None


def _is_constant_text(cells: np.ndarray) -> bool:
    return cells.dtype == TEXT and not numbers.is_number(cells[0]) and bool((cells == cells[0]).all())


def gaps_in(table: Table, names: Sequence[str], marks: Marks) -> np.ndarray:
    """Which rows lack a value in one of these columns."""
    gaps = np.zeros(len(table), dtype=bool)
    for name in names:
        gaps |= categories.gaps(table, name, marks[name]) if name in marks else numbers.missing_cells(table[name])
    return gaps


def _complete(table: Table, names: Sequence[str], marks: Marks, notes: list[str]) -> Table:
    """The rows that have a value in all these columns. The others are listed in `notes`."""
    gaps = gaps_in(table, names, marks)
    if gaps.all():
        raise TableError(f"{table.source}: every row has a missing value")
    if gaps.any():
        places = listed(map(table.place, np.flatnonzero(gaps).tolist()))
        notes.append(f"Left out for missing values, {gaps.sum()} of {len(table)} rows: {places}.")
    return table.only(~gaps)


def column_values(table: Table, name: str, marks: Marks) -> np.ndarray:
    return categories.texts(table, name, marks[name]) if name in marks else numbers.floats(table, name)


def rounded_column(table: Table, values: dict[str, np.ndarray], marks: Marks, all_digits: bool) -> str | None:
    """An integer that the floats have rounded is an error, unless the caller will read `all_digits` instead."""
    for name, column in values.items():
        if name not in marks and (fault := numbers.rounding_fault(table, name, column)):
            if not all_digits:
                raise fault
            return name
    return None


def _spelling_notes(name: str, values: np.ndarray) -> list[str]:
    spellings: dict[str, list[str]] = {}
    for text in sorted(map(str, set(values.tolist()))):
        spellings.setdefault(folded(text), []).append(quoted(text))
    return [
        f"In column {quoted(name)}, {' and '.join(alike)} differ only in letter case, and are kept apart."
        for alike in spellings.values()
        if len(alike) > 1
    ]


def _refuse_summary_row(table: Table, labels: np.ndarray, numeric: list[str]) -> None:
    """A last row of totals would pass for a group of one."""
    if not numeric or len(labels) < 4 or np.count_nonzero(labels == labels[-1]) > 1:
        return
    columns = (numbers.floats(table, name) for name in numeric)
    if _SUMMARY.fullmatch(str(labels[-1])) or all(np.isclose(x[-1], x[:-1].sum(), rtol=1e-4, atol=0) for x in columns):
        raise TableError(f"{table.source}, {table.place(-1)}: this row sums up the rows above it; delete it")
