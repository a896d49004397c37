"""Frozen, shape-checked expression trees, and the contexts that they are read in."""

from . import build
from .context import Context, Declaration, Definition, Kind, Range
from .covariances import Correlated, correlated
from .substitution import fresh_index, rewrite, substitute, symbols, unfold, with_args
from .tree import ONE, SCALAR, ZERO, Op, Shape, ShapeError, Term, fill, remembered

__all__ = [
    "ONE",
    "SCALAR",
    "ZERO",
    "Context",
    "Correlated",
    "Declaration",
    "Definition",
    "Kind",
    "Op",
    "Range",
    "Shape",
    "ShapeError",
    "Term",
    "build",
    "correlated",
    "fill",
    "fresh_index",
    "remembered",
    "rewrite",
    "substitute",
    "symbols",
    "unfold",
    "with_args",
]
