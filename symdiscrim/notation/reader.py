"""The grammar of values: sums of products of factors. It builds shape-checked terms as it goes."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from fractions import Fraction
from typing import TypeVar

from ..terms import ONE, Context, Op, ShapeError, Term, build
from . import brackets, calculus, functions, references, series, spellings as known, statements
from .cursor import Cursor, Stretch
from .doubts import Doubt
from .errors import IllShaped, NotationError, TooLarge, UnknownCommand, Unsupported
from .limits import MAX_DIGITS, MAX_NESTING, MAX_READING_STEPS
from .scope import Scope
from .sizes import Sizes
from .tokens import Kind, tokenize

T = TypeVar("T")

_ENDS_PRODUCT = (known.INFIXES - known.TIMES - {"/"}) | known.CLOSERS | {"", "&", "\\\\", ":", r"\mid", r"\forall", "."}
_JOINS = known.TIMES | {"/"}
_EXPONENT = re.compile(r"e[-+]?[0-9]+")
_TRANSPOSE_MARKS = ("T", "t", r"\top", "'")

_OPENERS: dict[str, Callable[[Reader], Term]] = {
    **dict.fromkeys(["(", "[", r"\{"], brackets.grouped),
    **dict.fromkeys(["|", r"\|", r"\lvert", r"\lVert"], brackets.barred),
    **dict.fromkeys([rf"\begin{{{name}}}" for name in known.MATRICES], brackets.matrix),
    **dict.fromkeys(known.FUNCTIONS, functions.function),
    **dict.fromkeys([r"\sum", r"\prod"], series.over_range),
    **dict.fromkeys([r"\nabla", r"\partial", r"\pdv", r"\dv"], calculus.derivative),
    **dict.fromkeys([r"\max", r"\min"], functions.larger_or_smaller),
    r"\langle": brackets.inner_product,
    r"\frac": functions.fraction,
    r"\sqrt": functions.root,
}


@dataclass
class Progress:
    """What the readers of one formula share, when a definition is read anew inside it."""

    other: frozenset[Doubt] = frozenset()
    index_letters: Collection[str] | None = None
    doubts: set[Doubt] = field(default_factory=set)
    sizes: Sizes = field(default_factory=Sizes)
    expanding: list[str] = field(default_factory=list)
    steps: int = 0
    depth: int = 0
    retries: int = 0


class Reader(Cursor):
    def __init__(self, text: str, context: Context, progress: Progress | None = None) -> None:
        super().__init__(tokenize(text))
        self.text = text
        self.scope = Scope(context)
        self.progress = progress or Progress()
        self.sizes = self.progress.sizes
        self.bound: list[str] = []  # the indices in scope
        self.upper_limits: dict[str, Term | None] = {}
        self.indexing = False  # inside a subscript, where a letter is an index
        self.loose: dict[Term, NotationError] = {}  # free indices used as values; each must index a family too
        self.entry_indices: set[str] = set()
        self.open_bar = ""
        self._after_power = -1  # the position at which the latest exponent ended
        self.links: list[statements.Link] = []

    def nested(self, text: str, context: Context) -> Reader:
        return Reader(text, context, self.progress)

    def takes_other(self, doubt: Doubt) -> bool:
        """Note that there are two readings here, and say which one is wanted."""
        self.progress.doubts.add(doubt)
        return doubt in self.progress.other

    def within(self, stretch: Stretch, rule: Callable[[Reader], T]) -> T:
        """Read exactly these tokens by a rule."""
        if stretch.low >= stretch.high:
            raise NotationError("something is missing here", self.span(Stretch(max(stretch.low - 1, 0), stretch.low)))
        outside = self.position, self.stop, self.open_bar
        (self.position, self.stop), self.open_bar = stretch, ""
        try:
            result = rule(self)
            if self.next:
                raise self.unexpected()
            return result
        finally:
            self.position, self.stop, self.open_bar = outside

    def value(self, stretch: Stretch) -> Term:
        return self.within(stretch, Reader.expression)

    def unexpected(self) -> NotationError:
        token = self.peek()
        if not token.text:
            return NotationError("the formula ends where a value is needed", token.span)
        if token.text in known.CLOSERS or token.text.startswith(r"\end"):
            return NotationError(f"this {token.text} closes nothing, or comes too soon", token.span)
        if token.text in known.INFIXES or token.text in ("^", "_", "&", "\\\\", "."):
            return NotationError(f"{token.text} cannot stand here", token.span)
        return UnknownCommand(token.text, token.span)

    def expression(self) -> Term:
        start = self.position
        terms: list[Term | None] = []
        while not terms or self.next in ("+", "-"):
            ahead = 1 if terms else 0
            if self.peek(ahead).text == r"\cdots":
                self.position += ahead + 1
                terms.append(None)
            else:
                terms.append(calculus.evaluated_at(self, self.signed(), terms))
        try:
            total = build.add(*self.sizes.alike(series.fill_dots(self, terms, Op.SUM, start)))
            return build.div(total, self.expression()) if self.accept(r"\over") else total
        except ShapeError as error:
            raise IllShaped(str(error), self.since(start)) from None

    def signed(self, rule: Callable[[Reader], Term] | None = None) -> Term:
        start, minus = self.position, 0
        while self.next in ("+", "-"):
            minus += self.take().text == "-"
        term = (rule or Reader.product)(self)
        try:
            for _ in range(minus):
                term = build.neg(term)
        except ShapeError as error:
            raise IllShaped(str(error), self.since(start)) from None
        return term

    @property
    def at_factor(self) -> bool:
        """Whether a factor follows with no sign before it."""
        text = self.next
        if text in _ENDS_PRODUCT or text in known.TIMES or text in ("/", self.open_bar) or text.startswith(r"\end"):
            return False
        return not (text == "|" and self.peek(1).text == "_")

    def product(self) -> Term:
        start = self.position
        factors: list[Term | None] = [self.factor()]
        try:
            while (ahead := self.next) in _JOINS or self.at_factor:
                if ahead == "/":
                    self.take()
                    numerator = self.sizes.product(series.fill_dots(self, factors, Op.PRODUCT, start))
                    factors = [build.div(numerator, self._denominator())]
                elif ahead in known.TIMES:
                    is_dot = self.take().text == r"\cdot"
                    factor = None if self.accept(r"\cdots") else self.signed(Reader.factor)
                    if is_dot and factor and factors[-1] and _is_column(factor) and _is_column(factors[-1]):
                        # Between two columns, a dot can only be the inner product.
                        left = self.sizes.product(series.fill_dots(self, factors, Op.PRODUCT, start))
                        factors = [build.transpose(left) if left.shape == factor.shape else left]
                    factors.append(factor)
                else:
                    factors.append(None if self.accept(r"\cdots") else self.factor())
            return self.sizes.product(series.fill_dots(self, factors, Op.PRODUCT, start))
        except ShapeError as error:
            raise IllShaped(str(error), self.since(start)) from None

    def _denominator(self) -> Term:
        """One factor, or as many as make a scalar, as in a / b^T S b."""
        factors = [self.signed(Reader.factor)]
        while self.at_factor and factors[0].shape[0] is ONE:
            is_scalar = factors[-1].shape[1] is ONE and self.sizes.product(factors).is_scalar
            if is_scalar and not self.takes_other(Doubt.SLASH):
                break
            factors.append(self.factor())
        return self.sizes.product(factors)

    def factor(self) -> Term:
        start, progress = self.position, self.progress
        progress.steps += 1
        progress.depth += 1
        try:
            if progress.depth > MAX_NESTING:
                raise TooLarge(f"the formula is nested more than {MAX_NESTING} deep", self.peek().span)
            if progress.steps > MAX_READING_STEPS:
                raise TooLarge("the formula takes too many steps to read", self.peek().span)
            return self.scripted(self._primary())
        except ShapeError as error:
            raise IllShaped(str(error), self.since(start)) from None
        finally:
            progress.depth -= 1

    def _primary(self) -> Term:
        token = self.peek()
        if token.text in _OPENERS:
            return _OPENERS[token.text](self)
        if token.kind is Kind.DIGIT and token.bold:
            return references.constant_array(self)
        if token.kind is Kind.DIGIT or (token.text == "." and self.peek(1).kind is Kind.DIGIT):
            return self._number()
        if (term := references.reference(self)) is not None:
            return term
        if token.text == "{":
            return brackets.grouped(self)
        if token.text in known.ACCENTS:
            raise Unsupported(f"{token.text} makes a new name, so it must stand over a single one", token.span)
        raise self.unexpected()

    def digits(self) -> str:
        r"""Pass over a numeral. Groups of three may be set apart, as in 10\,000."""
        start, text = self.position, ""
        while True:
            token = self.peek()
            is_point = token.text == "." and "." not in text and self.peek(1).kind is Kind.DIGIT
            if not (is_point or (token.kind is Kind.DIGIT and not token.bold)):
                break
            is_apart = text and not is_point and token.start > self.tokens[self.position - 1].end
            if is_apart and [self.peek(ahead).kind is Kind.DIGIT for ahead in range(4)] != [True, True, True, False]:
                raise NotationError(r"two numbers stand side by side; write \cdot for a product", token.span)
            text += self.take().text
        if len(text) > MAX_DIGITS:
            raise TooLarge(f"a number has more than {MAX_DIGITS} digits", self.since(start))
        return text

    def _number(self) -> Term:
        if self.next in ("0", "1") and self.peek(1).text == "_":
            return references.constant_array(self)
        text = self.digits()
        exponent = _EXPONENT.match(self.text, self.tokens[self.position - 1].end)
        if exponent and "e" not in self.scope.by_stem:
            while self.next and self.peek().start < exponent.end():
                self.take()
            text += exponent[0]
        text += "%" * self.accept(r"\%")
        return build.number(int(text)) if text.isdigit() else build.decimal(text)

    def scripted(self, term: Term) -> Term:
        while self.next in ("^", "_", "'"):
            if self.accept("'"):
                term = build.transpose(term)
            elif self.next == "^":
                term = self.raised(term, self.script())
            else:
                term = references.entry(self, term, self.script())
        return term

    def raised(self, base: Term, script: Stretch) -> Term:
        """A transpose, an inverse or a power."""
        texts = self.texts(script)
        if len(texts) > 1 and set(texts) == {"'"}:
            raise Unsupported("a double prime is not part of the claim language", self.span(script))
        inverse = texts[:-1] in (["-"], ["-", "1", "^"])
        if texts and (inverse or len(texts) == 1) and self._is_transpose(base, script, texts[-1]):
            return build.transpose(build.inverse(self.sizes.square(base)) if inverse else base)
        if texts in (["*"], ["+"], ["-"], [r"\dagger"]):
            raise Unsupported(f"a raised {texts[0]} can only be part of a declared name", self.span(script))
        braces = self.tokens[script.low - 1].text == "{"
        if base.is_scalar and script.low - braces - 1 == self._after_power:
            raise NotationError("a double exponent needs braces or brackets", self.span(script))
        power = build.power(self.sizes.square(base), _as_numeral(self.value(script)))
        self._after_power = script.high + braces
        return power

    def _is_transpose(self, base: Term, script: Stretch, mark: str) -> bool:
        if mark not in ("T", "t"):
            return mark in _TRANSPOSE_MARKS
        if any(token.upright for token in self.tokens[slice(*script)]) or base.shape[0] is not base.shape[1]:
            return True
        if not (mark in self.bound or references.is_scalar_letter(self, mark)):
            return True
        usually = mark == "T" and not base.is_scalar
        return usually if base.is_scalar and mark == "t" else usually != self.takes_other(Doubt.LETTER_POWER)


def _is_column(term: Term) -> bool:
    return term.shape[0] is not ONE and term.shape[1] is ONE


def _as_numeral(exponent: Term) -> Term:
    """An exponent such as -1 or 1/2 as one number."""
    if exponent.op not in (Op.NEG, Op.DIV):
        return exponent
    parts = [_as_numeral(arg) for arg in exponent.args]
    if any(part.op is not Op.NUMBER for part in parts) or (exponent.op is Op.DIV and not parts[1].data):
        return exponent
    return build.number(-parts[0].data if exponent.op is Op.NEG else Fraction(parts[0].data, parts[1].data))
