"""Check the mathematics of discriminant analysis.

Every name loads on first use, so that checking a LaTeX claim imports neither SymPy nor numpy.
"""

from importlib import import_module
from typing import Any

__version__ = "0.1.0"

_HOMES = {
    "DataError": "analysis",
    "Status": "verdicts",
    "Verdict": "verdicts",
    "analyze": "workflow",
    "bartlett": "analysis",
    "box_m": "analysis",
    "check": "claims",
    "check_equal": "bridge",
    "hotelling": "analysis",
    "confusion": "analysis.confusion",
    "lda": "analysis",
    "manova": "analysis",
    "qda": "analysis",
    "stepwise": "analysis",
    "to_sympy": "bridge",
    "univariate": "analysis",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'symdiscrim' has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f".{_HOMES[name]}", __name__), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
