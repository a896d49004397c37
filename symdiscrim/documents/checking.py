"""Checks files, folders, or one claim that has no context."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from itertools import count
from pathlib import Path

from ..verdicts import Status, Verdict, worst
from .judging.judge import Judge
from .reading.files import UTF_8, Unreadable, documents_in, read_text
from .reading.includes import possible_main_files
from .reading.reader import Document, read_document
from .results import FileError, Report

Paths = Iterable[str | Path]


def _texts(paths: Paths, report: Report, encoding: str) -> list[tuple[Path, str]]:
    found = []
    for path in map(Path, paths):
        try:
            report.files.append(str(path))
            found.append((path, read_text(path, encoding)))
        except Unreadable as error:
            report.errors.append(FileError(str(path), str(error)))
    return found


def read_paths(
    paths: Paths,
    report: Report,
    context_files: Paths = (),
    macro_files: Paths = (),
    allow: Paths = (),
    encoding: str = UTF_8,
) -> list[Document]:
    """The documents among these files and folders. A chapter is read as part of the file that includes it."""
    contexts, macros = _texts(context_files, report, encoding), _texts(macro_files, report, encoding)
    if report.errors:
        return []
    files: dict[Path, Path] = {}
    for path in map(Path, paths):
        found = documents_in(path) if path.is_dir() else [path]
        files.update({file.absolute(): file for file in found})
        if not found:
            report.errors.append(
                FileError(str(path), "the folder holds no LaTeX, Markdown, reStructuredText or notebook file")
            )
    read = cache(
        partial(read_document, contexts=contexts, macros=macros, allow=list(map(Path, allow)), encoding=encoding)
    )
    documents, texts = [], {}
    for path, text in _texts(files.values(), report, encoding):
        try:
            documents.append(read(text, path))
            texts[path] = text
        except Unreadable as error:
            report.errors.append(FileError(str(path), str(error)))
    documents = _outermost(documents)
    chapters: dict[Path, tuple[Document, list[Path]]] = {}
    for document in list(documents):
        if main := _main_file(document.path, texts[document.path], encoding, read):
            documents.remove(document)
            chapters.setdefault(main.path.resolve(), (main, []))[1].append(document.path)
    documents += [replace(main, only=main.includes.under(own)) for main, own in chapters.values()]
    for document in documents:
        report.errors += [error for error in document.includes.errors if document.covers(error.file)]
        report.files += [str(chain[-1]) for chain in document.includes.chains]
    return documents


def _outermost(documents: list[Document]) -> list[Document]:
    kept = list(documents)
    for document in documents:
        if any(other.includes.includes(document.path) for other in kept if other is not document):
            kept = [other for other in kept if other is not document]
    return kept


def _main_file(path: Path, text: str, encoding: str, read: Callable[[str, Path], Document]) -> Document | None:
    """The document of which this file is a chapter, if there is one."""
    found = []
    for other, source in possible_main_files(path, text, encoding):
        with suppress(Unreadable):
            if other.resolve() != path.resolve() and (document := read(source, other)).includes.includes(path):
                found.append(document)
    return next(iter(_outermost(found)), None)


def _judge(
    documents: Sequence[Document], report: Report, timeout: float, progress: Callable[[int, int], None] | None
) -> Report:
    judges = [Judge(part, timeout) for document in documents for part in document.parts()]
    total, done = sum(bool(line.signs) for judge in judges for line in judge.page.lines), count(1)
    for judge in judges:
        judge.run(lambda: progress(next(done), total) if progress else None)
        covers = judge.document.covers
        report.results += [item for item in judge.report.results if covers(item.place.file)]
        report.passed_over += [item for item in judge.report.passed_over if covers(item.place.file)]
        report.warnings += [item for item in judge.report.warnings if covers(item.place.file)]
    return report


def check_paths(
    paths: Paths,
    *,
    context_files: Paths = (),
    macro_files: Paths = (),
    allow: Paths = (),
    encoding: str = UTF_8,
    timeout: float = 10,
    progress: Callable[[int, int], None] | None = None,
) -> Report:
    """Check every formula in some files and folders.

    `allow` names more folders that `\\input` and `data` may read. `timeout` is for each claim. `progress` is called
    with the number of formulas done and their total. A file that cannot be read goes into the report's `errors`.
    """
    report = Report()
    return _judge(read_paths(paths, report, context_files, macro_files, allow, encoding), report, timeout, progress)


def check_text(text: str, name: str = "notes.md", timeout: float = 10) -> Report:
    """Check a document that is given as text. The suffix of `name` tells its format."""
    try:
        document = read_document(text, Path(name))
        return _judge([document], Report(errors=list(document.includes.errors)), timeout, None)
    except Unreadable as error:
        return Report(errors=[FileError(name, str(error))])


def check_bare_claim(claim: str, timeout: float = 10) -> Verdict:
    """The verdict on a claim that has no context, with its names inferred."""
    report = Judge(read_document(f"\\[{claim}\n\\]", Path("claim.tex"), inputs=False), timeout, bare=True).run()
    verdicts = [result.verdict for result in report.results]
    verdicts += [Verdict(Status.INVALID, item.message) for item in report.warnings if item.kind == "form"]
    for item in report.passed_over:
        if item.reason == "unsupported":
            verdicts.append(Verdict(Status.INVALID, item.detail))
        elif not report.results:
            message = f"with no context, this reads as a {item.reason}; declare its names with let and define lines"
            verdicts.append(Verdict(Status.UNDECIDED, message if item.reason != "rounded" else item.detail))
    verdict = worst(verdicts or [Verdict(Status.INVALID, "there is no relation to check, such as = or <")])
    return verdict if verdict.claim == claim else replace(verdict, claim=claim, source=verdict.source or verdict.claim)
