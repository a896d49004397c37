"""Trying a claim at one point, with the second point or the multipliers that its refutation may need."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from random import Random

from flint import fmpq

from ..arithmetic import is_rational
from ..exact import Evaluator, Point, Undefined, Value
from ..exact.curves import peaks_fall_short
from ..exact.differentials import names
from ..exact.extrema import has_no_solution, problems
from ..exact.statements import holds
from ..terms import Op, Term
from . import moods
from .draft import Draft
from .linear import pencil
from .logic import EXTREMA
from .sampler import Sampler
from .solving import Solver
from .values import draw_value

MAX_ANALYSED = 4  # entries in the variable of an extremum


class Trial:
    def __init__(self, statement: Term, sampler: Sampler) -> None:
        self.statement, self.sampler = statement, sampler
        parts = [node for node in statement.walk() if node.is_statement]
        self.extrema = [node for node in parts if node.op in EXTREMA]
        self.variables = [node.args[2] for node in parts if node.op is Op.PROPTO and len(node.args) == 3]

    def run(self, draft: Draft) -> tuple[bool | None, Point]:
        """What the claim's truth seems to be, and the point to show it. Raises Undefined."""
        point = draft.at.point
        answer = holds(self.statement, draft.at, draft.indices)
        if answer is None:
            for richer in self._enriched(draft):
                if holds(self.statement, Evaluator(richer, draft.context, draft.budget), draft.indices) is False:
                    return False, richer
        return answer, point

    def _enriched(self, draft: Draft) -> Iterator[Point]:
        rng = Random(0)  # so that the answer depends on the draft alone, as shrinking needs
        point = draft.at.point
        for variable in self.variables:
            for value in self._other_values(variable, draft, rng):
                yield replace(point, second={variable: value})
        for extremum in self.extrema:
            rows, cols = draft.at.shape(extremum.args[2], draft.indices)
            for problem in problems(extremum, draft.at, draft.indices) if rows * cols <= MAX_ANALYSED else ():
                options = [
                    {key: weight}
                    for key, (_, form) in problem.constraints.items()
                    for weight in _weights(problem.gap, form)
                ]
                draft.budget.spend(4 * len(options))
                for multipliers in [{}, *options]:
                    if has_no_solution(problem, multipliers):
                        yield replace(point, multipliers=multipliers)
            if peaks_fall_short(extremum, draft.at, draft.indices):
                yield replace(point, multipliers={})

    def _other_values(self, variable: Term, draft: Draft, rng: Random) -> Iterator[Value]:
        if variable.op is Op.INDEX:
            now = draft.indices.get(variable)
            yield from [] if now is None else [fmpq(now + 1), fmpq(now - 1)]
            return
        try:
            member = draft.at.member(variable, draft.indices)
            for style in (moods.ONES, moods.SMALL) if member in draft.values else ():
                other = draft.changed({member: draw_value(draft.kind(member), draft.shape(member), style, rng)})
                conditions = self.sampler.conditions(other, ())
                tied = [item for item in conditions if variable.data in names(item.statement)]
                if solved := Solver(tied, [variable.data], rng).solve(other):
                    yield solved.at.values[member]
        except Undefined:
            return


def _weights(a: Value, b: Value) -> list[Value]:
    """Weights w for which a + w b, or its negative, may be definite: at and between the roots of its determinant."""
    found = [fmpq(1), fmpq(-1)]
    if not (is_rational(a) and is_rational(b)):
        return found
    polynomial = pencil(a, b)
    if polynomial.degree() > 0:
        roots = sorted(root.real.mid().fmpq() for root, _ in polynomial.complex_roots() if root.imag == 0)
        found += [root for root, _ in polynomial.roots()]
        found += [(low + high) / 2 for low, high in pairwise(roots)]
        found += [root + step for root in roots[:1] + roots[-1:] for step in (1, -1)]
    return found + [-weight for weight in found[2:]]
