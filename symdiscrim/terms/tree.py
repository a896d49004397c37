"""The one immutable tree that holds expressions and statements.

Nodes are interned, so equal terms are the same object. Make them with `build`, which checks shapes.
"""

from __future__ import annotations

import threading
from collections.abc import Callable, Iterator
from enum import StrEnum, auto
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeVar, cast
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
    APPLY = auto()  # its arguments; the record of an operator
    SUM = auto()  # (index, low, high, body). Zero when high < low
    PRODUCT = auto()  # (index, low, high, body). From left to right; the identity when high < low
    BLOCK = auto()  # the entries, row by row; the number of block columns
    DERIVATIVE = auto()  # (body, variable, at). The variable is bound in the body, and then takes the value `at`
    INTEGRAL = auto()  # (body, variable). Over all the variable's space; it is bound in the body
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


_Function = TypeVar("_Function", bound=Callable[..., Any])


def remembered(function: _Function) -> _Function:
    """Keep the latest results of a function of terms alone. Terms are interned, so looking one up is cheap."""
    return cast(_Function, lru_cache(maxsize=2048)(function))


class _Fields:
    """A node while it can still be written to."""

    __slots__ = (
        "__weakref__",
        "args",
        "data",
        "depth",
        "free_indices",
        "is_scalar",
        "is_statement",
        "op",
        "ops",
        "shape",
    )
    op: Op
    args: tuple[Term, ...]
    data: Any
    depth: int
    ops: frozenset[Op]  # of all its subterms
    free_indices: frozenset[Term]
    shape: Shape
    is_scalar: bool
    is_statement: bool


class Term(_Fields):
    """A node. `shape` is a pair of sizes, which are scalar terms themselves; a scalar or statement is 1 × 1."""

    __slots__ = ()

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("terms are immutable")

    def __reduce__(self) -> tuple[Any, ...]:
        return node, (self.op, self.args, self.data, None if self.is_scalar else self.shape)

    def __repr__(self) -> str:
        if self.op is Op.SYMBOL:
            return fill(self.data, [repr(index) for index in self.args[2:]])
        if self.op in (Op.NUMBER, Op.INDEX):
            return str(self.data)
        return f"{self.data if self.op is Op.APPLY else self.op}({', '.join(map(repr, self.args))})"

    def has(self, *ops: Op) -> bool:
        """Whether some subterm is made by one of these."""
        return not self.ops.isdisjoint(ops)

    def walk(self) -> Iterator[Term]:
        """Each distinct subterm once, parents first and from left to right."""
        return iter(_subterms(self))


@remembered
def _subterms(root: Term) -> tuple[Term, ...]:
    seen: dict[Term, None] = {}
    stack = [root]
    while stack:
        term = stack.pop()
        if term not in seen:
            seen[term] = None
            stack += term.args[::-1]
    return tuple(seen)


Shape = tuple[Term, Term]

_interned: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()
_lock = threading.RLock()
_NO_INDICES: frozenset[Term] = frozenset()
_BINDERS = (Op.SUM, Op.PRODUCT)
_ALONE = {op: frozenset([op]) for op in Op}


def node(op: Op, args: tuple[Term, ...] = (), data: Any = None, shape: Shape | None = None) -> Term:
    """The interned node. Only `build` calls this."""
    key = (op, args, data)
    term = _interned.get(key)
    if term is not None:
        return term
    depth, free, ops = 0, _NO_INDICES, _ALONE[op]
    for arg in args:
        ops = arg.ops if ops <= arg.ops else ops | arg.ops
        if arg.depth > depth:
            depth = arg.depth
        if arg.free_indices:
            free |= arg.free_indices
    if depth >= MAX_DEPTH:
        raise ShapeError(f"the formula is nested more than {MAX_DEPTH} levels deep")
    new: Any = _Fields()
    if op in _BINDERS:
        free = args[1].free_indices | args[2].free_indices | (args[3].free_indices - {args[0]})
    elif not args and op is Op.INDEX:
        free = frozenset([new])
    new.op, new.args, new.data, new.depth, new.free_indices = op, args, data, depth + 1, free
    new.ops, new.shape = ops, shape or SCALAR
    new.is_scalar, new.is_statement = new.shape == SCALAR, op in STATEMENTS
    new.__class__ = Term
    with _lock:
        return _interned.setdefault(key, new)


def fill(template: str, parts: list[str]) -> str:
    """A name or label with its # marks replaced in turn."""
    pieces = template.split("#")
    return "".join(piece + part for piece, part in zip(pieces, [*parts, ""], strict=True))


SCALAR: Shape = cast(Shape, ())  # until there is a ONE, whose shape is made of itself
ONE = node(Op.NUMBER, data=Fraction(1))
SCALAR = (ONE, ONE)
object.__setattr__(ONE, "shape", SCALAR)
ZERO = node(Op.NUMBER, data=Fraction(0))
