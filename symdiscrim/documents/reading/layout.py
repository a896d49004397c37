"""Cuts a display into rows of top-level pieces: terms, signs, arrows, gaps and remarks."""

from __future__ import annotations

import re
from dataclasses import dataclass
from enum import Enum, auto

from .source import Located

_GROUP = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
_DROPPED = re.compile(
    rf"\\\\(?:\*?\[[-\d. ]+[a-z]{{2}}\])?"
    rf"|\\(?:label|tag\*?|[hv]?phantom|vspace\*?|color|textcolor|eqref|ref)\s*{_GROUP}"
    r"|\\(?:uncover|visible|onslide|alert|action)(?![A-Za-z])(?:\s*<[^<>]*>)?|(?:(?<=\\only)|(?<=\\alt))<[^<>]*>"
    r"|\(\\?#eq:[^()]*\)|\\l?eqno[^\n]*"
    r"|\\(?:nonumber|notag|(?:display|text)style|qedhere|qed|xspace|ensuremath|allowbreak|displaybreak|small|large|Large"
    r"|footnotesize|normalsize|pause|hfill|checkmark|blacksquare|square|protect|lefteqn|MoveEqLeft)(?![A-Za-z])"
)
_BOLD_MATH = re.compile(r"\\(?:[mh]box|text)\s*\{\s*\\boldmath\s*\{?\$([^$]{1,80})\$(?:\s*\}(?=\s*\}))?\s*\}")
_DEFINING = r"def|\\Delta|\\triangle"
_DECORATED = re.compile(rf"\\(?:overset|stackrel|underset)\s*({_GROUP})\s*(?:\{{\s*(=|\\[a-zA-Z]+)\s*\}}|(=))")
_DECISION = re.compile(
    rf"(?:\\(?:overset|underset|mathop)\s*(?:{_GROUP}\s*)?\{{\s*)+\\(?:gtrless|lessgtr|gtreqless)\s*(?:\}}\s*)+"
    rf"(?:\\limits)?(?:\s*[_^](?:{_GROUP}|\w))*"
)
_SIGNS = (
    "=|<|>|≤|≥|≠|≈|∝|≡|≜|∈|∼|→|"
    r"\\(?:ne|neq|le|leq|leqslant|leqq|ge|geq|geqslant|geqq|lt|gt|approx|simeq|cong|doteq|fallingdotseq|equiv|triangleq"
    r"|coloneqq?|eqqcolon|succeq|succ|preceq|prec|in|notin|sim|to|rightarrow|longrightarrow|mapsto|leftarrow|gets|subset"
    r"|subseteq|ll|gg|perp|parallel|gtrless|lessgtr)(?![A-Za-z])"
)
_TOKEN = re.compile(
    r"(?P<row>\\\\|\\(?:cr|newline)(?![A-Za-z]))"
    r"|(?P<begin>\\begin\s*\{(?:(?:array|align(?:ed)?at\*?|IEEEeqnarray\*?)\}\s*"
    + _GROUP
    + r"|[A-Za-z*]+\}(?:\[[tbc]\])?))"
    r"|(?P<end>\\end\s*\{[A-Za-z*]+\})"
    rf"|(?P<text>\\(?:text(?:rm|it|bf|sf|normal|up)?|[mh]box|(?:short)?intertext|emph)\s*{_GROUP}"
    r"|\\math(?:rm|it)\s*\{[\\ ,;~]*(?:where|and|with|if|for|s\.t\.|subject[\\ ,;~]+to)[\\ ,;~]*\})"
    r"|(?P<arrow>\\(?:implies|iff|impliedby|(?:Long)?[lLrR](?:eftright|ight|eft)arrow(?<!\\rightarrow)(?<!\\leftarrow)"
    r"|therefore)(?![A-Za-z])|[⇒⇔⟹⟺∴])"
    rf"|(?P<sign>\\propto(?![A-Za-z])(?:\s*_\s*(?:{_GROUP}|\\[A-Za-z]+|\w))?|:\s?=|=:|<=|>=|==|\\not\s*=|{_SIGNS}"
    r"|(?:(?<!\d)|(?<=[_^]\d))!=)"
    r"|(?P<gap>\\q?quad(?![A-Za-z])|\\hspace\*?\s*\{[^{}]*\}|(?:(?:\\[ ;]|~)\s*){2,})"
    r"|(?P<word>\\(?:forall|because|exists)(?![A-Za-z])|∀"
    r"|[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af\u0400-\u04ff]+[：:]?)"
    r"|(?P<stop>[,;，；。])"
    r"|(?P<space>(?:\s|\\[ ,;:!\n]|~|\{\s*\})+)"
    r"|(?P<open>[{(\[]|\\\{|\\l(?:brace|brack|angle)(?![A-Za-z]))"
    r"|(?P<close>[})\]]|\\\}|\\r(?:brace|brack|angle)(?![A-Za-z]))"
    r"|(?P<other>\\[A-Za-z]+|\\.|.)",
    re.S,
)
_LAYOUT = re.compile(r"align|eqnarray|gather|split|equation|multline|displaymath")
_CONNECTIVE = re.compile(
    r"(?i)where|and|with|if|iff|for|or|so|then|hence|thus|since|when|as|because|otherwise|else|gives|let|but|while|"
    r"whence|therefore|i\.?e\.?|s\.?t\.?|avec|et|où|und|mit|donde|con|y|onde"
)
_FUNCTION = re.compile(r"(?i)tr|trace|var|cov|det|diag|rank|exp|log|ln|(arg\W*)?(max|min)|sign|sgn|const(ant)?\.?|.")
OPERATORS = ("+", "-", "−", "/", "\\times", "\\cdot", "\\pm", "*", "×", "·")


class Role(Enum):
    TERM = auto()
    SIGN = auto()
    ARROW = auto()
    GAP = auto()  # wide space, or the edge of a column: it may part two formulas
    STOP = auto()  # a comma
    REMARK = auto()


@dataclass(frozen=True)
class Piece:
    role: Role
    content: Located


@dataclass(frozen=True)
class Layout:
    rows: list[list[Piece]]
    cases: list[Located]  # the bodies of case distinctions and systems, whose relations are conditions
    stray_brace: Located | None


def _plain_sign(match: re.Match[str]) -> str:
    sign = match[2] or match[3]
    if sign == "=" and re.search(_DEFINING, match[1]):
        return ":="
    if sign == "=" and re.search(r"!|set|\?", match[1]):
        return "\\stackrel= "
    return sign + " " if re.fullmatch(_SIGNS + r"|\\propto|\\implies|\\iff|\\[A-Za-z]*arrow", sign) else match[0]


class _Cutter:
    def __init__(self, content: Located) -> None:
        content = content.sub(_DROPPED, lambda match: "\\\\" if match[0].startswith("\\\\") else " ")
        content = content.sub(_BOLD_MATH, lambda match: rf"\boldsymbol{{{match[1]}}}")
        self.content = content.sub(_DECISION, "\\gtrless ").sub(_DECORATED, _plain_sign)
        self.tokens = list(_TOKEN.finditer(self.content.text))
        self.partner: dict[int, int] = {}
        self.stray: int | None = None
        self.rows: list[list[Piece]] = [[]]
        self.cases: list[Located] = []
        self._pair_brackets()

    def _pair_brackets(self) -> None:
        """Braces and environments nest strictly. Other brackets pair within them, and may be left unpaired."""
        levels: list[tuple[int, list[int]]] = [(-1, [])]
        for at, token in enumerate(self.tokens):
            if token[0] == "{" or token.lastgroup == "begin":
                levels.append((at, []))
            elif token[0] == "}" or token.lastgroup == "end":
                if len(levels) > 1:
                    self.partner[levels.pop()[0]] = at
                elif token[0] == "}":
                    self.stray = at
            elif token.lastgroup == "open":
                levels[-1][1].append(at)
            elif token.lastgroup == "close" and levels[-1][1]:
                self.partner[levels[-1][1].pop()] = at
        unclosed = [at for at, _ in levels[1:] if self.tokens[at][0] == "{"]
        self.stray = unclosed[0] if unclosed else self.stray

    def span(self, first: int, last: int) -> Located:
        return self.content[self.tokens[first].start() : self.tokens[last].end()]

    def _holds_relation(self, opener: int) -> bool:
        at = opener + 1
        while at < self.partner[opener]:
            token = self.tokens[at]
            if token.lastgroup == "sign" or (token.lastgroup == "begin" and _LAYOUT.search(token[0])):
                return True
            at = self.partner.get(at, at) + 1
        return False

    def _next(self, at: int) -> re.Match[str] | None:
        return next((t for t in self.tokens[at + 1 : at + 5] if t.lastgroup != "space" and t[0] != "&"), None)

    def _is_remark(self, at: int, previous: Piece | None) -> bool:
        """Whether words in a formula are said beside it, rather than standing for a value or a function."""
        raw = self.tokens[at][0].partition("{")[2][:-1]
        words, following = raw.strip("\\ ,;~:"), self._next(at)
        if previous and (previous.role is Role.SIGN or previous.content.text in (*OPERATORS, "_", "^")):
            return False
        if _CONNECTIVE.fullmatch(words) and (len(words) > 1 or raw != words):
            return True
        if following and following.lastgroup == "sign" and not (previous and previous.role is Role.TERM):
            return False
        if _FUNCTION.fullmatch(words) and words.isascii() and words.isalnum():
            return False
        if not (words.isascii() and words.isalpha()) or ":" in raw:
            return True
        applied = following is not None and following[0] in ("(", "[", "_", "^", "\\left", *OPERATORS)
        return not applied and (raw != words or (previous is not None and previous.role is not Role.TERM))

    def _is_aside(self, at: int, previous: Piece | None) -> bool:
        """Whether a bracket holds a remark, such as (k = 1, 2) or (\\text{by symmetry})."""
        if previous is None or previous.role is Role.SIGN or previous.content.text in (*OPERATORS, "_", "^"):
            return False
        inside, closer = self._next(at), self.partner[at]
        if inside and (inside.lastgroup == "word" or (inside.lastgroup == "text" and " " in inside[0])):
            return True
        spaced = previous.role is not Role.TERM or bool(re.search(r"\\[ ,;]|~", self.tokens[at - 1][0]))
        following = self._next(closer)
        numbered = re.fullmatch(r"\([\d.*]+[a-z]?\)", self.span(at, closer).text) and previous.role is not Role.TERM
        last = following is None or following.lastgroup in ("row", "end", "stop") or following[0] == "."
        return bool(last and spaced and (numbered or self._holds_relation(at)))

    def cut(self) -> None:
        at, ampersands = 0, 0
        previous: Piece | None = None
        hidden: set[int] = set()
        while at < len(self.tokens):
            token, first = self.tokens[at], at
            kind, role = token.lastgroup, Role.TERM
            at += 1
            if first in hidden:
                continue
            if kind == "row":
                self.rows.append([])
                previous, ampersands = None, 0
                continue
            if token[0] == "&":
                ampersands += 1
                if ampersands % 2:
                    continue
                role = Role.GAP
            elif first in self.partner:
                if self._is_transparent(first, previous):
                    hidden.add(self.partner[first])
                    if previous and previous.content.text == "\\boxed":
                        self.rows[-1][:] = [piece for piece in self.rows[-1] if piece is not previous]
                        previous = None
                    continue
                at = self.partner[first] + 1
                if kind == "begin" and ("cases" in token[0] or self._holds_relation(first)):
                    self.cases.append(self.content[token.end() : self.tokens[at - 1].start()])
                elif token[0] in "([" and self._is_aside(first, previous):
                    role = Role.REMARK
            elif kind == "text":
                role = Role.REMARK if self._is_remark(first, previous) else Role.TERM
            elif not (previous and previous.content.text in ("_", "^")):
                role = _ROLES.get(kind or "", Role.TERM)
            piece = Piece(role, self.span(first, at - 1))
            self.rows[-1].append(piece)
            previous = previous if kind == "space" else piece

    def _is_transparent(self, opener: int, previous: Piece | None) -> bool:
        """Whether a group or an environment only arranges the relations inside it."""
        token = self.tokens[opener]
        free = previous is None or previous.role is not Role.TERM or previous.content.text == "\\boxed"
        if token.lastgroup == "begin":
            if previous and previous.content.text in ("\\{", "\\lbrace"):
                return False
            return bool(_LAYOUT.search(token[0])) or (free and "cases" not in token[0] and self._holds_relation(opener))
        return token[0] == "{" and free and self._holds_relation(opener)


_ROLES = {"sign": Role.SIGN, "arrow": Role.ARROW, "gap": Role.GAP, "stop": Role.STOP, "word": Role.REMARK}


def lay_out(content: Located) -> Layout:
    cutter = _Cutter(content)
    cutter.cut()
    stray = None if cutter.stray is None else cutter.span(cutter.stray, cutter.stray)
    return Layout(cutter.rows, cutter.cases, stray)
