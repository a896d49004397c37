from random import Random

import pytest

from symdiscrim.arithmetic import entries, is_rational
from symdiscrim.budget import Budget
from symdiscrim.exact import TooLarge, Undefined, Unknown, evaluate
from symdiscrim.language import NotationError
from symdiscrim.refute import moods
from symdiscrim.refute.draft import attempt
from symdiscrim.refute.sampler import Sampler
from symdiscrim.refute.sizes import Plan
from symdiscrim.terms import Op
from tests.exact.oracle import Oracle, mp, to_matrix
from tests.soundness.corpus import labelled
from tests.soundness.generation import generate


def compare(case, mood, rng):
    """The number of sides on which the two evaluators agreed, at one random point."""
    context = case.context.needed_by(case.statement)
    point = None
    with attempt():
        draft = Sampler(context, case.statement, rng).draw(Plan(1, 3), mood, Budget(20_000))
        point = draft.at.point if draft and not draft.has_formulas else None
    relations = [node for node in case.statement.walk() if node.is_statement and not node.args[0].is_statement]
    agreed = 0
    for side in [side for relation in relations for side in relation.args[:2]] if point else []:
        has_derivative = any(node.op is Op.DERIVATIVE for node in side.walk())
        try:
            value = evaluate(side, point, context, Budget(), bits=400)
        except (Unknown, TooLarge):
            continue
        except Undefined:
            if not has_derivative:  # a difference quotient exists also where our rules do not apply
                with pytest.raises(ArithmeticError):
                    Oracle(point, context).value(side)
            continue
        if not all(is_rational(item) or item.rad() < 1e-60 * (1 + abs(item)) for item in entries(value)):
            continue  # a gradient with several readings
        try:
            expected = Oracle(point, context).value(side)
        except ArithmeticError:
            assert has_derivative or mp.mnorm(to_matrix(value), 1) > 1e40, side  # on the edge of the domain
            continue
        assert mp.mnorm(to_matrix(value) - expected, 1) <= 1e-20 * (1 + mp.mnorm(expected, 1)), (side, point)
        agreed += 1
    return agreed


def test_the_sides_of_the_labelled_claims():
    rng = Random(0)
    cases = labelled("matrix.jsonl") + labelled("discriminant.jsonl")
    assert sum(compare(case, moods.ORDINARY, rng) for case in cases) > 400


@pytest.mark.parametrize("mood", [moods.ORDINARY, moods.DEGENERATE, moods.FRACTIONAL])
def test_generated_terms_agree_also_on_where_they_are_undefined(mood):
    rng, agreed = Random(1), 0
    for _ in range(200):
        try:
            agreed += compare(generate(rng), mood, rng)
        except NotationError:
            continue
    assert agreed > 300
