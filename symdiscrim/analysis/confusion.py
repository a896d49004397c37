"""The table of actual against predicted classes, and its statistics. One that does not exist for the table is NaN."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import comb
from typing import Any

import numpy as np
from scipy import special

from symdiscrim.evaluate import FLOAT
from symdiscrim.formulas import Formula, confusion as formulas

from .columns import as_array, is_missing
from .display import Displayed, Table
from .errors import DataError

CONFIDENCE = 0.95
_TAIL = (1 - CONFIDENCE) / 2

_BY_CLASS = {
    "sensitivity": formulas.sensitivity,
    "specificity": formulas.specificity,
    "pos_pred_value": formulas.positive_predictive_value,
    "neg_pred_value": formulas.negative_predictive_value,
    "precision": formulas.positive_predictive_value,
    "recall": formulas.sensitivity,
    "f1": formulas.f1_score,
    "prevalence": formulas.prevalence,
    "detection_rate": formulas.detection_rate,
    "detection_prevalence": formulas.detection_prevalence,
    "balanced_accuracy": formulas.balanced_accuracy,
}


@dataclass(frozen=True)
class ChiSquared:
    statistic: float
    df: int
    p_value: float


@dataclass(frozen=True)
class Ratio:
    """An estimate with its 95% Wald interval."""

    estimate: float
    lower: float
    upper: float


@dataclass(frozen=True)
class Agreement:
    """What caret's `confusionMatrix` reports. Each entry of `by_class` sets one class against all the others."""

    accuracy: float
    accuracy_interval: tuple[float, float]
    no_information_rate: float
    accuracy_p_value: float
    kappa: float
    mcnemar_p_value: float
    by_class: dict[str, np.ndarray]


@dataclass(frozen=True)
class Association:
    """What DescTools' `Desc` reports. The last five are for two classes only."""

    pearson: ChiSquared
    likelihood_ratio: ChiSquared
    mantel_haenszel: ChiSquared
    mcnemar: ChiSquared
    phi: float
    contingency_coefficient: float
    cramers_v: float
    pearson_yates: ChiSquared | None = None
    fisher_p_value: float | None = None
    odds_ratio: Ratio | None = None
    relative_risk_column_1: Ratio | None = None
    relative_risk_column_2: Ratio | None = None


def confusion(actual: Any, predicted: Any, classes: Sequence[Any] | None = None) -> "Confusion":
    """Count the rows by actual and predicted class. `classes` defaults to all that occur, sorted."""
    actual, predicted = _classes(actual, "actual"), _classes(predicted, "predicted")
    if len(actual) != len(predicted) or not actual:
        raise DataError(f"there are {len(actual)} actual and {len(predicted)} predicted classes")
    try:
        labels = sorted({*actual, *predicted}) if classes is None else _classes(classes, "listed")
    except TypeError:
        kinds = " and ".join(sorted({type(label).__name__ for label in [*actual, *predicted]}))
        raise DataError(f"the classes cannot be sorted: they are of type {kinds}") from None
    codes = {label: code for code, label in enumerate(labels)}
    try:
        rows, columns = (np.fromiter(map(codes.__getitem__, side), int) for side in (actual, predicted))
    except KeyError as error:
        raise DataError(f"{error} is not one of the classes") from None
    size = len(labels)
    return Confusion(labels, np.bincount(rows * size + columns, minlength=size**2).reshape(size, size))


def _classes(values: Any, which: str) -> list[Any]:
    labels = as_array(values, f"the {which} classes").tolist()
    if any(map(is_missing, set(labels))):
        raise DataError(f"the {which} class in row {list(map(is_missing, labels)).index(True) + 1} is missing")
    return list(labels)


@dataclass(frozen=True, eq=False, repr=False)
class Confusion(Displayed):
    classes: list[Any]
    table: np.ndarray
    """Counts, with a row for each actual class and a column for each predicted one."""

    @property
    def n(self) -> int:
        return int(self.table.sum())

    @property
    def errors(self) -> int:
        return self.n - int(self.table.trace())

    @property
    def error_rate(self) -> float:
        return self._value(formulas.error_rate)

    @property
    def class_error_rates(self) -> np.ndarray:
        return self._run(formulas.class_error_rate)

    @property
    def counts_with_margins(self) -> np.ndarray:
        actual, predicted = self._run(formulas.actual_total), self._run(formulas.predicted_total)
        return np.block([[self.table, actual[:, None]], [predicted, self.n]]).astype(int)

    @property
    def shares_with_margins(self) -> np.ndarray:
        return self._run(formulas.cell_share, counts=self.counts_with_margins)

    @property
    def row_shares(self) -> np.ndarray:
        return self._run(formulas.row_share)

    @property
    def column_shares(self) -> np.ndarray:
        return self._run(formulas.column_share)

    @cached_property
    def agreement(self) -> Agreement:
        right, wrong = self.n - self.errors, self.errors
        by_class = {name: self._run(formula) for name, formula in _BY_CLASS.items()}
        largest = float(by_class["prevalence"].max())
        # The binomial distribution's tails, and so the exact limits, are those of a beta distribution.
        lower = float(special.betaincinv(right, wrong + 1, _TAIL)) if right else 0.0
        upper = float(special.betaincinv(right + 1, wrong, 1 - _TAIL)) if wrong else 1.0
        return Agreement(
            accuracy=self._value(formulas.accuracy),
            accuracy_interval=(lower, upper),
            no_information_rate=largest,
            accuracy_p_value=float(special.betainc(right, wrong + 1, largest)) if right else 1.0,
            kappa=self._value(formulas.kappa),
            mcnemar_p_value=self._mcnemar().p_value,
            by_class=by_class,
        )

    @cached_property
    def association(self) -> Association:
        size, occupied = len(self.classes), self.table > 0
        df = int(self._value(formulas.independence_df))
        cells = {"observed": self.table[occupied], "expected": self._run(formulas.expected_count)[occupied]}
        return Association(
            pearson=self._test(formulas.pearson_chi2, df),
            likelihood_ratio=self._test(formulas.likelihood_ratio_chi2, df, **cells),
            mantel_haenszel=self._test(formulas.mantel_haenszel_chi2, 1, ranks=np.arange(size)),
            mcnemar=self._mcnemar(),
            phi=self._value(formulas.phi_coefficient),
            contingency_coefficient=self._value(formulas.contingency_coefficient),
            cramers_v=self._value(formulas.cramers_v),
            **(self._for_two_classes() if size == 2 else {}),
        )

    def _tables(self) -> list[Table]:
        title = f"{self.errors} of {self.n} rows misclassified (actual by predicted)"
        return [Table(title, [*self.classes, "total"], [*self.classes, "total"], self.counts_with_margins)]

    def _for_two_classes(self) -> dict[str, Any]:
        risk = formulas.relative_risk, formulas.relative_risk_variance
        # Haldane's correction, which `Desc` makes too: with an empty cell the odds ratio would be zero or infinite.
        corrected = self.table if self.table.all() else self.table + 0.5
        return {
            "pearson_yates": self._test(formulas.yates_chi2, 1),
            "fisher_p_value": self._fisher_p_value(),
            "odds_ratio": self._ratio(formulas.odds_ratio, formulas.odds_ratio_variance, corrected),
            "relative_risk_column_1": self._ratio(*risk, self.table),
            "relative_risk_column_2": self._ratio(*risk, self.table[:, ::-1]),
        }

    def _mcnemar(self) -> ChiSquared:
        size = len(self.classes)
        if size == 2:
            return self._test(formulas.mcnemar_chi2, 1)
        pairs = np.triu_indices(size, 1)
        return self._test(formulas.symmetry_chi2, comb(size, 2), above=self.table[pairs], below=self.table.T[pairs])

    def _fisher_p_value(self) -> float:
        """The chance, given the margins, of a table that is no likelier than this one."""
        (first, above), (below, last) = self.table
        corners = np.arange(first - min(first, last), first + min(above, below))
        logs = np.cumsum([0, *np.log(self._run(formulas.hypergeometric_step, corner=corners))])
        # Tables that are exactly as likely must not be lost to rounding.
        as_rare = logs <= logs[min(first, last)] + 1e-7
        return float(np.exp(special.logsumexp(logs[as_rare]) - special.logsumexp(logs)))

    def _ratio(self, ratio: Formula, log_variance: Formula, counts: np.ndarray) -> Ratio:
        estimate, variance = self._value(ratio, counts=counts), self._value(log_variance, counts=counts)
        if not np.isfinite(variance):
            return Ratio(estimate, np.nan, np.nan)
        limits = self._run(
            formulas.wald_limit, estimate=estimate, variance=variance, quantile=special.ndtri([_TAIL, 1 - _TAIL])
        )
        return Ratio(estimate, *limits.tolist())

    def _test(self, formula: Formula, df: int, **values: Any) -> ChiSquared:
        statistic = self._value(formula, **values)
        return ChiSquared(statistic, df, float(FLOAT.chi2_tail(statistic, df)))

    def _value(self, formula: Formula, **values: Any) -> float:
        return float(self._run(formula, **values))

    def _run(self, formula: Formula, **values: Any) -> np.ndarray:
        known = {"counts": self.table, "hits": self.table.diagonal(), "n": self.n, "G": len(self.classes), **values}
        with np.errstate(divide="ignore", invalid="ignore"):
            return np.asarray(FLOAT.run(formula, **{name: np.asarray(value, float) for name, value in known.items()}))
