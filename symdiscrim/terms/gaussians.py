"""Expectations and integrals of polynomials times exponentials, brought down to moments of polynomials.

The kernel and the evaluator share these two formulas, and take the moments in their own ways.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from . import build
from .build import add, div, mul, neg, sub, transpose
from .context import Context, Kind, Range
from .substitution import substitute, symbols, unfold, with_args
from .tree import ONE, ZERO, Op, ShapeError, Term, remembered

MAX_DEGREE = 8
MAX_PARTS = 64
_TWO = build.number(2)
_LINEAR = (Op.NEG, Op.TRANSPOSE, Op.TRACE)


class NoClosedForm(ShapeError):
    """The term is not of the form that these formulas need."""


class Part(NamedTuple):
    """The sum, over the ranges, of polynomial · exp(exponent)."""

    ranges: tuple[Range, ...]
    polynomial: Term
    exponent: Term


def _numeral(term: Term) -> Fraction | None:
    """A number, or a signed sum of them, as a differential leaves in an exponent."""
    if term.op not in (Op.ADD, Op.NEG):
        return term.data if term.op is Op.NUMBER else None
    parts = [part for arg in term.args if (part := _numeral(arg)) is not None]
    return sum(parts, Fraction(0)) * (-1 if term.op is Op.NEG else 1) if len(parts) == len(term.args) else None


def _whole(term: Term) -> int | None:
    value = _numeral(term)
    return int(value) if value is not None and value.denominator == 1 and value >= 0 else None


@remembered
def degree(term: Term, names: frozenset[str]) -> int | None:
    """A bound on the degree of a term in these names, if it is a polynomial in them. A moment is a constant."""
    if term.op in (Op.EXPECT, Op.COV) or names.isdisjoint(item.data for item in symbols(term)):
        return 0
    if term.op is Op.POWER and term.args[0].op in (Op.NORM, Op.ABS) and (k := _whole(term.args[1])) and k % 2 == 0:
        inner = degree(term.args[0].args[0], names)
        return None if inner is None else k * inner
    parts = [degree(arg, names) for arg in (term.args[:1] if term.op is Op.NAMED else term.args)]
    known = [part for part in parts if part is not None]
    if len(known) < len(parts):
        return None
    if term.op is Op.SYMBOL:
        return None if any(known) else int(term.data in names)
    if not any(known) or term.op in (*_LINEAR, Op.NAMED, Op.ADD, Op.BLOCK):
        return max(known)
    if term.op is Op.MUL or (term.op is Op.APPLY and term.data.multilinear):
        return sum(known)
    if term.op is Op.POWER and (k := _whole(term.args[1])) is not None:
        return k * known[0]
    if (term.op is Op.DIV and not known[1]) or (term.op is Op.SUM and not any(known[:3])):
        return max(known)
    return None


def _fresh_indices(term: Term) -> Iterator[Term]:
    taken = {item for item in term.walk() if item.op is Op.INDEX}
    return (index for k in count() if (index := build.index(f"g{k}")) not in taken)


def _parts(term: Term, names: frozenset[str], fresh: Iterator[Term]) -> list[Part]:
    """Parts that add up to the term. Each is defined wherever the term is, and each exponent is at most quadratic."""

    def pure(item: Term) -> tuple[Term, Term]:
        """c and q, where the item is c · exp(q) and c is constant."""
        first, *others = _parts(item, names, fresh)
        if others or first.ranges or degree(first.polynomial, names) != 0:
            raise NoClosedForm("this function of a sum has no closed form here")
        return first.polynomial, first.exponent

    if degree(term, names) is not None:
        return [Part((), term, ZERO)]
    match term.op, term.args:
        case Op.EXP, [a] if degree(a, names) in (1, 2):
            return [Part((), ONE, a)]
        case Op.LOG, [a]:
            c, q = pure(a)
            return [Part((), add(build.log(c), q), ZERO)]
        case Op.DIV, [a, b]:
            c, q = pure(b)
            return [Part(r, div(p, c), e if q is ZERO else sub(e, q)) for r, p, e in _parts(a, names, fresh)]
        case Op.POWER, [a, k] if _whole(k) == 2:
            return _parts(mul(a, a), names, fresh)
        case Op.POWER, [a, k] if a.is_scalar and degree(k, names) == 0:
            c, q = pure(a)
            return [Part((), build.power(c, k), mul(k, q))]
        case Op.ADD, args:
            return [part for arg in args for part in _parts(arg, names, fresh)]
        case op, [a] if op in _LINEAR:
            return [Part(r, with_args(term, (p,)), e) for r, p, e in _parts(a, names, fresh)]
        case Op.MUL, [a, b]:
            left, right = _parts(a, names, fresh), _parts(b, names, fresh)
            if len(left) * len(right) <= MAX_PARTS:
                return [Part(r + s, mul(p, q), _plus(e, f)) for r, p, e in left for s, q, f in right]
        case Op.SUM, [index, low, high, body] if degree(low, names) == degree(high, names) == 0:
            other = next(fresh)
            inner = _parts(substitute(body, {index: other}), names, fresh)
            return [Part((Range(other, low, high), *r), p, e) for r, p, e in inner]
    raise NoClosedForm("only a polynomial times the exponential of a quadratic has a closed form here")


def _plus(a: Term, b: Term) -> Term:
    return b if a is ZERO else a if b is ZERO else add(a, b)


def summed(ranges: tuple[Range, ...], term: Term) -> Term:
    for limits in reversed(ranges):
        term = build.summation(*limits, term)
    return term


def normal_names(term: Term, context: Context) -> frozenset[str]:
    declared = context.declarations
    return frozenset(x.data for x in symbols(term) if x.data in declared and context.kind(x) is Kind.NORMAL)


def random_names(term: Term, context: Context) -> frozenset[str]:
    declared = context.declarations
    return frozenset(x.data for x in symbols(term) if x.data in declared and context.kind(x).is_random)


def is_all_normal(term: Term, context: Context) -> bool:
    """Whether no vector in the term is known only by its mean and covariance."""
    return random_names(term, context) == normal_names(term, context)


def tilted(body: Term, context: Context) -> Term:
    """E[body] in moments of polynomials. An exponential that no logarithm undoes needs jointly normal vectors x.

    For affine q, E[P(x) exp q] = exp(E q + Var q / 2) · E[P(x + Cov(x, q))], by completing the square in the density.
    """
    body = unfold(body)
    names, terms = random_names(body, context), []
    for ranges, polynomial, q in _parts(body, names, _fresh_indices(body)):
        if q is ZERO:
            terms.append(summed(ranges, build.expect(polynomial)))
            continue
        if degree(q, names) == 2:
            terms.append(summed(ranges, _against_density(mul(polynomial, build.exp(q)), context)))
            continue
        vectors = [x for x in symbols(polynomial) if x.data in names]
        hidden = vectors and polynomial.has(Op.EXPECT, Op.COV, Op.SUM, Op.PRODUCT, Op.DERIVATIVE)  # from substitution
        if hidden or not is_all_normal(body, context):
            raise NoClosedForm("an exponential has a closed form only in normal vectors, outside sums and moments")
        shifted = substitute(polynomial, {x: add(x, build.cov(x, q)) for x in vectors})
        mass = build.exp(add(build.expect(q), div(build.cov(q, q), _TWO)))
        terms.append(summed(ranges, mul(mass, build.expect(shifted))))
    return add(*terms)


def _against_density(body: Term, context: Context) -> Term:
    """E[body] as an integral, for one normal vector with an invertible covariance."""
    x, *others = [item for item in symbols(body) if item.data in random_names(body, context)]
    if others or x.args[2:] or context.kind(x) is not Kind.NORMAL:
        raise NoClosedForm("the exponential of a quadratic has a closed form only in one normal vector")
    mean, covariance = context.declarations[x.data].moments
    if random_names(mean, context) | random_names(covariance, context):
        raise NoClosedForm("the law of a normal vector must not be random")
    distance = mul(transpose(sub(x, mean)), build.inverse(covariance), sub(x, mean))
    volume = mul(build.power(mul(_TWO, build.PI), x.shape[0]), build.det(covariance))
    return div(build.integral(mul(body, build.exp(neg(div(distance, _TWO)))), x), build.sqrt(volume))


class Bell(NamedTuple):
    """The sum, over the ranges, of mass · E[polynomial], with the variable normal of this mean and covariance."""

    ranges: tuple[Range, ...]
    polynomial: Term
    mass: Term
    mean: Term
    covariance: Term


def bells(integral: Term, context: Context) -> list[Bell]:
    """Parts that add up to an integral. With q = c + gᵀx − xᵀHx / 2, exp q is a multiple of the density N(H⁻¹g, H⁻¹).

    The mass is written with H^(−1/2), so that it is defined only where H ≻ 0, which is where the part converges.
    """
    body, x = unfold(integral.args[0]), integral.args[1]
    is_free = context.kind(x) in (Kind.REAL, Kind.VECTOR, Kind.NORMAL)
    if random_names(body, context) - {x.data} or body.has(Op.EXPECT, Op.COV) or not is_free:
        raise NoClosedForm("an integral runs over a real number or a vector, and holds nothing random")
    fresh, size, found = _fresh_indices(body), x.shape[0], []
    for ranges, polynomial, q in _parts(body, frozenset([x.data]), fresh):
        j, k = Range(next(fresh), ONE, size), Range(next(fresh), ONE, size)
        u, v = build.unit(size, j.value), build.unit(size, k.value)
        at = {point: substitute(q, {x: point}) for point in (u, v, neg(u), add(u, v))}
        c = substitute(q, {x: build.zeros(*x.shape)})
        g = summed((j,), mul(div(sub(at[u], at[neg(u)]), _TWO), u))
        h = summed((j, k), mul(sub(add(at[u], at[v]), add(at[add(u, v)], c)), u, transpose(v)))
        mean = mul(build.inverse(h), g)
        volume = build.sqrt(build.power(mul(_TWO, build.PI), size))
        spread = build.det(build.power(h, build.number(Fraction(-1, 2))))
        mass = mul(build.exp(add(c, div(mul(transpose(g), mean), _TWO))), volume, spread)
        found.append(Bell(ranges, polynomial, mass, mean, build.inverse(h)))
    return found
