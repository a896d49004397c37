"""Where the premises of an axiom hold, its conclusion must not be false. Those of operators are tested with them."""

import pytest

from symdiscrim.kernel import AXIOMS
from symdiscrim.operators import OPERATORS
from symdiscrim.operators.record import Axiom
from symdiscrim.terms import build
from tests.soundness.instances import fuzz

OF_OPERATORS = {axiom for operator in OPERATORS.values() for axiom in operator.axioms}


@pytest.mark.parametrize("name", [name for name, axiom in AXIOMS.items() if axiom not in OF_OPERATORS])
def test_an_axiom_holds_wherever_its_premises_do(name):
    used, failure = fuzz(AXIOMS[name], wanted=200)
    assert failure is None
    assert used >= 5


def test_an_axiom_that_forgets_to_check_shapes_is_caught():
    def careless(a, b):
        return [build.relation(build.Op.EQ, build.det(build.mul(a, b)), build.mul(build.det(a), build.det(b)))]

    _, failure = fuzz(Axiom(careless, over=False, diagonal=False, whole=False), wanted=200)
    assert failure
