"""What a classifier computes on a table: the conventions that it follows, and what is wrong with each output."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, replace
from functools import cached_property
from itertools import permutations, product
from typing import get_args

import numpy as np

from ..construct import mapped
from ..conventions import Between, Conventions, DefaultPriors, Divisor, Labels
from ..dataset import Dataset, Method
from ..fitted import Fitted
from ..probes import close_table, easy_table
from ..subject import Output, Subject
from ..trial import Trial
from ..violations import NotApplicable, Violation
from .evidence import Directions, Evidence, evidence_of
from .matching import Match, Matcher
from .mistakes import IN_ESTIMATES, IN_ORDER_OF_PRIORS, IN_RULE, IN_SCORES, Mistake
from .model import Model
from .scaling import departures

BATCH = "the answer at a point depends on the other points of the call, as when a sum or mean runs over the wrong axis"
_IN_BETWEEN = " in the between-class scatter matrix B"
_UNITS = (
    "the answers depend on the units: a fixed threshold or floor, or a term that grows with the units and swamps the "
    "rest, as det for log det does"
)
_NO_EVIDENCE = (Violation, NotApplicable, np.linalg.LinAlgError)


@dataclass(frozen=True)
class _Account:
    """Of one output. A `symptom` says what is wrong where no known mistake fits. With neither, it gave no answer."""

    match: Match | None = None
    symptom: str | None = None

    @property
    def mistake(self) -> Mistake | None:
        return self.match.mistake if self.match else None

    @property
    def cause(self) -> str | None:
        return f"behaves as if {self.mistake.text}" if self.mistake else self.symptom


class Diagnosis:
    """Of the fixed table, with priors and without; or of `data`. Where conventions tie, those `expected` win."""

    def __init__(self, subject: Subject, method: Method, expected: Conventions, data: Dataset | None = None) -> None:
        self.subject, self.method, self.expected = subject, method, expected
        self._is_fixed_table = data is None
        if data is None:
            data = close_table(2 if subject.two_classes_only or expected.labels == "signs" else 3)
        self._tables = [data]
        if self._is_fixed_table and subject.takes_priors:
            priors = np.array([0.25, 0.6, 0.15] if len(data.classes) == 3 else [0.85, 0.15])
            self._tables = [replace(data, priors=priors), data]

    @cached_property
    def _trials(self) -> list[Trial]:
        return [Trial.of(self.subject, table, self.method, self.expected) for table in self._tables]

    def _evidence(self, output: Output) -> list[Evidence]:
        found = []
        with suppress(NotApplicable):
            for trial in self._trials:
                with suppress(*_NO_EVIDENCE):
                    found.append(evidence_of(trial, output))
        return found

    def _distance(self, conventions: Conventions) -> int:
        return sum(mine != theirs for mine, theirs in zip(astuple(conventions), astuple(self.expected), strict=True))

    @cached_property
    def _rule_conventions(self) -> list[Conventions]:
        choices = product(get_args(Divisor), get_args(DefaultPriors))
        every = [replace(self.expected, divisor=divisor, default_priors=priors) for divisor, priors in choices]
        return sorted(every, key=self._distance)

    def _with_any_between(self, candidates: Sequence[Conventions]) -> list[Conventions]:
        every = [replace(item, between=between) for item, between in product(candidates, get_args(Between))]
        return sorted(every, key=self._distance)

    def is_right(self, output: Output) -> bool:
        """Under some conventions."""
        evidence = self._evidence(output)
        candidates = self._rule_conventions
        if output is Output.SCORES:
            candidates = self._with_any_between(candidates)
        return bool(evidence) and Matcher(evidence, candidates).right() is not None

    def _depends_on_batch(self, output: Output) -> bool:
        with suppress(*_NO_EVIDENCE):
            trial = self._trials[0]
            points, together = trial.data.points, trial.values(output)
            apart = np.vstack(
                [trial.fitted.values(output, part) for part in np.array_split(points, len(points) // 2 or 1)]
            )
            return apart.shape != together.shape or not np.allclose(apart, together)
        return False

    def _known_mistake(self, matcher: Matcher, output: Output) -> Match | None:
        if not self._is_fixed_table:
            return None  # a table that was not made for it cannot tell the mistakes apart
        own = IN_SCORES if output is Output.SCORES else IN_RULE
        return matcher.mistaken([*IN_ESTIMATES, *own, *IN_ORDER_OF_PRIORS]) or matcher.regularised()

    def _wrong(self, output: Output, matcher: Matcher) -> _Account:
        evidence, candidates = matcher.evidence, matcher.candidates
        if match := self._known_mistake(matcher, output):
            return _Account(match)
        # The fault may be met only where priors are given, or only where they are not.
        for sound, faulty in permutations(evidence, 2):
            if alone := Matcher([sound], candidates).right():
                account = self._wrong(output, Matcher([faulty], alone.conventions))
                if account.match and account.match.mistake:
                    return _Account(replace(account.match, mistake=account.match.mistake.confined_to(faulty.data)))
                return _Account(alone, account.symptom)
        with suppress(*_NO_EVIDENCE):
            return _Account(symptom=evidence[0].wrong_part(matcher.right_models))
        return _Account()

    def _account(self, output: Output, candidates: Sequence[Conventions], suspects: list[Mistake]) -> _Account:
        """`suspects` are the mistakes of other outputs: one fault is likelier than a fault and something else."""
        evidence = self._evidence(output)
        if not evidence:
            return _Account()
        matcher = Matcher(evidence, candidates)
        right = matcher.right()
        if self._depends_on_batch(output):
            return _Account(right, BATCH)
        shared = next(filter(None, map(matcher.made, suspects)), None)
        matches = [match for match in (shared, right) if match]
        if matches:
            return _Account(min(matches, key=lambda match: self._distance(match.conventions[0])))
        return self._wrong(output, matcher)

    @cached_property
    def _accounts(self) -> dict[Output, _Account]:
        """Each output in turn narrows the conventions that are left for the next."""
        accounts: dict[Output, _Account] = {}
        candidates: Sequence[Conventions] = self._rule_conventions
        for output in (Output.POSTERIORS, Output.LABELS, Output.DECISIONS, Output.SCORES):
            if output not in self.subject.outputs or (output is Output.SCORES and self.method == "qda"):
                continue
            if output is Output.SCORES:
                candidates = self._with_any_between(candidates)
            account = self._account(output, candidates, [item.mistake for item in accounts.values() if item.mistake])
            if account.match:
                candidates = account.match.conventions
            if account.symptom:
                # Two outputs that are wrong in no known way most likely share one fault.
                earlier = (item.symptom for item in accounts.values() if item.symptom)
                account = replace(account, symptom=next(earlier, account.symptom))
            accounts[output] = account
        return accounts

    @cached_property
    def _candidates(self) -> Sequence[Conventions]:
        matches = [account.match for account in self._accounts.values() if account.match]
        if matches:
            return matches[-1].conventions
        # Scores in wrong directions may still show their divisor, by their scale.
        return self._rule_conventions if list(self._accounts) == [Output.SCORES] else [self.expected]

    @cached_property
    def _directions(self) -> list[Directions]:
        return [item for item in self._evidence(Output.SCORES) if isinstance(item, Directions)]

    @cached_property
    def _score_departures(self) -> dict[Conventions, list[str]]:
        account = self._accounts.get(Output.SCORES)
        if account is None or account.symptom == BATCH:
            return {conventions: [] for conventions in self._candidates}
        mistake = account.mistake
        # A fault may bring an odd scale with it, so beside one, only a well-known scale or centre is a convention.
        is_sound = not any(item.cause for item in self._accounts.values())
        found = {}
        for conventions in self._candidates:
            texts: list[str] = []
            for item in self._directions:
                model = Model.right(item.data, self.method, conventions)
                texts = texts or departures(item, mistake.change(model) if mistake else model, is_sound)
            found[conventions] = texts
        return found

    @cached_property
    def _with_scaling(self) -> Conventions:
        """The first of the candidates under which the scores are standard, if there is one."""
        return next((item for item in self._candidates if not self._score_departures[item]), self._candidates[0])

    @property
    def score_departures(self) -> list[str]:
        """How the scores differ from the standard scale and centre."""
        return self._score_departures[self._with_scaling]

    @cached_property
    def kept_directions(self) -> str | None:
        """Which directions the classifier keeps, if it is one of the two usual alternatives to min(G - 1, p)."""
        if Output.SCORES not in self._accounts:
            return None
        # With four classes, one score is not one too few.
        data = self.expected.relabelled(easy_table(2 if self.subject.two_classes_only else 4))
        with suppress(*_NO_EVIDENCE):
            fitted = Fitted(self.subject, data)
            count = fitted.scores(data.X).shape[1]
            if count != fitted.most_scores and not (fitted.chosen_score_count or fitted.may_keep_every_direction):
                return {1: "only the first direction", data.X.shape[1]: "all p directions"}.get(count)
        return None

    @cached_property
    def conventions(self) -> Conventions:
        """Those that the classifier follows, or as far as a fault hides them, those expected."""
        found = self._candidates[0] if self.expected.scores == "any" else self._with_scaling
        if self.score_departures:
            found = replace(found, scores="any")
        return replace(found, score_count="any") if self.kept_directions else found

    def _is_right_with(self, output: Output, labels: Labels) -> bool:
        other = Diagnosis(self.subject, self.method, replace(self.expected, labels=labels), self._tables[-1])
        return other.is_right(output)

    @cached_property
    def assumed_labels(self) -> str | None:
        """The cause, if an output that is wrong as it is comes right once the classes are numbered."""
        numberings: tuple[Labels, ...] = ("0..G-1", "1..G")
        wrong = [output for output, account in self._accounts.items() if account.cause or not account.match]
        for output, labels in product(wrong, numberings):
            if self._is_right_with(output, labels) and not self._is_right_with(output, self.expected.labels):
                right = Model.right(self._tables[-1], self.method, self.expected)
                in_between = Output.SCORES in wrong and any(item.is_uncorrelated(right) for item in self._directions)
                return f"the labels are assumed to be {labels}" + (_IN_BETWEEN if in_between else "")
        return None

    @cached_property
    def assumed_units(self) -> str | None:
        """The cause, if an output that is wrong as it is comes right once each variable has variance 1."""
        data = self._tables[0]
        deviations = (data.X - data.class_means(data.X)[data.codes]).std(axis=0)
        standard = Diagnosis(self.subject, self.method, self.expected, mapped(data, lambda rows: rows / deviations))
        wrong = [output for output, account in self._accounts.items() if account.symptom not in (None, BATCH)]
        return _UNITS if wrong and not self._is_fixed_table and standard.is_right(wrong[0]) else None

    @cached_property
    def causes(self) -> dict[Output, str]:
        """What is wrong with each output that is."""
        found = {output: account.cause for output, account in self._accounts.items()}
        return {output: self.assumed_labels or self.assumed_units or cause for output, cause in found.items() if cause}
