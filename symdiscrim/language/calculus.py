"""The spellings of a derivative."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..terms import ONE, Kind, Op, ShapeError, Term, build, fresh_index, substitute, symbols
from . import parser
from .doubts import Doubt
from .errors import NotationError, Span, Unsupported
from .factors import Factors
from .names import flatten
from .scope import declared_kind
from .tree import EMPTY, Node, Syntax, joined, parts, scripts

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
    if order != [("2",)] or len(by) != 2:
        raise Unsupported("of higher derivatives, only the second is supported", below.span)
    if not any(item.is_scalar for item in by):
        is_row = [item.op is Op.TRANSPOSE for item in by]
        if sorted(is_row) != [False, True] or len(variables) != 2:
            raise Unsupported(r"a second derivative by vectors is written with \partial x \partial x^T", below.span)
        return _hessian(reader, body, variables[is_row[0]], _as_variable(by[is_row[1]].args[0], below))
    if by[0].op is Op.NAMED and len(variables) == 2:  # an entry
        term, by = reader.derivative(body, variables[0]), by[1:]
    for item in sorted(by, key=lambda item: not item.is_scalar):
        term = _by_entry(reader, term, item, below) or _slope(reader, term, _as_variable(item, below))
    return term


def _entrywise(body: Term, taken: Term, each: Callable[[Term], Term]) -> Term:
    """The array in which each entry of the body gives way to a scalar, or for a column to a row."""
    i, j = (fresh_index(build.index(name), body.free_indices | taken.free_indices) for name in ("r", "s"))
    (rows, columns), row, column = body.shape, build.unit(body.shape[0], i), build.unit(body.shape[1], j)
    if columns is ONE:
        return build.summation(i, ONE, rows, build.mul(row, each(build.mul(build.transpose(row), body))))
    inner = build.mul(each(build.mul(build.transpose(row), body, column)), row, build.transpose(column))
    return build.summation(i, ONE, rows, build.summation(j, ONE, columns, inner))


def _jacobian(reader: Elaborator, body: Term, by: Term) -> Term:
    """It has a row for each entry of the body."""
    if body.shape[1] is not ONE or by.shape[1] is not ONE:
        raise ShapeError(
            f"a Jacobian needs two columns, not {build.describe(body.shape)} and {build.describe(by.shape)}"
        )
    return _entrywise(body, by, lambda entry: build.transpose(_slope(reader, entry, by)))


def _hessian(reader: Elaborator, function: Node, by: Node, second: Term) -> Term:
    """The gradient is the reader's own, since a page must first see what the function depends on."""
    gradient = reader.derivative(function, by)
    gradient = gradient.args[0] if gradient.op is Op.TRANSPOSE else gradient
    if gradient.op is not Op.DERIVATIVE or gradient.args[1] is not gradient.args[2]:
        raise Unsupported("a Hessian is taken by a declared variable, and at that variable", by.span)
    body, first = gradient.args[:2]
    matrix = _slope(reader, gradient, second) if second.is_scalar else _jacobian(reader, gradient, second)
    if first is second:
        return build.named(r"[\nabla_{#}^2 (#)]", matrix, [first, body])
    return build.named(r"[\frac{\partial^2}{\partial # \partial #^\top} (#)]", matrix, [first, second, body])


def _by_entry(reader: Elaborator, body: Term, by: Term, node: Node) -> Term | None:
    """The derivative by x_i or X_{ij}, if the variable is such an entry. It is that entry of the gradient."""
    if by.op is not Op.NAMED or not by.data.startswith("[#]_") or by.args[1].op is not Op.SYMBOL:
        return None
    array = by.args[1]
    if declared_kind(reader.scope.context, array) not in (Kind.VECTOR, Kind.MATRIX, Kind.INVERTIBLE):
        raise Unsupported("an entry of this kind of matrix cannot move by itself", node.span)

    def slope(scalar: Term) -> Term:
        return substitute(by.args[0], {array: _slope(reader, scalar, array)})

    whole = slope(body) if body.is_scalar else _entrywise(body, by, slope)
    return build.named(r"[\frac{\partial}{\partial #} (#)]", whole, [by, body])


def integral(reader: Elaborator, node: Node) -> Term:
    r"""\int f \, dx, over all of x's space."""
    low, high, body = node.children
    limits = "".join(flatten(low)), "".join(flatten(high))
    is_whole = limits in (("", ""), (r"-\infty", r"\infty"), (r"-\infty", r"+\infty"))
    is_space = scripts(low)[0].is_a(Syntax.LETTER, r"\mathbb{R}") and not (high or scripts(low)[1] or "+" in limits[0])
    if not (is_whole or is_space):
        raise Unsupported("an integral runs over the whole space of its variable", node.span)
    body, name = _without_differential(body)
    if not name:
        raise Unsupported(r"an integral is one product that ends with its variable, as in \int f(x) \, dx", node.span)
    by, context = variable(reader, name), reader.scope.context
    if declared_kind(context, by) not in (Kind.REAL, Kind.VECTOR) or any(
        by in symbols(item) for item in context.assumptions
    ):
        raise Unsupported("an integral runs over a real number or vector of which nothing is assumed", name.span)
    return build.integral(_unhidden(reader, reader.value(body), by), by)


def _without_differential(node: Node) -> tuple[Node, Node]:
    """The integrand, and the x of the dx that ends it. An operator with no brackets will have taken that in."""
    factors = parts(node, Syntax.PRODUCT)
    if len(factors) > 2 and factors[-2].is_a(Syntax.LETTER, "d"):
        return joined(Syntax.PRODUCT, factors[:-2]), factors[-1]
    if node.kind in (Syntax.PRODUCT, Syntax.SIGNED, Syntax.BINDER) or node.is_a(Syntax.APPLY, "bare"):
        last, name = _without_differential(node.children[-1])
        return node.with_children([*node.children[:-1], last]), name
    return node, EMPTY


def application(reader: Elaborator, head: Node, argument: Node, run: Factors) -> Term:
    r"""\nabla_b f, \nabla f(b), \partial_b f, or a fraction with no function above its line."""
    base, by, sups = scripts(head)
    factors = parts(argument, Syntax.PRODUCT)
    if base.kind is Syntax.FRACTION and not is_leibniz(reader, base):
        run.put_back(factors)
        return reader.primary(base)
    if sups and not (by and base.text == r"\nabla" and [flatten(script) for script in sups] == [("2",)]):
        raise Unsupported(r"a Hessian is written \nabla_x^2 f", base.span)
    if base.kind is not Syntax.FRACTION and not by:
        run.put_back(factors)
        return prime(reader, reader.factor(run), base.span)
    ends_early = len(factors) > 1 and scripts(factors[0])[0].is_a(Syntax.GROUP, "(", "[", r"\{")
    if ends_early and reader.takes_other(Doubt.DERIVATIVE_SCOPE, likely=factors[0].is_a(Syntax.GROUP, "[")):
        run.put_back(factors[1:])
        argument = joined(Syntax.PRODUCT, factors[:1])
    if sups:
        return _hessian(reader, argument, by, variable(reader, by))
    return reader.derivative(argument, by) if by else leibniz(reader, base, argument)


def _slope(reader: Elaborator, body: Term, by: Term) -> Term:
    return build.derivative(_unhidden(reader, body, by), by)


def _unhidden(reader: Elaborator, body: Term, by: Term) -> Term:
    """A derivative or an integral looks through a name that was first declared and then defined."""
    context = reader.scope.context
    for _ in context.definitions:
        hidden = [item for item in symbols(body) if item.data in context.definitions and item.data != by.data]
        if not hidden:
            break
        body = substitute(body, {item: context.definitions[item.data].call(item.args[2:]) for item in hidden})
    return body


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
    if term := _by_entry(reader, body, by, node):
        return term
    as_row = by.op is Op.TRANSPOSE
    by = _as_variable(by.args[0] if as_row else by, node)
    if as_row and not (body.is_scalar or by.is_scalar):
        return build.named(r"[\frac{\partial}{\partial #^\top} (#)]", _jacobian(reader, body, by), [by, body])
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
