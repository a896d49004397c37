"""Builds proofs from well-formed steps with hostile arguments, and checks each fact that the kernel accepts.

    python -m tests.soundness.forging --seconds 1200

A world is a point of the context, with values for the indices and names that the steps have brought in, at which all
that the branch supposes is true. An accepted fact must be defined, and not false, in every world of its branch.
"""

import argparse
import inspect
import sys
import time
from collections import Counter
from functools import cache
from itertools import count
from random import Random
from typing import NamedTuple

from symdiscrim.arithmetic import is_rational
from symdiscrim.balls import precision
from symdiscrim.budget import Budget, OutOfBudget
from symdiscrim.exact import Evaluator, Point, Undefined, Unknown, satisfies
from symdiscrim.exact.statements import holds
from symdiscrim.kernel import AXIOMS, Rejected, verify
from symdiscrim.kernel.problem import Problem
from symdiscrim.kernel.replay import Branch
from symdiscrim.kernel.statements import against_zero, private
from symdiscrim.language import read_claim, read_context, to_latex
from symdiscrim.operators.eigenvalues import kth
from symdiscrim.prove import search
from symdiscrim.refute import draw_point, moods
from symdiscrim.terms import ONE, SCALAR, Op, build, substitute, with_args
from tests.soundness.hostile_terms import Terms

NAMES = [
    "let A: matrix(p, p)",
    "let S: spd(p)",
    "let P: psd(p)",
    "let D: diagonal(p)",
    "let x: vector(p)",
    "let a, b: real",
    "let c: positive",
    "let t_g: real for g in 1..G",
    "let s_g: real for g in 1..2",
    "let w_g: positive for g in 1..G",
    "let v_g: vector(p) for g in 1..G",
]
# A claim that is defined at every point, and what is assumed besides.
PROBLEMS = [
    ("a = b", []),
    ("a = b", [r"assume t_g \ge 0", "assume a > 0"]),
    ("a = b", ["assume t_g = t_1", r"assume G \le 2"]),
    ("a = b", [r"assume G \ge 2", r"assume s_g \le 2"]),
    ("a = b", [r"assume G \le 1", "assume A x = 0"]),
    (r"\min_a (a - b)^2 = 0", []),
    (r"\max_{c: c \le 2} c = 2", ["assume b < c"]),
]
LEMMAS = [
    (
        [r"let \mu: vector(q)", "let V: psd(q)", "let r: real", r"let z: random(\mu, V)"],
        r"\operatorname{E}[r z^T z] = r \operatorname{tr}(V) + r \mu^T \mu",
    ),
    (["let u_g: real for g in 1..n", "let r: real"], r"\sum_{g=1}^n (u_g - r)^2 \ge 0"),
    (["let u_g: positive for g in 1..n"], r"u_k \le \sum_{g=1}^n u_g"),
    (["let u_g: real for g in 1..n", "let r: real", "assume u_g = r"], r"\sum_{g=1}^n u_g = n r"),
    (["let r: real", "let n: count"], r"\sum_{g=2}^n \frac{1}{r} = \frac{n - 1}{r}"),
    (["let M: spd(q)", "let y: vector(q)"], r"\min_y y^T M y = 0"),
]
STEPS = 150
MAX_WORLDS = 40
REFUSALS = (Rejected, OutOfBudget, ValueError, TypeError, LookupError, ArithmeticError)


class Unsound(Exception):
    """The kernel accepted something that the evaluator contradicts."""


class World(NamedTuple):
    at: Evaluator
    indices: dict


@cache
def _problem(number):
    claim, lines = PROBLEMS[number]
    context = read_context([*NAMES, *lines])
    statement = read_claim(claim, context)
    styles = [moods.ORDINARY, moods.DEGENERATE, moods.FRACTIONAL, moods.SPARSE]
    drawn_in = context.assume(*statement.args[3:])
    found = [draw_point(drawn_in, seed, largest=3, mood=styles[seed % 4]) for seed in range(40)]
    return statement, context, [example.point for example in found if example]


@cache
def _lemma(number):
    context = read_context(LEMMAS[number][0])
    statement = read_claim(LEMMAS[number][1], context)
    return verify(search(statement, context, Budget(100_000)), statement, context)


class Forger:
    """One run of steps. Each `step_` method offers one to the kernel, and raises Unsound if it should not be taken."""

    def __init__(self, seed, tally):
        self.rng, self.tally = Random(seed), tally
        statement, context, points = _problem(seed % len(PROBLEMS))
        self.terms = Terms(context, self.rng)
        self.branch = Branch(Problem(statement, context, Budget(400_000), []))
        self.worlds = [World(Evaluator(point, context, Budget()), {}) for point in self.rng.sample(points, 8)]
        self.zeros, self.facts = [], []
        self.unvalued = set()  # names from the spectral theorem, whose values are irrational
        self.depth, self.serial = 0, count(1)

    def run(self, steps):
        rules = ["known"] * 5 + ["normal_form"] * 3 + ["axiom"] * 12 + ["instance", "lemma", "combine"] * 2
        rules += ["index", "name", "congruence", "spectral", "eigenvector", "attain"] + ["show"] * 2 * (self.depth < 2)
        for _ in range(steps):
            rule, before = self.rng.choice(rules), self.branch.about(build.relation(Op.EQ, ONE, ONE))
            self.terms.in_scope = sorted(self.branch.knowledge.indices, key=repr)
            try:
                getattr(self, f"step_{rule}")()
            except REFUSALS:
                self.branch = before  # a replay would end here, so nothing of the step may stay
                continue
            self.tally[rule] += 1
            if self.worlds and self.branch.knowledge.contradictory():
                raise Unsound(f"{rule}: a branch that is possible was found contradictory")

    def truth(self, statement, world):
        """None where the evaluator cannot tell. Raises Undefined."""
        if not self.unvalued.isdisjoint(statement.walk()):
            return None
        try:
            return holds(statement, world.at, world.indices)
        except Unknown:
            return None

    def check(self, rule, fact):
        for world in self.worlds:
            try:
                problem = "false" if self.truth(fact, world) is False else None
            except Undefined:
                problem = "undefined"
            if problem:
                raise Unsound(f"{rule}: {problem}: {to_latex(fact)}")
        self.facts.append(fact)
        self.terms.earlier += [item for item in fact.walk() if not item.is_statement and item.depth < 6]

    def apply(self, rule, *arguments):
        """Take a step, and check all that it records."""
        recorded, record = [], self.branch.record
        self.branch.record = lambda fact: (recorded.append(fact), record(fact))[1]
        try:
            zero = getattr(self.branch, rule)(*arguments)
        finally:
            del self.branch.record
        for fact in recorded:
            self.check(rule, fact)
        self.zeros += [] if zero is None else [zero]

    def step_known(self):
        self.apply("known", self.terms.statement())

    def step_normal_form(self):
        term, algebra = self.terms.value(depth=3), self.branch.algebra
        self.apply("known", build.relation(Op.EQ, term, algebra.term(algebra.normal(term))))

    def step_instance(self):
        """An earlier fact at another index, alone or beside something evident."""
        general = [fact for _, fact in self.branch.knowledge.general] + self.facts
        fact = self.rng.choice([item for item in general if item.free_indices])
        fact = substitute(fact, {index: self.terms.position() for index in sorted(fact.free_indices, key=repr)})
        either = build.connective(Op.OR, self.rng.choice([*self.facts, fact]), fact)
        self.apply("known", either if self.terms.chance(0.3) else fact)

    def step_axiom(self):
        name, terms = self.rng.choice(list(AXIOMS)), self.terms
        shape = terms.shape()
        arguments = [
            terms.value(self.rng.choice([shape, shape, shape[::-1], SCALAR, (shape[0], shape[0])]), depth=1)
            for _ in inspect.signature(AXIOMS[name].make).parameters
        ]
        if AXIOMS[name].over:
            arguments[0] = self.rng.choice(terms.in_scope)
        if AXIOMS[name].whole:
            arguments[-1] = terms.position()
        self.apply("axiom", name, *arguments)

    def step_lemma(self):
        accepted, terms, values = _lemma(self.rng.randrange(len(LEMMAS))), self.terms, {}
        sizes = {}
        for item in accepted.context.declarations.values():
            symbol = private(item.symbol)
            if item.kind == "count":
                sizes[symbol] = values[symbol] = terms.size()
                continue
            terms.in_scope += symbol.args[2:]
            values[symbol] = terms.value(tuple(sizes.get(size, size) for size in symbol.shape), depth=1)
            terms.in_scope = [index for index in terms.in_scope if index not in symbol.args[2:]]
        values |= {private(index): terms.position() for index in accepted.statement.free_indices}
        self.apply("lemma", accepted, values)

    def step_combine(self):
        zero = self.rng.choice(self.zeros)
        left, right = (self.terms.value(self.rng.choice([SCALAR, (size, size)]), 1) for size in zero.shape)
        total = self.branch.combine([(left, zero, self.terms.chance(0.2), right)], traced=self.terms.chance(0.3))
        self.check("combine", against_zero(Op.EQ, self.branch.algebra.term(total)))
        self.zeros.append(total)

    def step_congruence(self):
        old = self.rng.choice([item for item in self.terms.earlier if item.args])
        equal = dict(fact.args for fact in self.facts if fact.op is Op.EQ)
        equal |= {new: old for old, new in equal.items()}
        self.apply("congruence", old, with_args(old, tuple(equal.get(arg, arg) for arg in old.args)))

    def step_index(self):
        index, (low, high) = self.terms.new_index(), self.terms.limits()
        self.branch.index(index, low, high)
        self.check("index", build.relation(Op.LE, low, high))
        if self.unvalued.isdisjoint([*low.walk(), *high.walk()]):
            wider = [World(at, {**known, index: k}) for at, known in self.worlds for k in at.span(low, high, known)[:4]]
            self.worlds = self.rng.sample(wider, min(len(wider), MAX_WORLDS))
        else:
            self.worlds = []

    def new_name(self, shape):
        name = build.symbol(self.terms.next_name.data, shape)
        self.terms.next_name = build.symbol(f"y{next(self.serial)}")
        return name

    def step_name(self, value=None):
        value = value or self.terms.value()
        name = self.new_name(value.shape)
        self.branch.name(name, value)
        try:
            self.worlds = [
                World(at.moved({(name.data, ()): at.value(value, known)}), known) for at, known in self.worlds
            ]
        except Undefined as error:
            if not isinstance(error, Unknown) and self.unvalued.isdisjoint(value.walk()):
                raise Unsound(f"name: undefined: {to_latex(value)}") from None
            self.unvalued.add(name)
        self.terms.names.append(name)
        self.check("name", build.relation(Op.EQ, name, value))

    def step_spectral(self):
        shape = (self.terms.size(),) * 2
        w, b, names = self.terms.value(shape, 1), self.terms.value(shape, 1), [self.new_name(shape) for _ in "VD"]
        self.unvalued.update(names)
        self.branch.spectral(w, b, *names)
        self.check("spectral", against_zero(Op.SUCC, w))
        self.check("spectral", build.relation(Op.EQ, b, build.transpose(b)))
        self.terms.names += names

    def step_eigenvector(self):
        size = self.terms.size()
        w, a = (self.terms.value((size, size), 1) for _ in "WA")
        position, name = self.terms.position(), self.new_name((size, ONE))
        self.unvalued.add(name)
        self.branch.eigenvector(w, a, position, name)
        value, whole = kth(a, position), build.mul(w, a)
        self.check("eigenvector", against_zero(Op.SUCC, w))
        self.check("eigenvector", build.relation(Op.EQ, whole, build.transpose(whole)))
        self.check("eigenvector", against_zero(Op.EQ, build.det(build.sub(whole, build.mul(value, w)))))
        self.terms.names.append(name)

    def step_attain(self):
        value, problem = self.terms.value(SCALAR, 1), self.branch.problem
        self.branch.attain(value)
        body, target, variable, *constraints = problem.statement.args
        for need in [build.relation(Op.EQ, body, target), *constraints, *problem.context.assumptions]:
            self.check("attain", substitute(need, {variable: value}))
        for at, known in self.worlds if self.unvalued.isdisjoint(value.walk()) else []:
            there = at.value(value, known)
            moved = Point({**at.point.values, (variable.data, ()): there})
            if is_rational(there) and not satisfies(moved, problem.context, Budget()):
                raise Unsound(f"attain: {to_latex(value)} is not a point of the context")

    def step_show(self):
        """A statement at random, or one that the branch means to make true by the name that it brings in."""
        terms, outer = self.terms, (self.branch, self.worlds, self.zeros, self.facts)
        value = terms.value(SCALAR, 1) if terms.chance(0.15) else None
        statement = build.relation(Op.EQ, terms.next_name, value) if value else terms.statement()
        if terms.chance(0.3):  # so that its negation is not taken apart
            statement = build.connective(Op.AND, statement, statement)
        inner, names = self.branch.suppose_not(statement), list(terms.names)
        self.depth += 1
        try:
            self.worlds = [world for world in self.worlds if self._is_false(statement, world)]
            self.branch, self.zeros, self.facts = inner, list(self.zeros), list(self.facts)
            if value:
                self.step_name(value)
            self.run(self.rng.randrange(12))
            ended = self.branch.knowledge.holds(statement) or self.branch.knowledge.contradictory()
        finally:
            self.branch, self.worlds, self.zeros, self.facts = outer
            self.unvalued.update(set(terms.names) - set(names) - set(statement.walk()))
            self.depth -= 1
        if not ended:
            raise Rejected("a branch ends without a contradiction")
        self.check("show", statement)
        self.branch.record(statement)

    def _is_false(self, statement, world):
        try:
            return self.truth(statement, world) is False
        except Undefined:
            return False


def forge(seed, tally):
    """What went wrong in the run of this seed, if anything. `tally` counts the accepted steps by rule."""
    try:
        with precision():
            Forger(seed, tally).run(STEPS)
    except Unsound as error:
        return str(error)
    except OutOfBudget:
        tally["out of budget"] += 1
    return None


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("--start", type=int, default=0, help="the first seed")
    parser.add_argument("--seconds", type=float, default=60)
    args = parser.parse_args()
    tally, faults, end = Counter(), 0, time.monotonic() + args.seconds
    for seed in count(args.start):
        if time.monotonic() > end:
            break
        if fault := forge(seed, tally):
            faults += 1
            print(f"seed {seed}: {fault}", flush=True)
    print(f"{seed - args.start} runs, {faults} faults; accepted steps: {dict(tally)}")
    return int(bool(faults))


if __name__ == "__main__":
    sys.exit(main())
