"""What is said of a node that has no value."""

from __future__ import annotations

from collections.abc import Iterable

from . import spellings as known
from .errors import NotationError, UnknownCommand, Unsupported
from .tree import Node, Syntax

_WITHOUT_VALUE = {
    Syntax.CASES: "a case distinction",
    Syntax.LIST: "a list",
    Syntax.GIVEN: "a condition after a bar or colon",
    Syntax.DOTS: "this use of dots",
}


def fault_of(node: Node) -> NotationError:
    text = node.text
    if node.kind is Syntax.FAULT:
        return NotationError(text, node.span)
    if node.kind is Syntax.UNPAIRED:
        closes = text in known.CLOSERS or text.startswith(r"\end")
        return NotationError(f"this {text} {'closes nothing' if closes else 'is never closed'}", node.span)
    if node.is_a(Syntax.OPAQUE, *known.ACCENTS):
        return Unsupported(f"{text} makes a new name, so it must stand over a single one", node.span)
    if node.kind is Syntax.OPAQUE:
        return UnknownCommand(text, node.span)
    if node.is_a(Syntax.OPERATOR, *known.FUNCTIONS):
        return NotationError(f"{text} needs an argument", node.span)
    what = f"“{text}”" if node.kind is Syntax.WORDS else _WITHOUT_VALUE.get(node.kind, text)
    return Unsupported(f"{what} is not part of the claim language", node.span)


def require_well_formed(trees: Iterable[Node]) -> None:
    """A bracket without its partner is named first, since it may be the cause of any other fault."""
    faults = [node for tree in trees for node in tree.walk() if node.kind in (Syntax.UNPAIRED, Syntax.FAULT)]
    if faults:
        raise fault_of(min(faults, key=lambda node: node.kind is Syntax.FAULT))
