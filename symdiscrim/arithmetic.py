"""Numbers and matrices: rational while they can be, and otherwise balls that contain the true value.

A comparison of balls is True only when it holds for all their points, so `not a < b` does not give `a >= b`.
"""

from __future__ import annotations

from collections.abc import Iterable
from math import prod
from typing import Any

from flint import arb, arb_mat, fmpq, fmpq_mat

from .budget import Budget

Value = Any  # fmpq, arb, fmpq_mat or arb_mat
Matrix = (fmpq_mat, arb_mat)

MAX_ORDER = 200  # rows or columns
MAX_TERMS = 100_000  # of one sum, product or family
MAX_BITS = 1 << 18  # of a rational number or matrix; past it, a ball stands in


class Undefined(Exception):
    """The term has no value at this point."""


class Unknown(Undefined):
    """The term may have a value at this point, but that is not certain."""


class TooLarge(Unknown):
    """A size, range or exponent is past the limits above."""


def require(certain: bool, *operands: Value) -> None:
    """Stop unless a condition of definedness on these operands is certain."""
    if not certain:
        raise Undefined if all(map(is_rational, operands)) else Unknown


def is_rational(a: Value) -> bool:
    return isinstance(a, (fmpq, fmpq_mat))


def entries(a: Value) -> list[Value]:
    return a.entries() if isinstance(a, Matrix) else [a]


def matrix(rows: int, cols: int, items: list[Value]) -> Value:
    return (arb_mat if any(isinstance(item, arb) for item in items) else fmpq_mat)(rows, cols, items)


def as_matrix(a: Value) -> Value:
    return a if isinstance(a, Matrix) else matrix(1, 1, [a])


def identity(order: int) -> Value:
    return fmpq_mat(order, order) ** 0


def trace(a: Value) -> Value:
    return sum((a[i, i] for i in range(a.nrows())), fmpq(0))


def whole(a: Value) -> int:
    if isinstance(a, fmpq) and int(a.q) == 1:
        return int(a.p)
    raise Undefined if is_rational(a) else Unknown


def bounded(a: Value) -> Value:
    """The value, as a ball if its digits have grown too long to keep the next operation quick."""
    if type(a) is fmpq_mat:
        return a if sum(map(fmpq.height_bits, a.entries())) <= MAX_BITS else arb_mat(a)
    return arb(a) if type(a) is fmpq and a.height_bits() > MAX_BITS else a


def times(a: Value, b: Value) -> Value:
    if type(a) is arb and type(b) is fmpq_mat:
        b = arb_mat(b)
    elif type(b) is arb and type(a) is fmpq_mat:
        a = arb_mat(a)
    return bounded(a * b)


def _afforded(a: Value) -> Value:
    """The matrix, or balls round it where elimination, which lengthens its numbers, would take too long."""
    long = isinstance(a, fmpq_mat) and a.nrows() > 8 and a.nrows() * sum(map(fmpq.height_bits, a.entries())) > 1 << 23
    return arb_mat(a) if long else a


def determinant(a: Value) -> Value:
    return bounded(_afforded(a).det())


def inverse(a: Value) -> Value:
    if not isinstance(a, Matrix):
        require(a != 0, a)
        return 1 / a
    a = _afforded(a)
    try:
        return bounded(a.inv())
    except ZeroDivisionError:
        raise (Undefined if is_rational(a) else Unknown) from None


def null_space(a: Value) -> Value:
    """A square matrix whose first columns are a basis of the null space of a rational one; the others are zero."""
    return fmpq_mat(a.numer_denom()[0].nullspace()[0])


def exp(a: Value) -> Value:
    if a == 0:
        return fmpq(1)
    if not abs(a) < 2**64:
        raise TooLarge("an exponent is too large")
    return arb(a).exp()


def log(a: Value) -> Value:
    require(a > 0, a)
    return fmpq(0) if a == 1 else arb(a).log()


def power(base: Value, exponent: Value, budget: Budget) -> Value:
    if isinstance(exponent, fmpq) and exponent.q == 1:
        return _whole_power(base, int(exponent.p), budget)
    if isinstance(base, Matrix):
        require(isinstance(exponent, fmpq) and exponent.q == 2, exponent)
        return _whole_power(_matrix_root(base, budget), int(exponent.p), budget)
    if base == 0 and exponent > 0:
        return fmpq(0)
    require(base > 0, base, exponent)
    if isinstance(base, fmpq) and isinstance(exponent, fmpq) and exponent.q <= 1024:
        root = fmpq(base.p.root(int(exponent.q)), base.q.root(int(exponent.q)))
        if root ** int(exponent.q) == base:
            return _whole_power(root, int(exponent.p), budget)
    return exp(exponent * log(base))


def _whole_power(base: Value, count: int, budget: Budget) -> Value:
    if abs(count) >= 2**64:
        raise TooLarge("an exponent is too large")
    if count == 0:
        return identity(base.nrows()) if isinstance(base, Matrix) else fmpq(1)
    result = base = base if count > 0 else inverse(base)
    for digit in bin(abs(count))[3:]:
        budget.spend()
        result = times(times(result, result), base) if digit == "1" else times(result, result)
    return result


def _matrix_root(a: Value, budget: Budget) -> Value:
    """The psd root: the polynomial in `a` that sends each eigenvalue to its root."""
    require(is_positive(a, strictly=False) is True, a)
    if a.nrows() == 1:
        return as_matrix(power(a[0, 0], fmpq(1, 2), budget))
    if a.nrows() > 24 or not is_rational(a):
        raise TooLarge("a matrix is too large to take its root")
    eigenvalues: list[Value] = []
    for factor, _ in a.charpoly().factor()[1]:  # not minpoly, which flint gets wrong for some large entries
        budget.spend(factor.degree() ** 2)
        linear = factor.degree() == 1
        eigenvalues += [-factor[0] / factor[1]] if linear else [root.real for root, _ in factor.complex_roots()]
    unit = identity(a.nrows())
    root = unit * 0
    for value in eigenvalues:
        budget.spend(len(eigenvalues))
        others = [times(a - times(other, unit), inverse(value - other)) for other in eigenvalues if other is not value]
        root += times(power(value, fmpq(1, 2), budget), prod(others, start=unit))
    return root


def all_of(answers: Iterable[bool | None]) -> bool | None:
    """Three-valued conjunction, in which None is "not known"."""
    found = set(answers)
    return False if False in found else None if None in found else True


def negation(answer: bool | None) -> bool | None:
    return None if answer is None else not answer


def is_zero(a: Value) -> bool | None:
    if is_rational(a):
        return not a
    return all_of(True if item == 0 else False if item != 0 else None for item in entries(a))


def is_positive(a: Value, strictly: bool) -> bool | None:
    """Whether a number is above (or at least) zero, or a matrix is symmetric and positive (semi)definite."""
    if isinstance(a, Matrix):
        return all_of([a.nrows() == 1 or is_zero(a - a.transpose()), has_positive_spectrum(a, strictly)])
    holds, fails = (a > 0, a <= 0) if strictly else (a >= 0, a < 0)
    return True if holds else False if fails else None


def has_positive_spectrum(a: Value, strictly: bool) -> bool | None:
    """For a symmetric matrix, whose eigenvalues are all positive just when the coefficients of det(xI + a) are."""
    a = _afforded(a)
    if a.nrows() > 40 and not is_rational(a):
        raise TooLarge("a matrix is too large to find its signs")
    return all_of(is_positive(item, strictly) for item in (-a).charpoly().coeffs())
