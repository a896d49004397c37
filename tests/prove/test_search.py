"""Hints, lemmas, budgets and the semidefinite solver."""

import pytest
from flint import fmpq

from symdiscrim.budget import Budget, OutOfTime
from symdiscrim.kernel import replay, verify
from symdiscrim.kernel.problem import Problem
from symdiscrim.language import read_claim, read_term
from symdiscrim.prove import library, matching, search, semidefinite, trimmed
from symdiscrim.prove.prover import Prover
from symdiscrim.terms import build
from tests.kernel.proving import EXAMPLES, certificate_of, stated

HARD = ["let A, B: psd(p)", "let C: spd(p)"], r"\det(A + B + C) \det(C) \le \det(A + C) \det(B + C)"


@pytest.mark.parametrize("name", library.THEOREMS)
def test_each_theorem_of_the_library_follows_from_the_spectral_theorem(name):
    assert "spectral" in replay(library.theorem(name).certificate).axioms


def test_a_lemma_is_matched_with_compound_terms():
    statement, context = stated(
        ["let W: spd(q)", "let A: matrix(q, k)", "let u: vector(k)", "let y: vector(q)"],
        r"((A u)^T y)^2 \le ((A u)^T W (A u)) (y^T W^{-1} y)",
    )
    certificate = search(statement, context, Budget(20_000), lemmas=[certificate_of("Cauchy-Schwarz")])
    assert trimmed(certificate)["steps"][0][0] == "lemma"
    verify(certificate, statement, context)


def test_a_lemma_about_a_family_is_matched_with_terms_in_the_index():
    statement, context = stated(
        ["let a_g, b_g: real for g in 1..G"],
        r"\left(\sum_{g=1}^G \exp(a_g b_g)\right)^2 \le G \sum_{g=1}^G \exp(a_g b_g)^2",
    )
    prover = Prover(Problem(statement, context, Budget(20_000), []), library=False)
    matching.offer(prover, certificate_of("variance"), statement)
    gap = prover.algebra.normal(build.sub(*statement.args[::-1]))
    assert gap in [fact.form for fact in prover.facts if fact.rule == "lemma"]


def test_steps_are_proved_and_then_used():
    lines = ["let S: spd(p)", "let X: matrix(p, k)", "assume X^T X = I", "define R = S^{-1} X - X (X^T S X)^{-1}"]
    statement, context = stated(lines, r"(X^T S X)^{-1} \preceq X^T S^{-1} X")
    steps = [read_claim(r"R^T S R \succeq 0", context)]
    verify(search(statement, context, Budget(5_000), steps=steps), statement, context)


def test_a_false_step_is_not_assumed():
    statement, context = stated(["let a: real"], r"a \ge 0")
    assert search(statement, context, Budget(20_000), steps=[read_claim(r"a \ge 1", context)]) is None


def test_a_wrong_point_for_an_extremum_is_passed_over():
    statement, context = stated(*EXAMPLES["minimum"])
    verify(search(statement, context, Budget(20_000), witness=read_term("b", context)), statement, context)


def test_the_search_is_reproducible():
    first, second = (search(*stated(*EXAMPLES["log-determinant"]), Budget(50_000)) for _ in range(2))
    assert first == second


def test_the_search_keeps_to_its_steps_and_its_time():
    budget = Budget(500)
    assert search(*stated(*HARD), budget) is None
    assert budget.steps > -500
    with pytest.raises(OutOfTime):
        search(*stated(*HARD), Budget(seconds=0))


def monomials(*basis):
    """The table of a basis of powers of x."""
    return [[[{i + j: fmpq(1)} for j in basis] for i in basis]]


@pytest.mark.parametrize("coefficients", [[1, -4, 6, -4, 1], [5, 0, -4, 0, 1], [4, 0, -4, 0, 1], [1, 1, 1, 1, 1]])
def test_a_non_negative_quartic_is_a_sum_of_rational_squares(coefficients):
    [squares] = semidefinite.solve(monomials(0, 1, 2), dict(enumerate(map(fmpq, coefficients))), Budget())
    total = [sum(w * row[i] * row[k - i] for w, row in squares for i in range(3) if 0 <= k - i < 3) for k in range(5)]
    assert total == coefficients
    assert all(weight > 0 for weight, _ in squares)


def test_a_quartic_that_dips_below_zero_is_not():
    assert semidefinite.solve(monomials(0, 1, 2), dict(enumerate(map(fmpq, [3, 0, -4, 0, 1]))), Budget()) is None
