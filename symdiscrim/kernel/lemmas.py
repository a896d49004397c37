"""An accepted theorem, with terms put in for its names."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from ..terms import Context, Kind, Op, Range, Term, fresh_index, rewrite, substitute, unfold, with_args
from .calculus import elaborate
from .statements import Ranges, conditions, consequence, hypotheses, plain, private
from .words import Rejected


class Instance(NamedTuple):
    kinds: list[tuple[Ranges, Kind, Term]]
    premises: list[tuple[Ranges, Term]]
    conclusion: Term


def instantiate(statement: Term, context: Context, values: Mapping[Term, Term]) -> Instance:
    """`values` has a term for each `private` declared symbol and free index. A family's may use its indices."""
    statement = private(unfold(statement))
    free = {index: values[index] for index in statement.free_indices}
    for key, value in values.items():
        if any(index.data.startswith("@") and index not in key.args[2:] for index in value.free_indices):
            raise Rejected("a value for a lemma uses a reserved index")

    incoming = frozenset().union(*[value.free_indices for value in values.values()])

    def apart(item: Term) -> Term:
        """A sum with its index renamed, if it could capture one in a value. Moments bring in such sums."""
        if item.op not in (Op.SUM, Op.PRODUCT) or item.args[0] not in incoming or item.args[0].data.startswith("@"):
            return item
        index, low, high, body = item.args
        other = fresh_index(index, incoming | body.free_indices)
        return with_args(item, (other, low, high, substitute(body, {index: other})))

    def change(item: Term) -> Term:
        if item.op is not Op.SYMBOL:
            return item
        declared = private(context.declarations[item.data].symbol)
        value = substitute(values[declared], dict(zip(declared.args[2:], item.args[2:], strict=True)))
        if value.shape != item.shape:
            raise Rejected(f"the value for {item!r} has the wrong shape")
        return value

    def put(ranges: Ranges, term: Term, indices: Mapping[Term, Term]) -> tuple[Ranges, Term]:
        def one(part: Term) -> Term:
            return substitute(rewrite(rewrite(elaborate(part, context), apart), change), indices)

        return tuple(Range(limits.value, one(limits.low), one(limits.high)) for limits in ranges), one(term)

    kinds = []
    for item in context.declarations.values():
        ranges, value = put(tuple(Range(*map(private, limits)) for limits in item.ranges), private(item.symbol), {})
        kinds.append((ranges, item.kind, value))
    premises = []
    for outer, hypothesis in hypotheses(context):
        needs = [*conditions(hypothesis, context), ((), hypothesis)]
        premises += [put(outer + inner, plain(elaborate(need, context)), {}) for inner, need in needs]
    premises += [put(ranges, need, free) for ranges, need in conditions(statement, context)]
    return Instance(kinds, premises, put((), consequence(elaborate(statement, context)), free)[1])
