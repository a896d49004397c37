import json
import subprocess
import sys

import pytest

from symdiscrim.budget import Budget, OutOfTime
from symdiscrim.exact import satisfies
from symdiscrim.language import read_claim, read_context, read_term
from symdiscrim.refute import Refuter, Screen, draw_point
from tests.soundness.corpus import case

EIGENPAIR = ["let W: spd(p)", "let B: psd(p)", "let b: vector(p)", r"let \lambda: real", r"assume B b = \lambda W b"]


def search(claim, *lines):
    read = case(claim, *lines)
    return Refuter(read.statement, read.context, Budget()).full()


def test_a_counterexample_can_be_checked_on_paper():
    example = search("(A B)^T = A^T B^T", "let A, B: matrix(p, p)").counterexample
    found = example.assignment()
    assert found["p"] == 2
    assert sorted(item for name in "AB" for row in found[name] for item in row) == ["0"] * 6 + ["1"] * 2
    (_, left), (_, right) = example.sides()
    assert left != right
    assert example.extras() == {}


def test_the_assignment_names_every_member_and_can_leave_out_unused_names():
    lines = ["let x_{gi}: real for g in 1..G, i in 1..n_g", "let S: spd(p)"]
    example = search("x_{gi} = x_{g1}", *lines).counterexample
    assert set(example.assignment(used_only=True)) == {"G", "n_{1}", "x_{1,1}", "x_{1,2}"}
    assert example.assignment()["S"] == [["1"]]
    assert example.extras() == {"indices": {"g": 1, "i": 2}}


@pytest.mark.parametrize(
    ("claim", "lines", "key", "reason"),
    [
        (r"\exp(a) \propto_a \exp(2 a)", [], "second_point", "the ratio of the two sides changes"),
        (r"\min_a (a - b)^2 = -1", [], "bound_never_reached", "the bound is never reached"),
        (r"b < 0", [r"assume b = \exp(a) + \log 2"], "irrational", "the inequality fails"),
        (
            r"\operatorname{E}[x^2] = a^2",
            ["let s: positive", "let x: random(a, s)"],
            "distribution",
            "the two sides differ",
        ),
    ],
)
def test_what_an_assignment_cannot_say(claim, lines, key, reason):
    example = search(claim, "let a, b: real", *lines).counterexample
    assert list(json.loads(json.dumps(example.extras()))) == [key]
    assert example.reason == reason


def test_close_sides_are_shown_with_digits_that_differ():
    (_, left), (_, right) = search(r"\log 2 = 0.693147180559945309417232121458").counterexample.sides()
    assert right == "0.693147180559945309417232121458"
    assert left.startswith("0.6931471805599453094172321214581")


def test_the_smallest_size_that_fails_is_found():
    found = search(r"\operatorname{tr}(S)^2 \le 30 \operatorname{tr}(S^2)", "let S: psd(p)")
    assert found.counterexample.assignment()["p"] == 31


def test_degrees_of_freedom_stay_positive():
    found = search(r"\frac{a}{n - G} = \frac{a}{n}", "let a: real", "let n, G: count").counterexample.assignment()
    assert found["n"] > found["G"]


@pytest.mark.parametrize(
    ("claim", "lines", "obstacle"),
    [
        ("U = U", ["let U: matrix(p, p)", "assume U^T U = I", "assume U U^T = 2 I"], "no example of the context"),
        ("(A - A)^{-1} = A", ["let A: matrix(p, p)"], "defined at no point"),
    ],
)
def test_without_a_witness_it_says_why(claim, lines, obstacle):
    found = search(claim, *lines)
    assert (found.witness, found.counterexample, found.trials) == (None, None, 0)
    assert obstacle in found.obstacle


def test_a_matrix_past_the_limit_is_not_drawn():
    assert "too large" in search("x = x", "let x: vector(p)", "assume p > 100000").obstacle


def test_only_sizes_where_the_claim_is_defined_are_reported():
    assert search("(d d^T)^{-1} d d^T = I", "let d: vector(p)").sizes == {"p": [1]}


def test_an_unused_random_vector_still_constrains_its_covariance():
    lines = [r"let \mu: vector(p)", "let A: matrix(p, p)", r"let x: random(\mu, A)"]
    found = search(r"A \succeq 0", *lines)
    assert found.witness
    assert not found.counterexample


def test_the_search_is_reproducible_and_imports_no_numerical_library():
    script = """
import sys
from symdiscrim.budget import Budget
from symdiscrim.language import read_claim, read_context
from symdiscrim.refute import Refuter
context = read_context(sys.argv[2:])
found = Refuter(read_claim(sys.argv[1], context), context, Budget()).full()
print(found.trials, found.counterexample.assignment(), {"numpy", "sympy"} & set(sys.modules))
"""
    command = [sys.executable, "-c", script, r"B W^{-1} b = \lambda b", *EIGENPAIR]
    outputs = {subprocess.check_output(command, env={"PYTHONHASHSEED": seed}, text=True) for seed in "12"}
    assert len(outputs) == 1
    assert outputs.pop().endswith("set()\n")


def test_the_deadline_ends_the_search():
    read = case("A = A", "let A: matrix(p, p)")
    with pytest.raises(OutOfTime):
        Refuter(read.statement, read.context, Budget(seconds=-1)).full()


def test_a_screen_rejects_only_false_candidates():
    context = read_context(EIGENPAIR)
    screen = Screen(context, Budget())
    assert screen.rejects(read_claim(r"b^T B b = \lambda b^T b", context))
    assert not screen.rejects(read_claim(r"b^T B b = \lambda b^T W b", context))


def test_points_of_a_context_are_mostly_not_trivial():
    context = read_context(EIGENPAIR)
    examples = [draw_point(context, seed, {"p": 3}) for seed in range(30)]
    assert all(satisfies(item.point, context, Budget()) and item.assignment()["p"] == 3 for item in examples)
    assert sum(item.value(read_term("b^T B b", context)) != "0" for item in examples) > 15
