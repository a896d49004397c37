"""What statements ask of a point, as lists of plain relations."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice, product

from ..terms import Op, Term, build

Way = tuple[Term, ...]
MAX_WAYS = 8
EXTREMA = (Op.MAX, Op.MIN)
_OPPOSITES = {Op.EQ: Op.NE, Op.NE: Op.EQ, Op.LE: Op.GT, Op.GT: Op.LE, Op.GE: Op.LT, Op.LT: Op.GE}


def _together(parts: Iterable[list[Way]]) -> list[Way]:
    return [sum(choice, ()) for choice in islice(product(*parts), MAX_WAYS)]


@lru_cache(maxsize=1024)
def ways(statement: Term, truth: bool) -> list[Way]:
    """Some ways for a statement to have this truth value. They guide the search, and need not be exact."""
    op, args = statement.op, statement.args
    match op:
        case Op.NOT:
            return ways(args[0], not truth)
        case Op.AND | Op.OR if truth == (op is Op.AND):
            return _together(ways(part, truth) for part in args)
        case Op.AND | Op.OR:
            return [way for part in args for way in ways(part, truth)][:MAX_WAYS]
        case Op.IMPLIES:
            return ways(build.connective(Op.OR, build.connective(Op.NOT, args[0]), args[1]), truth)
        case Op.IFF:
            return [way for left in (True, False) for way in _together(map(ways, args, (left, left == truth)))]
        case Op.MAX | Op.MIN:
            passes = build.relation(Op.GT if op is Op.MAX else Op.LT, *args[:2])
            return [()] if truth else [(passes,)]
        case Op.PROPTO if not truth:
            return [(build.relation(Op.EQ, side, build.zeros(*side.shape)),) for side in args[:2]]
        case Op.PROPTO:
            return [(build.relation(Op.EQ, args[0], build.mul(build.number(k), args[1])),) for k in (2, 1, -1)]
        case Op.APPROX if truth:
            return [(build.relation(Op.EQ, *args),)]
    if truth:
        return [(statement,)]
    return [(build.relation(_OPPOSITES[op], *args),) if op in _OPPOSITES else (build.connective(Op.NOT, statement),)]


def aims(statement: Term) -> list[Way]:
    """Relations worth building into a point: parts of a way for the claim to fail, and then whole ways."""
    whole = ways(statement, False)
    parts = [way[:k] + way[k + 1 :] for way in whole for k in reversed(range(len(way)))]
    useful = [way for way in [*parts, *whole] if any(item.op not in (Op.NE, Op.NOT) for item in way)]
    return list(dict.fromkeys(useful))
