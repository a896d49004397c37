"""Numbers as people type them: decimal commas, grouped thousands, typographic minus signs."""

import re
from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from decimal import Decimal
from unicodedata import normalize

import numpy as np

from symdiscrim.analysis.integers import is_rounded, large_positions

from .missing import is_missing_number, missing_value
from .table import TEXT, Table, TableError, quoted

_OTHER = {".": ",", ",": "."}
_NUMBER = {
    mark: re.compile(
        rf"[-+]?(?=[{mark}]?\d)(\d*|[1-9]\d{{0,2}}([{other} '’])\d{{3}}(\2\d{{3}})*)([{mark}]\d*)?([eE][-+]?\d{{1,4}})?"
    )
    for mark, other in _OTHER.items()
}
_AMBIGUOUS = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
# A number with something round it, such as 12 kg, 5%, $3, <0.1, or (4.5). A date such as 1.2.2024 is none.
_DRESSED = re.compile(r"(?!\d+\.\d\d?\.)-?([^\w\s.,]{0,3}|[A-Z]{3} )\s?-?\d[\d.,\s']{0,40}([^\d\s]{0,6})")
_EVIDENCE_CELLS = 20_000
_LONGEST = 400


def missing_cells(cells: np.ndarray) -> np.ndarray:
    if cells.dtype != TEXT:
        return np.asarray(np.isnan(cells))
    if _without_python_loop(cells, None) is not None:
        return np.zeros(len(cells), dtype=bool)
    return np.array(list(map(is_missing_number, cells.tolist())), dtype=bool)


def plain(cell: str, mark: str) -> str | None:
    """The number in Python's spelling, or None if the cell is no number with this decimal mark."""
    text = normalize("NFKC", cell).strip().replace("−", "-")
    if len(text) > _LONGEST or not _NUMBER[mark].fullmatch(text) or re.search("[²³¹⁰-⁹₀-₉]", cell):
        return None
    return re.sub(f"[{_OTHER[mark]} '’]", "", text).replace(mark, ".")


def evidence_rows(width: int) -> int:
    """How many rows decide the decimal mark."""
    return _EVIDENCE_CELLS // width + 20


def decimal_mark(source: str, columns: list[np.ndarray], separator: str) -> str | None:
    """The mark that most numbers need, or None if they read either way."""
    openings = [column[: evidence_rows(len(columns))].tolist() for column in columns]
    marked = {cell for cells in openings for cell in cells if "," in cell or "." in cell}
    point, comma = (sum(plain(cell, mark) is not None for cell in marked) for mark in ".,")
    if point != comma:
        return "." if point > comma else ","
    if separator != ";":
        return None
    # Semicolons go with either mark. Three decimals in every cell are decimals, but 1.200 beside 900 may be thousands.
    for cells in openings:
        doubtful = next(filter(_AMBIGUOUS.fullmatch, cells), None)
        if doubtful and any(cell.strip().isdigit() for cell in cells):
            raise TableError(f"{source}: {_either_way(doubtful)}")
    return "," if any("," in cell and is_number(cell) for cell in marked) else None


def _either_way(cell: str) -> str:
    return (
        f"{quoted(cell)} could have a decimal mark or a thousands separator; "
        "name the decimal mark with --decimal . or --decimal ,"
    )


def require_like(table: Table, names: Iterable[str], mark: str | None) -> None:
    """New rows whose numbers read either way must not be read in another way than those that the fit was made on."""
    if mark in (None, table.decimal or ".") or table.decimal_is_given or table.lines is None:
        return
    opening = table.only(slice(evidence_rows(len(table.names))))
    cells = [(name, row, cell.strip()) for name in names for row, cell in enumerate(opening.typed(name).tolist())]
    marked = [item for item in cells if "." in item[2] or "," in item[2]]
    if marked and all(_AMBIGUOUS.fullmatch(cell) for *_, cell in marked):
        raise table.error(*marked[0][:2], _either_way(marked[0][2]))


def holds_numbers(cells: np.ndarray) -> bool:
    """Whether the column is meant as numbers. One number in it is enough, so that a typo never makes it nominal."""
    if cells.dtype != TEXT:
        return True
    if is_number(cells[0]):
        return True
    distinct = {cell for cell in set(cells.tolist()) if not is_missing_number(cell)}
    dresses = Counter(found.groups() for cell in distinct if (found := _DRESSED.fullmatch(cell.strip())))
    return any(map(is_number, distinct)) or 2 * max(dresses.values(), default=0) > len(distinct)


def floats(table: Table, name: str) -> np.ndarray:
    """The column's numbers, or an error that names the first cell which is not one."""
    cells = table[name]
    values = _without_python_loop(cells, table.decimal) if cells.dtype == TEXT else cells.astype(float, copy=False)
    if values is None:
        values = np.array(decimals(table, name), dtype=TEXT).astype(float)
    if not np.isfinite(values).all():
        row = int(np.argmin(np.isfinite(values)))
        raise table.error(name, row, missing_value("NaN") if np.isnan(values[row]) else f"{cells[row]} is too large")
    return values


def decimals(table: Table, name: str) -> list[str]:
    """The column's numbers with all the digits that were typed."""
    cells = [str(cell) for cell in table.typed(name)]
    mark = table.decimal or "."
    numbers = [plain(cell, mark) for cell in cells]
    # 1,234 is a whole number only among whole numbers: beside 1.5 it may be a slip of the finger.
    thousands = table.decimal_is_given or (table.decimal is not None and not any(mark in cell for cell in cells))
    for row, (cell, number) in enumerate(zip(cells, numbers, strict=True)):
        if number is None:
            raise table.error(name, row, _problem(cell, mark, cells))
        if not thousands and _OTHER[mark] in cell and _AMBIGUOUS.fullmatch(cell.strip()):
            raise table.error(name, row, _either_way(cell))
    return [number for number in numbers if number is not None]


def rounding_fault(table: Table, name: str, values: np.ndarray) -> TableError | None:
    """The error for the first integer in the column that its `floats` have rounded."""
    if not (rows := large_positions(values)) or (cells := table.typed(name)).dtype.kind == "f":
        return None
    for row in rows:
        if is_rounded(Decimal(plain(str(cells[row]), table.decimal or ".") or 0)):
            problem = f"double precision would round {cells[row]}; subtract an offset, or use --exact or --digits"
            return table.error(name, row, problem)
    return None


def is_number(cell: str) -> bool:
    return any(plain(cell, mark) is not None for mark in ".,")


def _without_python_loop(cells: np.ndarray, mark: str | None) -> np.ndarray | None:
    """The usual column, in which every cell is a plain finite number."""
    # Python would read 1_000, and under a decimal comma 1.000 is not one.
    if any((np.strings.find(cells, sign) >= 0).any() for sign in ("_." if mark == "," else "_")):
        return None
    with suppress(ValueError), np.errstate(all="ignore"):
        values = (np.strings.replace(cells, ",", ".") if mark == "," else cells).astype(float)
        if np.isfinite(values).all():
            return np.asarray(values)
    return None


def _problem(cell: str, mark: str, column: Iterable[str]) -> str:
    if is_missing_number(cell):
        return missing_value(cell)
    if is_number(cell):
        return f"{quoted(cell)} does not have the table's decimal mark, which is {mark!r}"
    among = "but others in the column are" if any(map(is_number, column)) else "though it has one in it"
    return (
        f"{quoted(cell)} is not a number, {among}; correct it, leave the column out with --exclude, "
        "or name it with --nominal if it holds categories"
    )
