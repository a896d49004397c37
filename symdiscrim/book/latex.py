"""A page as LaTeX."""

from __future__ import annotations

from ..report import escape
from ..report.write_latex import foreign_letters
from .page import Block, Chain, Comments, Emphasis, Heading, Math, Page, Paragraph, Reference, Span, Spans, Subheading

_PREAMBLE = r"""\documentclass[11pt,a4paper]{article}
\usepackage{iftex}
\ifPDFTeX
  \usepackage[T1]{fontenc}
  \usepackage{lmodern}
\else
  \usepackage{fontspec}
\fi
\usepackage[margin=2.5cm]{geometry}
\usepackage{amsmath,amssymb,amsthm,bm}
\usepackage[hidelinks]{hyperref}
\theoremstyle{definition}
\newtheorem{theorem}{Theorem}%s
\allowdisplaybreaks
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5ex plus 0.3ex}
\setlength{\emergencystretch}{4em}
%s\title{%s}
\author{}
\date{}
\begin{document}
\maketitle
"""

_FRAGMENT = r"""% This fragment needs the packages amsmath and amssymb.
\ifdefined\theorem\else\newtheorem{theorem}{Theorem}\fi
"""


def document(page: Page) -> str:
    chapters = bool(page.headings)
    text = body(page.blocks)
    preamble = _PREAMBLE % ("[section]" * chapters, foreign_letters(page.title + text), escape.latex(page.title))
    return preamble + ("\\tableofcontents\n\\bigskip\n" if chapters else "") + text + "\\end{document}\n"


def fragment(page: Page) -> str:
    return _FRAGMENT + body(page.blocks)


def body(blocks: tuple[Block, ...]) -> str:
    return "".join(_block(block) + "\n" for block in blocks)


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f"\n\\section{{{escape.latex(block.title)}}}"
    if isinstance(block, Subheading):
        return f"\n\\subsection*{{{escape.latex(block.title)}}}"
    if isinstance(block, Paragraph):
        # The mark that ends a proof stays with the display above it.
        return (
            _spans(block.spans) + r"\nopagebreak\hspace*{\fill}$\square$"
            if block.ends_proof
            else "\n" + _spans(block.spans)
        )
    if isinstance(block, Comments):
        return "\n".join(f"% {line}" for line in block.lines)
    if isinstance(block, Chain):
        return "% skip\n" * block.skipped + _chain(block)
    opening = f"\n\\medskip\n\\begin{{theorem}}[{{{escape.latex(block.title)}}}]\\label{{thm:{block.name}}}\n"
    return opening + body(block.blocks).lstrip("\n") + "\\end{theorem}"


def _chain(chain: Chain) -> str:
    rows = list(chain.rows())
    if len(rows) == 1 and not rows[0].reason:
        return f"\\[ {rows[0].left} {rows[0].right} \\]"
    # A tag is set flush right, and TeX drops it to a line of its own when the formula leaves no room.
    lines = [
        f"  {row.left} &{row.right}" + (rf" \tag*{{\footnotesize {_spans(row.reason)}}}" if row.reason else "")
        for row in rows
    ]
    return "\\begin{align*}\n" + " \\\\\n".join(lines) + "\n\\end{align*}"


def _spans(spans: Spans) -> str:
    return "".join(map(_span, spans))


def _span(span: Span) -> str:
    if isinstance(span, Math):
        return "% skip\n" * span.skipped + f"${span.latex}$"
    if isinstance(span, Reference):
        return f"Theorem~\\ref{{thm:{span.name}}}"
    if isinstance(span, Emphasis):
        return f"\\emph{{{escape.latex(span.text)}}}"
    return escape.latex(span)
