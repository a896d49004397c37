"""Our polynomials against flint's."""

from math import prod

from flint import fmpq, fmpq_mpoly_ctx
from hypothesis import given, strategies as st

from symdiscrim.kernel.polynomials import Poly, factors, powers

RING = fmpq_mpoly_ctx.get(("x", 3), "lex")
VARIABLES = (70, 5, 0)  # the last in our numbering leads
terms = st.tuples(st.integers(-4, 4), st.integers(1, 3), st.tuples(*[st.integers(0, 2)] * 3))


@st.composite
def polynomials(draw):
    total = Poly({})
    for top, bottom, exponents in draw(st.lists(terms, max_size=4)):
        total += prod(map(Poly.variable, VARIABLES, exponents), start=Poly.constant(fmpq(top, bottom)))
    return total


def theirs(poly):
    return RING.from_dict({tuple(dict(powers(m)).get(v, 0) for v in VARIABLES): c for m, c in poly.terms.items()})


@given(polynomials(), polynomials())
def test_arithmetic_agrees(a, b):
    assert theirs(a + b) == theirs(a) + theirs(b)
    assert theirs(a - b) == theirs(a) - theirs(b)
    assert theirs(a * b) == theirs(a) * theirs(b)
    assert theirs(a.derivative(5)) == theirs(a).derivative(1)
    assert theirs(a.gcd(b)) == theirs(a).gcd(theirs(b))
    if b:
        assert tuple(map(theirs, divmod(a, b))) == divmod(theirs(a), theirs(b))


@given(polynomials(), polynomials())
def test_the_factors_multiply_back(a, b):
    if whole := a * b:
        parts = [factor for factor, k in factors(whole) for _ in range(k)]
        assert prod(parts, start=Poly.constant(whole.lead)) == whole
        assert len(parts) == sum(k for _, k in theirs(whole).factor()[1])
