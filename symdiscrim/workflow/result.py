"""An analysis: a fit, and all that is reported about it. Each part is computed when it is first asked for."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, TypeVar

import numpy as np

from symdiscrim.analysis import DataError, mardia, stepwise
from symdiscrim.analysis.errors import SingularGroup, SingularPool, TooFewRows
from symdiscrim.analysis.labels import Categories, require_one_order
from symdiscrim.analysis.moments import gather
from symdiscrim.analysis.split import stratified_split
from symdiscrim.report import analysis as reports, pictures, write_html, write_latex, write_text
from symdiscrim.tables import Sample, Table
from symdiscrim.tables.frames import has_names
from symdiscrim.tables.new_rows import NewRows, read_like

from .estimates import Classified, Classifier, Estimate, estimate
from .export import as_dict
from .holdout import Holdout, stacked
from .predictions import Predictions, predictions
from .reselection import Reselection, kept_columns, left_out
from .settings import METHODS, Settings

# A regularised rule is refitted without each row. These limit the rows, the rows times the groups, and the products.
_MOST_REFITS, _MOST_REFITTED_GROUPS, _MOST_REFIT_WORK = 2000, 50_000, 5e10

Result = TypeVar("Result")


@dataclass(frozen=True)
class Unavailable:
    """Stands for a statistic that does not exist for these data. It is false."""

    reason: str

    def __bool__(self) -> bool:
        return False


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

    unlabelled: Predictions | None = None
    """The rows that have no group, classified."""

    def __init__(self, sample: Sample, settings: Settings) -> None:
        self.sample, self.settings = sample, settings
        self._candidates = settings.values(sample)
        self.values = self._selected() if settings.stepwise else self._candidates
        try:
            self.model = settings.fit(self._rows, sample.labels, list(self.values), sample.nominal(self.values))
        except (TooFewRows, SingularGroup, SingularPool) as error:
            raise DataError(f"{error}. {settings.remedy(error, sample.labels)}") from None
        if self.model.columns != list(self.values):
            self.values = {name: self.values[name] for name in self.model.columns}
            del self._rows
        self.classes: list[Any] = np.asarray(self.model.classes).tolist()
        require_one_order(settings.priors, self.classes, sample.other_order)
        if sample.unlabelled is not None:
            self.unlabelled = self._classify_own(sample.unlabelled)

    @cached_property
    def notes(self) -> list[str]:
        """What was assumed in reading the table, what was left out, and what weakens the fit."""
        return [*self.sample.notes, *self.model.notes()]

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
    def mardia(self) -> Any:
        """The tests of normality, on the columns that are not nominal."""
        return _or_unavailable(self._mardia)

    @cached_property
    def canonical_correlations(self) -> Any:
        """For a linear rule, as a list. They belong to the data, which may be singular if the rule is shrunk."""
        return (
            _or_unavailable(lambda: list(self.model.canonical_correlations)) if self.settings.method == "lda" else None
        )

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
        return estimate(self.sample, self.classes, self._resubstituted)

    @cached_property
    def leave_one_out(self) -> Estimate | Unavailable:
        """Each row, classified by a fit to the others. Any stepwise selection is repeated without it."""
        return _or_unavailable(lambda: estimate(self.sample, self.classes, self._left_out()))

    @cached_property
    def holdout(self) -> Estimate | Unavailable:
        """The test rows of a stratified split, classified by a fit to the others, which alone select variables."""
        return _or_unavailable(self._holdout)

    @cached_property
    def nearest_centroid(self) -> Estimate | None:
        return None if self.scores is None else estimate(self.sample, self.classes, self._by_centroid)

    @cached_property
    def design(self) -> np.ndarray:
        """The variables as floats, n × p, with indicators for nominal columns."""
        return np.asarray(self.model.design(self._rows), dtype=float)

    def refit(self, variables: Sequence[str]) -> tuple[Any, np.ndarray]:
        """A fit in floats to some of the variables, and their values."""
        points = self.design[:, [self.model.variables.index(name) for name in variables]]
        labels, priors = Categories(self.sample.labels), np.asarray(self.model.priors, dtype=float)
        fit = METHODS[self.settings.method](
            points, labels, priors, variables=list(variables), **self.settings.regularization
        )
        return fit, points

    def predict(self, data: Any = None) -> Predictions:
        """Classes, posteriors and scores of a file's or a frame's rows, or else of the table's own."""
        if data is None:
            whole = self.sample.whole
            return self._classify(NewRows.of(self.sample), False) if whole is None else self._classify_own(whole)
        table = self.settings.read(data, list(self.values))
        if not (isinstance(data, str | os.PathLike) or has_names(data)):
            self._require_same_layout(table.names)
        return self._classify(read_like(self.sample, table, list(self.values), self.settings.all_digits), True)

    def _classify_own(self, table: Table) -> Predictions:
        rows = read_like(self.sample, table, list(self.values), self.settings.all_digits, own=True)
        return self._classify(rows, False)

    def _classify(self, rows: NewRows, are_new: bool) -> Predictions:
        columns = self.settings.values(rows.sample)
        values = stacked({name: columns[name] for name in self.values})
        return predictions(self.model, rows, values, self.settings.digits, are_new)

    def plot(self, name: str, **options: Any) -> Any:
        """A matplotlib figure: "scores", "scatter", "regions", "boundary", "roc" or "normality"."""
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

    def _mardia(self) -> Any:
        if self.sample.rounded:
            raise DataError(f"it runs in double precision, which would round column {self.sample.rounded!r}")
        names = [name for name in self.values if not self.sample.is_nominal(name)]
        if not names:
            raise DataError("every column is nominal")
        in_floats = isinstance(self._rows, np.ndarray)
        rows = self._rows if in_floats else {name: self.sample.columns[name] for name in names}
        return mardia(rows, Categories(self.sample.labels), variables=names)

    def _stepwise(self, direction: str) -> Any:
        if self.sample.rounded:
            raise DataError(
                f"selection runs in double precision, which would round the integers in column {self.sample.rounded!r}"
            )
        names, nominal = self.sample.variables, self.sample.nominal(self.sample.columns)
        labels, level = Categories(self.sample.labels), self.settings.level
        return stepwise(
            self._sample_rows, labels, direction, level, variables=names, nominal=nominal, drop_redundant=True
        )

    def _selected(self) -> dict[str, np.ndarray]:
        """The columns that selection keeps."""
        steps = self.forward if self.settings.stepwise == "forward" else self.backward
        if isinstance(steps, Unavailable):
            few = self.settings.stepwise == "backward" and len(self.sample.labels) <= len(self._candidates)
            raise DataError(steps.reason + (". Select with --stepwise forward" if few else ""))
        if not steps.selected:
            raise DataError(
                f"{steps.direction} selection keeps no variable at the level {steps.level}; raise the level"
            )
        return {name: self._candidates[name] for name in kept_columns(self.sample, steps.selected)}

    @cached_property
    def _reselection(self) -> Reselection:
        return Reselection(self.sample, self.settings, self._candidates, self.model)

    def _resubstituted(self, positions: np.ndarray) -> Classified:
        rows = _some(self._rows, positions)
        return Classified(positions, self.model.predict(rows), self.model.posterior(rows))

    def _by_centroid(self, positions: np.ndarray) -> Classified:
        return Classified(positions, self.model.nearest_centroid(_some(self._rows, positions)), None)

    def _left_out(self) -> Classifier:
        n, p = self.model.n, len(self.model.variables)
        too_much = (
            n > _MOST_REFITS
            or n * len(self.classes) > _MOST_REFITTED_GROUPS
            or n * n * p * min(n, p) > _MOST_REFIT_WORK
        )
        if self.model.is_regularized and too_much:
            raise DataError(
                f"a regularised rule would have to be refitted without each of {n} rows; use the holdout, or "
                "`model.leave_one_out()` in Python"
            )
        return self._reselection.leave_one_out if self.settings.stepwise else partial(left_out, self.model)

    @cached_property
    def _rows(self) -> Any:
        return self._sample_rows if self.values is self.sample.columns else stacked(self.values)

    @cached_property
    def _sample_rows(self) -> Any:
        return stacked(self.sample.columns)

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
        try:
            return estimate(self.sample, self.classes, self._fitted_to(training), np.flatnonzero(~training))
        except DataError as error:
            raise DataError(f"on the training rows alone, {error}") from None

    def _fitted_to(self, training: np.ndarray) -> Classifier:
        names = self._reselection.columns(training) if self.settings.stepwise else list(self.values)
        if not names:
            return self._reselection.by_priors(training)
        rows, nominal = {name: self._candidates[name][training] for name in names}, self.sample.nominal(names)
        model = self.settings.fit(stacked(rows), self.sample.labels[training], names, nominal)
        levels = {name: set(rows[name].tolist()) for name in nominal if name in model.columns}
        return Holdout(model, self._candidates, levels)


def _some(rows: Any, positions: np.ndarray) -> Any:
    if isinstance(rows, dict):
        return {name: column[positions] for name, column in rows.items()}
    return rows if len(positions) == len(rows) else gather(rows, positions)
