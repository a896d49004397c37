"""A formula as people type it gives the clean one's verdict, or a message that says what to change."""

import pytest

import symdiscrim as sd
from symdiscrim.documents import check_text

CONTEXT = ["let a, b, s: real; let S, W: spd(p)"]


@pytest.mark.parametrize("number", [r"\quad (2)", r"\qquad (2.1).", r"\;\;\;\; (4a)", "~~~~ (4)", r" \ \ \ (3)"])
def test_a_typed_equation_number_is_no_factor(number):
    claim = f"(a + b)^2 = a^2 + 2 a b + b^2 {number}"
    assert sd.check(claim, CONTEXT).status == "proved"
    assert [item.verdict.status for item in check_text(f"$$ {claim} $$").results] == ["proved"]


@pytest.mark.parametrize(
    "claim",
    [
        r"\frac18 = 0{,}125",
        r"\frac{2{,}4}{2} = 1{,}2",
        "1{,}000 + 1 = 1001",
        r"2 a = a \; (2)",
        "a^2/2 = a a / 2",
        "e^2!=0",
        "{2^3}^2 = 64",
        "S^T^{-1} S = I",
    ],
)
def test_it_is_read_as_meant(claim):
    assert sd.check(claim, CONTEXT).status == "proved"


@pytest.mark.parametrize(
    ("claim", "advice"),
    [
        ("S^1/2 S^1/2 = S", "braces"),
        ("S^-1/2 S S^-1/2 = I", "braces"),
        ("2^3^2 = 512", "double exponent"),
        ("a^{2}^{3} = a^8", "double exponent"),
        ("abs(a) >= a", "|x|"),
        ("sqrt(a^2) = |a|", r"\sqrt"),
        ("mu_1 = a", r"\mu"),
        ("5!=100", "!"),
        ("\frac{a}{2} = a/2", "raw string"),
        ("a \times b = b a", "raw string"),
    ],
)
def test_an_ambiguous_spelling_gets_advice(claim, advice):
    verdict = sd.check(claim, CONTEXT)
    assert verdict.status == "invalid" and advice in verdict.message


def test_only_a_proved_verdict_is_true():
    claims = ["a = a", "a = 2 a", "a = (", "(S W)^{1/2} = S^{1/2} W^{1/2}"]
    assert [bool(sd.check(claim, CONTEXT)) for claim in claims] == [True, False, False, False]


def test_a_claim_that_is_mostly_undefined_says_so():
    assert "is undefined" in sd.check("(S W)^{1/2} = S^{1/2} W^{1/2}", CONTEXT).message


def test_overlays_of_slides_are_seen_through():
    rows = r"\uncover<2->{(a + b)^2 &= a^2 + \alert{2} a b + b^2} \\ \onslide<3-> (a - b)^2 &= a^2 + \alert<4>{b^2}"
    report = check_text(f"% let a, b: real\n\\begin{{align*}}{rows}\\end{{align*}}", "slides.tex")
    assert [item.verdict.status for item in report.results] == ["proved", "refuted"]
