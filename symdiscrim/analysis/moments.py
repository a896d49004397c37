"""The passes over the data that find group means and the factor of their sums of squares.

Large tables are read once, in chunks that stay in cache, and their sums of squares are factored by Cholesky. That
loses twice the digits of a QR of the residuals, so it is kept only where a bound shows that few are lost.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np

from symdiscrim.evaluate import FLOAT, Arithmetic
from symdiscrim.evaluate.factors import FloatFactor, Scatter
from symdiscrim.evaluate.wide import ShortFactor
from symdiscrim.formulas import scatter, weights as weighted

from .weak_directions import MOST_INFLATION, WeakDirections, inflation

_CHUNK = 3 << 15  # numbers
_SMALL = 1 << 13  # numbers, below which QR is no slower
_AT_ONCE = 1 << 18  # numbers, up to which many small groups are taken together
_SAMPLE = 256  # rows that place an anchor
_WORTH_PLANNING = 2e6  # multiplications
_SAFE_SQUARES = 1e-250, 1e250
_SAME = 1e-12  # standard deviations, by which two passes over the same rows may differ, as on another BLAS

# glibc hands freed memory back to the system until it has seen a larger block freed. Without this one, every chunk's
# temporaries would be paged in anew, which can take longer than the arithmetic.
np.empty(8 * _CHUNK)


class Moments(NamedTuple):
    """Each mean is an anchor plus an offset. `scatter` is the sum of the groups' sums of squares and products."""

    anchors: np.ndarray
    offsets: np.ndarray
    scatter: Scatter


def gather(rows: np.ndarray, members: np.ndarray) -> np.ndarray:
    """Some rows. `take` is the fastest way, but would copy the whole of an array that is not contiguous."""
    if rows.flags.c_contiguous:
        return rows.take(members, 0)
    return rows.T.take(members, 1).T if rows.flags.f_contiguous else rows[members]


def chunk_length(width: int) -> int:
    """Rows that stay in cache, but enough of them to be worth a pass over a p × p matrix. A power of two."""
    return 1 << (max(_CHUNK // width, min(4 * width, 1024)).bit_length() - 1)


def pieces(members: np.ndarray, width: int) -> list[np.ndarray]:
    length = chunk_length(width)
    return [members[start : start + length] for start in range(0, len(members), length)]


def measure(
    rows: np.ndarray, groups: Sequence[np.ndarray], arithmetic: Arithmetic, weights: np.ndarray | None = None
) -> Moments:
    """The moments of the groups that have these rows. A NaN or an overflow leaves them not finite."""
    if arithmetic is not FLOAT:
        return _by_definition(rows, groups, arithmetic, weights)
    with np.errstate(all="ignore"):
        if weights is not None:
            return _weighted(rows, groups, weights)
        is_wide = sum(map(len, groups)) < rows.shape[1]
        if is_wide or _size(rows, groups) <= min(max(_SMALL, len(groups) * _SMALL // 8), _AT_ONCE):
            anchors, offsets, residuals = _centred(rows, groups)
            return Moments(anchors, offsets, ShortFactor.of_rows([residuals]))
        anchors = np.array([_anchor(rows, members) for members in groups])
        offsets, factor = _one_pass(rows, groups, anchors)
        return Moments(anchors, offsets, factor or _by_qr(_residuals(rows, groups, anchors, offsets), rows.shape[1]))


def measure_each(
    rows: np.ndarray, groups: Sequence[np.ndarray], arithmetic: Arithmetic, weights: np.ndarray | None = None
) -> list[Moments]:
    """The same, for each group by itself."""
    if arithmetic is not FLOAT or weights is not None or _size(rows, groups) > min(len(groups) * _SMALL, _AT_ONCE):
        return [measure(rows, [members], arithmetic, weights) for members in groups]
    with np.errstate(all="ignore"):
        anchors, offsets, residuals = _centred(rows, groups)
        spans = pairwise(accumulate(map(len, groups), initial=0))
        return [
            Moments(anchors[at : at + 1], offsets[at : at + 1], ShortFactor.of_rows([residuals[start:end]]))
            for at, (start, end) in enumerate(spans)
        ]


def agree(first: Moments, second: Moments, count: int) -> bool:
    """Whether two passes in floats, over `count` rows, found the same means and sums of squares."""
    units = np.where(first.scatter.spreads > 0, first.scatter.spreads, 1)
    with np.errstate(all="ignore"):
        means = abs((second.anchors - first.anchors) + (second.offsets - first.offsets)) / units * np.sqrt(count)
        before, after = (item.scatter.in_units(units) for item in (first, second))
        if isinstance(before, ShortFactor) and isinstance(after, ShortFactor):
            products = abs(after.root - before.root)
        else:
            products = abs(after.matrix - before.matrix)
    return bool((means <= _SAME).all() and (products <= _SAME).all())


def _size(rows: np.ndarray, groups: Sequence[np.ndarray]) -> int:
    return sum(map(len, groups)) * rows.shape[1]


def _by_definition(
    rows: np.ndarray, groups: Sequence[np.ndarray], arithmetic: Arithmetic, weights: np.ndarray | None
) -> Moments:
    run, means, scatters = arithmetic.run, [], []
    for members in groups:
        if weights is None:
            means.append(run(scatter.group_mean, x_gi=rows[members], n_g=len(members)))
            scatters.append(run(scatter.group_scatter, x_gi=rows[members], m_g=means[-1]))
        else:
            given = {"x_gi": rows[members], "w_gi": weights[members]}
            means.append(run(weighted.weighted_mean, **given))
            scatters.append(run(weighted.weighted_scatter, weighted_mean=means[-1], **given))
    return Moments(np.array(means), np.array(means) * 0, arithmetic.factor(run(scatter.within, W_g=np.array(scatters))))


def _weighted(rows: np.ndarray, groups: Sequence[np.ndarray], weights: np.ndarray) -> Moments:
    """One pass places the anchors, from each group's heaviest row; one finds the offsets, and one the residuals."""
    width = rows.shape[1]

    def steps_from(points: np.ndarray) -> np.ndarray:
        steps = np.zeros_like(points)
        for at, members in enumerate(groups):
            given = {"anchor_g": points[at], "group_weight": FLOAT.run(weighted.group_weight, w_gi=weights[members])}
            for piece in pieces(members, width):
                steps[at] += FLOAT.run(weighted.weighted_offset, x_gi=gather(rows, piece), w_gi=weights[piece], **given)
        return steps

    heaviest = np.array([rows[members[weights[members].argmax()]] for members in groups], dtype=np.float64)
    anchors = heaviest + steps_from(heaviest)
    offsets = steps_from(anchors)
    residuals = (
        FLOAT.run(
            weighted.weighted_residual, x_gi=gather(rows, piece), w_gi=weights[piece], anchor_g=anchor, offset_g=offset
        )
        for members, anchor, offset in zip(groups, anchors, offsets, strict=True)
        for piece in pieces(members, width)
    )
    return Moments(anchors, offsets, _by_qr(residuals, width))


def _anchor(rows: np.ndarray, members: np.ndarray) -> np.ndarray:
    """The mean of a sample. Measured from one of the rows, it is exact for a variable that is constant."""
    sample = gather(rows, members[:: 1 + len(members) // _SAMPLE])
    first = sample[0].astype(np.float64)
    return first + FLOAT.run(scatter.mean_offset, x_gi=sample, anchor_g=first, n_g=len(sample))


def _centred(rows: np.ndarray, groups: Sequence[np.ndarray]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The anchors, offsets and residuals of small groups, all at once. The residuals are in the order of the groups."""
    counts = np.array([len(members) for members in groups])
    starts = counts.cumsum() - counts
    columns = gather(rows, np.concatenate(groups)).T.astype(np.float64, order="C")

    def less(points: np.ndarray, centres: np.ndarray) -> np.ndarray:
        """Each point measured from its group's centre. The formula takes all the points as one long vector."""
        repeated = centres.T.repeat(counts, 1).ravel()
        return FLOAT.run(scatter.anchored_row, x_gi=points.ravel(), anchor_g=repeated).reshape(points.shape)

    def means(points: np.ndarray) -> np.ndarray:
        return FLOAT.run(scatter.mean_offset, anchored_sum=np.add.reduceat(points, starts, 1).T, n_g=counts)

    firsts = columns.take(starts, 1).T
    anchors = firsts + means(less(columns, firsts))
    offsets = means(anchored := less(columns, anchors))
    return anchors, offsets, less(anchored, offsets).T


def _weak_directions(rows: np.ndarray, groups: Sequence[np.ndarray], anchors: np.ndarray) -> WeakDirections | None:
    """Looked for only where that costs little beside the pass itself."""
    count, width = sum(map(len, groups)), rows.shape[1]
    step = count // (3 * width + len(groups))
    if step < 3 or count * width**2 < _WORTH_PLANNING:
        return None
    sample = [
        FLOAT.run(scatter.anchored_row, x_gi=gather(rows, members[::step]), anchor_g=anchor)
        for members, anchor in zip(groups, anchors, strict=True)
    ]
    return WeakDirections.find(FLOAT.run(scatter.anchored_products, anchored_row=np.concatenate(sample)))


def _one_pass(rows: np.ndarray, groups: Sequence[np.ndarray], anchors: np.ndarray) -> tuple[np.ndarray, Scatter | None]:
    """The offsets, and Cholesky's factor if it is accurate."""
    width, weak = rows.shape[1], _weak_directions(rows, groups, anchors)
    offsets, within, squares = np.empty_like(anchors), np.zeros((width, width)), np.zeros(width)
    for at, members in enumerate(groups):
        sums, products = np.zeros((1, width)), np.zeros((width, width))
        for piece in pieces(members, width):
            anchored = FLOAT.run(scatter.anchored_row, x_gi=gather(rows, piece), anchor_g=anchors[at])
            sums += FLOAT.run(scatter.anchored_sum, anchored_row=anchored)
            if weak:
                weak.apply(anchored)
            products += FLOAT.run(scatter.anchored_products, anchored_row=anchored)
        count = len(members)
        offsets[at] = FLOAT.run(scatter.mean_offset, anchored_sum=sums[0], n_g=count)
        if weak:
            weak.apply(sums)
        within += FLOAT.run(scatter.one_pass_scatter, anchored_products=products, anchored_sum=sums[0], n_g=count)
        squares += products.diagonal()
    in_range = _SAFE_SQUARES[0] < squares.min() and squares.max() < _SAFE_SQUARES[1]
    factor = FloatFactor.of_matrix(within) if in_range else None
    if factor is None or not inflation(factor, squares) <= MOST_INFLATION:
        return offsets, None
    return offsets, weak.undo(factor) if weak else factor


def _residuals(
    rows: np.ndarray, groups: Sequence[np.ndarray], anchors: np.ndarray, offsets: np.ndarray
) -> Iterator[np.ndarray]:
    for members, anchor, offset in zip(groups, anchors, offsets, strict=True):
        for piece in pieces(members, rows.shape[1]):
            yield FLOAT.run(scatter.residual, x_gi=gather(rows, piece), anchor_g=anchor, offset_g=offset)


def _by_qr(residuals: Iterator[np.ndarray], width: int) -> FloatFactor:
    blocks, waiting = [], 0
    for block in residuals:
        blocks.append(block)
        waiting += len(block)
        if waiting >= max(chunk_length(width), 8 * width):
            blocks, waiting = [FloatFactor.of_rows(blocks).root], 0
    return ShortFactor.of_rows(blocks) if waiting else FloatFactor(blocks[0])
