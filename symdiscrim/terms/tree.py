"""The one immutable tree that holds expressions and statements.

Nodes are interned, so equal terms are the same object. Make them with `build`, which checks shapes.
"""

from __future__ import annotations

import threading
from collections.abc import Iterator
from enum import StrEnum, auto
from fractions import Fraction
from typing import Any
from weakref import WeakValueDictionary


class Op(StrEnum):
    """Each comment gives the node's `args`, then its `data`."""

    NUMBER = auto()  # (); a Fraction
    PI = auto()  # ()
    INDEX = auto()  # (); its name. An integer, bound by a sum or product, or else free
    SYMBOL = auto()  # (rows, cols, *indices); its name, with a # for each index
    NAMED = auto()  # (body, *shown); a label, with a # for each shown term. Means its body
    DECIMAL = auto()  # (number,); the figure as printed, such as "9.50" or "9.5%". Means its number
    IDENTITY = auto()  # (size,)
    ZEROS = auto()  # (rows, cols)
    ONES = auto()  # (size,)
    UNIT = auto()  # (size, position). The standard basis column, counted from 1
    ADD = auto()  # (a, b, ...)
    NEG = auto()  # (a,)
    MUL = auto()  # (a, b). A matrix product, unless one of them is a scalar
    DIV = auto()  # (a, scalar)
    TRANSPOSE = auto()  # (a,)
    POWER = auto()  # (base, exponent). Inverses and roots too
    TRACE = auto()  # (a,)
    DET = auto()  # (a,)
    ABS = auto()  # (scalar,)
    NORM = auto()  # (a,). Euclidean or Frobenius
    LOG = auto()  # (scalar,)
    EXP = auto()  # (scalar,)
    SUM = auto()  # (index, low, high, body). Zero when high < low
    PRODUCT = auto()  # (index, low, high, body). From left to right; the identity when high < low
    BLOCK = auto()  # the entries, row by row; the number of block columns
    DERIVATIVE = auto()  # (body, variable, at). The variable is bound in the body, and then takes the value `at`
    EXPECT = auto()  # (a,)
    COV = auto()  # (column, column). E[(a - E a)(b - E b)^T]

    EQ = auto()  # (a, b), as for all down to PREC
    NE = auto()  # some entry differs
    LE = auto()
    LT = auto()
    GE = auto()
    GT = auto()
    SUCCEQ = auto()  # a - b is symmetric and positive semidefinite
    SUCC = auto()  # a - b is symmetric and positive definite
    PRECEQ = auto()
    PREC = auto()
    PROPTO = auto()  # (a, b) or (a, b, variable or index that the ratio is free of)
    APPROX = auto()  # (scalar, decimal). They differ by at most half a unit of the last printed digit
    MAX = auto()  # (body, value, variable, *constraints). The body never passes the value, and reaches it
    MIN = auto()
    AND = auto()  # (statement, ...)
    OR = auto()
    NOT = auto()
    IMPLIES = auto()  # (statement, statement)
    IFF = auto()


STATEMENTS = frozenset(list(Op)[list(Op).index(Op.EQ) :])
MAX_DEPTH = 200


class ShapeError(ValueError):
    """The operands do not fit together."""


class Term:
    """A node. `shape` is a pair of sizes, which are scalar terms themselves; a scalar or statement is 1 × 1."""

    __slots__ = ("__weakref__", "_shape", "args", "data", "depth", "free_indices", "op")
    op: Op
    args: tuple[Term, ...]
    data: Any
    depth: int
    free_indices: frozenset[Term]
    _shape: Shape | None

    @property
    def shape(self) -> Shape:
        return self._shape or SCALAR

    @property
    def is_scalar(self) -> bool:
        return self._shape is None

    @property
    def is_statement(self) -> bool:
        return self.op in STATEMENTS

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("terms are immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        return node, (self.op, self.args, self.data, self._shape)

    def __repr__(self) -> str:
        if self.op is Op.SYMBOL:
            return fill(self.data, [repr(index) for index in self.args[2:]])
        if self.op in (Op.NUMBER, Op.INDEX):
            return str(self.data)
        return f"{self.op}({', '.join(map(repr, self.args))})"

    def walk(self) -> Iterator[Term]:
        """Each distinct subterm once, parents first and from left to right."""
        seen: set[Term] = set()
        stack = [self]
        while stack:
            term = stack.pop()
            if term not in seen:
                seen.add(term)
                yield term
                stack.extend(reversed(term.args))


Shape = tuple[Term, Term]

_interned: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()
_lock = threading.RLock()
_NO_INDICES: frozenset[Term] = frozenset()


def node(op: Op, args: tuple[Term, ...] = (), data: Any = None, shape: Shape | None = None) -> Term:
    """The interned node. Only `build` calls this."""
    key = (op, args, data)
    term = _interned.get(key)
    if term is not None:
        return term
    depth = 1 + max([arg.depth for arg in args], default=0)
    if depth > MAX_DEPTH:
        raise ShapeError(f"the formula is nested more than {MAX_DEPTH} levels deep")
    term = object.__new__(Term)
    if op is Op.INDEX:
        free = frozenset([term])
    elif op is Op.SUM or op is Op.PRODUCT:
        free = args[1].free_indices | args[2].free_indices | (args[3].free_indices - {args[0]})
    else:
        free = _NO_INDICES.union(*[arg.free_indices for arg in args])
    put = object.__setattr__
    put(term, "op", op)
    put(term, "args", args)
    put(term, "data", data)
    put(term, "depth", depth)
    put(term, "free_indices", free)
    put(term, "_shape", None if shape is None or shape == SCALAR else shape)
    with _lock:
        return _interned.setdefault(key, term)


def fill(template: str, parts: list[str]) -> str:
    """A name or label with its # marks replaced in turn."""
    pieces = template.split("#")
    return "".join(piece + part for piece, part in zip(pieces, [*parts, ""], strict=True))


ONE = node(Op.NUMBER, data=Fraction(1))
ZERO = node(Op.NUMBER, data=Fraction(0))
SCALAR: Shape = (ONE, ONE)
