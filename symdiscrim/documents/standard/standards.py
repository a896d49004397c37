"""Looks over definitions and rules, which no proof can fault, and warns where one departs from the standard."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

from ...budget import OutOfBudget
from ...notation import IllShaped, NotationError, outline
from ...notation.outline import Summand
from ...terms import ONE, Context, Op, ShapeError
from ..names.mentions import mentions
from ..names.page import Line, Naming, Page, Side
from ..names.probabilities import LIKELIHOOD
from ..names.questions import best_argument
from ..names.setting import BadDefinition, shape_of
from ..names.vocabulary import SCALAR, Role
from . import definitions, scatter_forms
from .expansion import TooManyTerms
from .lookover import NEARBY, Lookover

_BRACKET_TWICE = re.compile(r"(\([^()]+\))\1")  # A scalar would have been squared.
_GIVEN_UP = (NotationError, BadDefinition, TooManyTerms, ShapeError, OutOfBudget)


def _objective(side: Side) -> str:
    best = best_argument(side)
    return best[2] if best else side.text


class Standards:
    def __init__(self, page: Page) -> None:
        self.page, self.vocabulary = page, page.vocabulary
        self.look = Lookover(page, self.is_sound)
        self.warnings = self.look.warnings
        self._seen: set[Naming] = set()

    def is_faulted(self, naming: Naming) -> bool:
        return naming.line in self.warnings

    def is_sound(self, naming: Naming, base: Context) -> bool:
        """Whether a definition can be used, and has drawn no warning. Each is looked over once, when first needed."""
        line = naming.line
        if line is not None and naming not in self._seen and naming in line.namings:
            self._seen.add(naming)
            if not line.skipped and not naming.is_figure:
                with suppress(*_GIVEN_UP):
                    self._look_over_definition(naming, line, base)
        return not self.is_faulted(naming) and naming not in self.page.unusable

    def _look_over_definition(self, naming: Naming, line: Line, base: Context) -> None:
        look, text = self.look, _objective(Side(naming.body))
        if text != naming.body:
            self.page.unusable.add(naming)
        key = self.vocabulary.key(naming.name)
        is_matrix = self.vocabulary.shape(key)[1] != "1" and not naming.squared
        is_surely_matrix = is_matrix and bool(
            key.bold
            or self.vocabulary.evidence[key].inverted
            or (self.vocabulary.multivariate and _BRACKET_TWICE.search(text))
        )
        try:
            body, setting = look.read(line, base, text, one_dimension=not is_surely_matrix)
        except IllShaped as error:
            look.warn(
                line, naming.link, look.ill_shaped(line, base, text, error, is_matrix) if naming.is_first else None
            )
            return
        if body.has(Op.EXPECT, Op.COV):
            self.page.unusable.add(naming)
        if naming.is_first:
            look.warn(line, naming.link, definitions.difference(look, naming, line, body, setting))
        in_one_dimension = set(setting.shapes.values()) <= {SCALAR} and self.vocabulary.is_firm(key)
        if self.is_sound(naming, base) and not in_one_dimension and all(len(size) == 1 for size in shape_of(body)):
            self.page.shapes[naming] = shape_of(body)
        if naming.is_first and body.is_scalar and not naming.is_function:
            self._look_over_intercept(naming, line, base)

    def _look_over_intercept(self, naming: Naming, line: Line, base: Context) -> None:
        look, forms = self.look, list(islice(self._linear_forms(naming, line), 6))
        if not forms:
            return
        rule = look.read(line, base, f"{forms[0][0]}({naming.body})")[0]
        if message := look.normal_difference(rule):
            look.warn(line, naming.link, f"as the constant of a linear rule: {message}")
        elif all(self._is_whole_rule(text) for _, text in forms):
            look.warn(line, naming.link, look.lost_priors(line, naming.link, rule))

    def _is_whole_rule(self, text: str) -> bool:
        """Whether a linear form is the whole log odds or boundary: no likelihood ratio, and no threshold beside it."""
        others = [
            item for item in mentions(text) if not item.arguments and self.look.role_of(item.name) is not Role.POINT
        ]
        return len(others) <= 2 and LIKELIHOOD not in text and "f_" not in text

    def _linear_forms(self, naming: Naming, line: Line) -> Iterator[tuple[str, str]]:
        """`w^T x +` or `w^T x -`, with each relation nearby that adds the name to such a term or compares the two."""
        near = self.page.lines[max(line.position - NEARBY, 0) : line.position + NEARBY]
        for other in sorted(near, key=lambda other: abs(other.position - line.position)):
            for link in range(max(len(other.sides) - 1, 1)):
                text = "=".join(side.text for side in other.sides[link : link + 2])
                if naming.name in [self.vocabulary.exact(mention.name) for mention in mentions(text)]:
                    yield from ((term, text) for term in self._linear_terms(naming, text))

    def _linear_terms(self, naming: Naming, text: str) -> Iterator[str]:
        def is_minus(summand: Summand) -> bool:
            return summand.sign is not None and summand.sign.text == "-"

        named = [(item, [factor.name for factor in item.factors if factor.name]) for item in outline(text).summands]
        own = [
            item
            for item, names in named
            if len(item.factors) == len(names) == 1 and self.vocabulary.exact(names[0]) == naming.name
        ]
        linear = [
            summand
            for summand, names in (named if own else [])
            if list(map(self.look.role_of, names)).count(Role.POINT) == 1 and len(summand.factors) > 1
            if (own[0].side is None) == (summand.side is None)
        ]
        for summand in [item for item in linear if item.side == own[0].side] or linear:
            opposite = (is_minus(summand) != is_minus(own[0])) != (summand.side != own[0].side)
            yield text[slice(*summand.span)] + ("-" if opposite else "+")

    def look_over_value(self, line: Line, base: Context) -> None:
        """A display with no relation, such as a density or a score to maximise."""
        side = line.sides[0]
        with suppress(*_GIVEN_UP):
            if line.passage.is_display and (best_argument(side) or "\\exp" in side.text or "e^" in side.text):
                term = self.look.read(line, base, _objective(side))[0]
                self.look.warn(line, 0, self.look.normal_difference(term) if term.is_scalar else None)

    def look_over_rule(self, line: Line, link: int, base: Context) -> None:
        """A relation that is neither a definition nor an identity, such as a boundary or a direction up to scale."""
        look, sides = self.look, line.sides[link : link + 2]
        left, right = map(_objective, sides)
        with suppress(*_GIVEN_UP):
            if sides[0].name and line.chain.sign(link).startswith("\\propto"):
                term, key = look.read(line, base, right)[0], self.vocabulary.key(sides[0].name.name)
                message = (
                    look.normal_difference(term)
                    if term.is_scalar
                    else definitions.vector_difference(look, key, line, term)
                )
                look.warn(line, link, message)
                return
            is_written_out = all(not side.name and mentions(side.text) for side in sides)
            functions = is_written_out and "\\text" not in left + right and "f_" not in left + right
            try:
                term = look.read(line, base, left if right in ("0", "\\mathbf{0}") else f"{left}-({right})", functions)[
                    0
                ]
            except IllShaped as error:
                look.warn(line, link, look.ill_shaped(line, base, f"{left} {line.chain.sign(link)} {right}", error))
                return
            if term.is_scalar:
                look.warn(line, link, look.normal_difference(term) or look.lost_priors(line, link, term))
            elif term.shape[1] is ONE:
                look.warn(line, link, scatter_forms.pencil_difference(term, look.role, self.vocabulary.is_between))
