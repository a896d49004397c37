"""Chains of relations, extrema, and the connectives between them."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..terms import ONE, Op, ShapeError, Term, build, symbols
from . import calculus, normals, optima, references, spellings as known
from .doubts import Doubt
from .errors import IllShaped, NotationError, Span, Unsupported
from .functions import DENSITY
from .names import flatten, index_name
from .scope import is_count
from .series import signs_of
from .sizes import is_unknown
from .tree import Node, Syntax, parts, scripts

if TYPE_CHECKING:
    from .elaborator import Elaborator

_FLIPPED = {Op.LE: Op.GE, Op.LT: Op.GT, Op.GE: Op.LE, Op.GT: Op.LT}
_EXTREMA = {r"\max": Op.MAX, r"\min": Op.MIN}
_OPTIMA = {r"\argmax": Op.MAX, r"\argmin": Op.MIN}
_FIGURE = re.compile(r"\+?(-?\d*\.?\d+)(?:(?:[eE]|(?:\\times|\\cdot|\*)10\^)([-+]?\d+))?(\\?%)?")


class Link(NamedTuple):
    """One relation or arrow, with the places of its sign and its two sides."""

    statement: Term
    sign: Span
    left: Span
    right: Span


class _Side(NamedTuple):
    term: Term
    span: Span
    extremum: tuple[Op, Term, list[Term]] | None = None  # with its variable and constraints, when `term` is its body


def conjunction_of(items: list[Term]) -> Term:
    return items[0] if len(items) == 1 else build.connective(Op.AND, *items)


def statement(reader: Elaborator, node: Node) -> Term:
    return all_of(links_of(reader, node))


def all_of(links: Sequence[Link]) -> Term:
    """Their conjunction, in which each chain stays together."""
    chains: list[list[Term]] = []
    for at, link in enumerate(links):
        if not at or links[at - 1].right != link.left:
            chains.append([])
        chains[-1].append(link.statement)
    return conjunction_of([conjunction_of(chain) for chain in chains])


def links_of(reader: Elaborator, node: Node) -> list[Link]:
    """The outermost links of a statement."""
    if node.kind is Syntax.CHAIN:
        return _chain(reader, node)
    if node.kind is Syntax.LIST:
        return [link for item in node.children for link in links_of(reader, item)]
    if node.kind is Syntax.GROUP and node.text in ("(", "[", "{"):
        links = links_of(reader, node.children[0])
        is_list = node.children[0].kind is Syntax.LIST
        return [Link(all_of(links), links[0].sign, node.span, node.span)] if is_list else links
    if node.kind is not Syntax.LOGIC:
        reader.value(node)
        raise Unsupported("each item of this list must be a relation of its own", node.span)
    operands = [(statement(reader, item), item.span) for item in node.children[::2]]
    if node.text in known.ARROWS:
        pairs = zip(operands, node.children[1::2], operands[1:], strict=False)
        return [arrow(left, sign, right) for left, sign, right in pairs]
    whole = build.connective(Op.NOT if node.text == r"\neg" else Op.OR, *[term for term, _ in operands])
    return [Link(whole, node.children[1].span if node.children[1:] else node.span, node.span, node.span)]


def arrow(left: tuple[Term, Span], sign: Node, right: tuple[Term, Span]) -> Link:
    sides = (right[0], left[0]) if sign.text == r"\impliedby" else (left[0], right[0])
    return Link(build.connective(known.ARROWS[sign.text], *sides), sign.span, left[1], right[1])


def _in_two_parts(reader: Elaborator, left: Node, sign: Node, right: Node) -> list[Term]:
    """The statements that a law or an arg max comes to; for any other relation, none."""
    if sign.text == r"\sim":
        return normals.has_law(reader, reader.value(left), right, left.span)
    if right.is_a(Syntax.BINDER, *_OPTIMA):
        left, right = right, left
    if not (left.is_a(Syntax.BINDER, *_OPTIMA) and left.children[0] and sign.text in ("=", r"\propto")):
        return []
    variable, constraints = _domain(reader, left.children[0])
    relation = build.relation(known.RELATIONS[sign.text], *reader.sizes.alike([variable, reader.value(right)]))
    body = reader.value(left.children[2])
    return optima.optimum(_OPTIMA[left.text], relation, body, constraints, reader.scope.context, sign.span)


def _chain(reader: Elaborator, node: Node) -> list[Link]:
    if len(node.children) == 3 and (halves := _in_two_parts(reader, *node.children)):
        return [Link(half, *[node.children[at].span for at in (1, 0, 2)]) for half in halves]
    for sign in node.children[1::2]:
        if sign.text not in known.RELATIONS:
            raise Unsupported(f"{sign.text} is not part of the claim language", sign.span)
    left, links = _side(reader, node.children[0]), []
    for sign, side in zip(node.children[1::2], node.children[2::2], strict=True):
        op = known.RELATIONS[sign.text]
        right = (figure(side) if op is Op.APPROX else None) or _side(reader, side)
        try:
            relation = _related(reader, op, left, right, sign.span)
            relation = _proportional(reader, relation, sign) if op is Op.PROPTO else relation
        except ShapeError as error:
            raise IllShaped(str(error), (left.span[0], right.span[1])) from None
        links.append(Link(relation, sign.span, left.span, right.span))
        left = right
    return links


def _proportional(reader: Elaborator, relation: Term, sign: Node) -> Term:
    """Between scalars, the ratio is free of the variable in the subscript, or else of the evident one."""
    a, b = relation.args[:2]
    if sign.children:
        name = index_name(sign.children[0])
        is_index = name and (name in reader.scope.index_letters or not reader.scope.plain(name))
        return build.proportional(
            a, b, (references.index_value if is_index else calculus.variable)(reader, *sign.children)
        )
    if not a.is_scalar:
        return relation
    calls = [item for item in relation.walk() if item.op is Op.NAMED and item.data.endswith("#)")]
    points = [item.args[1] if item.data == DENSITY else item.args[-1] for item in calls]
    points = list(dict.fromkeys(item for item in points if item.op is Op.SYMBOL))
    names = [item for item in symbols(relation) if not is_count(reader.scope.context, item)]
    evident = [group[0] for group in (list(relation.free_indices), points, names) if len(group) == 1]
    if not evident:
        raise NotationError(r"say what the ratio of these scalars is free of, as in \propto_x", sign.span)
    has_choice = len(relation.free_indices) == len(points) == 1
    return build.proportional(a, b, evident[has_choice and reader.takes_other(Doubt.PROPORTION)])


def figure(node: Node) -> _Side | None:
    r"""A printed figure that is a whole side, such as -3.54, 9.5\%, 4.3e-10 or 4.3 \times 10^{-10}."""
    match = _FIGURE.fullmatch("".join(flatten(node)))
    if not match:
        return None
    return _Side(build.decimal(match[1] + (f"e{match[2]}" if match[2] else "") + "%" * bool(match[3])), node.span)


def _side(reader: Elaborator, node: Node) -> _Side:
    if node.is_a(Syntax.BINDER, *_EXTREMA) and node.children[0]:
        extremum = _EXTREMA[node.text], *_domain(reader, node.children[0])
        return _Side(reader.value(node.children[2]), node.span, extremum)
    return _Side(reader.value(node), node.span)


def domain_items(script: Node) -> list[Node]:
    return [item for half in parts(script, Syntax.GIVEN) for item in parts(half, Syntax.LIST)]


def is_whole_space(node: Node) -> bool:
    r"""Whether this is \mathbb{R}, with any size."""
    base, sub, sups = scripts(node)
    return base.is_a(Syntax.LETTER, r"\mathbb{R}") and not sub and not any(sup.kind is Syntax.MARK for sup in sups)


def _domain(reader: Elaborator, script: Node) -> tuple[Term, list[Term]]:
    r"""The variable of an extremum and its constraints, from b, b \ne 0, b: b^T b = 1 or b \in \mathbb{R}^p."""
    items = []
    for item in domain_items(script):
        is_member = signs_of(item) == [r"\in"]
        if is_member and not is_whole_space(item.children[2]):
            raise Unsupported("write the domain of an extremum as relations", item.span)
        items.append(reader.value(item.children[0] if is_member else item))
    constraints = [item for item in items if item.is_statement]
    named = [item for item in items if not item.is_statement]
    if items and not named:
        found = (item for item in symbols(items[0]) if not is_unknown(item))
        named = [item for item in found if not is_count(reader.scope.context, item)][:1]
    if len(named) != 1 or named[0].op is not Op.SYMBOL:
        raise Unsupported("an extremum is taken over one name declared with let", script.span)
    return named[0], constraints


def _related(reader: Elaborator, op: Op, left: _Side, right: _Side, sign: Span) -> Term:
    if right.extremum and not left.extremum:
        left, right, op = right, left, _FLIPPED.get(op, op)
    a, b = reader.sizes.alike([left.term, right.term])
    if left.extremum:
        kind, variable, constraints = left.extremum
        if right.extremum or variable in symbols(b) or op not in (Op.EQ, Op.LE if kind is Op.MAX else Op.GE):
            raise Unsupported("an extremum can only be equal to, or bounded by, a value free of its variable", sign)
        if op is Op.EQ:
            return build.extremum(kind, a, b, variable, *constraints)
        bound = build.relation(op, a, b)
        return build.connective(Op.IMPLIES, conjunction_of(constraints), bound) if constraints else bound
    return _approximately(a, b, sign) if op is Op.APPROX else build.relation(op, a, b)


def _printed(term: Term) -> Term | None:
    minus = term.op is Op.NEG
    digits = term.args[0] if minus else term
    if digits.op not in (Op.NUMBER, Op.DECIMAL):
        return None
    return build.decimal("-" * minus + str(digits.data))


def _approximately(a: Term, b: Term, sign: Span) -> Term:
    """A value rounds to a figure, or each entry of an array to the figure in its place."""
    if shown := _printed(b):
        return build.relation(Op.APPROX, a, shown)
    if b.op is Op.TRANSPOSE:
        return _approximately(build.transpose(a), b.args[0], sign)
    if b.op is Op.BLOCK and all(map(_printed, b.args)):
        build.relation(Op.EQ, a, b)
        entries = []
        for i, row in enumerate(build.block_rows(b), 1):
            for j, entry in enumerate(row, 1):
                left = [build.transpose(build.unit(a.shape[0], build.number(i)))] * (a.shape[0] is not ONE)
                right = [build.unit(a.shape[1], build.number(j))] * (a.shape[1] is not ONE)
                entries.append(_approximately(build.mul(*left, a, *right), entry, sign))
        return conjunction_of(entries)
    if _printed(a):
        return _approximately(b, a, sign)
    raise Unsupported(r"\approx can be checked only against a printed figure", sign)
