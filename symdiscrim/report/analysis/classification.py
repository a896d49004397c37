"""The sections on how well the rule classifies."""

from __future__ import annotations

from collections.abc import Callable
from itertools import chain
from typing import TYPE_CHECKING, Any

import numpy as np

from ..document import Block, Grid
from ..figures import ABSENT, number, percent, probability
from ..pictures import MOST_GROUPS
from .common import absent, labelled

if TYPE_CHECKING:
    from symdiscrim.workflow import Analysis, Estimate

_MOST_ROWS_LISTED = 25
_BY_CLASS = {
    "sensitivity": "sensitivity (recall)",
    "specificity": "specificity",
    "pos_pred_value": "positive predictive value (precision)",
    "neg_pred_value": "negative predictive value",
    "f1": "F1",
    "prevalence": "prevalence",
    "detection_rate": "detection rate",
    "detection_prevalence": "detection prevalence",
    "balanced_accuracy": "balanced accuracy",
}
_TESTS = {
    "pearson": "Pearson",
    "pearson_yates": "Yates",
    "likelihood_ratio": "likelihood ratio",
    "mantel_haenszel": "Mantel-Haenszel",
    "mcnemar": "McNemar",
}
_MEASURES = {"phi": "phi", "contingency_coefficient": "contingency coefficient", "cramers_v": "Cramér's V"}


def estimates(analysis: Analysis) -> dict[str, Any]:
    return {
        "resubstitution": analysis.resubstitution,
        "leave-one-out": analysis.leave_one_out,
        "holdout": analysis.holdout,
    }


def tables(analysis: Analysis) -> list[Block]:
    if len(analysis.classes) > MOST_GROUPS:
        return _tables_of_many_groups(analysis)
    blocks: list[Block] = ["Rows are the actual groups, and columns the predicted ones."]
    for name, estimate in estimates(analysis).items():
        if not estimate:
            blocks.append(absent(f"The {name} error rate", estimate))
            continue
        blocks += [
            _counts(name.capitalize(), estimate),
            _shares(name.capitalize(), estimate),
            *_mistakes(analysis, name, estimate),
        ]
    if analysis.nearest_centroid:
        caption = "Nearest centroid, by resubstitution; this is the rule above only if the priors are equal"
        blocks.append(_counts(caption, analysis.nearest_centroid))
    return blocks


def _tables_of_many_groups(analysis: Analysis) -> list[Block]:
    """A line for each group, where a table of all pairs of groups could not be read."""
    found = {name: estimate for name, estimate in estimates(analysis).items() if estimate}
    columns = [_by_group(estimate.confusion) for estimate in found.values()]
    header = ["", *(title for name in found for title in (name, "most often as"))]
    rows = [[str(label), *chain(*cells)] for label, *cells in zip(analysis.classes, *columns, strict=True)]
    return [
        Grid("Errors in each group; the JSON output has the tables of actual by predicted", header, rows),
        *(absent(f"The {name} error rate", estimate) for name, estimate in estimates(analysis).items() if not estimate),
        *(block for name, estimate in found.items() for block in _mistakes(analysis, name, estimate)),
    ]


def _by_group(confusion: Any) -> list[tuple[str, str]]:
    wrong = confusion.table - np.diag(confusion.table.diagonal())
    return [
        (f"{errors}/{count}", str(confusion.classes[commonest]) if errors else "")
        for errors, count, commonest in zip(wrong.sum(1), confusion.table.sum(1), wrong.argmax(1), strict=True)
    ]


def unlabelled(analysis: Analysis) -> list[Block]:
    if (found := analysis.unlabelled) is None:
        return []
    table, identifiers = found.rows.table.only(slice(_MOST_ROWS_LISTED)), _identifiers(analysis)
    names, rows = [table.typed(column) for column in identifiers], []
    for at, row in enumerate(table.rows):
        label = found.predicted[at]
        outcome = [ABSENT, ABSENT] if label is None else [str(label), probability(max(found.posterior[at]))]
        rows.append([str(row), *(str(column[at]) for column in names), *outcome])
    header = ["row", *identifiers, "predicted", "its posterior"]
    caption = f"Classified by the rule{_the_first(len(rows), len(found.predicted))}"
    return [Grid(caption, header, rows, labels=len(header) - 1), *found.notes]


def ranking(analysis: Analysis) -> list[Block]:
    areas = [[name, _short(item.roc.auc)] for name, item in estimates(analysis).items() if item and item.roc]
    if not areas:
        return []
    first, second = analysis.classes
    return [
        Grid("Area under the ROC curve", ["", "AUC"], areas),
        f"The area is the chance that a row of group {second} gets higher odds of that group than a row of group "
        f"{first} does. It is 0.5 for guessing, and depends on no cut-off.",
    ]


def _identifiers(analysis: Analysis) -> list[str]:
    return [analysis.sample.row_names] if analysis.sample.row_names else []


def _the_first(shown: int, count: int) -> str:
    return f": the first {shown} of {count} (the JSON output has all)" if shown < count else ""


def _counts(caption: str, estimate: Estimate) -> Grid:
    confusion = estimate.confusion
    right = [*confusion.agreement.by_class["sensitivity"], confusion.agreement.accuracy]
    wrong = [*confusion.class_error_rates, confusion.error_rate]
    rows = [
        [*map(str, row), percent(a), percent(b)]
        for row, a, b in zip(confusion.counts_with_margins, right, wrong, strict=True)
    ]
    return labelled(caption, [*confusion.classes, "total"], [*confusion.classes, "total", "right", "wrong"], rows, str)


def _shares(name: str, estimate: Estimate) -> Grid:
    confusion, rows = estimate.confusion, []
    shares = confusion.shares_with_margins
    for code, label in enumerate(confusion.classes):
        rows += [
            [str(label), "of all", *map(percent, shares[code])],
            ["", "of the row", *map(percent, confusion.row_shares[code]), ""],
            ["", "of the column", *map(percent, confusion.column_shares[code]), ""],
        ]
    rows.append(["total", "of all", *map(percent, shares[-1])])
    return Grid(f"{name}, in percent", ["", "", *map(str, confusion.classes), "total"], rows, labels=2)


def _mistakes(analysis: Analysis, name: str, estimate: Estimate) -> list[Block]:
    wrong, sample = np.flatnonzero(estimate.wrong), analysis.sample
    shown, identifiers = wrong[:_MOST_ROWS_LISTED], _identifiers(analysis)
    if not len(wrong) or (posteriors := estimate.posterior_of(shown)) is None:
        return []
    rows = [
        [
            str(estimate.rows[row]),
            *(str(sample.table.only([estimate.positions[row]]).typed(column)[0]) for column in identifiers),
            str(estimate.actual[row]),
            str(estimate.predicted[row]),
            probability(max(posterior)),
        ]
        for row, posterior in zip(shown, posteriors, strict=True)
    ]
    some = _the_first(len(rows), len(wrong))
    header = ["row", *identifiers, "actual", "predicted", "its posterior"]
    return [Grid(f"Rows misclassified by {name}{some}", header, rows, labels=len(header) - 1)]


def statistics(analysis: Analysis) -> list[Block]:
    confusions = {name: estimate.confusion for name, estimate in estimates(analysis).items() if estimate}

    def compared(caption: str, figures: Callable[[Any], dict[str, str]]) -> Grid:
        columns = [figures(confusion) for confusion in confusions.values()]
        return labelled(
            caption, columns[0], confusions, zip(*(column.values() for column in columns), strict=True), str
        )

    by_class = [
        labelled(
            f"Each group against the rest, by {name}",
            _BY_CLASS.values(),
            confusion.classes,
            map(confusion.agreement.by_class.get, _BY_CLASS),
            _short,
        )
        for name, confusion in confusions.items()
        if len(analysis.classes) <= MOST_GROUPS
    ]
    grids = [
        compared("Agreement", _agreement),
        *by_class,
        compared("Association of actual and predicted", _association),
    ]
    blocks: list[Block] = [*grids]
    if len(analysis.classes) == 2 and not all(confusion.table.all() for confusion in confusions.values()):
        blocks.append("Where a cell is empty, the odds ratio adds one half to every count.")
    if any(ABSENT in row for grid in grids for row in grid.rows):
        blocks.append(
            f"{ABSENT}: the statistic does not exist for that table, as it would divide by zero. "
            "McNemar's test, for one, needs a mistake between every two groups."
        )
    return blocks


def _agreement(confusion: Any) -> dict[str, str]:
    found = confusion.agreement
    return {
        "accuracy": _short(found.accuracy),
        "its exact 95% interval": _interval(*found.accuracy_interval),
        "no-information rate": _short(found.no_information_rate),
        "p of accuracy above that rate": probability(found.accuracy_p_value),
        "kappa": _short(found.kappa),
    }


def _association(confusion: Any) -> dict[str, str]:
    found, figures = confusion.association, {}
    for name, title in _TESTS.items():
        if test := getattr(found, name):
            figures[f"{title} chi-squared, {test.df} df"] = number(test.statistic, 5)
            figures[f"{title} p"] = probability(test.p_value)
    if len(confusion.classes) == 2:
        figures["Fisher's exact p"] = probability(found.fisher_p_value)
        risks = (f"relative risk, column {label}" for label in confusion.classes)
        ratios = found.odds_ratio, found.relative_risk_column_1, found.relative_risk_column_2
        for title, ratio in zip(["odds ratio", *risks], ratios, strict=True):
            figures |= {title: _short(ratio.estimate), f"{title}, 95% interval": _interval(ratio.lower, ratio.upper)}
    return figures | {title: _short(getattr(found, name)) for name, title in _MEASURES.items()}


def _short(value: float) -> str:
    return number(value, 4)


def _interval(lower: float, upper: float) -> str:
    return ABSENT if np.isnan(lower) else f"{_short(lower)} to {_short(upper)}"
