"""Checked theorems as LaTeX, Markdown, HTML or PDF."""

from __future__ import annotations

from collections.abc import Iterable
from importlib import import_module
from typing import TYPE_CHECKING

from ..report import escape
from .authoring import Theorem
from .checking import NotProved
from .house import HouseStyle
from .layout import Layout
from .page import Block, Page, Paragraph
from .shelf import chapters, with_cited

if TYPE_CHECKING:
    from .worked import WorkedTable

FORMATS = {"tex": "latex", "md": "markdown", "html": "html"}

_TITLE = "Discriminant analysis, step by checked step"
_PREFACE = (
    "A program has checked every theorem in this book, and every line of every proof. Each holds for any number of "
    "variables, groups and rows, and for all real values at which its formulas are defined. The words between the "
    "formulas, and the reasons beside them, are for the reader: they prove nothing."
)


def render(
    theorems: Theorem | Iterable[Theorem] | None = None,
    format: str = "tex",
    *,
    style: HouseStyle | None = None,
    fragment: bool = False,
    data: WorkedTable | None = None,
    title: str = "",
) -> str:
    """Some theorems, after those that they cite, or else the whole book. Raises NotProved if one fails its check."""
    if format not in FORMATS:
        raise ValueError(f"the formats are {', '.join(FORMATS)}, not {format!r}")
    layout = Layout(style or HouseStyle(), data)
    opening: list[Block] = [Paragraph((data.description,))] if data else []
    if theorems is None:
        page = Page(title or _TITLE, (Paragraph((_PREFACE,)), *opening, *layout.book(chapters())))
    else:
        chosen = [theorems] if isinstance(theorems, Theorem) else list(theorems)
        title = title or (chosen[0].title if len(chosen) == 1 else "Derivations")
        page = Page(title, (*opening, *layout.selection(with_cited(chosen))))
    writer = import_module(f".{FORMATS[format]}", __package__)
    return str(writer.fragment(page) if fragment else writer.document(page))


def display(theorem: Theorem) -> str:
    """A theorem for a notebook: its derivation, or what keeps it from being proved."""
    try:
        return render(theorem, "html", fragment=True)
    except NotProved as error:
        return f"<pre>{escape.html(str(error))}</pre>"
