"""Normal forms of scalar powers, logarithms and exponentials. Only signs that the kinds imply are used."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from math import prod
from typing import TYPE_CHECKING

from flint import fmpz

from ..terms import ZERO, Op, Term, build
from .field import NOUGHT, UNITY, Monomial, Ratio, constant
from .polynomials import Poly
from .signs import NEG, NIL, NONNEG, POS

if TYPE_CHECKING:
    from .normal import Algebra


def _separate(algebra: Algebra, value: Ratio, allowed: int) -> tuple[list[tuple[Ratio, int]], Ratio]:
    """Powers of non-negative factors, and what is left. Factors that may vanish come out only if `allowed` has NIL."""
    lead = abs(value.num.lead)
    parts = [
        (constant(int(q)), sign * k) for n, sign in ((lead.p, 1), (lead.q, -1)) for q, k in fmpz(n).factor_smooth(12)
    ]
    rest = constant(value.sign)
    for factor, k in algebra.field.all_factors(value):
        states = algebra.intrinsic.of_factor(factor) & ~(NIL if k < 0 else 0)
        if not states & ~allowed:
            parts.append((Ratio(factor), k))
        elif states == NEG:
            parts.append((Ratio(-factor), k))
            rest *= constant(-1) ** k
        elif k % 2 == 0 and (allowed & NIL or k < 0):
            parts.append((algebra.atom(build.absolute(algebra.field.term(Ratio(factor)))), k))
        else:
            rest *= Ratio(factor) ** k
    return parts, rest


def absolute(algebra: Algebra, value: Ratio) -> Ratio:
    return power(algebra, value * value, constant(Fraction(1, 2)))


def power(algebra: Algebra, base: Ratio, exponent: Ratio) -> Ratio:
    number = exponent.value
    if number is not None and number.denominator == 1:
        return base ** int(number)
    if not base:
        return NOUGHT if number else algebra.atom(build.power(ZERO, algebra.field.term(exponent)))
    parts, rest = _separate(algebra, base, NONNEG if number else POS)
    if number and rest != UNITY:
        parts, rest = _separate(algebra, base, POS)
    if number:
        return prod([_root(algebra, part, k * number) for part, k in [*parts, (rest, 1)]], start=UNITY)
    logarithm = sum([log(algebra, part) * constant(k) for part, k in parts], NOUGHT)
    return exp(algebra, exponent * logarithm) * _symbolic(algebra, rest, exponent)


def _root(algebra: Algebra, base: Ratio, exponent: Fraction) -> Ratio:
    """A rational power of a non-negative base."""
    atom = algebra.field.lone(base.num) if base.den.is_one() else None
    if atom and atom.op is Op.EXP:
        return exp(algebra, algebra.value(atom.args[0]) * constant(exponent))
    if atom and atom.op is Op.POWER and atom.args[1].op is Op.NUMBER:
        return _root(algebra, algebra.value(atom.args[0]), exponent * atom.args[1].data)
    if atom and atom.op is Op.ABS and exponent % 2 == 0:
        return algebra.value(atom.args[0]) ** int(exponent)
    whole, fraction = int(exponent), exponent - int(exponent)
    if not fraction or base == UNITY:
        return base**whole
    root = build.power(algebra.field.term(base), build.number(Fraction(1, fraction.denominator)))
    return base**whole * algebra.atom(root) ** fraction.numerator


def _symbolic(algebra: Algebra, base: Ratio, exponent: Ratio) -> Ratio:
    """A base of unknown sign. Exponents that are sums of counts are split, with c^p = c · c^(p − 1) even at c = 0."""
    field = algebra.field
    if base == UNITY:
        return UNITY
    counts = field.atoms(exponent.num)
    for sign in (1, -1) if algebra.is_whole(exponent) and all(map(algebra.is_count, counts)) else ():
        pieces = field.monomials(field.shifted(exponent.num.scaled(sign), counts))
        if all(k > 0 for k, _ in pieces):
            lead = base.lead
            factors = [(Ratio(f), k) for f, k in field.all_factors(base)] + ([(lead, 1)] if lead != UNITY else [])
            result = UNITY
            for count, piece in pieces:
                less_one = field.term(prod([(field.atom(atom) - UNITY) ** k for atom, k in piece], start=UNITY))
                for factor, k in factors:
                    single = algebra.atom(build.power(field.term(factor), less_one)) if piece else factor
                    result *= single ** (int(count) * k * sign)
            return result
    return algebra.atom(build.power(field.term(base), field.term(exponent)))


def log(algebra: Algebra, value: Ratio) -> Ratio:
    parts, rest = _separate(algebra, value, NONNEG)
    total = NOUGHT
    for part, k in [*parts, (rest, 1)]:
        atom = algebra.field.lone(part.num) if part.den.is_one() else None
        if atom and atom.op is Op.EXP:
            single = algebra.value(atom.args[0])
        elif atom and atom.op is Op.POWER and atom.args[1].op is Op.NUMBER:
            single = log(algebra, algebra.value(atom.args[0])) * algebra.value(atom.args[1])
        else:
            single = NOUGHT if part == UNITY else algebra.atom(build.log(algebra.field.term(part)))
        total += single * constant(k)
    return total


def exp(algebra: Algebra, value: Ratio) -> Ratio:
    result = UNITY
    for (monomial, below), c in fractions(algebra, value, lambda _: True):
        number, piece = c.value, algebra.field.product(monomial) / below
        assert number is not None
        if len(monomial) == 1 and monomial[0][0].op is Op.LOG and monomial[0][1] == 1 and below == UNITY:
            result *= power(algebra, algebra.value(monomial[0][0].args[0]), c)
        elif number.denominator > 12 or abs(number.numerator) > 24:  # a printed figure, not a small multiple
            result *= algebra.atom(build.exp(algebra.field.term(piece * constant(abs(number))))) ** (
                1 if number > 0 else -1
            )
        else:
            atom = build.exp(algebra.field.term(piece / constant(number.denominator)))
            result *= algebra.atom(atom) ** number.numerator
    return result


def fractions(
    algebra: Algebra, value: Ratio, varies: Callable[[Term], bool]
) -> list[tuple[tuple[Monomial, Ratio], Ratio]]:
    """Partial fractions: `value` as a sum of (monomial / denominator) in the atoms that vary, each times a constant."""
    field = algebra.field
    below = [f for f, k in field.factors(value.den) for _ in range(k) if any(map(varies, field.atoms(f)))]
    found: dict[tuple[Monomial, Ratio], Ratio] = {}

    def varying(monomial: Monomial) -> Monomial:
        return tuple((atom, k) for atom, k in monomial if varies(atom))

    def height(monomial: Monomial) -> tuple[int, list[tuple[int, int]]]:
        return sum(k for _, k in monomial), [(field.position[atom], k) for atom, k in reversed(monomial)]

    def split(top: Poly, factors: list[Poly], scale: Ratio) -> None:
        for k, f in enumerate(factors):
            for j, g in enumerate(factors[:k]):
                if f != g and (f - g).is_constant():
                    split(top // (f - g), factors[:k] + factors[k + 1 :], scale)
                    return split(top // (g - f), factors[:j] + factors[j + 1 :], scale)
        for coefficient, monomial in field.monomials(top):
            algebra.budget.spend()
            part = field.product(varying(monomial)).num
            c = scale * constant(coefficient) * field.product([pair for pair in monomial if not varies(pair[0])])
            for k, f in enumerate(factors):
                ranked = sorted(field.monomials(f), key=lambda item: height(varying(item[1])), reverse=True)
                if ranked[0][1] == varying(ranked[0][1]) and all(varying(m) != ranked[0][1] for _, m in ranked[1:]):
                    lead = (constant(ranked[0][0]) * field.product(ranked[0][1])).num
                    quotient, remainder = divmod(part, lead)
                    if not remainder:
                        split(quotient, factors[:k] + factors[k + 1 :], c)
                        split(quotient * (lead - f), factors, c)
                        break
            else:
                key = varying(monomial), prod(map(Ratio, factors), start=UNITY)
                found[key] = found.get(key, NOUGHT) + c

    split(value.num, below, prod(map(Ratio, below), start=UNITY) / Ratio(value.den))
    return [(key, c) for key, c in found.items() if c]
