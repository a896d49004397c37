"""Checks of form, which apply to every formula: brackets, shapes and indices."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from ...language import IllShaped, NotationError, spellings as known
from ...language.faults import fault_of
from ...language.names import flatten, index_name
from ...language.series import SERIES, limits_of
from ...language.tree import Node, Syntax
from ...terms import Context
from ...verdicts import Status
from ...verdicts.deciding import Decision
from ...verdicts.slips import Slips
from ..meaning.plans import Plan
from ..meaning.statements import value_of
from ..page.lines import Line, Relation, Side
from ..page.mentions import MOMENTS, bound_by, has_derivative
from ..page.page import Page
from .attempts import Attempts
from .near_misses import MAX_CHARACTERS, sides_of, tree_of

_PAIRED = ("(", ")", "[", "]", "{", "}")
_NOT_UNDERSTOOD = (Syntax.OPAQUE, Syntax.WORDS, Syntax.FAULT, Syntax.UNPAIRED, Syntax.DOTS, Syntax.CASES, Syntax.MATRIX)
_MAX_EDITS = 40
_GAP = re.compile(r"(?<!\\)\\ |\\,\s*\\,|quad")  # it may part the items of a list
NO_INVERSE = "so it has no inverse"


class Fault(NamedTuple):
    node: Node
    message: str
    repair: str = ""


def _unpaired(lines: Sequence[Line]) -> list[Node]:
    found = [node for line in lines for side in line.sides[line.continues :] for node in side.written.walk()]
    return [node for node in found if node.is_a(Syntax.UNPAIRED, *_PAIRED)]


def stray_bracket(lines: Sequence[Line], neighbours: Sequence[Line]) -> Fault | None:
    """In the lines of one formula. `neighbours` are those of the formulas beside it, which may hold the partner."""
    strays = _unpaired(lines)
    text = lines[0].formula.content.text
    if braces := [node for node in strays if node.text in "{}"]:
        return Fault(braces[0], fault_of(braces[0]).message)
    marks = re.findall(r"(?<!\\)[][()]", text)
    is_balanced = all(marks.count(opener) == marks.count(closer) for opener, closer in ("()", "[]"))
    is_interval = (
        len(marks) % 2 == 0
        and any(re.search(r"[][(][^][()]*[,;][^][()]*[][)]", text) for _ in strays[1:2])
        and bool({"[", "]"} & {node.text for node in strays})
    )
    is_fragment = not lines[0].is_display and not any(line.signs for line in lines) and len(text.strip()) < 12
    if not strays or is_balanced or is_interval or is_fragment:
        return None
    stray = strays[0]
    is_label = stray.text == ")" and re.search(r"(?:^|\\\\|&|\}|\\q?quad)\s*\w{1,2}$", text[: stray.span[0]])
    if is_label or any(
        known.BRACKETS.get(a.text) == b.text
        for other in _unpaired(neighbours)
        for a, b in ((stray, other), (other, stray))
    ):
        return None
    return Fault(stray, fault_of(stray).message)


def index_faults(page: Page, line: Line) -> Iterator[Fault]:
    for side in line.sides[line.continues :]:
        for node in side.tree.walk() if not side.tree.has(Syntax.OPAQUE, Syntax.WORDS) else ():
            if node.kind is Syntax.FRACTION and node.children[0] and not node.children[1]:
                yield Fault(node, "this fraction has no denominator")
            elif node.kind is Syntax.BINDER and node.text in SERIES and (fault := _sum_fault(page, line, side, node)):
                yield fault


def _sum_fault(page: Page, line: Line, side: Side, node: Node) -> Fault | None:
    limits, own, body = limits_of(node), bound_by(node), node.children[2]
    if limits is None or len(own) != 1:
        return None
    [name] = own
    if index_name(limits.high) == name:
        return Fault(node, f"the upper limit of this sum is its own index {name}")
    if name in flatten(body) or name not in page.names.indices or limits.exclusion:
        return None
    others = [other.tree for other in line.sides if other is not side] + line.conditions
    outer = {index for item in side.tree.walk() if item.kind is Syntax.BINDER for index in bound_by(item)}
    loose = page.names.free_indices(body) - outer - {mark for tree in others for mark in page.names.free_indices(tree)}
    loose -= set(flatten(node.children[1]))
    if len(loose) == 1 and (len(line.sides) > 1 or line.is_display):
        return Fault(
            node, f"this sum runs over {name}, but its terms have the index {loose.pop()}, which nothing binds"
        )
    return None


def in_words(error: IllShaped) -> str:
    """A clash of shapes, without the sizes that the page does not name."""
    message = re.sub(r"\?\d+ × \?\d+", "a matrix", error.message)
    return re.sub(r"\?\d+", "a size", re.sub(r"\b1 × \?\d+", "a row", re.sub(r"\?\d+ × 1\b", "a column", message)))


def _slips(page: Page, text: str, at: Relation) -> Slips:
    return Slips(text, Context(), lambda part: value_of(page, at, tree_of(page, part)))


def _mendings(slips: Slips) -> list[str]:
    return list(
        dict.fromkeys(chain(slips.transposes(), slips.moved_transposes(), slips.orders(), slips.lost_traces()))
    )[:_MAX_EDITS]


def shape_fault(page: Page, line: Line, side: Side, context: Context) -> Fault | None:
    """Scalars, vectors and matrices clash within one side, and one edit mends it."""
    tree, at = side.tree, Relation(line, -1)
    if tree.has(*_NOT_UNDERSTOOD) or len(side.text) > MAX_CHARACTERS or has_derivative(tree) or _GAP.search(side.text):
        return None
    if r"\otimes" in side.text:
        return None  # a product of sizes that are not known cannot be matched
    if page.may_be_scalars(line, *line.trees()) or any(node.text in (*MOMENTS, "E") for node in tree.walk()):
        return None
    try:
        value_of(page, at, tree, context)
        return None
    except IllShaped as error:
        clash = error
    except NotationError:
        return None
    if (
        "blocks" in clash.message
        or any(node.is_a(Syntax.MARK, *known.TIMES) for node in tree.walk())
        or "compares" in clash.message
    ):
        return None
    with suppress(NotationError):
        for text in _mendings(_slips(page, side.text, at)):
            with suppress(NotationError):
                value_of(page, at, tree_of(page, text), context)
                return Fault(
                    Node(Syntax.FAULT, span=clash_span(clash, side)), f"this is ill-shaped: {in_words(clash)}", text
                )
    return None


def clash_span(error: IllShaped, side: Side) -> tuple[int, int]:
    start, end = side.written.span
    return (error.start, error.end) if start <= error.start < error.end <= end else (start, end)


def oblong_inverse(page: Page, line: Line) -> Fault | None:
    """The inverse of a matrix that this section says is not square."""
    for tree in line.trees():
        for mention in page.names.mentions(tree):
            if [flatten(power) for power in mention.powers] == [("-", "1")] and not mention.arguments:
                facts = [fact for fact in page.facts.of(page.names.key(mention), line) if fact.sizes]
                sizes = facts[0].sizes if facts and facts[0].line.section == line.section else ()
                if len(sizes) == 2 and sizes[0].key != sizes[1].key and not _may_be_square(page, line, sizes):
                    rows, columns = ("".join(flatten(size)) for size in sizes)
                    name = mention.name.latex()
                    return Fault(mention.core, f"{name} is {rows} × {columns}, {NO_INVERSE}")
    return None


def _may_be_square(page: Page, line: Line, sizes: Sequence[Node]) -> bool:
    near = page.lines[max(line.position - 12, 0) : line.position + 3]
    keys = {size.key for size in sizes}
    is_tied = any(keys <= {side.tree.key for side in other.sides} for other in near)
    return is_tied or any(re.search(r"square|invertib|singular|inverse|exist", other.words) for other in near)


def mended_relation(page: Page, at: Relation, attempts: Attempts) -> str | None:
    """An edit that makes an ill-shaped relation provable."""
    if len(at.text) > MAX_CHARACTERS or sides_of(page, at.text) is None:
        return None
    slips = _slips(page, at.text, at)
    for text in (*_mendings(slips), *slips.wrappings()):
        for depth in (0, 2):
            with suppress(NotationError):
                sides = sides_of(page, text)
                if sides is None or sides.left.key == sides.right.key:
                    break
                meaning = attempts.meaning(Plan(depth), sides=sides)
                verdict = Decision(meaning.statement, meaning.context, attempts.budget, guessed=True).brief_verdict()
                if verdict is not None and verdict.status is Status.PROVED:
                    return text
                if meaning.reader.could_unfold:
                    continue
            break
    return None
