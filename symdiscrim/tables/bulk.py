"""The quick way through a long, regular table: numpy parses the measurements, and they never become strings."""

import re

import numpy as np

from .table import TEXT

_CELLS_IN_CACHE = 1 << 17
_PLAIN_NUMBER = re.compile(r" *[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)? *")


def columns(lines: list[str], separator: str, opening: list[np.ndarray]) -> list[np.ndarray] | None:
    """Floats where the `opening` cells are decimals, and text elsewhere. None unless each line is one regular row."""
    measured = [_holds_decimals(cells[:50].tolist()) for cells in opening]
    if separator in ' ."' or not any(measured):
        return None
    fields = [(str(position), float if is_measured else object) for position, is_measured in enumerate(measured)]
    found = [np.empty(len(lines), float if is_measured else TEXT) for is_measured in measured]
    length = 1 + _CELLS_IN_CACHE // len(found)
    for start in range(0, len(lines), length):
        some = lines[start : start + length]
        try:
            rows = np.loadtxt(some, np.dtype(fields), comments=None, delimiter=separator, quotechar='"', ndmin=1)
        except ValueError:
            return None
        if len(rows) != len(some) or some[-1].count('"') % 2:  # a quotation that runs on, or is left open
            return None
        for column, (name, _) in zip(found, fields, strict=True):
            column[start : start + length] = rows[name]
    return found if all(map(_is_regular, found)) else None


def _holds_decimals(cells: list[str]) -> bool:
    return all(map(_PLAIN_NUMBER.fullmatch, cells)) and any("." in cell for cell in cells)


def _is_regular(cells: np.ndarray) -> bool:
    """numpy reads words such as nan as numbers, and takes a quotation mark after a space for text."""
    return not np.strings.startswith(cells, " ").any() if cells.dtype == TEXT else bool(np.isfinite(cells).all())
