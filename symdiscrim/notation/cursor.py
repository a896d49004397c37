"""A position in a list of tokens."""

from __future__ import annotations

from collections.abc import Collection, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from . import spellings as known
from .errors import NotationError, Span
from .tokens import Kind, Token


class Stretch(NamedTuple):
    """The tokens from `low` up to, but without, `high`."""

    low: int
    high: int


class Cursor:
    def __init__(self, tokens: list[Token]) -> None:
        self.tokens = tokens
        self.position = 0
        self.stop = len(tokens)

    def peek(self, ahead: int = 0) -> Token:
        """The next token; at the end, one with no text."""
        if self.position + ahead < self.stop:
            return self.tokens[self.position + ahead]
        end = self.tokens[self.stop - 1].end if self.stop else 0
        return Token("", end, end)

    @property
    def next(self) -> str:
        return self.tokens[self.position].text if self.position < self.stop else ""

    def take(self) -> Token:
        token = self.tokens[self.position] if self.position < self.stop else self.peek()
        self.position += 1
        return token

    def accept(self, *texts: str) -> bool:
        found = self.next in texts
        self.position += found
        return found

    def expect(self, text: str, purpose: str) -> None:
        if not self.accept(text):
            raise NotationError(f"expected {text} {purpose}", self.peek().span)

    def since(self, position: int) -> Span:
        """The source of the tokens from `position` up to here."""
        return self.span(Stretch(position, min(self.position, self.stop)))

    def span(self, stretch: Stretch) -> Span:
        if stretch.low >= stretch.high:
            return self.peek().span
        return self.tokens[stretch.low].start, self.tokens[stretch.high - 1].end

    def texts(self, stretch: Stretch) -> list[str]:
        return [token.text for token in self.tokens[stretch.low : stretch.high] if token.text not in ("{", "}")]

    def partner(self, position: int) -> int:
        """The position of the bracket that closes the one at `position`."""
        opener = self.tokens[position]
        closer = known.BRACKETS[opener.text]
        depth = 0
        for other in range(position, self.stop):
            depth += (self.tokens[other].text == opener.text) - (self.tokens[other].text == closer)
            if depth == 0:
                return other
        raise NotationError(f"this {opener.text} is never closed", opener.span)

    def group(self) -> Stretch:
        """Pass over the bracket that opens here, and give its content."""
        low, self.position = self.position + 1, self.partner(self.position) + 1
        return Stretch(low, self.position - 1)

    def argument(self, of: Token) -> Stretch:
        """Pass over one token or group, as TeX takes it for an argument or script."""
        low = self.position
        if self.next == "{":
            return self.group()
        while self.next in known.ACCENTS:
            self.position += 1
        if self.next in ("", "^", "_", "&", r"\\") or self.next in known.CLOSERS or self.next in known.RELATIONS:
            raise NotationError(f"{of.text} needs an argument", of.span)
        if self.next == "{":
            self.group()
        else:
            self.position += 1
        return Stretch(low, self.position)

    def script(self) -> Stretch:
        r"""Pass over a ^ or _ with its argument. As in ^-1 and ^\frac12, some need no braces."""
        mark, low = self.take(), self.position
        if self.next == "{":
            return self.group()
        if self.next in ("1", "-") and mark.text == "^" and self._spells(("1/2", "-1/2")):
            raise NotationError("a root needs braces round its exponent, as in ^{1/2}", mark.span)
        if self.next == "-" and mark.text == "^" and self.peek(1).kind is not Kind.MARK:
            self.position += 2
        elif self.accept(r"\frac"):
            self.argument(mark)
            self.argument(mark)
        elif self.next == "(":
            self.group()
        elif self.peek().kind is Kind.DIGIT is self.peek(1).kind and self.peek().end == self.peek(1).start:
            raise NotationError("a script takes one digit; put braces round a longer number", self.peek().span)
        else:
            return self.argument(mark)
        return Stretch(low, self.position)

    def _spells(self, openings: tuple[str, ...]) -> bool:
        return "".join(self.peek(ahead).text for ahead in range(4)).startswith(openings)

    def in_scripts(self, *marks: str) -> set[str]:
        """All that stands anywhere in a script with one of these marks."""
        found: set[str] = set()
        with self.inside(Stretch(0, len(self.tokens))):
            for position, token in enumerate(self.tokens):
                if token.text in marks:
                    self.position = position
                    found.update(self.texts(self.script()))
        return found

    def split(self, stretch: Stretch, separators: Collection[str] = (",",)) -> list[Stretch]:
        """The parts between the separators that stand outside all brackets."""
        if {token.text for token in self.tokens[stretch.low : stretch.high]}.isdisjoint(separators):
            return [stretch]
        parts, low, depth = [], stretch.low, 0
        for position in range(*stretch):
            text = self.tokens[position].text
            depth += (text in known.BRACKETS or text.startswith(r"\begin")) - (
                text in known.CLOSERS or text.startswith(r"\end")
            )
            if depth == 0 and text in separators:
                parts.append(Stretch(low, position))
                low = position + 1
        return [*parts, Stretch(low, stretch.high)]

    @contextmanager
    def inside(self, stretch: Stretch) -> Iterator[None]:
        """Look only at these tokens for a while."""
        outside = self.position, self.stop
        self.position, self.stop = stretch
        try:
            yield
        finally:
            self.position, self.stop = outside
