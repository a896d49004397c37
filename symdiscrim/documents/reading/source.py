"""Text that remembers where each of its characters was typed."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from ..results import Place


@dataclass(frozen=True)
class Located:
    """`offsets[i]` is the position of `text[i]` in a `SourceMap`."""

    text: str = ""
    offsets: Sequence[int] = ()

    def __getitem__(self, part: slice) -> Located:
        return Located(self.text[part], self.offsets[part])

    def __bool__(self) -> bool:
        return bool(self.text)

    @staticmethod
    def at(text: str, offset: int) -> Located:
        """Text that stands for whatever was typed at `offset`."""
        return Located(text, [offset] * len(text))

    @staticmethod
    def join(parts: Iterable[Located]) -> Located:
        texts, offsets = [], list[int]()
        for part in parts:
            texts.append(part.text)
            offsets += part.offsets
        return Located("".join(texts), offsets)

    def strip(self, characters: str | None = None) -> Located:
        start = len(self.text) - len(self.text.lstrip(characters))
        return self[start : max(start, len(self.text.rstrip(characters)))]

    def sub(self, pattern: re.Pattern[str], replacement: str | Callable[[re.Match[str]], str]) -> Located:
        """Like `re.sub`, with a literal replacement."""
        parts, done = [], 0
        for match in pattern.finditer(self.text):
            new = replacement if isinstance(replacement, str) else replacement(match)
            if new != match[0]:
                parts += [self[done : match.start()], Located.at(new, self.offsets[match.start()])]
                done = match.end()
        return Located.join([*parts, self[done:]]) if parts else self


@dataclass(frozen=True)
class _Source:
    file: str
    cell: int | None
    lines: list[str]
    starts: list[int]


class SourceMap:
    """Numbers the characters of all the files and cells of a document, one after another."""

    def __init__(self) -> None:
        self._sources: list[_Source] = []
        self._bases: list[int] = []
        self.size = 0

    def add(self, text: str, file: str, cell: int | None = None) -> Located:
        base = self.size
        starts = [base, *[base + match.end() for match in re.finditer("\n", text)]]
        self._sources.append(_Source(file, cell, text.split("\n"), starts))
        self._bases.append(base)
        self.size += len(text) + 1
        return Located(text, range(base, base + len(text)))

    def typed(self, start: int, end: int) -> str:
        """What was typed between two offsets of one line."""
        place = self.place(start)
        return place.text[place.column - 1 :][: end - start]

    def place(self, offset: int, reach: Iterable[int] = ()) -> Place:
        """The place of `offset`, as wide as those offsets of `reach` that follow it on its line."""
        source = self._sources[bisect_right(self._bases, offset) - 1]
        row = bisect_right(source.starts, offset) - 1
        start, line = source.starts[row], source.lines[row]
        last = max((other for other in reach if offset <= other < start + len(line)), default=offset)
        return Place(source.file, row + 1, offset - start + 1, source.cell, line, last - offset + 1)


_BRACE = re.compile(r"\\.|[{}]", re.S)


def group_end(text: str, start: int, limit: int = 20_000) -> int | None:
    """The position after the brace that closes the one at `start`, if it comes within `limit` characters."""
    depth = 0
    for match in _BRACE.finditer(text, start, start + limit):
        depth += {"{": 1, "}": -1}.get(match[0], 0)
        if depth == 0:
            return match.end()
    return None
