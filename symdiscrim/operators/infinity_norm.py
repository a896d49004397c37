"""The ∞-norm: the largest sum of the absolute values in a row."""

from __future__ import annotations

from flint import fmpq

from .. import arithmetic as ar
from ..terms.build import transpose
from .largest import maximum
from .one_norm import ONE_NORM
from .record import (
    Operator,
)

INFINITY_NORM = Operator(
    "infinity_norm",
    r"\lVert # \rVert_\infty",
    value=lambda budget, a: maximum([sum(map(abs, row), fmpq(0)) for row in ar.as_matrix(a).tolist()]),
    definition=lambda a: ONE_NORM(transpose(a)),
)
