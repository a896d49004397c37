"""Rational functions whose variables, the atoms, stand for scalar terms."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import lru_cache
from math import prod

from flint import fmpq

from ..budget import Budget, OutOfBudget
from ..terms import ONE, ZERO, Term, build
from .polynomials import Poly, factors, powers

Monomial = tuple[tuple[Term, int], ...]
MAX_ATOMS = 2000
MAX_BITS = 10_000
_ONE = Fraction(1)
_UNITY = Poly.constant(1)


def _lowest_terms(num: Poly, den: Poly) -> tuple[Poly, Poly]:
    common = num.gcd(den).scaled(den.lead)
    num, den = (num, den) if common.is_one() else (num // common, den // common)
    return num, _UNITY if den.is_one() else den


class Ratio:
    """A quotient of polynomials, in lowest terms with a monic denominator."""

    __slots__ = ("den", "num")

    def __init__(self, num: Poly, den: Poly = _UNITY) -> None:
        if den is not _UNITY:
            num, den = _lowest_terms(num, den)
        self.num, self.den = num, den

    def __bool__(self) -> bool:
        return bool(self.num.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ratio) and self.num.terms == other.num.terms and self.den.terms == other.den.terms

    def __hash__(self) -> int:
        return hash((self.num, self.den))

    def __neg__(self) -> Ratio:
        return self.scaled(-1)

    def scaled(self, factor: int | fmpq) -> Ratio:
        if factor == 1:
            return self
        result = Ratio(self.num.scaled(factor))
        result.den = self.den if factor else _UNITY
        return result

    def __add__(self, other: Ratio) -> Ratio:
        if self.den is other.den or self.den == other.den:
            return Ratio(self.num + other.num, self.den)
        return Ratio(self.num * other.den + other.num * self.den, self.den * other.den)

    def __sub__(self, other: Ratio) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio) -> Ratio:
        if self is UNITY or other is UNITY:
            return other if self is UNITY else self
        for a, b in ((self, other), (other, self)):
            if a.den is _UNITY and a.num.is_constant():
                return b.scaled(a.num.lead)
        den = other.den if self.den is _UNITY else self.den if other.den is _UNITY else self.den * other.den
        return Ratio(self.num * other.num, den)

    def __truediv__(self, other: Ratio) -> Ratio:
        if not other:
            raise ZeroDivisionError
        if other.den is _UNITY and other.num.is_constant():
            return self if other.num.lead == 1 else self.scaled(1 / other.num.lead)
        return self * Ratio(other.den, other.num)

    def __pow__(self, exponent: int) -> Ratio:
        if exponent < 0:
            return UNITY / self**-exponent
        if exponent == 1:
            return self
        bits = max([c.height_bits() for c in self.num.terms.values()], default=0)
        if exponent * (bits + 50 * (self.num.degree + self.den.degree)) > MAX_BITS:
            raise OutOfBudget("a power is too large")
        result = UNITY
        for _ in range(exponent):
            result *= self
        return result

    @property
    def lead(self) -> Ratio:
        return Ratio(Poly.constant(self.num.lead))

    @property
    def sign(self) -> int:
        """Of the leading coefficient."""
        return 1 if self.num.lead > 0 else -1

    @property
    def value(self) -> Fraction | None:
        """The number that this is, if it is one."""
        return _fraction(self.num.lead) if self.den is _UNITY and self.num.is_constant() else None


def _fraction(number: fmpq) -> Fraction:
    return _ONE if number == 1 else Fraction(int(number.p), int(number.q))


@lru_cache(maxsize=256)
def constant(value: int | Fraction) -> Ratio:
    return Ratio(Poly.constant(fmpq(value.numerator, value.denominator)))


UNITY = constant(1)
NOUGHT = constant(0)


class Field:
    """The atoms met so far, and the ways to take a polynomial apart."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.position: dict[Term, int] = {}
        self._atoms: list[Term] = []
        self._monomials: dict[Poly, list[tuple[Fraction, Monomial]]] = {}
        self._terms: dict[Ratio, Term] = {}
        self._factored: set[Poly] = set()

    def atom(self, term: Term) -> Ratio:
        if term not in self.position:
            if len(self._atoms) == MAX_ATOMS:
                raise OutOfBudget("too many distinct quantities")
            self.position[term] = len(self._atoms)
            self._atoms.append(term)
        return Ratio(Poly.variable(self.position[term]))

    def monomials(self, poly: Poly) -> list[tuple[Fraction, Monomial]]:
        if poly not in self._monomials:
            self.budget.spend(len(poly))
            self._monomials[poly] = [
                (_fraction(poly.terms[m]), tuple((self._atoms[v], k) for v, k in powers(m)))
                for m in sorted(poly.terms, reverse=True)
            ]
        return self._monomials[poly]

    def product(self, monomial: Iterable[tuple[Term, int]]) -> Ratio:
        variables = [Poly.variable(self.position[atom], exponent) for atom, exponent in monomial]
        return Ratio(prod(variables[1:], start=variables[0])) if variables else UNITY

    def derivative(self, poly: Poly, atom: Term) -> Poly:
        return poly.derivative(self.position[atom])

    def shifted(self, poly: Poly, atoms: Iterable[Term]) -> Poly:
        """The polynomial with 1 added to each of these atoms, by Taylor's formula."""
        for atom in atoms:
            part, k = poly, 0
            while part:
                k += 1
                part = self.derivative(part, atom).scaled(fmpq(1, k))
                poly = poly + part
                self.budget.spend(len(part))
        return poly

    def atoms(self, *polys: Poly) -> list[Term]:
        return [self._atoms[v] for v in sorted({v for poly in polys for m in poly.terms for v, _ in powers(m)})]

    def lone(self, poly: Poly) -> Term | None:
        """The atom that this polynomial is, if it is one."""
        single = powers(next(iter(poly.terms))) if len(poly.terms) == 1 and poly.lead == 1 else ()
        return self._atoms[single[0][0]] if len(single) == 1 and single[0][1] == 1 else None

    def factors(self, poly: Poly) -> list[tuple[Poly, int]]:
        if poly.is_constant():
            return []
        if len(poly.terms) > 1 and poly not in self._factored:
            self._factored.add(poly)
            self.budget.spend(len(poly) * poly.degree)
        return list(factors(poly))

    def all_factors(self, ratio: Ratio) -> list[tuple[Poly, int]]:
        """Those of the denominator have negative multiplicities."""
        above = self.factors(ratio.num)
        return above if ratio.den is _UNITY else above + [(f, -k) for f, k in self.factors(ratio.den)]

    def _written(self, poly: Poly) -> Term:
        parts = []
        for coefficient, monomial in self.monomials(poly):
            atoms = [atom if k == 1 else build.power(atom, build.number(k)) for atom, k in monomial]
            parts.append(build.mul(*atoms if coefficient == 1 and atoms else [build.number(coefficient), *atoms]))
        return build.add(*parts) if parts else ZERO

    def term(self, ratio: Ratio) -> Term:
        if ratio not in self._terms:
            top, bottom = self._written(ratio.num), self._written(ratio.den)
            self._terms[ratio] = top if bottom is ONE else build.div(top, bottom)
        return self._terms[ratio]
