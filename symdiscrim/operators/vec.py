"""The columns of a matrix, stacked."""

from __future__ import annotations

from .. import arithmetic as ar
from ..arithmetic import TooLarge, Value
from ..budget import Budget
from ..terms import ONE, Term, build
from ..terms.build import mul, trace, transpose
from .kronecker import KRONECKER
from .record import (
    Axiom,
    Instance,
    Operator,
    chain,
    eq,
    need,
)


def _value(budget: Budget, a: Value) -> Value:
    items = ar.as_matrix(a).transpose().entries()
    if len(items) > ar.MAX_ORDER:
        raise TooLarge(f"a matrix has more than {ar.MAX_ORDER} rows or columns")
    return ar.matrix(len(items), 1, items)


def vec_column(v: Term) -> Instance:
    """vec v = v for a column v."""
    need(v.shape[1] is ONE)
    return [eq(VEC(v), v)]


def vec_product(a: Term, x: Term, b: Term) -> Instance:
    """vec(AXB) = (Bᵀ ⊗ A) vec X."""
    return [eq(VEC(chain(a, x, b)), chain(KRONECKER(transpose(b), a), VEC(x)))]


def vec_inner(a: Term, b: Term) -> Instance:
    """(vec A)ᵀ vec B = tr(AᵀB)."""
    need(a.shape == b.shape)
    return [eq(chain(transpose(VEC(a)), VEC(b)), trace(chain(transpose(a), b)))]


VEC = Operator(
    "vec",
    r"\operatorname{vec}(#)",
    value=_value,
    shape=lambda a: (build.size(mul(*a.shape)), ONE),
    words=("vec",),
    multilinear=True,
    axioms=(Axiom(vec_column), Axiom(vec_product), Axiom(vec_inner)),
)
