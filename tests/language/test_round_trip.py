"""What is printed reads back as the same term."""

from fractions import Fraction

import pytest
from hypothesis import given, settings, strategies as st

from symdiscrim.language import Style, context_lines, read, read_context, read_term, to_latex
from symdiscrim.terms import ONE, Op, build
from tests.verdicts.claims import LABELLED

CONTEXT = read_context(
    [
        r"let a, T, \lambda, s^*: real",
        r"let x, \bar{x}, w': vector(p)",
        r"let y: vector(n)",
        r"let \mu_g: vector(p) for g in 1..G",
        r"let v^{(g)}: vector(n) for g in 1..G",
        r"let \pi_g: positive for g in 1..G",
        r"let S, S_W: spd(p)",
        r"let H: symmetric(n)",
        r"let X: matrix(n, p)",
        r"define d = x - \bar{x}",
        r"define L_g(x) = \mu_g^T x",
    ]
)
P, N, G = (read_term(name, CONTEXT) for name in "pnG")
SIZES = [ONE, P, N]
NAMES = r"a T \lambda s^* x \bar{x} w' y \mu_g \mu_{12} v^{(g)} \pi_g \pi_G S S_W H X d L_2(d) \pi 0 2 10 0.50 p (x)_2"
LEAVES = [read_term(name, CONTEXT) for name in NAMES.split()]
LEAVES += [make(size) for size in (P, N) for make in (build.identity, build.ones, lambda size: build.unit(size, ONE))]
LEAVES += [build.zeros(rows, cols) for rows in SIZES for cols in SIZES]
VARIABLES = {leaf.shape: leaf for leaf in reversed(LEAVES) if leaf.op is Op.SYMBOL}
EXPONENTS = [build.number(Fraction(text)) for text in ("-1", "2", "1/2", "-1/2")] + [P]
INDEX = build.index("g")


@st.composite
def values(draw, rows=ONE, cols=ONE, depth=3):
    def sub(*shape):
        return draw(values(*(shape or (rows, cols)), depth=depth - 1))

    if depth == 0:
        return draw(st.sampled_from([leaf for leaf in LEAVES if leaf.shape == (rows, cols)]))
    size = draw(st.sampled_from(SIZES))
    makers = [
        sub,
        lambda: build.add(sub(), sub()),
        lambda: build.add(sub(), build.neg(sub()), sub()),
        lambda: build.neg(sub()),
        lambda: build.mul(sub(rows, size), sub(size, cols)),
        lambda: build.mul(sub(ONE, ONE), sub()),
        lambda: build.mul(sub(), sub(ONE, ONE)),
        lambda: build.div(sub(), sub(ONE, ONE)),
        lambda: build.transpose(sub(cols, rows)),
        lambda: build.summation(INDEX, ONE, G, sub()),
        lambda: build.expect(sub()),
        lambda: build.cov(sub(rows, ONE), sub(cols, ONE)),
        lambda: build.derivative(sub(), VARIABLES[ONE, ONE]),
    ]
    if (rows, cols) in VARIABLES:
        makers.append(lambda: build.derivative(sub(ONE, ONE), VARIABLES[rows, cols]))
    if rows is cols:
        makers.append(lambda: build.power(sub(), draw(st.sampled_from(EXPONENTS))))
        makers.append(lambda: build.product(INDEX, ONE, G, sub()))
    if rows is cols is ONE:
        makers += [lambda make=make: make(sub()) for make in (build.log, build.exp, build.absolute)]
        makers += [lambda make=make: make(sub(size, size)) for make in (build.trace, build.det)]
        makers.append(lambda: build.norm(sub(size, ONE)))
        makers.append(lambda: build.det(build.block([[sub(P, P), sub(P, N)], [sub(N, P), sub(N, N)]])))
    return draw(st.sampled_from(makers))()


@st.composite
def statements(draw, depth=2):
    if depth and draw(st.booleans()):
        op = draw(st.sampled_from([Op.AND, Op.OR, Op.IMPLIES, Op.IFF, Op.NOT]))
        return build.connective(op, *[draw(statements(depth - 1)) for _ in range(1 if op is Op.NOT else 2)])
    op = draw(st.sampled_from([Op.EQ, Op.NE, Op.LE, Op.GT, Op.SUCCEQ, Op.PREC, Op.PROPTO, Op.APPROX, Op.MAX]))
    size = P if op in (Op.EQ, Op.NE, Op.SUCCEQ, Op.PREC, Op.PROPTO) else ONE
    left, right = draw(values(size, size, 1)), draw(values(size, size, 1))
    if op is Op.MAX:
        return build.extremum(op, left, ONE, VARIABLES[P, ONE], build.relation(Op.LE, right, ONE))
    if op is Op.APPROX:
        right = build.decimal(draw(st.sampled_from(["3", "-0.50", "9.5%", "4.2e-10"])))
    return build.relation(op, left, right)


ANY_VALUE = st.tuples(st.sampled_from(SIZES), st.sampled_from(SIZES)).flatmap(lambda shape: values(*shape))


@settings(max_examples=600, deadline=None, derandomize=True, database=None)
@given(ANY_VALUE | statements(), st.sampled_from([r"\top", "'", r"\mathsf{T}"]), st.sampled_from([None, True, False]))
def test_a_printed_term_reads_back(term, transpose, bold):
    assert read(to_latex(term, Style(transpose, bold)), CONTEXT).term is term


@pytest.mark.parametrize(
    "case", [case for case in LABELLED if case["truth"] != "ill-formed"], ids=lambda case: case["id"]
)
def test_a_claim_and_its_context_read_back(case):
    context = read_context(case["context"])
    term = read(case["claim"], context).term
    assert read(to_latex(term), context).term is term
    assert read_context(context_lines(context)) == context


def test_a_house_style_changes_marks_weights_and_names():
    term = read_term(r"\mu_g^T (S + \lambda I)^{-1} d", CONTEXT)
    style = Style(transpose="'", bold=True, renames={"S": r"\boldsymbol{\Sigma}"}, sizes=False)
    assert to_latex(term, style) == r"\boldsymbol{\mu}_g' (\boldsymbol{\Sigma} + \lambda \mathbf{I})^{-1} \mathbf{d}"
