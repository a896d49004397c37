"""Discriminant analysis of data. It validates them and feeds them to compiled formulas, and has none of its own.

Every name loads on first use, so that `DataError` costs no import of numpy or SymPy.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import DataError

if TYPE_CHECKING:
    from .fit import Fit
    from .linear import LinearFit, lda
    from .quadratic import QuadraticFit, qda
    from .selection import stepwise
    from .significance import bartlett, box_m, hotelling, manova, univariate

__all__ = [
    "DataError",
    "Fit",
    "LinearFit",
    "QuadraticFit",
    "bartlett",
    "box_m",
    "hotelling",
    "lda",
    "manova",
    "qda",
    "stepwise",
    "univariate",
]

_HOMES = {
    "Fit": "fit",
    "LinearFit": "linear",
    "lda": "linear",
    "QuadraticFit": "quadratic",
    "qda": "quadratic",
    "stepwise": "selection",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOMES.get(name, 'significance')}", __name__), name)
