"""Class labels and priors."""

from __future__ import annotations

from typing import Any, NamedTuple

import numpy as np

from symdiscrim.evaluate import Arithmetic
from symdiscrim.formulas import scatter

from .columns import as_array, as_numbers, is_categorical, is_missing, require_no_placeholder
from .errors import DataError

_SMALL = 1 << 16  # whole-number labels below this are counted instead of sorted
_FEW = 6  # classes, for which one scan each beats a sort
_PRIOR_SLACK = 1e-6  # priors typed to seven digits, or held in single precision, sum to 1 no better than this


class Categories(NamedTuple):
    """Labels that are known to be classes, even if one reads like a missing value. They may have come with an order."""

    labels: np.ndarray
    order: list[Any] | None = None


def encode(labels: np.ndarray, what: str) -> tuple[np.ndarray, np.ndarray]:
    """The sorted distinct labels, and each row's position among them."""
    if labels.dtype.kind in "iu" and labels.min() >= 0 and labels.max() < _SMALL:
        small = labels.astype(np.intp, copy=False)
        present = np.bincount(small) > 0
        classes = present.nonzero()[0].astype(labels.dtype)
        return classes, (present.cumsum() - 1).astype(np.min_scalar_type(len(classes))).take(small)
    if labels.dtype != object:
        _require_labelled(labels != labels, what)
        classes = np.unique(labels)
        return classes, classes.searchsorted(labels).astype(np.min_scalar_type(len(classes)))
    cells = labels.tolist()
    try:
        distinct = set(cells)
        if any(map(is_missing, distinct)):
            _require_labelled(np.array([is_missing(cell) for cell in cells]), what)
        positions = {label: at for at, label in enumerate(sorted(distinct))}
    except TypeError:
        kinds = " and ".join(sorted({type(cell).__name__ for cell in cells}))
        raise DataError(f"the values of {what} cannot be sorted: they are of type {kinds}") from None
    codes = np.fromiter(map(positions.__getitem__, cells), np.min_scalar_type(len(positions)), len(cells))
    return np.fromiter(positions, object, len(positions)), codes


def _require_labelled(missing: np.ndarray, what: str) -> None:
    if missing.any():
        raise DataError(f"{what} has a missing value in row {missing.argmax() + 1}")


def read_groups(y: Any, count: int) -> tuple[np.ndarray, list[np.ndarray]]:
    """The classes, and the rows of each."""
    labels = y.labels if isinstance(y, Categories) else as_array(y, "y")
    if labels.ndim == 2 and labels.shape[1] == 1:
        labels = labels[:, 0]
    if labels.ndim != 1:
        raise DataError(f"y must be one label for each row, but its shape is {labels.shape}")
    if len(labels) != count:
        raise DataError(f"X has {count} rows, but y has {len(labels)} labels")
    classes, codes = encode(labels, "y")
    if classes.dtype.kind in "OUT" and not (isinstance(y, Categories) or is_categorical(y)):
        require_no_placeholder("y", classes.tolist(), labels, "rename it, or pass y as a categorical")
    if len(classes) < 2:
        raise DataError(f"every row is in one class, {classes.tolist()[0]!r}; at least two classes are needed")
    if len(classes) <= _FEW:
        return classes, [(codes == at).nonzero()[0] for at in range(len(classes))]
    order = codes.argsort(kind="stable")
    ends = codes.take(order).searchsorted(np.arange(len(classes), dtype=codes.dtype), "right").tolist()
    return classes, [order[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def read_priors(priors: Any, classes: np.ndarray, counts: np.ndarray, arithmetic: Arithmetic) -> np.ndarray:
    """The groups' shares by default; else "equal", a mapping by label, or numbers in the order of the classes."""
    if priors is None:
        return arithmetic.run(scatter.group_share, n_g=counts, n=counts.sum())
    if isinstance(priors, str):
        if priors != "equal":
            raise DataError(f"the priors are numbers or 'equal', not {priors!r}")
        return read_priors(None, classes, np.ones(len(counts), dtype=int), arithmetic)
    labels = classes.tolist()
    if _is_by_label(priors, labels):
        if set(priors.keys()) != set(labels):
            raise DataError(f"priors are given for {list(priors.keys())}, but the classes are {labels}")
        priors = [priors[label] for label in labels]
    given = as_array(priors, "the priors")
    if given.shape != classes.shape:
        raise DataError(f"there are {len(labels)} classes, so the priors must be a list of {len(labels)} numbers")
    given = as_numbers("priors", given)
    for label, prior in zip(labels, given.tolist(), strict=True):
        if not 0 < prior < np.inf:
            raise DataError(f"the prior of group {label!r} is {prior}, but priors must be positive and finite")
    values = arithmetic.array(given)
    if abs(values.sum() - 1) > _PRIOR_SLACK:
        raise DataError(f"the priors sum to {float(values.sum()):.10g}, but they must sum to 1")
    return values / values.sum()


def _is_by_label(priors: Any, labels: list[Any]) -> bool:
    """A mapping is. So is a pandas series, unless its index was never set and differs from the labels."""
    if not hasattr(priors, "keys"):
        return False
    return set(priors.keys()) == set(labels) or type(priors.keys()).__name__ != "RangeIndex"


def require_one_order(priors: Any, labels: list[Any], other_order: list[Any] | None, what: str = "priors") -> None:
    """Priors in a list follow the sorted `labels`, so they are refused where the classes have another order too."""
    if other_order is None or priors is None or isinstance(priors, str) or _is_by_label(priors, labels):
        return
    present = [label for label in other_order if label in labels]
    if present != sorted(present):
        raise DataError(
            f"the classes have the order {present}, but sort as {labels}, so {what} in a list could follow either; "
            "give them as a mapping by label"
        )
