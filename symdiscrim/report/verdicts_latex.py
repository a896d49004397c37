"""One verdict as LaTeX. Formulas are printed from their terms, so that no user's text reaches TeX as a command."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from importlib import import_module
from typing import TYPE_CHECKING

from ..language import Style, read, read_name, to_latex
from .escape import latex

if TYPE_CHECKING:
    from ..verdicts.verdict import Value, Verdict

_STYLE = Style(sizes=False)
_PER_ROW = 3


def _text(text: str) -> str:
    """pdflatex cannot set most of Unicode, so other characters are shown by their code."""
    pieces = (piece.encode("ascii", "backslashreplace").decode() for piece in text.split("×"))
    return r"$\times$".join(map(latex, pieces))


def _value(value: Value) -> str:
    if isinstance(value, list):
        rows = r" \\ ".join(" & ".join(map(_value, row)) for row in value)
        return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
    text = str(value)
    return text.replace("…", r"\ldots ") if re.fullmatch(r"[-+./e\d…]+", text) else rf"\text{{{_text(text)}}}"


def _assignment(opening: str, values: Mapping[str, Value]) -> Iterator[str]:
    items = [f"{read_name(name).latex()} = {_value(value)}" for name, value in values.items()]
    rows = [r", \quad ".join(items[start : start + _PER_ROW]) for start in range(0, len(items), _PER_ROW)]
    if rows:
        yield opening + "\n\\begin{gather*}\n" + ", \\\\\n".join(rows) + "\n\\end{gather*}"


def _counterexample(verdict: Verdict) -> Iterator[str]:
    extras = verdict.witness or {}
    shown = {name: value for name, value in (verdict.counterexample or {}).items() if name not in verdict.unused}
    yield from _assignment("Take", {**shown, **extras.get("irrational", {}), **extras.get("indices", {})})
    yield from _assignment("and as a second point", extras.get("second_point", {}))
    for outcome in extras.get("distribution", []):
        yield from _assignment(f"and with probability ${outcome['probability']}$", outcome["values"])
    if verdict.sides:
        yield "Then " + " and ".join(f"{_text(label)} is ${_value(value)}$" for label, value in verdict.sides) + "."


def in_latex(verdict: Verdict) -> str:
    if verdict.status == "proved" and verdict.links:
        return "\n\n".join(map(in_latex, verdict.links))
    if verdict.certificate:
        explain = import_module("symdiscrim.book.explain").explain
        return str(explain(verdict.statement, verdict.context, verdict.certificate).latex())
    statement = verdict.statement
    claim = rf"\[ {to_latex(statement, _STYLE)} \]" if statement else rf"\texttt{{{_text(verdict.claim)}}}"
    lines = ["The claim", claim, f"is {verdict.status}: {_text(verdict.message)}.", *_counterexample(verdict)]
    for repair in verdict.repairs:
        shown = (
            rf"\[ {to_latex(read(repair, verdict.context).term, _STYLE)} \]"
            if verdict.context
            else rf"\texttt{{{_text(repair)}}}"
        )
        lines += ["This is proved instead:", shown]
    return "\n".join(lines)
