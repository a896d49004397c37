"""Typeset LaTeX with whichever TeX engine is installed, with shell escape off."""

import os
import shutil
import subprocess
from collections.abc import Mapping, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

ENGINES = ("pdflatex", "xelatex", "lualatex")
_SECONDS_PER_PASS = 120
_MOST_PASSES = 4


class TypesettingError(Exception):
    """No TeX engine is installed, or it stopped with an error."""


def find_engine(engines: Sequence[str] = ENGINES) -> str | None:
    """The path of the first of these engines that is installed."""
    return next(filter(None, map(shutil.which, engines)), None)


def typeset(source: str, files: Mapping[str, bytes] | None = None, engines: Sequence[str] = ENGINES) -> bytes:
    """The PDF of a whole LaTeX document. `files` holds the pictures that it includes, by file name."""
    engine = find_engine(engines)
    if engine is None:
        raise TypesettingError(
            f"a PDF needs a TeX engine, and none of {', '.join(engines)} is installed. "
            "Install TeX Live or MiKTeX, or write .tex, .html or .md instead."
        )
    with TemporaryDirectory(prefix="symdiscrim-") as name:
        folder = Path(name)
        for file, content in {**(files or {}), "document.tex": source.encode()}.items():
            (folder / file).write_bytes(content)
        _run(engine, folder)
        for _ in range(_MOST_PASSES - 1):
            # Contents, references and the widths of long tables settle when a pass leaves these files unchanged.
            before = _notes_between_passes(folder)
            _run(engine, folder)
            if _notes_between_passes(folder) == before:
                break
        if not (folder / "document.pdf").exists():
            raise TypesettingError("the document has no pages")
        return (folder / "document.pdf").read_bytes()


def _notes_between_passes(folder: Path) -> list[bytes]:
    return [path.read_bytes() for path in sorted(folder.iterdir()) if path.suffix in (".aux", ".toc")]


def _run(engine: str, folder: Path) -> None:
    name = Path(engine).stem
    try:
        done = subprocess.run(
            [engine, "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", "document.tex"],
            cwd=folder,
            # "p" keeps TeX's own reading and writing to the folder and the installation.
            env={**os.environ, "openin_any": "p", "openout_any": "p", "max_print_line": "1000"},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_SECONDS_PER_PASS,
        )
    except subprocess.TimeoutExpired:
        raise TypesettingError(f"{name} did not finish in {_SECONDS_PER_PASS} seconds") from None
    if done.returncode:
        lines = (done.stdout + done.stderr).splitlines()
        errors = [line for line in lines if line.startswith(("!", "l."))] or lines[-3:]
        raise TypesettingError(f"{name} stopped: " + " ".join(errors[:3]))
