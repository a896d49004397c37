"""Tells an author's undefined macro from a command of LaTeX itself."""

from __future__ import annotations

import re

from ...notation import ARROWS, FUNCTIONS, RELATIONS, Kind, NotationError, tokenize
from ...notation.spellings import ACCENTS

_OTHERS = """
    frac sqrt sum prod int iint oint partial nabla pdv dv max min arg argmax argmin sup inf lim Pr cdot times cdots
    vdots ddots over choose binom lvert rvert lVert rVert langle rangle lfloor rfloor lceil rceil mid top bot perp in
    notin ni sim to rightarrow leftarrow longrightarrow mapsto gets infty pm mp circ otimes oplus odot dagger cup cap
    bigcup bigcap setminus backslash subset subseteq supset supseteq emptyset varnothing forall exists neg land lor
    sin cos tan sinh cosh tanh arccos arcsin arctan dim ker deg gcd lg bmod pmod mod gtrless lessgtr ll gg cong not
    substack quad Re Im cancel bcancel xrightarrow triangle angle hbar imath multicolumn hdots textstyle because
    uparrow downarrow mathring
"""
_STANDARD = {*ARROWS, *FUNCTIONS, *RELATIONS, *ACCENTS, *["\\" + name for name in _OTHERS.split()]}


def unknown_commands(text: str) -> list[str]:
    try:
        marks = [token.text for token in tokenize(text) if token.kind is Kind.MARK]
    except NotationError:
        return []
    return list(dict.fromkeys(mark for mark in marks if re.fullmatch(r"\\[A-Za-z]+", mark) and mark not in _STANDARD))
