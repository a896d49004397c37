"""Property tests for implementations of discriminant analysis, and for formulas.

Every name loads on first use, because pytest imports this package for its plugin in every run.
"""

from typing import TYPE_CHECKING

from ..lazy import exports

if TYPE_CHECKING:
    from .adapter import Classifier as Classifier
    from .claims import assert_proved as assert_proved
    from .decorator import for_every_law as for_every_law
    from .implements import assert_implements as assert_implements
    from .laws import LAWS as LAWS
    from .report import Report as Report
    from .runner import audit as audit, check_law as check_law
else:
    __all__, __getattr__, __dir__ = exports(
        __name__,
        {
            "adapter": ["Classifier"],
            "claims": ["assert_proved"],
            "decorator": ["for_every_law"],
            "implements": ["assert_implements"],
            "laws": ["LAWS"],
            "report": ["Report"],
            "runner": ["audit", "check_law"],
        },
    )
