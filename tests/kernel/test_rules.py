"""Each rule refuses the misuse that would prove something false."""

import pytest

from symdiscrim.budget import Budget
from symdiscrim.kernel import Rejected
from symdiscrim.kernel.problem import Problem
from symdiscrim.kernel.replay import Branch
from symdiscrim.language import read_claim, read_context, read_term
from symdiscrim.terms import ONE, ShapeError, build

LINES = [
    "let A: matrix(p, p)",
    "let S: symmetric(p)",
    "let b: vector(p)",
    "let c: real",
    "let a_g: real for g in 1..G",
]


def start(claim, *more):
    context = read_context([*LINES, *more])
    problem = Problem(read_claim(claim, context), context, Budget(100_000), [])
    return Branch(problem), lambda text: read_term(text, context), lambda text: read_claim(text, context)


def test_division_needs_a_denominator_that_is_not_zero():
    branch, term, claim = start("b = 0", "assume c b = 0")
    zero = branch.known(claim("c b = 0"))
    with pytest.raises(Rejected, match="not known to be defined"):
        branch.combine([(term("1 / c"), zero, False, ONE)], traced=False)


def test_an_inverse_needs_an_invertible_matrix():
    branch, term, _ = start("A = A")
    with pytest.raises(Rejected, match="not known to be defined"):
        branch.axiom("inverse", term("A"))


def test_the_product_rule_for_determinants_takes_no_scalar():
    branch, term, _ = start(r"\det(2 A) = 2 \det(A)")
    with pytest.raises(ShapeError):
        branch.axiom("det_product", term("2"), term("A"))


def test_a_free_index_of_the_claim_cannot_be_summed_over():
    branch, term, _ = start(r"\sqrt{a_g} \ge 0")
    with pytest.raises(KeyError):
        branch.axiom("sum_nonneg", build.index("g"), term("a_g"))


def test_what_is_supposed_of_an_index_does_not_hold_for_all():
    branch, term, claim = start("c = c")
    index = build.index("g")
    branch.index(index, ONE, term("G"))
    inner = branch.suppose_not(claim("a_g < 0"))
    assert inner.knowledge.holds(claim(r"a_g \ge 0"))
    assert not inner.knowledge.holds(claim(r"a_1 \ge 0"))
    assert index not in inner.generic


def test_an_index_needs_a_range_that_is_not_empty():
    branch, term, _ = start("c = c")
    with pytest.raises(Rejected, match="premise"):
        branch.index(build.index("g"), term("2"), term("G"))


def test_a_position_in_a_sum_is_whole():
    branch, term, _ = start("c = c")
    with pytest.raises(Rejected, match="whole"):
        branch.axiom("sum_sift", term(r"\sum_{g=1}^{G+1} 1"), term("3/2"))


@pytest.mark.parametrize(
    "false",
    [r"\sum_{g=2}^G \frac{1}{G - 1} = 1", r"\sum_{g=2}^G \sqrt{-1 - a_g^2} > 0", r"\nabla_b \lVert b \rVert \ne 0"],
)
def test_nothing_is_granted_by_what_may_be_undefined(false):
    branch, _, _ = start(false)
    with pytest.raises(Rejected):
        branch.conclude(branch.problem.goal())


def test_a_new_name_must_be_new():
    branch, term, _ = start("c = 0")
    with pytest.raises(Rejected, match="new name"):
        branch.name(term("c"), term("0"))


def test_the_spectral_theorem_needs_a_symmetric_matrix():
    branch, term, _ = start("c = c")
    fresh = [build.symbol(name, term("A").shape) for name in "VD"]
    with pytest.raises(Rejected, match="premise"):
        branch.spectral(term("I_p"), term("A"), *fresh)
    branch.spectral(term("I_p"), term("S"), *fresh)
    assert branch.axioms == {"spectral"}


def test_an_extremum_is_reached_only_where_the_assumptions_allow():
    branch, term, _ = start(r"\min_c c^2 = 0", "assume c > 1")
    with pytest.raises(Rejected, match="premise"):
        branch.attain(term("0"))


def test_a_ratio_must_be_free_of_its_variable():
    branch, term, _ = start(r"\exp(c) b \propto_c b")
    branch.problem.ratio = term(r"\exp(c)")
    with pytest.raises(Rejected, match="depends on"):
        branch.problem.goal()


def test_an_empty_range_excuses_no_division_by_what_is_free_of_its_index():
    branch, _, claim = start("c = c", r"assume G \le 1")
    with pytest.raises(Rejected, match="not known to be defined"):
        branch.known(claim(r"\sum_{g=2}^G \frac{g - 1}{(g - 1)(G - c)} = \frac{G - 1}{G - c}"))


def test_facts_that_leave_a_factor_no_sign_at_a_generic_index_are_absurd():
    branch, term, claim = start("c = c", r"assume a_g - 1 \ge 0")
    branch.index(build.index("g"), ONE, term("G"))
    inner = branch.suppose_not(claim(r"a_g \ne 0"))
    assert not inner.knowledge.contradictory()
    inner.known(claim(r"a_g - 1 \ge 0"))
    assert inner.knowledge.contradictory()
