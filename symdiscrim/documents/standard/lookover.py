"""Reads a formula for comparison with the standard ones, and holds the warnings that result."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cached_property

from ...notation import IllShaped, Name, read_name
from ...terms import Context, Op, Term, build, substitute
from ..names import cues
from ..names.mentions import mentions
from ..names.page import Line, Naming, Page
from ..names.plans import Plan, Planner
from ..names.probabilities import PRIOR
from ..names.setting import Setting, Stage, shape_of, without_roots
from ..names.shapes import mended
from ..names.vocabulary import Role
from ..results import Notice
from . import normal_forms
from .expansion import expand

NEARBY = 25  # chains
_EQUAL_SHARE = re.compile(r"0?\.5|1/\w|\\frac ?\{?1\}?\{?\w\}?")


class Lookover:
    """`is_sound` says whether a definition may be unfolded into another formula."""

    def __init__(self, page: Page, is_sound: Callable[[Naming, Context], bool]) -> None:
        self.page, self.vocabulary, self.is_sound = page, page.vocabulary, is_sound
        self.warnings: dict[Line, Notice] = {}

    def role(self, symbol: Term) -> Role:
        return self.vocabulary.role(self.vocabulary.key(read_name(symbol.data)), shape_of(symbol))

    def role_of(self, name: Name) -> Role:
        return self.vocabulary.role(self.vocabulary.key(name))

    def warn(self, line: Line, link: int, message: str | None) -> None:
        if message and not (cues.DENIED.search(line.prose) or line.chain.doubtful):
            message = self.page.probabilities.restore(message)
            self.warnings.setdefault(line, Notice(self.page.place(line, link), "standard", message))

    def read(
        self, line: Line, base: Context, text: str, functions: bool = False, one_dimension: bool = True
    ) -> tuple[Term, Setting]:
        """A formula with its abbreviations unfolded, but not its estimates, covariances or priors.

        `functions` unfolds those too. `one_dimension` allows all its names to be read as scalars.
        """
        planner, plan = Planner(self.page, base, line, [text]), Plan()
        for _ in range(4):
            for name in planner.free([text], plan):
                kept = self.role_of(name) in (Role.COVARIANCE, Role.PRIOR, Role.COUNT)
                for naming in [] if kept else planner.candidates(name)[:1]:
                    is_short = (functions or not naming.is_function) and "\\sum" not in naming.body
                    if is_short and self.is_sound(naming, base):
                        plan = planner.unfolded(plan, name, [naming]) or plan
        setting = Stage(planner, plan, text).settle(one_dimension)
        term = without_roots(setting.readings[0].term)
        estimates = {
            item: build.symbol(item.data, item.shape, item.args[1:])
            for item in term.walk()
            if item.op is Op.NAMED and item.data in base.definitions and not item.data.endswith(")")
            if self.role(item) is Role.COVARIANCE or item.has(Op.SUM)
        }
        return substitute(term, estimates), setting

    def ill_shaped(self, line: Line, base: Context, text: str, error: IllShaped, of_arrays: bool = False) -> str | None:
        repair = mended(Planner(self.page, base, line, [text]), text, of_arrays=of_arrays)
        return repair and f"ill-shaped: {error.message}; it would be well-shaped as {repair}"

    def normal_difference(self, term: Term) -> str | None:
        stated = self.vocabulary.stated_dimension
        other_counts = self.vocabulary.counts - {stated} if stated else set()
        if term.has(Op.EXP):
            return normal_forms.exponential_difference(term, self.role, other_counts)
        form = normal_forms.normal_form(expand(term), self.role)
        return normal_forms.difference(form) or normal_forms.circle_difference(form, other_counts)

    def section_above(self, line: Line, beyond: int = 0) -> list[Line]:
        near = self.page.lines[max(line.position - NEARBY, 0) : line.position + 1 + beyond]
        return [other for other in near if other.section == line.section]

    def said(self, line: Line, cue: re.Pattern[str]) -> bool:
        """Whether the prose of this section, up to the end of the line's sentence, has a cue."""
        return bool(cue.search(" ".join([*[other.gap for other in self.section_above(line)], line.prose])))

    def takes_priors_as_equal(self, line: Line) -> bool:
        """Whether the prose or a formula just above says that the priors are equal, or are not to be used."""
        for other in self.section_above(line, beyond=1):
            priors = [
                side.name.name for side in other.sides if side.name and self.role_of(side.name.name) is Role.PRIOR
            ]
            is_share = any(_EQUAL_SHARE.fullmatch(side.text) for side in other.sides)
            only_names_one = any(naming.name.stem == PRIOR for naming in other.namings)
            if priors and "=" in other.chain.text and (is_share or (len(priors) > 1 and not only_names_one)):
                return True
        return self.said(line, cues.EQUAL_PRIORS) or bool(cues.LIKELIHOOD.search(line.sentence))

    @cached_property
    def _first_prior(self) -> Line | None:
        """The first formula that works with a prior, or names one while the prose says that they differ."""
        for line in self.page.lines:
            names = [item.name for side in line.sides for item in mentions(side.text) if item.name != Name("\\pi")]
            if (len(names) > 2 or cues.UNEQUAL_PRIORS.search(line.prose)) and Role.PRIOR in map(self.role_of, names):
                return line
        return None

    def lost_priors(self, line: Line, link: int, term: Term) -> str | None:
        """A warning if a boundary leaves out the priors that the page has been using."""
        form, first = normal_forms.normal_form(expand(term), self.role), self._first_prior
        complete = len(form.slopes) == 2 and form.offsets and not (form.priors or form.has_unknowns or form.is_foreign)
        if not complete or not first or first.position >= line.position or self.takes_priors_as_equal(line):
            return None
        where = self.page.place(first).cited(self.page.place(line, link))
        return f"the priors of {where} are left out; this is the boundary only if they are equal"
