"""What a derivation is made of once its notation is fixed, and before its file format is."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

from .breaking import broken, width

LINE_WIDTH = 38.0  # in ems; the page is 41 wide
_WIDEST_LEFT_SIDE = 11.0


@dataclass(frozen=True)
class Math:
    latex: str
    skipped: bool = False  # whether a comment tells the checker to pass over it


@dataclass(frozen=True)
class Reference:
    name: str
    number: str


@dataclass(frozen=True)
class Emphasis:
    text: str


Span = str | Math | Reference | Emphasis
Spans = tuple[Span, ...]


@dataclass(frozen=True)
class Heading:
    title: str
    number: str


@dataclass(frozen=True)
class Paragraph:
    spans: Spans
    ends_proof: bool = False


@dataclass(frozen=True)
class Comments:
    """Context lines and directions for `symdiscrim check`, which the reader does not see."""

    lines: tuple[str, ...]


class Link(NamedTuple):
    relation: str
    right: str
    reason: Spans = ()


class Row(NamedTuple):
    """One printed row of a chain, in two parts that meet where the relations are aligned."""

    left: str
    right: str
    reason: Spans = ()


@dataclass(frozen=True)
class Chain:
    """A display. With no links, it is `first` alone."""

    first: str
    links: tuple[Link, ...] = ()
    skipped: bool = False

    def rows(self) -> Iterator[Row]:
        """The chain in rows that fit the page."""
        lead = width(self.first)
        widest = max([width(link.right) + width(link.relation) for link in self.links], default=0.0)
        beside = bool(self.links) and (lead + widest <= LINE_WIDTH - 12 or lead <= 5)
        beside = beside or (bool(self.links) and lead <= _WIDEST_LEFT_SIDE and lead + widest <= LINE_WIDTH)
        if not beside:
            yield from _continued("", broken(self.first, LINE_WIDTH), ())
        for position, link in enumerate(self.links):
            pieces = broken(link.right, LINE_WIDTH - width(link.relation) - (lead if beside else 1))
            pieces[0] = ("" if beside else r"\quad ") + f"{link.relation} {pieces[0]}"
            yield from _continued(self.first if beside and position == 0 else "", pieces, link.reason)


def _continued(left: str, pieces: list[str], reason: Spans) -> Iterator[Row]:
    for position, piece in enumerate(pieces):
        row = Row(left, piece) if position == 0 else Row("", rf"\qquad {piece}")
        yield row._replace(reason=reason) if position == len(pieces) - 1 else row


@dataclass(frozen=True)
class Statement:
    """A numbered theorem, up to where its proof begins."""

    name: str
    number: str
    title: str
    blocks: tuple[Block, ...]


@dataclass(frozen=True)
class Subheading:
    title: str


Block = Heading | Subheading | Paragraph | Comments | Chain | Statement


@dataclass(frozen=True)
class Page:
    title: str
    blocks: tuple[Block, ...]

    @property
    def headings(self) -> list[Heading]:
        return [block for block in self.blocks if isinstance(block, Heading)]
