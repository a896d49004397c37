"""Normal moments and integrals against quadrature, since the kernel and the evaluator share their formulas."""

import mpmath
import pytest
from flint import arb, fmpq, fmpq_mat
from mpmath import exp, log, mpf

from symdiscrim.budget import Budget
from symdiscrim.exact import Unknown, evaluate
from symdiscrim.kernel.calculus import elaborate
from symdiscrim.language import read_context, read_term
from symdiscrim.refute.draft import Draft

CONTEXT = read_context(
    [
        "let m, t: real",
        "let s: positive",
        "let z: normal(m, s)",
        "let u, v: vector(2)",
        "let S: spd(2)",
        "let x: normal(u, S)",
    ]
)
VALUES = {
    "m": fmpq(1, 3),
    "t": fmpq(7),
    "s": fmpq(3, 2),
    "u": fmpq_mat([[1], [-2]]),
    "v": fmpq_mat([[5], [5]]),
    "S": fmpq_mat([[2, 1], [1, 3]]),
}
POINT = Draft(CONTEXT, Budget(), {(name, ()): value for name, value in VALUES.items()}, spread=4).at.point
LINE = [-mpmath.inf, 0, mpmath.inf]


def density(z):
    return mpmath.npdf(z, mpf(1) / 3, mpmath.sqrt(1.5))


def assert_both_give(text, expected):
    term = read_term(text, CONTEXT)
    for form in (term, elaborate(term, CONTEXT)):
        assert float(arb(evaluate(form, POINT, CONTEXT, Budget()))) == pytest.approx(float(expected), rel=1e-9)


@pytest.mark.parametrize(
    ("text", "function"),
    [
        ("z^3", lambda z: z**3),
        ("(z - 1)^2 z^4", lambda z: (z - 1) ** 2 * z**4),
        (r"z^2 \exp(1 - 2 z)", lambda z: z**2 * exp(1 - 2 * z)),
        (r"(z + \exp(z))^2 / \exp(z / 2)", lambda z: (z + exp(z)) ** 2 / exp(z / 2)),
        (r"z \exp(z - z^2)", lambda z: z * exp(z - z**2)),
        (r"z \log \mathcal{N}(z \mid m, s)", lambda z: z * log(density(z))),
        (r"\sum_{k=1}^3 \sqrt{k \exp(k z)}", lambda z: sum(mpmath.sqrt(k * exp(k * z)) for k in (1, 2, 3))),
    ],
)
def test_a_mean_and_an_integral(text, function):
    expected = mpmath.quad(lambda z: function(z) * density(z), LINE)
    assert_both_give(f"E[{text}]", expected)
    assert_both_give(rf"\int ({text.replace('z', 't')}) \mathcal{{N}}(t \mid m, s) \, dt", expected)


def test_two_correlated_coordinates():
    """With x₁ = 1 + a, x₂ = −2 + a/2 + b for independent a and b, of variances 2 and 5/2."""

    def moment(k, variance, tilt):
        return mpmath.quad(lambda a: a**k * exp(tilt * a) * mpmath.npdf(a, 0, mpmath.sqrt(variance)), LINE)

    first, second = ([moment(k, *law) for k in range(4)] for law in ((2, 0.5), (2.5, 1)))
    squared, cubed = first[0] + 2 * first[1] + first[2], first[1] + 2 * first[2] + first[3]
    expected = exp(-2) * (squared * (second[1] - 2 * second[0]) + cubed * second[0] / 2)
    assert_both_give(r"E[x_1^2 x_2 \exp(x_2)]", expected)
    assert_both_give(r"\int v_1^2 v_2 \exp(v_2) \mathcal{N}(v \mid u, S) \, dv", expected)


def test_a_probability():
    assert_both_give(r"\Pr(2 z < 1)", mpmath.quad(density, [-mpmath.inf, 0.5]))
    assert_both_give(r"\Pr(-1 < z \le 2)", mpmath.quad(density, [-1, 2]))
    assert_both_give(r"\Pr(|z - 1| > 2)", 1 - mpmath.quad(density, [-1, 3]))
    assert_both_give(r"\Pr(2 < z < 1)", 0)
    assert_both_give(r"\Pr(0 \le 0 z \le 0) + 2 \Pr(0 \le 0 z < 0)", 1)


@pytest.mark.parametrize(
    "text",
    [
        r"E[|z|]",
        r"E[\exp(z^2)]",
        r"E[\exp(z^3)]",
        r"E[1 / z]",
        r"\int \exp(t^2) \, dt",
        r"\int t \, dt",
        r"\int \exp(-t^4) \, dt",
    ],
)
def test_what_has_no_closed_form_has_no_value(text):
    with pytest.raises(Unknown):
        evaluate(read_term(text, CONTEXT), POINT, CONTEXT, Budget())
