"""Drawing points of a context."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from itertools import islice
from random import Random

from flint import fmpq, fmpq_mat

from ..budget import Budget
from ..exact import Evaluator, Member, Point, TooLarge, Undefined, Value
from ..exact.differentials import names
from ..exact.evaluation import Indices
from ..exact.statements import has_kind, members, ranges_of
from ..terms import Context, Declaration, Kind, Op, Term, build, correlated
from . import moods
from .draft import Condition, Draft
from .frames import Frames
from .logic import EXTREMA, Way, ways
from .moods import Mood
from .sizes import Counts, Plan, instances
from .solving import Solver
from .values import draw_value


def covariance_conditions(context: Context) -> dict[Term, Term]:
    """For each random vector whose covariance is not psd by its kind, the statement that it is."""
    found = {}
    for item in context.declarations.values():
        for spread in item.moments[1:]:
            if not (spread.op is Op.SYMBOL and context.kind(spread) in (Kind.PSD, Kind.SPD, Kind.POSITIVE)):
                found[item.symbol] = build.relation(Op.SUCCEQ, spread, build.zeros(*spread.shape))
    return found


def _likely_starts(context: Context) -> list[Mood]:
    """Moods that suit the equations: a name that equals a product of itself, or a sum against a column of ones."""
    found = []
    for equation in [item for item in context.assumptions if item.op is Op.EQ]:
        for side, other in equation.args, equation.args[::-1]:
            if side.op is Op.SYMBOL and side.data in names(other):
                found += [moods.INDICATORS if side.is_scalar else moods.PROJECTIONS] * 3
        found += [moods.CENTRED] * 2 * equation.has(Op.ONES)
    return found


class Sampler:
    """Draws points that satisfy a context, with values for the free indices of a statement and for its constraints."""

    def __init__(self, context: Context, statement: Term | None, rng: Random) -> None:
        self.context, self.rng = context, rng
        self.hypotheses = [*context.assumptions, *covariance_conditions(context).values()]
        own = list(statement.walk()) if statement else []
        self.nodes = list(dict.fromkeys([*own, *[node for item in self.hypotheses for node in item.walk()]]))
        self.constraints = tuple(item for node in own if node.op in EXTREMA for item in node.args[3:])
        self.free = statement.free_indices if statement else frozenset()
        self.ranges = ranges_of(statement, context) if statement else []
        self.counts = Counts(context, self.nodes)
        self.movable = [
            name
            for name, item in context.declarations.items()
            if name not in self.counts.structural and not item.kind.is_random
        ]
        self.too_large = ""
        self._frames: dict[tuple[Term, ...], Frames] = {}
        # The moods that start the names tied by equations, None being the mood asked for. Success repeats one.
        self._starts: list[Mood | None] = [None, None, moods.SPARSE, moods.SPARSE, *_likely_starts(context)]
        self._aside = self._unrelated(names(statement)) if statement else set()
        stated = [names(pair.covariance) for pair in correlated(context) if pair.covariance]
        own_moments = [names(moment) for item in context.declarations.values() for moment in item.moments]
        self._in_covariances = set().union(*stated).intersection(self.movable).difference(*own_moments)
        self._solved: dict[tuple[tuple[Member, Value], ...], dict[Member, Value]] = {}

    def _unrelated(self, wanted: frozenset[str]) -> set[str]:
        """Names in hypotheses that share only counts with the claim. Their values are found once for each size."""
        counts = self.counts.only.declarations.keys()
        groups = [names(item) - counts for item in self.hypotheses]
        groups += [
            names(moment) | {name} for name, item in self.context.declarations.items() for moment in item.moments
        ]
        related = set(wanted)
        for _ in groups:
            related.update(*[group for group in groups if not related.isdisjoint(group - counts)])
        return set().union(*groups) - related - counts

    def draw(self, plan: Plan, mood: Mood, budget: Budget, aim: Way = ()) -> Draft | None:
        """A point of the context where the relations of `aim` hold too, or None after a few attempts."""
        aim = (*self.constraints, *aim)
        try:
            plain = [item for item in aim if not item.free_indices]
            counts = self.counts.draw(plan, [*self.hypotheses, *plain], self.rng, budget)
            if counts is None:
                return None
            draft = self._unconstrained(counts, mood, budget)
            if draft is None or not (self.hypotheses or aim):
                return draft
            key = tuple(counts.items())
            found = self._constrained(draft.changed(self._solved.get(key, {})), aim)
            if found and self._aside:
                self._solved[key] = {
                    member: value for member, value in found.values.items() if member[0] in self._aside
                }
            return found
        except TooLarge as error:
            self.too_large = str(error)
        except Undefined:
            pass
        return None

    def conditions(self, draft: Draft, aim: Way) -> list[Condition]:
        """The plain relations that the point is to meet; where there is a choice, one is made at random."""
        found = []
        wanted = instances(self.hypotheses, draft, self.context) + [Condition(item, draft.indices) for item in aim]
        for statement, indices in wanted:
            options = [[Condition(item, indices) for item in way] for way in ways(statement, True)]
            if len(options) > 1:
                settled = [way for way in options if all(draft.meets(item) for item in way if self._is_fixed(item))]
                options = [way for way in settled if all(map(self._is_fixed, way))] or settled or options
            found += self.rng.choice(options)
        return found

    def _is_fixed(self, condition: Condition) -> bool:
        return names(condition.statement).isdisjoint(self.movable)

    def _constrained(self, draft: Draft, aim: Way) -> Draft | None:
        conditions = self.conditions(draft, aim)
        solver = Solver(conditions, self.movable, self.rng)
        relations = tuple(dict.fromkeys(item.statement for item in conditions))
        equations = [item for item in conditions if item.statement.op is Op.EQ]
        tied = {name for item in equations for name in names(item.statement)}
        if not tied or (tied & self._aside and all(map(draft.meets, equations))):
            return solver.solve(draft)
        general = all(draft.values[member] > 1 for member in draft.rational_members(self.counts.structural))
        for mood in *self.rng.sample(self._starts, 2), self.rng.choice(moods.STARTS):
            start = draft.changed(self._values(draft.values, mood, draft.budget, tied)) if mood else draft
            if found := solver.solve(start):
                self._starts += [mood] * general
                return self._turned(found, relations, conditions) if mood else found
        return None

    def _turned(self, draft: Draft, relations: tuple[Term, ...], conditions: Sequence[Condition]) -> Draft:
        if self.rng.random() < 0.15:
            return draft
        if relations not in self._frames:
            self._frames[relations] = Frames(relations, self.context, draft.budget)
        turned = self._frames[relations].turn(draft, self.rng)
        return turned if all(map(turned.meets, conditions)) else draft

    def _unconstrained(self, counts: Mapping[Member, Value], mood: Mood, budget: Budget) -> Draft | None:
        values = {**counts, **self._values(counts, mood, budget)}
        indices = self._indices(Evaluator(Point(counts), self.context, budget), mood) if self.free else {}
        if indices is None:
            return None
        return self._possible(Draft(self.context, budget, values, indices, self.rng.randrange(30)))

    def _possible(self, draft: Draft) -> Draft:
        """The point with the names in stated covariances made smaller, until some distribution has its moments."""
        for _ in range(8 if self._in_covariances else 0):
            try:
                _ = draft.at
                break
            except Undefined:
                members = draft.rational_members(self._in_covariances)
                draft = draft.changed({member: draft.values[member] / 2 for member in members})
        return draft

    def _indices(self, at: Evaluator, mood: Mood) -> Indices | None:
        ranged = {item.value for item in self.ranges}
        loose = {index: self.rng.randint(1, 2) for index in sorted(self.free - ranged, key=repr)}
        options = list(islice(at.instances(self.free, self.ranges, loose), len(self.free) if mood.outlier else 200))
        pair = self.rng.choices(options, k=2) if options else []
        return max(pair, key=lambda item: len(set(item.values())), default=None)

    def _values(
        self, counts: Mapping[Member, Value], mood: Mood, budget: Budget, only: set[str] | None = None
    ) -> dict[Member, Value]:
        rng, at = self.rng, Evaluator(Point(counts), self.context, budget)
        values: dict[Member, Value] = {}
        earlier: dict[tuple[int, int] | None, list[Value]] = {}
        for name, declaration in self.context.declarations.items():
            kind, symbol = declaration.kind, declaration.symbol
            if kind in (Kind.COUNT, Kind.RANDOM, Kind.NORMAL) or (only is not None and name not in only):
                continue
            style, family = rng.choice(mood.styles), {}
            for member, indices in members(declaration, at):
                shape = None if symbol.is_scalar else at.shape(symbol, indices)
                budget.spend(2 + (shape[0] * shape[1] // 4 if shape else 0))
                alike = earlier.setdefault(shape, [])
                value = draw_value(kind, shape, style, rng, len(alike) if rng.random() < 0.8 else 0)
                if alike and rng.random() < mood.echo:
                    echo = rng.choice(alike) * rng.choice((1, 1, 1, -1, 2))
                    value = echo if has_kind(echo, kind) else value
                alike.append(value)
                family[member] = value
            values |= self._patterned(family, declaration, mood)
        return values

    def _patterned(self, family: dict[Member, Value], declaration: Declaration, mood: Mood) -> dict[Member, Value]:
        rng, scalar = self.rng, declaration.symbol.is_scalar
        if mood.one_hot and scalar and declaration.kind is Kind.REAL and declaration.ranges:
            if len(declaration.ranges) == 1:
                return {member: fmpq((k + rng.choice((0, 0, 1))) % 2) for k, member in enumerate(family)}
            position = rng.randrange(len(declaration.ranges))
            groups: dict[tuple[int, ...], list[Member]] = {}
            for member in family:
                groups.setdefault(member[1][:position] + member[1][position + 1 :], []).append(member)
            hot = {group[_class_of(k, len(group), rng)] for k, group in enumerate(groups.values())}
            return {member: fmpq(int(member in hot)) for member in family}
        if mood.one_hot and declaration.kind is Kind.MATRIX and not scalar and rng.random() < 0.6:
            return {member: _indicator_matrix(item.nrows(), item.ncols(), rng) for member, item in family.items()}
        if mood.outlier and len(family) > 1 and not any(size.free_indices for size in declaration.symbol.shape):
            others = list(family)[1:]
            return family | dict.fromkeys(others, family[others[0]])
        if mood.ordered and scalar:
            return dict(zip(family, sorted(family.values(), reverse=True), strict=True))
        return family


def _class_of(case: int, classes: int, rng: Random) -> int:
    """A class for each case, leaving none empty if there are cases enough."""
    return case if case < classes else rng.randrange(classes)


def _indicator_matrix(rows: int, cols: int, rng: Random) -> Value:
    result = fmpq_mat(rows, cols)
    for row in range(rows):
        result[row, _class_of(row, cols, rng)] = 1
    return result
