"""`sympy.diff` of a formula is right, or raises. It is compared with the derivative of the formula written out."""

from itertools import count

import pytest
import sympy
from sympy import ImmutableMatrix, MatrixSymbol, Rational, Symbol
from sympy.matrices.expressions.matexpr import MatrixElement

import symdiscrim as sd
from symdiscrim.formulas import catalog
from symdiscrim.formulas.nodes import Call, Determinant, Dot, MatrixNode, Member, Outer, Over, ScalarNode, ScalarProduct
from symdiscrim.formulas.notation import G, S, b, d, g, m_g, pi_g, product, total
from symdiscrim.formulas.symbols import LAST

FORMULAS = catalog()
OURS = [name for name, item in FORMULAS.items() if item.expr.has(ScalarNode, MatrixNode, Determinant)]
t = Symbol("t")


def term(over, at):
    """One term of a sum. An inner sum over the same index keeps its own."""
    index, body = over.args[0], over.args[3]
    inner = {node: node for node in body.atoms(Over) if node.args[0] == index}
    return body.xreplace({**inner, index: sympy.Integer(at)})


class Explicit:
    """Writes expressions out at one point, with matrices of order 2 and sums of two terms. One scalar stays free."""

    def __init__(self, variable):
        self.variable, self.values, self.numbers = variable, {}, (Rational(7 + k * k % 11, 3) + k for k in count())

    def value(self, symbol):
        if symbol not in self.values:
            shape = [1 if size == 1 else 2 for size in getattr(symbol, "shape", ())]
            self.values[symbol] = (
                ImmutableMatrix(*shape, lambda *_: next(self.numbers)) if shape else next(self.numbers)
            )
        return self.values[symbol]

    def __call__(self, expr):
        if expr == self.variable:
            return expr
        if isinstance(expr, Member | MatrixSymbol | Symbol):
            return self.value(expr)
        if isinstance(expr, sympy.ZeroMatrix):
            return 0 * self.value(expr)
        if isinstance(expr, Call):
            return self(expr.body)
        if isinstance(expr, Over):
            first, second = (self(term(expr, at)) for at in (1, 2))
            return first * second if isinstance(expr, ScalarProduct) else first + second
        args = [self(arg) for arg in expr.args]
        match expr:
            case Dot():
                return args[0].dot(args[1])
            case Outer():
                return args[0] * args[1].T
            case sympy.Inverse():
                return args[0].adjugate() / args[0].det()
            case sympy.Add():
                return sum(args[1:], args[0])
            case sympy.Mul():
                return sympy.prod(args)
        return expr.func(*args).doit() if args else expr


def assert_matches_finite_differences(expr, variable):
    written, step, at = Explicit(variable), Rational(1, 10**15), Rational(101, 7)

    def values(function, point):
        entries = function if function.is_Matrix else [function]
        return sympy.Matrix([entry.subs(variable, point).evalf(60) for entry in entries])

    function, derivative = written(expr), written(sympy.diff(expr, variable))
    expected = (values(function, at + step) - values(function, at - step)) / (2 * step)
    assert (values(derivative, at) - expected).norm().evalf() <= 1e-20 * (1 + expected.norm().evalf())


@pytest.mark.parametrize("name", OURS)
def test_by_a_matrix_or_its_entries_a_formula_raises(name):
    expr = FORMULAS[name].expr
    for matrix in expr.atoms(MatrixSymbol):
        with pytest.raises(NotImplementedError, match="cannot differentiate"):
            sympy.diff(expr, matrix)
    for matrix in expr.atoms(MatrixSymbol) | {member for member in expr.atoms(Member) if member.is_Matrix}:
        try:
            derivative = sympy.diff(expr, MatrixElement(matrix, 0, 0))
        except NotImplementedError:
            continue
        assert derivative.has(sympy.Derivative)  # left undone, which is not wrong
    for member in expr.atoms(Member):
        with pytest.raises(ValueError, match="derivative wrt"):
            sympy.diff(expr, member)
    assert sympy.diff(expr, Symbol("absent")) == (sympy.ZeroMatrix(*expr.shape) if expr.is_Matrix else 0)


def scalars(expr):
    """Those that are no index, size, limit or name of a family."""
    sizes = [size for matrix in expr.atoms(sympy.MatrixExpr) for size in matrix.shape]
    limits = [node.args[2] for node in expr.atoms(Over)]
    free = expr.free_symbols - {*LAST, *sizes, *limits}
    return sorted((symbol for symbol in free if isinstance(symbol, Symbol) and "#" not in symbol.name), key=str)


@pytest.mark.parametrize(
    ("name", "variable"),
    [(name, item) for name in OURS if not FORMULAS[name].expr.has(sympy.Abs) for item in scalars(FORMULAS[name].expr)],
    ids=str,
)
def test_by_a_scalar_a_formula_matches_finite_differences(name, variable):
    assert_matches_finite_differences(FORMULAS[name].expr, variable)


@pytest.mark.parametrize(
    "expr",
    [
        FORMULAS["separation"](b + t * d),
        FORMULAS["f_ratio"].expr.xreplace({b: b + t**2 * d}),
        FORMULAS["linear_discriminant"](g, t * d),
        FORMULAS["separation"].expr.xreplace({S: S + t * Outer(d, d)}),
        Outer(t * b, b - t * d) * S * Outer(d, t * d),
        total(sympy.exp(t * pi_g) * Dot(m_g, t * b), g),
        total(t**2 * Outer(m_g, b + t * d), g),
    ],
    ids=range(7),
)
def test_along_a_line_each_node_matches_finite_differences(expr):
    assert_matches_finite_differences(expr, t)
    assert_matches_finite_differences(sympy.diff(expr, t), t)


@pytest.mark.parametrize(
    ("expr", "variable"),
    [
        (pi_g, g),
        (Dot(m_g, b), g),
        (total(m_g, g), G),
        (product(t + pi_g, g), t),
        (Dot(b, sympy.Inverse(S + t * Outer(d, d)) * b), t),
    ],
    ids=str,
)
def test_what_has_no_rule_raises(expr, variable):
    with pytest.raises(NotImplementedError, match="cannot differentiate"):
        sympy.diff(expr, variable)


def test_a_sum_that_was_read_from_latex_raises():
    context = ["let x: vector(2)", "let m_g: vector(2) for g = 1..G"]
    with pytest.raises(NotImplementedError, match="cannot differentiate"):
        sympy.diff(sd.to_sympy(r"\log(x^T \sum_{g=1}^G m_g)", context), MatrixSymbol("x", 2, 1))


def test_sympys_own_derivatives_are_as_they_were():
    assert sympy.diff(b.T * S * d, b) == S * d
    assert sympy.diff(FORMULAS["separation"].expr, MatrixSymbol("other", 3, 1)) == sympy.ZeroMatrix(3, 1)
