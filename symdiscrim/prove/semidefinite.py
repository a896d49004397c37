"""Rational psd solutions of linear equations: found in floating point, then rounded and made exact."""

from __future__ import annotations

import itertools
from collections.abc import Hashable, Mapping
from fractions import Fraction
from typing import TYPE_CHECKING

from flint import fmpq, fmpq_mat

from ..budget import Budget

if TYPE_CHECKING:
    import numpy as np

Vector = Mapping[Hashable, fmpq]
Table = list[list[Vector]]  # for one block, the vector that each entry of the unknown matrix is a multiple of
Square = tuple[fmpq, list[fmpq]]  # a weight, and the coefficients of the block's basis

ITERATIONS = 60


def _squares(matrix: list[list[fmpq]]) -> list[Square] | None:
    """The LDLᵀ factors, if the matrix is psd."""
    rows, found = [row[:] for row in matrix], []
    for k in range(len(rows)):
        pivot, line = rows[k][k], rows[k][:]
        if pivot < 0 or (pivot == 0 and any(x != 0 for x in line)):
            return None
        if pivot != 0:
            found.append((pivot, [x / pivot for x in line]))
            rows = [[x - row[k] * y / pivot for x, y in zip(row, line, strict=True)] for row in rows]
    return found


class _System:
    """Independent equations in the entries on and above the diagonals."""

    def __init__(self, tables: list[Table], target: Vector) -> None:
        self.sizes = [len(table) for table in tables]
        self.places = [(b, i, j) for b, size in enumerate(self.sizes) for i in range(size) for j in range(i, size)]
        keys = list({key: 0 for vector in [target, *[tables[b][i][j] for b, i, j in self.places]] for key in vector})
        rows = [
            [tables[b][i][j].get(key, 0) * (2 - (i == j)) for b, i, j in self.places] + [target.get(key, 0)]
            for key in keys
        ]
        echelon, rank = fmpq_mat(rows).rref()
        self.rows = echelon.tolist()[:rank]
        self.solvable = bool(self.rows) and any(x != 0 for x in self.rows[-1][:-1])

    def nearest(self, start: list[fmpq]) -> list[list[Square]] | None:
        """The squares of the solution nearest to `start`, if it is psd."""
        a, b, x = (
            fmpq_mat([row[:-1] for row in self.rows]),
            fmpq_mat([row[-1:] for row in self.rows]),
            fmpq_mat([[v] for v in start]),
        )
        values = (x + a.transpose() * (a * a.transpose()).solve(b - a * x)).entries()
        matrices = [[[fmpq(0)] * size for _ in range(size)] for size in self.sizes]
        for (block, i, j), value in zip(self.places, values, strict=True):
            matrices[block][i][j] = matrices[block][j][i] = value
        found = [_squares(matrix) for matrix in matrices]
        return None if None in found else [squares or [] for squares in found]

    def interior(self, budget: Budget) -> list[np.ndarray] | None:
        """A solution of the largest rank, by a primal-dual interior point method."""
        import numpy as np

        offsets, n, m = np.cumsum([0, *self.sizes]), sum(self.sizes), len(self.rows)
        numbers, a = np.array([[float(x) for x in row] for row in self.rows]), np.zeros((m, n, n))
        numbers /= np.abs(numbers[:, :-1]).max(axis=1, keepdims=True)
        for column, (block, i, j) in enumerate(self.places):
            a[:, offsets[block] + i, offsets[block] + j] += numbers[:, column] / 2
            a[:, offsets[block] + j, offsets[block] + i] += numbers[:, column] / 2
        flat, b = a.reshape(m, -1), numbers[:, -1]
        x, z, y = np.eye(n) * (1 + np.abs(b).max()), np.eye(n), np.zeros(m)

        def stride(point: np.ndarray, direction: np.ndarray) -> float:
            root = np.linalg.inv(np.linalg.cholesky(point))
            return min(1.0, 0.9 / max(1e-12, -np.linalg.eigvalsh(root @ direction @ root.T)[0]))

        for _ in range(ITERATIONS):
            budget.spend(10 + m * n * n // 4000)
            gap, slack, mean = b - flat @ x.ravel(), -z - (y @ flat).reshape(n, n), float(np.vdot(x, z)) / n
            if (mean < 1e-11 and np.abs(gap).max() < 1e-8) or b @ y > 1e6:
                break
            try:
                inverse = np.linalg.inv(z)
                aim = 0.2 * mean * inverse - x - x @ slack @ inverse
                dy = np.linalg.solve(flat @ (x @ a @ inverse).reshape(m, -1).T, gap - flat @ aim.ravel())
                dz = slack - (dy @ flat).reshape(n, n)
                dx = 0.2 * mean * inverse - x - x @ dz @ inverse
                dx = (dx + dx.T) / 2
                primal, dual = stride(x, dx), stride(z, dz)
            except np.linalg.LinAlgError:
                break
            x, z, y = x + primal * dx, z + dual * dz, y + dual * dy
        if not np.abs(b - flat @ x.ravel()).max() < 1e-4:
            return None
        return [x[start:end, start:end] for start, end in itertools.pairwise(offsets)]


def _rounded(value: float, denominator: int) -> fmpq:
    return fmpq(*Fraction(value).limit_denominator(denominator).as_integer_ratio())


def _range(matrix: np.ndarray, floor: float) -> list[list[fmpq]]:
    """A basis of small fractions for the range of a matrix that is nearly singular."""
    import numpy as np

    values, vectors = np.linalg.eigh(matrix)
    rows = vectors[:, values > floor].T.copy()
    for k in range(len(rows)):
        column = int(np.abs(rows[k]).argmax())
        rows[k] /= rows[k, column]
        rows -= np.outer(rows[:, column] * (np.arange(len(rows)) != k), rows[k])
    return [[_rounded(x, 24) for x in row] for row in rows]


def _restricted(table: Table, basis: list[list[fmpq]]) -> Table:
    def entry(u: list[fmpq], v: list[fmpq]) -> Vector:
        total: dict[Hashable, fmpq] = {}
        for i, j in [(i, j) for i, x in enumerate(u) if x != 0 for j, y in enumerate(v) if y != 0]:
            for key, value in table[i][j].items():
                total[key] = total.get(key, 0) + u[i] * v[j] * value
        return total

    return [[entry(u, v) for v in basis] for u in basis]


def solve(tables: list[Table], target: Vector, budget: Budget, rounds: int = 3) -> list[list[Square]] | None:
    """For each block, weighted squares; the vectors that they stand for add up to the target."""
    system = _System(tables, target)
    if not (system.solvable and system.places):
        return None
    if exact := system.nearest([fmpq(0)] * len(system.places)):
        return exact
    if not rounds or len(system.rows) == len(system.places) or not (blocks := system.interior(budget)):
        return None
    for denominator in (6, 1000):
        if exact := system.nearest([_rounded(blocks[b][i, j], denominator) for b, i, j in system.places]):
            return exact
    # A tight inequality has only singular solutions, so the search is repeated within their range.
    floor = 1e-4 * min(1.0, max(float(block.max()) for block in blocks if block.size))
    bases = [_range(block, floor) if block.size else [] for block in blocks]
    if [len(basis) for basis in bases] == system.sizes:
        return None
    inner = solve(
        [_restricted(table, basis) for table, basis in zip(tables, bases, strict=True)], target, budget, rounds - 1
    )
    return inner and [
        [(weight, (fmpq_mat([row]) * fmpq_mat(basis)).entries()) for weight, row in squares]
        for squares, basis in zip(inner, bases, strict=True)
    ]
