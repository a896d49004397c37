import numpy as np
import pytest

import symdiscrim as sd
from symdiscrim import datasets


def crosses(axes):
    """The mistakes are drawn above all other points but the centroids."""
    [marks] = [marks for marks in axes.collections if marks.get_zorder() == 3]
    return np.asarray(marks.get_offsets())


def test_the_boundary_plot_draws_each_line_at_its_cutoff():
    analysis = sd.analyze(datasets.path("unbalanced"), "type")
    [axes] = analysis.plot("boundary").axes
    for line, cut in zip(axes.collections[:3], analysis.cutoffs.values(), strict=True):
        assert analysis.model.scores(line.get_paths()[0].vertices) == pytest.approx(cut.score, abs=1e-9)
    assert len(crosses(axes)) == 6


def test_the_scatter_marks_the_misclassified_rows():
    analysis = sd.analyze(datasets.path("iris"), "Species")
    assert np.array_equal(crosses(analysis.plot("scatter", labels=True).axes[0]), analysis.scores[[70, 83, 133]])


def test_each_region_panel_is_a_fit_to_its_pair():
    X, y = datasets.load("finance")
    panels = sd.analyze(X, y, method="qda").plot("regions", variables=["x1", "x3", "x4"]).axes
    assert len(panels) == 3
    for axes in panels:
        pair = {name: X[name] for name in (axes.get_xlabel(), axes.get_ylabel())}
        assert len(crosses(axes)) == np.count_nonzero(sd.qda(pair, y).predict(pair) != y)


def test_a_plot_that_does_not_exist():
    with pytest.raises(sd.DataError, match="no plot 'scores'; it has regions"):
        sd.analyze(datasets.path("iris"), "Species", method="qda").plot("scores")


def test_the_roc_plot_draws_each_estimate():
    analysis = sd.analyze(datasets.path("finance"), "y")
    estimates = analysis.resubstitution, analysis.leave_one_out, analysis.holdout
    for line, estimate in zip(analysis.plot("roc").axes[0].lines[:3], estimates, strict=True):
        assert np.trapezoid(line.get_ydata(), line.get_xdata()) == pytest.approx(estimate.roc.auc)


def test_normal_groups_lie_along_the_line():
    y = np.arange(1500) % 3
    X = np.random.default_rng(0).normal(size=(1500, 3)) * [1, 5, 20] + 9 * y[:, None]
    quantiles, distances = np.asarray(sd.analyze(X, y).plot("normality").axes[0].collections[0].get_offsets()).T
    assert distances[150:-150] == pytest.approx(quantiles[150:-150], rel=0.12)
