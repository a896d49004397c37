"""The adjugate: the transposed matrix of cofactors."""

from __future__ import annotations

from .. import arithmetic as ar
from ..arithmetic import Value
from ..budget import Budget
from ..terms import Shape, Term
from ..terms.build import det, identity, mul, transpose
from .record import (
    Axiom,
    Instance,
    Operator,
    chain,
    eq,
    is_square,
    need,
)


def _value(budget: Budget, a: Value) -> Value:
    """By Cayley and Hamilton it is ± a polynomial in A: the characteristic one, less its constant, over x."""
    a = ar.as_matrix(a)
    budget.spend(a.nrows() ** 2)
    unit = ar.identity(a.nrows())
    total = unit * 0
    for coefficient in reversed(a.charpoly().coeffs()[1:]):
        total = ar.times(total, a) + ar.times(coefficient, unit)
    return total * (-1) ** (a.nrows() - 1)


def _shape(a: Term) -> Shape:
    need(is_square(a), "an adjugate needs a square matrix, not {}", a)
    return a.shape


def adjugate(a: Term) -> Instance:
    """A adj A = det A · I."""
    return [eq(mul(a, ADJUGATE(a)), mul(det(a), identity(a.shape[0])))]


def adjugate_product(a: Term, b: Term) -> Instance:
    """adj(AB) = adj B · adj A."""
    return [eq(ADJUGATE(chain(a, b)), chain(ADJUGATE(b), ADJUGATE(a)))]


ADJUGATE: Operator = Operator(
    "adjugate",
    r"\operatorname{adj}(#)",
    value=_value,
    shape=_shape,
    words=("adj", "Adj"),
    transposed=lambda a: ADJUGATE(transpose(a)),
    axioms=(Axiom(adjugate), Axiom(adjugate_product)),
)
