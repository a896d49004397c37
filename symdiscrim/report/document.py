"""A report before it has a format. Every string in it is plain text, which each writer escapes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from unicodedata import combining, east_asian_width


@dataclass(frozen=True)
class Grid:
    """A table whose first `labels` columns say what each row is; the rest hold figures."""

    caption: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    labels: int = 1

    def widths(self) -> list[int]:
        return [max(map(display_width, column)) for column in zip(self.header, *self.rows, strict=True)]

    def panels(self, room: int) -> Iterator["Grid"]:
        """The table cut into parts at most `room` characters wide, each with the label columns."""
        widths = [width + 2 for width in self.widths()]
        parts: list[list[int]] = [[]]
        for column in range(self.labels, len(widths)):
            if parts[-1] and sum(widths[: self.labels]) + sum(widths[i] for i in [*parts[-1], column]) > room + 2:
                parts.append([])
            parts[-1].append(column)
        for part in parts:
            header, *rows = ([row[i] for i in [*range(self.labels), *part]] for row in [self.header, *self.rows])
            yield Grid(self.caption if part is parts[0] else "", header, rows, self.labels)


@dataclass(frozen=True)
class Lines:
    """Items that stand one below the other: notes, or functions written out."""

    items: Sequence[str]


@dataclass(frozen=True)
class Picture:
    name: str
    """A file name without its suffix, chosen by us and never by the data."""
    caption: str
    draw: Callable[[str], bytes]
    """The picture in a format: png, svg or pdf."""


Block = str | Grid | Lines | Picture


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


@dataclass(frozen=True)
class Document:
    title: str
    sections: Sequence[Section]

    def pictures(self) -> list[Picture]:
        return [block for section in self.sections for block in section.blocks if isinstance(block, Picture)]


def display_width(text: str) -> int:
    """The columns that the text takes in a terminal."""
    return sum(0 if combining(letter) else 2 if east_asian_width(letter) in "WF" else 1 for letter in text)
