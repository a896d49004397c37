import pytest

import symdiscrim as sd

CONTEXT = [
    "let S: spd(p)",
    "let B: psd(p)",
    "let A: symmetric(p)",
    "let X: matrix(n, p)",
    "let x: vector(p)",
    "let a, c: real",
    "define h = x^T S x",
]


@pytest.mark.parametrize(
    ("term", "conditions"),
    [
        ("(S + B)^{-1}", []),
        ("(X^T X + S)^{-1}", []),
        (r"\sqrt{x^T B x}", []),
        ("(B + X^T X)^{-1}", [r"\det(B + X^T X) \ne 0"]),
        ("(S + A)^{-1}", [r"\det(S + A) \ne 0"]),
        ("(S - B)^{-1}", [r"\det(S - B) \ne 0"]),
        ("(X S X^T)^{-1}", [r"\det(X S X^T) \ne 0"]),
        (r"\sqrt{x^T A x}", [r"x^T A x \ge 0"]),
        (r"\frac{1}{h}", [r"h \ne 0"]),
        (r"\frac{1}{a c}", [r"a \ne 0", r"c \ne 0"]),
        ("a^c", [r"a^c \text{ is defined}"]),
    ],
)
def test_conditions_are_those_that_can_fail_in_the_names_of_the_claim(term, conditions):
    verdict = sd.check(f"{term} + {term} = 2 {term}", CONTEXT)
    assert (verdict.status, list(verdict.conditions)) == ("proved", conditions)
