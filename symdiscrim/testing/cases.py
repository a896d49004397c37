"""The data sets of an audit. They follow a fixed plan of sizes and extremes, so no seed misses a kind of data."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from . import construct
from .boundaries import beside_boundaries
from .conventions import Conventions
from .dataset import Dataset, Method
from .subject import Output, Subject
from .trial import Trial
from .violations import NotApplicable

# Classes and variables. Their number is prime to that of the extremes, so each extreme meets each size.
_SIZES = ((2, 1), (2, 2), (3, 2), (3, 1), (3, 3), (4, 2), (2, 3), (4, 4), (3, 2), (5, 3), (3, 5), (2, 2), (4, 3))
# Classes, variables, and the most rows that a class has beyond those it needs.
_LARGE = ((3, 2, 80), (3, 12, 40), (12, 3, 6), (3, 3, 1200))
_LARGE_EVERY = 15


@dataclass(frozen=True)
class Cases:
    """Makes trials within the limits of the subject."""

    subject: Subject
    method: Method
    conventions: Conventions

    def _trial(self, data: Dataset) -> Trial:
        data = data if self.subject.takes_priors else replace(data, priors=None)
        return Trial.of(self.subject, data, self.method, self.conventions)

    def _with_telling_points(self, trial: Trial) -> Trial:
        """Labels change only near a boundary, so that is where a change of the data can show."""
        if self.subject.main_output not in (Output.LABELS, Output.DECISIONS):
            return trial
        points = np.vstack([trial.data.points, beside_boundaries(trial.truth, [1e-2])[:8]])
        return self._trial(replace(trial.data, points=points))

    def _case(self, random: Random, number: int, extreme: str | None) -> Trial:
        classes, variables = _SIZES[number % len(_SIZES)]
        extra_rows = 6
        if number % _LARGE_EVERY == _LARGE_EVERY - 1 and not extreme:
            classes, variables, extra_rows = _LARGE[number // _LARGE_EVERY % len(_LARGE)]
        if self.subject.two_classes_only or self.conventions.labels == "signs":
            classes = 2
        if not self.subject.takes_one_variable:
            variables = max(variables, 2)
        while True:
            data = construct.dataset(random.randint, self.method, classes, variables, extra_rows)
            with suppress(NotApplicable):  # singular data is drawn again
                trial = self._trial(data)
                if trial.truth.hardships:
                    continue
                if extreme:
                    trial = self._trial(construct.EXTREMES[extreme](random.randint, data, self.method))
                return self._with_telling_points(trial)

    def trials(self, extremes: bool, examples: int, seed: int) -> Iterator[tuple[str | None, Trial]]:
        """Well-scaled data sets, and then, if asked for, as many extreme ones, each with the name of its extreme."""
        random = Random(seed)
        for number in range(examples):
            yield None, self._case(random, number, None)
        kinds = list(construct.EXTREMES)
        for number in range(examples if extremes else 0):
            kind = kinds[number % len(kinds)]
            yield kind, self._case(random, number, kind)
