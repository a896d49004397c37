"""One stretch of a document, with all that it says of its names. Each part is worked out when first needed."""

from __future__ import annotations

import re
from collections.abc import Hashable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import pairwise

from ...language import NotationError, read_context, read_name
from ...language.layout import parse_list
from ...language.names import flatten, is_transpose
from ...language.tree import EMPTY, Node, Syntax, parts, rewritten, scripted, scripts, unbracketed
from ...terms import ONE, Context
from ..reading.extract import ContextLine
from ..reading.reader import Document
from ..results import Place
from .classes import Classes
from .conventions import letters
from .definitions import Definition, Definitions, events
from .facts import Facts, Property
from .lines import Line, Relation, read_lines
from .mentions import Key, Mention, Names, moment_of, primed_stems, substituted
from .notation import Notation, letter
from .roles import Roles
from .shapes import Shape, Shapes


class Page:
    """`document` has no `reset` line."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.items = read_lines(document.items)
        self.lines = [item for item in self.items if isinstance(item, Line)]
        self.notation = Notation(self.lines)
        for line in self.lines:
            line.sides = [side._replace(tree=self.notation.read(side.written)) for side in line.sides]
            line.conditions = [self.notation.read(tree) for tree in line.clause.conditions]
        self.trees = [tree for line in self.lines for tree in line.trees()]
        self.names = Names(self.notation.indices, primed_stems(self.trees))
        self.names.learn_weights(self.lines)
        self.facts = Facts(self.lines, self.names)
        self._keys: dict[Hashable, Key] = {}
        self.definitions = Definitions(self.names, self.facts)
        self.standings = Roles(self.lines, self.names, self.definitions).standings

    def place(self, relation: Relation) -> Place:
        line = relation.line
        if relation.at < 0:
            return self.document.place(line.source_of(line.clause.tree))
        return self.document.place(line.source_of(relation.sign), relation.right.source)

    def as_typed(self, text: str, line: Line) -> str:
        """Part of a line, perhaps edited, with the author's macros in place of what they stand for."""
        if not text:
            return text
        abbreviations = self.document.abbreviations(line.formula.content)
        known = sorted(filter(None, abbreviations), key=len, reverse=True)
        if not known:
            return text
        # A command is matched whole, so that no part of one is taken for a macro's expansion.
        either = "|".join(re.escape(item) + "(?![A-Za-z])" * bool(re.search(r"\\[A-Za-z]+$", item)) for item in known)

        def typed(match: re.Match[str]) -> str:
            found = abbreviations.get(match[0], match[0])
            return found + " " * (found != match[0] and found[-1].isalpha() and text[match.end() :][:1].isalpha())

        return re.sub(rf"{either}|\\[A-Za-z]+", typed, text)

    @cached_property
    def classes(self) -> Classes:
        classes = Classes(self.lines, self.names)
        for definition in self._unsaid(classes):
            self.definitions.add(definition)
        return classes

    @cached_property
    def shapes(self) -> Shapes:
        return Shapes(self.lines, self.names, self.facts, self._declared_shapes())

    def _declared_shapes(self) -> dict[Key, Shape]:
        context = Context()
        for item in self.items:
            if isinstance(item, ContextLine) and item.content.text.startswith("let"):
                with suppress(NotationError):
                    context = read_context([item.content.text], context)
        return {
            Key(read_name(name)): Shape(tuple(size is not ONE for size in declared.symbol.shape))
            for name, declared in context.declarations.items()
        }

    def shape(self, mention: Mention, line: Line) -> Shape:
        return self.shapes.of(self.key(mention), line) or Shape.SCALAR

    def key(self, mention: Mention) -> Key:
        """The key of a name as the page writes it: x_{k,i} may stand for the page's x_i, or for its x under a sum."""
        if (found := self._keys.get(mention.core.key)) and not mention.arguments:
            return found
        base, _, sups = scripts(mention.core)
        cores = [
            rewritten(mention.core, _without_class),
            mention.core,
            scripted(base, EMPTY, [sup for sup in sups if not sup.children]),
        ]
        keys = [self.names.key(mention._replace(core=core)) for core in cores]
        found = next((key for key in keys if key.family in self._families), keys[0])
        if not mention.arguments:
            self._keys[mention.core.key] = found
        return found

    def has(self, mention: Mention) -> bool:
        return self.key(mention).family in self._families

    @cached_property
    def _families(self) -> set[Key]:
        return {key.family for key in self.keys}

    def may_be_scalars(self, line: Line, *trees: Node) -> bool:
        """Whether nothing in these trees shows an array, so that they may be the case of one dimension."""
        mentions = [item for tree in trees for item in self.names.mentions(tree)]
        is_transposed = any(is_transpose(sup) for tree in trees for node in tree.walk() for sup in scripts(node)[2])
        return not is_transposed and not any(
            item.name.bold or self.shape(item, line) is Shape.MATRIX for item in mentions
        )

    def is_matrix_elsewhere(self, mention: Mention, line: Line) -> bool:
        """Whether the name is a matrix, or stands between two factors or under an inverse somewhere."""
        stem = mention.stem
        is_between = any(
            stem == name and before for factors in self._products for (_, before), (name, _) in pairwise(factors)
        )
        return self.shape(mention, line) is Shape.MATRIX or is_between or stem in self.inverted

    def properties(self, mention: Mention, line: Line) -> list[Property]:
        return [fact.property for fact in self.facts.of(self.key(mention), line)]

    @cached_property
    def keys(self) -> set[Key]:
        return {self.names.key(mention) for tree in self.trees for mention in self.names.mentions(tree)}

    @cached_property
    def random(self) -> set[Key]:
        """The names that are said to be random, have a distribution, or stand alone in a moment."""
        found = {
            key for key, facts in self.facts.by_key.items() if any(fact.property is Property.RANDOM for fact in facts)
        }
        subjects = [line.sides[0].tree for line in self.lines if [sign.text for sign in line.signs[:1]] == [r"\sim"]]
        for node in (node for tree in self.trees for node in tree.walk()):
            pairs = [Node(Syntax.PRODUCT, "", pair) for pair in zip(node.children, node.children[1:], strict=False)]
            subjects += [
                moment[1] for item in (pairs if node.kind is Syntax.PRODUCT else [node]) if (moment := moment_of(item))
            ]
        for subject in filter(None, subjects):
            for item in parts(parts(subject, Syntax.GIVEN)[0], Syntax.LIST):
                if mention := self.names.mention(item):
                    found.add(self.names.key(mention))
        return {key.family for key in found}

    @cached_property
    def dimension(self) -> str:
        """The letter in the exponent of 2π."""
        for node in (node for tree in self.trees for node in tree.walk()):
            base, _, sups = scripts(node)
            if sups and flatten(unbracketed(base)) == ("2", r"\pi"):
                found = [text for text in flatten(sups[0]) if text.isalpha()]
                if len(found) == 1 or set(found) - set(letters("counts")):
                    return next((text for text in found if text not in letters("counts")), found[0])
        return ""

    def _nodes(self) -> Iterator[Node]:
        return (node for tree in self.trees for node in tree.walk())

    @cached_property
    def has_circle_constant(self) -> bool:
        return any(node.kind is Syntax.PRODUCT and flatten(node)[:2] == ("2", r"\pi") for node in self._nodes())

    @cached_property
    def inverted(self) -> set[str]:
        """The stems that stand somewhere under an inverse."""
        return {base.text for base, _, sups in map(scripts, self._nodes()) if sups and flatten(sups[0])[:1] == ("-",)}

    @cached_property
    def metrics(self) -> set[str]:
        """The stems that stand inverted in the middle of a quadratic form."""
        found = set()
        for factors in (node.children for node in self._nodes() if node.kind is Syntax.PRODUCT):
            for before, middle, after in zip(factors, factors[1:], factors[2:], strict=False):
                is_form = any(map(is_transpose, scripts(before)[2])) and scripts(before)[0].key == scripts(after)[0].key
                if is_form and [flatten(sup) for sup in scripts(middle)[2]] == [("-", "1")]:
                    found.add(scripts(middle)[0].text)
        return found

    @cached_property
    def class_event(self) -> Node | None:
        """How the page writes a class after the bar of a density, as y = k or C_k."""
        for mention in (item for tree in self.trees for item in self.names.mentions(tree) if item.is_probability):
            for event in events(mention)[1][:1]:
                if event.kind is Syntax.CHAIN or (scripts(event)[1] and scripts(event)[0].text in letters("classes")):
                    return event
        return None

    @cached_property
    def _products(self) -> list[list[tuple[str, bool]]]:
        """For each product, the letter of each factor and whether it is transposed."""
        products = [node.children for node in self._nodes() if node.kind is Syntax.PRODUCT]
        return [
            [(base.text, any(map(is_transpose, sups))) for base, _, sups in map(scripts, factors)]
            for factors in products
        ]

    def is_singular_values(self, letter: str) -> bool:
        """Whether the page has this letter in the middle of U Σ V^T."""
        wanted = [("U", False), (letter, False), ("V", True)]
        return any(factors[at : at + 3] == wanted for factors in self._products for at in range(len(factors)))

    def has_cases_as_rows(self, stem: str) -> bool:
        """A data matrix has a row for each case, unless the page has X X^T and never X^T X. Others have columns."""
        pairs = {pair for factors in self._products for pair in pairwise(factors)}
        is_wide = ((stem, False), (stem, True)) in pairs and ((stem, True), (stem, False)) not in pairs
        return stem in letters("observations") and not is_wide

    def _has_class_first(self, stem: str, classes: Classes) -> bool:
        """Whether case i of class k is x_{ki}, and not x_{ik}."""
        subs = [item.name.sub for tree in self.trees for item in self.names.mentions(tree) if item.stem == stem]
        pairs = [(sub[0], sub[-1]) for sub in subs if len(sub) > 1]
        return sum(classes.class_letters[first] - classes.class_letters[last] for first, last in pairs) >= 0

    def _unsaid(self, classes: Classes) -> list[Definition]:
        r"""\bar{x} is the mean of the x_i, and \bar{x}_k that of a class."""
        found = []
        for key in self.keys:
            name = key.name
            if not name.stem.startswith(r"\bar{") or key.is_call or name.sup or len(key.family.name.sub) > 1:
                continue
            inner = name.stem[len(r"\bar{") : -1]
            members = {other.name for other in self.keys if other.name.stem == inner and other.name.bold == name.bold}
            patterns = {(member.sub, member.sup) for member in members}
            if name.sub and key.family.name.sub != ("#",):
                continue
            if (("#", "#"), ()) in patterns:
                case = "x_{k,i}" if self._has_class_first(inner, classes) else "x_{i,k}"
                mean = (r"\frac{1}{s}" if name.sub else r"\frac{1}{n} \sum_k") + rf" \sum_{{i=1}}^{{s}} {case}"
            elif (("#",), ()) in patterns:
                mean = r"\frac{1}{s} \sum_{i \in C_k} x_i" if name.sub else r"\frac{1}{n} \sum_{i=1}^{n} x_i"
            else:
                continue
            body = substituted(parse_list(mean), {"s": classes.size(letter("k")), "n": classes.total()})
            own = Node(Syntax.LETTER, inner, bold=name.bold)
            body = _with_letter(body, own)
            head = Node(Syntax.LETTER, name.stem, bold=name.bold)
            core = Node(Syntax.SCRIPTED, "", [head, letter("k")]) if name.sub else head
            found.append(Definition(Mention(core, EMPTY), [body], None))
        return found


def _without_class(node: Node) -> Node:
    is_case = node.is_a(Syntax.GROUP, "{") and node.children[0].kind is Syntax.LIST
    return node.children[0].children[-1] if is_case else node


def _with_letter(node: Node, own: Node) -> Node:
    if node.is_a(Syntax.LETTER, "x"):
        return own
    return node.with_children([_with_letter(child, own) for child in node.children])
