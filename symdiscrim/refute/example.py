"""A checked point, and how it is reported."""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

from flint import arb

from ..arithmetic import entries, is_rational
from ..balls import precision
from ..budget import Budget, OutOfBudget
from ..exact import Evaluator, Matrix, Member, Point, Truth, Undefined, Value, evaluate, truth
from ..exact.statements import ORDERS, members, sharper_precision
from ..terms import Context, Kind, Op, Term, fill
from ..terms.gaussians import degree
from .logic import EXTREMA
from .values import simplest

Shown = str | list[list[str]]
DIGITS = 10
REPORT_STEPS = 1_000_000
_REASONS = {
    Op.EQ: "the two sides differ",
    Op.NE: "the two sides are equal",
    Op.APPROX: "the value does not round to the printed figure",
    Op.PROPTO: "the two sides are not proportional",
    Op.MAX: "the function passes the stated maximum",
    Op.MIN: "the function goes below the stated minimum",
    Op.SUCCEQ: "the difference is not symmetric and positive semidefinite",
    Op.PRECEQ: "the difference is not symmetric and positive semidefinite",
    Op.SUCC: "the difference is not symmetric and positive definite",
    Op.PREC: "the difference is not symmetric and positive definite",
    Op.IMPLIES: "the premise holds but the conclusion does not",
}


def label(member: Member) -> str:
    return fill(member[0], [str(index) for index in member[1]])


def show(value: Value, digits: int = DIGITS) -> Shown:
    """Rationals in full. Of a ball, the digits that are certain."""
    if isinstance(value, Matrix):
        return [[_show_number(item, digits) for item in row] for row in value.tolist()]
    return _show_number(value, digits)


def _show_number(item: Value, digits: int) -> str:
    if not isinstance(item, arb):
        return str(item)
    if item.is_exact() and abs(item) < 10**digits and item.is_integer():
        return str(item.fmpq())
    if item.contains(0):
        return "0" if item.rad() < arb(10) ** (-3 * digits) else item.str(3, more=True)
    mantissa, mark, exponent = item.str(digits, radius=False).partition("e")
    return f"{mantissa}…{mark}{exponent}"


@dataclass(frozen=True)
class Example:
    """A point of the part `used` of a context. The other names are free, so any values of theirs will do."""

    point: Point
    used: Context
    context: Context
    statement: Term | None = None

    def _at(self) -> Evaluator:
        return Evaluator(self.point, self.context, Budget(REPORT_STEPS))

    def _named(self, values: Mapping[Member, Value]) -> dict[str, Any]:
        return {
            label(member): int(value) if self.context.declarations[member[0]].kind is Kind.COUNT else show(value)
            for member, value in values.items()
        }

    def assignment(self, used_only: bool = False) -> dict[str, Any]:
        """The rational values, by declared name: counts first, and otherwise in the order of declaration."""
        values = {member: value for member, value in self.point.values.items() if is_rational(value)} | self.observed
        declarations = sorted(self.context.declarations.values(), key=lambda item: item.kind is not Kind.COUNT)
        at = Evaluator(Point(values), self.context, Budget(REPORT_STEPS))
        for item in () if used_only else declarations:
            if item.name not in self.used.declarations and not item.kind.is_random:
                with suppress(Undefined, OutOfBudget):
                    for member, indices in members(item, at):
                        at.values[member] = simplest(
                            item.kind, None if item.symbol.is_scalar else at.shape(item.symbol, indices)
                        )
        rank = {item.name: position for position, item in enumerate(declarations)}
        return self._named(dict(sorted(at.values.items(), key=lambda pair: (rank[pair[0][0]], pair[0][1]))))

    def extras(self) -> dict[str, Any]:
        """What the assignment cannot say."""
        point = self.point
        with precision():
            at = self._at()
            second: dict[str, Any] = {}
            for variable, value in point.second.items():
                is_index = variable.op is Op.INDEX
                second |= (
                    {variable.data: int(value)}
                    if is_index
                    else self._named({at.member(variable, point.indices): value})
                )
            found = {
                "indices": dict(sorted((index.data, number) for index, number in point.indices.items())),
                "second_point": second,
                "distribution": self._distribution(),
                "irrational": {
                    label(key): show(at.values[key]) for key, item in point.values.items() if isinstance(item, Term)
                },
                "bound_never_reached": point.multipliers is not None,
            }
        return {key: item for key, item in found.items() if item}

    def _distribution(self) -> list[dict[str, Any]]:
        """Of the vectors that are not normal. Those have their own law."""
        random = self._of_kind(Kind.RANDOM)
        shown = [(p, {key: x for key, x in values.items() if key[0] in random}) for p, values in self.point.outcomes]
        return [{"probability": str(p), "values": self._named(values)} for p, values in shown if values]

    @property
    def observed(self) -> dict[Member, Value]:
        """The values of the normal vectors that the claim uses outside all moments."""
        statement, outcomes = self.statement, self.point.outcomes
        names = [name for name in self._of_kind(Kind.NORMAL) if statement and degree(statement, frozenset([name])) != 0]
        return {key: value for key, value in outcomes[0].values.items() if key[0] in names} if names else {}

    @property
    def legend(self) -> str:
        """How to read the values of functions, as a clause to add to the reason."""
        return "; a function is the polynomial with the coefficients shown, from the constant up" * bool(
            self._of_kind(Kind.FUNCTION)
        )

    def _of_kind(self, kind: Kind) -> frozenset[str]:
        return frozenset(name for name, item in self.used.declarations.items() if item.kind is kind)

    def value(self, term: Term) -> Shown | None:
        try:
            return show(evaluate(term, self.point, self.context, Budget(REPORT_STEPS)))
        except Undefined:
            return None

    def _is(self, statement: Term, answer: Truth) -> bool:
        return truth(statement, self.point, self.context, Budget(REPORT_STEPS)) is answer

    def _failing(self) -> Term:
        """The claim; of a conjunction, a part that is false."""
        statement = self.statement
        assert statement is not None
        while statement.op is Op.AND:
            statement = next((part for part in statement.args if self._is(part, Truth.FALSE)), statement.args[0])
        return statement

    @property
    def reason(self) -> str:
        statement = self._failing()
        if statement.op in EXTREMA and self.point.multipliers is not None:
            return "the bound is never reached"
        if statement.op is Op.PROPTO and self.point.second:
            return "the ratio of the two sides changes"
        if statement.op is Op.IFF:
            sides = ("left", "right") if self._is(statement.args[0], Truth.TRUE) else ("right", "left")
            return "the {} statement holds but the {} does not".format(*sides)
        return _REASONS.get(statement.op, "the inequality fails" if statement.op in ORDERS else "the statement fails")

    def sides(self) -> list[tuple[str, Shown]]:
        """The values that show the failure, each with words for what it is."""
        found = self._sides(self._failing(), "")
        if self.point.second and self._failing().op is Op.PROPTO:
            found += self._at_second_point()._sides(self._failing(), " at the second point")
        return found

    def _at_second_point(self) -> Example:
        values, indices = dict(self.point.values), dict(self.point.indices)
        for variable, value in self.point.second.items():
            if variable.op is Op.INDEX:
                indices[variable] = int(value)
            else:
                values[self._at().member(variable, indices)] = value
        return Example(Point(values, indices, self.point.outcomes), self.used, self.context)

    def _sides(self, statement: Term, suffix: str) -> list[tuple[str, Shown]]:
        if statement.args[0].is_statement:
            if statement.op not in (Op.IMPLIES, Op.IFF):
                return [side for part in statement.args for side in self._sides(part, suffix)]
            words = ("premise", "conclusion") if statement.op is Op.IMPLIES else ("left statement", "right statement")
            return [
                side
                for part, word in zip(statement.args, words, strict=True)
                for side in self._sides(part, f" of the {word}")
            ]
        bits = sharper_precision(statement)
        with precision(bits):
            at = self._at()
            a, b = [at.value(side, self.point.indices) for side in statement.args[:2]]
            in_full = is_rational(a) and is_rational(b) and statement.op is not Op.APPROX
            digits = DIGITS if in_full else _digits_to_tell_apart(a, b)
            if statement.op is Op.APPROX:
                return [("the value" + suffix, _in_decimals(a, digits))]
            if not is_rational(a - b) and not isinstance(a, Matrix):
                return list(
                    zip(_labels(statement, suffix), [_in_decimals(a, digits), _in_decimals(b, digits)], strict=True)
                )
        return list(zip(_labels(statement, suffix), [show(a, digits), show(b, digits)], strict=True))


def _labels(relation: Term, suffix: str) -> list[str]:
    labels = ("the function", "the stated bound") if relation.op in EXTREMA else ("the left side", "the right side")
    return [words + suffix for words in labels]


def _in_decimals(value: Value, digits: int) -> str:
    text = _show_number(arb(value), digits)
    plain = text.replace("…", "")
    if is_rational(value) and "e" not in text and Fraction(plain) == Fraction(int(value.p), int(value.q)):
        return plain.rstrip("0").rstrip(".") if "." in plain else plain
    return text


def _digits_to_tell_apart(a: Value, b: Value) -> int:
    pairs = [(arb(x), arb(y)) for x, y in zip(entries(a), entries(b), strict=True)]
    needed = [float(((abs(x) + abs(y)) / abs(x - y)).log_base(10).upper()) for x, y in pairs if x - y != 0]
    return max(DIGITS, int(min([400, *needed])) + 3) if needed else DIGITS
