"""The pytest nodes of a document: one test for each relation in it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from ..documents import check_paths
from ..documents.reading.files import DOCUMENTS
from ..documents.results import Place
from ..report.escape import terminal
from ..report.verdicts import describe

__all__ = ["DOCUMENTS", "Document"]


class Document(pytest.File):
    """Its formulas are checked as it is collected, since the reading of each can rest on the verdicts before it."""

    def collect(self) -> Iterator[pytest.Item]:
        report = check_paths([self.path])
        for error in report.errors:
            yield Relation.from_parent(self, name="read", line=1, failure=terminal(f"{error.file}: {error.message}"))
        for result in report.results:
            verdict = result.verdict
            if verdict.status in ("refuted", "invalid"):
                yield self._relation(result.place, failure=describe(verdict, result.place, result.guesses))
            elif verdict.status == "proved":
                yield self._relation(result.place)
            else:
                yield self._relation(result.place, doubt=f"{verdict.status}: {verdict.message}")
        for notice in report.warnings:
            if notice.is_about_mathematics:
                yield self._relation(notice.place, failure=terminal(f"{notice.place}: {notice.message}"))
        for passed_over in report.passed_over:
            if passed_over.reason == "unsupported":
                yield self._relation(passed_over.place, doubt=f"unsupported: {passed_over.detail}")

    def _relation(self, place: Place, failure: str = "", doubt: str = "") -> pytest.Item:
        file = "" if Path(place.file).resolve() == self.path.resolve() else f"{Path(place.file).name}-"
        cell = "" if place.cell is None else f"cell{place.cell}-"
        name = f"{file}{cell}line{place.line}-column{place.column}"
        relation = Relation.from_parent(self, name=name, line=place.line, failure=failure)
        if doubt:
            relation.add_marker(pytest.mark.skip(reason=terminal(doubt)))
        return relation


class Relation(pytest.Item):
    """It passes only when proved. It fails when refuted, invalid or warned of, and is otherwise skipped."""

    def __init__(self, *, line: int, failure: str, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.line, self.failure = line, failure

    def runtest(self) -> None:
        if self.failure:
            pytest.fail(self.failure, pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, self.line - 1, f"{self.path.name} {self.name}"
