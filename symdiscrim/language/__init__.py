"""LaTeX to terms, and terms to LaTeX."""

from .contexts import read_context
from .doubts import OPEN_DOUBTS, Doubt
from .errors import IllShaped, NotationError, Span, TooLarge, UndeclaredName, UnknownCommand, Unsupported
from .names import Name, is_name, names_in, read_name
from .operators import use_of
from .outline import outline
from .printer import Style, context_lines, declaration_line, definition_line, to_latex
from .reading import Reading, is_known, read, read_claim, read_term, readings, require_statement
from .spellings import ARROWS, FUNCTIONS, RELATIONS
from .statements import Link

__all__ = [
    "ARROWS",
    "FUNCTIONS",
    "OPEN_DOUBTS",
    "RELATIONS",
    "Doubt",
    "IllShaped",
    "Link",
    "Name",
    "NotationError",
    "Reading",
    "Span",
    "Style",
    "TooLarge",
    "UndeclaredName",
    "UnknownCommand",
    "Unsupported",
    "context_lines",
    "declaration_line",
    "definition_line",
    "is_known",
    "is_name",
    "names_in",
    "outline",
    "read",
    "read_claim",
    "read_context",
    "read_name",
    "read_term",
    "readings",
    "require_statement",
    "to_latex",
    "use_of",
]
