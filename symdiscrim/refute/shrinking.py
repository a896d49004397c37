"""Making a counterexample small enough to check on paper."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from math import gcd

from flint import fmpq, fmpq_mat

from ..arithmetic import as_matrix, entries, is_rational
from ..budget import Budget
from ..exact import Evaluator, Member, Point, Undefined, Value, refutes
from ..exact.statements import members
from ..terms import Kind, Op
from . import moods
from .draft import Condition, Draft, attempt
from .logic import aims
from .sizes import Plan, instances
from .solving import Solver
from .trial import Trial
from .values import SYMMETRIC, diagonal, simplest, unit

STAGE_STEPS = 2_500


_PLAINEST = [(0, fmpq(0)), (2, fmpq(1)), (3, fmpq(-1)), (4, fmpq(2))]  # each with its cost


def _cost(item: Value) -> int:
    if not item:
        return 0
    top, bottom = int(item.p), int(item.q)
    return 2 * (top * bottom).bit_length() + (top < 0) + 2 * (bottom > 1)


def _length(value: Value) -> int:
    return sum(map(_cost, entries(value)))


def weight(draft: Draft) -> tuple[int, int, int]:
    """The one order on points: fewer numbers, then shorter ones, then a plainer distribution."""
    numbers = [item for value in draft.values.values() if is_rational(value) for item in entries(value)]
    return len(numbers), sum(map(_cost, numbers)), draft.spread


def resized(draft: Draft, counts: Mapping[Member, Value], drop_first: bool = False) -> Draft:
    """The point at smaller counts, with the last (or first) rows and columns cut off."""
    at = Evaluator(Point({**draft.values, **counts}), draft.context, draft.budget)
    values = {}
    for declaration in draft.context.declarations.values():
        for member, indices in members(declaration, at) if not declaration.kind.is_random else ():
            if member not in draft.values:
                raise Undefined
            value = counts.get(member, draft.values[member])
            if isinstance(value, fmpq_mat):
                shape = at.shape(declaration.symbol, indices)
                if shape != (value.nrows(), value.ncols()):
                    rows, cols = [slice(-n, None) if drop_first else slice(n) for n in shape]
                    value = fmpq_mat([row[cols] for row in value.tolist()[rows]])
            values[member] = value
    return Draft(draft.context, draft.budget, values, draft.indices, draft.spread)


def smaller_sizes(draft: Draft, member: Member) -> Iterator[Draft]:
    now = int(draft.values.get(member, 1))
    for number in sorted({1, now // 2, now - 1} - {0, now}):
        try:
            yield (first := resized(draft, {member: fmpq(number)}))
            if not draft.indices and all(
                first.values[key] is draft.values[key] for key in first.values if key != member
            ):
                continue  # no matrix was cut
            last = resized(draft, {member: fmpq(number)}, drop_first=True)
        except Undefined:
            continue
        indices = {index: min(k, number) for index, k in draft.indices.items()}
        if last.values != first.values or indices != first.indices:
            yield replace(last, indices=indices)


def _simpler_numbers(item: Value) -> list[Value]:
    cost = _cost(item)
    options = [option for own, option in _PLAINEST if own < cost]
    if cost > 6:
        exact = Fraction(int(item.p), int(item.q))
        digits = (abs(exact.numerator).bit_length() - exact.denominator.bit_length()) * 3 // 10
        near = [exact.limit_denominator(bound) for bound in (1, 4)]
        near += [round(exact, places - digits) for places in (0, 1, 3)] if abs(digits) < 500 else []
        for option in fmpq(1, 2), *[fmpq(value.numerator, value.denominator) for value in near]:
            options += [option] * (_cost(option) < cost and option not in options)
    return options


@lru_cache(maxsize=256)
def _plain_matrices(kind: Kind, rows: int, cols: int) -> list[Value]:
    options = [simplest(kind, (rows, cols)), diagonal([1] * min(rows, cols), rows, cols)]
    if cols == 1:
        options += [unit(rows, 1, rows - 1, 0), fmpq_mat(rows, 1, [1] * rows)]
    elif kind in SYMMETRIC:
        options += [diagonal(range(1, rows + 1), rows, rows), options[1] + fmpq_mat(rows, rows, [1] * rows**2)]
    return options


def _simpler_wholes(value: Value, kind: Kind) -> Iterator[Value]:
    if not isinstance(value, fmpq_mat):
        return
    rows, cols, length = value.nrows(), value.ncols(), _length(value)

    def options() -> Iterator[Value]:
        yield from _plain_matrices(kind, rows, cols)
        yield fmpq_mat(rows, cols, [item.ceil() for item in value.entries()])
        cleared = value.numer_denom()[0]
        yield fmpq_mat(cleared) / (gcd(*map(int, cleared.entries())) or 1)

    yield from (option for option in options() if _length(option) < length)


def _with_entry(value: Value, i: int, j: int, item: Value, mirrored: bool) -> Value:
    if not isinstance(value, fmpq_mat):
        return item
    result = fmpq_mat(value)
    result[i, j] = item
    if mirrored:
        result[j, i] = item
    return result


class Shrinker:
    """Finds ever simpler points at which the claim seems to fail. The exact evaluator confirms the last of them."""

    def __init__(self, trial: Trial, draft: Draft, point: Point) -> None:
        self.trial, self.sampler, self.best = trial, trial.sampler, draft
        self.weight = weight(draft)
        self.trail = [point]
        self.tried: dict[Member, list[Value]] = {}  # values that did not do, while the others were as they are now
        # A simpler point must not be a less telling one, such as a side that vanishes or fewer cases than groups.
        self.needs_second = bool(point.second)
        self.freedoms = [*filter(draft.meets, [Condition(item, {}) for item in self.sampler.counts.freedoms])]
        met = [way for way in aims(trial.statement) if all(draft.meets(Condition(item, draft.indices)) for item in way)]
        self.premise = max(met, key=len, default=())
        equation = any(item.op is Op.EQ for item in self.premise)
        self.tied = bool(equation or self.sampler.hypotheses or self.sampler.constraints)

    def shrunk(self, budget: Budget) -> Point | None:
        """The simplest of the points that is confirmed as a counterexample."""
        self._stage(self._cut_sizes, budget)
        if self.tied and self._stage(self._draw_afresh, budget):
            self._stage(self._cut_sizes, budget)
        self._stage(self._shorten_numbers, budget)
        statement, context = self.trial.statement, self.best.context
        return next((point for point in reversed(self.trail) if refutes(point, statement, context, budget)), None)

    def _stage(self, work: Callable[[], None], budget: Budget) -> bool:
        """Whether it found a simpler point."""
        before = len(self.trail)
        with attempt():
            self.best = replace(self.best, budget=budget.share(STAGE_STEPS))
            work()
        return len(self.trail) > before

    def _accepts(self, other: Draft | None) -> bool:
        """For a draft whose values are known to be of their kinds."""
        if other is None or (lighter := weight(other)) >= self.weight or not all(map(other.meets, self.freedoms)):
            return False
        try:
            if self.tied and not all(map(other.meets, instances(self.sampler.hypotheses, other, other.context))):
                return False
            answer, point = self.trial.run(other)
        except Undefined:
            return False
        if answer is not False or (self.needs_second and not point.second):
            return False
        self.best, self.weight = other, lighter
        self.trail.append(point)
        return True

    def _cut_sizes(self) -> None:
        """Each size in turn, until none can be cut."""
        pending = self.best.rational_members(self.sampler.counts.structural)
        settled: list[Member] = []
        while pending:
            member = pending.pop()
            if any(self._accepts(item) for item in smaller_sizes(self.best, member) if item.keeps_kinds()):
                pending, settled = [*settled, *pending, member], []
            else:
                settled.append(member)

    def _draw_afresh(self) -> None:
        """Small new points, for when cutting down the one in hand would break a hypothesis."""
        sizes = self.best.rational_members(self.sampler.counts.structural)
        for mood in (moods.PLAIN, moods.SPARSE, moods.PLAIN, moods.UNIFORM) * 2:
            known = {member[0]: int(self.best.values.get(member, 1)) for member in sizes if not member[1]}
            for lowered in [name for name in known if known[name] > 1] + [""] * (not self._is_plain()):
                plan = Plan(1, 2, roomy=False, fixed={name: size - (name == lowered) for name, size in known.items()})
                if self._accepts(self.sampler.draw(plan, mood, self.best.budget, self.premise)):
                    break

    def _is_plain(self) -> bool:
        count, cost, _ = self.weight
        return cost <= 3 * count

    def _shorten_numbers(self) -> None:
        """Whole values are replaced first, and then single entries."""
        if self.best.at.point.outcomes:
            self._accepts(replace(self.best, spread=0))
        moving = self.best.rational_members(self.sampler.movable)
        for _ in range(3):
            before = self.best
            for member in moving:
                self._replace(member, _simpler_wholes(self.best.values[member], self.best.kind(member)))
            for member in moving:
                rows, cols = self.best.shape(member) or (1, 1)
                mirrored = self.best.kind(member) in SYMMETRIC
                for i, j in [(i, j) for i in range(rows) for j in range(cols) if i <= j or not mirrored]:
                    value = self.best.values[member]
                    items = _simpler_numbers(as_matrix(value)[i, j]) if is_rational(value) else []
                    self._replace(member, (_with_entry(value, i, j, item, mirrored) for item in items))
            if self.best is before or self.weight[1] <= 2 * self.weight[0]:
                return

    def _replace(self, member: Member, options: Iterable[Value]) -> None:
        """Take the first value that still fails, if need be after solving the hypotheses again for other names."""
        sampler, draft, tried, drafts = self.sampler, self.best, self.tried.setdefault(member, []), []
        for value in options:
            if value not in tried and draft.allows({member: value}):
                tried.append(value)
                drafts.append(draft.varied(member, value))
                if self._accepts(drafts[-1]):
                    self.tried = {member: tried}
                    return
        if drafts and self.tied and not self._is_plain():
            others = [name for name in sampler.movable if name != member[0]]
            solver = Solver(sampler.conditions(draft, (*sampler.constraints, *self.premise)), others, sampler.rng)
            if any(self._accepts(solver.solve(item)) for item in drafts[:2]):
                self.tried = {}
