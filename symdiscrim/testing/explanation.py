"""Give each broken law its likely cause. Laws that one fault breaks get the same words, and so are reported as one."""

import warnings
from contextlib import suppress
from dataclasses import replace

import numpy as np

from .causes import Diagnosis
from .causes.diagnosis import BATCH
from .conventions import Setting
from .examination import Examination
from .fitted import Fitted
from .geometry import Hardship
from .laws import Law, conduct, invariance, posteriors, scores
from .trial import Trial
from .violations import Crash, NotApplicable, UnknownLabel, Violation

# An earlier hardship often brings later ones with it, so the first is the likeliest cause.
_AT_EXTREMES = {
    Hardship.COLLINEAR: "a direction of small variance is dropped or damped",
    Hardship.FAR_CLASS: "large scores cancel, or a weak discriminant is dropped beside a strong one",
    Hardship.OFFSET: "digits cancel, as when the data is not centred before products are formed",
    Hardship.UNITS: "a threshold or ridge depends on the units, or squares leave the range of floats",
    Hardship.FAR_POINTS: "exponentials overflow or underflow, or large squared distances cancel",
    Hardship.SINGLETON: "a covariance is computed for each class, which one row does not have",
    Hardship.RARE_CLASS: "small priors are clipped, or lost in a sum",
    Hardship.TIES: "the eigenvalues are taken to be distinct and above zero",
}
# A wrong model alone breaks none of these laws, so each has a cause of its own.
_OWN_CAUSES = {
    conduct.refuses_negative_priors: "the priors are not validated",
    conduct.accepts_smallest_shapes: "an axis of length 1 is dropped, as np.cov and squeeze do",
    conduct.refit_forgets: "fit adds to what an earlier fit left behind",
    conduct.inputs_unchanged: "an argument is changed in place, where a copy was meant",
    invariance.integer_input: "an array takes the integer type of the data, so that what is stored in it is truncated",
}
# The causes of these laws' failures, where the model itself is right.
_OTHERWISE = {
    conduct.points_are_independent: BATCH,
    posteriors.log_posteriors_agree: "the posteriors or their logarithms are clipped, or not normalised",
    scores.explained_shares: "the shares are not the eigenvalues over their sum",
}
_DIVISORS = {
    "lda": {"unbiased": "n - G", "n": "n", "n - 1": "n - 1"},
    "qda": {"unbiased": "n_g - 1", "n": "n_g", "n - 1": "n_g - 1"},
}
_WEIGHTS = {"priors": "by the priors", "sizes": "by their sizes, whatever the priors", "equal": "equally"}


def _averages_no_rows(trial: Trial) -> bool:
    with warnings.catch_warnings(record=True) as caught, suppress(Violation, NotApplicable):
        warnings.simplefilter("always")
        Fitted(trial.subject, trial.data)
    return any("empty slice" in str(warning.message) for warning in caught)


def _on_own_data(trial: Trial) -> Diagnosis:
    return Diagnosis(trial.subject, trial.truth.method, trial.truth.conventions, trial.data)


class Explainer:
    """Explains the failures of one audit, in the order of the laws."""

    def __init__(self, examination: Examination) -> None:
        self._examination = examination
        # The cause of the first failure that the fixed table does not show. Later ones are put down to it.
        self._unseen: str | None = None

    def _seen(self, law: Law) -> str | None:
        """What the fixed table shows to be wrong with the law's output, or else with any."""
        causes = self._examination.diagnosis.causes
        return causes.get(law.output or self._examination.subject.main_output) or next(iter(causes.values()), None)

    def _no_answer(self, violation: Violation, trial: Trial) -> str | None:
        if isinstance(violation, UnknownLabel):
            return "predict gives the position of a class, or a fixed code, instead of its label"
        if cause := self._examination.diagnosis.assumed_labels or _on_own_data(trial).assumed_labels:
            return cause
        if _averages_no_rows(trial):
            return "the mean of a class with no rows is taken, as when the labels are assumed to be 1..G or 0..G-1"
        return f"an exception at {violation.place}" if isinstance(violation, Crash) and violation.place else None

    def _wrong_model(self, law: Law, violation: Violation, trial: Trial) -> str | None:
        if cause := self._seen(law) or _OTHERWISE.get(law) or self._unseen:
            return cause
        if law is conduct.accepts_valid_data or isinstance(violation, Crash | UnknownLabel):
            self._unseen = self._no_answer(violation, trial)
        else:
            self._unseen = next(iter(_on_own_data(trial).causes.values()), None)
        return self._unseen

    def fault(self, law: Law, violation: Violation, trial: Trial, hardships: frozenset[Hardship]) -> str | None:
        """`trial` is the one that broke the law, and `hardships` are those that survived its shrinking."""
        if law is posteriors.log_posteriors_in_tails and violation.tolerance is not None:
            logs = np.asarray(violation.actual)
            underflowed = np.isinf(logs) | np.isin(logs.round(1), (-708.4, -744.4))
            if underflowed.any() or not (hardships or self._seen(law)):
                return "behaves as if taking the logarithm of a posterior that is already rounded"
        if law in _OWN_CAUSES and (law.extreme or not hardships):
            return _OWN_CAUSES[law]
        if hardships:
            return next(text for hardship, text in _AT_EXTREMES.items() if hardship in hardships)
        if law is scores.score_count and isinstance(violation.actual, int) and isinstance(violation.expected, int):
            if violation.actual > violation.expected:
                return "directions whose eigenvalue is zero are kept: there are only min(G - 1, p) discriminants"
            return self._seen(law) or self._unseen or "fewer than min(G - 1, p) discriminants are kept"
        return self._wrong_model(law, violation, trial)

    def convention(self, option: str) -> tuple[str, Setting | None]:
        """What the classifier does in place of what is demanded, and if that is no fault, the option that allows it."""
        examination = self._examination
        followed, value = examination.followed, examination.followed.as_options()[option]
        setting = Setting(option, value)
        remedy = f"if that is meant, pass {setting} ({setting.flag})"
        if option == "labels" and value == "1..G":
            # Nothing stops other labels from going in, and wrong answers from coming out.
            diagnosis = Diagnosis(examination.subject, examination.method, replace(followed, labels="0..G-1"))
            return f"{diagnosis.assumed_labels or 'the labels are assumed to be 1..G'}; {remedy}", None
        habits = {
            "divisor": f"dividing by {_DIVISORS[examination.method][followed.divisor]}",
            "scores": ", and ".join(examination.diagnosis.score_departures),
            "score_count": f"keeping {examination.diagnosis.kept_directions}",
            "default_priors": f"the priors were {'equal' if value == 'equal' else 'the class shares'} by default",
            "between": f"B weighted the classes {_WEIGHTS[followed.between]}",
            "labels": f"the labels had to be {value}",
        }
        return f"behaves as if {habits[option]}; {remedy}", setting
