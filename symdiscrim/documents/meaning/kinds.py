"""The kind of a name: what the page states of it, or else what its letter usually means."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto

from ...language.tree import Node, Syntax, parts, unbracketed
from ...terms import ONE, Kind, Term
from ..page.conventions import letters
from ..page.facts import Property
from ..page.lines import Relation
from ..page.mentions import Mention
from ..page.page import Page
from ..page.shapes import Shape


class Assumption(Enum):
    """What no kind can say."""

    IDEMPOTENT = auto()
    SKEW = auto()
    ORTHONORMAL_COLUMNS = auto()
    ORTHONORMAL_ROWS = auto()


_SQUARE = (Kind.SPD, Kind.PSD, Kind.DIAGONAL, Kind.ORTHOGONAL, Kind.SYMMETRIC, Kind.INVERTIBLE)
_STATED = {
    Property.DIAGONAL: Kind.DIAGONAL,
    Property.SEMIDEFINITE: Kind.PSD,
    Property.DEFINITE: Kind.SPD,
    Property.COVARIANCE: Kind.SPD,
    Property.ORTHOGONAL: Kind.ORTHOGONAL,
    Property.SYMMETRIC: Kind.SYMMETRIC,
    Property.INVERTIBLE: Kind.INVERTIBLE,
}
_RULES_OUT_CONVENTION = {Property.ARBITRARY, Property.ASYMMETRIC, Property.SKEW, Property.TRIANGULAR}


@dataclass(frozen=True)
class Nature:
    """`is_free` says that the page rules out any further property."""

    shape: Shape
    kind: Kind
    assumptions: tuple[Assumption, ...] = ()
    sizes: tuple[Node, ...] = ()
    is_convention: bool = False
    is_free: bool = False

    @property
    def is_square(self) -> bool:
        return self.kind in _SQUARE or not {Assumption.IDEMPOTENT, Assumption.SKEW}.isdisjoint(self.assumptions)

    @staticmethod
    def of(term: Term, kind: Kind | None = None) -> Nature:
        shape = Shape(tuple(size is not ONE for size in term.shape))
        return Nature(shape, kind or _plainest(shape))


COUNT = Nature(Shape.SCALAR, Kind.COUNT)


def _plainest(shape: Shape) -> Kind:
    return {Shape.SCALAR: Kind.REAL, Shape.COLUMN: Kind.VECTOR}.get(shape, Kind.MATRIX)


def nature_of(page: Page, mention: Mention, at: Relation) -> Nature:
    shape = page.shape(mention, at.line)
    facts = page.facts.of(page.key(mention), at.line)
    stated = {fact.property for fact in facts}
    sizes = next((fact.sizes for fact in facts if fact.sizes), ())
    if shape is Shape.SCALAR:
        return _scalar(mention, stated)
    if shape is not Shape.MATRIX:
        unit = Assumption.ORTHONORMAL_COLUMNS if shape is Shape.COLUMN else Assumption.ORTHONORMAL_ROWS
        return Nature(shape, _plainest(shape), (unit,) if Property.UNIT in stated else (), sizes)
    if page.is_singular_values(mention.stem) and not stated & {Property.COVARIANCE, Property.DEFINITE}:
        stated.add(Property.DIAGONAL)
    elif (
        mention.stem in "UV"
        and any(map(page.is_singular_values, (r"\Sigma", "S", "D")))
        and Property.ORTHOGONAL not in stated
    ):
        stated.add(Property.ORTHONORMAL_COLUMNS)
    assumptions = [item for item in Assumption if Property[item.name] in stated]
    is_oblong = len(sizes) == 2 and sizes[0].key != sizes[1].key
    if Property.ORTHOGONAL in stated and (
        is_oblong or set(assumptions) & {Assumption.ORTHONORMAL_COLUMNS, Assumption.ORTHONORMAL_ROWS}
    ):
        stated.remove(Property.ORTHOGONAL)
        assumptions = assumptions or [Assumption.ORTHONORMAL_COLUMNS]
    if stated & {Property.ASYMMETRIC, Property.SKEW}:
        stated -= {Property.SYMMETRIC, Property.COVARIANCE}
    is_free = bool(stated & {Property.ARBITRARY, Property.ASYMMETRIC})
    kind = next((kind for item, kind in _STATED.items() if item in stated and not is_oblong), None)
    is_cross = _is_cross_term(mention)
    if kind is Kind.SPD and Property.DEFINITE not in stated and (is_cross or not _may_be_symmetric(page, mention, at)):
        kind = None
    is_convention = False
    if kind in (None, Kind.SYMMETRIC, Kind.INVERTIBLE) and not (
        stated & _RULES_OUT_CONVENTION or is_oblong or is_cross
    ):
        is_convention = (
            kind is not Kind.SYMMETRIC
            and _is_usually_covariance(page, mention)
            and _may_be_symmetric(page, mention, at)
        )
        kind = Kind.SPD if is_convention else kind
    if kind is Kind.SPD and is_between(mention) and not stated & {Property.DEFINITE, Property.INVERTIBLE}:
        kind = Kind.PSD
    return Nature(shape, kind or Kind.MATRIX, tuple(assumptions), sizes, is_convention, is_free)


def _scalar(mention: Mention, stated: set[Property]) -> Nature:
    name = mention.name
    if mention.is_probability or stated & {Property.POSITIVE, Property.PRIOR}:
        return Nature(Shape.SCALAR, Kind.POSITIVE)
    if name.letter in letters("counts") and not mention.arguments:
        return Nature(Shape.SCALAR, Kind.COUNT, is_convention=True)
    is_positive = name.letter in (*letters("priors"), *letters("deviations")) and not mention.arguments
    is_positive &= not _is_cross_term(mention)
    return Nature(Shape.SCALAR, Kind.POSITIVE if is_positive else Kind.REAL, is_convention=is_positive)


def is_between(mention: Mention) -> bool:
    name = mention.name
    return name.letter == "B" or "".join(name.sub).removesuffix("X").removesuffix("Y") in letters("between")


def _is_cross_term(mention: Mention) -> bool:
    r"""As \Sigma_{12} or S_{xy} is."""
    marks = [mark for mark in mention.name.sub if mark != ","]
    is_pair = len(marks) == 2 and marks[0] != marks[1] and "".join(marks) not in ("pl", "ML")
    return is_pair and (all(map(str.isdigit, marks)) or all(map(str.islower, marks)) or set(marks) <= set("XYZ"))


def _is_usually_covariance(page: Page, mention: Mention) -> bool:
    name, (within, between, _) = mention.name, letters("sums_of_squares")
    if name.letter in letters("sums_of_squares") and not mention.arguments:
        stems = {key.name.letter for key in page.keys}
        return ({within, between} <= stems and "A" not in stems) or (
            name.letter == within and within in page.inverted and between in stems
        )
    if name.letter in letters("inverted_covariances"):
        return name.stem in page.metrics
    return name.letter in letters("covariances") and not page.is_singular_values(name.letter)


def _may_be_symmetric(page: Page, mention: Mention, at: Relation) -> bool:
    found = page.definitions.in_force(mention, at)
    return not found or any(looks_symmetric(page, body, at) for body in found[0].definition.bodies)


def looks_symmetric(page: Page, node: Node, at: Relation) -> bool:
    """Whether the arrays in each term read the same backwards, up to their transposes."""
    node = unbracketed(node)
    if node.kind is Syntax.SUM:
        return any(looks_symmetric(page, term, at) for term in node.children)
    if node.kind is Syntax.BINDER or node.kind is Syntax.SIGNED:
        return looks_symmetric(page, node.children[-1], at)
    if node.kind is Syntax.FRACTION:
        return looks_symmetric(page, node.children[0], at)
    arrays = [
        factor
        for factor in parts(node, Syntax.PRODUCT)
        if any(page.shape(item, at.line) is not Shape.SCALAR for item in page.names.mentions(factor))
    ]
    if len(arrays) == 1 and arrays[0] is not node:
        return looks_symmetric(page, arrays[0], at)
    plain = [{item.name.letter for item in page.names.mentions(factor)} for factor in arrays]
    return plain == plain[::-1]
