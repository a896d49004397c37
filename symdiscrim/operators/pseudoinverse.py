"""The Moore–Penrose inverse."""

from __future__ import annotations

from flint import fmpq_mat

from .. import arithmetic as ar
from ..arithmetic import Value
from ..budget import Budget
from ..terms import Op, Term, build
from ..terms.build import transpose
from .record import (
    Axiom,
    Instance,
    Operator,
    chain,
    eq,
    is_symmetric,
)


def _value(budget: Budget, a: Value) -> Value:
    """With A = CR of full ranks, it is Rᵀ(CᵀARᵀ)⁻¹Cᵀ. Any bases of the column and row spaces do for C and R."""
    a = ar.as_matrix(a)
    budget.spend(a.nrows() * a.ncols())
    turned = a.transpose()
    if not ar.is_rational(a):  # only a full rank can be certain
        return ar.inverse(turned * a) * turned if a.nrows() >= a.ncols() else turned * ar.inverse(a * turned)
    if not a:
        return turned
    rows, columns = (fmpq_mat([row for row in item.rref()[0].tolist() if any(row)]) for item in (a, turned))
    return rows.transpose() * ar.inverse(columns * a * rows.transpose()) * columns


def penrose(a: Term, g: Term) -> Instance:
    """The four equations that make G the pseudo-inverse of A."""
    return [eq(chain(a, g, a), a), eq(chain(g, a, g), g), is_symmetric(chain(a, g)), is_symmetric(chain(g, a))]


def pseudoinverse(a: Term) -> Instance:
    """AA⁺A = A and A⁺AA⁺ = A⁺, and AA⁺ and A⁺A are symmetric."""
    return [build.connective(Op.AND, *penrose(a, PSEUDOINVERSE(a)))]


def pseudoinverse_unique(a: Term, g: Term) -> Instance:
    """A⁺ is the only matrix with those four properties."""
    return [*penrose(a, g), eq(PSEUDOINVERSE(a), g)]


PSEUDOINVERSE: Operator = Operator(
    "pseudoinverse",
    "#^{+}",
    value=_value,
    shape=lambda a: (a.shape[1], a.shape[0]),
    words=("pinv",),
    transposed=lambda a: PSEUDOINVERSE(transpose(a)),
    axioms=(Axiom(pseudoinverse), Axiom(pseudoinverse_unique)),
)
