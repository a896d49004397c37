"""The contexts in which claims about formulas are read."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from symdiscrim.terms import ONE, SCALAR, Context, Declaration, Definition, Op, Range, Term, build

from .conversion import Converter
from .formula import BY_LABEL, Formula
from .nodes import Member
from .symbols import DECLARED, LAST, name_of


class _Collector(Converter):
    """Converts expressions, and adds to its context whatever they use.

    A chosen formula that is labelled like a symbol, as the pooled covariance is S, takes that symbol's place.
    """

    def __init__(self, chosen: Iterable[Formula], base: Context) -> None:
        self.chosen = {item.template: item for item in chosen}
        self.context = base
        self._defined: dict[str, Definition] = {}

    def symbol(self, expr: Any) -> Term:
        if expr in LAST:
            return build.index(expr.name)
        name = name_of(expr)
        indices = [self.term(item) for item in expr.indices] if isinstance(expr, Member) else []
        if name in self.chosen:
            return self.define(self.chosen[name]).call(indices)
        return self.declare(name).at(indices)

    def call(self, expr: Any) -> Term:
        definition = self.define(self.chosen.get(expr.label) or BY_LABEL[expr.label])
        return definition.call([self.term(argument) for argument in expr.arguments])

    def declare(self, name: str) -> Declaration:
        if name not in self.context.declarations:
            symbol, kind, _ = DECLARED[name]
            indices = symbol.indices if isinstance(symbol, Member) else ()
            ranges = tuple(Range(self.term(item), ONE, self.term(LAST[item])) for item in indices)
            shape = (self.term(symbol.shape[0]), self.term(symbol.shape[1])) if symbol.is_Matrix else SCALAR
            general = build.symbol(name, shape, [item.value for item in ranges])
            self.context = self.context.declare(Declaration(general, kind, ranges))
        return self.context.declarations[name]

    def define(self, formula: Formula) -> Definition:
        if formula.template not in self._defined:
            parameters = tuple(map(self.term, formula.parameters))
            definition = Definition(formula.template, parameters, self.term(formula.expr))
            self._defined[formula.template] = definition
            self.context = self.context.define(definition)
        return self._defined[formula.template]


def context_for(formulas: Iterable[Formula], base: Context | None = None) -> Context:
    """A context that declares the symbols of these formulas, and defines their labels and those they refer to."""
    collector = _Collector(formulas, base or Context())
    for formula in collector.chosen.values():
        collector.define(formula)
    return collector.context


def body_of(formula: Formula) -> Term:
    """The formula's expression as a term, in which other formulas go by their labels."""
    return _Collector([], Context()).term(formula.expr)


def declare_standard(symbol: Any, base: Context) -> Context:
    """The context with one of the catalog's symbols declared, and the sizes that it needs."""
    collector = _Collector([], base)
    collector.declare(name_of(symbol))
    return collector.context


def obligation(formula: Formula) -> tuple[Term, Context]:
    """The claim that a fast form equals its textbook form, and the context in which that must be proved."""
    if formula.equals is None:
        raise ValueError(f"{formula.name} is not said to equal another formula")
    collector = _Collector([formula], Context())
    given = [build.relation(Op.EQ, collector.term(left), collector.term(right)) for left, right in formula.given]
    claim = build.relation(Op.EQ, collector.term(formula()), collector.term(formula.equals))
    return claim, collector.context.assume(*given)


def standard_context(base: Context | None = None) -> Context:
    """The standard notation, with means, priors and covariances free, and the textbook functions of them defined."""
    from . import bayes, canonical, fisher, notation, scatter, significance

    defined = [
        scatter.grand_mean,
        bayes.mahalanobis,
        bayes.linear_discriminant,
        bayes.quadratic_discriminant,
        bayes.normal_density,
        fisher.separation,
        canonical.f_ratio,
        canonical.score,
        significance.wilks,
    ]
    context = context_for(defined, base)
    for symbol in (notation.x_gi, notation.pi_g, notation.T, notation.lam):
        context = declare_standard(symbol, context)
    return context
