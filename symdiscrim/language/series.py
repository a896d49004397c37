r"""Sums and products over a range, with \sum and \prod or with dots."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..terms import ONE, Op, Range, ShapeError, Term, build, fresh_index, substitute, with_args
from .doubts import Doubt
from .errors import NotationError, Span, UndeclaredName, Unsupported
from .names import Name, flatten, index_name
from .tree import EMPTY, Node, Syntax, joined, parts, spanning

if TYPE_CHECKING:
    from .elaborator import Elaborator

SERIES = {r"\sum": Op.SUM, r"\prod": Op.PRODUCT}


class Limits(NamedTuple):
    """What stands under and over a summation sign. `exclusion` is a relation between two indices, such as i < j."""

    names: list[str]
    low: Node = EMPTY
    high: Node = EMPTY
    listed: Sequence[Node] = ()
    exclusion: Node = EMPTY


def signs_of(chain: Node) -> list[str]:
    return [sign.text for sign in chain.children[1::2]] if chain.kind is Syntax.CHAIN else []


def limits_of(binder: Node) -> Limits | None:
    r"""From i, i=1, i,j=1, k=1,2, i=1,\ldots,n, 1 \le i \le n or i \ne j. None if it runs over something else."""
    below, high, _ = binder.children
    items, exclusion = list(parts(below, Syntax.LIST)), EMPTY
    if items and signs_of(items[-1]) in ([r"\ne"], ["<"], [">"]):
        exclusion = items.pop()
        items = items or [exclusion.children[0]]
    at = next((at for at, item in enumerate(items) if signs_of(item)), len(items))
    heads, low, values = items[:at], EMPTY, items[at + 1 :]
    if at < len(items) and signs_of(items[at]) == ["="]:
        heads, low = [*heads, items[at].children[0]], items[at].children[2]
    elif len(items) == 1 and signs_of(items[0]) == [r"\le", r"\le"]:
        low, middle, high = items[0].children[::2]
        heads = [middle]
    elif at < len(items):
        return None
    names = [name for name in map(index_name, heads) if name]
    if len(names) < len(heads) or (values and high):
        return None
    if len(values) > 1 and values[-2].kind is Syntax.DOTS:
        starts = [item.text for item in (low, *values[:-2])]
        counts_up = all(text.isdigit() and int(text) == int(starts[0]) + k for k, text in enumerate(starts))
        return Limits(names, low, values[-1], (), exclusion) if counts_up else None
    if values:
        return Limits(names, listed=[low, *values]) if len(names) == 1 and not exclusion else None
    return Limits(names, low, high, (), exclusion)


def over_range(reader: Elaborator, node: Node) -> Term:
    sign = node.span[0], max(node.span[0] + 1, *[child.span[1] for child in node.children[:2]])
    if node.text not in SERIES:
        whole_side = " over a variable must be one whole side of a relation"
        reason = whole_side if node.text.endswith(("max", "min")) else " is not part of the claim language"
        raise Unsupported(node.text + reason, sign)
    op, limits = SERIES[node.text], limits_of(node)
    if limits is None or (limits.exclusion and op is not Op.SUM):
        raise Unsupported("a sum must run over an index from one limit to another", node.children[0].span)
    low, high = (reader.value(limit) if limit else None for limit in (limits.low, limits.high))
    if not limits.names:
        body = reader.value(node.children[2])
        return _over(reader, op, _only_index(reader, body, sign), None, high, body, sign)
    if limits.exclusion:
        return _with_exclusion(reader, node, limits, low, high)
    reader.upper_limits.update(dict.fromkeys(limits.names, high))
    body = body_of(reader, node.children[2], limits.names)
    if limits.listed:
        members = [substitute(body, {build.index(limits.names[0]): reader.value(item)}) for item in limits.listed]
        return build.add(*members) if op is Op.SUM else build.mul(*members)
    for name in reversed(limits.names):
        body = _over(reader, op, build.index(name), low, high, body, sign)
    return body


def body_of(reader: Elaborator, body: Node, names: Sequence[str]) -> Term:
    reader.bound += names
    try:
        return reader.value(body)
    finally:
        del reader.bound[-len(names) :]


def _with_exclusion(reader: Elaborator, node: Node, limits: Limits, low: Term | None, high: Term | None) -> Term:
    r"""A sum over i \ne j, i < j or i > j. It runs over j too, unless j has a meaning outside the sum."""
    first, relation, second = limits.exclusion.children
    name, other, span = index_name(first), index_name(second), limits.exclusion.span
    if name is None or other is None or limits.names != [name] or name in reader.bound:
        raise Unsupported("these limits are not part of the claim language", span)
    body = body_of(reader, node.children[2], [name, other])
    is_outside = sum(flatten(tree).count(other) for tree in reader.trees) > flatten(node).count(other)
    is_fixed = other in reader.bound or is_outside != reader.takes_other(Doubt.SECOND_INDEX)
    if is_fixed and other not in reader.bound:
        reader.loose[build.index(other)] = UndeclaredName(Name(other), second.span)
    whole = _over(reader, Op.SUM, build.index(name), low, high, body, span)
    total = without_member(whole, relation.text, build.index(other))
    return total if is_fixed else build.summation(build.index(other), whole.args[1], whole.args[2], total)


def without_member(whole: Term, relation: str, bound: Term) -> Term:
    """The part of a sum whose index is below, above or other than `bound`."""
    if len(whole.args) != 4:
        raise Unsupported("a member can be left out only of a sum over one range")
    index, low, high, body = whole.args
    below = build.summation(index, low, build.sub(bound, ONE), body)
    above = build.summation(index, build.add(bound, ONE), high, body)
    if relation != r"\ne":
        return below if relation == "<" else above
    if any(
        item.op in (Op.DIV, Op.POWER, Op.LOG) and {index, bound} <= item.free_indices and _may_fail(item)
        for item in body.walk()
    ):
        return build.add(below, above)
    return build.sub(whole, substitute(body, {index: bound}))


def _may_fail(term: Term) -> bool:
    """Whether a quotient, power or logarithm can be undefined."""
    last = term.args[-1]
    return term.op is Op.LOG or last.op is not Op.NUMBER or last.data <= 0 or last.data.denominator != 1


def with_stranded_terms(terms: Sequence[Node], belongs: Callable[[Node, Node], bool]) -> list[Node]:
    """A sum ends at the next + or -, but for the terms after it of which `belongs(sum, term)` holds."""
    done: list[Node] = []
    rest = list(terms)
    while rest:
        done.append(_extended(rest.pop(0), rest, belongs))
    return done


def _extended(node: Node, rest: list[Node], belongs: Callable[[Node, Node], bool]) -> Node:
    """`node`, with any sum at its end lengthened by terms that it takes off the front of `rest`."""
    is_sum = node.is_a(Syntax.BINDER, r"\sum")
    if not rest or not (is_sum or node.kind in (Syntax.SIGNED, Syntax.PRODUCT)):
        return node
    terms = [_extended(node.children[-1], rest, belongs)]
    while is_sum and rest and belongs(node, rest[0]):
        terms.append(rest.pop(0))
    if terms == [node.children[-1]]:
        return node
    return Node(node.kind, node.text, [*node.children[:-1], joined(Syntax.SUM, terms)], spanning([node, *terms]))


def uses_index(binder: Node, term: Node) -> bool:
    """Whether a term has an index of this sum, and no sum of its own."""
    limits = limits_of(binder)
    return (
        bool(limits)
        and not term.has(Syntax.BINDER)
        and not set(limits.names if limits else ()).isdisjoint(flatten(term))
    )


def _only_index(reader: Elaborator, body: Term, span: Span) -> Term:
    """The index of a bare sum: the only one that is free, or the one whose range depends on the others."""
    free = [index for index in body.free_indices if index.data not in reader.bound]
    if len(free) > 1:
        ranges = reader.scope.context.index_ranges(body)
        free = list({item.value for item in ranges if item.value in free and item.high.free_indices & set(free)})
    if len(free) != 1:
        raise Unsupported("say which index this runs over", span)
    return free[0]


def _over(reader: Elaborator, op: Op, index: Term, low: Term | None, high: Term | None, body: Term, span: Span) -> Term:
    if low is None or high is None:
        context = reader.scope.context
        ranges = [item for item in context.index_ranges(body) if item.value is index] or [
            item for declared in context.declarations.values() for item in declared.ranges if item.value is index
        ]
        if high is not None and not ranges:
            ranges = [Range(index, ONE, high)]
        choices = {(low or item.low, high or item.high) for item in ranges}
        if len(choices) != 1:
            raise NotationError(f"the range of {index.data} cannot be told from the families; give its limits", span)
        low, high = choices.pop()
    reader.loose.pop(index, None)
    return build.make(op, (index, low, high, reader.sizes.square(body) if op is Op.PRODUCT else body))


def is_dots(term: Node) -> bool:
    return (term.children[0] if term.kind is Syntax.SIGNED else term).kind is Syntax.DOTS


def fill_dots(items: Sequence[Term | None], op: Op, span: Span) -> list[Term]:
    r"""The operands, with each a_1, a_2, \cdots, a_n among them as one sum or product. None stands for the dots."""
    done: list[Term] = []
    dots = False
    for item in items:
        if item is None:
            dots = True
        elif dots and done and (whole := _run_up_to(done, item, op)):
            done.append(whole)
            dots = False
        elif dots:
            break
        else:
            done.append(item)
    if dots:
        raise Unsupported("the pattern that the dots stand for cannot be told", span)
    return done


def _run_up_to(before: list[Term], last: Term, op: Op) -> Term | None:
    """The sum or product that ends with `last`; its first members are taken off `before`."""
    index = fresh_index(build.index("i"), {part for term in (before[-1], last) for part in term.walk()})
    differences: set[tuple[Term, Term]] = set()

    def pattern(a: Term, b: Term) -> Term:
        if a is b:
            return a
        if a.op is Op.NUMBER or (a.op, a.data, len(a.args)) != (b.op, b.data, len(b.args)):
            differences.add((a, b))
            return index
        return with_args(a, tuple(map(pattern, a.args, b.args)))

    try:
        body = pattern(before[-1], last)
    except ShapeError:
        return None
    if len(differences) != 1:
        return None
    low, high = differences.pop()
    if low.op is not Op.NUMBER or low.data.denominator != 1 or not high.is_scalar:
        return None
    before.pop()
    while before and low.data > 0 and before[-1] is substitute(body, {index: build.number(low.data - 1)}):
        before.pop()
        low = build.number(low.data - 1)
    skips = before and any(
        before[-1] is substitute(body, {index: build.number(low.data - k)}) for k in (-1, 2, 3, 4, 5)
    )
    return None if skips or low.data > 2 else build.make(op, (index, low, high, body))
