"""Mardia's tests of whether each group is normal."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from symdiscrim.evaluate import FLOAT
from symdiscrim.evaluate.threads import one_thread
from symdiscrim.formulas import normality as formulas, scatter

from .columns import require_finite
from .display import Result, Table
from .errors import DataError
from .moments import Moments, gather
from .rank import first_dependent, noise_levels
from .sample import Sample, read_sample

MOST_ROWS = 1000  # of a group, since the skewness takes every pair of them


@dataclass(frozen=True, repr=False)
class Mardia(Result):
    """An entry for each class: NaN if it is singular, or has fewer than p + 3 rows.

    `rows` were tested. `p_value` is for all the tests at once: the least of theirs, times their number.
    """

    classes: list[str]
    rows: np.ndarray
    skewness: np.ndarray
    chi_squared: np.ndarray
    df: int
    skewness_p_value: np.ndarray
    kurtosis: np.ndarray
    z: np.ndarray
    kurtosis_p_value: np.ndarray
    p_value: float

    def _tables(self) -> list[Table]:
        title = f"Mardia's tests of normality; p = {self.p_value:.4g} for all at once"
        return [self._by_field(title, self.classes, skip="classes p_value")]


def mardia(X: Any, y: Any, *, variables: Sequence[str] | None = None, nominal: Collection[str] = ()) -> Mardia:
    """Mardia's skewness and kurtosis of each group. Of a group past 1,000 rows, a fixed random 1,000 are tested."""
    sample = _thinned(read_sample(X, y, variables=variables, nominal=nominal))
    with np.errstate(all="ignore"), one_thread(sample.size):
        skewness, kurtosis = np.array([_shape(sample, at, own) for at, own in enumerate(sample.separate)]).T
        known = {
            "mardia_skewness": skewness,
            "mardia_kurtosis": kurtosis,
            "n_g": FLOAT.array(sample.sizes),
            "p": sample.p,
        }
        chi_squared, z = FLOAT.run(formulas.skewness_chi2, **known), FLOAT.run(formulas.kurtosis_z, **known)
    if np.isnan(skewness).all():
        raise DataError(f"Mardia's test does not exist: every group is singular, or has fewer than {sample.p + 3} rows")
    df = round(FLOAT.run(formulas.skewness_df, p=sample.p))
    tails = np.array([FLOAT.chi2_tail(chi_squared, df), FLOAT.chi2_tail(z**2, 1)])
    overall = min(float(np.nanmin(tails) * np.isfinite(tails).sum()), 1.0)
    classes = list(map(str, sample.labels))
    return Mardia(classes, sample.sizes, skewness, chi_squared, df, tails[0], kurtosis, z, tails[1], overall)


def _thinned(sample: Sample) -> Sample:
    if sample.sizes.max() <= MOST_ROWS:
        return sample
    generator, chosen = np.random.default_rng(0), np.zeros(len(sample.rows), dtype=bool)
    for members in sample.groups:
        chosen[generator.choice(members, min(len(members), MOST_ROWS), replace=False)] = True
    require_finite(sample.variables, sample.rows)
    return sample.only(chosen)


def _shape(sample: Sample, group: int, moments: Moments) -> tuple[float, float]:
    members = sample.groups[group]
    noise = noise_levels(moments, sample.counts[group : group + 1], FLOAT, sample.rounding)
    if len(members) < sample.p + 3 or first_dependent(moments.scatter, noise, FLOAT):
        return np.nan, np.nan
    centre = {"anchor_g": moments.anchors[0], "offset_g": moments.offsets[0]}
    deviations, units = (
        FLOAT.run(scatter.residual, x_gi=gather(sample.rows, members), **centre),
        moments.scatter.spreads,
    )
    known = {"deviation_gi": deviations / units, "W_g": moments.scatter.in_units(units), "n_g": len(members)}
    return FLOAT.run(formulas.mardia_skewness, **known), FLOAT.run(formulas.mardia_kurtosis, **known)
