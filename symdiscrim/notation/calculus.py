"""The spellings of a derivative."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ..terms import Op, Term, build, substitute, symbols
from . import spellings as known
from .cursor import Stretch
from .doubts import Doubt
from .errors import NotationError, Unsupported

if TYPE_CHECKING:
    from .reader import Reader


def variable(reader: Reader, stretch: Stretch) -> Term:
    return _as_variable(reader, reader.value(stretch), stretch)


def _as_variable(reader: Reader, term: Term, stretch: Stretch) -> Term:
    if term.op is not Op.SYMBOL:
        raise Unsupported("only a name declared with let can be the variable here", reader.span(stretch))
    return term


def is_leibniz(reader: Reader, above: Stretch, below: Stretch) -> bool:
    """Whether a fraction is a derivative. A declared d must be upright, or an array that cannot be divided by."""
    if above.low == above.high or below.high - below.low < 2:
        return False
    top, bottom, after = reader.tokens[above.low], *reader.tokens[below.low : below.low + 2]
    if top.text == bottom.text == r"\partial":
        return True
    if not top.text == bottom.text == "d" or after.text in ("^", "_", "'", *known.INFIXES):
        return False
    declared = reader.scope.plain("d")
    is_array = declared is not None and declared.value is not None and not declared.value.is_scalar
    return top.upright or "d" not in reader.scope.by_stem or (is_array and after.text != "d")


def leibniz(reader: Reader, above: Stretch, below: Stretch) -> Term:
    with reader.inside(Stretch(above.low + 1, above.high)):
        order = reader.texts(reader.script()) if reader.next == "^" else ["1"]
        rest = Stretch(reader.position, above.high)
    body = reader.value(rest) if rest.low < rest.high else reader.signed()
    parts = reader.split(below, [reader.tokens[below.low].text])[1:]
    if order == ["1"]:
        return _differentiated(reader, body, Stretch(below.low + 1, below.high))
    by = [reader.value(part) for part in parts]
    if len(by) == 1 and by[0].op is Op.POWER and by[0].args[1].data == 2:
        by = [by[0].args[0]] * 2
    if order != ["2"] or len(by) != 2 or not any(item.is_scalar for item in by):
        raise Unsupported("of higher derivatives, only the second by a scalar is supported", reader.span(below))
    for item in sorted(by, key=lambda item: not item.is_scalar):
        body = build.derivative(body, _as_variable(reader, item, below))
    return body


def _by_power(body: Term, base: Term, exponent: Term) -> Term | None:
    r"""The derivative by \Sigma^{-1} or \sigma^2, through the chain rule."""
    slope = build.derivative(body, base)
    if exponent.op is Op.NUMBER and exponent.data == -1:
        return build.neg(build.mul(build.transpose(base), slope, build.transpose(base)))
    if exponent.op is Op.NUMBER and exponent.data == 2 and base.is_scalar:
        return build.div(slope, build.mul(exponent, base))
    return None


def _differentiated(reader: Reader, body: Term, stretch: Stretch) -> Term:
    by = reader.value(stretch)
    if by.op is Op.POWER and by.args[0].op is Op.SYMBOL and (term := _by_power(body, *by.args)):
        return term
    as_row = by.op is Op.TRANSPOSE
    by = _as_variable(reader, by.args[0] if as_row else by, stretch)
    definition = reader.scope.context.definitions.get(body.data) if body.op is Op.NAMED else None
    is_at_point = definition and definition.parameters[-1:] == (by,) and by not in symbols(body)
    term = prime(reader, body, reader.span(stretch)) if is_at_point else build.derivative(body, by)
    as_row = as_row or (not by.is_scalar and reader.takes_other(Doubt.ROW_GRADIENT))
    return build.transpose(term) if as_row else term


def derivative(reader: Reader) -> Term:
    r"""\nabla_b f, \nabla f(b), \partial_b f, \partial f / \partial b, \pdv{b} f or \pdv{f}{b}."""
    command = reader.take()
    if command.text in (r"\pdv", r"\dv"):
        first = reader.argument(command)
        if reader.next == "{":
            return _differentiated(reader, reader.value(first), reader.group())
        return _differentiated(reader, reader.signed(), first)
    if reader.next == "_":
        by = reader.script()
        if reader.next != "^":
            return _differentiated(reader, reader.signed(), by)
    if reader.next == "^":
        raise Unsupported("a Hessian is not part of the claim language", command.span)
    body = reader.factor()
    if command.text == r"\nabla":
        return prime(reader, body, command.span)
    if not (reader.accept("/") and reader.accept(r"\partial")):
        raise NotationError(r"expected / \partial and a variable", reader.peek().span)
    start = reader.position
    reader.factor()
    return _differentiated(reader, body, Stretch(start, reader.position))


def evaluated_at(reader: Reader, term: Term, before: list[Term | None]) -> Term:
    r"""The term, or with \right|_{b = c} after it, its value there. `before` holds the earlier terms of its sum."""
    start = reader.position
    if reader.next not in ("|", r"\rvert") or reader.peek(1).text != "_":
        return term
    reader.take()
    sides = reader.split(reader.script(), ["="])
    if len(sides) != 2:
        reader.position = start
        return term
    by = variable(reader, sides[0])
    if any(other and by in symbols(other) for other in before):
        raise NotationError("put brackets round all that is evaluated here", reader.since(start))
    equation = build.relation(Op.EQ, *reader.sizes.alike([by, reader.value(sides[1])]))
    return substitute(term, {by: equation.args[1]})


def prime(reader: Reader, call: Term, span: tuple[int, int]) -> Term:
    """The derivative of a defined function of one variable, at the argument of this call."""
    definition = reader.scope.context.definitions.get(call.data) if call.op is Op.NAMED else None
    own = [item for item in definition.parameters if item.op is Op.SYMBOL] if definition else []
    if definition is None or definition.body is None or len(own) != 1:
        raise Unsupported(r"say which variable the derivative is by, as in \nabla_x", span)
    return build.derivative(definition.call([*call.args[1:-1], own[0]]), own[0], call.args[-1])
