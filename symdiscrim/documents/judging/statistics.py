"""The values that the standard notation takes on a table, under the usual conventions and under the others."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from ...analysis import lda
from ...language import Name

_WITHIN, _BETWEEN, _TOTAL = ("w", "within"), ("b", "between"), ("t", "total")
_POOLED = ("", "p", "pl", "pool", "pooled")


@dataclass(frozen=True)
class Convention:
    """One way of defining the statistics. `note` says how it differs from the usual way."""

    note: str = ""
    divisor: str = "unbiased"
    flipped: bool = False
    scale: str = "variance"  # of a discriminant direction
    with_priors: bool = False
    by_appearance: bool = False


_DIVISORS = [
    Convention(),
    Convention("with the divisor n (n_g for one group), not n - G (n_g - 1)", "n"),
    Convention("with the divisor n - 1, not n - G", "n - 1"),
    Convention("as a sum of squares, with no divisor", "none"),
    Convention("divided by its degrees of freedom, and not as a sum of squares", "mean squares"),
]
_SCALES = {
    "variance": "",
    "length": "scaled to length 1",
    "S": "as S^{-1} times the difference of the means",
    "W": "as W^{-1} times the difference of the means",
}


def conventions() -> Iterator[Convention]:
    for order in (False, True):
        numbered = "with the groups numbered as they appear in the table, not in sorted order" * order
        for base in _DIVISORS:
            for scale, scaled in _SCALES.items():
                for flipped in (False, True):
                    flip = "with the opposite sign, which is as good" * flipped
                    notes = "; ".join(filter(None, [base.note, scaled, flip, numbered]))
                    yield replace(base, note=notes, scale=scale, flipped=flipped, by_appearance=order)
            notes = "; ".join(filter(None, [base.note, "with the logarithm of the prior in the constant", numbered]))
            yield replace(base, note=notes, with_priors=True, by_appearance=order)


class Statistics:
    def __init__(self, columns: dict[str, Any], labels: Any) -> None:
        self.fit = lda(columns, labels)
        self.size = len(self.fit.variables)
        classes = list(self.fit.classes)
        self._appearance = [classes.index(label) for label in dict.fromkeys(labels)]

    @cached_property
    def _tests(self) -> dict[str, list[float]]:
        """The statistics that share a letter, the likeliest first."""
        fit, manova = self.fit, self.fit.manova()
        ratios = [value**2 for value in fit.svd]
        return {
            "F": [manova.wilks.F, *ratios, *fit.univariate().F],
            "\\Lambda": [manova.wilks.statistic, *fit.bartlett().wilks[1:], *fit.univariate().wilks],
        }

    def _factor(self, convention: Convention, freedom: int, count: int, scatter: bool) -> float:
        """What a sum of squares is multiplied by. A `scatter` matrix is usually not divided at all."""
        divisors = {
            "unbiased": 1 if scatter else freedom,
            "n": count,
            "n - 1": count - 1,
            "none": 1,
            "mean squares": freedom,
        }
        return 1 / divisors[convention.divisor]

    def _pooled_ratio(self, convention: Convention) -> float:
        """The pooled covariance under a convention, over the usual one."""
        freedom = self.fit.n - len(self.fit.classes)
        return self._factor(convention, freedom, self.fit.n, False) * freedom

    def values(self, name: Name, convention: Convention, called: bool) -> list[Any]:
        """What a name may stand for. A function is given as its constant, then its coefficients."""
        fit, letter, label = self.fit, name.letter, "".join(name.sub).lower()
        count = len(fit.classes)
        number = int(label) - 1 if label.isdigit() and len(label) < 4 else None
        order = self._appearance if convention.by_appearance else list(range(count))
        group = order[number] if number is not None and 0 <= number < count else None
        if called or letter in ("L", "\\delta"):
            return (
                [] if group is None or letter not in ("L", "\\delta", "d", "g") else [self._function(group, convention)]
            )
        if name.stem.startswith("\\bar") or letter in ("m", "\\mu"):
            is_mean = letter in ("x", "X", "m", "\\mu")
            return (
                []
                if not is_mean or (label and group is None)
                else [fit.grand_mean if group is None else fit.means[group]]
            )
        if letter in ("S", "\\Sigma", "W", "B", "T"):
            return self._matrices(letter, label, group, convention)
        if letter in ("n", "N", "\\pi") and label:
            return [] if group is None else [(fit.priors if letter == "\\pi" else fit.counts)[group]]
        if letter in ("a", "b", "w") and (not label or (number is not None and 0 <= number < len(fit.eigenvalues))):
            return self._directions(number or 0, order, convention)
        if letter == "\\lambda" and 0 <= (number or 0) < len(fit.eigenvalues) and (number is not None or not label):
            return [fit.svd[number or 0] ** 2 if convention.divisor == "mean squares" else fit.eigenvalues[number or 0]]
        return [] if label else self._scalars(letter, order, convention)

    def _matrices(self, letter: str, label: str, group: int | None, convention: Convention) -> list[Any]:
        fit, count = self.fit, len(self.fit.classes)
        label = letter.lower() if letter in "WBT" and not label else label
        if group is not None and letter not in "BT":
            size = int(fit.counts[group])
            return [fit.group_covariances[group] * (size - 1) * self._factor(convention, size - 1, size, letter == "W")]
        for labels, matrix, freedom in (
            (_WITHIN, fit.within, fit.n - count),
            (_BETWEEN, fit.between, count - 1),
            (_TOTAL, fit.total, fit.n - 1),
        ):
            if label in labels:
                return [matrix * self._factor(convention, freedom, fit.n, True)]
        return [fit.pooled_covariance * self._pooled_ratio(convention)] if label in _POOLED else []

    def _function(self, group: int, convention: Convention) -> Any:
        functions = self.fit.classification_functions
        terms = np.array([functions.constants[group], *functions.coefficients[group]]) / self._pooled_ratio(convention)
        terms[0] += (functions.constants_with_prior[group] - functions.constants[group]) * convention.with_priors
        return terms

    def _directions(self, number: int, order: list[int], convention: Convention) -> list[Any]:
        fit, ratio = self.fit, self._pooled_ratio(convention)
        direction = fit.scaling[:, number] / ratio**0.5
        if convention.scale == "length":
            direction = direction / np.linalg.norm(direction)
        elif convention.scale != "variance":
            if len(order) > 2:
                return []
            rows = fit.classification_functions.coefficients
            direction = (rows[order[0]] - rows[order[1]]) / (ratio if convention.scale == "S" else fit.n - 2)
        return [-direction if convention.flipped else direction]

    def _scalars(self, letter: str, order: list[int], convention: Convention) -> list[Any]:
        fit = self.fit
        if letter in ("F", "\\Lambda"):
            return self._tests[letter]
        if letter == "M":
            return [fit.box_m().M, fit.box_m().statistic]
        if letter == "d" and len(order) == 2:
            return [(fit.means[order[0]] - fit.means[order[1]]) * (-1 if convention.flipped else 1)]
        sizes = {"n": fit.n, "N": fit.n, "G": len(order), "K": len(order), "p": self.size}
        return [sizes[letter]] if letter in sizes else []

    def squares(self, name: Name, convention: Convention) -> list[float]:
        r"""What T^2, D^2 or \chi^2 may stand for."""
        fit, letter = self.fit, name.letter
        if letter == "\\chi":
            return [*fit.bartlett().statistic, fit.box_m().statistic]
        if len(fit.classes) > 2 or letter not in ("T", "t", "D", "\\Delta"):
            return []
        distance = fit.distances(fit.means)[0, 1]
        return [(fit.hotelling().statistic if letter in "Tt" else distance) / self._pooled_ratio(convention)]
