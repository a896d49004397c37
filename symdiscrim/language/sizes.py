"""Sizes that I, 0 and a column of ones take from their use."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from ..terms import ONE, ZERO, Op, ShapeError, Term, build, rewrite

ROWS, COLUMNS = 0, 1


def is_unknown(size: Term) -> bool:
    return size.op is Op.SYMBOL and size.data.startswith("?")


def _parts(size: Term) -> tuple[Term, ...]:
    return size.args if size.op is Op.ADD else (size,)


def _factors(size: Term) -> list[Term]:
    return [factor for arg in size.args for factor in _factors(arg)] if size.op is Op.MUL else [size]


def _partition(term: Term, axis: int) -> list[Term]:
    """The sizes of the blocks along one axis, as far as they show."""
    match term.op:
        case Op.BLOCK:
            rows = build.block_rows(term)
            return [entry.shape[axis] for entry in (rows[0] if axis == COLUMNS else [row[0] for row in rows])]
        case Op.TRANSPOSE:
            return _partition(term.args[0], 1 - axis)
        case Op.NAMED | Op.NEG | Op.POWER | Op.DIV | Op.ADD:
            return _partition(term.args[0], axis)
        case Op.MUL:
            return _partition(term.args[1 - axis if term.args[axis].is_scalar else axis], axis)
    return [term.shape[axis]]


def _is_zero(term: Term) -> bool:
    return term is ZERO or (term.op is Op.BLOCK and all(entry is ZERO for entry in term.args))


def _zero_like(zero: Term, model: Term) -> Term:
    """A 0 of any shape, or a block of them with as many rows and columns as the model has blocks."""
    layout = tuple(build.number(len(_partition(model, axis))) for axis in (ROWS, COLUMNS))
    return build.zeros(*model.shape) if zero is ZERO or (zero.shape == layout != model.shape) else zero


class Sizes:
    """Unknown sizes and what has been learnt of them. The methods make operands fit where unknowns allow it."""

    def __init__(self) -> None:
        self.count = 0
        self.values: dict[Term, Term] = {}
        self._long: set[Term] = set()

    def unknown(self, is_long: bool = False) -> Term:
        """One that `is_long` belongs to a vector or matrix, and is never found to be 1."""
        self.count += 1
        size = build.symbol(f"?{self.count}")
        self._long.update([size] if is_long else [])
        return size

    def resolve(self, term: Term) -> Term:
        if not self.values:
            return term
        return rewrite(term, lambda item: self.resolve(self.values[item]) if item in self.values else item)

    def current(self, term: Term) -> Term:
        """The term with its own shape brought up to date."""
        stale = self.values and any(part in self.values for size in term.shape for part in size.walk())
        return self.resolve(term) if stale else term

    def equate(self, a: Term, b: Term) -> None:
        if a is b or not self.count:
            return
        left, right = (Counter(_parts(build.size(*map(self.resolve, _parts(size))))) for size in (a, b))
        if left.total() == right.total() == 1 and Op.MUL in {size.op for size in (*left, *right)}:
            return self._equate_factors(*[Counter(_factors(next(iter(side)))) for side in (left, right)])
        for mine, theirs in ((left - right, right - left), (right - left, left - right)):
            if not mine or not theirs or not all(map(is_unknown, mine)):
                continue
            if list(theirs.elements()) == [ONE] and not self._long.isdisjoint(mine):
                return
            if mine.total() == 1:
                self._long.update(theirs if not self._long.isdisjoint(mine) else [])
                self.values[next(iter(mine))] = build.size(*theirs.elements())
                return
            if len(theirs) == 1 and mine.total() == theirs.total():
                self.values.update(dict.fromkeys(mine, next(iter(theirs))))
                return

    def _equate_factors(self, left: Counter[Term], right: Counter[Term]) -> None:
        for mine, theirs in ((left - right, right - left), (right - left, left - right)):
            if mine.total() == 1 and theirs and is_unknown(unknown := next(iter(mine))):
                self.values[unknown] = build.size(build.mul(*theirs.elements()))
                return

    def align(self, a: Term, a_axis: int, b: Term, b_axis: int) -> None:
        if not self.count:
            return
        left, right = _partition(a, a_axis), _partition(b, b_axis)
        if len(left) == len(right) > 1:
            for one, other in zip(left, right, strict=True):
                self.equate(one, other)
        self.equate(a.shape[a_axis], b.shape[b_axis])

    def alike(self, terms: Sequence[Term]) -> list[Term]:
        """Operands of a sum or relation, which have one shape."""
        if not self.count and not any(map(_is_zero, terms)):
            return list(terms)
        model = next((term for term in terms if not _is_zero(term)), terms[0])
        for term in terms:
            if not _is_zero(term):
                self.align(model, ROWS, term, ROWS)
                self.align(model, COLUMNS, term, COLUMNS)
        return [self.current(_zero_like(term, model) if _is_zero(term) else term) for term in terms]

    def square(self, term: Term) -> Term:
        self.align(term, ROWS, term, COLUMNS)
        return self.current(term)

    def _fitted(self, left: Term, right: Term) -> tuple[Term, Term]:
        left, right = self.current(left), self.current(right)
        if not (left.is_scalar or right.is_scalar or ONE in (left.shape[COLUMNS], right.shape[ROWS])):
            self.align(left, COLUMNS, right, ROWS)
        return self.current(left), self.current(right)

    def product(self, factors: Sequence[Term]) -> Term:
        """The product from the left, where a run such as d^T w that is 1 × 1 counts as a scalar."""
        runs = [factors[0]]
        failure = None
        for factor in factors[1:]:
            last, factor = self._fitted(runs[-1], factor) if self.count else (runs[-1], factor)
            try:
                runs[-1] = build.mul(last, factor)
            except ShapeError as error:
                if factor.shape[ROWS] is not ONE:
                    raise failure or error from None
                failure = failure or error
                runs.append(factor)
            if len(runs) > 1 and runs[-1].is_scalar:
                scalar = runs.pop()
                runs[-1] = build.mul(runs[-1], scalar)
                failure = failure if len(runs) > 1 else None
        if failure:
            raise failure
        return runs[0]

    def block(self, rows: Sequence[Sequence[Term]]) -> Term:
        if any(entry is not ZERO and not entry.is_scalar for row in rows for entry in row):
            rows = [[build.zeros(self.unknown(), self.unknown()) if e is ZERO else e for e in row] for row in rows]
        for row in rows:
            for entry, top in zip(row, rows[0], strict=False):
                self.equate(entry.shape[ROWS], row[0].shape[ROWS])
                self.equate(entry.shape[COLUMNS], top.shape[COLUMNS])
        return build.block([[self.current(entry) for entry in row] for row in rows])
