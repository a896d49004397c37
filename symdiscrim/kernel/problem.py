"""Where a proof starts, and what it must reach."""

from __future__ import annotations

from collections.abc import Sequence

from ..budget import Budget
from ..terms import ONE, Context, Declaration, Op, Range, Term, build, symbols, unfold
from .calculus import at_value, elaborate
from .knowledge import Knowledge
from .normal import Algebra
from .statements import Ranges, against_zero, conditions, consequence, hypotheses, of_kind, plain, says_defined, within
from .words import Rejected


class Problem:
    """The claim is taken to be defined, and the context to hold. `given` lists what that grants.

    `ratio` is that of the two sides, in a claim that it is free of a variable.
    """

    def __init__(
        self,
        statement: Term,
        context: Context,
        budget: Budget,
        partitions: Sequence[Sequence[Term]],
        ratio: Term | None = None,
    ) -> None:
        self.ratio = ratio
        self.statement, self.context = unfold(statement), context
        if any(index.data.startswith(("@", "#")) for index in self.statement.free_indices):
            raise Rejected("an index of the claim has a reserved name")
        self.algebra = Algebra(context, budget, {build.size(*parts): tuple(parts) for parts in partitions})
        self.knowledge = Knowledge(self.algebra, self.statement.free_indices)
        for declaration in context.declarations.values():
            self._require_well_formed(declaration)
        self.given: list[tuple[Ranges, Term]] = []
        self.conditions: list[Term] = []
        ties = self.ties(ratio)
        assumed = [(ranges, item) for ranges, item in hypotheses(context) if item not in ties]
        for name in context.declarations.values():  # written out entry by entry, a matrix does not show its kind
            if name.symbol.shape[0] in self.algebra.partitions and not name.ranges:
                assumed += [((), fact) for fact in of_kind(name.kind, name.symbol)]
        if self.statement.op in (Op.MAX, Op.MIN):
            assumed += [((), constraint) for constraint in self.statement.args[3:]]
        for outer, item in [*assumed, ((), self.statement)]:
            for inner, condition in conditions(item, context, self.statement.free_indices):
                routine = condition.args[0].op is Op.INDEX or (condition.op, condition.args[0].op) == (
                    Op.SUCCEQ,
                    Op.TRACE,
                )
                if self._grant(outer + inner, condition) and item is self.statement and not routine:
                    self.conditions.append(condition)
        for limits in context.index_ranges(self.statement):
            if limits.value not in self.knowledge.bounds and all(map(self.knowledge.evident, within(limits))):
                self.knowledge.bounds[limits.value] = limits.low, limits.high
        for ranges, item in assumed:
            self._grant(ranges, item)

    def _require_well_formed(self, declaration: Declaration) -> None:
        ends = [end for limits in declaration.ranges for end in (limits.low, limits.high)]
        for size in declaration.symbol.shape:
            self.algebra.require_size(size)
        if not all(end.is_scalar and self.algebra.is_whole(self.algebra.value(end)) for end in ends):
            raise Rejected(f"the range of {declaration.symbol!r} must have whole ends")
        if any(part.free_indices - declaration.symbol.free_indices for part in (*ends, *declaration.moments)):
            raise Rejected(f"{declaration.symbol!r} depends on an index that it does not carry")

    def meaning(self, statement: Term) -> Term:
        return consequence(elaborate(statement, self.context))

    def _grant(self, ranges: Ranges, statement: Term) -> bool:
        """A fact is left out if it is evident, or if its normal form is not safe to take."""
        while ranges and ranges[-1].value not in statement.free_indices and self._is_filled(ranges[-1]):
            ranges = ranges[:-1]
        try:
            fact, scope = self.meaning(statement), self.knowledge.under(ranges)
            if any(map(scope.undefined, fact.args[0].args if says_defined(fact) else [fact])):
                return False
            if (says_defined(fact) or fact.op not in (Op.EQ, Op.AND)) and scope.evident(fact):
                return False
        except Rejected:
            return False
        self.knowledge.learn(fact, ranges)
        self.given.append((ranges, fact))
        return True

    def _is_filled(self, limits: Range) -> bool:
        """Whether it runs from 1 to a plain count, so that what holds for all its values holds."""
        high = limits.high
        return limits.low is ONE and high.op is Op.SYMBOL and not high.args[2:] and self.algebra.is_count(high)

    def ties(self, ratio: Term | None) -> set[Term]:
        """The hypotheses on the variable, if a chain of hypotheses leads from it to the ratio.

        They are not granted, since with them a ratio could depend on the variable under another name.
        """
        if ratio is None or self.statement.op is not Op.PROPTO or len(self.statement.args) != 3:
            return set()
        variable = self.statement.args[2]
        groups = {item: _value_names(item, self.context) for _, item in hypotheses(self.context)}
        reached = {variable.data} if variable.op is Op.SYMBOL else set()
        for _ in groups:
            reached.update(*[names for names in groups.values() if names & reached])
        if reached.isdisjoint(_value_names(ratio, self.context)):
            return set()
        return {item for item, names in groups.items() if variable.data in names}

    def goal(self) -> Term:
        """A plain statement that implies the claim. An extremum in it stands for "the value is reached"."""
        statement, ratio = self.statement, self.ratio
        if statement.op in (Op.MAX, Op.MIN):
            body, value, variable = (elaborate(arg, self.context) for arg in statement.args[:3])
            bound = build.relation(Op.LE if statement.op is Op.MAX else Op.GE, body, value)
            self._free_of(variable, [value])
            return build.connective(Op.AND, bound, statement)
        if statement.op is Op.PROPTO and len(statement.args) == 3:
            if ratio is None or not ratio.is_scalar or not ratio.free_indices <= statement.free_indices:
                raise Rejected("the certificate must give the ratio")
            a, b, variable = (elaborate(arg, self.context) for arg in statement.args)
            self._free_of(variable, [ratio])
            return build.connective(Op.AND, build.relation(Op.EQ, a, build.mul(ratio, b)), against_zero(Op.NE, ratio))
        return plain(elaborate(statement, self.context))

    def _free_of(self, variable: Term, terms: list[Term]) -> None:
        for term in terms:
            names = {item.data for item in symbols(term)}
            if variable in term.free_indices or not names <= set(self.context.declarations):
                raise Rejected(f"a value depends on {variable!r}")
            if variable.op is Op.SYMBOL and variable.data in names:
                raise Rejected(f"a value depends on {variable!r}")

    def at(self, value: Term) -> list[Term]:
        """What must hold for the extremum to be reached at `value`, apart from its being of the variable's kind."""
        if self.statement.op not in (Op.MAX, Op.MIN) or self.statement.args[2].args[2:]:
            raise Rejected("the claim is no extremum over a plain variable")
        body, target, variable, *constraints = self.statement.args
        declared = [[*d.symbol.args, *d.moments, *sum(d.ranges, ())] for d in self.context.declarations.values()]
        self._free_of(variable, [term for terms in declared for term in terms])
        assumed = [unfold(item) for item in self.context.assumptions if variable in symbols(item)]
        if value.shape != variable.shape or any(item.free_indices for item in assumed):
            raise Rejected("the point does not fit the variable")
        needs = [*assumed, *constraints, build.relation(Op.EQ, body, target)]
        moved = [at_value(item, variable, value, self.context) for item in needs]
        # An assumption holds in every outcome, but a proof speaks of one, so it cannot show that a point keeps it.
        kinds = {self.context.kind(name) for item in assumed for name in symbols(elaborate(item, self.context))}
        if any(kind.is_random for kind in kinds):
            raise Rejected(f"an assumption ties {variable!r} to the outcome of a random vector")
        return moved


def _value_names(term: Term, context: Context) -> set[str]:
    """The names in a term and in the moments of its random vectors, apart from the sizes of those names."""
    found: set[str] = set()
    pending, seen = [term], set()
    while pending:
        if (item := pending.pop()) not in seen:
            seen.add(item)
            if item.op is Op.SYMBOL and item.data in context.declarations:
                found.add(item.data)
                pending += [*item.args[2:], *context.declarations[item.data].moments]
            elif item.op is not Op.ZEROS:
                pending += item.args
    return found
