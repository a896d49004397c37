"""Derivations of users' own claims."""

import json
from pathlib import Path

import pytest

import symdiscrim as sd
from symdiscrim.book.explain import explain
from symdiscrim.cli import main
from symdiscrim.verdicts import decide

CLAIMS = Path(__file__).parents[1] / "data" / "claims"
ENTRIES = [json.loads(line) for path in sorted(CLAIMS.glob("*.jsonl")) for line in path.read_text().splitlines()]
TRUE = {entry["id"]: entry for entry in ENTRIES if entry["truth"] == "true"}


def explained(name):
    verdict = sd.check(TRUE[name]["claim"], TRUE[name]["context"], timeout=60)
    assert verdict.status == "proved"
    return explain(verdict.statement, verdict.context, verdict.certificate)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("matrix-products-08", ["definition", "multiply out", "collect terms"]),
        ("matrix-products-22", ["transposing reverses a product", "symmetry"]),
        ("matrix-products-10", ["diagonal matrices commute"]),
        ("matrix-traces-03", ["a trace is cyclic"]),
        ("matrix-traces-02", ["out of the sum"]),
        ("matrix-determinants-03", ["determinant of a product", "cancel"]),
        ("matrix-determinants-10", ["Sylvester"]),
        ("matrix-inverse-updates-01", ["Multiply both sides"]),
        ("matrix-inverse-updates-03", ["a matrix times its inverse"]),
        ("matrix-blocks-05", ["multiply out"]),
        ("matrix-calculus-02", ["differentiate"]),
        ("matrix-hypotheses-15", ["hypothesis"]),
        ("matrix-hypotheses-05", ["Suppose that", "Conversely"]),
        ("matrix-inequalities-06", ["First the bound", "It is reached where"]),
        ("fisher-01", ["Cauchy–Schwarz", "It is reached where"]),
        ("matrix-inequalities-13", ["made of squares"]),
        ("matrix-inverse-updates-20", ["Sherman–Morrison"]),
        ("stepwise-05", ["Schur"]),
        ("canonical-05", ["a hypothesis, times a vector"]),
        ("matrix-scalars-14", ["exponential of a sum"]),
        ("bayes-01", ["laws of logarithms"]),
        ("moments-05", ["moments"]),
    ],
)
def test_the_steps_are_named_as_a_textbook_would(name, words):
    text = explained(name).text()
    assert [word for word in words if word not in text] == []


@pytest.mark.parametrize("name", ["matrix-products-15", "matrix-inverse-updates-09", "fisher-01", "bayes-04"])
def test_every_printed_link_is_proved_and_continues_its_chain(name):
    derivation = explained(name).derivation
    assert len(derivation.links) > 1
    assert {decide(link.statement, derivation.context, 60).status for link in derivation.links} == {"proved"}
    for chain in derivation.chains:
        assert [link.statement.args[1] for link in chain[:-1]] == [link.statement.args[0] for link in chain[1:]]


def test_a_logarithm_is_not_split_where_its_factors_may_be_negative():
    verdict = sd.check(r"\log(a b) = \log(b a)", ["let a, b: real"])
    assert r"\log(a)" not in verdict.latex()


def test_lines_that_divide_where_the_claim_does_not_say_so():
    verdict = sd.check(r"(b^T d)^2 \le (b^T S b)(d^T S^{-1} d)", ["let S: spd(p)", "let b, d: vector(p)"])
    text = explain(verdict.statement, verdict.context, verdict.certificate).text()
    assert (r"\frac" in text) == ("These lines need" in text)
    assert "These lines need" not in explained("matrix-products-08").text()


def test_a_verdict_gives_its_derivation_as_latex_and_in_a_notebook():
    verdict = sd.check("(A B)^T A = B^T", ["let A: orthogonal(p)", "let B: matrix(p, q)"])
    assert r"\begin{align*}" in verdict.latex()
    assert "<math" in verdict._repr_html_()
    assert "&lt;" in sd.check("a < a", ["let a: real"])._repr_html_()


def test_the_command_explains(capsys):
    assert main(["check", "--explain", "-e", "(a + b)^2 = a^2 + 2 a b + b^2", "-c", "let a, b: real"]) == 0
    assert "multiply out" in capsys.readouterr().out
