"""Reads a file into its context lines and formulas, in order."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..results import Notice, Place
from .extract import MAX_FORMULA, ContextLine, Formula, Unclosed, context_lines, extract
from .files import UTF_8, is_latex, load
from .includes import Includes, Origin
from .macros import Expander, Macro
from .source import Located, SourceMap

_FRONT_MATTER = re.compile(r"---\n.*?\n---", re.S)
_MYST_MACRO = re.compile(r"""^\s+['"]\\+([A-Za-z]+)['"]\s*:\s*(['"])(.*)\2\s*$""", re.M)


@dataclass
class Document:
    path: Path
    includes: Includes
    sources: SourceMap
    only: set[Path] | None = None  # the files to report on, if not all
    items: list[ContextLine | Formula] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    runaway: set[str] = field(default_factory=set)  # macros that do not stop expanding
    macro_uses: dict[int, int] = field(default_factory=dict)  # where each starts, and where it ends
    unknown: set[str] = field(default_factory=set)  # undefined macros that have been reported

    def parts(self) -> list[Document]:
        """The stretches between `reset` lines. Each starts afresh, and only the first has the reader's notices."""
        parts = [replace(self, items=[])]
        for item in self.items:
            if isinstance(item, ContextLine) and item.content.text == "reset":
                parts.append(replace(self, items=[], notices=[]))
            else:
                parts[-1].items.append(item)
        return parts

    def covers(self, file: str) -> bool:
        return self.only is None or Path(file).resolve() in self.only

    def abbreviations(self, content: Located) -> dict[str, str]:
        """What each macro in some text has expanded to, with the way in which it was typed."""
        found = {}
        for start in dict.fromkeys(offset for offset in content.offsets if offset in self.macro_uses):
            end = self.macro_uses[start]
            inside = [at for at, offset in enumerate(content.offsets) if start <= offset < end]
            typed = self.sources.typed(start, end)
            if len(typed) == end - start:
                found[" ".join(content.text[inside[0] : inside[-1] + 1].split())] = typed
        return found

    def place(self, *parts: Located) -> Place:
        """Where the first part starts, as wide as the parts run on that line."""
        offsets = [offset for part in parts for offset in part.offsets]
        return self.sources.place(offsets[0], offsets)


def read_document(
    text: str,
    path: Path,
    *,
    contexts: Sequence[tuple[Path, str]] = (),
    macros: Sequence[tuple[Path, str]] = (),
    allow: Sequence[Path] = (),
    inputs: bool = True,
    encoding: str = UTF_8,
) -> Document:
    """`contexts` and `macros` are files with their text. Without `inputs`, no file is opened. Raises `Unreadable`."""
    sources = SourceMap()
    includes = Includes(path, [Path(), path.parent, *allow] if inputs else [], sources, encoding)
    document = Document(path, includes, sources)
    expander = Expander(document.includes, _front_matter_macros(text), document.runaway, document.macro_uses)
    for file, source in macros:
        expander.expand(load(source, str(file), sources), Origin((file,)))
    body = expander.expand(load(text, str(path), sources), Origin((path,)))
    for file, source in contexts:
        lines = document.sources.add(source, str(file)).sub(re.compile(r"(?<!\\)%.*|^\s*#.*", re.M), "")
        document.items += context_lines(expander.expand(lines, Origin((file,))))
    for item in extract(body, markdown=not is_latex(str(path), text)):
        if isinstance(item, Unclosed):
            message = f"{item.opener.text} is never closed, or not within {MAX_FORMULA:,} characters"
            document.notices.append(Notice(document.place(item.opener), "input", message))
        else:
            document.items.append(item)
    return document


def _front_matter_macros(text: str) -> dict[str, Macro]:
    """The macros under `math:` in the front matter of a MyST page."""
    matter = _FRONT_MATTER.match(text)
    macros = {}
    for name, quote, body in _MYST_MACRO.findall(matter[0] if matter else ""):
        count = max(map(int, re.findall(r"#([1-9])", body)), default=0)
        macros[name] = Macro(body.replace("\\\\", "\\") if quote == '"' else body, count)
    return macros
