"""The grammar of statements: chains of relations, extrema, and the connectives between them."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, NamedTuple

from ..terms import ONE, Op, Range, ShapeError, Term, build, symbols
from . import calculus, references, spellings as known
from .cursor import Stretch
from .errors import IllShaped, Span, Unsupported
from .scope import is_count
from .series import index_name
from .sizes import is_unknown

if TYPE_CHECKING:
    from .reader import Reader

_FLIPPED = {Op.LE: Op.GE, Op.LT: Op.GT, Op.GE: Op.LE, Op.GT: Op.LT}
_FOR_ALL = (r"\forall", r"\text{for all}", r"\text{for every}", r"\text{for each}", r"\text{for any}", r"\text{for}")
_TAIL_MARKS = frozenset([*_FOR_ALL, r"\cdots"])
_EXTREMA = {r"\max": Op.MAX, r"\min": Op.MIN}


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


def conjunction_of(parts: list[Term]) -> Term:
    return parts[0] if len(parts) == 1 else build.connective(Op.AND, *parts)


def statement(reader: Reader) -> Term:
    """A statement, or a value if there is no relation. `reader.links` is left holding its outermost links."""
    start = reader.position
    try:
        left, left_span = _joined(reader, Op.OR), reader.since(start)
        links = []
        while reader.next in known.ARROWS:
            arrow, middle = reader.take(), reader.position
            right, right_span = _joined(reader, Op.OR), reader.since(middle)
            sides = (right, left) if arrow.text == r"\impliedby" else (left, right)
            links.append(Link(build.connective(known.ARROWS[arrow.text], *sides), arrow.span, left_span, right_span))
            left, left_span = right, right_span
    except ShapeError as error:
        raise IllShaped(str(error), reader.since(start)) from None
    if not links:
        return left
    reader.links = links
    return conjunction_of([link.statement for link in links])


def quantified(reader: Reader) -> Term:
    r"""A statement that may end with \forall x, or with the range of a free index, as in g = 1, \ldots, G."""
    whole = Stretch(reader.position, reader.stop)
    if _TAIL_MARKS.isdisjoint([token.text for token in reader.tokens]):
        return statement(reader)
    parts = reader.split(whole)
    markers = (position for position in range(*whole) if reader.tokens[position].text in _FOR_ALL)
    end = next(markers, whole.high)
    dots = [number for number, part in enumerate(parts) if reader.texts(part) == [r"\cdots"]]
    if end == whole.high and dots:
        end = max((part.low for part in parts[1 : dots[0]] if "=" in reader.texts(part)), default=end)
    if end == whole.high:
        return statement(reader)
    term = reader.within(Stretch(whole.low, end - (reader.tokens[end - 1].text == ",")), statement)
    tail = Stretch(end + (reader.tokens[end].text in _FOR_ALL), whole.high)
    if not _says_nothing_new(reader, tail, term):
        raise Unsupported("a condition after the formula belongs in an assume line", reader.span(tail))
    reader.position = whole.high
    return term


def _says_nothing_new(reader: Reader, tail: Stretch, term: Term) -> bool:
    """Whether the tail only lists names, or repeats the range that a free index has anyway."""
    parts = reader.split(tail)
    if all(len(reader.texts(part)) == 1 and index_name(reader, part) for part in parts):
        return True
    first = reader.split(parts[0], ["="])
    name = index_name(reader, first[0])
    if not name or len(first) != 2 or len(parts) < 3 or reader.texts(parts[-2]) != [r"\cdots"]:
        return False
    stated = Range(build.index(name), reader.value(first[1]), reader.value(parts[-1]))
    return len(reader.split(tail, ["="])) == 2 and stated in reader.scope.context.index_ranges(term)


def _joined(reader: Reader, op: Op) -> Term:
    start = reader.position
    parts: list[Term] = []
    links: list[Link] = []
    sign = reader.peek().span
    while not parts or reader.next in ((r"\lor",) if op is Op.OR else (",", ";", r"\land")):
        if parts:
            sign = reader.take().span
            reader.accept(r"\land")
        parts.append(_joined(reader, Op.AND) if op is Op.OR else _chain(reader))
        links += reader.links
    if len(parts) == 1:
        return parts[0]
    if not all(part.is_statement for part in parts):
        raise Unsupported("each item of this list must be a relation of its own", reader.since(start))
    whole = build.connective(op, *parts)
    reader.links = links if op is Op.AND else [Link(whole, sign, reader.since(start), reader.since(start))]
    return whole


def _chain(reader: Reader) -> Term:
    start = reader.position
    if reader.accept(r"\neg"):
        whole = build.connective(Op.NOT, reader.factor())
        reader.links = [Link(whole, reader.tokens[start].span, reader.since(start), reader.since(start))]
        return whole
    left = _side(reader)
    links = []
    while reader.next in known.RELATIONS:
        sign = reader.take()
        op = known.RELATIONS[sign.text]
        free_of = _free_of(reader, reader.script()) if op is Op.PROPTO and reader.next == "_" else None
        while reader.next == r"\cdots" and reader.peek(1).text == sign.text:
            reader.position += 2
        right = _figure(reader) or _side(reader) if op is Op.APPROX else _side(reader)
        try:
            relation = _related(reader, op, left, right, sign.span)
            relation = build.proportional(relation.args[0], relation.args[1], free_of) if free_of else relation
        except ShapeError as error:
            raise IllShaped(str(error), (left.span[0], right.span[1])) from None
        links.append(Link(relation, sign.span, left.span, right.span))
        left = right
    if not links and left.extremum:
        raise Unsupported("an extremum must be one whole side of a relation", left.span)
    if links:
        reader.links = links
    return conjunction_of([link.statement for link in links]) if links else left.term


def _free_of(reader: Reader, script: Stretch) -> Term:
    name = index_name(reader, script)
    is_index = name and (name in reader.scope.index_letters or not reader.scope.plain(name))
    return references.index_value(reader, script) if is_index else calculus.variable(reader, script)


def _figure(reader: Reader) -> _Side | None:
    r"""A printed figure that is a whole side, such as -3.54, 9.5\%, 4.3e-10 or 4.3 \times 10^{-10}."""
    start = end = reader.position
    while end < reader.stop and reader.tokens[end].text not in {*known.RELATIONS, *known.ARROWS, *known.SEPARATORS}:
        end += 1
    text = "".join(reader.texts(Stretch(start, end)))
    match = re.fullmatch(r"\+?(-?\d*\.?\d+)(?:(?:[eE]|(?:\\times|\\cdot|\*)10\^)([-+]?\d+))?(\\%)?", text)
    if not match:
        return None
    reader.position = end
    return _Side(
        build.decimal(match[1] + (f"e{match[2]}" if match[2] else "") + "%" * bool(match[3])), reader.since(start)
    )


def _side(reader: Reader) -> _Side:
    start = reader.position
    extremum = None
    if reader.next in _EXTREMA and reader.peek(1).text == "_":
        op = _EXTREMA[reader.take().text]
        extremum = op, *_domain(reader, reader.script())
    return _Side(reader.expression(), reader.since(start), extremum)


def _domain(reader: Reader, script: Stretch) -> tuple[Term, list[Term]]:
    r"""The variable of an extremum and its constraints, from b, b \ne 0, b: b^T b = 1 or b \in \mathbb{R}^p."""
    parts = []
    for part in reader.split(script, [":", ",", ";", r"\mid"]):
        member, *space = reader.split(part, [r"\in"])
        if (space and reader.texts(space[0])[:1] != [r"\mathbb{R}"]) or (space and "+" in reader.texts(space[0])):
            raise Unsupported("write the domain of an extremum as relations", reader.span(part))
        parts.append(reader.within(member, statement))
    constraints = [part for part in parts if part.is_statement]
    named = [part for part in parts if not part.is_statement]
    if not named:
        found = (item for item in symbols(parts[0]) if not is_unknown(item))
        named = [item for item in found if not is_count(reader.scope.context, item)][:1]
    if len(named) != 1 or named[0].op is not Op.SYMBOL:
        raise Unsupported("an extremum is taken over one name declared with let", reader.span(script))
    return named[0], constraints


def _related(reader: Reader, op: Op, left: _Side, right: _Side, sign: Span) -> Term:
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
    figure = term.args[0] if minus else term
    if figure.op not in (Op.NUMBER, Op.DECIMAL):
        return None
    return build.decimal("-" * minus + str(figure.data))


def _approximately(a: Term, b: Term, sign: Span) -> Term:
    """A value rounds to a figure, or each entry of an array to the figure in its place."""
    if figure := _printed(b):
        return build.relation(Op.APPROX, a, figure)
    if b.op is Op.TRANSPOSE:
        return _approximately(build.transpose(a), b.args[0], sign)
    if b.op is Op.BLOCK and all(map(_printed, b.args)):
        build.relation(Op.EQ, a, b)
        entries = []
        for i, row in enumerate(build.block_rows(b), 1):
            for j, shown in enumerate(row, 1):
                left = [build.transpose(build.unit(a.shape[0], build.number(i)))] * (a.shape[0] is not ONE)
                right = [build.unit(a.shape[1], build.number(j))] * (a.shape[1] is not ONE)
                entries.append(_approximately(build.mul(*left, a, *right), shown, sign))
        return conjunction_of(entries)
    if _printed(a):
        return _approximately(b, a, sign)
    raise Unsupported(r"\approx can be checked only against a printed figure", sign)
