"""Columns of categories: the levels of a nominal predictor, and the labels of the groups."""

import re
from collections.abc import Collection
from contextlib import suppress
from typing import Any
from unicodedata import normalize

import numpy as np

from symdiscrim.analysis.columns import as_array

from . import numbers
from .missing import missing_categories, missing_value
from .table import TEXT, Table, quoted

_WHOLE = re.compile(r"(0|-?[1-9][0-9]{0,17})([.,]0{1,2})?")
_DECIMAL = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]+)?")


def _tidy(cells: list[Any]) -> dict[Any, str]:
    """The text of each distinct cell, in the order of the rows. That of NaN is empty."""
    return {
        cell: normalize("NFC", " ".join(str(cell).split())) if cell == cell else "" for cell in dict.fromkeys(cells)
    }


def missing_marks(table: Table, name: str, declared: bool = False, known: Collection[str] = ()) -> set[str]:
    """The texts that stand for a missing value in this column. `known` are categories already."""
    texts = _tidy(table[name].tolist()).values() if table[name].dtype == TEXT else [""]
    return missing_categories({*texts, *known}, declared) - set(known)


def gaps(table: Table, name: str, marks: Collection[str]) -> np.ndarray:
    cells = table[name].tolist()
    tidy = _tidy(cells)
    return np.array([tidy[cell] in marks for cell in cells], dtype=bool)


def texts(table: Table, name: str, marks: Collection[str]) -> np.ndarray:
    """The category of each row, or an error that names the first one that is missing."""
    cells = table.typed(name).tolist()
    tidy = _tidy(cells)
    for cell, text in tidy.items():
        if text in marks:
            problem = missing_value(text)
            if text not in missing_categories(set(tidy.values()), declared=True):
                problem += f". If {quoted(text)} is a category, name the column with --nominal"
            raise table.error(name, cells.index(cell), problem)
    if all(_WHOLE.fullmatch(text) for text in tidy.values()):
        tidy = {cell: re.sub("[.,].*", "", text) for cell, text in tidy.items()}
    return np.array(list(map(tidy.__getitem__, cells)), dtype=object)


def labels(table: Table, name: str, marks: Collection[str]) -> np.ndarray:
    """The values that a frame gave. In a file, labels that are all numbers become numbers: 10 sorts after 9."""
    words = texts(table, name, marks)
    if table.given is not None and name in table.given:
        values = table.given[name][table.rows - 1].tolist()
        if all(isinstance(value, str) for value in values):
            return words
        if _can_be_sorted(values):
            return as_array(values, "the group")
    distinct = set(words.tolist())
    if all(map(_WHOLE.fullmatch, distinct)):
        return words.astype(np.int64)
    if table.typed(name).dtype != TEXT:
        return table[name]
    plain = {word: word.replace(table.decimal or ".", ".") for word in distinct}
    if all(map(_DECIMAL.fullmatch, plain.values())) and len(set(map(float, plain.values()))) == len(distinct):
        return np.array([float(plain[word]) for word in words.tolist()])
    return words


def class_called(name: Any, classes: Collection[Any]) -> Any:
    """A label reads the same whether it was given as 1, as "1" or as "1.0"."""
    if name in classes:
        return name
    by_text = {str(label): label for label in classes}
    if str(name) in by_text:
        return by_text[str(name)]
    with suppress(ValueError):
        if (number := float(str(name).replace(",", "."))) in classes:
            return number
    return name


def _can_be_sorted(values: list[Any]) -> bool:
    try:
        return not any(map(np.ndim, sorted(set(values))))
    except TypeError:
        return False


def evident_order(table: Table, name: str, labels: np.ndarray) -> list[Any] | None:
    """An order of the groups that a user might expect in place of the sorted one: as declared, or as numbers."""
    if table.orders is not None and name in table.orders:
        return table.orders[name]
    if labels.dtype != object:
        return None
    plain = {label: numbers.plain(str(label), table.decimal or ".") for label in sorted(set(labels.tolist()))}
    values = {label: float(text) for label, text in plain.items() if text is not None}
    return sorted(values, key=values.__getitem__) if len(values) == len(plain) else None
