"""Sparse polynomials over the rationals. They are small and are used as keys, so flint does only the hard parts."""

from __future__ import annotations

from functools import lru_cache

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx

from ..budget import OutOfBudget

BITS = 16  # a monomial is one integer, with this many bits for the exponent of each variable
MAX_DEGREE = 1000
MAX_FACTORED_DEGREE = 32  # past it, flint's factoriser can run for hours, and nothing interrupts it
MAX_WORK = 100_000  # products of monomials in one multiplication
_ZERO = fmpq(0)


@lru_cache(maxsize=1 << 15)
def powers(monomial: int) -> tuple[tuple[int, int], ...]:
    """The variables of a monomial, each with its exponent."""
    found = []
    while monomial:
        variable = (monomial.bit_length() - 1) // BITS
        found.append((variable, monomial >> variable * BITS))
        monomial &= (1 << variable * BITS) - 1
    if sum(k for _, k in found) > MAX_DEGREE:
        raise OutOfBudget("a power is too large")
    return tuple(reversed(found))


class Poly:
    """Immutable. `terms` maps monomials to non-zero coefficients; the leading monomial is the largest integer."""

    __slots__ = ("_hash", "lead", "terms")

    def __init__(self, terms: dict[int, fmpq]) -> None:
        self.terms, self._hash = terms, 0
        self.lead = terms[max(terms)] if terms else _ZERO

    @staticmethod
    def constant(value: int | fmpq) -> Poly:
        return Poly({0: fmpq(value)} if value else {})

    @staticmethod
    @lru_cache(maxsize=1 << 12)
    def variable(number: int, exponent: int = 1) -> Poly:
        return Poly({exponent << number * BITS: fmpq(1)})

    def __len__(self) -> int:
        return len(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Poly) and self.terms == other.terms

    def __hash__(self) -> int:
        if not self._hash:
            self._hash = hash((frozenset(self.terms), self.lead.p, self.lead.q))
        return self._hash

    @property
    def degree(self) -> int:
        return max([sum(k for _, k in powers(monomial)) for monomial in self.terms], default=0)

    def is_constant(self) -> bool:
        return not any(self.terms)

    def is_one(self) -> bool:
        return len(self.terms) == 1 and self.terms.get(0) == 1

    def scaled(self, factor: int | fmpq) -> Poly:
        return self if factor == 1 else Poly({m: c * factor for m, c in self.terms.items()} if factor else {})

    def monic(self) -> Poly:
        return self.scaled(1 / self.lead) if self.terms else self

    def __neg__(self) -> Poly:
        return self.scaled(-1)

    def __add__(self, other: Poly) -> Poly:
        terms = self.terms.copy()
        for m, c in other.terms.items():
            if m not in terms:
                terms[m] = c
            elif total := terms.pop(m) + c:
                terms[m] = total
        return Poly(terms)

    def __sub__(self, other: Poly) -> Poly:
        return self + -other

    def __mul__(self, other: Poly) -> Poly:
        if len(self.terms) * len(other.terms) > MAX_WORK:
            raise OutOfBudget("an expression grew too large")
        terms: dict[int, fmpq] = {}
        for m, c in self.terms.items():
            for n, d in other.terms.items():
                terms[m + n] = terms[m + n] + c * d if m + n in terms else c * d
        for monomial in terms:
            powers(monomial)  # which refuses an exponent long before it could spill into the next variable
        return Poly(terms if all(terms.values()) else {m: c for m, c in terms.items() if c})

    def __divmod__(self, other: Poly) -> tuple[Poly, Poly]:
        if other.is_constant():
            return self.scaled(1 / other.lead), Poly({})
        if self.terms == other.terms:
            return _ONE, Poly({})
        return _divmod(self, other)

    def __floordiv__(self, other: Poly) -> Poly:
        return divmod(self, other)[0]

    def divides(self, other: Poly) -> bool:
        return not divmod(other, self)[1]

    def derivative(self, variable: int) -> Poly:
        exponents = [(m, c, m >> variable * BITS & (1 << BITS) - 1) for m, c in self.terms.items()]
        return Poly({m - (1 << variable * BITS): c * k for m, c, k in exponents if k})

    def gcd(self, other: Poly) -> Poly:
        """It is monic."""
        if not (self.terms and other.terms):
            return (self + other).monic()
        return _ONE if self.is_constant() or other.is_constant() else _gcd(self, other)


_ONE = Poly.constant(1)


class _Ring:
    """Flint's ring in just the variables of some polynomials, in the same order."""

    def __init__(self, *polys: Poly) -> None:
        self.variables = sorted({v for poly in polys for m in poly.terms for v, _ in powers(m)}, reverse=True)
        self.ring = fmpq_mpoly_ctx.get(("v", len(self.variables)), "lex")

    def into(self, poly: Poly) -> fmpq_mpoly:
        exponents = [(dict(powers(m)), c) for m, c in poly.terms.items()]
        return self.ring.from_dict({tuple(own.get(v, 0) for v in self.variables): c for own, c in exponents})

    def back(self, poly: fmpq_mpoly) -> Poly:
        return Poly(
            {sum(int(k) << v * BITS for v, k in zip(self.variables, m, strict=True)): c for m, c in poly.terms()}
        )


def _common_monomial(*polys: Poly) -> Poly:
    first, *others = [dict(powers(m)) for poly in polys for m in poly.terms]
    return Poly({sum(min([k, *[other.get(v, 0) for other in others]]) << v * BITS for v, k in first.items()): fmpq(1)})


@lru_cache(maxsize=1 << 13)
def _gcd(a: Poly, b: Poly) -> Poly:
    if len(a) == 1 or len(b) == 1:
        return _common_monomial(a, b)
    if a.monic() == b.monic():
        return a.monic()
    ring = _Ring(a, b)
    return ring.back(ring.into(a).gcd(ring.into(b))).monic()


@lru_cache(maxsize=1 << 13)
def _divmod(a: Poly, b: Poly) -> tuple[Poly, Poly]:
    if len(b) == 1:
        [(n, d)] = b.terms.items()
        fit = set(a.terms)
        for v, k in powers(n):
            fit = {m for m in fit if m >> v * BITS & (1 << BITS) - 1 >= k}
        return Poly({m - n: c / d for m, c in a.terms.items() if m in fit}), Poly(
            {m: c for m, c in a.terms.items() if m not in fit}
        )
    ring = _Ring(a, b)
    quotient, remainder = divmod(ring.into(a), ring.into(b))
    return ring.back(quotient), ring.back(remainder)


@lru_cache(maxsize=1 << 13)
def factors(poly: Poly) -> tuple[tuple[Poly, int], ...]:
    """Monic factors, with their multiplicities. They are irreducible unless the degree is high; no rule needs that."""
    if poly.is_constant():
        return ()
    shared = _common_monomial(poly)
    rest, found = poly // shared, [(Poly.variable(v), k) for v, k in powers(max(shared.terms))]
    if rest.degree > 1:
        ring = _Ring(rest)
        whole = ring.into(rest)
        _, parts = whole.factor() if max(whole.degrees()) <= MAX_FACTORED_DEGREE else whole.factor_squarefree()
        return (*found, *[(ring.back(f).monic(), int(k)) for f, k in parts])
    return (*found, (rest.monic(), 1)) if rest.degree else tuple(found)
