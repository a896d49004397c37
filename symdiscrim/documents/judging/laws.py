"""What any mean or scatter matrix must satisfy, however it is written."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress

from ...budget import Budget
from ...language import NotationError
from ...language.series import limits_of
from ...language.tree import Node, Syntax
from ...refute import Screen
from ...terms import ONE, Context, Kind, Op, ShapeError, Term, build, rewrite, symbols, unfold
from ..meaning.plans import Plan
from ..meaning.statements import Meaning, Sides, meaning_of, value_of
from ..page.classes import class_sum
from ..page.conventions import Cue, letters, says
from ..page.facts import Property
from ..page.lines import Relation
from ..page.mentions import Mention
from ..page.page import Page
from ..page.shapes import Shape
from .near_misses import slips_of, tree_of
from .standard import Departure


def broken_law(page: Page, at: Relation, context: Context, budget: Budget) -> Departure | None:
    for own, other in ((at.left, at.right), (at.right, at.left)):
        head = page.names.mention(own.tree)
        if head is None or head.arguments or head.powers or not at.is_equation or page.names.mention(other.tree):
            continue
        stated, name = page.properties(head, at.line), head.name
        is_mean = Property.MEAN in stated or name.stem.startswith(r"\bar") or name.letter == r"\mu"
        is_scatter = Property.COVARIANCE in stated or (name.letter in letters("covariances") and bool(name.sub))
        is_scatter &= page.shape(head, at.line) is Shape.MATRIX or Property.COVARIANCE in stated or name.letter == "S"
        with suppress(NotationError, ShapeError):
            if is_mean or is_scatter:
                found = _lost_sum(page, at, head, other.tree)
                found = found or (_weights if is_mean else _scatter)(page, at, head, other is at.right, context, budget)
                return found
    return None


def _is_datum(mention: Mention | None) -> bool:
    return (
        mention is not None
        and not mention.arguments
        and mention.name.letter in (*letters("observations"), *letters("means"))
    )


def _lost_sum(page: Page, at: Relation, head: Mention, body: Node) -> Departure | None:
    given = {name for tree in (head.core, *at.line.conditions) for name in page.names.free_indices(tree)}
    loose = page.names.free_indices(body) - given
    mentions = list(page.names.mentions(body))
    has_weight = any(
        item.name.letter in (*letters("counts"), *letters("priors"), page.classes.size_stem) for item in mentions
    )
    is_scatter = head.name.letter in letters("covariances") and sum(map(_is_datum, mentions)) > 3
    if len(loose) != 1 or not (has_weight or is_scatter) or body.has(Syntax.DOTS, Syntax.CASES, Syntax.OPAQUE):
        return None
    [index] = loose
    is_summed = index in page.classes.ranges or index in page.classes.case_letters or index in "ik"
    if not is_summed or (
        head.name.sub
        and not page.names.free_indices(head.core)
        and head.name.sub[0].islower()
        and index in page.classes.class_letters
        and head.name.letter != "S"
    ):
        return None
    return Departure(at.sign, f"{head.name.latex()} has no index {index}, and no sum runs over it")


def _meaning(page: Page, at: Relation, body: Node, context: Context, plan: Plan) -> tuple[Meaning, Term, list[str]]:
    """With the body as a term, and the names of the data and means in it."""
    meaning = meaning_of(page, at, context, plan, sides=Sides(body, Node(Syntax.SIGN, "="), body))
    term, known = unfold(meaning.statement.args[0]), meaning.reader.symbols.by_name
    names = [item.data for item in symbols(term) if meaning.context.kind(item) is not Kind.COUNT]
    if not names or not all(name in known and _is_datum(known[name].mention) for name in names):
        raise NotationError("it has other names than data, means and counts")
    return meaning, term, names


def _changed(term: Term, names: list[str], change: Callable[[Term], Term]) -> Term:
    return rewrite(term, lambda item: change(item) if item.op is Op.SYMBOL and item.data in names else item)


def _ones(like: Term) -> Term:
    if ONE not in like.shape:
        raise ShapeError("a matrix of data")
    return (
        ONE
        if like.is_scalar
        else build.ones(like.shape[0])
        if like.shape[1] is ONE
        else build.transpose(build.ones(like.shape[1]))
    )


def _weights(
    page: Page, at: Relation, head: Mention, is_right: bool, context: Context, budget: Budget
) -> Departure | None:
    """The mean of equal values is that value."""
    body = (at.right if is_right else at.left).tree
    sums = [node for node in body.walk() if node.kind is Syntax.BINDER]
    if not sums or not all(class_sum(node) or ((limits := limits_of(node)) and limits.high) for node in sums):
        return None
    for plan in (Plan(), Plan(by_class=True)):
        meaning, term, names = _meaning(page, at, body, context, plan)
        is_linear = len([item for item in page.names.mentions(body) if _is_datum(item)]) == len(sums[-1:]) == 1
        if not is_linear or any(
            item.op is Op.POWER for item in term.walk() if item.op is Op.POWER and item.args[1].data != -1
        ):
            return None
        total = _changed(term, names, _ones)
        if not Screen(meaning.context, budget).rejects(build.relation(Op.EQ, total, _ones(total))):
            return _unweighted(page, at, head, meaning, names)
    counts = {item.name.latex() for item in page.names.mentions(body) if not _is_datum(item) and not item.name.sub}
    if any(len(item.name.sub) > 1 for item in page.names.mentions(body) if not _is_datum(item)):
        return None
    limits_used = {node.children[1].text for node in sums} | {
        page.classes.total().text,
        page.classes.class_range(at.line)[2].text,
    }
    if not counts <= limits_used or any(
        page.definitions.above(item, at)
        for item in page.names.mentions(body)
        if item.name.latex() in counts - {page.classes.total().text}
    ):
        return None
    return Departure(at.sign, f"{head.name.latex()} is a mean, but its weights do not add up to 1")


def _unweighted(page: Page, at: Relation, head: Mention, meaning: Meaning, names: list[str]) -> Departure | None:
    """The mean of all the cases is not the plain mean of the class means."""
    known = meaning.reader.symbols.by_name
    mentions = [mention for name in names if (mention := known[name].mention)]
    of_means = all(item.name.letter in letters("means") or item.stem.startswith(r"\bar") for item in mentions)
    is_weighted = any(item.spelling.slots and not _is_datum(item.mention) for item in known.values())
    near = page.lines[max(at.line.position - 10, 0) : at.line.position + 3]
    if (
        head.name.sub
        or not of_means
        or is_weighted
        or not page.classes.has_sizes
        or any(says(Cue.EQUAL_SIZES, line.words) for line in near)
    ):
        return None
    if Property.OVERALL not in page.properties(head, at.line):
        return None
    return Departure(
        at.sign, f"{head.name.latex()} is the mean of all the cases, but this ignores the sizes of the classes"
    )


def _scatter(
    page: Page, at: Relation, head: Mention, is_right: bool, context: Context, budget: Budget
) -> Departure | None:
    """A scatter matrix is a matrix, and does not change when all the data are moved."""
    side = at.right if is_right else at.left
    meaning, term, names = _meaning(page, at, side.tree, context, Plan(by_class=False))
    slips, known = slips_of(page, side.text, meaning), meaning.reader.symbols.by_name
    is_of_vectors = any(not known[name].term.is_scalar for name in names)
    if term.is_scalar and is_of_vectors and page.is_matrix_elsewhere(head, at.line):
        for text in slips.moved_transposes():
            with suppress(NotationError):
                if not value_of(page, at, tree_of(page, text), context).is_scalar:
                    return Departure(
                        side.written, f"this is an inner product, but {head.name.latex()} is a matrix", text
                    )
    screen = Screen(meaning.context, budget)

    def is_invariant(value: Term) -> bool:
        moved = _changed(value, names, lambda item: build.add(item, _ones(item)))
        return not screen.rejects(build.relation(Op.EQ, moved, value))

    if len(set(names)) > 1 and not is_invariant(term):
        for text in slips.signs():
            with suppress(NotationError):
                if is_invariant(unfold(meaning.value(tree_of(page, text)))):
                    return Departure(side.written, "a scatter matrix is made of differences, but this has a sum", text)
    return None
