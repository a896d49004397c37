"""Changes of basis that keep a set of relations true.

Hypotheses such as "B b = l W b" are easy to meet with diagonal matrices and vectors along the axes. A change of basis
then makes such a point general. Each axis of each name moves by some matrix P, or by the inverse of its transpose; the
relations say which axes must move together, and whether P must be orthogonal or the identity.
"""

from __future__ import annotations

from collections.abc import Sequence
from itertools import count
from random import Random

from ..arithmetic import identity
from ..budget import Budget
from ..exact import Member, Value
from ..terms import ONE, Context, Kind, Op, Term, build
from .draft import Draft
from .values import SYMMETRIC, orthogonal, unimodular

Axis = tuple[int, bool]  # a space, and whether the axis is dual to it
Axes = tuple[Axis, Axis]
_FIXED: Axis = (0, False)


def _dual(axis: Axis) -> Axis:
    return axis[0], not axis[1]


class Frames:
    def __init__(self, relations: Sequence[Term], context: Context, budget: Budget) -> None:
        self._context, self._budget = context, budget
        self._spaces = count(1)
        self._joined: dict[int, Axis] = {}
        self._euclidean: list[Axis] = []
        self._names: dict[str, Axes] = {}
        for relation in relations:
            self._axes(relation)

    def _root(self, axis: Axis) -> Axis:
        space, dual = axis
        while space in self._joined:
            space, flip = self._joined[space]
            dual ^= flip
        return space, dual

    def _join(self, a: Axis, b: Axis) -> None:
        a, b = sorted([self._root(a), self._root(b)])
        if a[0] != b[0]:
            self._joined[b[0]] = a[0], a[1] != b[1]
        elif a != b:
            self._euclidean.append(a)

    def _fresh(self, term: Term) -> Axes:
        rows, cols = [_FIXED if size is ONE else (next(self._spaces), False) for size in term.shape]
        return rows, cols

    def _symbol(self, term: Term) -> Axes:
        if term.data not in self._names:
            rows, cols = self._names[term.data] = self._fresh(term)
            kind = self._context.kind(term)
            if kind in SYMMETRIC:
                self._join(rows, cols)
            elif kind is Kind.ORTHOGONAL:
                self._euclidean += [rows, cols]
            elif kind in (Kind.DIAGONAL, Kind.RANDOM, Kind.NORMAL):
                self._join(rows, _FIXED)
                self._join(cols, _FIXED)
        return self._names[term.data]

    def _axes(self, term: Term) -> Axes:
        self._budget.spend()
        op = term.op
        if op is Op.SYMBOL:
            return self._symbol(term)
        if op in (Op.ZEROS, Op.IDENTITY):
            rows, cols = self._fresh(term)
            return rows, cols if op is Op.ZEROS else _dual(rows)
        operands = term.args[:1] if op is Op.NAMED else term.args[3:] if op in (Op.SUM, Op.PRODUCT) else term.args
        parts = [self._axes(arg) for arg in operands]
        if all(arg.is_scalar for arg in operands):
            return _FIXED, _FIXED
        rows, cols = parts[0]
        match op:
            case Op.NAMED | Op.NEG | Op.DIV | Op.SUM:
                return rows, cols
            case Op.TRANSPOSE:
                return cols, rows
            case Op.MUL if any(arg.is_scalar for arg in operands):
                return parts[operands[0].is_scalar]
            case Op.MUL:
                self._join(cols, _dual(parts[1][0]))
                return rows, parts[1][1]
            case Op.ADD | Op.EQ | Op.NE | Op.SUCCEQ | Op.SUCC | Op.PRECEQ | Op.PREC:
                for other in parts[1:]:
                    self._join(rows, other[0])
                    self._join(cols, other[1])
                return rows, cols
            case Op.POWER if term.args[1] in (build.number(-1), build.neg(ONE)):
                return _dual(cols), _dual(rows)
            case Op.POWER | Op.PRODUCT | Op.TRACE:
                self._join(rows, _dual(cols))
                return (_FIXED, _FIXED) if op is Op.TRACE else (rows, cols)
            case Op.NORM:
                self._euclidean += [rows, cols]
            case _ if op is not Op.DET:
                for axis in sum(parts, ()):
                    self._join(axis, _FIXED)
        return _FIXED, _FIXED

    def turn(self, draft: Draft, rng: Random) -> Draft:
        """The same point in random bases."""
        euclidean = {self._root(axis)[0] for axis in self._euclidean}
        bases: dict[tuple[int, int], tuple[Value, Value]] = {}

        def basis(axis: Axis, order: int) -> Value:
            space, dual = self._root(axis)
            if space == _FIXED[0]:
                return identity(order)
            if (space, order) not in bases:
                new = orthogonal(order, rng, min(order - 1, 3)) if space in euclidean else unimodular(order, rng)
                bases[space, order] = new, new.inv().transpose()
            return bases[space, order][dual]

        values: dict[Member, Value] = {}
        for member in draft.rational_members(self._names):
            if shape := draft.shape(member):
                rows, cols = map(basis, self._names[member[0]], shape)
                values[member] = rows * draft.values[member] * cols.transpose()
        return draft.changed(values) if draft.allows(values) else draft
