"""One classifier on one data set."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from .boundaries import beside_boundaries
from .conventions import Conventions
from .dataset import Dataset, Method
from .fitted import Fitted
from .geometry import SMALLEST_GAP, Geometry, SingularError
from .subject import Output, Subject
from .violations import NotApplicable, Violation


@dataclass(frozen=True)
class Reading:
    """An output at some points, in a form that every correct fit gives alike, and the error allowed in each entry."""

    name: str
    values: np.ndarray
    tolerance: np.ndarray

    def rows(self, rows: list[int]) -> "Reading":
        return Reading(self.name, self.values[rows], self.tolerance[rows])

    def columns(self, columns: np.ndarray | slice) -> "Reading":
        return Reading(self.name, self.values[:, columns], self.tolerance[:, columns])


class Trial:
    """Holds the fit and the answers that several laws share."""

    def __init__(self, subject: Subject, truth: Geometry) -> None:
        self.subject, self.truth, self.data = subject, truth, truth.data
        self._values: dict[Output, np.ndarray | Violation] = {}

    @classmethod
    def of(cls, subject: Subject, data: Dataset, method: Method, conventions: Conventions) -> "Trial":
        """The trial on data whose labels are made ones that the classifier takes. Raises `NotApplicable`."""
        if data.priors is not None and not subject.takes_priors:
            raise NotApplicable("the classifier takes no priors")
        if len(data.classes) > 2 and (subject.two_classes_only or conventions.labels == "signs"):
            raise NotApplicable("the classifier takes two classes only")
        if data.X.shape[1] == 1 and not subject.takes_one_variable:
            raise NotApplicable("the classifier needs two variables")
        try:
            return cls(subject, Geometry(conventions.relabelled(data), method, conventions))
        except SingularError:
            raise NotApplicable("the data is singular") from None

    @cached_property
    def fitted(self) -> Fitted:
        return Fitted(self.subject, self.data)

    def values(self, output: Output) -> np.ndarray:
        """The output at the points of the data."""
        if output not in self._values:
            try:
                self._values[output] = self.fitted.values(output, self.data.points)
            except Violation as violation:
                self._values[output] = violation
        found = self._values[output]
        if isinstance(found, Violation):
            raise found
        return found

    def answers(self, output: Output | None = None) -> bool:
        """Whether the classifier fits this data and gives the output, or else its main one, at all."""
        try:
            return self.values(output or self.subject.main_output) is not None
        except (Violation, NotApplicable):
            return False

    @property
    def posterior(self) -> np.ndarray:
        return self.values(Output.POSTERIORS)

    @cached_property
    def tolerance(self) -> np.ndarray:
        return self.truth.tolerance(self.data.points, self.posterior)

    @cached_property
    def training_scores(self) -> np.ndarray:
        """The scores of the training rows, less any beyond the min(G - 1, p) that can mean something."""
        return self.fitted.values(Output.SCORES, self.data.X)

    @cached_property
    def test_points(self) -> np.ndarray:
        """The points, the training rows, and points either side of the true boundaries."""
        return np.vstack([self.data.points, self.data.X, beside_boundaries(self.truth, (1e-2, 1e-3, 1e-6))])

    @cached_property
    def clear_points(self) -> tuple[np.ndarray, np.ndarray]:
        """Those of the test points that are away from ties, and the class of the Bayes rule at each."""
        best = self.truth.clear_choices(self.test_points)
        return self.test_points[best >= 0], best[best >= 0]

    def comparable(self, points: np.ndarray | None = None) -> np.ndarray:
        """The main output at some points, or else at those of the data. Scores lose their scale, sign and centre."""
        output = self.subject.main_output
        values = self.values(output) if points is None else self.fitted.values(output, points)
        if output is not Output.SCORES:
            return values
        training = self.training_scores
        if self.truth.gap < SMALLEST_GAP:
            raise NotApplicable("tied eigenvalues leave the scores undetermined")
        if training.shape[1] != values.shape[1]:
            raise Violation("the number of scores at the points", values.shape[1], training.shape[1])
        means = self.data.class_means(training)
        return np.abs(values - self.truth.between_weights @ means) / (training - means[self.data.codes]).std(axis=0)

    def read(self, points: np.ndarray | None = None) -> Reading:
        output, truth, values = self.subject.main_output, self.truth, self.comparable(points)
        name = self.subject.outputs[output].name
        if output is Output.POSTERIORS:
            return Reading(name, values, self.tolerance if points is None else truth.tolerance(points, values))
        points = self.data.points if points is None else points
        if output is Output.SCORES:
            name = f"the size of the standardised scores from {name}"
            reach = 1 + np.linalg.norm(truth.whitened(points), axis=1) + np.abs(truth.whitened(truth.means)).max()
            tolerance = 2 * truth.precision / truth.gap * reach
        else:
            name, tolerance = f"the class from {name} (marked 1)", np.where(truth.clear_choices(points) < 0, np.inf, 0)
        return Reading(name, values, np.broadcast_to(tolerance[:, None], values.shape))

    def on(self, data: Dataset) -> "Trial":
        """The same classifier on related data, which must be well scaled if this data is."""
        other = Trial.of(self.subject, data, self.truth.method, self.truth.conventions)
        if other.truth.hardships and not self.truth.hardships:
            raise NotApplicable("the changed data is not well scaled")
        return other

    def with_priors(self, priors: np.ndarray | None) -> "Trial":
        return self.on(replace(self.data, priors=priors))
