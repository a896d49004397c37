"""Multiplies a term out, so that its coefficients can be compared with those of a standard formula.

This decides no verdict: it takes every square matrix for symmetric and every logarithm for real, and only warnings
rest on it.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from typing import NamedTuple

from ...terms import ONE, Op, Term, build

MAX_MONOMIALS = 400


class TooManyTerms(Exception):
    pass


class Letter(NamedTuple):
    """A vector or matrix in a product."""

    term: Term
    transposed: bool = False
    inverted: bool = False


Word = tuple[Letter, ...]
Atom = Term | Word  # a scalar that is not multiplied out, or a product such as x^T A y


class Monomial(NamedTuple):
    scalars: frozenset[tuple[Atom, Fraction]] = frozenset()  # each with its exponent
    word: Word = ()


Polynomial = dict[Monomial, Fraction]

UNIT = Monomial()


def _atom(atom: Atom, exponent: Fraction = Fraction(1)) -> Polynomial:
    return {Monomial(frozenset([(atom, exponent)])): Fraction(1)}


def combined(*parts: tuple[Fraction | int, Polynomial]) -> Polynomial:
    """The sum of some multiples of polynomials."""
    total: Polynomial = {}
    for weight, part in parts:
        for monomial, coefficient in part.items():
            total[monomial] = total.get(monomial, Fraction()) + weight * coefficient
    return {monomial: coefficient for monomial, coefficient in total.items() if coefficient}


def _flipped(word: Word) -> Word:
    return tuple(
        letter._replace(transposed=not letter.transposed and letter.term.shape[0] is not letter.term.shape[1])
        for letter in reversed(word)
    )


def _joined(a: Monomial, b: Monomial) -> Monomial:
    powers = Counter[Atom]()
    for atom, exponent in (*a.scalars, *b.scalars):
        powers[atom] += exponent  # type: ignore[assignment]
    word: list[Letter] = []
    for letter in (*a.word, *b.word):
        if word and word[-1] == letter._replace(inverted=not letter.inverted):
            word.pop()
            continue
        word.append(letter)
        rows = [at for at, item in enumerate(word) if item.term.shape[item.transposed] is ONE]
        if rows and letter.term.shape[not letter.transposed] is ONE:
            closed = tuple(word[rows[-1] :])
            powers[min(closed, _flipped(closed), key=repr)] += 1
            del word[rows[-1] :]
    return Monomial(frozenset((atom, Fraction(power)) for atom, power in powers.items() if power), tuple(word))


def times(a: Polynomial, b: Polynomial) -> Polynomial:
    if len(a) * len(b) > MAX_MONOMIALS:
        raise TooManyTerms
    return combined(*[(a[left] * b[right], {_joined(left, right): Fraction(1)}) for left in a for right in b])


def _power(term: Term, exponent: Fraction) -> Polynomial:
    base = expand(term)
    if exponent.denominator == 1 and 0 <= exponent <= 3:
        result = {UNIT: Fraction(1)}
        for _ in range(int(exponent)):
            result = times(result, base)
        return result
    if len(base) == 1:
        [(monomial, coefficient)] = base.items()
        whole = exponent.denominator == 1 and abs(exponent) < 10
        scalars = frozenset((atom, power * exponent) for atom, power in monomial.scalars)
        if (whole or coefficient == 1) and (not monomial.word or (exponent == -1 and len(monomial.word) == 1)):
            word = tuple(letter._replace(inverted=not letter.inverted) for letter in monomial.word)
            return {Monomial(scalars, word): coefficient ** int(exponent) if whole else coefficient}
    if term.is_scalar:
        return _atom(term, exponent)
    letter = Letter(term, inverted=True) if exponent == -1 else Letter(build.power(term, build.number(exponent)))
    return {Monomial(word=(letter,)): Fraction(1)}


def atoms_in(monomials: Iterable[Monomial]) -> list[Term]:
    """The scalars of some monomials, and the vectors and matrices inside those that are products."""
    atoms = [atom for monomial in monomials for atom, _ in monomial.scalars]
    return [part for atom in atoms for part in ([atom] if isinstance(atom, Term) else [item.term for item in atom])]


def constant(polynomial: Polynomial) -> Fraction | None:
    return polynomial.get(UNIT, Fraction()) if set(polynomial) <= {UNIT} else None


def expand(term: Term) -> Polynomial:
    """A sum counts as its number of terms times a typical term."""
    args = term.args
    match term.op:
        case Op.NUMBER:
            return combined((term.data, {UNIT: Fraction(1)}))
        case Op.NAMED | Op.DECIMAL:
            return expand(args[0])
        case Op.IDENTITY:
            return {UNIT: Fraction(1)}
        case Op.ZEROS:
            return {}
        case Op.ADD:
            return combined(*[(1, expand(arg)) for arg in args])
        case Op.NEG:
            return combined((-1, expand(args[0])))
        case Op.MUL:
            return times(expand(args[0]), expand(args[1]))
        case Op.DIV:
            return times(expand(args[0]), _power(args[1], Fraction(-1)))
        case Op.TRANSPOSE:
            return {monomial._replace(word=_flipped(monomial.word)): c for monomial, c in expand(args[0]).items()}
        case Op.POWER if args[0].op is Op.NORM and args[1].data == 2 and args[0].args[0].shape[1] is ONE:
            return expand(build.mul(build.transpose(args[0].args[0]), args[0].args[0]))
        case Op.POWER if (exponent := constant(expand(args[1]))) is not None:
            return _power(args[0], exponent)
        case Op.LOG:
            return expand_log(args[0])
        case Op.SUM:
            return times(expand(args[2]), expand(args[3]))
    return _atom(term) if term.is_scalar else {Monomial(word=(Letter(term),)): Fraction(1)}


def expand_log(term: Term) -> Polynomial:
    """The logarithm of a scalar, or of the determinant of a matrix."""
    args = term.args
    match term.op:
        case Op.NAMED | Op.DET | Op.ABS:
            return expand_log(args[0])
        case Op.NUMBER if term is ONE:
            return {}
        case Op.EXP:
            return expand(args[0])
        case Op.POWER:
            return times(expand(args[1]), expand_log(args[0]))
        case Op.PRODUCT:
            return times(expand(args[2]), expand_log(args[3]))
        case Op.MUL | Op.DIV if all(arg.shape[0] is arg.shape[1] for arg in args):
            left, right = (times(expand(term.shape[0] if a.is_scalar else ONE), expand_log(a)) for a in args)
            return combined((1, left), (1 if term.op is Op.MUL else -1, right))
    return _atom(build.log(term if term.is_scalar else build.det(term)))
