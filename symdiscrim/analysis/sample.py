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
from symdiscrim.evaluate.factors import Factor, Factors
from symdiscrim.evaluate.threads import one_thread
from symdiscrim.formulas import canonical, scatter

from .columns import declared_order, require_finite
from .design import Design, Standardizer, learn
from .errors import DataError
from .labels import read_groups, read_priors
from .moments import Moments, agree, chunk_length, measure, measure_each
from .rank import STORED_ROUNDING, noise_levels, require_regular

_MOST_DIGITS = 10_000
_COPIED_BYTES = 1 << 20  # a larger array is only referred to


class Options(TypedDict, total=False):
    """How to read a table and in which arithmetic; `read_sample` has the defaults."""

    variables: Sequence[str] | None
    nominal: Collection[str]
    standardize: bool
    digits: int | None
    exact: bool


class Sample:
    """`groups` holds the row numbers of each class. `rounding` is the relative error that the data were stored with."""

    declared_order: list[Any] | None = None  # of the classes, if the labels came with one

    def __init__(
        self, design: Design, rows: np.ndarray, classes: np.ndarray, groups: list[np.ndarray], rounding: Any
    ) -> None:
        self.design, self.classes, self.groups, self.rounding = design, classes, groups, rounding
        self.arithmetic, self.variables = design.arithmetic, design.variables
        self.counts = np.array([len(members) for members in groups])
        self.n, self.p, self.G = sum(map(len, groups)), rows.shape[1], len(groups)
        self.size = rows.size
        self._rows = rows if _is_borrowed(rows) else rows.copy("K")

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
                same = agree(self.pooled, measure(self._rows, self.groups, self.arithmetic), self.n)
            elif "separate" in vars(self):
                same = all(
                    map(agree, self.separate, measure_each(self._rows, self.groups, self.arithmetic), self.counts)
                )
            else:
                return
        if not same:
            raise DataError("the training array has been changed in place since the fit; fit again")

    @property
    def labels(self) -> list[Any]:
        """The classes as Python values, for messages."""
        return self.classes.tolist()

    def without(self, row: int) -> Sample:
        groups = [members[members != row] for members in self.groups]
        return Sample(self.design, self.rows, self.classes, groups, self.rounding)

    def only(self, mask: np.ndarray) -> Sample:
        groups = [members[mask[members]] for members in self.groups]
        return Sample(self.design, self.rows, self.classes, groups, self.rounding)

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
            return self._require_finite(measure(self.rows, self.groups, self.arithmetic))

    @cached_property
    def separate(self) -> list[Moments]:
        self.require_unchanged()
        with one_thread(self.size):
            return [self._require_finite(item) for item in measure_each(self.rows, self.groups, self.arithmetic)]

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
        if self.n - self.G < self.p:
            raise DataError(
                f"the pooled covariance is singular: {self.n} rows are too few for {self.p} variables "
                f"in {self.G} groups, which need at least {self.p + self.G}"
                + "; most groups have one row, so the labels may be measurements"
                * (2 * self.G > self.n > 10)
            )
        require_regular(self.pooled.scatter, self.noise, self.arithmetic, self.variables, None)

    @cached_property
    def covariance(self) -> Factor:
        """The pooled covariance, which must be regular."""
        self.require_regular()
        return self.arithmetic.run(scatter.pooled_covariance, W=self.pooled.scatter, n=self.n, G=self.G)

    @cached_property
    def covariances(self) -> Factors:
        """The groups' covariances, which must all be regular."""
        for label, count in zip(self.labels, self.counts.tolist(), strict=True):
            if count <= self.p:
                raise DataError(
                    f"the covariance of group {label!r} is singular: the group is too small, with {count} "
                    f"row{'s' * (count > 1)}; at least {self.p + 1} are needed, one more than there are variables"
                )
        factors = []
        for at, (label, moments) in enumerate(zip(self.labels, self.separate, strict=True)):
            noise = noise_levels(moments, self.counts[at : at + 1], self.arithmetic, self.rounding)
            require_regular(moments.scatter, noise, self.arithmetic, self.variables, label)
            factors.append(self.arithmetic.run(scatter.group_covariance, W_g=moments.scatter, n_g=len(self.groups[at])))
        return Factors(factors)

    def require_spare_rows(self) -> None:
        if self.n == self.G:
            raise DataError("every group has only one row, so there is no variation within groups")

    def require_two_rows_in_each_group(self) -> None:
        if self.counts.min() == 1:
            label = self.labels[self.counts.argmin()]
            raise DataError(f"leave-one-out does not exist: group {label!r} has only one row")

    def between_roots(self, priors: np.ndarray) -> np.ndarray:
        run, means = self.arithmetic.run, self.relative_means
        centre = run(canonical.centre, pi_g=priors, m_g=means)
        return run(canonical.between_root, pi_g=priors, m_g=means, c=centre, n=self.n, G=self.G)

    def discriminants(self, priors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The eigenvalues of W⁻¹B, and directions of either sign."""
        return self.arithmetic.discriminate(self.covariance, self.between_roots(priors), min(self.p, self.G - 1))

    @cached_property
    def total_over_df(self) -> Factor:
        """T / (n − G), which is to T as the pooled covariance is to W."""
        pooled = self.arithmetic.run(scatter.pooled_covariance, W=self.pooled.scatter, n=self.n, G=self.G)
        return pooled.updated(self.between_roots(self.shares))

    def between(self, units: Any = 1) -> np.ndarray:
        with np.errstate(all="ignore"):
            return self.arithmetic.run(scatter.between, m_g=self.relative_means / units, n_g=self.counts, n=self.n)

    def standardized(self) -> Sample:
        """Singular data are refused first, since rounding errors would no longer show as such."""
        self.require_regular()
        mean = self.arithmetic.run(scatter.grand_mean, m_g=self.relative_means, n_g=self.counts, n=self.n)
        spreads = self.total_over_df.spreads * self.arithmetic.sqrt(self.n - self.G)
        standardizer = Standardizer(self.origin, mean, spreads, self.n)
        rows = standardizer.apply(self.rows, self.arithmetic)
        return Sample(replace(self.design, standardizer=standardizer), rows, self.classes, self.groups, self.rounding)


def _is_borrowed(rows: np.ndarray) -> bool:
    return rows.nbytes > _COPIED_BYTES and rows.dtype != object


def read_sample(
    X: Any,
    y: Any,
    *,
    variables: Sequence[str] | None = None,
    nominal: Collection[str] = (),
    standardize: bool = False,
    digits: int | None = None,
    exact: bool = False,
) -> Sample:
    if digits is not None and not (isinstance(digits, Integral) and 1 <= digits <= _MOST_DIGITS):
        raise DataError(f"digits must be a whole number from 1 to {_MOST_DIGITS}, not {digits!r}")
    design, rows, labels = learn(X, y, variables, nominal, evaluate.arithmetic(digits and int(digits), exact))
    sample = Sample(design, rows, *read_groups(labels, len(rows)), _rounding(design, rows, exact))
    if standardize:
        sample = sample.standardized()
    sample.declared_order = declared_order(labels)
    return sample


def _rounding(design: Design, rows: np.ndarray, exact: bool) -> Any:
    """One for all variables, or one for each. Long numbers that are all doubles were presumably stored as doubles."""
    if design.short_floats and not exact:
        return np.array([design.short_floats.get(name, STORED_ROUNDING) for name in design.variables])
    stored = rows.dtype != object or (not exact and all(float(entry) == entry for entry in rows.flat))
    return STORED_ROUNDING if stored else 0
