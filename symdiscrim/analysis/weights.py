"""Frequency weights: how many cases each row stands for."""

from __future__ import annotations

from typing import Any

import numpy as np

from symdiscrim.evaluate import Arithmetic
from symdiscrim.formulas import weights as formulas

from .columns import as_array, as_numbers
from .errors import DataError

_LARGEST_WEIGHT = 1e100
_LARGEST_COUNT = 2**31  # that is held as an integer, since formulas multiply counts


def read_weights(weights: Any, count: int, arithmetic: Arithmetic) -> np.ndarray:
    """A copy of one weight for each row. A row of weight zero takes no part in the fit."""
    given = as_array(weights, "the weights")
    if given.shape != (count,):
        raise DataError(f"X has {count} rows, so the weights must be {count} numbers, but their shape is {given.shape}")
    given = as_numbers("weights", given)
    if not (usable := (given >= 0) & (given <= _LARGEST_WEIGHT)).all():
        row = int(usable.argmin())
        raise DataError(
            f"the weight of row {row + 1} is {given[row]}, but weights must lie from 0 to {_LARGEST_WEIGHT}"
        )
    return arithmetic.array(given).copy()


def without_weightless(
    classes: np.ndarray, groups: list[np.ndarray], weights: np.ndarray
) -> tuple[np.ndarray, list[np.ndarray]]:
    """The classes and their rows, as if the rows of weight zero were absent."""
    groups = [members[weights[members] > 0] for members in groups]
    present = [at for at, members in enumerate(groups) if len(members)]
    if not present:
        raise DataError("every weight is zero")
    if len(present) == 1:
        label = classes.tolist()[present[0]]
        raise DataError(f"only one class, {label!r}, has a weight above zero; at least two classes are needed")
    return classes[present], [groups[at] for at in present]


def group_weights(weights: np.ndarray, groups: list[np.ndarray], arithmetic: Arithmetic) -> np.ndarray:
    """The cases in each group: integers, where they are whole."""
    sums = np.array([arithmetic.run(formulas.group_weight, w_gi=weights[members]) for members in groups])
    whole = sums.sum() < _LARGEST_COUNT and all(item == int(item) for item in sums)
    return sums.astype(int) if whole else sums
