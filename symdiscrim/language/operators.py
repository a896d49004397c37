"""The operators that have a record, and the names that are built in unless they are declared."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from ..operators import OPERATORS
from ..operators.diag import DIAG
from ..operators.eigenvalues import EIGENVALUES
from ..operators.hadamard import HADAMARD
from ..operators.kronecker import KRONECKER
from ..operators.normal_cdf import NORMAL_CDF
from ..operators.reciprocal_gamma import RECIPROCAL_GAMMA
from ..operators.unknown_function import UNKNOWN_FUNCTION
from ..terms import ONE, ZERO, Op, ShapeError, Term, build
from . import dotted
from .doubts import Doubt
from .errors import NotationError, Unsupported
from .factors import Factors
from .names import Name, flatten
from .tree import Node, Syntax, parts, scripts

if TYPE_CHECKING:
    from .elaborator import Elaborator

# The records that each command may mean. The shapes of the arguments choose among them.
BY_COMMAND = {
    command: [operator for operator in OPERATORS.values() if operator.words[:1] == (command[1:],)]
    for command in ["\\" + operator.words[0] for operator in OPERATORS.values() if operator.words]
}
INFIXES = {r"\otimes": KRONECKER, r"\circ": HADAMARD, r"\odot": HADAMARD}
_SIGNS = {Op.EQ: "=", Op.NE: r"\ne", Op.LE: r"\le", Op.LT: "<", Op.GE: r"\ge", Op.GT: ">"}
_USES = {
    r"\Phi": r"the normal distribution function is written \Phi(t)",
    r"\Gamma": r"the Gamma function is written \Gamma(t)",
    r"\lambda": r"an eigenvalue is written \lambda_i(A)",
    r"\delta": r"Kronecker's delta is written \delta_{ij}",
}


def use_of(name: Name) -> str | None:
    """How a built-in name is used, if this is one."""
    needs_script = name.stem in (r"\lambda", r"\delta")
    return None if name.bold or name.sup or needs_script != bool(name.sub) else _USES.get(name.stem)


def called(reader: Elaborator, command: str, run: Factors) -> Term:
    """A named operator on the bracket or the one factor that follows. Several arguments of diag are its blocks."""
    is_bracketed = run.bracket in ("(", "[", r"\{", "{")
    if is_bracketed:
        nodes = parts(run.take_arguments(), Syntax.LIST)
        is_dotted = DIAG in BY_COMMAND[command] and any(node.kind is Syntax.DOTS for node in nodes)
        items = [dotted.row(reader, nodes, run.call.span)] if is_dotted else list(map(reader.value, nodes))
    else:
        items = [reader.factor(run)]
        if run.at_operand:
            raise Unsupported(f"put brackets round the argument of {command[1:]}", run.next.span)
    if len(items) > 1 and DIAG in BY_COMMAND[command]:
        rows = [
            [a if i == j else build.zeros(a.shape[0], b.shape[1]) for j, b in enumerate(items)]
            for i, a in enumerate(items)
        ]
        return build.block(rows)
    if len(items) != 1:
        raise NotationError(f"wrong number of arguments for {command[1:]}", run.call.span)
    argument = reader.sizes.current(items[0])
    if DIAG in BY_COMMAND[command] and argument.shape[0] is ONE and not argument.is_scalar:
        argument = build.transpose(argument)
    *others, last = BY_COMMAND[command]
    for operator in others:
        try:
            return operator(argument)
        except ShapeError:
            continue
    return last(argument)


def joined(reader: Elaborator, join: Node, left: Term, right: Term) -> Term:
    operator = INFIXES[join.text]
    return operator(
        *(reader.sizes.alike([left, right]) if operator is HADAMARD else map(reader.sizes.current, (left, right)))
    )


def binds_tightly(reader: Elaborator, join: Node, before: int, run: Factors) -> bool:
    r"""A B \otimes C D joins the two products, or on its second reading only B and C. `before` counts the factors."""
    rest = run.nodes[run.position :]
    for other in rest:
        if other.is_a(Syntax.MARK, *INFIXES) and INFIXES[other.text] is not INFIXES[join.text]:
            raise Unsupported(f"put brackets where {join.text} and {other.text} meet", other.span)
    return (before > 1 or len(rest) > 1) and reader.takes_other(Doubt.PRODUCT_SCOPE)


def eigenvalue(reader: Elaborator, script: str, position: Term | None, run: Factors) -> Term:
    r"""\lambda_{\max}(A) or \lambda_{\min}(A), whose `script` is max or min; or else the one at this position."""
    matrix = reader.sizes.square(reader.value(run.take_arguments() if run.bracket else run.take()))
    column = EIGENVALUES(matrix)
    place = position or (ONE if script == "max" else matrix.shape[0])
    body = build.mul(build.transpose(build.unit(matrix.shape[0], place)), column)
    if position:
        return build.named(r"\lambda_{#}(#)", body, [position, matrix])
    return build.named(rf"\lambda_{{\{script}}}(#)", body, [matrix])


def special_function(reader: Elaborator, node: Node, run: Factors) -> Term | None:
    r"""\Phi(t) and \Gamma(t)."""
    base, sub, sups = scripts(node)
    if base.text not in (r"\Phi", r"\Gamma") or sub or base.bold or run.bracket not in ("(", "[", r"\{"):
        return None
    if sups:
        raise Unsupported("an inverse or a power of this function is not part of the claim language", node.span)
    argument = reader.value(run.take_arguments())
    if base.text == r"\Phi":
        return NORMAL_CDF(argument)
    return build.named(r"\Gamma(#)", build.div(ONE, RECIPROCAL_GAMMA(argument)), [argument])


def function_call(reader: Elaborator, function: Term, node: Node, own: int, run: Factors) -> Term:
    """f(t), f'(t) or f^{(4)}(t), for a declared function whose name has `own` of the superscripts."""
    marks = "".join(mark for script in scripts(node)[2][own:] for mark in flatten(script))
    order = re.fullmatch(r"('*)|\((\d)\)", marks)
    items = parts(run.content, Syntax.LIST) if run.bracket in ("(", "[") else ()
    if not order or len(items) != 1:
        raise Unsupported("a function stands with one argument in brackets, as in f(t), f'(t) or f(t)^2", node.span)
    argument = reader.value(run.take_arguments())
    return UNKNOWN_FUNCTION(function, build.number(int(order[2] or len(order[1]))), argument)


def is_zero(gap: Term) -> Term:
    """1 if a scalar or an array is zero, and else 0. It is a power of 0."""
    square = build.power(gap, build.number(2)) if gap.is_scalar else build.trace(build.mul(build.transpose(gap), gap))
    return build.power(ZERO, square)


def truth_value(relation: Term) -> Term:
    """1 if a relation between values holds, and else 0."""
    if relation.op not in _SIGNS:
        raise ShapeError("an indicator needs an equation or an inequality")
    gap = build.sub(*relation.args[:: -1 if relation.op in (Op.GE, Op.LT) else 1])
    weak = is_zero(gap) if relation.op in (Op.EQ, Op.NE) else build.power(ZERO, build.add(gap, build.absolute(gap)))
    return weak if relation.op in (Op.EQ, Op.LE, Op.GE) else build.sub(ONE, weak)


def indicator(relation: Term) -> Term:
    """Its label holds the sides of the relation, since a name shows only values."""
    links = relation.args if relation.op is Op.AND else (relation,)
    body = build.mul(*map(truth_value, links))
    label = ", ".join(f"# {_SIGNS[link.op]} #" for link in links)
    return build.named(rf"\mathbf{{1}}\{{{label}\}}", body, [side for link in links for side in link.args])
