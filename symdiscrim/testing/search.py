"""Look for data that breaks a law, and make it small."""

from dataclasses import dataclass

from .construct import EXTREMES
from .dataset import Dataset
from .laws import Law, violation_of
from .shrink import shrink
from .trial import Trial
from .violations import NotApplicable, Violation

# A difference that anyone can see at a glance. Once one is found, no larger one is sought.
_CLEAR = 0.1


@dataclass(frozen=True)
class Breach:
    """A law's violation, and the trial that shows it."""

    law: Law
    violation: Violation
    trial: Trial

    def shrunk(self, attempts: int) -> "Breach":
        """On smaller data. The failure stays clear and of the same kind, and no new extreme is added."""
        found = self
        least_size = min(self.violation.size, _CLEAR) / 10

        def fails(data: Dataset) -> bool:
            nonlocal found
            try:
                smaller = self.trial.on(data)
                is_no_harder = smaller.truth.hardships <= found.trial.truth.hardships
                again = violation_of(self.law, smaller) if is_no_harder else None
            except NotApplicable:
                return False
            if again is None or type(again) is not type(self.violation) or again.size < least_size:
                return False
            found = Breach(self.law, again, smaller)
            return True

        shrink(self.trial.data, fails, attempts)
        return found


class Search:
    """Runs one law on trial after trial, and keeps the clearest violation."""

    def __init__(self, law: Law) -> None:
        self.law, self.examples, self.reason = law, 0, ""
        self.clearest: Breach | None = None
        self._broken_by: set[str | None] = set()

    @property
    def extremes(self) -> tuple[str, ...]:
        return tuple(name for name in EXTREMES if name in self._broken_by)

    @property
    def broken_when_well_scaled(self) -> bool:
        return None in self._broken_by

    def run(self, trial: Trial, extreme: str | None) -> None:
        clarity = min(self.clearest.violation.size, _CLEAR) if self.clearest else -1
        if (extreme and self.broken_when_well_scaled) or (extreme in self._broken_by and clarity == _CLEAR):
            return
        try:
            violation = violation_of(self.law, trial)
        except NotApplicable as reason:
            self.reason = self.reason or str(reason)
            return
        self.examples += 1
        if violation:
            self._broken_by.add(extreme)
            if min(violation.size, _CLEAR) > clarity:
                self.clearest = Breach(self.law, violation, trial)
