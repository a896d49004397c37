"""Points of a context, as numpy values."""

from fractions import Fraction
from typing import Any

import numpy as np

from ..arithmetic import is_rational
from ..budget import Budget
from ..exact import Evaluator, Matrix, Member, Value
from ..refute import Example
from ..terms import ONE, Kind, Term


def as_numpy(value: Value, term: Term, exact: bool = False) -> Any:
    """The value of a term: a number, a 1-D array for a column, or a 2-D array."""

    def number(item: Value) -> Fraction | float:
        return Fraction(int(item.p), int(item.q)) if exact and is_rational(item) else float(item)

    if term.is_scalar:
        return number(value)
    rows = value.tolist() if isinstance(value, Matrix) else [[value]]
    array = np.array([[number(item) for item in row] for row in rows], dtype=object if exact else float)
    return array[:, 0] if term.shape[1] is ONE else array


def values_at(example: Example, exact: bool = False) -> dict[Member, Any]:
    """The value of each declared name and member of a family. Counts are integers."""
    found = {}
    for member, value in Evaluator(example.point, example.context, Budget()).values.items():
        declaration = example.context.declarations[member[0]]
        found[member] = int(value) if declaration.kind is Kind.COUNT else as_numpy(value, declaration.symbol, exact)
    return found
