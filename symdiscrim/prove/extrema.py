"""Finding the point at which an extremum is reached, and the ratio of two proportional sides."""

from __future__ import annotations

from collections.abc import Iterator

from ..kernel.calculus import elaborate
from ..kernel.field import Ratio, constant
from ..kernel.statements import conditions, of_kind, plain
from ..kernel.words import Form, scalar
from ..terms import ONE, Op, Term, build, substitute, symbols, unfold
from . import completion, logic, squares
from .forms import coefficients, is_inverse, negated
from .prover import NOTHING, Prover
from .samples import reaches
from .steps import Step

MAX_POINTS = 60


def ratio(prover: Prover) -> Term | None:
    a, b = (completion.simplify(prover, prover.algebra.normal(elaborate(side, prover.problem.context)))[0] for side in prover.problem.statement.args[:2])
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
    for middle, linear in squares.quadratics(prover, value, (variable,)):
        for shift in squares.shifts(prover, middle, linear) if middle.terms else ():
            yield prover.term(negated(shift))


def _points(prover: Prover) -> Iterator[Term]:
    statement, context = prover.problem.statement, prover.problem.context
    body, value, variable = (elaborate(arg, context) for arg in statement.args[:3])
    form = prover.algebra.normal(body)
    yield from _stationary(prover, scalar(Ratio(form.scalar.num)), variable) if form.terms else ()
    sources = [value, body, *[elaborate(x, context) for x in (*statement.args[3:], *map(unfold, context.assumptions)) if x.op is Op.EQ]]
    sources += [elaborate(unfold(d.body), context) for d in context.definitions.values() if d.body and not d.parameters and all(x.data in context.declarations for x in symbols(d.body))]
    parts = [x for source in sources for x in source.walk() if not x.is_statement and x.free_indices <= statement.free_indices]
    parts = [x for x in dict.fromkeys(parts) if variable not in symbols(x)]
    fitting = [x for x in parts if x.shape == variable.shape]
    size = variable.shape[0]
    squares_ = [x for x in parts if x.shape == (size, size) and (x.op is Op.SYMBOL or is_inverse(x))] if not variable.is_scalar else []
    metrics = [x.args[0] if is_inverse(x) else x for x in squares_]
    directions = [build.mul(build.inverse(m), x) for m in dict.fromkeys(metrics) for x in fitting] + fitting
    yield from directions
    yield from (build.zeros(*variable.shape), *([ONE] if variable.is_scalar else []))
    # Rescaled to meet a constraint that is linear or quadratic in the variable.
    for constraint in [x for x in sources if x.op is Op.EQ and x.args[0].is_scalar and variable in symbols(x)]:
        side, target = constraint.args if variable in symbols(constraint.args[0]) else constraint.args[::-1]
        for direction in directions + ([build.ones(size)] if variable.shape[1] is ONE else []):

            scale = build.div(target, substitute(side, {variable: direction}))
            for factor in (scale, build.sqrt(scale), build.neg(build.sqrt(scale))):
                yield build.mul(factor, direction)
    sizes = [x for x in parts if x.op is Op.SYMBOL and prover.algebra.is_count(x)]
    yield from (build.div(x, n) for n in sizes for x in fitting)
    yield from (build.neg(x) for x in directions)
    if variable.is_scalar:
        yield from (build.log(x) for x in fitting)
        yield from (build.div(x, y) for x in fitting[-8:] for y in fitting[-8:] if x is not y)
    yield from (build.inverse(x) for x in fitting if x.shape[0] is x.shape[1])


def _reached_at(prover: Prover, point: Term) -> Step | None:
    problem = prover.problem
    kind = problem.context.kind(problem.statement.args[2])
    needs = [((), need) for need in of_kind(kind, point)]
    for need in problem.at(point):
        needs += [(ranges, elaborate(c, problem.context)) for ranges, c in conditions(need, problem.context, prover.branch.knowledge.indices)]
        needs.append(((), plain(elaborate(need, problem.context))))
    if not logic.make_defined(prover, point):
        return None
    for ranges, need in needs:
        if not (logic.make_defined(prover, need, ranges) and logic.establish(prover, need, ranges)):
            if not ranges and need.op in (Op.NE, Op.GT):
                prover.wish(need)
            return None
    return prover.step("attain", [point], [], NOTHING)


def attain(prover: Prover, hint: Term | None) -> Step | None:
    """Where the best point is not defined, as when the means coincide, the variable's present value may do."""
    statement = prover.problem.statement
    points = [hint] if hint else []
    seen = set()
    for point in _points(prover):
        if point not in seen and len(seen) < MAX_POINTS * 4 and reaches(prover, point):
            points.append(point)
        seen.add(point)
        if len(points) > 3:
            break
    for point in [*points, statement.args[2]]:

        def fallback(inner: Prover) -> Step | None:
            squares.vanish(inner, NOTHING)
            return _reached_at(inner, statement.args[2]) or logic.contradiction(inner)

        with prover.limit(prover.algebra.budget.steps / 2):
            prover.wishes = []
            if step := _reached_at(prover, point):
                return step
            for condition in [x for x in prover.wishes if not prover.branch.knowledge.undefined(x)][-2:]:
                if step := logic.split(prover, statement, condition, lambda inner, at=point: _reached_at(inner, at), fallback):  # type: ignore[misc]
                    return step
    return None


