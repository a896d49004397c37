"""Make a failing data set as small and as round as it can be while it still fails."""

from collections.abc import Callable, Iterator
from dataclasses import replace

import numpy as np

from .construct import mapped
from .dataset import Dataset

Move = Callable[[Dataset], Iterator[Dataset]]


def _fewer_points(data: Dataset) -> Iterator[Dataset]:
    if len(data.points) > 1:
        yield from (replace(data, points=point[None]) for point in data.points)


def _fewer_classes(data: Dataset) -> Iterator[Dataset]:
    for g in range(len(data.classes) if len(data.classes) > 2 else 0):
        kept = data.codes != g
        priors = None if data.priors is None else np.delete(data.priors, g) / np.delete(data.priors, g).sum()
        yield Dataset(data.X[kept], data.y[kept], priors, data.points)


def _fewer_columns(data: Dataset) -> Iterator[Dataset]:
    for j in range(data.X.shape[1] if data.X.shape[1] > 1 else 0):
        yield replace(data, X=np.delete(data.X, j, axis=1), points=np.delete(data.points, j, axis=1))


def _fewer_rows(data: Dataset) -> Iterator[Dataset]:
    size = len(data.y)
    for length in sorted({max(size // parts, 1) for parts in (2, 4, 8, 24)}, reverse=True):
        for start in range(0, size, length):
            kept = np.r_[:start, min(start + length, size) : size]
            if len(np.unique(data.y[kept])) == len(data.classes):
                yield replace(data, X=data.X[kept], y=data.y[kept])


def _plainer_labels(data: Dataset) -> Iterator[Dataset]:
    if data.y.tolist() != data.codes.tolist():
        yield replace(data, y=data.codes)
    if (np.diff(data.codes) < 0).any():
        order = np.argsort(data.codes, kind="stable")
        yield replace(data, X=data.X[order], y=data.y[order])


def _plainer_priors(data: Dataset) -> Iterator[Dataset]:
    if data.priors is not None:
        yield replace(data, priors=None)
        size = len(data.priors)
        if size < 10 and not np.array_equal(data.priors, data.priors.round(1)):
            for favoured in np.eye(size):
                yield replace(data, priors=(1 + (10 - size) * favoured) / 10)


def _milder_units(data: Dataset) -> Iterator[Dataset]:
    exponent = int(np.log10(np.abs(data.X).max()))
    for step in dict.fromkeys((exponent, int(exponent / 2), int(exponent / 4), np.sign(exponent))):
        if step and abs(exponent) > 1:
            yield replace(data, X=data.X / 10.0**step, points=data.points / 10.0**step)


def _significant(values: np.ndarray, digits: int) -> np.ndarray:
    return np.array([[float(f"{value:.{digits}g}") for value in row] for row in values])


def _cost(data: Dataset) -> tuple[int, float]:
    """Shorter numerals first, then smaller ones."""
    values = np.append(data.X, data.points)
    return sum(len(repr(value).removesuffix(".0")) for value in values.tolist()), float(np.abs(values).sum())


def _rounder_tables(data: Dataset) -> Iterator[Dataset]:
    ranks = np.column_stack([np.unique(column, return_inverse=True)[1] for column in data.X.T]).astype(float)
    candidates = [
        Dataset(ranks, data.y, data.priors, ranks[: len(data.points)]),
        mapped(data, lambda rows: np.round(rows - data.X.min(axis=0)) + 0.0),
        mapped(data, lambda rows: np.round(rows / 2) + 0.0),
    ]
    for digits in (0, 1, 2, 6):
        candidates.append(replace(data, X=data.X.round(digits) + 0.0))
        candidates.append(replace(data, points=data.points.round(digits) + 0.0))
    for digits in (1, 2, 3, 7, 12):
        candidates.append(replace(data, X=_significant(data.X, digits)))
        candidates.append(replace(data, points=_significant(data.points, digits)))
    cost = _cost(data)
    yield from (candidate for candidate in candidates if _cost(candidate) < cost)


def _rounder_entries(data: Dataset) -> Iterator[Dataset]:
    table = np.vstack([data.X, data.points])
    cost = _cost(data)
    for position, value in np.ndenumerate(table if table.size <= 40 else table[:0]):
        for simpler in dict.fromkeys((0, 1, -value, np.trunc(value / 2), round(value), float(f"{value:.2g}"))):
            changed = table.copy()
            changed[position] = simpler + 0.0
            candidate = replace(data, X=changed[: len(data.X)], points=changed[len(data.X) :])
            if _cost(candidate) < cost:
                yield candidate


_MOVES: tuple[Move, ...] = (
    _fewer_points,
    _fewer_classes,
    _fewer_columns,
    _fewer_rows,
    _plainer_labels,
    _plainer_priors,
    _rounder_tables,
    _milder_units,
    _rounder_entries,
)


def shrink(data: Dataset, fails: Callable[[Dataset], bool], most_attempts: int) -> Dataset:
    """Apply each move for as long as the failure survives it, and go round again until none helps.

    Attempts are counted, not timed, so that a seed always gives the same example.
    """
    attempts = 0
    while True:
        before = data
        for move in _MOVES:
            candidates = move(data)
            while (candidate := next(candidates, None)) is not None:
                attempts += 1
                if attempts > most_attempts:
                    return data
                if fails(candidate):
                    data, candidates = candidate, move(candidate)
        if data is before:
            return data
