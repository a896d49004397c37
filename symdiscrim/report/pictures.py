"""Which pictures an analysis has, and their captions. Only drawing them needs matplotlib."""

from __future__ import annotations

from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np

if TYPE_CHECKING:
    from symdiscrim.workflow import Analysis

INSTALL = "Plots need matplotlib. Install it with: pip install matplotlib (the 'plot' extra)"
CUT_NAMES = {"midpoint": "midpoint of the centroids", "zero": "zero of the score", "bayes": "Bayes boundary"}
MOST_POINTS = 2000
MOST_GROUPS = 30  # that get a panel, a region, a key or a column of their own
_MOST_REGION_VARIABLES = 6


def can_draw() -> bool:
    return find_spec("matplotlib") is not None


def captions(analysis: Analysis) -> dict[str, str]:
    """The pictures that exist for this analysis, by name."""
    model, found = analysis.model, {}
    thinned = f" A random {MOST_POINTS} of the rows are drawn." * (model.n > MOST_POINTS)
    few_groups = len(analysis.classes) <= MOST_GROUPS
    if analysis.scores is not None and few_groups:
        found["scores"] = "Scores on the first discriminant, by actual group, with their smoothed densities."
    if analysis.scores is not None and analysis.scores.shape[1] > 1:
        found["scatter"] = "The first two discriminants, by actual group." + thinned
    if analysis.cuts:
        found["boundary"] = (
            "The three cut-offs. Only the Bayes boundary divides the predicted classes. "
            "A marker grows with the log of the posterior odds." + thinned
        )
    if len(model.variables) > 1 and few_groups:
        best = len(model.variables) > _MOST_REGION_VARIABLES
        among = f"the {_MOST_REGION_VARIABLES} variables with the smallest Wilks' lambda" if best else "variables"
        found["regions"] = f"Class regions for each pair of {among}, from a fit to that pair alone." + thinned
    if len(analysis.classes) == 2:
        found["roc"] = f"The share of group {analysis.classes[1]} that is found, against the share of false alarms."
    if not model.is_regularized:
        found["normality"] = (
            "Squared distances of the rows from their own groups' means, against the chi-squared quantiles that "
            "large normal groups would give. Points far above the line are outliers." + thinned
        )
    return found


def region_variables(analysis: Analysis) -> list[str]:
    best = np.argsort(np.asarray(analysis.univariate.wilks, float), kind="stable")[:_MOST_REGION_VARIABLES]
    return [analysis.model.variables[position] for position in sorted(best)]
