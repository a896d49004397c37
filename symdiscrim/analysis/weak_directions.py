"""Keeping Cholesky accurate when a few variables are nearly explained by the others.

A sample of the rows shows which they are. Each is replaced by its standardised residual before anything is squared,
and the change is undone on the factor. That costs one thin product, where QR would cost several times the whole pass.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack

from symdiscrim.evaluate import FLOAT
from symdiscrim.evaluate.factors import FloatFactor
from symdiscrim.formulas import scatter

MOST_INFLATION = 1e3  # of rounding errors, for Cholesky to be trusted
_WEAK = 0.15  # the share of its spread that the stronger variables leave to a weak one


def inflation(factor: FloatFactor, squares: np.ndarray) -> float:
    """How much the factor magnifies rounding errors in sums of squares of these sizes."""
    return factor.distances(np.diag(np.sqrt(squares))).max()


class WeakDirections(NamedTuple):
    """In `order`, the weak variables come last, and `change` is the triangular matrix that replaces them."""

    order: np.ndarray
    change: FloatFactor
    weak: np.ndarray
    directions: np.ndarray  # a row for each weak variable, in the data's own order

    @classmethod
    def find(cls, products: np.ndarray) -> WeakDirections | None:
        """From a sample's sums of squares and products. None if there is no need, or if they are singular."""
        spreads = np.sqrt(products.diagonal())
        root, order, _, failed = lapack.dpstrf(products / np.outer(spreads, spreads))
        if failed or not np.isfinite(root).all():
            return None
        factor, order = FloatFactor(root), order - 1
        count = np.count_nonzero(factor.pivots < _WEAK)
        if not count or inflation(factor, np.ones(len(root))) < MOST_INFLATION / 2:
            return None
        change = np.eye(len(root))
        change[:, -count:] = factor.colour(change[:, -count:]) / spreads[order, None]
        return cls(order, FloatFactor(change), order[-count:], change[order.argsort(), -count:].T.copy())

    def apply(self, anchored: np.ndarray) -> None:
        anchored[:, self.weak] = FLOAT.run(scatter.combination, b_k=self.directions, x=anchored)

    def undo(self, factor: FloatFactor) -> FloatFactor:
        rows = self.change.whiten(factor.root[:, self.order].T).T
        return FloatFactor.of_rows([rows[:, self.order.argsort()]])
