"""Worked examples, against figures from R."""

import json
from pathlib import Path

import pytest

import symdiscrim as sd
from symdiscrim import datasets
from symdiscrim.book import find, render
from symdiscrim.book.worked import WorkedTable

REFERENCE = Path(__file__).parents[1] / "data" / "reference"


def example(name, table, format="md"):
    return render(find(name), format, data=table).rpartition("xample")[2]


@pytest.mark.parametrize("name", datasets.NAMES)
def test_the_figures_are_those_of_the_reference(name):
    table, reference = WorkedTable(*datasets.load(name)), json.loads((REFERENCE / f"{name}.json").read_text())
    assert f"= {reference['manova']['wilks']['statistic']:#.4g}" in example("wilks_product", table)
    assert f"= {reference['manova']['pillai']['statistic']:#.4g}" in example("pillai_trace", table)
    assert f"= {reference['lda']['svd'][0] ** 2:#.4g}".rstrip(".") in example("f_at_eigenvector", table)


def test_every_theorem_has_an_example_from_the_firms():
    assert "No example" not in render(format="md", data=WorkedTable(*datasets.load("finance")))


def test_what_is_zero_in_theory_is_printed_as_zero():
    assert "10^{-" not in example("uncorrelated_scores", WorkedTable(*datasets.load("iris")))


def test_the_steps_show_their_arithmetic():
    table = WorkedTable([[0], [2], [4], [6]], ["a", "a", "b", "b"])
    assert r"J(b) &= \frac{(-4)^2}{2}" in example("best_separation", table)


def test_a_table_that_breaks_a_hypothesis_gives_no_example():
    equal_means = WorkedTable([[0], [2], [-1], [3]], ["a", "a", "b", "b"])
    assert "does not satisfy the hypotheses" in example("best_separation", equal_means)


def test_labels_stay_text():
    table = WorkedTable({"<b>x": [0, 2, 4, 7]}, [r"$\input{a}$", r"$\input{a}$", "b", "b"])
    assert "<b>" not in render(find("cauchy_schwarz"), "html", data=table)
    assert r"\input" not in render(find("cauchy_schwarz"), "tex", data=table)


def test_singular_data_are_refused():
    with pytest.raises(sd.DataError):
        WorkedTable([[0, 0], [1, 2], [2, 4], [4, 8]], ["a", "a", "b", "b"])
