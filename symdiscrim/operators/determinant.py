"""The determinant."""

from __future__ import annotations

from .. import arithmetic as ar
from ..terms import ONE, Op, Range, Term, build
from ..terms.build import add, det, identity, inverse, mul, power, sub, trace
from .record import Axiom, Instance, Operator, eq, need, nonneg, parts_of, positive, zero


def det_product(a: Term, b: Term) -> Instance:
    """det(AB) = det A · det B for square A and B."""
    need(a.shape == b.shape)
    return [eq(det(mul(a, b)), mul(det(a), det(b)))]


def sylvester(c: Term, u: Term, v: Term) -> Instance:
    """det(cI + UV) = cᵐ⁻ⁿ det(cI + VU) for U of shape m × n."""
    need(c.is_scalar and u.shape == v.shape[::-1])
    large, small = (det(add(mul(c, identity(a.shape[0])), mul(a, b))) for a, b in ((u, v), (v, u)))
    return [eq(large, mul(power(c, sub(*u.shape)), small))]


def det_triangular(term: Term) -> Instance:
    """The determinant of a block triangular matrix is the product of those on its diagonal."""
    parts_of(term, Op.BLOCK)
    rows = build.block_rows(term)
    need(len(rows) == len(rows[0]))
    return [
        *[zero(x) for i, row in enumerate(rows) for x in row[:i]],
        eq(det(term), mul(*[det(row[i]) for i, row in enumerate(rows)])),
    ]


def det_over_range(term: Term) -> Instance:
    """det ∏ Aⱼ = ∏ det Aⱼ."""
    index, low, high, body = parts_of(term, Op.PRODUCT)
    return [eq(det(term), build.product(index, low, high, det(body)))]


def det_diagonal(j: Range, a: Term, entry: Term) -> Instance:
    """If A eⱼ = cⱼ eⱼ for every j, then det A = ∏ cⱼ."""
    need(j.low is ONE and j.high is a.shape[0])
    unit = build.unit(j.high, j.value)
    return [eq(mul(a, unit), mul(entry, unit)), eq(det(a), build.product(*j, entry))]


def det_nonneg(a: Term) -> Instance:
    """If A ⪰ 0, then det A ≥ 0."""
    return [nonneg(a), nonneg(det(a))]


def det_positive(a: Term) -> Instance:
    """If A ≻ 0, then det A > 0."""
    return [positive(a), positive(det(a))]


DETERMINANT = Operator(
    "det",
    r"\det(#)",
    value=lambda budget, a: ar.determinant(ar.as_matrix(a)),
    op=Op.DET,
    sympy="Determinant",
    value_differential=lambda term, d: mul(term, trace(mul(inverse(term.args[0]), d(term.args[0])))),
    axioms=(
        Axiom(det_product),
        Axiom(sylvester),
        Axiom(det_triangular),
        Axiom(det_over_range),
        Axiom(det_diagonal, over=True),
        Axiom(det_nonneg),
        Axiom(det_positive),
    ),
    differential=lambda term, d: mul(term, trace(mul(inverse(term.args[0]), d(term.args[0])))),
)
