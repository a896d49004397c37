"""Bad files, and files that ask for too much."""

import pytest

from symdiscrim.documents import check_paths, check_text
from symdiscrim.documents.reading.files import MAX_TEXT
from tests.documents.reports import outcomes


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("missing.md", None, "No such file"),
        ("cut.ipynb", b'{"cells": [{"cell_type": "mark', "cut off"),
        ("other.ipynb", b"[1, 2]", "not a notebook"),
        ("deep.ipynb", b"[" * 100_000, "not a notebook"),
        ("latin.tex", "é $1=1$".encode("latin-1"), "UTF-8"),
        ("wide.md", "$1=1$".encode("utf-16-le"), "UTF-8"),
        ("large.md", b"a" * (MAX_TEXT + 1), "limit of 5 MB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_unreadable_file_names_its_cause_and_stops_no_other(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    (tmp_path / "good.md").write_text("$1+1 = 2$")
    report = check_paths([tmp_path / name, tmp_path / "good.md"])
    [error] = report.errors
    assert cause in error.message and error.file.endswith(name) and outcomes(report) == ["proved"]


def test_empty_file_and_empty_folder(tmp_path):
    assert "holds no" in check_paths([tmp_path]).errors[0].message
    (tmp_path / "a.tex").touch()
    assert check_paths([tmp_path]).to_dict() == {"results": [], "passed_over": [], "warnings": [], "errors": []}


@pytest.mark.parametrize(
    "macros",
    [
        r"\def\a{\a}",
        r"\def\a{x\a\a}",
        r"\def\a{\b}\def\b{\a}",
        r"\def\b#1{\b{#1#1}}\def\a{\b x}",
        "".join(rf"\def\{a}{{{(chr(92) + b) * 10}}}" for a, b in zip("abcdefgh", "bcdefghi", strict=True))
        + r"\def\i{}",
    ],
)
def test_runaway_macro(macros):
    report = check_text(macros + r" $\a = 1$ and $1+1 = 2$", "a.tex")
    assert outcomes(report) == ["invalid", "proved"] and r"\a refers to itself" in report.results[0].verdict.message


def test_deep_brackets_and_large_powers_are_refused():
    deep = "(" * 5000 + "x" + ")" * 5000
    report = check_text(f"<!-- let A, B: matrix(p, p) -->\n$${deep} = x$$\n$$(A+B)^{{200}} = A$$\n$$1+1 = 2$$")
    assert outcomes(report) == ["invalid", "invalid", "proved"]


def test_input_that_includes_itself(tmp_path):
    (tmp_path / "a.tex").write_text(r"\input{b} $1+1 = 2$")
    (tmp_path / "b.tex").write_text(r"\input{a}")
    report = check_paths([tmp_path / "a.tex"])
    assert outcomes(report) == ["proved"] and "includes itself" in report.errors[0].message


def test_input_depth(tmp_path):
    for level in range(30):
        (tmp_path / f"{level}.tex").write_text(rf"\input{{{level + 1}}}")
    assert "15 levels" in check_paths([tmp_path / "0.tex"]).errors[0].message


@pytest.fixture
def folders(tmp_path, monkeypatch):
    inside, outside = tmp_path / "inside", tmp_path / "outside"
    inside.mkdir()
    outside.mkdir()
    (outside / "secret.tex").write_text("$1+1 = 2$")
    (outside / "table.csv").write_text("x,y\n1,a\n2,a\n4,b\n6,b\n")
    (inside / "link.tex").symlink_to(outside / "secret.tex")
    monkeypatch.chdir(inside)
    return inside, outside


@pytest.mark.parametrize("name", ["../outside/secret", "link", "{outside}/secret.tex"])
def test_input_stays_inside_unless_allowed(folders, name):
    inside, outside = folders
    (inside / "a.tex").write_text(rf"\input{{{name.format(outside=outside)}}}")
    report = check_paths(["a.tex"])
    assert not report.results and "--allow" in report.errors[0].message
    assert outcomes(check_paths(["a.tex"], allow=[outside])) == ["proved"]


def test_data_stays_inside_unless_allowed(folders):
    inside, outside = folders
    (inside / "a.md").write_text("<!-- data ../outside/table.csv group y -->\n$m_1 = 1.5$")
    assert "--allow" in check_paths(["a.md"]).results[0].verdict.message
    assert outcomes(check_paths(["a.md"], allow=[outside])) == ["proved"]
