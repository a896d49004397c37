from dataclasses import replace

import pytest
from flint import fmpq

from symdiscrim.budget import Budget
from symdiscrim.exact import Outcome, Point, evaluate, refutes, satisfies
from symdiscrim.exact.ratios import solved_for
from symdiscrim.language import read_context, read_term
from symdiscrim.terms import build
from tests.exact.points import point, rational, truth_of, values
from tests.soundness.corpus import case

SCALARS = ["let a, b: real"]
MATRICES = ["let A: matrix(2, 2)", "let x, y: vector(2)"]


@pytest.mark.parametrize(
    ("claim", "a", "b", "expected"),
    [
        (r"\sqrt{a} = b", "9/4", "3/2", "TRUE"),
        (r"a^{2/3} = b", 8, 4, "TRUE"),
        (r"a^{1/3} = b", -8, -2, "UNDEFINED"),
        (r"\sqrt{a}^2 = b", 2, 2, "TRUE"),
        (r"\sqrt{a}^2 = b", -2, -2, "UNDEFINED"),
        (r"a^{b} = 1", 0, 0, "TRUE"),
        (r"a^{b} = 1", 0, -1, "UNDEFINED"),
        (r"\log(\exp(a)) = b", 1, 1, "UNKNOWN"),
        (r"\log(\exp(a)) \ne b", 1, 1, "UNKNOWN"),
        (r"\log(\exp(a)) < b", 1, 1, "UNKNOWN"),
        (r"\exp(a) > 1 + b", 0, 0, "FALSE"),
        (r"\frac{1}{\log(\exp(a)) - b} = 0", 1, 1, "UNDEFINED"),
        (r"\sqrt{\log(\exp(a)) - b} = 5", 1, 1, "UNDEFINED"),
        (r"\sqrt{a + 10^{-120}} = \sqrt{b}", 2, 2, "FALSE"),
        (r"a > 0 \implies \frac{1}{a} > 0", 0, 0, "UNDEFINED"),
        (r"a > 0 \implies b > 0", 0, 0, "TRUE"),
        (r"a > 0 \implies b > 0", 1, 0, "FALSE"),
        (r"\log(\exp(a)) = 1 \implies b > 0", 1, 0, "UNKNOWN"),
        (r"a > 0 \iff b > 0", 0, 1, "FALSE"),
        (r"a \approx 3.54", "3545/1000", 0, "TRUE"),
        (r"a \approx 3.54", "35451/10000", 0, "FALSE"),
        (r"a \approx 9.5\%", "2/21", 0, "TRUE"),
        (r"(a, 0) \propto (b, 0)", 0, 0, "UNDEFINED"),
        (r"(a, 0) \propto (b, 0)", 0, 1, "FALSE"),
        (r"(a, 0) \propto (b, 0)", -2, 1, "TRUE"),
        (r"a \propto_a b", -2, 1, "UNKNOWN"),
        (r"\frac{\partial}{\partial a} \lvert a \rvert = 1", 0, 0, "UNDEFINED"),
        (r"\frac{\partial}{\partial a} \log(a) = 1", -1, 0, "UNDEFINED"),
        (r"\frac{\partial}{\partial a} \frac{\partial}{\partial a} (a^3 b) = 60", 2, 5, "TRUE"),
        (r"\max_a (b - a^2) = 0", 0, 1, "FALSE"),
        (r"\max_a (b - a^2) = b", 0, 1, "UNKNOWN"),
    ],
)
def test_scalar_statements(claim, a, b, expected):
    assert truth_of(claim, SCALARS, point({"a": a, "b": b})) == expected


@pytest.mark.parametrize(
    ("claim", "matrix", "expected"),
    [
        (r"A \succeq 0", [[1, 1], [1, 1]], "TRUE"),
        (r"A \succ 0", [[1, 1], [1, 1]], "FALSE"),
        (r"A \succeq 0", [[0, 0], [0, -1]], "FALSE"),
        (r"A \succeq 0", [[2, 1], [0, 2]], "FALSE"),
        (r"A^{1/2} x = 2 x", [[4, 0], [0, 10**22]], "TRUE"),
        (r"A^{1/2} = A", [[1, 1], [0, 1]], "UNDEFINED"),
        (r"A^{1/2} = A", [[1, 0], [0, -1]], "UNDEFINED"),
        (r"A^{-1/2} = A", [[1, 0], [0, 0]], "UNDEFINED"),
        (r"A^{1/2} A^{1/2} = A", [[2, 1], [1, 1]], "UNKNOWN"),
        (r"A^{-1} = A", [[1, 1], [1, 1]], "UNDEFINED"),
        (r"A x \propto y", [[1, 0], [2, 0]], "TRUE"),
        (r"A x \propto y", [[1, 0], [3, 0]], "FALSE"),
        (r"\lVert y \rVert^2 = 5", [[0, 0], [0, 0]], "TRUE"),
    ],
)
def test_matrix_statements(claim, matrix, expected):
    assert truth_of(claim, MATRICES, point({"A": matrix, "x": [1, 0], "y": [1, 2]})) == expected


@pytest.mark.parametrize(
    ("kind", "gradient", "expected"),
    [
        ("matrix(2, 2)", "A^T", "TRUE"),
        ("spd(2)", "A^T", "FALSE"),
        ("spd(2)", "(A + A^T) / 2", "TRUE"),
        ("diagonal(2)", "A^T", "UNKNOWN"),
        ("diagonal(2)", "I", "UNKNOWN"),
        ("diagonal(2)", "2 A^T", "FALSE"),
        ("orthogonal(2)", "A^T", "UNKNOWN"),
        ("orthogonal(2)", "(A^T - A) / 2", "UNKNOWN"),
    ],
)
def test_a_gradient_is_refuted_only_under_every_reading(kind, gradient, expected):
    at = point({"A": [[1, 2], [0, 1]], "S": [[1, 0], [0, 1]]})
    claim = r"\nabla_S \operatorname{tr}(S A) = " + gradient
    assert truth_of(claim, ["let A: matrix(2, 2)", f"let S: {kind}"], at) == expected


def test_an_index_outside_its_family_is_undefined():
    lines, given = ["let a_g: real for g in 1..G"], {"G": 1, ("a_{#}", 1): 3}
    assert truth_of("a_g = 0", lines, point(given, {"g": 1})) == "FALSE"
    assert truth_of("a_g = 0", lines, point(given, {"g": 2})) == "UNDEFINED"
    assert truth_of("a_g = 0", lines, point(given)) == "UNDEFINED"
    assert truth_of("a_2 = 0", lines, point(given)) == "UNDEFINED"


@pytest.mark.parametrize(
    ("kind", "good", "bad"),
    [
        ("positive", "1/2", 0),
        ("count", 2, "3/2"),
        ("count", 1, 0),
        ("real", 1, [1]),
        ("vector(2)", [1, 2], [1, 2, 3]),
        ("symmetric(2)", [[1, 2], [2, 1]], [[1, 2], [0, 1]]),
        ("psd(2)", [[1, 1], [1, 1]], [[2, 1], [0, 2]]),
        ("psd(2)", [[0, 0], [0, 1]], [[0, 0], [0, -1]]),
        ("spd(2)", [[2, 1], [1, 1]], [[1, 1], [1, 1]]),
        ("invertible(2)", [[0, 1], [1, 0]], [[1, 2], [2, 4]]),
        ("orthogonal(2)", [["3/5", "4/5"], ["4/5", "-3/5"]], [[1, 1], [0, 1]]),
        ("diagonal(2)", [[0, 0], [0, 2]], [[1, 0], [1, 1]]),
    ],
)
def test_kinds(kind, good, bad):
    context = read_context([f"let v: {kind}"])
    assert satisfies(point({"v": good}), context, Budget())
    assert not satisfies(point({"v": bad}), context, Budget())


def test_a_family_is_complete_and_meets_its_assumption_at_every_index():
    context = read_context(["let a_g: real for g in 1..G", "assume a_g > 0"])

    def family(count, *members):
        return point({"G": count} | {("a_{#}", k + 1): item for k, item in enumerate(members)})

    assert satisfies(family(2, 1, 2), context, Budget())
    assert not any(satisfies(at, context, Budget()) for at in [family(2, 1, -2), family(2, 1), family(1, 1, 2)])


def test_an_assumption_must_be_certain():
    context = read_context([*SCALARS, r"assume b = \exp(a)"])
    assert not satisfies(point({"a": 1, "b": "2718281828459045/1000000000000000"}), context, Budget())
    for formula, expected in (r"\exp(a)", True), (r"\exp(a) + 10^{-900}", False):
        at = Point({("a", ()): fmpq(1), ("b", ()): read_term(formula, context)})
        assert satisfies(at, context, Budget()) is expected


@pytest.mark.parametrize(
    ("equation", "solvable"),
    [
        (r"\frac{b}{1 - b} = \exp(a)", True),
        (r"\exp(a) b + \log 2 = 3 b", True),
        (r"b^2 = \exp(a)", False),
        (r"\log b = a", False),
    ],
)
def test_a_linear_equation_is_solved_by_a_formula(equation, solvable):
    context = read_context([*SCALARS, f"assume {equation}"])
    formula = solved_for(context.assumptions[0], read_term("b", context))
    assert bool(formula) is solvable
    if solvable:
        at = Point({("a", ()): fmpq(1), ("b", ()): formula})
        assert satisfies(at, context, Budget())
        assert evaluate(build.sub(*context.assumptions[0].args), at, context, Budget()).contains(0)


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ([("1/4", 1, 1), ("1/4", 1, -1), ("1/4", -1, 1), ("1/4", -1, -1)], True),
        ([("1/2", 1, 1), ("1/2", -1, -1)], False),  # correlated
        ([("1/4", 2, 1), ("1/4", 2, -1), ("1/4", -2, 1), ("1/4", -2, -1)], False),  # the variance
        ([("1/4", 2, 1), ("1/4", 2, -1), ("1/4", 0, 1), ("1/4", 0, -1)], False),  # the mean
        ([("1/4", 1, 1), ("1/4", 1, -1), ("1/4", -1, 1), ("1/4", -1, -1), ("1/4", 0, 0)], False),  # the total
        ([("1/4", 1, 1), ("1/4", 1, -1), ("1/4", -1, 1), ("1/4", -1, -1), (0, 9, 9)], False),  # an impossible outcome
        ([], False),
    ],
)
def test_a_distribution_has_exactly_the_declared_moments(table, expected):
    context = read_context(["let m, s: real", "let x, y: random(m, s)"])
    outcomes = [Outcome(fmpq(p), values({"x": x, "y": y})) for p, x, y in table]
    assert satisfies(point({"m": 0, "s": 1}, outcomes=outcomes), context, Budget()) is expected


@pytest.mark.parametrize(
    ("claim", "lines", "second", "expected"),
    [
        (r"a^2 \propto_a a", [], 2, True),
        (r"3 a \propto_a a", [], 2, False),
        (r"\lvert a \rvert \propto_a a", [], -1, True),
        (r"\lvert a \rvert \propto_a a", ["assume a > 0"], -1, False),
        (r"a > 0 \implies \lvert a \rvert \propto_a a", [], -1, False),
    ],
)
def test_a_second_point_must_be_allowed_too(claim, lines, second, expected):
    read = case(claim, "let a: real", *lines)
    at = point({"a": 1}, second={read_term("a", read.context): rational(second)})
    assert refutes(at, read.statement, read.context, Budget()) is expected


@pytest.mark.parametrize(
    ("claim", "lines", "weights", "expected"),
    [
        (r"\min_x (x^T x - 2 d^T x) = -6", [], [0], True),
        (r"\min_x (x^T x - 2 d^T x) = -5", [], [0], False),
        (r"\max_x \frac{(d^T x)^2}{x^T x} = 6", [], [0], True),
        (r"\max_x \frac{(d^T x)^2}{x^T x} = 5", [], [0], False),
        (r"\max_x \frac{d^T x}{\lVert x \rVert} = 3", [], [0], True),
        (r"\max_x \frac{d^T x}{\lVert x \rVert} = \sqrt{5}", [], [0], False),
        (r"\max_x \frac{x^T x}{1 + x^T x} = 1", [], [0], True),
        (r"\min_x x^T x = 1/6", ["assume d^T x = 1"], [0], True),
        (r"\min_x x^T x = 1/5", ["assume d^T x = 1"], [0], False),
        (r"\max_x (d^T x)^2 = 6", ["assume x^T x = 1"], ["11/2"], True),
        (r"\max_x (d^T x)^2 = 5", ["assume x^T x = 1"], [-6, -5, 0, 4, 5, 6], False),
        (r"\max_x (d^T x)^2 = 5", [r"assume x^T x \le 1"], [-6, -5, 0, 4, 5, 6], False),
        (r"\max_x (d^T x)^2 = 5", ["assume x^T x < 2"], [-6, -5, 0, 4, 5, 6], False),
        (r"\max_x (d^T x)^2 = 10", ["assume x^T x < 2"], [5], True),
    ],
)
def test_a_bound_that_is_never_reached(claim, lines, weights, expected):
    read = case(claim, "let x, d: vector(2)", *lines)
    at = point({"x": [1, 0], "d": [1, 2]})
    for weight in weights:
        certified = replace(at, multipliers=dict.fromkeys(read.context.assumptions, fmpq(weight)))
        assert refutes(certified, read.statement, read.context, Budget()) is expected


@pytest.mark.parametrize(
    ("claim", "kind", "expected"),
    [
        (r"\max_x (\log x - x) = 0", "positive", True),
        (r"\max_x (\log x - x) = -1", "positive", False),
        (r"\max_x (\log x - x) = 0", "real", True),
        (r"\max_x (\log x + 2 \log(1 - x)) = \log(1/4)", "real", True),
        (r"\max_x (\log x + 2 \log(1 - x)) = \log(4/27)", "real", False),
        (r"\min_x (x^4 - 4 x^2) = -5", "real", True),
        (r"\min_x (x^4 - 4 x^2) = -4", "real", False),
        (r"\min_x (x^3 - 3 x) = -3", "positive", True),
        (r"\min_x (x^3 - 3 x) = -3", "real", False),  # it goes on down
        (r"\max_x (\log(x^2) - x^2 - x) = -1/10", "real", False),  # the higher peak is beyond a pole
        (r"\min_x (x^2 + 2 / x) = 1", "real", False),
        (r"\min_x (x^2 + 2 / x) = 1", "positive", True),
        (r"\max_x (-\sqrt{x} - x^4) = 0", "real", False),  # the peak is on the edge of the domain
        (r"\max_x (-\lvert x \rvert - x^4) = 0", "real", False),
    ],
)
def test_peaks_that_fall_short_of_the_bound(claim, kind, expected):
    read = case(claim, f"let x: {kind}")
    assert refutes(point({"x": "1/2"}, multipliers={}), read.statement, read.context, Budget()) is expected


@pytest.mark.parametrize(("third", "allowed"), [((1, -1, 1, -1), False), ((1, -1, -1, 1), True)])
def test_an_assumption_on_part_of_a_family_correlates_no_other_member(third, allowed):
    context = read_context(["let x_i: random(0, 1) for i in 1..3", r"assume Cov(\sum_{i=1}^1 x_i, x_2) = 0"])
    name = read_term("x_1", context).data
    columns = zip((1, 1, -1, -1), (1, -1, 1, -1), third, strict=True)
    outcomes = [Outcome(fmpq(1, 4), {(name, (i,)): fmpq(x) for i, x in enumerate(row, 1)}) for row in columns]
    assert satisfies(Point(outcomes=outcomes), context, Budget()) is allowed
