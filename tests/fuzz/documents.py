"""Coverage-guided fuzzing of the document reader.

    pip install atheris
    python -m tests.fuzz.documents -max_total_time=600 -timeout=20

Any text must be read or refused as unreadable, and each relation sign must have a place in the text. With the
variable JUDGE=1 the relations are judged too, which is far slower, and must raise nothing either.
"""

import os
import re
import sys
import tempfile
from pathlib import Path

DATA = Path(__file__).parents[1] / "data"
SUFFIXES = [".tex", ".md", ".ipynb"]
WORDS = r"""
    $$ \[ \] \( \) \\ & \quad <!-- --> ``` ```{math} % \begin{align} \end{align} \begin{cases} \end{cases} \iffalse \fi
    \newcommand \def \let \input{ \newenvironment #1 \text{ \implies \iff := \approx \propto \sum_{i\inC_k} \arg\max_k
    P(y=k|x) 1\{y_i=k\} \mathcal{N}( \in\mathbb{R}^ \boxed{ \left( \right. \Sigma^{-1} \mu_k ^T +\text{const} where
"""


def try_text(text, suffix, judge):
    from symdiscrim.documents.judging.judge import BUG, Judge
    from symdiscrim.documents.page.lines import relations_of
    from symdiscrim.documents.page.page import Page
    from symdiscrim.documents.reading.files import Unreadable
    from symdiscrim.documents.reading.reader import read_document

    try:
        document = read_document(text, Path("fuzzed" + suffix), inputs=False)
    except Unreadable as error:
        assert str(error)
        return
    for part in document.parts():
        page = Page(part)
        for line in page.lines:
            for relation in relations_of(line):
                place = page.place(relation)
                assert 1 <= place.column <= len(place.text) + 1
        if judge:
            report = Judge(part, timeout=1).run()
            messages = [item.verdict.message for item in report.results] + [item.message for item in report.warnings]
            assert not [message for message in messages if BUG in message]


def _seeds():
    """Pieces of the sample documents, each after a byte that picks its format."""
    for path in sorted([*DATA.glob("documents/*/*"), *DATA.glob("cases/*")]):
        kind = SUFFIXES.index(path.suffix) if path.suffix in SUFFIXES else 1
        if path.suffix in (*SUFFIXES, ".qmd", ".Rmd"):
            text = path.read_text(encoding="utf-8")
            yield from (chr(kind) + piece for piece in ([text] if kind == 2 else re.findall(r"(?s).{1,500}\n\n", text)))


def main():
    import atheris

    with atheris.instrument_imports(include=["symdiscrim.documents"]):
        import symdiscrim.documents  # noqa: F401

    def fuzz(data):
        try_text(data[1:].decode(errors="replace"), SUFFIXES[sum(data[:1]) % 3], bool(os.environ.get("JUDGE")))

    with tempfile.TemporaryDirectory() as folder:
        corpus, dictionary = Path(folder, "corpus"), Path(folder, "words")
        corpus.mkdir()
        for number, seed in enumerate(_seeds()):
            (corpus / str(number)).write_text(seed, encoding="utf-8")
        escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS.split())
        dictionary.write_text("".join(f'"{word}"\n' for word in escaped))
        atheris.Setup([*sys.argv, f"-dict={dictionary}", "-max_len=1200", str(corpus)], fuzz)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
