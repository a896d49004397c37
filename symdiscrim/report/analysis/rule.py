"""The sections on the fitted rule: its functions, canonical discriminants and cut-offs."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..document import Block, Grid, Lines, Section
from ..figures import linear, number, probability
from ..pictures import CUT_NAMES
from .common import absent, matrix

if TYPE_CHECKING:
    from symdiscrim.workflow import Analysis

_MOST_TERMS_WRITTEN_OUT = 12


def sections(analysis: Analysis) -> list[Section]:
    if analysis.settings.method == "qda":
        return [Section("Quadratic rule", _quadratic(analysis))]
    return [
        Section("Classification functions", _functions(analysis)),
        Section("Canonical discriminants", _canonical(analysis) + _coefficients(analysis)),
        Section("Cut-offs", _cutoffs(analysis)),
    ]


def _quadratic(analysis: Analysis) -> list[Block]:
    return [
        "With Q the squared Mahalanobis distance from a group's mean in that group's own covariance, its posterior is "
        "proportional to prior × exp(-(Q + log determinant) / 2). A quadratic rule has no coefficients or scores.",
        matrix(analysis, "Covariances", analysis.classes, ["log determinant"], zip(analysis.model.log_determinants)),
    ]


def _functions(analysis: Analysis) -> list[Block]:
    model, functions = analysis.model, analysis.model.classification_functions
    names = [f"L({label})" for label in analysis.classes]
    parts = zip(functions.coefficients, functions.constants, functions.constants_with_prior, strict=True)
    columns = [[*coefficients, constant, with_prior] for coefficients, constant, with_prior in parts]
    meaning = "A row goes to the group with the largest L + log prior; its posterior is proportional to prior × exp(L)."
    if len(names) == 2:
        gap = model.difference()
        names.append(f"{names[1]} - {names[0]}")
        columns.append([*gap.coefficients, gap.constants, gap.constants_with_prior])
        meaning += (
            f" A positive coefficient in the difference means that a larger value points to {analysis.classes[1]}, "
            "with the other variables held fixed."
        )
    rows = [*model.variables, "(constant)", "(constant + log prior)"]
    return [matrix(analysis, "Coefficients", rows, names, zip(*columns, strict=True)), meaning]


def _axes(analysis: Analysis) -> list[str]:
    return [f"LD{k + 1}" for k in range(len(analysis.model.eigenvalues))]


def _separation(analysis: Analysis) -> list[Block]:
    """Given priors make two sets of eigenvalues, of which only one belongs to the correlations and the tests."""
    model, axes = analysis.model, _axes(analysis)
    caption = "Separation; an eigenvalue is the scores' sum of squares between groups over that within"
    if model.is_regularized:
        return _shrunk_separation(analysis)
    if analysis.settings.priors is None:
        titles = ["eigenvalue", "proportion of trace", "canonical correlation", "singular value"]
        columns = model.eigenvalues, model.proportion_of_trace, model.canonical_correlations, model.svd
        return [matrix(analysis, caption, axes, titles, zip(*columns, strict=True))]
    return [
        matrix(
            analysis,
            "Separation along the discriminants, with the groups weighted by the given priors, as in MASS",
            axes,
            ["prior-weighted eigenvalue", "proportion of trace", "singular value"],
            zip(model.eigenvalues, model.proportion_of_trace, model.svd, strict=True),
        ),
        _separation_in_data(analysis),
    ]


def _shrunk_separation(analysis: Analysis) -> list[Block]:
    model, correlations = analysis.model, analysis.canonical_correlations
    caption = "Separation along the discriminants, in the shrunk covariance, with the groups weighted by their priors"
    rule = zip(model.eigenvalues, model.proportion_of_trace, strict=True)
    return [
        matrix(analysis, caption, _axes(analysis), ["eigenvalue", "proportion of trace"], rule),
        _separation_in_data(analysis) if correlations else absent("A canonical correlation", correlations),
    ]


def _separation_in_data(analysis: Analysis) -> Grid:
    model = analysis.model
    return matrix(
        analysis,
        "Separation in the data, with the groups weighted by size, as in Wilks' lambda and the tests",
        range(1, len(model.eigenvalues) + 1),
        ["size-weighted eigenvalue", "canonical correlation"],
        zip(model.size_weighted_eigenvalues, model.canonical_correlations, strict=True),
    )


def _canonical(analysis: Analysis) -> list[Block]:
    blocks, test = _separation(analysis), analysis.bartlett
    if analysis.characteristic_polynomial:
        polynomial = analysis.characteristic_polynomial.replace("**", "^")
        which = "eigenvalues" if analysis.settings.priors is None else "prior-weighted eigenvalues"
        blocks += [f"The {which} are roots of the characteristic polynomial:", Lines([polynomial])]
    if not test:
        return [*blocks, absent("Bartlett's test", test)]
    rows = [
        [
            f"from LD{k}",
            number(wilks, analysis.digits),
            number(statistic, analysis.digits),
            number(df),
            probability(p),
        ]
        for k, (wilks, statistic, df, p) in enumerate(
            zip(test.wilks, test.statistic, test.df, test.p_value, strict=True), 1
        )
    ]
    caption = "Bartlett's test that the remaining discriminants separate nothing"
    return [*blocks, Grid(caption, ["", "Wilks", "chi-squared", "df", "p"], rows)]


def _coefficients(analysis: Analysis) -> list[Block]:
    model, axes, names = analysis.model, _axes(analysis), analysis.model.variables
    where = "in the shrunk covariance" if model.is_regularized else "within groups"
    raw = f"Raw coefficients; scores have variance 1 {where}, and are zero at the prior-weighted mean"
    written = [
        f"{axis} = {linear(column, names, constant, analysis.digits)}"
        for axis, column, constant in zip(axes, model.scaling.T, model.constants, strict=True)
    ]
    centred = [
        f"({name}\xa0{'+' if c < 0 else '-'}\xa0{number(abs(c), analysis.digits)})"
        for name, c in zip(names, model.centre, strict=True)
    ]
    written += [
        f"{axis} = {linear(column, centred, 0, analysis.digits)}"
        for axis, column in zip(axes, model.scaling.T, strict=True)
    ]
    in_full: list[Block] = ["Written out, with a constant and in centred variables:", Lines(written)]
    return [
        matrix(analysis, raw, [*names, "(constant)"], axes, [*model.scaling, model.constants]),
        *(in_full if len(names) <= _MOST_TERMS_WRITTEN_OUT else []),
        matrix(analysis, "Standardised coefficients, for comparing variables", names, axes, model.standardized),
        matrix(analysis, "Structure: correlations with the scores, within groups", names, axes, model.structure),
        matrix(analysis, "Structure: correlations with the scores, over all rows", names, axes, model.structure_total),
        matrix(analysis, "Centroids: mean scores of the actual groups", analysis.classes, axes, model.centroids),
    ]


def _cutoffs(analysis: Analysis) -> list[Block]:
    if not analysis.cuts:
        return [] if analysis.cutoffs is None else [absent("A cut-off", analysis.cutoffs)]
    model, places = analysis.model, analysis.digits
    rows = [
        [CUT_NAMES[name], number(cut.score, places), number(cut.offset, places), str(cut.errors)]
        for name, cut in analysis.cuts.items()
    ]
    blocks: list[Block] = [
        Grid("Three places to divide the two groups; b holds the raw coefficients", ["", "LD1", "b·x", "errors"], rows),
        Lines([f"{CUT_NAMES[name]}: {cut.explanation}" for name, cut in analysis.cuts.items()]),
    ]
    if len(model.variables) == 2 and model.scaling[1, 0] != 0:
        (x, y), (first, second) = model.variables, model.scaling[:, 0]
        lines = [
            f"{CUT_NAMES[name]}: {y} = {linear([-first / second], [x], cut.offset / second, places)}"
            for name, cut in analysis.cuts.items()
        ]
        blocks += [f"The lines, solved for {y}:", Lines(lines)]
    return blocks
