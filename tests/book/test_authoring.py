"""Users' own theorems."""

import pytest

from symdiscrim.book import NotProved, Proof, UnknownTheorem, check_theorem, find, render, theorem
from symdiscrim.formulas.fisher import separation

NUMBERS = ["let a, b, c: real"]


def written(statement, *lines, context=NUMBERS, **options):
    @theorem(statement, context, **options)
    def own(proof):
        """What it means, with $a$ & <b>more</b>."""
        proof.start(lines[0])
        for line in lines[1:]:
            proof.step(line, by="50% <i>sure</i>")

    return own


def square():
    return written("(a + b)^2 = a^2 + 2 a b + b^2", "(a + b)^2", "= (a + b)(a + b)", "= a^2 + 2 a b + b^2")


def test_a_true_theorem_is_proved_link_by_link():
    checked = check_theorem(square())
    assert checked.proved
    assert [link.status for link in checked.links] == ["proved", "proved"]


def test_a_false_link_fails_a_true_statement():
    checked = check_theorem(written("a + b = b + a", "a + b", "= a - b", "= b + a"))
    assert (checked.statement.status, checked.status) == ("proved", "refuted")
    assert "a + b = a - b" in checked.problems[0]


def test_true_links_do_not_prove_another_statement():
    assert check_theorem(written("a = b", "a + b", "= b + a")).status == "refuted"


def test_true_links_that_divide_by_zero_do_not_compose():
    lines = "a", r"= \frac{a c}{c}", r"= \frac{c b}{c}", "= b"
    checked = check_theorem(written("a = b", *lines, assume=["c a = c b"]))
    assert {link.status for link in checked.links} == {"proved"}
    assert checked.status == "refuted"


def test_contradictory_hypotheses_prove_nothing():
    assert check_theorem(written("a = b", "a", "= b", assume=["a > 1", "a < 0"])).status == "undecided"


def test_a_false_theorem_that_is_cited_is_not_assumed_and_is_not_printed():
    false = written("a = b", "a", "= b")

    @theorem("a + c = b + c", NUMBERS)
    def citing(proof):
        proof.start("a + c")
        proof.step("= b + c", by=false)

    assert check_theorem(citing).status == "refuted"
    with pytest.raises(NotProved, match="own is not proved"):
        render(citing)


@pytest.mark.parametrize(
    ("statement", "lines", "cause"),
    [
        ("a = z", ["a", "= a"], "z"),
        ("a = a", ["a"], "has no step"),
        ("a = a", ["a", "+ 0 = a"], "opens with"),
        ("a = a", ["a", "= a = a"], "one relation"),
        ("a + b", ["a", "= a"], "not a statement"),
    ],
)
def test_a_malformed_theorem_is_invalid_and_says_why(statement, lines, cause):
    checked = check_theorem(written(statement, *lines))
    assert checked.status == "invalid"
    assert cause in checked.statement.message


def test_a_step_needs_a_chain():
    with pytest.raises(ValueError, match="start"):
        Proof().step("= a")


@pytest.mark.parametrize(("point", "status"), [("S^{-1} d", "proved"), ("d", "refuted")])
def test_the_point_of_an_extremum_is_checked(point, status):
    @theorem(r"\max_b J(b) = d^T S^{-1} d", about=[separation], assume=["d^T d > 0"])
    def best(proof):
        proof.start("J(b)")
        proof.step(r"\le d^T S^{-1} d", by=find("cauchy_schwarz"))
        proof.attained_at(b=point)

    assert check_theorem(best).status == status


def test_take_fixes_a_symbol_inside_a_catalog_formula():
    claim = written("J(b) = b^T S b", "J(b)", "= b^T S b", context=["take d = S b"], about=[separation])
    assert check_theorem(claim).proved
    wrong_shape = written("J(b) = J(b)", "J(b)", "= J(b)", context=["take d = S"], about=[separation])
    assert check_theorem(wrong_shape).status == "invalid"


def test_a_size_that_is_taken_keeps_its_value_in_later_lines():
    context = ["let a_g: real for g in 1..G", "take G = 2"]
    assert check_theorem(written(r"\sum_{g=1}^G a_g = a_1 + a_2", "G", "= 2", context=context)).proved


def test_words_stay_words_in_every_format():
    own = square()
    assert r"50\% \textless{}i" in render(own, "tex")
    assert "<b>" not in render(own, "html") + render(own, "md")
    assert "<i>" not in render(own, "html") + render(own, "md")


def test_a_theorem_displays_in_a_notebook_whether_or_not_it_is_proved():
    assert "<math" in square()._repr_html_()
    assert "refuted" in written("a = b", "a", "= b")._repr_html_()


def test_an_unknown_name_brings_the_near_ones():
    assert find("Cauchy-Schwarz").name == "cauchy_schwarz"
    with pytest.raises(UnknownTheorem, match="cauchy_schwarz"):
        find("cauchy_schwartz")
