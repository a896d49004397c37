"""The side conditions that a reader needs: in the claim's own names, and without those that plainly hold."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from ..kernel.statements import against_zero, literal
from ..language import Style, to_latex
from ..operators.eigenvalues import EIGENVALUES
from ..operators.nonreal import NONREAL
from ..operators.reciprocal_gamma import RECIPROCAL_GAMMA
from ..terms import ONE, ZERO, Context, Kind, Op, Term, build, unfold, with_args

_UNKNOWN, _SEMIDEFINITE, _DEFINITE = range(3)
_OF_KIND = {Kind.PSD: _SEMIDEFINITE, Kind.SPD: _DEFINITE, Kind.POSITIVE: _DEFINITE, Kind.COUNT: _DEFINITE}
_OF_OPERATOR = {"normal_cdf": _DEFINITE, "rank": _SEMIDEFINITE}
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
        if RECIPROCAL_GAMMA.made(condition.args[0]) and condition.op is Op.NE:
            return rf"\Gamma({to_latex(condition.args[0].args[0], Style(sizes=False))}) \text{{ is defined}}"
        if NONREAL.made(condition.args[0]):
            return rf"{to_latex(condition.args[0].args[0], Style(sizes=False))} \text{{ has real eigenvalues}}"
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
    if NONREAL.made(condition.args[0]):
        return _has_real_eigenvalues(unfold(condition.args[0].args[0]), context)
    if condition.op is Op.EQ and (power := unfold(condition.args[0])).op is Op.POWER:  # that it is defined
        return power.args[0] is ZERO and _is_size_of_gap(power.args[1])
    if condition.op not in _ENOUGH or condition is not against_zero(condition.op, condition.args[0]):
        return False
    return _positivity(unfold(condition.args[0]), context) >= _ENOUGH[condition.op]


def _has_real_eigenvalues(term: Term, context: Context) -> bool:
    """Whether it is written as a symmetric matrix, or as one times a positive semidefinite one."""
    for a, b in (term.args, term.args[::-1]) if term.op is Op.MUL else ():
        if _positivity(a, context) >= _SEMIDEFINITE and _is_symmetric(b, context):
            return True
    return _is_symmetric(term, context)


def _is_symmetric(term: Term, context: Context) -> bool:
    if term.op is Op.SYMBOL and context.kind(term) in (Kind.SYMMETRIC, Kind.DIAGONAL):
        return True
    if term.op in (Op.ADD, Op.NEG, Op.DIV) or (term.op is Op.MUL and any(arg.is_scalar for arg in term.args)):
        return all(_is_symmetric(arg, context) for arg in term.args)
    if term.op is Op.MUL and term.args[0].op is Op.MUL:
        (first, middle), last = term.args[0].args, term.args[1]
        is_mirrored = first is build.transpose(last) or last is build.transpose(first)
        if is_mirrored or (first is last and _is_symmetric(first, context)):
            return _is_symmetric(middle, context)
    return term.is_scalar or _positivity(term, context) >= _SEMIDEFINITE


def _is_size_of_gap(term: Term) -> bool:
    """Whether it is a², a + |a| or a variance, as in an indicator or a probability."""
    if term.op is Op.ADD:
        return term.args[-1].op is Op.ABS and term.args[:-1] == term.args[-1].args
    return (term.op is Op.POWER and literal(term.args[1]) == 2) or (term.op is Op.COV and term.args[0] is term.args[1])


def _positivity(term: Term, context: Context) -> int:
    """What the form of a scalar or matrix shows, wherever it is defined."""
    match term.op, term.args:
        case Op.SYMBOL, _:
            return _OF_KIND.get(context.kind(term), _UNKNOWN)
        case Op.NUMBER, _ if term.data > 0:
            return _DEFINITE
        case Op.APPLY, _ if term.data.name in _OF_OPERATOR:
            return _OF_OPERATOR[term.data.name]
        case Op.IDENTITY | Op.EXP | Op.PI, _:
            return _DEFINITE
        case Op.POWER | Op.DET | Op.TRACE | Op.TRANSPOSE, [a, *_]:
            return _positivity(a, context)
        case Op.SUM, [_, low, high, body] if low is ONE and high.op is Op.SYMBOL and context.kind(high) is Kind.COUNT:
            return _positivity(body, context)
        case Op.ADD, [a, b] if b.op is Op.POWER and b.args == (ZERO, a):
            return _DEFINITE
        case Op.APPLY, [t] if RECIPROCAL_GAMMA.made(term) and _positivity(t, context) == _DEFINITE:
            return _DEFINITE
        case Op.ADD, parts:
            found = [_positivity(part, context) for part in parts]
            return max(found) if all(found) else _UNKNOWN
        case Op.MUL | Op.DIV, [a, b] if a.is_scalar or b.is_scalar:
            return min(_positivity(a, context), _positivity(b, context))
        case Op.MUL, [a, b] if EIGENVALUES.made(b) and a.op is Op.TRANSPOSE and a.args[0].op is Op.UNIT:
            return _positivity(b.args[0], context)
        case Op.MUL, [a, b]:
            first, *middle = a.args if a.op is Op.MUL else [a]
            if build.transpose(b) is first or build.transpose(first) is b:
                return min([_SEMIDEFINITE, *[_positivity(item, context) for item in middle]])
    return _UNKNOWN
