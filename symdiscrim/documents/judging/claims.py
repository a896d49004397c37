"""The verdict on a relation whose names are not all declared."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from ...language import IllShaped, NotationError, declaration_line
from ...language.names import flatten
from ...language.tree import Node, Syntax, parts
from ...terms import ONE, Context, Kind, Op, Term, symbols, unfold
from ...verdicts import Status, Verdict
from ...verdicts.deciding import Decision
from ...verdicts.verdict import Remedies
from ..meaning.plans import Plan
from ..meaning.statements import Meaning, Sides
from ..page.conventions import Cue, pattern, says
from ..page.definitions import Definition
from ..page.lines import Line, Relation
from ..page.mentions import has_derivative
from ..page.page import Page
from ..page.roles import Role, is_constant, is_figures, is_zero
from . import excuses, form
from .attempts import Attempt, Attempts, budget_for_claim, instead, put_into, spent
from .near_misses import Change, NearMiss, near_miss, sides_of
from .outcomes import ROUNDED, Inferred, Outcome, Passed
from .premises import Premises
from .rounding import figures_in, is_rounded

ATTEMPT_STEPS = 60_000
MAX_PROOF_ATTEMPTS = 3
_NEXT_ROW = 8  # lines
MAX_SEARCHES = 4  # for a near miss

DOES_NOT_FOLLOW = "it does not follow from what the page says of its names"


@dataclass
class Setting:
    """What all the claims of a page share. `is_bare` says that the page is one claim, given on its own."""

    page: Page
    premises: Premises
    timeout: float
    is_bare: bool = False
    is_layout_known: bool = False  # a derivative by a matrix has been proved in the usual layout


class Claim:
    def __init__(self, setting: Setting, at: Relation, context: Context, lemmas: Sequence[Any] = ()) -> None:
        self.setting, self.page, self.at, self.lemmas = setting, setting.page, at, lemmas
        self.standing = self.page.standings[at]
        self.role = Role.CLAIM if setting.is_bare and self.standing.role is Role.UNCLEAR else self.standing.role
        self.budget = budget_for_claim(setting.timeout)
        self.repeated = self._repeated()
        self.attempts = Attempts(self.page, at, context, self.budget, self.repeated)
        self.obstacle = "its stated sizes do not fit together"
        self.failing: list[Attempt] = []
        self.open: list[Attempt] = []  # true at every point tried, but not proved

    def _repeated(self) -> list[Definition]:
        """The definitions that this relation only states again."""
        found = []
        for side, other in ((self.at.left, self.at.right), (self.at.right, self.at.left)) if self.at.at == 0 else ():
            mention = self.page.names.mention(side.tree)
            for definition, binding in self.page.definitions.above(mention, self.at) if mention else ():
                is_same = all(value.text == name for name, value in binding.items())
                if is_same and any(body.key == other.tree.key for body in definition.bodies):
                    found.append(definition)
        return found

    def outcome(self) -> Outcome:
        for attempt in self._attempts():
            if spent(self.budget) > ATTEMPT_STEPS:
                return self._unsettled("with all that the page says written out, it is too large to decide")
            if attempt.fails:
                self.failing.append(attempt)
            elif len(self.open) < MAX_PROOF_ATTEMPTS and (proved := self._proved(attempt)):
                return proved
        if self.repeated and not self.failing[1:]:
            return Passed("definition")
        if plain := [item for item in self.open if not (item.meaning.premises or item.solved)]:
            verdict = self._decision(plain[0], plain[0].meaning.statement).verdict()
            if verdict.status is not Status.REFUTED:
                return self._with_basis(verdict, plain[0])
            self.open.remove(plain[0])
            self.failing.append(plain[0])
        if any(excuses.holds(item.meaning.statement, item.meaning.context, item) for item in self.open[:2]):
            return self._unsettled("it may follow from the equations above it, but no proof was found")
        return self._failure() if self.failing else self._unreadable()

    def _attempts(self) -> Iterator[Attempt]:
        is_solution = self.role is Role.SOLUTION
        known = set()
        for attempt in self.attempts.each() if not is_solution else ():
            known |= attempt.names
            yield attempt
        if self.repeated or self.role is Role.HYPOTHESIS or (self.attempts.errors and not known and not is_solution):
            return
        for row, unknown in self._solved_rows() if self.standing.head else ():
            # Any value solves an identity, so the row must be false for some.
            if all(attempt.fails for attempt in self.attempts.each(restated=instead(Sides.of(row)), solved=row)):
                yield from self.attempts.each(restated=put_into(row, unknown), solved=row)
        if self.role is Role.REDEFINITION and not self.at.line.is_display:
            return
        for premises in self.setting.premises.options(self.at, known):
            yield from self.attempts.each(premises)

    def _solved_rows(self) -> Iterator[tuple[Relation, Node]]:
        head, count = self.standing.head, 0
        if head is None or head.arguments or head.core.span[0] >= self.at.sign.span[0]:
            return
        for row in self.setting.premises.above(self.at)[:4]:
            mentions = [item for side in (row.left, row.right) for item in self.page.names.mentions(side.tree)]
            mentions = [
                item for item in mentions if (item.name.letter, item.name.sub) == (head.name.letter, head.name.sub)
            ]
            if mentions and row.is_equation and not head.powers and count < 2:
                count += 1
                yield row, mentions[0].core

    def _decision(self, attempt: Attempt, statement: Term) -> Decision:
        return Decision(statement, attempt.meaning.context, self.budget, guessed=True, lemmas=self.lemmas)

    def _proved(self, attempt: Attempt) -> Outcome | None:
        meaning = attempt.meaning
        if meaning.reader.symbols.clash:
            return None
        stronger = [statement for statement in meaning.stronger if not attempt.screen.rejects(statement)]
        for statement in (*stronger[:1], meaning.statement):
            decision = self._decision(attempt, statement)
            verdict = decision.brief_verdict()
            if verdict is not None and verdict.status is Status.PROVED:
                self.setting.is_layout_known |= any(
                    item.op is Op.DERIVATIVE and ONE not in item.shape for item in statement.walk()
                )
                return self._with_basis(replace(verdict, statement=statement), attempt)
        if verdict is not None and verdict.status is Status.REFUTED:
            self.failing.append(attempt)
        elif verdict is None and decision.refuter.findings.witness:
            self.open.append(attempt)
        elif not (meaning.premises or attempt.solved):
            self.obstacle = verdict.message if verdict is not None else decision.refuter.findings.obstacle
        return None

    def _with_basis(self, verdict: Verdict, attempt: Attempt, **more: bool) -> Inferred:
        """The verdict, with all that it rests on."""
        meaning, place = attempt.meaning, self.page.place(self.at)
        notes = [meaning.note] if meaning.note else []
        if attempt.solved:
            notes.append(f"it was put into the equation of {self.page.place(attempt.solved).cited(place)}")
        notes += [f"given {self.page.place(row).cited(place)}" for row in meaning.premises]
        verdict = replace(
            verdict,
            claim=self.at.text,
            statement=verdict.statement or meaning.statement,
            context=meaning.context,
            guesses=_guesses(self.page, meaning),
            notes=(*verdict.notes, *dict.fromkeys(notes)),
        )
        is_identity = verdict.status in (Status.PROVED, Status.TESTED) and not (meaning.premises or attempt.solved)
        return Inferred(verdict, attempt.sources, _conventions(meaning), is_identity=is_identity, **more)

    def _unsettled(self, message: str = DOES_NOT_FOLLOW) -> Outcome:
        """A claim stays a claim. A relation with any other role is what it seemed to be."""
        if self.role in (Role.SOLUTION, Role.REDEFINITION) or self.repeated:
            return Passed("definition")
        is_condition = self.role is Role.HYPOTHESIS or (
            self.role is not Role.CLAIM and (message == DOES_NOT_FOLLOW or bool(self.open))
        )
        if is_condition or (self.setting.premises.repeats(self.at) and self.at.at == 0):
            return Passed("condition")
        return Inferred(Verdict(Status.UNDECIDED, message, self.at.text))

    def _unreadable(self) -> Outcome:
        if self.role in (Role.SOLUTION, Role.REDEFINITION) or not self.attempts.errors:
            return self._unsettled(self.obstacle)
        error = self.attempts.errors[0]
        if not isinstance(error, IllShaped):
            return Passed("unsupported", error.message)
        if repair := form.mended_relation(self.page, self.at, self.attempts):
            verdict = Verdict(Status.INVALID, f"it is ill-shaped: {form.in_words(error)}", self.at.text)
            return Inferred(self._with_repair(verdict, repair))
        return Passed("unsupported", "no shapes of its names were found that fit it")

    def _with_repair(self, verdict: Verdict, repair: str) -> Verdict:
        return replace(verdict, remedies=partial(Remedies, (self.page.as_typed(repair, self.at.line),)))

    def _failure(self) -> Outcome:
        """The relation is false as the page gives it. Is it a slip, or is something not understood?"""
        plain = [item for item in self.failing if not (item.meaning.premises or item.solved)]
        fullest = max(
            plain or self.failing, key=lambda item: (len(item.meaning.reader.used), item.meaning.reader.plan.by_class)
        )
        for attempt in self.failing:
            statement = attempt.meaning.statement
            if figures_in(statement) and is_rounded(statement, attempt.meaning.context, self.budget.seconds_left()):
                return ROUNDED
        is_bound = not self.at.is_equation and self.at.sign.text != r"\propto"
        is_renaming = (
            self.role is Role.REDEFINITION and not self.at.line.is_display
        )  # another formula, by the same name
        if (
            self.role is Role.HYPOTHESIS
            or is_renaming
            or self._is_another_case()
            or (is_bound and not self.setting.is_bare)
        ):
            return self._unsettled()
        if (
            (is_constant(self.at.right.tree) or is_figures(self.at.right.tree))
            and len(list(self.page.names.mentions(self.at.left.tree))) <= 2
            and not (self.setting.is_bare or self.at.line.marked or has_derivative(self.at.left.tree))
            and symbols(fullest.meaning.statement)
            and not (fullest.meaning.reader.used and self.at.at > 0)
        ):
            return self._unsettled()  # too short to tell from a constraint, such as V V^T = I
        if says(Cue.DENYING, self.at.line.words):
            return self._unsettled("it is false, and the page seems to say so")
        derived = [item for item in self.failing if item not in plain and self._is_next_row(item)]
        searched = list(dict.fromkeys([*plain[:1], fullest, *plain[1:2], *derived[:2]]))
        for attempt in [item for item in searched if _is_near(item)][:MAX_SEARCHES]:
            if found := near_miss(self.page, attempt, self.at.text):
                return self._alarm(attempt, found)
        if fullest in plain and (found := self._lost_sum(fullest)):
            return self._alarm(fullest, found)
        if self._is_understood(fullest):
            return self._alarm(fullest, None)
        is_identity = self.role is Role.CLAIM or has_derivative(self.at.left.tree)
        if (
            is_identity
            and _is_near(fullest)
            and fullest in plain
            and (excuse := excuses.by_property(fullest, only_symmetry=True))
        ):
            return self._unsettled(excuse)
        return self._unsettled()

    def _is_another_case(self) -> bool:
        """One sentence may give a quantity two values, each for its own case."""
        line = self.at.line
        if line.is_display or len(list(self.page.names.mentions(self.at.left.tree))) > 1:
            return False
        earlier = self.page.lines[max(line.position - _NEXT_ROW, 0) : line.position]
        inline = [
            other for other in earlier if other.sentence == line.sentence and other.signs and not other.is_display
        ]
        return self.at.at == 0 and any(other.sides[0].tree.key == self.at.left.tree.key for other in inline)

    def _lost_sum(self, attempt: Attempt) -> NearMiss | None:
        """The right side has an index that the left lacks, and the relation holds once it is summed over."""
        names, (left, _, right) = self.page.names, Sides.of(self.at)
        loose = names.free_indices(right) - names.free_indices(left)
        if len(loose) != 1 or not attempt.meaning.statement.has(Op.SUM) or not self.at.is_equation:
            return None
        body = self.at.right.text if right.kind is not Syntax.SUM else f"({self.at.right.text})"
        text = rf"{self.at.left.text} = \sum_{{{loose.pop()}}} {body}"
        with suppress(NotationError):
            sides = sides_of(self.page, text)
            for other in self.attempts.each(restated=instead(sides or Sides.of(self.at))):
                verdict = None if other.fails else self._decision(other, other.meaning.statement).brief_verdict()
                if verdict is not None and verdict.status is Status.PROVED:
                    return NearMiss(text, Change.INDEX)
        return None

    def _is_next_row(self, attempt: Attempt) -> bool:
        """Whether the relation comes straight after a premise of this attempt."""
        rows = [attempt.solved] if attempt.solved else attempt.meaning.premises[:1]
        return (
            self.at.line.position - rows[0].line.position <= _NEXT_ROW and rows[0].line.section == self.at.line.section
        )

    def _is_understood(self, attempt: Attempt) -> bool:
        """Whether a claim is an identity that went wrong: both sides have the same names, and all are plain."""
        meaning, reader = attempt.meaning, attempt.meaning.reader
        is_claim = self.role is Role.CLAIM or (
            self.role is Role.UNCLEAR and bool(meaning.note) and not meaning.stronger
        )
        if not is_claim or meaning.premises or attempt.solved or reader.is_partial:
            return False
        if any(item.is_opaque and item.mention for item in reader.symbols.by_name.values()):
            return False
        is_free = self.setting.is_bare or any(item.nature.is_free for item in reader.symbols.by_name.values())
        if meaning.statement.has(Op.SUM) and not is_free:
            return False  # a mean or a total may be tied to the sum in words alone
        if meaning.statement.has(Op.EXPECT, Op.COV) and not is_free:
            return False  # which names are random, and with what means, is often left to the reader
        if reader.plan.with_values:
            return not symbols(meaning.statement)
        is_later_link = self.at.at > 0 or self.at.line.continues or self.at.line.formula.in_theorem
        if not (is_later_link or meaning.note or is_free):
            return False
        left, right = _names_by_side(meaning)
        return left == right and bool(left) and self.at.is_equation

    def _excuse(self, attempt: Attempt, found: NearMiss | None) -> str | None:
        line = self.at.line
        if line.is_doubtful:
            return "it is false as it was read, but its layout allows another reading"
        if any(
            node.kind is Syntax.BRACE and "=" in flatten(node.children[1])[:1] for node in self.at.left.written.walk()
        ):
            return "it is false in general, and a brace gives the value of a part"
        if _has_condition_in_words(self.page, line):
            return "it is false in general, and its sentence has a condition in words"
        is_scaled = (
            found is not None and found.change in (Change.FACTOR, Change.SIGN, Change.LOST) and self._is_one_term()
        )
        is_second_formula = self.standing.head is not None and self.role is not Role.SOLUTION and not line.is_display
        may_scale = (
            says(Cue.VARYING, line.words)
            or self.role is Role.REDEFINITION
            or is_second_formula
            or is_zero(line.sides[-1].tree)
        )
        if (
            is_scaled
            and not attempt.meaning.note
            and (may_scale or (attempt.solved and found and found.change is Change.FACTOR))
        ):
            return "it holds up to a factor"
        excuse = excuses.by_reading(self.attempts, attempt, self.setting.is_layout_known)
        excuse = excuse or excuses.by_size(attempt)
        if found is None or found.change is Change.NAME:
            excuse = excuse or excuses.by_font(attempt)
        excuse = excuse or excuses.by_property(attempt, only_symmetry=self.setting.is_bare)
        if (
            excuse is None
            and (found is None or found.change is Change.LOST or says(Cue.VARYING, line.words))
            and not attempt.meaning.note
        ):
            return self._dropped_constant(attempt)
        return excuse

    def _is_one_term(self) -> bool:
        return all(len(parts(side.tree, Syntax.SUM)) == 1 for side in (self.at.left, self.at.right))

    def _dropped_constant(self, attempt: Attempt) -> str | None:
        left, sign, right = Sides.of(self.at)
        is_sum = attempt.meaning.statement.args[0].is_scalar and any(side.has(Syntax.SUM) for side in (left, right))
        if not (self.at.is_equation and is_sum) or self.setting.is_bare or has_derivative(left):
            return None
        constant = Node(Syntax.SIGNED, "+", [Node(Syntax.LETTER, r"\text{const}")])
        with suppress(NotationError):
            sides = Sides(left, sign, Node(Syntax.SUM, "", [*parts(right, Syntax.SUM), constant]))
            other = self.attempts.meaning(attempt.meaning.reader.plan, attempt.meaning.premises, sides)
            if excuses.holds(other.statement, other.context, attempt):
                return f"it holds up to a constant: {other.note}"
        return None

    def _alarm(self, attempt: Attempt, found: NearMiss | None) -> Outcome:
        if excuse := self._excuse(attempt, found):
            return self._unsettled(excuse)
        verdict = self._decision(attempt, attempt.meaning.statement).verdict()
        if verdict.status is not Status.REFUTED:
            return self._unsettled()
        verdict = self._with_repair(verdict, found.text) if found else verdict
        if self.standing.head is None or self.role is Role.SOLUTION or not attempt.sources:
            return self._with_basis(verdict, attempt)
        places = " and ".join(self.page.place(item).cited(self.page.place(self.at)) for item in attempt.sources[:2])
        message = f"this formula disagrees with {places}; either may be at fault"
        return self._with_basis(Verdict(Status.UNDECIDED, message, remedies=verdict.remedies), attempt, is_clash=True)

    def follows_from_figures(self) -> bool:
        """Whether it holds, up to rounding, for the figures that the page has printed."""
        with suppress(NotationError):
            meaning = self.attempts.meaning(Plan(depth=3, with_values=True))
            closed = not symbols(meaning.statement)
            return closed and is_rounded(meaning.statement, meaning.context, self.budget.seconds_left())
        return False


def _has_condition_in_words(page: Page, line: Line) -> bool:
    """Whether the sentence says "if" or "assume" of something that is no formula."""
    cues = [match for cue in (Cue.SUPPOSING, Cue.ASSUMING) for match in pattern(cue).finditer(line.before)]
    earlier = page.lines[max(line.position - 8, 0) : line.position]
    has_formula = any(
        other.sentence == line.sentence and other.signs and other.formula is not line.formula for other in earlier
    )
    trailing = pattern(Cue.SUPPOSING).match(line.after.lstrip(" ,")) or says(Cue.SUPPOSING, line.clause.remark)
    return bool(trailing) or (bool(cues) and not has_formula)


def _names_by_side(meaning: Meaning) -> tuple[set[str], set[str]]:
    statement, context = meaning.statement, meaning.context
    statement = statement.args[1] if statement.op is Op.IMPLIES else statement
    moments = {
        name: {item.data for term in declared.moments for item in symbols(term)}
        for name, declared in context.declarations.items()
    }

    def names(side: Term) -> set[str]:
        found = {item.data for item in symbols(unfold(side)) if context.kind(item) is not Kind.COUNT}
        random = {name for name in found if context.declarations[name].kind.is_random}
        return (found - random).union(*[moments[name] for name in random])

    return names(statement.args[0]), names(statement.args[min(1, len(statement.args) - 1)])


def _is_near(attempt: Attempt) -> bool:
    """Whether one edit could make it hold: the sides then have nearly the same names."""
    if attempt.meaning.reader.plan.with_values and symbols(attempt.meaning.statement):
        return False  # the figures for the other names are not known
    if (
        attempt.meaning.premises
        or attempt.solved
        or attempt.meaning.note
        or attempt.meaning.statement.has(Op.DERIVATIVE, Op.EXPECT, Op.COV)
    ):
        return True
    left, right = _names_by_side(attempt.meaning)
    return min(len(left - right), len(right - left)) <= 1 and (bool(left & right) or not (left and right))


def _guesses(page: Page, meaning: Meaning) -> tuple[str, ...]:
    reader = meaning.reader
    declared = [item for name, item in meaning.context.declarations.items() if name in reader.symbols.by_name]
    lines = [declaration_line(item) for item in declared if item.kind is not Kind.COUNT]
    for definition in reader.used:
        if definition.source:
            place = page.place(definition.source).cited(page.place(reader.at))
            lines.append(f"{definition.head.name.latex()} as in {place}")
    return tuple(dict.fromkeys(lines))


def _conventions(meaning: Meaning) -> tuple[str, ...]:
    reader, found = meaning.reader, []
    for name, declared in meaning.context.declarations.items():
        symbol = reader.symbols.by_name.get(name)
        if symbol and symbol.nature.is_convention and declared.kind in (Kind.SPD, Kind.PSD, Kind.POSITIVE):
            words = {Kind.SPD: "positive definite", Kind.PSD: "positive semidefinite", Kind.POSITIVE: "positive"}
            found.append(f"{declared.symbol!r} is {words[declared.kind]}")
    found += [f"{item.head.name.latex()} is a mean" for item in reader.used if item.source is None]
    return (*found, *reader.conventions)
