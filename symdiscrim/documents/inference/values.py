"""A worked example with no table: the page itself has given its names values."""

from __future__ import annotations

from ...terms import symbols
from ..names import cues
from ..names.mentions import mentions
from ..names.page import Naming
from ..names.plans import Plan
from ..names.setting import BadDefinition
from ..outcomes import ROUNDED, Outcome, Passed
from ..rounding import is_rounded
from .inquiry import Trial
from .link import Link


def with_values(link: Link) -> Outcome | None:
    """None unless the link has figures in it, and the page's values leave no name free."""
    inquiry = link.inquiry
    if link.question.sign not in ("=", "\\approx") or not any(side.is_figure for side in link.sides):
        return None
    planner = inquiry.planner(figures=True)
    plan = planner.grown(Plan())
    try:
        trial = inquiry.attempt(planner, plan) if any(naming.is_figure for naming in plan.namings.values()) else None
    except BadDefinition:
        return None
    if trial is None:
        return None
    if trial.holds:
        return link.accepted(trial)
    inquiry.trials.pop()
    statement = inquiry.statements(trial.setting)[0]
    if trial.verdict is not None or symbols(statement.term):
        return None
    if is_rounded(statement.term, statement.context, link.timeout):
        return ROUNDED
    if rival := inquiry.first(planner, rivals=True):
        return link.accepted(rival)
    if _is_new_value(link, trial):
        return Passed("definition")
    if link.looks_imposed and link.sides[1].text in ("0", "1"):
        return Passed("condition")
    message = f"it disagrees with the values and formulas of {link.cite(*trial.rows)}"
    for _, value in inquiry.decided(statement, trial.setting).sides[:1]:
        shown = f"[{'; '.join(' '.join(row) for row in value)}]" if isinstance(value, list) else value
        message += f": with them, the left side is {shown}"
    stale = any(item.is_figure and item.line and item.line.section != link.line.section for item in trial.namings)
    own = _formula_of_head(link, trial)
    stale |= bool(own and own.line and own.line.section != link.line.section and not mentions(link.sides[1].text))
    quiet = stale or cues.VARIANT.search(link.line.prose) or link.is_excused(trial)
    return link.undecided(message, trial) if quiet else link.clash(message, trial)


def _formula_of_head(link: Link, trial: Trial) -> Naming | None:
    head = link.sides[0].name
    return head and trial.setting.plan.namings.get(link.page.vocabulary.exact(head.name))


def _is_new_value(link: Link, trial: Trial) -> bool:
    """Whether figures are given to a name that has other figures, as in a second example or after rescaling."""
    head, value = link.sides
    if not head.name or mentions(value.text):
        return False
    above = [line.sides for line in link.page.lines[: link.line.position] if len(line.sides) > 1]
    own = _formula_of_head(link, trial)
    return bool(own and not mentions(own.body)) or any(
        sides[0].text == head.text and not mentions(sides[-1].text) for sides in above
    )
