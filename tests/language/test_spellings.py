"""Each spelling reads as the same term as its plainest form."""

import pytest

from symdiscrim.language import OPEN_DOUBTS, Doubt, read, read_context, readings

CONTEXT = read_context(
    [
        r"let A, B: matrix(p, p)",
        r"let S, \Sigma, \hat{\Sigma}, S_W, S_{\text{pool}}: spd(p)",
        r"let x, y, w, \mu, \bar{x}, w^*: vector(p)",
        r"let X: matrix(n, p)",
        r"let a, b, c, \lambda: real",
        r"let \sigma^2: positive",
        r"let \mu_k: vector(p) for k in 1..K",
        r"let \pi_k: positive for k in 1..K",
        r"let u_{ki}: real for k in 1..K, i in 1..n_k",
        r"let v^{(i)}: vector(p) for i in 1..n",
        r"let z: random(\mu, \Sigma)",
        r"define J(w) = w^T S w",
        r"define f(a) = a^3",
        r"define SSE = x^T x",
    ]
)

SAME = [
    (r"\max_{w: \mathbf{1}^T w = 1} J(w) = a", [r"\max_{\mathbf{1}^T w = 1} J(w) = a"]),
    (r"(S x)^T y", [r"S x \cdot y"]),
    (r"x^T y w", [r"x^T y \cdot w"]),
    (r"(x, y)", [r"[x \quad y]", r"[x \; y]"]),
    (r"a (b + c)", [r"[a \; (b + c)]", r"\cancel{a} (b + c)"]),
    (r"S^{-1}", [r"S^{(-1)}"]),
    (r"\sum_{k=1}^K \pi_k", [r"\Sigma_{k=1}^K \pi_k", r"\underset{k}{\sum} \pi_k"]),
    (r"\max_w J(w) = a", [r"\underset{w}{\max}\ J(w) = a", r"\underset{w}{\text{max}} J(w) = a"]),
    (r"-S^T (\nabla_S J(w)) S^T", [r"\frac{\partial J}{\partial S^{-1}}"]),
    (r"\frac{\nabla_a f(a)}{2 a}", [r"\frac{\partial f}{\partial a^2}"]),
    (
        r"x^T y",
        [r"x^\top y", r"x^{\intercal}y", r"x'y", r"x^\prime y", r"x{^T}y", r"x^{\rm T} y", "xᵀy", r"x^{\mathsf T}y"],
    ),
    (r"x^T y", [r"\langle x, y \rangle", r"{\bf x}^t \vec y", "𝐱ᵀ𝐲", r"x^\textsf{T} y", r"x^{\!\top\!}y", r"x^{'} y"]),
    (
        r"\Sigma^{-1} \mu_1",
        ["Σ⁻¹μ₁", r"{\bm\Sigma}^{-1}{\bm\mu}_1", r"\mathbf{\Sigma^{-1}} \mu_{1}", r"\Sigma^-1 \mu_1"],
    ),
    (
        r"\hat{\Sigma} \bar{x}",
        ["Σ̂ x̄", r"\hat{\boldsymbol\Sigma} \overline{\mathbf x}", r"\mathbf{\hat\Sigma}\bar\mathbf{x}"],
    ),
    (r"A^{-T}", [r"(A^{-1})^T", r"A^{-\top}", r"{A^{-1}}'", r"A^{-1^T}", r"A^{-\mathrm{T}}"]),
    (r"(w^*)^T", [r"w^{*T}", r"{w^*}^T", r"w^{\ast\top}", r"{w^\star}'"]),
    (r"(v^{(i)})^T", [r"v^{(i)T}", r"{v^{(i)}}^\top", r"v^{(i)^T}"]),
    (r"\mu_k^T", [r"\mu^T_k", r"{\mu_k}^T", r"\mu_k'", r"\mu'_k", r"{\mu}^{T}_{k}"]),
    (r"S_{\text{pool}}", [r"S_{pool}", r"S_\mathrm{pool}", r"\mathbf{S}_{\rm pool}"]),
    (r"SSE", [r"\text{SSE}", r"\mathrm{SSE}", r"\operatorname{SSE}"]),
    (r"\frac{1}{2} a", ["½a", r"\tfrac12a", r"1/2\,a", r"{1 \over 2} a", r"\frac 1 2 \times a", r"\frac12 * a"]),
    (r"\frac{a}{x^T S x}", [r"a / x^T S x", r"a/(x^TSx)"]),
    (r"\det(S)", ["|S|", r"\left|S\right|", r"\det S", r"\det{S}", r"det(S)", r"\mid S \mid", r"\big|S\big|"]),
    (
        r"\log(\det(S))",
        [r"\ln|S|", r"\log\det S", r"\operatorname{logdet}(S)", r"log |S|", r"\log{|S|}", r"\log_e |S|"],
    ),
    (r"\operatorname{tr}(A B)", [r"\tr AB", r"tr(AB)", r"Trace\{AB\}", r"\text{Tr}\left[AB\right]", r"{\rm tr}(AB)"]),
    (r"\operatorname{tr}((x - y) (x - y)^T)", [r"\operatorname{tr} (x-y)(x-y)^T"]),
    (r"\lVert x \rVert^2", [r"||x||^2", r"\|x\|^2_2", r"\norm{x}^2", "‖x‖²", r"\left|\left|x\right|\right|_2^2"]),
    (r"\lvert \lvert a \rvert - \lvert b \rvert \rvert", ["||a| - |b||", r"\big||a| - |b|\big|"]),
    (r"\exp(a)", ["e^a", r"\mathrm{e}^{a}", r"\exp a", r"exp(a)", r"\exp\{a\}"]),
    (r"\log(a)^2", [r"\log^2 a", r"(\log a)^2"]),
    (r"\log(a) - b", [r"\log a - b"]),
    (r"\log(a) \log(b)", [r"\log a \log b", r"\log a \cdot \log b"]),
    (r"\log(2 \pi)", [r"\log 2\pi", "ln(2π)"]),
    (r"\sqrt{a}", ["√a", "√(a)", r"a^{1/2}", r"a^\frac12", r"\sqrt a"]),
    (r"\sum_{k=1}^{K} \pi_k", [r"\sum_k \pi_k", r"\sum \pi_k", r"\sum^K_{k=1}\pi_k", r"\sum_k^K \pi_k", "∑ₖ πₖ"]),
    (r"\sum_{k=1}^{K} \pi_k", [r"\sum_{1 \le k \le K} \pi_k", r"\sum_{k=1,\ldots,K} \pi_k"]),
    (r"\sum_{i=1}^{K} \pi_i", [r"\pi_1 + \dots + \pi_K", r"\pi_1 + \pi_2 + ... + \pi_K"]),
    (r"\prod_{i=1}^{K} \pi_i", [r"\pi_1 \pi_2 \cdots \pi_K", r"\pi_1 \times \cdots \times \pi_K"]),
    (r"\sum_{k=1}^K \sum_{i=1}^{n_k} u_{k,i}", [r"\sum_{k,i} u_{ki}", r"\sum \sum u_{ki}", r"\sum_k \sum_i u_{ki}"]),
    (
        r"\pi_j + (\sum_{k=1}^K \pi_k - \pi_j)",
        [r"\pi_j + \sum_{k \ne j} \pi_k", r"\pi_j + \sum_{k=1, k \neq j}^K \pi_k"],
    ),
    (r"\sum_{j=1}^K \sum_{k=1}^{j-1} \pi_k \pi_j", [r"\sum_{k<j} \pi_k \pi_j"]),
    (
        r"\nabla_w J(w)",
        [r"\frac{\partial J}{\partial w}", r"\pdv{J(w)}{w}", r"\nabla J(w)", r"J'(w)", r"\frac{dJ}{dw}"],
    ),
    (
        r"\nabla_w J(w)",
        [r"\partial J(w) / \partial w", r"\frac{\mathrm{d}}{\mathrm{d}w} J(w)", "∂J/∂w", r"\partial_w J"],
    ),
    (
        r"\left. \nabla_w J(w) \right|_{w = x}",
        [r"J'(x)", r"\nabla_w J(x)", r"\frac{\partial J}{\partial w}\Big|_{w=x}"],
    ),
    (r"\nabla_a \nabla_a f(a)", [r"\frac{\partial^2 f}{\partial a^2}"]),
    (r"\operatorname{E}[z]", [r"E[z]", r"\mathbb{E}(z)", r"\mathbb{E} z", r"\mathrm{E}\{z\}", "𝔼[z]"]),
    (r"\operatorname{Var}(z)", [r"Var(z)", r"\mathrm{cov}[z]", r"\operatorname{Cov}(z, z)", r"\mathbb{V}[z]"]),
    (
        r"\mathcal{N}(x \mid \mu, S)",
        [r"{\cal N}(x | \mu, S)", r"N(x; \mu, S)", r"\mathcal N\left(x \middle| \mu, S\right)"],
    ),
    (r"A + I_p", [r"A + I", r"A + \mathbf{I}", r"A + I_{p \times p}", r"A + \mathbb{I}"]),
    (r"X^T \mathbf{1}_n", [r"X^T \mathbf{1}", r"X^T 1_n", r"X^T \mathbb{1}", r"X^T \vec{1}", "Xᵀ𝟏"]),
    (r"S (x^T y) w", [r"S x^T y w"]),
    (r"\begin{pmatrix} a & b \end{pmatrix}", [r"(a, b)", r"\left[\begin{array}{cc} a & b \\ \end{array}\right]"]),
    (r"10000 a", [r"10\,000 a", r"10{,}000 a"]),
    (r"a \le b", [r"a \leq b.", "a ≤ b", "a <= b", r"$a \leqslant b$", r"a \le b \quad \text{(by convexity)}"]),
    (r"a = b", [r"a = b \eqno(3)", "a = b % so", r"a \overset{(1)}{=} b", r"a {=} b", r"a = \cdots = b", r"a := b。"]),
    (r"a = b", [r"\begin{eqnarray} a &=& b \\ \end{eqnarray}", r"a = b \quad \forall a, b", r"\color{red}{a} = b"]),
    (
        r"a = b",
        [r"\begin{align*} a &= b && \text{by symmetry} \end{align*}", r"a = \\ = b", r"a = b \text{ for all } a"],
    ),
    (r"\pi_k > 0", [r"\pi_k > 0, \quad k = 1, \ldots, K", r"\pi_k > 0 \quad \text{for } k = 1, 2, \dots, K"]),
    (r"a = b \land b < c", [r"a = b, b < c", r"a = b \quad b < c", r"a &= b \\ b &< c", r"a = b \text{ and } b < c"]),
    (r"a = b \land -b = c", [r"a &= b \\ -b &= c"]),
    (r"a = b - c + a", [r"a &= b \\ &\quad {}- c \\ &+& a"]),
    (r"a > 0 \implies b > 0", [r"b > 0 \Leftarrow a > 0", "(a > 0) ⇒ (b > 0)"]),
    (
        r"\max_{w: w^T w = 1} J(w) = a",
        [r"\max_{w^T w = 1} J(w) = a", r"a = \max\limits_{w \in \mathbb{R}^p, w^T w = 1} J(w)"],
    ),
    (r"a \approx 4.3e-10", [r"a \approx 4.3 \times 10^{-10}"]),
    (r"a \approx 9.5\%", ["a ≈ 9.5%", r"a \approx 9.5\,\%"]),
]


@pytest.mark.parametrize(("plain", "spelling"), [(plain, item) for plain, others in SAME for item in others])
def test_a_spelling_reads_like_its_plain_form(plain, spelling):
    assert read(spelling, CONTEXT).term is read(plain, CONTEXT).term


@pytest.mark.parametrize(
    ("text", "usual", "other", "doubt"),
    [
        (r"\log a b", r"\log(a b)", r"\log(a) b", Doubt.FUNCTION_SCOPE),
        (r"\log a / b", r"\log(a) / b", r"\log(a / b)", Doubt.FUNCTION_SCOPE),
        (r"E(z - x)^T (z - x)", r"E[z - x]^T (z - x)", r"E[(z - x)^T (z - x)]", Doubt.FUNCTION_SCOPE),
        (r"\log(2 \pi)^p", r"(\log(2 \pi))^p", r"\log((2 \pi)^p)", Doubt.FUNCTION_SCOPE),
        (r"\log(a)^2", r"(\log(a))^2", r"\log(a^2)", Doubt.FUNCTION_POWER),
        (r"\sum_k \pi_k + n_k", r"(\sum_k \pi_k) + n_k", r"\sum_k (\pi_k + n_k)", Doubt.SUM_SCOPE),
        (r"a / b c", r"(a / b) c", r"a / (b c)", Doubt.SLASH),
        (r"\nabla_w J(w)", r"\nabla_w J(w)", r"(\nabla_w J(w))^T", Doubt.ROW_GRADIENT),
    ],
)
def test_an_ambiguous_spelling_has_both_readings(text, usual, other, doubt):
    found = readings(text, CONTEXT)
    assert [item.term for item in found] == [read(usual, CONTEXT).term, read(other, CONTEXT).term]
    assert found[1].notes == (doubt.value,)
    assert len(readings(text, CONTEXT, OPEN_DOUBTS)) == 1 + (doubt in OPEN_DOUBTS)


def test_a_sum_is_not_extended_when_its_index_is_free_on_the_other_side():
    assert len(readings(r"\sum_k \pi_k - \pi_k = 1 - \pi_k", CONTEXT)) == 1


def test_a_declared_scalar_t_is_an_exponent_except_on_a_vector():
    context = read_context(["let t, a: positive", "let x: vector(p)"])
    assert read("x^t x", context).term is read("x^T x", context).term
    assert read("a^t", context).term.args[1] is read("t", context).term


def test_links_have_the_places_of_their_signs_and_sides():
    text = r"a + b = c \le \lambda"
    places = [[text[slice(*span)] for span in link[1:]] for link in read(text, CONTEXT).links]
    assert places == [["=", "a + b", "c"], [r"\le", "c", r"\lambda"]]
