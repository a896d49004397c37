"""The printer that `sympy.lambdify` uses to turn a formula into array code.

Every value is an array with labelled axes: one for each free index, up to two for the rows and columns of a matrix,
and one for a batch of points. Products become matrix multiplications, inverses become solves, and a repeated part is
computed once. The code calls only the primitives of an `Arithmetic`, so it is the same for floats and for objects.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import sympy

from symdiscrim.formulas.conversion import is_negated, split_product
from symdiscrim.formulas.formula import BY_LABEL
from symdiscrim.formulas.nodes import Call, Dot, Member, Outer, Over, ScalarProduct
from symdiscrim.formulas.symbols import DECLARED, LAST, name_of

from .program import Program

# Indices sort before these, and the batch comes last, so that numpy's inner loops run along it.
DOWN, ACROSS, INNER, BATCH = "{", "|", "}", "~"

UFUNCS = {"+": "add", "-": "subtract", "*": "multiply", "/": "divide", "**": "power"}
_FUNCTIONS = {sympy.exp: "exp", sympy.log: "log", sympy.Abs: "abs"}


class Value(NamedTuple):
    code: str
    axes: tuple[str, ...] = ()

    def relabel(self, names: Mapping[str, str]) -> Value:
        return Value(self.code, tuple(names.get(axis, axis) for axis in self.axes))

    def arranged(self, axes: Sequence[str]) -> str:
        """Code for this value with its axes in that order, ready to broadcast along those that it lacks."""
        order = tuple(self.axes.index(axis) for axis in axes if axis in self.axes)
        if not order:
            return self.code
        code = self.code
        if order != tuple(sorted(order)):
            code += ".T" if len(order) == 2 else f".transpose{order}"
        slots = [":" if axis in self.axes else "None" for axis in axes]
        slots = slots[slots.index(":") :]
        return f"{code}[{', '.join(slots)}]" if "None" in slots else code


def _core(expr: Any) -> tuple[str, ...]:
    sizes = expr.shape if expr.is_Matrix else (1, 1)
    return tuple(axis for axis, size in zip((DOWN, ACROSS), sizes, strict=True) if size != 1)


def _is_inverse(expr: Any) -> bool:
    return isinstance(expr, sympy.MatPow) and expr.exp == -1


class ArrayPrinter:
    """Prints for arguments with these numbers of axes, by keyword. A formula's name may be a keyword too."""

    def __init__(self, dimensions: Mapping[str, int]) -> None:
        self._dimensions = dimensions
        self._program = Program()

    def doprint(self, expr: Any) -> str:
        """One Python expression, whose value has any batch axis first, then the indices, then rows and columns."""
        value = self._value(expr)
        return self._program.expression(value.arranged(sorted(value.axes, key=lambda axis: (axis != BATCH, axis))))

    def _step(self, code: str, axes: Sequence[str] = (), scratch: bool = False) -> Value:
        return Value(self._program.step(code, scratch and BATCH in axes), tuple(axes))

    def _argument(self, keyword: str, indices: Sequence[Any], core: tuple[str, ...]) -> Value:
        """An extra leading axis is a batch; with fewer axes, the first indices are held fixed."""
        if keyword not in self._dimensions:
            raise TypeError(f"the formula needs a value for {keyword}")
        count = self._dimensions[keyword] - len(core)
        if not 0 <= count <= len(indices) + 1:
            raise TypeError(f"{keyword} should have {len(indices) + len(core)} axes, not {self._dimensions[keyword]}")
        leading = [BATCH, *indices][len(indices) + 1 - count :]
        axes = (*[str(item) for item in leading if not isinstance(item, sympy.Integer)], *core)
        if len(axes) == len(leading) + len(core):
            return Value(keyword, axes)
        slots = [str(item - 1) if isinstance(item, sympy.Integer) else ":" for item in leading]
        return self._step(f"{keyword}[{', '.join(slots)}]", axes)

    def _value(self, expr: Any) -> Value:
        if isinstance(expr, sympy.Symbol | sympy.MatrixSymbol | Member):
            indices = expr.indices if isinstance(expr, Member) else ()
            return self._argument(DECLARED[name_of(expr)].keyword, indices, _core(expr))
        if isinstance(expr, Call):
            return self._call(expr)
        if isinstance(expr, sympy.Rational):
            return self._step(f"ratio({expr.p}, {expr.q})")
        if expr is sympy.pi:
            return self._step("pi()")
        if isinstance(expr, sympy.Add):
            return self._sum(expr)
        if isinstance(expr, sympy.Mul) or (expr.is_Pow and expr.exp.is_Rational and expr.exp < 0):
            return self._product(expr)
        if isinstance(expr, sympy.Pow):
            return self._power(expr)
        if isinstance(expr, Dot):
            return self._dot(*expr.args)
        if isinstance(expr, Outer):
            return self._entrywise("*", *self._outer_factors(expr))
        if isinstance(expr, Over):
            return self._over(expr)
        if isinstance(expr, sympy.Determinant):
            return self._of_square("det", expr.arg)
        if isinstance(expr, sympy.log):
            return self._log(expr.args[0])
        if type(expr) in _FUNCTIONS:
            return self._apply(_FUNCTIONS[type(expr)], self._value(expr.args[0]))
        raise NotImplementedError(f"cannot compile {type(expr).__name__}")

    def _call(self, expr: Any) -> Value:
        """The value that the caller supplied for a formula, or else its body."""
        formula = BY_LABEL[expr.label]
        pairs = list(zip(formula.parameters, expr.arguments, strict=True))
        if formula.name in self._dimensions and all(old == new for old, new in pairs if old not in LAST):
            return self._argument(formula.name, [new for old, new in pairs if old in LAST], _core(expr))
        return self._value(expr.body)

    def _apply(self, function: str, value: Value) -> Value:
        return self._step(f"{function}({value.code})", value.axes, function == "exp")

    def _entrywise(self, operator: str, left: Value, right: Value) -> Value:
        if operator == "-" and right.axes == (DOWN,) and left.axes[1:] == (DOWN,):
            return self._step(f"deviations({left.code}, {right.code})", left.axes, scratch=True)
        same = left.axes == right.axes or not right.axes
        axes = left.axes if same else right.axes if not left.axes else sorted({*left.axes, *right.axes})
        first, second = left.arranged(axes), right.arranged(axes)
        scratch = any(self._program.is_scratch(operand.code) for operand in (left, right))
        result = self._step(f"{first} {operator} {second}", axes, scratch)
        for operand, code in (left, first), (right, second):
            if len(operand.axes) == len(axes):
                self._program.offer(result.code, operand.code, f"{UFUNCS[operator]}({first}, {second}, {code})")
        return result

    def _sum(self, expr: Any) -> Value:
        """Small arrays are added first, so that a large one is passed over once."""
        if len(expr.args) == 2 and expr.args[0] == -1 and isinstance(expr.args[1], sympy.exp):
            return self._apply("expm1", self._value(expr.args[1].args[0]))
        parts = [(is_negated(part), self._product(part, negate=is_negated(part))) for part in expr.args]
        parts.sort(key=lambda part: (BATCH in part[1].axes, len(part[1].axes), part[0]))
        negated, result = parts[0]
        for minus, value in parts[1:]:
            if negated and not minus:
                negated, result = False, self._entrywise("-", value, result)
            else:
                result = self._entrywise("+" if minus == negated else "-", result, value)
        return self._apply("-", result) if negated else result

    def _product(self, expr: Any, negate: bool = False) -> Value:
        coefficient, factors, divisors, matrices = split_product(expr)
        coefficient = -coefficient if negate else coefficient
        parts = [("*", self._value(coefficient))] if coefficient != 1 or not (factors or matrices) else []
        parts += [("*", self._value(item)) for item in factors]
        parts += [("*", self._chain(matrices))] if matrices else []
        parts.sort(key=lambda part: len(part[1].axes))
        result = parts[0][1]
        for operator, value in [*parts[1:], *[("/", self._value(item)) for item in divisors]]:
            result = self._entrywise(operator, result, value)
        return result

    def _power(self, expr: Any) -> Value:
        base = self._value(expr.base)
        if expr.exp == sympy.S.Half:
            return self._apply("sqrt", base)
        if expr.exp.is_Integer:
            return self._step(f"{base.code} ** {expr.exp}", base.axes, self._program.is_scratch(base.code))
        return self._entrywise("**", base, self._value(expr.exp))

    def _log(self, inside: Any) -> Value:
        if isinstance(inside, sympy.Determinant):
            return self._of_square("log_det", inside.arg)
        if inside.is_Add and inside.args[0] == 1:
            return self._apply("log1p", self._value(inside - 1))
        if isinstance(inside, Over) and not isinstance(inside, ScalarProduct) and isinstance(inside.args[3], sympy.exp):
            return self._reduce("log_sum_exp", self._value(inside.args[3].args[0]), inside.args[0].name)
        return self._apply("log", self._value(inside))

    def _of_square(self, function: str, square: Any) -> Value:
        value = self._value(square)
        others = [axis for axis in value.axes if axis not in (DOWN, ACROSS)]
        return self._step(f"{function}({value.arranged([*others, DOWN, ACROSS])})", others)

    def _reduce(self, function: str, value: Value, axis: str) -> Value:
        if axis not in value.axes:
            raise TypeError(f"the formula runs over {axis}, so it needs whole families of values")
        others = [other for other in value.axes if other != axis]
        return self._step(f"{function}({value.arranged([axis, *others])})", others)

    def _outer_factors(self, expr: Any) -> tuple[Value, Value]:
        return self._value(expr.args[0]), self._value(expr.args[1]).relabel({DOWN: ACROSS})

    def _over(self, expr: Any) -> Value:
        """A sum of outer products is one matrix product."""
        index, body = expr.args[0].name, expr.args[3]
        if isinstance(expr, ScalarProduct):
            return self._reduce("product", self._value(body), index)
        weights = [item for item in sympy.Mul.make_args(body) if not item.is_Matrix]
        matrices = [item for item in sympy.Mul.make_args(body) if item.is_Matrix]
        if len(matrices) != 1 or not isinstance(matrices[0], Outer):
            return self._reduce("total", self._value(body), index)
        left, right = self._outer_factors(matrices[0])
        if weights:
            left = self._entrywise("*", self._value(sympy.Mul(*weights)), left)
        return self._contract(left, right, index)

    def _contract(self, left: Value, right: Value, axis: str) -> Value:
        """The sum of products along an axis."""
        only_left = [item for item in left.axes if item not in right.axes]
        only_right = [item for item in right.axes if item not in left.axes]
        shared = [item for item in left.axes if item in right.axes and item != axis]
        if not shared and len(only_left) <= 1 and len(only_right) <= 1:
            if only_left and only_right and only_left > only_right:
                return self._contract(right, left, axis)
            first, second = left.arranged([*only_left, axis]), right.arranged([axis, *only_right])
            family_by_batch = only_right == [BATCH] and only_left and only_left[0] < DOWN
            code = f"project({first}, {second})" if family_by_batch else f"{first} @ {second}"
            return self._step(code, only_left + only_right, bool(family_by_batch))
        axes = sorted([*shared, *only_left, *only_right])
        letters = dict(zip([axis, *axes], "abcdefgh", strict=False))
        first, second, result = ["".join(map(letters.__getitem__, part)) for part in (left.axes, right.axes, axes)]
        return self._step(f"einsum('{first},{second}->{result}', {left.code}, {right.code})", axes, True)

    def _chain(self, matrices: Sequence[Any]) -> Value:
        """A matrix product, from the right."""
        result = self._value(matrices[-1])
        for factor in reversed(matrices[:-1]):
            if _is_inverse(factor):
                result = self._solve("solve", factor.base, result)
            else:
                result = self._contract(
                    self._value(factor).relabel({ACROSS: INNER}), result.relabel({DOWN: INNER}), INNER
                )
        return result

    def _solve(self, function: str, square: Any, right: Value) -> Value:
        """Call a primitive on a matrix or a stack of them, and on columns to match."""
        left = self._value(square)
        stack = list(left.axes[:-2])
        columns = [axis for axis in right.axes if axis != DOWN and axis not in stack]
        if len(columns) > 1:
            return self._step(
                f"over_columns({function}, {left.code}, {right.arranged([*stack, DOWN, *columns])}, {len(columns)})",
                [*stack, DOWN, *columns],
            )
        if columns:
            axes = [*stack, DOWN, *columns]
            result = self._step(f"{function}({left.code}, {right.arranged(axes)})", axes)
            if function == "distances" and not stack:
                self._program.offer(result.code, right.code, f"distances({left.code}, {right.arranged(axes)}, True)")
            return result
        return self._step(f"{function}({left.code}, {right.arranged([*stack, DOWN, INNER])})[..., 0]", [*stack, DOWN])

    def _dot(self, left: Any, right: Any) -> Value:
        """A quadratic form in an inverse is a sum of squares after whitening, which loses the fewest digits."""
        if isinstance(right, sympy.MatMul) and right.args[1:] == (left,) and _is_inverse(right.args[0]):
            return self._reduce_distance(right.args[0].base, self._value(left))
        return self._contract(self._value(left), self._value(right), DOWN)

    def _reduce_distance(self, square: Any, column: Value) -> Value:
        distances = self._solve("distances", square, column)
        slots = ["0" if axis == DOWN else ":" for axis in distances.axes]
        return self._step(f"{distances.code}[{', '.join(slots)}]", [axis for axis in distances.axes if axis != DOWN])
