"""What a page states of its names: in the prose round them, and in formulas such as x ∈ ℝ^p."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import IntEnum, StrEnum, auto
from typing import NamedTuple

from ...language.names import flatten
from ...language.references import NORMALS, size_nodes
from ...language.series import signs_of
from ...language.tree import Node, Syntax, parts, scripts, unbracketed
from .conventions import Cue, pattern, says
from .lines import FORMULA, Line
from .mentions import Key, Names
from .notation import is_call


class Property(StrEnum):
    """Each but the last is also a key of `cues.toml`."""

    SCALAR = auto()
    VECTOR = auto()
    ROW = auto()
    MATRIX = auto()
    ARBITRARY = auto()
    NEW = auto()
    SYMMETRIC = auto()
    SKEW = auto()
    DEFINITE = auto()
    SEMIDEFINITE = auto()
    COVARIANCE = auto()
    ORTHOGONAL = auto()
    ORTHONORMAL_COLUMNS = auto()
    ORTHONORMAL_ROWS = auto()
    DIAGONAL = auto()
    TRIANGULAR = auto()
    IDEMPOTENT = auto()
    INVERTIBLE = auto()
    POSITIVE = auto()
    UNIT = auto()
    RANDOM = auto()
    PRIOR = auto()
    MEAN = auto()
    OVERALL = auto()
    ASYMMETRIC = auto()


SHAPES = (Property.ROW, Property.MATRIX, Property.VECTOR, Property.SCALAR)


class Strength(IntEnum):
    PROSE = auto()
    FORMULA = auto()


class Fact(NamedTuple):
    property: Property
    line: Line
    strength: Strength = Strength.PROSE
    sizes: tuple[Node, ...] = ()


_LISTING = re.compile(rf"(?:\s|[,、]|\b(?:and|et|und|y|e|и)\b|和|与|と|{FORMULA}|\\l?dots|…)*$")
_PUNCTUATION = re.compile(rf"[.;:，。；：()（）]|,(?! and not)|{FORMULA}")
_MARKUP = re.compile(r"\]\([^()]*\)|\\[A-Za-z]+|[*_{}\[\]~]")
_WORDS_BEFORE, _WORDS_AFTER, _CHARACTERS = 5, 9, 14


class Facts:
    def __init__(self, lines: Sequence[Line], names: Names) -> None:
        self.names = names
        self.by_key: dict[Key, list[Fact]] = defaultdict(list)
        for group in _listed_together(lines):
            sized = _size_before(lines, group[0])
            words = _description(group[0], group[-1], lines)
            found = list(_properties(words))
            for line in group:
                for key in self._subjects(line):
                    self.by_key[key] += [Fact(item, line) for item in found]
                    self.by_key[key] += [_sized(line, sized)] if sized else []
        for line in lines:
            self._memberships(line)
            self._covariances(line)

    def of(self, key: Key, line: Line) -> list[Fact]:
        """The facts in force at a line, the nearest first. Introducing a name afresh ends those before."""
        found = self.by_key.get(key) or self.by_key.get(key.family) or []
        above = sorted((fact for fact in found if fact.line.position <= line.position), key=_position, reverse=True)
        fresh = next((fact.line for fact in above if fact.property is Property.NEW), None)
        if fresh and (fresh.section == line.section or any(fact.line.section > fresh.section for fact in above)):
            above = [fact for fact in above if fact.line.position >= fresh.position]
        else:
            above = [fact for fact in above if fact.line is not fresh]
        below = [
            fact for fact in found if fact.line.position > line.position and fact.line.paragraph <= line.paragraph + 1
        ]
        return above + [
            fact for fact in below if fact.line.section == line.section and fact.property is not Property.NEW
        ]

    def _subjects(self, line: Line) -> Iterator[Key]:
        for item in parts(line.sides[0].tree, Syntax.LIST):
            mention = self.names.mention(item)
            if mention and not mention.powers and not mention.is_probability:
                key = self.names.key(mention)
                yield key
                if line.sides[0].tree.has(Syntax.DOTS) and key.family != key:
                    yield key.family

    def _covariances(self, line: Line) -> None:
        """The last argument of a normal distribution."""
        laws = [
            item
            for tree in line.trees()
            for item in self.names.mentions(tree)
            if item.stem in NORMALS and item.items[1:]
        ]
        for law in laws:
            mention = self.names.mention(law.items[-1])
            if mention and not mention.powers:
                self.by_key[self.names.key(mention)].append(Fact(Property.COVARIANCE, line, Strength.FORMULA))

    def _memberships(self, line: Line) -> None:
        statements = [(tree.children[0], tree.children[2]) for tree in line.conditions if signs_of(tree) == [r"\in"]]
        if line.signs and line.signs[-1].text == r"\in":
            statements.append((line.sides[0].tree, line.sides[-1].tree))
        for subjects, space in statements:
            sizes = _sizes_of(space)
            for item in parts(subjects, Syntax.LIST) if sizes is not None else ():
                mention = self.names.mention(item)
                if mention and not mention.powers:
                    key = self.names.key(mention)
                    self.by_key[key.family if subjects.has(Syntax.DOTS) else key].append(_sized(line, sizes or ()))


def _position(fact: Fact) -> int:
    return fact.line.position


def _sized(line: Line, sizes: Sequence[Node]) -> Fact:
    tall, wide = ([*[size.text != "1" for size in sizes], False, False])[:2]
    shape = (Property.MATRIX if wide else Property.VECTOR) if tall else Property.ROW if wide else Property.SCALAR
    return Fact(shape, line, Strength.FORMULA, tuple(sizes))


def _sizes_of(space: Node) -> list[Node] | None:
    r"""The sizes in \mathbb{R}^{n \times p} or M_{n,p}(\mathbb{R}). None if it is some other set."""
    if is_call(space) and space.children[1].children[0].text == r"\mathbb{R}":
        sizes = size_nodes(scripts(space.children[0])[1])
        return (sizes * 2)[:2] or None
    base, _, sups = scripts(space)
    if base.text not in (r"\mathbb{R}", "R", r"\mathcal{R}", r"\Re") or not (sups or base.text == r"\mathbb{R}"):
        return None
    if not sups or sups[0].kind is Syntax.MARK:
        return []
    sizes = size_nodes(sups[0])
    if len(sizes) == 1 and flatten(sizes[0])[1:2] == ("x",):
        sizes = list(sizes[0].children[::2])
    return [unbracketed(size) for size in sizes] if len(sizes) < 3 else None


def _size_before(lines: Sequence[Line], line: Line) -> Sequence[Node]:
    """As in "the $n \\times p$ matrix $X$", or "$X$ is $n \\times p$"."""
    for step, prose in ((-1, line.formula.before), (1, line.formula.after)):
        if not 0 <= line.position + step < len(lines) or len(prose.split()) > 3 or _PUNCTUATION.search(prose):
            continue
        other = lines[line.position + step]
        sizes = size_nodes(other.sides[0].tree) if len(other.sides) == 1 else []
        is_tied = says(Property.MATRIX, prose) or says(Property.VECTOR, prose) if step < 0 else says(Cue.COPULA, prose)
        if len(sizes) == 2 and other.sides[0].tree.kind is Syntax.PRODUCT and is_tied and not says(Cue.BREAK, prose):
            return [unbracketed(size) for size in sizes]
    return ()


def _listed_together(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Runs of formulas such as "$A$, $B$ and $C$", which share what is said of them."""
    group: list[Line] = []
    for line in lines:
        if not (line.is_first and line.sides):
            continue
        is_next = group and not line.is_display and line.sentence == group[-1].sentence
        is_name = all(sign.text == r"\in" for other in (*group[-1:], line) for sign in other.signs)
        if group and not (is_next and is_name and _LISTING.match(line.formula.before)):
            yield group
            group = []
        group.append(line)
    if group:
        yield group


def _description(first: Line, last: Line, lines: Sequence[Line]) -> str:
    """The words that say what some names are: those just before them, and any after "is"."""
    head = _MARKUP.sub(" ", _PUNCTUATION.split(first.before.rstrip(" \n:：,"))[-1])
    head = re.sub(r"\s(is|are|be|as|(is )?(given|defined) (by|as))\s*$", "", head)
    head = pattern(Cue.BREAK).split(head)[-1] or ""
    said_of_other = pattern(Cue.COPULA).match(head.strip()) and head.strip().split()[0] in ("is", "are", "be")
    head = "" if said_of_other else " ".join(head.split(" and ")[-1].split()[-_WORDS_BEFORE:])
    after = last.after
    following = lines[last.position + 1] if last.position + 1 < len(lines) else None
    if following and len(after.split()) < 3 and following.sides and len(size_nodes(following.sides[0].tree)) == 2:
        after += following.after  # a size interrupts the words
    after = _MARKUP.sub(" ", after).lstrip(" ,")
    copula = pattern(Cue.COPULA).match(after)
    tail = after[copula.end() :] if copula else after if _opens_with_property(after) else ""
    tail = _PUNCTUATION.split(tail.replace(", and not", " and not"))[0]
    keeps = any(
        says(item, tail) for item in (Property.ORTHONORMAL_COLUMNS, Property.ORTHONORMAL_ROWS, Property.OVERALL)
    )
    ending = None if keeps else pattern(Cue.BREAK).search(tail)
    tail = re.split(r" and (?:the|its|a|an) ", tail[: ending.end()] if ending else tail)[0]
    if not head.isascii() and " " not in head:
        head = head[-_CHARACTERS:]
    return f"{head} ; {' '.join(tail.split()[:_WORDS_AFTER])}"


def _opens_with_property(prose: str) -> bool:
    """As in "with $A$ symmetric"."""
    words = " ".join(prose.split()[:2])
    adjectives = (Property.SYMMETRIC, Property.DEFINITE, Property.ORTHOGONAL, Property.DIAGONAL, Property.TRIANGULAR)
    return any(says(item, words) for item in (*adjectives, Property.INVERTIBLE)) and not says(Cue.BREAK, words)


def _properties(words: str) -> Iterator[Property]:
    if not re.search(r"\w", words):
        return
    shape = None
    for item in Property:
        match = None if item is Property.ASYMMETRIC else pattern(item).search(words)
        if match is None:
            continue
        before = re.split(r"[;,]| and ", words[: match.start()])[-1]
        if says(Cue.NEGATING, " ".join(before.replace("-", " ").split()[-2:])[-20 if before.isascii() else -1 :]):
            yield from [Property.ASYMMETRIC] if item is Property.SYMMETRIC else []
        elif item in SHAPES:
            shape = shape if shape and SHAPES.index(shape) < SHAPES.index(item) else item
        else:
            yield item
    if shape:
        yield shape
