"""Leave-one-out for the linear rule, in closed form. Each row is measured from the mean of its own group."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import numpy as np

from symdiscrim.formulas import leave_one_out as left_out, scatter

from .left_out import LEAST_RETAINED, Wanted, sizes_in_cases
from .moments import gather, pieces
from .sample import Sample

_TOGETHER = 1 << 15  # numbers in the table, up to which a loop over many groups costs more than it saves
_MOST_GAPS = 1 << 20  # numbers in the differences between all the means
_GAPS_IN_CACHE = 1 << 16
_MANY_GROUPS = 8  # from here on, the scores of one row lie together in memory

Batch = tuple[np.ndarray, Any, np.ndarray, dict[str, Any]]  # rows, their group or groups, residuals, and gaps


def left_out_scores(sample: Sample, priors: np.ndarray, wanted: Wanted) -> tuple[np.ndarray, np.ndarray]:
    """G × n scores, and which rows must be refitted instead."""
    run, many = sample.arithmetic.run, sample.G >= _MANY_GROUPS
    scores = np.empty((sample.G, len(wanted)), sample.arithmetic.dtype, "F" if many else "C")
    delicate = np.zeros(len(wanted), dtype=bool)
    small = sample.size <= _TOGETHER and sample.G**2 * sample.p <= _MOST_GAPS
    batches = _all_together if many and small else _group_by_group
    for members, group, residuals, gaps in batches(sample, wanted.groups):
        places = wanted.places(members)
        known = sizes_in_cases(sample, members, sample.counts[group], sample.n - sample.G)
        if np.any(alone := (known["N"] <= 1) | (known["nu"] <= 1)):
            delicate[places] = alone
            known = {name: np.where(np.broadcast_to(alone, len(members)), 2, size) for name, size in known.items()}
        known["own_distance"] = run(left_out.own_distance, u=residuals, S=sample.covariance)
        known["retained"] = retained = run(left_out.retained, **known)
        if retained.min() < LEAST_RETAINED:
            few = retained < LEAST_RETAINED
            delicate[places] |= few
            retained[few] = 1
        distances = run(left_out.left_out_distance, u=residuals, **gaps, **known)
        distances[np.arange(len(members)) if np.ndim(group) else slice(None), group] = run(
            left_out.left_out_own_distance, **known
        )
        scores[:, places] = run(left_out.distance_score, distance_g=distances, pi_g=priors).T
    return scores, delicate


def _gaps(sample: Sample, differences: np.ndarray) -> dict[str, Any]:
    formulas = left_out.gap_coefficients, left_out.gap_distance
    return {item.name: sample.arithmetic.run(item, d_g=differences, S=sample.covariance) for item in formulas}


def _group_by_group(sample: Sample, wanted: list[np.ndarray]) -> Iterator[Batch]:
    rows, (anchors, offsets) = sample.rows, sample.located
    for at, members in enumerate(wanted):
        if not len(members):
            continue
        gaps = _gaps(sample, sample.gaps_from(at))
        for piece in pieces(members, max(sample.p, sample.G)):
            points = np.asfortranarray(gather(rows, piece))
            residuals = sample.arithmetic.run(scatter.residual, x_gi=points, anchor_g=anchors[at], offset_g=offsets[at])
            yield piece, at, residuals, gaps


def _all_together(sample: Sample, wanted: list[np.ndarray]) -> Iterator[Batch]:
    members, groups = np.concatenate(wanted), np.arange(sample.G).repeat(list(map(len, wanted)))
    points, (anchors, offsets) = gather(sample.rows, members), sample.located
    as_one_vector = {"x_gi": points.ravel(), "anchor_g": anchors[groups].ravel(), "offset_g": offsets[groups].ravel()}
    residuals = sample.arithmetic.run(scatter.residual, **as_one_vector).reshape(points.shape)
    gaps = _gaps(sample, np.array([sample.gaps_from(at) for at in range(sample.G)]))
    # Each row takes a copy of its group's gaps. Products are fastest with the other groups on the innermost axis.
    gaps = {name: np.ascontiguousarray(values.swapaxes(1, -1)) for name, values in gaps.items()}
    length = 1 + _GAPS_IN_CACHE // (sample.G * sample.p)
    for piece in [slice(start, start + length) for start in range(0, len(members), length)]:
        own = groups[piece]
        yield (
            members[piece],
            own,
            residuals[piece],
            {name: values.take(own, 0).swapaxes(1, -1) for name, values in gaps.items()},
        )
