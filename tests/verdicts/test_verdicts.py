import json
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import symdiscrim as sd
from symdiscrim import prove
from symdiscrim.report.pdf import find_engine, typeset

SQUARE = ["let A, B: matrix(p, p)"]
SCALARS = ["let a, b, c: real"]


def test_a_proof_lists_where_the_claim_is_defined():
    verdict = sd.check("a b / b = a", SCALARS)
    assert (verdict.status, verdict.conditions) == ("proved", (r"b \ne 0",))
    assert verdict.certificate


def test_a_counterexample_is_json_with_declared_names():
    result = json.loads(json.dumps(sd.check("(A B)^T = A^T B^T", SQUARE).to_dict()))
    assert {"file", "line", "claim", "status", "message", "counterexample", "repairs", "conditions"} <= set(result)
    assert list(result["counterexample"]) == ["p", "A", "B"]
    assert result["counterexample"]["p"] == len(result["counterexample"]["A"]) == 2


def test_a_context_with_no_example_proves_nothing():
    assert sd.check("a = b", [*SCALARS, "assume a = b", "assume a = b + 1"]).status == "undecided"


def test_a_claim_that_is_defined_nowhere_is_not_proved():
    assert sd.check("1 / (a - a) = 1 / (a - a)", SCALARS).status == "undecided"


def test_true_links_do_not_make_a_false_chain_true():
    verdict = sd.check("a = a c / c = c b / c = b", [*SCALARS, "assume c a = c b"])
    assert [link.status for link in verdict.links] == ["proved"] * 3
    assert verdict.status == "refuted"
    assert verdict.counterexample["c"] == "0"


def test_a_chain_points_at_its_false_link():
    verdict = sd.check("a + a = 2 a = a^2", SCALARS)
    assert verdict.claim[slice(*verdict.span)] == "= a^2"


def test_a_claim_is_not_refuted_while_an_open_reading_holds():
    verdict = sd.check(r"\sum_i x_i + y_i = \sum_i (x_i + y_i)", ["let x_i, y_i: real for i in 1..n"])
    assert verdict.status == "proved"
    assert "past a +" in verdict.notes[0]


@pytest.mark.parametrize(
    "claim", [r"\sum_{i \ne j} x_i x_j = (\sum_j x_j)^2 - \sum_j x_j^2", r"\sum_{i \ne j} x_i \le \sum_i x_i"]
)
def test_a_sum_with_an_exclusion_may_run_over_one_index_or_both(claim):
    assert sd.check(claim, ["let x_i: positive for i in 1..n"]).status == "proved"


@pytest.mark.parametrize("claim", [r"\log(a)^2 = 2 \log(a)", "1 / a (b + 1) = 1 / a"])
def test_a_reading_that_the_language_fixes_is_the_only_one(claim):
    assert sd.check(claim, ["let a, b: positive"]).status == "refuted"


def test_a_cut_off_figure_is_named():
    assert "cut off" in sd.check(r"2/3 \approx 0.66").message
    assert "cut off" not in sd.check(r"2/3 \approx 0.65").message


def test_a_certificate_for_another_claim_proves_nothing(monkeypatch):
    other = sd.check("a = a", SCALARS).certificate
    for finder in "outright", "search":
        monkeypatch.setattr(prove, finder, lambda *args, **hints: other)
    assert sd.check("a + b = b + a", SCALARS).status == "tested"


def test_a_tested_claim_gives_its_sizes_and_trials(monkeypatch):
    for finder in "outright", "search":
        monkeypatch.setattr(prove, finder, lambda *args, **hints: None)
    message = sd.check("A + B = B + A", SQUARE).message
    assert "exact trials with p = 1" in message


def test_a_rational_identity_needs_no_search(monkeypatch):
    monkeypatch.setattr(prove, "search", lambda *args, **hints: None)
    assert sd.check("(A B)^{-1} A = B^{-1}", SQUARE).certificate["steps"] == []


def test_an_identity_that_holds_at_the_first_point_is_still_refuted():
    cayley_hamilton = r"A^2 - \operatorname{tr}(A) A = \frac{1}{2} (\operatorname{tr}(A^2) - \operatorname{tr}(A)^2) I"
    assert sd.check(cayley_hamilton, SQUARE).counterexample["p"] != 2


def test_the_time_limit_gives_undecided():
    verdict = sd.check("A + B = B + A", SQUARE, timeout=0)
    assert verdict.status == "undecided"
    assert "time limit" in verdict.message


@pytest.mark.parametrize(
    ("claim", "context"),
    [(True, SQUARE), (None, None), ("A = ", SQUARE), ("A = B", ["let A"]), ("A = B", [3]), ("A = C", SQUARE)],
)
def test_bad_input_is_invalid_and_never_raises(claim, context):
    verdict = sd.check(claim, context)
    assert verdict.status == "invalid"
    assert verdict.latex() and str(verdict)


def test_a_context_may_be_one_string_of_lines():
    assert sd.check("a = b", "let a, b: real\n\nassume b = a").status == "proved"


def test_verdicts_are_the_same_in_threads_and_after_pickling():
    with ThreadPoolExecutor(4) as pool:
        verdicts = list(pool.map(lambda _: sd.check("(A B)^T = A^T B^T", SQUARE), range(4)))
    assert all(pickle.loads(pickle.dumps(item)).to_dict() == verdicts[0].to_dict() for item in verdicts)


def test_checking_imports_neither_sympy_nor_numpy():
    code = (
        "import sys, symdiscrim as sd\n"
        "for claim in ('a = a', 'a = -a'): sd.check(claim, ['let a: real']).to_dict()\n"
        "assert not {'sympy', 'numpy'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)


def test_a_user_s_text_stays_text_in_latex():
    assert r"\input" not in sd.check(r"\input{x} = a", SCALARS).latex()
    assert r"\input" not in sd.check(r"a = -a \tag{\input{x}}", SCALARS).latex()


@pytest.mark.skipif(not find_engine(), reason="needs TeX")
def test_the_latex_of_verdicts_compiles():
    context = [*SQUARE, "let μ: vector(p)", "let x_g: real for g in 1..G", "let S: spd(p)", "let z: random(μ, S)"]
    claims = ["(A B)^T = A^T B^T", "A μ = μ", "x_g = x_h", r"\exp(x_1) = 1", "E[z^T z] = μ^T μ", "A + μ = A", "A = A"]
    body = "\n\n".join(sd.check(claim, context).latex() for claim in claims)
    source = rf"\documentclass{{article}}\usepackage{{amsmath,amssymb,bm}}\begin{{document}}{body}\end{{document}}"
    assert typeset(source).startswith(b"%PDF")
