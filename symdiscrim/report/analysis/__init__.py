"""The report of an analysis, in the order in which the teaching texts work: look, test, fit, classify."""

from __future__ import annotations

from functools import partial
from pathlib import PurePath
from typing import TYPE_CHECKING

from .. import pictures
from ..document import Document, Picture, Section
from . import classification, rule, screening

if TYPE_CHECKING:
    from symdiscrim.workflow import Analysis

_SECTION_OF = {
    "normality": "Are the groups normal?",
    "scores": "Canonical discriminants",
    "scatter": "Canonical discriminants",
    "boundary": "Cut-offs",
    "regions": "Classification",
    "roc": "ROC curve",
}


def document(analysis: Analysis, plots: bool = False) -> Document:
    sections = [
        Section("Summary", screening.summary(analysis)),
        Section("Groups", screening.groups(analysis)),
        Section("Are the groups normal?", screening.normality(analysis)),
        Section("Are the covariances equal?", screening.covariances(analysis)),
        Section("Do the means differ?", screening.means(analysis)),
        Section("Stepwise selection", screening.selection(analysis)),
        *rule.sections(analysis),
        Section("Classification", classification.tables(analysis)),
        Section("Rows without a group", classification.unlabelled(analysis)),
        Section("ROC curve", classification.ranking(analysis)),
        Section("Agreement and association", classification.statistics(analysis)),
    ]
    if plots:
        sections = _with_plots(analysis, sections)
    kind = "Linear" if analysis.settings.method == "lda" else "Quadratic"
    title = f"{kind} discriminant analysis of {PurePath(analysis.sample.table.source).name}"
    return Document(title, [section for section in sections if section.blocks])


def _with_plots(analysis: Analysis, sections: list[Section]) -> list[Section]:
    if not pictures.can_draw():
        return [*sections, Section("Plots", [pictures.INSTALL])]
    from ..plots import render

    drawn = [Picture(name, text, partial(render, analysis, name)) for name, text in pictures.captions(analysis).items()]
    return [
        Section(section.title, [*section.blocks, *(item for item in drawn if _SECTION_OF[item.name] == section.title)])
        for section in sections
    ]
