"""Check the mathematics of discriminant analysis.

Every name loads on first use, so that checking a LaTeX claim imports neither SymPy nor numpy.
"""

from typing import TYPE_CHECKING

from .lazy import exports

__version__ = "0.1.0"

if TYPE_CHECKING:
    from .analysis import (
        DataError as DataError,
        bartlett as bartlett,
        box_m as box_m,
        hotelling as hotelling,
        lda as lda,
        manova as manova,
        mardia as mardia,
        qda as qda,
        roc as roc,
        stepwise as stepwise,
        univariate as univariate,
    )
    from .analysis.confusion import confusion as confusion
    from .bridge import check_equal as check_equal, to_sympy as to_sympy
    from .claims import check as check
    from .verdicts import Status as Status, Verdict as Verdict
    from .workflow import analyze as analyze
else:
    __all__, __getattr__, __dir__ = exports(
        __name__,
        {
            "analysis": [
                "DataError",
                "bartlett",
                "box_m",
                "hotelling",
                "lda",
                "manova",
                "mardia",
                "qda",
                "roc",
                "stepwise",
                "univariate",
            ],
            "analysis.confusion": ["confusion"],
            "bridge": ["check_equal", "to_sympy"],
            "claims": ["check"],
            "verdicts": ["Status", "Verdict"],
            "workflow": ["analyze"],
        },
    )
