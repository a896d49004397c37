"""A derivation in worded steps for a claim that has been proved.

A certificate is no derivation, so the steps are found anew, by the moves of school algebra, and checked one by one.
"""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Any

from ...language import Style, to_latex
from ...report import escape
from ...terms import Context, Term
from ...verdicts import Verdict
from .. import html, latex, wording
from ..conditions import always_holds, side_conditions
from ..house import HouseStyle
from ..layout import Layout
from ..page import Page
from ..reading import Derivation
from ..settings import used_by
from .plans import Planner

_STYLE = Style(sizes=False)
_REASONS_BESIDE = 70  # reasons stand in one column, but no further right than this


@dataclass(frozen=True)
class Explanation:
    derivation: Derivation

    def _page(self) -> Page:
        return Page("", tuple(Layout(HouseStyle()).claim(self.derivation)))

    def latex(self) -> str:
        """Paragraphs and displays that need amsmath and amssymb."""
        return latex.body(self._page().blocks).strip()

    def html(self) -> str:
        return html.fragment(self._page())

    def text(self) -> str:
        lines = [f"Why {to_latex(self.derivation.statement, _STYLE)}"]
        for part in self.derivation.parts:
            if isinstance(part, str):
                lines.append("  " + part.replace("$", ""))
            elif isinstance(part, tuple):
                rows = [f"    {wording.sign(link)} {to_latex(link.args[1], _STYLE)}" for link, _ in part]
                column = min(max(map(len, rows)), _REASONS_BESIDE)
                lines.append(f"      {to_latex(part[0].statement.args[0], _STYLE)}")
                lines += [
                    f"{row:{column}}   ({', '.join(map(str, link.reasons))})"
                    for row, link in zip(rows, part, strict=True)
                ]
        return "\n".join(lines)


def explain(statement: Term, context: Context, certificate: dict[str, Any]) -> Explanation:
    context = used_by([statement], context)
    derivation = Derivation(statement, context, tuple(Planner(context, certificate).parts(statement)))
    needed = [item for link in derivation.links for item in side_conditions(Derivation(link.statement, context, ()))]
    granted = context.assume(*side_conditions(derivation))
    extra = [
        item for item in dict.fromkeys(needed) if item not in granted.assumptions and not always_holds(item, granted)
    ]
    if not extra:
        return Explanation(derivation)
    listed = " and ".join(f"${to_latex(item, _STYLE)}$" for item in extra)
    remark = f"These lines need {listed}. The kernel's proof covers the other cases too."
    return Explanation(replace(derivation, parts=(*derivation.parts, remark)))


def display(verdict: Verdict) -> str:
    """A verdict for a notebook: what the terminal says, and then the derivation if there is one."""
    proved = [item for item in verdict.links or [verdict] if verdict.status == "proved"]
    derivations = [
        explain(item.statement, item.context, item.certificate).html()
        for item in proved
        if item.statement and item.context and item.certificate
    ]
    return f"<pre>{escape.html(str(verdict))}</pre>\n" + "".join(derivations)
