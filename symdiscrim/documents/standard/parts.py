"""Compares a part of a normal rule that has a name of its own: an intercept, a distance, a normalising constant."""

from __future__ import annotations

from fractions import Fraction

from ...terms import ONE, Op, Term, build, rewrite, symbols
from ..names.vocabulary import Role
from . import normal_forms
from .expansion import expand, expand_log
from .normal_forms import Roles, class_of, differs, normal_form, product, shown


def intercept_difference(body: Term, roles: Roles) -> str | None:
    """Whatever its scale, an intercept has -1/2 of μ^T Σ^{-1} μ for each log prior of the same class."""
    form = normal_form(expand(body), roles)
    if form.slopes or form.squares or form.is_foreign or form.has_unknowns:
        return None
    if any(u is not v for (u, v, _), value in form.offsets.items() if value):
        return None
    weights = {class_of(prior): weight for prior, weight in form.priors.items()}
    for (mean, _, spread), found in form.offsets.items():
        if (weight := weights.get(class_of(mean))) and found != -weight / 2:
            return "beside this log prior: " + differs(product(mean, spread, mean), found, -weight / 2)
    return None


def distance_difference(body: Term, roles: Roles) -> str | None:
    """A Mahalanobis distance may stand under a root, or be weighted by the class sizes as Hotelling's is."""

    def unweighted(item: Term) -> Term:
        names = symbols(item) if item.op is Op.DIV and item.is_scalar else []
        return ONE if names and all(roles(name) is Role.COUNT for name in names) else item

    if body.op is Op.POWER and body.args[1].data == Fraction(1, 2):
        body = body.args[0]
    form = normal_form(expand(rewrite(body, unweighted)), roles)
    if form.slopes or form.priors or form.has_unknowns or form.is_foreign:
        return None
    own = [value for (u, v, _), value in form.offsets.items() if u is v]
    if len(own) == 2 == len(form.offsets) and not sum(own):
        return "one factor has the sum of the means, where a Mahalanobis distance has their difference in both"
    return normal_forms.difference(form)


def constant_difference(body: Term, roles: Roles) -> str | None:
    """In a normal density, (2π)^p and the determinant have the same power."""
    form = normal_form(expand_log(rewrite(body, lambda item: ONE if item.op is Op.EXP else item)), roles)
    if len(form.circles) != 1 or len(form.volumes) != 1 or form.has_unknowns:
        return None
    [(count, circle)], [(spread, volume)] = form.circles.items(), form.volumes.items()
    if spread.is_scalar or count is None or repr(count) != repr(spread.shape[0]) or abs(circle) == abs(volume):
        return None
    return (
        f"2π has the exponent {circle} · {count!r} and {shown(build.det(spread))} has {volume}; "
        f"the normal density has -{count!r}/2 and -1/2"
    )
