"""Property tests for implementations of discriminant analysis, and for formulas.

Every name loads on first use, because pytest imports this package for its plugin in every run.
"""

from importlib import import_module
from typing import Any

_HOMES = {
    "Classifier": "adapter",
    "LAWS": "laws",
    "Report": "report",
    "assert_implements": "implements",
    "assert_proved": "claims",
    "audit": "runner",
    "check_law": "runner",
    "for_every_law": "decorator",
}

__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    value = globals()[name] = getattr(import_module(f".{_HOMES[name]}", __name__), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
