"""Replacing symbols and indices in a term, without capture."""

from __future__ import annotations

from collections.abc import Callable, Collection, Mapping

from . import build
from .tree import Op, ShapeError, Term, remembered


def rewrite(term: Term, change: Callable[[Term], Term], only: Collection[Op] = ()) -> Term:
    """Apply `change` to every node, from the leaves up. It takes no care of bound names.

    If it changes `only` some kinds of node, naming them spares the subterms that have none.
    """
    done: dict[Term, Term] = {}

    def visit(item: Term) -> Term:
        if only and item.ops.isdisjoint(only):
            return item
        if item not in done:
            done[item] = change(with_args(item, tuple(map(visit, item.args))))
        return done[item]

    return visit(term)


def with_args(term: Term, args: tuple[Term, ...]) -> Term:
    return term if args == term.args else build.make(term.op, args, term.data)


@remembered
def unfold(term: Term) -> Term:
    """The term with every defined name replaced by its body."""
    return rewrite(term, lambda item: item.args[0] if item.op is Op.NAMED else item, [Op.NAMED])


@remembered
def symbols(term: Term) -> tuple[Term, ...]:
    """The symbols in a term, sizes included, in order of appearance."""
    return tuple([item for item in term.walk() if item.op is Op.SYMBOL])


def fresh_index(like: Term, taken: Collection[Term]) -> Term:
    while like in taken:
        like = build.index(like.data + "'")
    return like


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace symbols and free indices, all at once. A bound index is renamed where it would capture."""
    changes = tuple([pair for pair in values.items() if pair[0] is not pair[1]])
    return _substituted(term, changes) if changes else term


@remembered
def _substituted(term: Term, changes: tuple[tuple[Term, Term], ...]) -> Term:
    values = dict(changes)
    incoming = frozenset().union(*[item.free_indices for pair in values.items() for item in pair])
    only_indices = all(old.op is Op.INDEX for old in values)
    done: dict[Term, Term] = dict(values)

    def visit(item: Term) -> Term:
        if item in done:
            return done[item]
        if only_indices and item.free_indices.isdisjoint(values):
            return item
        if item.op in (Op.SUM, Op.PRODUCT) and item.args[0] in incoming:
            bound, low, high, body = item.args
            other = fresh_index(bound, incoming | body.free_indices)
            args: tuple[Term, ...] = (other, visit(low), visit(high), visit(substitute(body, {bound: other})))
        elif item.op in (Op.DERIVATIVE, Op.INTEGRAL):
            body, variable, *at = item.args
            inner = {old: new for old, new in values.items() if old is not variable}
            held = [inner[old] for old in symbols(body) if old in inner]
            if any(variable.data == other.data for new in held for other in symbols(new)):
                where = "a derivative by" if at else "an integral over"
                raise ShapeError(f"cannot put a term in {variable!r} inside {where} {variable!r}")
            args = (substitute(body, inner), substitute(variable, inner), *map(visit, at))
        else:
            args = tuple(map(visit, item.args))
        done[item] = with_args(item, args)
        return done[item]

    return visit(term)
