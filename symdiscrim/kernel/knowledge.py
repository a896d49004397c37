"""The facts that hold in one branch of a proof, and what is evident from them."""

from __future__ import annotations

from collections.abc import Hashable
from copy import copy
from itertools import product
from math import prod

from ..terms import SCALAR, Op, Range, Term, build, substitute, symbols
from .field import UNITY, Ratio
from .normal import Algebra
from .signs import ANY, NEG, NIL, NONNEG, POS, REAL, STATES, Signs
from .statements import Ranges, against_zero, conditions, negate, own_conditions, says_defined, within
from .sums import written_out
from .words import Form, Rejected, scalar


class Knowledge:
    """Every statement that is given to it must be plain, and defined."""

    def __init__(self, algebra: Algebra, indices: frozenset[Term]) -> None:
        self.algebra = algebra
        self.indices = indices  # those that may occur free
        self.bounds: dict[Term, tuple[Term, Term]] = {}
        self.table: dict[Hashable, int] = {}
        self.zeros: set[Hashable] = set()
        self.others: set[Term] = set()  # disjunctions, and statements that are not taken apart
        self.general: list[tuple[Ranges, Term]] = []
        self.absurd = False
        self._doubtful: frozenset[Term] = frozenset()  # indices whose ranges may be empty
        self._tried: set[Hashable] = set()
        self._checked: set[tuple[Term, Ranges]] = set()
        self._below: dict[Ranges, Knowledge] = {}

    def branch(self) -> Knowledge:
        other = copy(self)
        for name in ("bounds", "table", "zeros", "others", "general", "_tried", "_checked"):
            setattr(other, name, getattr(self, name).copy())
        other._below = {}
        return other

    def add_index(self, limits: Range) -> None:
        if self._doubtful or not self.holds(build.relation(Op.LE, limits.low, limits.high)):
            self._doubtful |= {limits.value}
        self.indices |= {limits.value}
        self.bounds[limits.value] = limits.low, limits.high
        self._below = {}

    def under(self, ranges: Ranges) -> Knowledge:
        """What is known for any values in these ranges. Their indices must be new."""
        if ranges and ranges not in self._below:
            inner = self.under(ranges[:-1]).branch()
            inner.add_index(ranges[-1])
            self._below[ranges] = inner
        return self._below[ranges] if ranges else self

    def difference(self, relation: Term) -> Form:
        algebra = self.algebra
        if relation not in algebra.differences:
            algebra.differences[relation] = algebra.normal(relation.args[0]).minus(algebra.normal(relation.args[1]))
        return algebra.differences[relation]

    def _zero_key(self, form: Form) -> Hashable:
        first = form.terms[min(form.terms, key=self.algebra.order)]
        return form.shape, frozenset(form.scaled(UNITY / first.lead).terms.items())

    def learn_zero(self, form: Form) -> None:
        self._below = {}
        if form.terms:
            self.zeros.add(self._zero_key(form))

    def states(self, form: Form) -> int:
        states = Signs(self.algebra, self.table, self.bounds, self.indices - self._doubtful).of_form(form)
        return states & NIL if self.is_zero(form) else states

    def is_zero(self, form: Form) -> bool:
        return not form.terms or (bool(self.zeros) and self._zero_key(form) in self.zeros)

    def learn(self, statement: Term, ranges: Ranges = ()) -> None:
        self._below = {}
        relation = statement.args[0] if statement.op is Op.NOT else statement
        if ranges:
            self.general.append((ranges, statement))
        elif statement.op is Op.AND:
            for part in statement.args:
                self.learn(part)
        elif relation.op not in STATES:
            self.others.add(statement)
        elif says_defined(statement):
            base, exponent = (self.algebra.term(self.algebra.normal(arg)) for arg in statement.args[0].args)
            self.table[base, exponent] = NIL
            for condition in own_conditions(build.power(base, exponent), self.algebra.context):
                if not says_defined(condition):
                    self.learn(condition)
        else:
            self._note(
                self.difference(relation), STATES[relation.op] if relation is statement else ANY & ~STATES[relation.op]
            )

    def _note(self, form: Form, states: int) -> None:
        algebra = self.algebra
        states &= self.states(form)
        self.absurd |= not states
        if not form.terms:
            return
        key, turn = algebra.intrinsic.key(form)
        self.table[key] = turn(states)
        factors = algebra.field.all_factors(form.scalar) if form.shape == SCALAR else []
        factors = [(f, k) for f, k in factors if algebra.intrinsic.of_factor(f) != POS]
        unsigned = [(f, k) for f, k in factors if k % 2 and algebra.intrinsic.of_factor(f) & NEG]
        if not states & NIL and 0 < len(unsigned) < len(factors):
            # No factor is zero, so those that cannot be negative are positive, and the others carry the sign.
            self._note(scalar(prod([Ratio(f) for f, _ in unsigned], start=form.scalar.lead)), states)
        for factor, k in factors:
            own = turn(states) if len(factors) == 1 and k % 2 else REAL if states & NIL else NEG | POS
            self.table[factor] = self.table.get(factor, REAL) & own
            atom = algebra.field.lone(factor)
            if atom and not own & NIL and (atom.op is Op.ABS or (atom.op is Op.POWER and atom.args[1].op is Op.NUMBER)):
                self._note(algebra.normal(atom.args[0]), NEG | POS)

    def evident(self, statement: Term) -> bool:
        if self.absurd or statement in self.others:
            return True
        relation = statement.args[0] if statement.op is Op.NOT else statement
        if statement.op in (Op.AND, Op.OR):
            return (all if statement.op is Op.AND else any)(self.evident(part) for part in statement.args)
        if relation.op not in STATES:
            return False
        if says_defined(statement):
            return self._power_defined(*statement.args[0].args)
        wanted = STATES[relation.op] if relation is statement else ANY & ~STATES[relation.op]
        form = self.difference(relation)
        if not self.algebra.intrinsic.of_form(form) & ~wanted:
            return True
        return (bool(wanted & NIL) and self.is_zero(form)) or not self.states(form) & ~wanted

    def _power_defined(self, base: Term, exponent: Term) -> bool:
        algebra = self.algebra
        base, exponent = (algebra.term(algebra.normal(arg)) for arg in (base, exponent))
        if exponent.op is Op.NUMBER:
            return all(map(self.evident, own_conditions(build.power(base, exponent), algebra.context)))
        upward, whole = self.evident(against_zero(Op.GE, exponent)), algebra.is_whole(algebra.value(exponent))
        if (base, exponent) in self.table or (whole and (upward or self.evident(against_zero(Op.NE, build.det(base))))):
            return True
        return base.is_scalar and not self.states(algebra.normal(base)) & ~(NONNEG if upward else POS)

    def holds(self, statement: Term) -> bool:
        """Whether it is evident, if need be with the general facts taken at the indices that it mentions."""
        return self.evident(statement) or (self.instantiate(statement) and self.evident(statement))

    def instantiate(self, term: Term) -> bool:
        """Never at an index whose range may be empty: a fact found there could leak out of an empty sum."""
        members, usable = symbols(term), term.free_indices & self.indices - self._doubtful
        places = [i for item in members for i in item.args[2:]] + [x.args[1] for x in term.walk() if x.op is Op.UNIT]
        values = sorted({i for i in places if i.free_indices <= usable} | usable, key=repr)
        algebra = self.algebra
        names, before = {item.data for item in members}, len(self._tried)
        for ranges, fact in list(self.general):
            if names.isdisjoint(item.data for item in symbols(fact)):
                continue
            lows = {limits.value: limits.low for limits in ranges}
            options = [
                values if index in fact.free_indices or low.free_indices else [low, *values]
                for index, low in lows.items()
            ]
            for chosen in product(*options):
                algebra.budget.spend()
                if (ranges, fact, chosen) in self._tried or not all(algebra.is_whole(algebra.value(x)) for x in chosen):
                    continue
                binding = dict(zip(lows, chosen, strict=True))
                bounds = [substitute(bound, binding) for limits in ranges for bound in within(limits)]
                if all(map(self.evident, bounds)):
                    self._tried.add((ranges, fact, chosen))
                    instance = substitute(fact, binding)
                    if all(map(self._has_sound_form, (*bounds, instance))):
                        self.learn(instance)
        return len(self._tried) > before

    def undefined(self, term: Term) -> tuple[Ranges, Term] | None:
        """The first condition of the term's being defined that is not evident."""
        if not term.free_indices <= self.indices:
            raise Rejected("an index is used outside its scope")
        for ranges, condition in conditions(term, self.algebra.context, self.indices, self._checked):
            if not self._is_met(ranges, condition):
                return ranges, condition
        return None

    def _has_sound_form(self, term: Term) -> bool:
        """Whether a term that is defined equals its normal form. Only a range that may be empty leaves a doubt."""
        needs = conditions(term, self.algebra.context, self.indices) if term.has(Op.SUM, Op.PRODUCT) else ()
        return all(self._is_met(ranges, condition) for ranges, condition in needs if self._may_be_empty(ranges))

    def _may_be_empty(self, ranges: Ranges) -> bool:
        by_kinds = all(self.algebra.nonempty(low, high) for _, low, high in ranges)  # which spares a branch
        return not by_kinds and not self.under(ranges)._doubtful <= self.indices

    def _is_met(self, ranges: Ranges, condition: Term) -> bool:
        """The normal form takes out of a range whatever is free of its index, so that must be defined even if the
        range is empty. Evidence sees to it, factor by factor. But a value for another index can free a factor, as
        i = 1 does (g − 1)ⁱ + (G − g)ⁱ, so the condition must also be met at each value that is written out."""
        scope = self.under(ranges)
        if not scope.holds(condition):
            return False
        for k, (index, low, high) in enumerate(ranges if condition.free_indices & scope._doubtful else ()):
            if (values := written_out(self.algebra, low, high)) is not None:
                for binding in [{index: value} for value in values]:
                    inner = [Range(*[substitute(part, binding) for part in limits]) for limits in ranges[k + 1 :]]
                    if not self._is_met((*ranges[:k], *inner), substitute(condition, binding)):
                        return False
                break
        return True

    def contradictory(self) -> bool:
        return self.absurd or any(self.holds(negate(statement)) for statement in list(self.others))
