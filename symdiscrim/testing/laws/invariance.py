"""Laws about changes of the data that must not change the answers."""

from dataclasses import replace

import numpy as np

from ..construct import mapped
from ..dataset import Dataset
from ..subject import Output
from ..trial import Trial
from ..violations import Crash, NotApplicable, Violation
from .law import expect_same, law


def _expect_same(trial: Trial, data: Dataset, change: str, columns: np.ndarray | slice = slice(None)) -> None:
    other = trial.on(data)
    try:
        changed = other.read()
    except Violation as violation:
        violation.subject += f" after {change}"
        raise
    if trial.subject.main_output is not Output.SCORES:
        changed = changed.columns(columns)
    expect_same(f"after {change}", changed, trial.read(), trial.data.points)


def _ordinary_units(trial: Trial) -> np.ndarray:
    """Powers of ten that bring each standard deviation to between 1/2 and 5."""
    return 10.0 ** -np.floor(np.log10(2 * trial.truth.deviations.min(axis=0)))


@law("P(g|x; rows permuted) = P(g|x)", "pooled_covariance")
def row_order(trial: Trial) -> None:
    """The order of the training rows does not matter."""
    data = trial.data
    order = np.argsort(data.codes, kind="stable")
    change = "sorting the rows by label"
    if (np.diff(data.codes) >= 0).all():
        order, change = order[::-1], "reversing the rows"
    _expect_same(trial, replace(data, X=data.X[order], y=data.y[order]), change)


@law("P(σ(g)|x; labels σ(y)) = P(g|x)", "pooled_covariance")
def renaming(trial: Trial) -> None:
    """Renaming the classes, and reordering the priors to match, changes nothing else."""
    data = trial.data
    columns = np.roll(np.arange(len(data.classes)), 1)
    names = 5 * columns + 5 if data.y.dtype.kind in "UO" else np.array([f"c{column:02}" for column in columns])
    names = trial.truth.conventions.names(names)
    priors = None if data.priors is None else data.priors[columns.argsort()]
    change = f"renaming {data.classes.tolist()} to {names.tolist()}"
    _expect_same(trial, replace(data, y=names[data.codes], priors=priors), change, columns)


@law("P(g|x + c; X + c) = P(g|x)", "affine_invariance")
def origin(trial: Trial) -> None:
    """Moving the origin does not change the answers."""
    shift = 1 / _ordinary_units(trial) - trial.data.X[0]
    _expect_same(trial, mapped(trial.data, lambda rows: rows + shift), f"adding {shift.tolist()} to every row")


@law("P(g|Dx; XD) = P(g|x), for diagonal D", "affine_invariance")
def units(trial: Trial) -> None:
    """The units of the variables do not matter."""
    factors = _ordinary_units(trial) * np.resize([2, 5, 3], trial.data.X.shape[1])
    change = f"multiplying the columns by {factors.tolist()}"
    _expect_same(trial, mapped(trial.data, lambda rows: rows * factors), change)


@law("P(g|Ax + c; XAᵀ + c) = P(g|x), for invertible A", "affine_invariance")
def affine_maps(trial: Trial) -> None:
    """An invertible affine map of the variables does not change the answers."""
    size, scale = trial.data.X.shape[1], _ordinary_units(trial)
    matrix = (np.eye(size, k=1) - 2 * np.eye(size))[::-1] * scale
    change = f"mapping every row x to A x + 1, with A = {matrix.tolist()}"
    _expect_same(trial, mapped(trial.data, lambda rows: rows @ matrix.T + 1), change)


@law("P(g|x; X as integers) = P(g|x; X as floats)", "pooled_covariance")
def integer_input(trial: Trial) -> None:
    """Whole numbers give the same answers in an integer array as in a float array."""
    if np.abs(trial.data.X).max() > 1e6 or np.abs(trial.data.points).max() > 1e6:
        raise NotApplicable("the numbers are too large for integers")
    whole = trial.on(mapped(trial.data, np.round))
    if not whole.answers():
        raise NotApplicable("the classifier refuses the rounded data")
    try:
        _expect_same(whole, mapped(whole.data, lambda rows: rows.astype(np.int64)), "casting rounded data to int64")
    except Crash:
        raise NotApplicable("the classifier refuses integer arrays") from None
