"""Which random vectors may be correlated. Distinct ones are not, unless an assumption speaks of them jointly."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from . import build
from .context import Context
from .substitution import symbols, unfold
from .tree import Op, Term


class Correlated(NamedTuple):
    """Two random vectors, at all values of their indices. `covariance` is Cov(x, y), if the assumption gives it.

    A vector that is paired with itself is summed over, and stands for the members of its family.
    """

    x: Term
    y: Term
    covariance: Term | None
    assumption: Term


def correlated(context: Context) -> list[Correlated]:
    found = []
    for assumption in context.assumptions:
        statement = unfold(assumption)
        if not _random(statement, context):
            continue
        if stated := _stated(statement, context):
            found.append(Correlated(*stated, assumption))
            continue
        for part, group in _groups(statement, context):
            bound = {item.args[0] for item in part.walk() if item.op in (Op.SUM, Op.PRODUCT)}
            pairs = [*combinations(group, 2), *[(x, x) for x in group if x.free_indices & bound]]
            found += [Correlated(x, y, None, assumption) for x, y in pairs]
    return found


def _random(term: Term, context: Context) -> list[Term]:
    declared = context.declarations
    return [item for item in symbols(term) if item.data in declared and context.kind(item).is_random]


def _groups(statement: Term, context: Context) -> Iterator[tuple[Term, list[Term]]]:
    """Each covariance and each product in an expectation, with its random vectors; then those outside all moments."""
    for item in statement.walk():
        if item.op is Op.COV:
            yield item, _random(item, context)
        elif item.op is Op.EXPECT:
            yield from ((part, _random(part, context)) for part in item.walk() if not _is_linear(part, context))
    outside, pending = [], [statement]
    while pending:
        item = pending.pop()
        if item.op is Op.SYMBOL:
            outside += _random(item, context)
        elif item.op not in (Op.COV, Op.EXPECT):
            pending += item.args
    yield statement, list(dict.fromkeys(outside))


def _is_linear(term: Term, context: Context) -> bool:
    """Whether the outermost operation is linear in the random vectors."""
    if term.op is Op.MUL:
        return not all(_random(factor, context) for factor in term.args)
    if term.op is Op.DIV:
        return not _random(term.args[1], context)
    return term.op in (Op.EXPECT, Op.ADD, Op.NEG, Op.TRANSPOSE, Op.TRACE, Op.SUM, Op.BLOCK)


def _stated(statement: Term, context: Context) -> tuple[Term, Term, Term] | None:
    """x, y and their covariance, from Cov(x, y) = C, Corr(x, y) = r or E[x yᵀ] = M. A family may add "if i ≠ j"."""
    condition = None
    if statement.op is Op.IMPLIES:
        condition, statement = statement.args
    if statement.op is not Op.EQ:
        return None
    for moment, value in (statement.args, statement.args[::-1]):
        pair = _random(moment, context)
        if len(pair) != 2 or _random(value, context):
            continue
        x, y = pair
        if condition and not _says_distinct(condition, x, y):
            continue
        ranges = context.index_ranges(build.cov(x, y))
        if set(context.index_ranges(statement)) != set(ranges) or statement.free_indices - {r.value for r in ranges}:
            continue
        if covariance := _solved(moment, value, x, y, context):
            return x, y, covariance
    return None


def _says_distinct(condition: Term, x: Term, y: Term) -> bool:
    return x.data == y.data and condition.op is Op.NE and set(condition.args) == {*x.args[2:], *y.args[2:]}


def _solved(moment: Term, value: Term, x: Term, y: Term, context: Context) -> Term | None:
    (x_mean, x_variance), (y_mean, y_variance) = (context.declarations[z.data].moments_at(z) for z in (x, y))
    if moment is build.cov(x, y):
        return value
    if moment is build.expect(build.mul(x, build.transpose(y))):
        return build.sub(value, build.mul(x_mean, build.transpose(y_mean)))
    if not (x.is_scalar and y.is_scalar):
        return None
    if moment is build.expect(build.mul(x, y)):
        return build.sub(value, build.mul(x_mean, y_mean))
    if moment is build.div(build.cov(x, y), build.sqrt(build.mul(build.cov(x, x), build.cov(y, y)))):
        return build.mul(value, build.sqrt(build.mul(x_variance, y_variance)))
    return None
