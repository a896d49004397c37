"""Laws that make a classifier a function of its data: it answers, keeps no stale state, and refuses nonsense."""

from dataclasses import replace

import numpy as np

from ..trial import Crash, Fitted, NotApplicable, Trial, Violation
from .law import expect_close, law


@law("S positive definite ⇒ P(g|x) is defined", "posterior_bounds")
def accepts_valid_data(trial: Trial) -> None:
    """Data whose covariance is nonsingular can be fitted, and gives finite posteriors and known labels."""
    if len(trial.posterior):
        trial.fitted.predict(trial.data.points)


@law("π_g < 0 ⇒ an error", "posterior_bounds", extreme=True)
def refuses_negative_priors(trial: Trial) -> None:
    """A negative prior is refused, since no posterior can come of it."""
    size = len(trial.data.classes)
    priors = np.array([-0.25, *[1.25 / (size - 1)] * (size - 1)])
    try:
        posterior = Fitted(trial.make, replace(trial.data, priors=priors)).posterior(trial.data.points)
    except Crash:
        return
    raise Violation(f"predict_proba under the priors {priors.tolist()}", posterior[0], "an exception")


@law("P(g|x) depends on x and the training data alone", "quadratic_log_odds")
def points_are_independent(trial: Trial) -> None:
    """A point gets the same posteriors alone as among other points."""
    points = np.vstack([trial.data.X, trial.data.points])
    together = trial.fitted.posterior(points)
    rows = [0, len(trial.data.X) - 1, len(points) - 1]
    alone = np.vstack([trial.fitted.posterior(points[[row]]) for row in rows])
    subject = "predict_proba among the training rows and the points, against the point alone"
    expect_close(subject, together[rows], alone, 2 * trial.truth.tolerance(points[rows], alone), points[rows])


@law("fit(X', y'); fit(X, y) = fit(X, y)", "pooled_covariance")
def refit_forgets(trial: Trial) -> None:
    """A second fit keeps nothing of the first."""
    data = trial.data
    earlier, described = replace(data, X=-2 * data.X), "-2 X"
    if trial.truth.hardships:
        earlier = replace(data, X=np.vstack([earlier.X, earlier.X[:1]]), y=np.append(data.y, data.y[0]))
        described += " with its first row repeated"
    first = trial.on(earlier)
    if not first.answers:
        raise NotApplicable("the classifier refuses the earlier data")
    try:
        first.fitted.fit(data)
    except Crash:
        raise NotApplicable("the classifier refuses a second fit") from None
    subject = f"predict_proba after an earlier fit to {described}"
    expect_close(subject, first.fitted.posterior(data.points), trial.posterior, 2 * trial.tolerance, data.points)


@law("X, y and π are the same after a call as before", "pooled_covariance")
def inputs_unchanged(trial: Trial) -> None:
    """Fitting and predicting leave the caller's arrays as they were."""
    fitted, points = trial.fitted, trial.data.points
    for call in (fitted.predict, fitted.log_posterior, fitted.scores):
        try:
            call(points)
        except (NotApplicable, Violation):  # other laws report these
            continue
    for name, passed, original in fitted.changed_inputs:
        # Priors that are rescaled to sum to 1 move by a rounding error.
        if original.dtype.kind != "f" or passed.shape != original.shape or not np.allclose(passed, original, 1e-14, 0):
            raise Violation(f"an argument of {name}, after the call", passed, original)
