import csv
import io
import json
import shutil
import subprocess
import sys
from html.parser import HTMLParser

import pytest
from markdown_it import MarkdownIt

from symdiscrim import datasets
from symdiscrim.cli import main
from symdiscrim.report import pdf, pictures

IRIS = datasets.path("iris").read_text()
HOSTILE = ["<script>alert(1)</script>", r"\input{x}_$^%&#~[", "=1+1|*a*\x1b[2J"]


@pytest.fixture
def analyze(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        status = main(["analyze", *arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture
def hostile(tmp_path):
    text = IRIS.replace("Sepal.Length", "@<i>$x$</i>")
    for species, label in zip(["setosa", "versicolor", "virginica"], HOSTILE, strict=True):
        text = text.replace(species, label)
    (tmp_path / "data.csv").write_text(text)
    return "data.csv", "--group", "Species", "--columns", "@<i>$x$</i>,Petal.Width"


class Page(HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.links, self.texts = set(), [], set()
        self.feed(source)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("src", "href")]

    def handle_data(self, text):
        self.texts.add(text)


def test_the_report_has_the_tutorials_figures(analyze):
    status, out, _ = analyze("finance", "--group", "y")
    assert status == 0
    for figure in ["'ID' numbers the rows", "64.869", "4.294e-10", "3.99986", "4/46", "28.154", "Bayes boundary"]:
        assert figure in out


@pytest.mark.parametrize("priors", ["0.25,0.75", "2=3/4,1=1/4"])
def test_options_reach_the_fit(analyze, priors):
    _, out, _ = analyze(
        "finance", "--group", "y", "--columns", "x3,x1", "--method", "qda", "--priors", priors, "--json"
    )
    found = json.loads(out)
    assert (found["variables"], found["priors"], found["classes"]) == (["x3", "x1"], [0.25, 0.75], ["1", "2"])
    assert "log_determinants" in found["qda"]


def test_new_rows_are_scored_and_joined(analyze, tmp_path):
    (tmp_path / "new.csv").write_text("x4;x3;x2;x1;firm\n0,452;1,086;-0,410;-0,448;=A1\n")
    status, out, _ = analyze("finance", "--group", "y", "--predict", "new.csv")
    [row] = csv.DictReader(io.StringIO(out))
    assert (status, row["firm"], row["x1"], row["predicted"]) == (0, "'=A1", "-0,448", "1")
    assert [float(row["posterior_1"]), float(row["LD1"])] == pytest.approx([0.9949306255, -2.967536513])


def test_new_rows_that_lack_a_column(analyze, tmp_path):
    (tmp_path / "new.csv").write_text("x1,x2,x3\n1,2,3\n")
    status, _, err = analyze("finance", "--group", "y", "--predict", "new.csv")
    assert status == 2
    assert "new.csv: there is no column 'x4'" in err


def test_labels_stay_text(analyze, hostile, tmp_path):
    assert analyze(*hostile, "-o", "r.html", "-o", "r.md", "-o", "r.csv", "-o", "r.txt")[0] == 0
    html = Page((tmp_path / "r.html").read_text())
    markdown = Page(MarkdownIt().enable("table").render((tmp_path / "r.md").read_text()))
    for page in (html, markdown):
        assert {label.replace("\x1b", r"\x1b") for label in HOSTILE} <= page.texts
        assert not page.tags & {"script", "i", "em"}
    assert "img" in html.tags
    assert all(link.startswith(("#", "data:")) for link in html.links)
    assert "\x1b" not in (tmp_path / "r.txt").read_text()
    cells = [cell for row in csv.reader(io.StringIO((tmp_path / "r.csv").read_text())) for cell in row]
    assert not any(cell.startswith(("=", "@")) for cell in cells)


@pytest.mark.skipif(not (pdf.find_engine() and shutil.which("pdftotext")), reason="needs TeX and pdftotext")
def test_labels_stay_text_in_a_pdf(analyze, hostile):
    assert analyze(*hostile, "-o", "r.pdf")[0] == 0
    text = subprocess.run(["pdftotext", "r.pdf", "-"], capture_output=True, text=True, check=True).stdout
    assert r"\input{x}" in text
    assert HOSTILE[0] in text


@pytest.mark.skipif(not pdf.find_engine(["pdflatex"]), reason="needs pdflatex")
def test_latex_in_other_scripts_compiles_without_their_fonts(analyze, tmp_path):
    (tmp_path / "data.csv").write_text(IRIS.replace("setosa", "붓꽃 ирис α é"), encoding="utf-8")
    assert analyze("data.csv", "--group", "Species", "-o", "r.tex")[0] == 0
    assert pdf.typeset((tmp_path / "r.tex").read_text(encoding="utf-8"), engines=["pdflatex"]).startswith(b"%PDF")


def test_markdown_shows_the_plots_beside_it(analyze, tmp_path):
    assert analyze("unbalanced", "--group", "type", "-o", "r.md", "--plots", "my plots")[0] == 0
    links = Page(MarkdownIt().render((tmp_path / "r.md").read_text())).links
    assert links == [f"my%20plots/{name}.png" for name in ("normality", "scores", "boundary", "regions", "roc")]
    assert (tmp_path / "my plots/boundary.png").read_bytes().startswith(b"\x89PNG")


def test_a_failed_run_changes_no_file(analyze, tmp_path, monkeypatch):
    (tmp_path / "r.md").write_text("old")
    (tmp_path / "data.csv").write_text(IRIS)
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(pictures, "can_draw", lambda: False)
    for more, message in [
        (["-o", "r.pdf"], "needs a TeX engine"),
        (["--columns", "Petal.Widht"], "did you mean 'Petal.Width'"),
        (["-o", "data.csv"], "is read as an input"),
        (["-o", "r.docx"], "cannot tell the format"),
        (["-o", "nowhere/r.md"], "no folder"),
        (["--plots", "out"], "pip install matplotlib"),
    ]:
        status, _, err = analyze("data.csv", "--group", "Species", "-o", "r.md", *more)
        assert (status, message in err) == (2, True), err
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"r.md": "old", "data.csv": IRIS}


def test_without_matplotlib_the_page_says_how_to_get_plots(analyze, tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "matplotlib", None)
    assert analyze("iris", "--group", "Species", "-o", "r.html")[0] == 0
    assert pictures.INSTALL in Page((tmp_path / "r.html").read_text()).texts


@pytest.mark.parametrize("output", ["data.csv", "new.csv", "link.csv", "twin.csv", "plots/../data.csv"])
def test_no_name_for_an_input_overwrites_it(analyze, tmp_path, output):
    for name in ("data.csv", "new.csv"):
        (tmp_path / name).write_text(IRIS)
    (tmp_path / "link.csv").symlink_to("data.csv")
    (tmp_path / "twin.csv").hardlink_to("new.csv")
    status, _, message = analyze("data.csv", "--group", "Species", "--predict", "new.csv", "-o", output)
    assert status == 2 and "is not overwritten" in message
    assert (tmp_path / "data.csv").read_text() == (tmp_path / "new.csv").read_text() == IRIS


def test_a_plot_does_not_overwrite_an_input(analyze, tmp_path):
    (tmp_path / "scores.png").write_text(IRIS)
    status, _, message = analyze("scores.png", "--group", "Species", "--plots", ".")
    assert status == 2 and "is not overwritten" in message
    assert (tmp_path / "scores.png").read_text() == IRIS
