"""The rules of inference, and the replay of a certificate's steps.

A generic index stands for any value in its range, which is not empty. A fact about it holds for all those values,
unless the branch has supposed something about it: then it is frozen.
"""

from __future__ import annotations

import json
from copy import copy
from dataclasses import dataclass
from typing import Any

from ..budget import Budget
from ..operators import OPS
from ..operators.eigenvalues import kth
from ..operators.nonreal import self_adjoint
from ..operators.record import eq, positive
from ..terms import ONE, Context, Declaration, Kind, Op, Range, Term, build, correlated, symbols
from .axioms import AXIOMS
from .calculus import elaborate
from .certificate import Reader, entry, typed
from .lemmas import instantiate
from .problem import Problem
from .statements import Ranges, conditions, negate, of_kind, own_conditions, plain
from .words import Form, Rejected, scalar


@dataclass(frozen=True)
class Accepted:
    """The statement holds in the context wherever it is defined, which takes the `conditions`."""

    statement: Term
    context: Context
    axioms: tuple[str, ...]
    conditions: tuple[Term, ...]


class Branch:
    """Each public method is a rule. It checks its premises, records its conclusion, and returns any zero it found."""

    def __init__(self, problem: Problem) -> None:
        self.problem, self.algebra, self.knowledge = problem, problem.algebra, problem.knowledge
        self.generic: dict[Term, Range] = {}  # those that are not frozen
        self.axioms: set[str] = set()

    def _defined(self, *terms: Term, ranges: Ranges = ()) -> None:
        """Every term of a step passes through here before anything is learnt of it."""
        if ranges:
            self._defined(ranges[-1].low, ranges[-1].high, ranges=ranges[:-1])
        for term in terms:
            if missing := self.knowledge.under(ranges).undefined(term):
                raise Rejected(f"a term is not known to be defined: it needs {missing[1]!r:.200}")
            self._well_formed(term)

    def _well_formed(self, term: Term) -> None:
        """A value has a normal form only if its names are declared, its sizes are counts and its indices are whole."""
        if term.is_statement:
            for part in term.args:
                self._well_formed(part)
        else:
            self.algebra.normal(term)

    def _require(self, statement: Term, ranges: Ranges = ()) -> None:
        self._defined(statement, ranges=ranges)
        if not self.knowledge.under(ranges).holds(statement):
            raise Rejected(f"a premise is not known: {statement!r:.200}")

    def _require_whole(self, *terms: Term) -> None:
        if not all(term.is_scalar and self.algebra.is_whole(self.algebra.value(term)) for term in terms):
            raise Rejected("a whole number is needed")

    def _require_kind(self, kind: Kind, value: Term, ranges: Ranges = ()) -> None:
        self._defined(value, ranges=ranges)
        for statement in of_kind(kind, value):
            self._require(statement, ranges)
        if kind is Kind.COUNT:
            self._require_whole(value)
            # A proof takes n_g for a count at every g, in the family or not. So the kinds alone must make this one.
            if ranges and not self.algebra.nonempty(ONE, value):
                raise Rejected("a family of counts needs a count at every index")
        if kind is Kind.DIAGONAL and not (value.op is Op.SYMBOL and self.algebra.context.kind(value) is kind):
            raise Rejected("the matrix is not declared diagonal")

    def ranges_of(self, *terms: Term) -> Ranges:
        """The generic indices in these terms, with those that their ranges depend on."""
        used = {index for term in terms for index in term.free_indices}
        for limits in reversed(self.generic.values()):
            if limits.value in used:
                used |= limits.low.free_indices | limits.high.free_indices
        return tuple(limits for limits in self.generic.values() if limits.value in used)

    def record(self, statement: Term) -> Form | None:
        self.knowledge.learn(statement)
        if ranges := self.ranges_of(statement):
            self.knowledge.learn(statement, ranges)
        return self.knowledge.difference(statement) if statement.op is Op.EQ else None

    def index(self, index: Term, low: Term, high: Term) -> None:
        if index.op is not Op.INDEX or index in self.knowledge.indices or index.data.startswith(("@", "#")):
            raise Rejected("a generic index must be new")
        self._require(build.relation(Op.LE, low, high))
        self._require_whole(low, high)
        self.generic[index] = Range(index, low, high)
        self.knowledge.add_index(self.generic[index])

    def known(self, statement: Term) -> Form | None:
        self._require(plain(statement))
        return self.record(plain(statement))

    def combine(self, parts: list[tuple[Term, Form, bool, Term]], traced: bool) -> Form:
        """A sum of left · zero · right is zero, and so is its trace."""
        algebra, total = self.algebra, None
        for left, zero, turned, right in parts:
            self._defined(left, right)
            part = algebra.times(
                algebra.normal(left), algebra.transpose(zero) if turned else zero, algebra.normal(right)
            )
            part = scalar(algebra.trace(part)) if traced else part
            if total and total.shape != part.shape:
                raise Rejected("the shapes of a sum do not fit")
            total = total.plus(part) if total else part
        if total is None:
            raise Rejected("a combination needs a part")
        self.knowledge.learn_zero(total)
        return total

    def congruence(self, old: Term, new: Term) -> Form | None:
        """A function takes equal arguments to equal values, and is defined at both or neither."""
        allowed = old.op in (*OPS, Op.POWER, Op.SYMBOL, Op.UNIT)
        if not (allowed and (old.op, old.data, old.shape) == (new.op, new.data, new.shape)):
            raise Rejected("congruence needs one function on both sides")
        self._defined(old)
        for a, b in zip(old.args, new.args, strict=True):
            self._require(eq(a, b))
        for condition in own_conditions(new, self.algebra.context):
            self.record(condition)
        return self.record(eq(old, new))

    def axiom(self, name: str, *terms: Term) -> Form | None:
        rule = AXIOMS[name]
        arguments: list[Any] = list(terms)
        if rule.over:
            arguments[0] = self.generic[terms[0]]
        *premises, conclusion = rule.make(*arguments)
        self._require_whole(*terms[-1:] if rule.whole else ())
        for term in terms if rule.diagonal else ():
            if not term.is_scalar:
                self._require_kind(Kind.DIAGONAL, term)
        if rule.over:
            others = [end for limits in self.ranges_of(*terms) for end in limits[1:]]
            if any(terms[0] in term.free_indices for term in (conclusion, *others)):
                raise Rejected("something outside the sum depends on its index")
        for premise in premises:
            self._require(premise)
        self._defined(conclusion)
        self.axioms.add(name)
        return self.record(conclusion)

    def lemma(self, accepted: Accepted, values: dict[Term, Term]) -> Form | None:
        instance = instantiate(accepted.statement, accepted.context, values)
        for name, value in values.items():
            if name.op is Op.INDEX:
                self._defined(value)
                self._require_whole(value)
        for ranges, kind, value in instance.kinds:
            self._require_kind(kind, value, ranges)
        for ranges, premise in instance.premises:
            self._require(premise, ranges)
        self._defined(instance.conclusion)
        self.axioms.update(accepted.axioms)
        return self.record(instance.conclusion)

    def _declare(self, new: Term, kind: Kind, *sources: Term) -> None:
        """A new name, for something that exists and depends on the sources."""
        if new.op is not Op.SYMBOL or new.args[2:] or new.data in self.algebra.context.declarations:
            raise Rejected("a new name is needed")
        if any(source.shape != new.shape for source in sources) or self.ranges_of(*sources) or new.free_indices:
            raise Rejected("a new name must stand for one fixed value of the right shape")
        self.algebra.context = self.algebra.context.declare(Declaration(new, kind))

    def name(self, new: Term, value: Term) -> Form | None:
        self._defined(value)
        symmetric = value.shape[0] is value.shape[1] and self.knowledge.evident(eq(value, build.transpose(value)))
        self._declare(new, Kind.SYMMETRIC if symmetric else Kind.MATRIX, value)
        return self.record(eq(new, value))

    def spectral(self, w: Term, b: Term, basis: Term, values: Term) -> None:
        """For W ≻ 0 and symmetric B, some invertible V and diagonal D have VᵀWV = I and VᵀBV = D."""
        self._require(positive(w))
        self._require_kind(Kind.SYMMETRIC, b)
        self._declare(basis, Kind.ORTHOGONAL if w.op is Op.IDENTITY else Kind.INVERTIBLE, w, b)
        self._declare(values, Kind.DIAGONAL, w, b)
        for matrix, result in ((w, build.identity(w.shape[0])), (b, values)):
            self.record(eq(build.mul(build.transpose(basis), matrix, basis), result))
        self.axioms.add("spectral")

    def eigenvector(self, w: Term, a: Term, k: Term, new: Term) -> None:
        """For W ≻ 0 and symmetric WA, some v has Av = λₖ(A) v and vᵀWv = 1."""
        for premise in self_adjoint(w, a):
            self._require(premise)
        value = kth(a, k)
        self._defined(value)
        self._declare(new, Kind.VECTOR, build.mul(w, a, build.unit(a.shape[0], k)))
        self.record(eq(build.mul(a, new), build.mul(value, new)))
        self.record(eq(build.mul(build.transpose(new), w, new), ONE))
        self.axioms.add("eigenvector")

    def attain(self, value: Term) -> None:
        problem = self.problem
        needs = problem.at(value)
        self._require_kind(problem.context.kind(problem.statement.args[2]), value)
        for need in needs:
            for ranges, condition in conditions(need, self.algebra.context, self.knowledge.indices):
                self._require(elaborate(condition, self.algebra.context), ranges)
            self._require(plain(elaborate(need, self.algebra.context)))
        self.knowledge.learn(problem.statement)

    def suppose_not(self, statement: Term) -> Branch:
        """The branch in which a statement is false. If that is contradictory, `record` the statement."""
        if statement is not self.problem.statement or statement.op not in (Op.MAX, Op.MIN):
            if plain(statement) is not statement:
                raise Rejected("only a plain statement can be shown")
            self._defined(statement)
        inner = self.about(statement)
        inner.knowledge.learn(negate(statement))
        return inner

    def about(self, statement: Term) -> Branch:
        """A copy of this branch, with the statement's indices frozen."""
        inner, frozen = copy(self), self.ranges_of(statement)
        inner.knowledge = self.knowledge.branch()
        inner.generic = {index: limits for index, limits in self.generic.items() if limits not in frozen}
        return inner

    def conclude(self, goal: Term) -> None:
        parts = goal.args if self.problem.statement.op in (Op.MAX, Op.MIN) else [goal]
        for part in parts:
            if part.op not in (Op.MAX, Op.MIN):
                self._defined(part)
            if not self.knowledge.holds(part) and not self.knowledge.contradictory():
                raise Rejected("the steps do not reach the claim")


def _run(branch: Branch, steps: Any, zeros: list[Form | None], reader: Reader, lemmas: list[Accepted]) -> None:
    def zero(number: Any) -> Form:
        if (form := entry(zeros, number)) is None:
            raise Rejected(f"step {number} is not an equation")
        return form

    for step in typed(steps, list):
        branch.algebra.budget.spend()
        result = None
        match step:
            case ["index" | "known" | "congruence" | "name" | "spectral" | "eigenvector" | "attain" as rule, *numbers]:
                result = getattr(branch, rule)(*reader.terms(numbers))
            case ["axiom", str(name), *numbers]:
                result = branch.axiom(name, *reader.terms(numbers))
            case ["combine" | "trace" as rule, *parts]:
                parts = [(reader.term(a), zero(k), typed(turned, bool), reader.term(b)) for a, k, turned, b in parts]
                result = branch.combine(parts, rule == "trace")
            case ["lemma", number, *pairs]:
                result = branch.lemma(entry(lemmas, number), {reader.term(a): reader.term(b) for a, b in pairs})
            case ["show", number, inner_steps]:
                statement = reader.term(number)
                inner = branch.suppose_not(statement)
                _run(inner, inner_steps, list(zeros), reader, lemmas)
                if not (inner.knowledge.holds(statement) or inner.knowledge.contradictory()):
                    raise Rejected("a branch ends without a contradiction")
                result = branch.record(statement)
            case _:
                raise Rejected("a step of the certificate is malformed")
        zeros.append(result)


_lemmas: dict[str, Accepted] = {}


def _lemma(certificate: Any, budget: Budget) -> Accepted:
    text = json.dumps(certificate)
    if text not in _lemmas:
        _lemmas[text] = replay(certificate, budget)
    return _lemmas[text]


def replay(certificate: Any, budget: Budget | None = None) -> Accepted:
    """What a certificate proves, or `Rejected`."""
    budget = budget or Budget(steps=20_000_000)
    try:
        reader = Reader(certificate)
        statement, context = reader.statement, reader.context
        for term in (statement, *context.assumptions, *[item.symbol for item in context.declarations.values()]):
            if any(context.declarations[item.data].at(item.args[2:]) is not item for item in symbols(term)):
                raise Rejected("a name is used with a shape other than its declared one")
        lemmas = [_lemma(item, budget) for item in typed(certificate["lemmas"], list)]
        partitions = [reader.terms(parts) for parts in typed(certificate["partitions"], list)]
        ratio = None if certificate["ratio"] is None else reader.term(certificate["ratio"])
        problem = Problem(statement, context, budget, partitions, ratio)
        goal = problem.goal()
        branch = Branch(problem)
        _run(branch, certificate["steps"], [], reader, lemmas)
        branch.conclude(goal)
    except (ValueError, TypeError, LookupError, ArithmeticError, RecursionError) as error:
        raise Rejected(f"the certificate is malformed ({type(error).__name__}: {error!s:.200})") from error
    return Accepted(statement, context, tuple(sorted(branch.axioms)), tuple(dict.fromkeys(problem.conditions)))


def verify(certificate: Any, statement: Term, context: Context, budget: Budget | None = None) -> Accepted:
    """Replay a certificate, and insist that it is about this statement and asks no more than this context gives."""
    accepted = replay(certificate, budget)
    same = all(context.declarations.get(name) == item for name, item in accepted.context.declarations.items())
    if statement.op in (Op.MAX, Op.MIN, Op.PROPTO):  # the context also limits how their variable may move
        same &= set(context.assumptions) <= set(accepted.context.assumptions)
        same &= all(
            item.name in accepted.context.declarations for item in context.declarations.values() if item.moments
        )
    for pair in correlated(context):  # without such an assumption, the two vectors would be uncorrelated
        if {pair.x.data, pair.y.data} <= accepted.context.declarations.keys():
            same &= pair.assumption in accepted.context.assumptions
    if not (same and accepted.statement is statement and set(accepted.context.assumptions) <= set(context.assumptions)):
        raise Rejected("the certificate is about another claim")
    return accepted
