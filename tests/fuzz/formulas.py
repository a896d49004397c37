"""Coverage-guided fuzzing of the formula and context reader.

    pip install atheris
    python -m tests.fuzz.formulas -max_total_time=600 -timeout=20

Any text must be read or refused with a NotationError, and whatever is read must print, and use only declared names.
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

from tests.verdicts.claims import LABELLED


def try_text(text):
    """The last line is the claim, and those before it are its context."""
    from symdiscrim.language import NotationError, names_in, outline, read_context, readings, to_latex
    from symdiscrim.terms import symbols

    *lines, claim = text.split("\n")
    for scan in (names_in, outline):
        with suppress(NotationError):
            scan(claim)
    try:
        found = readings(claim, read_context(lines))
    except NotationError as error:
        assert error.message
        assert 0 <= error.start <= len(error.source) and error.end <= len(error.source)
        return
    for reading in found:
        context = reading.context
        for term in (reading.term, *context.assumptions):
            for symbol in symbols(term):
                assert context.declarations[symbol.data].at(symbol.args[2:]) is symbol
        assert to_latex(reading.term)


def main():
    import atheris

    with atheris.instrument_imports(include=["symdiscrim"]):
        from symdiscrim.language import spellings

    tables = [table for table in vars(spellings).values() if isinstance(table, dict | set | frozenset)]
    words = {word for table in tables for word in table if isinstance(word, str) and not word.startswith("__")}
    words |= {"let ", "define ", "assume ", " for i in 1..n", r"\begin{pmatrix}", r"\end{pmatrix}", r"\mid", r"\pdv"}
    with tempfile.TemporaryDirectory() as folder:
        corpus, dictionary = Path(folder, "corpus"), Path(folder, "words")
        corpus.mkdir()
        for case in LABELLED:
            (corpus / case["id"]).write_text("\n".join([*case["context"], case["claim"]]), encoding="utf-8")
        escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in sorted(words))
        dictionary.write_text("".join(f'"{word}"\n' for word in escaped))
        arguments = [*sys.argv, f"-dict={dictionary}", "-max_len=700", str(corpus)]
        atheris.Setup(arguments, lambda data: try_text(data.decode(errors="replace")))
        atheris.Fuzz()


if __name__ == "__main__":
    main()
