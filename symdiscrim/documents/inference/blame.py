"""What to say of a relation with inferred names that held under no reading. A guess never refutes."""

from __future__ import annotations

import re
from dataclasses import replace
from functools import partial

from ...notation import IllShaped, Name
from ...terms import Op, build
from ...verdicts import Status, invalid, with_repairs
from ...verdicts.verdict import Remedies
from ..declared import has_derivative, sets_derivative_to_zero
from ..names import cues
from ..names.mentions import mentions, tidy
from ..names.page import Naming
from ..names.questions import Mode, Statement
from ..names.shapes import mended
from ..names.vocabulary import Role
from ..outcomes import Outcome, Passed
from . import likeness
from .inquiry import Inquiry, Trial
from .link import Link

_DROPS_TERMS = r"it holds only up to terms that are the same for every class; if that is meant, write + \text{const}"


def unread(link: Link) -> Outcome:
    """No reading was well-shaped. That is a mistake only if one transpose or trace would make the claim hold."""
    error, question = link.inquiry.obstacle, link.question

    def holding(text: str) -> Trial | None:
        sides = tuple(text.split(f" {question.sign} "))
        inquiry = Inquiry(link.page, link.base, link.line, replace(question, sides=sides), link.timeout)
        return inquiry.first(inquiry.planner()) if len(sides) == 2 else None

    if isinstance(error, IllShaped) and not cues.DENIED.search(link.line.prose):
        is_claim = not link.looks_imposed or link.is_rearrangement
        repair = mended(link.inquiry.planner(), question.text, holding, link.bare) if is_claim else None
        if repair and (trial := holding(repair)) and trial.verdict is not None:
            verdict = replace(invalid(error, error.source), guesses=trial.verdict.guesses)
            if trial.verdict.status is Status.PROVED:
                return replace(verdict, remedies=partial(Remedies, (link.restore(repair),)))
            return replace(verdict, notes=(f"it would hold as {link.restore(repair)}",))
        if link.bare:
            return link.undecided(f"no usual shapes fit ({error.message}); declare the names with let lines")
    return Passed("condition") if link.looks_imposed else Passed("unsupported", link.restore(error.message))


def second_formula(link: Link, naming: Naming, failed: list[Trial]) -> Outcome:
    """Two formulas for one name disagree. The second may be a slip, or the first, or it may be a new definition."""
    trial = _plainest(link, failed)
    left, right = likeness.names_by_side(trial)
    earlier = trial.setting.plan.namings.get(naming.name)
    if not earlier or not earlier.line or not (left <= right or right <= left) or naming.is_figure:
        return Passed("definition")
    where, line = link.cite((earlier.line, earlier.link)), link.line
    if _is_aside(link, earlier, trial):
        link.page.unusable.add(naming)
        return Passed("definition", f"it is taken for a special case of the formula of {where}")
    is_variant = cues.VARIANT.search(line.prose) or (left != right and cues.SPECIAL_CASE.search(line.sentence))
    is_direction = link.page.vocabulary.role(link.page.vocabulary.key(naming.name)) is Role.DIRECTION
    if is_variant or _ranks_alike(link, naming, trial) or (is_direction and _is_multiple(link.inquiry, trial)):
        return Passed("definition", f"it replaces the formula of {where}")
    strongest = link.inquiry.attempt(failed[-1].stage.planner, failed[-1].setting.plan, strongest=True)
    if strongest and strongest.holds:
        return link.undecided(_holds_if(link.inquiry, failed[-1], strongest), failed[-1])
    message = f"this formula for {naming.head} disagrees with that of {where}, which was taken as its definition"
    has_drifted = link.inquiry.has_given_up_on(trial) or (trial.setting.shaky and earlier.line.section != line.section)
    if link.is_excused(trial) or link.standards.is_faulted(naming) or has_drifted:
        return link.undecided(message, trial)
    if earlier.line.section == line.section and (lost := _lost_priors(link, failed)):
        return lost
    # Another section may have another convention, and a multiple may only have another divisor.
    is_near = line.passage.is_display and earlier.line.section == line.section
    is_plain = is_near and left == right and likeness.has_like_degrees(trial) and not _is_multiple(link.inquiry, trial)
    is_slip = is_plain or any(map(link.inquiry.near_miss, [trial] if trial is failed[-1] else [trial, failed[-1]]))
    return link.clash(message, trial) if is_slip else link.undecided(message, trial)


def _is_aside(link: Link, earlier: Naming, trial: Trial) -> bool:
    """Whether a second formula may be for a case that only its sentence names, in any language.

    The sentence sets a name of the first to zero; or the formula is in running text, and shares a sentence with the
    first or does without some of its names.
    """
    line = link.line
    before = link.page.lines[
        max(line.position - line.sentence.count("§") - len(line.passage.chains), 0) : line.position
    ]
    settings = [other.sides[0].text for other in before if other.sides[0].name and other.sides[-1].text == "0"]
    if not set(link.page.vocabulary.names(" ".join(settings))).isdisjoint(link.page.vocabulary.names(earlier.body)):
        return True
    if line.passage.is_display or not earlier.line:
        return False
    same_sentence = line.sentence.count("§") >= line.position - earlier.line.position
    return bool(same_sentence or likeness.loses_names(trial) or cues.SPECIAL_CASE.search(line.sentence))


def _plainest(link: Link, failed: list[Trial]) -> Trial:
    """The weakest reading in which the sides have the same names, if there is one."""
    return next((trial for trial in failed if likeness.is_balanced(trial, link.question)), failed[0])


def _ranks_alike(link: Link, naming: Naming, trial: Trial) -> bool:
    """Whether two formulas for a class's score differ by a term that the classes share, or by a logarithm."""
    head, reading = mentions(naming.head)[0], trial.setting.readings[0]
    shared = replace(link.question, mode=Mode.CONSTANT, variable=next(iter(head.name.sub), "k"))
    left, right = reading.term.args[:2]
    of_logs = [build.relation(Op.EQ, build.log(left), right)] if head.arguments and left.is_scalar else []
    found = (item for term in [reading.term, *of_logs] for item in shared.statements(term, reading.context))
    return bool(head.arguments) and any(map(link.inquiry.survives, found))


def failure(link: Link, failed: list[Trial]) -> Outcome:
    """`failed` are the readings under which the claim is false, from the weakest to the strongest."""
    inquiry, imposed = link.inquiry, link.looks_imposed
    shown = _plainest(link, failed)
    if not shown.setting.lines and not shown.setting.opaque and link.question.mode is not Mode.PLAIN:
        return _refuted(link, shown)  # Every name is declared.
    familiar = likeness.is_balanced(shown, link.question) and likeness.is_familiar(shown) and link.question.sign == "="
    if imposed and (not familiar or likeness.is_symmetric(shown)):
        return _no_alarm(link, shown)
    strongest = inquiry.attempt(failed[-1].stage.planner, failed[-1].setting.plan, strongest=True)
    if strongest and strongest.holds:
        return Passed("condition") if imposed else link.undecided(_holds_if(inquiry, failed[-1], strongest), failed[-1])
    is_balanced = likeness.is_balanced(failed[0] if link.bare else shown, link.question)
    needs_balance = link.bare or link.question.sign not in ("=", "\\iff")
    if (needs_balance and not is_balanced) or shown.setting.readings[0].term.op in (Op.MAX, Op.MIN):
        return _no_alarm(link, shown)
    if link.is_excused(shown) or (link.question.mode is not Mode.PLAIN and shown.setting.opaque):
        return _no_alarm(link, shown)
    for trial in [shown] if shown is failed[-1] or not (is_balanced or failed[-1].namings) else [shown, failed[-1]]:
        if (
            repair := inquiry.near_miss(trial, balanced=likeness.is_balanced(trial, link.question))
        ) and not link.is_excused(trial):
            return _alarm(link, trial, repair)
    if link.question.sign == "=" and not link.bare:
        if not imposed and (lost := _lost_priors(link, failed)):
            return lost
        if sets_derivative_to_zero([side.text for side in link.line.sides]) and _is_multiple(inquiry, shown):
            return link.undecided("it holds only up to a factor, which is enough to set it to zero", shown)
        if likeness.drops_shared_terms(shown):
            return link.undecided(_DROPS_TERMS, shown)
    is_general = len(likeness.names_by_side(shown)[0]) > 1 and not likeness.has_weights(shown)
    if link.bare and is_general and link.question.sign == "=":
        return _alarm(link, shown)
    evident = familiar and not cues.UNIT_LENGTH.search(link.line.prose) and _is_asserted(link, shown)
    return _alarm(link, shown) if evident else _no_alarm(link, shown)


def _lost_priors(link: Link, failed: list[Trial]) -> Outcome | None:
    trial = next(filter(likeness.differs_by_priors, failed), None)
    if not trial or link.standards.look.takes_priors_as_equal(link.line):
        return None
    return link.clash("the priors are on one side only; it holds only if they are equal", trial)


def _is_multiple(inquiry: Inquiry, trial: Trial) -> bool:
    reading = trial.setting.readings[0]
    left, right = reading.term.args
    return not left.is_scalar and inquiry.survives(Statement(build.proportional(left, right), reading.context))


def _is_asserted(link: Link, trial: Trial) -> bool:
    """Whether an equation rewrites one side, rather than pinning down a direction or a point."""
    sides = link.question.sides
    if link.is_step or (has_derivative(sides[0]) and not sets_derivative_to_zero(sides)):
        return True
    solvable = Role.DIRECTION in trial.roles or link.follows_a_condition or likeness.is_symmetric(trial)
    return not link.looks_imposed and (not solvable or likeness.shares_terms(trial))


def _alarm(link: Link, trial: Trial, repair: str | None = None) -> Outcome:
    if distant := link.derived(recent=False):
        where = link.cite(*[(premise.line, premise.link) for premise in distant.premises])
        return link.undecided(f"it holds if {where} still applies, and not otherwise", trial)
    is_firm = all(naming.line and naming.line.chain.sign(naming.link) in (":=", "=:") for naming in trial.namings)
    if is_firm and not (trial.setting.opaque or trial.setting.shaky):
        return _refuted(link, trial)
    others = link.cite(*trial.rows)
    message = f"it disagrees with the definitions of {others}" if others else "it is false as it was read"
    return link.clash(message + (f"; this would agree: {repair}" if repair else ""), trial)


def _refuted(link: Link, trial: Trial) -> Outcome:
    """The counterexample is drawn under the strongest kinds, so that no weaker guess is to blame for it."""
    setting = trial.stage.attempt(trial.setting.shapes, strongest=True)
    verdicts = [link.inquiry.decided(statement, setting) for statement in link.inquiry.statements(setting)]
    if not verdicts or any(verdict.status is not Status.REFUTED for verdict in verdicts):
        return _no_alarm(link, trial)
    if link.question.is_about_best:
        if verdicts[-1].statement and verdicts[-1].statement.op is Op.IFF:
            return replace(verdicts[-1], message="of two classes, the sides prefer different ones", notes=())
        return link.undecided("the sides were not shown to have their best value at the same point", trial)
    reading = setting.readings[0]
    in_x = replace(link.question, variable="x").statements(reading.term, reading.context)
    if link.question.mode is Mode.CONSTANT and any(map(link.inquiry.survives, in_x)):
        return link.undecided("the difference of the sides is free of x, but it does depend on the other names", trial)
    if link.question.mode is not Mode.PLAIN or len(verdicts) > len(setting.readings):
        return replace(verdicts[0], message="what should be constant varies", notes=())
    typed = link.line.chain.link(link.number)
    verdict = replace(verdicts[0], claim=typed if tidy(typed) == tidy(setting.text) else setting.text)
    return with_repairs(verdict, setting.context, link.timeout)


def _no_alarm(link: Link, trial: Trial) -> Outcome:
    if wrong := _wrong_row(link):
        return wrong
    if link.may_define or link.looks_imposed:
        return Passed("definition" if link.may_define else "condition")
    if faulted := [(naming.line, naming.link) for naming in trial.namings if link.standards.is_faulted(naming)]:
        return link.undecided(f"it disagrees with {link.cite(*faulted)}, where a warning stands", trial)
    left, right = likeness.names_by_side(trial)
    which = f"; the page may have fixed {', '.join(sorted(left ^ right))}" if left != right and not link.bare else ""
    remedy = f"If it is a condition, add: given {link.line.chain.link(link.number)}"
    remedy = "Declare them with let, define and assume lines" if link.bare else remedy
    return link.undecided(f"it does not hold for free values of its names{which}. {remedy}", trial)


def _wrong_row(link: Link) -> Outcome | None:
    """A row that does not follow from the one just above, but would with one slip undone."""
    last = tuple(link.premises[-1:])
    trial = next(
        (trial for trial in link.inquiry.trials if last and trial.premises == last and trial.verdict is None), None
    )
    if not trial or link.number or link.is_excused(trial) or len(mentions(link.question.text)) < 4:
        return None
    if link.line.position - last[0].line.position > 3:
        return None
    # A multiplier takes up signs and constant factors from row to row.
    repair = link.inquiry.near_miss(trial, scales=Name("\\lambda") not in trial.setting.shapes)
    return (
        link.clash(f"it does not follow from {link.cite(*trial.rows)}; this would: {repair}", trial) if repair else None
    )


def _holds_if(inquiry: Inquiry, usual: Trial, strongest: Trial) -> str:
    """What must be declared for the claim to hold: symmetry, if that is enough."""
    changed = [line for line in strongest.setting.lines if line not in usual.setting.lines]
    lines = [line for line in changed if ": positive" not in line] or changed
    weaker = [line.replace(": spd", ": symmetric") for line in lines]
    lines = weaker if weaker != lines and inquiry.holds_with(usual, weaker) else lines
    said = [re.sub(r"let (.*?): (\w+).*", r"\1 is \2", line).replace("spd", "positive definite") for line in lines]
    return f"holds if {' and '.join(said)}; if so, add: {'; '.join(lines)}"
