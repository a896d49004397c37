"""Pairs the brackets and environments among tokens, and then the bars."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from . import spellings as known
from .errors import Span, TooLarge
from .lexer import GAP, ROW, THIN, Kind, Token
from .limits import MAX_NESTING

INTERVAL = "interval"
BARS = ("|", r"\|", r"\mid")
_MAX_BAR_STEPS = 2_000
_AS_PLAIN_BAR = {r"\lvert": "|", r"\rvert": "|", r"\lVert": r"\|", r"\rVert": r"\|"}


class Bracket(NamedTuple):
    r"""What stands between a pair of marks. `text` is the opener, such as ( or \begin{pmatrix}."""

    text: str
    start: int
    end: int
    items: list[Item]
    kind: None = None

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def environment(self) -> str:
        return self.text[len(r"\begin{") : -1] if self.text.startswith(r"\begin{") else ""


Item = Token | Bracket


def _unpaired(token: Token) -> Token:
    r"""A lone bar stays a bar, and a bracket after \left or \right is alone on purpose."""
    if token.text in _AS_PLAIN_BAR:
        return token._replace(text=_AS_PLAIN_BAR[token.text])
    return token if token.upright else token._replace(text=token.text + " ", kind=Kind.FAULT)


def _is_hard(text: str) -> bool:
    """Braces and environments nest strictly, and other brackets pair within them."""
    return text == "{" or text.startswith(r"\begin{")


def paired(tokens: Sequence[Token]) -> list[Item]:
    """Any bracket without a partner becomes a fault, whose text is the bracket and a space."""
    items: list[Item] = []
    opened: list[tuple[Token, list[Item]]] = []

    def give_up() -> None:
        nonlocal items
        opener, outer = opened.pop()
        items = [*outer, _unpaired(opener), *items]

    for token in tokens:
        text = token.text
        if token.kind is not Kind.MARK:
            items.append(token)
        elif text in known.BRACKETS or text.startswith(r"\begin{"):
            opened.append((token, items))
            items = []
            if len(opened) > MAX_NESTING:
                raise TooLarge(f"the formula is nested more than {MAX_NESTING} deep", token.span)
        elif text in known.CLOSERS or text.startswith(r"\end{"):
            is_hard = text == "}" or text.startswith(r"\end{")
            while opened and not _is_hard(opened[-1][0].text) and (is_hard or _is_lone_bar(opened[-1][0], text)):
                give_up()
            name = _closed(opened[-1][0].text, text, items) if opened else None
            if (
                name is None
                and len(opened) > 1
                and known.BRACKETS.get(opened[-2][0].text) == text != "}"
                and not _is_hard(opened[-1][0].text)
            ):
                give_up()
                name = opened[-1][0].text
            if name is None:
                items.append(_unpaired(token))
            else:
                opener, outer = opened.pop()
                outer.append(Bracket(name, opener.start, token.end, items))
                items = outer
        else:
            items.append(token)
    while opened:
        give_up()
    return items


def _is_lone_bar(opener: Token, closer: str) -> bool:
    return opener.text in _AS_PLAIN_BAR and closer != known.BRACKETS[opener.text]


def _closed(opener: str, closer: str, items: list[Item]) -> str | None:
    """The text of the bracket that these two make, if they make one."""
    if known.BRACKETS.get(opener, opener.replace("begin", "end")) == closer:
        return opener
    is_interval = opener in "([" and closer in ")]" and any(item.text in (",", ";") for item in items)
    return INTERVAL if is_interval else None


def is_bar(item: Item) -> bool:
    """Whether this is a bar that has no partner yet."""
    return isinstance(item, Token) and item.text in BARS


def _starts_operand(item: Item | None) -> bool:
    return item is not None and (item.text in known.ADDING or item.text not in (*known.INFIXES, "^", "_", "'"))


def _ends_operand(item: Item | None) -> bool:
    return item is not None and (item.text == "*" or item.text not in (*known.INFIXES, "^", "_"))


def with_bars(items: list[Item]) -> list[Item]:
    r"""The items with each pair of bars made a bracket. Two bars open a norm, unless only ||a| - |b|| can be read.

    One bar may be left over, as in p(x | y); any number may, if they are followed by a subscript.
    """
    if not any(map(is_bar, items)):
        return items
    items = [item for item in items if item.text not in (THIN, GAP, ROW, "&")]
    steps = 0

    def readings(
        at: int, done: list[Item], opened: tuple[tuple[str, int, int], ...], spare: int
    ) -> Iterator[list[Item]]:
        """`opened` holds the text, the start and the place in `done` of each open bar."""
        nonlocal steps
        while at < len(items) and not is_bar(items[at]):
            if opened and (items[at].text in known.SIGNS or items[at].text in (",", ";")):
                return
            done, at = [*done, items[at]], at + 1
        if at == len(items):
            yield from [] if opened else [done]
            return
        steps += 1
        if steps > _MAX_BAR_STEPS or len(opened) > MAX_NESTING:
            raise TooLarge(r"there are too many bars to pair; write \lvert and \rvert", items[at].span)
        bar = items[at]
        doubled = bar.text != r"\|" and at + 1 < len(items) and is_bar(items[at + 1]) and items[at + 1].text == bar.text
        options = [(r"\|", 2), ("|", 1)] if doubled else [(r"\|" if bar.text == r"\|" else "|", 1)]
        for text, width in options:
            if opened and opened[-1][0] == text and len(done) > opened[-1][2] and _ends_operand(done[-1]):
                _, start, first = opened[-1]
                pair = Bracket(text, start, items[at + width - 1].end, done[first:])
                yield from readings(at + width, [*done[:first], pair], opened[:-1], spare)
        following = items[at + 1] if at + 1 < len(items) else None
        if not opened and done and spare and _ends_operand(done[-1]):
            yield from readings(at + options[0][1], [*done, bar], opened, spare - 1)
        for text, width in options:
            if at + width < len(items) and _starts_operand(items[at + width]):
                yield from readings(at + width, done, (*opened, (text, bar.start, len(done))), spare)
        if not opened and done and following is not None and following.text == "_":
            yield from readings(at + 1, [*done, bar], opened, spare)

    if sum(map(is_bar, items)) > 10 * MAX_NESTING:
        raise TooLarge(r"there are too many bars to pair; write \lvert and \rvert", items[0].span)
    for spare in (0, 1):
        for found in readings(0, [], (), spare):
            return found
    return items
