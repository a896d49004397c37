"""A page's own habits of writing: which letters are indices, words and functions. Trees are rewritten to show them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from ...language.layout import is_range
from ...language.names import (
    as_word,
    flatten,
    index_name,
    is_label,
    is_name_node,
    is_transpose,
    letter_run,
    without_accents,
)
from ...language.parser import leibniz
from ...language.references import EXPECTATIONS, NORMALS
from ...language.series import SERIES, is_dots, signs_of, uses_index, with_stranded_terms
from ...language.tree import EMPTY, Node, Syntax, joined, parts, rewritten, scripted, scripts, spanning
from .conventions import letters
from .lines import Line

CALL = "call"
INDICATOR = r"\mathbb{1}"
_INDICATORS = ("1", "I", r"\mathbb{I}", r"\mathcal{I}", r"\delta")


def is_call(node: Node) -> bool:
    return node.is_a(Syntax.APPLY, CALL)


def call(head: Node, arguments: Node) -> Node:
    return Node(Syntax.APPLY, CALL, [head, arguments], spanning([head, arguments]))


def letter(text: str) -> Node:
    return Node(Syntax.LETTER, text)


def is_numeric(node: Node) -> bool:
    return not node.has(Syntax.LETTER, Syntax.OPAQUE, Syntax.WORDS, Syntax.DOTS, Syntax.MATRIX, Syntax.LIST)


def without_coefficient(node: Node) -> Node:
    """A term without its sign and its numerical factors, which must never decide how it is read."""
    while node.kind is Syntax.SIGNED or node.is_a(Syntax.GROUP, "{"):
        node = node.children[0]
    if node.kind is not Syntax.PRODUCT:
        return node
    return joined(Syntax.PRODUCT, [factor for factor in node.children if not is_numeric(factor)]) or node


def _runs(factors: Sequence[Node]) -> Iterator[tuple[int, str]]:
    """Where each run of bare letters starts, and its letters."""
    at = 0
    while at < len(factors):
        run = letter_run(factors, at)
        if run:
            yield at, run
        at += len(run) or 1


def _products(node: Node) -> Iterator[tuple[Node, ...]]:
    """The factors of every product outside the subscripts; a lone factor is a product too."""
    factors = parts(node, Syntax.PRODUCT)
    yield factors
    for factor in factors:
        base, _, sups = scripts(factor)
        for child in (*base.children, *[sup for sup in sups if not is_label(sup) and not is_transpose(sup)]):
            yield from _products(child)


class Notation:
    def __init__(self, lines: Sequence[Line]) -> None:
        trees = [tree for line in lines for tree in (*[side.written for side in line.sides], *line.clause.conditions)]
        self.words = _words(trees)
        self.indices = _indices(trees) | set(letters("indices"))
        self.indices |= {name for line in lines for name in _ranged(line)}
        trees = [self._with_words(tree) for tree in trees]
        self.raised = {stem for tree in trees for stem in self._raised_stems(tree)}
        self.called: set[str] = set()  # names that are somewhere plainly a function
        self.bare: set[str] = set()  # and those that somewhere have no bracket after them
        products = [factors for tree in trees for factors in _products(tree)]
        # A capital that is somewhere followed by another name is a matrix, and no function.
        self.factors = {
            self._key(a) for factors in products for a, b in pairwise(factors) if is_name_node(a) and is_name_node(b)
        }
        heads = [
            parts(self._with_words(line.sides[0].written), Syntax.PRODUCT)
            for line in lines
            if line.signs[:1] and line.signs[0].text in ("=", ":=")
        ]
        heads = [
            pair for pair in heads if len(pair) == 2 and pair[1].is_a(Syntax.GROUP, "(") and _holds_arguments(pair[1])
        ]
        self.factors -= {self._key(name) for name, _ in heads}
        # Letters that have a usual meaning, but another here: E(w) as an error, or I as a count.
        self.own_letters = {
            name.text for name, group in heads if name.text == "E" and flatten(group)[1] in letters("parameters")
        }
        self.own_letters |= {line.sides[0].written.text for line in lines if line.signs} & {"E"}
        self.own_letters |= {
            node.children[0].text
            for tree in trees
            for node in tree.walk()
            if flatten(node)[:3] == ("E", "^", "-") and node.kind is Syntax.SCRIPTED
        }
        self.own_letters |= {
            node.children[1].text for tree in trees for node in tree.walk() if node.kind is Syntax.BINDER
        }
        for factors in products:
            for node, following in zip(factors, [*factors[1:], EMPTY], strict=False):
                if is_name_node(node) and not scripts(following)[0].is_a(Syntax.GROUP, "("):
                    self.bare.update([self._key(node)] if len(factors) > 1 or node.children else [])
                elif (
                    is_name_node(node)
                    and _holds_arguments(scripts(following)[0])
                    and self._may_be_called(node, following)
                ):
                    self.called.add(self._key(node))

    def _may_be_called(self, node: Node, brackets: Node) -> bool:
        """An inverse before brackets, or a transpose after them, marks a product."""
        base, _, sups = scripts(node)
        is_array = any(map(is_transpose, scripts(brackets)[2])) or any(sup.kind is Syntax.SIGNED for sup in sups)
        is_usual = base.text in (*letters("functions"), *letters("probabilities"), *NORMALS, "I")
        is_lone = scripts(brackets)[0].children[0].kind not in (Syntax.LIST, Syntax.GIVEN, Syntax.CHAIN)
        if (
            is_lone
            and self._key(node) in self.factors
            and without_accents(base.text).lstrip("\\")[0].isupper()
            and not is_usual
        ):
            return False
        return not is_array or is_usual or (self._key(node) in self.called and not sups)

    def _key(self, node: Node) -> str:
        base, sub, _ = scripts(node)
        return f"{base.text} {base.bold} {bool(sub)}"

    def _raised_stems(self, tree: Node) -> Iterator[str]:
        """Some write x^i for case i, and w^1 for the first direction. Nobody writes a first power."""
        transposed = {item for node in tree.walk() if any(map(is_transpose, scripts(node)[2])) for item in node.walk()}
        for node in tree.walk():
            base, sub, sups = scripts(node)
            if base.kind is Syntax.LETTER and sups and base.text != "e":
                first = parts(sups[0], Syntax.PRODUCT)[0]
                is_data = without_accents(base.text) in (*letters("observations"), r"\mu")
                is_data = base.bold or (is_data and (bool(sub) or node in transposed))
                if first.is_a(Syntax.NUMBER, "1"):
                    yield base.text + "1"
                elif is_data and first.text in self.indices and not is_transpose(first):
                    yield base.text

    def read(self, tree: Node) -> Node:
        """The tree with its words, calls, indicators and raised indices made plain, and each sum at its full reach."""
        return rewritten(self._with_words(tree), self._settled)

    def _with_words(self, node: Node) -> Node:
        if not node.children:
            return node
        if node.kind is Syntax.SCRIPTED:
            base, sub, sups = scripts(node)
            return node.with_children([self._with_words(base), sub, *map(self._with_words, sups)])
        children = [self._with_words(child) for child in node.children]
        if node.kind is Syntax.PRODUCT:
            for at, run in reversed(list(_runs(children))):
                if run in self.words:
                    children[at : at + len(run)] = [as_word(children[at : at + len(run)])]
        return children[0] if node.kind is Syntax.PRODUCT and len(children) == 1 else node.with_children(children)

    def _settled(self, node: Node) -> Node:
        match node.kind:
            case Syntax.PRODUCT:
                return self._product(node)
            case Syntax.SUM:
                # A sum that leaves its index stranded takes in the terms that use it.
                terms = with_stranded_terms(_without_dots(node.children), uses_index)
                return node.with_children(terms) if len(terms) > 1 else terms[0]
            case Syntax.SCRIPTED:
                return self._scripted(node)
            case Syntax.LETTER if node.text == r"\sum":
                return Node(Syntax.LETTER, r"\Sigma", span=node.span)
            case Syntax.BINDER:
                return _binder(node)
        return node

    def _scripted(self, node: Node) -> Node:
        base, sub, sups = scripts(node)
        if base.text in _INDICATORS and sub.has(Syntax.CHAIN):
            content = sub.children[0] if sub.kind is Syntax.GROUP else sub
            return Node(Syntax.APPLY, CALL, [letter(INDICATOR), Node(Syntax.GROUP, "(", [content])], node.span)
        if base.kind is not Syntax.LETTER or not sups:
            return node
        if (
            base.text == "e"
            and not sub
            and not base.bold
            and sups[0].has(Syntax.LETTER)
            and not is_label(sups[0])
            and sups[0].text != "T"
        ):
            power = [
                Node(Syntax.OPERATOR, r"\exp", span=base.span, upright=True),
                Node(Syntax.GROUP, "[", sups[:1], sups[0].span),
            ]
            return scripted(Node(Syntax.APPLY, "", power, node.span), EMPTY, sups[1:], node.span)
        first, *rest = parts(sups[0], Syntax.PRODUCT)
        is_numeral = first.kind is Syntax.NUMBER and base.text + "1" in self.raised
        is_index = first.text in self.indices and not self.raised.isdisjoint([base.text, base.text + "1"])
        if (is_numeral or (is_index and not is_transpose(first))) and all(map(is_transpose, rest)):
            return scripted(base, sub, [Node(Syntax.GROUP, "(", [first], first.span), *rest, *sups[1:]], node.span)
        return node

    def _product(self, node: Node) -> Node:
        factors: list[Node] = []
        for factor in node.children:
            group, sub, sups = scripts(factor)
            is_possible = bool(factors) and group.kind is Syntax.GROUP and self._may_be_called(factors[-1], factor)
            head = self._head(factors[-1], group) if is_possible else EMPTY
            if head:
                span = factors[-1].span[0], factor.span[1]
                factors[-1] = scripted(call(head, group), sub, sups, span)
            else:
                factors.append(factor)
        return factors[0] if len(factors) == 1 else node.with_children(factors)

    def _head(self, node: Node, group: Node) -> Node:
        """What is called, if these brackets hold its arguments."""
        base, content = scripts(node)[0], group.children[0]
        if group.text not in ("(", "[", r"\{"):
            return EMPTY
        if base.text in _INDICATORS and not node.children and content.kind is Syntax.CHAIN:
            return Node(Syntax.LETTER, INDICATOR, span=node.span)
        if (
            not is_name_node(node)
            or (base.text in EXPECTATIONS and base.text not in self.own_letters)
            or any(map(is_transpose, scripts(node)[2]))
        ):
            is_prime = is_name_node(node) and node.children[-1:] and node.children[-1].text == "'"
            return node if is_prime and self._key(node) in self.called and _holds_arguments(group) else EMPTY
        key = self._key(node)
        is_event = content.has(Syntax.CHAIN, Syntax.GIVEN) or scripts(content)[0].text in letters("classes")
        if node.text in letters("probabilities") and is_event:
            return Node(Syntax.LETTER, "P", span=node.span)
        if _holds_arguments(group) and (group.text == "(" or content.has(Syntax.CHAIN, Syntax.GIVEN)):
            return node
        if group.text != "(" or (base.text in NORMALS and content.kind is not Syntax.LIST):
            return EMPTY
        if without_coefficient(content).kind is not Syntax.SUM:
            return node if key in self.called or key not in self.bare else EMPTY
        is_usual = base.text in letters("functions") or base.text.startswith(r"\text{")
        return node if key not in self.bare and (key in self.called or is_usual) else EMPTY


def _holds_arguments(group: Node) -> bool:
    """Nobody brackets a lone name in a product."""
    content = without_coefficient(group.children[0])
    if content.kind is Syntax.LIST:
        return not all(is_numeric(item) for item in content.children) or content.children[0].text in ("0", "1")
    is_lone = is_name_node(content) and all(is_label(sup) or sup.text == "'" for sup in scripts(content)[2])
    return is_lone or content.kind in (Syntax.GIVEN, Syntax.CHAIN) or content.is_a(Syntax.NUMBER, "0")


def _words(trees: Sequence[Node]) -> set[str]:
    """A run of letters is a word if one of them occurs in no other way."""
    homes: dict[str, set[str]] = defaultdict(set)
    candidates = set()
    for tree in trees:
        skipped = {part for node in tree.walk() if leibniz(node) for part in node.children}
        for factors in _products(tree):
            for at, run in _runs(factors):
                for character in run:
                    homes[character].add(run)
                is_whole = len(run) == len(factors) and factors == tree.children
                is_called = at + len(run) < len(factors) and factors[at + len(run)].is_a(Syntax.GROUP, "(")
                if not any(part.children == factors for part in skipped):
                    candidates.update(
                        [run] if len(run) > 2 or run in letters("words") or (is_whole and is_called) else []
                    )
    return {run for run in candidates if run in letters("words") or any(homes[character] == {run} for character in run)}


def _indices(trees: Sequence[Node]) -> set[str]:
    """The letters that a sum or an extremum runs over, or that name a class in an event, and that are subscripts."""
    bound, lowered = set[str](), set[str]()
    bases: dict[str, set[str]] = defaultdict(set)
    for node in (node for tree in trees for node in tree.walk()):
        if node.kind is Syntax.BINDER:
            items = [item.children[0] if signs_of(item) else item for item in parts(node.children[0], Syntax.LIST)]
            found = {item.text for item in items if item.kind is Syntax.LETTER and not item.bold}
            bound |= (
                found - set(letters("observations")) if node.text in SERIES else found & set(letters("class_indices"))
            )
            lowered.update(flatten(node.children[0]) if node.text in SERIES else ())
        elif signs_of(node) == ["="] and scripts(node.children[0])[0].text in letters("labels"):
            bound.update({node.children[2].text} & set(letters("class_indices")))
        elif node.kind is Syntax.SCRIPTED:
            lowered.update(*map(flatten, node.children[1:]))
            bases[node.children[1].text].add(without_accents(node.children[0].text))
    by_class = {*letters("means"), *letters("priors"), *letters("counts")}
    shared = {name for name, stems in bases.items() if len(stems) > 1}
    return (
        bound & lowered
        | shared & set(letters("likely_indices"))
        | {name for name in shared & {"t", "y", "u"} if bases[name] & by_class and "x" not in shared}
    )


def _ranged(line: Line) -> Iterator[str]:
    for tree in (line.clause.tree, *line.clause.conditions):
        if is_range(tree) and tree.children[2].has(Syntax.DOTS, Syntax.LIST):
            names = [index_name(item) or "" for item in parts(tree.children[0], Syntax.LIST)]
            yield from (name for name in names if name.islower() and name not in letters("observations"))


def _without_dots(terms: Sequence[Node]) -> Sequence[Node]:
    r"""a_1 + a_2 + \cdots + a_n as a sum over an index."""
    at = next((at for at, term in enumerate(terms[:-1]) if at and is_dots(term)), 0)
    if not at or terms[at + 1].text != "+":
        return terms
    last = terms[at + 1].children[0]
    marks = [flatten(term.children[0] if term.is_a(Syntax.SIGNED, "+") else term) for term in terms[:at]]
    changes = {(a, b) for a, b in zip(marks[-1], flatten(last), strict=False) if a != b}
    if len(changes) != 1 or len(marks[-1]) != len(flatten(last)):
        return terms
    numeral, end = changes.pop()
    if numeral not in ("1", "2", "3") or not end.isalpha() or int(numeral) > at:
        return terms
    for step in range(1, int(numeral) + 1):
        if marks[at - 1 - int(numeral) + step] != tuple(str(step) if text == end else text for text in flatten(last)):
            return terms
    index = letter(next(name for name in (*letters("indices"), "m") if name not in flatten(last) or name == "m"))
    body = rewritten(last, lambda node: index if node.is_a(Syntax.LETTER, end) else node)
    low = Node(Syntax.CHAIN, "", [index, Node(Syntax.SIGN, "="), Node(Syntax.NUMBER, "1")])
    first = at - int(numeral)
    whole = Node(Syntax.BINDER, r"\sum", [low, letter(end), body], spanning(terms[first : at + 2]))
    return [*terms[:first], Node(Syntax.SIGNED, "+", [whole], whole.span) if first else whole, *terms[at + 2 :]]


def _binder(node: Node) -> Node:
    r"""Some type \epsilon for \in under a sum."""
    low, high, body = node.children
    factors = parts(low, Syntax.PRODUCT)
    if len(factors) == 3 and factors[1].is_a(Syntax.LETTER, r"\epsilon", r"\varepsilon"):
        low = Node(Syntax.CHAIN, "", [factors[0], Node(Syntax.SIGN, r"\in"), factors[2]], low.span)
    return node.with_children([low, high, body])
