"""Nearby claims that are proved, and stronger kinds under which the claim itself is."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice

from ..budget import Budget, OutOfBudget
from ..notation import NotationError, declaration_line, read, to_latex
from ..refute import Screen
from ..terms import ONE, Context, Declaration, Kind, Op, Term, symbols
from .deciding import Decision
from .figures import rounded_figure
from .residuals import completions
from .slips import Slips
from .verdict import Status, StrongerKind, Verdict

MAX_CHARACTERS_READ = 60_000
MAX_PROOF_ATTEMPTS = 4

_STRONGER = {
    Kind.REAL: [Kind.POSITIVE],
    Kind.MATRIX: [Kind.INVERTIBLE, Kind.SYMMETRIC, Kind.PSD, Kind.SPD, Kind.ORTHOGONAL, Kind.DIAGONAL],
    Kind.INVERTIBLE: [Kind.ORTHOGONAL, Kind.SPD],
    Kind.SYMMETRIC: [Kind.PSD, Kind.SPD, Kind.DIAGONAL],
    Kind.PSD: [Kind.SPD],
}


def with_repairs(verdict: Verdict, context: Context, timeout: float = 10) -> Verdict:
    """A refuted or ill-shaped claim's verdict, with the first repair that can be proved, and any stronger kinds."""
    budget = Budget(seconds=timeout)
    with suppress(OutOfBudget, NotationError):
        verdict = replace(verdict, repairs=tuple(islice(_repairs(verdict, context, budget), 1)))
    with suppress(OutOfBudget, NotationError):
        if verdict.status is Status.REFUTED:
            reading = read(verdict.claim, context)
            verdict = replace(verdict, stronger_kinds=_stronger_kinds(reading.term, reading.context, budget))
    return verdict


def _candidates(verdict: Verdict, context: Context) -> Iterator[str]:
    """Edited claims, the likeliest first."""
    slips = Slips(verdict.claim)
    if verdict.statement and verdict.example and (figure := rounded_figure(verdict.statement, verdict.example)):
        yield slips.edited((slips.outline.sides[-1], figure))
        return
    plain = [item for item in context.declarations.values() if not item.ranges]
    if verdict.status is Status.REFUTED:
        yield from slips.signs()
        yield from slips.constants()
    yield from slips.transposes()
    yield from slips.orders()
    yield from slips.moved_transposes()
    yield from slips.powers()
    yield from slips.extras()
    if verdict.example:
        yield from completions(slips, verdict)
    yield from slips.weights([to_latex(item.symbol) for item in plain if item.kind is Kind.COUNT])
    yield from slips.wrappings()
    yield from slips.squares()
    yield from slips.names([item.name for item in plain] + [label for label in context.definitions if "#" not in label])
    yield from slips.relations()


def _repairs(verdict: Verdict, context: Context, budget: Budget) -> Iterator[str]:
    screen = Screen(verdict.context or context, budget, verdict.example)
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
            reading = read(text, verdict.context or context)
        except NotationError:
            continue
        statements = [link.statement for link in reading.links]
        if not statements or any(map(_is_trivial, statements)) or screen.rejects(reading.term):
            continue
        proved = [_proved(statement, reading.context, budget) for statement in statements]
        attempts += None in proved
        if all(proved):
            yield text


def _proved(statement: Term, context: Context, budget: Budget) -> bool | None:
    """None if a search was made in vain. A claim that is defined only when every size is 1 is no repair."""
    decision = Decision(statement, context, budget)
    verdict = decision.brief_verdict()
    if verdict is None:
        return None
    findings = decision.refuter.findings
    sizes = {repr(size) for item in symbols(statement) for size in item.shape}
    return verdict.status is Status.PROVED and all(
        max(tried) > 1 for name, tried in findings.sizes.items() if name in sizes
    )


def _skeleton(term: Term) -> Hashable:
    """A term up to its brackets, and the order of summands and of scalar factors."""

    def flat(item: Term, op: Op) -> list[Term]:
        return [part for arg in item.args for part in flat(arg, op)] if item.op is op else [item]

    if term.op is Op.ADD:
        return Op.ADD, frozenset(Counter(map(_skeleton, flat(term, Op.ADD))).items())
    if term.op is Op.MUL:
        factors = flat(term, Op.MUL)
        scalars = Counter(_skeleton(item) for item in factors if item.is_scalar)
        return Op.MUL, frozenset(scalars.items()), tuple(_skeleton(item) for item in factors if not item.is_scalar)
    if term.op is Op.TRANSPOSE and term.is_scalar:
        return _skeleton(term.args[0])
    return term if term.op in (Op.SYMBOL, Op.NAMED) else (term.op, term.data, *map(_skeleton, term.args))


def _is_trivial(statement: Term) -> bool:
    """Whether the two sides say the same thing in the same words, or something is taken from itself."""
    for item in statement.walk():
        if item.op is Op.ADD and any(arg.op is Op.NEG and arg.args[0] in item.args for arg in item.args):
            return True
    if statement.op in (Op.IMPLIES, Op.IFF) and any(map(_is_trivial, statement.args)):
        return True
    return len(statement.args) > 1 and _skeleton(statement.args[0]) == _skeleton(statement.args[1])


def _stronger_kinds(statement: Term, context: Context, budget: Budget) -> tuple[StrongerKind, ...]:
    """The weakest strengthening of one declaration, or else of all alike, that makes the claim a theorem."""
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
            return tuple(StrongerKind(declaration_line(item), item.origin) for item in option)
        attempts += proved is None
        if attempts == MAX_PROOF_ATTEMPTS:
            break
    return ()
