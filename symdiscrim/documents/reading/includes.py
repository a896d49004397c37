"""Follows the files that a document includes, and finds the main file that includes a chapter."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from ..results import FileError
from .files import DOCUMENTS, UTF_8, Missing, Unreadable, find_named, load, read_text
from .source import Located, SourceMap

MAX_INPUT_DEPTH = 15
MAX_INPUTS = 1000

# Files of the TeX installation that are loaded with \input.
_INSTALLED = frozenset(["glyphtounicode", "epsf", "xy", "xypic", "pstricks", "amssym", "amssym.def", "supp-pdf"])
_MAY_INCLUDE = re.compile(r"\\(?:sub)?(?:input|include|import|file)|Input|\bchild\b|_child|\binclude(?:_relative)?\b")
_NAMED_ROOT = re.compile(r"^%\s*!\s*TEX\s+root\s*=\s*(.*\S)|\\documentclass\[([^\]]+)\]\{subfiles\}", re.I | re.M)
_WHOLE = re.compile(r"^[^%\n]*\\documentclass(?![^\n]*\{(?:subfiles|standalone)\})", re.M)


@dataclass(frozen=True)
class Origin:
    """The files that are being read, outermost first, and the folders in which their names are looked up first."""

    files: tuple[Path, ...]
    folders: tuple[Path, ...] = ()


@dataclass(frozen=True)
class Request:
    """One inclusion. An `optional` file may be missing. A `nearby` one, and its own inputs, are first looked for
    beside the file that names them."""

    name: str
    suffixes: tuple[str, ...]
    offset: int
    optional: bool = False
    nearby: bool = False


@dataclass
class Includes:
    """Reads the files under `allowed`. `chains` holds each file that was read, after all those that led to it."""

    main: Path
    allowed: list[Path]
    sources: SourceMap
    encoding: str = UTF_8
    chains: list[tuple[Path, ...]] = field(default_factory=list)
    errors: list[FileError] = field(default_factory=list)

    def find(self, request: Request, origin: Origin) -> Path:
        own = origin.files[-1].parent
        first = (own,) if request.nearby else origin.folders
        return find_named(request.name, [*first, self.main.parent, own, Path()], self.allowed, request.suffixes)

    def exists(self, request: Request, origin: Origin) -> bool:
        try:
            self.find(request, origin)
        except Missing:
            return False
        except Unreadable:
            return True  # perhaps; the attempt to read it will say why not
        return True

    def read(self, request: Request, origin: Origin) -> tuple[Located, Origin] | None:
        try:
            path = self.find(request, origin)
            if any(path.resolve() == file.resolve() for file in origin.files):
                raise Unreadable("it includes itself")
            if len(origin.files) > MAX_INPUT_DEPTH or len(self.chains) >= MAX_INPUTS:
                raise Unreadable(f"inputs are limited to {MAX_INPUTS} files, {MAX_INPUT_DEPTH} levels deep")
            self.chains.append(tuple(file.resolve() for file in (*origin.files, path)))
            folders = (path.parent, *origin.folders) if request.nearby else origin.folders
            return load(read_text(path, self.encoding), str(path), self.sources), Origin((*origin.files, path), folders)
        except Unreadable as error:
            expected = request.optional or request.name.removesuffix(".tex") in _INSTALLED
            if not (expected and isinstance(error, Missing)) and len(self.errors) < MAX_INPUTS:
                place = self.sources.place(request.offset)
                message = f"{place.cited()} includes {request.name}, which cannot be read: {error}"
                self.errors.append(FileError(place.file, message))
            return None

    def includes(self, path: Path) -> bool:
        return any(chain[-1] == path.resolve() for chain in self.chains)

    def under(self, paths: list[Path]) -> set[Path]:
        """These files and all that they include."""
        wanted = {path.resolve() for path in paths}
        return wanted | {chain[-1] for chain in self.chains if wanted.intersection(chain)}


def possible_main_files(path: Path, text: str, encoding: str) -> Iterator[tuple[Path, str]]:
    """The files that might include this one, with their text: any that it names as its root, and then those in its
    folder and in each folder above it, as far as the working folder."""
    if _WHOLE.search(text):
        return
    folders = [path.parent]
    while folders[-1].resolve() != Path.cwd() and folders[-1].resolve().is_relative_to(Path.cwd()):
        folders.append(folders[-1].parent if folders[-1].name not in ("", "..") else folders[-1] / "..")
    candidates = [
        other for folder in folders for other in sorted(folder.glob("*")) if other.suffix.lower() in DOCUMENTS
    ]
    if root := _NAMED_ROOT.search(text):
        named = path.parent / (root[1] or root[2])
        candidates.insert(0, named if named.suffix else named.with_name(named.name + ".tex"))
    for other in candidates:
        try:
            found = find_named(str(other), [Path()], [Path(), path.parent])
            if found.suffix.lower() != ".ipynb" and _MAY_INCLUDE.search(source := read_text(found, encoding)):
                yield found, source
        except Unreadable:
            continue  # it was not asked for, so it is no error of this run
