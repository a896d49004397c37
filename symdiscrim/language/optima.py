r"""\arg\max and \arg\min, as an extremum and a statement on where it is reached."""

from __future__ import annotations

from fractions import Fraction

from ..terms import Context, Kind, Op, Term, build, correlated, substitute, symbols
from ..terms.gaussians import degree, random_names
from .errors import Span, Unsupported
from .scope import declared_kind

_SCALED_ALIKE = (Op.NAMED, Op.NEG, Op.TRANSPOSE, Op.TRACE, Op.ABS, Op.NORM, Op.EXPECT)


def _homogeneity(term: Term, variable: Term) -> Fraction | None:
    """The k for which the term at tb is tᵏ times that at b, for all t > 0, if its form shows one."""
    if variable not in symbols(term):
        return Fraction(0)
    if term is variable:
        return Fraction(1)
    parts = [_homogeneity(arg, variable) for arg in (term.args[:1] if term.op is Op.NAMED else term.args)]
    known = [part for part in parts if part is not None]
    if len(known) < len(parts) or term.op is Op.DERIVATIVE:
        return None
    if not any(known) or term.op in _SCALED_ALIKE or (term.op is Op.ADD and len(set(known)) == 1):
        return known[0]
    if term.op in (Op.MUL, Op.COV, Op.DIV):
        return known[0] - known[1] if term.op is Op.DIV else known[0] + known[1]
    if term.op is Op.POWER and term.args[1].op is Op.NUMBER:
        return known[0] * term.args[1].data
    return known[3] if term.op is Op.SUM and not any(known[:3]) else None


def _is_even(term: Term, variable: Term) -> bool:
    """For a term of degree 0: whether it is rational in the variable, so that it is the same at b and −b."""
    roots = [x for x in term.walk() if x.op is Op.POWER and (x.args[1].op is not Op.NUMBER or x.args[1].data % 1)]
    others = [x for x in term.walk() if x.op in (Op.ABS, Op.NORM)]
    return not any(variable in symbols(item) for item in roots + others)


def _on_ray(body: Term, variable: Term, direction: Term, constraints: list[Term], span: Span) -> tuple[Term, bool]:
    """A multiple v of the direction such that, if any multiple is best, v or −v is; and whether v itself is."""
    equations = [
        item for item in constraints if item is not build.relation(Op.NE, variable, build.zeros(*variable.shape))
    ]
    if not equations and _homogeneity(body, variable) == 0:
        return direction, _is_even(body, variable)
    if len(equations) == 1 and equations[0].op is Op.EQ and equations[0].args[0].is_scalar:
        side, level = equations[0].args
        order = _homogeneity(side, variable)
        is_quadratic = order == 2 and _is_even(side, variable)
        if variable not in symbols(level) and (is_quadratic or (side.op is Op.NORM and side.args[0] is variable)):
            scale = build.div(level, substitute(side, {variable: direction}))
            power = _homogeneity(body, variable)
            is_even = power is not None and power % 2 == 0 and _is_even(body, variable)
            return build.mul(build.sqrt(scale) if is_quadratic else scale, direction), is_even
    raise Unsupported(
        "a direction can be checked only for a function that is free of scale, or under one quadratic constraint", span
    )


def _is_in_plain_sight(variable: Term, point: Term, body: Term, context: Context) -> bool:
    """Whether substitution gives the body's value at the point. A family or a distribution may hide the variable."""
    laws = [moment for item in context.declarations.values() for moment in item.moments]
    laws += [pair.assumption for pair in correlated(context)]
    is_random = bool(random_names(variable, context)) or degree(point, random_names(point, context)) != 0
    is_hidden = body.has(Op.EXPECT, Op.COV) and (is_random or any(variable in symbols(law) for law in laws))
    return not (variable.args[2:] or is_hidden)


def optimum(kind: Op, relation: Term, body: Term, constraints: list[Term], context: Context, span: Span) -> list[Term]:
    """`relation` is b = v or b ∝ v. The bound f(v) is reached, and only where the relation holds."""
    variable, point = relation.args[:2]
    if variable in symbols(point):
        raise Unsupported("the best point must be free of the variable", span)
    if not all(_is_in_plain_sight(variable, point, item, context) for item in (body, *constraints)):
        raise Unsupported("the variable must not be one of a family, or be tied to what is random", span)
    is_best = True
    if relation.op is Op.PROPTO:
        is_free = declared_kind(context, variable) in (Kind.VECTOR, Kind.MATRIX)
        if not is_free or any(variable in symbols(item) for item in context.assumptions):
            raise Unsupported("a direction can be checked only for a vector of which nothing is assumed", span)
        point, is_best = _on_ray(body, variable, point, constraints, span)
    value = substitute(body, {variable: point})
    if not is_best:
        other = substitute(body, {variable: build.neg(point)})
        gap = build.absolute(build.sub(value, other))
        value = build.div(build.add(value, other, gap if kind is Op.MAX else build.neg(gap)), build.number(2))
    reached = [*constraints, build.relation(Op.EQ, body, value)]
    premise = reached[0] if len(reached) == 1 else build.connective(Op.AND, *reached)
    return [build.extremum(kind, body, value, variable, *constraints), build.connective(Op.IMPLIES, premise, relation)]
