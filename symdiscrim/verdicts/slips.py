"""The usual slips, undone one at a time. They are edits of the text, so that a repair keeps its author's spelling."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import combinations, pairwise, permutations

from ..notation import Span, outline
from ..notation.outline import Factor, Summand

_TRANSPOSES = (["T"], ["t"], [r"\top"], ["'"])
_OTHER_SIGNS = {
    "=": [r"\le", r"\ge", r"\succeq", r"\preceq"],
    r"\le": [r"\ge"],
    r"\ge": [r"\le"],
    "<": [">", r"\le"],
    ">": ["<", r"\ge"],
    r"\succeq": [r"\preceq"],
    r"\preceq": [r"\succeq"],
    r"\succ": [r"\succeq", r"\prec"],
    r"\prec": [r"\preceq", r"\succ"],
    r"\iff": [r"\implies", r"\impliedby"],
    r"\implies": [r"\impliedby"],
}
_OTHER_POWERS = {
    "": ["-1"],
    "-1": ["", "-T", "-1/2", "-2"],
    "-T": ["-1", "T"],
    "T": ["-T", "-1"],
    "2": ["", "-2"],
    "1/2": ["", "-1/2"],
    "-1/2": ["-1", "1/2"],
}


class Slips:
    """Each method yields edited texts. Most are ill-shaped or false; the caller finds out which."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.outline = outline(text)
        # The side that was worked out is the likelier place of a slip, and it stands on the right.
        middle = self.outline.sides[-1][0]
        self.summands = sorted(self.outline.summands, key=lambda item: item.span[0] < middle)
        self.factors = [factor for summand in self.summands for factor in summand.factors]
        marks = (text[factor.base[1] : factor.span[1]] for factor in self.factors if factor.raised in _TRANSPOSES)
        self.transpose = next(marks, "^T")

    def at(self, span: Span) -> str:
        return self.text[slice(*span)]

    def edited(self, *edits: tuple[Span, str]) -> str:
        text = self.text
        for (start, end), new in sorted(edits, reverse=True):
            before, after = text[:start], text[end:]
            if not new:
                after = after.lstrip() if before[-1:] in (" ", "(", "{", "") else after
            # A command must not run into the letter after it.
            for piece in (new, after):
                before += " " * bool(piece[:1].isalpha() and re.search(r"\\[A-Za-z]+$", before[-30:])) + piece
            text = before
        return text

    def signs(self) -> Iterator[str]:
        flips = [self._flipped(summand) for summand in self.summands]
        yield from map(self.edited, flips)
        for (a, one), (b, other) in pairwise(zip(self.summands, flips, strict=True)):
            if a.first and not a.sign and b.sign and b.sign.text == "-" and not b.first and b.side == a.side:
                yield self.edited((a.span, self.at(b.span)), (b.span, self.at(a.span)))
            elif a.side is not None and a.side == b.side:
                yield self.edited(one, other)

    def _flipped(self, summand: Summand) -> tuple[Span, str]:
        if summand.sign is None:
            return (summand.span[0], summand.span[0]), "-"
        return summand.sign.span, "-" if summand.sign.text == "+" else "" if summand.first else "+"

    def _transposed(self, factor: Factor) -> str:
        if factor.raised in _TRANSPOSES:
            return self.at(factor.base)
        if factor.raised == ["-", "1"]:
            return self._raised(factor, "-T")
        return (f"({self.at(factor.span)})" if factor.raised else self.at(factor.span)) + self.transpose

    def _raised(self, factor: Factor, power: str) -> str:
        mark = self.transpose.strip("^{}") if self.transpose in (r"^\top", r"^{\top}") else "T"
        script = self.transpose if power == "T" else f"^{{{power.replace('T', mark)}}}" if power else ""
        return self.at(factor.base) + script

    def _arrays(self, factors: list[Factor]) -> list[Factor]:
        return [
            factor
            for factor in factors
            if factor.name or factor.head in ("(", "[") or factor.head.startswith(r"\begin")
        ]

    def transposes(self) -> Iterator[str]:
        toggles = [(factor.span, self._transposed(factor)) for factor in self._arrays(self.factors)]
        yield from map(self.edited, toggles)

    def moved_transposes(self) -> Iterator[str]:
        """Two at once in one product, as in A^T S A for A S A^T; and all those of one name."""
        for summand in self.summands:
            for pair in combinations(self._arrays(summand.factors)[:6], 2):
                if any(factor.raised in _TRANSPOSES for factor in pair):
                    yield self.edited(*[(factor.span, self._transposed(factor)) for factor in pair])
        for name in dict.fromkeys(factor.name for factor in self.factors if factor.name):
            same = [factor for factor in self.factors if factor.name == name]
            if len(same) > 1 and any(factor.raised in _TRANSPOSES for factor in same):
                yield self.edited(*[(factor.span, self._transposed(factor)) for factor in same])

    def powers(self) -> Iterator[str]:
        for factor in self.factors:
            old = (
                "T"
                if factor.raised in _TRANSPOSES
                else "".join(factor.raised).replace(r"\top", "T").replace(r"\frac12", "1/2")
            )
            for power in _OTHER_POWERS.get(old, [""]) if factor.raised or not factor.head.isdigit() else []:
                yield self.edited((factor.span, self._raised(factor, power)))
            if factor.head == r"\sqrt":
                yield self.edited((factor.span, f"({self.at(factor.parts[0])})"))

    def squares(self) -> Iterator[str]:
        for factor in self.factors:
            if not factor.raised and not factor.head.isdigit():
                yield self.edited((factor.span, self._raised(factor, "2")))

    def orders(self) -> Iterator[str]:
        for summand in self.summands:
            factors = summand.factors
            if len(factors) > 2:
                yield self.edited(*[(a.span, self.at(b.span)) for a, b in zip(factors, reversed(factors), strict=True)])
            for a, b in pairwise(factors):
                yield self.edited((a.span, self.at(b.span)), (b.span, self.at(a.span)))
            for a, b in combinations(self._arrays(factors)[:6], 2):
                if a.raised != b.raised:
                    yield self.edited((a.base, self.at(b.base)), (b.base, self.at(a.base)))
        for factor in self.factors:
            if factor.head == r"\frac":
                above, below = factor.parts
                yield self.edited((factor.base, rf"\frac{{{self.at(below)}}}{{{self.at(above)}}}"))

    def extras(self) -> Iterator[str]:
        """A factor or a term too many."""
        for summand in self.summands:
            if len(summand.factors) > 1:
                yield from (self.edited((factor.span, "")) for factor in summand.factors)
            if summand.sign and not summand.first:
                yield self.edited(((len(self.text[: summand.sign.start].rstrip()), summand.span[1]), ""))

    def names(self, spellings: list[str]) -> Iterator[str]:
        """One name for another, in one place or throughout a term."""
        named = [factor for factor in self.factors if factor.name]
        spellings = list(dict.fromkeys([self.at(factor.base) for factor in named] + spellings))[:12]
        for factor in named:
            yield from (self.edited((factor.base, other)) for other in spellings if other != self.at(factor.base))
        for summand in self.summands:
            inside = [f for f in named if summand.span[0] <= f.span[0] < summand.span[1] and summand.side is not None]
            for old, new in permutations(spellings, 2):
                places = [factor.base for factor in inside if self.at(factor.base) == old]
                if len(places) > 1:
                    yield self.edited(*[(place, new) for place in places])

    def wrappings(self) -> Iterator[str]:
        """A lost trace, determinant, root or absolute value."""
        for summand in self.summands:
            if summand.side is not None:
                for form in (r"\operatorname{tr}(%s)", r"\det(%s)", r"\lvert %s \rvert", r"\sqrt{%s}"):
                    yield self.edited((summand.span, form % self.at(summand.span)))

    def relations(self) -> Iterator[str]:
        for sign in self.outline.signs:
            yield from (self.edited((sign.span, other)) for other in _OTHER_SIGNS.get(sign.text, []))

    def scaled(self, summand: Summand, factor: str) -> str:
        """The text with a factor before a term."""
        start = summand.span[0]
        joint = r" \cdot " if self.text[start].isdigit() else " "
        return self.edited(((start, start), factor + joint))

    def constants(self) -> Iterator[str]:
        for summand in self.summands:
            if not summand.factors[0].head.isdigit():
                yield from (self.scaled(summand, factor) for factor in ("2", r"\frac{1}{2}"))

    def weights(self, counts: list[str]) -> Iterator[str]:
        """A lost size or count, or one that is off by one."""
        for factor in self.factors:
            name = self.at(factor.span)
            if name in counts:
                alone = any(summand.factors == [factor] for summand in self.summands)
                yield from (
                    self.edited((factor.span, f"{name} {sign} 1" if alone else f"({name} {sign} 1)")) for sign in "-+"
                )
        for summand in self.summands:
            for count in (
                counts if summand.side is not None or self.text[: summand.span[0]].endswith(("(", "{")) else []
            ):
                yield from (self.scaled(summand, factor) for factor in (count, rf"\frac{{1}}{{{count}}}"))
