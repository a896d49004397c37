"""Rational functions whose variables, the atoms, stand for scalar terms."""

from __future__ import annotations

from collections.abc import Iterable
from fractions import Fraction
from functools import cache

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from ..budget import Budget, OutOfBudget
from ..terms import ONE, ZERO, Term, build

Poly = fmpq_mpoly
Monomial = tuple[tuple[Term, int], ...]
MAX_ATOMS = 512
MAX_WORK = 200_000  # monomial products in one multiplication
MAX_BITS = 10_000


@cache
def _ring(variables: int) -> fmpq_mpoly_ctx:
    return fmpq_mpoly_ctx.get(("v", variables), "lex")


RING = _ring(MAX_ATOMS)
_UNITY = RING.constant(1)


_recent: dict[tuple[int, int], tuple[tuple[Poly, ...], tuple[str, ...]]] = {}


def printed(poly: Poly) -> str:
    """The printed form, which serves as a key. Each call of flint's `str` leaks 4 kB, so recent results are kept."""
    key = len(poly), int(poly.total_degree())
    polys, texts = _recent.get(key, ((), ()))
    try:
        return texts[polys.index(poly)]
    except ValueError:
        text = str(poly)
    if len(_recent) > 300:
        _recent.clear()
    _recent[key] = (poly, *polys[:63]), (text, *texts[:63])
    return text


def _times(a: Poly, b: Poly) -> Poly:
    if len(a) * len(b) > MAX_WORK:
        raise OutOfBudget("an expression grew too large")
    return a * b


class Ratio:
    """A quotient of polynomials, in lowest terms with a monic denominator."""

    __slots__ = ("den", "num")

    def __init__(self, num: Poly, den: Poly = _UNITY) -> None:
        if not den.is_one():
            common = num.gcd(den) * den.leading_coefficient()
            num, den = num / common, den / common
        self.num, self.den = num, den

    def __bool__(self) -> bool:
        return not self.num.is_zero()

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Ratio) and self.num == other.num and self.den == other.den

    def __hash__(self) -> int:
        return hash((printed(self.num), printed(self.den)))

    def __neg__(self) -> Ratio:
        return Ratio(-self.num, self.den)

    def __add__(self, other: Ratio) -> Ratio:
        if self.den == other.den:
            return Ratio(self.num + other.num, self.den)
        return Ratio(_times(self.num, other.den) + _times(other.num, self.den), _times(self.den, other.den))

    def __sub__(self, other: Ratio) -> Ratio:
        return self + -other

    def __mul__(self, other: Ratio) -> Ratio:
        if other is UNITY or self is UNITY:
            return self if other is UNITY else other
        return Ratio(_times(self.num, other.num), _times(self.den, other.den))

    def __truediv__(self, other: Ratio) -> Ratio:
        return Ratio(_times(self.num, other.den), _times(self.den, other.num))

    def __pow__(self, exponent: int) -> Ratio:
        if exponent < 0:
            return UNITY / self**-exponent
        bits = max((c.height_bits() for c in self.num.coeffs()), default=0)
        if exponent * (bits + 50 * (self.num.total_degree() + self.den.total_degree())) > MAX_BITS:
            raise OutOfBudget("a power is too large")
        result = UNITY
        for _ in range(exponent):
            result *= self
        return result

    @property
    def value(self) -> Fraction | None:
        """The number that this is, if it is one."""
        if not (self.num.is_constant() and self.den.is_one()):
            return None
        number = self.num.leading_coefficient() if self else fmpq(0)
        return Fraction(int(number.p), int(number.q))


def constant(value: int | Fraction) -> Ratio:
    return Ratio(RING.constant(fmpq(value.numerator, value.denominator)))


UNITY = constant(1)
NOUGHT = constant(0)


class Field:
    """The atoms met so far, and the ways to take a polynomial apart."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.position: dict[Term, int] = {}
        self._by_name: dict[str, Term] = {}
        self._monomials: dict[str, list[tuple[Fraction, Monomial]]] = {}
        self._factors: dict[str, list[tuple[Poly, int]]] = {}

    def atom(self, term: Term) -> Ratio:
        if term not in self.position:
            if len(self.position) == MAX_ATOMS:
                raise OutOfBudget("too many distinct quantities")
            self._by_name[f"v{len(self.position)}"] = term
            self.position[term] = len(self.position)
        return Ratio(RING.gen(self.position[term]))

    def monomials(self, poly: Poly) -> list[tuple[Fraction, Monomial]]:
        """Read from the printed form, which is sparse where the exponent vectors are not."""
        text = printed(poly)
        if text not in self._monomials:
            self.budget.spend(len(poly))
            found = []
            for coefficient, piece in zip(poly.coeffs(), text.replace(" - ", " + ").split(" + "), strict=False):
                powers = [part.partition("^") for part in piece.lstrip("-").split("*") if part[0] == "v"]
                monomial = tuple((self._by_name[name], int(exponent or 1)) for name, _, exponent in powers)
                found.append((Fraction(int(coefficient.p), int(coefficient.q)), monomial))
            self._monomials[text] = found
        return self._monomials[text]

    def product(self, monomial: Iterable[tuple[Term, int]]) -> Ratio:
        poly = _UNITY
        for atom, exponent in monomial:
            poly *= RING.gen(self.position[atom]) ** exponent
        return Ratio(poly)

    def shifted(self, poly: Poly, atoms: Iterable[Term]) -> Poly:
        """The polynomial with 1 added to each of these atoms, by Taylor's formula."""
        for atom in atoms:
            part, k = poly, 0
            while not part.is_zero():
                k += 1
                part = part.derivative(self.position[atom]) / k
                poly = poly + part
                self.budget.spend(len(part))
        return poly

    def atoms(self, *polys: Poly) -> list[Term]:
        return list({atom: 0 for poly in polys for _, monomial in self.monomials(poly) for atom, _ in monomial})

    def lone(self, poly: Poly) -> Term | None:
        """The atom that this polynomial is, if it is one."""
        return self._by_name.get(printed(poly))

    def factors(self, poly: Poly) -> list[tuple[Poly, int]]:
        """The monic irreducible factors, with their multiplicities."""
        if poly.is_constant():
            return []
        text = printed(poly)
        if text not in self._factors:
            content = poly.term_content()
            found = [(self.atom(atom).num, exponent) for atom, exponent in self.monomials(content)[0][1]]
            rest = poly / content
            parts = [(rest, 1)] if rest.total_degree() == 1 else []
            if rest.total_degree() > 1:  # in a ring of just the atoms used, which is far faster
                self.budget.spend(len(rest) * int(rest.total_degree()))
                used = sorted(self.position[atom] for atom in self.atoms(rest))
                small = rest.project_to_context(_ring(len(used)), {old: new for new, old in enumerate(used)})
                parts = [(f.project_to_context(RING, dict(enumerate(used))), int(k)) for f, k in small.factor()[1]]
            self._factors[text] = found + [(f / f.leading_coefficient(), k) for f, k in parts]
        return self._factors[text]

    def all_factors(self, ratio: Ratio) -> list[tuple[Poly, int]]:
        """Those of the denominator have negative multiplicities."""
        return self.factors(ratio.num) + [(f, -k) for f, k in self.factors(ratio.den)]

    def term(self, ratio: Ratio) -> Term:
        def written(poly: Poly) -> Term:
            parts = []
            for coefficient, monomial in self.monomials(poly):
                factors = [atom if k == 1 else build.power(atom, build.number(k)) for atom, k in monomial]
                parts.append(build.mul(*factors if coefficient == 1 and factors else [build.number(coefficient), *factors]))
            return build.add(*parts) if parts else ZERO

        top, bottom = written(ratio.num), written(ratio.den)
        return top if bottom is ONE else build.div(top, bottom)
