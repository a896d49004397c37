"""The spectral norm: the largest singular value."""

from __future__ import annotations

from flint import fmpq

from .. import arithmetic as ar
from ..arithmetic import Value
from ..budget import Budget
from ..terms import ONE, build
from ..terms.build import mul, transpose
from .eigenvalues import kth
from .nonreal import NONREAL, real_eigenvalues
from .record import (
    Operator,
    nonneg,
    zero,
)


def _value(budget: Budget, a: Value) -> Value:
    a = ar.as_matrix(a)
    return ar.power(real_eigenvalues(budget, a * a.transpose())[0], fmpq(1, 2), budget)


SPECTRAL_NORM = Operator(
    "spectral_norm",
    r"\lVert # \rVert_2",
    value=_value,
    # Both are always true, and are needed for the definition.
    domain=lambda a: [zero(NONREAL(mul(transpose(a), a))), nonneg(kth(mul(transpose(a), a), ONE))],
    definition=lambda a: build.sqrt(kth(mul(transpose(a), a), ONE)),
)
