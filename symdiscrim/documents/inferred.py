"""The outcome of a relation whose names are not all declared. A guess never refutes."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ..notation import IllShaped, Name
from ..terms import Context, symbols
from ..verdicts import Status, Verdict, invalid, with_repairs
from ..verdicts.verdict import Remedies
from . import cues
from .declared import has_derivative, sets_derivative_to_zero
from .inquiry import Inquiry, Premise, Trial, is_symmetric_condition
from .mentions import mentions, tidy
from .outcomes import ROUNDED, Clash, Outcome, Passed
from .page import Line, Naming, Page
from .plans import Plan
from .questions import Mode, Question
from .results import Place
from .rounding import is_rounded
from .setting import BadDefinition
from .shapes import mended
from .standards import Standards
from .vocabulary import Role

_RECENT = 14  # chains over which a condition stays in force
_SPECIAL = 4  # and a special case, such as μ_1 = μ_2
_EQUATIONS = ("=", "\\iff")


@dataclass
class Inferred:
    """One link under inquiry. `leads` says that an arrow starts from it, and `bare` that it is a claim on its own."""

    page: Page
    standards: Standards
    base: Context
    line: Line
    link: int
    question: Question
    premises: Sequence[Premise]
    timeout: float
    lemmas: Sequence[Any] = ()
    leads: bool = False
    bare: bool = False

    def __post_init__(self) -> None:
        self.inquiry = Inquiry(self.page, self.base, self.line, self.question, self.timeout, self.lemmas)
        self.place = self.page.place(self.line, self.link)
        self.restore = self.page.probabilities.restore

    def _cited(self, line: Line, link: int = 0) -> str:
        return self.page.place(line, link).cited(self.place)

    def _undecided(self, message: str, trial: Trial | None = None) -> Verdict:
        guesses = tuple(map(self.restore, trial.setting.lines)) if trial else ()
        return Verdict(Status.UNDECIDED, message, self.question.text, guesses=guesses)

    def _accepted(self, trial: Trial) -> Verdict:
        assert trial.verdict
        given = " and ".join(dict.fromkeys(self._cited(item.line, item.link) for item in trial.premises))
        return replace(trial.verdict, notes=(*trial.verdict.notes, f"given {given}")) if given else trial.verdict

    @property
    def _in_chain(self) -> bool:
        """Whether it is a step of a calculation. A last link such as `= 0` is not."""
        chain, sides = self.line.chain, self.line.sides
        ends_in_number = self.link == len(chain.signs) - 1 and re.fullmatch(r"(\\mathbf\{)?[01]\}?", sides[-1].text)
        equations = all(chain.sign(link) in ("=", ":=") for link in range(len(chain.signs)))
        return (
            (len(chain.signs) > 1 or chain.continued)
            and not ends_in_number
            and (equations or self.question.sign == "=")
        )

    @property
    def _looks_imposed(self) -> bool:
        sides = self.line.sides[self.link : self.link + 2]
        if self.bare or (self._in_chain and not all(side.name for side in sides)):
            return False
        plain = all(side.name or not mentions(side.text) for side in sides) or any(
            not mentions(side.text) for side in sides
        )
        return (
            self.leads
            or plain
            or self.question.sign not in _EQUATIONS
            or bool(cues.CONDITION.search(self.line.sentence))
        )

    def _relevant(self, recent: bool) -> list[Premise]:
        """The conditions above that share names with the claim, nearest first."""
        planner = self.inquiry.planner()
        own = set(planner.reach(self.question.sides, planner.grown(Plan())))
        found = []
        for premise in reversed(self.premises[-30:]):
            is_recent = (
                premise.line.section == self.line.section and self.line.position - premise.line.position <= _RECENT
            )
            names = set(planner.names(premise.text))
            if premise.is_special_case and (self.line.position - premise.line.position > _SPECIAL or not is_recent):
                continue
            if is_recent == recent and premise.text != self.question.text and (len(names & own) > 1 or names <= own):
                found += [premise] if names else []
        return found[:3]

    def _derived(self, recent: bool = True) -> Trial | None:
        premises = self._relevant(recent)
        for chosen in [[premise] for premise in premises] + [premises] * (len(premises) > 1):
            if trial := self.inquiry.first(self.inquiry.planner(chosen), premises=chosen):
                return trial
        return None

    def definition(self) -> Outcome:
        """`name = formula` for a name that has no formula yet. It may be the last row of a derivation."""
        premises = self._relevant(recent=True)[:1]
        name = self.inquiry.planner().names(self.question.sides[0])[:1]
        if premises and set(name) <= set(self.inquiry.planner().names(premises[0].text)):
            trial = self.inquiry.first(self.inquiry.planner(premises), premises=premises)
            if trial and trial.verdict and trial.verdict.status is Status.PROVED:
                return self._accepted(trial)
        return Passed("definition")

    def claim(self, renames: Naming | None = None) -> Outcome:
        """`renames` is this link as a definition, if it gives a second formula for a name."""
        inquiry, planner = self.inquiry, self.inquiry.planner()
        if trial := inquiry.first(planner):
            return Passed("condition") if self._is_convention(trial) else self._accepted(trial)
        if worked := self.with_figures():
            return worked
        own = list(inquiry.trials)
        if not own:
            unread = self._unread()
            defines = renames or (self._may_define() and not isinstance(inquiry.obstacle, IllShaped))
            return Passed("definition") if defines and isinstance(unread, Passed) else unread
        imposed = self._looks_imposed and not renames
        follows = not imposed or self.line.chain.arrow or self._goes_on() or self._is_rearrangement()
        trial = (self._derived() if follows else None) or (None if imposed else inquiry.first(planner, rivals=True))
        if (
            trial
            and any(item.is_special_case for item in trial.premises)
            and not own[0].verdict
            and inquiry.near_miss(own[0])
        ):
            return self._undecided(f"it holds only in the special case of {self._lines_of(trial)}", trial)
        if trial:
            return self._accepted(trial)
        if all(trial.verdict for trial in own):
            return Passed("condition") if imposed else own[0].verdict or Passed("condition")
        failed = [trial for trial in own if trial.verdict is None]
        shown = next((trial for trial in failed if inquiry.is_balanced(trial)), failed[0])
        if renames:
            return self._second_formula(renames, shown)
        if imposed and not (inquiry.is_balanced(shown) and inquiry.is_familiar(shown) and self.question.sign == "="):
            return self._wrong_row() or self._no_alarm(shown, imposed)
        return self._failure(shown, failed, imposed)

    def _is_convention(self, trial: Trial) -> bool:
        """Whether the relation is one of those that a reading takes for granted, such as priors adding up to 1."""
        vocabulary, setting = self.page.vocabulary, trial.setting
        granted = setting.plan.assumptions or len(trial.namings) < len(trial.stage.namings) or trial.stage.by_class
        roles = {vocabulary.role(key, shape) for key, shape in setting.shapes.items()}
        short = all(len(mentions(side)) < 4 for side in self.question.sides)
        of_its_kind = (
            len(setting.lines) == 1
            and (self.question.sign != "=" or "orthogonal" in setting.lines[0])
            and len(mentions(self.question.text)) < 3
        )
        return (
            not trial.namings
            and not self.bare
            and (of_its_kind or (bool(granted) and short and roles <= {Role.PRIOR, Role.COUNT}))
        )

    def _is_rearrangement(self) -> bool:
        sides = self.line.sides[self.link : self.link + 2]
        return self.question.sign == "=" and all(len(mentions(side.text)) > 1 for side in sides)

    def _goes_on(self) -> bool:
        """Whether a display follows straight on from a condition, as the rows of a derivation do."""
        last = self.premises[-1].line if self.premises else None
        return bool(last and self.line.passage.is_display and self.line.position - last.position <= 6)

    def _unread(self) -> Outcome:
        error = self.inquiry.obstacle
        if isinstance(error, IllShaped) and not cues.DENIED.search(self.line.prose):
            planner = self.inquiry.planner()
            needs_proof = not self._looks_imposed or self._is_rearrangement()
            repair = mended(planner, self.question.text, self._mended_trial, self.bare) if needs_proof else None
            if repair:
                return self._ill_shaped(error, repair)
            if self.bare:
                return self._undecided(f"no usual shapes fit ({error.message}); declare the names with let lines")
        if self._looks_imposed:
            return Passed("condition")
        return Passed("unsupported", self.restore(error.message))

    def _mended_trial(self, text: str) -> Trial | None:
        sides = tuple(text.split(f" {self.question.sign} "))
        inquiry = Inquiry(self.page, self.base, self.line, replace(self.question, sides=sides), self.timeout)
        return inquiry.first(inquiry.planner()) if len(sides) == 2 else None

    def _ill_shaped(self, error: IllShaped, repair: str) -> Verdict:
        trial = self._mended_trial(repair)
        assert trial and trial.verdict
        verdict = replace(invalid(error, error.source), guesses=trial.verdict.guesses)
        if trial.verdict.status is Status.PROVED:
            return replace(verdict, remedies=partial(Remedies, (self.restore(repair),)))
        return replace(verdict, notes=(f"it would hold as {self.restore(repair)}",))

    def with_figures(self) -> Outcome | None:
        """The outcome of a worked example, whose names the page has given values."""
        sides = self.line.sides[self.link : self.link + 2]
        if self.question.sign not in ("=", "\\approx") or not any(side.is_figure for side in sides):
            return None
        planner = self.inquiry.planner(figures=True)
        plan = planner.grown(Plan())
        if not any(naming.is_figure for naming in plan.namings.values()):
            return None
        before = len(self.inquiry.trials)
        try:
            trial = self.inquiry.attempt(planner, plan)
        except BadDefinition:
            return None
        if trial and trial.holds:
            return self._accepted(trial)
        del self.inquiry.trials[before:]
        statement = trial and self.inquiry.statements(trial.setting)[0]
        if not trial or not statement or trial.verdict or symbols(statement.term):
            return None
        if is_rounded(statement.term, statement.context, self.timeout):
            return ROUNDED
        if rival := self.inquiry.first(planner, rivals=True):
            return self._accepted(rival)
        if self._looks_imposed and re.fullmatch(r"[01]", sides[1].text):
            return Passed("condition")
        sides_shown = self.inquiry.decided(statement, trial.setting).sides
        value = f": with them, the left side is {_in_line(sides_shown[0][1])}" if sides_shown else ""
        verdict = self._undecided(f"it disagrees with the values and formulas of {self._lines_of(trial)}{value}", trial)
        nearby = all(
            naming.line and naming.line.section == self.line.section for naming in trial.namings if naming.is_figure
        )
        quiet = not nearby or cues.VARIANT.search(self.line.prose) or self._is_excused(trial)
        return verdict if quiet else Clash(verdict, self._places_of(trial))

    def _places_of(self, trial: Trial) -> tuple[Place, ...]:
        namings = [(naming.line, naming.link) for naming in trial.namings if naming.line]
        rows = sorted([*namings, *[(item.line, item.link) for item in trial.premises]], key=lambda row: row[0].position)
        return tuple(dict.fromkeys(self.page.place(line, link) for line, link in rows))

    def _lines_of(self, trial: Trial) -> str:
        return " and ".join(dict.fromkeys(place.cited(self.place) for place in self._places_of(trial)))

    def _is_excused(self, trial: Trial) -> bool:
        """Whether no alarm may be raised: the prose disowns the formula, or the fault has been found elsewhere."""
        faulted = any(naming in self.standards.faulted for naming in trial.namings)
        return faulted or self.line.chain.doubtful or bool(cues.DENIED.search(self.line.prose))

    def _second_formula(self, naming: Naming, trial: Trial) -> Outcome:
        """Two formulas for one name disagree. The second may be a slip, or the first, or it may be a new definition."""
        inquiry = self.inquiry
        left, right = inquiry.sides(trial)
        earlier = trial.setting.plan.namings.get(naming.name)
        if not earlier or not earlier.line or not (left <= right or right <= left) or naming.is_figure:
            return Passed("definition")
        new_meaning = Passed("definition", f"it replaces the formula of {self._cited(earlier.line, earlier.link)}")
        if cues.VARIANT.search(self.line.prose) or (left != right and cues.SPECIAL_CASE.search(self.line.sentence)):
            return new_meaning
        if naming.head.endswith(")"):
            shared = replace(
                self.question, mode=Mode.CONSTANT, variable=next(iter(mentions(naming.head)[0].name.sub), "k")
            )
            reading = trial.setting.readings[0]
            if any(map(inquiry.survives, shared.statements(reading.term, reading.context))):
                return new_meaning
        where = self._cited(earlier.line, earlier.link)
        message = f"this formula for {self.restore(naming.head)} disagrees with that of {where}, which was taken as its definition"
        verdict = self._undecided(message, trial)
        quiet = left != right or self._is_excused(trial) or naming in self.standards.faulted
        return verdict if quiet else Clash(verdict, self._places_of(trial))

    def _wrong_row(self) -> Outcome | None:
        """A row that does not follow from the one above, but would with one slip undone."""
        last = self.premises[-1] if self.premises else None
        trial = next((trial for trial in self.inquiry.trials if trial.premises == (last,) and not trial.verdict), None)
        if not last or not trial or self.link or self._is_excused(trial) or last.line in self.standards.warnings:
            return None
        adjacent = self.line.position - last.line.position <= 3 and all(
            len(mentions(side)) for side in self.question.sides[:1]
        )
        has_multiplier = Name("\\lambda") in trial.setting.shapes
        repair = (
            self.inquiry.near_miss(trial, scales=not has_multiplier)
            if adjacent and len(mentions(self.question.text)) > 3
            else None
        )
        if repair is None:
            return None
        message = f"it does not follow from {self._lines_of(trial)}; this would: {self.restore(repair)}"
        return Clash(self._undecided(message, trial), self._places_of(trial))

    def _failure(self, shown: Trial, failed: list[Trial], imposed: bool) -> Outcome:
        inquiry, question = self.inquiry, self.question
        balanced = inquiry.is_balanced(shown)
        statement = shown.setting.readings[0].term
        is_step = (
            self._in_chain
            or self.bare
            or (has_derivative(question.sides[0]) and not sets_derivative_to_zero(question.sides))
        )
        if imposed and is_symmetric_condition(statement):
            return self._wrong_row() or Passed("condition")
        strongest = inquiry.attempt(failed[-1].stage.planner, failed[-1].setting.plan, strongest=True)
        if strongest and strongest.holds:
            changed = [line[4:] for line in strongest.setting.lines if line not in failed[-1].setting.lines]
            return (
                Passed("condition") if imposed else self._undecided(_holds_if(changed, failed[-1], inquiry), failed[-1])
            )
        near = (
            (trial, inquiry.near_miss(trial)) for trial in ([shown] if shown is failed[-1] else [shown, failed[-1]])
        )
        shown, repair = next(((trial, text) for trial, text in near if text), (shown, None))
        plain = balanced and inquiry.is_familiar(shown) and not cues.UNIT_LENGTH.search(self.line.prose)
        evident = plain and question.sign == "=" and (is_step or (not imposed and self._looks_expanded(shown)))
        if question.mode is not Mode.PLAIN and shown.setting.opaque:
            return self._no_alarm(shown, imposed)
        if not repair and not imposed and (lost := self._lost_priors(failed)):
            return lost
        if not repair and not self.bare and question.sign == "=" and inquiry.drops_shared_terms(shown):
            return self._undecided(
                "it holds only up to terms that are the same for every class; if that is meant, write + \\text{const}",
                shown,
            )
        if not (repair or evident or (self.bare and balanced)) or self._is_excused(shown):
            return self._wrong_row() or self._no_alarm(shown, imposed)
        if distant := self._derived(recent=False):
            return self._undecided(
                f"it holds if {self._lines_of(replace(distant, stage=shown.stage))} still applies, and not otherwise",
                shown,
            )
        loose = [
            naming
            for naming in shown.namings
            if naming.line and naming.line.chain.sign(naming.link) not in (":=", "=:")
        ]
        if loose or shown.setting.opaque or shown.setting.shaky:
            return self._clash(shown, repair)
        return self._refuted(shown)

    def _lost_priors(self, failed: list[Trial]) -> Outcome | None:
        """A step whose sides differ by nothing but the logarithms of the priors."""
        trial = next((trial for trial in failed if self.inquiry.differs_by_priors(trial)), None)
        if (
            not trial
            or self.question.sign != "="
            or self._is_excused(trial)
            or self.standards.takes_priors_as_equal(self.line)
        ):
            return None
        message = "the priors are on one side only; it holds only if they are equal"
        return Clash(self._undecided(message, trial), self._places_of(trial))

    def _looks_expanded(self, trial: Trial) -> bool:
        """Whether an equation on its own rewrites one side, rather than pinning down a direction or a point."""
        roles = {self.page.vocabulary.role(key, shape) for key, shape in trial.setting.shapes.items()}
        solvable = roles & {Role.DIRECTION} or self._goes_on() or is_symmetric_condition(trial.setting.readings[0].term)
        return not solvable or self.inquiry.shares_terms(trial)

    def _clash(self, trial: Trial, repair: str | None) -> Outcome:
        others = self._lines_of(trial)
        message = f"it disagrees with the definitions of {others}" if others else "it is false as it was read"
        remedy = f"; this would agree: {self.restore(repair)}" if repair else ""
        return Clash(self._undecided(message + remedy, trial), self._places_of(trial))

    def _refuted(self, trial: Trial) -> Outcome:
        """The counterexample is drawn under the strongest kinds, so that no weaker guess is to blame for it."""
        setting = trial.stage.attempt(trial.setting.shapes, strongest=True)
        verdicts = [self.inquiry.decided(statement, setting) for statement in self.inquiry.statements(setting)]
        if not verdicts or any(verdict.status is not Status.REFUTED for verdict in verdicts):
            return self._unexplained(trial)
        verdict = verdicts[0]
        if self.question.mode is Mode.PLAIN:
            typed = self.line.chain.link(self.link)
            verdict = replace(verdict, claim=typed if tidy(typed) == tidy(setting.text) else setting.text)
            verdict = with_repairs(verdict, setting.context, self.timeout)
        return verdict

    def _may_define(self) -> bool:
        """Whether one side is just a name with no formula, as in E[X] = μ or in the update S = S + λ I."""
        sides, planner = self.line.sides[self.link : self.link + 2], self.inquiry.planner()
        names = [self.page.vocabulary.exact(side.name.name) for side in sides if side.name]
        updates = sides[0].name and names[0] in planner.names(sides[1].text)
        return (
            len(names) == 1
            and not self.bare
            and all(mentions(side.text) for side in sides)
            and bool(updates or not (planner.candidates(names[0]) or planner.is_declared(names[0])))
        )

    def _no_alarm(self, trial: Trial, imposed: bool) -> Outcome:
        if self.question.sign == "=" and self._may_define():
            return Passed("definition")
        return Passed("condition") if imposed else self._unexplained(trial)

    def _unexplained(self, trial: Trial) -> Verdict:
        for naming in trial.namings:
            if naming.line and naming in self.standards.faulted:
                where = self._cited(naming.line, naming.link)
                return self._undecided(f"it disagrees with {where}, which departs from the standard formula", trial)
        left, right = self.inquiry.sides(trial)
        names = ", ".join(sorted(self.restore(name) for name in left ^ right))
        which = f"; the page may have fixed {names}" if names else ""
        typed = self.line.chain.link(self.link)
        return self._undecided(
            f"it does not hold for free values of its names{which}. If it is a condition, add: given {typed}", trial
        )


def _holds_if(changed: list[str], trial: Trial, inquiry: Inquiry) -> str:
    """What must be declared: the weakest kinds among those tried under which the claim holds."""
    words = {"spd": "positive definite"}
    lines = [line for line in changed if ": positive" not in line] or changed
    weaker = [line.replace(": spd", ": symmetric") for line in lines]
    if weaker != lines and inquiry.holds_with(trial, weaker):
        lines = weaker
    said = []
    for line in lines:
        name, _, kind = line.partition(": ")
        kind = re.split(r"[( ]", kind)[0]
        said.append(f"{name} is {words.get(kind, kind)}")
    return f"holds if {' and '.join(said)}; if so, add: " + "; ".join(f"let {line}" for line in lines)


def _in_line(value: int | str | list[list[str]]) -> str:
    return "; ".join(" ".join(row) for row in value).join("[]") if isinstance(value, list) else str(value)
