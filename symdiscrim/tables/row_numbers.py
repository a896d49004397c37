"""Telling case numbers from measurements. Cases are often numbered group by group, so they would give the group away.

Their values show it: they are whole, hardly repeat, and follow each other more regularly than measurements do.
"""

import re

import numpy as np

from . import numbers
from .missing import is_missing_number
from .table import TEXT

IDENTIFIER = re.compile(
    r"(?i:(.*[\W_])?id|id[\W_].*|unnamed: \d+|no\.?|nr\.?|[#№]|idx|index|obs|subject|номер|番号|번호"
    r"|(row|case)(.?(names?|no|nr|number))?)|.*[a-z](ID|Id)"
)
_RANK = re.compile(r"rank|\brang[os]?\b|ранг|順位|순위|排名", re.IGNORECASE)
_FEWEST_STEPS = 8
_FEWEST_NEIGHBOURS = 15  # measurements have half as many ties as neighbours, so this many with no tie are no chance
_FEWEST_SORTED = 12


def numbers_rows(name: str, cells: np.ndarray, groups: np.ndarray) -> bool:
    """Whether a column of numbers, with these groups beside it, identifies the rows."""
    try:
        values = _floats(cells)
    except ValueError:
        return IDENTIFIER.fullmatch(name) is not None and len(set(cells.tolist())) == len(cells)
    present = ~np.isnan(values)
    if not present.any() or (values != np.round(values))[present].any() or np.isinf(values).any():
        return False
    values, groups = values[present], groups[present]
    if IDENTIFIER.fullmatch(name):
        return 2 * len(np.unique(values)) > len(values)
    if values[0] in (0, 1) and (np.diff(values) == 1).all():
        return True
    if _RANK.search(name):
        return False
    values, groups = _without_replicates(values, groups)
    return _counts_along(values, groups) or _fills_a_range(values, groups) or _rises_by_group(values, groups)


def _floats(cells: np.ndarray) -> np.ndarray:
    """NaN where a cell is missing. Raises `ValueError` where one is no number."""
    try:
        return cells.astype(float, copy=False)
    except ValueError:
        assert cells.dtype == TEXT
        return np.array([np.nan if is_missing_number(cell) else _number(cell) for cell in cells.tolist()])


def _number(cell: str) -> float:
    return float(numbers.plain(cell, ".") or numbers.plain(cell, ",") or cell)


def _without_replicates(values: np.ndarray, groups: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """One row for each case, if every case has equally many rows together, all in one group."""
    times = max(int(np.argmax(values != values[0])), 1)
    if len(values) % times == 0 and all((item[::times].repeat(times) == item).all() for item in (values, groups)):
        return values[::times], groups[::times]
    return values, groups


def _steps_within(values: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """From each row to the next of its group."""
    order = groups.argsort(kind="stable")
    return np.diff(values[order])[np.diff(groups[order]) == 0]


def _hardly_repeat(values: np.ndarray) -> bool:
    return len(np.unique(values)) >= 0.9 * len(values)


def _counts_along(values: np.ndarray, groups: np.ndarray) -> bool:
    """Most steps are alike, down the file or down each group. Numbers that start anew in each group go by one."""
    for steps in (np.diff(values), _steps_within(values, groups)):
        if len(steps) < _FEWEST_STEPS:
            continue
        step = np.median(steps)
        if step == 0 or np.count_nonzero(steps == step) < max(_FEWEST_STEPS, 2 * len(steps) / 3):
            continue
        if _hardly_repeat(values) or (abs(step) == 1 and _hardly_repeat(values + groups * (np.ptp(values) + 1))):
            return True
    return False


def _fills_a_range(values: np.ndarray, groups: np.ndarray) -> bool:
    """In any order, many numbers are neighbours and none repeats. 1 to n may be ranks, unless they give the groups."""
    gaps = np.diff(np.sort(values))
    neighbours = np.count_nonzero(gaps == 1)
    if not gaps.all() or neighbours < min(_FEWEST_NEIGHBOURS, max(_FEWEST_STEPS + 2, 0.8 * len(gaps))):
        return False
    return not (values.min() == 1 and values.max() == len(values)) or _in_blocks(values, groups)


def _rises_by_group(values: np.ndarray, groups: np.ndarray) -> bool:
    """However wide the gaps, each group has a stretch of the numbers to itself, and takes them in order."""
    steps = _steps_within(values, groups)
    in_order = len(steps) >= _FEWEST_SORTED and ((steps > 0).all() or (steps < 0).all())
    return bool(in_order) and _in_blocks(values, groups)


def _in_blocks(values: np.ndarray, groups: np.ndarray) -> bool:
    return int(np.count_nonzero(np.diff(groups[values.argsort()]))) < len(np.unique(groups))
