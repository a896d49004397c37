"""The command, and the documents that it writes."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from symdiscrim.book import render, theorems
from symdiscrim.cli import main
from symdiscrim.report.pdf import find_engine
from symdiscrim.verdicts.deciding import Decision

needs_pdflatex = pytest.mark.skipif(not find_engine(["pdflatex"]), reason="pdflatex is not installed")
IRIS = ["--data", "iris", "--group", "Species"]
SOME = ["best_separation", "pooled_covariance", "schur_factorization"]


@pytest.fixture
def run(capsys):
    def run(*arguments):
        status = main(list(map(str, arguments)))
        return status, *capsys.readouterr()

    return run


def typeset_log(path):
    command = ["pdflatex", "-no-shell-escape", "-interaction=nonstopmode", "-halt-on-error", path.name]
    return subprocess.run(command, cwd=path.parent, capture_output=True, text=True, errors="replace", check=True).stdout


def test_the_book_in_the_docs_is_not_stale():
    committed = (Path(__file__).parents[2] / "docs" / "book.md").read_text(encoding="utf-8")
    assert committed == render(format="md"), "run: symdiscrim derive --all -o docs/book.md"


@pytest.fixture(scope="module")
def remembered_verdicts():
    """The two formats ask the same questions, and verdicts are reproducible, so each is answered once."""
    known, verdict = {}, Decision.verdict

    def remembered(self):
        lemmas = tuple(map(id, self.hints.get("lemmas", ())))
        key = self.statement, tuple(self.context.declarations.values()), self.context.assumptions, lemmas
        if key not in known:
            known[key] = verdict(self)
        return known[key]

    return remembered


@pytest.mark.parametrize("suffix", ["tex", "md"])
def test_the_written_book_passes_its_own_check(run, tmp_path, monkeypatch, remembered_verdicts, suffix):
    path = tmp_path / f"book.{suffix}"
    assert run("derive", "--all", "-o", path)[0] == 0
    monkeypatch.setattr(Decision, "verdict", remembered_verdicts)
    status, out, _ = run("check", path, "--json", "--timeout", 120)
    results = json.loads(out)["results"]
    assert [item["claim"] for item in results if item["status"] != "proved"] == []
    assert status == 0
    assert len(results) >= path.read_text(encoding="utf-8").count(r"\tag*" if suffix == "tex" else "&& ") >= 150


@pytest.mark.parametrize("suffix", ["tex", "md"])
@pytest.mark.parametrize(
    ("old", "new"),
    [(r"(u^T S u) - \frac", r"(u^T S u) + \frac"), ("M = b u^T - u", "M = b u^T + u")],
    ids=["step", "definition"],
)
def test_a_changed_sign_in_the_written_document_is_refuted(run, tmp_path, suffix, old, new):
    before, found, after = render(theorems()[:3], suffix).rpartition(old)
    assert found
    path = tmp_path / f"changed.{suffix}"
    path.write_text(before + new + after, encoding="utf-8")
    assert run("check", path)[0] == 1


@pytest.mark.parametrize(
    ("options", "present", "absent"),
    [
        (["--transpose", "top"], r"b^{\top} S b", "^T"),
        (["--transpose", "prime"], "b' S b", "^T"),
        (["--bold"], r"\mathbf{b}^T \mathbf{S} \mathbf{b}", "b^T"),
        (["--rename", r"S=\Sigma", "--rename", r"m=\mu", "--rename", "G=K"], r"\Sigma_g", "m_g"),
        (["--rename", "W=S_W", "--rename", "b=u", "--bold"], r"\tilde{\mathbf{u}}", r"\mathbf{b}"),
        (["--fragment"], r"\begin{theorem}", r"\documentclass"),
        (IRIS, "89.86", "No example"),
    ],
    ids=["top", "prime", "bold", "letters", "taken letter", "fragment", "worked"],
)
def test_each_style_is_applied_and_still_passes_the_check(run, tmp_path, options, present, absent):
    path = tmp_path / "styled.tex"
    assert run("derive", *SOME, *options, "-o", path)[0] == 0
    assert present in path.read_text(encoding="utf-8")
    assert absent not in path.read_text(encoding="utf-8")
    assert run("check", path)[0] == 0


@needs_pdflatex
@pytest.mark.parametrize("options", [[], ["--bold", "--transpose", "top", *IRIS]], ids=["plain", "bold and worked"])
def test_no_line_runs_off_the_page(run, tmp_path, options):
    assert run("derive", "--all", *options, "-o", tmp_path / "book.tex")[0] == 0
    assert "Overfull \\hbox" not in typeset_log(tmp_path / "book.tex")


@needs_pdflatex
def test_a_fragment_can_be_input_and_a_pdf_written(run, tmp_path):
    assert run("derive", "best_separation", "--fragment", "-o", tmp_path / "part.tex")[0] == 0
    whole = r"\documentclass{article}\usepackage{amsmath,amssymb}\begin{document}\input{part}\end{document}"
    (tmp_path / "whole.tex").write_text(whole)
    assert "Output written" in typeset_log(tmp_path / "whole.tex")
    assert run("derive", "best_separation", "-o", tmp_path / "one.pdf")[0] == 0
    assert (tmp_path / "one.pdf").read_bytes().startswith(b"%PDF")


def test_without_tex_a_pdf_is_refused_and_nothing_is_written(run, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    status, _, error = run("derive", "cauchy_schwarz", "-o", tmp_path / "a.md", "-o", tmp_path / "a.pdf")
    assert (status, list(tmp_path.iterdir())) == (2, [])
    assert "TeX engine" in error


def test_the_html_stands_alone_and_its_references_lead_somewhere():
    page = render(format="html")
    targets = set(re.findall(r'href="([^"]*)"', page))
    assert len(targets) > 30
    assert targets <= {f"#{name}" for name in re.findall(r'id="([^"]*)"', page)}
    assert not re.search(r"<script|<link|src=|url\(|\\[a-z]", page)


def test_the_list_gives_each_name_and_status(run):
    status, out, _ = run("derive", "--list", "--json")
    assert status == 0
    assert [(item["name"], item["status"]) for item in json.loads(out)["theorems"]] == [
        (item.name, "proved") for item in theorems()
    ]


def test_a_theorem_comes_after_those_that_it_cites(run):
    _, out, _ = run("derive", "best_separation")
    assert out.index(r"\label{thm:cauchy_schwarz}") < out.index(r"\ref{thm:cauchy_schwarz}")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "--all"),
        (["fishers_direction"], "did you mean"),
        (["woodbury", "-o", "out.docx"], "format"),
        (["woodbury", "-o", "missing/out.tex"], "cannot write"),
        (["woodbury", "--data", "x.csv"], "--group"),
        (["woodbury", "--data", "x.csv", "--group", "y"], "x.csv"),
        (["woodbury", *IRIS[:3], "Kind"], "Kind"),
        (["woodbury", "--rename", "A"], "OLD=NEW"),
        (["woodbury", "--rename", "Z=Y"], "no symbol Z"),
        (["woodbury", "--rename", r"A=\input{x}"], "not the name"),
        (["woodbury", "--rename", "U=X", "--rename", "V=X"], "both"),
        (["pooled_covariance", "--rename", "p=g"], "index"),
    ],
)
def test_a_bad_request_names_its_cause(run, tmp_path, monkeypatch, arguments, cause):
    monkeypatch.chdir(tmp_path)
    status, out, error = run("derive", *arguments)
    assert (status, out, list(tmp_path.iterdir())) == (2, "", [])
    assert cause in error
