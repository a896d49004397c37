"""Repairs that the numbers suggest: the factor or the term that would close the gap between the two sides."""

from __future__ import annotations

import re
from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, permutations, product

from ..language import NotationError, Span, Style, to_latex
from ..refute import Example, draw_point
from ..terms import ONE, Context, Kind, Op, Term, build, symbols
from .slips import Slips, fraction

Entries = list[Fraction]

MAX_SUGGESTIONS = 12  # for each term; at a small counterexample many factors have the same value
_FRACTION = re.compile(r"-?\d{1,1000}(?:[/.]\d{1,1000})?")
_STYLE = Style(sizes=False)
_PLAIN_MULTIPLES = {1: " + ", -1: " - ", 2: " + 2 ", -2: " - 2 "}


def _entries(example: Example, term: Term) -> Entries | None:
    value = example.value(term)
    texts = [value] if isinstance(value, str) else [entry for row in value or [] for entry in row]
    return None if not texts or any(not _FRACTION.fullmatch(text) for text in texts) else list(map(Fraction, texts))


def _ratio(a: Entries, b: Entries) -> Fraction | None:
    """The number r with a = r b, if there is one."""
    ratio = next((x / y for x, y in zip(a, b, strict=True) if y), None)
    return ratio if ratio is not None and all(x == ratio * y for x, y in zip(a, b, strict=True)) else None


def _scalars(statement: Term, context: Context, example: Example, counts_only: bool) -> list[tuple[str, Fraction]]:
    """The numerators and denominators that textbook factors are made of, with their values."""
    parts = [item for item in statement.walk() if not item.free_indices and item not in statement.args]
    parts = [
        item for item in parts if not counts_only or all(context.kind(name) is Kind.COUNT for name in symbols(item))
    ]
    counts = [item.symbol for item in context.declarations.values() if item.kind is Kind.COUNT and not item.ranges][:4]
    counts += [item for item in parts if item.op is Op.NAMED and item.is_scalar and not item.args[1:]][:2]
    terms = [ONE, *counts, *[build.sub(count, ONE) for count in counts]]
    terms += [build.sub(a, b) for a, b in permutations(counts, 2)]
    terms += [join(a, b) for a, b in combinations(counts, 2) for join in (build.add, build.mul)]
    terms += [build.add(count, ONE) for count in counts]
    terms += [build.det(item) for item in parts if item.op is Op.SYMBOL and item.shape[0] is item.shape[1] is not ONE]
    terms += [item for item in parts if item.is_scalar and item.op is Op.MUL and item.depth < 7][:8]
    valued = ((term, _entries(example, term)) for term in dict.fromkeys(terms))
    return [(to_latex(term, _STYLE), value[0]) for term, value in valued if value and value[0]]


def _fractions(value: Fraction, scalars: list[tuple[str, Fraction]]) -> list[tuple[str, str]]:
    """Numerators and denominators of factors with this value, the simplest first."""
    pairs = [(above, below) for above, a in scalars for below, b in scalars if above != below and a == value * b]
    if value > 0 and max(value.numerator, value.denominator) < 10:
        pairs.append((str(value.numerator), str(value.denominator)))
    return sorted(pairs, key=lambda pair: len("".join(pair)))[:MAX_SUGGESTIONS]


def _telling_point(gap: Term, context: Context, fallback: Example | None) -> tuple[Example | None, Entries | None]:
    """A point with unequal sizes, where few factors have the same value, and the gap there."""
    names = [item.name for item in context.declarations.values() if item.kind is Kind.COUNT and not item.ranges]
    for seed, sizes in enumerate([(3, 7, 4, 5), (5, 3, 2, 4), ()]):
        example = None if gap.free_indices else draw_point(context, seed, dict(zip(names, sizes, strict=False)))
        if example and (value := _entries(example, gap)) and any(value):
            return example, value
    return fallback, _entries(fallback, gap) if fallback else None


def completions(
    slips: Slips, statement: Term | None, fallback: Example | None, terms_too: bool = True
) -> Iterator[str]:
    """`fallback` is a counterexample, for when no better point is found."""
    context = slips.context
    if not (statement and statement.op is Op.EQ and len(slips.outline.sides) == 2):
        return
    example, gap = _telling_point(build.sub(*statement.args), context, fallback)
    if example is None or gap is None:
        return
    scalars = _scalars(statement, context, example, counts_only=not terms_too)

    def value_at(span: Span) -> Entries:
        try:
            term = slips.value(slips.at(span))
            return [] if term.free_indices - statement.free_indices else _entries(example, term) or []
        except NotationError:
            return []

    for summand in slips.summands:
        value = value_at(summand.span) if summand.side is not None else []
        if len(value) != len(gap) or (ratio := _ratio(gap, value)) is None:
            continue
        subtracted = bool(summand.sign and summand.sign.text == "-")
        wanted = 1 + (ratio if bool(summand.side) != subtracted else -ratio)
        first = summand.factors[0]
        if len(summand.factors) > 1 and len(old := value_at(first.span)) == 1:
            yield from (slips.edited((first.span, fraction(*pair))) for pair in _fractions(wanted * old[0], scalars))
        yield from (slips.scaled(summand, *pair) for pair in _fractions(wanted, scalars))
    if terms_too:
        yield from _missing_terms(slips, statement, gap, example)


def _without_coefficient(term: Term) -> Term:
    if term.op is Op.NEG or (term.op is Op.MUL and term.args[0].op is Op.NUMBER):
        return _without_coefficient(term.args[-1])
    return term


def _likely_terms(statement: Term, context: Context) -> list[Term]:
    """Parts of the claim and of its definitions, and short products of its names, that have its shape."""
    parts = [item for item in statement.walk() if item.op not in (Op.ADD, Op.NEG, Op.NUMBER) and not item.is_statement]
    names = [item for item in parts if item.op in (Op.SYMBOL, Op.NAMED)]
    names.sort(key=lambda item: item.is_scalar)
    names += [moment for item in symbols(statement) for moment in context.declarations[item.data].moments_at(item)]
    names = list(dict.fromkeys(names))[:4]
    products = []
    for a, b in product(names, repeat=2):
        for left, right in ((a, b), (build.transpose(a), b), (a, build.transpose(b))):
            if left.shape[1] is right.shape[0]:
                both = build.mul(left, right)
                products += [both, build.trace(both)] if both.shape[0] is both.shape[1] is not ONE else [both]
    fitting = (item for item in dict.fromkeys(parts + products) if item.shape == statement.args[0].shape)
    right = statement.args[1]
    there = {*statement.args, *map(_without_coefficient, right.args if right.op is Op.ADD else [right])}
    return [item for item in fitting if item.free_indices <= statement.free_indices and item not in there]


def _missing_terms(slips: Slips, statement: Term, gap: Entries, example: Example) -> Iterator[str]:
    """One more term on the right, or two; but never the whole left side over again."""
    left, end = _entries(example, statement.args[0]), slips.outline.sides[1][1]
    valued = ((part, _entries(example, part)) for part in _likely_terms(statement, slips.context)[:40])
    terms: dict[tuple[Fraction, ...], str] = {}
    for part, value in valued if gap != left else ():
        for multiple, text in _PLAIN_MULTIPLES.items() if value and value != left else ():
            terms.setdefault(tuple(multiple * x for x in value or ()), text + to_latex(part, _STYLE))
    endings = [terms[tuple(gap)]] if tuple(gap) in terms else []
    for first, text in terms.items():
        rest = tuple(x - y for x, y in zip(gap, first, strict=True))
        endings += [text + terms[rest]] if rest in terms and rest != first else []
    yield from (slips.edited(((end, end), ending)) for ending in endings[:MAX_SUGGESTIONS])
