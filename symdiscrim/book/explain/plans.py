"""Choosing how to present a proof. Each link is printed only if the kernel accepts it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import product
from typing import Any

from ...budget import Budget, OutOfBudget
from ...language import Style, to_latex
from ...terms import ONE, Context, Op, Term, build, substitute, symbols, unfold, with_args
from ...verdicts.deciding import Decision
from ..reading import Link
from .functions import Rewriter
from .ladders import Ladder, Rung, Tactic, size
from .meeting import meeting
from .monomials import letters
from .outline import Outline
from .rewriting import Move, TooLong

Part = str | tuple[Link, ...]

_MAX_LINES, _MAX_SIZE = 8, 130
_SECONDS = 20


def _math(term: Term) -> str:
    return f"${to_latex(term, Style(sizes=False))}$"


class Planner:
    def __init__(self, context: Context, certificate: dict[str, Any], budget: Budget | None = None) -> None:
        self._context, self._certificate = context, certificate
        self._budget = budget or Budget(seconds=_SECONDS)

    def proof_of(self, statement: Term) -> dict[str, Any] | None:
        try:
            verdict = Decision(statement, self._context, self._budget).brief_verdict()
        except OutOfBudget:
            return None
        return verdict.certificate if verdict else None

    def _part_of(self, statement: Term, supposing: Sequence[Term] = ()) -> list[Part]:
        """The derivation of a statement that the whole claim comes down to."""
        inner = Planner(self._context.assume(*supposing), self._certificate, self._budget)
        inner._certificate = inner.proof_of(statement) or {}
        return (
            inner.parts(statement) if inner._certificate else ["The kernel checks this part together with the whole."]
        )

    def parts(self, statement: Term) -> list[Part]:
        args = statement.args
        match statement.op:
            case Op.EQ:
                left, right = args
                calculation = self._equation(left, right) or self._cleared(left, right)
                return calculation or self._equation(left, right, cites=True) or self._outlined(statement)
            case Op.AND:
                return [part for item in args for part in (f"For {_math(item)}:", *self._part_of(item))]
            case Op.IMPLIES:
                return [f"Suppose that {_math(args[0])}.", *self._part_of(args[1], [args[0]])]
            case Op.IFF:
                there, back = self._part_of(args[1], [args[0]]), self._part_of(args[0], [args[1]])
                return [f"Suppose that {_math(args[0])}.", *there, f"Conversely, suppose that {_math(args[1])}.", *back]
            case Op.MAX | Op.MIN:
                return self._extremum(statement)
        return self._inequality(statement) or self._outlined(statement)

    def _extremum(self, statement: Term) -> list[Part]:
        body, value, variable, *constraints = statement.args
        bound = build.relation(Op.LE if statement.op is Op.MAX else Op.GE, body, value)
        parts = ["First the bound.", *self._part_of(bound, constraints)]
        for point in Outline(self._certificate, self._context).attained_at():
            there = build.relation(Op.EQ, substitute(body, {variable: point}), value)
            if self.proof_of(there):
                return [*parts, f"It is reached where {_math(variable)} is {_math(point)}.", *self._part_of(there)]
        return [*parts, "That it is reached, the kernel shows case by case."]

    def _equation(self, left: Term, right: Term, cites: bool = False) -> list[Part]:
        ladders = meeting(left, right, self._context, cites)
        chains = [self._chain(rungs) for rungs in ladders or () if len(rungs) > 1]
        if not chains or not all(chains):
            return []
        return (
            list(chains)
            if len(chains) == 1
            else ["Simplify the left side:", chains[0], "The right side comes to the same:", chains[1]]
        )

    def _cleared(self, left: Term, right: Term) -> list[Part]:
        """Multiply both sides by matrices that the claim inverts."""
        inverted = [
            item.args[0] for side in (left, right) for item in _inverses(side if any(_inverses(side)) else unfold(side))
        ]
        on_left = [None, *[item for item in inverted if item.shape[1] is left.shape[0]]]
        on_right = [None, *[item for item in inverted if item.shape[0] is left.shape[1]]]
        for before, after in sorted(product(on_left[:3], on_right[:3]), key=lambda pair: -pair.count(None))[1:]:
            first, second = (build.mul(*filter(None, (before, side, after))) for side in (left, right))
            if parts := self._equation(first, second):
                factors = [
                    f"on the {side} by {_math(item)}" for side, item in (("left", before), ("right", after)) if item
                ]
                return [
                    f"Multiply both sides {' and '.join(factors)}. That can be undone, so nothing is lost.",
                    *parts,
                ]
        return []

    def _inequality(self, statement: Term) -> list[Part]:
        """Write the gap between the sides as something whose sign is plain."""
        for gap, squares in Outline(self._certificate, self._context).gaps(statement):
            chain = self._chain([Rung(gap), Rung(squares, "multiply out to check")])
            sign = build.relation(Op.GE if gap.is_scalar else Op.SUCCEQ, squares, build.zeros(*gap.shape))
            if chain and self.proof_of(sign):
                return [
                    "The gap between the sides is made of squares:",
                    (*chain, Link(sign, ("no square is negative",))),
                ]
        return []

    def _outlined(self, statement: Term) -> list[Part]:
        """Where no calculation was found: the facts that the kernel's proof rests on."""
        outline = Outline(self._certificate, self._context)
        known = dict(self._cauchy_schwarz(statement)) or dict(outline.facts())
        if statement in known:
            return [(Link(statement, (known[statement],)),)]
        facts = [
            (Link(fact, (reason,)),)
            for fact, reason in [*self._multiplied_hypotheses(statement), *known.items()]
            if size(fact) <= _MAX_SIZE and self.proof_of(fact)
        ][:_MAX_LINES]
        grounds = ["these facts"] * bool(facts) + ["the hypotheses"] * bool(self._context.assumptions)
        ending = self._opening(statement, " and ".join([", ".join(grounds), "algebra"]) if grounds else "algebra")
        opening = ["Take a basis of eigenvectors, by the spectral theorem."] * outline.uses_spectral_theorem()
        return [*opening, "The proof rests on these facts:", *facts, "Hence", ending] if facts else [*opening, ending]

    def _cauchy_schwarz(self, statement: Term) -> Iterator[tuple[Term, str]]:
        """For an inequality that holds an inner product, and the squared length of one of its two vectors."""
        if statement.op not in (Op.LE, Op.GE):
            return
        tidy = Rewriter(self._context, [Move.NORMS, Move.TRANSPOSE, Move.SYMMETRY])
        words = []
        with suppress(TooLong, ZeroDivisionError):
            parts = [item for side in statement.args for item in tidy.term(_functions_opened(side)).walk()]
            words = [letters(item) for item in parts if item.op is Op.MUL and item.is_scalar]
        words = [word[next((k for k, item in enumerate(word) if not item.is_scalar), 0) :] for word in words]
        words = [word for word in words if word[0].op is Op.TRANSPOSE]
        for row, column in [word for word in words if len(word) == 2 and word[0].args[0] is not word[1]]:
            for u, v in (row.args[0], column), (column, row.args[0]):
                for word in [word for word in words if len(word) <= 3 and word[0].args[0] is word[-1] is u]:
                    dual = build.mul(build.transpose(v), *map(build.inverse, word[1:-1]), v)
                    square = build.power(build.mul(row, column), build.number(2))
                    fact = build.relation(Op.LE, square, build.mul(build.mul(*word), tidy.term(dual)))
                    yield fact, "the Cauchy–Schwarz inequality"
                    return

    def _multiplied_hypotheses(self, statement: Term) -> Iterator[tuple[Term, str]]:
        """For a claim about scalars, the hypotheses about columns, each times the claim's other vectors."""
        vectors = [item for item in symbols(statement) if item.shape[1] is ONE and not item.is_scalar]
        tidy = Rewriter(self._context, [Move.TRANSPOSE, Move.SYMMETRY])
        for assumption in self._context.assumptions if statement.args[0].is_scalar else ():
            fitting = [item for item in vectors if assumption.op is Op.EQ and item.shape == assumption.args[0].shape]
            for vector in [item for item in fitting if item not in symbols(assumption)] or fitting:
                sides = [tidy.term(build.mul(build.transpose(vector), side)) for side in assumption.args]
                yield build.relation(Op.EQ, *sides), "a hypothesis, times a vector"

    def _opening(self, statement: Term, reason: str) -> Part:
        """The claim as a chain, in which each side is first simplified as far as that shortens it."""
        if statement.op in (Op.OR, Op.NOT, Op.APPROX):
            return f"{_math(statement)}, by {reason}."
        left, right = statement.args[:2]
        rungs = Ladder(self._context, Tactic(layers=1), statement).descend(left)
        rungs = rungs[: min(range(len(rungs)), key=lambda place: size(rungs[place].term)) + 1]
        rungs = rungs if rungs[1:] or (body := _functions_opened(left)) is left else [*rungs, Rung(body, "definition")]
        last = build.make(statement.op, (rungs[-1].term, *statement.args[1:]))
        chain = self._chain(rungs) if len(rungs) > 1 and rungs[-1].term is not right else ()
        return (*chain, Link(last, (reason,))) if chain and self.proof_of(last) else (Link(statement, (reason,)),)

    def _chain(self, rungs: list[Rung]) -> tuple[Link, ...]:
        """A line that is too long, or that the kernel does not accept, is left out. Empty if the end is not reached."""
        middle = sorted(range(1, len(rungs) - 1), key=lambda place: size(rungs[place].term))
        shown = {len(rungs) - 1, *[place for place in middle[: _MAX_LINES - 1] if size(rungs[place].term) <= _MAX_SIZE]}
        links: list[Link] = []
        previous, reasons = rungs[0].term, []
        for place, rung in list(enumerate(rungs))[1:]:
            reasons.append(str(rung.reason))
            link = build.relation(Op.EQ, previous, rung.term)
            if place in shown and self.proof_of(link):
                links.append(Link(link, tuple(dict.fromkeys(reasons))))
                previous, reasons = rung.term, []
        return () if reasons else tuple(links)


def _functions_opened(term: Term) -> Term:
    """Defined scalars are written out, while vectors and matrices keep their names."""
    if term.op is Op.NAMED:
        return _functions_opened(term.args[0]) if term.is_scalar else term
    return with_args(term, tuple(map(_functions_opened, term.args)))


def _inverses(term: Term) -> Iterator[Term]:
    """The inverses of sums, blocks and products that stand in a term, but not inside a defined name."""
    if term.op is Op.POWER and term.args[1].data == -1 and not term.is_scalar and term.args[0].op is not Op.SYMBOL:
        yield term
    elif term.op is not Op.NAMED:
        for arg in term.args:
            yield from _inverses(arg)
