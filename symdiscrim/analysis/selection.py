"""Stepwise selection of variables by partial Wilks' lambda, from the factors of W and T alone."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any, cast

import numpy as np

from symdiscrim.evaluate import FLOAT
from symdiscrim.evaluate.factors import FloatFactor
from symdiscrim.evaluate.threads import one_thread
from symdiscrim.formulas import significance as formulas

from .display import Result, Table
from .errors import DataError
from .sample import Sample, read_sample
from .significance import wilks_test

_TIE = 1e-10  # partial lambdas this close are equal, and the earlier column is taken


@dataclass(frozen=True, repr=False)
class Stepwise(Result):
    """`variables` entered or left in this order, and `selected` remain.

    At each step, `wilks`, `F` and `p_value` test the model after it, and the partial F tests that one variable.
    """

    direction: str
    level: float
    selected: list[str]
    variables: list[str]
    wilks: np.ndarray
    F: np.ndarray
    p_value: np.ndarray
    partial_F: np.ndarray
    partial_df1: np.ndarray
    partial_df2: np.ndarray
    partial_p_value: np.ndarray

    def _tables(self) -> list[Table]:
        kept = ", ".join(self.selected) or "nothing"
        title = f"{self.direction.capitalize()} selection at level {self.level:g} keeps {kept}"
        sign = "+" if self.direction == "forward" else "−"
        steps = [f"{sign} {name}" for name in self.variables]
        return [self._by_field(title, steps, skip="direction level selected variables")]


class _Selection:
    """Holds the roots of W and T, in units that make W's diagonal 1."""

    def __init__(self, sample: Sample, forward: bool) -> None:
        sample.require_spare_rows()
        if not forward:
            sample.require_regular()
        self.sample, self.forward = sample, forward
        self.chosen = [] if forward else list(range(sample.p))
        pooled = sample.plain_covariance
        units = np.where(pooled.spreads > 0, pooled.spreads, 1)
        self.roots = [cast(FloatFactor, factor.in_units(units)).root for factor in (pooled, sample.total_over_df)]
        self.noise = sample.noise / units / np.sqrt(sample.n - sample.G)

    def _factors(self, order: list[int]) -> list[FloatFactor]:
        return [FloatFactor.of_rows([root[:, order]]) for root in self.roots]

    def to_enter(self, chosen: list[int]) -> tuple[list[int], np.ndarray]:
        """The other variables that these do not explain, with their partial lambdas."""
        others, count = [at for at in range(self.sample.p) if at not in chosen], len(chosen)
        roots = [
            np.asarray(np.linalg.qr(root[:, chosen + others], "r")) for root in self.roots
        ]  # never padded to p rows
        within, total = [np.hypot.reduce(root[count:, count:], initial=0.0) for root in roots]
        noise, root = self.noise[others], roots[0]
        if chosen:
            noise = noise + self.noise[chosen] @ abs(FloatFactor(root[:count, :count]).colour(root[:count, count:]))
        usable = within > noise
        lambdas = FLOAT.run(formulas.partial_wilks, within_spread=within[usable], total_spread=total[usable])
        return [at for at, fit in zip(others, usable, strict=True) if fit], lambdas

    def to_remove(self, chosen: list[int]) -> np.ndarray:
        within, total = [factor.distances(np.eye(len(chosen))) ** -0.5 for factor in self._factors(chosen)]
        return FLOAT.run(formulas.partial_wilks, within_spread=within, total_spread=total)

    def partial_test(self, partial: float, others: int) -> tuple[float, int, int, float]:
        sizes = {"n": self.sample.n, "G": self.sample.G, "q": others}
        f = max(FLOAT.run(formulas.partial_f, partial_wilks=partial, **sizes), 0.0)
        df1, df2 = self.sample.G - 1, int(FLOAT.run(formulas.partial_df2, **sizes))
        return f, df1, df2, FLOAT.f_tail(f, df1, df2)

    def whole_test(self, chosen: list[int]) -> tuple[float, float, float]:
        """Wilks' lambda is the product of the partial lambdas, in any order of entry."""
        if not chosen:
            return 1.0, np.nan, np.nan
        within, total = self._factors(chosen)
        partials = FLOAT.run(formulas.partial_wilks, within_spread=within.pivots, total_spread=total.pivots)
        test = wilks_test(self.sample, max(-np.log(partials).sum(), 0.0), len(chosen))
        return test.statistic, test.F, test.p_value

    def step(self, chosen: list[int], forward: bool) -> tuple[int, tuple[float, int, int, float]] | None:
        """The best variable to add, or the worst to keep, and its partial test."""
        if forward and len(chosen) < min(self.sample.p, self.sample.n - self.sample.G):
            candidates, lambdas = self.to_enter(chosen)
            if candidates:
                at = np.argmax(lambdas <= lambdas.min() * (1 + _TIE))
                return candidates[at], self.partial_test(lambdas[at], len(chosen))
        elif chosen and not forward:
            lambdas = self.to_remove(chosen)
            at = np.argmax(lambdas >= lambdas.max() * (1 - _TIE))
            return chosen[at], self.partial_test(lambdas[at], len(chosen) - 1)
        return None

    def steps(self, level: float) -> Iterator[tuple[int, tuple[float, int, int, float]]]:
        """Each variable that moves, with its partial test, once `chosen` has been changed."""
        while (step := self.step(self.chosen, self.forward)) and (step[1][-1] < level) == self.forward:
            variable = step[0]
            self.chosen = [*self.chosen, variable] if self.forward else [at for at in self.chosen if at != variable]
            yield step

    @property
    def selected(self) -> list[str]:
        return [self.sample.variables[at] for at in self.chosen]


def selected_variables(sample: Sample, forward: bool, level: float) -> list[str]:
    """What `stepwise` keeps, without its tests of each model. Redundant variables are passed over."""
    if not forward:
        sample = sample.without_redundant(constants_only=False)[0]
    with one_thread(sample.size):
        selection = _Selection(sample, forward)
        list(selection.steps(level))
    return selection.selected


def stepwise(
    X: Any,
    y: Any,
    direction: str = "forward",
    level: float = 0.2,
    *,
    variables: Sequence[str] | None = None,
    nominal: Collection[str] = (),
    drop_redundant: bool = False,
) -> Stepwise:
    """Add variables while the best has a partial p-value below `level`, or drop them while the worst has not.

    Forward selection passes over a variable that those already chosen explain, so it accepts singular data.
    """
    if direction not in ("forward", "backward"):
        raise DataError(f"the direction is 'forward' or 'backward', not {direction!r}")
    if not (isinstance(level, Real) and 0 < level <= 1):
        raise DataError(f"the level must be above 0 and at most 1, not {level!r}")
    screened = drop_redundant and direction == "backward"
    sample = read_sample(
        X, y, variables=variables, nominal=nominal, drop_redundant=screened, constant_levels=drop_redundant
    )
    moved, figures = [], []
    with one_thread(sample.size):
        selection = _Selection(sample, direction == "forward")
        for variable, partial in selection.steps(level):
            moved.append(sample.variables[variable])
            figures.append((*selection.whole_test(selection.chosen), *partial))
    columns = [np.array([row[at] for row in figures]) for at in range(7)]
    return Stepwise(direction, level, selection.selected, moved, *columns)
