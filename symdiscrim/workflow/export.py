"""An analysis as plain data, ready for JSON."""

from __future__ import annotations

from dataclasses import fields, is_dataclass
from math import isfinite
from typing import TYPE_CHECKING, Any

import numpy as np

from symdiscrim.report.figures import ABSENT, number

if TYPE_CHECKING:
    from .result import Analysis

_DIGITS_OF_EXACT_FITS = 30


def as_dict(analysis: Analysis) -> dict[str, Any]:
    """A statistic that does not exist is None, and `unavailable` says why."""
    model, sample, settings = analysis.model, analysis.sample, analysis.settings
    method, unavailable = settings.method, {}

    def known(key: str, part: Any) -> Any:
        if hasattr(part, "reason"):
            unavailable[key] = part.reason
        return part or None

    tests = {name: getattr(analysis, name) for name in ("box_m", "univariate", "manova", "bartlett", "hotelling")}
    tests |= {"stepwise": analysis.forward, "stepwise_backward": analysis.backward}
    left_out = known("leave_one_out", analysis.leave_one_out)
    estimates = {
        method: analysis.resubstitution,
        f"{method}_loo": left_out,
        f"{method}_holdout": known("holdout", analysis.holdout),
        "nearest_centroid": analysis.nearest_centroid,
    }
    found = {
        "dataset": sample.table.source,
        "group_column": sample.group,
        "method": method,
        "variables": model.variables,
        "classes": _labels(analysis.classes),
        **_attributes(model, "n counts priors means grand_mean within between pooled_covariance group_covariances"),
        **{key: known(key, test) for key, test in tests.items()},
        "rows": sample.table.rows,
        method: {
            **_attributes(model, _LINEAR if method == "lda" else "priors log_determinants"),
            "variance_inflation": model.variance_inflation,
            "scores": analysis.scores,
            "distances": model.distances(analysis.values),
            "posterior": analysis.resubstitution.posterior,
            "predicted": _labels(analysis.resubstitution.predicted),
            "loo_posterior": left_out and left_out.posterior,
            "loo_predicted": left_out and _labels(left_out.predicted),
        },
        **(_linear_parts(analysis) if method == "lda" else {}),
        "cutoffs": known("cutoffs", analysis.cutoffs),
        "confusion": {key: estimate and _estimate(estimate) for key, estimate in estimates.items()},
        "split": {"share": settings.split, "seed": settings.seed, "test_rows": getattr(analysis.holdout, "rows", None)},
        "notes": analysis.notes,
        "unavailable": unavailable,
    }
    return dict(plain(found, settings.digits))


_LINEAR = "priors centre scaling constants svd eigenvalues proportion_of_trace centroids"


def _linear_parts(analysis: Analysis) -> dict[str, Any]:
    model = analysis.model
    parts = {
        "classification_functions": model.classification_functions,
        "difference": model.difference() if len(analysis.classes) == 2 else None,
        "canonical": {
            "correlations": model.canonical_correlations,
            "size_weighted_eigenvalues": model.size_weighted_eigenvalues,
            **_attributes(model, "standardized structure structure_total"),
        },
    }
    if analysis.characteristic_polynomial:
        parts["characteristic_polynomial"] = analysis.characteristic_polynomial
        parts["exact_eigenvalues"] = list(map(str, model.exact_eigenvalues()))
    return parts


def _estimate(estimate: Any) -> dict[str, Any]:
    confusion = estimate.confusion
    return {
        **_attributes(confusion, "table errors error_rate class_error_rates association"),
        **_attributes(confusion, "counts_with_margins shares_with_margins row_shares column_shares"),
        "caret": confusion.agreement,
        "misclassified": estimate.misclassified,
    }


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
