"""The state of the search in one branch of a proof, and the ways to make steps in it."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from copy import copy
from itertools import count
from typing import Any, NamedTuple

from ..budget import OutOfBudget, OutOfTime
from ..kernel import AXIOMS
from ..kernel.field import Ratio
from ..kernel.polynomials import Poly
from ..kernel.problem import Problem
from ..kernel.replay import Branch
from ..kernel.signs import ANY, NIL, NSD, POS, PSD, STATES, opposite
from ..kernel.statements import Ranges, against_zero, negate
from ..kernel.words import Form, Word, scalar
from ..terms import SCALAR, ZERO, Op, Range, Term, build
from .steps import Lazy, Part, Step, borrowed

NONZERO = ANY & ~NIL
NOTHING = Form(SCALAR, {})
_SIGN_OF = {NIL: Op.EQ, NONZERO: Op.NE, PSD: Op.SUCCEQ, POS: Op.SUCC}


class Contradiction(Exception):
    """The branch is impossible, as these steps show."""

    def __init__(self, *steps: Step | None) -> None:
        self.steps = [step for step in steps if step]


class WordRule(NamedTuple):
    """`step` says that pivot · lead + lighter words = 0. A pivot that may be zero is used by exact division only."""

    lead: Word
    step: Step

    @property
    def pivot(self) -> Poly:
        return self.step.form.terms[self.lead].num


class AtomRule(NamedTuple):
    """`step` says that the atom to this `degree` equals `value`."""

    degree: int
    value: Ratio
    step: Step


def _has_operators(statement: Term) -> bool:
    """Whether it has one that is opaque to the kernel, or an indicator."""
    powers = statement.walk() if statement.has(Op.POWER) else ()
    return statement.has(Op.APPLY) or any(item.op is Op.POWER and item.args[0] is ZERO for item in powers)


class Prover:
    def __init__(self, problem: Problem, library: bool) -> None:
        self.problem, self.algebra, self.field = problem, problem.algebra, problem.algebra.field
        self.branch = Branch(problem)
        self.has_operators = any(map(_has_operators, (problem.statement, *problem.context.assumptions)))
        self.level = 0
        self.depth = 2  # moves allowed in the proof of an inequality
        self.library = library  # whether its theorems may be used
        self.spectral = False  # whether to try the spectral theorem
        self.gram = False  # whether to search for a Gram matrix
        self.identity = object()  # owns the steps of this branch
        self.indices: dict[Term, Step] = {}  # shared by all branches
        self.used: list[Step] = []  # steps that later ones rest on without citing them
        self.queue: list[tuple[Step, Term | None]] = []  # equations to absorb, each with what to solve it for
        self.rules: dict[Word, WordRule] = {}
        self.atoms: dict[Term, AtomRule] = {}
        self.parked: list[WordRule] = []
        self.pairs: list[Any] = []
        self.facts: list[Step] = []  # inequalities, and what is not zero
        self.given: list[Step] = []  # the same, before they were reduced
        self.choices: list[Term] = []  # disjunctions that hold
        self.general: list[tuple[Ranges, Term]] = []
        self.weights: dict[Term, float] = {}
        self.seen: dict[Term, None] = {}  # letters and atoms whose defining equations are known
        self.done: set[tuple[Hashable, ...]] = set()
        self.proved: dict[Hashable, Step] = {}  # signs found so far
        self.assumed: list[Step] = []  # the equations among the hypotheses
        self.names: dict[Term, Term] = {}  # what each new name stands for; shared by all branches
        self.supposed: list[Term] = []
        self.samples: dict[tuple[Term, ...], list[Any]] = {}  # by what is supposed; shared by all branches
        self.fresh_samples = False
        self.wishes: list[Term] = []  # statements that would have helped, to split cases on
        self.cache: dict[Hashable, Any] = {}  # emptied whenever the rules or facts change
        self.busy: set[Hashable] = set()
        self.version = 0

    def changed(self) -> None:
        self.cache = {}
        self.version += 1

    def once(self, *key: Hashable) -> bool:
        new = key not in self.done
        self.done.add(key)
        return new

    def wish(self, statement: Term) -> None:
        if statement not in self.wishes and not self.branch.ranges_of(statement):
            self.wishes.append(statement)

    @contextmanager
    def limit(self, steps: float) -> Iterator[None]:
        """Give up what is inside quietly, once it has spent its share."""
        outer = self.algebra.budget
        self.algebra.budget = self.field.budget = outer.share(steps)
        try:
            yield
        except OutOfTime:
            raise
        except OutOfBudget:
            outer.spend(0)
        finally:
            self.algebra.budget = self.field.budget = outer

    def term(self, value: Form | Ratio) -> Term:
        return self.field.term(value) if isinstance(value, Ratio) else self.algebra.term(value)

    def states(self, form: Form) -> int:
        return self.branch.knowledge.states(form)

    def step(self, rule: str, args: Sequence[Any], needs: Sequence[Step | None], form: Form, states: int = NIL) -> Step:
        return Step(rule, args, needs, form, states, self.identity)

    def concluding(self, rule: str, args: Sequence[Any], needs: Sequence[Step | None], statement: Term) -> Step:
        """A step whose form and states are those of a statement, turned so that an order points up."""
        if statement.op not in STATES:
            return self.step(rule, args, needs, NOTHING, ANY)
        form, states = self.branch.knowledge.difference(statement), STATES[statement.op]
        if states != NIL and not states & ~NSD:
            form, states = NOTHING._replace(shape=form.shape).minus(form), opposite(states)
        return self.step(rule, args, needs, form, states)

    def known(self, statement: Term, *needs: Step | None) -> Step:
        return self.concluding("known", [statement], needs, statement)

    def noted(self, form: Form, states: int, *needs: Step | None) -> Step:
        """What the kernel will find evident once it has the `needs`."""
        return self.step("known", [lambda: against_zero(_SIGN_OF[states], self.term(form))], needs, form, states)

    def axiom(self, name: str, *terms: Term, needs: Sequence[Step | None] = ()) -> Step:
        arguments: list[Any] = list(terms)
        if AXIOMS[name].over:
            arguments[0] = self.branch.generic[terms[0]]
        return self.concluding("axiom", [name, *terms], needs, AXIOMS[name].make(*arguments)[-1])

    def lazy_axiom(
        self, name: str, args: Sequence[Lazy], needs: Sequence[Step | None], form: Form, states: int
    ) -> Step:
        return self.step("axiom", [name, *args], needs, form, states)

    def combination(self, parts: Sequence[Part], form: Form, traced: bool = False) -> Step:
        return self.step("trace" if traced else "combine", parts, [part[1] for part in parts], form)

    def multiple(self, zero: Step, left: Form | Ratio | None = None, right: Form | None = None) -> Step:
        left = scalar(left) if isinstance(left, Ratio) else left
        form = self.algebra.times(*[factor for factor in (left, zero.form, right) if factor is not None])
        return self.combination([(left, zero, False, right)], form)

    def total(self, *zeros: Step | None) -> Step:
        present = [zero for zero in zeros if zero]
        if len(present) == 1:
            return present[0]
        form = self.algebra.total(present[0].form.shape, [zero.form for zero in present])
        return self.combination([(None, zero, False, None) for zero in present], form)

    def transposed(self, zero: Step) -> Step:
        return self.combination([(None, zero, True, None)], self.algebra.transpose(zero.form))

    def traced(self, zero: Step) -> Step:
        return self.combination([(None, zero, False, None)], scalar(self.algebra.trace(zero.form)), traced=True)

    def use(self, step: Step) -> None:
        """Let later steps rest on this sign, as they do when they divide by it."""
        statement = against_zero(_SIGN_OF[step.states], self.term(step.form))
        self.used.append(self.known(statement, step))
        self.branch.record(statement)

    def generic(self, low: Term, high: Term, avoid: frozenset[Term]) -> Term | None:
        """An index for any value in a range, if the range is not empty."""
        for index, limits in self.branch.generic.items():
            if limits[1:] == (low, high) and index not in avoid:
                return index
        if not self.branch.knowledge.holds(build.relation(Op.LE, low, high)):
            return None
        taken = {*self.indices, *self.branch.knowledge.indices}
        index = next(name for k in count(1) if (name := build.index(f"j{k}")) not in taken)
        self.indices[index] = self.step("index", [index, low, high], [], NOTHING)
        self.branch.generic[index] = Range(index, low, high)
        self.branch.knowledge.add_index(self.branch.generic[index])
        return index

    def assume(self, statement: Term, *needs: Step | None) -> None:
        """Take up a plain statement that the kernel knows."""
        if statement.op is Op.AND:
            for part in statement.args:
                self.assume(part, *needs)
        elif statement.op is Op.OR:
            self.choices.append(statement)
        elif statement.op in STATES and statement.args[0] is not statement.args[1]:
            self.add(step := self.known(statement, *needs), solve=True)
            self.assumed += [step] if step.states == NIL else []
            if step.strict and step.form.shape == SCALAR and self.algebra.is_whole(step.form.scalar):
                self.add(self.axiom("whole_number", self.term(step.form), needs=[step]))

    def suppose(self, statement: Term, *needs: Step | None) -> None:
        """Take up a statement that holds in this branch only."""
        self.supposed.append(statement)
        self.branch.knowledge.learn(statement)
        self.proved = {tag: step for tag, step in self.proved.items() if step.strict}  # the others may now sharpen
        self.done = {tag for tag in self.done if tag[0] not in ("inner", "lemma")}
        self.assume(statement, *needs)

    def add(self, step: Step, lead: Term | None = None, solve: bool = False) -> None:
        if step.states == NIL:
            self.queue.append((step, SOLVE if solve else lead))
        elif step.states != ANY:
            self.facts.append(step)
            self.given.append(step)
            self.changed()

    def fork(self) -> Prover:
        inner = copy(self)
        for name in (
            "queue",
            "rules",
            "atoms",
            "parked",
            "pairs",
            "facts",
            "choices",
            "general",
            "weights",
            "seen",
            "done",
            "proved",
            "supposed",
            "assumed",
            "given",
        ):
            setattr(inner, name, getattr(self, name).copy())
        inner.level, inner.used, inner.wishes, inner.cache, inner.busy = self.level + 1, [], [], {}, set()
        return inner

    def without_equations(self, weak: bool) -> Prover:
        """A view of this branch in which what is zero can still be seen to be a sum of squares.

        Without `weak`, it also forgets what is non-negative, so that the reason for that is found again.
        """
        bare = Prover(self.problem, library=False)
        bare.level, bare.identity, bare.used, bare.indices = self.level, self.identity, self.used, self.indices
        bare.samples, bare.names = self.samples, self.names
        bare.facts = [fact for fact in self.given if weak and not fact.states & ~PSD]
        bare.general = [(ranges, fact) for ranges, fact in self.general if weak and fact.op is not Op.EQ]
        bare.branch, knowledge = copy(self.branch), self.branch.knowledge.branch()
        knowledge.zeros, knowledge.absurd = set(), False
        knowledge.table = {
            key: states for key, states in knowledge.table.items() if states & ~NIL and (weak or not states & NIL)
        }
        knowledge.general = [(ranges, fact) for ranges, fact in knowledge.general if fact.op is not Op.EQ]
        bare.branch.knowledge = knowledge
        return bare

    def adopt_indices(self) -> None:
        """Those that a view of this branch has introduced."""
        for index, limits in self.branch.generic.items():
            if index not in self.branch.knowledge.bounds:
                self.branch.knowledge.add_index(limits)

    def show(self, statement: Term, work: Callable[[Prover], Step | None], suppose: bool = True) -> Step | None:
        """Prove a statement in the branch where it is false. Unless `suppose`, the search makes no use of that."""
        inner = self.fork()
        inner.identity, inner.branch = object(), self.branch.about(statement)
        try:
            if suppose:
                inner.suppose(negate(statement))
            result = work(inner)
            if result is None:
                return None
            ending = [result]
        except Contradiction as found:
            ending = found.steps
        steps = inner.used + ending
        step = self.concluding("show", [statement], borrowed(steps, inner.identity), statement)
        step.inner = steps
        return step


SOLVE = build.PI  # in the queue: solve the equation for a declared name, if that can be done
