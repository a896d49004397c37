"""What a new declaration or definition does to a context that has the name already."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace

from ..terms import Context, Declaration, Definition, Kind, Op, Term, build, symbols
from .names import read_name
from .scope import SLOT, same_name, without


class SelfReference(ValueError):
    """A name is given in terms of itself."""


def parts_of(declaration: Declaration) -> list[Term]:
    return [*declaration.symbol.args, *declaration.moments, *[part for item in declaration.ranges for part in item]]


def declaration_of(context: Context, spelling: str) -> Declaration | None:
    name = read_name(spelling)
    return next((item for key, item in context.declarations.items() if same_name(read_name(key), name)), None)


def _names(terms: Iterable[Term | None]) -> set[str]:
    return {item.data for term in terms if term for item in symbols(term)}


def _is_used(context: Context, name: str) -> bool:
    parts = [part for item in context.declarations.values() for part in parts_of(item)]
    return name in _names([*parts, *context.assumptions, *[item.body for item in context.definitions.values()]])


def _forget(context: Context, spelling: str) -> Context:
    """The context without a name, and without all that was said in terms of it."""
    old = declaration_of(context, spelling)
    context = without(context, spelling)
    if old is None:
        return context
    definitions = {
        label: item
        for label, item in context.definitions.items()
        if item.body is None or old.name not in _names([item.body, *item.parameters])
    }
    assumptions = tuple(item for item in context.assumptions if old.name not in _names([item]))
    context = replace(context, definitions=definitions, assumptions=assumptions)
    for item in list(context.declarations.values()):
        if old.name in _names(parts_of(item)):
            context = _forget(context, item.name)
    return context


def _forget_lookalikes(context: Context, family: str) -> Context:
    r"""Plain names such as \mu_1 would hide the members of a new family \mu_g."""
    for spelling in [*context.declarations, *context.definitions]:
        name = read_name(spelling)
        if "".join(name.sub).isdigit() and name._replace(sub=(SLOT,)) == read_name(family):
            context = _forget(context, spelling)
    return context


def with_declaration(context: Context, new: Declaration) -> Context:
    """A name that keeps its shape keeps its place and all that was said of it. Otherwise the old one is forgotten."""
    indices, needed = new.symbol.args[2:], _names(parts_of(new))
    old = declaration_of(context, new.name)
    if old and old.at(indices).shape == new.symbol.shape and _is_used(context, old.name):
        kind = Kind.COUNT if old.kind is Kind.COUNT and new.kind in (Kind.REAL, Kind.POSITIVE) else new.kind
        order = list(context.declarations)
        if needed <= set(order[: order.index(old.name)]) and (kind is Kind.COUNT or old.kind is not Kind.COUNT):
            return context.declare(replace(new, symbol=old.at(indices), kind=kind))
    context = _forget(_forget_lookalikes(context, new.name) if indices else context, new.name)
    if not needed <= context.declarations.keys():
        raise SelfReference
    return context.declare(new)


def with_definition(context: Context, new: Definition) -> Context:
    """A declared name that others use stays declared, and is assumed to equal its definition."""
    name, body = read_name(new.label), new.body
    if any(item.op is not Op.INDEX for item in new.parameters):
        others = {key: item for key, item in context.definitions.items() if not same_name(read_name(key), name)}
        return replace(context, definitions=others).define(new)
    old = declaration_of(context, new.label)
    if old and old.name in _names([body]):
        raise SelfReference
    if old and body and old.at(new.parameters).shape == body.shape and _is_used(context, old.name):
        kept = tuple(item for item in context.assumptions if not (item.op is Op.EQ and item.args[0].data == old.name))
        context = replace(context, assumptions=kept).assume(build.relation(Op.EQ, old.at(new.parameters), body))
        # The definition is kept too, for derivatives to look through.
        return context if old.kind is Kind.COUNT else context.define(replace(new, label=old.name))
    context = _forget(_forget_lookalikes(context, new.label) if new.parameters else context, new.label)
    if not _names([body]) <= context.declarations.keys():
        raise SelfReference
    return context.define(new)
