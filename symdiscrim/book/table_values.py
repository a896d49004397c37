"""The values that a table gives to the standard notation: exact ones, and narrow balls for the eigenvectors."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from typing import Any

import mpmath
from flint import arb, arb_mat, fmpq, fmpq_mat

from ..budget import Budget
from ..exact import Evaluator, Member, Point, Value
from ..formulas import bayes, canonical, scatter
from ..language import read_term
from ..terms import Context, Term
from .authoring import Setting
from .settings import read_setting

_DIGITS = 80
_RADIUS = "1e-45"  # relative, of a ball. A value whose ball holds zero is shown as zero

_NOTATION = Setting(
    [
        r"take n = \sum_{g=1}^G n_g",
        r"take \pi_g = \hat{\pi}_g",
        "let C, K: invertible(p)",  # all eigenvectors, with C^T W C = I; and a triangle with K^T K = W
        "let V: matrix(p, s)",  # the eigenvectors whose eigenvalues are positive
        "let E: matrix(p, q)",  # picks all variables but the last
        r"let \lambda_k: real for k in 1..p",
        r"define b_k = C \mathbf{e}_k^{(p)}",
        r"define e = \mathbf{e}_p^{(p)}",
        r"define H = \sum_{g=1}^G \sqrt{n_g} (m_g - \bar{x}) (\mathbf{e}_g^{(G)})^T",
        r"define w = \sum_{g=1}^G \sqrt{n_g / n} \mathbf{e}_g^{(G)}",
        "define d = m_1 - m_2",
        r"define b = \sqrt{n - G} b_1",
        r"define \lambda = \lambda_1",
    ],
    about=[
        scatter.group_mean,
        scatter.group_share,
        scatter.group_scatter,
        scatter.within,
        scatter.between,
        scatter.total_scatter,
        scatter.pooled_covariance,
        scatter.group_covariance,
        canonical.centre,
        bayes.linear_discriminant,
    ],
)


@cache
def _notation() -> Context:
    return read_setting(_NOTATION)


class TableValues:
    """Use it under `exact.statements.precision`, since the balls are far narrower than a float."""

    def __init__(self, groups: Sequence[Sequence[Sequence[Fraction]]]) -> None:
        order = len(groups[0][0])
        values: dict[Member, Value] = {("p", ()): fmpq(order), ("G", ()): fmpq(len(groups)), ("q", ()): fmpq(order - 1)}
        for g, rows in enumerate(groups, start=1):
            values["n_{#}", (g,)] = fmpq(len(rows))
            for i, row in enumerate(rows, start=1):
                values["x_{#,#}", (g, i)] = fmpq_mat(order, 1, [fmpq(*item.as_integer_ratio()) for item in row])
        values["x", ()] = values["x_{#,#}", (1, 1)]
        if order > 1:
            values["E", ()] = fmpq_mat([[int(row == column) for column in range(order - 1)] for row in range(order)])
        self._evaluator = Evaluator(Point(values), _notation(), Budget())
        self._evaluator.values.update(self._spectrum(order))

    def value(self, expression: str, indices: dict[Term, int]) -> Value:
        """Raises NotationError if the table knows no such name, and Undefined if it has no value here."""
        # Under a sum, a letter is read as an index wherever it stands.
        sums = "".join(rf"\sum_{{{index.data}=1}}^{{1}} " for index in indices)
        term = read_term(f"{sums}({expression})", _notation())
        for _ in indices:
            term = term.args[3]
        return self._evaluator.value(term, indices)

    def _spectrum(self, order: int) -> dict[Member, Value]:
        within, between, first = (self.value(name, {}) for name in ("W", "B", r"m_1 - \bar{x}"))
        if within.det() == 0:
            return {}
        rank = between.rank()
        arithmetic = mpmath.mp.clone()
        arithmetic.dps = _DIGITS

        def rounded(matrix: Any) -> Any:
            return arithmetic.matrix(
                [[arithmetic.mpf(int(item.p)) / int(item.q) for item in row] for row in matrix.tolist()]
            )

        # With unit diagonal, the factorisation does not depend on the variables' units.
        scale = arithmetic.diag([1 / arithmetic.sqrt(rounded(within)[j, j]) for j in range(order)])
        lower = arithmetic.cholesky(scale * rounded(within) * scale)
        whitening = scale * (lower**-1).T
        roots, vectors = arithmetic.eigsy(-whitening.T * rounded(between) * whitening)
        vectors = whitening * vectors
        # As in the analysis, the first group lies on the negative side.
        vectors *= arithmetic.diag([-1 if side > 0 else 1 for side in vectors.T * rounded(first)])
        factor = lower.T * arithmetic.diag([1 / scale[j, j] for j in range(order)])
        found: dict[Member, Value] = {("C", ()): _balls(vectors), ("K", ()): _balls(factor)}
        if rank:
            found |= {("s", ()): fmpq(rank), ("V", ()): _balls(vectors[:, :rank])}
        return found | {(r"\lambda_{#}", (k + 1,)): _ball(-roots[k]) if k < rank else fmpq(0) for k in range(order)}


def _ball(number: Any) -> Value:
    return arb(str(number)) * arb("1", _RADIUS)


def _balls(matrix: Any) -> Value:
    return arb_mat([[_ball(item) for item in row] for row in matrix.tolist()])
