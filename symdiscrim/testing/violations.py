"""The ways in which a law can end other than by holding, and the guard around the code under test."""

import sysconfig
import traceback
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

import numpy as np

T = TypeVar("T")


class Violation(AssertionError):
    """A law is broken. `subject` says which quantity was looked at."""

    def __init__(self, subject: str, actual: object, expected: object, tolerance: float | None = None) -> None:
        super().__init__(subject)
        self.subject, self.actual, self.expected, self.tolerance = subject, actual, expected, tolerance

    @property
    def size(self) -> float:
        """The largest difference between actual and expected; infinite if that is not a number."""
        if self.tolerance is None:
            return np.inf
        return float(np.nan_to_num(np.abs(np.asarray(self.actual) - np.asarray(self.expected)).max(), nan=np.inf))


class Crash(Violation):
    """The classifier raised an exception, or called `sys.exit`."""

    @property
    def place(self) -> str | None:
        """The last line of the user's own code that ran, or else the last line of an installed library."""
        frames = traceback.extract_tb(self.__cause__.__traceback__) if self.__cause__ else traceback.StackSummary()
        theirs = [frame for frame in frames if Path(frame.filename).parent != Path(__file__).parent]
        installed = tuple(sysconfig.get_path(name) for name in ("stdlib", "purelib", "platlib"))
        own = [frame for frame in theirs if not frame.filename.startswith(installed)] or theirs
        return f"{Path(own[-1].filename).name}, line {own[-1].lineno}" if own else None


class UnknownLabel(Violation):
    """The classifier predicted a label that it was not fitted to."""


class NotApplicable(Exception):
    """The law says nothing about this classifier, or about this data."""


def guarded(name: str, call: Callable[[], T]) -> T:
    """Run code under test, whose exceptions are findings and not errors of the audit."""
    try:
        return call()
    except NotImplementedError:
        raise NotApplicable(f"{name} is not implemented") from None
    except (Exception, SystemExit) as error:
        raise Crash(f"the call of {name}", f"{type(error).__name__}: {error}", "no exception") from error


@contextmanager
def quietly() -> Iterator[None]:
    """Overflow is expected at the extremes, and only results are judged."""
    with warnings.catch_warnings(), np.errstate(all="ignore"):
        warnings.simplefilter("ignore")
        yield
