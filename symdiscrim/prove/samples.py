"""Sample points of a branch, which stop the search from pursuing an inequality that is false."""

from __future__ import annotations

from contextlib import suppress
from random import Random

from ..budget import Budget, OutOfBudget
from ..exact import Evaluator, Matrix, TooLarge, Undefined, Unknown
from ..exact.statements import holds
from ..kernel.polynomials import Poly
from ..kernel.words import Form, Rejected, Word
from ..refute import Screen, moods
from ..refute.sizes import Plan
from ..terms import Context, Op, Term, build
from .forms import is_scalar, names_in, size_of
from .prover import Prover

_FAILURES = (Undefined, Unknown, TooLarge, OutOfBudget, ArithmeticError, LookupError)
_DRAWS = [
    *[(Plan(2, 3), moods.ORDINARY), (Plan(1, 2), moods.FRACTIONAL), (Plan(3, 4), moods.ORDINARY)],
    *[(Plan(1, 3), moods.FRACTIONAL), (Plan(2, 3), moods.PLAIN), (Plan(1, 2), moods.ORDINARY)],
] * 3
TOLERANCE = 1e-9


class Sample:
    """A point, with a value for every index that is asked about."""

    def __init__(self, evaluator: Evaluator, seed: int) -> None:
        self.evaluator, self.random = evaluator, Random(seed)
        self.indices: dict[Term, int] = {}
        self.numbers: dict[Term, float] = {}
        self.matrices: dict[Word, list[list[float]]] = {}
        self.truths: dict[Term, bool] = {}

    def place(self, prover: Prover, term: Term) -> None:
        for name, value in prover.names.items():
            if (name.data, ()) not in self.evaluator.values and name.data in names_in(term):
                self.place(prover, value)
                self.evaluator.values[name.data, ()] = self.evaluator.value(value, self.indices)
        for index in sorted(term.free_indices - self.indices.keys(), key=repr):
            low, high = (
                prover.indices[index].args[1:] if index in prover.indices else prover.branch.knowledge.bounds[index]
            )
            self.place(prover, build.add(low, high))
            self.indices.setdefault(index, self.random.choice(self.evaluator.span(low, high, self.indices)))

    def satisfies(self, prover: Prover, statement: Term) -> bool:
        if statement not in self.truths:
            self.truths[statement] = False
            with suppress(*_FAILURES):
                self.place(prover, statement)
                self.truths[statement] = holds(statement, self.evaluator, self.indices) is True
        return self.truths[statement]

    def number(self, prover: Prover, term: Term) -> float:
        if term not in self.numbers:
            self.place(prover, term)
            self.numbers[term] = float(self.evaluator.value(term, self.indices))
        return self.numbers[term]

    def polynomial(self, prover: Prover, poly: Poly) -> tuple[float, float]:
        """Its value, and the size of its terms."""
        total = size = 0.0
        for coefficient, monomial in prover.field.monomials(poly):
            part = float(coefficient)
            for atom, k in monomial:
                part *= (self.numbers.get(atom) or self.number(prover, atom)) ** k
            total, size = total + part, size + abs(part)
        return total, size

    def matrix(self, prover: Prover, word: Word, size: Term) -> list[list[float]]:
        if (word or (size,)) not in self.matrices:
            term = build.mul(*word) if word else build.identity(size)
            self.place(prover, term)
            value = self.evaluator.value(term, self.indices)
            assert isinstance(value, Matrix)
            self.matrices[word or (size,)] = [[float(x) for x in row] for row in value.tolist()]
        return self.matrices[word or (size,)]

    def is_negative(self, prover: Prover, form: Form) -> bool:
        rows: list[list[float]] = []
        noise = 0.0
        for word, c in form.terms.items():
            (top, size), (bottom, below) = self.polynomial(prover, c.num), self.polynomial(prover, c.den)
            if abs(bottom) <= 1e-6 * below:
                return False
            part = [[1.0]] if is_scalar(form) else self.matrix(prover, word, form.shape[0])
            rows = [
                [x + top / bottom * y for x, y in zip(a, b, strict=True)]
                for a, b in zip(rows or [[0.0] * len(part)] * len(part), part, strict=True)
            ]
            noise += TOLERANCE * size / abs(bottom) * max(abs(x) for row in part for x in row)
        while rows:  # Cholesky's elimination, of the matrix plus the noise
            pivot, head = rows[0][0] + noise, rows[0][1:]
            if pivot <= 0:
                return pivot < 0
            rows = [[x - row[0] * y / pivot for x, y in zip(row[1:], head, strict=True)] for row in rows[1:]]
        return False


def _draw(context: Context, statement: Term, budget: Budget) -> list[Sample]:
    found: list[Sample] = []
    with suppress(*_FAILURES):
        for evaluator in Screen(context, budget).points(_DRAWS, statement):
            evaluator.budget = Budget(seconds=budget.seconds_left())
            found.append(Sample(evaluator, len(found)))
    return found


def samples(prover: Prover) -> list[Sample]:
    """Those of the enclosing branches that satisfy what this one supposes, or else new ones."""
    problem, supposed = prover.problem, tuple(prover.supposed)
    if supposed not in prover.samples:
        if () not in prover.samples:
            constraints = problem.statement.args[3:] if problem.statement.op in (Op.MAX, Op.MIN) else ()
            pool = _draw(problem.context.assume(*constraints), problem.statement, _allowance(prover))
            needed = [fact for ranges, fact in problem.given if not ranges and fact.op is not Op.EQ]
            prover.samples[()] = [x for x in pool if all(x.satisfies(prover, fact) for fact in needed)]
        kept = [x for x in prover.samples[()] if all(x.satisfies(prover, fact) for fact in supposed)]
        if len(kept) < 3 and prover.fresh_samples and not any(fact.free_indices for fact in supposed):
            context = prover.algebra.context.assume(
                *supposed, *[build.relation(Op.EQ, *pair) for pair in prover.names.items()]
            )
            kept += _draw(context, problem.statement, _allowance(prover))
        prover.samples[supposed] = kept
    return prover.samples[supposed]


def _allowance(prover: Prover) -> Budget:
    return Budget(steps=30_000, seconds=prover.algebra.budget.seconds_left())


def plausible(prover: Prover, form: Form) -> bool:
    """Whether the form is non-negative at every sample."""
    for sample in samples(prover) if form.terms else ():
        prover.algebra.budget.spend(size_of(form) // 8)
        with suppress(*_FAILURES):
            if sample.is_negative(prover, form):
                return False
    return True


def possible(prover: Prover, statement: Term) -> bool:
    """Whether the statement is false at none of a few samples."""
    for sample in samples(prover)[:6]:
        with suppress(*_FAILURES):
            sample.place(prover, statement)
            if holds(statement, sample.evaluator, sample.indices) is False:
                return False
    return True


def reaches(prover: Prover, point: Term) -> bool:
    """Whether the extremum is reached at this point, at the samples where that can be told."""
    with suppress(ValueError, Rejected):
        needs, told = prover.problem.at(point), False
        for sample in samples(prover)[:4]:
            with suppress(*_FAILURES):
                sample.place(prover, build.connective(Op.AND, *needs))
                if any(holds(need, sample.evaluator, sample.indices) is False for need in needs):
                    return False
                told = True
        return told or not samples(prover)
    return False
