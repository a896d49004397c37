"""Simplifying one side of an equation, one named move at a time."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from typing import NamedTuple

from ...kernel.calculus import elaborate
from ...terms import Context, Op, Term, build, rewrite, substitute, unfold, with_args
from .functions import Rewriter
from .identities import Identities
from .monomials import Monomial, Sum, Word, atom, letters, negated
from .rewriting import Move, Replacement, TooLong

MAX_RUNGS = 20
_MAX_SIZE = 500
_EARLY = (
    Move.NORMS,
    Move.MOMENTS,
    Move.TRANSPOSE,
    Move.INVERT,
    Move.CANCEL,
    Move.SYMMETRY,
    Move.COMMUTE,
    Move.DETERMINANTS,
    Move.LOGARITHMS,
)
_NEEDS = {
    Move.SYMMETRY: [Move.TRANSPOSE],
    Move.EXPAND: [Move.TRANSPOSE],
    Move.CYCLE: [Move.SYMMETRY],
    Move.EXPONENTIALS: [Move.SYMMETRY],
}


class Rung(NamedTuple):
    term: Term
    reason: str = ""


def size(term: Term) -> int:
    """About how many symbols a term prints as."""
    return 1 if term.op in (Op.SYMBOL, Op.NAMED, Op.IDENTITY, Op.ZEROS) else 1 + sum(map(size, term.args))


class Tactic(NamedTuple):
    """One way to simplify. Several are tried, and the one that gives the shortest derivation is kept."""

    layers: int = 0  # of definitions that are written out first
    keeps_means: bool = False  # whether the name of a plain sum stays, and is put for that sum
    lead: int = 0  # which term of a sum is rewritten where it meets the inverse of that sum
    cites: bool = False  # whether the named identities are used
    without: frozenset[str] = frozenset()  # moves that are not made


class Ladder:
    def __init__(self, context: Context, tactic: Tactic, statement: Term) -> None:
        self.context, self._tactic = context, tactic
        self._plain = Rewriter(context, [])
        self._identities = Identities(context, statement)
        self._means = dict(self._means_in(statement)) if tactic.keeps_means else {}

    def descend(self, term: Term) -> list[Rung]:
        rungs = [Rung(term)]
        for _ in range(self._tactic.layers):
            if (body := self._opened(rungs[-1].term)) is not rungs[-1].term:
                rungs.append(Rung(body, "definition"))
        with suppress(TooLong, ZeroDivisionError):
            if (worked := rewrite(rungs[-1].term, self._differentiated)) is not rungs[-1].term:
                tidy = Rewriter(self.context, [Move.TRANSPOSE, Move.CANCEL, Move.COLLECT])
                rungs.append(Rung(tidy.term(worked), "differentiate"))
            seen = {self.key(rung.term) for rung in rungs}
            while len(rungs) < MAX_RUNGS and size(rungs[-1].term) < _MAX_SIZE:
                seen.add(self.key(self._plain.term(rungs[-1].term)))
                rung = next((item for item in self._next(rungs[-1].term) if self.key(item.term) not in seen), None)
                if rung is None:
                    break
                rungs.append(rung)
                seen.add(self.key(rung.term))
        return rungs

    def _opened(self, term: Term) -> Term:
        """The term with its outermost defined names written out."""
        if term.op is Op.NAMED:
            return term.args[0] if term.data in self.context.definitions and term not in self._means else term
        return with_args(term, tuple(map(self._opened, term.args)))

    def _means_in(self, statement: Term) -> Iterator[tuple[Term, Replacement]]:
        for name in statement.walk():
            if name.op is Op.NAMED and name.data in self.context.definitions:
                with suppress(TooLong):
                    parts = self._plain.sum(name.args[0])
                    total = (
                        parts[0].word or [base for base, exponent in parts[0].scalars if exponent == 1] if parts else []
                    )
                    if len(parts) == len(total) == 1 and total[0].op is Op.SUM and Op.ADD not in _ops(total[0].args[3]):
                        factor = Monomial(
                            parts[0].coefficient, tuple(item for item in parts[0].scalars if item[0] is not total[0])
                        )
                        yield name, Replacement((total[0],), [factor.scalar_power(-1).times(atom(name))])

    def _differentiated(self, term: Term) -> Term:
        """A derivative worked out, with the names that it was written in put back."""
        if term.op is not Op.DERIVATIVE:
            return term
        names = {unfold(item): item for item in term.walk() if item.op is Op.NAMED}

        def named(item: Term) -> Term:
            return names.get(item) or with_args(item, tuple(map(named, item.args)))

        return named(elaborate(term, self.context))

    def _next(self, term: Term) -> Iterator[Rung]:
        def moved(*moves: Move) -> Iterator[Rung]:
            for move in moves:
                if move not in self._tactic.without:
                    yield Rung(Rewriter(self.context, [move, *_NEEDS.get(move, [])]).term(term), move)

        def replaced(reason: str, replacements: Iterable[Replacement], *moves: Move) -> Iterator[Rung]:
            if reason not in self._tactic.without and (replacements := list(replacements)):
                yield Rung(Rewriter(self.context, moves, replacements).term(term), reason)

        yield from moved(*_EARLY)
        if self._tactic.cites:
            named = (Rung(*item) for item in self._identities.applied(term))
            yield from (rung for rung in named if rung.reason not in self._tactic.without)
        yield from replaced(Move.CANCEL, self._absorptions(term, of_sums=False))
        yield from replaced("definition", self._means.values())
        yield from replaced("hypothesis", self._hypotheses())
        yield from moved(Move.COLLECT, Move.EXPAND, Move.SUMS, Move.CYCLE, Move.EXPONENTIALS)
        yield from replaced("a matrix times its inverse", self._absorptions(term, of_sums=True), Move.COLLECT)

    def _hypotheses(self) -> Iterator[Replacement]:
        turning = Rewriter(self.context, [Move.TRANSPOSE, Move.SYMMETRY])
        for assumption in self.context.assumptions:
            if assumption.op is Op.EQ:
                left, right = assumption.args
                for sides in (left, right), (build.transpose(left), build.transpose(right)):
                    old, new = map(turning.sum, sides)
                    if old and (word := _bare(old[0])):
                        yield Replacement(word, _divided([*new, *negated(old[1:])], old[0].coefficient))

    def _absorptions(self, term: Term, of_sums: bool) -> Iterator[Replacement]:
        """From (A + B) K = I, the replacements of A K by I − B K, and of K A likewise."""
        for inverse in term.walk():
            if inverse.op is Op.POWER and inverse.args[1].data == Fraction(-1, 2) and inverse.args[0].op is Op.MUL:
                yield Replacement((inverse, *letters(inverse.args[0]), inverse), [Monomial()])
            elif inverse.op is Op.POWER and inverse.args[1].data == -1 and not inverse.is_scalar:
                parts = self._plain.sum(inverse.args[0])
                leads = sorted(
                    (item for item in parts if item.word and not item.scalars), key=lambda item: -len(item.word)
                )
                if leads and (len(parts) > 1) == of_sums:
                    lead, own = leads[self._tactic.lead % len(leads)], Monomial(word=(inverse,))
                    rest = negated([item for item in parts if item is not lead])
                    after, before = [item.times(own) for item in rest], [own.times(item) for item in rest]
                    yield Replacement((*lead.word, inverse), _divided([Monomial(), *after], lead.coefficient))
                    yield Replacement((inverse, *lead.word), _divided([Monomial(), *before], lead.coefficient))

    def key(self, term: Term) -> object:
        """The same for lines that differ only in the order of their terms and scalar factors."""
        try:
            parts = self._plain.sum(_canonical(term))
        except TooLong:
            return term
        return frozenset(
            Counter((item.coefficient, frozenset(Counter(_units(item)).items()), item.word) for item in parts).items()
        )

    def fingerprint(self, term: Term) -> object:
        """The same, but for chance, for lines that differ only by the arithmetic of scalars."""
        totals: dict[Word, Fraction] = {}
        try:
            for item in self._plain.sum(_canonical(term)):
                totals[item.word] = totals.get(item.word, Fraction(0)) + self._value(item)
        except (TooLong, ZeroDivisionError):
            return term
        return frozenset((word, total) for word, total in totals.items() if total)

    def _value(self, monomial: Monomial) -> Fraction:
        value = monomial.coefficient
        for base, exponent in monomial.scalars:
            parts = self._plain.sum(base) if base.op is Op.ADD else None
            value *= (
                sum(map(self._value, parts), Fraction(0))
                if parts
                else Fraction(random.Random(repr(base)).getrandbits(40))
            ) ** exponent
        return value


def _units(monomial: Monomial) -> list[tuple[Term, bool]]:
    return [(base, exponent > 0) for base, exponent in monomial.scalars for _ in range(abs(exponent))]


def _bare(monomial: Monomial) -> Word:
    """The product of matrices, or the one scalar, that a monomial is but for its coefficient."""
    if not monomial.scalars:
        return monomial.word
    return (
        (monomial.scalars[0][0],) if len(_units(monomial)) == monomial.scalars[0][1] == 1 and not monomial.word else ()
    )


def _divided(monomials: Sequence[Monomial], divisor: Fraction) -> Sum:
    return [item._replace(coefficient=item.coefficient / divisor) for item in monomials]


def _ops(term: Term) -> set[Op]:
    return {term.op} if term.op is Op.NAMED else {term.op}.union(*map(_ops, term.args))


def _canonical(term: Term) -> Term:
    """Sums that differ only in the order of their terms, or in the letter of their index, become the same term."""

    def renamed(item: Term) -> Term:
        if item.op not in (Op.SUM, Op.PRODUCT):
            return build.add(*sorted(item.args, key=repr)) if item.op is Op.ADD else item
        index, low, high, body = item.args
        other = build.index(f"i{item.depth}")
        return with_args(item, (other, low, high, substitute(body, {index: other})))

    return rewrite(term, renamed)
