"""The names and calls in a tree, and the keys under which a page knows them."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from ...language import spellings as known
from ...language.factors import arguments_in
from ...language.names import Name, flatten, index_name, is_label, is_name_node, is_transpose, name_of
from ...language.parser import leibniz
from ...language.references import atoms
from ...language.scope import SLOT
from ...language.series import signs_of
from ...language.tree import EMPTY, Node, Syntax, joined, parts, scripted, scripts, unbraced
from .conventions import letters
from .lines import Line
from .notation import is_call, letter

MOMENTS = (r"\E", r"\Var", r"\Cov")


class Mention(NamedTuple):
    """A name as it is used. `core` is the name alone, with its indices; `powers` are the superscripts after that."""

    core: Node
    arguments: Node = EMPTY  # the brackets of a call
    powers: tuple[Node, ...] = ()

    @property
    def name(self) -> Name:
        return name_of(self.core, len(scripts(self.core)[2]))

    @property
    def stem(self) -> str:
        return scripts(self.core)[0].text

    @property
    def items(self) -> list[Node]:
        return arguments_in(self.arguments.children[0]) if self.arguments else []

    @property
    def is_probability(self) -> bool:
        return bool(self.arguments) and self.stem in letters("probabilities")


class Key(NamedTuple):
    """A name with a slot for each index letter."""

    name: Name
    is_call: bool = False

    @property
    def family(self) -> Key:
        """The same with a slot for each digit too."""
        return Key(_with_slots(self.name, "0123456789"), self.is_call)


def _with_slots(name: Name, indices: Collection[str]) -> Name:
    def script(texts: tuple[str, ...]) -> tuple[str, ...]:
        marks = [text for text in texts if text != ","]
        if len([text for text in marks if text.isalpha()]) > 2 and not all(text in indices for text in marks):
            return texts  # a word
        return tuple(SLOT if text in indices else text for text in marks if text != "'" or len(marks) == 1)

    return name._replace(sub=script(name.sub), sup=tuple(map(script, name.sup)))


class Names:
    """`indices` are the page's index letters. `primed` are the stems on which a prime is no transpose."""

    def __init__(self, indices: Collection[str], primed: Collection[str]) -> None:
        self.indices, self.primed = frozenset(indices), primed
        self._always_bold: set[Name] = set()

    def learn_weights(self, lines: Sequence[Line]) -> None:
        """A name in bold and the same in plain type are two names, unless the letter is one that only arrays have."""
        by_line = [{self.key(item) for tree in line.trees() for item in self.mentions(tree)} for line in lines]
        bold = {key.name for keys in by_line for key in keys if key.name.bold and key.name.letter in letters("arrays")}
        apart = {
            key.name for keys in by_line for key in keys if key._replace(name=key.name._replace(bold=False)) in keys
        }
        self._always_bold = {
            name._replace(bold=False) for name in bold if name not in apart or name.letter == r"\Sigma"
        }

    def any_member(self, mention: Mention) -> Mention:
        """x_i, for x_1."""
        base, sub, sups = scripts(mention.core)
        return mention._replace(core=scripted(base, letter("i") if sub else sub, sups, mention.core.span))

    def mention(self, node: Node) -> Mention | None:
        """The name or call that a node is, if it is one."""
        base, sub, sups = scripts(unbraced(node))
        if is_call(base) and not sub:
            head = self._split(base.children[0], called=True)
            return Mention(head.core, base.children[1], (*head.powers, *sups))
        return self._split(unbraced(node)) if base.kind is Syntax.LETTER else None

    def _split(self, node: Node, called: bool = False) -> Mention:
        base, sub, sups = scripts(node)
        own = 0
        for script in sups:
            is_prime = script.text == "'" and (called or base.text in self.primed)
            if not (is_prime or is_label(script)):
                break
            own += 1
        mention = Mention(scripted(base, sub, sups[:own], node.span), EMPTY, sups[own:])
        if self._always_bold and self.key(mention).name in self._always_bold:
            bold = Node(Syntax.LETTER, base.text, span=base.span, bold=True)
            return mention._replace(core=scripted(bold, sub, sups[:own], node.span))
        return mention

    def key(self, mention: Mention) -> Key:
        return Key(_with_slots(mention.name, self.indices), bool(mention.arguments))

    def mentions(self, node: Node, into_calls: bool = True) -> Iterator[Mention]:
        """Those outside the subscripts and the lower limits of sums."""
        if mention := self.mention(node):
            yield mention
            inner = [*_values(mention.powers), *([mention.arguments] if into_calls and mention.arguments else [])]
        else:
            base, _, sups = scripts(node)
            inner = [*base.children[base.kind is Syntax.BINDER :], *_values(sups)]
            inner = inner[:1] if base.kind is Syntax.BRACE else inner
        for child in inner:
            yield from self.mentions(child, into_calls)

    def free_indices(self, node: Node) -> set[str]:
        """The index letters in scripts and conditions that no sum in this tree runs over."""
        if node.kind is Syntax.BINDER:
            low, high, body = node.children
            inside = set().union(*map(self.free_indices, (low, body, scripts(high)[1])))
            own = bound_by(node)
            return inside - set(own) if own else set()
        if name := index_name(node):
            return {name} if name.rstrip("'") in self.indices else set()
        if is_name_node(node) and SLOT not in _with_slots(name_of(node), self.indices).latex():
            return set().union(*[self.free_indices(sup) for sup in scripts(node)[2] if not is_transpose(sup)])
        base, sub, sups = scripts(node)
        return set().union(*map(self.free_indices, (*base.children, *filter(None, [sub]), *_values(sups))))


def _values(sups: Sequence[Node]) -> list[Node]:
    """The superscripts that are no transposes."""
    return [sup for sup in sups if not is_transpose(sup) and flatten(sup) not in (("-", "T"), ("-", "t"))]


def bound_by(binder: Node) -> list[str]:
    r"""The letters that a sum or an extremum runs over. In \sum_{y_i = k} that is i."""
    items = [item for half in parts(binder.children[0], Syntax.GIVEN)[:1] for item in parts(half, Syntax.LIST)]
    names: list[str] = []
    for item in items:
        signs = signs_of(item)
        head = item.children[2] if len(signs) == 2 else item.children[0] if signs else item
        _, sub, sups = scripts(head)
        inner = sub or next((sup.children[0] for sup in sups if sup.is_a(Syntax.GROUP, "(")), EMPTY)
        names += filter(None, [index_name(head) or (index_name(inner) if signs else None)])
        if signs:
            break
    return names


def moment_of(node: Node) -> tuple[str, Node] | None:
    """The operator and the argument of E[...], Var(...) or Cov(...)."""
    node = unbraced(node)
    if node.kind in (Syntax.APPLY, Syntax.PRODUCT) and len(node.children) == 2 and not is_call(node):
        head, group = node.children
        name = r"\E" if head.is_a(Syntax.LETTER, "E", r"\mathbb{E}") else head.text
        if name in MOMENTS and group.is_a(Syntax.GROUP, "(", "[", r"\{"):
            return name, group.children[0]
    return None


def substituted(node: Node, values: Mapping[str, Node]) -> Node:
    """A tree with letters replaced: as values, and as indices in scripts. A sum keeps its own index."""
    if not values:
        return node
    name = index_name(node)
    if name is not None and name in values and node.kind is not Syntax.GROUP:
        return values[name]
    if not node.children:
        return node
    if node.kind is Syntax.BINDER:
        own = bound_by(node)
        values = {old: new for old, new in values.items() if old not in own}
    if not is_name_node(node):
        marks = set(scripts(node)[2]) - set(_values(scripts(node)[2]))
        return node.with_children([child if child in marks else substituted(child, values) for child in node.children])
    base, sub, sups = scripts(node)
    sups = tuple(sup if is_transpose(sup) else substituted(sup, values) for sup in sups)
    if not sub and base.text in values and not (sups and sups[0].is_a(Syntax.GROUP, "(")):
        new, inner, raised = scripts(values[base.text])
        is_plain = new.kind is Syntax.LETTER and all(map(is_label, raised))
        return scripted(*((new, inner, (*raised, *sups)) if is_plain else (values[base.text], EMPTY, sups)), node.span)
    is_word = sum(text.isalpha() for text in flatten(sub)) > 2 and not set(flatten(sub)) - {","} <= {*values, *"ijkl"}
    indices = atoms(sub) if sub.kind is Syntax.PRODUCT and not is_word else parts(sub, Syntax.LIST)
    changed = [atom if is_word else substituted(atom, values) for atom in indices]
    return scripted(base, sub if changed == list(indices) else joined(Syntax.LIST, changed), sups, node.span)


def has_derivative(node: Node) -> bool:
    return bool(variables_of(node))


def variables_of(tree: Node, extrema_too: bool = False) -> list[Node]:
    """What the derivatives in a tree are taken by. For a gradient that does not say, it is the sign itself."""
    found = []
    for node in tree.walk():
        if derivative := leibniz(node):
            found += derivative[2]
        elif node.kind is Syntax.APPLY and scripts(node.children[0])[0].text in known.DERIVATIVES:
            found.append(scripts(node.children[0])[1] or node.children[0])
        elif extrema_too and node.kind is Syntax.BINDER and node.text in known.EXTREMA:
            first = [item for half in parts(node.children[0], Syntax.GIVEN)[:1] for item in parts(half, Syntax.LIST)]
            found += [item.children[0] if signs_of(item) else item for item in first]
    return found


def primed_stems(trees: Sequence[Node]) -> set[str]:
    """The stems on which a prime makes a new name: all, if the page writes ^T and has nothing like a' S a."""
    marks = [(scripts(node)[0], sup.text) for tree in trees for node in tree.walk() for sup in scripts(node)[2]]
    primed = {base.text for base, mark in marks if mark == "'" and base.kind is Syntax.LETTER}
    if any(mark == "'" and base.kind is Syntax.GROUP for base, mark in marks):
        return set()
    for node in (node for tree in trees for node in tree.walk() if node.kind is Syntax.PRODUCT):
        names = [scripts(factor) for factor in node.children if is_name_node(factor)]
        plain = {base.text for base, _, sups in names if not sups}
        if any([sup.text for sup in sups] == ["'"] and base.text in plain for base, _, sups in names):
            return set()
    return primed if any(mark in ("T", r"\top") for _, mark in marks) else set()
