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
