"""Truth may excuse a line, and never promote it: what would make a failing relation hold, if the page meant it."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import product

from ...language import Doubt, NotationError
from ...language.names import is_transpose
from ...refute import Refuter
from ...terms import ONE, Context, Declaration, Kind, Op, ShapeError, Term, build, substitute, symbols
from ..meaning.kinds import Assumption
from ..meaning.statements import Sides
from ..meaning.symbols import Symbol, assumed
from ..page.conventions import letters
from .attempts import Attempt, Attempts

MAX_NAMES = 5


def holds(statement: Term, context: Context, attempt: Attempt, thoroughly: bool = True) -> bool:
    """Whether it is true at some points of the context, and false at none that were tried."""
    refuter = Refuter(statement, context, attempt.budget, guessed=True)
    findings = refuter.quick()
    if findings.witness and not findings.counterexample:
        findings = refuter.full() if thoroughly else refuter.witness()
    return findings.witness is not None and findings.counterexample is None and not findings.only_at_one


def by_reading(attempts: Attempts, attempt: Attempt, is_layout_known: bool) -> str | None:
    reader = attempt.meaning.reader
    for doubt in sorted(
        reader.progress.doubts - ({Doubt.ROW_GRADIENT} if is_layout_known else set()), key=list(Doubt).index
    ):
        with suppress(NotationError):
            plan = replace(reader.plan, other=reader.plan.other ^ {doubt})
            other = attempts.meaning(plan, attempt.meaning.premises, attempt.restated(Sides.of(attempts.at)))
            if holds(other.statement, other.context, attempt):
                return f"it holds under another reading: {doubt.value}"
    return None


def by_font(attempt: Attempt) -> str | None:
    """Authors often leave a name plain that they set in bold elsewhere."""
    reader = attempt.meaning.reader
    for symbol in reader.symbols.by_name.values():
        if symbol.mention and not symbol.term.is_scalar and not symbol.mention.name.bold:
            names = (key.name for key in reader.page.keys)
            if any(name.bold and name.stem == symbol.mention.stem for name in names):
                return f"it is false as it was read, but {symbol.mention.stem} may be the same in bold and in plain"
    return None


def by_size(attempt: Attempt) -> str | None:
    """A count in the formula may be a size that the page does not name."""
    meaning, known = attempt.meaning, attempt.meaning.reader.symbols
    if not meaning.statement.has(Op.DET) or meaning.statement.has(Op.SUM):
        return None
    names = {item.data for item in symbols(meaning.statement)} & {*letters("counts"), *letters("dimensions")}
    for name, size in product(sorted(names & set(known.by_name)), known.unnamed):
        with suppress(ShapeError):
            if holds(substitute(meaning.statement, {build.symbol(name): size}), meaning.context, attempt):
                return f"it holds if {name} is the number of variables; if so, say so with a let line"
    return None


def by_property(attempt: Attempt, only_symmetry: bool = False) -> str | None:
    meaning = attempt.meaning
    for words, context in _usual_properties(attempt, only_symmetry):
        if holds(meaning.statement, context, attempt) and not _makes_identity(attempt, context):
            return f"it holds if {words}; if that is meant, say so with a let or assume line"
    return None


def _makes_identity(attempt: Attempt, context: Context) -> bool:
    """A property that forces a defined name to be I excuses nothing."""
    named = [
        item
        for item in attempt.meaning.statement.walk()
        if item.op is Op.NAMED and item.shape[0] is item.shape[1] is not ONE
    ]
    equations = [build.relation(Op.EQ, item, build.identity(item.shape[0])) for item in named if not item.free_indices]
    return any(holds(equation, context, attempt, thoroughly=False) for equation in equations[:MAX_NAMES])


def _usual_properties(attempt: Attempt, only_symmetry: bool) -> Iterator[tuple[str, Context]]:
    context, known = attempt.meaning.context, attempt.meaning.reader.symbols.by_name
    pairs = [(item, known[name]) for name, item in context.declarations.items() if name in known]
    pairs = [(item, symbol) for item, symbol in pairs if not symbol.nature.is_free and not item.kind.is_random]
    matrices = [item for item, _ in pairs if ONE not in item.symbol.shape]
    square = [item for item in matrices if item.symbol.shape[0] is item.symbol.shape[1]]
    general = [item for item in square if item.kind in (Kind.MATRIX, Kind.INVERTIBLE)][:MAX_NAMES]

    def with_kind(kind: Kind, *items: Declaration) -> Context:
        return context.declare(*[replace(item, kind=kind) for item in items])

    # Nobody transposes, in a result or the lines before it, a matrix that they take to be symmetric.
    page, at = attempt.meaning.reader.page, attempt.meaning.reader.at
    others = [
        line for line in page.lines[max(at.line.position - 15, 0) : at.line.position] if line.section == at.line.section
    ]
    trees = [at.right.tree, *[tree for line in others for tree in line.trees()]]
    transposed = {
        item.name for tree in trees for item in page.names.mentions(tree) if any(map(is_transpose, item.powers))
    }
    plain = [item for item in general if not (mention := known[item.name].mention) or mention.name not in transposed]
    for group in [[item] for item in plain] + [plain] * (len(plain) > 1):
        yield f"{_listed(group)} symmetric", with_kind(Kind.SYMMETRIC, *group)
    if only_symmetry:
        return
    for group in [[item] for item in general] + [general] * (len(general) > 1):
        yield f"{_listed(group)} orthogonal", with_kind(Kind.ORTHOGONAL, *group)
    for item in [item for item in square if item.kind is Kind.SYMMETRIC or item in plain][:MAX_NAMES]:
        symmetric = with_kind(Kind.SYMMETRIC, item)
        yield f"{_listed([item])} a projection", symmetric.assume(assumed(Assumption.IDEMPOTENT, item.symbol))
    if len(square) > 1 and any(item.kind is Kind.SYMMETRIC or item in plain for item in square):
        loose = [item for item in square if item.kind is not Kind.ORTHOGONAL]
        yield f"{_listed(loose)} diagonal, or they commute", with_kind(Kind.DIAGONAL, *loose)
    for item in [item for item in matrices if item not in square][:MAX_NAMES]:
        for side, assumption in (("columns", Assumption.ORTHONORMAL_COLUMNS), ("rows", Assumption.ORTHONORMAL_ROWS)):
            yield f"the {side} of {item.symbol!r} are orthonormal", context.assume(assumed(assumption, item.symbol))
    for item, symbol in [pair for pair in pairs if ONE in pair[0].symbol.shape and pair[1].mention][: 2 * MAX_NAMES]:
        yield from _of_scalar_or_vector(item, symbol, context)


def _of_scalar_or_vector(item: Declaration, symbol: Symbol, context: Context) -> Iterator[tuple[str, Context]]:
    assert symbol.mention
    value, letter = item.symbol, symbol.mention.name.letter
    if value.is_scalar and item.kind is Kind.REAL and letter in (*letters("labels"), *letters("observations")):
        yield f"{value!r} is 0 or 1", context.assume(build.relation(Op.EQ, build.mul(value, value), value))
        yield f"{value!r} is -1 or 1", context.assume(build.relation(Op.EQ, build.mul(value, value), ONE))
    elif value.is_scalar and item.kind is Kind.REAL:
        yield f"{value!r} is positive", context.declare(replace(item, kind=Kind.POSITIVE))
    elif not value.is_scalar and letter not in (*letters("means"), *letters("observations")):
        unit = Assumption.ORTHONORMAL_COLUMNS if value.shape[1] is ONE else Assumption.ORTHONORMAL_ROWS
        yield f"{value!r} has length 1", context.assume(assumed(unit, value))


def _listed(items: list[Declaration]) -> str:
    return " and ".join(repr(item.symbol) for item in items) + (" is" if len(items) == 1 else " are")
