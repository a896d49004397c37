"""Names: a letter or word with its accents, its weight and its scripts."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from . import spellings as known
from .cursor import Cursor, Stretch
from .errors import NotationError, Span
from .tokens import Kind, Token, tokenize

PRIME = ("'",)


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
            text += f"_{self.sub[0]}" if len(self.sub) == 1 and self.sub[0].isalnum() else f"_{{{_joined(self.sub)}}}"
        raised = [_joined(script) for script in self.sup if script != PRIME]
        return text + "'" * self.sup.count(PRIME) + (f"^{{{''.join(raised)}}}" if raised else "")


def _joined(texts: tuple[str, ...]) -> str:
    spaced = [text + " " * (text[0] == "\\" and after.isalpha()) for text, after in pairwise([*texts, ""])]
    return "".join(spaced)


@lru_cache(maxsize=4096)
def is_plain(spelling: str) -> bool:
    """Whether a spelling is safe to print: its braces match, and it has no command but those of names."""
    commands = set(re.findall(r"\\(?:[A-Za-z]+|.|$)", spelling))
    balanced = spelling.count("{") == spelling.count("}")
    return commands <= known.IN_NAMES and balanced and not re.search(r"[$%&~\x00-\x1f]|\^\^", spelling)


def flatten(tokens: list[Token]) -> tuple[str, ...]:
    r"""The content of a script, so that S_{pool} and S_\text{pool} agree."""
    texts: list[str] = []
    for token in tokens:
        if token.kind is Kind.WORD:
            texts += token.text[len(r"\text{") : -1].replace(" ", "")
        elif token.text in (r"\max", r"\min", r"\tr"):
            texts += token.text[1:]
        elif token.text not in ("{", "}"):
            texts.append(token.text)
    return tuple(texts)


@dataclass
class Written:
    """A name as it stands in a formula, with all its scripts, before it is known which are part of it."""

    stem: str
    bold: bool
    upright: bool
    sub: Stretch | None = None
    sups: list[Stretch] = field(default_factory=list)

    def labels(self, cursor: Cursor) -> int:
        """How many of the superscripts can only be part of a name."""
        count = 0
        while count < len(self.sups) and is_label(cursor, self.sups[count]):
            count += 1
        return count

    def name(self, cursor: Cursor, own_sups: int | None = None) -> Name:
        """The name, with this many of the superscripts; by default, with the labels."""
        own_sups = self.labels(cursor) if own_sups is None else own_sups
        sub = flatten(cursor.tokens[slice(*self.sub)]) if self.sub else ()
        sups = tuple(flatten(cursor.tokens[slice(*script)]) for script in self.sups[:own_sups])
        return Name(self.stem, self.bold, sub, sups)


def is_label(cursor: Cursor, script: Stretch) -> bool:
    texts = cursor.texts(script)
    if len(texts) == 1:
        return texts[0] in ("*", "+", "-", r"\dagger") or texts[0].startswith(r"\text{")
    short = not {"+", "-", "/", r"\frac", "^"} & set(texts[1:])
    return len(texts) > 2 and (texts[0], texts[-1]) == ("(", ")") and short


def scan_scripts(cursor: Cursor, written: Written) -> None:
    while (mark := cursor.next) in ("_", "^", "'"):
        if mark == "'":
            cursor.take()
            written.sups.append(Stretch(cursor.position - 1, cursor.position))
        elif mark == "^":
            written.sups += _apart(cursor, cursor.script())
        elif written.sub is None:
            written.sub = cursor.script()
        else:
            return


def _apart(cursor: Cursor, script: Stretch) -> list[Stretch]:
    """The two scripts in x^{*T} or x^{(i)T}."""
    first = cursor.tokens[script.low].text
    if first == "*" and script.high - script.low > 1:
        return [Stretch(script.low, script.low + 1), Stretch(script.low + 1, script.high)]
    if first == "(":
        middle = cursor.partner(script.low) + 1
        rest = Stretch(middle + (cursor.texts(Stretch(middle, script.high))[:1] == ["^"]), script.high)
        if cursor.texts(rest) in (["T"], [r"\top"], ["'"], ["t"]):
            return [Stretch(script.low, middle), rest]
    return [script]


def _scan_stem(cursor: Cursor) -> Written | None:
    token = cursor.peek()
    if token.kind in (Kind.LETTER, Kind.WORD):
        cursor.take()
        return Written(token.text, token.bold, token.upright)
    if token.text in known.ACCENTS:
        cursor.take()
        with cursor.inside(cursor.argument(token)):
            written = scan_name(cursor)
            if written is None or cursor.next:
                return None
        written.stem = f"{token.text}{{{written.stem}}}"
        return written
    if token.text == "{":
        with cursor.inside(cursor.group()):
            written = scan_name(cursor)
            return None if cursor.next else written
    return None


def scan_name(cursor: Cursor, letters: int = 1) -> Written | None:
    """Pass over the name that starts here, if one does. A word in bare letters is as long as `letters` says."""
    start = cursor.position
    written = _scan_stem(cursor)
    if written is None:
        cursor.position = start
        return None
    if letters > 1:
        written.stem = rf"\text{{{written.stem}{''.join(cursor.take().text for _ in range(letters - 1))}}}"
    scan_scripts(cursor, written)
    return written


def letter_run(cursor: Cursor) -> str:
    """The bare letters that stand here with no space between them."""
    run = ""
    while len(run) < 20:
        token = cursor.peek(len(run))
        touches = not run or token.start == cursor.peek(len(run) - 1).end
        if token.kind is not Kind.LETTER or len(token.text) > 1 or not touches:
            break
        run += token.text
    return run


def scan_declared(cursor: Cursor) -> Written:
    """The name that is being declared here; several bare letters make one word."""
    written = scan_name(cursor, max(len(letter_run(cursor)), 1))
    if written is None:
        raise NotationError("expected a name", cursor.peek().span)
    return written


@lru_cache(maxsize=4096)
def read_name(spelling: str) -> Name:
    """The key of a name, or of a label up to its arguments."""
    cursor = Cursor(tokenize(spelling))
    written = scan_declared(cursor)
    return written.name(cursor, len(written.sups))


def is_name(spelling: str) -> bool:
    """Whether this is one name and nothing more."""
    try:
        cursor = Cursor(tokenize(spelling))
        scan_declared(cursor)
    except NotationError:
        return False
    return is_plain(spelling) and not cursor.next


def names_in(text: str) -> list[tuple[Name, int, int]]:
    """Every name in a formula, with its place, but not those in subscripts."""
    cursor = Cursor(tokenize(text))
    found: list[tuple[Name, int, int]] = []

    def visit_script(script: Stretch) -> None:
        if not is_label(cursor, script) and cursor.texts(script) not in (["T"], ["t"], ["-", "T"]):
            with cursor.inside(script):
                visit()

    def visit() -> None:
        while cursor.next:
            start = cursor.position
            if written := scan_name(cursor):
                span: Span = cursor.since(start)
                found.append((written.name(cursor), *span))
                for script in written.sups:
                    visit_script(script)
            elif cursor.next == "^":
                visit_script(cursor.script())
            elif cursor.next == "_":
                cursor.script()
            else:
                cursor.take()

    visit()
    return found
