"""Where the sides, summands and factors of a formula stand. It needs no context, so it serves ill-shaped ones too."""

from __future__ import annotations

from dataclasses import dataclass, field

from . import spellings as known
from .cursor import Cursor, Stretch
from .errors import Span
from .names import Name, Written, is_label, scan_name, scan_scripts
from .tokens import Kind, Token, tokenize

_BREAKS = frozenset([*known.RELATIONS, *known.ARROWS, *known.SEPARATORS, "&", "\\\\"])
_PREFIXES = (r"\sum", r"\prod", r"\nabla", r"\max", r"\min", r"\pdv")


@dataclass
class Factor:
    """`base` leaves out the last superscript, whose tokens are `raised`. `parts` are the contents of its brackets."""

    span: Span
    base: Span
    head: str
    raised: list[str]
    name: Name | None
    parts: list[Span]


@dataclass
class Summand:
    """`span` leaves out the sign. `side` says which side of a relation it is a whole term of, counting from 0."""

    sign: Token | None
    span: Span
    factors: list[Factor]
    side: int | None
    first: bool


@dataclass
class Outline:
    signs: list[Token] = field(default_factory=list)
    sides: list[Span] = field(default_factory=list)
    summands: list[Summand] = field(default_factory=list)
    sums: list[tuple[Span, str]] = field(default_factory=list)  # each summation sign with its limits, and its index


def outline(text: str) -> Outline:
    cursor, found = Cursor(tokenize(text)), Outline()
    for side, stretch in enumerate(cursor.split(Stretch(0, cursor.stop), _BREAKS)):
        with cursor.inside(stretch):
            if side:
                found.signs.append(cursor.tokens[stretch.low - 1])
            if cursor.next == "_":
                cursor.script()
            found.sides.append(cursor.span(Stretch(cursor.position, stretch.high)))
            _sum(cursor, found, side)
    return found


def _sum(cursor: Cursor, found: Outline, side: int | None) -> None:
    first = True
    while cursor.next:
        if cursor.next in _BREAKS:
            cursor.take()
            first = True
            continue
        sign = cursor.take() if cursor.next in ("+", "-") else None
        start, factors = cursor.position, []
        while cursor.next and cursor.next not in _BREAKS and cursor.next not in ("+", "-"):
            if factor := _factor(cursor, found):
                factors.append(factor)
        if factors:
            found.summands.append(Summand(sign, cursor.since(start), factors, side, first))
        first = False


def _contents(cursor: Cursor) -> list[Stretch]:
    """Pass over one operand without its scripts, and give what is inside it."""
    token, start = cursor.peek(), cursor.position
    if token.text in known.BRACKETS:
        return [cursor.group()]
    cursor.take()
    if token.text == r"\frac" or (token.text == r"\sqrt" and cursor.next != "["):
        return [cursor.argument(token) for _ in range(1 + (token.text == r"\frac"))]
    if token.text in known.FUNCTIONS and cursor.next in known.BRACKETS:
        return [cursor.group()]
    if token.kind is Kind.DIGIT:
        while cursor.next == "." or (cursor.peek().kind is Kind.DIGIT and not cursor.peek().bold):
            cursor.take()
    elif token.text in ("|", r"\|") or token.text.startswith(r"\begin"):
        while cursor.next and cursor.take().text != token.text.replace("begin", "end"):
            pass
        return [Stretch(start + 1, cursor.position - 1)]
    return []


def _factor(cursor: Cursor, found: Outline) -> Factor | None:
    """The next factor; None for what only stands between or before factors."""
    start, head = cursor.position, cursor.next
    written = scan_name(cursor)
    name = written.name(cursor) if written else None
    contents = [] if written else _contents(cursor)
    if written is None:
        written = Written(head, False, False)
        scan_scripts(cursor, written)
    if head == r"\sum" and written.sub and cursor.texts(written.sub):
        found.sums.append((cursor.since(start), cursor.texts(written.sub)[0]))
    is_derivative = head == r"\frac" and r"\partial" in cursor.texts(contents[1])
    if head in _PREFIXES or head in known.INFIXES or is_derivative:
        return None
    span = base = cursor.since(start)
    raised: list[str] = []
    last = written.sups[-1] if written.sups else None
    if last and not is_label(cursor, last) and (written.sub is None or written.sub.high <= last.low):
        raised = cursor.texts(last)
        marks = [position for position in range(start, last.low + 1) if cursor.tokens[position].text in ("^", "'")]
        base = span[0], cursor.tokens[marks[-1]].start
    for stretch in contents:
        with cursor.inside(stretch):
            _sum(cursor, found, None)
    return Factor(span, base, head, raised, name, [cursor.span(stretch) for stretch in contents])
