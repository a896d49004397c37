"""Turn a classifier, or its factory, into one pytest test for each law."""

from collections.abc import Callable
from functools import cache

from .conventions import Between, DefaultPriors, DivisorOption, Labels, Scaling, ScoreCount
from .dataset import Method
from .extra import needs_testing_extra
from .laws import LAWS
from .report import Report
from .runner import DEFAULT_EXAMPLES, audit
from .subject import Target

with needs_testing_extra():
    import pytest


def for_every_law(
    method: Method = "lda",
    divisor: DivisorOption = "unbiased",
    extremes: bool = True,
    *,
    scores: Scaling = "standard",
    score_count: ScoreCount = "standard",
    default_priors: DefaultPriors | None = None,
    between: Between | None = None,
    labels: Labels | None = None,
    examples: int = DEFAULT_EXAMPLES,
    seed: int = 0,
) -> Callable[[Target], Callable[[str], None]]:
    """Decorate `def test_name(priors)`, which returns an unfitted classifier. The arguments are those of `audit`.

    Anything else that `audit` takes will do too: `test_lda = for_every_law()(MyClass)`.
    """
    if callable(method):
        raise TypeError("write @for_every_law() with its brackets")

    def decorate(make: Target) -> Callable[[str], None]:
        # The laws share their fits, so one audit serves all the tests.
        @cache
        def report() -> Report:
            return audit(
                make,
                method,
                divisor,
                extremes,
                scores=scores,
                score_count=score_count,
                default_priors=default_priors,
                between=between,
                labels=labels,
                examples=examples,
                seed=seed,
            )

        @pytest.mark.parametrize("law", list(LAWS))
        def test(law: str) -> None:
            for finding in report().findings:
                if law in finding.laws:
                    first = finding.laws[0]
                    pytest.fail(str(finding) if law == first else f"{law}: failed, as {first} did", pytrace=False)
            outcome = report().outcomes[law]
            if outcome.status == "skipped":
                pytest.skip(outcome.reason)

        return test

    return decorate
