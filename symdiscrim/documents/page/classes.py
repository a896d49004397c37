"""How a page speaks of classes and cases: their labels, their counts, and the ranges of its indices."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

from ...language.layout import is_range
from ...language.names import flatten, index_name, is_name_node, without_accents
from ...language.series import SERIES, limits_of, signs_of
from ...language.tree import EMPTY, Node, Syntax, parts, scripted, scripts, unbracketed
from .conventions import Cue, letters, says
from .lines import Line
from .mentions import Names
from .notation import INDICATOR, is_call, letter

ONE = Node(Syntax.NUMBER, "1")


class ClassSum(NamedTuple):
    r"""A sum over the cases of one class. In \sum_{x \in C_k} there is a `variable` in place of an index."""

    label: Node
    case: str = ""  # its index
    variable: Node = EMPTY


def case_index(node: Node) -> str | None:
    """The i of x_i or x^{(i)}."""
    _, sub, sups = scripts(node)
    raised = next((sup.children[0] for sup in sups if sup.is_a(Syntax.GROUP, "(")), EMPTY)
    return index_name(raised or sub)


def class_condition(item: Node) -> ClassSum | None:
    r"""From i \in C_k, x \in C_k, x_i \in C_k or y_i = k."""
    signs = signs_of(item)
    if signs not in (["="], [r"\in"]):
        return None
    member, _, where = item.children
    index = case_index(member)
    if signs == ["="]:
        inner = member.children[1].children[0] if is_call(member) else EMPTY
        index = index or index_name(inner)
        named = scripts(where)[1] if is_name_node(where) else EMPTY
        return ClassSum(named or where, index) if index else None
    label = scripts(where)[1] if is_name_node(where) else EMPTY
    label = where.children[1].children[0] if is_call(where) else label
    label = where.children[-1] if where.kind is Syntax.PRODUCT and len(where.children) == 2 else label
    if not label or not is_name_node(member):
        return None
    if index or (index_name(member) and not member.bold and member.text not in letters("observations")):
        return ClassSum(label, index or member.text)
    return ClassSum(label, variable=member) if member.kind is Syntax.LETTER else None


def class_sum(binder: Node) -> ClassSum | None:
    halves = parts(unbracketed(binder.children[0]), Syntax.GIVEN)
    found = [class_condition(item) for half in halves for item in parts(half, Syntax.LIST)]
    conditions = list(filter(None, found))
    return conditions[0] if len(conditions) == 1 else None


class Classes:
    def __init__(self, lines: Sequence[Line], names: Names) -> None:
        self.lines, self.names = lines, names
        self.ranges: dict[str, list[tuple[Line, Node, Node]]] = defaultdict(list)
        self.label_stems: set[str] = set()  # such as y, where the page has y_i = k
        self.class_letters: Counter[str] = Counter()
        self.case_letters: Counter[str] = Counter()
        self._sizes: Counter[str] = Counter()
        self._numerals: dict[int, set[str]] = defaultdict(set)
        self._plain: set[str] = set()
        for line in lines:
            for tree in (line.clause.tree, *line.conditions):
                self._range(line, tree)
            for node in (node for tree in line.trees() for node in tree.walk()):
                self._survey(line, node)
        self.labels = cache(self._labels)

    def _range(self, line: Line, tree: Node) -> None:
        if is_range(tree):
            values = parts(unbracketed(tree.children[2]), Syntax.LIST)
            if len(values) > 1 and values[0].kind is Syntax.NUMBER and values[-1].kind is not Syntax.DOTS:
                for name in parts(tree.children[0], Syntax.LIST):
                    self.ranges[name.text].append((line, values[0], values[-1]))
        items = parts(tree.children[0] if signs_of(tree) else tree, Syntax.LIST)
        if len(items) > 2 and items[-2].kind is Syntax.DOTS and scripts(items[-1])[1].text in letters("counts"):
            self.ranges["i"].append((line, ONE, scripts(items[-1])[1]))

    def _survey(self, line: Line, node: Node) -> None:
        base, sub, _ = scripts(node)
        if node.kind is Syntax.LETTER and not node.bold:
            self._plain.add(node.text)
        if base.kind is Syntax.LETTER and sub:
            stem = without_accents(base.text)
            if (
                stem in (*letters("means"), *letters("counts"), r"\pi", r"\Sigma", "C", r"\omega")
                or base.text[:4] == r"\bar"
            ):
                self._numerals[line.section].update(
                    [sub.text] if sub.kind is Syntax.NUMBER and len(sub.text) == 1 else []
                )
                self.class_letters.update([sub.text] if sub.text in self.names.indices else [])
            if base.text in letters("counts") and len(flatten(sub)) == 1:
                self._sizes[base.text] += 1
            if case_index(sub) and scripts(sub)[0].text in letters("labels"):
                self.label_stems.add(scripts(sub)[0].text)
        if is_call(node) and node.children[0].text == INDICATOR:
            self._condition(node.children[1].children[0])
        if node.kind is Syntax.BINDER and node.text in SERIES:
            self._binder(line, node)
        if node.kind is Syntax.PRODUCT:
            for fraction, binder in zip(node.children, node.children[1:], strict=False):
                if fraction.kind is Syntax.FRACTION and binder.kind is Syntax.BINDER and (found := class_sum(binder)):
                    size, label, _ = scripts(fraction.children[1])
                    self._sizes[size.text] += 100 * (size.kind is Syntax.LETTER and label.key == found.label.key)

    def _condition(self, item: Node) -> None:
        if signs_of(item) == ["="] and class_condition(item):
            self.label_stems.add(scripts(item.children[0])[0].text)

    def _binder(self, line: Line, node: Node) -> None:
        limits, found = limits_of(node), class_sum(node)
        for half in parts(node.children[0], Syntax.GIVEN):
            for item in parts(half, Syntax.LIST):
                self._condition(item)
        if found:
            self.case_letters.update([found.case] if found.case else [])
        elif limits and limits.high:
            size, label, _ = scripts(limits.high)
            self._sizes[size.text] += 50 * (size.kind is Syntax.LETTER and bool(label))
            for name in limits.names if not label else ():
                self.ranges[name].append((line, limits.low or ONE, limits.high))

    def usual_range(self, name: str, line: Line) -> tuple[Node, Node] | None:
        """The range that an index has nearest to a line."""
        found = [item for item in self.ranges.get(name.rstrip("'"), []) if not self.names.free_indices(item[1])]
        if not found:
            return None
        _, low, high = min(
            found, key=lambda item: (item[0].section != line.section, abs(item[0].position - line.position))
        )
        return low, high

    @property
    def size_stem(self) -> str:
        stem, count = (self._sizes.most_common(1) or [("", 0)])[0]
        return stem if count else "N" if "N" in self._plain and "n" not in self._plain else "n"

    @property
    def has_sizes(self) -> bool:
        return any(self._sizes.values())

    def size(self, label: Node) -> Node:
        return scripted(letter(self.size_stem), label, ())

    def total(self) -> Node:
        """The number of cases: the letter of the class sizes, with no subscript."""
        stems = [self.size_stem, *letters("counts")]
        return letter(
            next((stem for stem in stems if stem in self._plain and stem not in self.names.indices), self.size_stem)
        )

    def class_range(self, line: Line) -> tuple[str, Node, Node]:
        """The usual letter for a class, and its limits."""
        for name, _ in self.class_letters.most_common():
            if found := self.usual_range(name, line):
                return name, *found
        name = (self.class_letters.most_common(1) or [("k", 0)])[0][0]
        counts = [stem for stem in letters("class_counts")[:3] if stem in self._plain]
        return name, ONE, letter(name.upper() if name.upper() in counts or not counts else counts[0])

    def _labels(self, section: int) -> tuple[Node, ...]:
        """The numerals of the classes, if the page says that there are two, or never counts them with a letter."""
        numerals = self._numerals.get(section) or set().union(*self._numerals.values())
        numerals = numerals - {"0"} if numerals >= {"0", "1", "2"} else numerals
        if numerals not in ({"0", "1"}, {"1", "2"}):
            return ()
        lines = [line for line in self.lines if line.section <= section]
        is_counted = any(
            high.kind is not Syntax.NUMBER and line.section == section
            for name in self.class_letters
            for line, _, high in self.ranges.get(name, [])
        )
        is_said = any(says(Cue.TWO_CLASSES, line.formula.before) for line in lines if line.section == section)
        if is_counted and not is_said:
            return ()
        return tuple(Node(Syntax.NUMBER, text) for text in sorted(numerals))
