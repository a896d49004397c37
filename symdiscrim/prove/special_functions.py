"""The normal distribution function and Γ."""

from __future__ import annotations

from fractions import Fraction

from ..kernel.field import UNITY, constant
from ..operators.normal_cdf import NORMAL_CDF
from ..operators.reciprocal_gamma import RECIPROCAL_GAMMA
from ..terms import ONE, ZERO, Term, build
from . import premises
from .prover import Prover

MAX_SHIFT = 12
_HALF = build.number(Fraction(1, 2))


def define_cdf(prover: Prover, atom: Term) -> None:
    """Of Φ(t) and Φ(−t), the one whose argument starts with a minus sign is rewritten."""
    value = prover.algebra.value(atom.args[0])
    prover.add(prover.axiom("cdf_positive", atom.args[0]))
    mirror = prover.field.lone(prover.algebra.value(NORMAL_CDF(build.neg(atom.args[0]))).num)
    if mirror is atom or mirror not in prover.seen:
        prover.add(prover.axiom("cdf_reflects", atom.args[0]), atom if not value or value.sign < 0 else mirror)


def compare_cdf(prover: Prover, atom: Term) -> None:
    """Facts that set Φ here against its tail bound, and against Φ at 0 and at the other arguments in sight."""
    t = atom.args[0]
    if not prover.once("compared", atom, len(prover.supposed)):
        return
    others = [ZERO, *[x.args[0] for x in prover.seen if NORMAL_CDF.made(x) and x is not atom][:6]]
    for side in (t, build.neg(t)):
        premises.add(prover, "cdf_tail", side)
    for pair in [pair for other in dict.fromkeys(others) for pair in ((t, other), (other, t)) if other is not t]:
        if not premises.add(prover, "cdf_grows_strictly", *pair):
            premises.add(prover, "cdf_grows", *pair)


def define_gamma(prover: Prover, atom: Term) -> None:
    """Arguments that differ by a whole number are joined by the steps between them."""
    algebra, t = prover.algebra, atom.args[0]
    if step := premises.instance(prover, "gamma_positive", t):
        prover.use(step)
    value = algebra.value(t)
    if value == UNITY:
        return prover.add(prover.axiom("gamma_one"), atom)
    others = [x.args[0] for x in prover.seen if RECIPROCAL_GAMMA.made(x)]
    for half in [x for x in others for y in others if t in (x, y) and algebra.value(y) == algebra.value(x).scaled(2)]:
        prover.add(prover.axiom("gamma_duplication", half))
    if t is _HALF:
        prover.add(prover.axiom("gamma_duplication", t), atom)
    for other in [ONE, _HALF, *others]:
        gap = (algebra.value(other) - value).value
        if gap and gap.denominator == 1 and abs(gap) <= MAX_SHIFT:
            for k in range(min(int(gap), 0), max(int(gap), 0)):
                lower = prover.term(value + constant(k))
                if prover.once("gamma", lower):
                    prover.add(prover.axiom("gamma_step", lower), RECIPROCAL_GAMMA(lower))
