"""The usual slips, undone one at a time. They are edits of the text, so that a repair keeps its author's spelling."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterator
from functools import cache, partial
from itertools import combinations, pairwise, product

from ..language import NotationError, Span, UndeclaredName, outline, read_term, to_latex
from ..language.outline import Factor, Summand
from ..language.tree import Syntax
from ..terms import Context, Kind, Term, build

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
    "": ["-1", "2"],
    "-1": ["", "-T", "-1/2", "-2"],
    "-T": ["-1", "T"],
    "T": ["-T", "-1"],
    "2": ["", "-2"],
    "1/2": ["", "-1/2"],
    "-1/2": ["-1", "1/2"],
}


class Slips:
    """Each method yields edited texts. Most are ill-shaped or false; the caller finds out which."""

    def __init__(self, text: str, context: Context, value: Callable[[str], Term] | None = None) -> None:
        """`value` reads a part of the text, if the context alone cannot."""
        self.value = value or partial(read_term, context=context)
        self.text = text
        self.context = context
        self.outline = outline(text)
        self.is_array = cache(self._is_array)
        plain = [item for item in context.declarations.values() if not item.ranges]
        self.counts = [item.name for item in plain if item.kind is Kind.COUNT]
        # The side that was worked out is the likelier place of a slip, and it stands on the right.
        middle = self.outline.sides[-1][0]
        self.summands = sorted(self.outline.summands, key=lambda item: (item.span[0] < middle, item.side is None))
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
                after = after.lstrip() if before[-1:] in " ({-" else after
            # A command must not run into the letter after it.
            after = after.lstrip(" ") if new.endswith(" ") else after
            for piece in (new, after):
                before += " " * bool(piece[:1].isalpha() and re.search(r"\\[A-Za-z]+$", before[-30:])) + piece
            text = before
        return text

    def signs(self) -> Iterator[str]:
        """One sign, the two terms of a difference, or two signs side by side."""
        flips = {summand.span: self._flipped(summand) for summand in self.summands if summand.sign}
        yield from map(self.edited, flips.values())
        for a, b in self._neighbours():
            if a.first and not a.sign and b.sign and b.sign.text == "-":
                yield self.edited((a.span, self.at(b.span)), (b.span, self.at(a.span)))
            elif a.sign:
                yield self.edited(flips[a.span], flips[b.span])

    def _neighbours(self) -> Iterator[tuple[Summand, Summand]]:
        by_end = {len(self.text[: item.span[1]].rstrip()): item for item in self.summands}
        for item in self.summands:
            if item.sign and (before := by_end.get(len(self.text[: item.sign.span[0]].rstrip()))):
                yield before, item

    def _flipped(self, summand: Summand) -> tuple[Span, str]:
        assert summand.sign
        return summand.sign.span, "-" if summand.sign.text == "+" else "" if summand.first else "+"

    def lost_minus_signs(self) -> Iterator[str]:
        for summand in self.summands:
            if not summand.sign:
                yield self.edited(((summand.span[0], summand.span[0]), "-"))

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

    def _is_array(self, text: str) -> bool:
        try:
            return not self.value(text).is_scalar
        except NotationError as error:
            return not isinstance(error, UndeclaredName)  # which here is the index of a sum

    def _arrays(self, factors: list[Factor]) -> list[Factor]:
        return [
            factor for factor in factors if factor.kind is not Syntax.NUMBER and self.is_array(self.at(factor.base))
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
            if factor.kind is Syntax.ROOT and factor.parts:
                yield self.edited((factor.base, self.at(factor.parts[0])))
                continue
            for power in _OTHER_POWERS.get(old, [""]) if factor.raised or factor.kind is not Syntax.NUMBER else []:
                yield self.edited((factor.span, self._raised(factor, power)))

    def orders(self) -> Iterator[str]:
        for summand in self.summands:
            arrays = self._arrays(summand.factors)[:8] if len(summand.factors) > 1 else []
            for a, b in pairwise(arrays):
                yield self.edited((a.span, self.at(b.span)), (b.span, self.at(a.span)))
            for a, b in combinations(arrays, 2):
                if a.raised != b.raised or len(arrays) > 2:
                    yield self.edited((a.base, self.at(b.base)), (b.base, self.at(a.base)))
            if len(arrays) > 2:
                yield self.edited(*[(a.span, self.at(b.span)) for a, b in zip(arrays, reversed(arrays), strict=True)])
        for factor in self.factors:
            if factor.kind is Syntax.FRACTION:
                above, below = factor.parts
                yield self.edited((factor.base, rf"\frac{{{self.at(below)}}}{{{self.at(above)}}}"))

    def cross_terms(self) -> Iterator[str]:
        """Two products that were merged as if they were equal, as in 2 x y^T, 2 A B, or 2 A b for (A + A^T) b."""
        for summand in self.summands:
            two, *rest = summand.factors
            if self.at(two.span) == "2" and len(rest) > 1:
                once = self.at((rest[0].span[0], summand.span[1]))
                if len(arrays := self._arrays(rest)) > 1:
                    square = self.at(arrays[-2].span)
                    symmetrised = f"({square} + {self._transposed(arrays[-2])})"
                    yield self.edited((two.span, ""), (arrays[-2].span, symmetrised))
                sign = summand.sign.text if summand.sign else "+"
                for mirror in (lambda factor: self.at(factor.span), self._transposed):
                    yield self.edited((summand.span, f"{once} {sign} {' '.join(map(mirror, reversed(rest)))}"))

    def extra_factors(self, scalars_only: bool = False) -> Iterator[str]:
        for summand in self.summands:
            for factor in summand.factors if len(summand.factors) > 1 else ():
                if not (scalars_only and self.is_array(self.at(factor.base))):
                    yield self.edited((factor.span, ""))

    def extra_terms(self) -> Iterator[str]:
        for summand in self.summands:
            if summand.sign and not summand.first:
                yield self.edited(((len(self.text[: summand.sign.span[0]].rstrip()), summand.span[1]), ""))

    def names(self, same_letter: bool = False) -> Iterator[str]:
        """One name for another of the claim, or for a count."""
        named = [factor for factor in self.factors if factor.name]
        spellings = list(dict.fromkeys([self.at(factor.base) for factor in named] + self.counts))[:12]
        for factor in named:
            is_array = self.is_array(self.at(factor.base))
            kin = [
                self.at(other.base)
                for other in named
                if other.name and factor.name and other.name.letter == factor.name.letter
            ]
            others = [*kin, *self.counts * (self.at(factor.base) in self.counts)] if same_letter else spellings
            yield from (self.edited((factor.base, other)) for other in others if self.is_array(other) == is_array)

    def limits(self) -> Iterator[str]:
        """One count for another, as the upper limit of a sum."""
        for span in self.outline.limits:
            yield from (self.edited((span, count)) for count in self.counts if count != self.at(span))

    def indices(self, letters: Collection[str]) -> Iterator[str]:
        """One digit or index letter for another of the claim, in a subscript."""
        spans = [span for span in self.outline.subscripts if self.at(span) in (*letters, *"0123456789")]
        written = list(dict.fromkeys(map(self.at, spans)))[:4]
        yield from (self.edited((span, other)) for span in spans for other in written)

    def numerals(self) -> Iterator[str]:
        """A whole number that is off by one."""
        for factor in self.factors:
            if factor.kind is Syntax.NUMBER and (digits := self.at(factor.base)).isdigit() and len(digits) < 3:
                yield from (
                    self.edited((factor.base, str(int(digits) + step))) for step in (1, -1) if int(digits) + step > 0
                )

    def lost_traces(self) -> Iterator[str]:
        for factor in self.factors:
            if (
                factor.kind is Syntax.GROUP
                and not factor.raised
                and self.at(factor.span).removeprefix(r"\left")[:1] in "(["
            ):
                yield self.edited(((factor.span[0], factor.span[0]), r"\operatorname{tr}"))

    def carried_over(self) -> Iterator[str]:
        """A scalar factor or a term of the left side that the right side has lost."""
        last = len(self.outline.sides) - 1
        start, end = self.outline.sides[last]
        terms = [summand for summand in self.summands if summand.side == last - 1]
        is_product = sum(summand.side == last for summand in self.summands) == 1
        for factor in terms[0].factors if len(terms) == 1 and is_product else ():
            if len(terms[0].factors) > 1 and not self.is_array(self.at(factor.base)):
                yield self.edited(((start, start), self.at(factor.span) + " "))
        for term in terms if len(terms) > 1 else ():
            yield self.edited(((end, end), f" {term.sign.text or '+'} {self.at(term.span)}"))

    def wrappings(self) -> Iterator[str]:
        """A lost trace, determinant, root or absolute value."""
        for summand in self.summands:
            if summand.side is not None and self.at(summand.span) != "0" != self.at(self.outline.sides[-1]):
                forms = [r"\operatorname{tr}(%s)", r"\det(%s)", r"\lvert %s \rvert"]
                is_square = all(factor.raised == ["2"] for factor in summand.factors)  # which a root would only undo
                for form in forms if is_square else [*forms, r"\sqrt{%s}"]:
                    yield self.edited((summand.span, form % self.at(summand.span)))

    def relations(self) -> Iterator[str]:
        for sign in self.outline.signs:
            yield from (self.edited((sign.span, other)) for other in _OTHER_SIGNS.get(sign.text, []))

    def scaled(self, summand: Summand, above: str, below: str = "1") -> str:
        """The text with a term multiplied by a fraction, which joins a leading 1/k or k if the term has one."""
        first = summand.factors[0]
        if first.kind is Syntax.FRACTION and not first.raised and self.at(first.parts[0]) == below == "1":
            return self.edited((first.base, fraction(above, self.at(first.parts[1]))))
        if first.kind is Syntax.FRACTION and not first.raised and above == "1":
            denominator = f"{below} {fraction(self.at(first.parts[1]), '1')}"
            return self.edited((first.base, fraction(self.at(first.parts[0]), denominator)))
        if first.kind is Syntax.NUMBER and not first.raised and above == "1":
            return self.edited((first.span, fraction(self.at(first.span), below)))
        joint = r" \cdot " if first.kind is Syntax.NUMBER else " "
        return self.edited(((first.span[0], first.span[0]), fraction(above, below) + joint))

    def constants(self) -> Iterator[str]:
        """A 2 or a half, too many or too few."""
        for summand in self.summands:
            first = summand.factors[0]
            if len(summand.factors) > 1 and re.fullmatch(r"\d+|\\[dt]?frac[\d{} ]+", self.at(first.span)):
                yield self.edited((first.span, ""))
            elif first.kind is not Syntax.NUMBER and (summand.side is not None or len(summand.factors) > 1):
                yield from (self.scaled(summand, "2"), self.scaled(summand, "1", "2"))

    def weights(self) -> Iterator[str]:
        """A lost size or count, one that is off by one, or a sign that depends on one."""
        for summand in self.summands:
            for factor in summand.factors:
                if (name := self.at(factor.span)) in self.counts:
                    form = "{} {} 1" if len(summand.factors) == 1 and summand.first else "({} {} 1)"
                    yield from (self.edited((factor.span, form.format(name, sign))) for sign in "-+")
        for summand in self.summands:
            for count in self.counts if summand.side is not None else []:
                yield from (self.scaled(summand, count), self.scaled(summand, "1", count))
                if summand.first and summand.sign:
                    yield self.edited((summand.sign.span, f"(-1)^{{{count}}} "))
        for a, b in self._neighbours():
            # A constant that was taken out of a sum, as in the mean of (x_i - m), and lost its count.
            for constant, other in ((a, b), (b, a)) if a.side is None else ():
                if any(other.span[0] == span[0] for span, _ in self.outline.sums):
                    yield from (self.scaled(constant, count) for count in self.counts)

    def averages(self) -> Iterator[str]:
        """A plain sum or mean over the groups, where a weighted one was needed."""
        context = self.context
        families = [item for item in context.declarations.values() if item.symbol.is_scalar and len(item.ranges) == 1]
        totals = [
            label
            for label, item in context.definitions.items()
            if item.body and item.body.is_scalar and "#" not in label
        ]
        for ((start, end), index), family in product(self.outline.sums[:4], families[:3]):
            weight = to_latex(family.at([build.index(index)]))
            yield self.edited(((end, end), f" {weight} "))
            before = [
                item
                for item in self.factors
                if item.kind is Syntax.FRACTION
                and not self.text[item.span[1] : start].strip()
                and item.span[1] <= start
            ]
            if not before:
                continue
            groups = to_latex(family.ranges[0].high)
            yield self.edited((before[0].span, ""), ((end, end), f" {weight} "))
            for total in [*totals[:2], *self.counts[:3], f"{self.at((start, end))} {weight}"]:
                for above, below in ((weight, total), (f"({weight} - 1)", f"{total} - {groups}")):
                    yield self.edited((before[0].span, fraction("1", below)), ((end, end), f" {above} "))


def fraction(above: str, below: str) -> str:
    if below != "1":
        return rf"\frac{{{above}}}{{{below}}}"
    return f"({above})" if re.search(r"(?<![{^])[-+]", above) else above
