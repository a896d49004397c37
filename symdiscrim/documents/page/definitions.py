"""The formulas that a page gives for its names, and which of them are in force at a line."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from typing import NamedTuple

from ...language.names import flatten, index_name, is_name_node, is_transpose
from ...language.references import atoms
from ...language.tree import Node, Syntax, parts, scripts, unbraced
from .conventions import letters
from .facts import Facts, Property
from .lines import Line, Relation
from .mentions import Mention, Names

Binding = dict[str, Node]
_NEARBY = 6  # lines


class Reach(IntEnum):
    """How far down the page something holds."""

    SENTENCE = auto()
    PARAGRAPH = auto()
    SECTION = auto()
    PAGE = auto()

    def covers(self, source: Line, line: Line) -> bool:
        if self is Reach.SENTENCE:
            return source.sentence == line.sentence
        if self is Reach.PARAGRAPH:
            return source.paragraph == line.paragraph
        return self is Reach.PAGE or source.section == line.section


@dataclass(eq=False)
class Definition:
    """`bodies` are the sides of its chain. With a `moment` such as \\E, it gives that moment of its head.

    One with no `source` goes without saying. A solution is a value that a variable takes, and no formula for it.
    """

    head: Mention
    bodies: Sequence[Node]
    source: Relation | None
    reach: Reach = Reach.PAGE
    moment: str = ""
    is_solution: bool = False
    is_value: bool = False  # it is made of numerals
    is_first_use: bool = True
    explains: bool = False  # it follows "where", and so serves the formula before it

    @property
    def is_fixed(self) -> bool:
        """Whether the name stays as it is when the others vary: a solution does, and so do data, as in y = Xb + e."""
        last = parts(self.bodies[0], Syntax.SUM)[1:][-1:]
        noise = [scripts(node.children[0])[0].text for node in last if node.kind is Syntax.SIGNED]
        is_model = self.head.name.letter in letters("observations") and set(noise) & {*letters("noise"), "E", "u"}
        return self.is_solution or bool(is_model)


class Match(NamedTuple):
    definition: Definition
    binding: Binding


class Definitions:
    def __init__(self, names: Names, facts: Facts) -> None:
        self.names, self.facts = names, facts
        self.by_stem: dict[str, list[Definition]] = defaultdict(list)
        self.variable_at: dict[str, list[Line]] = defaultdict(list)  # where a stem is differentiated by or optimised
        self._matches: dict[Hashable, list[Match]] = {}
        self._dependence: dict[Hashable, bool] = {}

    def add(self, definition: Definition) -> None:
        self.by_stem[definition.head.stem].append(definition)

    def above(self, mention: Mention, at: Relation, moment: str = "") -> list[Match]:
        """Those stated before a relation that still hold there, the nearest first."""
        found = self._matching(mention, moment)
        stated = [item for item in found if item.definition.source and self._holds(item.definition, mention, at)]
        return stated[::-1]

    def in_force(self, mention: Mention, at: Relation, moment: str = "") -> list[Match]:
        """First any that is explained just after the relation, then those above it, and last what goes unsaid."""
        if mention.stem not in self.by_stem:
            return []
        found, above = self._matching(mention, moment), self.above(mention, at, moment)
        below = [item for item in found if _is_just_below(item.definition, at)]
        below = [item for item in below if item.definition.explains or not self._is_substitution(item.definition, at)]
        if below and mention.name.letter in letters("priors"):  # a value given afterwards is a special case
            below = [item for item in below if item.definition.explains]
        explaining = [item for item in below if item.definition.explains]
        return [*explaining, *above] or below[:1] or [item for item in found if item.definition.source is None]

    def _is_substitution(self, definition: Definition, at: Relation) -> bool:
        """A formula further down, for a name that has long been in use, changes nothing above it."""
        return not definition.is_first_use and at.line.paragraph != (
            definition.source.line.paragraph if definition.source else 0
        )

    def _holds(self, definition: Definition, mention: Mention, at: Relation) -> bool:
        assert definition.source
        source, line = definition.source.line, at.line
        if definition.source.order >= at.order or not definition.reach.covers(source, line):
            return False
        if source.section == line.section:
            return True
        again = [fact.line for fact in self.facts.of(self.names.key(mention), line) if fact.property is Property.NEW]
        again += self.variable_at.get(mention.stem, []) if definition.is_solution else []
        return not any(other.section > source.section and other.position <= line.position for other in again)

    def _matching(self, mention: Mention, moment: str) -> list[Match]:
        candidates = self.by_stem.get(mention.stem, [])
        key = (
            mention.core.key,
            mention.arguments.key,
            *[item.key for item in mention.powers[:1]],
            moment,
            len(candidates),
        )
        if key not in self._matches:
            self._matches[key] = self._matched(candidates, mention, moment)
        return self._matches[key]

    def _matched(self, candidates: list[Definition], mention: Mention, moment: str) -> list[Match]:
        found = []
        for definition in candidates:
            binding = self._unified(definition.head, mention) if definition.moment == moment else None
            # b_n = b_0 + c says nothing of b_0.
            if binding is not None and not _is_same(definition.head, mention):
                binding = None if any(_is_same(item, mention) for item in self._mentions(definition)) else binding
            if binding is not None:
                found.append(Match(definition, binding))
        return found

    def _unified(self, head: Mention, use: Mention) -> Binding | None:
        """What the letters of a definition's head stand for in a use of it."""
        binding: Binding = {}
        (base, sub, sups), (other, other_sub, other_sups) = scripts(head.core), scripts(use.core)
        if base.bold != other.bold or len(sups) != len(other_sups):
            return None
        if (
            head.powers
            and [flatten(item) for item in use.powers[:1]] != [flatten(head.powers[0])]
            and not is_transpose(head.powers[0])
        ):
            return None
        if not all(
            self._scripts_fit(a, b, binding) for a, b in zip((sub, *sups), (other_sub, *other_sups), strict=True)
        ):
            return None
        if head.is_probability or use.is_probability:
            fits = bool(head.arguments and use.arguments) and self._events_fit(head, use, binding)
            return binding if fits else None
        pairs = list(zip(head.items, use.items, strict=False))
        extra = [*head.items[len(pairs) :], *use.items[len(pairs) :]]
        if not all(map(is_name_node, extra)):
            return None
        for pattern, argument in pairs:
            if pattern.kind is Syntax.LETTER:
                binding[pattern.text] = argument
            elif not self._tree_fits(pattern, argument, binding):
                return None
        return binding

    def _scripts_fit(self, pattern: Node, script: Node, binding: Binding) -> bool:
        if pattern.is_a(Syntax.GROUP, "(") and script.is_a(Syntax.GROUP, "("):
            pattern, script = pattern.children[0], script.children[0]
        wanted, given = atoms(pattern), atoms(script)
        if len(wanted) == 2 and len(given) == 1 and given[0].is_a(Syntax.GROUP, "{"):
            given = atoms(given[0].children[0])
        is_word = len(wanted) > 2 and not all(index_name(atom) in self.names.indices for atom in wanted)
        if is_word or len(wanted) != len(given) or not any(index_name(atom) in self.names.indices for atom in wanted):
            return [text for text in flatten(pattern) if text != ","] == [
                text for text in flatten(script) if text != ","
            ]
        return all(self._tree_fits(a, b, binding) for a, b in zip(wanted, given, strict=True))

    def _tree_fits(self, pattern: Node, node: Node, binding: Binding) -> bool:
        """Whether a tree is the pattern, with indices in place of its index letters."""
        name = index_name(pattern)
        if name in self.names.indices and name:
            letter = (index_name(node) or "").rstrip("'")
            is_index = (
                not letter or letter in self.names.indices or letter in (*letters("class_counts"), *letters("counts"))
            )
            return is_index and flatten(binding.setdefault(name, node)) == flatten(node)
        pattern, node = unbraced(pattern), unbraced(node)
        if (pattern.kind, pattern.text, len(pattern.children)) != (node.kind, node.text, len(node.children)):
            return False
        return all(self._tree_fits(a, b, binding) for a, b in zip(pattern.children, node.children, strict=True))

    def _events_fit(self, head: Mention, use: Mention, binding: Binding) -> bool:
        """In a probability, x may stand for x_i, but not for another letter."""
        for wanted, given in zip(events(head), events(use), strict=True):
            if len(wanted) != len(given):
                return False
            for pattern, event in zip(wanted, given, strict=True):
                is_member = pattern.kind is Syntax.LETTER and scripts(event)[0].text == pattern.text
                if is_member and pattern.text not in self.names.indices:
                    binding[pattern.text] = event
                elif not self._tree_fits(pattern, event, binding):
                    return False
        return True

    def depends_on(self, definition: Definition, stems: frozenset[str], at: Relation) -> bool:
        """Whether a definition mentions one of these names, itself or through others."""
        if (key := (definition, stems, at)) not in self._dependence:
            self._dependence[key] = self._depends_on(definition, stems, at)
        return self._dependence[key]

    def _depends_on(self, definition: Definition, stems: frozenset[str], at: Relation) -> bool:
        seen, pending = {definition}, [definition]
        while pending:
            for mention in self._mentions(pending.pop()):
                if mention.stem in stems:
                    return True
                for found, _ in self.in_force(mention, at)[:1]:
                    if found not in seen and not found.is_fixed and not found.is_value:
                        seen.add(found)
                        pending.append(found)
        return False

    def _mentions(self, definition: Definition) -> Iterator[Mention]:
        for body in definition.bodies:
            yield from self.names.mentions(body)


def events(probability: Mention) -> tuple[list[Node], list[Node]]:
    """What stands before the bar and after it, without the parameter θ. X = x is the same as x."""
    content = probability.arguments.children[0]
    halves = content.children if content.is_a(Syntax.GIVEN, "|") else (content, Node(Syntax.EMPTY))
    before, after = (
        [_event(item) for item in _listed(half) if item.text not in (r"\theta", r"\Theta")] for half in halves
    )
    return before, after


def _is_same(a: Mention, b: Mention) -> bool:
    return (a.core.key, a.arguments.key) == (b.core.key, b.arguments.key)


def _listed(node: Node) -> list[Node]:
    if node.kind in (Syntax.LIST, Syntax.GIVEN):
        return [item for child in node.children for item in _listed(child)]
    return [node] if node else []


def _event(item: Node) -> Node:
    if item.kind is Syntax.CHAIN and item.children[1].text == "=" and item.children[0].text.isupper():
        is_value = item.children[0].text.lower() == scripts(item.children[2])[0].text
        return item.children[2] if is_value else item
    return item


def _is_just_below(definition: Definition, at: Relation) -> bool:
    if definition.source is None or definition.is_solution or definition.reach is not Reach.PAGE:
        return False
    source, line = definition.source.line, at.line
    if source is line:
        return False
    is_near = source.position <= line.position + _NEARBY or source.paragraph <= line.paragraph + 1
    return source.section == line.section and line.position < source.position and is_near
