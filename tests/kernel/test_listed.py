"""The page on trust lists every axiom, and gives the true size of the trusted code."""

from pathlib import Path

import pytest

from symdiscrim.kernel import AXIOMS

ROOT = Path(__file__).parents[2]
PAGE = (ROOT / "docs" / "trust.md").read_text(encoding="utf-8")


def test_the_table_of_axioms_is_current():
    table = PAGE.partition("| axiom | statement |\n| --- | --- |\n")[2].partition("\n\n")[0]
    assert table.splitlines() == [f"| `{name}` | {axiom.make.__doc__} |" for name, axiom in AXIOMS.items()]


@pytest.mark.parametrize("package", ["kernel", "exact", "operators", "terms"])
def test_the_stated_size_is_right(package):
    lines = sum(path.read_text(encoding="utf-8").count("\n") for path in (ROOT / "symdiscrim" / package).glob("*.py"))
    row = next(line for line in PAGE.splitlines() if line.startswith(f"| `symdiscrim/{package}`"))
    assert abs(int(row.split("|")[-2].replace(",", "")) - lines) <= 150
