"""A document as text for a terminal, and as Markdown."""

from textwrap import fill
from urllib.parse import quote

from . import escape
from .document import Block, Document, Grid, Lines, Picture, display_width


def terminal(document: Document, width: int = 100) -> str:
    """Plain text, without the pictures."""
    parts = [_underlined(document.title, "=")]
    for section in document.sections:
        blocks = [terminal_block(block, width) for block in section.blocks if not isinstance(block, Picture)]
        if blocks:
            parts += [_underlined(section.title, "-"), *blocks]
    return "\n\n".join(parts) + "\n"


def markdown(document: Document, pictures: str = ".") -> str:
    """Markdown that links to each picture as a PNG file in the folder `pictures`."""
    parts = ["# " + escape.markdown(document.title)]
    for section in document.sections:
        parts += [
            "## " + escape.markdown(section.title),
            *(_markdown_block(block, pictures) for block in section.blocks),
        ]
    return "\n\n".join(parts) + "\n"


def _underlined(title: str, rule: str) -> str:
    text = escape.terminal(title)
    return f"{text}\n{rule * display_width(text)}"


def terminal_block(block: str | Grid | Lines, width: int) -> str:
    if isinstance(block, str):
        return _wrapped(block, width)
    if isinstance(block, Lines):
        return "\n".join(_wrapped(item, width, "  ", "      ") for item in block.items)
    header, *rows = ([escape.terminal(cell) for cell in row] for row in [block.header, *block.rows])
    panels = Grid(block.caption, header, rows, block.labels).panels(width - 2)
    table = "\n\n".join("\n".join(("  " + "  ".join(row)).rstrip() for row in _padded(panel)) for panel in panels)
    return _wrapped(block.caption + ":", width) + "\n" + table if block.caption else table


def _wrapped(text: str, width: int, first: str = "", later: str = "") -> str:
    lines = fill(
        escape.terminal(text),
        width,
        initial_indent=first,
        subsequent_indent=later,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return lines.replace("\N{NO-BREAK SPACE}", " ")


def _padded(grid: Grid) -> list[list[str]]:
    def pad(position: int, cell: str) -> str:
        gap = " " * (widths[position] - display_width(cell))
        return cell + gap if position < grid.labels else gap + cell

    widths = grid.widths()
    return [[pad(position, cell) for position, cell in enumerate(row)] for row in [grid.header, *grid.rows]]


def _markdown_block(block: Block, pictures: str) -> str:
    if isinstance(block, str):
        return escape.markdown(block)
    if isinstance(block, Lines):
        return "\n".join("- " + escape.markdown(item) for item in block.items)
    caption = escape.markdown(block.caption)
    if isinstance(block, Picture):
        return f"![{block.name}]({quote(pictures)}/{block.name}.png)\n\n{caption}"
    header, *rows = ([escape.markdown(cell) for cell in row] for row in [block.header, *block.rows])
    rule = [":--"] * block.labels + ["--:"] * (len(header) - block.labels)
    table = "\n".join(f"| {' | '.join(row)} |" for row in _padded(Grid("", header, [rule, *rows], block.labels)))
    return f"{caption}:\n\n{table}" if caption else table
