"""In a document, decimals are printed figures: each may be off by half a unit of its last digit."""

from __future__ import annotations

from fractions import Fraction

from ...budget import Budget, OutOfBudget
from ...refute import Refuter
from ...terms import Context, Op, Term, build, substitute, unfold

MAX_FIGURES = 60
_MARGIN = Fraction(101, 100)  # for what the figures' errors do together, beyond the sum of what each does alone


def figures_in(term: Term) -> list[Term]:
    return [item for item in term.walk() if item.op is Op.DECIMAL]


def _half_unit(figure: Term, approximate: bool) -> Fraction:
    """After an approximation sign, the zeros that end a whole number need not be digits."""
    zeros = len(figure.data) - len(figure.data.rstrip("0")) if approximate and figure.data.isdigit() else 0
    return build.last_digit(figure) * 10 ** min(zeros, len(figure.data) - 1) / 2


def _entries(term: Term) -> list[Term]:
    if term.is_scalar or any(size.op is not Op.NUMBER for size in term.shape):
        return [term]
    rows, cols = ([build.unit(size, build.number(at + 1)) for at in range(int(size.data))] for size in term.shape)
    return [build.mul(build.transpose(row), term, col) for row in rows for col in cols]


def is_rounded(statement: Term, context: Context, timeout: float) -> bool:
    """Whether a false equation is off by no more than the rounding of its figures allows."""
    figures = figures_in(statement)
    if statement.op not in (Op.EQ, Op.APPROX) or not figures:
        return False
    if len(figures) > MAX_FIGURES:
        return True
    sides = [unfold(side) for side in statement.args]
    size = (
        build.absolute
        if sides[0].is_scalar or sides[0].shape[0].op is sides[0].shape[1].op is Op.NUMBER
        else build.norm
    )
    shifts: list[tuple[Term, Term]] = []
    for side in sides:
        for figure in figures_in(side):
            half = _half_unit(figure, statement.op is Op.APPROX)
            up, down = (substitute(side, {figure: build.number(figure.args[0].data + step)}) for step in (half, -half))
            shifts.append((build.sub(up, side), build.sub(down, side)))
    bounds = []
    for at, gap in enumerate(_entries(build.sub(*sides))):
        slack = [_larger(*[size(_entries(shift)[at]) for shift in pair]) for pair in shifts]
        bounds.append(build.relation(Op.LE, size(gap), build.mul(build.number(_MARGIN), build.add(*slack))))
    try:
        return (
            Refuter(build.connective(Op.AND, *bounds), context, Budget(seconds=timeout)).full().counterexample is None
        )
    except OutOfBudget:
        return False


def _larger(a: Term, b: Term) -> Term:
    return build.div(build.add(a, b, build.absolute(build.sub(a, b))), build.number(2))
