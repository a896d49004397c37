"""The diagonal matrix with the entries of a column."""

from __future__ import annotations

from flint import fmpq

from .. import arithmetic as ar
from ..arithmetic import Value
from ..budget import Budget
from ..terms import ONE, Shape, Term, build
from ..terms.build import mul
from .record import (
    Axiom,
    Instance,
    Operator,
    entry,
    eq,
    need,
)


def _value(budget: Budget, v: Value) -> Value:
    items = ar.entries(v)
    places = range(len(items))
    return ar.matrix(len(items), len(items), [items[i] if i == j else fmpq(0) for i in places for j in places])


def _shape(v: Term) -> Shape:
    need(v.shape[1] is ONE, "diag needs a column or a square matrix, not {}", v)
    return v.shape[0], v.shape[0]


def diag_column(v: Term, k: Term) -> Instance:
    """diag(v) eₖ = vₖ eₖ."""
    unit = build.unit(v.shape[0], k)
    return [eq(mul(DIAG(v), unit), mul(entry(v, k), unit))]


DIAG: Operator = Operator(
    "diag",
    r"\operatorname{diag}(#)",
    value=_value,
    shape=_shape,
    words=("diag", "Diag"),
    sympy="DiagMatrix",
    multilinear=True,
    transposed=lambda v: DIAG(v),
    axioms=(Axiom(diag_column, whole=True),),
)
