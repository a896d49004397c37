"""Find the conventions, and if need be the one mistake, under which the textbook model gives a classifier's answers."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from ..conventions import Conventions
from .evidence import Evidence
from .mistakes import REGULARISATIONS, Mistake
from .model import Model

# A mistake is taken to be the cause when it accounts for all but this share of the error.
_UNEXPLAINED = 1e-4


@dataclass(frozen=True)
class Match:
    """`conventions` are all those that fit. With no mistake, the answers are right."""

    conventions: Sequence[Conventions]
    mistake: Mistake | None = None


class Matcher:
    """Holds models against the evidence from one or more tables."""

    def __init__(self, evidence: Sequence[Evidence], candidates: Sequence[Conventions]) -> None:
        self.evidence, self.candidates = evidence, candidates
        self._right = {
            conventions: [Model.right(item.data, item.trial.truth.method, conventions) for item in evidence]
            for conventions in candidates
        }
        self._errors = {conventions: self._size(conventions, lambda model: model) for conventions in candidates}
        self._noise = max(item.noise for item in evidence)
        self._close = max(self._noise, _UNEXPLAINED * min(*self._errors.values(), 1))

    @property
    def right_models(self) -> list[Model]:
        """For the first table, from the conventions that fit best to those that fit worst."""
        return [self._right[conventions][0] for conventions in sorted(self.candidates, key=self._errors.__getitem__)]

    def _misfit(self, conventions: Conventions, change: Callable[[Model], Model]) -> np.ndarray:
        pairs = zip(self.evidence, self._right[conventions], strict=True)
        return np.concatenate([item.misfit(change(model)) for item, model in pairs])

    def _size(self, conventions: Conventions, change: Callable[[Model], Model]) -> float:
        try:
            return float(np.nan_to_num(np.abs(self._misfit(conventions, change)).max(), nan=np.inf))
        except np.linalg.LinAlgError:
            return np.inf

    def right(self) -> Match | None:
        fitting = [conventions for conventions, error in self._errors.items() if error <= self._noise]
        return Match(fitting) if fitting else None

    def made(self, mistake: Mistake) -> Match | None:
        fitting = [item for item in self.candidates if self._size(item, mistake.change) <= self._close]
        return Match(fitting, mistake) if fitting else None

    def _regularisations(self, conventions: Conventions) -> Iterator[Mistake]:
        """Each usual kind of regularisation, with its size fitted by Gauss-Newton steps."""
        for text, direction in REGULARISATIONS.items():

            def moved(size: float, direction: Callable[[Model], np.ndarray] = direction) -> Callable[[Model], Model]:
                return lambda model: replace(model, covariances=model.covariances + size * direction(model))

            size = 0.0
            try:
                for _ in range(7):
                    here = self._misfit(conventions, moved(size))
                    slope = (self._misfit(conventions, moved(size + 1e-6)) - here) / 1e-6
                    size = float(np.clip(size - np.nan_to_num(slope @ here / (slope @ slope)), -0.9, 10))
            except np.linalg.LinAlgError:
                continue
            yield Mistake(text.format(size), moved(size))

    def mistaken(self, mistakes: Sequence[Mistake]) -> Match | None:
        """The first mistake that fits, under the first conventions for which there is one."""
        method = self.right_models[0].method
        for conventions in self.candidates:
            for mistake in mistakes:
                if mistake.only in (None, method) and self._size(conventions, mistake.change) <= self._close:
                    return self.made(mistake)
        return None

    def regularised(self) -> Match | None:
        for conventions in dict.fromkeys([self.candidates[0], self.right_models[0].conventions]):
            # With its size fitted, almost anything accounts for an error that is barely above the noise.
            close = min(self._close, self._errors[conventions] / 100)
            for mistake in self._regularisations(conventions):
                if self._size(conventions, mistake.change) <= close:
                    return self.made(mistake)
        return None
