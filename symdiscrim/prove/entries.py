"""Products of matrices as sums over their entries."""

from __future__ import annotations

from ..kernel.field import Ratio
from ..kernel.words import Word
from ..terms import ONE, Op, Term
from .forms import base_letter, names_in, of_word, unit_vector
from .prover import Prover


def _spoken_of(prover: Prover) -> frozenset[str]:
    """The names in the claim and the hypotheses that speak of entries."""
    statements = [prover.problem.statement, *[fact for _, fact in prover.general]]
    return frozenset().union(*[names_in(item) for item in statements if item.has(Op.UNIT)])


def _interest(letter: Term, spoken_of: frozenset[str]) -> int:
    letter = base_letter(letter)
    return int(letter.op is Op.SYMBOL and letter.data in spoken_of)


def cut(prover: Prover, word: Word) -> int | None:
    """The letter of a closed word before which a sum over entries says the most, if there is one."""
    spoken_of, best, place = _spoken_of(prover), 0, None
    for k, letter in enumerate(word):
        pair = word[k - 1], letter
        if letter.shape[0] is not ONE and not any(base_letter(x).op is Op.UNIT for x in pair):
            interest = sum(_interest(x, spoken_of) for x in pair)
            best, place = (interest, k) if interest > best else (best, place)
    return place


def length(prover: Prover, atom: Term) -> Term | None:
    """How many terms the atom has, as a sum over entries."""
    word = prover.algebra.closed.get(atom, ())
    place = cut(prover, word)
    return None if place is None else word[place].shape[0]


def term_at(prover: Prover, atom: Term, index: Term) -> Ratio:
    """The term of that sum: tr(UV) is the sum of tr(U eₖeₖᵀ V)."""
    algebra, word = prover.algebra, prover.algebra.closed[atom]
    place = cut(prover, word) or 0
    unit = unit_vector(prover, word[place].shape[0], index)
    return algebra.times(algebra.transpose(unit), of_word(word[place:]), of_word(word[:place]), unit).scalar
