"""The choices on which correct implementations differ, and the options by which a user states them."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Literal, NamedTuple, get_args

import numpy as np

from .dataset import Dataset

Divisor = Literal["unbiased", "n", "n - 1"]
DivisorOption = Literal["unbiased", "n", "any"]
Scaling = Literal["standard", "any"]
ScoreCount = Literal["standard", "any"]
DefaultPriors = Literal["shares", "equal"]
Between = Literal["priors", "sizes", "equal"]
Labels = Literal["any", "integers", "0..G-1", "1..G", "signs"]


def require(name: str, value: object, options: Iterable[str]) -> None:
    if value not in list(options):
        raise ValueError(f"{name} must be one of {', '.join(options)}; got {value!r}")


class Setting(NamedTuple):
    """An argument of `audit`."""

    name: str
    value: str

    def __str__(self) -> str:
        return f'{self.name}="{self.value}"'

    @property
    def flag(self) -> str:
        return f"--{self.name.replace('_', '-')} {self.value}"


@dataclass(frozen=True)
class Conventions:
    """One choice of each kind. With the data, they fix what the right answers are."""

    divisor: Divisor = "unbiased"
    scores: Scaling = "standard"
    score_count: ScoreCount = "standard"
    default_priors: DefaultPriors = "shares"
    between: Between = "priors"
    labels: Labels = "any"

    def lost_degrees(self, means: int) -> int:
        """What is taken from the number of rows, for a covariance about this many means."""
        return {"unbiased": means, "n": 0, "n - 1": 1}[self.divisor]

    def priors(self, data: Dataset) -> np.ndarray:
        """The priors in force."""
        return data.equal_shares if data.priors is None and self.default_priors == "equal" else data.weights

    def between_weights(self, data: Dataset) -> np.ndarray:
        """The weight of each class in B, and in the centre of the scores."""
        if self.between == "priors":
            return self.priors(data)
        return data.shares if self.between == "sizes" else data.equal_shares

    def names(self, wanted: np.ndarray) -> np.ndarray:
        """Labels that the classifier takes, in the same order as the distinct labels `wanted`."""
        if self.labels == "any" or (self.labels == "integers" and wanted.dtype.kind == "i"):
            return wanted
        ranks = wanted.argsort().argsort()
        return {"integers": 3 * ranks - 2, "0..G-1": ranks, "1..G": ranks + 1, "signs": 2 * ranks - 1}[self.labels]

    def relabelled(self, data: Dataset) -> Dataset:
        names = self.names(data.classes)
        return data if names is data.classes else replace(data, y=names[data.codes])

    def as_options(self) -> dict[str, str]:
        """The arguments of `audit` that ask for these conventions."""
        return asdict(self) | ({"divisor": "any"} if self.divisor == "n - 1" else {})


@dataclass(frozen=True)
class Options:
    """The conventions that the user asked for. None leaves the choice to what the classifier can do."""

    divisor: DivisorOption = "unbiased"
    scores: Scaling = "standard"
    score_count: ScoreCount = "standard"
    default_priors: DefaultPriors | None = None
    between: Between | None = None
    labels: Labels | None = None

    def __post_init__(self) -> None:
        require("divisor", self.divisor, get_args(DivisorOption))
        require("scores", self.scores, get_args(Scaling))
        require("score_count", self.score_count, get_args(ScoreCount))
        for name, kind in (("default_priors", DefaultPriors), ("between", Between), ("labels", Labels)):
            if getattr(self, name) is not None:
                require(name, getattr(self, name), get_args(kind))

    def expected(self, labels: Labels) -> Conventions:
        """The conventions to assume until the classifier is seen to follow others."""
        divisor = "unbiased" if self.divisor == "any" else self.divisor
        priors, between = self.default_priors or "shares", self.between or "priors"
        return Conventions(divisor, self.scores, self.score_count, priors, between, labels)
