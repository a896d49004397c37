"""The named identities for the inverse and the determinant of a sum, or of a matrix of blocks."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from ...terms import ONE, Context, Kind, Op, Term, build, rewrite, unfold
from ...terms.build import add, det, identity, inverse, mul, neg, sub
from .monomials import Monomial, as_term, product
from .rewriting import Algebra


class Identities:
    """Each inverts only what the claim itself does, or what is declared invertible."""

    def __init__(self, context: Context, statement: Term) -> None:
        self._context = context
        self._plain = Algebra(context, [])
        powers = [item for item in unfold(statement).walk() if item.op is Op.POWER]
        self._inverted = {item.args[0] for item in powers if item.args[1].data == -1}

    def applied(self, term: Term) -> Iterator[tuple[Term, str]]:
        rules: dict[str, Callable[[Term], Term | None]] = {
            "the Sherman–Morrison formula": self._sherman_morrison,
            "the inverse by blocks": self._block_inverse,
            "Schur's determinant": self._schur,
            "Sylvester's identity": self._sylvester,
            "take out a factor": self._factored,
        }
        for reason, rule in rules.items():
            yield rewrite(term, lambda item, rule=rule: rule(item) or item), reason  # type: ignore[misc]

    def _is_invertible(self, term: Term) -> bool:
        if term.op is Op.POWER:
            return term.args[1].data == -1 or self._is_invertible(term.args[0])
        declared = term.op is Op.SYMBOL and self._context.kind(term) in (Kind.SPD, Kind.INVERTIBLE, Kind.ORTHOGONAL)
        return declared or term.op is Op.IDENTITY or unfold(term) in self._inverted

    def _split(self, matrix: Term) -> tuple[Term, Monomial] | None:
        """A sum of an invertible matrix and one more term."""
        parts = [] if matrix.is_scalar else self._plain.sum(matrix)
        for first, rest in (parts, parts[::-1]) if len(parts) == 2 else ():
            if self._is_invertible(base := as_term([first], matrix.shape)):
                return base, rest
        return None

    def _sherman_morrison(self, term: Term) -> Term | None:
        split = self._split(term.args[0]) if _is_inverse(term) else None
        cuts = [cut for cut, letter in enumerate(split[1].word) if letter.shape[0] is ONE] if split else []
        if not (split and cuts):
            return None
        undone, rest = inverse(split[0]), split[1]
        column = as_term([rest._replace(word=rest.word[: cuts[0]])], (term.shape[0], ONE))
        row = product(rest.word[cuts[0] :])
        return sub(undone, build.div(mul(undone, column, row, undone), add(ONE, mul(row, undone, column))))

    def _corners(self, matrix: Term) -> tuple[Term, Term, Term, Term] | None:
        """The first three blocks of four, and the Schur complement of the first."""
        if matrix.op is not Op.BLOCK or (matrix.data, len(matrix.args)) != (2, 4):
            return None
        a, b, c, d = matrix.args
        return (a, b, c, sub(d, mul(c, inverse(a), b))) if self._is_invertible(a) else None

    def _block_inverse(self, term: Term) -> Term | None:
        if not (_is_inverse(term) and (corners := self._corners(term.args[0]))):
            return None
        a, b, c, k = inverse(corners[0]), corners[1], corners[2], inverse(corners[3])
        return build.block([[add(a, mul(a, b, k, c, a)), neg(mul(a, b, k))], [neg(mul(k, c, a)), k]])

    def _schur(self, term: Term) -> Term | None:
        corners = self._corners(term.args[0]) if term.op is Op.DET else None
        return corners and mul(det(corners[0]), det(corners[3]))

    def _factored(self, term: Term) -> Term | None:
        split = self._split(term.args[0]) if term.op is Op.DET else None
        if not split or split[0].op is Op.IDENTITY:
            return None
        base, shape = split[0], split[0].shape
        return mul(det(base), det(add(identity(shape[0]), mul(inverse(base), as_term([split[1]], shape)))))

    def _sylvester(self, term: Term) -> Term | None:
        """det(I + XY) = det(I + YX). Of all such turns it takes the one of order 1, or else the first in spelling."""
        split = self._split(term.args[0]) if term.op is Op.DET else None
        if not split or split[0].op is not Op.IDENTITY or not (word := split[1].word):
            return None
        turns = [word[cut:] + word[:cut] for cut in range(len(word))]
        turn = min(turns, key=lambda item: (item[0].shape[0] is not ONE, repr(item)))
        order = turn[0].shape[0]
        one = ONE if order is ONE else identity(order)
        return det(add(one, as_term([split[1]._replace(word=turn)], one.shape)))


def _is_inverse(term: Term) -> bool:
    return term.op is Op.POWER and term.args[1].data == -1
