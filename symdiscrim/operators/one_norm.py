"""The 1-norm: the largest sum of the absolute values in a column."""

from __future__ import annotations

from flint import fmpq

from .. import arithmetic as ar
from ..arithmetic import Value
from ..budget import Budget
from ..terms import ONE, Term, build, fresh_index
from ..terms.build import mul
from .largest import LARGEST, maximum
from .record import (
    Operator,
    entry,
)


def _value(budget: Budget, a: Value) -> Value:
    return maximum([sum(map(abs, column), fmpq(0)) for column in ar.as_matrix(a).transpose().tolist()])


def _definition(a: Term) -> Term:
    rows, columns = a.shape
    i, j = (fresh_index(build.index(name), a.free_indices) for name in "ij")
    if columns is ONE:
        return build.summation(i, ONE, rows, build.absolute(entry(a, i)))
    total = build.summation(i, ONE, rows, build.absolute(entry(a, i, j)))
    return LARGEST(build.summation(j, ONE, columns, mul(total, build.unit(columns, j))))


ONE_NORM = Operator("one_norm", r"\lVert # \rVert_1", value=_value, definition=_definition)
