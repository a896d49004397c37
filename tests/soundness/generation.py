r"""Claims made from laws that hold only under conditions, with random terms in their holes and random kinds.

A hole is a letter in angle brackets: a to d are scalars, k and m whole numbers, u to w vectors, M to P square matrices,
X and Y any matrices, and r, s the terms of a sum. One letter is one term throughout a claim.
"""

import re

from tests.soundness import operator_laws
from tests.soundness.corpus import case

LAWS = r"""
<a> \ge 0 ; <a> > 0 ; <a> \ne 0 ; <a> \le <b> ; <M> \succeq 0 ; <M> \succ 0 ; <M>^T = <M> ; <u> \ne 0 ; <M> \ne 0
\sqrt{<a>^2} = <a> ; \sqrt{<a> <b>} = \sqrt{<a>} \sqrt{<b>} ; \lvert <a> \rvert = <a>
\sqrt{<a>^2 <b>} = <a> \sqrt{<b>}
\lvert <a> <b> \rvert = <a> \lvert <b> \rvert ; \sqrt{\frac{<a>}{<b>^2}} = \frac{\sqrt{<a>}}{<b>}
\lvert <a> + <b> \rvert = \lvert <a> \rvert + \lvert <b> \rvert ; \lVert <a> <u> \rVert = <a> \lVert <u> \rVert
\log(<a> <b>) = \log(<a>) + \log(<b>) ; \log(<a>^2) = 2 \log(<a>) ; \exp(\log(<a>)) = <a> ; \log(<a>) \le <a> - 1
\log(<a>) < <a> - 1 ; \exp(<a>) > 1 + <a> ; \log(<a>) \ge 0 ; \exp(<a>) \ge 1 ; \log(<a>^{<b>}) = <b> \log(<a>)
(<a>^{<b>})^{<c>} = <a>^{<b> <c>} ; (<a>^2)^{<b>} = <a>^{2 <b>} ; (<a> <b>)^{<c>} = <a>^{<c>} <b>^{<c>}
<a>^{<k>} \ge 0 ; <a>^{<k>} \ne 0 ; <a>^{<k> + <m>} = <a>^{<k>} <a>^{<m>} ; 0^{<k>} = 0 ; <a>^{<k>} = <a> <a>^{<k> - 1}
(-1)^{<k>} = 1 ; (-1)^{2 <k>} = 1 ; <k> \ge 1 ; <k>^2 \ge <k> ; <a>^2 \ge <a> ; <k> > 0 \implies <k> \ge 1
<a> > 0 \implies <a> \ge 1 ; <a> <c> = <b> <c> \implies <a> = <b> ; <a> \le <b> \implies <a> <c> \le <b> <c>
<a> < <b> \iff <a> <c> < <b> <c> ; <a> \le <b> \implies <a>^2 \le <b>^2 ; <a>^2 = <b>^2 \iff <a> = <b>
<a> < <b> \iff \frac{1}{<b>} < \frac{1}{<a>} ; <a> + \frac{1}{<a>} \ge 2 ; <a> + <b> \ge 2 \sqrt{<a> <b>}
<a>^2 + <b>^2 > <a> <b> ; <a> <b> > 0 \implies <a> > 0 ; <a> <u> = 0 \implies <u> = 0 ; <a> <b> = 0 \implies <a> = 0
<a> < <b> \iff \log(<a>) < \log(<b>) ; <a> \ne <b> \implies \lvert <a> \rvert \ne \lvert <b> \rvert
<a> <u> \propto <u> ; <a> <b> \propto_x <b> ; <M> <u> \propto <u> ; \exp(<a> + <b>) \propto_x \exp(<a>)
<a> \propto <b>
<M> <N> = <N> <M> ; (<M> <N>)^{-1} = <N>^{-1} <M>^{-1} ; (<M>^2)^{1/2} = <M> ; (<M>^{1/2})^2 = <M>
(<a> <M>)^{1/2} = \sqrt{<a>} <M>^{1/2} ; (<M> <N> <M>^T)^{1/2} = <M> <N>^{1/2} <M>^T ; <M>^{1/2} <N> = <N> <M>^{1/2}
(<M> <N>)^{<k>} = <M>^{<k>} <N>^{<k>} ; <M>^{<k>} \succeq 0 ; \det(<M>^{<k>}) = \det(<M>)^{<k>}
\det(<M>) \ge 0 ; \det(<M>) > 0 ; \det(<M>) \ne 0 ; \det(<M>) = 1 ; \det(<M>) = 0 ; \det(<a> <M>) = <a>^p \det(<M>)
\det(<X>^T <X>) = \det(<X> <X>^T) ; \det(I + <X> <Y>^T) = \det(I + <Y>^T <X>) ; \det(<X>^T <M> <X>) > 0
\det(<M> + <N>) \ge \det(<M>) ; \log \det(<M>) \le \operatorname{tr}(<M>) - p ; \operatorname{tr}(<M> <N>) \ge 0
\operatorname{tr}(<M>^2) \ge 0 ; \operatorname{tr}(<M>) > 0 ; \operatorname{tr}(<M>) = 0 \implies <M> = 0
\operatorname{tr}(<M> <N> <P>) = \operatorname{tr}(<N> <M> <P>) ; \operatorname{tr}(<M>^2) \le \operatorname{tr}(<M>)^2
<u>^T <M> <u> \ge 0 ; <u> \ne 0 \implies <u>^T <M> <u> > 0 ; <u>^T <M> <u> = 0 \implies <M> <u> = 0
<M> <u> = 0 \implies <u> = 0 ; <X>^T <u> = 0 \implies <u> = 0 ; <M> <N> = 0 \implies <N> = 0
<M>^2 = 0 \implies <M> = 0
<M> <N> = I \implies <N> <M> = I ; <X>^T <X> = I \implies <X> <X>^T = I ; <M>^2 = <N>^2 \implies <M> = <N>
(<u>^T <M> <v>)^2 \le (<u>^T <M> <u>) (<v>^T <M> <v>) ; (<u>^T <v>)^2 \le (<u>^T <M> <u>) (<v>^T <M>^{-1} <v>)
<X>^T <M> <X> \succeq 0 ; <X>^T <M> <X> \succ 0 ; <M> + <N> \succ 0 ; <M> <N> <M> \succeq 0 ; <M> <N> \succeq 0
<M> \succeq <N> \implies <N>^{-1} \succeq <M>^{-1} ; <M> \succeq <N> \implies \det(<M>) \ge \det(<N>)
<M> \succeq <N> \implies <M>^2 \succeq <N>^2 ; <M> + <M>^{-1} \succeq 2 I ; <M> \succeq 0 \iff <N>^T <M> <N> \succeq 0
<X> (<X>^T <M> <X>)^{-1} <X>^T = <M>^{-1} ; <X> (<X>^T <X>)^{-1} <X>^T \preceq I ; <M> \succeq 0 \implies <M> \succ 0
(<M> + <u> <v>^T)^{-1} <u> = \frac{<M>^{-1} <u>}{1 + <v>^T <M>^{-1} <u>} ; <M> <u> = <a> <u> \implies <a> \ge 0
\det\left(\begin{pmatrix} <M> & <N> \\ <N> & <P> \end{pmatrix}\right) = \det(<M> <P> - <N> <N>)
\begin{pmatrix} <M> & <u> \\ <u>^T & <a> \end{pmatrix} \succeq 0 \iff <a> \ge <u>^T <M>^{-1} <u>
\sum_{g=1}^G <r> > 0 ; \sum_{g=2}^G <r> > 0 ; \sum_{g=1}^G <r> \ge 0 ; \sum_{g=1}^G <r> \ge t_k ; \prod_{g=1}^G <r> > 0
\sum_{g=2}^G \sqrt{<r> <a>} > 0 ; \sum_{g=2}^G <r>^G (<r> (G - 1))^{-G} (G - 1)^{G - 1} = 1
\sum_{g=2}^G \log(-<r>) \ne 0
\sum_{g=2}^G \frac{<r>}{<r> (G - 1)} = 1 ; \sum_{g=2}^G \frac{<r>}{\sum_{g=2}^G <r>} = 1
\prod_{g=2}^G (<r> <a>)^{<b>} > 0
\sum_{g=3}^G <a> = (G - 2) <a> ; \sum_{g=2}^G <a> = (G - 1) <a> ; \sum_{g=1}^{G - 2} <a> = (G - 2) <a>
\sum_{g=1}^G <r> <s> = \sum_{g=1}^G <r> \cdot \sum_{g=1}^G <s> ; \sum_{g=1}^G <r> = 0 \implies t_k = 0
\sum_{g=1}^G <r> = \sum_{g=1}^{G - 1} <r> + t_G ; t_k > 0 \implies \sum_{g=1}^G t_g > 0 ; t_1 = 0 \implies t_k = 0
\log \prod_{g=1}^G <r> = \sum_{g=1}^G \log(<r>) ; \prod_{g=3}^G <a> = <a>^{G - 2} ; \sum_{g=1}^G \frac{t_k}{<r>} \ge 0
(\sum_{g=1}^G <r> <s>)^2 \le (\sum_{g=1}^G <r>) (\sum_{g=1}^G <r> <s>^2) ; \sum_{g=1}^G <r> z_g z_g^T \succeq 0
\sum_{g=1}^G <r> z_g z_g^T \succ 0 ; \sum_{g=1}^G \sum_{h=1}^g t_g t_h = \sum_{h=1}^G \sum_{g=1}^h t_h^2
\frac{<r>}{\sum_{g=1}^G <r>} \le 1 ; <r> <a> \propto_g <r> ; <r> <s> \propto_g <r> ; t_g = t_k
t_2 = t_2 \implies G > 2
\nabla_x x^T <M> x = 2 <M> x ; \nabla_x <u>^T x = <u> ; \nabla_A \operatorname{tr}(A <M>) = <M>^T ; \nabla_x <a> = 0
\nabla_A \log \det(A) = A^{-1} ; \frac{\partial}{\partial a} <a> a = <a> ; \nabla_A <u>^T A <v> = <u> <v>^T
\frac{\partial}{\partial t_k} \sum_{g=1}^G t_g <r> = <r> ; \frac{\partial}{\partial t_k} t_g = 0
\frac{\partial}{\partial t_k} t_g = 1
\frac{\partial}{\partial t_k} \sum_{g=2}^G t_g = 1 ; \frac{\partial}{\partial a} \lvert <a> \rvert \ge 0
\min_x x^T <M> x = 0 ; \min_x (x^T <M> x - 2 <u>^T x) = -<u>^T <M>^{-1} <u> ; \min_a (a - <a>)^2 = 0 ; \min_a <a>^2 = 0
\max_x \frac{(x^T <u>)^2}{x^T <M> x} = <u>^T <M>^{-1} <u> ; \min_x \lVert <M> x - <u> \rVert^2 = 0 ; \max_a -<a> a^2 = 0
\operatorname{E}[<a> f] = <a> \mu ; \operatorname{Var}(<M> f + <u>) = <M> \Sigma <M>^T ; \operatorname{Cov}(f, <u>) = 0
\operatorname{E}[f^T <M> f] = \operatorname{tr}(<M> \Sigma) + \mu^T <M> \mu ; \operatorname{Var}(<u>^T f) > 0
\operatorname{Cov}(f_g, f_k) = 0 ; \operatorname{Cov}(f_g, f_k) = \Sigma
\operatorname{E}[f^T f f_1] = \operatorname{E}[f^T f] \mu
\operatorname{Var}(\sum_{g=1}^G <r> f_g) = \sum_{g=1}^G <r>^2 \Sigma
\operatorname{E}[<a> <b>] = \operatorname{E}[<a>] \operatorname{E}[<b>]
\operatorname{E}[<a>] = 0 \implies <a> = 0 ; <a> > 0 \implies \operatorname{E}[<a>] > 0
<a> = 0 \implies \operatorname{E}[<a>] = 0
""".replace("\n", " ; ").split(" ; ")[1:-1]

ASSUMPTIONS = r"""
<a> > 0 ; <a> \ge 0 ; <a> < 0 ; <a> \ne 0 ; <a> = 0 ; <a> = <b> ; <a> \le <b> ; <u> \ne 0 ; <M> \succeq 0 ; <M> \succ 0
<M> <u> = <a> <u> ; <M>^2 = <M> ; <M>^T = <M> ; <M> <N> = <N> <M> ; <X>^T <X> = I ; <u>^T <u> = 1 ; <r> > 0 ; <r> \ge 0
\sum_{g=1}^G <r> = 1 ; G \ge 2 ; p \ge q ; \det(<M>) \ne 0 ; t_1 > 0 ; t_k^2 = t_k
""".replace("\n", " ; ").split(" ; ")[1:-1]

# For each sort of hole: its simple terms, and then its compound ones.
GRAMMAR = {
    "abcd": (
        "a ; b ; c ; a ; b ; 2 ; -1 ; p ; G - 1",
        r"<a> <b> ; <a> + <b> ; <a> - <b> ; -<a> ; <a>^2 ; <a>^3 ; \frac{<a>}{<b>} ; \sqrt{<a>} ; \exp(<a>) ; \log(<a>)"
        r" ; \lvert <a> \rvert ; <u>^T <v> ; <u>^T <M> <u> ; \operatorname{tr}(<M>) ; \det(<M>) ; \lVert <u> \rVert"
        r" ; \sum_{g=1}^G <r> ; \sum_{g=2}^G <r> ; <a>^{<k>} ; y^T f",
    ),
    "km": ("p ; G ; 2 ; -1 ; p - 1", r"<k> - <m> ; <k> + <m> ; <k> <m> ; \frac{p}{2} ; \sum_{g=2}^G 1 ; a"),
    "uvw": (r"x ; y ; y ; z_k", r"<M> <u> ; <u> - <v> ; <a> <u> ; \mathbf{1}_p ; \sum_{g=1}^G <r> z_g ; f"),
    "MNP": (
        "A ; B ; C ; A ; B ; I_p",
        r"<M> <N> ; <M> + <N> ; <M> - <N> ; <M>^T ; <M>^{-1} ; <M>^2 ; <M>^{1/2} ; <a> <M> ; -<M> ; <u> <u>^T"
        r" ; <u> <v>^T ; <X> <X>^T ; <M> <N> <M>^T ; \sum_{g=1}^G z_g z_g^T",
    ),
    "XY": ("X ; Y", "<M> <X> ; <X> + <Y>"),
    "rs": (
        "t_g ; t_g ; w_g ; n_g",
        r"<r> <s> ; <r> - <s> ; <r>^2 ; <a> <r> ; \exp(<r>) ; \frac{1}{<r>} ; z_g^T <u> ; z_g^T z_g ; g ; n_g - 1",
    ),
}
WITH_OPERATORS = {
    sort: (simple, " ; ".join(filter(None, [compound, operator_laws.COMPOUND.get(sort)])))
    for sort, (simple, compound) in GRAMMAR.items()
}
SQUARE = ["matrix(p, p)", "symmetric(p)", "psd(p)", "spd(p)", "spd(p)", "invertible(p)", "orthogonal(p)", "diagonal(p)"]


def filled(template, rng, depth, holes, grammar=GRAMMAR):
    def term(match):
        letter = match[1]
        if letter not in holes:
            simple, compound = next(options for sort, options in grammar.items() if letter in sort)
            deeper = depth > 0 and rng.random() < 0.45
            holes[letter] = filled(
                rng.choice((compound if deeper else simple).split(" ; ")), rng, depth - 1, {}, grammar
            )
        text = holes[letter]
        return text if re.fullmatch(r"[a-zA-Z]", text) else f"({text})"

    return re.sub(r"<([a-zA-Z])>", term, template)


def random_context(rng):
    def scalar():
        return rng.choice(["real", "positive"])

    return [
        *[f"let {name}: {scalar()}" for name in "abc"],
        *[f"let {name}: {rng.choice(SQUARE)}" for name in "ABC"],
        r"let x, y, \mu: vector(p)",
        "let X, Y: matrix(p, q)",
        f"let t_g: {scalar()} for g in 1..G",
        "let w_g: positive for g in 1..G",
        "let n_g: count for g in 1..G",
        "let z_g: vector(p) for g in 1..G",
        rf"let \Sigma: {rng.choice(['spd', 'psd'])}(p)",
        r"let f: random(\mu, \Sigma)",
        r"let f_g: random(\mu, \Sigma) for g in 1..G",
    ]


def generate(rng, operators=False):
    """A claim, which shares the terms in its holes with its assumptions. Raises NotationError if it is ill formed."""
    holes, depth = {}, rng.choice([0, 1, 1, 2, 2])
    laws = operator_laws.LAWS if operators and rng.random() < 0.85 else LAWS
    claim = filled(rng.choice(laws), rng, depth, holes, WITH_OPERATORS if operators else GRAMMAR)
    related = [item for item in ASSUMPTIONS if any(f"<{letter}>" in item for letter in holes)] or ASSUMPTIONS
    chosen = [rng.choice(rng.choice([related, related, ASSUMPTIONS])) for _ in range(rng.choice([0, 0, 0, 1, 1, 2]))]
    assumptions = [f"assume {filled(item, rng, 0, holes)}" for item in chosen]
    return case(claim, *random_context(rng), *operator_laws.NAMES, *assumptions, name="generated")
