"""Making a counterexample small enough to check on paper."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction

from flint import fmpq, fmpq_mat

from ..exact import Evaluator, Matrix, Member, Point, Undefined, Value
from ..exact.arithmetic import as_matrix, entries, is_rational
from ..exact.statements import members
from ..terms import Kind
from .draft import Draft
from .values import SYMMETRIC, diagonal, simplest, unit


def _cost(item: Value) -> int:
    return 2 * (abs(item.p) * item.q).bit_length() + (item < 0) + 2 * (item.q > 1)


def weight(draft: Draft) -> tuple[int, int]:
    """The one order on points: fewer numbers, and then shorter ones."""
    numbers = [item for value in draft.values.values() if is_rational(value) for item in entries(value)]
    return len(numbers), sum(map(_cost, numbers))


def resized(draft: Draft, counts: Mapping[Member, Value], drop_first: bool = False) -> Draft:
    """The point at smaller counts, with the last (or first) rows and columns cut off."""
    at = Evaluator(Point({**draft.values, **counts}), draft.context, draft.budget)
    values = {}
    for declaration in draft.context.declarations.values():
        for member, indices in members(declaration, at) if declaration.kind is not Kind.RANDOM else ():
            if member not in draft.values:
                raise Undefined
            value = counts.get(member, draft.values[member])
            if isinstance(value, Matrix):
                rows, cols = [
                    slice(-n, None) if drop_first else slice(n) for n in at.shape(declaration.symbol, indices)
                ]
                value = fmpq_mat([row[cols] for row in value.tolist()[rows]])
            values[member] = value
    return replace(draft, values=values)


def smaller_sizes(draft: Draft, structural: list[str]) -> Iterator[Draft]:
    for member in draft.rational_members(structural):
        now = int(draft.values[member])
        for number in sorted({1, now // 2, now - 1} - {0, now}):
            for drop_first in False, True:
                try:
                    smaller = resized(draft, {member: fmpq(number)}, drop_first)
                except Undefined:
                    continue
                yield replace(
                    smaller,
                    indices={index: min(k, number) for index, k in draft.indices.items()}
                    if drop_first
                    else draft.indices,
                )


def _simpler_numbers(item: Value) -> list[Value]:
    options = [fmpq(0), fmpq(1), fmpq(-1), fmpq(2)]
    if _cost(item) > 6:
        exact = Fraction(int(item.p), int(item.q))
        digits = (abs(exact.numerator).bit_length() - exact.denominator.bit_length()) * 3 // 10
        near = [exact.limit_denominator(bound) for bound in (1, 4)]
        near += [round(exact, places - digits) for places in (0, 1, 3)] if abs(digits) < 500 else []
        options += [fmpq(1, 2), *[fmpq(value.numerator, value.denominator) for value in near]]
    return [option for option in dict.fromkeys(options) if _cost(option) < _cost(item)]


def _simpler_wholes(value: Value, kind: Kind) -> list[Value]:
    if not isinstance(value, Matrix):
        return []
    rows, cols = value.nrows(), value.ncols()
    options = [simplest(kind, (rows, cols)), diagonal([1] * min(rows, cols), rows, cols)]
    options += [fmpq_mat(value.numer_denom()[0])] + ([unit(rows, 1, rows - 1, 0)] if cols == 1 else [])
    cost = sum(map(_cost, value.entries()))
    return [option for option in options if sum(map(_cost, option.entries())) < cost]


def shorter_numbers(draft: Draft, movable: list[str], fails: Callable[[Draft], bool]) -> Iterator[Draft]:
    """Ever simpler points where the claim still fails: first whole values are replaced, and then single entries."""

    def first(member: Member, options: list[Value]) -> Draft | None:
        allowed = (draft.changed({member: value}) for value in options if draft.allows({member: value}))
        return next(filter(fails, allowed), None)

    if draft.spread and draft.at.point.outcomes and fails(plain := replace(draft, spread=0)):
        yield (draft := plain)
    moving = draft.rational_members(movable)
    for member in moving:
        if found := first(member, _simpler_wholes(draft.values[member], draft.kind(member))):
            yield (draft := found)
    for member in moving:
        rows, cols = draft.shape(member) or (1, 1)
        mirrored = draft.kind(member) in SYMMETRIC
        for i, j in [(i, j) for i in range(rows) for j in range(cols) if i <= j or not mirrored]:
            value = draft.values[member]
            options = [_with_entry(value, i, j, item, mirrored) for item in _simpler_numbers(as_matrix(value)[i, j])]
            if found := first(member, options):
                yield (draft := found)


def _with_entry(value: Value, i: int, j: int, item: Value, mirrored: bool) -> Value:
    if not isinstance(value, Matrix):
        return item
    result = fmpq_mat(value)
    result[i, j] = item
    if mirrored:
        result[j, i] = item
    return result
