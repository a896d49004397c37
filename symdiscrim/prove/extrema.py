"""Finding the point at which an extremum is reached, and the ratio of two proportional sides."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import partial
from itertools import chain, combinations, islice

from ..kernel import Rejected
from ..kernel.calculus import elaborate
from ..kernel.field import Ratio, constant
from ..kernel.statements import Ranges, conditions, of_kind, plain
from ..kernel.words import Form, scalar
from ..terms import ONE, Kind, Op, Term, build, substitute, symbols
from . import completion, eigenvalues, logic, squares, vanishing
from .forms import coefficients, is_inverse, negated, subterms
from .prover import NOTHING, Prover
from .samples import reaches
from .steps import Step

MAX_POINTS = 300


def ratio(prover: Prover) -> Term | None:
    a, b = (
        completion.simplify(prover, prover.algebra.normal(elaborate(side, prover.problem.context)))[0]
        for side in prover.problem.statement.args[:2]
    )
    word = next(iter(b.terms), None)
    return prover.term(a.terms[word] / b.terms[word]) if word in a.terms and word is not None else None


def _stationary(prover: Prover, body: Form, variable: Term) -> Iterator[Term]:
    """Where a quadratic has no gradient."""
    value = body.scalar
    if variable.is_scalar:
        powers = coefficients(prover, value.num, variable) if variable in prover.field.position else []
        if len(powers) == 3:
            yield prover.term(Ratio(powers[1], powers[2]) / constant(-2))
        return
    for middle, linear in squares.quadratics(prover, value, (variable,)) if variable in prover.algebra.rank else ():
        for shift in squares.shifts(prover, middle, linear) if middle.terms else ():
            yield prover.term(negated(shift))


def _along(prover: Prover, function: Term, variable: Term, start: Term, direction: Term) -> list[Ratio]:
    """The values of a function one step back from a point, at it, and one step on."""
    places = [build.sub(start, direction), start, build.add(start, direction)]
    return [prover.algebra.value(substitute(function, {variable: place})) for place in places]


def _parts(prover: Prover, sources: list[Term], variable: Term) -> list[Term]:
    """What is written in the claim and its context, and is free of the variable."""
    statement, context = prover.problem.statement, prover.problem.context
    bodies = [item.body for item in context.definitions.values() if item.body and not item.parameters]
    bodies = [elaborate(body, context) for body in bodies if all(x.data in context.declarations for x in symbols(body))]
    parts = dict.fromkeys(x for source in sources + bodies for x in source.walk() if not x.is_statement)
    return [x for x in parts if x.free_indices <= statement.free_indices and variable not in symbols(x)]


def _points(prover: Prover) -> Iterator[Term]:
    statement, context = prover.problem.statement, prover.problem.context
    body, value, variable = (elaborate(arg, context) for arg in statement.args[:3])
    form, origin = prover.algebra.normal(body), build.zeros(*variable.shape)
    stationary = list(_stationary(prover, scalar(Ratio(form.scalar.num)), variable)) if form.terms else []
    yield from stationary
    equations = [elaborate(x, context) for x in (*statement.args[3:], *context.assumptions) if x.op is Op.EQ]
    parts, size = _parts(prover, [value, body, *equations], variable), variable.shape[0]
    fitting = [x for x in parts if x.shape == variable.shape]
    metrics = [
        x.args[0] if is_inverse(x) else x
        for x in parts
        if x.shape == (size, size) and (x.op is Op.SYMBOL or is_inverse(x))
    ]
    if variable.shape[1] is size:
        directions = fitting + [build.inverse(x) for x in fitting]
    else:
        directions = [build.mul(build.inverse(m), x) for m in dict.fromkeys(metrics) for x in fitting] + fitting
    yield from (*directions, origin, *[ONE] * variable.is_scalar)
    for equation in [x for x in equations if x.args[0].is_scalar and variable in symbols(x)]:
        side, target = equation.args if variable in symbols(equation.args[0]) else equation.args[::-1]
        for direction in directions + [build.ones(size)] * (variable.shape[1] is ONE):
            reached = substitute(side, {variable: direction})
            scale = build.div(target, reached)
            yield from (
                build.mul(factor, direction) for factor in (scale, build.sqrt(scale), build.neg(build.sqrt(scale)))
            )
            for start in stationary[:1]:  # Lagrange's correction, for a linear constraint
                gap = build.sub(target, substitute(side, {variable: start}))
                yield build.add(start, build.mul(build.div(gap, reached), direction))
    yield from (build.neg(x) for x in directions)
    yield from (build.div(build.add(a, b), build.number(2)) for a, b in combinations(fitting[:5], 2))
    if variable.is_scalar:
        yield from (build.log(x) for x in fitting)
    for direction in directions[:4] if variable not in subterms(prover.term(Ratio(form.scalar.den))) else ():
        with suppress(ZeroDivisionError, Rejected):  # the vertex of a parabola along the direction
            back, here, ahead = _along(prover, body, variable, origin, direction)
            yield build.mul(prover.term((back - ahead) / (back + ahead - here - here) / constant(2)), direction)
    for factor in [x for x in parts if x.is_scalar and x is not ONE][:12]:
        yield from (build.make(op, (x, factor)) for op in (Op.DIV, Op.MUL) for x in directions[:8])


def _reached_at(prover: Prover, point: Term) -> Step | None:
    problem = prover.problem
    kind = problem.context.kind(problem.statement.args[2])
    needs: list[tuple[Ranges, Term]] = [((), need) for need in of_kind(kind, point)]
    for need in problem.at(point):
        needs += [
            (ranges, elaborate(c, problem.context))
            for ranges, c in conditions(need, problem.context, prover.branch.knowledge.indices)
        ]
        needs.append(((), plain(elaborate(need, problem.context))))
    if not logic.make_defined(prover, point):
        return None
    if kind is Kind.COUNT and not prover.algebra.is_whole(prover.algebra.value(point)):
        return None
    if kind is Kind.DIAGONAL and not (point.op is Op.SYMBOL and prover.algebra.context.kind(point) is kind):
        return None
    for ranges, need in needs:
        if not (logic.make_defined(prover, need, ranges) and logic.establish(prover, need, ranges)):
            if not ranges and need.op in (Op.NE, Op.GT):
                prover.wish(need)
            return None
    return prover.step("attain", [point], [], NOTHING)


def _where_it_stands(prover: Prover) -> Step | None:
    vanishing.vanish(prover, NOTHING)
    if step := _reached_at(prover, prover.problem.statement.args[2]):
        return step
    logic.contradiction(prover)
    return None


def attain(prover: Prover, hint: Term | None) -> Step | None:
    """Where the best point is not defined, as when the means coincide, the variable's present value may do."""
    statement = prover.problem.statement
    likely = islice(
        (x for x in islice(_points(prover), MAX_POINTS) if prover.once("point", x) and reaches(prover, x)), 4
    )
    named = eigenvalues.eigenvectors(prover, elaborate(statement.args[1], prover.problem.context))
    named = (x for x in named if x.shape == statement.args[2].shape)
    for point in chain([hint] if hint else [], likely, named, [statement.args[2]]):
        with prover.limit(prover.algebra.budget.steps / 2):
            prover.wishes = []
            if step := _reached_at(prover, point):
                return step
            for condition in [x for x in prover.wishes if not prover.branch.knowledge.undefined(x)][-2:]:
                if step := logic.split(
                    prover, statement, condition, partial(_reached_at, point=point), _where_it_stands
                ):
                    return step
    return None
