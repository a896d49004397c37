"""The spellings of a derivative."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..terms import Op, Term, build, substitute, symbols
from . import parser
from .doubts import Doubt
from .errors import NotationError, Span, Unsupported
from .factors import Factors
from .names import flatten
from .tree import Node, Syntax, joined, parts, scripts

if TYPE_CHECKING:
    from .elaborator import Elaborator


def variable(reader: Elaborator, node: Node) -> Term:
    return _as_variable(reader.value(node), node)


def _as_variable(term: Term, node: Node) -> Term:
    if term.op is not Op.SYMBOL:
        raise Unsupported("only a name declared with let can be the variable here", node.span)
    return term


def is_leibniz(reader: Elaborator, fraction: Node) -> bool:
    """Whether a fraction is a derivative. A declared d must be upright, or an array that cannot be divided by."""
    found = parser.leibniz(fraction)
    if found is None:
        return False
    sign = scripts(found[0])[0]
    if sign.kind is Syntax.OPERATOR or sign.upright or "d" not in reader.scope.by_stem:
        return True
    declared = reader.scope.plain("d")
    is_array = declared is not None and declared.value is not None and not declared.value.is_scalar
    return is_array and found[2][0].text != "d"


def leibniz(reader: Elaborator, fraction: Node, operand: Node) -> Term:
    found = parser.leibniz(fraction)
    assert found
    sign, body, variables = found[0], found[1] or operand, found[2]
    if not body:
        raise NotationError("this derivative has nothing to differentiate", fraction.span)
    order = [flatten(script) for script in scripts(sign)[2]]
    if not order and len(variables) == 1:
        return reader.derivative(body, variables[0])
    term = reader.value(body)
    by = [reader.value(node) for node in variables]
    if len(by) == 1 and by[0].op is Op.POWER and by[0].args[1].data == 2:
        by = [by[0].args[0]] * 2
    below = fraction.children[1]
    if order != [("2",)] or len(by) != 2 or not any(item.is_scalar for item in by):
        raise Unsupported("of higher derivatives, only the second by a scalar is supported", below.span)
    for item in sorted(by, key=lambda item: not item.is_scalar):
        term = _slope(reader, term, _as_variable(item, below))
    return term


def application(reader: Elaborator, head: Node, argument: Node, run: Factors) -> Term:
    r"""\nabla_b f, \nabla f(b), \partial_b f, or a fraction with no function above its line."""
    base, by, sups = scripts(head)
    factors = parts(argument, Syntax.PRODUCT)
    if base.kind is Syntax.FRACTION and not is_leibniz(reader, base):
        run.put_back(factors)
        return reader.primary(base)
    if sups:
        raise Unsupported("a Hessian is not part of the claim language", base.span)
    if base.kind is not Syntax.FRACTION and not by:
        run.put_back(factors)
        return prime(reader, reader.factor(run), base.span)
    ends_early = len(factors) > 1 and scripts(factors[0])[0].is_a(Syntax.GROUP, "(", "[", r"\{")
    if ends_early and reader.takes_other(Doubt.DERIVATIVE_SCOPE, likely=factors[0].is_a(Syntax.GROUP, "[")):
        run.put_back(factors[1:])
        argument = joined(Syntax.PRODUCT, factors[:1])
    return reader.derivative(argument, by) if by else leibniz(reader, base, argument)


def _slope(reader: Elaborator, body: Term, by: Term) -> Term:
    """A derivative looks through a name that was first declared and then defined."""
    context = reader.scope.context
    for _ in context.definitions:
        hidden = [item for item in symbols(body) if item.data in context.definitions and item.data != by.data]
        if not hidden:
            break
        body = substitute(body, {item: context.definitions[item.data].call(item.args[2:]) for item in hidden})
    return build.derivative(body, by)


def _by_power(reader: Elaborator, body: Term, base: Term, exponent: Term) -> Term | None:
    r"""The derivative by \Sigma^{-1} or \sigma^2, through the chain rule."""
    slope = _slope(reader, body, base)
    if exponent.op is Op.NUMBER and exponent.data == -1:
        return build.neg(build.mul(build.transpose(base), slope, build.transpose(base)))
    if exponent.op is Op.NUMBER and exponent.data == 2 and base.is_scalar:
        return build.div(slope, build.mul(exponent, base))
    return None


def differentiated(reader: Elaborator, body: Term, node: Node) -> Term:
    by, body = reader.sizes.resolve(reader.value(node)), reader.sizes.resolve(body)
    if by.op is Op.POWER and by.args[0].op is Op.SYMBOL and (term := _by_power(reader, body, *by.args)):
        return term
    as_row = by.op is Op.TRANSPOSE
    by = _as_variable(by.args[0] if as_row else by, node)
    definition = reader.scope.context.definitions.get(body.data) if body.op is Op.NAMED else None
    is_at_point = definition and definition.parameters[-1:] == (by,) and by not in symbols(body)
    term = prime(reader, body, node.span) if is_at_point else _slope(reader, body, by)
    as_row = as_row or (not by.is_scalar and reader.takes_other(Doubt.ROW_GRADIENT))
    return build.transpose(term) if as_row else term


def evaluated_at(reader: Elaborator, node: Node) -> Term:
    r"""A term with \right|_{b = c} after it."""
    body, point = node.children
    if point.kind is not Syntax.CHAIN or [sign.text for sign in point.children[1::2]] != ["="]:
        raise Unsupported("say where this is evaluated, as in |_{x = 0}", node.span)
    by = variable(reader, point.children[0])
    if any(by in symbols(reader.value(other)) for other in parts(body, Syntax.SUM)[:-1]):
        raise NotationError("put brackets round all that is evaluated here", node.span)
    term = reader.value(body)
    equation = build.relation(Op.EQ, *reader.sizes.alike([by, reader.value(point.children[2])]))
    return substitute(reader.sizes.resolve(term), {reader.sizes.resolve(by): equation.args[1]})


def prime(reader: Elaborator, call: Term, span: Span) -> Term:
    """The derivative of a defined function of one variable, at the argument of this call."""
    definition = reader.scope.context.definitions.get(call.data) if call.op is Op.NAMED else None
    own = [item for item in definition.parameters if item.op is Op.SYMBOL] if definition else []
    if definition is None or definition.body is None or len(own) != 1:
        raise Unsupported(r"say which variable the derivative is by, as in \nabla_x", span)
    body = _slope(reader, definition.call([*call.args[1:-1], own[0]]), own[0]).args[0]
    return build.derivative(body, own[0], call.args[-1])
