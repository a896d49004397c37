"""Compares what looks like a normal density, a discriminant function or a boundary with the standard one.

All of them are sums of multiples of log(prior times density), up to terms that the classes share. So each mean ties
the coefficients of its own terms together, whatever the overall scale or sign.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection
from dataclasses import dataclass, field, replace
from fractions import Fraction

from ...notation import Style, read_name, to_latex
from ...terms import Op, Term, build, symbols
from ..names.mentions import letter_of
from ..names.vocabulary import Role
from .expansion import UNIT, Atom, Monomial, Polynomial, atoms_in, expand, expand_log, times

Roles = Callable[[Term], Role]
_STYLE = Style(sizes=False)


def shown(term: Term) -> str:
    return to_latex(term, _STYLE)


def _table() -> dict:
    return defaultdict(Fraction)


@dataclass
class NormalForm:
    """The coefficients of an expression, by the part that each term plays. `spread` is a covariance, or a σ."""

    squares: dict[Term, Fraction] = field(default_factory=_table)  # x^T spread^{-1} x
    slopes: dict[tuple[Term, Term], Fraction] = field(default_factory=_table)  # x^T spread^{-1} mean
    offsets: dict[tuple[Term, Term, Term], Fraction] = field(default_factory=_table)  # mean^T spread^{-1} mean
    priors: dict[Term, Fraction] = field(default_factory=_table)  # log prior
    volumes: dict[Term, Fraction] = field(default_factory=_table)  # log det spread
    circles: dict[Term | None, Fraction] = field(default_factory=_table)  # log 2 pi, by the count before it
    uninverted: Term | None = None
    has_unknowns: bool = False  # terms that could hold a prior or a threshold
    is_foreign: bool = False  # terms in the means that no standard formula has

    @property
    def is_spherical(self) -> bool:
        return any(spread.is_scalar and not mean.is_scalar for mean, spread in self.slopes)

    @property
    def means(self) -> list[Term]:
        return list(dict.fromkeys(mean for mean, _ in self.slopes))


def _role(atom: Atom, roles: Roles) -> Role:
    return roles(atom) if isinstance(atom, Term) and atom.op is Op.SYMBOL else Role.OTHER


def _is_sigma(atom: Atom) -> bool:
    return isinstance(atom, Term) and atom.op is Op.SYMBOL and letter_of(read_name(atom.data)) == "\\sigma"


def _quadratic(monomial: Monomial, roles: Roles) -> tuple[Term, Term, bool, Term] | None:
    """u, the spread, whether it is inverted, and v; for u^T S^{-1} v or u^T v / σ²."""
    powers = dict(monomial.scalars)
    if len(powers) == 1:
        [(word, power)] = powers.items()
        if isinstance(word, tuple) and len(word) == 3 and power == 1 and _role(word[1].term, roles) is Role.COVARIANCE:
            return word[0].term, word[1].term, word[1].inverted, word[2].term
    sigmas = [atom for atom in powers if _is_sigma(atom) and powers[atom] == -2]
    rest = [atom for atom in powers if atom not in sigmas for _ in range(min(int(powers[atom]), 3))]
    if len(sigmas) == 1 == len(rest) and len(powers) == 2 and isinstance(sigmas[0], Term):
        [word] = rest
        if isinstance(word, tuple) and len(word) == 2:
            return word[0].term, sigmas[0], True, word[1].term
    if len(sigmas) == 1 and len(rest) == 2 == sum(powers.values()) + 2:
        u, sigma, v = rest[0], sigmas[0], rest[1]
        if isinstance(u, Term) and isinstance(sigma, Term) and isinstance(v, Term):
            return u, sigma, True, v
    return None


def _per_case(polynomial: Polynomial, roles: Roles) -> Polynomial:
    """A log likelihood, divided by its number of cases."""
    with_words = [dict(m.scalars) for m in polynomial if any(isinstance(atom, tuple) for atom, _ in m.scalars)]
    for atom in with_words[0] if with_words else []:
        if _role(atom, roles) is Role.COUNT and all(powers.get(atom) == 1 for powers in with_words):
            return times(polynomial, {Monomial(frozenset([(atom, Fraction(-1))])): Fraction(1)})
    return polynomial


def normal_form(polynomial: Polynomial, roles: Roles) -> NormalForm:
    form = NormalForm()
    for monomial, coefficient in _per_case(polynomial, roles).items():
        if quadratic := _quadratic(monomial, roles):
            _add_quadratic(form, quadratic, coefficient, roles)
        elif monomial != UNIT and not _add_logarithm(form, monomial, coefficient, roles):
            form.is_foreign |= any(
                roles(item) in (Role.MEAN, Role.POINT) for atom in atoms_in([monomial]) for item in symbols(atom)
            )
            form.has_unknowns = True
    if form.is_spherical and (form.volumes or form.circles):  # Their powers depend on the number of variables.
        return replace(form, volumes=_table(), circles=_table(), has_unknowns=True)
    return form


def _add_quadratic(
    form: NormalForm, quadratic: tuple[Term, Term, bool, Term], coefficient: Fraction, roles: Roles
) -> None:
    u, spread, inverted, v = quadratic
    u, v = sorted((u, v), key=lambda item: (_role(item, roles) is Role.MEAN, repr(item)))
    match _role(u, roles), _role(v, roles):
        case Role.POINT, Role.POINT:
            form.squares[spread] += coefficient
            return
        case Role.POINT, Role.MEAN:
            form.slopes[v, spread] += coefficient
        case Role.MEAN, Role.MEAN:
            form.offsets[u, v, spread] += coefficient
        case _:
            form.is_foreign = True
            return
    form.uninverted = form.uninverted if inverted else spread


def _add_logarithm(form: NormalForm, monomial: Monomial, coefficient: Fraction, roles: Roles) -> bool:
    atoms = [atom for atom, power in monomial.scalars if isinstance(atom, Term) and power == 1]
    logs = [atom.args[0] for atom in atoms if atom.op is Op.LOG]
    counts = [atom for atom in atoms if atom.op is Op.SYMBOL]
    if len(logs) != 1 or len(counts) > 1 or len(monomial.scalars) != 1 + len(counts):
        return False
    [argument] = logs
    if argument.op is Op.PI:
        form.circles[counts[0] if counts else None] += coefficient
    elif counts:
        return argument.op is Op.NUMBER
    elif _role(argument, roles) is Role.PRIOR:
        form.priors[argument] += coefficient
    elif argument.op is Op.DET and _role(argument.args[0], roles) is Role.COVARIANCE:
        form.volumes[argument.args[0]] += coefficient
    elif _is_sigma(argument):
        form.volumes[argument] += coefficient / 2
    else:
        return argument.op is Op.NUMBER and bool(form.circles)
    return True


def class_of(symbol: Term) -> str:
    """The class that a name belongs to: the 1 of μ_1."""
    return ",".join(map(repr, symbol.args[2:])) or "".join(read_name(symbol.data).sub)


def product(u: Term, spread: Term, v: Term) -> str:
    if spread.is_scalar:
        return shown(
            build.div(build.mul(u if u.is_scalar else build.transpose(u), v), build.power(spread, build.number(2)))
        )
    return shown(build.mul(build.transpose(u), build.inverse(spread), v))


def differs(term: str, found: Fraction, standard: Fraction) -> str:
    return f"multiplied out, {term} has the coefficient {found}, where the standard formula has {standard}"


def difference(form: NormalForm) -> str | None:
    """How a discriminant function, a log odds or a boundary departs from the standard one."""
    if form.is_foreign:
        return None
    if form.uninverted:
        return f"{shown(form.uninverted)} stands where the standard formula has its inverse"
    if not form.slopes:
        return _distance_difference(form)
    if len(form.slopes) > 2 or len(form.means) < len(form.slopes):
        return None
    weights = list(form.slopes.values())
    if len(weights) == 2 and weights[0] == weights[1] and "" not in map(class_of, form.means):
        return "the means of the two classes are added, where the standard formula has their difference"
    if len(weights) == 2 and weights[0] != -weights[1]:
        return None
    return _offset_difference(form) or _prior_difference(form) or _volume_difference(form)


def _distance_difference(form: NormalForm) -> str | None:
    crossed = [(u, v, spread) for u, v, spread in form.offsets if u is not v]
    if len(form.offsets) == 3 and len(crossed) == 1 and not form.priors:
        u, v, spread = crossed[0]
        if (
            form.offsets[u, v, spread]
            == 2 * form.offsets.get((u, u, spread), 0)
            == 2 * form.offsets.get((v, v, spread), 0)
        ):
            return f"{shown(u)} and {shown(v)} are added, where a Mahalanobis distance has their difference"
    return None


def _offset_difference(form: NormalForm) -> str | None:
    if any(mean not in form.means for u, v, _ in form.offsets for mean in (u, v)):
        return None
    own = {mean: form.offsets.get((mean, mean, spread), Fraction()) for mean, spread in form.slopes}
    crossed = sum(value for (u, v, _), value in form.offsets.items() if u is not v)
    from_one_mean = len(own) == 2 and 0 in own.values() and crossed == -sum(own.values())
    if from_one_mean or (not form.offsets and not form.squares):
        return None
    if crossed:
        u, v, spread = next(key for key in form.offsets if key[0] is not key[1])
        return (
            differs(product(u, spread, v), Fraction(crossed), Fraction()) + "; the midpoint needs the sum of the means"
        )
    for (mean, spread), slope in form.slopes.items():
        if own[mean] != -slope / 2:
            return differs(product(mean, spread, mean), own[mean], -slope / 2)
    return None


def _prior_difference(form: NormalForm) -> str | None:
    slopes = {class_of(mean): slope for (mean, _), slope in form.slopes.items()}
    for prior, found in form.priors.items() if form.offsets else []:
        if found != slopes.get(class_of(prior), found):
            return differs(shown(build.log(prior)), found, slopes[class_of(prior)])
    return None


def _log_volume(spread: Term) -> str:
    return shown(build.log(build.power(spread, build.number(2)) if spread.is_scalar else build.det(spread)))


def _volume_difference(form: NormalForm) -> str | None:
    for spread in dict.fromkeys(spread for _, spread in form.slopes):
        weight = sum((slope for (_, own), slope in form.slopes.items() if own is spread), Fraction())
        found = form.volumes.get(spread)
        of_one_class = class_of(spread) in map(class_of, form.means) and class_of(spread) != ""
        needed = of_one_class and form.priors and not form.has_unknowns and not form.volumes
        if (found is not None or needed) and found != -weight / 2:
            return differs(_log_volume(spread), found or Fraction(), -weight / 2)
    return None


def circle_difference(form: NormalForm, other_counts: Collection[str]) -> str | None:
    """How the power of 2π departs from a normal density's. `other_counts` are known not to be the size of x."""
    if len(form.slopes) != 1 or len(form.circles) != 1 or form.is_foreign:
        return None
    [((_, spread), slope)], [(count, found)] = form.slopes.items(), form.circles.items()
    power = found / slope
    if spread.is_scalar:
        right = count is not None or power == Fraction(-1, 2)
    elif count is None:
        right = power in (-1, Fraction(-3, 2)) or spread.shape[0].op is Op.NUMBER  # two or three dimensions
    else:
        right = power == Fraction(-1, 2) and repr(count) not in other_counts
    size = "1" if spread.is_scalar else repr(spread.shape[0])
    written = f"{power}" if count is None else f"{power} · {count!r}"
    return None if right else f"2π has the exponent {written}, where the normal density has -{size}/2"


def exponential_difference(term: Term, roles: Roles, other_counts: Collection[str]) -> str | None:
    """How a product with an exponential in it departs from a normal density, or a multiple of one."""
    for item in term.walk():
        form = normal_form(expand(item.args[0]), roles) if item.op is Op.EXP else NormalForm()
        if found := difference(form):
            return found
        if form.squares and len(form.slopes) == 1 and not form.is_foreign:
            [((mean, spread), slope)] = form.slopes.items()
            may_be_a_kernel = form.is_spherical and not term.has(Op.PI)
            if slope != 1 and not may_be_a_kernel:
                return f"the squared distance from {shown(mean)} has the factor {-slope / 2} in the exponent, not -1/2"
    form = normal_form(expand_log(term), roles)
    if not form.squares or len(form.slopes) != 1:
        return None
    [((_, spread), _)] = form.slopes.items()
    power = form.volumes.get(spread, Fraction())
    if power != Fraction(-1, 2) and (
        form.volumes.keys() == {spread} or (form.circles and not form.volumes and not form.has_unknowns)
    ):
        name = f"{shown(spread)}^2" if spread.is_scalar else shown(build.det(spread))
        return f"{name} has the exponent {power}, where the normal density has -1/2"
    return circle_difference(form, other_counts)
