"""How well a score ranks the rows of one class above those of another: the ROC curve and the area under it."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import numpy as np

from symdiscrim.evaluate import FLOAT
from symdiscrim.formulas import confusion as formulas

from .columns import as_array, as_numbers
from .display import Displayed, Table
from .errors import DataError
from .labels import encode


@dataclass(frozen=True, eq=False, repr=False)
class Roc(Displayed):
    """The curve has a point for each distinct score, as the least that counts as `positive`, after one at (0, 0)."""

    positive: Any
    auc: float
    thresholds: np.ndarray
    false_positive_rate: np.ndarray
    true_positive_rate: np.ndarray

    def _tables(self) -> list[Table]:
        rows = np.column_stack([self.thresholds, self.false_positive_rate[1:], self.true_positive_rate[1:]])
        title = f"ROC curve for class {self.positive}, with area {self.auc:.5g}"
        return [Table(title, [""] * len(rows), ["threshold", "false positive rate", "true positive rate"], rows)]


def roc(actual: Any, scores: Any) -> Roc:
    """The curve of scores that are meant to be higher for the second of two sorted classes. A tie counts one half."""
    labels, values = as_array(actual, "the actual classes"), as_array(scores, "the scores")
    if labels.ndim != 1 or labels.shape != values.shape or not len(labels):
        raise DataError(
            f"each row needs one class and one score, but their shapes are {labels.shape} and {values.shape}"
        )
    classes, codes = encode(labels, "the actual class")
    if len(classes) != 2:
        raise DataError(f"a ROC curve needs rows of two classes, but they are of {len(classes)}")
    values = as_numbers("scores", values)
    if (missing := values != values).any():
        raise DataError(f"the score in row {missing.argmax() + 1} is missing")
    distinct, places = np.unique(values, return_inverse=True)
    negatives, positives = (
        np.bincount(places[codes == code], minlength=len(distinct))[::-1].cumsum() for code in (0, 1)
    )
    false, true = (
        np.r_[0, FLOAT.run(formulas.cell_share, counts=passed, n=passed[-1])] for passed in (negatives, positives)
    )
    corners = {"false_before": false[:-1], "false_after": false[1:], "true_before": true[:-1], "true_after": true[1:]}
    return Roc(classes.tolist()[1], float(FLOAT.run(formulas.roc_area, **corners)), distinct[::-1], false, true)
