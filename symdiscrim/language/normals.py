"""Probabilities, conditional moments and laws of normal vectors, each written out in means and covariances."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..operators.normal_cdf import NORMAL_CDF
from ..operators.pseudoinverse import PSEUDOINVERSE
from ..terms import ONE, ZERO, Context, Op, Term, build, correlated, symbols
from ..terms.build import add, cov, expect, mul, sub
from ..terms.gaussians import degree, is_all_normal, normal_names
from .errors import Span, Unsupported
from .factors import arguments_in
from .operators import truth_value
from .tree import Node, Syntax, parts

if TYPE_CHECKING:
    from .elaborator import Elaborator

_SIGNS = {Op.LE: r"\le", Op.LT: "<", Op.GE: r"\ge", Op.GT: ">"}
_PROBABILITIES = {op: rf"\Pr(# {sign} #)" for op, sign in _SIGNS.items()}
_OPPOSITES = {Op.GE: Op.LT, Op.GT: Op.LE}
_INTERVALS = {(a, b): rf"\Pr(# {_SIGNS[a]} # {_SIGNS[b]} #)" for a in (Op.LE, Op.LT) for b in (Op.LE, Op.LT)}
_CONDITIONAL = {
    r"\E": r"\operatorname{E}[# \mid #]",
    r"\Var": r"\operatorname{Var}(# \mid #)",
    r"\Cov": r"\operatorname{Cov}(#, # \mid #)",
}
_AT_VALUE = r"\operatorname{E}[# \mid # = #]"
_LABELS = frozenset([_AT_VALUE, *_PROBABILITIES.values(), *_CONDITIONAL.values()])


def _require_affine(term: Term, context: Context, span: Span) -> None:
    """Then it is normal itself, unless an assumption ties its vectors without saying that they are jointly normal."""
    names = normal_names(term, context)
    tied = any(pair.covariance is None and {pair.x.data, pair.y.data} & names for pair in correlated(context))
    if tied or degree(term, names) not in (0, 1) or not is_all_normal(term, context):
        raise Unsupported(r"this needs linear forms in vectors that are declared normal(\mu, \Sigma)", span)


def require_normal_arguments(whole: Term, context: Context, span: Span) -> None:
    """It is checked in the finished term, since a definition may have put other values in these places."""
    for item in whole.walk() if whole.has(Op.COV) else ():
        if item.op is Op.NAMED and item.data in _LABELS:
            for argument in item.args[1:]:
                _require_affine(argument, context, span)
        ends = item.args[1::2] if item.op is Op.NAMED and item.data in _INTERVALS.values() else ()
        if any(degree(end, normal_names(end, context)) != 0 for end in ends):
            raise Unsupported("the ends of an interval must not be random", span)


def probability(event: Term, span: Span) -> Term:
    """Of an inequality in a linear form, or of an interval for it: a < f < b, or |f| < b, or the opposite of that."""
    first, last = event.args[0], event.args[-1]
    if (
        event.op is Op.AND
        and len(event.args) == 2
        and (first.op, last.op) in _INTERVALS
        and first.args[1] is last.args[0]
    ):
        return _interval(first.op, last.op, first.args[0], first.args[1], last.args[1])
    if event.op not in _SIGNS:
        raise Unsupported("an event is one inequality between scalars, or an interval such as a < x < b", span)
    if first.op is not Op.ABS:
        return _one_sided(event)
    op = _OPPOSITES.get(event.op, event.op)
    inside = _interval(op, op, build.neg(last), first.args[0], last)
    return inside if op is event.op else sub(ONE, inside)


def _interval(lower: Op, upper: Op, low: Term, form: Term, high: Term) -> Term:
    """Pr(a < f) + Pr(f < b) − 1, where one of the two must happen. Otherwise they exclude each other, and it is 0."""
    gap = sub(add(*[_one_sided(build.relation(*link)) for link in ((lower, low, form), (upper, form, high))]), ONE)
    body = build.div(add(gap, build.absolute(gap)), build.number(2))
    return build.named(_INTERVALS[lower, upper], body, [low, form, high])


def _one_sided(event: Term) -> Term:
    """Φ(m / √v) for a form of mean m and variance v. If v = 0, the form is m."""
    is_above = event.op in (Op.GE, Op.GT)
    form = sub(*event.args[:: 1 if is_above else -1])
    mean, variance = expect(form), cov(form, form)
    is_fixed = build.power(ZERO, variance)
    spread = NORMAL_CDF(build.div(mean, build.sqrt(add(variance, is_fixed))))
    certain = truth_value(build.relation(Op.GE if event.op in (Op.GE, Op.LE) else Op.GT, mean, ZERO))
    body = add(mul(sub(ONE, is_fixed), spread), mul(is_fixed, certain))
    return build.named(_PROBABILITIES[event.op], body, event.args)


def conditional(reader: Elaborator, name: str, content: Node) -> Term:
    r"""E[x \mid y], Var(x \mid y) or Cov(x, z \mid y), by regression on y. With y = c, the mean is that at c."""
    subjects = [reader.value(item) for item in parts(content.children[0], Syntax.LIST)]
    name = r"\Var" if name == r"\Cov" and len(subjects) == 1 else name
    conditions = [reader.value(item) for item in arguments_in(content.children[1])]
    if name not in _CONDITIONAL or len(subjects) != 1 + (name == r"\Cov") or content.text != "|":
        raise Unsupported("this conditional moment is not part of the claim language", content.span)
    if any(item.is_statement and item.op is not Op.EQ for item in conditions):
        raise Unsupported("a condition is a normal vector, or says what it equals", content.children[1].span)
    given = _stacked([item.args[0] if item.is_statement else item for item in conditions])
    seen = _stacked([item.args[1] if item.is_statement else item for item in conditions])
    x, z = subjects[0], subjects[-1]
    if seen is given:
        weights = mul(cov(x, given), PSEUDOINVERSE(cov(given, given)))
    else:  # a value that y cannot take is no condition, so its covariance must be invertible
        weights = mul(cov(x, given), build.inverse(cov(given, given)))
        if any(
            reader.scope.context.kind(item).is_random
            for item in symbols(seen)
            if item.data in reader.scope.context.declarations
        ):
            raise Unsupported("the value in a condition must not be random", content.children[1].span)
    if name != r"\E":
        return build.named(_CONDITIONAL[name], sub(cov(x, z), mul(weights, cov(given, z))), [*subjects, given])
    mean = add(expect(x), mul(weights, sub(seen, expect(given))))
    if seen is given:
        return build.named(_CONDITIONAL[name], mean, [x, given])
    return build.named(_AT_VALUE, mean, [x, given, seen])


def _stacked(columns: list[Term]) -> Term:
    return columns[0] if len(columns) == 1 else build.block([[column] for column in columns])


def has_law(reader: Elaborator, value: Term, law: Node, span: Span) -> list[Term]:
    r"""The two equations that A x + b \sim \mathcal{N}(m, V) comes to."""
    factors = parts(law, Syntax.PRODUCT)
    is_normal = len(factors) == 2 and factors[0].is_a(Syntax.LETTER, r"\mathcal{N}", "N")
    items = arguments_in(factors[1].children[0]) if is_normal and factors[1].is_a(Syntax.GROUP, "(") else []
    if len(items) != 2:
        raise Unsupported(r"the only law in the claim language is \mathcal{N}(m, V)", law.span)
    _require_affine(value, reader.scope.context, span)
    moments = expect(value), cov(value, value)
    pairs = [reader.sizes.alike([moment, reader.value(item)]) for moment, item in zip(moments, items, strict=True)]
    return [build.relation(Op.EQ, *pair) for pair in pairs]
