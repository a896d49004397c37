"""The kernel accepts a certificate as it was found, and nothing that has been tampered with."""

import json
from pathlib import Path

import pytest

from symdiscrim.kernel import Rejected, replay, verify
from symdiscrim.kernel.certificate import Writer
from tests.kernel.proving import EXAMPLES, certificate_of, stated


def steps_of(steps):
    for step in steps:
        yield step
        if step[0] == "show":
            yield from steps_of(step[2])


def last_term_of(step):
    """The list in a step that ends with a term, and that term's place."""
    if step[0] in ("combine", "trace"):
        return step[1], 0
    return (step[-1], 1) if step[0] == "lemma" else (step, 1 if step[0] == "show" else -1)


def changed(certificate, number):
    """A new entry: the term times zero, or the opposite relation. (A mere rescaling is still a proof.)"""
    table = certificate["terms"]
    op, args, _ = table[number]
    turned = {
        "eq": "ne",
        "ne": "eq",
        "le": "gt",
        "ge": "lt",
        "lt": "ge",
        "gt": "le",
        "succeq": "prec",
        "succ": "preceq",
    }
    if op in turned:
        table.append([turned[op], args, None])
    else:
        table.append(["number", [], "0"])
        table.append(["mul", [len(table) - 1, number], None])
    return len(table) - 1


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_certificate_is_accepted_as_found(name):
    statement, context = stated(*EXAMPLES[name])
    assert verify(certificate_of(name), statement, context).statement is statement


@pytest.mark.parametrize("name", EXAMPLES)
def test_any_step_altered_is_rejected(name):
    count = len(list(steps_of(certificate_of(name)["steps"])))
    assert count
    for position in range(count):
        certificate = certificate_of(name)
        holder, place = last_term_of(list(steps_of(certificate["steps"]))[position])
        holder[place] = changed(certificate, holder[place])
        with pytest.raises(Rejected):
            replay(certificate)


@pytest.mark.parametrize("name", EXAMPLES)
def test_no_steps_prove_nothing(name):
    with pytest.raises(Rejected, match="do not reach"):
        replay(certificate_of(name) | {"steps": []})


FALSE_TWINS = {
    "push-through": r"(X^T X + c I)^{-1} X^T = -X^T (X X^T + c I)^{-1}",
    "eigenvalue": r"\frac{b^T B b}{b^T W b} = 2 t",
    "determinant lemma": r"\det(A + u v^T) = (1 + u^T A^{-1} v) \det(A)",
    "square": r"x^T A x - 2 b^T x > -b^T A^{-1} b",
    "Cauchy-Schwarz": r"(b^T d)^2 \le (b^T S b)(d^T S d)",
    "variance": r"\left(\sum_{i=1}^n x_i\right)^2 \le \sum_{i=1}^n x_i^2",
    "log-determinant": r"\log \det(S) \le \operatorname{tr}(S) - 2 p",
    "minimum": r"\min_x (x^T A x - 2 b^T x) = -2 b^T A^{-1} b",
    "Rayleigh": r"\max_{x: x^T x = 1} x^T A x = \lambda_{\min}(A)",
    "rank": r"\operatorname{rank}(A B) \le \operatorname{rank}(A) - 1",
    "vec": r"\operatorname{vec}(A X) = (A \otimes I_p) \operatorname{vec}(X)",
    "entries": r"\operatorname{diag}(x) y = x \circ x",
    "adjugate": r"\operatorname{adj}(M) = \det(M) M^{-T}",
    "norms": r"\|x\|_1 \le \|x\|_\infty",
    "tail": r"\Pr(z < s) < \frac{1}{2}",
    "Gamma": r"\Gamma(t + 1) \int \exp(-u^2) \, du = \pi t \Gamma(t)",
}


def with_claim(certificate, statement):
    writer, offset = Writer(), len(certificate["terms"])
    number = writer.term(statement)
    table = [[op, [arg + offset for arg in args], data] for op, args, data in writer.table]
    return certificate | {"terms": certificate["terms"] + table, "claim": number + offset}


@pytest.mark.parametrize("name", EXAMPLES)
def test_its_steps_do_not_prove_a_false_claim(name):
    lines, claim = EXAMPLES[name]
    statement, context = stated(lines, FALSE_TWINS[name])
    with pytest.raises(Rejected, match="another claim"):
        verify(certificate_of(name), statement, context)
    assert replay(with_claim(certificate_of(name), stated(lines, claim)[0]))
    with pytest.raises(Rejected):
        replay(with_claim(certificate_of(name), statement))


def test_a_weaker_kind_or_a_dropped_assumption_is_rejected():
    certificate = certificate_of("square")
    next(item for item in certificate["let"] if item[1] == "spd")[1] = "symmetric"
    with pytest.raises(Rejected):
        replay(certificate)
    with pytest.raises(Rejected):
        replay(certificate_of("eigenvalue") | {"assume": []})


def test_a_lemma_is_replayed_too():
    certificate = certificate_of("log-determinant")
    certificate["lemmas"][0]["steps"] = []
    with pytest.raises(Rejected):
        replay(certificate)


@pytest.mark.parametrize(
    "change",
    [
        {"format": 2},
        {"claim": -1},
        {"claim": True},
        {"claim": 0},
        {"terms": [["number", [], "1e999999999"]]},
        {"terms": [["block", [], 0]]},
        {"steps": [["axiom", "no_such_axiom"]]},
        {"steps": [["combine", [0, 0, False, 0]]]},
        {"steps": [["conclude", 0]]},
        {"steps": "known"},
        {"partitions": [[]]},
        {"lemmas": [None]},
    ],
    ids=str,
)
def test_a_malformed_certificate_is_rejected(change):
    with pytest.raises(Rejected):
        replay(certificate_of("square") | change)


@pytest.mark.parametrize(
    "path", sorted((Path(__file__).parents[1] / "data" / "certificates").glob("*.json")), ids=lambda path: path.stem
)
def test_certificates_that_users_have_stored_still_replay(path):
    assert replay(json.loads(path.read_text(encoding="utf-8"))).axioms
