"""A fit's functions as SymPy expressions and as LaTeX, from the same compiled formulas, run on symbols."""

from __future__ import annotations

import re
from decimal import Decimal
from typing import Any

import numpy as np
import sympy

from symdiscrim.evaluate.factors import Factor, Factors
from symdiscrim.evaluate.precise import Exact, symbolically
from symdiscrim.formulas import Formula, canonical, scatter

from .errors import DataError
from .sample import Sample


def _expression(value: Any) -> Any:
    if isinstance(value, sympy.Basic):
        return value
    return sympy.Float(value, value.context.dps) if hasattr(value, "context") else sympy.Float(float(value))


_expressions = np.frompyfunc(_expression, 1, 1)


def run(formula: Formula, **values: Any) -> Any:
    return symbolically().run(formula, **{keyword: _expressions(value) for keyword, value in values.items()})


def point(sample: Sample) -> np.ndarray:
    """One symbol for each variable."""
    return np.array([sympy.Symbol(name) for name in sample.variables], dtype=object)


def quadratic_forms(sample: Sample, means: np.ndarray, covariances: Factors) -> np.ndarray:
    """Each group's squared distance, in the deviations from its mean. Only here is an inverse written out."""
    identity = sample.arithmetic.array(np.eye(sample.p, dtype=int))
    forms = []
    for mean, covariance in zip(means, covariances, strict=True):
        deviations = run(scatter.relative_point, x=point(sample), origin=mean)
        products = np.outer(deviations, deviations).ravel()
        inverse = _expressions(covariance.solve(identity)).ravel()
        forms.append(sympy.Add(*[sympy.Mul(*pair) for pair in zip(inverse, products, strict=True)]))
    return np.array(forms, dtype=object)


def by_class(sample: Sample, expressions: np.ndarray) -> dict[Any, Any]:
    return dict(zip(sample.labels, expressions.tolist(), strict=True))


def characteristic_polynomial(sample: Sample, priors: np.ndarray, covariance: Factor) -> Any:
    arithmetic, means = sample.arithmetic, sample.relative_means
    if not isinstance(arithmetic, Exact) or sample.design.standardizer:
        raise DataError("the characteristic polynomial needs a fit with exact=True that is not standardised")
    centre = arithmetic.run(canonical.centre, pi_g=priors, m_g=means)
    between = arithmetic.run(canonical.weighted_between, pi_g=priors, m_g=means, c=centre, n=sample.n)
    product = arithmetic.run(canonical.canonical_matrix, W=covariance, B=between / (sample.n - sample.G))
    return sympy.Poly(sympy.Matrix(product.tolist()).charpoly(sympy.Symbol("lambda")))


def _as_text(name: Any) -> str:
    from symdiscrim.report import escape

    return rf"\text{{{escape.latex(str(name))}}}"


def _rounded(number: Any, digits: int) -> Any:
    """Rounded in decimal, since SymPy would round twice: to a few bits, and again to print them."""
    return sympy.Float(f"{Decimal(str(number)):.{digits - 1}e}", digits)


def aligned(functions: dict[Any, Any], digits: int) -> str:
    lines = []
    for label, function in functions.items():
        names = {symbol: _variable(symbol.name) for symbol in function.free_symbols}
        rounded = function.xreplace({number: _rounded(number, digits) for number in function.atoms(sympy.Float)})
        lines.append(rf"\delta_{{{_as_text(label)}}} &= {sympy.latex(rounded, symbol_names=names)}")
    return "\\begin{aligned}\n" + " \\\\\n".join(lines) + "\n\\end{aligned}"


def _variable(name: str) -> str:
    simple = re.fullmatch(r"([A-Za-z])([0-9]*)", name)
    if simple is None:
        return rf"\,{_as_text(name)}"
    return f"{simple[1]}_{{{simple[2]}}}" if simple[2] else simple[1]
