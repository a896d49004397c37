"""The axioms. Each takes terms and gives its premises, then its conclusion; all must be defined.

The order signs are those of Loewner, and include scalars as 1 × 1 matrices. In an axiom `over` a range, which is
never empty, the premises hold for every value of the index.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from ..terms import ONE, Op, Range, Term, build, substitute
from ..terms.build import add, det, exp, identity, log, mul, power, relation, sqrt, sub, trace, transpose
from .statements import against_zero, within
from .words import Rejected, delta

Instance = list[Term]


class Axiom(NamedTuple):
    make: Callable[..., Instance]
    over: bool  # whether its first argument is a Range
    diagonal: bool  # whether its matrices must be declared diagonal
    whole: bool  # whether its last argument must be a whole number


AXIOMS: dict[str, Axiom] = {}


def axiom(over: bool = False, diagonal: bool = False, whole: bool = False) -> Callable[[Callable[..., Instance]], None]:
    def register(make: Callable[..., Instance]) -> None:
        AXIOMS[make.__name__] = Axiom(make, over, diagonal, whole)

    return register


def eq(a: Term, b: Term) -> Term:
    return relation(Op.EQ, a, b)


def zero(a: Term) -> Term:
    return against_zero(Op.EQ, a)


def nonzero(a: Term) -> Term:
    return against_zero(Op.NE, a)


def nonneg(a: Term) -> Term:
    return against_zero(Op.SUCCEQ, a)


def positive(a: Term) -> Term:
    return against_zero(Op.SUCC, a)


def _need(holds: bool) -> None:
    if not holds:
        raise Rejected("the axiom does not take these terms")


def _parts(term: Term, op: Op) -> tuple[Term, ...]:
    _need(term.op is op)
    return term.args


@axiom()
def inverse(a: Term) -> Instance:
    """A A⁻¹ = I."""
    return [eq(mul(a, build.inverse(a)), identity(a.shape[0]))]


@axiom()
def det_product(a: Term, b: Term) -> Instance:
    """det(AB) = det A · det B for square A and B."""
    _need(a.shape == b.shape)
    return [eq(det(mul(a, b)), mul(det(a), det(b)))]


@axiom()
def sylvester(c: Term, u: Term, v: Term) -> Instance:
    """det(cI + UV) = cᵐ⁻ⁿ det(cI + VU) for U of shape m × n."""
    _need(c.is_scalar and u.shape == v.shape[::-1])
    large, small = (det(add(mul(c, identity(a.shape[0])), mul(a, b))) for a, b in ((u, v), (v, u)))
    return [eq(large, mul(power(c, sub(*u.shape)), small))]


@axiom()
def det_triangular(term: Term) -> Instance:
    """The determinant of a block triangular matrix is the product of those on its diagonal."""
    _parts(term, Op.BLOCK)
    rows = build.block_rows(term)
    _need(len(rows) == len(rows[0]))
    return [
        *[zero(x) for i, row in enumerate(rows) for x in row[:i]],
        eq(det(term), mul(*[det(row[i]) for i, row in enumerate(rows)])),
    ]


@axiom()
def det_over_range(term: Term) -> Instance:
    """det ∏ Aⱼ = ∏ det Aⱼ."""
    index, low, high, body = _parts(term, Op.PRODUCT)
    return [eq(det(term), build.product(index, low, high, det(body)))]


@axiom(over=True)
def det_diagonal(j: Range, a: Term, entry: Term) -> Instance:
    """If A eⱼ = cⱼ eⱼ for every j, then det A = ∏ cⱼ."""
    _need(j.low is ONE and j.high is a.shape[0])
    unit = build.unit(j.high, j.value)
    return [eq(mul(a, unit), mul(entry, unit)), eq(det(a), build.product(*j, entry))]


@axiom(diagonal=True, whole=True)
def diagonal_entry(d: Term, position: Term) -> Instance:
    """D eⱼ = Dⱼⱼ eⱼ for diagonal D."""
    unit = build.unit(d.shape[0], position)
    return [eq(mul(d, unit), mul(mul(transpose(unit), d, unit), unit))]


@axiom(diagonal=True)
def diagonal_commute(a: Term, b: Term) -> Instance:
    """Diagonal matrices commute."""
    return [eq(mul(a, b), mul(b, a))]


@axiom()
def root(term: Term) -> Instance:
    """(a^(1/n))ⁿ = a."""
    base, exponent = _parts(term, Op.POWER)
    _need(exponent.op is Op.NUMBER and exponent.data.numerator == 1)
    return [eq(power(term, build.number(exponent.data.denominator)), base)]


@axiom()
def root_nonneg(a: Term) -> Instance:
    """A^(1/2) ⪰ 0."""
    return [nonneg(sqrt(a))]


@axiom()
def root_unique(r: Term) -> Instance:
    """If R ⪰ 0, then (RR)^(1/2) = R."""
    return [nonneg(r), eq(sqrt(mul(r, r)), r)]


@axiom()
def root_commutes(a: Term, x: Term, b: Term) -> Instance:
    """If AX = XB, then A^(1/2) X = X B^(1/2)."""
    return [eq(mul(a, x), mul(x, b)), eq(mul(sqrt(a), x), mul(x, sqrt(b)))]


@axiom()
def root_monotone(a: Term, b: Term) -> Instance:
    """If A ⪰ 0, B is symmetric and A² ⪰ B², then A ⪰ B (Loewner)."""
    return [nonneg(a), eq(b, transpose(b)), nonneg(sub(mul(a, a), mul(b, b))), nonneg(sub(a, b))]


@axiom()
def log_product(a: Term, b: Term) -> Instance:
    """log(ab) = log a + log b."""
    return [eq(log(mul(a, b)), add(log(a), log(b)))]


@axiom()
def exp_sum(a: Term, b: Term) -> Instance:
    """exp(a + b) = exp a · exp b."""
    return [eq(exp(add(a, b)), mul(exp(a), exp(b)))]


@axiom()
def power_of_positive(a: Term, k: Term) -> Instance:
    """aᵏ = exp(k log a)."""
    return [eq(power(a, k), exp(mul(k, log(a))))]


@axiom()
def power_of_zero(k: Term) -> Instance:
    """0ᵏ = 0 if k > 0."""
    return [positive(k), zero(power(build.number(0), k))]


@axiom()
def power_sum(a: Term, j: Term, k: Term) -> Instance:
    """Aʲ⁺ᵏ = Aʲ Aᵏ."""
    return [eq(power(a, add(j, k)), mul(power(a, j), power(a, k)))]


@axiom()
def det_power(a: Term, k: Term) -> Instance:
    """det(Aᵏ) = (det A)ᵏ."""
    return [eq(det(power(a, k)), power(det(a), k))]


@axiom()
def power_product(a: Term, b: Term, k: Term) -> Instance:
    """(ab)ᵏ = aᵏ bᵏ for scalars."""
    _need(a.is_scalar and b.is_scalar)
    return [eq(power(mul(a, b), k), mul(power(a, k), power(b, k)))]


@axiom()
def tangent(a: Term) -> Instance:
    """log a ≤ a − 1."""
    return [nonneg(sub(sub(a, ONE), log(a)))]


@axiom()
def tangent_strict(a: Term) -> Instance:
    """log a < a − 1 unless a = 1."""
    return [nonzero(sub(a, ONE)), positive(sub(sub(a, ONE), log(a)))]


@axiom(whole=True)
def whole_number(a: Term) -> Instance:
    """A whole number above 0 is at least 1."""
    return [positive(a), nonneg(sub(a, ONE))]


@axiom()
def add_nonneg(a: Term, b: Term) -> Instance:
    """If A ⪰ 0 and B ⪰ 0, then A + B ⪰ 0."""
    return [nonneg(a), nonneg(b), nonneg(add(a, b))]


@axiom()
def add_positive(a: Term, b: Term) -> Instance:
    """If A ≻ 0 and B ⪰ 0, then A + B ≻ 0."""
    return [positive(a), nonneg(b), positive(add(a, b))]


@axiom()
def add_zero(a: Term, b: Term) -> Instance:
    """If A ≠ 0 and B = 0, then A + B ≠ 0."""
    return [nonzero(a), zero(b), nonzero(add(a, b))]


@axiom()
def scale(c: Term, a: Term) -> Instance:
    """If c ≥ 0 and A ⪰ 0, then cA ⪰ 0."""
    _need(c.is_scalar)
    return [nonneg(c), nonneg(a), nonneg(mul(c, a))]


@axiom()
def scale_positive(c: Term, a: Term) -> Instance:
    """If c > 0 and A ≻ 0, then cA ≻ 0."""
    _need(c.is_scalar)
    return [positive(c), positive(a), positive(mul(c, a))]


@axiom()
def sandwich_positive(x: Term, a: Term, undo: Term) -> Instance:
    """If A ≻ 0 and YX = I for some Y, then XᵀAX ≻ 0."""
    _need(undo.shape == x.shape[::-1] and a.shape[1] is x.shape[0])
    return [positive(a), eq(mul(undo, x), identity(x.shape[1])), positive(mul(transpose(x), a, x))]


@axiom()
def sandwich(x: Term, a: Term) -> Instance:
    """If A ⪰ 0, then XᵀAX ⪰ 0."""
    return [nonneg(a), nonneg(mul(transpose(x), a, x))]


@axiom()
def square_positive(x: Term, a: Term) -> Instance:
    """If A ≻ 0 and X ≠ 0, then tr(XᵀAX) > 0."""
    return [positive(a), nonzero(x), positive(trace(mul(transpose(x), a, x)))]


@axiom()
def trace_product(a: Term, b: Term) -> Instance:
    """If A ⪰ 0 and B ⪰ 0, then tr(AB) ≥ 0."""
    return [nonneg(a), nonneg(b), nonneg(trace(mul(a, b)))]


@axiom()
def vanishing_trace(a: Term, b: Term) -> Instance:
    """If A ⪰ 0, B ⪰ 0 and tr(AB) = 0, then AB = 0."""
    return [nonneg(a), nonneg(b), zero(trace(mul(a, b))), zero(mul(a, b))]


@axiom()
def vanishing_square(x: Term, a: Term) -> Instance:
    """If A ⪰ 0 and tr(XᵀAX) = 0, then AX = 0."""
    return [nonneg(a), zero(trace(mul(transpose(x), a, x))), zero(mul(a, x))]


@axiom()
def symmetric(a: Term) -> Instance:
    """If A ⪰ 0, then A = Aᵀ."""
    return [nonneg(a), eq(a, transpose(a))]


@axiom()
def definite(a: Term) -> Instance:
    """If A ⪰ 0 and det A ≠ 0, then A ≻ 0."""
    return [nonneg(a), nonzero(det(a)), positive(a)]


@axiom()
def det_nonneg(a: Term) -> Instance:
    """If A ⪰ 0, then det A ≥ 0."""
    return [nonneg(a), nonneg(det(a))]


@axiom()
def det_positive(a: Term) -> Instance:
    """If A ≻ 0, then det A > 0."""
    return [positive(a), positive(det(a))]


@axiom(over=True)
def sum_equal(j: Range, a: Term, b: Term) -> Instance:
    """If aⱼ = bⱼ, then Σ aⱼ = Σ bⱼ."""
    return [eq(a, b), eq(build.summation(*j, a), build.summation(*j, b))]


@axiom(over=True)
def product_equal(j: Range, a: Term, b: Term) -> Instance:
    """If aⱼ = bⱼ, then ∏ aⱼ = ∏ bⱼ."""
    return [eq(a, b), eq(build.product(*j, a), build.product(*j, b))]


@axiom(over=True)
def sum_nonneg(j: Range, a: Term) -> Instance:
    """If Aⱼ ⪰ 0, then Σ Aⱼ ⪰ 0."""
    return [nonneg(a), nonneg(build.summation(*j, a))]


@axiom(over=True, whole=True)
def sum_dominates(j: Range, a: Term, k: Term) -> Instance:
    """If Aⱼ ⪰ 0, then Σ Aⱼ ⪰ Aₖ."""
    _need(j.value not in k.free_indices)
    return [
        nonneg(a),
        *within(Range(k, j.low, j.high)),
        nonneg(sub(build.summation(*j, a), substitute(a, {j.value: k}))),
    ]


@axiom(over=True)
def sum_positive(j: Range, a: Term) -> Instance:
    """If Aⱼ ≻ 0, then Σ Aⱼ ≻ 0."""
    return [positive(a), positive(build.summation(*j, a))]


@axiom(over=True)
def product_nonzero(j: Range, a: Term) -> Instance:
    """If the scalars aⱼ ≠ 0, then ∏ aⱼ ≠ 0."""
    _need(a.is_scalar)
    return [nonzero(a), nonzero(build.product(*j, a))]


@axiom(over=True)
def product_nonneg(j: Range, a: Term) -> Instance:
    """If the scalars aⱼ ≥ 0, then ∏ aⱼ ≥ 0."""
    _need(a.is_scalar)
    return [nonneg(a), nonneg(build.product(*j, a))]


@axiom(over=True)
def log_over_range(j: Range, a: Term) -> Instance:
    """If aⱼ > 0, then ∏ aⱼ = exp Σ log aⱼ."""
    return [positive(a), eq(build.product(*j, a), exp(build.summation(*j, log(a))))]


@axiom(over=True)
def weierstrass(j: Range, a: Term, sign: Term) -> Instance:
    """If aⱼ ≥ −1 and all aⱼ have one sign, then ∏(1 + aⱼ) ≥ 1 + Σ aⱼ."""
    _need(a.is_scalar and sign.op is Op.NUMBER and sign.data != 0)
    gap = sub(build.product(*j, add(ONE, a)), add(ONE, build.summation(*j, a)))
    return [nonneg(add(ONE, a)), nonneg(mul(sign, a)), nonneg(gap)]


@axiom()
def sum_linear(term: Term) -> Instance:
    """Σ (aⱼ + bⱼ) = Σ aⱼ + Σ bⱼ."""
    index, low, high, body = _parts(term, Op.SUM)
    return [eq(term, add(*[build.summation(index, low, high, part) for part in _parts(body, Op.ADD)]))]


@axiom()
def sum_factors(left: Term, term: Term, right: Term) -> Instance:
    """L (Σ Aⱼ) R = Σ L Aⱼ R."""
    index, low, high, body = _parts(term, Op.SUM)
    _need(index not in left.free_indices | right.free_indices)
    return [eq(mul(left, term, right), build.summation(index, low, high, mul(left, body, right)))]


@axiom()
def sum_swap(term: Term) -> Instance:
    """Σᵢ Σⱼ aᵢⱼ = Σⱼ Σᵢ aᵢⱼ, where neither range depends on the other index."""
    i, low, high, inner = _parts(term, Op.SUM)
    j, first, last, body = _parts(inner, Op.SUM)
    _need(i is not j and all(end.free_indices.isdisjoint((i, j)) for end in (low, high, first, last)))
    return [eq(term, build.summation(j, first, last, build.summation(i, low, high, body)))]


@axiom(whole=True)
def sum_sift(term: Term, k: Term) -> Instance:
    """Σⱼ δⱼₖ aⱼ = aₖ."""
    index, low, high, body = _parts(term, Op.SUM)
    _need(index not in k.free_indices)
    sifted = build.summation(index, low, high, mul(delta(index, k), body))
    return [*within(Range(k, low, high)), eq(sifted, substitute(body, {index: k}))]


@axiom(whole=True)
def sum_split(term: Term, k: Term) -> Instance:
    """A sum is the sum up to k, plus the sum from k + 1 on."""
    index, low, high, body = _parts(term, Op.SUM)
    parts = build.summation(index, low, k, body), build.summation(index, add(k, ONE), high, body)
    return [*within(Range(k, sub(low, ONE), high)), eq(term, add(*parts))]


@axiom()
def sum_telescope(term: Term) -> Instance:
    """Σ (aⱼ − aⱼ₋₁) from m to n is aₙ − aₘ₋₁."""
    index, low, high, body = _parts(term, Op.SUM)
    before, last, first = (substitute(body, {index: at}) for at in (sub(index, ONE), high, sub(low, ONE)))
    return [
        relation(Op.LE, sub(low, ONE), high),
        eq(build.summation(index, low, high, sub(body, before)), sub(last, first)),
    ]
