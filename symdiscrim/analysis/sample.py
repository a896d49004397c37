"""Validated rows in groups, and their means and covariances, each found when first needed."""

from __future__ import annotations

import math
from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cached_property
from numbers import Integral
from typing import Any, TypedDict

import numpy as np

from symdiscrim import evaluate
from symdiscrim.evaluate import FLOAT
from symdiscrim.evaluate.factors import Factor, Factors, Scatter
from symdiscrim.evaluate.threads import one_thread
from symdiscrim.evaluate.wide import ShortFactor
from symdiscrim.formulas import canonical, scatter

from .columns import declared_order, require_finite
from .design import Design, Standardizer, learn
from .errors import DataError, TooFewRows
from .labels import Categories, read_groups, read_priors
from .moments import Moments, agree, chunk_length, measure, measure_each
from .rank import STORED_ROUNDING, noise_levels, require_regular, require_varying
from .redundancy import redundant_variables
from .weights import group_weights, read_weights, without_weightless

_MOST_DIGITS = 10_000
_COPIED_BYTES = 1 << 20  # a larger array is only referred to


class Options(TypedDict, total=False):
    """How to read a table and in which arithmetic; `read_sample` has the defaults."""

    variables: Sequence[str] | None
    nominal: Collection[str]
    weights: Any
    drop_redundant: bool
    standardize: bool
    digits: int | None
    exact: bool


class Sample:
    """`groups` holds the row numbers of each class. `rounding` is the relative error that the data were stored with.

    `counts` and `n` are numbers of cases: with `weights`, sums of those. `sizes` are always numbers of rows.
    """

    weights: np.ndarray | None = None
    dropped: tuple[tuple[str, str], ...] = ()  # variables that were left out as redundant, each with the reason
    declared_order: list[Any] | None = None  # of the classes, if the labels came with one

    def __init__(
        self,
        design: Design,
        rows: np.ndarray,
        classes: np.ndarray,
        groups: list[np.ndarray],
        rounding: Any,
        weights: np.ndarray | None = None,
    ) -> None:
        self.design, self.classes, self.groups, self.rounding = design, classes, groups, rounding
        self.arithmetic, self.variables = design.arithmetic, design.variables
        self.weights, self.sizes = weights, np.array([len(members) for members in groups])
        self.counts = self.sizes if weights is None else group_weights(weights, groups, self.arithmetic)
        self.n: Any = sum(self.counts.tolist())
        self.p, self.G = rows.shape[1], len(groups)
        self.size = rows.size
        self._rows = rows if _is_borrowed(rows) else rows.copy("K")

    @cached_property
    def sizes(self) -> np.ndarray:
        """For a pickle that holds none."""
        return self.counts

    @property
    def rows(self) -> np.ndarray:
        """Perhaps the user's own array, so a later pass over it starts with `require_unchanged`."""
        return self._rows

    def require_unchanged(self) -> None:
        """Repeat the first pass over a borrowed array. If the moments are the same, so is the fit to it as it is now.

        A copy or a checksum would instead be paid for by every fit.
        """
        if not _is_borrowed(self._rows):
            return
        with one_thread(self.size):
            if "pooled" in vars(self):
                same = agree(self.pooled, measure(self._rows, self.groups, self.arithmetic, self.weights), self.n)
            elif "separate" in vars(self):
                again = measure_each(self._rows, self.groups, self.arithmetic, self.weights)
                same = all(map(agree, self.separate, again, self.counts))
            else:
                return
        if not same:
            raise DataError("the training array has been changed in place since the fit; fit again")

    @property
    def labels(self) -> list[Any]:
        """The classes as Python values, for messages."""
        return self.classes.tolist()

    def without(self, row: int) -> Sample:
        """Less one case of this row, or all of the row if it weighs less than that."""
        if self.weights is not None and self.weights[row] > 1:
            weights = self.weights.copy()
            weights[row] -= 1
            return Sample(self.design, self.rows, self.classes, self.groups, self.rounding, weights)
        return self.only(np.arange(len(self.rows)) != row)

    def only(self, mask: np.ndarray) -> Sample:
        groups = [members[mask[members]] for members in self.groups]
        return Sample(self.design, self.rows, self.classes, groups, self.rounding, self.weights)

    def without_redundant(self, constants_only: bool) -> tuple[Sample, dict[str, str]]:
        """Less the variables that add nothing, and why each is left out."""
        self.require_spare_rows()
        with np.errstate(all="ignore"), one_thread(self.size):
            found = redundant_variables(self, constants_only)
        if len(found) == self.p:
            raise DataError(f"every column is constant, such as {self.variables[0]!r}")
        kept = [at for at, name in enumerate(self.variables) if name not in found]
        found = {name: "is constant" for name, levels in self.design.levels.items() if len(levels) == 1} | found
        if not found:
            return self, found
        rounding = self.rounding[kept] if np.ndim(self.rounding) else self.rounding
        design = self.design.without(found)
        return Sample(design, self.rows[:, kept], self.classes, self.groups, rounding, self.weights), found

    def _require_finite(self, moments: Moments) -> Moments:
        if self.arithmetic is FLOAT and not math.isfinite((spreads := moments.scatter.spreads).max()):
            length = chunk_length(self.p)
            for start in range(0, len(self._rows), length):
                require_finite(self.variables, self._rows[start : start + length], start)
            name = self.variables[np.isfinite(spreads).argmin()]
            raise DataError(f"column {name!r} is too large for double precision; rescale it")
        return moments

    @cached_property
    def pooled(self) -> Moments:
        self.require_unchanged()
        with one_thread(self.size):
            return self._require_finite(measure(self.rows, self.groups, self.arithmetic, self.weights))

    @cached_property
    def separate(self) -> list[Moments]:
        self.require_unchanged()
        with one_thread(self.size):
            found = measure_each(self.rows, self.groups, self.arithmetic, self.weights)
        return [self._require_finite(item) for item in found]

    @cached_property
    def located(self) -> tuple[np.ndarray, np.ndarray]:
        """Anchors and offsets, from whichever pass has been made."""
        if "separate" in vars(self):
            return np.concatenate([item.anchors for item in self.separate]), np.concatenate(
                [item.offsets for item in self.separate]
            )
        return self.pooled[:2]

    @cached_property
    def origin(self) -> np.ndarray:
        """A point among the data. Measuring from it keeps the digits that a large common offset would take."""
        return self.arithmetic.run(canonical.centre, pi_g=self.shares, m_g=self.located[0])

    @cached_property
    def shares(self) -> np.ndarray:
        return read_priors(None, self.classes, self.counts, self.arithmetic)

    def means_from(self, origin: np.ndarray) -> np.ndarray:
        anchors, offsets = self.located
        return self.arithmetic.run(scatter.relative_mean, anchor_g=anchors, offset_g=offsets, origin=origin)

    def gaps_from(self, group: int) -> np.ndarray:
        """The means, measured from one of them."""
        anchors, offsets = self.located
        return self.arithmetic.run(scatter.relative_point, x=self.means_from(anchors[group]), origin=offsets[group])

    @cached_property
    def relative_means(self) -> np.ndarray:
        return self.means_from(self.origin)

    @cached_property
    def zero(self) -> np.ndarray:
        return self.arithmetic.array(np.zeros(self.p, dtype=int))

    @cached_property
    def noise(self) -> np.ndarray:
        """The spread within groups that rounding alone could give each variable."""
        return noise_levels(self.pooled, self.counts, self.arithmetic, self.rounding)

    def require_regular(self) -> None:
        if (rows := sum(map(len, self.groups))) - self.G < self.p:
            hint = "; most groups have one row, so the labels may be measurements" if 2 * self.G > rows > 10 else ""
            raise TooFewRows(
                f"the pooled covariance is singular: {rows} rows are too few for {self.p} variables "
                f"in {self.G} groups, which need at least {self.p + self.G}{hint}"
            )
        self.require_spare_rows()
        require_regular(self.pooled.scatter, self.noise, self.arithmetic, self.variables, None)

    def require_regular_in(self, covariance: Factor, noise: np.ndarray, label: Any) -> None:
        if isinstance(covariance, ShortFactor):
            raise TooFewRows(
                f"the covariance of group {label!r} is singular: there are too few rows for {self.p} variables"
            )
        require_regular(covariance, noise, self.arithmetic, self.variables, label)

    def require_varying(self) -> None:
        self.require_spare_rows()
        require_varying(self.pooled.scatter, self.noise, self.arithmetic, self.variables, None)

    @cached_property
    def plain_covariance(self) -> Scatter:
        """The pooled covariance, which may be singular."""
        return self.arithmetic.run(scatter.pooled_covariance, W=self.pooled.scatter, n=self.n, G=self.G)

    @cached_property
    def covariance(self) -> Factor:
        """The same, but it must be regular."""
        self.require_regular()
        return self.plain_covariance

    @cached_property
    def covariances(self) -> Factors:
        """The groups' covariances, which must all be regular."""
        for label, count, cases in zip(self.labels, self.sizes.tolist(), self.counts, strict=True):
            if count > self.p and not cases > 1:
                raise _too_light(f"the weights of group {label!r}", cases, 1)
            if count <= self.p:
                raise TooFewRows(
                    f"the covariance of group {label!r} is singular: the group is too small, with {count} "
                    f"row{'s' * (count > 1)}; at least {self.p + 1} are needed, one more than there are variables"
                )
        factors = []
        for at, (label, moments) in enumerate(zip(self.labels, self.separate, strict=True)):
            noise = noise_levels(moments, self.counts[at : at + 1], self.arithmetic, self.rounding)
            require_regular(moments.scatter, noise, self.arithmetic, self.variables, label)
            factors.append(self.arithmetic.run(scatter.group_covariance, W_g=moments.scatter, n_g=self.counts[at]))
        return Factors(factors)

    def require_spare_rows(self) -> None:
        if max(map(len, self.groups)) == 1:
            raise DataError("every group has only one row, so there is no variation within groups")
        if not self.n > self.G:
            raise _too_light("the weights", self.n, self.G)

    def between_roots(self, priors: np.ndarray) -> np.ndarray:
        run, means = self.arithmetic.run, self.relative_means
        centre = run(canonical.centre, pi_g=priors, m_g=means)
        return run(canonical.between_root, pi_g=priors, m_g=means, c=centre, n=self.n, G=self.G)

    def discriminants(self, priors: np.ndarray, covariance: Factor | None = None) -> tuple[np.ndarray, np.ndarray]:
        """The eigenvalues of W⁻¹B, and directions of either sign. W may be that of another covariance."""
        roots = self.between_roots(priors)
        return self.arithmetic.discriminate(covariance or self.covariance, roots, min(self.p, self.G - 1))

    @cached_property
    def total_over_df(self) -> Scatter:
        """T / (n − G), which is to T as the pooled covariance is to W."""
        return self.plain_covariance.updated(self.between_roots(self.shares))

    def between(self, variables: Any = slice(None), units: Any = 1) -> np.ndarray:
        with np.errstate(all="ignore"):
            means = self.relative_means[:, variables] / units
            return self.arithmetic.run(scatter.between, m_g=means, n_g=self.counts, n=self.n)

    def standardized(self, shrunk: bool) -> Sample:
        """Data that the fit cannot take are refused first, since rounding errors would no longer show as such."""
        if shrunk:
            self.require_varying()
        else:
            self.require_regular()
        mean = self.arithmetic.run(scatter.grand_mean, m_g=self.relative_means, n_g=self.counts, n=self.n)
        spreads = self.total_over_df.spreads * self.arithmetic.sqrt(self.n - self.G)
        standardizer = Standardizer(self.origin, mean, spreads, self.n)
        rows = standardizer.apply(self.rows, self.arithmetic)
        design = replace(self.design, standardizer=standardizer)
        return Sample(design, rows, self.classes, self.groups, self.rounding, self.weights)


def _too_light(whose: str, total: Any, least: int) -> DataError:
    return DataError(
        f"{whose} sum to {float(total):.6g}, but they count cases, and a covariance needs more than {least}; "
        "scale them to sum to the number of cases"
    )


def _is_borrowed(rows: np.ndarray) -> bool:
    return rows.nbytes > _COPIED_BYTES and rows.dtype != object


def read_sample(
    X: Any,
    y: Any,
    *,
    variables: Sequence[str] | None = None,
    nominal: Collection[str] = (),
    weights: Any = None,
    drop_redundant: bool = False,
    standardize: bool = False,
    digits: int | None = None,
    exact: bool = False,
    shrunk: bool = False,
    constant_levels: bool = False,
) -> Sample:
    """`shrunk` says that the covariance will be, so that it may be singular.

    With `constant_levels`, a nominal column may have one level, and so no variable.
    """
    if digits is not None and not (isinstance(digits, Integral) and 1 <= digits <= _MOST_DIGITS):
        raise DataError(f"digits must be a whole number from 1 to {_MOST_DIGITS}, not {digits!r}")
    arithmetic = evaluate.arithmetic(digits and int(digits), exact)
    design, rows, labels, weights = learn(X, y, weights, variables, nominal, arithmetic, shrunk)
    classes, groups = read_groups(labels, len(rows))
    if weights is not None:
        weights = read_weights(weights, len(rows), arithmetic)
        classes, groups = without_weightless(classes, groups, weights)
    sample = Sample(design, rows, classes, groups, _rounding(design, rows, exact), weights)
    dropped: dict[str, str] = {}
    if drop_redundant:
        sample, dropped = sample.without_redundant(constants_only=shrunk)
    elif not constant_levels:
        design.require_several_levels()
    if standardize:
        sample = sample.standardized(shrunk)
    sample.dropped = tuple(dropped.items())
    sample.declared_order = labels.order if isinstance(labels, Categories) else declared_order(labels)
    return sample


def _rounding(design: Design, rows: np.ndarray, exact: bool) -> Any:
    """One for all variables, or one for each. Long numbers that are all doubles were presumably stored as doubles."""
    if design.short_floats and not exact:
        return np.array([design.short_floats.get(name, STORED_ROUNDING) for name in design.variables])
    stored = rows.dtype != object or (not exact and all(float(entry) == entry for entry in rows.flat))
    return STORED_ROUNDING if stored else 0
