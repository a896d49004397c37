"""Laws that make a classifier a function of its data: it answers, keeps no stale state, and refuses nonsense."""

from dataclasses import replace

import numpy as np

from ..calls import Given
from ..construct import mapped
from ..fitted import Fitted
from ..subject import Output
from ..trial import Trial
from ..violations import Crash, NotApplicable, Violation
from .law import expect_same, law


@law("S positive definite ⇒ P(g|x) is defined", "posterior_bounds")
def accepts_valid_data(trial: Trial) -> None:
    """Data whose covariance is nonsingular can be fitted, and gives finite numbers and known labels."""
    for output in Output:
        is_judged = output is not Output.LOG_POSTERIORS and (output is not Output.SCORES or trial.truth.method == "lda")
        if is_judged and output in trial.subject.outputs:
            trial.values(output)


@law("p = 1, or one point ⇒ P(g|x) is defined", "posterior_bounds", extreme=True)
def accepts_smallest_shapes(trial: Trial) -> None:
    """One variable is enough to fit, and one point to ask about."""
    if trial.truth.hardships:
        raise NotApplicable("the data is not well scaled")
    unlimited = Trial(replace(trial.subject, takes_one_variable=True, takes_one_point=True), trial.truth)
    narrow = mapped(trial.data, lambda rows: rows[:, :1])
    for data, shape in ((narrow, "one variable"), (replace(trial.data, points=trial.data.points[:1]), "one point")):
        try:
            accepts_valid_data.check(unlimited.on(data))
        except Violation as violation:
            violation.subject += f", with {shape}"
            raise


@law("π_g < 0 ⇒ an error", "posterior_bounds", extreme=True)
def refuses_negative_priors(trial: Trial) -> None:
    """A negative prior is refused, since no posterior can come of it."""
    if not trial.subject.takes_priors:
        raise NotApplicable("the classifier takes no priors")
    size, output = len(trial.data.classes), trial.subject.main_output
    priors = np.array([-0.25, *[1.25 / (size - 1)] * (size - 1)])
    try:
        call = trial.subject.outputs[output]
        answers = Fitted(trial.subject, replace(trial.data, priors=priors)).table(call, trial.data.points)
    except Crash:
        return
    raise Violation(f"{call.name} under the priors {priors.tolist()}", answers[0], "an exception")


@law("P(g|x) depends on x and the training data alone", "quadratic_log_odds")
def points_are_independent(trial: Trial) -> None:
    """A point gets the same answer alone as among other points."""
    points = np.vstack([trial.data.X, trial.data.points])
    rows = [0, len(trial.data.X) - 1, len(points) - 1]
    together = trial.read(points).rows(rows)
    # Its tolerance is that of the same points among the others.
    alone = replace(together, values=np.vstack([trial.comparable(points[[row]]) for row in rows]))
    expect_same("among the training rows and the points, against the point alone", together, alone, points[rows])


@law("fit(X', y'); fit(X, y) = fit(X, y)", "pooled_covariance")
def refit_forgets(trial: Trial) -> None:
    """A second fit keeps nothing of the first."""
    if trial.subject.construction.takes(Given.X):
        raise NotApplicable("the classifier is fitted as it is made")
    data = trial.data
    earlier, described = replace(data, X=-2 * data.X), "-2 X"
    if trial.truth.hardships:
        earlier = replace(data, X=np.vstack([earlier.X, earlier.X[:1]]), y=np.append(data.y, data.y[0]))
        described += " with its first row repeated"
    first = trial.on(earlier)
    if not first.answers():
        raise NotApplicable("the classifier refuses the earlier data")
    try:
        first.fitted.fit(data)
    except Crash:
        raise NotApplicable("the classifier refuses a second fit") from None
    again = Trial(trial.subject, trial.truth)
    again.fitted = first.fitted
    expect_same(f"after an earlier fit to {described}", again.read(), trial.read(), data.points)


@law("X, y and π are the same after a call as before", "pooled_covariance")
def inputs_unchanged(trial: Trial) -> None:
    """Fitting and predicting leave the caller's arrays as they were."""
    fitted, points = trial.fitted, trial.data.points
    for call in trial.subject.outputs.values():
        try:
            fitted.table(call, points)
        except (NotApplicable, Violation):  # other laws report these
            continue
    for name, passed, original in fitted.arguments:
        if np.array_equal(passed, original):
            continue
        # Priors that are rescaled to sum to 1 move by a rounding error.
        if original.dtype.kind != "f" or passed.shape != original.shape or not np.allclose(passed, original, 1e-14, 0):
            raise Violation(f"an argument of {name}, after the call", passed, original)
