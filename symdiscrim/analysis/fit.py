"""What linear and quadratic fits share: moments, classification, leave-one-out and tests."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from types import MappingProxyType
from typing import Any, ClassVar, Self

import numpy as np

from symdiscrim.evaluate.factors import Factor
from symdiscrim.evaluate.threads import one_thread
from symdiscrim.formulas import bayes, scatter

from . import significance, symbolic
from .columns import require_finite
from .costs import cheapest, read_costs
from .display import Displayed, Table
from .errors import DataError
from .integers import LARGEST_WHOLE
from .labels import read_priors, require_one_order
from .left_out import Wanted
from .moments import chunk_length
from .read_only import cached_result, read_only
from .sample import Sample

_BUFFER = 256  # numbers; numpy's default makes it copy a chunk's rows to broadcast. Leaving `errstate` restores it
_MOST_NAMED = 30
_FARTHEST = 160  # at 2 to this power spreads from the data, scores do not overflow, and only their leading term counts


@dataclass(frozen=True, repr=False)
class LeaveOneOut(Displayed):
    """Each training row as a refit without it would classify it, with the priors held fixed."""

    _fit: Fit
    _scores: np.ndarray
    _positions: np.ndarray | None = None
    _skipped: tuple[tuple[int, str], ...] = ()

    @property
    def skipped(self) -> dict[int, str]:
        """Why no rule exists without a row, by the row's position. The results have no entry for such a row."""
        return dict(self._skipped)

    @property
    def positions(self) -> np.ndarray:
        """Those of the rows that are classified, from 0."""
        return np.arange(self._scores.shape[1]) if self._positions is None else self._positions

    @cached_property
    def posterior(self) -> np.ndarray:
        return self._in_chunks(self._fit._posterior)

    @cached_property
    def log_posterior(self) -> np.ndarray:
        return self._in_chunks(self._fit._log_posterior)

    def _in_chunks(self, convert: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        result, length = np.empty_like(self._scores), chunk_length(len(self._scores))
        for start in range(0, result.shape[1], length):
            result[:, start : start + length] = convert(self._scores[:, start : start + length])
        return result.T

    @cached_property
    def predicted(self) -> np.ndarray:
        return self._fit.classes[self._chosen]

    @cached_property
    def _chosen(self) -> np.ndarray:
        return self._fit._sample.arithmetic.first_largest(self._scores)

    def _tables(self) -> list[Table]:
        sample = self._fit._sample
        chosen = np.full(len(sample.rows), sample.G)  # a column of their own for the rows that are not classified
        chosen[self.positions] = self._chosen
        weights = np.ones(len(chosen)) if sample.weights is None else sample.weights.astype(float)
        counts = np.array([np.bincount(chosen[own], weights[own], sample.G + 1)[:-1] for own in sample.groups])
        if (counts % 1 == 0).all() and counts.sum() < LARGEST_WHOLE:
            counts = counts.astype(int)
        wrong, unit = counts[~np.eye(sample.G, dtype=bool)].sum(), "rows" if sample.weights is None else "cases"
        title = f"Leave-one-out: {wrong:.15g} of {counts.sum():.15g} {unit} misclassified (actual by predicted)"
        notes = tuple(f"Skipped: without row {row + 1}, {why}." for row, why in self._skipped)
        return [Table(title, sample.labels, sample.labels, counts, notes)]


class Fit(Displayed, ABC):
    """A fitted rule. Internally, scores are G × n arrays of log posteriors, up to a term that groups share."""

    classes: np.ndarray
    counts: np.ndarray
    priors: np.ndarray
    n: Any
    _sample: Sample
    _run: Callable[..., Any]

    method: ClassVar[str]
    _degree: ClassVar[int]  # of the scores, as polynomials in a point
    _options: Mapping[str, Any] = MappingProxyType({})  # the regularisation, as it was asked for
    _shrinkage: Any = 0

    def __init__(self, sample: Sample, priors: Any) -> None:
        shares = sample.shares
        if priors is not None:
            require_one_order(priors, sample.labels, sample.declared_order)
            shares = read_priors(priors, sample.classes, sample.counts, sample.arithmetic)
        arrays = dict(
            zip(("classes", "counts", "priors"), read_only((sample.classes, sample.counts, shares)), strict=True)
        )
        vars(self).update(arrays, n=sample.n, _sample=sample, _run=sample.arithmetic.run)

    def __setattr__(self, name: str, value: Any) -> None:
        if not name.startswith("_") and (name in vars(self) or hasattr(type(self), name)):
            raise AttributeError(f"a fit's {name} cannot be changed; fit again, with the priors or data that you want")
        super().__setattr__(name, value)

    def __setstate__(self, state: dict[str, Any]) -> None:
        """Pickling makes arrays writeable again."""
        vars(self).update({name: read_only(value) for name, value in state.items()})

    @property
    def variables(self) -> list[str]:
        return list(self._sample.variables)

    @property
    def columns(self) -> list[str]:
        """Those that new rows must have. A nominal one stands for several variables."""
        return list(self._sample.design.columns)

    @property
    def dropped(self) -> dict[str, str]:
        """Why `drop_redundant` left out a variable, by its name."""
        return dict(self._sample.dropped)

    @property
    def shrinkage(self) -> Any:
        """As given, or as "auto" chose it: for the quadratic rule, then, one for each class."""
        return self._shrinkage

    @property
    def is_regularized(self) -> bool:
        return bool(self._options)

    @abstractmethod
    def _class_scores(self, rows: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def _distances(self, rows: np.ndarray) -> np.ndarray: ...

    @abstractmethod
    def _left_out_scores(self, wanted: Wanted) -> tuple[np.ndarray, np.ndarray]:
        """The scores of a fit that is not regularised in closed form, and which rows must be refitted instead."""

    @abstractmethod
    def collinearity_notes(self) -> list[str]:
        """A sentence for each covariance in which some variables are nearly collinear."""

    @abstractmethod
    def discriminant_functions(self) -> dict[Any, Any]:
        """For each class, a SymPy expression in the variables. The largest wins."""

    def notes(self) -> list[str]:
        """What was left out, what was done to the covariances, and what weakens the fit."""
        return [*self._dropping_notes(), *self._regularization_notes(), *self.collinearity_notes()]

    def _dropping_notes(self) -> list[str]:
        reasons = [f"{name!r} {why}" for name, why in self._sample.dropped]
        more = f"; and {len(reasons) - _MOST_NAMED} more" if len(reasons) > _MOST_NAMED else ""
        return [f"Left out as redundant: {'; '.join(reasons[:_MOST_NAMED])}{more}."] if reasons else []

    def _regularization_notes(self) -> list[str]:
        done = [f"pooling {float(self._options['pooling']):g}"] if self._options.get("pooling") else []
        if asked := self._options.get("shrinkage"):
            low, high = (f"{float(pick(self.shrinkage)):.4g}" for pick in (np.min, np.max))
            how = ", by Ledoit and Wolf's estimate" if asked == "auto" else ""
            done.append(f"shrinkage {low if low == high else f'{low} to {high}'}{how}")
        return [f"The rule is regularised: {' and '.join(done)}."] if done else []

    def latex(self, digits: int = 4) -> str:
        """The discriminant functions, as an `aligned` environment. Rationals are not rounded."""
        return symbolic.aligned(self.discriminant_functions(), digits)

    @cached_result
    def means(self) -> np.ndarray:
        return self._sample.means_from(self._sample.zero)

    @cached_result
    def grand_mean(self) -> np.ndarray:
        return self._run(scatter.grand_mean, m_g=self.means, n_g=self.counts, n=self.n)

    @cached_result
    def within(self) -> np.ndarray:
        return self._sample.pooled.scatter.matrix

    @cached_result
    def between(self) -> np.ndarray:
        return self._sample.between()

    @cached_result
    def total(self) -> np.ndarray:
        with np.errstate(all="ignore"):
            return self._run(scatter.total_scatter, W=self.within, B=self.between)

    @cached_result
    def pooled_covariance(self) -> np.ndarray:
        """That of the data, before any shrinkage."""
        return self._run(scatter.pooled_covariance, W=self.within, n=self.n, G=len(self.classes))

    @cached_result
    def group_covariances(self) -> np.ndarray:
        """G × p × p. That of a group of one row is NaN."""
        sample = self._sample
        undefined = np.full((sample.p, sample.p), sample.arithmetic.nan)
        return np.array(
            [
                self._run(scatter.group_covariance, W_g=moments.scatter.matrix, n_g=count) if count > 1 else undefined
                for moments, count in zip(sample.separate, self.counts, strict=True)
            ]
        )

    def design(self, X: Any) -> np.ndarray:
        """X as the fit sees it: its variables in order, with indicators, and standardised if the fit is."""
        return self._over_rows(
            X, self._sample.p, lambda rows: self._finite(rows.T.astype(self._sample.arithmetic.dtype))
        )

    def posterior(self, X: Any) -> np.ndarray:
        """n × G probabilities."""
        return self._over_rows(X, self._sample.G, lambda rows: self._posterior(self._safe_scores(rows)))

    def log_posterior(self, X: Any) -> np.ndarray:
        """Their logarithms, accurate where a probability rounds to 0 or 1."""
        return self._over_rows(X, self._sample.G, lambda rows: self._log_posterior(self._safe_scores(rows)))

    def predict(self, X: Any, *, costs: Any = None) -> np.ndarray:
        """The most probable class of each row, or that of least expected cost; the first, in a tie.

        `costs[i][j]` is the cost of calling class i class j, by position among the classes or by label.
        """
        choose: Callable[[np.ndarray], np.ndarray] = self._sample.arithmetic.first_largest
        if costs is not None:
            choose = partial(cheapest, costs=read_costs(costs, self._sample), arithmetic=self._sample.arithmetic)
        best = self._over_rows(X, self._sample.G, lambda rows: choose(self._safe_scores(rows))[None])
        return self.classes.take(best[:, 0])

    def distances(self, X: Any) -> np.ndarray:
        """n × G squared Mahalanobis distances from the means, in the covariances that the rule uses."""
        return self._over_rows(X, self._sample.G, lambda rows: self._finite(self._distances(rows), rows))

    def leave_one_out(self, *, skip: bool = False, only: Any = None) -> LeaveOneOut:
        """A row without which there is no rule is an error, or with `skip` it is passed over.

        `only` takes the positions of some rows, from 0, in place of all.
        """
        sample, skipped = self._sample, {}
        sample.require_unchanged()
        wanted = Wanted(sample, only)
        with np.errstate(all="ignore"), one_thread(sample.size):
            scores, delicate = self._scores_before_refits(wanted)
            for place in np.flatnonzero(delicate).tolist():
                row = int(wanted.positions[place])
                try:
                    scores[:, place] = self._without(row)._safe_scores(sample.rows[row : row + 1])[:, 0]
                except DataError as error:
                    if not skip:
                        raise DataError(f"leave-one-out does not exist: without row {row + 1}, {error}") from None
                    skipped[row] = str(error)
        if not skipped:
            return LeaveOneOut(self, scores, wanted.positions)
        kept = ~np.isin(wanted.positions, list(skipped))
        return LeaveOneOut(self, scores[:, kept], wanted.positions[kept], tuple(skipped.items()))

    def _scores_before_refits(self, wanted: Wanted) -> tuple[np.ndarray, np.ndarray]:
        """Shrinkage and pooling have no closed form. A row of weight zero is left out already."""
        sample = self._sample
        if self.is_regularized:
            scores = np.empty((sample.G, len(wanted)), sample.arithmetic.dtype)
            delicate = np.ones(len(wanted), dtype=bool)
        else:
            scores, delicate = self._left_out_scores(wanted)
        if sample.weights is not None and len(absent := np.flatnonzero(sample.weights[wanted.positions] == 0)):
            rows = sample.rows[wanted.positions[absent]]
            if not sample.arithmetic.all_finite(rows):
                require_finite(self.variables, sample.rows)
            scores[:, absent], delicate[absent] = self._safe_scores(rows), False
        return scores, delicate

    def _without(self, row: int) -> Self:
        rest = self._sample.without(row)
        if rest.sizes.min() == 0:
            raise DataError(f"a group is lost: group {rest.labels[rest.sizes.argmin()]!r} has only one row")
        return type(self)(rest, self.priors, **self._options)

    def box_m(self) -> significance.BoxM:
        return significance.BoxM.of(self._sample)

    def univariate(self) -> significance.Univariate:
        return significance.Univariate.of(self._sample)

    def manova(self) -> significance.Manova:
        return significance.Manova.of(self._sample)

    def bartlett(self) -> significance.Bartlett:
        return significance.Bartlett.of(self._sample)

    def hotelling(self) -> significance.FTest:
        return significance.hotelling_test(self._sample)

    def _chunk_length(self, width: int) -> int:
        """How many rows to take at once, for results of this width."""
        return chunk_length(max(self._sample.p // 2, width))

    @cached_property
    def _needs_every_digit(self) -> bool:
        """Unless the data are that large themselves, a huge integer loses as much by being measured from a mean."""
        sample = self._sample
        return sample.design.standardizer is not None or abs(sample.located[0]).max() > LARGEST_WHOLE // 4

    def _over_rows(self, X: Any, width: int, compute: Callable[[np.ndarray], np.ndarray]) -> np.ndarray:
        """A row of results for each of X, from a function that gives a column for each row of a chunk."""
        rows, length = self._sample.design.matrix(X, self._needs_every_digit), self._chunk_length(width)
        start = 0
        try:
            with np.errstate(all="ignore"), one_thread(rows.size):
                first = compute(rows[:length])
                if len(rows) <= length:
                    return first.T
                np.setbufsize(_BUFFER)
                result = np.empty((len(first), len(rows)), first.dtype)
                result[:, :length] = first
                for start in range(length, len(rows), length):
                    result[:, start : start + length] = compute(rows[start : start + length])
                return result.T
        except FloatingPointError:
            require_finite(self.variables, rows[start : start + length], start)
            raise

    def _finite(self, result: np.ndarray, rows: np.ndarray | None = None) -> np.ndarray:
        """A NaN in the large input shows in the small result, so the input is searched only then."""
        all_finite = self._sample.arithmetic.all_finite
        if not all_finite(result) and (rows is None or not all_finite(rows)):
            raise FloatingPointError
        return result

    def _safe_scores(self, rows: np.ndarray) -> np.ndarray:
        """Where scores overflow, they are found for a point nearer along the same ray, and scaled back."""
        scores = self._class_scores(rows)
        if self._sample.arithmetic.all_finite(scores):
            return scores
        far = ~np.isfinite(self._finite(scores, rows).max(axis=0))
        origin, spreads = self._sample.origin, self._sample.pooled.scatter.spreads
        halves = rows[far] / 2 - origin / 2
        excess = np.maximum(
            (np.frexp(halves)[1] - np.frexp(spreads)[1]).max(axis=1, where=halves != 0, initial=0) - _FARTHEST, 0
        )
        nearer = self._class_scores(origin + np.ldexp(halves, 1 - excess[:, None]))
        nearer[np.isnan(nearer)] = -np.inf
        scores[:, far] = np.ldexp(nearer - nearer.max(axis=0), self._degree * excess)
        return scores

    def _posterior(self, scores: np.ndarray) -> np.ndarray:
        return self._run(bayes.posterior, delta_g=(scores - np.maximum.reduce(scores)).T).T

    def _log_posterior(self, scores: np.ndarray) -> np.ndarray:
        return self._run(bayes.log_posterior, delta_g=(scores - np.maximum.reduce(scores)).T).T

    def _distances_in(self, covariances: Sequence[Factor], rows: np.ndarray) -> np.ndarray:
        points = np.asfortranarray(rows)
        return np.array(
            [
                self._run(bayes.anchored_distance, x=points, anchor_g=anchor, offset_g=offset, S_g=covariance)
                for anchor, offset, covariance in zip(*self._sample.located, covariances, strict=True)
            ]
        )

    def _tables(self) -> list[Table]:
        sample = self._sample
        name = "Linear" if self.method == "lda" else "Quadratic"
        unit = "rows" if sample.weights is None else "cases"
        title = f"{name} discriminant analysis of {float(self.n):.15g} {unit}: group sizes, priors and means"
        rows = [[count, prior, *mean] for count, prior, mean in zip(self.counts, self.priors, self.means, strict=True)]
        return [Table(title, sample.labels, [unit, "prior", *self.variables], rows, tuple(self.notes()))]
