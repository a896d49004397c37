"""Simplifying both sides of an equation until they are the same line."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ...terms import Context, Op, Term, build
from .ladders import Ladder, Rung, Tactic, size
from .rewriting import Move

_MAX_LAYERS = 5
_ARITHMETIC = 100  # as many symbols as a reader would rather see than one unnamed step


class Meeting(NamedTuple):
    """Two ladders, whose last lines are `alike` or else differ by the arithmetic of scalars."""

    first: list[Rung]
    second: list[Rung]
    alike: bool

    @property
    def length(self) -> float:
        return sum(10 + size(rung.term) for rung in (*self.first, *self.second)) + _ARITHMETIC * (not self.alike)


def meeting(left: Term, right: Term, context: Context, cites: bool = False) -> tuple[list[Rung], list[Rung]] | None:
    """Short ladders down from two terms that end in the same term. `cites` allows the named identities."""
    for tactic in _tactics(build.relation(Op.EQ, left, right), context):
        if best := _meet(left, right, context, tactic := tactic._replace(cites=cites)):
            break
    else:
        return None
    # A move that was made only because it could be is left out.
    for reason in dict.fromkeys(rung.reason for rung in (*best.first[1:], *best.second[1:])):
        leaner = tactic._replace(without=tactic.without | {reason})
        if (
            reason is not Move.TRANSPOSE
            and (other := _meet(left, right, context, leaner))
            and other.length < best.length
        ):
            best, tactic = other, leaner
    first, second, alike = best
    if len(first) == 1 < len(second) or (not alike and size(first[-1].term) < size(second[-1].term)):
        return first, _led_to(second, first[-1].term, alike)
    return _led_to(first, second[-1].term, alike), second


def _tactics(statement: Term, context: Context) -> Iterator[Tactic]:
    def depth(term: Term) -> int:
        return (term.op is Op.NAMED and term.data in context.definitions) + max(map(depth, term.args), default=0)

    ops = {item.op for item in statement.walk()}
    inverts_sum = any(
        item.op is Op.POWER and item.args[0].op is Op.ADD and not item.is_scalar for item in statement.walk()
    )
    for layers in range(min(depth(statement), _MAX_LAYERS) + 1):
        for keeps_means in [True, False] if {Op.SUM, Op.NAMED} <= ops else [False]:
            for lead in range(1 + inverts_sum):
                yield Tactic(layers, keeps_means, lead)


def _meet(left: Term, right: Term, context: Context, tactic: Tactic) -> Meeting | None:
    ladder = Ladder(context, tactic, build.relation(Op.EQ, left, right))
    first, second = ladder.descend(left), ladder.descend(right)
    ends = [(ladder.fingerprint(rung.term), ladder.key(rung.term)) for rung in second]
    found = []
    for i, rung in enumerate(first):
        fingerprint, key = ladder.fingerprint(rung.term), ladder.key(rung.term)
        found += [
            Meeting(first[: i + 1], second[: j + 1], key == end[1])
            for j, end in enumerate(ends)
            if fingerprint == end[0]
        ]
    return min(found, key=lambda item: item.length, default=None)


def _led_to(rungs: list[Rung], end: Term, alike: bool) -> list[Rung]:
    if len(rungs) > 1 and (rungs[-1].term is end or (alike and rungs[-1].reason != "definition")):
        return [*rungs[:-1], rungs[-1]._replace(term=end)]
    return [*rungs, Rung(end, "rearrange" if alike else "arithmetic of scalars")]
