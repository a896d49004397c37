"""Every law in every record, against the operator's exact value."""

import inspect
import pickle
from fractions import Fraction
from itertools import product
from random import Random

import pytest
import sympy
from flint import arb, fmpq

from symdiscrim import arithmetic as ar
from symdiscrim.balls import precision
from symdiscrim.bridge import to_sympy
from symdiscrim.exact import Undefined, Unknown
from symdiscrim.exact.statements import holds
from symdiscrim.formulas.conversion import Converter
from symdiscrim.language import read_term, to_latex
from symdiscrim.operators import OPERATORS
from symdiscrim.operators.record import Axiom, eq
from symdiscrim.terms import ShapeError, build
from tests.soundness.instances import CONTEXT, fuzz, points, terms

ARGUMENTS = terms(r"a ; b ; c ; 1/2 ; 2 ; A ; B ; S ; P ; H ; X ; X^T ; x ; A x ; x^T ; x x^T ; S^{1/2} ; S^{-1} H")
# The other one is spelled only with a declared function, and is tested with the language.
SPELLED = [operator for operator in OPERATORS.values() if operator.name != "unknown_function"]
STEP = build.number(Fraction(1, 2**40))


class ByName(Converter):
    def symbol(self, expr):
        return CONTEXT.declarations[expr.name].symbol


def applications(operator, count=40):
    """The operator on arguments that fit it, each with another set of the same shapes."""
    found = []
    for args in product(ARGUMENTS, repeat=len(inspect.signature(operator.value).parameters) - 1):
        try:
            found.append(operator(*args))
        except ShapeError:
            continue
    rng = Random(0)
    for term in rng.choices(found, k=count):
        yield term, [rng.choice([x for x in ARGUMENTS if x.shape == arg.shape]) for arg in term.args]


def gap(a, b, at):
    return max(abs(arb(item)).upper() for item in ar.entries(at.value(build.sub(a, b), {})))


def assert_alike(pairs, tolerance=1e-20):
    """The two terms of each pair agree wherever both are defined, and that is not rare."""
    rng, compared = Random(0), 0
    for (a, b), at in [(pair, at) for pair in pairs for at in rng.sample(points(), 3)]:
        try:
            with precision():
                size = 1 + gap(a, build.zeros(*a.shape), at)
                assert gap(a, b, at) < tolerance * size, (to_latex(a), to_latex(b), at.point)
                compared += 1
        except Undefined:
            continue
    assert compared >= 20


def slope(operator, term, step):
    """A central difference in the last argument."""
    *others, last = term.args
    ends = [operator(*others, join(last, build.mul(STEP, step))) for join in (build.add, build.sub)]
    return build.div(build.sub(*ends), build.add(STEP, STEP))


def check_differential(operator, rule):
    def by_rule(term, step):
        return rule(term, lambda arg: step if arg is term.args[-1] else build.zeros(*arg.shape))

    cases = [(term, steps[-1]) for term, steps in applications(operator) if not term.args[0].has(build.Op.POWER)]
    assert_alike([(by_rule(term, step), slope(operator, term, step)) for term, step in cases], tolerance=1e-12)


def check_linearity(operator):
    pairs, factor = [], ARGUMENTS[0]
    for term, others in applications(operator):
        for k, other in enumerate(others):
            alone, mixed = (
                operator(*term.args[:k], arg, *term.args[k + 1 :])
                for arg in (other, build.add(term.args[k], build.mul(factor, other)))
            )
            pairs.append((mixed, build.add(term, build.mul(factor, alone))))
    assert_alike(pairs)


def check_domain(operator):
    """The value exists just where the record says so. A record with no domain has a value everywhere."""
    for (term, _), at in zip(applications(operator, 200), Random(0).choices(points(), k=200), strict=True):
        with precision():
            try:
                inside = [holds(item, at, {}) for item in (operator.domain(*term.args) if operator.domain else [])]
                at.value(term, {})
            except Unknown:
                continue
            except Undefined:
                assert False in inside
            else:
                assert False not in inside


def check_axioms(operator):
    for axiom in operator.axioms:
        used, failure = fuzz(axiom, wanted=100)
        assert failure is None, axiom.make.__name__
        assert used >= 5, axiom.make.__name__


@pytest.mark.parametrize("operator", OPERATORS.values(), ids=repr)
def test_a_record_agrees_with_its_value(operator):
    check_axioms(operator)
    check_domain(operator)
    for rule in filter(None, [operator.differential, operator.value_differential]):
        check_differential(operator, rule)
    if operator.multilinear:
        check_linearity(operator)
    if operator.definition:
        assert_alike([(term, operator.definition(*term.args)) for term, _ in applications(operator)])
    if operator.transposed:
        assert_alike([(build.transpose(term), operator.transposed(*term.args)) for term, _ in applications(operator)])
    for number in [fmpq(-7, 3), fmpq(1, 10), fmpq(4)] if operator.on_balls else []:
        with precision():
            assert abs(operator.on_balls(arb(number)) - operator.value(None, number)) < 1e-30


@pytest.mark.parametrize("operator", SPELLED, ids=repr)
def test_a_term_reads_back_with_the_same_value_and_can_be_pickled(operator):
    """The language has no 1-norm or ∞-norm of a row."""
    made = [term for term, _ in applications(operator)]
    readable = [term for term in made if term.args[0].shape[0] is not build.ONE] or made
    assert_alike([(term, read_term(to_latex(term), CONTEXT)) for term in readable])
    assert all(pickle.loads(pickle.dumps(term)) is term for term in made)


@pytest.mark.parametrize("operator", SPELLED, ids=repr)
def test_a_term_comes_back_from_sympy_with_the_same_value(operator):
    made = [term for term, _ in applications(operator, 20)]
    pairs = []
    for term in [term for term in made if term.args[0].shape[0] is not build.ONE] or made:
        expr = to_sympy(to_latex(term), CONTEXT)
        assert sympy.latex(expr)
        pairs.append((term, ByName().term(expr)))
    assert_alike(pairs * 2)


def test_a_wrong_axiom_and_a_wrong_differential_are_caught():
    pseudoinverse, logarithm = OPERATORS["pseudoinverse"], OPERATORS["log"]

    def reverses(a, b):
        return [eq(pseudoinverse(build.mul(a, b)), build.mul(pseudoinverse(b), pseudoinverse(a)))]

    assert fuzz(Axiom(reverses), wanted=100)[1]
    with pytest.raises(AssertionError):
        check_differential(logarithm, lambda term, d: build.div(d(term.args[0]), term))
