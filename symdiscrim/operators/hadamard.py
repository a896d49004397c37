"""The entrywise product."""

from __future__ import annotations

from .. import arithmetic as ar
from ..arithmetic import Value
from ..budget import Budget
from ..terms import Shape, Term
from ..terms.build import mul, transpose
from .record import (
    Axiom,
    Instance,
    Operator,
    entry,
    eq,
    need,
    nonneg,
    positive,
)


def _value(budget: Budget, a: Value, b: Value) -> Value:
    a = ar.as_matrix(a)
    items = [x * y for x, y in zip(ar.entries(a), ar.entries(b), strict=True)]
    return ar.bounded(ar.matrix(a.nrows(), a.ncols(), items))


def _shape(a: Term, b: Term) -> Shape:
    need(a.shape == b.shape, "an entrywise product needs one shape, not {} and {}", a, b)
    return a.shape


def hadamard_entry(a: Term, b: Term, j: Term, k: Term) -> Instance:
    """(A ∘ B)ⱼₖ = Aⱼₖ Bⱼₖ."""
    return [eq(entry(HADAMARD(a, b), j, k), mul(entry(a, j, k), entry(b, j, k)))]


def schur_product(a: Term, b: Term) -> Instance:
    """If A ⪰ 0 and B ⪰ 0, then A ∘ B ⪰ 0."""
    return [nonneg(a), nonneg(b), nonneg(HADAMARD(a, b))]


def schur_product_strict(a: Term, b: Term) -> Instance:
    """If A ≻ 0 and B ≻ 0, then A ∘ B ≻ 0."""
    return [positive(a), positive(b), positive(HADAMARD(a, b))]


HADAMARD: Operator = Operator(
    "hadamard",
    r"# \circ #",
    value=_value,
    shape=_shape,
    sympy="HadamardProduct",
    multilinear=True,
    transposed=lambda a, b: HADAMARD(transpose(a), transpose(b)),
    axioms=(Axiom(hadamard_entry, whole=True), Axiom(schur_product), Axiom(schur_product_strict)),
)
