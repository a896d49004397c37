"""A line that one small edit makes provable is almost surely a slip."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import suppress
from enum import Enum, auto
from typing import NamedTuple

from ...language import NotationError
from ...language.layout import parse
from ...language.tree import Node, Syntax
from ...terms import Kind, Op, ShapeError, Term, symbols
from ...verdicts import Status
from ...verdicts.deciding import Decision
from ...verdicts.repairs import is_trivial
from ...verdicts.residuals import completions
from ...verdicts.slips import Slips
from ..meaning.statements import Meaning, Sides
from ..page.conventions import letters
from ..page.page import Page
from ..page.roles import is_constant
from .attempts import Attempt, spent

MAX_CHARACTERS = 900  # of a relation whose edits are tried
MAX_EDITS = 300
MAX_PROOF_ATTEMPTS = 3
EDIT_STEPS = 50
SEARCH_STEPS = 120_000  # for a claim, with all that went before


class Change(Enum):
    SIGN = auto()
    FACTOR = auto()
    TRANSPOSE = auto()
    POWER = auto()
    ORDER = auto()
    TERM = auto()
    LOST = auto()
    INDEX = auto()
    NAME = auto()


class NearMiss(NamedTuple):
    text: str
    change: Change


def sides_of(page: Page, text: str) -> Sides | None:
    """The sides of an edited relation, in the page's notation."""
    clauses = parse(text)
    if len(clauses) != 1 or clauses[0].tree.kind is not Syntax.CHAIN or len(clauses[0].tree.children) != 3:
        return None
    left, sign, right = clauses[0].tree.children
    return Sides(page.notation.read(left), sign, page.notation.read(right))


def tree_of(page: Page, text: str) -> Node:
    clauses = parse(text)
    if len(clauses) != 1:
        raise NotationError("this is not one value")
    return page.notation.read(clauses[0].tree)


def slips_of(page: Page, text: str, meaning: Meaning) -> Slips:
    return Slips(text, meaning.context, lambda part: meaning.value(tree_of(page, part)))


def edits(slips: Slips, indices: Collection[str]) -> Iterator[NearMiss]:
    """The likeliest first."""
    for change, texts in (
        (Change.SIGN, slips.signs()),
        (Change.FACTOR, slips.constants()),
        (Change.TERM, slips.cross_terms()),
        (Change.TRANSPOSE, slips.transposes()),
        (Change.POWER, slips.powers()),
        (Change.SIGN, slips.lost_minus_signs()),
        (Change.ORDER, slips.orders()),
        (Change.TRANSPOSE, slips.moved_transposes()),
        (Change.FACTOR, slips.weights()),
        (Change.FACTOR, slips.extra_factors(scalars_only=True)),
        (Change.FACTOR, slips.numerals()),
        (Change.FACTOR, slips.averages()),
        (Change.LOST, slips.carried_over()),
        (Change.INDEX, slips.limits()),
        (Change.INDEX, slips.indices(indices)),
        (Change.NAME, slips.names(same_letter=True)),
    ):
        yield from (NearMiss(text, change) for text in texts)


def near_miss(page: Page, attempt: Attempt, text: str) -> NearMiss | None:
    meaning, original = attempt.meaning, sides_of(page, text)
    at = meaning.reader.at
    if (
        original is None
        or len(text) > MAX_CHARACTERS
        or (original.left.key, original.right.key) != (at.left.tree.key, at.right.tree.key)
    ):
        return None
    slips, seen, proofs = slips_of(page, text, meaning), {text}, 0
    left_side = text[: slips.outline.sides[-1][0]]
    # The left side is what the author set out to work on, so it is changed last.
    candidates = sorted(edits(slips, page.names.indices), key=lambda edit: not edit.text.startswith(left_side))[
        :MAX_EDITS
    ]
    for edit in _with_fitted(candidates, slips, attempt):
        attempt.budget.spend(EDIT_STEPS)
        if spent(attempt.budget) > SEARCH_STEPS:
            return None
        if edit.text in seen or (
            attempt.solved and (not edit.text.startswith(left_side) or edit.change in (Change.INDEX, Change.NAME))
        ):
            continue
        seen.add(edit.text)
        with suppress(NotationError, ShapeError):
            sides = sides_of(page, edit.text)
            if sides is None or sides.left.key == sides.right.key:
                continue
            statement = meaning.of(attempt.restated(sides))
            if attempt.screen.rejects(statement) or _says_less(statement, meaning, edit.change):
                continue
            verdict = Decision(statement, meaning.context, attempt.budget, guessed=True).brief_verdict()
            if verdict is not None and verdict.status is Status.PROVED:
                return edit
            proofs += verdict is None
            if proofs == MAX_PROOF_ATTEMPTS:
                return None
    return None


def _with_fitted(candidates: list[NearMiss], slips: Slips, attempt: Attempt) -> Iterator[NearMiss]:
    """Last come the coefficients that the numbers suggest."""
    yield from candidates
    reader = attempt.meaning.reader
    # Some coefficient fits nearly anything, so all else must be sure. A formula in running text may be one case of two.
    is_sure = all(item.source is None or item.source.line.is_display for item in reader.used)
    counts = [name for name in reader.symbols.by_name if name[0] in letters("counts")]
    is_sure &= len(counts) < 3  # one of them may be the total of the others
    if is_sure and not (
        attempt.solved or attempt.meaning.premises or attempt.meaning.note or is_constant(reader.at.right.tree)
    ):
        yield from (
            NearMiss(text, Change.FACTOR)
            for text in completions(slips, attempt.meaning.statement, None, terms_too=False)
        )


def _families(statement: Term) -> set[str]:
    return {item.data for item in statement.walk() if item.op in (Op.SYMBOL, Op.NAMED) and item.free_indices}


def _says_less(statement: Term, meaning: Meaning, change: Change) -> bool:
    """Whether an edited relation is true only because it has become empty, or says something else."""
    if is_trivial(statement) and not meaning.note and not is_trivial(meaning.statement):
        return True
    old, new = ({item.data for item in symbols(term)} for term in (meaning.statement, statement))
    known = meaning.reader.symbols.by_name
    if change is not Change.INDEX and any(known[name].is_opaque for name in old ^ new if name in known):
        return True
    if change is Change.LOST and statement.has(Op.EXPECT, Op.COV):
        return True  # the term may have been dropped because its mean is 0
    if change is Change.NAME and meaning.premises:
        return True
    lost = {name for name in old - new if meaning.context.declarations[name].kind is not Kind.COUNT}
    if change is Change.NAME and _families(meaning.statement) - _families(statement):
        return True
    return len(lost) > (change in (Change.INDEX, Change.NAME) and len(old) > 4) and not meaning.stronger
