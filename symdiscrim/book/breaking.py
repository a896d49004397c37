"""Estimating how wide a formula prints, and breaking one that is too wide."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

_TOKEN = re.compile(
    r"\\(?:begin|end)\{[A-Za-z*]+\}|\\(?:left|right)(?![A-Za-z])\s*(?:\\[A-Za-z]+|\\?.)|\\[A-Za-z]+|\\?.", re.S
)
_SIGNS = {"+", "-"}
_ARROWS = {r"\implies", r"\iff", r"\land", r"\lor"}
_RELATIONS = {"=", "<", ">", r"\ne", r"\le", r"\ge", r"\succeq", r"\preceq", r"\succ", r"\prec", r"\propto", r"\approx"}
_FONTS = {r"\bar", r"\hat", r"\tilde", r"\mathbf", r"\boldsymbol", r"\bm", r"\mathrm", r"\operatorname", r"\text"}
_LARGE = {r"\sum", r"\prod", r"\max", r"\min"}
_WORDS = {r"\log", r"\ln", r"\exp", r"\det"}

# Widths are in ems of Computer Modern, rounded up.
_WIDTHS = {
    **dict.fromkeys(_SIGNS | {r"\times"}, 1.25),
    **dict.fromkeys(_RELATIONS, 1.35),
    **dict.fromkeys(_ARROWS, 3.0),
    **dict.fromkeys(_LARGE | _WORDS, 1.8),
    **dict.fromkeys("()[],.'|", 0.4),
    **dict.fromkeys("WMm", 1.05),
    r"\cdots": 1.4,
    r"\ldots": 1.4,
    r"\cdot": 0.8,
    r"\quad": 1.0,
    r"\qquad": 2.0,
}


@dataclass(frozen=True)
class _Atom:
    """A token with its arguments and scripts, which no line break may part."""

    head: str
    text: str
    width: float
    arguments: tuple[str, ...] = ()

    @property
    def opens(self) -> bool:
        return self.head in ("(", "[", r"\lvert", r"\lVert") or bool(re.match(r"\\left(?![A-Za-z])", self.head))

    @property
    def closes(self) -> bool:
        return self.head in (")", "]", r"\rvert", r"\rVert") or bool(re.match(r"\\right(?![A-Za-z])", self.head))


class _Scanner:
    def __init__(self, latex: str) -> None:
        self._tokens = _TOKEN.findall(latex)[::-1]

    def _peek(self) -> str:
        return self._tokens[-1] if self._tokens else ""

    def _spaces(self) -> str:
        text = ""
        while self._peek().isspace():
            text += self._tokens.pop()
        return text

    def atoms(self, until: str = "") -> list[_Atom]:
        found = []
        self._spaces()
        while self._tokens and not (until and self._peek().startswith(until)):
            found.append(self._with_scripts(self._plain()))
        return found

    def _plain(self) -> _Atom:
        self._spaces()
        head = self._tokens.pop() if self._tokens else ""
        if head == "{" or head.startswith(r"\begin"):
            inside = self.atoms("}" if head == "{" else r"\end")
            text = head + _text(inside) + (self._tokens.pop() if self._tokens else "")
            return _Atom(head, text, _total(inside) if head == "{" else _matrix_width(inside))
        arguments = [self._plain() for _ in range(2 if head == r"\frac" else head in _FONTS or head == r"\sqrt")]
        if not arguments:
            default = (
                0.8 if head.isupper() or head.startswith((r"\left", r"\right")) else 0.5 if head.isdigit() else 0.6
            )
            return _Atom(head, head, _WIDTHS.get(head, default))
        texts = tuple(item.text if item.head == "{" else f"{{{item.text}}}" for item in arguments)
        margin = {r"\frac": 0.3, r"\sqrt": 1.0}.get(head, 0.1)
        return _Atom(head, head + "".join(texts), max(item.width for item in arguments) + margin, texts)

    def _with_scripts(self, base: _Atom) -> _Atom:
        text, widest = base.text + self._spaces(), 0.0
        while self._peek() in ("^", "_", "'"):
            mark = self._tokens.pop()
            script = _Atom("", "", 0.4) if mark == "'" else self._plain()
            text += mark + script.text + self._spaces()
            widest = max(widest, 0.7 * script.width)
        total = max(base.width, widest) if base.head in _LARGE else base.width + widest
        return _Atom(base.head, text, total, () if widest else base.arguments)


def _text(atoms: list[_Atom]) -> str:
    return "".join(atom.text for atom in atoms)


def _total(atoms: list[_Atom]) -> float:
    return sum(atom.width for atom in atoms)


def _matrix_width(entries: list[_Atom]) -> float:
    columns: dict[int, float] = {}
    column, running = 0, 0.0
    for atom in [*entries, _Atom("&", "", 0)]:
        if atom.head in ("&", "\\\\"):
            columns[column] = max(columns.get(column, 0), running)
            column, running = column + 1 if atom.head == "&" else 0, 0.0
        else:
            running += atom.width
    return sum(columns.values()) + len(columns) + 0.8


def width(latex: str) -> float:
    """About how many ems a displayed formula takes."""
    return _total(_Scanner(latex).atoms())


def _without_wide_fractions(atoms: list[_Atom], limit: float) -> list[_Atom]:
    found = []
    for atom in atoms:
        if atom.head == r"\frac" and atom.arguments and atom.width > limit:
            above, below = (argument[1:-1] for argument in atom.arguments)
            found += _without_wide_fractions(_Scanner(rf"\left({above}\right) / \left({below}\right) ").atoms(), limit)
        else:
            found.append(atom)
    return found


def _break_before(previous: _Atom, atom: _Atom) -> tuple[int, str] | None:
    """How bad a break between two atoms is, and what the next row then opens with."""
    if previous.opens or previous.head in _SIGNS | _RELATIONS | _ARROWS | _LARGE | _WORDS | {"/", r"\cdot", r"\times"}:
        return None
    if atom.head in _ARROWS | _RELATIONS:
        return (0 if atom.head in _ARROWS else 1), ""
    if atom.head in _SIGNS:
        return 2, "{}"
    if atom.head == "/":
        return 3, ""
    ends_factor = previous.closes or previous.head == r"\frac" or previous.head.isalpha()
    starts_factor = atom.head == r"\frac" or atom.head.isalpha() or (atom.opens and not previous.head.isalpha())
    return (5, r"\times ") if ends_factor and starts_factor else None


def _unpair_brackets(atoms: list[_Atom], cuts: list[int]) -> None:
    r"""TeX lets no \left and \right stand in different rows, so those become brackets of a fixed size."""
    opened = []
    for end, atom in enumerate(atoms):
        if atom.opens:
            opened.append(end)
        elif atom.closes and opened:
            start = opened.pop()
            if any(start < cut <= end for cut in cuts):
                atoms[start] = replace(atoms[start], text=re.sub(r"^\\left", r"\\Bigl", atoms[start].text))
                atoms[end] = replace(atom, text=re.sub(r"^\\right", r"\\Bigr", atom.text))


def broken(latex: str, limit: float) -> list[str]:
    """The formula in rows of at most `limit` ems where it can be broken, at its outermost signs by choice."""
    atoms = _Scanner(latex).atoms()
    if _total(atoms) <= limit:
        return [latex]
    atoms = _without_wide_fractions(atoms, limit - 2)
    openings = {0: ""}
    start = depth = 0
    options: list[tuple[float, int, str]] = []
    for position, atom in enumerate(atoms):
        option = _break_before(atoms[position - 1], atom) if position > start else None
        if option:
            options.append((option[0] + 2 * depth, position, option[1]))
        depth += atom.opens - atom.closes
        if options and _total(atoms[start : position + 1]) > limit - 2 * (start > 0):
            _, start, opening = min(options, key=lambda item: item[0] - 4 * _total(atoms[start : item[1]]) / limit)
            openings[start] = opening
            options = [item for item in options if item[1] > start]
    cuts = list(openings)
    _unpair_brackets(atoms, cuts)
    return [
        openings[cut] + _text(atoms[cut:end]).strip() for cut, end in zip(cuts, [*cuts[1:], len(atoms)], strict=True)
    ]
