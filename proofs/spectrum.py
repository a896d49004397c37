"""The order and number of the discriminants.

The spectral theorem, applied to the symmetric form of the eigenproblem, gives a full set of real eigenvectors that are
orthonormal in $W$. We take that theorem on trust. It enters only as the stated hypothesis that such a set is at hand.
"""

from symdiscrim.book import Proof, Setting, theorem
from symdiscrim.formulas.canonical import eigenvalue_f, f_ratio

from .eigenproblem import f_at_eigenvector, ratio_at_eigenvector

_FORMS = ("let W: spd(p)", "let B: psd(p)", "let b: vector(p)", r"define R(b) = \frac{b^T B b}{b^T W b}")

EIGENBASIS = (
    "let b_k: vector(p) for k in 1..p",
    r"assume B b_k = \lambda_k W b_k",
    "assume b_k^T W b_k = 1",
    r"assume \sum_{k=1}^p b_k b_k^T = W^{-1}",
)
BASIS = Setting([*_FORMS, r"let \lambda_k: real for k in 1..p", *EIGENBASIS], example={"b": "m_1"})

DISCRIMINANTS = Setting(["let W: spd(p)", "let V: matrix(p, s)", "assume V^T W V = I"])


@theorem(r"b^T W b = \sum_{k=1}^p (b_k^T W b)^2", BASIS, title="Scatter within, in the eigenvectors")
def within_in_basis(proof: Proof) -> None:
    """The numbers $b_k^T W b$ are the coordinates of a direction. Its scatter within is their sum of squares."""
    proof.start("b^T W b")
    proof.step("= b^T W W^{-1} W b", by="insert an inverse")
    proof.step(r"= b^T W \left(\sum_{k=1}^p b_k b_k^T\right) W b", by="hypothesis")
    proof.step(r"= \sum_{k=1}^p (b_k^T W b)^2", by="multiply out")


@theorem(r"b^T B b = \sum_{k=1}^p \lambda_k (b_k^T W b)^2", BASIS, title="Scatter between, in the eigenvectors")
def between_in_basis(proof: Proof) -> None:
    """The scatter between groups weights the same squares by the eigenvalues."""
    proof.start("b^T B b")
    proof.step(r"= b^T B \left(\sum_{k=1}^p b_k b_k^T\right) W b", by="insert an inverse, as before")
    proof.step(r"= \sum_{k=1}^p (b^T B b_k)(b_k^T W b)", by="multiply out")
    proof.step(r"= \sum_{k=1}^p \lambda_k (b_k^T W b)^2", by="hypothesis")


@theorem(
    r"\max_b R(b) = \lambda_1",
    BASIS,
    assume=[r"\lambda_k \le \lambda_1"],
    title="The largest eigenvalue is the maximum",
)
def largest_eigenvalue(proof: Proof) -> None:
    """No direction separates the groups better than the first discriminant."""
    proof.say("Write both scatters in the eigenvectors:")
    proof.start(r"\lambda_1 b^T W b - b^T B b")
    proof.step(r"= \sum_{k=1}^p (\lambda_1 - \lambda_k)(b_k^T W b)^2", by=[within_in_basis, between_in_basis])
    proof.step(r"\ge 0", by="no term is negative")
    proof.say("The first eigenvector reaches the bound:")
    proof.attained_at(b="b_1")
    proof.step(r"= \lambda_1", by=ratio_at_eigenvector)


@theorem(
    r"\max_b F(b) = \hat{F}(\lambda_1)",
    BASIS,
    about=[f_ratio, eigenvalue_f],
    assume=[r"\lambda_k \le \lambda_1", "n > G", "G > 1"],
    title="The largest F",
)
def largest_f(proof: Proof) -> None:
    """The first discriminant is the score whose analysis of variance is the most significant."""
    proof.start(r"\hat{F}(\lambda_1) - F(b)")
    proof.step(r"= \frac{n - G}{G - 1} \frac{\lambda_1 b^T W b - b^T B b}{b^T W b}", by=[eigenvalue_f, f_ratio])
    proof.step(
        r"= \frac{n - G}{G - 1} \frac{\sum_{k=1}^p (\lambda_1 - \lambda_k)(b_k^T W b)^2}{b^T W b}",
        by=[within_in_basis, between_in_basis],
    )
    proof.step(r"\ge 0", by="no term is negative")
    proof.attained_at(b="b_1")
    proof.step(r"= \hat{F}(\lambda_1)", by=f_at_eigenvector)


@theorem(
    r"\max_b R(b) = \mu_1",
    Setting(
        [
            *_FORMS,
            "let A: matrix(p, r)",
            "let v_k: vector(p) for k in 1..s",
            r"let \mu_k: real for k in 1..s",
            r"assume B v_k = \mu_k W v_k",
            "assume v_k^T W v_k = 1",
            "assume A^T W v_k = 0",
            r"assume A A^T + \sum_{k=1}^s v_k v_k^T = W^{-1}",
            r"assume \mu_k \le \mu_1",
            "assume A^T W b = 0",
        ],
        example={"s": "p - 1", "A": "b_1", "v_k": "b_{k+1}", r"\mu_k": r"\lambda_{k+1}", "b": "b_2 + b_p"},
    ),
    title="Each later eigenvalue is a maximum too",
)
def later_eigenvalues(proof: Proof) -> None:
    """Let the columns of $A$ be the discriminants found so far, and the $v_k$ the remaining eigenvectors.

    Among scores that are uncorrelated with the earlier ones, the best belongs to the largest eigenvalue that remains.
    """
    proof.say("Such a direction has no part along the earlier discriminants:")
    proof.start("b")
    proof.step(r"= \left(A A^T + \sum_{k=1}^s v_k v_k^T\right) W b", by="hypothesis")
    proof.step(r"= \sum_{k=1}^s (v_k^T W b) v_k", by="it is uncorrelated with them")
    proof.say("So only the remaining eigenvalues enter its ratio:")
    proof.start(r"\mu_1 b^T W b - b^T B b")
    proof.step(r"= \sum_{k=1}^s (v_k^T W b)(\mu_1 b^T W v_k - b^T B v_k)", by="the line above")
    proof.step(r"= \sum_{k=1}^s (\mu_1 - \mu_k)(v_k^T W b)^2", by="hypothesis")
    proof.step(r"\ge 0", by="no term is negative")
    proof.say("The next eigenvector is allowed, and reaches the bound:")
    proof.attained_at(b="v_1")
    proof.step(r"= \mu_1", by=ratio_at_eigenvector)


@theorem(r"s \le p", DISCRIMINANTS, title="No more discriminants than variables")
def discriminants_and_variables(proof: Proof) -> None:
    """Let the $s$ columns of $V$ give uncorrelated scores of unit scatter. They cannot outnumber the variables."""
    proof.say("Count dimensions by the trace of the projection on what the columns leave.")
    proof.define("P = I_p - V V^T W")
    proof.start("p - s")
    proof.step(r"= \operatorname{tr}(I_p) - \operatorname{tr}(V^T W V)", by="hypothesis")
    proof.step(r"= \operatorname{tr}(P)", by="a trace is cyclic")
    proof.step(r"= \operatorname{tr}(P^T W P W^{-1})", by="it is a projection")
    proof.step(r"\ge 0", by="a squared length")


@theorem(
    r"s \le G - 1",
    Setting(
        [
            "let H: matrix(p, G)",
            "let w: vector(G)",
            "let V: matrix(p, s)",
            "let D: spd(s)",
            "define B = H H^T",
            "assume w^T w = 1",
            "assume H w = 0",
            "assume V^T B V = D",
        ],
        example={"D": "V^T B V"},
    ),
    title="Fewer discriminants than groups",
)
def number_of_discriminants(proof: Proof) -> None:
    r"""Write $B$ as $H H^T$, where $H$ has the columns $\sqrt{n_g} (m_g - \bar{x})$.

    The unit vector $w$ with the entries $\sqrt{n_g / n}$ sends them to zero, because the means balance. Let the columns
    of $V$ be $s$ discriminants, and let $D$ hold their positive eigenvalues. With the last theorem, $s$ is at most the
    smaller of $G - 1$ and $p$.
    """
    proof.say("Count dimensions again, now among the groups.")
    proof.define("U = H^T V", "P = I_G - w w^T - U D^{-1} U^T")
    proof.start("G - 1 - s")
    proof.step(r"= \operatorname{tr}(I_G) - w^T w - \operatorname{tr}(D^{-1} U^T U)", by="hypotheses")
    proof.step(r"= \operatorname{tr}(P)", by="a trace is cyclic")
    proof.step(r"= \operatorname{tr}(P^T P)", by="it is a projection")
    proof.step(r"\ge 0", by="a squared length")
