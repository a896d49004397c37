"""A pytest plugin that collects the formulas of documents as tests.

pytest loads it in every run, so it imports the library only once it has been asked to collect a document.
"""

from pathlib import Path

import pytest

_INI = "symdiscrim_documents"


def pytest_addoption(parser: pytest.Parser) -> None:
    help_text = "check the formulas in Markdown, Quarto, R Markdown, LaTeX and notebook files"
    parser.getgroup("symdiscrim").addoption("--symdiscrim", action="store_true", help=help_text)
    parser.addini(_INI, "patterns of the documents whose formulas are always checked", type="args")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    config = parent.config
    if not (config.getoption("symdiscrim") or any(file_path.match(pattern) for pattern in config.getini(_INI))):
        return None
    from .collection import DOCUMENTS, Document

    return Document.from_parent(parent, path=file_path) if file_path.suffix.lower() in DOCUMENTS else None
