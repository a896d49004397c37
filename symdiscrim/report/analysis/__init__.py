"""The report of an analysis, in the order in which the teaching texts work: look, test, fit, classify."""

from __future__ import annotations

from functools import partial
from pathlib import PurePath
from typing import TYPE_CHECKING

from .. import pictures
from ..document import Block, Document, Picture, Section
from . import classification, rule, screening

if TYPE_CHECKING:
    from symdiscrim.workflow import Analysis


def document(analysis: Analysis, plots: bool = False) -> Document:
    sections = [
        Section("Summary", screening.summary(analysis)),
        Section("Groups", screening.groups(analysis)),
        Section("Are the covariances equal?", screening.covariances(analysis)),
        Section("Do the means differ?", screening.means(analysis)),
        Section("Stepwise selection", screening.selection(analysis)),
        *rule.sections(analysis),
        Section("Classification", classification.tables(analysis)),
        Section("Agreement and association", classification.statistics(analysis)),
        Section("Plots", _plots(analysis) if plots else []),
    ]
    kind = "Linear" if analysis.settings.method == "lda" else "Quadratic"
    title = f"{kind} discriminant analysis of {PurePath(analysis.sample.table.source).name}"
    return Document(title, [section for section in sections if section.blocks])


def _plots(analysis: Analysis) -> list[Block]:
    if not pictures.can_draw():
        return [pictures.INSTALL]
    from ..plots import render

    return [Picture(name, text, partial(render, analysis, name)) for name, text in pictures.captions(analysis).items()]
