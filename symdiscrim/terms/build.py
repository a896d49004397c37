"""Constructors of terms. They check shapes and never simplify, so a term says what its author wrote."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Sequence
from fractions import Fraction
from itertools import product as pairs
from typing import Any

from .tree import ONE, SCALAR, ZERO, Op, Shape, ShapeError, Term, node, remembered

PI = node(Op.PI)
MAX_SIZE_NAMES = 400


def describe(shape: Shape) -> str:
    """A shape in words, such as "a scalar" or "p × 1"."""
    if shape == SCALAR:
        return "a scalar"
    sizes = [f"({_spelled(size)})" if size.op is Op.ADD else _spelled(size) for size in shape]
    return " × ".join(sizes)


def _spelled(size: Term) -> str:
    joint = {Op.ADD: " + ", Op.MUL: " "}.get(size.op)
    return joint.join(map(_spelled, size.args)) if joint else repr(size)


def _require(holds: bool, message: str, *operands: Term) -> None:
    if not holds:
        raise ShapeError(message.format(*[describe(operand.shape) for operand in operands]))


def _value(op: Op, args: tuple[Term, ...], shape: Shape = SCALAR, data: Any = None) -> Term:
    for arg in args:
        if arg.is_statement:
            raise ShapeError("a relation stands where a value is needed")
    return node(op, args, data, shape)


@remembered
def number(value: int | Fraction) -> Term:
    return node(Op.NUMBER, data=Fraction(value))


def decimal(text: str) -> Term:
    """A figure as printed, such as "-3.540", "9.5%" or "4.294e-10"."""
    _require(bool(re.fullmatch(r"-?[0-9]{0,400}\.?[0-9]{1,400}(e[-+]?[0-9]{1,3})?%?", text)), "not a decimal figure")
    value = Fraction(text.rstrip("%")) / (100 if text.endswith("%") else 1)
    return node(Op.DECIMAL, (number(value),), text)


def last_digit(figure: Term) -> Fraction:
    """One unit of the last printed digit of a `decimal`."""
    digits, _, exponent = figure.data.rstrip("%").partition("e")
    return Fraction(10) ** (int(exponent or 0) - len(digits.partition(".")[2]) - 2 * figure.data.endswith("%"))


@remembered
def index(name: str) -> Term:
    return node(Op.INDEX, data=name)


def _monomials(part: Term) -> Counter[tuple[Term, ...]]:
    """A size multiplied out: how often each product of names occurs."""
    found: Counter[tuple[Term, ...]] = Counter()
    if part.op is Op.ADD:
        for item in part.args:
            found += _monomials(item)
    elif part.op is Op.MUL:
        for (a, j), (b, k) in pairs(*[_monomials(item).items() for item in part.args]):
            found[tuple(sorted(a + b, key=repr))] += j * k
    elif part.op is Op.NUMBER and part.data >= 1 and part.data.denominator == 1:
        found[()] = int(part.data)
    else:
        _require(part.op is Op.SYMBOL and part.is_scalar, "a size is a name or a whole number from 1 up")
        found[part,] = 1
    _require(sum(len(names) * k for names, k in found.items()) <= MAX_SIZE_NAMES, "a size has too many parts")
    return found


@remembered
def size(*parts: Term) -> Term:
    """The total of some sizes, in the one form in which sizes are compared: products of names, then a numeral."""
    _require(bool(parts), "a size is a name or a whole number from 1 up")
    found = sum(map(_monomials, parts), Counter[tuple[Term, ...]]())
    items = sorted((mul(*names) for names, k in found.items() if names for _ in range(k)), key=repr)
    items += [number(found[()])] if () in found else []
    return items[0] if len(items) == 1 else node(Op.ADD, tuple(items))


def symbol(name: str, shape: Shape = SCALAR, indices: Sequence[Term] = ()) -> Term:
    _require(name.count("#") == len(indices), "wrong number of indices")
    _require(all(item.is_scalar for item in indices), "an index must be a scalar")
    rows, cols = size(shape[0]), size(shape[1])
    return _value(Op.SYMBOL, (rows, cols, *indices), (rows, cols), name)


def named(label: str, body: Term, shown: Sequence[Term] = ()) -> Term:
    """`body`, to be printed as `label`: a defined name, or a call such as "L_{#}(#)"."""
    _require(label.count("#") == len(shown), "wrong number of arguments")
    return _value(Op.NAMED, (body, *shown), body.shape, label)


@remembered
def identity(order: Term) -> Term:
    return node(Op.IDENTITY, (size(order),), shape=(size(order), size(order)))


@remembered
def zeros(rows: Term, cols: Term) -> Term:
    shape = size(rows), size(cols)
    return ZERO if shape == SCALAR else node(Op.ZEROS, shape, shape=shape)


def ones(length: Term) -> Term:
    return node(Op.ONES, (size(length),), shape=(size(length), ONE))


def unit(length: Term, position: Term) -> Term:
    _require(position.is_scalar, "an index must be a scalar")
    return _value(Op.UNIT, (size(length), position), (size(length), ONE))


@remembered
def add(first: Term, *rest: Term) -> Term:
    for other in rest:
        _require(other.shape == first.shape, "cannot add {} and {}", first, other)
    return _value(Op.ADD, (first, *rest), first.shape) if rest else first


@remembered
def neg(a: Term) -> Term:
    return _value(Op.NEG, (a,), a.shape)


def sub(a: Term, b: Term) -> Term:
    return add(a, neg(b))


@remembered
def mul(first: Term, *rest: Term) -> Term:
    """The product, grouped from the left."""
    for other in rest:
        if first.is_scalar or other.is_scalar:
            shape = other.shape if first.is_scalar else first.shape
        else:
            _require(first.shape[1] is other.shape[0], "cannot multiply {} by {}", first, other)
            shape = first.shape[0], other.shape[1]
        first = _value(Op.MUL, (first, other), shape)
    return first


@remembered
def div(a: Term, b: Term) -> Term:
    _require(b.is_scalar, "cannot divide by {}, only by a scalar", b)
    return _value(Op.DIV, (a, b), a.shape)


@remembered
def transpose(a: Term) -> Term:
    return _value(Op.TRANSPOSE, (a,), (a.shape[1], a.shape[0]))


def _square(a: Term, what: str) -> None:
    _require(a.shape[0] is a.shape[1], what + " needs a square matrix, not {}", a)


@remembered
def power(base: Term, exponent: Term) -> Term:
    """A negative scalar has only whole powers, and 0^0 = 1. A matrix has whole powers, and half powers if psd."""
    _require(exponent.is_scalar, "an exponent must be a scalar, not {}", exponent)
    _square(base, "a power or inverse")
    return _value(Op.POWER, (base, exponent), base.shape)


def inverse(a: Term) -> Term:
    return power(a, number(-1))


def sqrt(a: Term) -> Term:
    return power(a, number(Fraction(1, 2)))


def trace(a: Term) -> Term:
    _square(a, "a trace")
    return _value(Op.TRACE, (a,))


def det(a: Term) -> Term:
    _square(a, "a determinant")
    return _value(Op.DET, (a,))


def norm(a: Term) -> Term:
    return _value(Op.NORM, (a,))


def _of_scalar(op: Op, a: Term, what: str) -> Term:
    _require(a.is_scalar, what + " needs a scalar, not {}", a)
    return _value(op, (a,))


def absolute(a: Term) -> Term:
    return _of_scalar(Op.ABS, a, "an absolute value")


def log(a: Term) -> Term:
    return _of_scalar(Op.LOG, a, "a logarithm")


def exp(a: Term) -> Term:
    return _of_scalar(Op.EXP, a, "an exponential")


def _over(op: Op, bound: Term, low: Term, high: Term, body: Term) -> Term:
    _require(bound.op is Op.INDEX and low.is_scalar and high.is_scalar, "a range needs an index and scalar limits")
    _require(all(bound not in side.free_indices for side in body.shape), "the terms are {}, which varies", body)
    return _value(op, (bound, low, high, body), body.shape)


def summation(bound: Term, low: Term, high: Term, body: Term) -> Term:
    return _over(Op.SUM, bound, low, high, body)


def product(bound: Term, low: Term, high: Term, body: Term) -> Term:
    _square(body, "a product over a range")
    return _over(Op.PRODUCT, bound, low, high, body)


def block(rows: Sequence[Sequence[Term]]) -> Term:
    _require(bool(rows and rows[0]) and len({len(row) for row in rows}) == 1, "the block rows differ in length")
    for row in rows:
        for entry, top in zip(row, rows[0], strict=True):
            _require(entry.shape[0] is row[0].shape[0], "blocks of one row differ in height: {} and {}", row[0], entry)
            _require(entry.shape[1] is top.shape[1], "blocks of one column differ in width: {} and {}", top, entry)
    shape = size(*[row[0].shape[0] for row in rows]), size(*[entry.shape[1] for entry in rows[0]])
    return _value(Op.BLOCK, tuple(entry for row in rows for entry in row), shape, len(rows[0]))


def block_rows(term: Term) -> list[tuple[Term, ...]]:
    return [term.args[start : start + term.data] for start in range(0, len(term.args), term.data)]


def derivative(body: Term, variable: Term, at: Term | None = None) -> Term:
    at = at or variable
    _require(variable.op is Op.SYMBOL, "only a declared variable can be differentiated by")
    _require(at.shape == variable.shape, "the variable is {}, but its value is {}", variable, at)
    _require(body.is_scalar or variable.is_scalar, "a gradient needs a scalar function, not {}", body)
    return _value(Op.DERIVATIVE, (body, variable, at), variable.shape if body.is_scalar else body.shape)


def integral(body: Term, variable: Term) -> Term:
    plain = variable.op is Op.SYMBOL and not variable.args[2:] and variable.shape[1] is ONE
    _require(plain, "an integral runs over a declared number or vector")
    return _value(Op.INTEGRAL, (body, variable), body.shape)


def expect(a: Term) -> Term:
    return _value(Op.EXPECT, (a,), a.shape)


def cov(a: Term, b: Term) -> Term:
    for side in (a, b):
        _require(side.shape[1] is ONE, "a variance or covariance needs a scalar or a column, not {}", side)
    return _value(Op.COV, (a, b), (a.shape[0], b.shape[0]))


@remembered
def relation(op: Op, a: Term, b: Term) -> Term:
    """One of the relations from EQ to PREC, PROPTO, or APPROX."""
    _require(a.shape == b.shape, "the left side is {}, but the right side is {}", a, b)
    if op in (Op.LE, Op.LT, Op.GE, Op.GT, Op.APPROX):
        _require(a.is_scalar, "this relation compares scalars, not {}", a)
    if op in (Op.SUCCEQ, Op.SUCC, Op.PRECEQ, Op.PREC):
        _square(a, "the Loewner order")
    _require(op is not Op.APPROX or b.op is Op.DECIMAL, "a printed figure must follow the approximation sign")
    return _value(op, (a, b))


def proportional(a: Term, b: Term, variable: Term | None = None) -> Term:
    plain = relation(Op.PROPTO, a, b)
    if variable is None:
        return plain
    _require(variable.op in (Op.SYMBOL, Op.INDEX), "a ratio can be free only of a variable or an index")
    return node(Op.PROPTO, (a, b, variable))


def extremum(op: Op, body: Term, value: Term, variable: Term, *constraints: Term) -> Term:
    """MAX or MIN. The variable ranges over all that its kind, the assumptions and the constraints allow."""
    relation(Op.LE, body, value)
    _require(variable.op is Op.SYMBOL, "an extremum is taken over a declared variable")
    _require(all(item.is_statement for item in constraints), "a constraint must be a relation")
    return node(op, (body, value, variable, *constraints))


def connective(op: Op, *parts: Term) -> Term:
    """AND, OR, NOT, IMPLIES or IFF."""
    _require(all(part.is_statement for part in parts), "a value stands where a relation is needed")
    _require(len(parts) == {Op.NOT: 1, Op.IMPLIES: 2, Op.IFF: 2}.get(op, len(parts)), "wrong number of relations")
    return node(op, parts)


_BY_ARGS: dict[Op, Callable[..., Term]] = {
    Op.PI: lambda: PI,
    Op.IDENTITY: identity,
    Op.ZEROS: zeros,
    Op.ONES: ones,
    Op.UNIT: unit,
    Op.ADD: add,
    Op.NEG: neg,
    Op.MUL: mul,
    Op.DIV: div,
    Op.TRANSPOSE: transpose,
    Op.POWER: power,
    Op.TRACE: trace,
    Op.DET: det,
    Op.ABS: absolute,
    Op.NORM: norm,
    Op.LOG: log,
    Op.EXP: exp,
    Op.SUM: summation,
    Op.PRODUCT: product,
    Op.DERIVATIVE: derivative,
    Op.INTEGRAL: integral,
    Op.EXPECT: expect,
    Op.COV: cov,
    Op.PROPTO: proportional,
}


def make(op: Op, args: Sequence[Term], data: Any = None) -> Term:
    """Any node from its parts, with all its checks."""
    if op in _BY_ARGS:
        return _BY_ARGS[op](*args)
    match op:
        case Op.NUMBER:
            return number(data)
        case Op.INDEX:
            return index(data)
        case Op.DECIMAL:
            return decimal(data)
        case Op.SYMBOL:
            return symbol(data, (args[0], args[1]), args[2:])
        case Op.NAMED:
            return named(data, args[0], args[1:])
        case Op.APPLY:
            return _value(op, tuple(args), data.shape(*args), data)
        case Op.BLOCK:
            return block([args[start : start + data] for start in range(0, len(args), data)])
        case Op.MAX | Op.MIN:
            return extremum(op, *args)
        case Op.AND | Op.OR | Op.NOT | Op.IMPLIES | Op.IFF:
            return connective(op, *args)
    return relation(op, *args)
