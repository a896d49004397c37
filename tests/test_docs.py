"""Every example in the manual runs and prints what is shown, and every link leads somewhere."""

import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

import symdiscrim
import symdiscrim.testing

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", ROOT / "tests/data/README.md", *sorted(ROOT.glob("docs/*.md"))]


def tokens(page):
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def examples(page):
    return [token for token in tokens(page) if token.type == "fence" and token.info in ("python", "console")]


def name(page):
    return page.relative_to(ROOT).as_posix()


def shows(shown, printed):
    """Whether this is the output, where a line `...` stands for any number of lines."""
    lines = [r"(?:.*\n)*" if line == "..." else re.escape(line) + r" *\n" for line in shown.splitlines()]
    return re.fullmatch("".join(lines), printed) is not None


def run_commands(transcript):
    before, *steps = re.split(r"^\$ ", transcript, flags=re.MULTILINE)
    assert not before
    for step in steps:
        command, _, shown = step.partition("\n")
        program, *arguments = shlex.split(command)
        assert program == "symdiscrim"
        done = subprocess.run([sys.executable, "-m", program, *arguments], capture_output=True, encoding="utf-8")
        assert done.returncode in (0, 1, 3) and "Traceback" not in done.stderr, f"$ {command}\n{done.stderr}"
        assert shows(shown, done.stdout), f"$ {command}\n{done.stdout}"


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=name)
def test_examples(page, tmp_path, monkeypatch):
    shutil.copytree(ROOT / "docs/examples", tmp_path / "docs/examples")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("COLUMNS", "100")
    namespace = {"__name__": page.stem}
    for example in examples(page):
        if example.info == "console":
            run_commands(example.content)
        else:
            # The blank lines give a traceback the line numbers of the page.
            exec(compile("\n" * (example.map[0] + 1) + example.content, page, "exec"), namespace)


def test_output_that_differs_is_noticed():
    assert shows("a\n...\nc\n", "a\nb\nb\nc\n")
    assert not shows("a\n...\nc\n", "a\nb\n")
    assert not shows("", "a\n")


def test_the_first_command_of_the_readme_succeeds():
    command = re.search(r"/symdiscrim (check .*)", PAGES[0].read_text(encoding="utf-8"))[1]
    subprocess.run([sys.executable, "-m", "symdiscrim", *shlex.split(command)], cwd=ROOT, check=True)


def links(page):
    inline = [child for token in tokens(page) for child in token.children or ()]
    return [child.attrs["href"] for child in inline if child.type == "link_open"]


def anchors(page):
    text = page.read_text(encoding="utf-8")
    headings = re.findall(r"^#+ (.*)", text, flags=re.MULTILINE)
    slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
    return {*slugs, *re.findall(r'<a id="(.*?)"', text)}


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links(page):
    for link in {link for link in links(page) if "://" not in link}:
        file, _, anchor = link.partition("#")
        target = page.parent / file if file else page
        assert target.exists(), link
        assert not anchor or anchor in anchors(target), link


def test_the_readme_lists_every_page():
    assert {name(page) for page in ROOT.glob("docs/*.md")} <= set(links(PAGES[0]))


def test_the_index_has_every_public_name():
    index = (ROOT / "docs/api.md").read_text(encoding="utf-8")
    assert {*symdiscrim.__all__, *symdiscrim.testing.__all__} <= set(re.findall(r"\w+", index))
