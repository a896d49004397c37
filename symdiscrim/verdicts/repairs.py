"""Nearby claims that are proved, and stronger kinds under which the claim itself is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import chain, islice, pairwise
from typing import TypeVar

from ..budget import Budget, OutOfBudget
from ..exact import Point, Truth, truth
from ..language import NotationError, declaration_line, read
from ..refute import Screen
from ..terms import ONE, ZERO, Context, Declaration, Kind, Op, Term, build, symbols
from .deciding import Decision, failure
from .figures import rounded_figure
from .residuals import completions
from .slips import Slips
from .verdict import Remedies, Status, StrongerKind, Verdict

MAX_CHARACTERS_READ = 60_000
MAX_PROOF_ATTEMPTS = 5

_Found = TypeVar("_Found")
_MINUS_ONE, _TWO = build.number(-1), build.number(2)
_STRONGER = {
    Kind.REAL: [Kind.POSITIVE],
    Kind.MATRIX: [Kind.INVERTIBLE, Kind.SYMMETRIC, Kind.PSD, Kind.SPD, Kind.ORTHOGONAL, Kind.DIAGONAL],
    Kind.INVERTIBLE: [Kind.ORTHOGONAL, Kind.SPD],
    Kind.SYMMETRIC: [Kind.PSD, Kind.SPD, Kind.DIAGONAL],
    Kind.PSD: [Kind.SPD],
}


def with_repairs(verdict: Verdict, context: Context, timeout: float = 10) -> Verdict:
    """A refuted or ill-shaped claim's verdict, with the first repair that can be proved, and any stronger kinds."""
    return replace(verdict, remedies=cache(partial(_remedies, verdict, verdict.context or context, timeout)))


def _remedies(verdict: Verdict, context: Context, timeout: float) -> Remedies:
    budget = Budget(seconds=timeout)
    faults = []

    def gathered(search: Iterable[_Found]) -> tuple[_Found, ...]:
        """Remedies are extras. Whatever ends the search for one, the verdict stands."""
        try:
            return tuple(search)
        except (OutOfBudget, NotationError, RecursionError):  # the last two: the text is past a limit
            return ()
        except Exception as error:
            faults.append(failure("search for a repair", error))
            return ()

    repairs = gathered(islice(_repairs(verdict, context, budget), 1))
    kinds = gathered(_stronger_kinds(verdict.claim, context, budget)) if verdict.status is Status.REFUTED else ()
    return Remedies(repairs, kinds, tuple(dict.fromkeys(faults)))


def _candidates(verdict: Verdict, context: Context) -> Iterator[str]:
    """Edited claims, the likeliest first."""
    slips = Slips(verdict.claim, context)
    statement = verdict.statement
    if statement and verdict.example and (figure := rounded_figure(statement, verdict.example)):
        yield slips.edited((slips.outline.sides[-1], figure))
        return
    edits = [slips.orders(), slips.transposes(), slips.powers(), slips.moved_transposes()]
    edits += [slips.extra_factors(), slips.extra_terms()]
    if statement:
        edits = [slips.signs(), slips.constants(), slips.cross_terms(), slips.averages(), slips.weights(), *edits]
    if statement and statement.op in (Op.EQ, Op.IFF, Op.MAX, Op.MIN):
        edits.append(slips.lost_minus_signs())
    left_side, later = verdict.claim[: slips.outline.sides[-1][0]], []
    for text in chain(*edits, completions(slips, statement, verdict.example)):
        # The left side is what the author set out to work on, so it is changed last.
        if statement and not text.startswith(left_side):
            later.append(text)
        else:
            yield text
    yield from later
    if statement is None or statement.op is Op.EQ:
        yield from slips.wrappings()
        yield from slips.names()
        yield from slips.limits()
        yield from slips.indices([index.data for index in statement.free_indices] if statement else [])
    yield from slips.relations()


def _repairs(verdict: Verdict, context: Context, budget: Budget) -> Iterator[str]:
    screen = Screen(context, budget, verdict.example)
    original = verdict.statement
    seen = {verdict.claim}
    characters = attempts = 0
    for text in _candidates(verdict, context):
        if text in seen:
            continue
        seen.add(text)
        budget.spend()
        characters += len(text)
        if characters > MAX_CHARACTERS_READ or attempts == MAX_PROOF_ATTEMPTS:
            return
        try:
            reading = read(text, context)
        except NotationError:
            continue
        statements = [link.statement for link in reading.links]
        if not statements or screen.rejects(reading.term) or any(map(is_trivial, statements)):
            continue
        if original and _dodges(reading.term, original, verdict.example.point, context, budget):
            continue
        proved = [_proved(statement, reading.context, budget) for statement in statements]
        attempts += None in proved
        if all(proved):
            yield text


def _dodges(candidate: Term, original: Term, point: Point, context: Context, budget: Budget) -> bool:
    """Whether a candidate is true only by saying less: it drops a name, alters a premise, or is undefined.

    That a square is not negative says nothing either.
    """
    new_square = any(a.op is Op.POWER and a.args[1] is _TWO and a not in original.args for a in candidate.args)
    if new_square and candidate.op in (Op.GE, Op.LE) and ZERO in candidate.args:
        return True
    if not _names(original) <= _names(candidate):
        return True
    if original.op is candidate.op is Op.IMPLIES and candidate.args[0] not in original.args:
        return True
    return truth(candidate, point, context, budget) is Truth.UNDEFINED


def _names(term: Term) -> set[str]:
    """Those that are written out, not those behind a definition."""
    own = {term.data} if term.op in (Op.SYMBOL, Op.NAMED) else set()
    return own.union(*map(_names, term.args[1:] if term.op is Op.NAMED else term.args))


def _proved(statement: Term, context: Context, budget: Budget) -> bool | None:
    """None if a search was made in vain."""
    verdict = Decision(statement, context, budget, guessed=True).brief_verdict()
    return None if verdict is None else verdict.status is Status.PROVED


def _flat(term: Term, op: Op) -> list[Term]:
    return [part for arg in term.args for part in _flat(arg, op)] if term.op is op else [term]


def _skeleton(term: Term) -> Hashable:
    """A term up to its brackets, and the order of summands and of scalar factors."""

    if term.op is Op.ADD:
        return Op.ADD, frozenset(Counter(map(_skeleton, _flat(term, Op.ADD))).items())
    if term.op is Op.MUL:
        factors = _flat(term, Op.MUL)
        scalars = Counter(_skeleton(item) for item in factors if item.is_scalar)
        return Op.MUL, frozenset(scalars.items()), tuple(_skeleton(item) for item in factors if not item.is_scalar)
    return term if term.op in (Op.SYMBOL, Op.NAMED) else (term.op, term.data, *map(_skeleton, term.args))


def is_trivial(statement: Term) -> bool:
    """Whether the two sides say the same thing in the same words, or something cancels against itself."""
    for item in statement.walk():
        if item.op is Op.ADD and any(arg.op is Op.NEG and arg.args[0] in item.args for arg in item.args):
            return True
        neighbours = pairwise(_flat(item, Op.MUL))
        if any(b.op is Op.POWER and b.args == (a, _MINUS_ONE) for pair in neighbours for a, b in (pair, pair[::-1])):
            return True
    if statement.op in (Op.IMPLIES, Op.IFF) and any(map(is_trivial, statement.args)):
        return True
    return len(statement.args) > 1 and _skeleton(statement.args[0]) == _skeleton(statement.args[1])


def _stronger_kinds(claim: str, context: Context, budget: Budget) -> Iterator[StrongerKind]:
    """The weakest strengthening of one declaration, or else of all alike, that makes the claim a theorem."""
    statement = read(claim, context).term
    used = [context.declarations[name] for name in dict.fromkeys(item.data for item in symbols(statement))]
    square = [
        item for item in used if item.kind is Kind.REAL or item.symbol.shape[0] is item.symbol.shape[1] is not ONE
    ]
    options: list[list[Declaration]] = []
    for kind in dict.fromkeys(kind for kinds in _STRONGER.values() for kind in kinds):
        raised = [replace(item, kind=kind) for item in square if kind in _STRONGER.get(item.kind, [])]
        options += [[item] for item in raised[:3]] + [raised] * (len(raised) > 1)
    attempts = 0
    for option in options:
        proved = _proved(statement, context.declare(*option), budget)
        if proved:
            yield from (StrongerKind(declaration_line(item), item.origin) for item in option)
        attempts += proved is None
        if proved or attempts == MAX_PROOF_ATTEMPTS:
            return
