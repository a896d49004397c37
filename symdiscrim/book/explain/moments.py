"""The mean and the covariance of forms in random vectors, as a textbook writes them."""

from __future__ import annotations

from typing import NamedTuple

from ...prove.forms import base_letter
from ...terms import SCALAR, Context, Op, Term, build, rewrite, symbols
from .monomials import Monomial, Word, as_term, letters, product
from .rewriting import Algebra, Move


class _Form(NamedTuple):
    """One term of a polynomial: a constant, times a product with random vectors at some places."""

    constant: Term
    word: Word
    places: list[int]


def moment(term: Term, context: Context) -> Term | None:
    """None unless all is linear or quadratic, in vectors that stand alone."""
    sides = [_forms(arg, context) for arg in term.args]
    if any(form is None for side in sides for form in side):
        return None
    first, *second = [[form for form in side if form] for side in sides]
    if term.op is Op.COV:
        pairs = [(a, b) for a in first for b in second[0] if a.places and b.places]
        spread = [_covariance(a, b, context) for a, b in pairs]
        return None if None in spread else build.add(build.zeros(*term.shape), *filter(None, spread))
    spread = [_spread(form, context) for form in first if len(form.places) > 1]
    at_means = rewrite(term.args[0], lambda item: _moments(item, context)[0] if _is_random(item, context) else item)
    return None if None in spread else build.add(at_means, *filter(None, spread))


def _is_random(term: Term, context: Context) -> bool:
    return term.op is Op.SYMBOL and context.kind(term).is_random


def _moments(vector: Term, context: Context) -> list[Term]:
    return context.declarations[vector.data].moments_at(vector)


def _forms(term: Term, context: Context) -> list[_Form | None]:
    def varies(item: Term) -> bool:
        return any(_is_random(symbol, context) for symbol in symbols(item))

    def form(part: Monomial) -> _Form | None:
        inner = [item for item in part.scalars if varies(item[0])]
        if inner and (part.word or inner[1:] or inner[0][1] != 1):
            return None
        word = letters(inner[0][0]) if inner else part.word
        places = [place for place, letter in enumerate(word) if varies(letter)]
        if not all(_is_random(base_letter(word[place]), context) for place in places):
            return None
        constant = Monomial(part.coefficient, tuple(item for item in part.scalars if item not in inner))
        return _Form(as_term([constant], SCALAR), word, places)

    return list(map(form, Algebra(context, [Move.TRANSPOSE, Move.EXPAND]).sum(term)))


def _between(a: Term, b: Term, context: Context) -> Term:
    """Distinct random vectors are uncorrelated."""
    return _moments(a, context)[1] if a is b else build.zeros(a.shape[0], b.shape[0])


def _covariance(a: _Form, b: _Form, context: Context) -> Term | None:
    if any(form.places != [len(form.word) - 1] for form in (a, b)):
        return None
    right = [build.transpose(letter) for letter in reversed(b.word[:-1])]
    return build.mul(a.constant, b.constant, product((*a.word[:-1], _between(a.word[-1], b.word[-1], context), *right)))


def _spread(form: _Form, context: Context) -> Term | None:
    """What the mean of a quadratic form has beyond its value at the means."""
    word, (start, end) = form.word, form.places[:2]
    middle = _between(base_letter(word[end]), base_letter(word[start]), context)
    if form.places == [start, start + 1] and word[end].op is Op.TRANSPOSE:
        return build.mul(form.constant, product((*word[:start], build.transpose(middle), *word[end + 1 :])))
    if form.places == [0, len(word) - 1] and word[0].op is Op.TRANSPOSE:
        return build.mul(form.constant, build.trace(product((*word[1:-1], middle))))
    return None
