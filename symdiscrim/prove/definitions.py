"""The equations that define each letter and atom, added when it first turns up."""

from __future__ import annotations

from itertools import product

from ..kernel.field import UNITY, Ratio, constant
from ..kernel.statements import within
from ..kernel.words import Form, delta
from ..terms import ZERO, Kind, Op, Term, build, substitute
from . import determinants, inverses, operators, powers, roots
from .forms import is_inverse, is_root, items_of, names_in, of_word, opened, subterms
from .prover import Prover
from .steps import Step

_DEFINED = (Op.POWER, Op.DET, Op.LOG, Op.ABS, Op.EXP, Op.UNIT, Op.PRODUCT, Op.APPLY)


def discover(prover: Prover, form: Form, pending: tuple[Step, Term | None] | None = None) -> bool:
    """Whether the form has anything new in it. The defining equations go first in the queue, and then `pending`."""
    new = [item for item in items_of(prover, form) if item not in prover.seen]
    if not new:
        return False
    waiting, prover.queue = ([pending] if pending else []) + prover.queue, []
    try:
        for item in sorted(new, key=lambda item: item.depth):
            if item not in prover.seen:
                prover.seen[item] = None
                _look_inside(prover, item)
                _define(prover, item)
                if prover.has_operators:
                    operators.define(prover, item)
    finally:
        prover.queue += waiting
    return True


def _look_inside(prover: Prover, item: Term) -> None:
    algebra = prover.algebra
    if item in algebra.closed:
        discover(prover, of_word(algebra.closed[item]))
    elif item.op in (Op.SUM, Op.PRODUCT):
        notable = prover.general or any(part.op in _DEFINED for part in subterms(item.args[3]))
        if notable and (found := opened(prover, item)):
            discover(prover, algebra.normal(found[1]))
    elif item.op in (Op.POWER, Op.DET, Op.LOG, Op.EXP, Op.ABS, Op.APPLY):
        for arg in item.args:
            discover(prover, algebra.normal(arg))


def _define(prover: Prover, item: Term) -> None:
    match item.op:
        case Op.SYMBOL | Op.UNIT:
            instances(prover, item)
            _diagonal(prover, item)
        case Op.POWER if is_inverse(item):
            inverses.define(prover, item)
        case Op.POWER if is_root(item) and item.is_scalar:
            prover.add(prover.axiom("root", item), item)
            powers.refine(prover, item, depth=0)
        case Op.POWER if is_root(item):
            roots.define(prover, item)
        case Op.POWER:
            powers.define_power(prover, item)
        case Op.ABS:
            prover.add(prover.axiom("root", build.sqrt(build.mul(item.args[0], item.args[0]))), item)
            powers.refine(prover, item, depth=0)
        case Op.LOG | Op.PRODUCT:
            powers.refine(prover, item, depth=0)
        case Op.EXP:
            powers.define_exponential(prover, item)
        case Op.DET:
            determinants.define(prover, item)
        case Op.SUM:
            _sift(prover, item)


def instances(prover: Prover, member: Term) -> None:
    """The hypotheses about a family, at the indices met so far."""
    if not (prover.general and (member.op is Op.UNIT or member.args[2:])):
        return
    values = {
        i: 0 for x in prover.seen if x.op in (Op.SYMBOL, Op.UNIT) for i in x.args[2 if x.op is Op.SYMBOL else 1 :]
    }
    for spans, statement in prover.general:
        indices = list({limits.value: 0 for limits in spans})
        if member.op is Op.SYMBOL and member.data not in names_in(statement):
            continue
        for chosen in product(values, repeat=len(indices)):
            binding = dict(zip(indices, chosen, strict=True))
            bounds = [substitute(bound, binding) for limits in spans for bound in within(limits)]
            if (statement, chosen) not in prover.done and all(map(prover.branch.knowledge.evident, bounds)):
                prover.done.add((statement, chosen))
                instance = substitute(statement, binding)
                if prover.branch.knowledge.holds(instance):
                    prover.assume(instance)


def is_diagonal(prover: Prover, item: Term) -> bool:
    return item.op is Op.SYMBOL and not item.is_scalar and prover.algebra.context.kind(item) is Kind.DIAGONAL


def _diagonal(prover: Prover, item: Term) -> None:
    if item.op is Op.UNIT or is_diagonal(prover, item):
        for other in list(prover.seen):
            if other is not item and other.shape[0] is item.shape[0]:
                matrix, second = (other, item) if is_diagonal(prover, other) else (item, other)
                if is_diagonal(prover, matrix) and is_diagonal(prover, second):
                    prover.add(prover.axiom("diagonal_commute", matrix, second))
                elif is_diagonal(prover, matrix) and second.op is Op.UNIT:
                    entry_equation(prover, matrix, second)


def entry_equation(prover: Prover, matrix: Term, unit: Term) -> None:
    prover.add(prover.axiom("diagonal_entry", matrix, unit.args[1]))


def _sift(prover: Prover, item: Term) -> None:
    algebra = prover.algebra
    index, low, high, body = item.args
    form = algebra.normal(body)
    for atom in items_of(prover, form):
        if atom.op is Op.POWER and atom.args[0] is ZERO and index in atom.free_indices:
            slope = algebra.value(atom.args[1]).num.derivative(prover.field.position[index])
            at = prover.term(prover.field.atom(index) - Ratio(slope) / constant(2))
            if index not in at.free_indices and algebra.value(delta(index, at)) == prover.field.atom(atom):
                bounds = [build.relation(Op.LE, low, at), build.relation(Op.LE, at, high)]
                if all(map(prover.branch.knowledge.holds, bounds)):
                    rest = prover.term(form.scaled(UNITY / prover.field.atom(atom)))
                    return prover.add(prover.axiom("sum_sift", build.summation(index, low, high, rest), at), item)
