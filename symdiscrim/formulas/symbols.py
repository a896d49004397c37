"""Declaring the symbols of formulas. Each has a LaTeX name, a kind, and a keyword for passing its value."""

from __future__ import annotations

import re
from typing import Any, NamedTuple

from sympy import Integer, MatrixSymbol, Symbol, Tuple

from symdiscrim.terms import Kind

from .nodes import MatrixMember, Member, ScalarMember


class Declared(NamedTuple):
    symbol: Any
    kind: Kind
    keyword: str


DECLARED: dict[str, Declared] = {}  # by name, with a # for each index
LAST: dict[Symbol, Any] = {}  # each index runs from 1 to this


def name_of(symbol: Any) -> str:
    return symbol.template if isinstance(symbol, Member) else symbol.name


def _declare(symbol: Any, kind: str, keyword: str | None, spelling: str) -> Any:
    entry = Declared(symbol, Kind(kind), keyword or re.sub(r"[^\w]", "", spelling))
    if DECLARED.setdefault(name_of(symbol), entry) != entry:
        raise ValueError(f"{spelling} is already declared as something else")
    return symbol


def scalar(name: str, kind: str = "real", keyword: str | None = None) -> Any:
    return _declare(Symbol(name), kind, keyword, name)


def matrix(name: str, rows: Any, columns: Any, kind: str = "matrix", keyword: str | None = None) -> Any:
    return _declare(MatrixSymbol(name, rows, columns), kind, keyword, name)


def vector(name: str, length: Any, keyword: str | None = None) -> Any:
    return matrix(name, length, 1, "vector", keyword)


def index(name: str, last: Any) -> Any:
    """An index that runs from 1 to `last`."""
    LAST[Symbol(name)] = last
    return Symbol(name)


def split_indices(spelling: str) -> tuple[str, tuple[Any, ...]]:
    """The template "x_{#,#}" and the indices of "x_{gi}". A subscript that is not all indices is part of the name."""
    match = re.fullmatch(r"(.*)_(?:([a-z])|\{([a-z]+)\})", spelling)
    indices = tuple(map(Symbol, match[2] or match[3])) if match else ()
    if not match or not all(item in LAST for item in indices):
        return spelling, ()
    return f"{match[1]}_{{{','.join('#' * len(indices))}}}", indices


def family(name: str, kind: str = "real", *sizes: Any, keyword: str | None = None) -> Any:
    """The general member of a family, such as `family("m_g", "vector", p)`."""
    template, indices = split_indices(name)
    if not sizes:
        return _declare(ScalarMember(Symbol(template), Tuple(*indices)), kind, keyword, name)
    columns = Integer(1) if kind == Kind.VECTOR else sizes[-1]
    return _declare(MatrixMember(Symbol(template), Tuple(*indices), sizes[0], columns), kind, keyword, name)
