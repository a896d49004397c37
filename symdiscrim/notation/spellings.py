"""Tables of the ways in which one thing is typed."""

import re

from ..terms import Op


def _commands(names: str) -> frozenset[str]:
    return frozenset("\\" + name for name in names.split())


def _each_means(groups: dict[str, str]) -> dict[str, str]:
    return {spelling: meaning for meaning, spellings in groups.items() for spelling in spellings.split()}


GREEK = _commands(
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon phi chi psi "
    "omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega ell varepsilon vartheta varphi varrho varsigma "
    "varpi varkappa"
)

SYNONYMS = _each_means(
    {
        "=": r"\coloneqq \triangleq \equiv \doteq \eqqcolon ≔ ≜ ≡",
        r"\le": r"\leq \leqslant \leqq ≤ ⩽ ≦",
        r"\ge": r"\geq \geqslant \geqq ≥ ⩾ ≧",
        r"\ne": r"\neq ≠",
        "<": r"\lt",
        ">": r"\gt",
        r"\succeq": r"\succcurlyeq ⪰ ≽",
        r"\preceq": r"\preccurlyeq ⪯ ≼",
        r"\succ": "≻",
        r"\prec": "≺",
        r"\approx": r"\simeq \approxeq \fallingdotseq ≈ ≃ ≒",
        r"\propto": r"\varpropto ∝",
        r"\implies": r"\Rightarrow \Longrightarrow ⇒ ⟹",
        r"\impliedby": r"\Leftarrow \Longleftarrow ⇐ ⟸",
        r"\iff": r"\Leftrightarrow \Longleftrightarrow ⇔ ⟺",
        r"\land": r"\wedge ∧",
        r"\lor": r"\vee ∨",
        r"\neg": r"\lnot ¬",
        r"\forall": "∀",
        r"\in": "∈",
        r"\sim": "∼",
        r"\infty": "∞",
        "-": "− – ‐ ‑",
        "/": r"\div ÷ ∕ ⁄",
        r"\cdot": r"\cdotp \centerdot \bullet · ⋅ ∙ •",
        r"\times": "×",
        "*": r"\ast \star ∗ ⋆",
        "'": r"\prime ′ ’",
        r"\top": r"\intercal ⊤ ⊺",
        r"\cdots": r"\ldots \dots \dotsb \dotsc \dotsm … ⋯",
        r"\frac": r"\dfrac \tfrac \cfrac \nicefrac \sfrac",
        r"\sum": "∑",
        r"\prod": "∏",
        r"\sqrt": "√",
        r"\partial": "∂",
        r"\nabla": r"\grad ∇",
        r"\ell": "ℓ",
        r"\log": r"\ln",
        r"\hat": r"\widehat",
        r"\bar": r"\overline \widebar",
        r"\tilde": r"\widetilde",
        r"\{": r"\lbrace",
        r"\}": r"\rbrace",
        "[": r"\lbrack",
        "]": r"\rbrack",
        "(": r"\lparen",
        ")": r"\rparen",
        r"\langle": "⟨",
        r"\rangle": "⟩",
        "|": r"\vert ∣",
        r"\|": r"\Vert \parallel ‖ ∥",
        ":": r"\colon",
        ".": "。",
        r"\%": "%",
        r"\\": r"\cr \newline",
        r"\quad": r"\qquad",
        r"\Sigma": r"\varSigma",
        r"\Lambda": r"\varLambda",
        r"\Delta": r"\varDelta ∆",
    }
)

ACCENTS = _commands("hat bar tilde check dot ddot breve underline")
COMBINING = {"\u0302": r"\hat", "\u0304": r"\bar", "\u0305": r"\bar", "\u0303": r"\tilde", "\u0307": r"\dot"}
BOLD = _commands("mathbf boldsymbol bm vec pmb textbf bold mathbfit symbf symbfit vb overrightarrow Vec")
UPRIGHT = _commands(
    "text textrm textit textsf texttt textsc textup textnormal mathrm mathsf mathit mathtt mathnormal mbox hbox "
    "operatorname"
)
ALPHABETS = _each_means(
    {r"\mathcal": r"\mathcal \mathscr", r"\mathbb": r"\mathbb \mathbbm \mathds \Bbb", r"\mathfrak": r"\mathfrak"}
)
SWITCHES = {r"\bf": r"\mathbf", r"\rm": r"\mathrm", r"\sf": r"\mathsf", r"\it": r"\mathit", r"\cal": r"\mathcal"}

IN_NAMES = (
    GREEK
    | ACCENTS
    | BOLD
    | UPRIGHT
    | {*ALPHABETS, *SWITCHES}
    | _commands("widehat widetilde overline prime ast star dagger top perp cdot bullet infty max min neg setminus")
)

SIZERS = _commands("left right middle mleft mright") | {
    f"\\{size}{side}" for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r", "m")
}
SILENT = {"~", "$", "\\", "\\ ", "\\,", "\\;", "\\:", "\\!", "\\>", "\\[", "\\]", "\\(", "\\)"} | _commands(
    "limits nolimits displaystyle textstyle scriptstyle nonumber notag thinspace medspace thickspace enspace space "
    "negthinspace allowbreak hfill hline strut mathstrut small large Large footnotesize normalsize qedhere qed "
    "therefore blacksquare square mathop mathbin mathrel mathord boldmath displaybreak relax"
)
SILENT_WITH_ARGUMENT = _commands("tag label phantom hphantom vphantom hspace vspace mspace color intertext")
KEEP_ARGUMENT = _commands("boxed cancel bcancel xcancel lefteqn ensuremath smash mathclap shoveleft shoveright fbox")
KEEP_SECOND_ARGUMENT = _commands("overset underset stackrel textcolor colorbox")
CAPTIONED = _commands("underbrace overbrace underbracket overbracket")
WRAPPERS = {r"\norm": (r"\lVert", r"\rVert"), r"\abs": (r"\lvert", r"\rvert")}

MATRICES = frozenset(["pmatrix", "bmatrix", "Bmatrix", "matrix", "smallmatrix", "psmallmatrix", "vmatrix", "array"])
DISPLAYS = re.compile(r"align(ed)?(at)?|flalign|eqnarray|equation|gather(ed)?|split|multlined?|(display)?math")

BRACKETS = {
    "(": ")",
    "[": "]",
    "{": "}",
    r"\{": r"\}",
    r"\lvert": r"\rvert",
    r"\lVert": r"\rVert",
    r"\langle": r"\rangle",
    r"\begin": r"\end",
}
CLOSERS = frozenset(BRACKETS.values())

RELATIONS = {
    "=": Op.EQ,
    r"\ne": Op.NE,
    r"\le": Op.LE,
    "<": Op.LT,
    r"\ge": Op.GE,
    ">": Op.GT,
    r"\succeq": Op.SUCCEQ,
    r"\succ": Op.SUCC,
    r"\preceq": Op.PRECEQ,
    r"\prec": Op.PREC,
    r"\propto": Op.PROPTO,
    r"\approx": Op.APPROX,
}
ARROWS = {r"\implies": Op.IMPLIES, r"\impliedby": Op.IMPLIES, r"\iff": Op.IFF}
TIMES = frozenset([r"\cdot", r"\times", "*"])
SEPARATORS = frozenset([",", ";", r"\land", r"\lor"])
INFIXES = frozenset(["+", "-", "/", r"\over", *TIMES, *RELATIONS, *ARROWS, *SEPARATORS])

# An operator may be a command, a word in \operatorname or \text, or bare letters before a bracket.
OPERATOR_WORDS = _each_means(
    {
        r"\tr": "tr Tr trace Trace",
        r"\det": "det Det",
        r"\log": "log ln",
        r"\exp": "exp",
        r"\logdet": "logdet",
        r"\E": "E Ex Exp",
        r"\Var": "Var var",
        r"\Cov": "Cov cov",
        r"\Corr": "Corr corr Cor cor",
        r"\max": "max",
        r"\min": "min",
        r"\land": "and",
        r"\lor": "or",
    }
)
UNSUPPORTED_WORDS = frozenset(
    {"if", "for", "where", "with", "when", "otherwise", "rank", "diag", "vec", "adj", "sign", "sgn", "span", "dim"}
)
FUNCTIONS = _commands("tr det log exp logdet E Var Cov Corr")
