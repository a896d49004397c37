"""Whole certificates of false claims, each beside a true claim that the same steps do prove."""

import pytest

from symdiscrim.budget import Budget
from symdiscrim.kernel import Rejected, replay
from symdiscrim.kernel.certificate import Reader, Writer
from symdiscrim.kernel.statements import private
from symdiscrim.language import read_claim, read_context, read_term
from symdiscrim.prove import search
from symdiscrim.terms import ONE, Declaration, Kind, Op, Range, Term, build

RANDOM = [r"let \mu: real", "let s: positive", r"let x: random(\mu, s)", "let b: real"]
# It is 0 at G = 1, where it is empty, and its normal form is 1.
SHARES = r"\sum_{g=2}^G \frac{1}{G - 1}"
# The denominator is positive for each g in 2..G. At i = 1 it is G - 1.
HIDDEN = r"\sum_{g=2}^G \frac{1}{(g - 1)^i + (G - g)^i}"


def certificate(claim, context, steps=(), lemmas=()):
    """Terms in the steps are put in the table."""
    writer = Writer()

    def cite(item):
        if isinstance(item, list):
            return [cite(part) for part in item]
        return writer.term(item) if isinstance(item, Term) else item

    claim = claim if isinstance(claim, Term) else read_claim(claim, context)
    rest = {"steps": cite(list(steps)), "lemmas": list(lemmas), "partitions": [], "ratio": None}
    return writer.head(claim, context) | rest


def accepted(*args, **options):
    written = certificate(*args, **options)
    try:
        replay(written)
    except Rejected:
        return False
    return True


@pytest.mark.parametrize("kind", ["symmetric", "psd", "spd"])
def test_a_derivative_by_a_symmetric_scalar_is_not_symmetrised(kind):
    context = read_context([f"let s: {kind}(1)", "let A: matrix(p, p)"])
    assert not accepted(r"\frac{d}{ds} (s A) = (A + A^T) / 2", context)
    assert accepted(r"\frac{d}{ds} (s A) = A", context)


def test_a_name_is_not_the_variable_that_stands_in_its_index():
    context = read_context(["let t_i, y_i: real for i in 1..n"])
    t = read_term("t_1", context)
    y = context.declarations[read_term("y_1", context).data].at([build.add(t, build.neg(t), ONE)])
    assert not accepted(build.relation(Op.EQ, build.derivative(y, t), ONE), context)
    assert accepted(build.relation(Op.EQ, build.derivative(t, t), ONE), context)


@pytest.mark.parametrize(
    ("claim", "value", "true"),
    [
        (r"\max_b \operatorname{Var}(b) = s", "x", False),
        (r"\min_x \operatorname{Var}(x) = 0", "0", False),
        (r"\min_b \operatorname{Var}(b x) = 0", "0", True),
    ],
)
def test_an_extremum_is_not_reached_by_changing_what_is_random(claim, value, true):
    context = read_context(RANDOM)
    assert accepted(claim, context, [["attain", read_term(value, context)]]) is true


@pytest.mark.parametrize(("body", "variable", "at"), [("b", "b", "x"), ("x", r"\mu", "5")])
def test_a_derivative_at_a_point_grants_nothing_of_a_moment_elsewhere(body, variable, at):
    context = read_context(RANDOM)
    terms = [read_term(text, context) for text in (rf"1 / \operatorname{{E}}[{body}]", variable, at)]
    assumption = build.relation(Op.LT, build.derivative(*terms), build.number(0))
    assert not accepted(r"\mu \ne 0", context.assume(assumption))


def test_a_derivative_of_a_moment_is_taken_at_the_mean():
    claim = r"\left. \frac{d}{db} \operatorname{E}[(x - b)^2] \right|_{b = \operatorname{E}[x]} = 0"
    assert accepted(claim, read_context(RANDOM))


def test_a_derivative_at_a_point_grants_nothing_of_the_family_elsewhere():
    context = read_context(["let t_i: real for i in 1..n"])
    terms = [read_term(text, context) for text in (r"\sum_{i=1}^n 1 / t_i", "t_1", "5")]
    assumption = build.relation(Op.LT, build.derivative(*terms), build.number(0))
    assert not accepted(r"t_1 \ne 0", context.assume(assumption))


@pytest.mark.parametrize(
    ("assumption", "true"),
    [
        (r"\operatorname{Var}(\sum_{i=1}^n x_i) = v", False),
        (r"\operatorname{E}[(\sum_{i=1}^n x_i)^2] = v", False),
        (r"\sum_{i=1}^n x_i = v", False),
        (r"\sum_{i=1}^n \operatorname{Var}(x_i) = v", True),
        (r"\operatorname{E}[\sum_{i=1}^n x_i^2] = v", True),
    ],
)
def test_an_assumption_on_a_sum_speaks_of_its_terms_jointly(assumption, true):
    lines = [r"let \mu, v: real", "let s: positive", r"let x_i: random(\mu, s) for i in 1..n", f"assume {assumption}"]
    assert accepted(r"\operatorname{Cov}(x_1, x_2) = 0", read_context(lines)) is true


@pytest.mark.parametrize(("end", "true"), [(SHARES, False), ("G", True)])
def test_an_end_that_may_be_an_empty_sum_does_not_fill_its_range(end, true):
    context = read_context(["let G: count", rf"assume \sum_{{i=1}}^{{{end}}} \frac{{1}}{{G - 1}} \ge 0"])
    assert accepted(r"G \ne 1", context) is true


def test_a_size_does_not_hide_an_empty_sum():
    context = read_context(["let n_k: count for k in 0..G"])
    size = context.declarations[read_term("n_1", context).data].at([read_term(SHARES, context)])
    q = build.symbol("Q", (size, size))
    claim = build.relation(Op.EQ, build.trace(build.mul(build.transpose(q), q)), read_term("n_1", context))
    assert not accepted(claim, context.declare(Declaration(q, Kind.ORTHOGONAL)))


@pytest.mark.parametrize(
    ("claim", "true"),
    [
        (rf"\sum_{{i=1}}^1 {HIDDEN} = 1", False),
        (r"\sum_{g=2}^G \sum_{i=1}^1 \frac{1}{(g - 1)^i + (G - g)^i} = 1", False),
        (rf"\sum_{{k=1}}^1 \sum_{{i=1}}^k {HIDDEN} = 1", False),
        (r"\sum_{i=1}^1 \sum_{g=2}^G \frac{1}{g - i} = \sum_{g=2}^G \frac{1}{g - 1}", True),
    ],
)
def test_a_sum_that_is_written_out_takes_no_division_out_of_an_empty_range(claim, true):
    assert accepted(claim, read_context(["let G: count"])) is true


@pytest.mark.parametrize(
    ("total", "claim", "true"),
    [
        (HIDDEN, "a_1 = 1", False),
        (r"\sum_{g=2}^G \frac{1}{g + i}", r"a_1 = \sum_{g=2}^G \frac{1}{g + 1}", True),
    ],
)
def test_an_instance_takes_no_division_out_of_an_empty_range(total, claim, true):
    context = read_context(["let G: count", "let a_i: real for i in 1..n", f"assume a_i = {total}"])
    assert accepted(claim, context) is true


@pytest.mark.parametrize(("shift", "true"), [(-1, False), (0, True)])
def test_the_counts_of_a_lemma_are_counts_outside_their_range_too(shift, true):
    """n_2 does not exist, yet the lemma takes 1..n_2 to hold 1. With n_g = m + 1 - g it would give m - 1 > 0."""
    i, g = build.index("i"), build.index("g")
    n, x, c = build.symbol("n_#", indices=[g]), build.symbol("x_#", indices=[i]), build.symbol("c")
    counts = Declaration(n, Kind.COUNT, (Range(g, ONE, ONE),))
    family = Declaration(x, Kind.REAL, (Range(i, ONE, counts.at([build.number(2)])),))
    inner = read_context(["let c: real"]).declare(counts, family)
    inner = inner.assume(build.relation(Op.GE, build.add(c, x), build.add(i, x)))
    first = family.at([ONE])
    step = ["known", build.relation(Op.GE, build.add(c, first), build.add(ONE, first))]
    lemma = certificate(r"c \ge 1", inner, [step])
    assert replay(lemma)

    outer = read_context(["let m: count"])
    m = read_term("m", outer)
    length = build.add(m, build.mul(build.number(shift), build.sub(private(g), ONE)))
    end = build.add(m, build.number(shift))
    use = ["lemma", 0, [private(n), length], [private(x), ONE], [c, end]]
    assert accepted(build.relation(Op.GE, end, ONE), outer, [use], [lemma]) is true


@pytest.mark.parametrize(
    ("ties", "ratio"),
    [
        (["t = c"], "t"),
        (["s = c", "t = s"], "t"),
        ([r"t = c \land s = c"], "t"),
        ([r"t \le c", r"t \ge c"], "t"),
        ([r"\neg (t \ne c)"], "t"),
        (["n = c"], "n"),
        (["E[y] = t"], "t"),
    ],
)
def test_no_assumption_hides_the_variable_in_a_ratio(ties, ratio):
    lines = ["let a, c, s, t: positive", "let n: count", "let y: random(c, 1)"]
    context = read_context([*lines, *[f"assume {tie}" for tie in ties]])
    equation = search(read_claim(f"c a = {ratio} a", context), context, Budget(50_000))
    assert replay(equation)

    writer = Writer()
    for term in Reader(equation).table:
        writer.term(term)
    head = writer.head(read_claim(r"c a \propto_c a", context), context)
    with pytest.raises(Rejected):
        replay(equation | head | {"ratio": writer.term(read_term(ratio, context))})


@pytest.mark.parametrize(("bound", "true"), [("x", False), (r"\operatorname{E}[x]", True)])
def test_an_extremum_is_not_reached_in_one_outcome_of_an_assumption(bound, true):
    """b is fixed, so it is at most the least outcome of x."""
    context = read_context([*RANDOM, rf"assume b \le {bound}"])
    value = read_term("x" if bound == "x" else r"\mu", context)
    assert accepted(rf"\max_b b = {bound}", context, [["attain", value]]) is true
