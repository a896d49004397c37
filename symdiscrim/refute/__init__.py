"""The search for counterexamples and examples. It may be wrong, since `symdiscrim.exact` checks all it reports."""

from .example import Example
from .screen import Screen, draw_point
from .search import Findings, Refuter

__all__ = ["Example", "Findings", "Refuter", "Screen", "draw_point"]
