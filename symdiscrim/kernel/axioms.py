"""The axioms of matrix algebra, order and sums, and with them those of each operator. See `operators.record`."""

from __future__ import annotations

from collections.abc import Callable

from ..operators import OPERATORS
from ..operators.record import Axiom, Instance, eq, need, nonneg, nonzero, parts_of, positive, spans, zero
from ..terms import ONE, ZERO, Op, Range, Term, build, substitute
from ..terms.build import add, det, exp, identity, log, mul, power, relation, sqrt, sub, trace, transpose
from .statements import within
from .words import delta

AXIOMS: dict[str, Axiom] = {}


def axiom(over: bool = False, diagonal: bool = False, whole: bool = False) -> Callable[[Callable[..., Instance]], None]:
    def register(make: Callable[..., Instance]) -> None:
        AXIOMS[make.__name__] = Axiom(make, over, diagonal, whole)

    return register


@axiom()
def inverse(a: Term) -> Instance:
    """A A⁻¹ = I."""
    return [eq(mul(a, build.inverse(a)), identity(a.shape[0]))]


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
    base, exponent = parts_of(term, Op.POWER)
    need(exponent.op is Op.NUMBER and exponent.data.numerator == 1)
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
def power_of_positive(a: Term, k: Term) -> Instance:
    """aᵏ = exp(k log a)."""
    return [eq(power(a, k), exp(mul(k, log(a))))]


@axiom()
def power_of_zero(k: Term) -> Instance:
    """0ᵏ = 0 if k > 0."""
    return [positive(k), zero(power(build.number(0), k))]


@axiom()
def indicator_square(k: Term) -> Instance:
    """0ᵏ · 0ᵏ = 0ᵏ."""
    return [eq(mul(power(ZERO, k), power(ZERO, k)), power(ZERO, k))]


@axiom()
def indicator_zero(k: Term) -> Instance:
    """k · 0ᵏ = 0."""
    return [zero(mul(k, power(ZERO, k)))]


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
    need(a.is_scalar and b.is_scalar)
    return [eq(power(mul(a, b), k), mul(power(a, k), power(b, k)))]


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
    need(c.is_scalar)
    return [nonneg(c), nonneg(a), nonneg(mul(c, a))]


@axiom()
def scale_positive(c: Term, a: Term) -> Instance:
    """If c > 0 and A ≻ 0, then cA ≻ 0."""
    need(c.is_scalar)
    return [positive(c), positive(a), positive(mul(c, a))]


@axiom()
def sandwich_positive(x: Term, a: Term, undo: Term) -> Instance:
    """If A ≻ 0 and YX = I for some Y, then XᵀAX ≻ 0."""
    need(undo.shape == x.shape[::-1] and a.shape[1] is x.shape[0])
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
    need(j.value not in k.free_indices)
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
    need(a.is_scalar)
    return [nonzero(a), nonzero(build.product(*j, a))]


@axiom(over=True)
def product_nonneg(j: Range, a: Term) -> Instance:
    """If the scalars aⱼ ≥ 0, then ∏ aⱼ ≥ 0."""
    need(a.is_scalar)
    return [nonneg(a), nonneg(build.product(*j, a))]


@axiom(over=True)
def weierstrass(j: Range, a: Term, sign: Term) -> Instance:
    """If aⱼ ≥ −1 and all aⱼ have one sign, then ∏(1 + aⱼ) ≥ 1 + Σ aⱼ."""
    need(a.is_scalar and sign.op is Op.NUMBER and sign.data != 0)
    gap = sub(build.product(*j, add(ONE, a)), add(ONE, build.summation(*j, a)))
    return [nonneg(add(ONE, a)), nonneg(mul(sign, a)), nonneg(gap)]


@axiom()
def sum_linear(term: Term) -> Instance:
    """Σ (aⱼ + bⱼ) = Σ aⱼ + Σ bⱼ."""
    index, low, high, body = parts_of(term, Op.SUM)
    return [eq(term, add(*[build.summation(index, low, high, part) for part in parts_of(body, Op.ADD)]))]


@axiom()
def sum_factors(left: Term, term: Term, right: Term) -> Instance:
    """L (Σ Aⱼ) R = Σ L Aⱼ R."""
    index, low, high, body = parts_of(term, Op.SUM)
    need(index not in left.free_indices | right.free_indices)
    return [eq(mul(left, term, right), build.summation(index, low, high, mul(left, body, right)))]


@axiom()
def sum_swap(term: Term) -> Instance:
    """Σᵢ Σⱼ aᵢⱼ = Σⱼ Σᵢ aᵢⱼ, where neither range depends on the other index."""
    i, low, high, inner = parts_of(term, Op.SUM)
    j, first, last, body = parts_of(inner, Op.SUM)
    need(i is not j and all(end.free_indices.isdisjoint((i, j)) for end in (low, high, first, last)))
    return [eq(term, build.summation(j, first, last, build.summation(i, low, high, body)))]


@axiom(whole=True)
def sum_sift(term: Term, k: Term) -> Instance:
    """Σⱼ δⱼₖ aⱼ = aₖ."""
    index, low, high, body = parts_of(term, Op.SUM)
    need(index not in k.free_indices)
    sifted = build.summation(index, low, high, mul(delta(index, k), body))
    return [*within(Range(k, low, high)), eq(sifted, substitute(body, {index: k}))]


@axiom(whole=True)
def sum_split(term: Term, k: Term) -> Instance:
    """A sum is the sum up to k, plus the sum from k + 1 on."""
    index, low, high, body = parts_of(term, Op.SUM)
    parts = build.summation(index, low, k, body), build.summation(index, add(k, ONE), high, body)
    return [*within(Range(k, sub(low, ONE), high)), eq(term, add(*parts))]


@axiom()
def sum_telescope(term: Term) -> Instance:
    """Σ (aⱼ − aⱼ₋₁) from m to n is aₙ − aₘ₋₁."""
    index, low, high, body = parts_of(term, Op.SUM)
    before, last, first = (substitute(body, {index: at}) for at in (sub(index, ONE), high, sub(low, ONE)))
    return [
        relation(Op.LE, sub(low, ONE), high),
        eq(build.summation(index, low, high, sub(body, before)), sub(last, first)),
    ]


@axiom(over=True)
def columns(j: Range, a: Term) -> Instance:
    """If A eⱼ = 0 for every j, then A = 0."""
    spans(j, a.shape[1])
    return [zero(mul(a, build.unit(j.high, j.value))), zero(a)]


@axiom(whole=True)
def delta_substitutes(a: Term, j: Term, k: Term) -> Instance:
    """δⱼₖ aⱼ = δⱼₖ aₖ."""
    need(j.op is Op.INDEX)
    return [eq(mul(delta(j, k), a), mul(delta(j, k), substitute(a, {j: k})))]


AXIOMS.update({item.make.__name__: item for operator in OPERATORS.values() for item in operator.axioms})
