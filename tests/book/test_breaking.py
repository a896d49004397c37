"""Long lines break, and mean what they meant."""

import pytest

from symdiscrim.book.breaking import broken, width
from symdiscrim.language import read_context, read_term
from symdiscrim.terms import Op, build
from symdiscrim.verdicts import decide

CONTEXT = read_context(["let A, B: spd(p)", "let a, b: positive"])
TERMS = " + ".join(rf"\frac{{a}}{{{k}}} A B^{{-1}}" for k in range(2, 16))
NUMBERS = " - ".join(f"{k} a b^{k}" for k in [*range(2, 10)] * 2)


@pytest.mark.parametrize(
    "latex",
    [
        TERMS,
        rf"B \left({TERMS}\right)^T A",
        rf"\frac{{{NUMBERS}}}{{a + b}}",
        " ".join(["(A + a B)"] * 3 + ["(A - b A)"] * 3),
    ],
    ids=["sum", "brackets", "fraction", "product"],
)
def test_rows_fit_and_read_back_as_the_same_value(latex):
    rows = broken(latex, 20)
    assert len(rows) > 1
    assert all(width(row) <= 20 and row.count(r"\left") == row.count(r"\right") for row in rows)
    same = build.relation(Op.EQ, read_term(" ".join(rows), CONTEXT), read_term(latex, CONTEXT))
    assert decide(same, CONTEXT).status == "proved"


def test_a_short_line_is_left_alone():
    assert broken(r"\frac12 a + b", 20) == [r"\frac12 a + b"]


def test_the_outermost_sign_is_the_place_to_break():
    assert broken("(a + b + a + b) + (a - b - a - b)", 14) == ["(a + b + a + b)", "{}+ (a - b - a - b)"]
