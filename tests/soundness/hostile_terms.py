"""Random well-shaped terms, with the things a forger would try: real sizes, half indices, empty ranges, names that are
not yet declared, and indices named like those that the kernel binds."""

from fractions import Fraction

from symdiscrim.operators import OPERATORS
from symdiscrim.terms import ONE, SCALAR, ZERO, Op, ShapeError, build

APPLIED = [operator for operator in OPERATORS.values() if operator.op is Op.APPLY and not operator.definition]
INDEX_NAMES = ["j", "k", "e0", "e1", "g", "#1", "@g"]
ORDERS = [Op.EQ, Op.NE, Op.SUCCEQ, Op.SUCC, Op.PRECEQ, Op.PREC]
NUMBERS = [build.number(Fraction(text)) for text in ["0", "1", "1", "2", "3", "-1", "1/2", "3/2"]]
EXPONENTS = [build.number(Fraction(text)) for text in ["-1", "-1", "2", "2", "0", "1/2", "-1/2", "1/3"]]


class Terms:
    """`in_scope` are the indices that may occur free. `names` and `earlier` grow as the steps are accepted."""

    def __init__(self, context, rng):
        self.rng = rng
        self.declarations = list(context.declarations.values())
        self.counts = [item.symbol for item in self.declarations if item.kind == "count" and not item.ranges]
        self.reals = [item.symbol for item in self.declarations if item.kind == "real" and not item.ranges]
        self.in_scope = []
        self.names = []
        self.earlier = []
        self.next_name = build.symbol("y0")

    def chance(self, probability):
        return self.rng.random() < probability

    def size(self):
        if self.chance(0.06):
            return self.rng.choice([*self.reals, *[name for name in self.names if name.is_scalar]])
        return self.rng.choice([self.counts[0], self.counts[0], *self.counts, ONE, build.number(2)])

    def shape(self):
        size = self.size()
        return self.rng.choice([SCALAR, SCALAR, SCALAR, (size, size), (size, ONE), (size, self.size())])

    def new_index(self):
        return build.index(self.rng.choice(INDEX_NAMES))

    def position(self):
        """What may stand as an index or as the end of a range."""
        if self.in_scope and self.chance(0.6):
            chosen = self.rng.choice(self.in_scope)
        elif self.chance(0.15):
            return self.rng.choice([*NUMBERS, *[NUMBERS[-1]] * 6, *self.reals, self.new_index()])
        else:
            chosen = self.rng.choice([ONE, ONE, build.number(2), *self.counts])
        return build.add(chosen, self.rng.choice([ONE, build.neg(ONE)])) if self.chance(0.15) else chosen

    def limits(self):
        if self.chance(0.3):
            return self.position(), self.position()
        return self.rng.choice([ONE, ONE, build.number(2)]), self.rng.choice(self.counts)

    def leaf(self, shape):
        rng, (rows, cols) = self.rng, shape
        members = [item.at([self.position() for _ in item.ranges]) for item in self.declarations]
        options = [item for item in [*members, *self.names] if item.shape == shape]
        if shape == SCALAR:
            options += [rng.choice(NUMBERS), rng.choice(NUMBERS), *self.in_scope]
            options += [self.next_name] if self.chance(0.3) else []
        elif rows is cols:
            options.append(build.identity(rows))
        elif cols is ONE:
            options += [build.ones(rows), build.unit(rows, self.position())]
        return rng.choice(options or [build.mul(build.ones(rows), build.transpose(build.ones(cols)))])

    def value(self, shape=None, depth=2):
        rng, shape = self.rng, shape or self.shape()
        used = [item for item in self.earlier if item.shape == shape] if self.chance(0.25) else []
        if used:
            return rng.choice(used)
        if depth <= 0 or self.chance(0.25):
            return self.leaf(shape)
        makers = [self._add, self._add, self._mul, self._mul, self._cancelling, self._sum, self._turned, self._applied]
        makers += [self._power, self._product] if shape[0] is shape[1] else []
        makers += [self._function, self._function] if shape == SCALAR else []
        return rng.choice(makers)(shape, depth - 1)

    def _add(self, shape, depth):
        return self.rng.choice([build.add, build.sub])(self.value(shape, depth), self.value(shape, depth))

    def _mul(self, shape, depth):
        if self.chance(0.5):
            return self.rng.choice([build.mul, build.div])(self.value(shape, depth), self.value(SCALAR, depth))
        inner = self.size()
        return build.mul(self.value((shape[0], inner), depth), self.value((inner, shape[1]), depth))

    def _cancelling(self, shape, depth):
        """A quotient whose normal form forgets a factor of its denominator."""
        innermost = self.in_scope[-1] if self.in_scope and self.chance(0.5) else self.position()
        factor, other = (build.sub(x, self.rng.choice([ONE, self.position()])) for x in (innermost, self.position()))
        return build.div(build.mul(factor, self.value(shape, depth)), build.mul(factor, other))

    def _turned(self, shape, depth):
        return build.transpose(self.value(shape[::-1], depth))

    def _power(self, shape, depth):
        exponent = self.rng.choice(EXPONENTS) if self.chance(0.7) else self.value(SCALAR, 1)
        return build.power(self.value(shape, depth), exponent)

    def _function(self, shape, depth):
        if self.chance(0.5):
            return self.rng.choice([build.log, build.exp, build.absolute])(self.value(SCALAR, depth))
        size = self.size()
        return self.rng.choice([build.trace, build.det])(self.value((size, size), depth))

    def _applied(self, shape, depth):
        """Any operator on arguments that fit, brought to the shape by columns of ones where it has another."""
        for _ in range(10):
            operator, size = self.rng.choice(APPLIED), self.size()
            shapes = [shape, shape, shape[::-1], (size, size), (shape[0], ONE), SCALAR]
            try:
                term = operator(*[self.value(self.rng.choice(shapes), depth) for _ in range(operator.latex.count("#"))])
            except ShapeError:
                continue
            if term.shape == shape:
                return term
            left, right = (
                build.mul(build.ones(a), build.transpose(build.ones(b))) for a, b in zip(shape, term.shape, strict=True)
            )
            return build.mul(left, term, build.transpose(right))
        return self.leaf(shape)

    def _sum(self, shape, depth, op=Op.SUM):
        index, limits = self.new_index(), self.limits()
        self.in_scope.append(index)
        try:
            return build.make(op, [index, *limits, self.value(shape, depth)])
        finally:
            self.in_scope.pop()

    def _product(self, shape, depth):
        return self._sum(shape, depth, Op.PRODUCT)

    def relation(self):
        left = self.value()
        right = build.zeros(*left.shape) if self.chance(0.5) else self.value(left.shape, 1)
        return build.relation(self.rng.choice(ORDERS if left.shape[0] is left.shape[1] else ORDERS[:2]), left, right)

    def statement(self):
        if self.chance(0.75):
            return self.relation()
        evident = build.relation(Op.GE, ONE, ZERO)
        other = evident if self.chance(0.4) else self.statement()
        return build.connective(self.rng.choice([Op.AND, Op.OR]), other, self.statement())
