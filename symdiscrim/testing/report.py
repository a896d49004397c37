"""The outcome of an audit, as objects, text and JSON."""

import inspect
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from .conventions import Conventions, Setting
from .geometry import Geometry, Hardship
from .laws import Law
from .search import Breach
from .subject import Target
from .violations import Violation

Kind = Literal["fault", "convention", "extreme"]
_TITLES: dict[Kind, str] = {
    "fault": "failed on well-scaled data",
    "convention": "failed only by a convention",
    "extreme": "failed only at the extremes",
}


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


def _import_of(target: Target) -> str:
    """Lines that bind the name `make`, or nothing if the target cannot be imported."""
    if inspect.ismodule(target):
        return f"import {target.__name__} as make\n"
    parts = list(target) if isinstance(target, Sequence) else [target]
    homes = [(getattr(part, "__module__", ""), getattr(part, "__name__", "")) for part in parts]
    for part, (module, name) in zip(parts, homes, strict=True):
        if module == "__main__" or getattr(sys.modules.get(module), name, None) is not part:
            return ""
    if len(homes) == 1:
        return f"from {module} import {name}{'' if name == 'make' else ' as make'}\n"
    imports = "".join(f"from {module} import {name}\n" for module, name in homes)
    return f"{imports}make = {', '.join(name for _, name in homes)}\n"


@dataclass(frozen=True)
class Failure:
    """A broken law, on the smallest data found that breaks it."""

    breach: Breach
    cause: str | None
    extremes: tuple[str, ...] = ()  # every kind of extreme data that broke the law, if no well-scaled data did
    setting: Setting | None = None  # under which the law holds, if only a convention breaks it

    @property
    def option(self) -> str | None:
        return None if self.setting is None else str(self.setting)

    @property
    def law(self) -> Law:
        return self.breach.law

    @property
    def violation(self) -> Violation:
        return self.breach.violation

    @property
    def truth(self) -> Geometry:
        return self.breach.trial.truth

    @property
    def kind(self) -> Kind:
        return "convention" if self.option else "extreme" if self.is_extreme else "fault"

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
        always = ["divisor", self.setting.name] if self.setting else ["divisor"]
        usual = Conventions().as_options()
        options = self.truth.conventions.as_options().items()
        stated = "".join(f", {name}={value!r}" for name, value in options if name in always or value != usual[name])
        data, truth = self.truth.data, self.truth
        priors = None if data.priors is None else data.priors.tolist()
        return (
            f"{_import_of(self.breach.trial.subject.target)}from symdiscrim.testing import check_law\n"
            f"X = {data.X.tolist()}\n"
            f"y = {data.y.tolist()}\n"
            f"check_law({self.law.name!r}, make, X, y, priors={priors}, points={data.points.tolist()}, "
            f"method={truth.method!r}{stated})"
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
            "kind": self.kind,
            "cause": self.cause,
            "option": self.option,
            "example": self.example,
        }

    def __str__(self) -> str:
        return self.describe()

    def describe(self, others: Sequence[str] = ()) -> str:
        """`others` name the further laws that the same cause breaks."""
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
            "convention": self.option and f"not a fault: the law holds with {self.option}",
            "also breaks": ", ".join(others),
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


@dataclass(frozen=True)
class Finding:
    """One cause, with every law that it breaks. The first failure stands for them all."""

    failures: tuple[Failure, ...]

    @property
    def failure(self) -> Failure:
        return self.failures[0]

    @property
    def kind(self) -> Kind:
        return self.failure.kind

    @property
    def cause(self) -> str | None:
        return self.failure.cause

    @property
    def option(self) -> str | None:
        return self.failure.option

    @property
    def laws(self) -> list[str]:
        return [failure.law.name for failure in self.failures]

    def to_dict(self) -> dict[str, Any]:
        return {"kind": self.kind, "cause": self.cause, "option": self.option, "laws": self.laws}

    def __str__(self) -> str:
        return self.failure.describe(self.laws[1:])


def findings_of(outcomes: Iterable[Outcome]) -> list[Finding]:
    """Faults come first, since they are mistakes in the mathematics."""
    failures = [outcome.failure for outcome in outcomes if outcome.failure]
    by_cause: dict[str | None, list[Failure]] = {}
    for failure in sorted(failures, key=lambda failure: list(_TITLES).index(failure.kind)):
        by_cause.setdefault(failure.cause, []).append(failure)
    return [Finding(tuple(failures)) for failures in by_cause.values()]


@dataclass(frozen=True, repr=False)
class Report:
    """The outcome of each law, by name. `audited` says which functions were called, and within which limits."""

    outcomes: dict[str, Outcome]
    settings: dict[str, Any]
    audited: list[str]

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
    def findings(self) -> list[Finding]:
        """The failures, gathered by their cause."""
        return findings_of(self.outcomes.values())

    @property
    def ok(self) -> bool:
        """No law failed, and at least one was tested."""
        return bool(self.passed) and not self.failed

    def __bool__(self) -> bool:
        return self.ok

    def to_dict(self) -> dict[str, Any]:
        laws = [outcome.to_dict() for outcome in self.outcomes.values()]
        verdict = {"ok": self.ok, "failed": self.failed, "skipped": self.skipped}
        findings = [finding.to_dict() for finding in self.findings]
        return {**verdict, "findings": findings, "audited": self.audited, **self.settings, "laws": laws}

    def _advice(self) -> list[str]:
        """The options with which a classifier that has no fault would pass."""
        kinds = {finding.kind for finding in self.findings}
        if not kinds or "fault" in kinds:
            return []
        options = [finding.option for finding in self.findings if finding.option]
        options += ["extremes=False"] if "extreme" in kinds else []
        return [f"no fault on well-scaled data; to allow the rest, pass {', '.join(options)}"]

    def __repr__(self) -> str:
        by_reason: dict[str, list[str]] = {}
        for name in self.skipped:
            by_reason.setdefault(self.outcomes[name].reason, []).append(name)
        summary = [f"audited: {'; '.join(self.audited)}"]
        summary += [f"skipped, as {reason}: {', '.join(names)}" for reason, names in by_reason.items()]
        for kind, title in _TITLES.items():
            if names := [name for name, failure in self.failures.items() if failure.kind == kind]:
                summary.append(f"{title}: {', '.join(names)}")
        counts = f"{len(self.passed)} passed, {len(self.failed)} failed, {len(self.skipped)} skipped"
        # A fault breaks more laws at the extremes, so what happens there says little until it is mended.
        has_fault = any(finding.kind == "fault" for finding in self.findings)
        shown = [finding for finding in self.findings if not (has_fault and finding.kind == "extreme")]
        return "\n\n".join([*map(str, shown), "\n".join([*summary, *self._advice(), f"laws: {counts}"])])
