"""Joins the rows of a display into chains of relations, such as `a = b \\le c`."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from .files import Unreadable
from .layout import OPERATORS, Piece, Role, lay_out
from .source import Located

MAX_ROWS = 500

_SPELLINGS = {
    "=": ("==", "\\equiv", "≡"),
    ":=": (": =", "\\triangleq", "≜", "\\coloneqq", "\\coloneq"),
    "=:": ("\\eqqcolon",),
    "\\le": ("<=", "\\leqq", "\\leqslant"),
    "\\ge": (">=", "\\geqq", "\\geqslant"),
    "\\ne": ("!=", "\\not=", "\\not ="),
    "<": ("\\lt",),
    ">": ("\\gt",),
    "\\approx": ("≈", "\\simeq", "\\cong", "\\fallingdotseq", "\\doteq"),
    "\\propto": ("∝",),
    "\\in": ("∈",),
    "\\sim": ("∼",),
}
_STANDARD = {other: sign for sign, others in _SPELLINGS.items() for other in others}
_STATED = re.compile(
    r"=|:=|=:|<|>|≤|≥|≠|\\(?:[lgn]eq?|approx|succ(?:eq)?|prec(?:eq)?|gtrless|lessgtr)|\\propto.*", re.S
)
_EDGE = r"\s|\\[ ,;:!]|~|\{\s*\}|\\q?quad(?![A-Za-z])"
_EDGES = re.compile(rf"^(?:{_EDGE})+|(?<!\\)(?:{_EDGE}|(?<!\\right)(?<!\\right )(?<!\.\.)\.){{1,40}}$")
_DOTS = re.compile(r"\\[lc]?dots[bc]?|\.\.\.|…|⋯")
_SPACING = re.compile(r"(?:\s|\\q?quad(?![A-Za-z])){2,}|[\n\t]")
_IDLE_SPACE = re.compile(r"(?<!\\) (?=[_^})])")
_ALIGNMENT = re.compile(r"\\begin\{([A-Za-z*]+)\}.*?\\end\{\1\}|\\substack.*?\}\}|\\\\|\\.|&", re.S)
_OBJECTIVE = re.compile(
    r"\\(?:max|min)(?:\\limits)?_\{?(?:\\[a-z]+[ {])?(?P<variable>[A-Za-z]|\\[a-z]+)\}{0,2}(?:\s|\\[,; ])*(?=[A-Z]\()"
)
_SET_TO = "\\stackrel"


@dataclass
class Chain:
    """`sides[i]`, `signs[i]`, `sides[i + 1]` make a link. The first side is empty if the chain goes on from before."""

    sides: list[Located] = field(default_factory=lambda: [Located()])
    signs: list[Located] = field(default_factory=list)
    lead: str = ""  # what the display says just before it, such as "where"
    remark: str = ""  # and after it
    arrow: Located | None = None  # the arrow that leads to it
    imposed: set[int] = field(default_factory=set)  # links that are set, not claimed
    in_cases: bool = False
    continued: bool = False  # its first side is the last side of the formula before
    doubtful: bool = False  # the layout allows another reading

    def sign(self, link: int) -> str:
        text = self.signs[link].text
        return _STANDARD.get(text, text)

    @property
    def arrow_sign(self) -> str:
        arrow = self.arrow.text if self.arrow else ""
        if re.search("iff|eftright|⇔|⟺", arrow):
            return "\\iff"
        return arrow and ("\\impliedby" if re.search("impliedby|[lL]eftarrow", arrow) else "\\implies")

    def is_stated(self, link: int) -> bool:
        """Whether the sign relates two values, as `=` does and `\\in` does not."""
        return bool(_STATED.fullmatch(self.sign(link)))

    def link(self, link: int) -> str:
        return f"{self.sides[link].text} {self.sign(link)} {self.sides[link + 1].text}".strip()

    @property
    def text(self) -> str:
        rest = [f"{self.sign(link)} {side.text}" for link, side in enumerate(self.sides[1:])]
        return " ".join([self.sides[0].text, *rest]).strip()

    def extend(self, pieces: list[Piece]) -> None:
        parts = [self.sides.pop()]
        if parts[0] and pieces:
            parts.append(Located.at(" ", parts[0].offsets[-1]))
        for piece in pieces:
            if piece.content.text == _SET_TO:
                self.imposed.add(len(self.signs))
            elif piece.role is Role.SIGN:
                self.sides.append(_trimmed(Located.join(parts)))
                self.signs.append(piece.content)
                parts = []
            else:
                parts.append(piece.content)
        self.sides.append(_trimmed(Located.join(parts)))


def _trimmed(side: Located) -> Located:
    side = side.sub(_ALIGNMENT, lambda match: " " if match[0] in ("&", "\\\\") else match[0])
    return side.sub(_SPACING, " ").sub(_IDLE_SPACE, "").sub(_EDGES, "").strip()


@dataclass
class _Segment:
    """A run of terms and signs within a row, with whatever parts it from the run before."""

    pieces: list[Piece]
    parting: list[Piece]

    @property
    def solid(self) -> list[Piece]:
        return [piece for piece in self.pieces if _trimmed(piece.content)]

    @property
    def has_sign(self) -> bool:
        return any(piece.role is Role.SIGN for piece in self.pieces)

    def parted_by(self, role: Role) -> list[Located]:
        return [piece.content for piece in self.parting if piece.role is role]


def _segments(row: list[Piece]) -> list[_Segment]:
    segments = [_Segment([], [])]
    for piece in row:
        if piece.role in (Role.TERM, Role.SIGN):
            segments[-1].pieces.append(piece)
        elif segments[-1].solid:
            segments.append(_Segment([], [piece]))
        else:
            segments[-1].parting.append(piece)
    return segments


def _dangles(chain: Chain) -> bool:
    return not chain.sides[-1] or chain.sides[-1].text.endswith(OPERATORS)


class _Joiner:
    def __init__(self) -> None:
        self.chains: list[Chain] = []
        self.columns: list[Chain] = []  # the chains that the next row may continue
        self.arrow: Located | None = None
        self.lead = ""

    def add_row(self, row: list[Piece]) -> None:
        current: Chain | None = None
        columns: list[Chain] = []
        for segment in _segments(row):
            remarks = " ".join(remark.text for remark in segment.parted_by(Role.REMARK))
            arrows = segment.parted_by(Role.ARROW)
            self.arrow = arrows[-1] if arrows else self.arrow
            self.lead = f"{self.lead} {remarks}".strip()
            if current and remarks:
                current.remark += " " + remarks
            if not segment.solid:
                continue
            above = self.columns[len(columns)] if len(columns) < len(self.columns) else None
            if target := self._continued(segment, current, above):
                target.extend(segment.pieces)
                columns += [] if target is current else [target]
                current, self.lead = target, ""
            elif segment.has_sign or current is None or self.arrow:
                current = self._start(segment, current, columns)
            else:
                current.remark += " " + "".join(piece.content.text for piece in segment.pieces)
                tight = [piece.role for piece in segment.parting] == [Role.STOP] and segment.pieces[0].content.text
                current.doubtful |= bool(tight and tight.isdigit() and current.sides[-1].text[-1:].isdigit())
        self.columns = columns or self.columns
        self.lead = "" if current and not re.search(r"where|with|s\.t|subject", self.lead) else self.lead

    def _continued(self, segment: _Segment, current: Chain | None, above: Chain | None) -> Chain | None:
        """The chain that a segment goes on with, if any: the one on its left, or the one above it."""
        first = segment.solid[0]
        if self.arrow:
            return None
        spaced = all(piece.role is Role.GAP for piece in segment.parting)
        target = current or above
        if first.role is Role.SIGN:
            next_column = current and above and len(segment.parting) > 0 and segment.parting[0].content.text == "&"
            return above if next_column and current and current.signs else target if spaced or not current else None
        if target is None or not spaced:
            return None
        operator = first.content.text in OPERATORS or bool(re.match(r"\\(left|right|[bB]ig)", first.content.text))
        if _dangles(target) or (first.content.text in OPERATORS and first.content.text not in ("-", "−")):
            return target
        if segment.has_sign:
            target.doubtful |= first.content.text in OPERATORS and not target.signs
            return target if first.content.text in OPERATORS and not target.signs else None
        if not target.signs and not operator:
            return None
        if first.content.text not in OPERATORS:
            if current and re.fullmatch(r"\(.*\)|\\(?:text|[lc]?dots|square).*", first.content.text, re.S):
                return None
            target.doubtful = True
        return target

    def _start(self, segment: _Segment, current: Chain | None, columns: list[Chain]) -> Chain:
        chain = Chain(lead=self.lead, arrow=self.arrow)
        chain.extend(segment.pieces)
        if current and not current.signs:
            chain.doubtful = bool(segment.parted_by(Role.STOP))
            chain.lead, chain.arrow = f"{current.lead} {chain.lead}".strip(), chain.arrow or current.arrow
        if current and (self.arrow or not current.signs):
            columns.pop()
        self.chains.append(chain)
        columns.append(chain)
        self.arrow, self.lead = None, ""
        return chain


def _without_dots(chain: Chain) -> Chain:
    """`a = \\cdots = b` is one link."""
    for at in range(len(chain.signs) - 1, 0, -1):
        if _DOTS.fullmatch(chain.sides[at].text) and chain.sign(at - 1) == chain.sign(at):
            del chain.sides[at], chain.signs[at - 1]
    return chain


def _without_objective(chain: Chain) -> Chain:
    r"""`\max_w J(w) = f(w)` says what J is, and not what its maximum is."""
    match = _OBJECTIVE.match(chain.sides[0].text)
    if (
        match
        and chain.signs
        and re.search(
            rf"(?<![A-Za-z\\_])(?<!_\{{)(?<!rm\{{)(?<!text\{{){re.escape(match['variable'])}(?![a-z])",
            chain.sides[1].text,
        )
    ):
        chain.sides[0] = chain.sides[0][match.end() :].strip()
    return chain


def split(content: Located, depth: int = 0) -> tuple[list[Chain], Located | None]:
    """The chains of a formula, and the place of a brace that has no partner. A chain may be a lone value."""
    layout = lay_out(content)
    joiner = _Joiner()
    if len(layout.rows) > MAX_ROWS:
        raise Unreadable(f"a display has more than {MAX_ROWS} rows")
    for row in layout.rows:
        joiner.columns = [] if depth else joiner.columns  # the rows of a case distinction stand alone
        joiner.add_row(row)
    chains = [_without_objective(_without_dots(chain)) for chain in joiner.chains]
    for body in layout.cases if depth < 3 else []:
        for chain in split(body, depth + 1)[0]:
            chain.in_cases = True
            chains += [chain] if chain.signs else []
    return chains, layout.stray_brace
