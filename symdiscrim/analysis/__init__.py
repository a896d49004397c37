"""Discriminant analysis of data. It validates them and feeds them to compiled formulas, and has none of its own.

Every name loads on first use, so that `DataError` costs no import of numpy or SymPy.
"""

from typing import TYPE_CHECKING

from ..lazy import exports

if TYPE_CHECKING:
    from .errors import DataError as DataError
    from .fit import Fit as Fit
    from .linear import LinearFit as LinearFit, lda as lda
    from .normality import mardia as mardia
    from .quadratic import QuadraticFit as QuadraticFit, qda as qda
    from .ranking import roc as roc
    from .selection import stepwise as stepwise
    from .significance import (
        bartlett as bartlett,
        box_m as box_m,
        hotelling as hotelling,
        manova as manova,
        univariate as univariate,
    )
else:
    __all__, __getattr__, __dir__ = exports(
        __name__,
        {
            "errors": ["DataError"],
            "fit": ["Fit"],
            "linear": ["LinearFit", "lda"],
            "normality": ["mardia"],
            "quadratic": ["QuadraticFit", "qda"],
            "ranking": ["roc"],
            "selection": ["stepwise"],
            "significance": ["bartlett", "box_m", "hotelling", "manova", "univariate"],
        },
    )
