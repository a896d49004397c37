"""Points of a context alone: one at a time, or a few to try many claims on."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from random import Random

from ..budget import Budget
from ..exact import Evaluator, satisfies
from ..exact.statements import holds, ranges_of
from ..terms import Context, Term
from . import moods
from .draft import attempt
from .example import Example
from .moods import Mood
from .sampler import Sampler
from .sizes import Plan

ATTEMPT_STEPS = 20_000
POINT_STEPS = 40_000
_SCREENS = [(Plan(2, 2), moods.ORDINARY), (Plan(3, 4), moods.ORDINARY), (Plan(1, 3), moods.FRACTIONAL)]


def _point(sampler: Sampler, plan: Plan, mood: Mood, budget: Budget, attempts: int) -> Example | None:
    context = sampler.context
    for number in range(attempts):
        if budget.steps <= 0:
            break
        with attempt():
            share = budget.share(ATTEMPT_STEPS)
            draft = sampler.draw(plan, sampler.rng.choice(moods.VARIED) if number else mood, share)
            if draft and satisfies(draft.at.point, context, share):
                return Example(draft.at.point, context, context)
    return None


def draw_point(
    context: Context, seed: int, sizes: Mapping[str, int] | None = None, largest: int = 4, mood: Mood | None = None
) -> Example | None:
    """A point that satisfies the context, at the given sizes and others of about `largest` at most, if one is found."""
    rng = Random(seed)
    plan = Plan(1, largest, roomy=rng.random() < 0.7, fixed=sizes or {})
    return _point(Sampler(context, None, rng), plan, mood or rng.choice(moods.VARIED), Budget(POINT_STEPS), 60)


class Screen:
    """Tries claims at shared points, so that what they have in common is evaluated once."""

    def __init__(self, context: Context, budget: Budget, example: Example | None = None) -> None:
        self.context, self.budget = context, budget
        self._sampler: Sampler | None = None
        self._points: list[Evaluator] = []
        self._pending = list(_SCREENS)
        if example:
            with attempt():
                self._points.append(Evaluator(example.point, context, budget))

    def points(self, draws: Iterable[tuple[Plan, Mood]], statement: Term) -> Iterator[Evaluator]:
        """A point for each plan and mood that gives one, drawn with an eye on the statement."""
        sampler = Sampler(self.context, statement, Random(0))
        for plan, mood in draws:
            if example := _point(sampler, plan, mood, self.budget, 2):
                with attempt():
                    yield Evaluator(example.point, self.context, self.budget)

    def rejects(self, candidate: Term) -> bool:
        """Whether the candidate is false at one of the points."""
        if any(self._is_false(candidate, at) for at in self._points):
            return True
        while self._pending:
            self._sampler = self._sampler or Sampler(self.context, candidate, Random(0))
            if example := _point(self._sampler, *self._pending.pop(0), self.budget, 3):
                with attempt():
                    self._points.append(Evaluator(example.point, self.context, self.budget))
                if self._is_false(candidate, self._points[-1]):
                    return True
        return False

    def _is_false(self, candidate: Term, at: Evaluator) -> bool:
        with attempt():
            for indices in islice(at.instances(candidate.free_indices, ranges_of(candidate, self.context), {}), 4):
                if holds(candidate, at, indices) is False:
                    return True
        return False
