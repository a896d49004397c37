"""An analysis as plain data, ready for JSON."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import fields, is_dataclass
from functools import partial
from math import isfinite
from typing import TYPE_CHECKING, Any

import numpy as np

from symdiscrim.report.figures import ABSENT, number

if TYPE_CHECKING:
    from .result import Analysis

_DIGITS_OF_EXACT_FITS = 30
_MOST_GROUPS = 200  # for the parts that have a figure for each group in each row, or for each pair of groups
_MOST_VARIABLES = 500  # for the p × p matrices of a table that has fewer rows than that
_SQUARE = "within between pooled_covariance group_covariances"
_SHARES = "counts_with_margins shares_with_margins row_shares column_shares"
_LINEAR = "priors centre scaling constants svd eigenvalues proportion_of_trace centroids"


def as_dict(analysis: Analysis) -> dict[str, Any]:
    """A statistic that does not exist, or is too large to give, is None, and `unavailable` says why."""
    model, sample, settings = analysis.model, analysis.sample, analysis.settings
    method, unavailable = settings.method, {}
    many_groups, wide = len(analysis.classes) > _MOST_GROUPS, len(model.variables) > max(model.n, _MOST_VARIABLES)

    def known(key: str, part: Any) -> Any:
        if hasattr(part, "reason"):
            unavailable[key] = part.reason
        return part or None

    def unless(too_large: bool, key: str, compute: Callable[[], Any]) -> Any:
        if too_large:
            unavailable[key] = f"too large for {len(analysis.classes)} groups and {len(model.variables)} variables"
        return None if too_large else compute()

    tests = {
        name: getattr(analysis, name) for name in ("box_m", "mardia", "univariate", "manova", "bartlett", "hotelling")
    }
    tests |= {"stepwise": analysis.forward, "stepwise_backward": analysis.backward}
    left_out = known("leave_one_out", analysis.leave_one_out)
    correlations = known("canonical_correlations", analysis.canonical_correlations)
    estimates = {
        method: analysis.resubstitution,
        f"{method}_loo": left_out,
        f"{method}_holdout": known("holdout", analysis.holdout),
        "nearest_centroid": analysis.nearest_centroid,
    }
    shares = unless(many_groups, "shares", lambda: _SHARES) or ""
    found = {
        "dataset": sample.table.source,
        "group_column": sample.group,
        "method": method,
        "variables": model.variables,
        "classes": _labels(analysis.classes),
        **_attributes(model, "dropped n counts priors means grand_mean"),
        **{name: unless(wide, name, partial(getattr, model, name)) for name in _SQUARE.split()},
        **{key: known(key, test) for key, test in tests.items()},
        "rows": sample.table.rows,
        method: {
            **_attributes(model, _LINEAR if method == "lda" else "priors log_determinants pooling"),
            "shrinkage": model.shrinkage,
            "variance_inflation": unless(wide, "variance_inflation", lambda: model.variance_inflation),
            "scores": analysis.scores,
            "distances": unless(many_groups, "distances", lambda: model.distances(analysis.values)),
            "posterior": unless(many_groups, "posterior", lambda: analysis.resubstitution.posterior),
            "predicted": _labels(analysis.resubstitution.predicted),
            "loo_posterior": left_out
            and unless(many_groups, "loo_posterior", lambda: _for_each_row(left_out, left_out.posterior, model.n)),
            "loo_predicted": left_out and _for_each_row(left_out, _labels(left_out.predicted), model.n),
        },
        **(_linear_parts(analysis, correlations) if method == "lda" else {}),
        "cutoffs": known("cutoffs", analysis.cutoffs),
        "confusion": {key: estimate and _estimate(estimate, shares) for key, estimate in estimates.items()},
        "split": {"share": settings.split, "seed": settings.seed, "test_rows": getattr(analysis.holdout, "rows", None)},
        "unlabelled": analysis.unlabelled and analysis.unlabelled.to_dict(),
        "notes": analysis.notes,
        "unavailable": unavailable,
    }
    return dict(plain(found, settings.digits))


def _for_each_row(estimate: Any, values: np.ndarray, count: int) -> Any:
    """With None for the rows that the estimate skipped."""
    if len(values) == count:
        return values
    by_position = dict(zip(estimate.positions.tolist(), values, strict=True))
    return [by_position.get(position) for position in range(count)]


def _linear_parts(analysis: Analysis, correlations: Any) -> dict[str, Any]:
    model = analysis.model
    parts = {
        "classification_functions": model.classification_functions,
        "difference": model.difference() if len(analysis.classes) == 2 else None,
        "canonical": {
            "correlations": correlations,
            "size_weighted_eigenvalues": correlations and model.size_weighted_eigenvalues,
            **_attributes(model, "standardized structure structure_total"),
        },
    }
    if analysis.characteristic_polynomial:
        parts["characteristic_polynomial"] = analysis.characteristic_polynomial
        parts["exact_eigenvalues"] = list(map(str, model.exact_eigenvalues()))
    return parts


def _estimate(estimate: Any, shares: str) -> dict[str, Any]:
    confusion = estimate.confusion
    return {
        **_attributes(confusion, f"table errors error_rate class_error_rates association {shares}"),
        "caret": confusion.agreement,
        "misclassified": estimate.misclassified,
        "skipped": {str(row): why for row, why in estimate.skipped.items()},
        "roc": estimate.roc and _curve(estimate.roc),
    }


def _curve(roc: Any) -> dict[str, Any]:
    """Without the points that lie inside a horizontal or vertical run."""
    false, true = roc.false_positive_rate, roc.true_positive_rate
    corners = np.r_[True, (false[:-2] != false[2:]) & (true[:-2] != true[2:]), True]
    return {"auc": roc.auc, "false_positive_rate": false[corners], "true_positive_rate": true[corners]}


def _attributes(result: Any, names: str) -> dict[str, Any]:
    return {name: getattr(result, name) for name in names.split()}


def _labels(labels: Any) -> np.ndarray:
    return np.asarray(labels).astype(str)


def plain(value: Any, digits: int | None = None) -> Any:
    """Lists, dicts and numbers. A number with more digits than a float holds is a string; NaN and infinity are None."""
    if isinstance(value, np.ndarray | np.generic):
        if value.dtype.kind in "iubU" or (value.dtype.kind == "f" and np.isfinite(value).all()):
            return value.tolist()
        return plain(value.tolist(), digits)
    if isinstance(value, float):
        return value if isfinite(value) else None
    if value is None or isinstance(value, int | str):
        return value
    if isinstance(value, dict):
        return {key: plain(item, digits) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [plain(item, digits) for item in value]
    if is_dataclass(value):
        return {field.name: plain(getattr(value, field.name), digits) for field in fields(value)}
    text = str(value) if getattr(value, "is_Rational", False) else number(value, digits or _DIGITS_OF_EXACT_FITS)
    return None if text == ABSENT else text
