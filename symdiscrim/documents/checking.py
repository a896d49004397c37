"""Checks files, folders, or one claim that has no context."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path

from ..verdicts import Status, Verdict, worst
from .judging import Judge
from .reading.files import Unreadable, documents_in, read_text
from .reading.reader import Document, read_document
from .results import FileError, Report

Paths = Iterable[str | Path]


def _texts(paths: Paths, report: Report) -> list[tuple[Path, str]]:
    found = []
    for path in map(Path, paths):
        try:
            found.append((path, read_text(path)))
        except Unreadable as error:
            report.errors.append(FileError(str(path), str(error)))
    return found


def read_paths(
    paths: Paths, report: Report, context_files: Paths = (), macro_files: Paths = (), allow: Paths = ()
) -> list[Document]:
    """The documents among these files and folders. One that another includes is read only as part of that other."""
    contexts, macros, allowed = _texts(context_files, report), _texts(macro_files, report), list(map(Path, allow))
    if report.errors:
        return []
    files: dict[Path, Path] = {}
    for path in map(Path, paths):
        found = documents_in(path) if path.is_dir() else [path]
        files.update({file.absolute(): file for file in found})
        if not found:
            report.errors.append(FileError(str(path), "the folder holds no LaTeX, Markdown or notebook file"))
    documents = []
    for path, text in _texts(files.values(), report):
        try:
            documents.append(read_document(text, path, contexts=contexts, macros=macros, allow=allowed))
        except Unreadable as error:
            report.errors.append(FileError(str(path), str(error)))
    kept = list(documents)
    for document in documents:
        if any(document.path.resolve() in other.inputs for other in kept if other is not document):
            kept = [other for other in kept if other is not document]
    return kept


def _judge(
    documents: Sequence[Document], report: Report, timeout: float, progress: Callable[[int, int], None] | None
) -> Report:
    judges = [Judge(part, report, timeout) for document in documents for part in document.parts()]
    total, done = sum(bool(line.chain.signs) for judge in judges for line in judge.page.lines), count(1)
    for judge in judges:
        judge.run(lambda: progress(next(done), total) if progress else None)
    return report


def check_paths(
    paths: Paths,
    *,
    context_files: Paths = (),
    macro_files: Paths = (),
    allow: Paths = (),
    timeout: float = 10,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Check every formula in some files and folders.

    `allow` names more folders that `\\input` and `data` may read. `timeout` is for each claim. `progress` is called
    with the number of formulas done and their total. A file that cannot be read goes into the report's `errors`.
    """
    report = Report()
    return _judge(read_paths(paths, report, context_files, macro_files, allow), report, timeout, progress)


def check_text(text: str, name: str = "notes.md", timeout: float = 10) -> Report:
    """Check a document that is given as text. The suffix of `name` tells its format."""
    try:
        return _judge([read_document(text, Path(name))], Report(), timeout, None)
    except Unreadable as error:
        return Report(errors=[FileError(name, str(error))])


def check_bare_claim(claim: str, timeout: float = 10) -> Verdict:
    """The verdict on a claim that has no context, with its names inferred."""
    report = Report()
    Judge(read_document(f"\\[{claim}\n\\]", Path("claim.tex"), inputs=False), report, timeout, bare=True).run()
    verdicts = [result.verdict for result in report.results]
    for item in report.passed_over:
        if item.reason == "unsupported":
            verdicts.append(Verdict(Status.INVALID, item.detail))
        elif not report.results:
            message = f"with no context, this reads as a {item.reason}; declare its names with let and define lines"
            verdicts.append(Verdict(Status.UNDECIDED, message if item.reason != "rounded" else item.detail))
    verdict = worst(verdicts or [Verdict(Status.INVALID, "there is no relation to check, such as = or <")])
    return verdict if verdict.claim == claim else replace(verdict, claim=claim, source=verdict.source or verdict.claim)
