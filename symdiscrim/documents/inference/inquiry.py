"""Tries one relation with undeclared names under every plausible reading.

One reading under which it holds is enough to prove it, with the guesses listed. To be called wrong it must fail under
all of them, and look like an identity that went wrong rather than like a condition.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import Any, NamedTuple

from ...budget import Budget, OutOfBudget
from ...notation import NotationError, Unsupported, read, read_context
from ...refute import Refuter, Screen
from ...terms import Context, Op, Term, symbols, unfold
from ...verdicts import Status, Verdict, decide
from ...verdicts.deciding import Decision
from ...verdicts.repairs import is_trivial
from ...verdicts.slips import Slips
from ..names.mentions import mentions
from ..names.page import CONSTANT, Line, Naming, Page
from ..names.plans import Plan, Planner
from ..names.questions import Question, Statement
from ..names.setting import BadDefinition, Setting, Stage
from ..names.vocabulary import Role

Screens = dict[tuple[str, ...], Screen]  # by the names that they give values

MAX_REPLANS = 5
MAX_EDITED_CHARACTERS = 12_000


class Premise(NamedTuple):
    """A relation above, which is no identity, and which later rows may follow from."""

    text: str
    line: Line
    link: int

    @property
    def is_special_case(self) -> bool:
        """Whether it only says that two names are equal, or that one is zero."""
        return all(side.name or not mentions(side.text) for side in self.line.sides[self.link : self.link + 2])


@dataclass(frozen=True)
class Trial:
    """A reading that was tried. `verdict` is None if a point of it makes the claim false."""

    stage: Stage
    setting: Setting
    verdict: Verdict | None
    premises: tuple[Premise, ...] = ()

    @property
    def holds(self) -> bool:
        return self.verdict is not None and self.verdict.status in (Status.PROVED, Status.TESTED)

    @property
    def namings(self) -> list[Naming]:
        """The definitions from the page that it rests on."""
        return [naming for naming in self.stage.namings if naming.line]

    @property
    def rows(self) -> list[tuple[Line | None, int]]:
        """The links of the page that it rests on."""
        return [(item.line, item.link) for item in self.namings] + [(item.line, item.link) for item in self.premises]

    @property
    def roles(self) -> set[Role]:
        """The parts that its free names play."""
        return {self.stage.vocabulary.role(key, shape) for key, shape in self.setting.shapes.items()}


class Inquiry:
    def __init__(
        self, page: Page, base: Context, line: Line, question: Question, timeout: float, lemmas: Sequence[Any] = ()
    ) -> None:
        self.page, self.base, self.line, self.question, self.lemmas = page, base, line, question, lemmas
        self.vocabulary = page.vocabulary
        self.budget = Budget(seconds=timeout)
        self.timeout = timeout
        self.brief = False  # spend no long search on it: it is most likely a condition, or one has been in vain
        self.trials: list[Trial] = []
        self.error: NotationError | None = None
        self._unread_name = ""
        self._excluded: set[Naming] = set()
        self._tried: set[tuple[str, tuple[str, ...]]] = set()

    @property
    def obstacle(self) -> NotationError:
        """Why no reading could be tried."""
        return self.error or Unsupported(f"the formula for {self._unread_name} cannot be read")

    def has_given_up_on(self, trial: Trial) -> bool:
        """Whether a definition of this reading did not fit a fuller one, which was therefore never tried."""
        return not self._excluded.isdisjoint(trial.namings)

    def planner(self, premises: Sequence[Premise] = (), figures: bool = False) -> Planner:
        planner = Planner(
            self.page, self.base, self.line, [*self.question.sides, *[item.text for item in premises]], figures
        )
        planner.excluded = self._excluded
        return planner

    def first(self, planner: Planner, rivals: bool = False, premises: Sequence[Premise] = ()) -> Trial | None:
        """The first of a planner's readings under which the claim holds."""
        for _ in range(MAX_REPLANS):
            try:
                trials = (
                    self.attempt(planner, plan, premises)
                    for plan in (planner.rivals() if rivals else planner.light_plans() if premises else planner.plans())
                )
                return next((trial for trial in trials if trial and trial.holds), None)
            except BadDefinition as bad:
                self._excluded.add(bad.naming)
                self._unread_name = self.page.probabilities.restore(bad.naming.head)
                if bad.naming.line is None:
                    break
        return None

    def attempt(
        self, planner: Planner, plan: Plan, premises: Sequence[Premise] = (), strongest: bool = False
    ) -> Trial | None:
        try:
            stage = Stage(planner, plan, self.question.text, [item.text for item in premises])
            setting = stage.settle()
            setting = stage.attempt(setting.shapes, strongest=True) if strongest else setting
            _require_variables(setting)
        except NotationError as error:
            self.error = self.error or error
            return None
        if (setting.text, setting.lines) in self._tried:
            return None
        self._tried.add((setting.text, setting.lines))
        statements = self.statements(setting)
        if not statements:
            self.error = self.error or Unsupported("no name is on both sides, so it is not clear what is meant to vary")
            return None
        self.trials.append(Trial(stage, setting, self._verdict(statements, setting, bool(premises)), tuple(premises)))
        return self.trials[-1]

    def statements(self, setting: Setting) -> list[Statement]:
        return [
            statement._replace(note="; ".join(filter(None, [*reading.notes, statement.note])))
            for reading in setting.readings
            if reading.term.is_statement
            for statement in self.question.statements(reading.term, reading.context)
        ]

    def _standing(self, statements: Iterable[Statement], screens: Screens) -> Iterator[Statement]:
        """Those that a few points do not refute."""
        for statement in statements:
            if not screens.setdefault(
                tuple(statement.context.declarations), Screen(statement.context, self.budget)
            ).rejects(statement.term):
                yield statement

    def _verdict(self, statements: list[Statement], setting: Setting, derived: bool) -> Verdict | None:
        """Points that satisfy a premise are few and special, so a derived row counts only if it is proved."""
        for statement in self._standing(statements, {}):
            if (derived or self.brief) and not self._is_proved(statement):
                return Verdict(Status.UNDECIDED, "it was not shown to hold")
            verdict = self.decided(statement, setting)
            self.brief |= verdict.status is Status.UNDECIDED
            if verdict.status is not Status.REFUTED:
                return verdict
        return None

    def _is_proved(self, statement: Statement) -> bool:
        verdict = Decision(statement.term, statement.context, self.budget, guessed=True).brief_verdict()
        return verdict is not None and verdict.status is Status.PROVED

    def decided(self, statement: Statement, setting: Setting) -> Verdict:
        verdict = decide(statement.term, statement.context, self.timeout, setting.text, self.lemmas, guessed=True)
        guesses = tuple(map(self.page.probabilities.restore, setting.lines))
        return replace(verdict, guesses=guesses, notes=(*verdict.notes, *filter(None, [statement.note])))

    def near_miss(self, trial: Trial, scales: bool = True, balanced: bool = False) -> str | None:
        """The claim with one of the usual slips undone, if that makes it hold at every point tried.

        Sizes and the order of factors are changed only in a `balanced` claim, and signs and factors only with `scales`.
        """
        setting, screens, spent = trial.setting, Screens(), 0
        context = setting.readings[0].context
        try:
            slips = Slips(setting.text, context)
            edits = [slips.powers()] + [slips.relations()] * (self.question.sign not in ("=", "\\iff"))
            if (
                self.question.sign == "="
                or self.question.sign in ("\\iff", "\\implies")
                or self.question.sign.startswith("\\propto")
            ):
                edits = [slips.signs(), slips.constants(), slips.lost_minus_signs()] * scales + edits
                edits += [slips.cross_terms(), slips.transposes(), slips.moved_transposes()]
                edits += [_with_sums(slips, setting.readings[0].term), _other_freedoms(slips)]
                edits += [slips.weights(), slips.orders(), _other_divisors(slips)] * balanced
            # Where equations are assumed, or are the sides of an arrow, points drawn at random show nothing.
            of_equations = any(side.op is Op.EQ for side in setting.readings[0].term.args)
            test = self._is_proved if trial.premises or of_equations else self.survives
            for text in dict.fromkeys(chain(*edits)):
                spent += len(text)
                if spent > MAX_EDITED_CHARACTERS:
                    break
                if self._holds_as(text, context, screens, test):
                    return text
        except (NotationError, OutOfBudget):
            pass  # Without a near miss the claim is merely undecided.
        return None

    def _holds_as(self, text: str, context: Context, screens: Screens, test: Callable[[Statement], bool]) -> bool:
        try:
            term = read(text, context, index_letters=self.vocabulary.indices).term
        except NotationError:
            return False
        if not term.is_statement or (is_trivial(term) and len(list(term.walk())) < 12):
            return False
        return any(map(test, self._standing(self.question.statements(term, context), screens)))

    def holds_with(self, trial: Trial, declarations: Sequence[str]) -> bool:
        """Whether the claim survives when some of a trial's declarations are replaced by these."""
        new = {line.partition(":")[0]: line for line in declarations}
        context = read_context([new.get(line.partition(":")[0], line) for line in trial.setting.lines], self.base)
        return self._holds_as(trial.setting.text, context, {}, self.survives)

    def survives(self, statement: Statement) -> bool:
        findings = Refuter(statement.term, statement.context, self.budget).quick()
        beyond_scalars = all(max(tried) > 1 for tried in findings.sizes.values())
        return findings.witness is not None and findings.counterexample is None and beyond_scalars


def _with_sums(slips: Slips, claim: Term) -> Iterator[str]:
    """A sum before the terms of one side that have a stranded index, or before one of them."""
    for index in sorted(item.data for item in claim.free_indices):
        terms = [
            item
            for item in slips.summands
            if re.search(rf"[_(,{{]{re.escape(index)}|{re.escape(index)}\}}", slips.at(item.span))
        ]
        whole_sides = [[item for item in terms if item.side == side] for side in (1, 0)]
        for chosen in filter(None, [*whole_sides, *[[item] for item in terms]]):
            yield slips.edited(*[((item.span[0], item.span[0]), rf"\sum_{{{index}}} ") for item in chosen])


def _other_divisors(slips: Slips) -> Iterator[str]:
    """One count for another, such as the number of cases for that of classes."""
    counts = [factor for factor in slips.factors if slips.at(factor.span) in slips.counts]
    others = [*slips.counts, *[label for label in slips.context.definitions if label in ("n", "N")]]
    return (slips.edited((factor.span, other)) for factor in counts for other in others)


def _other_freedoms(slips: Slips) -> Iterator[str]:
    """One number of degrees of freedom for another, such as n - 1 for n - G."""
    for summand in slips.summands if slips.counts else []:
        if summand.sign and summand.sign.text == "-" and slips.at(summand.span) in ("1", "2"):
            yield from (slips.edited((summand.span, other)) for other in ("1", "2", *slips.counts))


def _require_variables(setting: Setting) -> None:
    """A function whose dependence on its variable is not written out would be read as a constant."""
    reading, calls = setting.readings[0], dict[tuple[str, Term], Term]()
    for item in reading.term.walk():
        if item.op is Op.NAMED and item.data.endswith(")") and item.args[-1].op is not Op.INDEX:
            other = calls.setdefault((item.data, item.args[0]), item)
            if other.args[-1] is not item.args[-1] and item.args[0].has(Op.SYMBOL):
                raise Unsupported("the page does not show how this function depends on its argument")
        if item.op is Op.DERIVATIVE:
            names = {symbol.data for symbol in symbols(unfold(item.args[0]))}
            hidden = setting.opaque and not all(
                key.stem == CONSTANT or not re.match(r"\\text|[fghJLQ]", key.stem) for key in setting.shapes
            )
            if item.args[1].data not in names or hidden:
                raise Unsupported("the function that is differentiated is not defined on the page")
