"""A second evaluator, in mpmath, that shares no method with the exact one: eigenvectors for roots, and difference
quotients for derivatives. Every value is a matrix. It raises ArithmeticError where a term is undefined."""

import mpmath
from flint import arb, fmpq

from symdiscrim.exact import Matrix
from symdiscrim.terms import Kind, Op, build

mp = mpmath.mp.clone()
mp.dps = 120
TINY = mp.mpf(10) ** -90


def to_matrix(value):
    def number(item):
        item = item.mid().fmpq() if isinstance(item, arb) else fmpq(item)
        return mp.mpf(int(item.p)) / int(item.q)

    return mp.matrix(
        [[number(item) for item in row] for row in (value.tolist() if isinstance(value, Matrix) else [[value]])]
    )


def _real(condition):
    if not condition:
        raise ArithmeticError


def _power(a, k, scalar):
    _real(scalar or 2 * k == int(2 * k))
    if k == int(k):
        _real(k >= 0 or abs(mp.det(a)) > TINY)
        return a ** int(k)
    _real(mp.norm(a - a.T) < TINY)
    values, vectors = mp.eigsy(a)
    _real(min(values) > (-TINY if k > 0 else TINY))
    return vectors * mp.diag([value**k if value > TINY else 0 for value in values]) * vectors.T


class Oracle:
    def __init__(self, point, context):
        self.context = context
        self.outcomes = [
            (to_matrix(p)[0], {k: to_matrix(v) for k, v in values.items()}) for p, values in point.outcomes
        ]
        self.start = {key: to_matrix(value) for key, value in point.values.items()}
        self.start |= self.outcomes[0][1] if self.outcomes else {}
        self.start |= point.indices

    def value(self, term, scope=None):
        result = self._value(term, self.start if scope is None else scope)
        return result if isinstance(result, mp.matrix) else mp.matrix([[result]])

    def _member(self, symbol, scope):
        return symbol.data, tuple(int(self.value(index, scope)[0]) for index in symbol.args[2:])

    def _mean(self, term, scope):
        parts = [weight * self.value(term, scope | values) for weight, values in self.outcomes or [(1, {})]]
        return sum(parts[1:], parts[0])

    def _derivative(self, term, scope):
        body, variable, at = term.args
        key, where, h = self._member(variable, scope), self.value(at, scope), mp.mpf(10) ** -25
        symmetric = self.context.kind(variable) in (Kind.SYMMETRIC, Kind.PSD, Kind.SPD)

        def slope(i, j):
            step = mp.zeros(where.rows, where.cols)
            step[i, j] = h
            step = (step + step.T) / 2 if symmetric else step
            return (self.value(body, scope | {key: where + step}) - self.value(body, scope | {key: where - step})) / (
                2 * h
            )

        if variable.is_scalar:
            return slope(0, 0)
        return mp.matrix([[slope(i, j)[0] for j in range(where.cols)] for i in range(where.rows)])

    def _value(self, term, scope):
        op, args = term.op, term.args
        match op:
            case Op.NUMBER:
                return mp.mpf(term.data.numerator) / term.data.denominator
            case Op.PI:
                return +mp.pi
            case Op.INDEX | Op.SYMBOL:
                key = term if op is Op.INDEX else self._member(term, scope)
                _real(key in scope)
                return scope[key]
            case Op.NAMED | Op.DECIMAL:
                return self.value(args[0], scope)
            case Op.DERIVATIVE:
                return self._derivative(term, scope)
            case Op.EXPECT:
                return self._mean(args[0], scope)
            case Op.COV:
                a, b = [build.sub(arg, build.expect(arg)) for arg in args]
                return self._mean(build.mul(a, build.transpose(b)), scope)
            case Op.SUM | Op.PRODUCT:
                low, high, rows, cols = [int(self.value(item, scope)[0]) for item in (*args[1:3], *term.shape)]
                total = mp.zeros(rows, cols) if op is Op.SUM else mp.eye(rows)
                for number in range(low, high + 1):
                    item = self.value(args[3], scope | {args[0]: number})
                    total = total + item if op is Op.SUM else total * item
                return total
            case Op.BLOCK:
                blocks = [[self.value(item, scope).tolist() for item in row] for row in build.block_rows(term)]
                return mp.matrix([[x for part in row for x in part[k]] for row in blocks for k in range(len(row[0]))])
        a, *rest = [self.value(arg, scope) for arg in args]
        match op:
            case Op.IDENTITY:
                return mp.eye(int(a[0]))
            case Op.ZEROS:
                return mp.zeros(int(a[0]), int(rest[0][0]))
            case Op.ONES:
                return mp.ones(int(a[0]), 1)
            case Op.UNIT:
                _real(1 <= rest[0][0] <= a[0])
                return mp.matrix([int(k + 1 == rest[0][0]) for k in range(int(a[0]))])
            case Op.ADD:
                return sum(rest, a)
            case Op.NEG:
                return -a
            case Op.MUL:
                return a[0] * rest[0] if args[0].is_scalar else a * rest[0][0] if args[1].is_scalar else a * rest[0]
            case Op.DIV:
                _real(abs(rest[0][0]) > TINY)
                return a / rest[0][0]
            case Op.TRANSPOSE:
                return a.T
            case Op.POWER:
                return _power(a, rest[0][0], term.is_scalar)
            case Op.TRACE:
                return sum(a[k, k] for k in range(a.rows))
            case Op.DET:
                return mp.det(a)
            case Op.ABS | Op.NORM:
                return mp.mnorm(a, "f")
            case Op.LOG:
                _real(a[0] > TINY)
                return mp.log(a[0])
        return mp.exp(a[0])
