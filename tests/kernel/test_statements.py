"""What the kernel demands of a term before it counts as defined."""

from types import SimpleNamespace

from symdiscrim.kernel import statements
from symdiscrim.terms import ONE, Context, Op


def test_no_operation_with_conditions_is_skipped_as_total():
    for op in set(Op) - statements._PARTIAL:
        for count in range(6):
            term = SimpleNamespace(op=op, args=(ONE,) * count, data=None)
            assert statements.own_conditions(term, Context()) == [], op
