"""All that the audit learns of a classifier before any law is run: its shape, its limits and its conventions."""

from dataclasses import dataclass, fields, replace
from functools import cached_property

from .causes import Diagnosis
from .conventions import Conventions, Options, Setting
from .dataset import Method
from .limits import labels_taken, with_class_limit, with_other_limits
from .subject import Output, Subject


@dataclass(frozen=True)
class Examination:
    subject: Subject
    method: Method
    options: Options
    diagnosis: Diagnosis

    @property
    def followed(self) -> Conventions:
        """The conventions that the classifier follows. A law that fails under these shows a fault."""
        return self.diagnosis.conventions

    @cached_property
    def demanded(self) -> Conventions:
        """Those that it is held to. What it has no means to show or to be told is left to the classifier."""
        options, followed, subject = self.options, self.followed, self.subject
        shows_divisor = Output.POSTERIORS in subject.outputs or (
            Output.SCORES in subject.outputs and self.method == "lda" and followed.scores == "standard"
        )
        return Conventions(
            options.divisor if options.divisor != "any" and shows_divisor else followed.divisor,
            options.scores,
            options.score_count,
            options.default_priors or ("shares" if subject.takes_priors else followed.default_priors),
            options.between or ("priors" if subject.takes_priors else followed.between),
            options.labels or ("0..G-1" if followed.labels == "1..G" else followed.labels),
        )

    @property
    def differences(self) -> list[str]:
        """The options in which the classifier departs from what is demanded."""
        names = [field.name for field in fields(Conventions)]
        return [name for name in names if getattr(self.followed, name) != getattr(self.demanded, name)]

    def demanding(self, option: str) -> Conventions:
        """The classifier's own conventions, but for one option."""
        return replace(self.followed, **{option: getattr(self.demanded, option)})

    def describe(self) -> list[str]:
        """What was audited, within which limits, and under which conventions that nobody asked for."""
        expected, followed = self.options.expected("any"), self.followed
        names = [field.name for field in fields(Conventions) if field.name not in self.differences]
        own = [name for name in names if getattr(followed, name) != getattr(expected, name)]
        return [*self.subject.describe(), *[str(Setting(name, followed.as_options()[name])) for name in own]]


def examine(subject: Subject, method: Method, options: Options) -> Examination:
    subject = with_class_limit(subject, method)
    labels = labels_taken(subject, method)
    if options.labels and (labels == "any" or (labels == "integers" and options.labels != "any")):
        labels = options.labels
    if labels == "signs":
        subject = replace(subject, two_classes_only=True)
    subject = with_other_limits(subject, method, labels)
    return Examination(subject, method, options, Diagnosis(subject, method, options.expected(labels)))
