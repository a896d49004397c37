"""Finding the instances of a theorem that bear on a goal, by matching its parts with the goal's as written."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice
from typing import Any

from ..kernel.calculus import elaborate
from ..kernel.certificate import Reader
from ..kernel.statements import private
from ..terms import Context, Op, ShapeError, Term, build, substitute, symbols, unfold
from . import library
from .forms import factors_of
from .prover import Prover

Binding = dict[Term, Term]
MAX_INSTANCES = 3


def _match(pattern: Term, term: Term, binding: Binding, context: Context) -> Iterator[Binding]:
    if pattern.op is Op.INDEX or (pattern.op is Op.SYMBOL and not pattern.args[2:]):
        if binding.get(pattern, term) is term:
            sizes = [(a, b) for a, b in zip(pattern.shape, term.shape, strict=True) if a.op is not Op.ADD]
            yield from (
                _all(sizes, binding | {pattern: term}, context)
                if not pattern.is_scalar
                else [binding | {pattern: term}] * term.is_scalar
            )
    elif pattern.op is Op.SYMBOL:
        yield from _member(pattern, term, binding, context)
    elif pattern.op is Op.MUL and term.op is Op.MUL and len(factors_of(pattern)) > 1:
        yield from _runs(factors_of(pattern), factors_of(term), binding, context)
    elif (pattern.op, pattern.data, len(pattern.args)) == (term.op, term.data, len(term.args)):
        yield from _all(list(zip(pattern.args, term.args, strict=True)), binding, context)
    elif pattern.op is Op.TRANSPOSE and pattern.args[0].op is Op.SYMBOL:
        yield from _match(pattern.args[0], build.transpose(term), binding, context)


def _member(pattern: Term, term: Term, binding: Binding, context: Context) -> Iterator[Binding]:
    """A member of a family stands for a term in the indices that its own have been matched with."""
    declared = private(context.declarations[pattern.data].symbol)
    places = [binding.get(index) for index in pattern.args[2:]]
    if None in places and term.op is Op.SYMBOL and len(term.args) == len(pattern.args):
        for more in _all(list(zip(pattern.args[2:], term.args[2:], strict=True)), binding, context):
            yield from _member(pattern, term, more, context) if all(i in more for i in pattern.args[2:]) else ()
    elif all(place and place.op is Op.INDEX for place in places):
        value = substitute(
            term, {place: index for place, index in zip(places, declared.args[2:], strict=True) if place}
        )
        if binding.get(declared, value) is value:
            yield from _all(list(zip(pattern.shape, term.shape, strict=True)), binding | {declared: value}, context)


def _all(pairs: list[tuple[Term, Term]], binding: Binding, context: Context) -> Iterator[Binding]:
    if not pairs:
        yield binding
        return
    for more in _match(*pairs[0], binding, context):
        yield from _all(pairs[1:], more, context)


def _runs(patterns: list[Term], terms: list[Term], binding: Binding, context: Context) -> Iterator[Binding]:
    """Each factor of the pattern takes one or more factors of the term."""
    if not patterns:
        yield from [binding] * (not terms)
        return
    for length in range(1, len(terms) - len(patterns) + 2):
        for more in _match(patterns[0], build.mul(*terms[:length]), binding, context):
            yield from _runs(patterns[1:], terms[length:], more, context)


def _bindings(statement: Term, context: Context, goal: Term, names: Context) -> Iterator[Binding]:
    wanted = {private(item.symbol) for item in context.declarations.values()} | statement.free_indices
    parts = [
        part
        for part in statement.walk()
        if not part.is_statement and len(symbols(part)) > 1 and part.op is not Op.SYMBOL
    ]
    parts.sort(key=lambda part: -sum(1 for _ in part.walk()))
    targets = [part for part in goal.walk() if not part.is_statement]
    same = {
        private(item.symbol): private(names.declarations[name].symbol)
        for name, item in context.declarations.items()
        if name in names.declarations
    }
    same |= {index: build.index(index.data[1:]) for index in statement.free_indices}

    def extend(binding: Binding, rest: list[Term], tries: int) -> Iterator[Binding]:
        if wanted <= binding.keys() or not tries:
            yield same | binding
            return
        for k, part in enumerate(rest[:12]):
            if any(x not in binding and x in wanted for x in part.walk()) or not binding:
                for target in targets:
                    for more in islice(_match(part, target, binding, context), 2):
                        yield from extend(more, rest[k + 1 :], tries - 1)
        yield same | binding

    for binding in islice(extend({}, parts, 2), 200):
        if wanted <= binding.keys():
            yield {name: binding[name] for name in sorted(wanted, key=repr)}


def offer(prover: Prover, certificate: Any, goal: Term) -> None:
    """Add the best few instances to what the search knows."""
    reader = Reader(certificate)
    lemma = library.Lemma(reader.statement, reader.context, certificate)
    statement = private(elaborate(unfold(reader.statement), reader.context))
    tried: list[Binding] = []
    used = 0
    for values in _bindings(statement, reader.context, goal, prover.problem.context):
        scoped = all(
            value.free_indices <= prover.branch.knowledge.indices | set(name.args[2:]) for name, value in values.items()
        )
        if values in tried or not scoped:
            continue
        tried.append(values)
        try:
            step = library.apply(prover, lemma, values)
        except ShapeError:
            continue
        if step:
            prover.add(step)
            used += 1
        if used == MAX_INSTANCES or len(tried) == 4 * MAX_INSTANCES:
            return
