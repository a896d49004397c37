"""The clauses of a page in order, each with the sentence that it stands in."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from ...language import Span, TooLarge, spellings as known
from ...language.layout import parse
from ...language.tree import EMPTY, NOWHERE, Clause, Node, Syntax, parts
from ..reading.extract import ContextLine, Formula
from ..reading.source import Located

FORMULA = "◊"  # stands for a formula in a sentence

_SENTENCE_END = re.compile(
    r"[.!?](?<!e\.g\.)(?<!i\.e\.)(?<!s\.t\.)(?<!Eq\.)[*_}]*\s|[。\f]|\\item\b|\n\s*[-*] |(?:\n|^)#[^\n]*\n"
)
_ENDS_SENTENCE = re.compile(r"(?<![.\\t])[.。]\s*(?:\\(?:end|label|tag)\{[^{}]*\}\s*|\\\\\s*)*$")
_TYPOGRAPHY = re.compile(
    r"\\begin\{([A-Za-z]*matrix|array|cases|subarray)\*?\}.*?\\end\{\1\*?\}|\\substack.*?\}\}"
    r"|(?P<idle>\\\\(?:\[[\d.]+[a-z]{2}\])?|&|\\(?:nonumber|notag|q?quad)\b|\\(?:label|tag)\{[^{}]*\})|\\.",
    re.S,
)
_BRACE = re.compile(r"\\.|[{}]", re.S)
_OPENING = re.compile(r"(?:\\[A-Za-z]+\s*(?:<[^<>]*>)?(?:\{(?:[^{}]|\{[^{}]*\})*\}\s*)?)?\{(?:\s|\\[ ,;])*$")
_CLOSING = re.compile(r"(?:\s|\\[ ,;]|\^\{\})*\}")
_MAX_SENTENCE = 400


class Side(NamedTuple):
    """`written` is the tree as it was parsed, and `tree` the same in the page's own notation."""

    written: Node
    source: Located
    tree: Node = EMPTY

    @property
    def text(self) -> str:
        plain = _TYPOGRAPHY.sub(lambda match: " " if match["idle"] else match[0], self.source.text)
        return " ".join(plain.split())


@dataclass(eq=False)
class Line:
    """One clause: a chain of relations, or a lone value."""

    formula: Formula
    clause: Clause
    sides: list[Side]
    signs: list[Node]
    before: str  # its sentence up to here
    sentence: int
    paragraph: int
    position: int = 0
    is_first: bool = True  # of its formula
    marked: str = ""  # by a context line: skip, claim or define
    continues: bool = False  # its first side is the last side of the formula before
    refusal: TooLarge | None = None
    conditions: list[Node] = field(default_factory=list)

    @property
    def section(self) -> int:
        return self.formula.section

    @property
    def is_display(self) -> bool:
        return self.formula.environment != "inline"

    @property
    def is_doubtful(self) -> bool:
        """Whether its layout allows another reading. A bracketed numeral before an array may number an exercise."""
        first = parts(self.sides[0].tree, Syntax.PRODUCT)
        is_numbered = len(first) > 1 and first[0].is_a(Syntax.GROUP, "(") and first[1].kind is Syntax.MATRIX
        return self.clause.doubtful or (is_numbered and first[0].children[0].text.isdigit())

    @cached_property
    def after(self) -> str:
        """The rest of its sentence, up to the next formula."""
        ended = _ENDS_SENTENCE.search(self.formula.content.text)
        return "" if ended else _SENTENCE_END.split(self.formula.after + " ", maxsplit=1)[0]

    @property
    def text(self) -> str:
        links = [f"{sign.text} {side.text}" for sign, side in zip(self.signs, self.sides[1:], strict=True)]
        return " ".join([self.sides[0].text, *links]).strip()

    @property
    def words(self) -> str:
        return f"{self.before} {self.clause.lead} {FORMULA} {self.clause.remark} {self.after}"

    def source_of(self, node: Node) -> Located:
        content = self.formula.content
        return content[slice(*node.span)] or content if node.span != NOWHERE else content

    def trees(self) -> Iterator[Node]:
        yield from (side.tree for side in self.sides[self.continues :])
        yield from self.conditions


@dataclass(frozen=True)
class Relation:
    """One link of a chain."""

    line: Line
    at: int

    @property
    def left(self) -> Side:
        return self.line.sides[self.at]

    @property
    def right(self) -> Side:
        return self.line.sides[self.at + 1]

    @property
    def sign(self) -> Node:
        return self.line.signs[self.at]

    @property
    def is_equation(self) -> bool:
        return self.sign.text in ("=", r"\equiv", known.SET_TO, *known.DEFINING)

    @property
    def order(self) -> tuple[int, int]:
        return self.line.position, self.at

    @property
    def text(self) -> str:
        variable = "".join(f"_{{{self.line.source_of(node).text}}}" for node in self.sign.children)
        sign = "=" if self.sign.text == known.SET_TO else self.sign.text
        return f"{self.left.text} {sign}{variable} {self.right.text}".strip()


def relations_of(line: Line) -> list[Relation]:
    """Those whose sign relates two values, as = does and ∈ does not."""
    return [Relation(line, at) for at, sign in enumerate(line.signs) if sign.text in (*known.RELATIONS, r"\gtrless")]


def read_lines(items: Iterable[ContextLine | Formula]) -> list[ContextLine | Line]:
    found: list[ContextLine | Line] = []
    lines: list[Line] = []
    before, sentence, paragraph, mark = "", 0, 0, ""
    for item in items:
        if isinstance(item, ContextLine):
            is_mark = item.content.text in ("skip", "claim", "define")
            mark = item.content.text if is_mark else mark
            found += [] if is_mark else [item]
            continue
        *ended, rest = _SENTENCE_END.split(item.before.rstrip().removesuffix(".") + " ")
        if ended or (
            lines and (lines[-1].section != item.section or _ENDS_SENTENCE.search(lines[-1].formula.content.text))
        ):
            before, sentence = "", sentence + 1
        elif item.before.rstrip().endswith(".") and item.environment != "inline":
            sentence += 1  # its words may still introduce the display, but what they supposed is over
        paragraph += item.opens_paragraph or (bool(lines) and lines[-1].section != item.section)
        before = (before + rest)[-_MAX_SENTENCE:]
        new = _lines_of(item, before, sentence, paragraph)
        takes_mark = item.environment != "inline" or any(line.signs for line in new)
        for line in new:
            line.position, line.marked = len(lines), mark if takes_mark else ""
            _join(lines[-1] if lines else None, line)
            lines.append(line)
        found += new
        before, mark = f"{before}{FORMULA} ", "" if takes_mark else mark
    return found


def _lines_of(formula: Formula, before: str, sentence: int, paragraph: int) -> list[Line]:
    try:
        clauses = parse(formula.content.text)
    except TooLarge as error:
        return [Line(formula, Clause(EMPTY), [], [], before, sentence, paragraph, refusal=error)]
    lines = []
    for at, clause in enumerate(clauses):
        items = parts(clause.tree, Syntax.CHAIN) or (EMPTY,)
        sides = [
            Side(node, _with_whole_groups(formula.content, node.span) if node else Located()) for node in items[::2]
        ]
        lines.append(Line(formula, clause, sides, list(items[1::2]), before, sentence, paragraph, is_first=at == 0))
    return lines


def _with_whole_groups(content: Located, span: Span) -> Located:
    """A part of a formula, lengthened so that it does not start or stop inside the argument of a command."""
    start, end = span
    depths = [0, *accumulate({"{": 1, "}": -1}.get(mark, 0) for mark in _BRACE.findall(content.text, start, end))]
    for _ in range(-min(depths)):
        opening = _OPENING.search(content.text, max(start - 400, 0), start)
        start = opening.start() if opening else start
    for _ in range(depths[-1] - min(depths)):
        closing = _CLOSING.match(content.text, end)
        end = closing.end() if closing else end
    return content[start:end]


def _join(previous: Line | None, line: Line) -> None:
    """A chain may go on from one formula to the next, before its sign or after it."""
    if previous is None or not (line.is_first and previous.sides and line.sides) or line.clause.joint:
        return
    is_adjacent = not re.search(r"\w", re.sub(r"\\[A-Za-z]+(?:\{[^{}]*\})?|<[^<>]*>|&\w+;", "", line.formula.before))
    if previous.section != line.section or not (is_adjacent or (previous.is_display and line.is_display)):
        return
    if line.signs and not line.sides[0].written:
        line.sides[0], line.continues = previous.sides[-1] if previous.sides[-1].written else previous.sides[-2], True
    elif is_adjacent and previous.signs and not previous.sides[-1].written:
        previous.sides[-1], line.continues = line.sides[0], True
