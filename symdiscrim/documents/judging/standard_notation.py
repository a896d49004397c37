"""`use discriminant`: the notation of the formula catalog."""

from __future__ import annotations

from ...formulas import catalog, context_for, standard_context
from ...language import read_context
from ...terms import Context

_OF_MEANS = ("between", "total_scatter", "pooled_covariance")
_OF_CASES = ("group_mean", "group_scatter", "within", "group_covariance")
_RELATIONS = (r"assume n = \sum_{g=1}^G n_g", r"assume \sum_{g=1}^G \pi_g = 1")


def standard_contexts(base: Context) -> list[Context]:
    """The notation with its statistics free; then with more and more of them defined, down to the cases.

    What holds in one holds in the next, and the first is the cheapest to work in.
    """
    free = standard_context(base)
    contexts = [free]
    for names in (_OF_MEANS, _OF_MEANS + _OF_CASES):
        chosen = [item for item in catalog().values() if item.name in names or item.template in free.definitions]
        context = context_for(chosen, base)
        rest = [item for name, item in free.declarations.items() if name not in context.definitions]
        contexts.append(
            read_context(
                _RELATIONS, Context({item.name: item for item in rest}, context.definitions, context.assumptions)
            )
        )
    return [*contexts, read_context(["define d = m_1 - m_2"], contexts[-1])]
