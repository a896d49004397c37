"""Why a text could not be read, and where."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from .names import Name

Span = tuple[int, int]


class NotationError(ValueError):
    """`start` and `end` are offsets in `source`, which is the claim or the context line that was being read."""

    def __init__(self, message: str, span: Span = (0, 0)) -> None:
        super().__init__(message)
        self.message = message
        self.start, self.end = span
        self.source = ""


class UndeclaredName(NotationError):
    """`called` says that a bracket follows, so that the name may be a function."""

    def __init__(self, name: Name, span: Span, called: bool = False, advice: str = "") -> None:
        super().__init__(f"{name.latex()} is not declared{advice}", span)
        self.name = name
        self.called = called


class IllShaped(NotationError):
    """The operands do not fit together."""


class Unsupported(NotationError):
    """Possibly good mathematics, but outside the claim language."""


class UnknownCommand(Unsupported):
    def __init__(self, command: str, span: Span) -> None:
        super().__init__(f"{command} is not part of the claim language", span)
        self.command = command


class TooLarge(NotationError):
    """One of the limits is passed."""
