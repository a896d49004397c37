"""Checks the printed figures of a worked example against its table."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from ...analysis import DataError
from ...budget import Budget
from ...exact import Point, Undefined, Unknown, evaluate
from ...language import NotationError, read_context, read_term
from ...language.layout import parse
from ...language.names import flatten
from ...tables import read_table, take_sample
from ...terms import ONE, Context, Definition, Op, ShapeError, Term, build, substitute, symbols
from ...verdicts import Status, Verdict, decide
from ..page.lines import Relation
from ..page.mentions import Mention
from ..page.page import Page
from ..reading.files import Unreadable, find_named
from .outcomes import ROUNDED, Outcome, Passed
from .rounding import is_rounded
from .statistics import Convention, Statistics, conventions

_DIGITS = 13  # of a computed statistic that can be relied on
_DATA = re.compile(r"(?P<file>.+?)\s+group\s+(?P<group>.+?)(?:\s+columns\s+(?P<columns>.+))?")


@dataclass(frozen=True)
class _Figure:
    """One printed number, with the value that it should show. `where` names its entry."""

    printed: Term
    value: Fraction
    where: str = ""

    @property
    def error(self) -> Fraction:
        """In units of the last printed digit."""
        unit = max(build.last_digit(self.printed), abs(self.value) / 10 ** (_DIGITS - 2))
        return abs(self.value - self.printed.args[0].data) / unit

    @property
    def claim(self) -> Term:
        return build.relation(Op.APPROX, build.number(self.value), self.printed)


def _number(value: Any) -> Term:
    return build.number(Fraction(f"{float(value):.{_DIGITS}e}"))


def _array(value: Any) -> Term:
    rows = np.reshape(value, (len(np.atleast_1d(value)), -1))
    return _number(rows[0, 0]) if rows.size == 1 else build.block([list(map(_number, row)) for row in rows])


def _printed(term: Term, minus: bool = False) -> Term | None:
    """The figure that a term is, with its sign."""
    if term.op is Op.NEG:
        return _printed(term.args[0], not minus)
    if term.op is Op.DECIMAL or (term.op is Op.NUMBER and term.data.denominator == 1):
        return build.decimal("-" * minus + str(term.data))
    if term.op is Op.MUL and term.args[1].op is Op.POWER and term.args[1].args[0].data == 10:
        digits, exponent = _printed(term.args[0], minus), term.args[1].args[1]
        if digits and exponent.op is Op.NUMBER and not re.search("[e%]", digits.data):
            return build.decimal(f"{digits.data}e{exponent.data}")
    return None


def _printed_rows(term: Term) -> list[list[Term | None]]:
    if term.op is Op.TRANSPOSE:
        return [list(row) for row in zip(*_printed_rows(term.args[0]), strict=True)]
    return [list(map(_printed, row)) for row in build.block_rows(term)] if term.op is Op.BLOCK else [[_printed(term)]]


def _value_rows(term: Term) -> list[list[Fraction]]:
    value = evaluate(term, Point(), Context(), Budget(seconds=5))
    rows = [[value]] if term.is_scalar else value.tolist()
    return [[_number(entry).data for entry in row] for row in rows]


class Examples:
    def __init__(self, line: str, page: Page, timeout: float) -> None:
        """`line` is what follows `data`. Raises `Unreadable`."""
        self.page, document = page, page.document
        match = _DATA.fullmatch(line)
        if not match:
            raise Unreadable("expected: data FILE group COLUMN")
        self.file, group, columns = (part.strip("\"'") for part in match.groups(""))
        try:
            table = read_table(
                find_named(self.file, [document.path.parent, Path()], document.includes.allowed), expect=[group]
            )
            sample = take_sample(table, group, [name.strip() for name in columns.split(",")] if columns else None)
            self.statistics = Statistics(sample.columns, sample.labels)
        except (Unreadable, DataError) as error:
            raise Unreadable(f"{self.file} cannot be used: {error}") from error
        self.timeout = timeout
        self.point = build.symbol("x", (build.number(self.statistics.size), ONE))

    def _mentions(self, text: str) -> list[Mention]:
        return [
            item for clause in parse(text) for item in self.page.names.mentions(self.page.notation.read(clause.tree))
        ]

    def _meanings(self, mention: Mention, convention: Convention) -> list[Definition]:
        name, label = mention.name, mention.name.latex()
        if [flatten(power) for power in mention.powers] == [("2",)] and (
            squares := self.statistics.squares(name, convention)
        ):
            return [Definition(label, (), build.sqrt(_number(value))) for value in squares]
        called = len(mention.items) == 1 and name.letter in ("L", "\\delta", "d", "g")
        values = self.statistics.values(name, convention, called)
        if not (called or name.letter in ("L", "\\delta")):
            return [Definition(label, (), _array(value)) for value in values if np.isfinite(value).all()]
        bodies = [
            build.add(_number(terms[0]), build.mul(build.transpose(_array(terms[1:])), self.point)) for terms in values
        ]
        return [Definition(label + "(#)", (self.point,), body) for body in bodies]

    def _readings(self, text: str) -> Iterator[tuple[Term, Convention]]:
        """The left side with the table's values in it, under each convention that changes it."""
        named = {mention.name: mention for mention in self._mentions(text)}
        points = [name for name in named if name.stem in ("x", "X") and not name.sub]
        base = Context().define(Definition(points[0].latex(), (), self.point)) if points else Context()
        seen: set[tuple[Term | None, ...]] = set()
        for convention in conventions():
            options = [self._meanings(mention, convention) for name, mention in named.items() if name not in points]
            for definitions in product(*options) if options else []:
                if (bodies := tuple(item.body for item in definitions)) not in seen:
                    seen.add(bodies)
                    context = replace(
                        base, definitions={**base.definitions, **{item.label: item for item in definitions}}
                    )
                    with suppress(NotationError):
                        yield read_term(text, context), convention

    def _coefficients(self, text: str) -> list[tuple[Term, int]] | None:
        """The figures of a printed linear function, each with the number of its variable; 0 for the constant."""
        names = list(dict.fromkeys(mention.name for mention in self._mentions(text)))
        numbered = all("".join(name.sub).isdigit() for name in names)
        places = [int("".join(name.sub)) if numbered else at for at, name in enumerate(names, 1)]
        if not all(0 < place <= self.statistics.size for place in places) or not (
            numbered or len(names) == self.statistics.size
        ):
            return None
        context = read_context([f"let {name.latex()}: real" for name in names])
        place_of = dict(zip(context.declarations, places, strict=True))
        whole, found = read_term(text, context), []
        for part in whole.args if whole.op is Op.ADD else [whole]:
            minus, part = part.op is Op.NEG, part.args[0] if part.op is Op.NEG else part
            has_name = part.op is Op.MUL and part.args[1].op is Op.SYMBOL
            figure = _printed(part.args[0] if has_name else part, minus)
            if figure is None:
                return None
            found.append((figure, place_of[part.args[1].data] if has_name else 0))
        return found

    def _figures(self, term: Term, right: str) -> list[_Figure] | None:
        """Each printed number with its true value; None if the two sides are not of one form."""
        if symbols(term):
            size = self.point.shape[0]
            points = [
                build.zeros(size, ONE),
                *[build.unit(size, build.number(at + 1)) for at in range(self.statistics.size)],
            ]
            values = [_value_rows(substitute(term, {self.point: at}))[0][0] for at in points]
            return [
                _Figure(
                    figure,
                    values[at] - values[0] if at else values[0],
                    f"the coefficient of variable {at}" if at else "the constant",
                )
                for figure, at in self._coefficients(right) or []
            ] or None
        printed, rows = _printed_rows(read_term(right, Context())), _value_rows(term)
        if len(printed) == 1 and len(rows[0]) == 1:
            printed = [[entry] for entry in printed[0]]
        if (len(printed), len(printed[0])) != (len(rows), len(rows[0])) or not all(all(row) for row in printed):
            return None
        place = "" if term.is_scalar else "entry {}" if len(rows[0]) == 1 else "entry ({}, {})"
        return [
            _Figure(figure, rows[i][j], place.format(i + 1, j + 1))
            for i, row in enumerate(printed)
            for j, figure in enumerate(row)
            if figure
        ]

    def outcome(self, relation: Relation, from_printed: Callable[[], bool]) -> Outcome | None:
        """None unless this compares statistics of the table with figures.

        `from_printed` says whether the relation follows from the figures that the page has printed before.
        """
        left, sign, right, claim = relation.left.text, relation.sign.text, relation.right.text, relation.text
        if (
            sign not in ("=", "\\approx")
            or not re.search(r"\d", right)
            or (self._mentions(right) and not re.search(r"\d\.\d", right))
        ):
            return None
        tried: list[tuple[list[_Figure], Convention]] = []
        with suppress(NotationError, ShapeError, DataError, Undefined, Unknown):
            for term, convention in self._readings(left):
                if figures := self._figures(term, right):
                    tried.append((figures, convention))
                    if all(figure.error <= Fraction(1, 2) for figure in figures):
                        return self._verdict(figures, convention, claim)
                elif not symbols(term) and is_rounded(
                    build.relation(Op.EQ, term, read_term(right, Context())), Context(), self.timeout
                ):
                    return ROUNDED
        if not tried:
            return None
        letters = [mention.name.letter for mention in self._mentions(left)]
        if letters in (["\\pi"], ["p"]):
            return Passed("definition", "a prior need not be the group's share" if letters == ["\\pi"] else "")
        if len(letters) > 1 and from_printed():
            return Passed("rounded", "it follows from the rounded figures printed before it")
        figures, convention = min(tried, key=lambda item: _distance(item[0]))
        return self._verdict([figure for figure in figures if figure.error > Fraction(1, 2)], convention, claim)

    def _verdict(self, figures: Sequence[_Figure], convention: Convention, claim: str) -> Outcome:
        notes = tuple(filter(None, [f"computed from {self.file}", convention.note]))
        wrong = [figure for figure in figures if figure.error > Fraction(1, 2)]
        if not wrong:
            verdict = decide(
                build.connective(Op.AND, *[figure.claim for figure in figures]), Context(), self.timeout, claim
            )
            message = "the data give these figures, to the digits shown" + f", {convention.note}" * bool(
                convention.note
            )
            return ROUNDED if verdict.status is Status.REFUTED else replace(verdict, message=message, notes=notes[:1])
        verdicts: list[Verdict] = [decide(figure.claim, Context(), self.timeout, claim) for figure in wrong[:4]]
        parts = [
            f"{figure.where}: " * bool(figure.where) + verdict.message
            for figure, verdict in zip(wrong, verdicts, strict=False)
        ]
        more = f"; and {len(wrong) - 4} more" * (len(wrong) > 4)
        return replace(verdicts[0], message="; ".join(parts) + more, notes=notes, sides=())


def _distance(figures: Sequence[_Figure]) -> int:
    """How many figures are off by more than a last digit."""
    return sum(figure.error > 1 for figure in figures)
