"""Operators with an argument: fractions, roots, traces, logarithms, moments and the normal density."""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from typing import TYPE_CHECKING

from ..terms import ONE, Op, ShapeError, Term, build
from . import calculus, spellings as known
from .cursor import Stretch
from .doubts import Doubt
from .errors import NotationError, Unsupported
from .names import Written, letter_run, scan_scripts

if TYPE_CHECKING:
    from .reader import Reader

DENSITY = r"\mathcal{N}(# \mid #, #)"
_TWO = build.number(2)
_STARTS_OPERATOR = known.FUNCTIONS | {r"\sum", r"\prod", r"\nabla", r"\partial", r"\cdots"}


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


def fraction(reader: Reader) -> Term:
    command = reader.take()
    above, below = reader.argument(command), reader.argument(command)
    if calculus.is_leibniz(reader, above, below):
        return calculus.leibniz(reader, above, below)
    return build.div(reader.value(above), reader.value(below))


def root(reader: Reader) -> Term:
    command = reader.take()
    degree = reader.value(reader.group()) if reader.next == "[" else _TWO
    radicand = reader.sizes.square(reader.value(reader.group() if reader.next == "(" else reader.argument(command)))
    is_numeral = degree.op is Op.NUMBER and degree.data
    return build.power(radicand, build.number(1 / degree.data) if is_numeral else build.div(ONE, degree))


def bare_operator(reader: Reader) -> tuple[str, int] | None:
    """The operator that bare letters spell here, as in tr(A) or log x, and how many they are."""
    run = letter_run(reader)
    if len(run) < 2 or known.OPERATOR_WORDS.get(run) not in known.FUNCTIONS or run == "Ex":
        return None
    if rf"\text{{{run}}}" in reader.scope.by_stem or all(letter in reader.scope.by_stem for letter in run):
        return None
    return known.OPERATOR_WORDS[run], len(run)


def function(reader: Reader) -> Term:
    name = reader.take().text
    scripts = Written(name, False, False)
    scan_scripts(reader, scripts)
    return applied(reader, name, scripts)


def applied(reader: Reader, name: str, scripts: Written) -> Term:
    """An operator, whose name and scripts have been passed over, with its argument."""
    start = reader.position
    if reader.next in ("(", "[", r"\{", "{"):
        is_round = reader.next == "("
        term = _bracketed(reader, name, start, is_round)
    else:
        term = _unbracketed(reader, name)
    if scripts.sub and name != r"\log":
        raise Unsupported("a subscript on this operator is not part of the claim language", reader.span(scripts.sub))
    if scripts.sub and reader.texts(scripts.sub) != ["e"]:
        term = build.div(term, build.log(reader.value(scripts.sub)))
    for script in scripts.sups:
        term = reader.raised(term, script)
    return term


def _bracketed(reader: Reader, name: str, start: int, is_round: bool) -> Term:
    content = reader.group()
    if name in (r"\E", r"\Var", r"\Cov") and _is_conditional(reader, content):
        raise Unsupported("a conditional moment is not part of the claim language", reader.since(start))
    parts = reader.split(content)
    if len(parts) == 2 and name in _OF_TWO:
        return _OF_TWO[name](*map(reader.value, parts))
    if len(parts) != 1 or name not in _OF_ONE:
        raise NotationError(f"wrong number of arguments for {name[1:]}", reader.since(start))
    argument = reader.value(content)
    if is_round and name == r"\log" and reader.next == "^" and reader.takes_other(_power_doubt(reader, argument)):
        argument = reader.scripted(argument)
    goes_on = is_round and reader.next in ("(", "^", "'")
    if goes_on and name in (r"\E", r"\tr"):
        cannot_end = name == r"\tr" and ONE in argument.shape and not argument.is_scalar
        if cannot_end or (name == r"\E" and argument.op is Op.ADD and reader.takes_other(Doubt.FUNCTION_SCOPE)):
            reader.position = start
            return _unbracketed(reader, name, longest=True)
    return _apply(reader, name, argument)


def _power_doubt(reader: Reader, argument: Term) -> Doubt:
    r"""\log(a)^2 is a squared logarithm, but in \log(2 \pi)^{p/2} the brackets may be there for the power."""
    with reader.inside(Stretch(reader.position, reader.stop)):
        is_whole = "".join(reader.texts(reader.script())).lstrip("-").isdigit()
    return Doubt.FUNCTION_SCOPE if argument.op is Op.MUL and not is_whole else Doubt.FUNCTION_POWER


def _is_conditional(reader: Reader, content: Stretch) -> bool:
    return len(reader.split(content, [r"\mid"])) > 1 or len(reader.split(content, ["|"])) == 2


def _apply(reader: Reader, name: str, argument: Term) -> Term:
    return _OF_ONE[name](reader.sizes.square(argument) if name in (r"\tr", r"\det", r"\logdet") else argument)


def _unbracketed(reader: Reader, name: str, longest: bool = False) -> Term:
    """The operator on the longest run of factors that it fits, up to the next operator; or on the shortest."""
    if name not in _OF_ONE:
        raise NotationError(f"{name[1:]} needs its arguments in brackets", reader.peek().span)
    start = reader.position
    factors = [reader.signed(type(reader).factor)]
    ends = [reader.position]
    while reader.at_factor and reader.next not in _STARTS_OPERATOR and not bare_operator(reader):
        factors.append(reader.factor())
        ends.append(reader.position)
    fitting = [count for count in range(1, len(factors) + 1) if _fits(reader, name, factors[:count])]
    count = max(fitting, default=len(factors))
    if len(fitting) > 1 and not longest and reader.takes_other(Doubt.FUNCTION_SCOPE):
        count = fitting[0]
    elif len(fitting) == 1 and reader.next == "/" and reader.takes_other(Doubt.FUNCTION_SCOPE):
        reader.position = start
        return _apply(reader, name, reader.product())
    reader.position = ends[count - 1]
    return _apply(reader, name, reader.sizes.product(factors[:count]))


def _fits(reader: Reader, name: str, factors: list[Term]) -> bool:
    before = dict(reader.sizes.values)
    try:
        _apply(reader, name, reader.sizes.product(factors))
    except ShapeError:
        return False
    finally:
        reader.sizes.values = before
    return True


def larger_or_smaller(reader: Reader) -> Term:
    r"""\max(a, b) of scalars, as half their sum plus half their distance."""
    command = reader.take()
    parts = reader.split(reader.group()) if reader.next in ("(", r"\{", "[") else []
    if len(parts) != 2:
        raise Unsupported(f"{command.text} over a variable must be one whole side of a relation", command.span)
    a, b = map(reader.value, parts)
    gap = build.absolute(build.sub(a, b))
    body = build.div(build.add(a, b, gap if command.text == r"\max" else build.neg(gap)), _TWO)
    return build.named(command.text + "(#, #)", body, [a, b])


def normal_density(reader: Reader, start: int) -> Term:
    parts = reader.split(reader.group(), [",", ";", "|", r"\mid"])
    if len(parts) != 3:
        raise Unsupported(
            r"a distribution is not a value; the density is \mathcal{N}(x \mid \mu, \Sigma)", reader.since(start)
        )
    x, mean, covariance = map(reader.value, parts)
    x, mean = reader.sizes.alike([x, mean])
    reader.sizes.equate(covariance.shape[0], x.shape[0])
    covariance = reader.sizes.current(covariance)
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
