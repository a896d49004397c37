"""Names: a letter or word with its accents, its weight and its scripts."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from . import spellings as known
from .errors import NotationError
from .layout import parse_list
from .tree import Node, Syntax, parts, scripted, scripts, unbraced

PRIME = ("'",)
TRANSPOSES = ("T", "t", r"\top", "'")
MAX_WORD = 20


class Name(NamedTuple):
    """One key for all the spellings of a name. `sup` holds the superscripts that belong to it, as in x^{(1)}."""

    stem: str
    bold: bool = False
    sub: tuple[str, ...] = ()
    sup: tuple[tuple[str, ...], ...] = ()

    def latex(self) -> str:
        text = self.stem
        if self.bold:
            accents = re.match(r"(?:\\(?!text|math)[a-z]+\{)*", text)
            low = accents.end() if accents else 0
            high = len(text) - text[:low].count("{")
            font = r"\boldsymbol" if text[low] == "\\" else r"\mathbf"
            text = f"{text[:low]}{font}{{{text[low:high]}}}{text[high:]}"
        if self.sub:
            text += f"_{self.sub[0]}" if len(self.sub) == 1 and self.sub[0].isalnum() else f"_{{{spelled(self.sub)}}}"
        raised = [spelled(script) for script in self.sup if script != PRIME]
        return text + "'" * self.sup.count(PRIME) + (f"^{{{''.join(raised)}}}" if raised else "")

    @property
    def letter(self) -> str:
        """The stem without its accents."""
        return without_accents(self.stem)


@lru_cache(maxsize=1024)
def without_accents(stem: str) -> str:
    accent, _, inner = stem.partition("{")
    return without_accents(inner[:-1]) if accent in known.ACCENTS else stem


def spelled(texts: Sequence[str]) -> str:
    spaced = [text + " " * (text[0] == "\\" and after.isalpha()) for text, after in pairwise([*texts, ""])]
    return "".join(spaced)


@lru_cache(maxsize=4096)
def is_plain(spelling: str) -> bool:
    """Whether a spelling is safe to print: its braces match, and it has no command but those of names."""
    commands = set(re.findall(r"\\(?:[A-Za-z]+|.|$)", spelling))
    balanced = spelling.count("{") == spelling.count("}")
    return commands <= known.IN_NAMES and balanced and not re.search(r"[$%&~\x00-\x1f]|\^\^", spelling)


def flatten(node: Node) -> tuple[str, ...]:
    r"""The marks of a script in order, so that S_{pool} and S_\text{pool} agree."""
    if node.kind is Syntax.LETTER and not node.text.startswith(r"\text{"):
        return (node.text,)
    return tuple(filter(None, _marks(node)))


def _marks(node: Node) -> Iterator[str]:
    children, text = node.children, node.text
    match node.kind:
        case Syntax.LETTER if text.startswith(r"\text{"):
            yield from text[len(r"\text{") : -1]
        case Syntax.NUMBER | Syntax.WORDS:
            yield from text.replace(" ", "")
        case Syntax.OPERATOR:
            yield from text[1:]
        case Syntax.SCRIPTED:
            yield from _marks(children[0])
            for mark, script in zip("_" + "^" * len(children), children[1:], strict=False):
                if script:
                    yield from ["'"] if script.text == "'" else [mark, *_marks(script)]
        case Syntax.GROUP if text != "{":
            yield from (text, *_marks(children[0]), known.BRACKETS.get(text, text))
        case Syntax.LIST | Syntax.GIVEN | Syntax.FRACTION:
            between = {Syntax.LIST: ",", Syntax.GIVEN: text, Syntax.FRACTION: "/"}[node.kind]
            for at, child in enumerate(children):
                yield from (between if at else "", *_marks(child))
        case _:
            yield "" if node.kind in (Syntax.GROUP, Syntax.APPLY, Syntax.LOGIC) else text
            for child in children:
                yield from _marks(child)


def is_transpose(script: Node) -> bool:
    return not script.children and script.text in TRANSPOSES


def is_label(script: Node) -> bool:
    """Whether a superscript can only be part of a name."""
    if script.kind in (Syntax.MARK, Syntax.LETTER, Syntax.WORDS):
        in_words = script.kind is Syntax.WORDS or script.text.startswith(r"\text{")
        return in_words or script.text in ("*", "+", "-", r"\dagger")
    return script.is_a(Syntax.GROUP, "(") and {"+", "-", "/", "^"}.isdisjoint(flatten(script))


def is_name_node(node: Node) -> bool:
    return scripts(node)[0].kind is Syntax.LETTER


def labels(node: Node) -> int:
    """How many of the superscripts can only be part of a name."""
    sups, count = scripts(node)[2], 0
    while count < len(sups) and is_label(sups[count]):
        count += 1
    return count


def name_of(node: Node, own_sups: int | None = None) -> Name:
    """The name, with this many of the superscripts; by default, with the labels."""
    base, sub, sups = scripts(node)
    own = sups[: labels(node) if own_sups is None else own_sups]
    return Name(base.text, base.bold, flatten(sub), tuple(map(flatten, own)))


def index_name(node: Node) -> str | None:
    """The index that this is, such as k or k', if it is one."""
    base, sub, sups = scripts(unbraced(node))
    is_index = base.kind is Syntax.LETTER and not sub and all(sup.text == "'" for sup in sups)
    return base.text + "'" * len(sups) if is_index else None


def letter_run(factors: Sequence[Node], start: int = 0) -> str:
    """The bare letters that stand here with no space between them."""
    run = ""
    for at in range(start, min(len(factors), start + MAX_WORD)):
        base = scripts(factors[at])[0]
        is_bare = base.kind is Syntax.LETTER and len(base.text) == 1
        if not is_bare or (run and (factors[at - 1].children or factors[at - 1].span[1] != base.span[0])):
            break
        run += base.text
    return run


def as_word(letters: Sequence[Node]) -> Node:
    """Bare letters as one name, with the scripts of the last."""
    if len(letters) == 1:
        return letters[0]
    last, sub, sups = scripts(letters[-1])
    word = "".join(scripts(letter)[0].text for letter in letters)
    base = Node(Syntax.LETTER, rf"\text{{{word}}}", span=(letters[0].span[0], last.span[1]), bold=letters[0].bold)
    return scripted(base, sub, sups, (letters[0].span[0], letters[-1].span[1]))


def operator_as_word(head: Node) -> Node:
    r"""An operator such as \operatorname{rank}, taken for a name."""
    base, sub, sups = scripts(head)
    return scripted(Node(Syntax.LETTER, rf"\text{{{base.text[1:]}}}", span=base.span), sub, sups, head.span)


def split_name(node: Node) -> tuple[Node, list[Node]]:
    """The name that is being declared here, and the factors after it. Several bare letters make one word."""
    factors = list(parts(node, Syntax.PRODUCT))
    if factors and factors[0].kind is Syntax.APPLY:
        factors[:1] = factors[0].children
    if factors and scripts(factors[0])[0].is_a(Syntax.OPERATOR, *known.OTHER_FUNCTIONS):
        factors[0] = operator_as_word(factors[0])
    if not factors or not is_name_node(factors[0]) or factors[0].has(Syntax.FAULT, Syntax.UNPAIRED):
        raise NotationError(
            "a name is made of letters and digits, with accents, fonts and scripts", node.span if node else (0, 0)
        )
    length = max(len(letter_run(factors)), 1)
    return as_word(factors[:length]), factors[length:]


@lru_cache(maxsize=4096)
def read_name(spelling: str) -> Name:
    """The key of a name, or of a label up to its arguments."""
    node = split_name(parse_list(spelling))[0]
    return name_of(node, len(scripts(node)[2]))


def is_name(spelling: str) -> bool:
    """Whether this is one name and nothing more."""
    try:
        return not split_name(parse_list(spelling))[1] and is_plain(spelling)
    except NotationError:
        return False


def name_nodes(node: Node) -> Iterator[Node]:
    """Every name in a tree, but not those in subscripts."""
    base, _, sups = scripts(node)
    if base.kind is Syntax.LETTER:
        yield node
    else:
        for child in base.children:
            yield from name_nodes(child)
    for script in sups:
        if not is_label(script) and flatten(script) not in (("T",), ("t",), ("-", "T")):
            yield from name_nodes(script)


def names_in(text: str) -> list[tuple[Name, int, int]]:
    """Every name in a formula, with its place."""
    return [(name_of(node), *node.span) for node in name_nodes(parse_list(text))]


def in_scripts(trees: Sequence[Node], raised_too: bool = False) -> set[str]:
    """All that stands anywhere in a subscript."""
    found: set[str] = set()
    for node in (node for tree in trees for node in tree.walk()):
        if node.kind is Syntax.SCRIPTED:
            found.update(*map(flatten, node.children[1 : None if raised_too else 2]))
        elif node.kind is Syntax.BINDER:
            found.update(*map(flatten, node.children[: 1 + raised_too]))
    return found
