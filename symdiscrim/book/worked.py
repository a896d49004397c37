"""Worked examples: the lines of a derivation, with a table's numbers put in."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from decimal import Decimal
from fractions import Fraction
from functools import cached_property
from typing import Any

from flint import arb, fmpq

from ..analysis import DataError, lda
from ..arithmetic import as_matrix
from ..balls import precision
from ..budget import Budget
from ..exact import Evaluator, Matrix, Member, Point, TooLarge, Undefined, Unknown, Value
from ..exact.statements import holds
from ..language import NotationError, read_name, to_latex
from ..terms import Context, Declaration, Kind, Op, Term, build, substitute, with_args
from . import wording
from .authoring import Theorem
from .house import Printer
from .page import Block, Chain, Emphasis, Link, Paragraph
from .reading import Derivation
from .table_values import TableValues

MAX_ROWS, MAX_VARIABLES = 20_000, 30
_BITS = 320
_FIGURES = 4
_SHOWN = 5  # the most rows or columns of a matrix, and terms of a sum, that are written out
_ARITHMETIC = (Op.ADD, Op.NEG, Op.MUL, Op.DIV, Op.POWER, Op.LOG, Op.EXP, Op.ABS)


class _NoExample(Exception):
    """Why a table cannot illustrate a theorem."""


class WorkedTable:
    """A labelled table, given as for `sd.lda`, whose numbers are put into derivations."""

    def __init__(self, X: Any, y: Any, name: str = "the table") -> None:
        model = lda(X, y)
        rows = model.design(X)
        if len(rows) > MAX_ROWS or rows.shape[1] > MAX_VARIABLES:
            raise DataError(f"a worked example takes at most {MAX_ROWS:,} rows and {MAX_VARIABLES} variables")
        labels = list(X[y] if isinstance(y, str) else y)
        self._groups = [
            [
                [Fraction(repr(float(item))) for item in row]
                for row, own in zip(rows, labels, strict=True)
                if own == label
            ]
            for label in model.classes
        ]
        groups = ", ".join(f"{label} ({len(own)} rows)" for label, own in zip(model.classes, self._groups, strict=True))
        self.description = (
            f"The examples take their numbers from {name}. Its variables are {', '.join(model.variables)}. "
            f"Its groups, in order, are {groups}. The case to be classified is the first row of the first group. "
            "The priors are the groups' shares, and a difference of means is that of the first two groups. "
            f"Figures are rounded to {_FIGURES} digits, but nothing is computed from rounded figures."
        )

    @cached_property
    def _all(self) -> TableValues:
        return TableValues(self._groups)

    @cached_property
    def _first_two(self) -> TableValues:
        return TableValues(self._groups[:2])

    def example(self, theorem: Theorem, derivation: Derivation, show: Printer) -> list[Block]:
        two = "take G = 2" in theorem.setting.lines and len(self._groups) > 2
        try:
            with precision(_BITS):
                at = _evaluator(theorem, derivation, show.context, self._first_two if two else self._all)
                blocks = list(_example(derivation, show, at))
        except _NoExample as reason:
            return [Paragraph((Emphasis("No example:"), f" {reason}."))]
        except (Undefined, Unknown, TooLarge):
            return [Paragraph((Emphasis("No example:"), " a line has no value for this table."))]
        return [Paragraph((Emphasis("Example."), " For the first two groups," if two else " Here")), *blocks]


def _evaluator(theorem: Theorem, derivation: Derivation, context: Context, table: TableValues) -> Evaluator:
    """Gives each name the value that the theorem's `example` says, or else that of the table's name like it."""
    sources = {read_name(name): expression for name, expression in theorem.setting.example.items()}
    terms = [derivation.statement, *[link.statement for link in derivation.links]]
    free = sorted(
        {index for term in terms for index in term.free_indices}, key=lambda item: (item.data != "g", item.data)
    )
    indices = {index: 1 + (index.data != "i" and place > 0) for place, index in enumerate(free)}
    indices |= {index: int(sources[read_name(index.data)]) for index in free if read_name(index.data) in sources}
    at = Evaluator(Point(indices=indices), context, Budget())

    def bind(item: Declaration) -> None:
        name = to_latex(item.symbol)
        for where in at.instances(item.symbol.free_indices, item.ranges, {}):
            try:
                value = as_matrix(table.value(sources.get(read_name(name), name), dict(where)))
            except NotationError:
                raise _NoExample("the table gives no value to one of its symbols") from None
            _bind_sizes(at.values, item.symbol, value)
            at.values[at.member(item.symbol, where)] = value[0, 0] if item.symbol.is_scalar else value

    # A matrix tells its sizes, and a family needs those of its range.
    for item in sorted(
        context.declarations.values(), key=lambda item: (bool(item.ranges), item.kind is Kind.COUNT and not item.ranges)
    ):
        if (item.name, ()) not in at.values:
            bind(item)
    for assumption in context.assumptions:
        for where in at.instances(assumption.free_indices, context.index_ranges(assumption), {}):
            if holds(assumption, at, where) is False:
                raise _NoExample("this table does not satisfy the hypotheses")
    return at


def _bind_sizes(values: dict[Member, Value], symbol: Term, value: Value) -> None:
    for size, length in zip(symbol.shape, (value.nrows(), value.ncols()), strict=True):
        known = values.setdefault((size.data, ()), fmpq(length)) if size.op is Op.SYMBOL else size.data or length
        if int(known) != length:
            raise _NoExample("its symbols do not have the shapes of the table's")


def _example(derivation: Derivation, show: Printer, at: Evaluator) -> Iterator[Block]:
    numbers = _Numbers(at)
    given = [f"{show(index)} = {number}" for index, number in at.point.indices.items()]
    for item in show.context.declarations.values():
        members = list(at.instances(item.symbol.free_indices, item.ranges, {}))
        for where in members if len(members) <= _SHOWN else []:
            member = substitute(item.symbol, {index: build.number(number) for index, number in where.items()})
            given.append(f"{show(member)} = {to_latex(numbers.value(member))}")
    for definition in show.context.definitions.values():
        call = definition.call(definition.parameters)
        if call.free_indices <= at.point.indices.keys():
            given.append(f"{show(call)} = {to_latex(numbers.value(call))}")
    yield from wording.packed(given, skipped=True)
    yield Paragraph(("With these numbers the steps read",))
    chains = [[link.statement for link in chain] for chain in derivation.chains]
    statement = derivation.statement
    ends = [{chain[0].args[0], chain[-1].args[1]} for chain in chains]
    if statement.op not in (Op.MAX, Op.MIN, Op.AND, Op.OR, Op.NOT) and set(statement.args[:2]) not in ends:
        chains.append([statement])
    for chain in chains:
        yield numbers.chain(chain, show)


class _Numbers:
    def __init__(self, at: Evaluator) -> None:
        self._at = at

    def chain(self, links: Sequence[Term], show: Printer) -> Chain:
        first, last = links[0].args[0], links[-1].args[1]
        lines = [(r"\iff" if first.is_statement else "=", first)]
        lines += [(wording.sign(link), link.args[1]) for link in links]
        rows = [Link(sign, to_latex(self._put_in(term)), self._truth(term)) for sign, term in lines]
        if not last.is_statement:
            rows.append(Link("=", to_latex(self.value(last))))
        # A line that is one name shows only the result, which is kept for the end of its run of equations.
        bare = [not term.is_statement and self._put_in(term) is self.value(term) for _, term in lines] + [False]
        kept = [
            row
            for place, row in enumerate(rows)
            if not (bare[place] and row.relation == "=" and rows[place + 1].relation == "=")
            and (place == len(rows) - 1 or (row.right, "=") != (rows[place - 1].right, row.relation) or place == 0)
        ]
        if len(kept) > 1 and (kept[-1].right, kept[-1].relation) == (kept[-2].right, "="):
            kept.pop()
        return Chain(show(first), tuple(kept), skipped=True)

    def _truth(self, term: Term) -> tuple[str, ...]:
        if not term.is_statement:
            return ()
        return ("false here",) if holds(term, self._at, self._at.point.indices) is False else ("true here",)

    def _put_in(self, term: Term) -> Term:
        """The arithmetic of a line, with numbers for its names, its matrix products and its long sums."""
        if term.is_statement and term.op is not Op.PROPTO:
            return with_args(term, tuple(map(self._put_in, term.args)))
        if term.op is Op.PROPTO:
            return build.proportional(*map(self._put_in, term.args[:2]))
        if term.op in (Op.NUMBER, Op.PI):
            return term
        if term.op in (Op.SUM, Op.PRODUCT) and term.is_scalar:
            bound, low, high, body = term.args
            span = self._at.span(low, high, self._at.point.indices)
            if 0 < len(span) <= _SHOWN:
                parts = [self.value(substitute(body, {bound: build.number(number)})) for number in span]
                return (build.add if term.op is Op.SUM else build.mul)(*parts)
        of_matrices = term.op in (Op.MUL, Op.POWER) and not any(
            arg.is_scalar for arg in term.args[: 1 + (term.op is Op.MUL)]
        )
        if term.op in _ARITHMETIC and not of_matrices:
            return with_args(term, tuple(map(self._put_in, term.args)))
        return self.value(term)

    def value(self, term: Term) -> Term:
        value = self._at.value(term, self._at.point.indices)
        if not isinstance(value, Matrix):
            return _figure(value)
        table = [[to_latex(_figure(item)) for item in row[:_SHOWN]] for row in value.tolist()[:_SHOWN]]
        if value.ncols() > _SHOWN:
            table = [[*row[:-1], r"\cdots"] for row in table]
        if value.nrows() > _SHOWN:
            table[-1] = [r"\vdots"] * len(table[-1])
        latex = r"\begin{pmatrix} " + r" \\ ".join(" & ".join(row) for row in table) + r" \end{pmatrix}"
        return build.named(latex, build.zeros(*term.shape))


def _figure(value: Value) -> Term:
    if isinstance(value, fmpq) and value.q == 1 and abs(value) < 10**6:
        return build.number(int(value))
    ball = arb(value)
    if not ball.is_finite():
        raise Undefined
    if ball.contains(0):
        return build.number(0)
    rounded = Decimal(f"{Decimal(ball.mid().str(20, radius=False)):.{_FIGURES - 1}e}")
    if abs(rounded.adjusted()) > 999:
        raise _NoExample("its figures are too large or too small to print")
    return build.decimal(f"{rounded:f}" if -4 <= rounded.adjusted() < _FIGURES else f"{rounded:e}".replace("e+", "e"))
