"""The signs that a normal form can take. Its atoms are defined, and its denominators are not zero.

A set of states is a bit mask. For a matrix, POS means positive definite, and SEMI_POS singular, non-zero and psd.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from typing import TYPE_CHECKING

from flint import arb, fmpq

from ..balls import PRECISION, precision
from ..terms import SCALAR, Kind, Op, Term
from .field import UNITY, Ratio
from .polynomials import Poly
from .words import Form, scalar

if TYPE_CHECKING:
    from .normal import Algebra

NEG, NIL, POS, SEMI_NEG, SEMI_POS, OTHER = 1, 2, 4, 8, 16, 32
REAL, ANY = NEG | NIL | POS, 63
NONNEG, PSD, NSD = NIL | POS, NIL | POS | SEMI_POS, NIL | NEG | SEMI_NEG
STATES = {Op.EQ: NIL, Op.NE: ANY & ~NIL, Op.GE: PSD, Op.GT: POS, Op.LE: NSD, Op.LT: NEG}
STATES |= {Op.SUCCEQ: PSD, Op.SUCC: POS, Op.PRECEQ: NSD, Op.PREC: NEG}

_OF_KIND = {Kind.POSITIVE: POS, Kind.COUNT: POS, Kind.SPD: POS, Kind.PSD: PSD}
_OF_KIND |= {Kind.INVERTIBLE: ANY & ~NIL, Kind.ORTHOGONAL: ANY & ~NIL}


def opposite(states: int) -> int:
    return states & (NIL | OTHER) | (states & NEG) << 2 | (states & POS) >> 2 | (states & 8) << 1 | (states & 16) >> 1


def product(a: int, b: int) -> int:
    return (b if a & POS else 0) | (opposite(b) if a & NEG else 0) | (NIL if a & NIL else 0)


def power(states: int, exponent: int) -> int:
    states &= REAL if exponent > 0 else ~NIL
    return states if exponent % 2 else states & NIL | (POS if states & ~NIL else 0)


class Signs:
    """What the declared kinds imply, with the entries of `table` and the `bounds` of indices.

    The `sure` indices are known to have a value. If a factor in those alone can have no sign, the facts are absurd.
    """

    def __init__(
        self,
        algebra: Algebra,
        table: Mapping[Hashable, int],
        bounds: Mapping[Term, tuple[Term, Term]],
        sure: frozenset[Term] = frozenset(),
    ) -> None:
        self.algebra, self.field = algebra, algebra.field
        self.table, self.bounds, self.sure = table, bounds, sure

    def key(self, form: Form) -> tuple[Hashable, Callable[[int], int]]:
        """A key shared by the evident multiples of a non-zero form, and how states pass between the two."""
        first = form.terms[min(form.terms, key=self.algebra.order)]
        scale = first.lead
        for factor, k in self.field.all_factors(self.algebra.content(form)):
            if self.algebra.intrinsic.of_factor(factor) == POS:
                scale *= Ratio(factor) ** k
        key = form.shape, frozenset(form.scaled(UNITY / scale).terms.items())
        return key, int if first.num.lead > 0 else opposite

    def of_form(self, form: Form) -> int:
        if not form.terms:
            return NIL
        key, turn = self.key(form) if self.table else (None, int)
        states = turn(self.table.get(key, ANY))
        if form.shape == SCALAR:
            return states & self.of_ratio(form.scalar)
        (word, c), *others = form.terms.items()
        if not others and len(word) < 2:
            states &= product(self.of_ratio(c), self._of_letter(word[0]) if word else POS)
        return states

    def of_ratio(self, ratio: Ratio) -> int:
        if not ratio:
            return NIL
        states = POS if ratio.num.lead > 0 else NEG
        for factor, k in self.field.all_factors(ratio):
            own = power(self.of_factor(factor), k)
            if not own and any(atom.free_indices - self.sure for atom in self.field.atoms(factor)):
                own = REAL  # an empty range leaves this factor no sign, which says nothing of the others
            states = product(states, own)
        return states

    def of_factor(self, poly: Poly) -> int:
        """For a monic polynomial that is not taken apart further."""
        if self is self.algebra.intrinsic:
            if poly not in self.algebra.sign_cache:
                self.algebra.sign_cache[poly] = self._of_poly(poly)
            return self.algebra.sign_cache[poly]
        states = self.algebra.intrinsic.of_factor(poly)
        return states if states in (POS, NEG) else states & self.table.get(poly, REAL) & self._of_poly(poly)

    def _of_poly(self, poly: Poly) -> int:
        if atom := self.field.lone(poly):
            return self._of_atom(atom) & (self._bounded(poly) if atom in self.bounds else REAL)
        atoms = self.field.atoms(poly)
        if all(map(_on_balls, atoms)):
            with precision(PRECISION + 2 * max(c.height_bits() for c in poly.terms.values())):
                ball = self._ball(poly)
            if ball > 0 or ball < 0:
                return POS if ball > 0 else NEG
        counts = {atom for atom in atoms if self.algebra.is_count(atom)}
        # A count is 1 + c with c ≥ 0, so n − 1 is seen to be non-negative.
        shifted = self.field.shifted(poly, counts)
        seen, strict = 0, False
        for coefficient, monomial in self.field.monomials(shifted):
            states = POS if coefficient > 0 else NEG
            for atom, k in monomial:
                base = NONNEG if atom in counts else self.of_factor(self.field.atom(atom).num)
                states = product(states, power(base, k))
            seen, strict = seen | states, strict or not states & NIL
        return self._bounded(poly) if seen & POS and seen & NEG else seen & ~NIL if strict else seen

    def _bounded(self, poly: Poly) -> int:
        """A function that is linear in an index lies between its values at the ends of the range."""
        for index in reversed(list(self.bounds)):
            if index in self.field.atoms(poly):
                slope = self.field.derivative(poly, index)
                if not slope.is_constant():
                    break
                ends = [self.algebra.value(end) - self.field.atom(index) for end in self.bounds[index]]
                least, most = [self.of_form(scalar(Ratio(poly) + Ratio(slope) * end)) for end in ends]
                least, most = (least, most) if slope.lead > 0 else (most, least)
                above = REAL if least & NEG else least | POS
                return above & (REAL if most & POS else most | NEG)
        return REAL

    def _of_letter(self, letter: Term) -> int:
        if letter.op is Op.SYMBOL:
            return _OF_KIND.get(self.algebra.context.kind(letter), ANY)
        return ANY & ~NIL if letter.op in (Op.ONES, Op.UNIT) else ANY

    def _of_atom(self, atom: Term) -> int:
        algebra = self.algebra
        match atom.op, atom.args:
            case Op.PI | Op.EXP, _:
                return POS
            case Op.SYMBOL, _:
                return self._of_letter(atom) & REAL
            case Op.DET, [matrix] if matrix.op is Op.SYMBOL:
                return self._of_letter(matrix) & REAL
            case Op.ABS, [base]:
                return power(self.of_form(algebra.normal(base)), 2)
            case Op.POWER, [base, exponent]:
                states = self.of_form(algebra.normal(base))
                if exponent.op is Op.NUMBER:
                    return states & NONNEG
                return POS | states & NIL | states & NEG
            case Op.SUM | Op.PRODUCT, [_, low, high, body]:
                states = algebra.intrinsic.of_ratio(algebra.value(body))
                if not states & NEG:
                    return POS if states == POS and (atom.op is Op.PRODUCT or algebra.nonempty(low, high)) else NONNEG
            case Op.LOG, [argument] if argument.op is Op.NUMBER:
                return POS  # of a whole number above 1
        return REAL

    def _ball(self, poly: Poly) -> arb:
        """Encloses the value of a polynomial in constants. It is not a number if anything varies."""
        total = arb(0)
        for coefficient, monomial in self.field.monomials(poly):
            part = arb(fmpq(coefficient.numerator, coefficient.denominator))
            for atom, k in monomial:
                if not (function := _on_balls(atom)):
                    return arb("nan")
                inner = [self.algebra.value(arg) for arg in atom.args]
                part *= function(*[self._ball(x.num) / self._ball(x.den) for x in inner]) ** k
            total += part
        return total


_ON_BALLS: dict[Op, Callable[..., arb]] = {Op.PI: arb.pi, Op.EXP: arb.exp, Op.LOG: arb.log, Op.POWER: pow, Op.ABS: abs}


def _on_balls(atom: Term) -> Callable[..., arb] | None:
    return atom.data.on_balls if atom.op is Op.APPLY else _ON_BALLS.get(atom.op)
