"""The covariances that a rule uses when it is asked to shrink or to pool them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from decimal import Decimal
from numbers import Real
from typing import Any, Literal, cast

import numpy as np

from symdiscrim.evaluate.factors import Factor, Factors, Scatter
from symdiscrim.formulas import regularization as formulas, scatter

from .errors import DataError
from .moments import Moments, gather, pieces
from .rank import noise_levels, require_varying, resists_rounding
from .sample import Sample

Shrinkage = float | Literal["auto"] | None


def read_share(value: Any, name: str, may_be_auto: bool = False) -> Any:
    """A number from 0 to 1, where None is 0."""
    if may_be_auto and isinstance(value, str) and value == "auto":
        return value
    if value is None:
        return 0
    if isinstance(value, bool) or not (
        isinstance(value, Real | Decimal) and value == value and 0 <= cast(Any, value) <= 1
    ):
        also = " or 'auto'" if may_be_auto else ""
        shown = repr(value) if isinstance(value, str) else value
        raise DataError(f"the {name} is a number from 0 to 1{also}, not {shown}")
    return value


def pooled_covariance(sample: Sample, shrinkage: Any) -> tuple[Factor, Any]:
    """The linear rule's covariance, and the shrinkage that went into it."""
    sample.require_varying()
    if shrinkage == "auto":
        shrinkage = _ledoit_wolf(sample, sample.pooled, range(sample.G))
    shrinkage = sample.arithmetic.array(shrinkage)[()]
    plain = sample.plain_covariance
    if not resists_rounding(shrinkage, sample.pooled.scatter.spreads, sample.noise, sample.arithmetic):
        with _despite(shrinkage):
            sample.require_regular()
    return _shrunk(sample, plain, shrinkage), shrinkage


def group_covariances(sample: Sample, pooling: Any, shrinkage: Any) -> tuple[Factors, Any]:
    """The quadratic rule's covariances, and the shrinkage: if it is "auto", one for each group."""
    arithmetic = sample.arithmetic
    pooling = arithmetic.array(pooling)[()]
    if pooling > 0:
        sample.require_varying()
    if pooling < 1:
        _require_two_rows(sample)
    chosen = _by_group(sample, pooling) if shrinkage == "auto" else arithmetic.array(shrinkage)[()]
    covariances = []
    for at, share in enumerate(np.broadcast_to(chosen, sample.G)):
        blend, noise = _blended(sample, at, pooling)
        label = sample.labels[at]
        require_varying(blend, noise, arithmetic, sample.variables, label, "; set pooling above 0")
        if not resists_rounding(share, blend.spreads, noise, arithmetic):
            with _despite(share):
                sample.require_regular_in(blend, noise, label)
        covariances.append(_shrunk(sample, blend, share))
    return Factors(covariances), chosen


@contextmanager
def _despite(shrinkage: Any) -> Iterator[None]:
    try:
        yield
    except DataError as error:
        raise type(error)(f"{error}; a shrinkage of {float(shrinkage):.3g} is too small to make up for that") from None


def _require_two_rows(sample: Sample) -> None:
    for label, count, size in zip(sample.labels, sample.counts, sample.sizes, strict=True):
        if not count > 1:
            why = "only one row" if size == count else f"a weight of only {count}"
            raise DataError(f"group {label!r} has {why}, and so no covariance; use the linear rule, or a pooling of 1")


def _shrunk(sample: Sample, covariance: Scatter, shrinkage: Any) -> Factor:
    if not shrinkage > 0:
        return covariance
    given = {"S": covariance, "diagonal": covariance.diagonal, "shrinkage": shrinkage}
    return sample.arithmetic.run(formulas.shrunk_covariance, **given)


def _blended(sample: Sample, group: int, pooling: Any) -> tuple[Scatter, np.ndarray]:
    """A group's covariance before shrinkage, and the spread that rounding alone could give each variable in it."""
    arithmetic, parts, noise = sample.arithmetic, {}, 0
    if pooling > 0:
        parts["S"] = sample.plain_covariance
        noise = noise + sample.noise * arithmetic.sqrt(pooling / (sample.n - sample.G))
    if pooling < 1:
        moments, count = sample.separate[group], sample.counts[group]
        parts["S_g"] = arithmetic.run(scatter.group_covariance, W_g=moments.scatter, n_g=count)
        own = noise_levels(moments, sample.counts[group : group + 1], arithmetic, sample.rounding)
        noise = noise + own * arithmetic.sqrt((1 - pooling) / (count - 1))
    if len(parts) == 1:
        return parts.popitem()[1], np.asarray(noise)
    return arithmetic.run(formulas.blended_covariance, pooling=pooling, **parts), np.asarray(noise)


def _by_group(sample: Sample, pooling: Any) -> np.ndarray:
    own = np.array([_ledoit_wolf(sample, moments, [at]) for at, moments in enumerate(sample.separate)])
    if not pooling > 0:
        return own
    shared = _ledoit_wolf(sample, sample.pooled, range(sample.G))
    return sample.arithmetic.run(formulas.blended_shrinkage, own_shrinkage=own, shrinkage=shared, pooling=pooling)


def _ledoit_wolf(sample: Sample, moments: Moments, groups: Sequence[int]) -> Any:
    """From the residuals of these groups, whose moments are given. Variables that are constant in them do not count."""
    arithmetic, run = sample.arithmetic, sample.arithmetic.run
    counts = sample.counts[list(groups)]
    varies = moments.scatter.spreads > noise_levels(moments, counts, arithmetic, sample.rounding)
    if (width := np.count_nonzero(varies)) < 2:
        return arithmetic.ratio(0, 1)
    units, fourth_powers = np.where(varies, moments.scatter.spreads, 1), 0
    scales = varies.astype(int) / units
    for at, anchor, offset in zip(groups, moments.anchors, moments.offsets, strict=True):
        for piece in pieces(sample.groups[at], sample.p):
            residuals = run(scatter.residual, x_gi=gather(sample.rows, piece), anchor_g=anchor, offset_g=offset)
            residuals *= scales
            weights = np.ones(len(piece)) if sample.weights is None else sample.weights[piece]
            fourth_powers += run(formulas.fourth_powers, unit_residual=residuals, w_gi=weights)
    correlations = moments.scatter.in_units(units)
    if not varies.all():
        correlations = correlations.only(np.flatnonzero(varies))
    squares = run(formulas.squared_correlations, correlations=correlations.gram)
    if not squares > width:
        return arithmetic.ratio(0, 1)
    found = run(
        formulas.ledoit_wolf, all_fourth_powers=fourth_powers, squared_correlations=squares, n=counts.sum(), p=width
    )
    # Read as a decimal, it leaves an exact fit rational.
    return arithmetic.array(str(min(max(found, 0), 1)))[()]
