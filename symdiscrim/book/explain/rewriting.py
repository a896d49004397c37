"""The moves of matrix algebra, each of which can be switched on alone. The kernel checks whatever they give."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from enum import StrEnum
from fractions import Fraction
from itertools import groupby, pairwise, product as all_choices
from typing import NamedTuple

from ...terms import ONE, Context, Kind, Op, Term, build, with_args
from .monomials import Monomial, Sum, Word, as_power, as_term, atom, collected, exponents, negated, product, raised

MAX_TERMS = 24  # past this, multiplying out helps no reader
_MAX_REPLACEMENTS = 40
_SYMMETRIC = (Kind.SYMMETRIC, Kind.PSD, Kind.SPD, Kind.DIAGONAL)


class Move(StrEnum):
    NORMS = "a squared norm is a sum of squares"
    MOMENTS = "moments of linear and quadratic forms"
    TRANSPOSE = "transposing reverses a product"
    INVERT = "inverting reverses a product"
    DETERMINANTS = "determinant of a product"
    LOGARITHMS = "laws of logarithms"
    CANCEL = "cancel"
    EXPAND = "multiply out"
    EXPONENTIALS = "exponential of a sum"
    SUMS = "take constants out of the sum"
    SYMMETRY = "symmetry"
    COMMUTE = "diagonal matrices commute"
    CYCLE = "a trace is cyclic"
    COLLECT = "collect terms"


class Replacement(NamedTuple):
    """A product of matrices, or one scalar, and what may stand in its place."""

    old: Word
    new: Sum


class TooLong(Exception):
    """A line would be too long to read."""


class Algebra:
    """Sums, products, transposes and inverses."""

    def __init__(self, context: Context, moves: Collection[Move], replacements: Sequence[Replacement] = ()) -> None:
        self.context, self.moves, self.replacements = context, frozenset(moves), replacements
        self._replaced = 0

    def term(self, term: Term) -> Term:
        return as_term(self.sum(term), term.shape)

    def sum(self, term: Term) -> Sum:
        found = self._sum(term)
        found = collected(found) if Move.COLLECT in self.moves else found
        if len(found) > MAX_TERMS:
            raise TooLong
        return found

    def _unexpanded(self) -> Algebra:
        return type(self)(self.context, self.moves - {Move.EXPAND}, self.replacements)

    def _sum(self, term: Term) -> Sum:
        args = term.args
        match term.op:
            case Op.NUMBER:
                return [Monomial(term.data)] * bool(term.data)
            case Op.ZEROS:
                return []
            case Op.IDENTITY:
                return [Monomial()]
            case Op.ADD:
                return [item for arg in args for item in self.sum(arg)]
            case Op.NEG:
                return negated(self.sum(args[0]))
            case Op.MUL:
                return self._product(_factors(term))
            case Op.DIV:
                return self._product([args[0], build.inverse(args[1])])
            case Op.TRANSPOSE:
                return self._transposed(args[0])
            case Op.POWER if args[1].op is Op.NUMBER and args[1].data.denominator == 1 and abs(args[1].data) < 9:
                return self._power(args[0], int(args[1].data))
            case Op.POWER if args[1].op is Op.ADD and all(item.op in (Op.NUMBER, Op.NEG) for item in args[1].args):
                if not any(item.scalars for item in self.sum(args[1])):
                    return self._sum(
                        raised(args[0], sum((item.coefficient for item in self.sum(args[1])), Fraction(0)))
                    )
            case Op.DET if args[0].is_scalar:
                return self._factor(args[0])
            case Op.DET | Op.POWER if args[0] is ONE or args[0].op is Op.IDENTITY:
                return [Monomial()]
            case Op.BLOCK | Op.TRACE | Op.SUM:
                inner = args if term.op is Op.BLOCK else args[-1:]
                term = with_args(term, (*args[: -len(inner)], *map(self.term, inner)))
                if term.op is Op.BLOCK and _is_identity(term):
                    return [Monomial()]
            case Op.POWER | Op.DET | Op.LOG | Op.EXP | Op.ABS | Op.NORM:
                term = with_args(term, (self._unexpanded().term(args[0]), *args[1:]))
        return self._settled(atom(term))

    def _factor(self, term: Term) -> Sum:
        found = self.sum(term)
        return found if len(found) <= 1 or Move.EXPAND in self.moves else [atom(as_term(found, term.shape))]

    def _product(self, factors: Sequence[Term]) -> Sum:
        total = [Monomial()]
        for factor in factors:
            total = [a.times(b) for a, b in all_choices(total, self._factor(factor))]
            if len(total) > 4 * MAX_TERMS:
                raise TooLong
        return [item for part in total for item in self._settled(part)]

    def _settled(self, monomial: Monomial) -> Sum:
        """A product after its cancellations and replacements, with its inner products set apart as scalars."""
        if Move.CANCEL in self.moves:
            for root, exponent in exponents(monomial.scalars).items():
                if as_power(root)[1] == Fraction(1, 2) and exponent % 2 == 0:
                    rest = monomial._replace(scalars=tuple(item for item in monomial.scalars if item[0] is not root))
                    squared = self._power(root.args[0], exponent // 2)
                    return [item for part in squared for item in self._settled(rest.times(part))]
            monomial = Monomial(monomial[0], tuple(exponents(monomial.scalars).items()), self._cancelled(monomial.word))
        if Move.COMMUTE in self.moves:
            monomial = monomial._replace(word=self._commuted(monomial.word))
        word = monomial.word
        for replacement in [*self.replacements, *self._known_products(word)]:
            if (changed := _replaced(monomial, replacement)) is not None:
                self._replaced += 1
                if self._replaced > _MAX_REPLACEMENTS:
                    raise TooLong
                return [item for part in changed for item in self._settled(part)]
        for start, letter in enumerate(word):
            ends = [end for end in range(start + 1, len(word)) if word[end].shape[1] is ONE]
            if letter.shape[0] is ONE and ends:
                rest = monomial._replace(word=word[:start] + word[ends[0] + 1 :])
                return self._settled(rest.times(atom(product(self._oriented(word[start : ends[0] + 1])))))
        return [monomial]

    def _cancelled(self, word: Word) -> Word:
        kept: list[Term] = []
        for letter in word:
            (base, exponent), before = self._as_power(letter), self._as_power(kept[-1]) if kept else None
            if before and before[0] is base and (before[1] * exponent < 0 or exponent.denominator > 1):
                kept[-1:] = [raised(base, before[1] + exponent)] if before[1] + exponent else []
            else:
                kept.append(letter)
        return tuple(kept)

    def _as_power(self, letter: Term) -> tuple[Term, Fraction]:
        base, exponent = as_power(letter)
        if base.op is Op.TRANSPOSE and self._is(base.args[0], Kind.ORTHOGONAL):
            return base.args[0], -exponent
        return base, exponent

    def _inverted(self, letter: Term) -> Term:
        base, exponent = self._as_power(letter)
        return build.transpose(base) if exponent == 1 and self._is(base, Kind.ORTHOGONAL) else raised(base, -exponent)

    def _commuted(self, word: Word) -> Word:
        runs = groupby(word, key=lambda letter: self._is(as_power(letter)[0], Kind.DIAGONAL))
        return tuple(
            letter
            for diagonal, run in runs
            for letter in (sorted(run, key=lambda item: repr(as_power(item)[0])) if diagonal else run)
        )

    def _is(self, term: Term, *kinds: Kind) -> bool:
        return term.op is Op.SYMBOL and self.context.kind(term) in kinds

    def _known_products(self, word: Word) -> list[Replacement]:
        """Products of blocks, and of ones."""
        for left, right in pairwise(word):
            if Move.CANCEL in self.moves and right.op is Op.ONES and left is build.transpose(right):
                return [Replacement((left, right), self._factor(right.shape[0]))]
            if Move.EXPAND in self.moves and left.op is right.op is Op.BLOCK:
                rows, columns = build.block_rows(left), list(zip(*build.block_rows(right), strict=True))
                if [item.shape[1] for item in rows[0]] == [item.shape[0] for item in columns[0]]:
                    entries = [
                        [self.term(build.add(*map(build.mul, row, column))) for column in columns] for row in rows
                    ]
                    whole = build.block(entries) if len(rows) * len(columns) > 1 else entries[0][0]
                    return [Replacement((left, right), self.sum(whole))]
        return []

    def _oriented(self, word: Word) -> Word:
        """An inner product equals its transpose; symmetry picks one of the two."""
        return min(word, self._reversed(word), key=order) if Move.SYMMETRY in self.moves else word

    def _reversed(self, word: Word) -> Word:
        return tuple(map(self._turned, reversed(word)))

    def _turned(self, letter: Term) -> Term:
        if letter.op is Op.TRANSPOSE:
            return letter.args[0]
        if letter.op is Op.POWER:
            return build.power(self._turned(letter.args[0]), letter.args[1])
        if letter.op is Op.MUL:
            return self.term(build.transpose(letter))
        if letter.op is Op.BLOCK:
            columns = zip(*build.block_rows(letter), strict=True)
            return build.block([[self.term(build.transpose(item)) for item in column] for column in columns])
        if Move.SYMMETRY in self.moves and letter.shape[0] is letter.shape[1] and self._is_symmetric(letter):
            return letter
        return build.transpose(letter)

    def _is_symmetric(self, letter: Term) -> bool:
        if letter.op not in (Op.ADD, Op.MUL, Op.NAMED):
            return self._is(letter, *_SYMMETRIC)
        body = letter.args[0] if letter.op is Op.NAMED else letter
        return not type(self)(self.context, list(Move)).sum(build.sub(body, build.transpose(body)))

    def _transposed(self, term: Term) -> Sum:
        parts = self._factor(term)
        if term.is_scalar or Move.TRANSPOSE in self.moves or term.op in (Op.SYMBOL, Op.POWER):
            return [item for part in parts for item in self._settled(part._replace(word=self._reversed(part.word)))]
        return [atom(build.transpose(as_term(parts, term.shape)))]

    def _power(self, base: Term, exponent: int) -> Sum:
        if base.op is Op.NORM and exponent == 2 and Move.NORMS in self.moves:
            square = build.mul(build.transpose(base.args[0]), base.args[0])
            return self.sum(square if square.is_scalar else build.trace(square))
        if exponent >= 0:
            return self._product([base] * exponent)
        # What is inverted stays in brackets, where it can meet its inverse.
        inside = self if base.is_scalar and base.op is Op.MUL else self._unexpanded()
        parts = inside.sum(base)
        parts = parts if len(parts) <= 1 else [atom(as_term(parts, base.shape))]
        if not parts or not all(self._is_square(letter) for letter in parts[0].word):
            return self._settled(Monomial(word=(build.inverse(as_term(parts, base.shape)),) * -exponent))
        word = parts[0].word
        if len(word) > 1 and Move.INVERT not in self.moves:
            word = (product(word),)
        inverted = tuple(map(self._inverted, reversed(word)))
        return self._settled(parts[0].scalar_power(exponent)._replace(word=inverted * -exponent))

    @staticmethod
    def _is_square(letter: Term) -> bool:
        return letter.shape[0] is letter.shape[1]


def _is_identity(block: Term) -> bool:
    rows = build.block_rows(block)
    return len(rows) == len(rows[0]) and all(
        entry is as_term([Monomial()] * (i == j), entry.shape)
        for i, row in enumerate(rows)
        for j, entry in enumerate(row)
    )


def order(word: Word) -> tuple[int, list[str]]:
    return sum(letter.op is Op.TRANSPOSE for letter in word), [repr(letter) for letter in word]


def _factors(term: Term) -> list[Term]:
    """The factors of a product. A scalar among matrices is one factor, however it is made."""
    found = []
    for arg in term.args:
        found += (
            _factors(arg)
            if arg.op is Op.MUL and (not arg.is_scalar or all(item.is_scalar for item in arg.args))
            else [arg]
        )
    return found


def _replaced(monomial: Monomial, replacement: Replacement) -> Sum | None:
    old, new = replacement
    word = monomial.word
    for start in range(len(word)):
        if word[start : start + len(old)] == old:
            before, after = monomial._replace(word=word[:start]), Monomial(word=word[start + len(old) :])
            return [before.times(item).times(after) for item in new]
    for place, (base, exponent) in enumerate(monomial.scalars):
        if (base,) == old and (exponent == 1 or len(new) == 1):
            rest = monomial._replace(scalars=monomial.scalars[:place] + monomial.scalars[place + 1 :])
            return [rest.times(item.scalar_power(exponent)) for item in new]
    return None
