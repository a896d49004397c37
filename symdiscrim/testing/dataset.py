"""A labelled table, with the priors to fit it under and the points to classify."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

Method = Literal["lda", "qda"]


@dataclass(frozen=True, eq=False)
class Dataset:
    """`priors` follow the sorted labels, and None stands for the class shares."""

    X: np.ndarray
    y: np.ndarray
    priors: np.ndarray | None
    points: np.ndarray

    @cached_property
    def classes(self) -> np.ndarray:
        return np.unique(self.y)

    @cached_property
    def codes(self) -> np.ndarray:
        """The position of each row's label among the sorted labels."""
        return np.searchsorted(self.classes, self.y)

    @cached_property
    def counts(self) -> np.ndarray:
        return np.bincount(self.codes)

    @property
    def shares(self) -> np.ndarray:
        return self.counts / len(self.y)

    @property
    def equal_shares(self) -> np.ndarray:
        return np.full(len(self.classes), 1 / len(self.classes))

    @property
    def weights(self) -> np.ndarray:
        """The priors, or else the class shares."""
        return self.shares if self.priors is None else self.priors

    def class_means(self, values: np.ndarray) -> np.ndarray:
        """The mean in each class, of a table with a row for each training row."""
        return np.array([values[self.codes == g].mean(axis=0) for g in range(len(self.classes))])
