"""Opens documents and the files that they name, within limits."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from .masking import mask_latex, mask_markdown
from .restructured import mask_restructured
from .source import Located, SourceMap

UTF_8 = "utf-8-sig"
MAX_TEXT = 5_000_000
MAX_NOTEBOOK = 100_000_000  # outputs and images fill most of a notebook

LATEX = (".tex", ".ltx", ".latex", ".rnw", ".sty", ".cls")
DOCUMENTS = (".tex", ".ltx", ".rnw", ".md", ".markdown", ".myst", ".qmd", ".rmd", ".rst", ".ipynb")
_RENDERED = (".pdf", ".dvi", ".doc", ".docx", ".odt", ".ppt", ".pptx")


class Unreadable(Exception):
    """A file cannot be read; the message says why."""


class Missing(Unreadable):
    """There is no such file."""


def documents_in(folder: Path) -> list[Path]:
    """The documents under a folder, leaving out hidden folders and installed packages."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() in DOCUMENTS
        and path.is_file()
        and not any(
            re.match(r"\.|(node_modules|site-packages|_build)$", part) for part in path.relative_to(folder).parts
        )
    )


def read_text(path: Path, encoding: str = UTF_8) -> str:
    if path.suffix.lower() in _RENDERED:
        raise Unreadable("only sources can be checked: LaTeX, Markdown, reStructuredText or a notebook")
    limit = MAX_NOTEBOOK if path.suffix.lower() == ".ipynb" else MAX_TEXT
    advice = "save it as UTF-8, or name its encoding with --encoding"
    not_text = f"the file is not {'UTF-8' if encoding == UTF_8 else encoding} text; {advice}"
    try:
        with path.open(encoding=encoding) as file:
            text = file.read(limit + 1)
    except UnicodeError as error:
        raise Unreadable(not_text) from error
    except (OSError, ValueError) as error:
        raise Unreadable(getattr(error, "strerror", None) or str(error)) from error
    if len(text) > limit:
        raise Unreadable(f"the file is larger than the limit of {limit // 1_000_000} MB")
    if "\0" in text:
        raise Unreadable(not_text)
    return text


def find_named(name: str, folders: Sequence[Path], allowed: Iterable[Path], suffixes: Sequence[str] = ("",)) -> Path:
    """The file that a document names, looked for in `folders`. It must lie under one of `allowed`, links resolved."""
    roots = [root.resolve() for root in allowed]
    outside = False
    for path in (folder / (name + suffix) for folder in folders for suffix in suffixes):
        try:
            if not any(path.resolve().is_relative_to(root) for root in roots):
                outside = True
            elif path.is_file():
                return path
        except (OSError, ValueError, RuntimeError):
            continue
    if outside:
        raise Unreadable("it lies outside the working folder and the document's own; permit its folder with --allow")
    raise Missing("there is no such file")


def is_latex(name: str, text: str) -> bool:
    suffix = Path(name).suffix.lower()
    return suffix in LATEX or (suffix not in DOCUMENTS and "\\documentclass" in text)


def load(text: str, name: str, sources: SourceMap) -> Located:
    """The text of a document, with all that is not prose, mathematics or a context line blanked out."""
    if Path(name).suffix.lower() != ".ipynb":
        return _masked(text, name, None, sources)
    parts = []
    for number, cell in _markdown_cells(text):
        masked = _masked(cell, name, number, sources)
        parts += [masked, Located.at("\f\n", masked.offsets[-1])]
    return Located.join(parts)


def _masked(text: str, name: str, cell: int | None, sources: SourceMap) -> Located:
    if sources.size + len(text) > 2 * MAX_TEXT:
        raise Unreadable(f"the document and its inputs are larger than the limit of {2 * MAX_TEXT // 1_000_000} MB")
    text = re.sub("[\x02-\x07\f\ud800-\udfff]", " ", re.sub(r"\r\n?", "\n", text)) + "\n"
    mask = mask_latex if is_latex(name, text) else mask_markdown
    mask = mask_restructured if Path(name).suffix.lower() == ".rst" else mask
    return Located(mask(text), sources.add(text, name, cell).offsets)


def _markdown_cells(text: str) -> list[tuple[int, str]]:
    try:
        notebook = json.loads(text)
        sheets = notebook.get("worksheets", [notebook])
        cells = [cell for sheet in sheets for cell in sheet["cells"]]
        prose = [(at, cell) for at, cell in enumerate(cells, 1) if cell["cell_type"] in ("markdown", "heading")]
        return [(at, "# " * (cell["cell_type"] == "heading") + "".join(cell["source"])) for at, cell in prose]
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise Unreadable(f"the notebook is cut off or is not JSON: {error.msg} ({place})") from error
    except (AttributeError, KeyError, TypeError, ValueError, RecursionError) as error:
        raise Unreadable(
            "the file is not a notebook of format 3 or 4: it needs cells with a type and a source"
        ) from error
