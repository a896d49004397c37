"""How large a formula may be. Each limit lies well above what real notes need."""

from __future__ import annotations

import math
from operator import attrgetter

from ..terms import Op, Term, remembered
from .errors import Span, TooLarge

MAX_CHARACTERS = 20_000
MAX_NESTING = 40
MAX_DIGITS = 400
MAX_SIZE = 100
MAX_EXPONENT = 1_000
MAX_MATRIX_EXPONENT = 64
MAX_NODES = 200_000
MAX_READING_STEPS = 50_000
MAX_ROWS = 500

_HUGE = 1e12
_DEPTH = attrgetter("depth")


@remembered
def _magnitude(exponent: Term) -> float:
    """Roughly how large an exponent is, from the numerals in it; a name counts as 1."""
    known: dict[Term, float] = {}
    for term in sorted(exponent.walk(), key=_DEPTH):
        parts = [known[arg] for arg in term.args]
        match term.op:
            case Op.NUMBER:
                size = float(min(abs(term.data), _HUGE))
            case Op.ADD:
                size = sum(parts)
            case Op.MUL:
                size = math.prod(parts)
            case Op.POWER:
                size = math.exp(min(parts[1] * math.log(max(parts[0], 1)), math.log(_HUGE)))
            case Op.NEG | Op.NAMED | Op.DECIMAL | Op.ABS:
                size = parts[0]
            case Op.DIV:
                size = parts[0] / max(parts[1], 1 / _HUGE)
            case _:
                size = 1
        known[term] = min(size, _HUGE)
    return known[exponent]


def check_length(text: str) -> None:
    if len(text) > MAX_CHARACTERS:
        raise TooLarge(f"the formula is longer than {MAX_CHARACTERS:,} characters", (MAX_CHARACTERS, len(text)))


def check_size(size: Term, span: Span) -> None:
    numeral = size.args[-1] if size.op is Op.ADD else size
    if numeral.op is Op.NUMBER and numeral.data > MAX_SIZE:
        raise TooLarge(f"a size is above the limit of {MAX_SIZE}; give it a name instead", span)


def check_growth(term: Term, span: Span) -> None:
    """Refuse a term that is too large once its definitions and powers are written out."""
    measured: dict[Term, tuple[int, float]] = {}

    def measure(item: Term) -> tuple[int, float]:
        """The number of parts, and the product of the exponents that stand over one another."""
        parts, degree = 1, 1.0
        for arg in item.args if item.op is not Op.SYMBOL else item.args[2:]:
            more, other = measured.get(arg) or measure(arg)
            parts, degree = parts + more, max(degree, other)
        if parts > MAX_NODES:
            raise TooLarge(f"with its definitions written out, the formula has over {MAX_NODES:,} parts", span)
        if item.op is Op.POWER:
            exponent = max(_magnitude(item.args[1]), 1)
            degree = measured[item.args[0]][1] * exponent
            if not item.is_scalar and exponent > MAX_MATRIX_EXPONENT:
                raise TooLarge(f"a power of a matrix is above the limit of {MAX_MATRIX_EXPONENT}", span)
            if degree > MAX_EXPONENT:
                raise TooLarge(f"an exponent, or a tower of them, is above the limit of {MAX_EXPONENT:,}", span)
        measured[item] = parts, degree
        return parts, degree

    measure(term)
