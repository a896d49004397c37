"""The context of a theorem: reading it, and cutting it down to what the theorem uses."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace

from ..language import read_context, read_term
from ..terms import Context, Declaration, Definition, Kind, Op, Range, Term, rewrite, symbols
from .authoring import Setting


class MalformedProof(ValueError):
    """The lines of a theorem can each be read, but do not fit together."""


def read_setting(setting: Setting) -> Context:
    context = Context()
    if setting.about:
        from ..formulas import context_for, obligation

        context = obligation(setting.fast_form)[1] if setting.fast_form else context_for(setting.about)
    for line in setting.lines:
        keyword, _, rest = line.strip().partition(" ")
        context = _take(context, rest) if keyword == "take" else read_context([line], context)
    return context


def _take(context: Context, equation: str) -> Context:
    """The context with a declared name turned into a defined one, in all that has been said of it."""
    left, _, right = equation.partition("=")
    symbol, body = read_term(left, context), read_term(right, context)
    indices = symbol.args[2:]
    if symbol.op is not Op.SYMBOL or symbol.shape != body.shape or not body.free_indices <= set(indices):
        raise MalformedProof(f"take needs a declared name, and a value with its shape and indices: {equation}")
    parameters = [item for definition in context.definitions.values() for item in definition.parameters]
    if any(item.data == symbol.data for item in (*symbols(body), *parameters)) or any(
        item.op is not Op.INDEX for item in indices
    ):
        raise MalformedProof(f"take needs a whole name, which is no parameter and is not in its own value: {equation}")
    definition = Definition(symbol.data, indices, body)
    # A size can be only a name or a numeral, so there the value itself goes in.
    is_size = context.kind(symbol) is Kind.COUNT and body.op in (Op.NUMBER, Op.SYMBOL) and not indices

    def change(item: Term) -> Term:
        if item.op is not Op.SYMBOL or item.data != symbol.data:
            return item
        return body if is_size else definition.call(item.args[2:])

    return _mapped(context, symbol.data, lambda term: rewrite(term, change)).define(definition)


def _mapped(context: Context, without: str, change: Callable[[Term], Term]) -> Context:
    def declared(item: Declaration) -> Declaration:
        ranges = tuple(Range(*map(change, limits)) for limits in item.ranges)
        return Declaration(change(item.symbol), item.kind, ranges, tuple(map(change, item.moments)))

    def defined(item: Definition) -> Definition:
        return replace(item, parameters=tuple(map(change, item.parameters)), body=item.body and change(item.body))

    return Context(
        {name: declared(item) for name, item in context.declarations.items() if name != without},
        {label: defined(item) for label, item in context.definitions.items()},
        tuple(map(change, context.assumptions)),
    )


def used_by(terms: Iterable[Term], context: Context) -> Context:
    """Only what these terms and the assumptions use, each name after those that it is written in."""
    used = [*terms, *context.assumptions]
    definitions = {item.label: item for term in used for item in _definitions_in(term, context)}
    parts = [part for item in definitions.values() for part in (*item.parameters, item.body) if part]
    known = [part for part in parts if all(item.data in context.declarations for item in symbols(part))]
    return replace(context.needed_by(*used, *known), definitions=definitions)


def _definitions_in(term: Term, context: Context) -> Iterator[Definition]:
    seen: set[Term] = set()

    def visit(item: Term) -> Iterator[Definition]:
        if item not in seen:
            seen.add(item)
            for arg in item.args:
                yield from visit(arg)
            if item.op is Op.NAMED and item.data in context.definitions:
                yield context.definitions[item.data]

    return visit(term)
