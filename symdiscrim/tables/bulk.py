"""The quick way through a long, regular table: numpy parses the measurements, and they never become strings."""

import re

import numpy as np

from .table import TEXT

_PLAIN_NUMBER = re.compile(r" *[-+]?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)? *")


def columns(lines: list[str], separator: str, opening: list[np.ndarray]) -> list[np.ndarray] | None:
    """Floats where the `opening` cells are decimals, and text elsewhere. None unless each line is one regular row."""
    measured = [_holds_decimals(cells[:50].tolist()) for cells in opening]
    if separator in ' ."' or not any(measured):
        return None
    fields = [(str(position), float if is_measured else object) for position, is_measured in enumerate(measured)]
    try:
        rows = np.loadtxt(lines, np.dtype(fields), comments=None, delimiter=separator, quotechar='"', ndmin=1)
    except ValueError:
        return None
    found = [rows[name].astype(TEXT if kind is object else float) for name, kind in fields]
    return found if len(rows) == len(lines) and all(map(_is_regular, found)) else None


def _holds_decimals(cells: list[str]) -> bool:
    return all(map(_PLAIN_NUMBER.fullmatch, cells)) and any("." in cell for cell in cells)


def _is_regular(cells: np.ndarray) -> bool:
    """numpy reads words such as nan as numbers, and takes a quotation mark after a space for text."""
    return not np.strings.startswith(cells, " ").any() if cells.dtype == TEXT else bool(np.isfinite(cells).all())
