"""A false chapter fails the run, however it is included."""

import json

import pytest

from symdiscrim.cli import main

TRUE = "$$(a+b)^2 = a^2+2ab+b^2$$\n\n"
FALSE = {
    "tex": "% let A, B: matrix(p, p)\n$$(A B)^T = A^T B^T$$\n",
    "md": "<!-- let A, B: matrix(p, p) -->\n$$(A B)^T = A^T B^T$$\n",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "part").mkdir()
    for name in ("part/ch.tex", "part/my ch.tex", "part/ch.md", "part/ch.Rmd"):
        (tmp_path / name).write_text(FALSE["tex" if name.endswith("tex") else "md"])
    return tmp_path


@pytest.mark.parametrize(
    ("suffix", "inclusion"),
    [
        ("tex", r"\import{part/}{ch}"),
        ("tex", r"\subimport*{part}{ch.tex}"),
        ("tex", r"\includefrom{part/}{ch}"),
        ("tex", r"\InputIfFileExists{part/ch}{}{}"),
        ("tex", r"\IfFileExists{nowhere}{\input{nowhere}}{\input{part/ch}}"),
        ("tex", r"\newcommand{\dir}{part}\input{\dir/ch}"),
        ("tex", r"\def\file{part/ch}\input\file"),
        ("tex", r"\newcommand{\chap}[1]{\include{part/#1}}\chap{ch}"),
        ("tex", r'\input{"part/my ch"}'),
        ("tex", r'\input "part/my ch.tex"'),
        ("tex", r"\input part/ch"),
        ("Rnw", "<<one, child='part/ch.tex'>>=\n@"),
        ("Rmd", "```{r child='part/ch.Rmd'}\n```"),
        ("Rmd", "```{r, child = c('part/ch.Rmd', \"part/ch.md\"), echo=FALSE}\n```"),
        ("Rmd", "```{r child=here::here('part', 'ch.Rmd')}\n```"),
        ("Rmd", "`r knitr::knit_child('part/ch.Rmd')`"),
        ("qmd", "```{r}\n#| child: part/ch.Rmd\n```"),
        ("qmd", "{{< include part/ch.md >}}"),
        ("md", "```{include} part/ch.md\n```"),
        ("md", ":::{include} part/ch.md\n:::"),
        ("md", "{% include_relative part/ch.md %}"),
    ],
)
def test_a_false_chapter_is_found(folder, suffix, inclusion):
    (folder / f"main.{suffix}").write_text(TRUE + inclusion + "\n")
    assert main(["check", f"main.{suffix}"]) == 1


@pytest.mark.parametrize(
    ("suffix", "inclusion", "status"),
    [
        ("tex", r"\input{nowhere}", 2),
        ("tex", r"\input{\undefined/ch}", 2),
        ("Rmd", "```{r child=chapters}\n```", 2),
        ("tex", r"\InputIfFileExists{nowhere}{}{}\usepackage{amsmath}\input{glyphtounicode}", 0),
        ("Rmd", "```{r child='part/ch.Rmd', eval=FALSE}\n```", 0),
        ("Rmd", "```{r}\nfamily <- list(child = 'Ann')\n```", 0),
        ("md", "```{include} part/ch.md\n:literal:\n```", 0),
    ],
)
def test_only_a_needed_file_must_be_readable(folder, suffix, inclusion, status):
    (folder / f"main.{suffix}").write_text(TRUE + inclusion + "\n")
    assert main(["check", "--accept-tested", f"main.{suffix}"]) == status


def test_an_imported_chapter_finds_its_own_inputs_first(folder):
    (folder / "main.tex").write_text(r"\import{part/}{outer}")
    (folder / "part" / "outer.tex").write_text(r"\input{ch}")
    (folder / "ch.tex").write_text(TRUE)
    assert main(["check", "main.tex"]) == 1


def test_a_chapter_has_the_macros_and_context_of_its_main_file(folder, capsys):
    preamble = "\\documentclass{book}\n\\newcommand{\\T}{^T}\n% let M, N: matrix(p, p)\n"
    (folder / "book.tex").write_text(preamble + "\\input{part/ch}\n\\input{part/two}\n")
    (folder / "part" / "two.tex").write_text("$$M\\T N = N\\T M$$\n")
    assert main(["check", "--json", "part/two.tex"]) == 1
    results = json.loads(capsys.readouterr().out)["results"]
    assert [(item["file"], item["status"]) for item in results] == [("part/two.tex", "refuted")]


@pytest.mark.parametrize("arguments", [["page.html"], ["main.md"], ["part/ch.md", "--macros", "page.html"]])
def test_the_report_never_overwrites_an_input(folder, arguments):
    (folder / "page.html").write_text(TRUE)
    (folder / "main.md").write_text("{{< include page.html >}}\n")
    assert main(["check", *arguments, "--html", "./page.html"]) == 2
    assert (folder / "page.html").read_text() == TRUE
