"""The side conditions that a reader needs: in the claim's own names, and without those that plainly hold."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..kernel.statements import against_zero, literal
from ..language import Style, to_latex
from ..terms import ONE, Context, Kind, Op, Term, build, unfold, with_args

_UNKNOWN, _SEMIDEFINITE, _DEFINITE = range(3)
_OF_KIND = {Kind.PSD: _SEMIDEFINITE, Kind.SPD: _DEFINITE, Kind.POSITIVE: _DEFINITE, Kind.COUNT: _DEFINITE}
_ENOUGH = {Op.GE: _SEMIDEFINITE, Op.SUCCEQ: _SEMIDEFINITE, Op.GT: _DEFINITE, Op.NE: _DEFINITE}
_LEFT_AS_THEY_ARE = (Op.SYMBOL, Op.NUMBER, Op.INDEX, Op.IDENTITY, Op.ZEROS, Op.ONES, Op.UNIT, Op.DERIVATIVE)


def needed(conditions: Iterable[Term], context: Context) -> list[Term]:
    parts = dict.fromkeys(part for condition in conditions for part in _factors(condition))
    implied = {against_zero(Op.NE, part.args[0]) for part in parts if part.op is Op.GT}
    return [part for part in parts if part not in implied and not _plainly_holds(part, context)]


def in_words(conditions: Iterable[Term], statement: Term, context: Context) -> tuple[str, ...]:
    """The kernel's conditions for a statement, as LaTeX."""
    names = {unfold(item): item for item in statement.walk() if item.op is Op.NAMED}

    def folded(term: Term) -> Term:
        if not names or term.op in _LEFT_AS_THEY_ARE:
            return term
        return names.get(term) or with_args(term, tuple(map(folded, term.args)))

    def shown(condition: Term) -> str:
        if condition.op is Op.EQ and condition.args[0] is condition.args[1]:
            return rf"{to_latex(condition.args[0], Style(sizes=False))} \text{{ is defined}}"
        return to_latex(condition, Style(sizes=False))

    return tuple(dict.fromkeys(map(shown, needed(map(folded, conditions), context))))


def _factors(condition: Term) -> Iterator[Term]:
    """That a product is not zero is said of each factor."""
    value = condition.args[0]
    if condition.op is Op.NE and value.op is Op.MUL and all(arg.is_scalar for arg in value.args):
        factors = value.args
    elif condition.op is Op.NE and (value.op in (Op.DIV, Op.NEG) or (value.op is Op.POWER and literal(value.args[1]))):
        factors = value.args[:1]
    else:
        yield condition
        return
    for factor in factors:
        yield from _factors(against_zero(Op.NE, factor))


def _plainly_holds(condition: Term, context: Context) -> bool:
    if condition.op not in _ENOUGH or condition is not against_zero(condition.op, condition.args[0]):
        return False
    return _positivity(unfold(condition.args[0]), context) >= _ENOUGH[condition.op]


def _positivity(term: Term, context: Context) -> int:
    """What the form of a scalar or matrix shows, wherever it is defined."""
    match term.op, term.args:
        case Op.SYMBOL, _:
            return _OF_KIND.get(context.kind(term), _UNKNOWN)
        case Op.NUMBER, _ if term.data > 0:
            return _DEFINITE
        case Op.IDENTITY | Op.EXP | Op.PI, _:
            return _DEFINITE
        case Op.POWER | Op.DET | Op.TRACE | Op.TRANSPOSE, [a, *_]:
            return _positivity(a, context)
        case Op.SUM, [_, low, high, body] if low is ONE and high.op is Op.SYMBOL and context.kind(high) is Kind.COUNT:
            return _positivity(body, context)
        case Op.ADD, parts:
            found = [_positivity(part, context) for part in parts]
            return max(found) if all(found) else _UNKNOWN
        case Op.MUL | Op.DIV, [a, b] if a.is_scalar or b.is_scalar:
            return min(_positivity(a, context), _positivity(b, context))
        case Op.MUL, [a, b]:
            first, *middle = a.args if a.op is Op.MUL else [a]
            if build.transpose(b) is first or build.transpose(first) is b:
                return min([_SEMIDEFINITE, *[_positivity(item, context) for item in middle]])
    return _UNKNOWN
