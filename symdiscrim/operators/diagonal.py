"""The diagonal of a square matrix, as a column."""

from __future__ import annotations

from .. import arithmetic as ar
from ..arithmetic import Value
from ..budget import Budget
from ..terms import ONE, Shape, Term
from .record import (
    Axiom,
    Instance,
    Operator,
    entry,
    eq,
    is_square,
    need,
)


def _value(budget: Budget, a: Value) -> Value:
    a = ar.as_matrix(a)
    return ar.matrix(a.nrows(), 1, [a[k, k] for k in range(a.nrows())])


def _shape(a: Term) -> Shape:
    need(is_square(a), "diag needs a column or a square matrix, not {}", a)
    return a.shape[0], ONE


def diagonal_of(a: Term, k: Term) -> Instance:
    """diag(A)ₖ = Aₖₖ."""
    return [eq(entry(DIAGONAL(a), k), entry(a, k, k))]


DIAGONAL = Operator(
    "diagonal",
    r"\operatorname{diag}(#)",
    value=_value,
    shape=_shape,
    words=("diag",),
    sympy="DiagonalOf",
    multilinear=True,
    axioms=(Axiom(diagonal_of, whole=True),),
)
