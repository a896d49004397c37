"""Ways to look into normal forms."""

from __future__ import annotations

from collections.abc import Iterator
from functools import lru_cache

from flint import fmpq

from ..kernel.field import NOUGHT, UNITY, Ratio, constant
from ..kernel.polynomials import BITS, Poly
from ..kernel.words import Form, Word, monomial, scalar
from ..terms import ONE, SCALAR, Op, Term, build, substitute, symbols
from .prover import Prover

MINUS = constant(-1)


def negated(form: Form) -> Form:
    return form.scaled(MINUS)


def key(form: Form) -> tuple[object, ...]:
    return form.shape, frozenset(form.terms.items())


def of_word(word: Word) -> Form:
    """An empty word is the scalar 1 here, which fits wherever an identity would."""
    return monomial(word) if word else scalar(UNITY)


def atoms_of(prover: Prover, form: Form) -> list[Term]:
    return prover.field.atoms(*[poly for c in form.terms.values() for poly in (c.num, c.den)])


def base_letter(letter: Term) -> Term:
    return letter.args[0] if letter.op is Op.TRANSPOSE else letter


def items_of(prover: Prover, form: Form) -> list[Term]:
    """The letters, untransposed, and the atoms."""
    return list({base_letter(letter): 0 for word in form.terms for letter in word}) + atoms_of(prover, form)


@lru_cache(maxsize=20_000)
def names_in(term: Term) -> frozenset[str]:
    return frozenset(item.data for item in symbols(term))


@lru_cache(maxsize=20_000)
def subterms(term: Term) -> frozenset[Term]:
    return frozenset(term.walk())


def factors_of(term: Term) -> list[Term]:
    """Those of a matrix product as written, with scalar multiples left whole."""
    if term.op is Op.MUL and not any(arg.is_scalar for arg in term.args):
        return [factor for arg in term.args for factor in factors_of(arg)]
    return [term]


def is_inverse(letter: Term) -> bool:
    return letter.op is Op.POWER and letter.args[1].op is Op.NUMBER and letter.args[1].data == -1


def is_root(item: Term) -> bool:
    return item.op is Op.POWER and item.args[1].op is Op.NUMBER and item.args[1].data.denominator > 1


def joint(word: Word) -> int:
    """Where a word is a column times a row, or 0."""
    return next((k for k, letter in enumerate(word) if k and letter.shape[0] is ONE), 0)


def coefficients(prover: Prover, poly: Poly, atom: Term) -> list[Poly]:
    """Of the powers of an atom, from the constant up."""
    shift, found = prover.field.position[atom] * BITS, list[dict[int, fmpq]]()
    for monomial_, c in poly.terms.items():
        k = monomial_ >> shift & (1 << BITS) - 1
        found += [{} for _ in range(k + 1 - len(found))]
        found[k][monomial_ - (k << shift)] = c
    return [Poly(terms) for terms in found]


def pieces(prover: Prover, form: Form) -> Iterator[Form]:
    """The form's terms, one for each word and monomial."""
    for word, c in form.terms.items():
        for m in sorted(c.num.terms, reverse=True):
            yield Form(form.shape, {word: Ratio(Poly({m: c.num.terms[m]}), c.den)})


def size_of(form: Form) -> int:
    return sum(len(c.num) for c in form.terms.values())


def opened(prover: Prover, item: Term, avoid: frozenset[Term] = frozenset()) -> tuple[Term, Term] | None:
    """A generic index for a sum or product, and its body there."""
    bound, low, high, body = item.args
    index = prover.generic(low, high, item.free_indices | avoid)
    return (index, substitute(body, {bound: index})) if index else None


def outer_factors(
    prover: Prover, cells: dict[tuple[Word, Word], Ratio]
) -> list[tuple[dict[Word, Ratio], dict[Word, Ratio]]]:
    """A table of coefficients by (left, right) word, as few products of a left and a right combination."""
    found = []
    while cells := {place: c for place, c in cells.items() if c}:
        safe = [place for place, c in cells.items() if not prover.states(scalar(c)) & 2]
        row, col = min(safe or cells, key=lambda place: len(cells[place].num) + len(cells[place].den))
        right = {b: c for (a, b), c in cells.items() if a == row}
        left = {a: c / cells[row, col] for (a, b), c in cells.items() if b == col} if safe else {row: UNITY}
        found.append((left, right))
        for a, c in left.items():
            for b, d in right.items():
                cells[a, b] = cells.get((a, b), NOUGHT) - c * d
    return found


def unit_vector(prover: Prover, size: Term, index: Term) -> Form:
    return prover.algebra.normal(build.unit(size, index))


def is_scalar(form: Form) -> bool:
    return form.shape == SCALAR
