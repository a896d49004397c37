"""The stages of the search for a counterexample."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count, cycle, islice
from random import Random

from ..arithmetic import MAX_ORDER
from ..budget import Budget
from ..exact import Point, TooLarge, Truth, Undefined, Unknown, satisfies, truth
from ..terms import Context, Op, Term
from . import moods
from .climbing import Climb, is_inequality
from .draft import Draft, attempt
from .example import Example
from .logic import Way, aims, ways
from .moods import Mood
from .sampler import Sampler, covariance_conditions
from .shrinking import Shrinker
from .sizes import Plan
from .trial import Trial

Attempt = tuple[Plan, Mood, Way]

# Steps for each stage. A step takes a few microseconds.
QUICK_STEPS = 1_200
WITNESS_STEPS = 150_000
GUESSED_WITNESS_STEPS = 25_000
CLOSED_STEPS = 900_000  # for a claim about numbers alone, which needs one trial
VARIED_STEPS = 40_000
ORDINARY_STEPS = 25_000
NEAR_STEPS = 3_000
LARGE_STEPS = 30_000
CLIMB_STEPS = 40_000
ATTEMPT_STEPS = 8_000  # one attempt may overrun its stage by this much

VARIED_ATTEMPTS = 400
GUESSED_UNDEFINED = 60  # points
LARGEST_SWEPT = 12
_PLANS = [
    Plan(*limits, roomy)
    for limits in [(2, 2), (1, 1), (1, 3), (2, 3), (1, 2), (3, 4), (2, 5)]
    for roomy in (True, False)
]

_CLIMB_PLANS = [Plan(2, 2), Plan(1, 1), Plan(2, 3), Plan(1, 2), Plan(3, 4)]


@dataclass
class Findings:
    counterexample: Example | None = None
    witness: Example | None = None  # a point of the context where the claim is defined
    trials: int = 0
    undefined: int = 0  # points of the context where the claim has no value
    sizes: dict[str, list[int]] = field(default_factory=dict)
    only_at_one: set[str] = field(default_factory=set)  # sizes that have been 1 in every witness
    obstacle: str = "no example of the context is known"  # why there is no witness


class Refuter:
    """The search for one claim. Its results depend only on its arguments, unless the deadline ends it."""

    def __init__(self, statement: Term, context: Context, budget: Budget, seed: int = 0, guessed: bool = False) -> None:
        """A `guessed` claim is given up sooner if no witness is found, since the guess is then to blame."""
        self._patience = GUESSED_UNDEFINED if guessed else math.inf
        self._witness_steps = GUESSED_WITNESS_STEPS if guessed else WITNESS_STEPS
        self.statement, self.context, self.budget = statement, context, budget
        self.used = context.needed_by(statement, *covariance_conditions(context))
        self.rng = Random(seed)
        self.sampler = Sampler(self.used, statement, self.rng)
        self.trial = Trial(statement, self.sampler)
        self.findings = Findings(only_at_one=set(self.sampler.counts.unbounded))
        self._done: set[str] = set()
        self._quick_steps = QUICK_STEPS
        self._roomy_enough: list[Plan] = []  # plans under which the claim was defined

    def glance(self) -> Findings:
        """One trial, at an ordinary point."""
        if self._begins("glance"):
            self._quick_steps = self._run(islice(self._first_attempts(), 1), QUICK_STEPS)
        return self.findings

    def quick(self) -> Findings:
        """A witness, if one comes easily, and a handful of trials."""
        self.glance()
        if self._begins("quick"):
            self._run(islice(self._first_attempts(), 1, None), self._quick_steps)
        return self.findings

    def witness(self) -> Findings:
        """Search until there is a witness, and for each size one in which it is above 1."""
        self.quick()
        if self._begins("witness") and not self.findings.witness:
            if self.used.declarations:
                attempts = islice(self._varied_attempts(), 3 * VARIED_ATTEMPTS)
                self._run(attempts, self._witness_steps, self._witness_steps, self._needs_no_more_attempts)
            else:
                self._run(self._first_attempts(), CLOSED_STEPS, CLOSED_STEPS)
        if self._begins("above one") and self.findings.witness:
            attempts = islice(self._attempts_above_one(), 2 * VARIED_ATTEMPTS)
            self._run(attempts, self._witness_steps, self._witness_steps // 4)
        return self.findings

    def full(self) -> Findings:
        """All sizes, degenerate and extreme points, and local search."""
        self.witness()
        if self._begins("full") and self.findings.witness and (self.used.declarations or self.statement.free_indices):
            self._run(islice(self._varied_attempts(), VARIED_ATTEMPTS), VARIED_STEPS)
            if self.statement.op is not Op.EQ:  # an inequality may fail only on a small part of the ordinary points
                self._run([(Plan(3, 5), mood, ()) for mood in (moods.ORDINARY, moods.FRACTIONAL)] * 30, ORDINARY_STEPS)
            near = [(Plan(1, 1), mood, ()) for mood in moods.beside(self.sampler.counts.constants)]
            self._run(near, NEAR_STEPS)
            self._run(self._large_attempts(), LARGE_STEPS)
            self._climb()
        return self.findings

    def _needs_no_more_attempts(self) -> bool:
        return self.findings.witness is not None or self.findings.undefined >= self._patience

    def _begins(self, stage: str) -> bool:
        new = stage not in self._done
        self._done.add(stage)
        return new

    @cached_property
    def _aims(self) -> list[Way]:
        return aims(self.statement)

    def _first_attempts(self) -> Iterator[Attempt]:
        yield Plan(2, 2), moods.ORDINARY, ()
        if not self.used.declarations:
            return
        yield Plan(1, 1), moods.FRACTIONAL, ()
        yield Plan(2, 3, roomy=False), moods.ORDINARY, ()
        yield Plan(1, 2), moods.DEGENERATE, ()
        if self.statement.op in (Op.IMPLIES, Op.IFF, Op.NE):
            yield from [(Plan(2, 2), moods.ORDINARY, aim) for aim in self._aims[:2]]
        yield Plan(3, 3), moods.PLAIN, ()

    def _varied_attempts(self) -> Iterator[Attempt]:
        rng = self.rng
        all_moods = cycle([moods.UNIFORM, *moods.VARIED, *moods.around(self.sampler.counts.constants)])
        for number, mood in zip(count(), all_moods):
            known = self._roomy_enough if rng.random() < 0.3 else []
            plan = rng.choice(known or _PLANS[: 4 + number // 2])
            if not self.findings.witness and number > 20 and rng.random() < 0.3:
                plan = Plan(1, rng.choice((6, 9, 14)), roomy=False)
            elif number % 5 == 4:
                plan = plan._replace(widths=(10, 50))
            aimed = self._aims and rng.random() < (0.25 if is_inequality(self.statement) else 0.6)
            yield plan, mood, rng.choice(self._aims) if aimed else ()

    def _attempts_above_one(self) -> Iterator[Attempt]:
        for plan, mood, aim in self._varied_attempts():
            if not self.findings.only_at_one:
                return
            size = self.rng.choice(sorted(self.findings.only_at_one))
            yield plan._replace(fixed={size: self.rng.choice((2, 2, 2, 3, 4))}), mood, aim

    def _large_attempts(self) -> Iterator[Attempt]:
        """Each size in turn, past the degree of the claim and past the numbers in it."""
        structural = self.sampler.counts.structural
        landmarks = sorted({n for n in self.sampler.counts.landmarks if LARGEST_SWEPT < n <= MAX_ORDER})
        landmarks += [int(1 / c) + 1 for c in self.sampler.counts.constants if LARGEST_SWEPT < 1 / c < MAX_ORDER]
        uneven = Mood([moods.ONES, *moods.ON_AXES, moods.SIGNS])
        sweeps = [(6, moods.ORDINARY), (LARGEST_SWEPT, moods.UNIFORM), (7, moods.PLAIN), (LARGEST_SWEPT, moods.PLAIN)]
        sweeps += [(size, moods.UNIFORM) for size in landmarks[::-1]]
        sweeps += [
            (size, moods.OUTLIER)
            for size in (LARGEST_SWEPT, 20, 33)
            if any(item.ranges for item in self.used.declarations.values())
        ]
        sweeps += [(LARGEST_SWEPT, mood) for mood in moods.beside(self.sampler.counts.constants[-2:])]
        sweeps += [(size, mood) for size in range(5, LARGEST_SWEPT) for mood in (uneven, moods.PLAIN)]
        sweeps += [(size, mood) for size in (20, 33) for mood in (moods.UNIFORM, moods.PLAIN)]
        for size, mood in sweeps:
            for name in structural:
                yield Plan(1, 2, fixed={name: size}), mood, ()

    def _run(
        self,
        attempts: Iterable[Attempt],
        steps: int,
        allowed: int = ATTEMPT_STEPS,
        enough: Callable[[], bool] = lambda: False,
    ) -> int:
        """Make attempts, each `allowed` some steps, until the stage has used its `steps`. Returns those left."""
        for plan, mood, aim in attempts:
            if self.findings.counterexample or steps <= 0 or enough() or self.budget.steps <= 0:
                break
            budget, draft = self.budget.share(allowed), None
            with attempt():
                draft = self.sampler.draw(plan, mood, budget, aim)
                if draft and self._try(draft):
                    self._roomy_enough.append(plan)
            steps -= int(allowed - budget.steps) + 10
            spent = "one trial takes too many steps" if draft and budget.steps < 0 else ""
            if too_large := self.sampler.too_large or spent:
                self._note_obstacle(f"the claim is too large to test: {too_large}")
        return steps

    def _try(self, draft: Draft) -> bool:
        """Record what the claim does at a point, and say whether it is defined there."""
        findings, statement = self.findings, self.statement
        try:
            answer, point = self.trial.run(draft)
        except TooLarge as error:
            self.sampler.too_large = str(error)
            return False
        except Unknown:
            answer, point = None, draft.at.point
            if findings.witness or truth(statement, point, self.used, draft.budget) is Truth.UNDEFINED:
                self._note_obstacle("the claim could not be evaluated at any point that was tried")
                return False
        except Undefined:
            findings.undefined += 1
            self._note_obstacle("the claim is defined at no point that was tried")
            return False
        above_one = {member[0] for member in draft.rational_members(findings.only_at_one) if draft.values[member] > 1}
        if answer is False:
            if (smallest := Shrinker(self.trial, draft, point).shrunk(self.budget)) is None:
                return False
            findings.counterexample = self._example(smallest)
        elif not findings.witness or above_one or (answer is None and findings.trials % 16 == 0):
            known = answer is True and not statement.free_indices  # and then there are no ranges to check
            checked = Truth.TRUE if known else truth(statement, point, self.used, self.budget)
            if checked is Truth.UNDEFINED or not satisfies(point, self.used, self.budget):
                return False
            findings.witness = findings.witness or self._example(point)
            findings.only_at_one -= above_one
            if checked is Truth.FALSE:
                findings.counterexample = self._example(point)
        findings.witness = findings.witness or findings.counterexample
        findings.obstacle = ""
        findings.trials += 1
        for member in draft.rational_members(self.sampler.counts.structural):
            name = repr(self.used.declarations[member[0]].symbol)
            findings.sizes[name] = sorted({*findings.sizes.get(name, []), int(draft.values[member])})
        return True

    def _note_obstacle(self, obstacle: str) -> None:
        if not self.findings.witness:
            self.findings.obstacle = obstacle

    def _example(self, point: Point) -> Example:
        return Example(point, self.used, self.context, self.statement)

    def _climb(self) -> None:
        """Local search: at small sizes in every direction, and then at large ones by rescaling a uniform point."""
        rng, sampler = self.rng, self.sampler
        targets = [way for way in ways(self.statement, False) if any(map(is_inequality, way))]
        if not (targets and sampler.movable):
            return
        small = (
            (Climb(rng.choice(targets), sampler, run % 3 != 1), _CLIMB_PLANS[run % 5], rng.sample(moods.VARIED, 5))
            for run in count()
        )
        large = (
            (
                Climb(rng.choice(targets), sampler, False, rescaling=True),
                Plan(1, 2, fixed={name: size}),
                [moods.UNIFORM],
            )
            for size in (LARGEST_SWEPT, 2 * LARGEST_SWEPT)
            for name in sampler.counts.structural
        )
        self._ascend(small, CLIMB_STEPS, CLIMB_STEPS // 6)
        self._ascend(large, LARGE_STEPS, LARGE_STEPS // 2)

    def _ascend(self, runs: Iterable[tuple[Climb, Plan, list[Mood]]], steps: int, allowed: int) -> None:
        for climb, plan, start_moods in runs:
            if steps <= 0 or self.findings.counterexample or self.budget.steps <= 0:
                return
            budget = self.budget.share(allowed)
            with attempt():
                start = max(
                    (self.sampler.draw(plan, mood, budget, climb.kept) for mood in start_moods), key=climb.height
                )
                for draft in climb.ascend(start) if start else ():
                    if climb.height(draft) > -1e-30 and self._try(draft) and self.findings.counterexample:
                        return
            steps -= int(allowed - budget.steps) + 100
