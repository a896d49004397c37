"""The search for a certificate, from start to finish."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from ..budget import Budget, OutOfBudget, OutOfTime
from ..kernel import Rejected
from ..kernel.calculus import elaborate
from ..kernel.certificate import Writer
from ..kernel.matrices import MAX_ENTRYWISE
from ..kernel.problem import Problem
from ..kernel.statements import plain
from ..terms import ONE, Context, Op, ShapeError, Term, build, unfold
from . import extrema, logic, matching, naming, operators, ranks, written
from .prover import Contradiction, Prover
from .steps import Script, Step

Partitions = list[tuple[Term, ...]]
_ORDERS = (Op.LE, Op.LT, Op.GE, Op.GT, Op.SUCC, Op.SUCCEQ, Op.PREC, Op.PRECEQ)


def search(
    statement: Term,
    context: Context,
    budget: Budget,
    lemmas: Sequence[Any] = (),
    steps: Sequence[Term] = (),
    witness: Term | None = None,
) -> dict[str, Any] | None:
    """A certificate for the kernel to check, if one is found.

    `lemmas` are certificates of theorems to try, `steps` are statements to prove on the way, and `witness` is the
    point at which an extremum is reached.
    """
    return Search(statement, context, budget, lemmas, steps, witness).run()


@dataclass
class Search:
    statement: Term
    context: Context
    budget: Budget
    lemmas: Sequence[Any] = ()
    steps: Sequence[Term] = ()
    witness: Term | None = None
    spectral: bool = False  # for the library's own theorems: go straight to the eigenvalues

    def run(self) -> dict[str, Any] | None:
        extras = [self.witness] if self.witness else []
        if self.statement.op in (Op.MAX, Op.MIN, Op.PROPTO):
            extras += [item.symbol for item in self.context.declarations.values() if item.moments]
        self.context = self.context.needed_by(self.statement, *self.steps, *extras)
        for partitions in self._partitions():
            for steps in [self.steps, ()] if self.steps else [()]:
                try:
                    if certificate := self._attempt(partitions, steps):
                        return certificate
                except OutOfTime:
                    raise
                except (OutOfBudget, Rejected, ShapeError, ZeroDivisionError, RecursionError):
                    continue
        return None

    def _partitions(self) -> Iterator[Partitions]:
        """Those of the block matrices in sight; then, if some sizes are small numerals, entry by entry."""
        terms = [x for root in (self.statement, *self.context.assumptions, *self.steps) for x in root.walk()]
        found: dict[Term, tuple[Term, ...]] = {}
        for rows in [build.block_rows(term) for term in terms if term.op is Op.BLOCK]:
            for parts in (tuple(row[0].shape[0] for row in rows), tuple(entry.shape[1] for entry in rows[0])):
                if len(parts) > 1:
                    found.setdefault(build.size(*parts), parts)
        sizes = {
            size: 0
            for term in terms
            for size in term.shape
            if size.op is Op.NUMBER and 1 < size.data <= 4 * MAX_ENTRYWISE
        }
        numeric = {size: (ONE,) * int(size.data) for size in sizes}
        yield [numeric.get(size, parts) for size, parts in found.items()]
        if numeric.keys() - found.keys():
            yield list((found | numeric).values())

    def _start(self, partitions: Partitions, ratio: Term | None = None) -> Prover:
        prover = Prover(Problem(self.statement, self.context, self.budget, partitions, ratio), not self.spectral)
        for ranges, fact in prover.problem.given:
            if ranges:
                prover.general.append((ranges, fact))
            else:
                prover.assume(fact)
        return prover

    def _attempt(self, partitions: Partitions, steps: Sequence[Term]) -> dict[str, Any] | None:
        prover = self._start(partitions)
        statement, ratio = prover.problem.statement, None
        try:
            if statement.op is Op.PROPTO and len(statement.args) == 3:
                ratio = extrema.ratio(prover)
                if prover.problem.ties(ratio):
                    prover = self._start(partitions, ratio)
                prover.problem.ratio = ratio
            goal = prover.problem.goal()
            for step in steps:
                self._on_the_way(prover, step)
            ending = self._prove(prover, goal)
        except Contradiction as found:
            ending = found.steps
        if ending is None:
            return None
        writer = Writer()
        certificate = writer.head(self.statement, self.context)
        script = Script(prover.algebra, writer, prover.indices)
        prover.algebra.budget = prover.field.budget = Budget(seconds=self.budget.seconds_left())
        certificate["steps"] = script.write(prover.used + ending)
        certificate["partitions"] = [[writer.term(part) for part in parts] for parts in partitions]
        return certificate | {"ratio": ratio and writer.term(ratio), "lemmas": script.lemmas}

    def _on_the_way(self, prover: Prover, step: Term) -> None:
        for link in step.args if step.op is Op.AND else [step]:
            quantified = link.op in (Op.MAX, Op.MIN, Op.PROPTO) and len(link.args) > 2
            if quantified or not link.free_indices <= prover.branch.knowledge.indices:
                continue
            with prover.limit(self.budget.steps / 3):
                statement = plain(elaborate(unfold(link), self.context))
                if logic.make_defined(prover, statement) and (found := self._plain(prover, statement)):
                    logic.adopt(prover, prover.known(statement, found), statement)

    def _prove(self, prover: Prover, goal: Term) -> list[Step] | None:
        extremum = prover.problem.statement.op in (Op.MAX, Op.MIN)
        bound = goal.args[0] if extremum else goal
        if not (logic.make_defined(prover, bound) and (step := self._plain(prover, bound))):
            return None
        if not extremum:
            return [step]
        prover.used.append(step)
        reached = extrema.attain(prover, self.witness and elaborate(unfold(self.witness), self.context))
        return [reached] if reached else None

    def _plain(self, prover: Prover, goal: Term) -> Step | None:
        """The cheap ways first. Each has its own count of steps, so one that is getting nowhere soon gives way."""
        ordered = goal.has(*_ORDERS)
        if self.spectral:
            prover.spectral = True
            return _stage(prover, goal, 100_000, depth=0, splits=2)
        with prover.limit(10_000):
            if ordered:
                written.learn(prover, goal)
                naming.name_differences(prover, goal)
            if ordered and goal.has(Op.DET):
                naming.name_scatters(prover, self.statement)
        with prover.limit(20_000):
            operators.prepare(prover, goal)
        if step := _stage(prover, goal, 25_000 if ordered else 50_000, depth=2, splits=0):
            return step
        if (
            goal.op is Op.EQ
            and goal.args[0].is_scalar
            and prover.has_operators
            and (step := _from_both_sides(prover, goal))
        ):
            return step
        if goal.op in _ORDERS and prover.assumed and (step := _without_equations(prover, goal)):
            return step
        for lemma in self.lemmas:
            with prover.limit(10_000):
                matching.offer(prover, lemma, goal)
        for index, (low, high) in prover.branch.knowledge.bounds.items():
            if index in goal.free_indices and (prover.algebra.value(high) - prover.algebra.value(low)).value == 1:
                prover.wishes.insert(0, build.relation(Op.GT, index, low))  # each of two classes in turn
        if step := _stage(prover, goal, 12_000, depth=2, splits=1):
            return step
        with prover.limit(10_000):
            naming.name_differences(prover, goal)
            naming.name_scatters(prover, self.statement)
            naming.name_products(prover, goal)
        prover.spectral = prover.gram = True
        prover.changed()
        step = _stage(prover, goal, 30_000, depth=2, splits=2)
        prover.spectral = prover.gram = False
        if step := step or (_stage(prover, goal, 8_000, depth=3, splits=0) if ordered else None):
            return step
        with prover.limit(8_000):
            return prover.show(goal, logic.contradiction) if prover.facts or prover.choices else None
        return None


def _stage(prover: Prover, goal: Term, steps: int, depth: int, splits: int) -> Step | None:
    prover.depth = depth
    with prover.limit(steps):
        return logic.with_cases(prover, goal, splits)
    return None


def _without_equations(prover: Prover, goal: Term) -> Step | None:
    """Hypotheses that an inequality does not need can hide its shape."""
    step = None
    with prover.limit(6_000):
        step = logic.prove(prover.without_equations(weak=True), goal, 2)
    prover.adopt_indices()
    return step


def _from_both_sides(prover: Prover, goal: Term) -> Step | None:
    """Of some operators, such as an extreme eigenvalue, little is known but inequalities."""
    steps = []
    for op in (Op.LE, Op.GE):
        with prover.limit(5_000):
            ranks.bound(prover, goal)
        half = build.relation(op, *goal.args)
        if not (step := _stage(prover, half, 10_000, depth=2, splits=1)):
            return None
        steps.append(prover.known(half, step))
    return prover.known(goal, *steps)
