"""Keep users' text as text in every kind of output."""

import re
from html import escape

# Controls, the marks that reorder a line, line separators, and lone surrogates, which no encoding can write.
_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")

_LATEX = str.maketrans(
    {special: "\\" + special for special in "#$%&_{}"}
    # A bare bracket or star at the start of a table row would be read as an argument of the \\ before it.
    | {character: "{" + character + "}" for character in "[]*"}
    | {
        "\\": r"\textbackslash{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
    }
)

# An underscore between letters starts no emphasis, and names such as x_1 read better without a backslash.
_MARKDOWN = re.compile(r"[\\`*\[\]|$~#]|(?<![^\W_])_|_(?![^\W_])|^[-+=](?![\d.])")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?")


def terminal(text: str, keep: str = "") -> str:
    """Spell out the characters that a terminal would obey, except those in `keep`."""
    return _CONTROLS.sub(lambda found: found[0] if found[0] in keep else ascii(found[0])[1:-1], text)


def html(text: str) -> str:
    """Text for an element or a quoted attribute."""
    return escape(terminal(text, keep="\n\t"))


def latex(text: str) -> str:
    """One line of text for LaTeX's text mode."""
    return re.sub(r"-(?=-)", "-{}", _one_line(text).translate(_LATEX))


def markdown(text: str) -> str:
    """One line of text for a Markdown paragraph, heading or table cell."""
    return escape(_MARKDOWN.sub(r"\\\g<0>", _one_line(text)), quote=False)


def csv_cell(text: str) -> str:
    """A cell that no spreadsheet runs as a formula. Quoting is left to the `csv` module."""
    runs = text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r"))
    return "'" + text if runs and not _NUMBER.fullmatch(text.strip()) else text


def _one_line(text: str) -> str:
    return terminal(re.sub(r"[\r\n\t]+", " ", text))
