"""Turn a classifier's factory into one pytest test for each law."""

from collections.abc import Callable
from functools import cache

from .dataset import Divisor, Method
from .extra import needs_testing_extra
from .factory import Factory
from .laws import LAWS
from .runner import DEFAULT_EXAMPLES, audit

with needs_testing_extra():
    import pytest


def for_every_law(
    method: Method = "lda",
    divisor: Divisor = "unbiased",
    extremes: bool = True,
    *,
    examples: int = DEFAULT_EXAMPLES,
    seed: int = 0,
) -> Callable[[Factory], Callable[[str], None]]:
    """Decorate `def test_name(priors)`, which returns an unfitted classifier. The arguments are those of `audit`."""
    if callable(method):
        raise TypeError("write @for_every_law() with its brackets")

    def decorate(make: Factory) -> Callable[[str], None]:
        # The laws share their fits, so one audit serves all the tests.
        report = cache(lambda: audit(make, method, divisor, extremes, examples=examples, seed=seed))

        @pytest.mark.parametrize("law", list(LAWS))
        def test(law: str) -> None:
            outcome = report().outcomes[law]
            if outcome.failure:
                pytest.fail(str(outcome.failure), pytrace=False)
            if outcome.status == "skipped":
                pytest.skip(outcome.reason)

        return test

    return decorate
