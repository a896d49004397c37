"""What a page means does not depend on whether its lines are true."""

import re
from functools import cache
from pathlib import Path

from hypothesis import assume, given, settings, strategies as st

from symdiscrim.documents.page.lines import relations_of
from symdiscrim.documents.page.page import Page
from symdiscrim.documents.reading.reader import read_document

DOCUMENTS = Path(__file__).parents[1] / "data" / "documents"
PATHS = [path for folder in ("own", "correct1") for path in sorted((DOCUMENTS / folder).iterdir())]
PATHS = [path for path in PATHS if path.suffix != ".ipynb"]
# A sign between two terms, or the denominator of a coefficient
SLIP = re.compile(r"(?<=[\w})] )[-+](?= [\\\w(])|(?<=\\frac\{1\}\{)2(?=\})|(?<=\\frac1)2")
SWAPPED = {"+": "-", "-": "+", "2": "3"}


def _page(text, path):
    return Page(read_document(text, path, inputs=False))


def _meaning(page):
    found = []
    for line in page.lines:
        mentions = [item for tree in line.trees() for item in page.names.mentions(tree)]
        names = [(item.name, page.shape(item, line), page.properties(item, line)) for item in mentions]
        roles = [page.standings[item].role for item in relations_of(line) if item in page.standings]
        bindings = [
            [match.definition.source.order for match in page.definitions.above(item, relation)]
            for relation in relations_of(line)[:1]
            for item in mentions
        ]
        found.append((names, roles, bindings))
    return found


@cache
def _original(path):
    text = path.read_text(encoding="utf-8")
    page = _page(text, path)
    numbers = {page.place(item).line for line in page.lines for item in relations_of(line)}
    slips = [match for match in SLIP.finditer(text) if text.count("\n", 0, match.start()) + 1 in numbers]
    return text, slips, _meaning(page)


@settings(max_examples=150, deadline=None)
@given(st.sampled_from(PATHS), st.data())
def test_a_slip_changes_no_shape_property_binding_or_role(path, data):
    text, slips, meaning = _original(path)
    assume(slips)
    slip = data.draw(st.sampled_from(slips))
    assert _meaning(_page(text[: slip.start()] + SWAPPED[slip[0]] + text[slip.end() :], path)) == meaning
