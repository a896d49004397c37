"""Normal forms: sums of words in matrix letters, with rational functions as coefficients.

Letters and atoms are terms in a canonical spelling. A word never holds a 1 × 1 subword: that is cut out as an atom.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from ..budget import Budget
from ..terms import ONE, SCALAR, ZERO, Context, Kind, Op, Shape, Term, build
from .field import NOUGHT, UNITY, Field, Ratio
from .polynomials import Poly

Word = tuple[Term, ...]


class Rejected(Exception):
    """The certificate is malformed, or one of its steps does not follow."""


class Form(NamedTuple):
    """The empty word is the identity matrix, or 1."""

    shape: Shape
    terms: dict[Word, Ratio]

    @property
    def scalar(self) -> Ratio:
        return self.terms.get((), NOUGHT)

    def scaled(self, factor: Ratio) -> Form:
        if factor is UNITY:
            return self
        return Form(self.shape, {word: c * factor for word, c in self.terms.items()} if factor else {})

    def plus(self, other: Form) -> Form:
        return collect(self.shape, [*self.terms.items(), *other.terms.items()])

    def minus(self, other: Form) -> Form:
        if not other.terms:
            return self
        return collect(self.shape, [*self.terms.items(), *[(word, -c) for word, c in other.terms.items()]])


def collect(shape: Shape, parts: Iterable[tuple[Word, Ratio]]) -> Form:
    terms: dict[Word, Ratio] = {}
    for word, c in parts:
        terms[word] = terms[word] + c if word in terms else c
    return Form(shape, {word: c for word, c in terms.items() if c.num.terms})


def scalar(value: Ratio) -> Form:
    return Form(SCALAR, {(): value} if value else {})


def monomial(word: Word) -> Form:
    return Form((word[0].shape[0], word[-1].shape[1]), {word: UNITY})


def delta(a: Term, b: Term) -> Term:
    """Kronecker's delta, written as 0 to the power (a − b)²."""
    return build.power(ZERO, build.power(build.sub(a, b), build.number(2)))


def is_square(letter: Term) -> bool:
    return letter.shape[0] is letter.shape[1]


class Words:
    """Products, transposes and traces of normal forms."""

    def __init__(self, context: Context, budget: Budget) -> None:
        self.context = context
        self.budget = budget
        self.field = Field(budget)
        self.forms: dict[Term, Form] = {}
        self.rank: dict[Term, int] = {}  # of each letter, in order of appearance
        self.flipped: dict[Term, Term] = {}
        self.inverse_of: dict[Term, Term] = {}  # pairs of letters that cancel
        self.embeddings: dict[Term, tuple[tuple[Term, ...], int]] = {}  # block columns: their partition and place
        self.closed: dict[Term, Word] = {}  # the atoms that are traces of words
        self._joined: dict[tuple[Word, Word], tuple[Word, Ratio]] = {}
        self._traces: dict[Word, Ratio] = {}

    def normal(self, term: Term) -> Form:
        raise NotImplementedError

    def value(self, term: Term) -> Ratio:
        return self.normal(term).scalar

    def letter(self, term: Term, symmetric: bool = False) -> Term:
        if term not in self.rank:
            mirror = term if symmetric else build.transpose(term)
            self.flipped[term], self.flipped[mirror] = mirror, term
            self.rank[term] = len(self.rank)
            self.rank.setdefault(mirror, len(self.rank))
            if term.op is Op.SYMBOL and self.context.kind(term) is Kind.ORTHOGONAL:
                self.pair(term, mirror)
        return term

    def pair(self, a: Term, b: Term) -> None:
        for x, y in ((a, b), (self.flipped[a], self.flipped[b])):
            self.inverse_of[x], self.inverse_of[y] = y, x

    def atom(self, term: Term) -> Ratio:
        result = self.field.atom(term)
        self.forms.setdefault(term, scalar(result))
        return result

    def order(self, word: Word) -> tuple[int, ...]:
        return (len(word), *map(self.rank.__getitem__, word))

    def flip(self, word: Word) -> Word:
        return tuple(map(self.flipped.__getitem__, reversed(word)))

    def transpose(self, form: Form) -> Form:
        return Form((form.shape[1], form.shape[0]), {self.flip(word): c for word, c in form.terms.items()})

    def seam(self, left: Term, right: Term) -> Ratio | None:
        """The multiple of the identity that two adjacent letters come to, where that is built in."""
        if self.inverse_of.get(left) is right:
            return UNITY
        first = self.flipped[left]
        if first in self.embeddings and right in self.embeddings:
            if self.embeddings[first][0] == self.embeddings[right][0]:
                return UNITY if first is right else NOUGHT
        elif first.op is right.op is Op.UNIT:
            return self.value(delta(first.args[1], right.args[1]))
        elif {first.op, right.op} <= {Op.UNIT, Op.ONES}:
            return self.value(first.args[0]) if first is right else UNITY
        return None

    def join(self, left: Word, right: Word) -> tuple[Word, Ratio]:
        if not left or not right:
            return left + right, UNITY
        key = left, right
        if key not in self._joined:
            factor = UNITY
            while left and right and factor and (outcome := self.seam(left[-1], right[0])) is not None:
                left, right, factor = left[:-1], right[1:], factor * outcome
            word = left + right if factor else ()
            joints = [k for k, letter in enumerate(word) if letter.shape[0] is ONE]
            joints += [len(word)] if word and word[-1].shape[1] is ONE else []
            if len(joints) == 2:
                factor *= self._close(word[joints[0] : joints[1]])
                word = word[: joints[0]] + word[joints[1] :]
            self._joined[key] = word, factor
        return self._joined[key]

    def times(self, a: Form, *others: Form) -> Form:
        for b in others:
            self.budget.spend(1 + len(a.terms) * len(b.terms))
            if a.shape == SCALAR or b.shape == SCALAR:
                a = b.scaled(a.scalar) if a.shape == SCALAR else a.scaled(b.scalar)
                continue
            if a.shape[1] is not b.shape[0]:
                raise Rejected("the shapes of a product do not fit")
            parts = [(self.join(u, v), c, d) for u, c in a.terms.items() for v, d in b.terms.items()]
            a = collect((a.shape[0], b.shape[1]), [(word, c * d * factor) for (word, factor), c, d in parts])
        return a

    def _close(self, word: Word) -> Ratio:
        """The atom for a 1 × 1 word, or for the trace of a word, in which nothing cancels."""
        spellings = [word, self.flip(word)]
        if word[0].shape[0] is not ONE:
            spellings = [w[k:] + w[:k] for w in spellings for k in range(len(w))]
        word = min(spellings, key=self.order)
        term = build.mul(*word) if word[0].shape[0] is ONE else build.trace(build.mul(*word))
        self.closed[term] = word
        return self.atom(term)

    def _trace(self, word: Word) -> Ratio:
        if word not in self._traces:
            cut = next((k for k, letter in enumerate(word) if letter.shape[0] is ONE), 0)
            if not cut and len(word) > 1 and self.seam(word[-1], word[0]) is not None:
                cut = len(word) - 1
            if cut:
                result = self.trace(self.times(monomial(word[cut:]), monomial(word[:cut])))
            elif len(word) == 1 and Op.SUM in (word[0].op, self.flipped[word[0]].op):
                *limits, body = (word[0] if word[0].op is Op.SUM else self.flipped[word[0]]).args
                result = self.value(build.make(Op.SUM, [*limits, build.trace(body)]))
            else:
                result = self._close(word)
            self._traces[word] = result
        return self._traces[word]

    def trace(self, form: Form) -> Ratio:
        if form.shape[0] is not form.shape[1]:
            raise Rejected("a trace needs a square matrix")
        total = NOUGHT
        for word, c in form.terms.items():
            total += c * (self._trace(word) if word else self.value(form.shape[0]))
        return total

    def content(self, form: Form) -> Ratio:
        """The scalar that leaves coprime polynomials as coefficients, with the first of them monic."""
        if len(form.terms) == 1:
            return next(iter(form.terms.values()))
        top, bottom = Poly.constant(0), Poly.constant(1)
        for c in form.terms.values():
            top, bottom = top.gcd(c.num), bottom * (c.den // bottom.gcd(c.den))
        return Ratio(top.scaled(form.terms[min(form.terms, key=self.order)].num.lead), bottom)

    def term(self, form: Form) -> Term:
        """The canonical spelling of a normal form."""
        parts = []
        for word in sorted(form.terms, key=self.order):
            c = self.field.term(form.terms[word])
            body = build.mul(*word) if word else build.identity(form.shape[0])
            parts.append(c if form.shape == SCALAR else body if c is ONE else build.mul(c, body))
        return build.add(*parts) if parts else build.zeros(*form.shape)
