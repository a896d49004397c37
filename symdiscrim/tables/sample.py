"""Choose a table's predictors and labels, and turn their cells into values."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from unicodedata import normalize

import numpy as np

from . import numbers
from .table import TEXT, Table, TableError, folded, listed, quoted

_IDENTIFIER = re.compile(
    r"(?i:(.*[\W_])?id|id[\W_].*|unnamed: \d+|no\.?|nr\.?|[#№]|idx|index|obs|subject|номер|番号|번호"
    r"|(row|case)(.?(names?|no|nr|number))?)|.*[a-z](ID|Id)"
)
_SUMMARY = re.compile(r"(grand |sub)?totals?|sum|mean|average", re.IGNORECASE)
_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,17})([.,]0{1,2})?")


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
    drops_missing: bool

    @property
    def variables(self) -> list[str]:
        return list(self.columns)

    def is_nominal(self, name: str) -> bool:
        return self.columns[name].dtype.kind != "f"

    def exact(self) -> dict[str, list[Fraction] | list[str]]:
        """The columns, with numbers as the rationals that were typed."""
        return {
            name: column.tolist()
            if self.is_nominal(name)
            else list(map(Fraction, numbers.decimals(self.table, self.table.find(name))))
            for name, column in self.columns.items()
        }

    def like(self, table: Table, names: Sequence[str]) -> "Sample":
        """New rows without labels: these columns of another table, each read as it is in this one."""
        found = {name: table.find(name) for name in names}
        notes = list(table.notes)
        numbers.require_like(table, [found[name] for name in names if not self.is_nominal(name)], self.table.decimal)
        if self.drops_missing:
            table = _complete(table, {found[name]: not self.is_nominal(name) for name in names}, (), notes)
        values = {name: _values(table, found[name], self.is_nominal(name)) for name in names}
        return replace(self, table=table, labels=np.empty(0), columns=values, row_names=None, notes=tuple(notes))


def take_sample(
    table: Table,
    group: str,
    columns: Sequence[str] | None = None,
    *,
    exclude: Collection[str] = (),
    nominal: Collection[str] = (),
    drop_missing: bool = False,
) -> Sample:
    """The rows of a table, labelled by the column `group`.

    Without `columns`, every other column is a predictor, bar row numbers, row names and empty columns. `nominal` names
    columns whose cells are categories just as they are typed, even where they look like numbers or read NA.
    """
    group = table.find(group)
    as_typed = set(map(table.find, nominal))
    categories = as_typed | table.categorical
    names, left_out = _predictors(table, group, columns, set(map(table.find, exclude)), categories)
    notes = [*table.notes, *(f"Column {quoted(name)} {why}, so it is not a predictor." for name, why in left_out)]
    if left_out:
        notes[-1] += " Name a column in --columns to use it."
    is_nominal = {name: name in categories or not numbers.holds_numbers(table[name]) for name in names}

    if drop_missing:
        table = _complete(table, {name: not is_nominal.get(name, True) for name in [group, *names]}, as_typed, notes)

    labels = _labels(_categories(table, group, group in as_typed))
    _refuse_summary_row(table, labels, [name for name in names if not is_nominal[name]])
    values = {name: _values(table, name, is_nominal[name], name in as_typed) for name in names}
    notes += _spelling_notes(group, labels)
    for name in filter(is_nominal.__getitem__, names):
        levels = listed(map(quoted, sorted(set(values[name].tolist()))))
        notes += [f"Column {quoted(name)} is nominal, with the levels {levels}.", *_spelling_notes(name, values[name])]
    if table.decimal == ",":
        notes.append("Commas in numbers are read as decimal marks.")
    row_names = next((name for name, why in left_out if why.startswith(("numbers", "names"))), None)
    return Sample(table, group, labels, values, row_names, tuple(notes), drop_missing)


def _predictors(
    table: Table, group: str, columns: Sequence[str] | None, exclude: set[str], categories: Collection[str]
) -> tuple[list[str], list[tuple[str, str]]]:
    """The names of the predictors, and the columns that are left out, each with the reason."""
    if columns is None:
        others = [table.find(name) for name in table.names if name != group and name not in exclude]
        left_out = [(name, why) for name in others if name not in categories and (why := _no_predictor(table, name))]
        names = [name for name in others if name not in dict(left_out)]
    else:
        names, left_out = [name for name in map(table.find, columns) if name not in exclude], []
    if group in names:
        raise TableError(f"column {quoted(group)} holds the groups, so it cannot be a predictor too")
    if twice := [name for name, count in Counter(names).items() if count > 1]:
        raise TableError(f"column {quoted(twice[0])} is named twice among the predictors")
    if not names:
        reasons = "".join(f"; column {quoted(name)} {why}" for name, why in left_out)
        raise TableError(
            f"{table.source}: no column is left as a predictor{reasons}. Name the predictors with --columns"
        )
    return names, left_out


def _no_predictor(table: Table, name: str) -> str | None:
    """Why a column is not used unless it is asked for."""
    cells = table[name]
    if name in table.unnamed and name == table.names[0]:
        return "names the rows"
    if numbers.holds_numbers(cells) and not _is_constant_text(cells):
        return "numbers the rows" if _numbers_rows(name, cells) else None
    distinct = {cell.strip() for cell in cells.tolist()}
    if len(distinct) == 1:
        return "has the same text in every row" if distinct.pop() else "is empty"
    if len(distinct) == len(cells) or _IDENTIFIER.fullmatch(name):
        return "names the rows"
    return "has a different text in most rows" if 2 * len(distinct) > len(cells) else None


def _is_constant_text(cells: np.ndarray) -> bool:
    return cells.dtype == TEXT and not numbers.is_number(cells[0]) and bool((cells == cells[0]).all())


def _numbers_rows(name: str, cells: np.ndarray) -> bool:
    """Whether a column counts up by one, or has an identifier's name and whole numbers that hardly repeat."""
    try:
        if not float(cells[0]).is_integer():
            return False
        values = cells.astype(float)
    except ValueError:
        return _IDENTIFIER.fullmatch(name) is not None and len(set(cells.tolist())) == len(cells)
    if _IDENTIFIER.fullmatch(name) and (values == np.round(values)).all():
        return 2 * len(np.unique(values)) > len(values)
    return (values[0] in (0, 1) or len(values) >= 10) and bool((np.diff(values) == 1).all())


def _complete(table: Table, is_numeric: dict[str, bool], as_typed: Collection[str], notes: list[str]) -> Table:
    """The rows that have a value in all these columns. The others are listed in `notes`."""
    gaps = np.any([_gaps(table[name], numeric, name in as_typed) for name, numeric in is_numeric.items()], axis=0)
    if gaps.all():
        raise TableError(f"{table.source}: every row has a missing value")
    if gaps.any():
        places = listed(map(table.place, np.flatnonzero(gaps).tolist()))
        notes.append(f"Left out for missing values, {gaps.sum()} of {len(table)} rows: {places}.")
    return table.only(~gaps)


def _gaps(cells: np.ndarray, numeric: bool, as_typed: bool) -> np.ndarray:
    if as_typed and cells.dtype == TEXT:
        return np.asarray(np.strings.strip(cells) == "")
    return numbers.missing_cells(cells, numeric)


def _values(table: Table, name: str, nominal: bool, as_typed: bool = True) -> np.ndarray:
    return _categories(table, name, as_typed) if nominal else numbers.floats(table, name)


def _categories(table: Table, name: str, as_typed: bool) -> np.ndarray:
    cells = table.typed(name).tolist()
    distinct = list(dict.fromkeys(cells))
    tidy = {cell: normalize("NFC", " ".join(str(cell).split())) for cell in distinct}
    for cell, text in tidy.items():
        if not text or cell != cell or (numbers.is_missing(text) and not as_typed):
            hint = f". If {quoted(text)} is a category, name the column with --nominal" if text and cell == cell else ""
            raise table.error(name, cells.index(cell), numbers.missing_value(text) + hint)
    if all(_WHOLE.fullmatch(text) for text in tidy.values()):
        tidy = {cell: re.sub("[.,].*", "", text) for cell, text in tidy.items()}
    return np.array(list(map(tidy.__getitem__, cells)), dtype=object)


def _labels(texts: np.ndarray) -> np.ndarray:
    """Whole numbers become integers, so that group 10 sorts after group 9."""
    return texts.astype(np.int64) if all(map(_WHOLE.fullmatch, set(texts.tolist()))) else texts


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
