"""Reads a file into its context lines and chains, in order."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from ..results import Notice, Place
from .chains import Chain, split
from .extract import MAX_FORMULA, ContextLine, Formula, Unclosed, context_lines, extract
from .files import Unreadable, find_named, is_latex, load, read_text
from .macros import Expander, Macro
from .source import Located, SourceMap

MAX_INPUT_DEPTH = 15
MAX_INPUTS = 1000

_FRONT_MATTER = re.compile(r"---\n.*?\n---", re.S)
_MYST_MACRO = re.compile(r"""^\s+['"]\\+([A-Za-z]+)['"]\s*:\s*(['"])(.*)\2\s*$""", re.M)


@dataclass(frozen=True)
class Passage:
    """A formula, split into chains."""

    formula: Formula
    chains: list[Chain]
    stray_brace: Located | None

    @property
    def is_display(self) -> bool:
        return self.formula.environment != "inline"


@dataclass
class Document:
    path: Path
    allowed: list[Path]
    sources: SourceMap = field(default_factory=SourceMap)
    items: list[ContextLine | Passage] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    inputs: list[Path] = field(default_factory=list)
    runaway: set[str] = field(default_factory=set)  # macros that do not stop expanding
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

    def place(self, *parts: Located) -> Place:
        """Where the first part starts, as wide as the parts run on that line."""
        offsets = [offset for part in parts for offset in part.offsets]
        return self.sources.place(offsets[0], offsets)

    def _include(
        self, name: str, suffixes: tuple[str, ...], files: tuple[str, ...], offset: int
    ) -> tuple[str, Located] | None:
        try:
            path = find_named(name, [self.path.parent, Path(files[-1]).parent, Path()], self.allowed, suffixes)
            if any(path.resolve() == Path(file).resolve() for file in files):
                raise Unreadable("it includes itself")
            if len(files) > MAX_INPUT_DEPTH or len(self.inputs) >= MAX_INPUTS:
                raise Unreadable(f"inputs are limited to {MAX_INPUTS} files, {MAX_INPUT_DEPTH} levels deep")
            self.inputs.append(path.resolve())
            return str(path), load(read_text(path), str(path), self.sources)
        except Unreadable as error:
            if suffixes != (".sty",) and len(self.notices) < MAX_INPUTS:  # most packages belong to the TeX installation
                self.notices.append(Notice(self.sources.place(offset), "input", f"{name} was not read: {error}"))
            return None


def read_document(
    text: str,
    path: Path,
    *,
    contexts: Sequence[tuple[Path, str]] = (),
    macros: Sequence[tuple[Path, str]] = (),
    allow: Sequence[Path] = (),
    inputs: bool = True,
) -> Document:
    """`contexts` and `macros` are files with their text. Without `inputs`, no file is opened. Raises `Unreadable`."""
    document = Document(path, [Path(), path.parent, *allow] if inputs else [])
    expander = Expander(document._include, _front_matter_macros(text), document.runaway)
    for file, source in macros:
        expander.expand(load(source, str(file), document.sources), str(file))
    body = expander.expand(load(text, str(path), document.sources), str(path))
    for file, source in contexts:
        lines = document.sources.add(source, str(file)).sub(re.compile(r"(?<!\\)%.*|^\s*#.*", re.M), "")
        document.items += context_lines(expander.expand(lines, str(file)))
    for item in extract(body, markdown=not is_latex(str(path), text)):
        if isinstance(item, Unclosed):
            message = f"{item.opener.text} is never closed, or not within {MAX_FORMULA:,} characters"
            document.notices.append(Notice(document.place(item.opener), "input", message))
        else:
            document.items.append(Passage(item, *split(item.content)) if isinstance(item, Formula) else item)
    return document


def _front_matter_macros(text: str) -> dict[str, Macro]:
    """The macros under `math:` in the front matter of a MyST page."""
    matter = _FRONT_MATTER.match(text)
    macros = {}
    for name, quote, body in _MYST_MACRO.findall(matter[0] if matter else ""):
        count = max(map(int, re.findall(r"#([1-9])", body)), default=0)
        macros[name] = Macro(body.replace("\\\\", "\\") if quote == '"' else body, count)
    return macros
