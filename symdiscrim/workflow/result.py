"""An analysis: a fit, and all that is reported about it. Each part is computed when it is first asked for."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from symdiscrim.analysis import DataError, stepwise
from symdiscrim.analysis.confusion import Confusion, confusion
from symdiscrim.analysis.labels import Categories, require_one_order
from symdiscrim.analysis.moments import gather
from symdiscrim.analysis.split import stratified_split
from symdiscrim.report import analysis as reports, pictures, write_html, write_latex, write_text
from symdiscrim.tables import Sample
from symdiscrim.tables.frames import has_names

from .export import as_dict
from .predictions import Predictions
from .reselection import Classified, Reselection, kept_columns
from .settings import METHODS, Settings

Result = TypeVar("Result")


@dataclass(frozen=True)
class Unavailable:
    """Stands for a statistic that does not exist for these data. It is false."""

    reason: str

    def __bool__(self) -> bool:
        return False


@dataclass(frozen=True, eq=False, repr=False)
class Estimate:
    """Some rows of the sample, classified in one way."""

    positions: np.ndarray
    """Where these rows stand in the sample, from 0."""
    rows: np.ndarray
    """Their numbers in the table, from 1."""
    actual: np.ndarray
    predicted: np.ndarray
    posterior: np.ndarray | None
    confusion: Confusion

    @property
    def wrong(self) -> np.ndarray:
        return np.asarray(self.actual != self.predicted)

    @property
    def misclassified(self) -> list[int]:
        return list(self.rows[self.wrong].tolist())

    def __repr__(self) -> str:
        return repr(self.confusion)

    def _repr_html_(self) -> str:
        return self.confusion._repr_html_()


@dataclass(frozen=True)
class Cut:
    """A place to divide two groups: where LD1 = `score`, which is where b·x = `offset`."""

    score: Any
    offset: Any
    errors: int
    explanation: str


def _or_unavailable(compute: Callable[[], Result]) -> Result | Unavailable:
    try:
        return compute()
    except DataError as error:
        return Unavailable(str(error))


class Analysis:
    """What `symdiscrim.analyze` returns. `model` is the fit; printing the analysis gives the whole report."""

    def __init__(self, sample: Sample, settings: Settings) -> None:
        self.sample, self.settings = sample, settings
        self._candidates = settings.values(sample)
        self.values = self._selected() if settings.stepwise else self._candidates
        self.model = self._fit(self._rows, sample.labels)
        self.classes: list[Any] = np.asarray(self.model.classes).tolist()
        require_one_order(settings.priors, self.classes, sample.other_order)

    @cached_property
    def notes(self) -> list[str]:
        """What was assumed in reading the table, and what weakens the fit."""
        return [*self.sample.notes, *self.model.collinearity_notes()]

    @cached_property
    def digits(self) -> int:
        """The digits that the report prints: those asked for, or six, or more for data that lies far from zero."""
        numeric = [column for column in self.sample.columns.values() if column.dtype.kind == "f"]
        remoteness = [abs(column[0]) / spread for column in numeric if (spread := np.ptp(column))]
        return self.settings.digits or min(15, 5 + int(np.log10(max([10, *remoteness]))))

    @cached_property
    def box_m(self) -> Any:
        return _or_unavailable(self.model.box_m)

    @cached_property
    def univariate(self) -> Any:
        return _or_unavailable(self.model.univariate)

    @cached_property
    def manova(self) -> Any:
        return _or_unavailable(self.model.manova)

    @cached_property
    def bartlett(self) -> Any:
        return _or_unavailable(self.model.bartlett)

    @cached_property
    def hotelling(self) -> Any:
        return _or_unavailable(self.model.hotelling) if len(self.classes) == 2 else None

    @cached_property
    def forward(self) -> Any:
        return _or_unavailable(lambda: self._stepwise("forward"))

    @cached_property
    def backward(self) -> Any:
        return _or_unavailable(lambda: self._stepwise("backward"))

    @cached_property
    def characteristic_polynomial(self) -> str | None:
        """That of W⁻¹B, written out, where it is exact. Standardising takes roots, so it is not."""
        if self.settings.method == "lda" and self.settings.exact and not self.settings.standardize:
            return str(self.model.characteristic_polynomial().as_expr())
        return None

    @cached_property
    def scores(self) -> np.ndarray | None:
        """The sample's canonical scores. A quadratic rule has none."""
        return self.model.scores(self._rows) if self.settings.method == "lda" else None

    @cached_property
    def cutoffs(self) -> dict[str, Cut] | Unavailable | None:
        """The three places to cut the score of two groups, by name: midpoint, zero and bayes."""
        return _or_unavailable(self._cutoffs) if self.scores is not None and len(self.classes) == 2 else None

    @property
    def cuts(self) -> dict[str, Cut]:
        """The cut-offs, or none."""
        return self.cutoffs if isinstance(self.cutoffs, dict) else {}

    @cached_property
    def resubstitution(self) -> Estimate:
        return self._estimate(self.model.predict(self._rows), self.model.posterior(self._rows))

    @cached_property
    def leave_one_out(self) -> Estimate | Unavailable:
        """Each row, classified by a fit to the others. Any stepwise selection is repeated without it."""
        return _or_unavailable(lambda: self._estimate(*self._left_out()))

    @cached_property
    def holdout(self) -> Estimate | Unavailable:
        """The test rows of a stratified split, classified by a fit to the others, which alone select variables."""
        return _or_unavailable(self._holdout)

    @cached_property
    def nearest_centroid(self) -> Estimate | None:
        return None if self.scores is None else self._estimate(self.model.nearest_centroid(self._rows), None)

    @cached_property
    def design(self) -> np.ndarray:
        """The variables as floats, n × p, with indicators for nominal columns."""
        return np.asarray(self.model.design(self._rows), dtype=float)

    def refit(self, variables: Sequence[str]) -> tuple[Any, np.ndarray]:
        """A fit in floats to some of the variables, and their values."""
        points = self.design[:, [self.model.variables.index(name) for name in variables]]
        priors = np.asarray(self.model.priors, dtype=float)
        fit = METHODS[self.settings.method](points, Categories(self.sample.labels), priors, variables=list(variables))
        return fit, points

    def predict(self, data: Any = None) -> Predictions:
        """Classes, posteriors and scores of a file's or a frame's rows, or else of the sample's own."""
        sample = self.sample
        if data is not None:
            table = self.settings.read(data, list(self.values))
            if not (isinstance(data, str | os.PathLike) or has_names(data)):
                self._require_same_layout(table.names)
            sample = sample.like(table, list(self.values), self.settings.all_digits)
        columns = self.settings.values(sample)
        values = _stacked({name: columns[name] for name in self.values})
        scores = None if self.scores is None else self.model.scores(values)
        predicted, posterior = self.model.predict(values), self.model.posterior(values)
        return Predictions(sample, self.classes, predicted, posterior, scores, self.settings.digits)

    def plot(self, name: str, **options: Any) -> Any:
        """A matplotlib figure: "scores", "scatter", "regions" or "boundary"."""
        from symdiscrim.report import plots

        if name not in (names := pictures.captions(self)):
            raise DataError(f"this analysis has no plot {name!r}; it has {', '.join(names) or 'none'}")
        return plots.figure(self, name, **options)

    def to_dict(self) -> dict[str, Any]:
        """Everything, as the plain data that `--json` prints."""
        return as_dict(self)

    def html(self) -> str:
        """A page that needs no network, with the plots in it."""
        return write_html.page(reports.document(self, plots=True))

    def markdown(self, pictures: str | None = None) -> str:
        """`pictures` is the folder that holds the plots as PNG files, if the text is to show them."""
        return write_text.markdown(reports.document(self, plots=pictures is not None), pictures or ".")

    def latex(self, pictures: str | None = None) -> str:
        """A whole document; `pictures` is as in `markdown`."""
        return write_latex.source(reports.document(self, plots=pictures is not None), pictures or ".")

    def pdf(self) -> bytes:
        return write_latex.pdf(reports.document(self, plots=True))

    def text(self, width: int = 100) -> str:
        return write_text.terminal(reports.document(self), width)

    def __repr__(self) -> str:
        return self.text().rstrip()

    def _repr_html_(self) -> str:
        return write_html.fragment(reports.document(self, plots=True))

    def _require_same_layout(self, names: list[str]) -> None:
        """The columns of an array are named by position, so one more or fewer would shift the others."""
        own = self.sample.table.names
        others = [name for name in own if name != self.sample.group]
        if names not in (own, others, self.sample.variables, list(self.values)):
            raise DataError(
                f"the new rows are an array of {len(names)} columns, which do not line up with the table's, "
                f"{', '.join(own)}; name them in a frame or a mapping"
            )

    def _fit(self, rows: Any, labels: np.ndarray) -> Any:
        return self.settings.fit(rows, labels, list(self.values), self.sample.nominal(self.values))

    def _stepwise(self, direction: str) -> Any:
        if self.sample.rounded:
            raise DataError(
                f"selection runs in double precision, which would round the integers in column {self.sample.rounded!r}"
            )
        names, nominal = self.sample.variables, self.sample.nominal(self.sample.columns)
        labels, level = Categories(self.sample.labels), self.settings.level
        return stepwise(self._sample_rows, labels, direction, level, variables=names, nominal=nominal)

    def _selected(self) -> dict[str, np.ndarray]:
        """The columns that selection keeps."""
        steps = self.forward if self.settings.stepwise == "forward" else self.backward
        if isinstance(steps, Unavailable):
            raise DataError(steps.reason)
        if not steps.selected:
            raise DataError(
                f"{steps.direction} selection keeps no variable at the level {steps.level}; raise the level"
            )
        return {name: self._candidates[name] for name in kept_columns(self.sample, steps.selected)}

    @cached_property
    def _reselection(self) -> Reselection:
        return Reselection(self.sample, self.settings, self._candidates, self.model)

    def _left_out(self) -> Classified:
        if self.settings.stepwise:
            return self._reselection.leave_one_out()
        left_out = self.model.leave_one_out()
        return left_out.predicted, left_out.posterior

    @cached_property
    def _rows(self) -> Any:
        return self._sample_rows if self.values is self.sample.columns else _stacked(self.values)

    @cached_property
    def _sample_rows(self) -> Any:
        return _stacked(self.sample.columns)

    def _cutoffs(self) -> dict[str, Cut]:
        assert self.scores is not None
        found, cuts = self.model.cutoffs(), {}
        higher = self.sample.labels == self.classes[int(np.argmax(self.model.centroids[:, 0]))]
        for name in pictures.CUT_NAMES:
            score = getattr(found, name)
            errors = int(np.count_nonzero((self.scores[:, 0] > score) != higher))
            cuts[name] = Cut(score, score - self.model.constants[0], errors, found.explanations[name])
        return cuts

    def _holdout(self) -> Estimate:
        labels = self.sample.labels
        training = stratified_split(labels, self.settings.split, self.settings.seed)
        if training.all():
            raise DataError("the groups are so small that the split leaves no row to test")
        kept, held_out = np.flatnonzero(training), np.flatnonzero(~training)
        try:
            if self.settings.stepwise:
                return self._estimate(*self._reselection.holdout(training), held_out)
            model, test = self._fit(_some(self._rows, kept), labels[kept]), _some(self._rows, held_out)
            return self._estimate(model.predict(test), model.posterior(test), held_out)
        except DataError as error:
            raise DataError(f"on the training rows alone, {error}") from None

    def _estimate(
        self, predicted: np.ndarray, posterior: np.ndarray | None, positions: np.ndarray | None = None
    ) -> Estimate:
        positions = np.arange(len(predicted)) if positions is None else positions
        actual, rows = self.sample.labels[positions], self.sample.table.rows[positions]
        return Estimate(positions, rows, actual, predicted, posterior, confusion(actual, predicted, self.classes))


def _some(rows: Any, positions: np.ndarray) -> Any:
    if isinstance(rows, dict):
        return {name: column[positions] for name, column in rows.items()}
    return gather(rows, positions)


def _stacked(columns: dict[str, np.ndarray]) -> Any:
    """Columns of floats as one array, which a model would otherwise make anew at each call."""
    return np.array(list(columns.values())).T if all(item.dtype == float for item in columns.values()) else columns
