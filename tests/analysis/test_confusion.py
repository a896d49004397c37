"""The statistics of a confusion table against SciPy's, on tables that the reference data does not have."""

import numpy as np
import pytest
from scipy import stats

from symdiscrim.analysis import DataError
from symdiscrim.analysis.confusion import Confusion, confusion
from symdiscrim.analysis.split import stratified_split

TWO_BY_TWO = [
    [[5, 5], [5, 5]],
    [[3, 0], [0, 4]],
    [[0, 7], [2, 0]],
    [[2, 3], [3, 5]],
    [[50_300, 49_700], [29_900, 30_100]],
]


@pytest.mark.parametrize("table", TWO_BY_TWO)
def test_two_classes(table):
    found = Confusion(["a", "b"], np.array(table))
    assert found.association.fisher_p_value == pytest.approx(stats.fisher_exact(table).pvalue, rel=1e-9)
    assert found.association.pearson_yates.p_value == pytest.approx(stats.chi2_contingency(table).pvalue, rel=1e-10)
    right = found.n - found.errors
    assert found.agreement.accuracy_interval == pytest.approx(stats.binomtest(right, found.n).proportion_ci())
    above_chance = stats.binomtest(right, found.n, found.agreement.no_information_rate, "greater")
    assert found.agreement.accuracy_p_value == pytest.approx(above_chance.pvalue)


def test_three_classes():
    table = np.array([[9, 3, 1], [1, 7, 0], [2, 4, 8]])
    found = Confusion([1, 2, 3], table).association
    assert found.pearson.statistic == pytest.approx(stats.chi2_contingency(table).statistic)
    assert found.cramers_v == pytest.approx(stats.contingency.association(table))
    assert (found.mcnemar.statistic, found.mcnemar.df) == (pytest.approx(2**2 / 4 + 1 / 3 + 4**2 / 4), 3)
    actual, predicted = np.divmod(np.repeat(np.arange(9), table.ravel()), 3)
    assert found.mantel_haenszel.statistic == pytest.approx(34 * stats.pearsonr(actual, predicted).statistic ** 2)


def test_an_empty_cell_adds_a_half_to_the_odds():
    found = Confusion([0, 1], np.array([[3, 0], [0, 4]])).association
    assert found.odds_ratio.estimate == pytest.approx(3.5 * 4.5 / 0.25)
    assert np.isnan([found.relative_risk_column_1.lower, found.mcnemar.p_value]).all()


def test_a_class_that_is_never_predicted():
    found = confusion(["a", "a", "b"], ["a", "a", "a"])
    assert found.table.tolist() == [[2, 0], [1, 0]]
    assert np.isnan([found.association.pearson.statistic, found.agreement.by_class["precision"][1]]).all()
    assert (found.agreement.kappa, found.association.fisher_p_value) == (0, 1)


def test_a_label_outside_the_classes():
    with pytest.raises(DataError, match="'c' is not one of the classes"):
        confusion(["a"], ["c"], ["a", "b"])


def test_a_split_takes_its_share_of_each_group_rounded_up():
    y = np.repeat(["a", "b", "c"], [100, 9, 1])
    training = stratified_split(y, 0.07, seed=5)
    assert y[training].tolist() == ["a"] * 7 + ["b", "c"]
    assert np.array_equal(training, stratified_split(y, 0.07, seed=5))
    assert not np.array_equal(training, stratified_split(y, 0.07, seed=6))
