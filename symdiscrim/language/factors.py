"""The factors of a product, as they are taken from left to right. A name or an operator may take several."""

from __future__ import annotations

from collections.abc import Sequence

from .errors import Span
from .tree import EMPTY, Node, Syntax, scripts

_ENDS_ARGUMENT = (Syntax.APPLY, Syntax.BINDER, Syntax.DOTS, Syntax.MARK, Syntax.EMPTY)


class Factors:
    def __init__(self, nodes: Sequence[Node]) -> None:
        self.nodes = list(nodes)
        self.position = 0
        self.call = EMPTY  # the bracket that was last taken as arguments; its scripts belong to the whole call

    @property
    def next(self) -> Node:
        return self.nodes[self.position] if self.position < len(self.nodes) else EMPTY

    def take(self) -> Node:
        node = self.next
        self.position += 1
        return node

    def put_back(self, nodes: Sequence[Node]) -> None:
        self.nodes[self.position : self.position] = nodes

    @property
    def bracket(self) -> str:
        """The opener of the next factor, if it is in brackets."""
        base = scripts(self.next)[0]
        return base.text if base.kind is Syntax.GROUP else ""

    @property
    def content(self) -> Node:
        """What stands in the next bracket."""
        return scripts(self.next)[0].children[0]

    def take_arguments(self) -> Node:
        content, self.call = self.content, self.take()
        return content

    @property
    def at_factor(self) -> bool:
        """Whether a factor follows with no sign before it."""
        return self.next.kind not in (Syntax.MARK, Syntax.EMPTY)

    @property
    def at_operand(self) -> bool:
        """Whether a factor follows that an operator with no brackets would take in."""
        return scripts(self.next)[0].kind not in _ENDS_ARGUMENT

    def since(self, first: Node) -> Span:
        return first.span[0], max(first.span[1], self.nodes[min(self.position, len(self.nodes)) - 1].span[1])


def arguments_in(content: Node) -> list[Node]:
    """The items between the commas, semicolons and bar in a bracket."""
    if content.kind is Syntax.LIST or content.is_a(Syntax.GIVEN, "|"):
        return [item for child in content.children for item in arguments_in(child)]
    return [content]
