"""The code under test, with all that has been found out about how to use it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from types import ModuleType
from typing import Literal

from .calls import Call, Function, Given

# What a user may hand to the audit: a class or factory, plain functions, or a module that holds either.
Target = Function | Sequence[Function] | ModuleType


class Output(StrEnum):
    """What a classifier can say about points, by its name in scikit-learn. An earlier one says more of the rule."""

    POSTERIORS = "predict_proba"
    LABELS = "predict"
    DECISIONS = "decision_function"
    SCORES = "transform"
    LOG_POSTERIORS = "predict_log_proba"


@dataclass(frozen=True)
class Subject:
    """`make` returns an object, whose methods `fit` and `outputs` name. With no `fit`, `make` does the fitting."""

    target: Target
    make: Function
    construction: Call
    fit: Call | None
    outputs: Mapping[Output, Call] = field(default_factory=dict)
    priors_as: Literal["array", "list", "dict"] = "array"
    needs_priors: bool = False  # it has no default for them
    needs_score_count: bool = False  # left to itself, it keeps every direction or fails
    column_labels: str = "classes_"  # the attribute that lists the labels in the order of the columns, if it exists
    decision_sign: Literal[1, -1] = 1
    two_classes_only: bool = False
    takes_one_variable: bool = True
    takes_one_point: bool = True

    def takes(self, given: Given) -> bool:
        return any(call and call.takes(given) for call in (self.construction, self.fit, *self.outputs.values()))

    @property
    def takes_priors(self) -> bool:
        return self.takes(Given.PRIORS)

    @property
    def main_output(self) -> Output:
        """The one on which to test a law that any output could show."""
        return next(output for output in Output if output in self.outputs)

    def describe(self) -> list[str]:
        """What was audited, and the limits within which it was kept."""
        names = dict.fromkeys(call.name for call in (self.fit, *self.outputs.values()) if call)
        limits = {
            "takes no priors": not self.takes_priors,
            "must be given priors": self.needs_priors,
            "two classes only": self.two_classes_only,
            "two variables or more": not self.takes_one_variable,
            "two points or more": not self.takes_one_point,
            "one point at a time": any(call.row_by_row for call in self.outputs.values()),
            "a low decision value favours a class": self.decision_sign < 0,
        }
        return [", ".join(names), *[limit for limit, holds in limits.items() if holds]]
