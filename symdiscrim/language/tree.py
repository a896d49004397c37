"""The untyped tree of a formula. It says how things are written, and nothing of what the names mean."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from .errors import Span

NOWHERE: Span = (-1, -1)  # the span of a node that was not typed


class Syntax(Enum):
    """Each comment gives a node's children, and what its text is."""

    EMPTY = auto()
    LETTER = auto()  # (); the letter with its accents, or a word as \text{word}
    NUMBER = auto()  # (); the numeral
    MARK = auto()  # (); a sign such as \cdot, /, ', * or \top
    DOTS = auto()
    WORDS = auto()  # (); prose
    OPERATOR = auto()  # (); such as \log, \tr or \nabla
    OPAQUE = auto()  # (); a command that is not understood
    FAULT = auto()  # (); why this cannot be parsed
    UNPAIRED = auto()  # (); a bracket without a partner
    SCRIPTED = auto()  # (base, subscript or EMPTY, *superscripts)
    GROUP = auto()  # (content,); the opening bracket or bar
    LIST = auto()  # the items
    GIVEN = auto()  # (left, right); the bar or colon between them
    SUM = auto()  # the terms
    SIGNED = auto()  # (operand,); + or -
    PRODUCT = auto()  # the factors, with any MARK between them
    FRACTION = auto()  # (above, below)
    ROOT = auto()  # (radicand, degree or EMPTY)
    APPLY = auto()  # (operator with its scripts, argument)
    BINDER = auto()  # (lower limit, upper limit, body); such as \sum, \max or \int
    MATRIX = auto()  # its ROWs; the environment
    ROW = auto()  # the entries
    CASES = auto()  # the relations and values of a case distinction
    BRACE = auto()  # (body, caption)
    EVALUATED = auto()  # (body, point)
    SIGN = auto()  # () or (subscript,); a relation sign
    CHAIN = auto()  # (side, SIGN, side, ...)
    LOGIC = auto()  # (statement, SIGN, statement, ...), or (statement,) under \neg; the connective


class Node:
    """Nodes are never changed, and are equal only to themselves. Two that are written alike have the same `key`."""

    __slots__ = ("_key", "bold", "children", "kind", "span", "text", "upright")

    def __init__(
        self,
        kind: Syntax,
        text: str = "",
        children: Sequence[Node] = (),
        span: Span = NOWHERE,
        bold: bool = False,
        upright: bool = False,
    ) -> None:
        self.kind, self.text, self.children, self.span = kind, text, tuple(children), span
        self.bold, self.upright = bold, upright
        self._key: Hashable = None

    def __repr__(self) -> str:
        return f"{self.kind.name.lower()}({', '.join(filter(None, [self.text, *map(repr, self.children)]))})"

    def __bool__(self) -> bool:
        return self.kind is not Syntax.EMPTY

    @property
    def key(self) -> Hashable:
        if self._key is None:
            if self.kind is Syntax.GROUP and self.text == "{":
                self._key = self.children[0].key
            else:
                self._key = (self.kind, self.text, self.bold, *[child.key for child in self.children])
        return self._key

    def with_children(self, children: Sequence[Node]) -> Node:
        if tuple(children) == self.children:
            return self
        return Node(self.kind, self.text, children, self.span, self.bold, self.upright)

    def walk(self) -> Iterator[Node]:
        """Parents first, and from left to right."""
        stack = [self]
        while stack:
            node = stack.pop()
            yield node
            stack += node.children[::-1]

    def has(self, *kinds: Syntax) -> bool:
        return any(node.kind in kinds for node in self.walk())

    def is_a(self, kind: Syntax, *texts: str) -> bool:
        return self.kind is kind and self.text in texts


EMPTY = Node(Syntax.EMPTY)


@dataclass(frozen=True)
class Clause:
    """One statement or value of a formula, with what joins it to the one before.

    `conditions` are the relations, names and words that qualify it, as after "if" or a quantifier.
    """

    tree: Node
    joint: Node = EMPTY  # an arrow, or \lor
    lead: str = ""  # the words before it, such as "where"
    remark: str = ""  # and after it
    conditions: tuple[Node, ...] = ()
    doubtful: bool = False  # the layout allows another reading


def spanning(nodes: Sequence[Node]) -> Span:
    spans = [node.span for node in nodes if node.span != NOWHERE]
    return (min(span[0] for span in spans), max(span[1] for span in spans)) if spans else NOWHERE


def joined(kind: Syntax, children: Sequence[Node], text: str = "") -> Node:
    """A sum, product or list of these, or the only one."""
    if len(children) == 1:
        return children[0]
    return Node(kind, text, children, spanning(children)) if children else EMPTY


def parts(node: Node, kind: Syntax) -> tuple[Node, ...]:
    """The terms, factors or items of a node, which may be just one."""
    return node.children if node.kind is kind else (node,) if node else ()


def scripts(node: Node) -> tuple[Node, Node, tuple[Node, ...]]:
    """The base, subscript and superscripts of any node."""
    if node.kind is Syntax.SCRIPTED:
        return node.children[0], node.children[1], node.children[2:]
    return node, EMPTY, ()


def scripted(base: Node, sub: Node, sups: Sequence[Node], span: Span = NOWHERE) -> Node:
    return Node(Syntax.SCRIPTED, "", (base, sub, *sups), span) if sub or sups else base


def unbraced(node: Node) -> Node:
    """A node without the marks round it that are not printed as brackets."""
    while node.kind is Syntax.BRACE or node.is_a(Syntax.GROUP, "{"):
        node = node.children[0]
    return node


def unbracketed(node: Node) -> Node:
    while node.kind is Syntax.BRACE or node.is_a(Syntax.GROUP, "{", "(", "[", r"\{"):
        node = node.children[0]
    return node


def rewritten(node: Node, change: Callable[[Node], Node]) -> Node:
    """`change` applied to every node, from the leaves up."""
    if node.children:
        node = node.with_children([rewritten(child, change) for child in node.children])
    return change(node)
