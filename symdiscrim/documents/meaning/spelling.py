"""The symbol that a name on a page stands for is spelled as the name is, with a slot for each index that varies."""

from __future__ import annotations

import re
from collections.abc import Collection
from typing import NamedTuple

from ...language import Unsupported
from ...language.faults import fault_of
from ...language.names import Name, flatten, spelled
from ...language.scope import SLOT
from ...language.tree import Node, Syntax, scripts
from ..page.conventions import letters
from ..page.definitions import events
from ..page.mentions import Mention

_UNSPELLABLE = (Syntax.OPAQUE, Syntax.FAULT, Syntax.UNPAIRED, Syntax.CASES, Syntax.MATRIX)
_NOT_LETTERS = re.compile(r"[^\w\\{}()[\]|,+\-*/=<>'^.:!]")


Pattern = tuple[str, ...]  # the marks of a name, with a slot for each index


class Spelling(NamedTuple):
    """`marks` are those of a name in order, and `slots` the places among them at which an index may stand."""

    marks: tuple[str, ...]
    slots: tuple[int, ...]

    @property
    def pattern(self) -> Pattern:
        return tuple(SLOT if at in self.slots else mark for at, mark in enumerate(self.marks) if mark != ",")

    @property
    def indices(self) -> list[str]:
        return [self.marks[at] for at in self.slots]

    def text(self, varying: Collection[int] = ()) -> str:
        """`varying` counts the slots from 0."""
        places = {self.slots[number] for number in varying}
        marks: list[str] = []
        for at, mark in enumerate(self.marks):
            if at in self.slots and marks and at - 1 in self.slots and (places or not mark.isdigit()):
                marks.append(",")
            marks.append(SLOT if at in places else mark)
        return re.sub(r"([_^])\{([A-Za-z0-9])\}", r"\1\2", spelled(marks))


def spelling_of(mention: Mention, indices: Collection[str]) -> Spelling:
    """`indices` are the letters that may be one."""
    base, sub, sups = scripts(mention.core)
    for node in (node for tree in (mention.core, mention.arguments) for node in tree.walk()):
        if node.kind in _UNSPELLABLE:
            raise fault_of(node)
    stem = Name(base.text, base.bold).latex()
    marks = ["_", "{", *_script(sub), "}"] if sub else []
    marks += ["'"] * sum(sup.text == "'" for sup in sups)
    labels = [mark for sup in sups if sup.text != "'" for mark in _script(sup)]
    marks += ["^", "{", *labels, "}"] if labels else []
    if mention.arguments:
        halves = events(mention) if mention.is_probability else (mention.items, [])
        before, after = ([mark for item in half for mark in (",", *_script(item))][1:] for half in halves)
        marks += ["(", *before, *(["|", *after] if after else []), ")"]
    if any(_NOT_LETTERS.search(mark) for mark in (stem, *marks)):
        raise Unsupported("this name has marks in it that are not understood", mention.core.span)
    slots = [at for at, mark in enumerate(marks) if _is_index(marks, at, indices)]
    return Spelling((stem, *marks), tuple(at + 1 for at in slots))


def _script(node: Node) -> list[str]:
    """Its marks, with each prime on the letter before it, and without the commas between indices."""
    marks: list[str] = []
    for mark in flatten(node):
        if mark == "'" and marks:
            marks[-1] += mark
        elif mark != "," or node.has(Syntax.APPLY, Syntax.CHAIN):
            marks.append(mark)
    if node.has(Syntax.SCRIPTED):
        return _braced(node, marks)
    return marks


def _braced(node: Node, marks: list[str]) -> list[str]:
    """Scripts within a script keep their braces."""
    base, sub, sups = scripts(node)
    if node.kind is Syntax.SCRIPTED and (sub or any(sup.text != "'" for sup in sups)):
        found = _script(base) + (["_", "{", *_script(sub), "}"] if sub else [])
        return found + [mark for sup in sups for mark in ("^", "{", *_script(sup), "}")]
    if node.kind in (Syntax.CHAIN, Syntax.PRODUCT, Syntax.LIST, Syntax.SUM) or node.is_a(Syntax.GROUP, "{"):
        return [mark for child in node.children for mark in _script(child)]
    if node.is_a(Syntax.GROUP, "("):
        return ["(", *_script(node.children[0]), ")"]
    return marks


def _is_index(marks: list[str], at: int, indices: Collection[str]) -> bool:
    mark = marks[at].rstrip("'")
    if mark.isdigit():
        return True
    neighbours = [other for other in marks[max(at - 2, 0) : at + 3] if len(other) == 1 and other.isalpha()]
    in_word = (
        len(neighbours) > 2
        and any(other not in indices for other in neighbours)
        and "(" not in marks
        and marks.count("_") < 2
    )
    return not in_word and (mark in indices or (mark in letters("class_counts")[:2] and marks[at - 1] in ("{", "=")))
