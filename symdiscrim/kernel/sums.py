"""Normal forms of sums and products over a range. Whatever is free of the index moves outside."""

from __future__ import annotations

from itertools import count
from typing import TYPE_CHECKING

from ..terms import ONE, SCALAR, Op, Term, build, substitute
from . import functions
from .field import UNITY, Monomial, Ratio, constant
from .words import Form, Rejected, Word, monomial, scalar

if TYPE_CHECKING:
    from .normal import Algebra

MAX_WRITTEN_OUT = 16


def written_out(algebra: Algebra, low: Term, high: Term) -> list[Term] | None:
    """The values in a range that is short enough to be taken term by term."""
    first = algebra.value(low)
    length = (algebra.value(high) - first).value
    if length is None or length >= MAX_WRITTEN_OUT:
        return None
    return [algebra.field.term(first + constant(k)) for k in range(int(length) + 1)]


def over_range(algebra: Algebra, term: Term) -> Form:
    index, low, high, body = term.args
    first, last = algebra.value(low), algebra.value(high)
    if not (algebra.is_whole(first) and algebra.is_whole(last)):
        raise Rejected("the limits of a range must be whole numbers")
    if (values := written_out(algebra, low, high)) is not None:
        parts = [algebra.normal(substitute(body, {index: value})) for value in values]
        if term.op is Op.SUM:
            return algebra.total(term.shape, parts)
        return algebra.times(algebra.identity(term.shape[0]), *parts)
    span = _Range(algebra, index, algebra.field.term(first), algebra.field.term(last))
    return span.sum(algebra.normal(body)) if term.op is Op.SUM else span.product(algebra.normal(body))


class _Range:
    def __init__(self, algebra: Algebra, index: Term, low: Term, high: Term) -> None:
        self.algebra, self.index, self.low, self.high = algebra, index, low, high

    def varies(self, term: Term) -> bool:
        return self.index in term.free_indices

    def length(self) -> Ratio:
        if self.algebra.nonempty(self.low, build.add(self.high, ONE)):
            return self.algebra.value(self.high) - self.algebra.value(self.low) + UNITY
        return self.algebra.atom(build.summation(build.index("#0"), self.low, self.high, ONE))

    def bind(self, op: Op, body: Form) -> Form:
        """The letter or atom for a body that cannot be split. Its index is named by the height of its nesting."""
        algebra = self.algebra
        term = algebra.term(body)
        if op is Op.SUM and self.low is ONE and self.high in body.shape:
            unit, ones = build.unit(self.high, self.index), build.ones(self.high)
            row = build.transpose(unit)
            totals = {unit: ones, row: build.transpose(ones), build.mul(unit, row): build.identity(self.high)}
            if term in totals:
                return algebra.normal(totals[term])
        taken = {item for item in term.walk() if item.op is Op.INDEX} - {self.index}
        index = next(name for k in count(1) if (name := build.index(f"#{k}")) not in taken)
        body = algebra.normal(substitute(term, {self.index: index}))
        term = build.make(op, [index, self.low, self.high, algebra.term(body)])
        if body.shape == SCALAR:
            return scalar(algebra.atom(term))
        mirror = build.make(op, [index, self.low, self.high, algebra.term(algebra.transpose(body))])
        if op is Op.SUM and mirror is not term and mirror in algebra.rank:
            return algebra.spread(algebra.flipped[mirror])
        return algebra.spread(algebra.letter(term, op is Op.SUM and mirror is term))

    def sum(self, body: Form) -> Form:
        parts = [
            self._sum_monomial(weight, below, word, body).scaled(c)
            for word, coefficient in body.terms.items()
            for (weight, below), c in functions.fractions(self.algebra, coefficient, self.varies)
        ]
        return self.algebra.total(body.shape, parts)

    def _trim(self, word: Word) -> tuple[Word, Word, Word]:
        places = [k for k, letter in enumerate(word) if self.varies(letter)]
        return word[: places[0]], word[places[0] : places[-1] + 1], word[places[-1] + 1 :]

    def _open(self, atom: Term) -> tuple[Word, Word] | None:
        """A trace as tr(run · rest), where just the letters of the run vary."""
        word = self.algebra.closed.get(atom, ())
        starts = [k for k, letter in enumerate(word) if self.varies(letter) and not self.varies(word[k - 1])]
        return self._trim(word[starts[0] :] + word[: starts[0]])[1:] if len(starts) == 1 else None

    def _column(self, run: Word, rest: Word) -> tuple[Form, Form] | None:
        """Columns u and a with tr(run · rest) = uᵀa."""
        if run[0].shape[0] is ONE:
            return monomial(self.algebra.flip(run)), monomial(rest)
        return (monomial(run), monomial(self.algebra.flip(rest))) if run[-1].shape[1] is ONE else None

    def _sum_monomial(self, weight: Monomial, below: Ratio, word: Word, body: Form) -> Form:
        """Traces are opened where that leaves one matrix under the sum: Σ (aᵀx)(xᵀb) is aᵀ(Σ xxᵀ)b."""
        algebra = self.algebra
        whole = algebra.field.product(weight) / below
        opened = [parts for atom, k in weight if (parts := self._open(atom)) for _ in range(k)]
        shut = algebra.field.product([pair for pair in weight if not self._open(pair[0])]) / below
        columns = [column for parts in opened if (column := self._column(*parts))]

        def total(*factors: Form) -> Form:
            return self.bind(Op.SUM, algebra.times(*factors).scaled(shut))

        if any(map(self.varies, word)):
            before, run, after = self._trim(word)
            middle, inner = None, monomial(run)
            if len(opened) == len(columns) == 1 and all(map(self.varies, run)) and ONE in inner.shape:
                u, a = columns[0]
                if inner.shape[1] is ONE:
                    middle = algebra.times(total(inner, algebra.transpose(u)), a)
                else:
                    middle = algebra.times(algebra.transpose(a), total(u, inner))
            middle = middle or self.bind(Op.SUM, inner.scaled(whole))
            return algebra.times(*[monomial(before)] if before else [], middle, *[monomial(after)] if after else [])
        if len(opened) == 1:
            value = algebra.trace(algebra.times(total(monomial(opened[0][0])), monomial(opened[0][1])))
        elif len(opened) == len(columns) == 2:
            (u, a), (v, b) = columns
            value = algebra.times(algebra.transpose(a), total(u, algebra.transpose(v)), b).scalar
        else:
            value = self.length() if whole == UNITY else self.bind(Op.SUM, scalar(whole)).scalar
        return Form(body.shape, {word: UNITY}).scaled(value)

    def product(self, body: Form) -> Form:
        algebra = self.algebra
        if body.shape != SCALAR or not body.terms:
            return self.bind(Op.PRODUCT, body)
        fixed, result = body.scalar, UNITY
        for factor, k in algebra.field.all_factors(body.scalar):
            if any(map(self.varies, algebra.field.atoms(factor))):
                fixed /= Ratio(factor) ** k
                atom = algebra.field.lone(factor)
                if atom and atom.op is Op.EXP:
                    result *= functions.exp(algebra, self.sum(algebra.normal(atom.args[0])).scalar) ** k
                else:
                    result *= self.bind(Op.PRODUCT, scalar(Ratio(factor))).scalar ** k
        return scalar(result * functions.power(algebra, fixed, self.length()))
