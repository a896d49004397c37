"""How large a formula may be. Each limit lies well above what real notes need."""

from __future__ import annotations

import math

from ..terms import Op, Term
from .errors import Span, TooLarge

MAX_CHARACTERS = 20_000
MAX_NESTING = 40
MAX_DIGITS = 400
MAX_SIZE = 100
MAX_EXPONENT = 1_000
MAX_MATRIX_EXPONENT = 64
MAX_NODES = 200_000
MAX_READING_STEPS = 50_000


def _magnitude(term: Term, known: dict[Term, float]) -> float:
    """Roughly how large an exponent is, from the numerals in it; a name counts as 1."""
    parts = [known[arg] for arg in term.args]
    match term.op:
        case Op.NUMBER:
            return float(min(abs(term.data), 10**12))
        case Op.ADD:
            return sum(parts)
        case Op.MUL:
            return min(math.prod(parts), 1e12)
        case Op.POWER:
            return math.exp(min(parts[1] * math.log(max(parts[0], 1)), 28))
        case Op.NEG | Op.NAMED | Op.DECIMAL | Op.ABS:
            return parts[0]
        case Op.DIV:
            return min(parts[0] / max(parts[1], 1e-12), 1e12)
    return 1


def check_growth(term: Term, span: Span) -> None:
    """Refuse a term that is too large once its definitions and powers are written out."""
    nodes: dict[Term, int] = {}
    magnitudes: dict[Term, float] = {}
    degrees: dict[Term, float] = {}  # the product of the exponents that stand over one another
    for item in sorted(term.walk(), key=lambda item: item.depth):
        nodes[item] = 1 if item.op is Op.SYMBOL else 1 + sum(nodes[arg] for arg in item.args)
        if nodes[item] > MAX_NODES:
            raise TooLarge(f"with its definitions written out, the formula has over {MAX_NODES:,} parts", span)
        magnitudes[item] = _magnitude(item, magnitudes)
        degrees[item] = max([degrees[arg] for arg in item.args], default=1)
        if item.op is Op.POWER:
            exponent = max(magnitudes[item.args[1]], 1)
            degrees[item] = degrees[item.args[0]] * exponent
            if not item.is_scalar and exponent > MAX_MATRIX_EXPONENT:
                raise TooLarge(f"a power of a matrix is above the limit of {MAX_MATRIX_EXPONENT}", span)
            if degrees[item] > MAX_EXPONENT:
                raise TooLarge(f"an exponent, or a tower of them, is above the limit of {MAX_EXPONENT:,}", span)
        numerals = [part.data for size in item.shape for part in (size, *size.args) if part.op is Op.NUMBER]
        if max(numerals, default=1) > MAX_SIZE:
            raise TooLarge(f"a size is above the limit of {MAX_SIZE}; give it a name instead", span)
