"""The Kronecker product."""

from __future__ import annotations

from .. import arithmetic as ar
from ..arithmetic import TooLarge, Value
from ..budget import Budget
from ..terms import ONE, Op, Range, Shape, Term, build
from ..terms.build import add, det, identity, mul, power, sub, trace, transpose
from .record import (
    Axiom,
    Instance,
    Operator,
    chain,
    eq,
    need,
    nonneg,
    parts_of,
    zero,
)


def _value(budget: Budget, a: Value, b: Value) -> Value:
    a, b = ar.as_matrix(a), ar.as_matrix(b)
    rows, columns = a.nrows() * b.nrows(), a.ncols() * b.ncols()
    if max(rows, columns) > ar.MAX_ORDER:
        raise TooLarge(f"a matrix has more than {ar.MAX_ORDER} rows or columns")
    budget.spend(rows * columns // 8)
    items = [x * y for outer in a.tolist() for inner in b.tolist() for x in outer for y in inner]
    return ar.bounded(ar.matrix(rows, columns, items))


def _shape(a: Term, b: Term) -> Shape:
    return build.size(mul(a.shape[0], b.shape[0])), build.size(mul(a.shape[1], b.shape[1]))


def kronecker_scalar(a: Term, b: Term) -> Instance:
    """A ⊗ B = AB if one of them is a scalar."""
    need(a.is_scalar or b.is_scalar)
    return [eq(KRONECKER(a, b), mul(a, b))]


def kronecker_identity(a: Term, b: Term) -> Instance:
    """I ⊗ I = I."""
    need(all(item.op is Op.IDENTITY for item in (a, b)))
    return [eq(KRONECKER(a, b), identity(KRONECKER(a, b).shape[0]))]


def kronecker_units(a: Term, b: Term) -> Instance:
    """eⱼ ⊗ eₖ is unit vector (j − 1) n + k, where eₖ has length n."""
    (_, j), (n, k) = parts_of(a, Op.UNIT), parts_of(b, Op.UNIT)
    return [eq(KRONECKER(a, b), build.unit(KRONECKER(a, b).shape[0], add(mul(sub(j, ONE), n), k)))]


def kronecker_associates(a: Term, b: Term, c: Term) -> Instance:
    """(A ⊗ B) ⊗ C = A ⊗ (B ⊗ C)."""
    return [eq(KRONECKER(KRONECKER(a, b), c), KRONECKER(a, KRONECKER(b, c)))]


def kronecker_mixed(a: Term, b: Term, c: Term, d: Term) -> Instance:
    """(A ⊗ B)(C ⊗ D) = AC ⊗ BD."""
    return [eq(chain(KRONECKER(a, b), KRONECKER(c, d)), KRONECKER(chain(a, c), chain(b, d)))]


def kronecker_columns(j: Range, a: Term, unit: Term) -> Instance:
    """If A (eⱼ ⊗ I) = 0 for every j, then A = 0."""
    need(j.low is ONE and unit.op is Op.IDENTITY and j.value not in unit.free_indices)
    return [zero(chain(a, KRONECKER(build.unit(j.high, j.value), unit))), zero(a)]


def kronecker_trace(a: Term, b: Term) -> Instance:
    """tr(A ⊗ B) = tr A · tr B."""
    return [eq(trace(KRONECKER(a, b)), mul(trace(a), trace(b)))]


def kronecker_det(a: Term, b: Term) -> Instance:
    """det(A ⊗ B) = (det A)ⁿ (det B)ᵐ for A of order m and B of order n."""
    return [eq(det(KRONECKER(a, b)), mul(power(det(a), b.shape[0]), power(det(b), a.shape[0])))]


def kronecker_nonneg(a: Term, b: Term) -> Instance:
    """If A ⪰ 0 and B ⪰ 0, then A ⊗ B ⪰ 0."""
    return [nonneg(a), nonneg(b), nonneg(KRONECKER(a, b))]


KRONECKER: Operator = Operator(
    "kronecker",
    r"# \otimes #",
    value=_value,
    shape=_shape,
    sympy="KroneckerProduct",
    multilinear=True,
    transposed=lambda a, b: KRONECKER(transpose(a), transpose(b)),
    axioms=(
        Axiom(kronecker_scalar),
        Axiom(kronecker_identity),
        Axiom(kronecker_units),
        Axiom(kronecker_associates),
        Axiom(kronecker_mixed),
        Axiom(kronecker_columns, over=True),
        Axiom(kronecker_trace),
        Axiom(kronecker_det),
        Axiom(kronecker_nonneg),
    ),
)
