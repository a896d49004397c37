"""Tables of the ways in which one thing is typed."""

import re

from ..operators import OPERATORS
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
        ":=": r"\coloneqq \coloneq \triangleq \doteq \defeq ≔ ≜",
        "=:": r"\eqqcolon",
        r"\equiv": "≡",
        r"\to": r"\rightarrow \longrightarrow \mapsto \longmapsto →",
        r"\gets": r"\leftarrow \longleftarrow ←",
        r"\gtrless": r"\lessgtr \gtreqless",
        r"\exists": "∃",
        r"\int": r"\iint \iiint \oint ∫",
        r"\otimes": "⊗",
        r"\odot": "⊙",
        r"\circ": "∘",
        r"\dagger": "†",
        ",": "， 、",
        ";": "；",
        r"\le": r"\leq \leqslant \leqq ≤ ⩽ ≦",
        r"\ge": r"\geq \geqslant \geqq ≥ ⩾ ≧",
        r"\ne": r"\neq ≠",
        "<": r"\lt",
        ">": r"\gt",
        r"\succeq": r"\succcurlyeq ⪰ ≽",
        r"\preceq": r"\preccurlyeq ⪯ ≼",
        r"\succ": "≻",
        r"\prec": "≺",
        r"\approx": r"\simeq \approxeq \cong \fallingdotseq ≈ ≃ ≒",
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
        r"\cdots": r"\ldots \dots \dotsb \dotsc \dotsm \hdots \vdots \ddots … ⋯ ⋮ ⋱",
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
        r"\quad": r"\qquad \hfill",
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
    "operatorname intertext shortintertext"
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
    "negthinspace allowbreak hline strut mathstrut small large Large footnotesize normalsize qedhere qed "
    "blacksquare square mathop mathbin mathrel mathord boldmath displaybreak relax "
    "pause xspace protect checkmark centering scriptsize tiny huge Huge LARGE bigskip medskip smallskip noindent"
)
SILENT_WITH_ARGUMENT = _commands("tag label phantom hphantom vphantom vspace mspace color eqref ref cline")
KEEP_ARGUMENT = _commands(
    "boxed cancel bcancel xcancel lefteqn ensuremath smash mathclap mathrlap mathllap shoveleft shoveright fbox "
    "MoveEqLeft alert structure emph"
)
OVERLAYS = _commands("uncover visible onslide only action")
KEEP_SECOND_ARGUMENT = _commands("overset underset stackrel textcolor colorbox")
CAPTIONED = _commands("underbrace overbrace underbracket overbracket")
WRAPPERS = {r"\norm": (r"\lVert", r"\rVert"), r"\abs": (r"\lvert", r"\rvert")}

MATRICES = frozenset(["pmatrix", "bmatrix", "Bmatrix", "matrix", "smallmatrix", "psmallmatrix", "vmatrix", "array"])
DISPLAYS = re.compile(
    r"align(ed)?(at)?|flalign|(IEEE)?eqnarray|equation|gather(ed)?|split|multlined?|(display|d)?math|subequations"
)
WITH_COLUMNS = frozenset(["array", "subarray", "alignat", "alignedat", "IEEEeqnarray", "tabular"])

BRACKETS = {
    "(": ")",
    "[": "]",
    "{": "}",
    r"\{": r"\}",
    r"\lvert": r"\rvert",
    r"\lVert": r"\rVert",
    r"\langle": r"\rangle",
    r"\lfloor": r"\rfloor",
    r"\lceil": r"\rceil",
}
CLOSERS = frozenset(BRACKETS.values())

SET_TO = r"\stackrel{!}{=}"
DEFINING = (":=", "=:")
RELATIONS = {
    **dict.fromkeys([*DEFINING, r"\equiv", SET_TO, "="], Op.EQ),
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
SIGNS = frozenset(RELATIONS) | _commands("in notin ni sim to gets subset subseteq supset supseteq ll gg perp gtrless")
ARROWS = {r"\implies": Op.IMPLIES, r"\impliedby": Op.IMPLIES, r"\iff": Op.IFF}
ADDING = frozenset(["+", "-", r"\pm", r"\mp"])
TIMES = frozenset([r"\cdot", r"\times", "*"])
JOINS = TIMES | {"/"} | _commands("otimes oplus odot circ cup cap setminus backslash bmod")
INFIXES = frozenset([*ADDING, *JOINS, r"\over", *SIGNS, *ARROWS, ",", ";", r"\land", r"\lor"])

# An operator may be a command, a word in \operatorname or \text, or bare letters.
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
        r"\max": "max maximize maximise",
        r"\min": "min minimize minimise",
        r"\argmax": "argmax Argmax",
        r"\argmin": "argmin Argmin",
        r"\arg": "arg",
        r"\land": "and",
        r"\lor": "or",
        **{"\\" + item.words[0]: " ".join(item.words) for item in reversed(OPERATORS.values()) if item.words},
        r"\sign": "sign sgn",
    }
)
FUNCTIONS = _commands("tr det log exp logdet E Var Cov Corr")
# These are parsed as operators, and give way to a declared name. Only those with a record have a meaning.
OTHER_FUNCTIONS = _commands("sign sin cos tan sinh cosh tanh arccos arcsin arctan dim ker deg gcd lg Re Im")
OTHER_FUNCTIONS |= {"\\" + item.words[0] for item in OPERATORS.values() if item.words}
DERIVATIVES = _commands("nabla partial")
OVER_RANGES = _commands("sum prod int bigcup bigcap")
EXTREMA = _commands("max min argmax argmin sup inf lim")
MARKS = {"'", "!", r"\%"} | _commands("top bot dagger infty emptyset varnothing")

# Commands of LaTeX itself that have no meaning here. Any other unknown command is an author's macro.
STANDARD = ACCENTS | _commands(
    "choose binom pm mp perp bigoplus bigotimes forall neg pmod mod not cong triangle angle hbar imath multicolumn "
    "uparrow downarrow mathring xrightarrow xleftarrow leftrightarrow tbinom dbinom atop aleph diamond dagger ddagger "
    "vdash models asymp rightsquigarrow hookrightarrow nexists nmid sqcup smallsetminus complement ominus oslash "
    "llbracket rrbracket lesssim gtrsim circledast sec csc cot liminf limsup hdashline rule underline S P"
)

# Words after a formula that make what follows a condition on it.
CONDITIONAL = re.compile(
    r"(?i)\b(if|iff|for|when|whenever|provided|unless|given|assuming|si|pour|falls|wenn|für|para|если|для|при)\b|当|若|如果"
)
CONNECTING = re.compile(
    r"(?i)where|and|with|if|iff|for|or|so|then|hence|thus|since|when|as|because|otherwise|else|gives|let|but|while|"
    r"whence|therefore|i\.?e\.?|s\.?t\.?|avec|et|où|si|pour|und|mit|donde|con|para|onde"
)
CONSEQUENCE = re.compile(r"so|then|hence|thus|whence|therefore|gives")
SIDE_CONDITION = re.compile(r"where|with|s\.?t\.?|subject to|such that")
