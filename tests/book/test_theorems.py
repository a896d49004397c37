"""The book itself: every theorem is proved, and speaks of the formulas that are run."""

import re
from dataclasses import replace

import pytest

from symdiscrim import kernel
from symdiscrim.book import check_theorem, find, lemmas_for, mistakes, theorems
from symdiscrim.book.checking import check_mistake
from symdiscrim.book.reading import read_theorem
from symdiscrim.budget import Budget
from symdiscrim.formulas import Basis, catalog, obligation
from symdiscrim.language import read_name
from symdiscrim.refute import Refuter
from symdiscrim.terms import Op
from symdiscrim.verdicts import decide
from tests.analysis.test_one_source import with_a_sign_changed

CLAIMED = [item for item in catalog().values() if item.basis is Basis.THEOREM]


def by_name(items):
    return pytest.mark.parametrize("item", items, ids=lambda item: item.name)


@by_name(theorems())
def test_the_kernel_accepts_the_statement_and_every_link(item):
    checked = check_theorem(item)
    assert checked.problems == []
    assert checked.proved
    assert kernel.replay(checked.statement.certificate).statement is read_theorem(item).statement


@by_name(theorems())
def test_a_theorem_has_a_meaning_and_a_reason_for_each_step(item):
    derivation = read_theorem(item)
    assert item.meaning
    assert derivation.links
    assert all(link.reasons for link in derivation.links)
    assert derivation.statement not in derivation.context.assumptions


def test_names_differ_and_theorems_cite_only_earlier_ones():
    book = theorems()
    assert len({item.name for item in book}) == len(book) >= 50
    assert all(book.index(cited) < place for place, item in enumerate(book) for cited in item.cites)


def speaks_of(theorem, formula):
    labels = {item.data for item in read_theorem(theorem).statement.walk() if item.op is Op.NAMED}
    return formula in theorem.about and formula.template in labels


def is_refuted_with(theorem, formula, mutant):
    setting = theorem.setting
    about = [mutant if item is formula else item for item in setting.about]
    setting = replace(setting, about=about, fast_form=mutant if setting.fast_form is formula else setting.fast_form)
    derivation = read_theorem(replace(theorem, setting=setting))
    return Refuter(derivation.statement, derivation.context, Budget()).quick().counterexample is not None


@by_name(CLAIMED)
def test_a_formula_that_is_no_definition_or_approximation_has_a_theorem_that_a_changed_sign_breaks(item):
    mutant = replace(item, expr=with_a_sign_changed(item.expr))
    assert any(is_refuted_with(theorem, item, mutant) for theorem in theorems() if speaks_of(theorem, item))


def test_a_changed_sign_in_the_linear_function_fails_the_check_of_the_bayes_rule():
    formula, theorem = catalog()["linear_discriminant"], find("linear_posterior")
    mutant = replace(formula, expr=with_a_sign_changed(formula.expr))
    setting = replace(theorem.setting, about=[mutant if item is formula else item for item in theorem.about])
    assert check_theorem(replace(theorem, setting=setting)).statement.status == "refuted"


@by_name([item for item in CLAIMED if item.equals is not None])
def test_a_fast_form_equals_what_the_catalog_says_it_does(item):
    lemmas = [
        lemma for theorem in theorems() if theorem.setting.fast_form is item for lemma in lemmas_for(theorem.name)
    ]
    assert decide(*obligation(item), timeout=120, lemmas=lemmas).status == "proved"


@by_name(mistakes())
def test_a_mistake_is_refuted_and_its_correction_proved(item):
    refutation, correction = check_mistake(item)
    assert (refutation.status, correction.status) == ("refuted", "proved")
    assert item.name not in {theorem.name for theorem in theorems()}


@by_name(mistakes())
def test_the_printed_case_is_the_whole_counterexample(item):
    refutation = check_mistake(item)[0]
    hypotheses = [line.removeprefix("assume ") for line in item.setting.lines if re.match(r"assume \w =", line)]
    fixed = [equation.partition(" =")[0] for equation in (*item.case, *hypotheses)]
    assert {read_name(name) for name in refutation.counterexample} <= set(map(read_name, fixed))


@pytest.mark.parametrize(
    ("name", "figures"),
    [
        ("pooled_divisor", ["0.04455", "0.04498"]),
        ("function_as_probability", ["8.458", "3.004", "0.995"]),
        ("distance_as_probability", ["5.87", "183.4", "3e-39"]),
        ("eigenvalue_as_f", ["32.19", "2366.1"]),
        ("plain_mean_constant", ["5.060", "4.630"]),
        ("score_as_difference", ["1.890", "0.155"]),
        ("sign_of_the_score", ["0.786", "20 rows", "22 rows", " 6."]),
        ("nearest_centroid_rule", ["13 rows", " 6."]),
        ("wrong_count", ["2 of the 21"]),
    ],
)
def test_the_effects_on_real_data_are_those_found_with_r(name, figures):
    effect = next(item for item in mistakes() if item.name == name).effect()
    assert [figure for figure in figures if figure not in effect] == []
