import pytest

import symdiscrim as sd

CONTEXT = [
    "let A, B: matrix(p, p)",
    "let S: spd(p)",
    "let x, y: vector(p)",
    "let a, b: positive",
    "let v_i: vector(p) for i in 1..n",
    r"define \bar{v} = \frac{1}{n} \sum_i v_i",
]


@pytest.mark.parametrize(
    ("slip", "repair"),
    [
        ("(x-y)'(x-y) = x'x + 2x'y + y'y", "(x-y)'(x-y) = x'x - 2x'y + y'y"),
        (r"(AB)^\top = A^\top B^\top", r"(AB)^\top = B^\top A^\top"),
        ("x^T A y = y^T A x", "x^T A y = y^T A^T x"),
        (r"\nabla_S \log|S| = S", r"\nabla_S \log|S| = S^{-1}"),
        (r"\nabla_x x^T S x = S x", r"\nabla_x x^T S x = 2 S x"),
        (r"\nabla_x x^T A x = 2 A x", r"\nabla_x x^T A x = (A + A^T) x"),
        ("(x+y)(x+y)' = xx' + 2xy' + yy'", "(x+y)(x+y)' = xx' + xy' + y x' + yy'"),
        (r"\log|a S| = \log(a) + \log|S|", r"\log|a S| = p \log(a) + \log|S|"),
        (r"\sum_i (v_i - x) = \sum_i v_i - x", r"\sum_i (v_i - x) = \sum_i v_i - n x"),
        (r"\sum_i S (v_i - x) = S (\sum_i v_i - x)", r"\sum_i S (v_i - x) = S (\sum_i v_i - n x)"),
        ("(a + b)^2 = a^2 + b^2", "(a + b)^2 = a^2 + b^2 + 2 a b"),
        (r"x^T S x \le 0", r"x^T S x \ge 0"),
        (r"2/3 \approx 0.666", r"2/3 \approx 0.667"),
        (r"-1/8 \approx 10\%", r"-1/8 \approx -13\%"),
        ("x^T S x = S x x^T", r"x^T S x = \operatorname{tr}(S x x^T)"),
        ("x S y = y^T S x", "x^T S y = y^T S x"),
    ],
)
def test_a_slip_is_repaired_in_the_author_s_spelling(slip, repair):
    assert sd.check(slip, CONTEXT).repairs == [repair]


@pytest.mark.parametrize("claim", ["A B = B A", "x = y", "x + y = x - 3 y", "x^T y = 0"])
def test_no_repair_is_true_only_by_saying_nothing(claim):
    verdict = sd.check(claim, CONTEXT)
    assert verdict.status == "refuted"
    assert verdict.repairs == []


def test_a_plain_mean_of_group_means_gets_its_weights():
    context = [
        "let x_{gi}: real for g in 1..G, i in 1..n_g",
        r"define n = \sum_g n_g",
        r"define m_g = \frac{1}{n_g} \sum_i x_{gi}",
        r"define m = \frac{1}{n} \sum_g \sum_i x_{gi}",
    ]
    assert sd.check(r"m = \frac{1}{G} \sum_g m_g", context).repairs == [r"m = \frac{1}{n} \sum_g n_g m_g"]


def test_the_weakest_sufficient_kind_is_offered():
    verdict = sd.check("x^T A y = y^T A x", CONTEXT)
    assert [item.line for item in verdict.stronger_kinds] == ["let A: symmetric(p)"]
