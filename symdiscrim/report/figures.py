"""Numbers as a report prints them."""

from collections.abc import Iterable
from math import isinf, isnan
from numbers import Integral
from typing import Any

ABSENT = "n/a"
_LONGEST_FRACTION = 40


def number(value: Any, digits: int = 6) -> str:
    """A value to so many significant digits. An exact rational stays exact while it is short enough to read."""
    if value is None or isnan(value):
        return ABSENT
    if isinstance(value, Integral) or (getattr(value, "is_Rational", False) and len(str(value)) <= _LONGEST_FRACTION):
        return str(value)
    if isinstance(value, float):
        return "infinite" if isinf(value) else f"{value + 0.0:.{digits}g}"
    import mpmath

    with mpmath.workdps(digits + 5):
        return str(mpmath.nstr(mpmath.mpmathify(value), digits)).removesuffix(".0")


def probability(value: Any) -> str:
    """A p-value or a posterior. Zero can only be an underflow."""
    return "< 1e-300" if isinstance(value, float) and value < 1e-300 else number(value, 4)


def percent(share: Any) -> str:
    """A share with one decimal, or with more where that would round it to none or all."""
    if isnan(share):
        return ABSENT
    spellings = (f"{float(share):.{decimals}%}" for decimals in range(1, 18))
    return next(text for text in spellings if share in (0, 1) or float(text[:-1]) not in (0, 100))


def linear(coefficients: Iterable[Any], names: Iterable[str], constant: Any = 0, digits: int = 6) -> str:
    """A linear function written out. No-break spaces keep each term on one line."""
    terms = [f"{number(b, digits)}\xa0{name}" for b, name in zip(coefficients, names, strict=True)]
    first, *others = [*terms, number(constant, digits)] if constant != 0 else terms
    return " ".join([first, *(f"-\xa0{term[1:]}" if term.startswith("-") else f"+\xa0{term}" for term in others)])


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" + "s" * (count != 1)
