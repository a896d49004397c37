from random import Random

import pytest
from flint import arb, fmpq, fmpq_mat

from symdiscrim.arithmetic import as_matrix, identity, power
from symdiscrim.balls import precision
from symdiscrim.budget import Budget, OutOfBudget
from symdiscrim.exact import Point, TooLarge, evaluate
from symdiscrim.terms import ONE, Context, build
from symdiscrim.terms.build import number


def value(term, steps=10_000):
    return evaluate(term, Point(), Context(), Budget(steps))


def test_a_huge_power_becomes_a_ball():
    result = value(build.power(number(9), build.power(number(9), number(9))))
    assert isinstance(result, arb)
    assert result.log_base(10).floor() == 369_693_099


def test_repeated_squaring_does_not_grow_without_bound():
    term = number(3)
    for _ in range(60):
        term = build.mul(term, term)
    assert isinstance(value(term), arb)


@pytest.mark.parametrize(
    "term",
    [
        build.power(number(9), build.power(number(9), build.power(number(9), number(9)))),
        build.exp(build.exp(build.exp(number(9)))),
        build.trace(build.identity(number(100_000))),
        build.summation(build.index("i"), ONE, number(10**12), ONE),
    ],
)
def test_what_is_too_large_is_refused(term):
    with pytest.raises(TooLarge):
        value(term)


def test_nested_sums_spend_the_budget():
    i, j = build.index("i"), build.index("j")
    with pytest.raises(OutOfBudget):
        value(build.summation(i, ONE, number(50_000), build.summation(j, ONE, i, j)))


def test_matrix_roots_square_back_at_every_scale():
    rng = Random(0)
    for _ in range(150):
        order = rng.randint(1, 4)
        pool = [0, 0, 1, -1, 10 ** rng.randint(1, 30), fmpq(1, 10 ** rng.randint(1, 30)), 2**32]
        factor = fmpq_mat(order, order, rng.choices(pool, k=order * order))
        square = factor * factor.transpose() + identity(order) * rng.choice([0, 1])
        with precision(3000):
            root = as_matrix(power(square, fmpq(1, 2), Budget()))
            assert all(abs(item) < fmpq(1, 10**100) for item in (root * root - square).entries())
            assert all(not root[k, k] < 0 for k in range(order))
