"""A page as Markdown, with the mathematics between dollar signs."""

from __future__ import annotations

import re

from ..report import escape
from .page import Block, Chain, Comments, Emphasis, Heading, Math, Page, Paragraph, Reference, Span, Spans, Subheading


def document(page: Page) -> str:
    contents = "".join(
        f"{item.number}. [{escape.markdown(item.title)}](#chapter-{item.number})\n" for item in page.headings
    )
    return f"# {escape.markdown(page.title)}\n\n" + (contents and contents + "\n") + fragment(page)


def fragment(page: Page) -> str:
    return _blocks(page.blocks) + "\n"


def _blocks(blocks: tuple[Block, ...]) -> str:
    return "\n\n".join(map(_block, blocks))


def _block(block: Block) -> str:
    if isinstance(block, Heading):
        return f'<a id="chapter-{block.number}"></a>\n\n## {block.number}. {escape.markdown(block.title)}'
    if isinstance(block, Subheading):
        return f"### {escape.markdown(block.title)}"
    if isinstance(block, Paragraph):
        text = ("".join(map(_span, block.spans)) + " ∎" * block.ends_proof).strip()
        return re.sub(r"^<!-- skip --> ", "<!-- skip -->\n\n", text)  # a line that opens with a comment is raw HTML
    if isinstance(block, Comments):
        return f"<!-- {block.lines[0]} -->" if len(block.lines) == 1 else "\n".join(["<!--", *block.lines, "-->"])
    if isinstance(block, Chain):
        return "<!-- skip -->\n\n" * block.skipped + f"$$\n{_chain(block)}\n$$"
    heading = f'<a id="{block.name}"></a>\n\n### Theorem {block.number}. {escape.markdown(block.title)}'
    return f"{heading}\n\n{_blocks(block.blocks)}"


def _chain(chain: Chain) -> str:
    rows = list(chain.rows())
    if len(rows) == 1 and not rows[0].reason:
        return f"{rows[0].left} {rows[0].right}".strip()
    lines = [f"{row.left} &{row.right}".strip() + _reason(row.reason) for row in rows]
    return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"


def _reason(reason: Spans) -> str:
    """Web renderers know no escapes inside a text remark, so the characters that would need one are left out."""
    words = "".join(f"Theorem {span.number}" if isinstance(span, Reference) else str(span) for span in reason)
    return words and r" && \text{" + re.sub(r"[\\{}$%&#^_~<>\s]+", " ", words) + "}"


def _span(span: Span) -> str:
    if isinstance(span, Math):
        return "<!-- skip --> " * span.skipped + f"${span.latex}$"
    if isinstance(span, Reference):
        return f"[Theorem {span.number}](#{span.name})"
    if isinstance(span, Emphasis):
        return f"*{escape.markdown(span.text)}*"
    return escape.markdown(span)
