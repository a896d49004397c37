"""Linear algebra on the residuals of equations, which are known only by their values."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache

from flint import fmpq, fmpq_mat, fmpq_poly

from ..arithmetic import entries, is_rational, null_space
from ..exact import Evaluator, Member, Undefined, Value
from ..exact.curves import interpolated
from ..exact.differentials import names
from ..exact.evaluation import squared
from ..operators import OPS
from ..terms import Kind, Op, Term, build
from .draft import Condition, Draft
from .values import SYMMETRIC, unit

Direction = Mapping[Member, Value]
Goal = tuple[Condition, Value]  # the left side less the right is to have this value; None for zero
NOT_POLYNOMIAL = 99


@lru_cache(maxsize=1 << 13)
def degree(term: Term, unknowns: frozenset[str]) -> int:
    """A bound on the degree of a term, or of the sides of a relation, in all the unknowns together."""
    if unknowns.isdisjoint(names(term)):
        return 0
    if term.op is Op.SYMBOL:
        return 1
    parts = [degree(arg, unknowns) for arg in (term.args[:1] if term.op is Op.NAMED else term.args)]
    match term.op:
        case Op.MUL | Op.COV:
            return min(sum(parts), NOT_POLYNOMIAL)
        case Op.DIV if parts[1]:
            return NOT_POLYNOMIAL
        case Op.APPLY if term.data.multilinear:
            return min(sum(parts), NOT_POLYNOMIAL)
        case op if op in (*OPS, Op.POWER, Op.PRODUCT, Op.INTEGRAL):
            return NOT_POLYNOMIAL
    return max(parts)


@lru_cache(maxsize=1024)
def difference(relation: Term) -> Term:
    """The left side less the right; of their squares, if an equation has a root or norm for one side."""
    a, b = relation.args
    root = any(side.op is Op.NORM or side is build.sqrt(side.args[0]) for side in (a, b) if _may_be_root(side))
    return build.sub(squared(a), squared(b)) if root and relation.op is Op.EQ else build.sub(a, b)


def _may_be_root(term: Term) -> bool:
    return term.is_scalar and term.op in (Op.NORM, Op.POWER)


def residuals(goals: Sequence[Goal], at: Evaluator) -> list[Value]:
    found = []
    for (statement, indices), target in goals:
        value = at.value(difference(statement), indices)
        if not is_rational(value):
            raise Undefined
        found += entries(value if target is None else value - target)
    return found


def directions(member: Member, draft: Draft) -> list[Direction]:
    """A basis of the changes to one value that keep its linear structure."""
    kind, shape = draft.kind(member), draft.shape(member)
    if kind is Kind.ORTHOGONAL:
        return []
    if shape is None:
        return [{member: fmpq(1)}]
    cells = [(i, j) for i in range(shape[0]) for j in range(shape[1])]
    if kind in SYMMETRIC:
        return [{member: unit(*shape, i, j) + unit(*shape, j, i) * int(i != j)} for i, j in cells if i <= j]
    return [{member: unit(*shape, i, j)} for i, j in cells if i == j or kind is not Kind.DIAGONAL]


def stepped(draft: Draft, steps: Sequence[tuple[Direction, Value]]) -> dict[Member, Value]:
    values: dict[Member, Value] = {}
    for direction, length in steps:
        for member, change in direction.items() if length else ():
            values[member] = values.get(member, draft.values[member]) + change * length
    return values


def solutions(
    draft: Draft, goals: Sequence[Goal], basis: Sequence[Direction]
) -> Iterator[list[tuple[Direction, Value]]]:
    """Steps along the basis that solve linear equations: the fewest steps, and then the shortest."""
    start = residuals(goals, draft.at)
    if not basis:
        return
    draft.budget.spend(len(basis) * (4 + len(start) // 4))
    moved = [residuals(goals, draft.probe(stepped(draft, [(direction, 1)]))) for direction in basis]
    table = fmpq_mat([[*[column[k] - now for column in moved], -now] for k, now in enumerate(start)])
    reduced, rank = table.rref()
    rows = reduced.tolist()[:rank]
    pivots = [next(k for k, item in enumerate(row) if item) for row in rows]
    if not rows or len(basis) in pivots:
        return
    yield [(basis[pivot], row[-1]) for pivot, row in zip(pivots, rows, strict=True)]
    if rank < len(basis):
        a, b = fmpq_mat([row[:-1] for row in rows]), fmpq_mat([row[-1:] for row in rows])
        yield list(zip(basis, (a.transpose() * (a * a.transpose()).solve(b)).entries(), strict=True))


def pencil(a: Value, b: Value) -> Value:
    """The polynomial det(a + t b)."""
    return interpolated(lambda t: (a + b * t).det(), a.nrows())


def eigenpairs(draft: Draft, goal: Goal, scalar: Member, vector: Member) -> Iterator[Direction]:
    """The rational solutions of an equation (A + scalar B) vector = 0, the largest scalar first."""
    order = draft.values[vector].nrows()

    def operator(t: int) -> Value:
        probes = [draft.probe({scalar: fmpq(t), vector: unit(order, 1, k, 0)}) for k in range(order)]
        return fmpq_mat([residuals([goal], at) for at in probes]).transpose()

    a = operator(0)
    b = operator(1) - a
    polynomial = pencil(a, b) if a.nrows() == order else fmpq_poly()
    for root, _ in sorted(polynomial.roots(), reverse=True) if polynomial.degree() > 0 else ():
        column = [row[0] for row in null_space(a + b * root).tolist()]
        largest = max(column, key=abs)
        yield {scalar: root, vector: fmpq_mat(fmpq_mat(order, 1, [item / largest for item in column]).numer_denom()[0])}
