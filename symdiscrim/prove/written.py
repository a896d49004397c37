"""Signs that can be read off a claim as its author wrote it, before it is multiplied out."""

from __future__ import annotations

from ..kernel.signs import STATES
from ..kernel.words import Form, scalar
from ..terms import Op, Term
from . import positivity, sums
from .forms import factors_of, opened, size_of
from .order import plus, sandwich, scaled, trace_product
from .prover import Prover
from .steps import Step


def _palindrome(prover: Prover, factors: list[Term]) -> Step | None:
    algebra = prover.algebra
    if len(factors) == 1:
        return sign(prover, factors[0])
    outer = algebra.normal(factors[-1])
    if algebra.transpose(outer) != algebra.normal(factors[0]):
        return None
    inner = _palindrome(prover, factors[1:-1]) if len(factors) > 2 else None
    return sandwich(prover, outer, inner) if inner or len(factors) == 2 else None


def _trace(prover: Prover, factors: list[Term]) -> Step | None:
    for turn in (factors[k:] + factors[:k] for k in range(len(factors))):
        for cut in range(len(turn), 0, -1):
            first = _palindrome(prover, turn[:cut])
            second = first and cut < len(turn) and _palindrome(prover, turn[cut:])
            if first and (second or cut == len(turn)):
                return trace_product(prover, first, second or None)
    return None


def sign(prover: Prover, term: Term) -> Step | None:
    if term.shape[0] is not term.shape[1]:
        return None
    if ("written", term) not in prover.cache:
        prover.cache["written", term] = _sign(prover, term) or positivity.nonneg(prover, prover.algebra.normal(term), 0)
    return prover.cache["written", term]


def _sign(prover: Prover, term: Term) -> Step | None:
    match term.op, term.args:
        case Op.MUL, [a, b] if a.is_scalar or b.is_scalar:
            factor, rest = (sign(prover, x) for x in ((a, b) if a.is_scalar else (b, a)))
            return factor and rest and scaled(prover, factor, rest)
        case Op.MUL, _:
            return _palindrome(prover, factors_of(term))
        case Op.DIV, [a, b] if (top := sign(prover, a)) and (bottom := sign(prover, b)):
            inverse = scalar(bottom.form.scalar**-1)
            return scaled(prover, prover.noted(inverse, bottom.states, bottom), top)
        case Op.TRACE, [a]:
            return _trace(prover, factors_of(a))
        case Op.POWER, [a, k] if k.op is Op.NUMBER and k.data == 2:
            return _palindrome(prover, [a, a])
        case Op.ADD, parts if all(steps := [sign(prover, part) for part in parts]):
            total = steps[0]
            for step in steps[1:]:
                total = total and step and plus(prover, total, step)
            return total
        case Op.SUM, _ if found := opened(prover, term):
            step = sign(prover, found[1])
            return step and sums.total(prover, found[0], step)
    return None


def learn(prover: Prover, goal: Term) -> None:
    """Make facts of the largest parts of a goal that are non-negative as written."""
    pending = [side for part in goal.walk() if part.op in STATES for side in part.args]
    for term in pending:
        if term.free_indices <= prover.branch.knowledge.indices and prover.once("written", term):
            step = _sign(prover, term) if term.shape[0] is term.shape[1] else None
            if step and _is_hidden(prover, step.form):
                prover.add(step)
            if not step or term.op is not Op.SUM:
                pending += term.args if term.op not in (Op.SUM, Op.PRODUCT, Op.SYMBOL) else []


def _is_hidden(prover: Prover, form: Form) -> bool:
    return 0 < size_of(form) <= positivity.MAX_TERMS and positivity.nonneg(prover, form, 0) is None
