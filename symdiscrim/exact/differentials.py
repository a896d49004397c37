"""The differential of a term, as a term."""

from __future__ import annotations

from functools import lru_cache

from ..arithmetic import Unknown
from ..operators import OPS, operator_of
from ..terms import ONE, Context, Op, Term, build, correlated, fresh_index, substitute, with_args
from ..terms.build import add, div, mul, neg, number, power, sub, trace

_LINEAR = (Op.ADD, Op.NEG, Op.TRANSPOSE, Op.TRACE, Op.BLOCK, Op.EXPECT)


@lru_cache(maxsize=1 << 15)
def names(term: Term) -> frozenset[str]:
    """The names of the symbols in a term."""
    return frozenset([term.data] if term.op is Op.SYMBOL else []).union(*map(names, term.args))


def moves_a_distribution(variable: Term, body: Term, context: Context) -> bool:
    """Whether changing the variable changes a distribution in the body, so that "all else fixed" has two readings."""
    declared = [context.declarations[name] for name in names(body) if name in context.declarations]
    if any(variable.data in names(moment) for item in declared for moment in item.moments):
        return True
    ties = any(variable.data in names(pair.assumption) for pair in correlated(context))
    return (ties or context.kind(variable).is_random) and body.has(Op.EXPECT, Op.COV)


@lru_cache(maxsize=1 << 12)
def differential(term: Term, name: str, step: str) -> Term:
    """The first-order change in `term` when each member of the family `name` moves by the same member of `step`.

    It is undefined wherever the rule used does not apply, as for |x| at 0.
    """

    def d(item: Term) -> Term:
        return differential(item, name, step)

    def fixed(*items: Term) -> bool:
        return not any(name in names(item) for item in items)

    if fixed(term):
        return build.zeros(*term.shape)
    a, b = term.args[0], term.args[-1]
    match term.op:
        case Op.TRACE if a.op is Op.POWER and a.args[1].op is Op.NUMBER and a.args[1].data.denominator > 1:
            return mul(a.args[1], trace(mul(power(a.args[0], number(a.args[1].data - 1)), d(a.args[0]))))
        case op if op in _LINEAR:
            return with_args(term, tuple(map(d, term.args)))
        case Op.SYMBOL if fixed(*term.args):
            return build.symbol(step, term.shape, term.args[2:])
        case Op.NAMED:
            return d(a)
        case Op.MUL | Op.COV:
            left, right = with_args(term, (d(a), b)), with_args(term, (a, d(b)))
            return right if fixed(a) else left if fixed(b) else add(left, right)
        case Op.DIV:
            return div(sub(d(a), mul(d(b), term)), b)
        case Op.APPLY if term.data.multilinear:
            args = term.args
            return add(*[term.data(*args[:k], d(x), *args[k + 1 :]) for k, x in enumerate(args) if not fixed(x)])
        case op if op in OPS and (rule := operator_of(term).value_differential):
            return rule(term, d)
        case Op.APPLY if term.data.definition:
            return d(term.data.definition(*term.args))
        case Op.POWER if a.is_scalar:
            by_base = mul(b, power(a, sub(b, ONE)), d(a))
            return by_base if fixed(b) else add(by_base, mul(term, build.log(a), d(b)))
        case Op.POWER if b is number(-1):
            return neg(mul(term, d(a), term))
        case Op.POWER if b.op is Op.NUMBER and b.data.denominator > 1:
            pass
        case Op.POWER if fixed(b):  # one of the sums is empty, and both are undefined unless b is whole
            j = fresh_index(build.index("j"), term.free_indices)
            each = mul(power(a, j), d(a), power(a, sub(sub(b, ONE), j)))
            return sub(build.summation(j, number(0), sub(b, ONE), each), build.summation(j, b, neg(ONE), each))
        case Op.SUM if fixed(*term.args[:3]):
            return with_args(term, (*term.args[:3], d(b)))
        case Op.PRODUCT if fixed(*term.args[:3]):
            low, high = term.args[1:3]
            j = fresh_index(a, term.free_indices | {a})
            before, after = build.product(a, low, sub(j, ONE), b), build.product(a, add(j, ONE), high, b)
            return build.summation(j, low, high, mul(before, substitute(d(b), {a: j}), after))
        case Op.DERIVATIVE if b is term.args[1] and fixed(*b.args):  # mixed derivatives commute
            return with_args(term, (d(a), b, b))
    raise Unknown("this derivative has no exact rule")
