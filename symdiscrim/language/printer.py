"""Terms to LaTeX that reads back as the same term."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from fractions import Fraction
from itertools import pairwise

from ..operators import OPS, operator_of
from ..operators.pseudoinverse import PSEUDOINVERSE
from ..operators.unknown_function import UNKNOWN_FUNCTION
from ..terms import ONE, Context, Declaration, Definition, Kind, Op, Term, build, fill
from . import spellings as known
from .names import read_name


@dataclass(frozen=True)
class Style:
    """`bold` sets all vectors and matrices bold or plain; None keeps them as declared. `sizes` writes I_p for I."""

    transpose: str = "T"
    bold: bool | None = None
    renames: Mapping[str, str] = field(default_factory=dict)
    sizes: bool = True


class _Level(IntEnum):
    """How tightly a printed form holds together."""

    ARROW = 0
    OR = 1
    AND = 2
    RELATION = 3
    SUM = 4
    SIGNED = 5
    OPEN = 6  # a product that ends in a sum or derivative, which would take in a further factor
    PRODUCT = 7
    FACTOR = 8  # has a superscript already, or looks wrong with one
    ATOM = 9


_Printed = tuple[str, _Level]
_SIGNS = {op: sign for sign, op in known.RELATIONS.items()}
_CONNECTIVES = {
    Op.AND: (r"\land", _Level.AND),
    Op.OR: (r"\lor", _Level.OR),
    Op.IMPLIES: (r"\implies", _Level.ARROW),
    Op.IFF: (r"\iff", _Level.ARROW),
}
_TALL = (r"\frac", r"\sum", r"\prod", r"\begin")


def _bracketed(text: str, opener: str = "(", closer: str = ")") -> str:
    return rf"\left{opener}{text}\right{closer}" if any(mark in text for mark in _TALL) else f"{opener}{text}{closer}"


def _number(value: Fraction) -> _Printed:
    size = abs(value)
    text = str(size) if size.denominator == 1 else rf"\frac{{{size.numerator}}}{{{size.denominator}}}"
    if value < 0:
        return "-" + text, _Level.SIGNED
    return text, _Level.ATOM if size.denominator == 1 else _Level.FACTOR


def _script(text: str) -> str:
    return text if len(text) == 1 else f"{{{text}}}"


class _Printer:
    def __init__(self, style: Style, whole: Term) -> None:
        self.style = style
        scalars = {item.data for item in whole.walk() if item.is_scalar and item.op in (Op.SYMBOL, Op.NAMED, Op.INDEX)}
        self.mark = r"\top" if style.transpose in scalars else style.transpose

    def at(self, level: _Level, term: Term) -> str:
        text, own = self.printed(term)
        return text if own >= level else _bracketed(text)

    def plain(self, term: Term) -> str:
        return self.printed(term)[0]

    def name(self, spelling: str, term: Term) -> str:
        if spelling in self.style.renames:
            return self.style.renames[spelling]
        bold = None if term.is_scalar else self.style.bold
        if (bold is None and spelling.isascii()) or spelling.startswith(("[", r"\operatorname")):
            return spelling
        head, bracket, arguments = spelling.rpartition("(") if spelling.endswith("#)") else (spelling, "", "")
        name = read_name(head)
        return (name if bold is None else name._replace(bold=bold)).latex() + bracket + arguments

    def sized(self, letter: str, *sizes: Term) -> _Printed:
        script = _script(r" \times ".join(map(self.plain, sizes)))
        return f"{letter}_{script}" if self.style.sizes else letter, _Level.ATOM

    def printed(self, term: Term) -> _Printed:
        args = term.args
        match term.op:
            case Op.NUMBER:
                return _number(term.data)
            case Op.DECIMAL:
                digits, _, exponent = term.data.rstrip("%").partition("e")
                text = digits + rf" \times 10^{{{exponent}}}" * bool(exponent) + r"\%" * term.data.endswith("%")
                return text, _Level.SIGNED if text[0] == "-" else _Level.PRODUCT if exponent else _Level.ATOM
            case Op.PI:
                return r"\pi", _Level.ATOM
            case Op.INDEX:
                return term.data, _Level.FACTOR if "'" in term.data else _Level.ATOM
            case Op.SYMBOL | Op.NAMED:
                return self.named(term)
            case Op.IDENTITY:
                return self.sized(r"\mathbf{I}" if self.style.bold else "I", *args)
            case Op.ZEROS:
                return self.sized(r"\mathbf{0}" if self.style.bold else "0", *args)
            case Op.ONES:
                return self.sized(r"\mathbf{1}", *args)
            case Op.UNIT:
                return rf"\mathbf{{e}}_{_script(self.plain(args[1]))}^{{({self.plain(args[0])})}}", _Level.FACTOR
            case Op.ADD:
                return self.at(_Level.SIGNED, args[0]) + "".join(map(self.summand, args[1:])), _Level.SUM
            case Op.NEG:
                return "-" + self.at(_Level.OPEN, args[0]), _Level.SIGNED
            case Op.MUL:
                return self.product(*args)
            case Op.DIV:
                return rf"\frac{{{self.plain(args[0])}}}{{{self.plain(args[1])}}}", _Level.FACTOR
            case Op.TRANSPOSE:
                return self.transposed(args[0]), _Level.FACTOR
            case Op.POWER:
                return self.power(*args), _Level.FACTOR
            case Op.TRACE:
                return r"\operatorname{tr}" + _bracketed(self.plain(args[0])), _Level.ATOM
            case op if op in OPS:
                return self.applied(term)
            case Op.INTEGRAL:
                return rf"\left(\int {self.at(_Level.PRODUCT, args[0])} \, d {self.plain(args[1])}\right)", _Level.ATOM
            case Op.SUM | Op.PRODUCT:
                sign = r"\sum" if term.op is Op.SUM else r"\prod"
                index, low, high = map(self.plain, args[:3])
                return f"{sign}_{{{index}={low}}}^{{{high}}} {self.at(_Level.OPEN, args[3])}", _Level.OPEN
            case Op.BLOCK:
                rows = r" \\ ".join(" & ".join(map(self.plain, row)) for row in build.block_rows(term))
                return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}", _Level.ATOM
            case Op.DERIVATIVE:
                return self.derivative(*args)
            case Op.EXPECT:
                return r"\operatorname{E}" + _bracketed(self.plain(args[0]), "[", "]"), _Level.ATOM
            case Op.COV:
                name, shown = ("Var", args[:1]) if args[0] is args[1] else ("Cov", args)
                return rf"\operatorname{{{name}}}" + _bracketed(", ".join(map(self.plain, shown))), _Level.ATOM
        return self.statement(term)

    def applied(self, term: Term) -> _Printed:
        """The record's spelling is a call, a superscript, a sign between two factors or a pair of bars."""
        spelling = operator_of(term).latex
        if UNKNOWN_FUNCTION.made(term):
            function, order, t = term.args
            primes = "'" * int(order.data) if order.data < 4 else f"^{{({order.data})}}"
            return self.plain(function) + primes + _bracketed(self.plain(t)), _Level.ATOM
        if PSEUDOINVERSE.made(term) and term.is_scalar:  # a raised + would be its positive part
            spelling = r"\operatorname{pinv}(#)"
        if spelling.endswith("(#)"):
            level = _Level.FACTOR if term.op in (Op.LOG, Op.EXP) else _Level.ATOM
            return spelling[:-3] + _bracketed(self.plain(term.args[0])), level
        if spelling.startswith("#"):
            is_infix = len(term.args) > 1
            operands = [self.at(_Level.FACTOR if is_infix else _Level.ATOM, arg) for arg in term.args]
            return fill(spelling, operands), _Level.SUM if is_infix else _Level.FACTOR
        return _bracketed(f" {self.plain(term.args[0])} ", *spelling.split(" # ")), _Level.ATOM

    def named(self, term: Term) -> _Printed:
        spelling = self.name(term.data, term)
        shown = [self.plain(item) for item in term.args[2 if term.op is Op.SYMBOL else 1 :]]
        if spelling.partition("#")[0].endswith("_{") and "_{#}" in spelling and len(shown[0]) == 1:
            spelling = spelling.replace("_{#}", "_#", 1)
        is_raised = ("^" in spelling or "'" in spelling) and not spelling.endswith(")")
        return fill(spelling, shown), _Level.FACTOR if is_raised else _Level.ATOM

    def summand(self, term: Term) -> str:
        if term.op is Op.NEG:
            return " - " + self.at(_Level.OPEN, term.args[0])
        if term.op is Op.NUMBER and term.data < 0:
            return " - " + _number(-term.data)[0]
        return " + " + self.at(_Level.OPEN, term)

    def product(self, left: Term, right: Term) -> _Printed:
        is_inner_product = left.op is Op.MUL and left.is_scalar and not left.args[0].is_scalar
        first = self.at(_Level.FACTOR if is_inner_product else _Level.PRODUCT, left)
        second, level = self.printed(right)
        if level < _Level.FACTOR and not (level is _Level.OPEN and right.op is not Op.MUL):
            second, level = _bracketed(second), _Level.FACTOR
        last = left.args[1] if left.op is Op.MUL else left
        as_call = second.startswith(("(", "[", r"\left")) and last.op is Op.EXPECT
        joint = r" \cdot " if second[0].isdigit() or second[0] == "." or as_call else " "
        return first + joint + second, min(level, _Level.PRODUCT)

    def transposed(self, base: Term) -> str:
        if base.op is Op.POWER and base.args[1].data == -1 and not base.is_scalar and self.mark != "'":
            return f"{self.at(_Level.ATOM, base.args[0])}^{{-{self.mark}}}"
        if self.mark == "'" and all(item.is_scalar for item in base.walk()):
            return rf"{self.at(_Level.ATOM, base)}^\top"  # a prime on a scalar would be a derivative
        if self.mark == "'":
            return _bracketed(self.plain(base)) + "'" if base.is_scalar else self.at(_Level.ATOM, base) + "'"
        return f"{self.at(_Level.ATOM, base)}^{_script(self.mark)}"

    def power(self, base: Term, exponent: Term) -> str:
        if exponent.op is Op.NUMBER and exponent.data == Fraction(1, 2) and base.is_scalar:
            return rf"\sqrt{{{self.plain(base)}}}"
        text = str(exponent.data) if exponent.op is Op.NUMBER else self.plain(exponent)
        if text.lstrip("-") in ("T", "t") and not base.is_scalar:
            text += r" \cdot 1"
        return f"{self.at(_Level.ATOM, base)}^{_script(text)}"

    def derivative(self, body: Term, variable: Term, at: Term) -> _Printed:
        by = self.plain(variable)
        sign = rf"\frac{{\partial}}{{\partial {by}}}" if variable.is_scalar else rf"\nabla_{_script(by)}"
        text = f"{sign} {self.at(_Level.OPEN, body)}"
        if at is variable:
            return text, _Level.OPEN
        return rf"\left(\left. ({text}) \right|_{{{by} = {self.plain(at)}}}\right)", _Level.ATOM

    def statement(self, term: Term) -> _Printed:
        args = term.args
        if term.op is Op.NOT:
            return r"\neg " + _bracketed(self.plain(args[0])), _Level.RELATION
        if term.op in _CONNECTIVES:
            if term.op is Op.AND and _is_chain(args):
                links = [f" {_SIGNS[link.op]} {self.plain(link.args[1])}" for link in args]
                return self.plain(args[0].args[0]) + "".join(links), _Level.RELATION
            sign, level = _CONNECTIVES[term.op]
            return f" {sign} ".join(self.at(_Level(level + 1), part) for part in args), level
        left, right, *rest = map(self.plain, args)
        if term.op in (Op.MAX, Op.MIN):
            domain = rest[0] + (": " + ", ".join(rest[1:]) if rest[1:] else "")
            return rf"\{term.op}_{_script(domain)} {left} = {right}", _Level.RELATION
        return f"{left} {_SIGNS[term.op]}{f'_{_script(rest[0])}' if rest else ''} {right}", _Level.RELATION


def _is_chain(links: tuple[Term, ...]) -> bool:
    plain = len(links) > 1 and all(link.op in _SIGNS and len(link.args) == 2 for link in links)
    return plain and all(a.args[1] is b.args[0] for a, b in pairwise(links))


def to_latex(term: Term, style: Style | None = None) -> str:
    return _Printer(style or Style(), term).plain(term)


def declaration_line(declaration: Declaration, style: Style | None = None) -> str:
    symbol, kind = declaration.symbol, declaration.kind
    scalar_kind = kind in (Kind.REAL, Kind.POSITIVE, Kind.COUNT, Kind.FUNCTION)
    sizes = () if scalar_kind else symbol.shape if kind is Kind.MATRIX else symbol.shape[:1]
    arguments = ", ".join(to_latex(item, style) for item in declaration.moments or sizes)
    ranges = ", ".join("{} in {}..{}".format(*[to_latex(part, style) for part in item]) for item in declaration.ranges)
    return (
        f"let {to_latex(symbol, style)}: {kind}" + f"({arguments})" * bool(arguments) + f" for {ranges}" * bool(ranges)
    )


def definition_line(definition: Definition, style: Style | None = None) -> str:
    head = to_latex(build.named(definition.label, definition.body or ONE, definition.parameters), style)
    return f"define {head} = {to_latex(definition.body, style) if definition.body else definition.source}"


def context_lines(context: Context, style: Style | None = None) -> list[str]:
    return [
        *[declaration_line(item, style) for item in context.declarations.values()],
        *[definition_line(item, style) for item in context.definitions.values()],
        *[f"assume {to_latex(item, style)}" for item in context.assumptions],
    ]
