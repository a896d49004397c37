"""A document as LaTeX, and as PDF."""

import re
from contextlib import suppress
from importlib.resources import files

from . import escape
from .document import Block, Document, Grid, Lines, Picture
from .pdf import TypesettingError, typeset

_CHARACTERS_PER_LINE = 96
# All but what every engine sets with its standard fonts: most of Latin-1 and Latin Extended-A, and punctuation.
_FOREIGN = re.compile("[^\0-\u0125\u0128-\u0137\u0139-\u013e\u0141-\u0148\u014a-\u0165\u0168-\u017e–—‘’“”…€]")


def source(document: Document, pictures: str = ".", suffix: str = "png") -> str:
    """A whole LaTeX file that includes each picture from the folder `pictures`."""
    parts = [rf"\begin{{center}}\Large {escape.latex(document.title)}\end{{center}}"]
    for section in document.sections:
        parts.append(rf"\room{{14}}\section*{{{escape.latex(section.title)}}}")
        parts += [_block(block, pictures, suffix) for block in section.blocks]
    body = "\n\n".join(parts)
    preamble = _resource("analysis.tex") + foreign_letters(body)
    return f"{preamble}\\begin{{document}}\n\n{body}\n\n\\end{{document}}\n"


def foreign_letters(text: str) -> str:
    """The lines of a preamble that let any engine set the letters of this text. They need iftex and fontspec."""
    declarations = "".join(rf"\foreign{{{ord(letter):04X}}}" + "\n" for letter in sorted(set(_FOREIGN.findall(text))))
    return declarations and _resource("scripts.tex") + declarations


def pdf(document: Document) -> bytes:
    pictures = {f"{picture.name}.pdf": picture.draw("pdf") for picture in document.pictures()}
    return typeset_any_script(source(document, suffix="pdf"), pictures)


def typeset_any_script(text: str, pictures: dict[str, bytes] | None = None) -> bytes:
    if _FOREIGN.search(text):
        # Only these two can use the system's fonts. Small TeX installations have their commands but not their files.
        for engine in ("xelatex", "lualatex"):
            with suppress(TypesettingError):
                return typeset(text, pictures, engines=[engine])
    return typeset(text, pictures)


def _resource(name: str) -> str:
    return files(__package__).joinpath(name).read_text(encoding="utf-8")


def _block(block: Block, pictures: str, suffix: str) -> str:
    if isinstance(block, str):
        return escape.latex(block)
    if isinstance(block, Lines):
        return "\n".join(
            [r"\begin{itemize}", *(r"\item " + escape.latex(item) for item in block.items), r"\end{itemize}"]
        )
    if isinstance(block, Picture):
        return rf"\plot{{{pictures}/{block.name}.{suffix}}}{{{escape.latex(block.caption)}}}"
    return "\n".join(map(_table, block.panels(_CHARACTERS_PER_LINE)))


def _table(grid: Grid) -> str:
    header, *rows = (" & ".join(map(_cell, row)) + r" \\" for row in [grid.header, *grid.rows])
    columns = "l" * grid.labels + "r" * (len(grid.header) - grid.labels)
    return "\n".join(
        [
            rf"\room{{{min(len(rows), 10)}}}\textit{{{escape.latex(grid.caption)}}}",
            rf"{{\small\begin{{longtable}}[l]{{{columns}}}",
            rf"\toprule {header} \midrule \endhead",
            *rows,
            r"\bottomrule",
            r"\end{longtable}}",
        ]
    )


def _cell(text: str) -> str:
    # The empty group keeps a leading bracket from being read as an argument of the rule above.
    return re.sub(r"^-(?=\d)", "$-$", re.sub(r"^\(", "{}(", escape.latex(text)))
