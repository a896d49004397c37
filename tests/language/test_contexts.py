import pytest

from symdiscrim.language import UndeclaredName, context_lines, is_known, names_in, read, read_context, read_term
from symdiscrim.terms import Kind, unfold


def body(text, context):
    return unfold(read_term(text, context))


def test_a_name_keeps_its_declared_spelling_with_a_slot_for_each_index():
    context = read_context(
        [
            r"let \bm{\mu}_g, \hat{m_g}, S_{W,g}: vector(p) for g in 1..G",
            "let x_{gi}: real for g in 1..G, i in 1..n_g",
            "let y^{(i)}: real for i in 0..1",
            r"let \mu_1, λ: real",
        ]
    )
    assert list(context.declarations) == [
        *["G", "p", r"\bm{\mu}_{#}", r"\hat{m}_{#}", "S_{W,#}", "n_{#}", "x_{#,#}", "y^{(#)}", r"\mu_1", "λ"]
    ]
    assert {context.declarations[name].kind for name in ("G", "p", "n_{#}")} == {Kind.COUNT}


def test_indices_may_be_written_in_another_order_than_their_ranges():
    context = read_context(["let x_{ig}: real for i in 1..n_g, g in 1..G"])
    assert read_term(r"\sum_g \sum_i x_{ig}", context) is read_term(r"\sum_{g=1}^G \sum_{i=1}^{n_g} x_{i,g}", context)


def test_a_subscript_of_a_definition_is_an_index_only_if_the_body_depends_on_it():
    context = read_context(["let a_g: real for g in 1..G", r"define s_g = a_g^2", r"define s_w = \sum_g a_g"])
    assert list(context.definitions) == ["s_{#}", "s_w"]
    assert body("s_2", context) is body("a_2^2", context)


def test_a_call_does_not_capture_the_index_of_its_argument():
    context = read_context(["let a_g: real for g in 1..G", r"define f(u) = \sum_{g=1}^G a_g u"])
    assert {index.data for index in body("f(a_g)", context).free_indices} == {"g"}


def test_a_function_of_an_undeclared_parameter_takes_the_shape_of_each_argument():
    context = read_context(["let X: matrix(n, p)", "let x: vector(n)", "define M(A) = I - A (A^T A)^{-1} A^T"])
    assert body("M(X)", context) is body("I - X (X^T X)^{-1} X^T", context)
    assert body("M(x)", context) is body("I - x (x^T x)^{-1} x^T", context)


@pytest.mark.parametrize("order", [(0, 1, 2), (0, 2, 1)])
def test_defining_a_size_says_what_it_equals(order):
    lines = ["let n_g: count for g in 1..G", "let X: matrix(n, p)", r"define n = \sum_g n_g"]
    context = read_context([lines[position] for position in order])
    assert context.declarations["n"].kind is Kind.COUNT
    assert context.assumptions == (read(r"n = \sum_g n_g", context).term,)


def test_a_size_that_is_a_sum_of_sizes_fits_blocks():
    context = read_context(["let A: matrix(a, p)", "let B: matrix(b, p)", "define n = a + b", "let X: matrix(n, p)"])
    assert read(r"X = \begin{pmatrix} A \\ B \end{pmatrix}", context).term.is_statement


def test_a_new_shape_for_a_name_drops_what_was_said_of_the_old_one():
    context = read_context(["let x, y: vector(p)", "define d = x - y", "assume x^T y = 0", "let x: real"])
    assert not context.assumptions
    with pytest.raises(UndeclaredName):
        read_term("d", context)


def test_a_new_kind_of_the_same_shape_keeps_definitions():
    context = read_context(["let A: matrix(p, p)", "define B = A^2", "let A: spd(p)"])
    assert context.declarations["A"].kind is Kind.SPD
    assert body("B", context) is body("A^2", context)


def test_a_claim_may_bring_in_the_end_of_a_range():
    reading = read(r"\frac{1}{m} \sum_{i=1}^{m} a = a", read_context(["let a: real"]))
    assert reading.context.declarations["m"].kind is Kind.COUNT


def test_blocks_of_identities_take_their_sizes_in_order():
    context = read_context(["let A: matrix(q, q)", "let B: matrix(q, p)", "let C: matrix(p, q)", "let D: spd(p)"])
    whole = r"\begin{pmatrix} A & B \\ C & D \end{pmatrix}"
    bare = read(rf"{whole} = \begin{{pmatrix}} I & 0 \\ 0 & I \end{{pmatrix}}", context).term
    assert bare is read(rf"{whole} = \begin{{pmatrix}} I_q & 0 \\ 0 & I_p \end{{pmatrix}}", context).term


def test_entries_are_read_where_the_index_runs_over_the_size():
    context = read_context(["let A: matrix(n, p)", "let x: vector(p)"])
    assert read(r"(A x)_i = \sum_{j=1}^p A_{ij} x_j", context).term.is_statement
    with pytest.raises(UndeclaredName):
        read_term(r"\sum_{j=1}^n x_j", context)


def test_a_zero_mean_and_an_identity_covariance_take_each_other_s_size():
    context = read_context(["let p: count", "let z: random(0, I_p)"])
    assert read_context(context_lines(context)) == context


def test_names_are_found_without_a_context():
    found = [name for name, _, _ in names_in(r"\hat{\bm\mu}_k^T S_\text{pool}^{-1} w^* e^{a}")]
    assert [name.latex() for name in found] == [r"\hat{\boldsymbol{\mu}}_k", "S_{pool}", "w^{*}", "e", "a"]
    context = read_context([r"let \hat\mu_g: vector(p) for g in 1..G", "let w: vector(p)"])
    assert [is_known(name, context) for name in found[:3]] == [True, False, False]


@pytest.mark.parametrize(
    ("lines", "text", "plain"),
    [
        (["let d: vector(p)"], r"\frac{d}{d^T d}", r"d / (d^T d)"),
        (["let d_k: real for k in 1..2"], r"\frac{d_1}{d_2}", "d_1 / d_2"),
        (["let a, d: real"], r"\frac{d}{d a}", "d / (d a)"),
        (["let d: vector(p)", "let a: real"], r"\frac{d}{da} a d", r"\nabla_a a d"),
        (
            ["let E: spd(p)", "let z: random(0, E)"],
            r"\operatorname{E}[z] + \mathrm{E}[z]",
            r"\mathbb{E} z + \mathbb{E} z",
        ),
        (["let A: matrix(p, p)", "define T = \\det(A)"], "A^T", r"A^\top"),
        (["let N: count", "let x: real"], r"N(x \mid 0, 1)", r"\mathcal{N}(x; 0, 1)"),
        (["let a: real"], "1e-3 a", "(1e-3) a"),
        (
            ["let X: matrix(n, p)", r"define C = I - \mathbf{1} \mathbf{1}^T / n"],
            r"\det(C)",
            r"\det(I_n - 1_n 1_n^T / n)",
        ),
        (["let a_{ij}: real for i, j in 1..n"], r"\sum_{i,j} a_{ij}", r"\sum_{i=1}^n \sum_{j=1}^n a_{ij}"),
    ],
)
def test_what_is_declared_decides_the_reading(lines, text, plain):
    context = read_context(lines)
    assert body(text, context) is body(plain, context)


def test_a_family_replaces_plain_names_that_look_like_its_members():
    context = read_context([r"let \mu_1: vector(p)", r"let \mu_g: real for g in 1..G"])
    assert read_term(r"\mu_1", context).is_scalar


def test_an_index_of_a_family_may_stand_as_a_value():
    context = read_context(["let v_g: vector(p) for g in 1..G", r"assume g \ne h \implies v_g^T v_h = 0"])
    assert {index.data for index in context.assumptions[0].free_indices} == {"g", "h"}


def test_a_block_of_zeros_takes_the_sizes_of_the_other_side():
    context = read_context(["let x: vector(p)", "let y: vector(q)"])
    column = r"\begin{pmatrix} x \\ y \end{pmatrix}"
    assert (
        read(column + r" = \begin{pmatrix} 0 \\ 0 \end{pmatrix}", context).term is read(column + " = 0", context).term
    )


def test_defining_a_used_name_again_replaces_the_equation():
    context = read_context(["let a, w: real", "define f(w) = w^2", "define w = a", "define w = 2 a"])
    assert context.assumptions == (read("w = 2 a", context).term,)


def test_comments_are_passed_over():
    plain = ["let a_k: real for k in 1..2", r"assume a_1 < 5 \%"]
    assert read_context(["% sizes", "# too", plain[0] + "  % line 4", plain[1]]) == read_context(plain)
