"""Assert that a formula is a theorem."""

from collections.abc import Iterable
from typing import Any

import symdiscrim


def assert_proved(claim: str, context: str | Iterable[str] | None = None, timeout: float = 10) -> Any:
    """Raise AssertionError, with the counterexample and repairs, unless the claim is proved. Returns the verdict."""
    __tracebackhide__ = True
    verdict = symdiscrim.check(claim, context=context, timeout=timeout)
    if verdict.status != "proved":
        raise AssertionError(str(verdict))
    return verdict
