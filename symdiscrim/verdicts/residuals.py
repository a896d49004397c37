"""Repairs that the numbers suggest: the factor or the term that would close the gap at the counterexample."""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from itertools import combinations, islice, permutations
from typing import TYPE_CHECKING

from ..notation import NotationError, Style, read_term, to_latex
from ..terms import ONE, Context, Kind, Op, Term, build, unfold
from .slips import Slips
from .verdict import Verdict

if TYPE_CHECKING:
    from ..refute import Example

Entries = list[Fraction]

MAX_SUGGESTIONS = 12  # for each term; at a small counterexample many factors have the same value
_STYLE = Style(sizes=False)
_PLAIN_MULTIPLES = {Fraction(1): "", Fraction(2): "2 ", Fraction(1, 2): r"\frac{1}{2} "}


def _entries(example: Example, term: Term) -> Entries | None:
    value = example.value(term)
    texts = [value] if isinstance(value, str) else [entry for row in value or [] for entry in row]
    return None if not texts or any("…" in text for text in texts) else list(map(Fraction, texts))


def _ratio(a: Entries, b: Entries) -> Fraction | None:
    """The number r with a = r b, if there is one."""
    ratio = next((x / y for x, y in zip(a, b, strict=True) if y), None)
    return ratio if ratio is not None and all(x == ratio * y for x, y in zip(a, b, strict=True)) else None


def _scalars(statement: Term, context: Context, example: Example) -> list[tuple[str, Fraction]]:
    """The numerators and denominators that textbook factors are made of, with their values."""
    parts = list(statement.walk())
    counts = [item.symbol for item in context.declarations.values() if item.kind is Kind.COUNT and not item.ranges][:4]
    counts += [item for item in parts if item.op is Op.NAMED and item.is_scalar and not item.free_indices][:2]
    terms = [ONE, *counts, *[build.sub(count, ONE) for count in counts]]
    terms += [build.sub(a, b) for a, b in permutations(counts, 2)]
    terms += [join(a, b) for a, b in combinations(counts, 2) for join in (build.add, build.mul)]
    terms += [build.add(count, ONE) for count in counts] + [build.power(build.neg(ONE), count) for count in counts]
    terms += [build.det(item) for item in parts if item.op is Op.SYMBOL and item.shape[0] is item.shape[1] is not ONE]
    terms += [item for item in unfold(statement).walk() if _is_compound_scalar(item)][:12]
    valued = ((term, _entries(example, term)) for term in dict.fromkeys(terms))
    return [(to_latex(term, _STYLE), value[0]) for term, value in valued if value and value[0]]


def _is_compound_scalar(term: Term) -> bool:
    return term.is_scalar and term.op in (Op.MUL, Op.TRACE) and not term.free_indices


def _factors(value: Fraction, scalars: list[tuple[str, Fraction]]) -> Iterator[str]:
    """Spellings of a factor with this value, the simplest first."""
    pairs = [(i + j, i, j) for i, (_, a) in enumerate(scalars) for j, (_, b) in enumerate(scalars) if a == value * b]
    for _, i, j in sorted(pairs):
        above, below = scalars[i][0], scalars[j][0]
        if i != j:
            yield rf"\frac{{{above}}}{{{below}}}" if j else f"({above})" if " + " in above or " - " in above else above
    if value > 0 and value != 1 and max(value.numerator, value.denominator) < 10:
        yield to_latex(build.number(value))


def completions(slips: Slips, verdict: Verdict) -> Iterator[str]:
    statement, context, example = verdict.statement, verdict.context, verdict.example
    if not (statement and context and statement.op is Op.EQ and len(slips.outline.sides) == 2):
        return
    gap = _entries(example, build.sub(*statement.args))
    if gap is None:
        return
    scalars = _scalars(statement, context, example)
    for summand in slips.summands:
        try:
            term = read_term(slips.at(summand.span), context) if summand.side is not None else None
        except NotationError:
            continue
        value = _entries(example, term) if term and term.shape == statement.args[0].shape else None
        if value is None or (ratio := _ratio(gap, value)) is None:
            continue
        subtracted = bool(summand.sign and summand.sign.text == "-")
        wanted = 1 + (ratio if bool(summand.side) != subtracted else -ratio)
        yield from (slips.scaled(summand, factor) for factor in islice(_factors(wanted, scalars), MAX_SUGGESTIONS))
        first = summand.factors[0]
        if first.head == r"\frac" and len(summand.factors) > 1:
            old = _entries(example, read_term(slips.at(first.span), context))
            factors = _factors(wanted * old[0], scalars) if old and len(old) == 1 else []
            yield from (slips.edited((first.span, factor)) for factor in islice(factors, MAX_SUGGESTIONS))
    yield from _missing_terms(slips, statement, gap, example)


def _missing_terms(slips: Slips, statement: Term, gap: Entries, example: Example) -> Iterator[str]:
    """The right side plus a part of the claim or of its definitions."""
    parts = [item for whole in (statement, unfold(statement)) for item in whole.walk()]
    parts = [item for item in dict.fromkeys(parts) if item.shape == statement.args[0].shape and not item.is_statement]
    parts = [
        item
        for item in parts
        if item.op not in (Op.ADD, Op.NEG, Op.NUMBER) and item.free_indices <= statement.free_indices
    ]
    end = slips.outline.sides[1][1]
    for part in [item for item in parts if item not in statement.args][:40]:
        value = _entries(example, part)
        ratio = _ratio(gap, value) if value else None
        if ratio and abs(ratio) in _PLAIN_MULTIPLES:
            sign = "-" if ratio < 0 else "+"
            yield slips.edited(((end, end), f" {sign} {_PLAIN_MULTIPLES[abs(ratio)]}{to_latex(part, _STYLE)}"))
