"""Expressions as sums of products that keep the order in which they were written."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from itertools import groupby
from typing import NamedTuple

from ...terms import ONE, SCALAR, Op, Shape, Term, build

Word = tuple[Term, ...]


class Monomial(NamedTuple):
    """A rational, times whole powers of scalars, times a product of matrices. An empty word stands for 1 or I."""

    coefficient: Fraction = Fraction(1)
    scalars: tuple[tuple[Term, int], ...] = ()
    word: Word = ()

    def times(self, other: Monomial) -> Monomial:
        return Monomial(self.coefficient * other.coefficient, self.scalars + other.scalars, self.word + other.word)

    def scalar_power(self, exponent: int) -> Monomial:
        return Monomial(self.coefficient**exponent, tuple((base, own * exponent) for base, own in self.scalars))

    @property
    def likeness(self) -> tuple[frozenset[tuple[Term, int]], Word]:
        return frozenset(exponents(self.scalars).items()), self.word


Sum = list[Monomial]


def atom(term: Term) -> Monomial:
    return Monomial(scalars=((term, 1),)) if term.is_scalar else Monomial(word=(term,))


def exponents(scalars: Iterable[tuple[Term, int]]) -> dict[Term, int]:
    total: Counter[Term] = Counter()
    for base, exponent in scalars:
        total[base] += exponent
    return {base: exponent for base, exponent in total.items() if exponent}


def collected(monomials: Sum) -> Sum:
    alike: dict[object, Monomial] = {}
    for item in monomials:
        first = alike.get(item.likeness)
        alike[item.likeness] = first._replace(coefficient=first.coefficient + item.coefficient) if first else item
    return [item for item in alike.values() if item.coefficient]


def negated(monomials: Sum) -> Sum:
    return [item._replace(coefficient=-item.coefficient) for item in monomials]


def raised(base: Term, exponent: int | Fraction) -> Term:
    return base if exponent == 1 else build.power(base, build.number(exponent))


def as_power(letter: Term) -> tuple[Term, Fraction]:
    if letter.op is Op.POWER and letter.args[1].op is Op.NUMBER:
        return letter.args[0], letter.args[1].data
    return letter, Fraction(1)


def product(word: Sequence[Term]) -> Term:
    """A run of one letter is written as a power, and the inverse of a transpose as the transpose of an inverse."""
    factors = []
    for letter, run in groupby(word):
        (base, exponent), count = as_power(letter), len(list(run))
        if base.op is Op.TRANSPOSE and exponent * count == -1:
            factors.append(build.transpose(build.inverse(base.args[0])))
        else:
            factors += [raised(base, exponent * count)] if exponent.denominator == 1 else [letter] * count
    return build.mul(*factors)


def letters(term: Term) -> Word:
    """The factors of a product that is grouped from the left."""
    return (*letters(term.args[0]), term.args[1]) if term.op is Op.MUL else (term,)


def _unsigned(monomial: Monomial, shape: Shape) -> Term:
    size = abs(monomial.coefficient)

    def factors(number: int, sign: int) -> list[Term]:
        powers = exponents((base, sign * exponent) for base, exponent in monomial.scalars if sign * exponent > 0)
        return [build.number(number)] * (number != 1) + [raised(*item) for item in powers.items()]

    def joined(scalars: list[Term]) -> Term:
        """A lone inner product needs no brackets after plain numbers."""
        inner = [item for item in scalars if item.op is Op.MUL]
        if len(inner) != 1:
            return build.mul(*scalars or [ONE])
        return build.mul(*[item for item in scalars if item.op is not Op.MUL], *letters(inner[0]))

    above, below = factors(size.numerator, 1), factors(size.denominator, -1)
    if len(below) == 1 and below[0].op is Op.NUMBER:
        above = [build.div(build.number(size.numerator), below[0]), *factors(1, 1)]
    elif below:
        above = [build.div(joined(above), joined(below))]
    if shape == SCALAR and not monomial.word:
        return joined(above)
    return build.mul(*above, *letters(product(monomial.word or [build.identity(shape[0])])))


def as_term(monomials: Sum, shape: Shape) -> Term:
    if not monomials:
        return build.zeros(*shape)
    terms = [(_unsigned(item, shape), item.coefficient < 0) for item in monomials]
    return build.add(*[build.neg(term) if negative else term for term, negative in terms])
