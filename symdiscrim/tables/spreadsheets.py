"""A sheet of a workbook, as the lines that it would have in a tab-separated file."""

import csv
import io
from typing import Any

from .table import TableError, listed, quoted

SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SEPARATOR = "\t"


def sheet_lines(source: str, sheet: str | None, decimal: str) -> tuple[list[str], tuple[str, ...]]:
    """A line for each row, and a note if there are other sheets. Formulas give their stored values; none is run."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        with CalamineWorkbook.from_path(source) as workbook:
            names = workbook.sheet_names
            chosen = names[0] if sheet is None and names else sheet
            if chosen not in names:
                raise TableError(
                    f"{source}: there is no sheet {quoted(chosen)}; the sheets are {listed(map(quoted, names))}"
                )
            merges = not source.lower().endswith(".ods")  # whose merged cells the library does not report
            rows = _rows(workbook.get_sheet_by_name(chosen, load_merged_cells=merges), merges)
    except CalamineError as error:
        raise TableError(f"{source}: this cannot be read as a workbook: {error}") from None
    text = io.StringIO()
    csv.writer(text, delimiter=SEPARATOR, lineterminator="\n").writerows(
        [_typed(cell, decimal) for cell in row] for row in rows
    )
    note = f"Read the first of {len(names)} sheets, {quoted(chosen)}. Choose another with --sheet."
    return list(io.StringIO(text.getvalue())), (note,) if sheet is None and len(names) > 1 else ()


def _rows(sheet: Any, merges: bool) -> list[list[Any]]:
    """A cell that is merged down several rows is in each of them."""
    rows: list[list[Any]] = sheet.to_python(skip_empty_area=False)
    for (top, left), (bottom, _) in sheet.merged_cell_ranges if merges else ():
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows


def _typed(cell: Any, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    return " ".join(str(cell).split())
