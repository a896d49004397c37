"""Checking one claim from Python."""

from __future__ import annotations

import re
from collections.abc import Iterable

from .language import NotationError, UndeclaredName, Unsupported, read, read_context
from .terms import Context
from .verdicts import Status, Verdict, check_text, invalid

# What is left of \alpha, \beta, \frac, \vec, \nabla, \rho, \times and the like in an ordinary Python string
_LOST_BACKSLASH = re.compile(
    r"[\a\x08\f\v][a-z]|\nabla|\r(?:ho|ight|angle|[vV]ert)|\t(?:imes|op|heta|au|ext|ilde|frac)"
)


def check(claim: str, context: str | Iterable[str] | Context | None = None, timeout: float = 10) -> Verdict:
    r"""The verdict on one line of LaTeX, read in a context of `let`, `define` and `assume` lines.

    >>> check("(A B)^T = B^T A^T", ["let A, B: matrix(p, p)"]).status == "proved"
    True

    With no context at all, the names are inferred. A bad claim gives an invalid verdict and never raises.
    """
    if not isinstance(claim, str):
        kind = type(claim).__name__
        message = f"a claim is a string of LaTeX, not a {kind}; for two SymPy expressions use check_equal"
        return Verdict(Status.INVALID, message, repr(claim))
    lines = [context] if isinstance(context, str) else [] if isinstance(context, Context) else list(context or [])
    if not all(isinstance(line, str) for line in lines):
        return Verdict(Status.INVALID, "each context line is a string, such as 'let x: vector(p)'", claim)
    for text in claim, *lines:
        if lost := _LOST_BACKSLASH.search(text):
            message = 'Python has read a backslash as an escape; write the LaTeX as a raw string, such as r"\\frac12"'
            return Verdict(Status.INVALID, message, claim, source=text, span=lost.span())
    if isinstance(context, Context):
        return check_text(claim, context, timeout)
    if not any(map(str.strip, lines)):
        return _without_context(claim, timeout)
    try:
        return check_text(claim, read_context(lines), timeout)
    except NotationError as error:
        return invalid(error, claim)


def _without_context(claim: str, timeout: float) -> Verdict:
    try:
        read(claim, Context())
    except (UndeclaredName, Unsupported):
        from .documents import check_bare_claim

        return check_bare_claim(claim, timeout)
    except NotationError:
        pass  # check_text reports it, with any repair.
    return check_text(claim, Context(), timeout)
