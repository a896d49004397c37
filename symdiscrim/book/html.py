"""A page as one HTML file, with the mathematics in MathML so that it needs no script and no network."""

from __future__ import annotations

import re
from importlib.resources import files

from latex2mathml.converter import convert

from ..report import escape
from .page import Block, Chain, Comments, Emphasis, Heading, Math, Page, Paragraph, Reference, Span, Spans, Subheading


def document(page: Page) -> str:
    title = escape.html(page.title)
    contents = "".join(
        f'<li><a href="#chapter-{item.number}">{escape.html(item.title)}</a></li>' for item in page.headings
    )
    return (
        '<!DOCTYPE html>\n<html lang="en">\n<head>\n<meta charset="utf-8">\n'
        f'<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"<title>{title}</title>\n</head>\n<body>\n"
        + _styled(f"<h1>{title}</h1>\n" + (contents and f"<nav><ol>{contents}</ol></nav>\n") + _blocks(page.blocks))
        + "</body>\n</html>\n"
    )


def fragment(page: Page) -> str:
    return _styled(_blocks(page.blocks))


def _styled(content: str) -> str:
    sheet = files(__package__).joinpath("book.css").read_text(encoding="utf-8")
    return f'<style>\n{sheet}</style>\n<article class="symdiscrim-book">\n{content}</article>\n'


def _blocks(blocks: tuple[Block, ...]) -> str:
    return "".join(_block(block) + "\n" for block in blocks if not isinstance(block, Comments))


def _block(block: Block) -> str:
    assert not isinstance(block, Comments)
    if isinstance(block, Heading):
        return f'<h2 id="chapter-{block.number}">{block.number}. {escape.html(block.title)}</h2>'
    if isinstance(block, Subheading):
        return f"<h3>{escape.html(block.title)}</h3>"
    if isinstance(block, Paragraph):
        return f"<p>{_spans(block.spans)}" + '<span class="end">∎</span>' * block.ends_proof + "</p>"
    if isinstance(block, Chain):
        rows = "".join(
            f'<tr><td class="left">{_math(row.left, display=True)}</td><td>{_math(row.right, display=True)}</td>'
            f'<td class="reason">{_spans(row.reason)}</td></tr>'
            for row in block.rows()
        )
        return f'<div class="chain"><table>{rows}</table></div>'
    heading = f"<h3>Theorem {block.number}. {escape.html(block.title)}</h3>"
    return f'<section class="theorem" id="{escape.html(block.name)}">\n{heading}\n{_blocks(block.blocks)}</section>'


def _math(latex: str, display: bool = False) -> str:
    if not latex:
        return ""
    mathml = convert(latex.replace("<", r"\lt ").replace(">", r"\gt "), display="block" if display else "inline")
    # Only the tags that the converter makes may stay tags: it copies the words of a text remark as they are.
    mathml = re.sub(
        r"<(?!/?m(?:ath|[inos]|row|su[bp]|subsup|frac|sqrt|root|t[a-z]+|over|under[a-z]*|s[a-z]+)\b)", "&lt;", mathml
    )
    return mathml.replace('display="block"', 'displaystyle="true"')


def _spans(spans: Spans) -> str:
    return "".join(map(_span, spans))


def _span(span: Span) -> str:
    if isinstance(span, Math):
        return _math(span.latex)
    if isinstance(span, Reference):
        return f'<a href="#{escape.html(span.name)}">Theorem {span.number}</a>'
    if isinstance(span, Emphasis):
        return f"<em>{escape.html(span.text)}</em>"
    return escape.html(span)
