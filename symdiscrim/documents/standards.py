"""Looks over a page's definitions and rules, which no proof can fault, and warns where one departs from the standard."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from ..budget import OutOfBudget
from ..notation import IllShaped, Name, NotationError, outline, read_name
from ..terms import ONE, Context, Op, ShapeError, Term, build, substitute, symbols
from . import cues, normal_forms, scatter_forms
from .classes import binders, case_index
from .expansion import TooManyTerms, expand
from .mentions import letter_of, mentions
from .normal_forms import NormalForm, normal_form
from .page import Line, Naming, Page, Side
from .plans import Plan, Planner
from .probabilities import POSTERIOR, PRIOR
from .questions import best_argument
from .results import Notice
from .setting import BadDefinition, Setting, Stage, shape_of, without_roots
from .shapes import mended
from .vocabulary import SCALAR, Role, slots

_GIVEN_UP = (NotationError, BadDefinition, TooManyTerms, ShapeError, OutOfBudget)
_NEARBY = 25  # chains
_PARTS = {Role.MEAN: "mean", Role.COVARIANCE: "scatter matrix"}


class Standards:
    def __init__(self, page: Page) -> None:
        self.page, self.vocabulary = page, page.vocabulary
        self.warnings: dict[Line, Notice] = {}
        self.faulted: dict[Naming, Notice] = {}
        self._seen: set[Naming] = set()

    @cached_property
    def _first_prior(self) -> Line | None:
        """The first formula that has a prior in it."""
        for line in self.page.lines:
            names = [
                mention.name for side in line.sides for mention in mentions(side.text) if mention.name != Name("\\pi")
            ]
            if len(names) > 2 and any(self.vocabulary.role(self.vocabulary.key(name)) is Role.PRIOR for name in names):
                return line
        return None

    def role(self, symbol: Term) -> Role:
        return self.vocabulary.role(self.vocabulary.key(read_name(symbol.data)), shape_of(symbol))

    def _warn(self, line: Line, link: int, message: str) -> None:
        if not cues.DENIED.search(line.prose):
            notice = self.warnings.setdefault(line, Notice(self.page.place(line, link), "standard", message))
            self.faulted.update(dict.fromkeys(line.namings, notice))

    def _read(self, line: Line, base: Context, text: str, functions: bool = False) -> tuple[Term, Setting]:
        """A formula with its abbreviations unfolded, but not its estimates, covariances or priors."""
        planner = Planner(self.page, base, line, [text])
        plan = Plan()
        for _ in range(4):
            for name in planner.free([text], plan):
                kept = self.vocabulary.role(self.vocabulary.key(name)) in (Role.COVARIANCE, Role.PRIOR, Role.COUNT)
                for naming in [] if kept else planner.candidates(name)[:1]:
                    if (
                        (functions or not naming.head.endswith(")"))
                        and "\\sum" not in naming.body
                        and self.is_sound(naming, base)
                    ):
                        plan = planner.unfolded(plan, name, [naming]) or plan
        setting = Stage(planner, plan, text).settle()
        term = without_roots(setting.readings[0].term)
        estimates = {
            item: build.symbol(item.data, item.shape, item.args[1:])
            for item in term.walk()
            if item.op is Op.NAMED and item.data in base.definitions and not item.data.endswith(")")
            if self.role(item) is Role.COVARIANCE or any(part.op is Op.SUM for part in item.walk())
        }
        return substitute(term, estimates), setting

    def is_sound(self, naming: Naming, base: Context) -> bool:
        """Whether a definition can be read, and has drawn no warning. Each is looked over once, when first needed."""
        line = naming.line
        if line is not None and naming not in self._seen and naming in line.namings:
            self._seen.add(naming)
            if not line.skipped and not naming.is_figure:
                with suppress(*_GIVEN_UP):
                    self._look_over(naming, line, base)
        return naming not in self.faulted and naming not in self.page.unusable

    def _look_over(self, naming: Naming, line: Line, base: Context) -> None:
        best = best_argument(Side(naming.body))
        is_matrix = self.vocabulary.role(self.vocabulary.key(naming.name)) is Role.COVARIANCE and not naming.squared
        try:
            body, setting = self._read(line, base, best[2] if best else naming.body)
        except IllShaped as error:
            if naming.is_first and (
                repair := mended(Planner(self.page, base, line, [naming.body]), naming.body, of_arrays=is_matrix)
            ):
                self._warn(
                    line,
                    naming.link,
                    f"ill-shaped: {error.message}; it would be well-shaped as {self.page.probabilities.restore(repair)}",
                )
            return
        if best or any(item.op in (Op.EXPECT, Op.COV) for item in body.walk()):
            self.page.unusable.add(naming)
        if naming.is_first and not line.chain.doubtful and (message := self._difference(naming, line, body, setting)):
            self._warn(line, naming.link, message)
        elif not best and all(len(size) == 1 for size in shape_of(body)):
            is_array = self.vocabulary.is_firm(self.vocabulary.key(naming.name)) and set(setting.shapes.values()) <= {
                SCALAR
            }
            self.page.shapes.update({} if is_array else {naming: shape_of(body)})
        if naming.is_first and body.is_scalar and not naming.head.endswith(")"):
            self._look_over_intercept(naming, line, base)

    def _difference(self, naming: Naming, line: Line, body: Term, setting: Setting) -> str | None:
        vocabulary = self.vocabulary
        key = vocabulary.key(naming.name)
        role, words = vocabulary.role(key), vocabulary.evidence[key].words
        message = None
        if (
            role in _PARTS
            and not naming.squared
            and not re.search(r"[a-z]\b", line.chain.remark.replace("\\text", "")[:3])
        ):
            own = {part for mention in mentions(naming.head) for part in slots(mention.name)}
            is_statistic = len(symbols(body)) > 2 and any(
                self.role(item) in (Role.MEAN, Role.POINT, Role.COUNT) for item in symbols(body)
            )
            message = (
                scatter_forms.stranded(body, own | {"\\kappa"} if own else own)
                if is_statistic and not setting.shaky
                else None
            )
        if (naming.squared or naming.body.startswith(("\\frac1", "\\frac{1}"))) and not naming.head.endswith(")"):
            message = message or self._unsummed_case(naming)
        if role is Role.COVARIANCE and not naming.squared and not naming.head.endswith(")"):
            inner = body.is_scalar and not (key.bold or vocabulary.evidence[key].inverted or "matri" in words)
            of_cases = lambda item: self.role(item) is Role.POINT and bool(item.args[2:])  # noqa: E731
            return message or (None if inner else scatter_forms.scatter_difference(key, body, self.role, of_cases))
        if role is Role.MEAN:
            return message or self._mean_difference(naming, line, body)
        if message:
            return message
        if body.shape[1] is ONE and not body.is_scalar:
            return self._vector_difference(key, line, body)
        if not body.is_scalar:
            is_ratio = letter_of(key) == "J" and any(self.role(item) is Role.COVARIANCE for item in symbols(body))
            return "this criterion is a matrix; the standard one takes its trace or determinant" if is_ratio else None
        if (
            key.sub
            and (key.stem == POSTERIOR or letter_of(key) in "pP")
            and body.op is Op.DIV
            and len(body.args[0].free_indices) == 1
        ):
            summed_over = scatter_forms.stranded(body.args[1], {index.data for index in body.args[0].free_indices})
            if summed_over and not any(item.op is Op.SUM for item in body.walk()):
                return summed_over
        maximised = bool(cues.MAXIMISED.search(line.prose))
        criterion = scatter_forms.criterion_difference(body, self.role, vocabulary.is_between, maximised)
        return criterion or self._normal_difference(line, body)

    def _unsummed_case(self, naming: Naming) -> str | None:
        """A variance or an average has a sum over the cases."""
        bound = {head.index for head in binders(naming.body)} | set(slots(mentions(naming.head)[0].name))
        cases = {case_index(m.name) for m in mentions(naming.body) if self.vocabulary.is_case(m.name)} - bound
        loose = (
            [index for index in cases if index.isalpha()] if not re.search(r"\\sum(?!_)|\\cdots", naming.body) else []
        )
        return f"the index {loose[0]} is on the right side only, and no sum runs over it" if len(loose) == 1 else None

    def _vector_difference(self, key: Name, line: Line, body: Term) -> str | None:
        parts = body.args if body.op is Op.ADD else ()
        added = len(parts) == 2 and all(part.op is Op.SYMBOL and self.role(part) is Role.MEAN for part in parts)
        if (
            added
            and (letter_of(key) in ("d", "\\delta", "\\Delta") or "difference" in line.prose)
            and "sum" not in line.prose
        ):
            return "the means are added, where the standard formula has their difference"
        return scatter_forms.direction_difference(body, self.role, self.vocabulary.is_between)

    def _mean_difference(self, naming: Naming, line: Line, body: Term) -> str | None:
        if not any(item.op in (Op.SUM, Op.DIV) for item in body.walk()) or "\\sum" not in naming.body + "\\sum" * (
            "_2" in naming.body
        ):
            return None
        planner = Planner(self.page, Context(), line, [naming.body])
        for plan in (
            conventional := planner.summed(Plan()),
            Plan(conventional.namings, conventional.assumptions, True),
        ):
            setting = Stage(planner, plan, naming.body).settle()
            counts = {key.stem for key in setting.shapes if self.vocabulary.is_count(key) and not key.sub}
            sample = self.vocabulary.sample
            if (
                setting.shaky
                or not counts <= {sample.total, sample.last}
                or any(not head for head in re.findall(r"\\sum(_\{[^{}]*=|)", naming.body))
            ):
                return None
            message = scatter_forms.weights_difference(setting.readings[0].term, setting.readings[0].context, self.role)
            if message is None or "_2" not in naming.body:
                break
        if message:
            return message
        unequal = any(name.stem == self.vocabulary.sample.size and name.sub for name in self.vocabulary.evidence)
        overall = cues.OVERALL.search(line.prose + self.vocabulary.evidence[self.vocabulary.key(naming.name)].words)
        if (
            unequal
            and overall
            and scatter_forms.is_unweighted(body, self.role)
            and not self._said(line, cues.EQUAL_SIZES)
        ):
            return "this weighs all classes alike; the mean of all cases weighs each class mean by its class size"
        return None

    def _normal_difference(self, line: Line, term: Term) -> str | None:
        dimension = self.vocabulary.stated_dimension
        form = normal_form(expand(term), self.role)
        if any(item.op is Op.EXP for item in term.walk()):
            return normal_forms.exponential_difference(term, self.role, dimension)
        return normal_forms.difference(form) or normal_forms.circle_difference(form, dimension)

    def _said(self, line: Line, cue: re.Pattern[str]) -> bool:
        """Whether the prose of this section, up to just after the line, has a cue."""
        near = self.page.lines[max(line.position - _NEARBY, 0) : line.position + 1]
        return bool(cue.search(" ".join([*[other.gap for other in near if other.section == line.section], line.prose])))

    def takes_priors_as_equal(self, line: Line) -> bool:
        """Whether the prose or a formula just above says that the priors are equal, or are not to be used."""
        for other in self.page.lines[max(line.position - _NEARBY, 0) : line.position + 2]:
            roles = [self.vocabulary.role(self.vocabulary.key(side.name.name)) for side in other.sides if side.name]
            halves = any(re.fullmatch(r"0?\.5|1/\w|\\frac ?\{?1\}?\{?\w\}?", side.text) for side in other.sides)
            aliases = any(naming.name.stem == PRIOR for naming in other.namings) and not halves
            if (
                other.section == line.section
                and roles.count(Role.PRIOR) + halves > 1
                and not aliases
                and "=" in other.chain.text
            ):
                return True
        return self._said(line, cues.EQUAL_PRIORS)

    def _lacks_priors(self, line: Line, form: NormalForm) -> bool:
        """Whether a boundary leaves out the priors that the page has been using."""
        complete = len(form.slopes) == 2 and form.offsets and not (form.priors or form.has_unknowns or form.is_foreign)
        earlier = self._first_prior and self._first_prior.position < line.position
        return bool(complete and earlier and not self.takes_priors_as_equal(line))

    def _look_over_intercept(self, naming: Naming, line: Line, base: Context) -> None:
        for text in self._linear_forms(naming, line):
            text = text.replace("§", f"({naming.body})")
            term, _ = self._read(line, base, text)
            self._look_over_boundary(line, naming.link, term, "as the constant of a linear rule: ")
            return

    def _linear_forms(self, naming: Naming, line: Line) -> Iterator[str]:
        """Each `w^T x ± §` nearby in which the name stands at §, or `w^T x > name` as such a form."""
        near = self.page.lines[max(line.position - _NEARBY, 0) : line.position + _NEARBY]
        for other in sorted(near, key=lambda other: abs(other.position - line.position)):
            for link in range(max(len(other.sides) - 1, 1)):
                text = "=".join(side.text for side in other.sides[link : link + 2])
                if naming.name not in [self.vocabulary.exact(mention.name) for mention in mentions(text)]:
                    continue
                summands = [(s, [f.name for f in s.factors if f.name]) for s in outline(text).summands]
                own = [
                    s
                    for s, names in summands
                    if len(s.factors) == 1 and list(map(self.vocabulary.exact, names)) == [naming.name]
                ]
                for summand, names in summands:
                    roles = [self.vocabulary.role(self.vocabulary.key(name)) for name in names]
                    if (
                        own
                        and roles.count(Role.POINT) == 1
                        and len(summand.factors) > 1
                        and (own[0].side is None) == (summand.side is None)
                    ):
                        signs = [item.sign is not None and item.sign.text == "-" for item in (summand, own[0])]
                        opposite = (signs[0] != signs[1]) != (summand.side != own[0].side)
                        yield f"{text[slice(*summand.span)]}{'-' if opposite else '+'}§"

    def _look_over_boundary(self, line: Line, link: int, term: Term, preface: str = "") -> None:
        if message := self._normal_difference(line, term):
            self._warn(line, link, preface + message)
        elif self._first_prior and self._lacks_priors(line, normal_form(expand(term), self.role)):
            where = self.page.place(self._first_prior).cited(self.page.place(line, link))
            self._warn(line, link, f"the priors of {where} are left out; this is the boundary only if they are equal")

    def look_over_value(self, line: Line, base: Context) -> None:
        """A display with no relation, such as a density or a score to maximise."""
        best = best_argument(line.sides[0])
        if line.passage.is_display and not line.chain.doubtful:
            with suppress(*_GIVEN_UP):
                term, _ = self._read(line, base, best[2] if best else line.sides[0].text)
                if (
                    term.is_scalar
                    and (best or any(item.op is Op.EXP for item in term.walk()))
                    and (message := self._normal_difference(line, term))
                ):
                    self._warn(line, 0, message)

    def look_over_rule(self, line: Line, link: int, base: Context) -> None:
        """A relation that is neither a definition nor an identity, such as a boundary or a direction up to scale."""
        left, right = (best[2] if (best := best_argument(side)) else side.text for side in line.sides[link : link + 2])
        if line.chain.doubtful or not left or not right:
            return
        with suppress(*_GIVEN_UP):
            if line.sides[link].name and line.chain.sign(link).startswith("\\propto"):
                term, _ = self._read(line, base, right)
                key = self.vocabulary.key(mentions(left)[0].name)
                message = (
                    self._normal_difference(line, term) if term.is_scalar else self._vector_difference(key, line, term)
                )
                if message:
                    self._warn(line, link, message)
                return
            is_written_out = (
                sum(not side.name and bool(mentions(side.text)) for side in line.sides[link : link + 2]) == 2
            )
            functions = is_written_out and not re.search(r"\\text|f_", left + right)
            try:
                term, _ = self._read(
                    line, base, f"{left}-({right})" if right not in ("0", "\\mathbf{0}") else left, functions
                )
            except IllShaped as error:
                text = f"{left}={right}"
                if repair := mended(Planner(self.page, base, line, [left, right]), text, of_arrays=False):
                    self._warn(
                        line,
                        link,
                        f"ill-shaped: {error.message}; it would be well-shaped as {repair.replace('=', f' {line.chain.sign(link)} ', 1)}",
                    )
                return
            if term.is_scalar and shape_of(term) == SCALAR:
                self._look_over_boundary(line, link, term)
