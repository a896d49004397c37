"""Double precision, on BLAS and LAPACK."""

from __future__ import annotations

import math
from typing import Any

import numpy as np
from scipy.linalg import lapack

from .arithmetic import Arithmetic
from .factors import FloatFactor

_ROWS_AT_ONCE = 32
_LONG_ROW = 8192  # numbers; numpy copies shorter rows to a buffer before it broadcasts


class Floats(Arithmetic):
    dtype = np.float64
    resolution = 2.0**-46
    nan = math.nan
    exp, expm1, log, log1p, sqrt = np.exp, np.expm1, np.log, np.log1p, np.sqrt

    def __reduce__(self) -> str:
        return "FLOAT"

    def array(self, values: Any) -> np.ndarray:
        return np.asarray(values, dtype=np.float64)

    def ratio(self, numerator: int, denominator: int) -> float:
        return numerator / denominator

    def pi(self) -> float:
        return math.pi

    def factor(self, matrix: np.ndarray) -> FloatFactor:
        factor = FloatFactor.of_matrix(matrix)
        if factor is None:
            raise ValueError("the matrix is not positive definite")
        return factor

    def all_finite(self, values: np.ndarray) -> bool:
        flat = values.ravel("K")
        return math.isfinite(np.vdot(flat, flat)) or bool(np.isfinite(values).all())

    def deviations(self, rows: np.ndarray, centre: np.ndarray) -> np.ndarray:
        """numpy subtracts short rows slowly, so several are taken as one."""
        count, width = rows.shape
        if rows.size < _LONG_ROW or count % _ROWS_AT_ONCE or not rows.flags.c_contiguous:
            return rows - centre
        together = _ROWS_AT_ONCE
        while together * width < _LONG_ROW and count % (2 * together) == 0:
            together *= 2
        return (rows.reshape(-1, together * width) - centre[None].repeat(together, 0).ravel()).reshape(count, width)

    def project(self, directions: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """A matrix product copies the columns first, so a few directions go faster one by one. Zero ones are free."""
        few = 1 if len(columns) < 8 else 3 if len(columns) < 64 else 5
        if len(directions) > few + 1 or columns.size < 4 * _LONG_ROW:
            return directions @ columns
        used = np.flatnonzero(directions.any(axis=1)).tolist() or [0]
        if len(used) > few:
            return directions @ columns
        result, columns = np.zeros((len(directions), columns.shape[1])), self.array(columns)
        for at in used:
            np.matmul(directions[at], columns, out=result[at])
        return result

    def total(self, values: np.ndarray) -> Any:
        """numpy adds short rows slowly, and BLAS does not."""
        if values.ndim == 2 and len(values) > max(values.shape[1], 100):
            return np.ones(len(values)) @ values
        return np.add.reduce(values)

    def first_largest(self, values: np.ndarray) -> np.ndarray:
        """numpy's argmax takes short columns one at a time, where whole rows can be compared at once."""
        count = len(values)
        if count > 255 or values.size < 1024:
            return values.argmax(axis=0)
        countdown = np.arange(count - 1, -1, -1, dtype=np.uint8)[:, None]
        return count - 1 - np.maximum.reduce((values == np.maximum.reduce(values)).view(np.uint8) * countdown)

    def svd(self, columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        vectors, values, _, failed = lapack.dgesvd(columns, full_matrices=False)
        if failed > 0:
            raise np.linalg.LinAlgError("the singular values did not converge")
        return vectors, values

    def chi2_tail(self, value: Any, df: Any) -> Any:
        from scipy.special import chdtrc

        return chdtrc(df, np.maximum(value, 0))

    def f_tail(self, value: Any, df1: Any, df2: Any) -> Any:
        from scipy.special import fdtrc

        return fdtrc(df1, df2, np.maximum(value, 0))


FLOAT = Floats()
