"""Where the sides, summands and factors of a formula stand in its text, for edits that keep the author's spelling."""

from __future__ import annotations

from dataclasses import dataclass, field

from . import spellings as known
from .errors import Span
from .layout import parse
from .names import Name, flatten, is_label, is_name_node, name_of
from .parser import leibniz
from .tree import EMPTY, Node, Syntax, parts, scripts


@dataclass
class Factor:
    """`base` leaves out the last superscript, whose marks are `raised`. `parts` are the contents of its brackets."""

    span: Span
    base: Span
    kind: Syntax
    raised: list[str]
    name: Name | None
    parts: list[Span]


@dataclass
class Summand:
    """`span` leaves out the sign. `side` says which side of a relation it is a whole term of, counting from 0."""

    sign: Node
    span: Span
    factors: list[Factor]
    side: int | None
    first: bool


@dataclass
class Outline:
    text: str
    signs: list[Node] = field(default_factory=list)
    sides: list[Span] = field(default_factory=list)
    summands: list[Summand] = field(default_factory=list)
    sums: list[tuple[Span, str]] = field(default_factory=list)  # each summation sign with its limits, and its index
    limits: list[Span] = field(default_factory=list)  # the upper ones
    subscripts: list[Span] = field(default_factory=list)  # of names


def outline(text: str) -> Outline:
    found = Outline(text)
    for clause in parse(text):
        found.signs += [clause.joint] if clause.joint else []
        for node in filter(None, parts(clause.tree, Syntax.CHAIN)):
            if node.kind is Syntax.SIGN:
                found.signs.append(node)
            else:
                found.sides.append(node.span)
                _sum(node, found, len(found.sides) - 1)
    return found


def _sum(node: Node, found: Outline, side: int | None) -> None:
    if node.kind in (Syntax.LIST, Syntax.CHAIN, Syntax.GIVEN, Syntax.LOGIC, Syntax.ROW):
        for child in node.children:
            _sum(child, found, None)
        return
    for at, term in enumerate(parts(node, Syntax.SUM)):
        sign = EMPTY
        if term.kind is Syntax.SIGNED:
            sign, term = Node(Syntax.SIGN, term.text, span=(term.span[0], term.span[0] + 1)), term.children[0]
        if factors := _factors(term, found):
            found.summands.append(Summand(sign, term.span, factors, side, at == 0))


def _factors(term: Node, found: Outline) -> list[Factor]:
    """The factors of a product, with those under its sums and operators."""
    factors: list[Factor] = []
    for node in parts(term, Syntax.PRODUCT):
        if node.kind is Syntax.BINDER:
            low, high, body = node.children
            found.limits += [high.span] if high else []
            if node.text == r"\sum" and low:
                head = found.text[node.span[0] : body.span[0]].rstrip()
                found.sums.append(((node.span[0], node.span[0] + len(head)), flatten(low)[0]))
            if body.kind is Syntax.SUM:
                _sum(body, found, None)
            else:
                factors += _factors(body, found)
        elif node.is_a(Syntax.APPLY, "bare"):
            head_node, argument = node.children
            is_function = scripts(head_node)[0].text in known.FUNCTIONS
            factors += [_factor(head_node, found)] if is_function else []
            factors += _factors(argument, found)
        elif node.kind not in (Syntax.MARK, Syntax.SIGN) and not leibniz(node):
            factors.append(_factor(node, found))
    return factors


def _factor(node: Node, found: Outline) -> Factor:
    core, sub, sups = scripts(node)
    base, raised = node.span, []
    if sups and not is_label(sups[-1]) and sub.span < sups[-1].span and core.span < sups[-1].span:
        before = max(
            item.span[1] for item in (core, sub, *sups[:-1]) if item.span[1] <= sups[-1].span[0] or item is core
        )
        mark = found.text.rfind("^", before, sups[-1].span[0])
        base, raised = (node.span[0], mark if mark >= 0 else sups[-1].span[0]), list(flatten(sups[-1]))
    contents = core.children[1].children if core.kind is Syntax.APPLY else core.children
    contents = contents[:1] if core.kind in (Syntax.BRACE, Syntax.EVALUATED, Syntax.ROOT) else contents
    for content in contents:
        _sum(content, found, None)
    name = name_of(node) if is_name_node(node) else None
    found.subscripts += [sub.span] if name and sub else []
    return Factor(node.span, base, core.kind, raised, name, [content.span for content in contents])
