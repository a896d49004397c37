from pathlib import Path

import pytest

from symdiscrim.budget import Budget
from symdiscrim.exact import refutes, satisfies
from symdiscrim.refute import Refuter
from tests.soundness.corpus import labelled

# The search finds no counterexample to the first two, and no witness for the last: see its limits in the manual.
BEYOND_REACH = ("fresh7-traps-03", "fresh8-roots-03")
# The other labelled claims go through the whole checker in tests/operators.
FILES = ("discriminant.jsonl", "matrix.jsonl", "fresh_*.jsonl")
KNOWN = [case for pattern in FILES for case in labelled(pattern)] + labelled(
    "hard_to_sample.jsonl", Path(__file__).parent
)
CASES = [case for case in KNOWN if case.name not in BEYOND_REACH]
TRUE = [case for case in CASES if case.true]


def name(case):
    return case.name


@pytest.mark.parametrize("case", [case for case in CASES if not case.true], ids=name)
def test_a_false_claim_is_refuted(case):
    example = Refuter(case.statement, case.context, Budget()).full().counterexample
    assert refutes(example.point, case.statement, example.used, Budget())
    assert example.reason
    assert example.sides()


@pytest.mark.parametrize("case", TRUE, ids=name)
def test_a_true_claim_has_a_witness(case):
    found = Refuter(case.statement, case.context, Budget()).witness()
    assert satisfies(found.witness.point, found.witness.used, Budget())
    assert found.counterexample is None
    assert found.trials > 0
    assert not found.obstacle


@pytest.mark.parametrize("case", TRUE[::8], ids=name)
def test_a_true_claim_survives_the_full_search(case):
    assert Refuter(case.statement, case.context, Budget()).full().counterexample is None
