"""The names in a formula and how each is used, found without knowing what they stand for."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import NamedTuple

from ...notation.cursor import Cursor
from ...notation.errors import NotationError
from ...notation.names import Name, Written, flatten, is_label, letter_run, scan_name
from ...notation.spellings import OPERATOR_WORDS
from ...notation.tokens import Kind, Token, tokenize

_TRANSPOSES = {("T",), ("t",), ("\\top",), ("'",), ("-", "T")}
_OPENERS, _CLOSERS = ("(", "[", "{", "\\{"), (")", "]", "}", "\\}")
_NOT_NAMES = re.compile(r"\\mathbb\{[REV]\}|\\mathcal\{N\}|I|\\mathbb\{I\}")
_DIFFERENTIAL = re.compile(r"(?<=\\frac\{)(?:d|\\mathrm\{d\})(.{0,300}?)\}\{(?:d|\\mathrm\{d\})(?=[ \\A-Za-z])")


class Mention(NamedTuple):
    """`start` to `end` holds the name with its scripts, and `end` to `call_end` the bracket that follows, if any."""

    name: Name
    start: int
    end: int
    call_end: int
    arguments: tuple[str, ...]
    powers: tuple[tuple[str, ...], ...]
    transposed: bool
    inverted: bool


def _spelled(token: Token, in_subscript: bool) -> str:
    if token.bold and not in_subscript:
        return rf"\boldsymbol{{{token.text}}}" if token.text[0] == "\\" else rf"\mathbf{{{token.text}}}"
    if token.upright and token.text in ("d", "T"):
        return rf"\mathrm{{{token.text}}}"
    return token.text.replace("{array}", "{matrix}").replace("\\mid", "|")


def _without_idle_braces(tokens: list[Token]) -> list[Token]:
    r"""Braces round one letter, as in {\bf x}, mean nothing unless they hold an argument or a script."""
    kept: list[Token] = []
    for token in tokens:
        kept.append(token)
        if len(kept) > 2 and (kept[-3].text, kept[-2].kind, token.text) == ("{", Kind.LETTER, "}"):
            before = kept[-4] if len(kept) > 3 else None
            if before is None or before.kind is not Kind.MARK or before.text in "([+-=,|)]/'" or before.text == "\\mid":
                kept[-3:] = [kept[-2]]
    return kept


@lru_cache(maxsize=8192)
def tidy(text: str) -> str:
    """One spelling of a formula, with no typography left. Text that cannot be read is given back as it is."""
    try:
        tokens = _without_idle_braces(tokenize(text))
    except NotationError:
        return text
    pieces: list[str] = []
    depth, subscript = 0, None
    for before, token in zip([None, *tokens], tokens, strict=False):
        if before and before.text == "_" and subscript is None:
            subscript = depth
        depth += (token.text == "{") - (token.text == "}")
        piece = _spelled(token, subscript is not None)
        subscript = None if subscript == depth else subscript
        if before and piece[0].isalnum() and pieces[-1][-1].isalnum():
            after_command = pieces[-1][0] == "\\" and piece[0].isalpha()
            pieces += [" "] if before.end < token.start or after_command or pieces[-2:-1] in (["_"], ["^"]) else []
        pieces.append(piece)
    text = re.sub(r"([_^])\{(\w|\\[A-Za-z]+)\}(\w?)", lambda m: f"{m[1]}{m[2]}{' ' * len(m[3])}{m[3]}", "".join(pieces))
    return _DIFFERENTIAL.sub(r"\\partial \1}{\\partial ", text)


def closing(text: str, start: int) -> int:
    """The position after the bracket that closes the one at `start`; 0 if none does."""
    depth = 0
    for at in range(start, len(text)):
        depth += (text[at] in "([{") - (text[at] in ")]}")
        if depth == 0:
            return at + 1
    return 0


def split_outside(text: str, separators: str) -> list[str]:
    """The parts of `text` between those separators that stand outside all brackets."""
    parts, depth = [""], 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        if depth == 0 and character in separators:
            parts.append("")
        else:
            parts[-1] += character
    return [part.strip() for part in parts]


def _shared_powers(tokens: list[Token]) -> dict[int, list[str]]:
    """For each position directly inside a bracket, the tokens that follow that bracket."""
    following: dict[int, list[str]] = {}
    stack: list[list[int]] = []
    for at, token in enumerate(tokens):
        if token.text in _CLOSERS and stack:
            after = [other.text for other in tokens[at + 1 : at + 5] if other.text != "{"]
            following.update(dict.fromkeys(stack.pop(), after))
        elif stack:
            stack[-1].append(at)
        if token.text in _OPENERS:
            stack.append([])
    return following


@lru_cache(maxsize=8192)
def mentions(text: str) -> tuple[Mention, ...]:
    """The names in tidy text, but not those in subscripts, nor the names of constants and operators."""
    if text.count("(") > 1000:
        return ()
    try:
        scanner = _Scanner(text)
        scanner.scan()
    except (NotationError, RecursionError):
        return ()
    return tuple(scanner.found)


class _Scanner:
    def __init__(self, text: str) -> None:
        self.text = text
        self.cursor = Cursor(tokenize(text))
        self.following = _shared_powers(self.cursor.tokens)
        self.found: list[Mention] = []

    def scan(self) -> None:
        cursor = self.cursor
        while cursor.next:
            first, run = cursor.position, letter_run(cursor)
            if run in OPERATOR_WORDS and (len(run) > 1 or cursor.peek(1).text in ("[", "(", "\\{")):
                cursor.position += len(run)
            elif cursor.next != "{" and (written := scan_name(cursor)):
                self._record(written, first)
            elif cursor.next == "^":
                self._script(cursor.script())
            elif cursor.next == "_" and cursor.tokens[first - 1].text != "\\nabla":
                cursor.script()
            else:
                cursor.take()

    def _script(self, script: tuple[int, int]) -> None:
        if flatten(self.cursor.tokens[slice(*script)]) not in _TRANSPOSES:
            with self.cursor.inside(script):  # type: ignore[arg-type]
                self.scan()

    def _record(self, written: Written, first: int) -> None:
        cursor = self.cursor
        name, (start, end) = written.name(cursor), cursor.since(first)
        scripts = [script for script in written.sups if not is_label(cursor, script)]
        powers = tuple(flatten(cursor.tokens[slice(*script)]) for script in scripts)
        is_constant = name == Name("e") and powers and not (_TRANSPOSES - {("t",)}) & set(powers)
        if not is_constant and not (_NOT_NAMES.fullmatch(name.stem) and not name.sup):
            before = cursor.tokens[first - 1].text if first else ""
            summand = before in (*_OPENERS, "+", "-") and cursor.next in (*_CLOSERS, "+", "-")
            shared = "".join(self.following.get(first, [])) if summand else ""
            call_end = (closing(self.text, end) or end) if self.text[end : end + 1] == "(" else end
            arguments = tuple(split_outside(self.text[end + 1 : call_end - 1], ",;|")) if call_end > end else ()
            transposed = bool(_TRANSPOSES & set(powers)) or shared.startswith(("^T", "^t", "^\\top", "'"))
            inverted = any(power[:2] == ("-", "1") for power in powers) or shared.startswith("^-1")
            self.found.append(Mention(name, start, end, call_end, arguments, powers, transposed, inverted))
        for script in scripts:
            self._script(script)


def lone(text: str) -> Mention | None:
    """The name, if the text is nothing but one name, its square, or a call of it on plain names."""
    found = mentions(text)
    if not found or found[0].start or found[0].call_end != len(text) or found[0].powers not in ((), (("2",),)):
        return None
    return found[0] if has_plain_arguments(found[0]) else None


def has_plain_arguments(mention: Mention) -> bool:
    return all(
        (inner := mentions(argument)) and (inner[0].start, inner[0].end, inner[0].powers) == (0, len(argument), ())
        for argument in mention.arguments
    )


def letter_of(name: Name) -> str:
    r"""The letter under the accents and fonts: \mu for \hat{\mu}_k. A word is its own letter."""
    if name.stem.startswith("\\text"):
        return name.stem
    return re.sub(r"\\[a-z]+\{|\}", "", name.stem)
