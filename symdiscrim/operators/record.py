"""What is known of an operator, as one frozen record; and the words in which its axioms are written.

An axiom takes terms and gives its premises, then its conclusion; all must be defined. The order signs are those of
Loewner, and include scalars as 1 × 1 matrices. In an axiom `over` a range, which is never empty, the premises hold for
every value of the index.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from ..arithmetic import Value
from ..terms import ONE, SCALAR, Op, Range, Shape, ShapeError, Term, build

Instance = list[Term]
Differential = Callable[[Term, Callable[[Term], Term]], Term]  # of a term, given the way to take that of its arguments


class Axiom(NamedTuple):
    make: Callable[..., Instance]
    over: bool = False  # whether its first argument is a Range
    diagonal: bool = False  # whether its matrices must be declared diagonal
    whole: bool = False  # whether its last argument must be a whole number


@dataclass(frozen=True, eq=False)
class Operator:
    """To the kernel it is an opaque letter with these laws, or else its `definition`. To the evaluator it is `value`.

    The two share no field but `multilinear`, so that each can be tested against the other. An operator with an `op`
    of its own is also known to the kernel's normal form, and has its shape rule in `terms.build`.
    """

    name: str
    latex: str  # with a # for each argument
    value: Callable[..., Value]  # of a budget and the values of the arguments; it raises outside the domain
    shape: Callable[..., Shape] = lambda a: SCALAR  # it raises ShapeError if the arguments do not fit
    op: Op = Op.APPLY
    words: tuple[str, ...] = ()  # that spell it in \operatorname
    sympy: str = ""  # the name of its class there
    multilinear: bool = False  # linear in each argument
    value_differential: Differential | None = None  # for the evaluator
    domain: Callable[..., list[Term]] | None = None  # what holds just where it is defined
    definition: Callable[..., Term] | None = None
    transposed: Callable[..., Term] | None = None  # its transpose, as the same operator on other arguments
    axioms: tuple[Axiom, ...] = ()
    differential: Differential | None = None  # for the kernel
    on_balls: Callable[[Value], Value] | None = None  # for the kernel, to find the sign of a constant

    def __call__(self, *args: Term) -> Term:
        return build.make(self.op, args, self if self.op is Op.APPLY else None)

    def __reduce__(self) -> str | tuple[Any, ...]:
        from . import operator_named

        return operator_named, (self.name,)

    def __repr__(self) -> str:
        return self.name

    def made(self, term: Term) -> bool:
        """Whether the term is this operator on some arguments."""
        return term.op is self.op and (self.op is not Op.APPLY or term.data is self)


def need(holds: bool, message: str = "the axiom does not take these terms", *operands: Term) -> None:
    if not holds:
        raise ShapeError(message.format(*[build.describe(operand.shape) for operand in operands]))


def parts_of(term: Term, op: Op) -> tuple[Term, ...]:
    need(term.op is op)
    return term.args


def is_square(a: Term) -> bool:
    return a.shape[0] is a.shape[1]


def of_scalar(a: Term) -> Shape:
    need(a.is_scalar, "this function needs a scalar, not {}", a)
    return SCALAR


def chain(*factors: Term) -> Term:
    """A matrix product in which no factor is taken for a scalar multiple."""
    need(all(a.shape[1] is b.shape[0] for a, b in pairwise(factors)))
    return build.mul(*factors)


def entry(a: Term, row: Term, column: Term = ONE) -> Term:
    """Of a matrix, or of a column."""
    whole_row = build.mul(build.transpose(build.unit(a.shape[0], row)), a)
    return whole_row if a.shape[1] is column is ONE else build.mul(whole_row, build.unit(a.shape[1], column))


def spans(j: Range, size: Term) -> None:
    need(j.low is ONE and j.high is size)


def eq(a: Term, b: Term) -> Term:
    return build.relation(Op.EQ, a, b)


def zero(a: Term) -> Term:
    return build.relation(Op.EQ, a, build.zeros(*a.shape))


def nonzero(a: Term) -> Term:
    return build.relation(Op.NE, a, build.zeros(*a.shape))


def nonneg(a: Term) -> Term:
    return build.relation(Op.SUCCEQ, a, build.zeros(*a.shape))


def positive(a: Term) -> Term:
    return build.relation(Op.SUCC, a, build.zeros(*a.shape))


def is_symmetric(a: Term) -> Term:
    return eq(a, build.transpose(a))
