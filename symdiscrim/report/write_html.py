"""A document as one HTML file, with no scripts and nothing to fetch."""

from base64 import b64encode
from collections.abc import Sequence
from importlib.resources import files

from . import escape
from .document import Block, Document, Grid, Lines, Picture

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def page(document: Document) -> str:
    contents = "".join(
        f'<a href="#part-{number}">{escape.html(section.title)}</a> '
        for number, section in enumerate(document.sections, 1)
    )
    return f"""<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<title>{escape.html(document.title)}</title>
<style>
{files(__package__).joinpath("analysis.css").read_text(encoding="utf-8")}</style>
</head>
<body>
{fragment(document, f"<nav>{contents}</nav>")}
</body>
</html>
"""


def fragment(document: Document, navigation: str = "") -> str:
    """The body alone, which a notebook styles as its own."""
    parts = [f"<h1>{escape.html(document.title)}</h1>", navigation]
    for number, section in enumerate(document.sections, 1):
        parts += [f'<h2 id="part-{number}">{escape.html(section.title)}</h2>', *map(html_block, section.blocks)]
    return '<div class="mathjax_ignore tex2jax_ignore">\n' + "\n".join(parts) + "\n</div>"


def html_block(part: Block) -> str:
    if isinstance(part, str):
        return f"<p>{escape.html(part)}</p>"
    if isinstance(part, Lines):
        return "<ul>" + "".join(f"<li>{escape.html(item)}</li>" for item in part.items) + "</ul>"
    caption = escape.html(part.caption)
    if isinstance(part, Picture):
        image = f'<img alt="{part.name}" src="data:image/svg+xml;base64,{b64encode(part.draw("svg")).decode()}">'
        return f"<figure>{image}<figcaption>{caption}</figcaption></figure>"
    rows = "\n".join(_row(part, row, "td") for row in part.rows)
    table = f"<table>\n<thead>{_row(part, part.header, 'th')}</thead>\n<tbody>\n{rows}\n</tbody>\n</table>"
    return f'<figure class="table"><figcaption>{caption}</figcaption>{table}</figure>'


def _row(grid: Grid, row: Sequence[str], tag: str) -> str:
    cells = (f"<th class=label>{escape.html(cell)}</th>" for cell in row[: grid.labels])
    figures = (f"<{tag}>{escape.html(cell)}</{tag}>" for cell in row[grid.labels :])
    return f"<tr>{''.join(cells)}{''.join(figures)}</tr>"
