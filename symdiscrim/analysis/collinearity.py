"""Variables that the others nearly explain. The rule still exists, but their coefficients mean little one by one."""

from __future__ import annotations

from typing import Any

import numpy as np

from symdiscrim.evaluate import Arithmetic
from symdiscrim.evaluate.factors import Factor
from symdiscrim.formulas import canonical

_SEVERE = 100  # a variance inflation factor that calls for a note
_INVOLVED = 10  # and one that is then named in it
_MOST_NAMED = 12


def variance_inflation(covariance: Factor, arithmetic: Arithmetic) -> np.ndarray:
    spreads = covariance.spreads
    axes = np.eye(len(spreads), dtype=int)
    return arithmetic.run(canonical.variance_inflation, a=axes, C=covariance.in_units(spreads))


def notes(inflation: Any, variables: list[str], where: str) -> list[str]:
    """One note or none."""
    factors = np.asarray(inflation, dtype=float)
    if factors.max() <= _SEVERE:
        return []
    involved = [repr(variables[at]) for at in np.flatnonzero(factors > _INVOLVED)]
    names = ", ".join(involved[:_MOST_NAMED])
    if len(involved) > _MOST_NAMED:
        names += f" and {len(involved) - _MOST_NAMED} more"
    return [
        f"Nearly collinear {where}, with variance inflation up to {factors.max():.3g}: {names}. Their separate "
        "weights in the rule are unstable, and may rest on rounding in the data. Leave one of them out."
    ]
