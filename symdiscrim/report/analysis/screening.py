"""The sections before the rule: summary, groups, tests and selection."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ..document import Block, Grid, Lines
from ..figures import ABSENT, counted, number, percent, probability
from .classification import estimates
from .common import SIGNIFICANT, absent, matrix

if TYPE_CHECKING:
    from symdiscrim.workflow import Analysis

_MOST_VARIABLES_IN_A_MATRIX = 20
_MOST_NAMED = 50
_MOST_REASONS = 3
_MANOVA = {"wilks": "Wilks", "pillai": "Pillai", "hotelling_lawley": "Hotelling-Lawley", "roy": "Roy (largest root)"}


def summary(analysis: Analysis) -> list[Block]:
    model, settings, notes = analysis.model, analysis.settings, list(analysis.notes)
    if settings.stepwise:
        dropped = _named([name for name in analysis.sample.variables if name not in analysis.values]) or "nothing"
        notes.append(
            f"{settings.stepwise.capitalize()} selection left out {dropped}. For leave-one-out and the holdout it is "
            "repeated without the rows to be classified, so judge the rule by those. The tests below take the "
            "variables as given, and do not test the selection."
        )
    if settings.standardize:
        notes.append("The variables are standardised. That changes means and coefficients, but no posterior or class.")
    notes += [_skipped(name, found.skipped) for name, found in estimates(analysis).items() if found and found.skipped]
    rates = [
        [name, f"{found.confusion.errors}/{found.confusion.n}", percent(found.confusion.error_rate)]
        if found
        else [name, ABSENT, ABSENT]
        for name, found in estimates(analysis).items()
    ]
    return [
        f"{counted(model.n, 'row')} in {len(analysis.classes)} groups by {analysis.sample.group}, "
        f"with {counted(len(model.variables), 'variable')}: {_named(model.variables)}.",
        *([Lines(notes)] if notes else []),
        Grid("Error rates", ["", "errors", "rate"], rates),
        "Resubstitution classifies the rows that were fitted, so it flatters the rule. Leave-one-out classifies each "
        f"row by a fit to the others. The holdout rows are those left when {100 * settings.split:g}% of each group is "
        f"drawn for training, with seed {settings.seed}.",
    ]


def _named(names: list[str]) -> str:
    more = f" and {len(names) - _MOST_NAMED} more" if len(names) > _MOST_NAMED else ""
    return ", ".join(names[:_MOST_NAMED]) + more


def _skipped(name: str, reasons: dict[int, str]) -> str:
    first = [f"row {row}: {why}" for row, why in list(reasons.items())[:_MOST_REASONS]]
    more = ["the JSON output has the others"] if len(reasons) > len(first) else []
    return f"The {name} error rate passes over {counted(len(reasons), 'row')}; {'; '.join(first + more)}."


def groups(analysis: Analysis) -> list[Block]:
    model, classes, names = analysis.model, analysis.classes, analysis.model.variables
    sizes = zip(map(int, model.counts), model.priors, strict=True)
    priors = "the groups' shares" if analysis.settings.priors is None else "as given"
    blocks: list[Block] = [
        matrix(analysis, f"Sizes, and priors ({priors})", classes, ["rows", "prior"], sizes),
        matrix(analysis, "Means", names, [*classes, "all rows"], zip(*model.means, model.grand_mean, strict=True)),
    ]
    if len(names) > _MOST_VARIABLES_IN_A_MATRIX:
        return [*blocks, "The covariance matrices are too large to print."]
    blocks.append(matrix(analysis, "Pooled covariance S, with divisor n - G", names, names, model.pooled_covariance))
    if analysis.settings.method == "qda":
        for label, covariance in zip(classes, model.group_covariances, strict=True):
            blocks.append(matrix(analysis, f"Covariance of group {label}", names, names, covariance))
    if analysis.settings.exact:
        blocks.append(matrix(analysis, "Sums of squares and products within groups, W", names, names, model.within))
        blocks.append(matrix(analysis, "Sums of squares and products between groups, B", names, names, model.between))
    return blocks


def normality(analysis: Analysis) -> list[Block]:
    test = analysis.mardia
    if not test:
        return [absent("Mardia's test", test)]
    figures = test.skewness, test.chi_squared, test.skewness_p_value, test.kurtosis, test.z, test.kurtosis_p_value
    shows: list[Callable[[Any], str]] = [number, number, probability, number, number, probability]
    rows = [
        [label, str(count), *(show(value) for show, value in zip(shows, values, strict=True))]
        for label, count, *values in zip(test.classes, test.rows, *figures, strict=True)
    ]
    header = ["", "rows", "skewness", f"chi-squared, {test.df} df", "p", "kurtosis", "z", "p"]
    advice = f"For all these tests at once, p is {probability(test.p_value)}. " + (
        "At the 5% level the groups are not all normal. The posteriors and the other tests assume that they are; "
        "the leave-one-out and holdout errors do not."
        if test.p_value < SIGNIFICANT
        else "At the 5% level no departure from normality shows."
    )
    if analysis.sample.nominal(analysis.values):
        advice += " The nominal columns are not tested, and are never normal."
    if any(ABSENT in row for row in rows):
        advice += f" {ABSENT}: the group is singular, or too small."
    return [Grid("Mardia's tests of skewness and kurtosis", header, rows), advice]


def covariances(analysis: Analysis) -> list[Block]:
    test, places = analysis.box_m, analysis.digits
    if not test:
        return [absent("Box's M", test)]
    rows = [
        ["chi-squared", number(test.statistic, places), number(test.df), "", probability(test.p_value)],
        ["F", number(test.F, places), number(test.df1), number(test.df2), probability(test.F_p_value)],
    ]
    advice = (
        "At the 5% level the covariances differ, which favours the quadratic rule (--method qda). "
        "The test also reacts to data that is not normal, so compare the leave-one-out errors of both rules."
        if test.p_value < SIGNIFICANT
        else "At the 5% level no difference shows, which favours the linear rule (--method lda)."
    )
    return [Grid(f"Box's M = {number(test.M, places)}", ["", "statistic", "df1", "df2", "p"], rows), advice]


def means(analysis: Analysis) -> list[Block]:
    test, places = analysis.univariate, analysis.digits
    blocks: list[Block] = []
    if test:
        ranked = sorted(
            zip(test.wilks, test.F, test.p_value, analysis.model.variables, strict=True), key=lambda row: -row[1]
        )
        rows = [[name, number(wilks, places), number(F, places), probability(p)] for wilks, F, p, name in ranked]
        caption = f"Each variable alone, best first; F has {number(test.df1)} and {number(test.df2)} degrees of freedom"
        blocks += [
            Grid(caption, ["", "Wilks", "F", "p"], rows),
            "A variable that is weak alone may still add separation, through its correlation with the others.",
        ]
    else:
        blocks.append(absent("The test of each variable", test))
    if not analysis.manova:
        return [*blocks, absent("MANOVA", analysis.manova)]
    tests = {title: getattr(analysis.manova, name) for name, title in _MANOVA.items()}
    if analysis.hotelling:
        tests["Hotelling's T-squared"] = analysis.hotelling
    rows = [
        [title, number(t.statistic, places), number(t.F, places), number(t.df1), number(t.df2), probability(t.p_value)]
        for title, t in tests.items()
    ]
    return [*blocks, Grid("All variables together (MANOVA)", ["", "statistic", "F", "df1", "df2", "p"], rows)]


def selection(analysis: Analysis) -> list[Block]:
    settings = analysis.settings
    used = (
        f"The rest of this report uses what {settings.stepwise} selection kept."
        if settings.stepwise
        else "The rest of this report uses all the variables; --stepwise fits to those selected."
    )
    return [
        f"Variables enter, or stay, while the p-value of their partial F is below {settings.level:g}. {used}",
        *_steps("Forward", "entered", analysis.forward),
        *_steps("Backward", "removed", analysis.backward),
    ]


def _steps(direction: str, verb: str, steps: Any) -> list[Block]:
    if not steps:
        return [absent(f"{direction} selection", steps)]
    columns = steps.variables, steps.wilks, steps.F, steps.p_value, steps.partial_F, steps.partial_p_value
    rows = [
        [name, number(wilks), number(F), probability(p), number(partial), probability(partial_p)]
        for name, wilks, F, p, partial, partial_p in zip(*columns, strict=True)
    ]
    outcome = f"{direction} selection keeps {', '.join(steps.selected) or 'no variable'}"
    return [Grid(outcome, [verb, "Wilks", "F", "p", "partial F", "partial p"], rows) if rows else outcome + "."]
