"""The outcome of an audit, as objects, text and JSON."""

import sys
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from .factory import Factory
from .geometry import Geometry, Hardship
from .laws import Law
from .trial import Violation


def _shown(value: object, digits: int) -> str:
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list):
        return f"[{', '.join(_shown(item, digits) for item in value)}]"
    return f"{value:.{digits}g}" if isinstance(value, float) else str(value)


def _told_apart(violation: Violation) -> tuple[str, str]:
    """The actual and expected values, with enough digits to show how they differ."""
    digits = 6
    if violation.tolerance is not None:
        actual, expected = np.asarray(violation.actual), np.asarray(violation.expected)
        with np.errstate(all="ignore"):
            relative = np.nan_to_num(np.abs(actual - expected).max() / np.abs(expected).max(), nan=1)
            digits = int(np.clip(3 - np.log10(relative), 6, 17))
    return _shown(violation.actual, digits), _shown(violation.expected, digits)


@dataclass(frozen=True)
class Failure:
    """A broken law, on the smallest data found that breaks it."""

    law: Law
    violation: Violation
    truth: Geometry
    cause: str | None
    make: Factory
    extremes: tuple[str, ...] = ()  # every kind of extreme data that broke the law, if no well-scaled data did

    @property
    def hardships(self) -> list[str]:
        """What is extreme about the data; nothing, if it is well scaled."""
        return [str(hardship) for hardship in Hardship if hardship in self.truth.hardships]

    @property
    def is_extreme(self) -> bool:
        """Whether an audit without extremes would let this pass."""
        return self.law.extreme or bool(self.extremes)

    @property
    def example(self) -> str:
        """Python that raises the same failure. It calls the factory `make`, and imports it where that is possible."""
        module, name = getattr(self.make, "__module__", ""), getattr(self.make, "__name__", "")
        importable = module != "__main__" and getattr(sys.modules.get(module), name, None) is self.make
        imports = f"from {module} import {name}{'' if name == 'make' else ' as make'}\n" if importable else ""
        data, truth = self.truth.data, self.truth
        priors = None if data.priors is None else data.priors.tolist()
        return (
            f"{imports}from symdiscrim.testing import check_law\n"
            f"X = {data.X.tolist()}\n"
            f"y = {data.y.tolist()}\n"
            f"check_law({self.law.name!r}, make, X, y, priors={priors}, points={data.points.tolist()}, "
            f"method={truth.method!r}, divisor={truth.divisor!r})"
        )

    def to_dict(self) -> dict[str, Any]:
        actual, expected = _told_apart(self.violation)
        tolerance = self.violation.tolerance
        return {
            "quantity": self.violation.subject,
            "actual": actual,
            "expected": expected,
            "tolerance": tolerance if tolerance is not None and np.isfinite(tolerance) else None,
            "data_has": self.hardships,
            "extremes": list(self.extremes),
            "cause": self.cause,
            "example": self.example,
        }

    def __str__(self) -> str:
        found = self.to_dict()
        within = "" if found["tolerance"] is None else f"  (within {found['tolerance']:.1g})"
        fields = {
            "law": f"{self.law.symbols}  (theorem {self.law.theorem})",
            "looked at": found["quantity"],
            "actual": found["actual"],
            "expected": found["expected"] + within,
            "data has": ", ".join(self.hardships),
            "broken by": ", ".join(self.extremes),
            "likely cause": self.cause,
        }
        lines = [f"  {label + ':':<14}{text}" for label, text in fields.items() if text]
        example = [f"    {line}" for line in self.example.splitlines()]
        return "\n".join([f"{self.law.name}: failed: {self.law.words}", "", *lines, "", *example])


@dataclass(frozen=True)
class Outcome:
    """How one law fared. `examples` counts the data sets on which it was really put to the test."""

    law: Law
    examples: int = 0
    failure: Failure | None = None
    reason: str = ""  # why it did not apply

    @property
    def status(self) -> Literal["passed", "failed", "skipped"]:
        return "failed" if self.failure else "passed" if self.examples else "skipped"

    def to_dict(self) -> dict[str, Any]:
        law = self.law
        entry = {"name": law.name, "words": law.words, "symbols": law.symbols, "theorem": law.theorem}
        details = self.failure.to_dict() if self.failure else {} if self.examples else {"reason": self.reason}
        return {**entry, "status": self.status, "examples": self.examples, **details}


@dataclass(frozen=True, repr=False)
class Report:
    """The outcome of each law, by name."""

    outcomes: dict[str, Outcome]
    settings: dict[str, Any]

    def _names(self, status: str) -> list[str]:
        return [name for name, outcome in self.outcomes.items() if outcome.status == status]

    @property
    def passed(self) -> list[str]:
        return self._names("passed")

    @property
    def failed(self) -> list[str]:
        return self._names("failed")

    @property
    def skipped(self) -> list[str]:
        return self._names("skipped")

    @property
    def failures(self) -> dict[str, Failure]:
        return {name: outcome.failure for name, outcome in self.outcomes.items() if outcome.failure}

    @property
    def ok(self) -> bool:
        """No law failed, and at least one was tested."""
        return bool(self.passed) and not self.failed

    def __bool__(self) -> bool:
        return self.ok

    def to_dict(self) -> dict[str, Any]:
        laws = [outcome.to_dict() for outcome in self.outcomes.values()]
        return {"ok": self.ok, "failed": self.failed, "skipped": self.skipped, **self.settings, "laws": laws}

    def __repr__(self) -> str:
        # Failures on well-scaled data come first: they are mistakes in the mathematics.
        failures = sorted(self.failures.values(), key=lambda failure: failure.is_extreme)
        by_reason: dict[str, list[str]] = {}
        for name in self.skipped:
            by_reason.setdefault(self.outcomes[name].reason, []).append(name)
        summary = [f"skipped, as {reason}: {', '.join(names)}" for reason, names in by_reason.items()]
        for title, extreme in (("failed on well-scaled data", False), ("failed only at the extremes", True)):
            if names := [failure.law.name for failure in failures if failure.is_extreme == extreme]:
                summary.append(f"{title}: {', '.join(names)}")
        counts = f"{len(self.passed)} passed, {len(self.failed)} failed, {len(self.skipped)} skipped"
        return "\n\n".join([*map(str, failures), "\n".join([*summary, f"laws: {counts}"])])
