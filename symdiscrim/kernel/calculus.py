"""Derivatives and moments, written out as plain algebra."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import count, product

from ..budget import OutOfBudget
from ..operators import OPS, operator_of
from ..operators.adjugate import ADJUGATE
from ..terms import (
    ONE,
    Context,
    Declaration,
    Kind,
    Op,
    Range,
    Term,
    build,
    correlated,
    fresh_index,
    rewrite,
    substitute,
    symbols,
    with_args,
)
from ..terms.build import add, div, mul, neg, sub, trace, transpose
from ..terms.gaussians import MAX_DEGREE, NoClosedForm, bells, degree, random_names, summed, tilted
from .words import Rejected, delta

_HALF = build.number(Fraction(1, 2))
_WRITTEN_OUT = (Op.NAMED, Op.NORM, Op.POWER, Op.APPLY, Op.DERIVATIVE, Op.INTEGRAL, Op.EXPECT, Op.COV)
_STEP = "\0"  # the name of the direction in a differential
MAX_PRODUCTS = 2000


def elaborate(term: Term, context: Context) -> Term:
    """The term without defined names and operators, derivatives, integrals or moments."""

    def change(item: Term) -> Term:
        match item.op, item.args:
            case Op.NAMED, [body, *_]:
                return body
            case op, args if op in OPS and (definition := operator_of(item).definition):
                return elaborate(definition(*args), context)
            case Op.POWER, [base, k] if base.is_scalar and k.op is Op.NUMBER and k.data % 2 == 0:
                # Even powers of norms and absolute values are smooth at zero.
                if base.op is Op.ABS:
                    return build.power(base.args[0], k)
                if base.op is Op.POWER and base.args[1] is _HALF:
                    return build.power(base.args[0], build.number(k.data / 2))
            case Op.DERIVATIVE, [body, variable, at]:
                return _derivative(body, variable, at, context, any(map(ADJUGATE.made, term.walk())))
            case Op.INTEGRAL, _:
                return _integral(item, context)
            case Op.EXPECT, [a]:
                return _mean(a, context)
            case Op.COV, [a, b]:
                means = mul(_mean(a, context), transpose(_mean(b, context)))
                return sub(_mean(mul(a, transpose(b)), context), means)
        return item

    return rewrite(term, change, _WRITTEN_OUT)


def at_value(term: Term, variable: Term, value: Term, context: Context) -> Term:
    """The term with the variable at this value. Substitution gives that only where the variable is in plain sight,
    which it is not in a family or a distribution, and where the moments keep the same things fixed."""
    if value is variable:
        return term
    plain = not variable.args[2:]
    if term.has(Op.EXPECT, Op.COV):
        laws = [moment for item in context.declarations.values() for moment in item.moments]
        laws += [pair.assumption for pair in correlated(context)]
        random = {item.name for item in context.declarations.values() if item.moments}
        plain &= not any(variable in symbols(law) for law in laws)
        plain &= random.isdisjoint(item.data for item in (variable, *symbols(elaborate(value, context))))
    if not plain:
        raise Rejected(f"cannot put a value in the place of {variable!r}")
    return substitute(term, {variable: value})


def _same(a: Term, b: Term) -> Term:
    """1 if two members of a family are the same one, and else 0."""
    return mul(ONE, *[delta(i, j) for i, j in zip(a.args[2:], b.args[2:], strict=True)])


def _derivative(body: Term, variable: Term, at: Term, context: Context, by_adjugate: bool) -> Term:
    """`by_adjugate` writes the slope of a determinant in the form that is defined at singular matrices too."""
    kind = context.kind(variable)
    if kind in (Kind.COUNT, Kind.RANDOM, Kind.NORMAL, Kind.ORTHOGONAL, Kind.DIAGONAL) or (
        at is not variable and variable.args[2:]
    ):
        raise Rejected(f"cannot differentiate by {variable!r}")
    if _STEP in context.declarations or any(item.data == _STEP for item in symbols(body)):
        raise Rejected("a name is reserved")
    step = ONE if variable.is_scalar else build.symbol(_STEP, variable.shape)

    def moves(term: Term) -> bool:
        return any(item.data == variable.data for item in symbols(term))

    def d(term: Term) -> Term:
        """The differential, which is linear in `step`."""
        if not moves(term):
            return build.zeros(*term.shape)
        match term.op, term.args:
            case Op.SYMBOL, _ if (term.data, term.shape) == (variable.data, variable.shape):
                return mul(_same(term, variable), step)
            case Op.TRACE, [a] if a.op is Op.POWER and a.args[1].op is Op.NUMBER and a.args[1].data.denominator > 1:
                base, k = a.args
                return mul(k, trace(mul(build.power(base, build.number(k.data - 1)), d(base))))
            case Op.TRACE | Op.DET, [a] if (
                a.op is Op.POWER and not (a.is_scalar or moves(k := a.args[1])) and symbols(k)
            ):
                base = a.args[0]  # the eigenvalues of its power are the powers of its own
                slope = build.power(base, sub(k, ONE)) if term.op is Op.TRACE else mul(term, build.inverse(base))
                return mul(k, trace(mul(slope, d(base))))
            case Op.ADD | Op.NEG | Op.TRANSPOSE | Op.TRACE | Op.BLOCK, args:
                return with_args(term, tuple(map(d, args)))
            case Op.MUL, [a, b]:
                return add(mul(d(a), b), mul(a, d(b)))
            case Op.DIV, [a, b]:
                return div(sub(d(a), mul(d(b), term)), b)
            case Op.POWER, [a, k] if k is ONE:
                return d(a)
            case Op.POWER, [a, k] if a.is_scalar and not moves(k):
                return mul(k, build.power(a, sub(k, ONE)), d(a))
            case Op.POWER, [a, k] if a.is_scalar:
                return mul(term, d(mul(k, build.log(a))))
            case Op.POWER, [a, k] if (n := _integer(k)) is not None and 0 < abs(n) <= 20:
                if n == -1:
                    return neg(mul(term, d(a), term))
                return d(mul(*[a if n > 0 else build.inverse(a)] * abs(n)))
            case Op.DET, [a] if by_adjugate:
                return trace(mul(ADJUGATE(a), d(a)))
            case Op.APPLY, args if term.data.multilinear:
                return add(*[term.data(*args[:k], d(a), *args[k + 1 :]) for k, a in enumerate(args) if moves(a)])
            case op, _ if op in OPS and (differential := operator_of(term).differential):
                return differential(term, d)
            case Op.SUM | Op.PRODUCT, [index, low, high, inner] if term.op is Op.SUM or term.is_scalar:
                other = fresh_index(index, variable.free_indices | term.free_indices)
                inner = substitute(inner, {index: other})
                if term.op is Op.SUM:
                    return build.summation(other, low, high, d(inner))
                return mul(term, build.summation(other, low, high, div(d(inner), inner)))
        raise Rejected(f"cannot differentiate a term of kind {term.op}")

    def gradient(term: Term, weight: Term) -> Term:
        """The G with tr(Gᵀ step) = tr(weightᵀ term)."""
        if term is step:
            return weight
        if step not in term.walk():
            return build.zeros(*step.shape)
        match term.op, term.args:
            case Op.ADD, args:
                return add(*[gradient(arg, weight) for arg in args])
            case Op.NEG, [a]:
                return gradient(a, neg(weight))
            case Op.TRANSPOSE, [a]:
                return gradient(a, transpose(weight))
            case Op.TRACE, [a]:
                return gradient(a, mul(weight, build.identity(a.shape[0])))
            case Op.DIV, [a, b]:
                return gradient(a, div(weight, b))
            case Op.MUL, [a, b]:
                first = step in a.walk()
                moving, fixed = (a, b) if first else (b, a)
                if moving.is_scalar or fixed.is_scalar:
                    return gradient(
                        moving, trace(mul(transpose(fixed), weight)) if moving.is_scalar else mul(fixed, weight)
                    )
                return gradient(moving, mul(weight, transpose(b)) if first else mul(transpose(a), weight))
            case Op.SUM, [index, low, high, inner]:
                other = fresh_index(index, weight.free_indices | term.free_indices)
                return build.summation(other, low, high, gradient(substitute(inner, {index: other}), weight))
            case Op.APPLY, _:  # it is linear in the step, so each entry of the gradient is its value at a unit matrix
                taken = {item for part in (term, weight) for item in part.walk() if item.op is Op.INDEX}
                i, j = (
                    Range(fresh_index(build.index(x), taken), ONE, n) for x, n in zip("ij", step.shape, strict=True)
                )
                unit = mul(build.unit(i.high, i.value), transpose(build.unit(j.high, j.value)))
                return summed((i, j), mul(trace(mul(transpose(weight), substitute(term, {step: unit}))), unit))
        raise Rejected(f"cannot take a gradient through a term of kind {term.op}")

    result = d(body) if variable.is_scalar else gradient(d(body), ONE)
    if kind in (Kind.SYMMETRIC, Kind.PSD, Kind.SPD) and not variable.is_scalar:  # else it has the body's shape
        result = mul(_HALF, add(result, transpose(result)))
    return substitute(result, {variable: at})


def _integer(term: Term) -> int | None:
    sign, term = (-1, term.args[0]) if term.op is Op.NEG else (1, term)
    return sign * int(term.data) if term.op is Op.NUMBER and term.data.denominator == 1 else None


def _covariances(x: Term, y: Term, context: Context) -> list[tuple[Term, Term]]:
    """Cov(x, y) as a sum of matrices with weights. The weights are 0 or 1, and at most one of them is 1."""
    found = []
    if x.data == y.data:
        found.append((_same(x, y), context.declarations[x.data].moments_at(x)[1]))
    for pair in correlated(context) if x is not y else []:
        for first, second, turned in ((pair.x, pair.y, False), (pair.y, pair.x, True)):
            if (first.data, second.data) != (x.data, y.data):
                continue
            if pair.covariance is None:
                raise Rejected("two vectors may be correlated, and no assumption gives their covariance")
            factors = [sub(ONE, weight) for weight, _ in found]
            binding: dict[Term, Term] = {}
            for pattern, actual in zip(first.args[2:] + second.args[2:], x.args[2:] + y.args[2:], strict=True):
                if pattern.op is Op.INDEX and pattern not in binding:
                    binding[pattern] = actual
                elif pattern in binding or not pattern.free_indices:
                    factors.append(delta(binding.get(pattern, pattern), actual))
                else:
                    raise Rejected("a covariance is stated at a compound index")
            covariance = substitute(pair.covariance, binding)
            found.append((mul(ONE, *factors), transpose(covariance) if turned else covariance))
    return found


# The ranges summed over, the random vectors that occur, and the product with given values in their places.
_Product = tuple[tuple[Range, ...], tuple[Term, ...], Callable[[tuple[Term, ...]], Term]]


def _mean(term: Term, context: Context) -> Term:
    if degree(term, random_names(term, context)) is not None:
        return _expectation(term, context)
    try:
        return elaborate(tilted(term, context), context)
    except NoClosedForm as error:
        raise Rejected(str(error)) from None


def _integral(term: Term, context: Context) -> Term:
    parts = []
    try:
        for ranges, polynomial, mass, mean, covariance in bells(term, context):
            law = Declaration(term.args[1], Kind.NORMAL, moments=(mean, covariance))
            alone = Context({**context.declarations, law.name: law})  # an assumption on its name is not about it
            parts.append(summed(ranges, mul(mass, _expectation(polynomial, alone))))
    except NoClosedForm as error:
        raise Rejected(str(error)) from None
    return add(*parts)


def _pairings(places: tuple[int, ...]) -> Iterator[list[tuple[int, int]]]:
    """Every way to pair off some of the places."""
    if not places:
        yield []
        return
    first, *rest = places
    yield from _pairings(tuple(rest))
    for other in rest:
        for pairs in _pairings(tuple(place for place in rest if place != other)):
            yield [(first, other), *pairs]


def _expectation(term: Term, context: Context) -> Term:
    """For a polynomial of degree two, or of any degree in normal vectors.

    With B bilinear, E B(x, y) = B(E x, E y) + Σₖ B(Cov(x, y) eₖ, eₖ). For normal vectors in a form that is linear in
    each, the mean is the sum over all ways to treat some pairs so, and to give the others their means (Isserlis).
    """
    laws = [moment for x in symbols(term) for moment in context.declarations[x.data].moments_at(x)]
    taken = {item for part in (term, *laws) for item in part.walk() if item.op is Op.INDEX}
    names = (index for k in count() if (index := build.index(f"e{k}")) not in taken)

    def is_random(item: Term) -> bool:
        return any(context.kind(name).is_random for name in symbols(item))

    def pair(item: Term, a: _Product, b: _Product) -> _Product:
        def fill(values: tuple[Term, ...]) -> Term:
            return with_args(item, (a[2](values[: len(a[1])]), b[2](values[len(a[1]) :])))

        return a[0] + b[0], a[1] + b[1], fill

    def inside(item: Term, a: _Product) -> _Product:
        return a[0], a[1], lambda values: with_args(item, (a[2](values), *item.args[1:]))

    def placed(block: Term, place: int, a: _Product) -> _Product:
        zeros = tuple(build.zeros(*arg.shape) for arg in block.args)
        return a[0], a[1], lambda values: with_args(block, (*zeros[:place], a[2](values), *zeros[place + 1 :]))

    def products(item: Term) -> list[_Product]:
        if not is_random(item):
            return [((), (), lambda _: item)]
        match item.op, item.args:
            case Op.SYMBOL, _:
                return [((), (item,), lambda values: values[0])]
            case Op.ADD, args:
                return [part for arg in args for part in products(arg)]
            case Op.NEG | Op.TRANSPOSE | Op.TRACE | Op.DIV, [a, *others] if not any(map(is_random, others)):
                return [inside(item, part) for part in products(a)]
            case Op.BLOCK, args:
                return [placed(item, k, part) for k, arg in enumerate(args) for part in products(arg)]
            case Op.APPLY, [a] if item.data.multilinear:
                return [inside(item, part) for part in products(a)]
            case Op.MUL | Op.APPLY, [a, b] if item.op is Op.MUL or item.data.multilinear:
                left, right = products(a), products(b)
                if len(left) * len(right) > MAX_PRODUCTS:
                    raise OutOfBudget("an expression grew too large")
                return [pair(item, x, y) for x in left for y in right]
            case Op.POWER, [a, k] if (n := _integer(k)) and 0 < n <= MAX_DEGREE:
                return products(mul(*[a] * n))
            case Op.SUM, [index, low, high, body] if not (is_random(low) or is_random(high)):
                other = next(names)
                return [
                    ((Range(other, low, high), *a[0]), a[1], a[2]) for a in products(substitute(body, {index: other}))
                ]
        raise Rejected("a mean and a covariance determine only the moments of linear and quadratic forms")

    parts, written = [], 0
    for ranges, vectors, fill in products(term):
        moments = [[elaborate(m, context) for m in context.declarations[x.data].moments_at(x)] for x in vectors]
        highest = MAX_DEGREE if all(context.kind(x) is Kind.NORMAL for x in vectors) else 2
        if len(vectors) > highest or any(is_random(m) for both in moments for m in both):
            raise Rejected("a mean and a covariance do not determine higher moments")
        terms = []
        for pairs in _pairings(tuple(range(len(vectors)))):
            for choice in product(*[_covariances(vectors[i], vectors[j], context) for i, j in pairs]):
                values, sums = [mean for mean, _ in moments], []
                for (i, j), (_, covariance) in zip(pairs, choice, strict=True):
                    sums.append(Range(next(names), ONE, vectors[j].shape[0]))
                    values[j] = build.unit(sums[-1].high, sums[-1].value)
                    values[i] = mul(elaborate(covariance, context), values[j])
                terms.append(mul(*[weight for weight, _ in choice], summed(tuple(sums), fill(tuple(values)))))
        written += len(terms)
        if written > 10 * MAX_PRODUCTS:
            raise OutOfBudget("an expression grew too large")
        parts.append(summed(ranges, add(*terms)))
    return add(*parts)
