"""Laws about the class that a classifier picks, by `predict` or by its decision function."""

import numpy as np

from ..subject import Output
from ..trial import Trial
from ..violations import NotApplicable, Violation
from .law import law


def _expect_bayes_rule(trial: Trial, output: Output) -> None:
    points, best = trial.clear_points
    if not len(points):
        raise NotApplicable("the classes are tied at every point")
    chosen, labels = trial.fitted.choices(output, points), trial.fitted.classes
    if len(wrong := np.flatnonzero(chosen != best)):
        posteriors = np.exp(trial.truth.log_posterior(points[wrong]))
        clearest = (posteriors.max(axis=1) - posteriors[np.arange(len(wrong)), chosen[wrong]]).argmax()
        row, true = wrong[clearest], [float(f"{value:.6g}") for value in posteriors[clearest]]
        name = trial.subject.outputs[output].name
        subject = f"the class from {name} at the point {points[row].tolist()}, where the true posteriors are {true}"
        raise Violation(subject, repr(labels[chosen[row]]), repr(labels[best[row]]))


@law("class(x) = argmax_g π_g f_g(x)", "bayes_rule_is_best", Output.LABELS)
def bayes_rule(trial: Trial) -> None:
    """Away from ties, the predicted class is the one whose prior times fitted density is largest."""
    _expect_bayes_rule(trial, Output.LABELS)


@law("argmax_g d_g(x) = argmax_g π_g f_g(x)", "bayes_rule_is_best", Output.DECISIONS)
def decisions_follow_bayes_rule(trial: Trial) -> None:
    """Away from ties, the decision function favours the class of the Bayes rule. Its scale is free."""
    _expect_bayes_rule(trial, Output.DECISIONS)


@law("class(x) = argmax_g P(g|x)", "bayes_rule_is_best", Output.LABELS)
def class_is_largest_posterior(trial: Trial) -> None:
    """The predicted class is the one with the largest posterior."""
    points = trial.test_points
    posterior, predicted = trial.fitted.posterior(points), trial.fitted.choices(Output.LABELS, points)
    shortfall = posterior.max(axis=1) - posterior[np.arange(len(points)), predicted]
    wrong = np.flatnonzero(shortfall > 2 * trial.truth.tolerance(points, posterior).max(axis=1))
    if len(wrong):
        row, labels = wrong[0], trial.fitted.classes
        subject = f"predict at the point {points[row].tolist()}, where predict_proba gives {posterior[row].tolist()}"
        raise Violation(subject, repr(labels[predicted[row]]), repr(labels[posterior[row].argmax()]))
