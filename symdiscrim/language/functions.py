"""Operators with an argument: fractions, roots, traces, logarithms, moments and the normal density."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING

from ..terms import ONE, Kind, Op, ShapeError, Term, build
from . import calculus, normals, operators, spellings as known
from .doubts import Doubt
from .errors import NotationError, Unsupported
from .factors import Factors, arguments_in
from .names import flatten, operator_as_word
from .tree import EMPTY, Node, Syntax, parts, scripted, scripts

if TYPE_CHECKING:
    from .elaborator import Elaborator

DENSITY = r"\mathcal{N}(# \mid #, #)"
_TWO = build.number(2)


def _correlation(a: Term, b: Term) -> Term:
    if not (a.is_scalar and b.is_scalar):
        raise ShapeError("a correlation needs two scalars")
    spread = build.sqrt(build.mul(build.cov(a, a), build.cov(b, b)))
    return build.named(r"\operatorname{Corr}(#, #)", build.div(build.cov(a, b), spread), [a, b])


_OF_ONE: dict[str, Callable[[Term], Term]] = {
    r"\tr": build.trace,
    r"\det": build.det,
    r"\log": build.log,
    r"\exp": build.exp,
    r"\logdet": lambda a: build.log(build.det(a)),
    r"\E": build.expect,
    r"\Var": lambda a: build.cov(a, a),
    r"\Cov": lambda a: build.cov(a, a),
}
_OF_TWO: dict[str, Callable[[Term, Term], Term]] = {r"\Cov": build.cov, r"\Corr": _correlation}


def fraction(reader: Elaborator, node: Node) -> Term:
    if calculus.is_leibniz(reader, node):
        return calculus.leibniz(reader, node, EMPTY)
    return build.div(*map(reader.value, node.children))


def root(reader: Elaborator, node: Node) -> Term:
    degree = reader.value(node.children[1]) if node.children[1] else _TWO
    radicand = reader.sizes.square(reader.value(node.children[0]))
    if degree.op is not Op.NUMBER or not degree.data:
        return build.power(radicand, build.div(ONE, degree))
    exponent = build.number(1 / degree.data)
    if degree.data % 2 != 1 or not radicand.is_scalar or _is_plainly_positive(reader, radicand):
        return build.power(radicand, exponent)
    # An odd root keeps the sign: it is that of the positive part, less that of the negative part.
    size = build.absolute(radicand)
    roots = [build.power(build.div(join(size, radicand), _TWO), exponent) for join in (build.add, build.sub)]
    return build.named(rf"\sqrt[{degree.data}]{{#}}", build.sub(*roots), [radicand])


def _is_plainly_positive(reader: Elaborator, term: Term) -> bool:
    if term.op is Op.SYMBOL:
        declared = reader.scope.context.declarations.get(term.data)
        return declared is not None and declared.kind in (Kind.POSITIVE, Kind.COUNT, Kind.SPD, Kind.PSD)
    if term.op in (Op.POWER, Op.NAMED, Op.DET, Op.DECIMAL):
        return _is_plainly_positive(reader, term.args[0])
    if term.op in (Op.ADD, Op.MUL, Op.DIV):
        return all(arg.is_scalar and _is_plainly_positive(reader, arg) for arg in term.args)
    return term.op in (Op.ABS, Op.NORM, Op.EXP, Op.PI) or (term.op is Op.NUMBER and term.data >= 0)


def application(reader: Elaborator, node: Node, run: Factors) -> Term:
    """An operator with its argument. The argument goes back among the factors, since shapes decide where it ends."""
    call, sub, sups = scripts(node)
    head, argument = call.children
    base = scripts(head)[0]
    if base.kind is Syntax.FRACTION or base.text in known.DERIVATIVES:
        return calculus.application(reader, head, argument, run)
    run.put_back(parts(argument, Syntax.PRODUCT) if call.text else [scripted(argument, sub, sups, node.span)])
    if letters := _as_declared_letters(reader, head):
        run.put_back(letters)
        return reader.factor(run)
    return reader.applied(base.text, head, run)


def _as_declared_letters(reader: Elaborator, head: Node) -> list[Node]:
    """A declared name wins over an operator: a word such as rank, or the bare letters t and r side by side."""
    base, sub, sups = scripts(head)
    declared = reader.scope.by_stem
    if (not base.upright or base.text in known.OTHER_FUNCTIONS) and rf"\text{{{base.text[1:]}}}" in declared:
        return [operator_as_word(head)]
    typed = "" if base.upright else reader.text[slice(*base.span)]
    if not typed.isalpha() or any(letter not in declared for letter in typed):
        return []
    *first, last = (Node(Syntax.LETTER, text, span=(at, at + 1)) for at, text in enumerate(typed, base.span[0]))
    return [*first, scripted(last, sub, sups, (last.span[0], head.span[1]))]


def applied(reader: Elaborator, name: str, head: Node, run: Factors) -> Term:
    base, sub, sups = scripts(head)
    if name in (r"\max", r"\min"):
        return _larger_or_smaller(reader, name, head, run)
    if name in operators.BY_COMMAND and not (sub or sups):
        return operators.called(reader, name, run)
    if name not in known.FUNCTIONS:
        raise Unsupported(f"{name[1:]} is not part of the claim language", base.span)
    if sub and name != r"\log":
        raise Unsupported("a subscript on this operator is not part of the claim language", sub.span)
    term = _bracketed(reader, name, run) if run.bracket in ("(", "[", r"\{", "{") else _unbracketed(reader, name, run)
    if sub and flatten(sub) != ("e",):
        term = build.div(term, build.log(reader.value(sub)))
    return reader.with_powers(term, sups)


def _bracketed(reader: Elaborator, name: str, run: Factors) -> Term:
    content, is_round, sups = run.content, run.bracket == "(", scripts(run.next)[2]
    if content.kind is Syntax.GIVEN:
        return normals.conditional(reader, name, run.take_arguments())
    items = parts(content, Syntax.LIST)
    if len(items) == 2 and name in _OF_TWO:
        run.take_arguments()
        return _OF_TWO[name](*map(reader.value, items))
    if len(items) != 1 or name not in _OF_ONE:
        raise NotationError(f"wrong number of arguments for {name[1:]}", run.next.span)
    argument = reader.value(content)
    if is_round and name == r"\log" and sups and _takes_power(reader, argument, sups[0]):
        return _apply(reader, name, reader.scripted(argument, run.take()))
    start = run.position
    run.take_arguments()
    if is_round and (sups or run.bracket == "(") and name in (r"\E", r"\tr"):
        cannot_end = name == r"\tr" and ONE in argument.shape and not argument.is_scalar
        if cannot_end or (name == r"\E" and argument.op is Op.ADD and reader.takes_other(Doubt.FUNCTION_SCOPE, True)):
            run.position, run.call = start, EMPTY
            return _unbracketed(reader, name, run, longest=True)
    return _apply(reader, name, argument)


def _takes_power(reader: Elaborator, argument: Term, exponent: Node) -> bool:
    r"""\log(a)^2 is a squared logarithm, but in \log(2 \pi)^{p/2} the brackets may be there for the power."""
    is_whole = "".join(flatten(exponent)).lstrip("-").isdigit()
    if argument.op is Op.MUL and not is_whole:
        return reader.takes_other(Doubt.FUNCTION_SCOPE, likely=True)
    return reader.takes_other(Doubt.FUNCTION_POWER)


def _apply(reader: Elaborator, name: str, argument: Term) -> Term:
    return _OF_ONE[name](reader.sizes.square(argument) if name in (r"\tr", r"\det", r"\logdet") else argument)


def _unbracketed(reader: Elaborator, name: str, run: Factors, longest: bool = False) -> Term:
    """The operator on the longest run of factors that it fits, up to the next operator; or on the shortest."""
    if name not in _OF_ONE:
        raise NotationError(f"{name[1:]} needs its arguments in brackets", run.next.span)
    rest = run.nodes[run.position :]
    factors = [reader.factor(run)]
    ends = [run.position]
    while run.at_operand:
        factors.append(reader.factor(run))
        ends.append(run.position)
    fitting = [count for count in range(1, len(factors) + 1) if _fits(reader, name, factors[:count])]
    count = max(fitting, default=len(factors))
    if len(fitting) > 1 and not longest and reader.takes_other(Doubt.FUNCTION_SCOPE):
        count = fitting[0]
    elif len(fitting) == 1 and run.next.is_a(Syntax.MARK, "/") and reader.takes_other(Doubt.FUNCTION_SCOPE):
        run.position = len(run.nodes)
        return _apply(reader, name, reader.product(Factors(rest)))
    run.position = ends[count - 1]
    return _apply(reader, name, reader.sizes.product(factors[:count]))


def _fits(reader: Elaborator, name: str, factors: list[Term]) -> bool:
    before = dict(reader.sizes.values)
    try:
        _apply(reader, name, reader.sizes.product(factors))
    except ShapeError:
        return False
    finally:
        reader.sizes.values = before
    return True


def _larger_or_smaller(reader: Elaborator, name: str, head: Node, run: Factors) -> Term:
    r"""\max(a, b) of scalars, as half their sum plus half their distance."""
    items = parts(run.take_arguments(), Syntax.LIST) if run.bracket in ("(", r"\{", "[") else ()
    if len(items) < 2:
        raise Unsupported(f"{name} over a variable must be one whole side of a relation", head.span)
    best = reader.value(items[0])
    for other in map(reader.value, items[1:]):
        gap = build.absolute(build.sub(best, other))
        body = build.div(build.add(best, other, gap if name == r"\max" else build.neg(gap)), _TWO)
        best = build.named(name + "(#, #)", body, [best, other])
    return best


def normal_density(reader: Elaborator, head: Node, run: Factors) -> Term:
    items = arguments_in(run.take_arguments())
    if len(items) != 3:
        raise Unsupported(
            r"a distribution is not a value; the density is \mathcal{N}(x \mid \mu, \Sigma)", run.since(head)
        )
    x, mean, covariance = map(reader.value, items)
    x, mean = reader.sizes.alike([x, mean])
    covariance = reader.sizes.square(covariance)
    reader.sizes.equate(covariance.shape[0], x.shape[0])
    x, mean, covariance = map(reader.sizes.current, (x, mean, covariance))
    if covariance.shape != (x.shape[0], x.shape[0]) or x.shape[1] is not ONE:
        raise ShapeError(
            f"the point is {build.describe(x.shape)}, but the covariance is {build.describe(covariance.shape)}"
        )
    gap = build.sub(x, mean)
    if x.is_scalar:
        distance = build.div(build.power(gap, _TWO), covariance)
        volume = build.mul(_TWO, build.PI, covariance)
    else:
        distance = build.mul(build.transpose(gap), build.inverse(covariance), gap)
        volume = build.mul(build.power(build.mul(_TWO, build.PI), x.shape[0]), build.det(covariance))
    body = build.div(build.exp(build.mul(build.number(Fraction(-1, 2)), distance)), build.sqrt(volume))
    return build.named(DENSITY, body, [x, mean, covariance])
