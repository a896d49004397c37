"""How much a false relation looks like an identity that went wrong."""

from __future__ import annotations

import re
from collections.abc import Iterable

from ...notation import read_name
from ...terms import Kind, Op, Term, fill, substitute, symbols, unfold
from ..names.families import SLOT
from ..names.questions import Mode, Question
from ..names.vocabulary import SCALAR, Role
from ..standard.expansion import Monomial, Polynomial, TooManyTerms, atoms_in, combined, expand
from .inquiry import Trial

_SUBSCRIPT = re.compile(r"_\{[^{}]*\}")
_SPECIFIC = re.compile(r"(?<![_^\d])(?<!frac)(?:\d\d|[5-9]|\d\.\d)")
_BASES = ("u", "v", "e", "q", "a", "\\phi", "\\gamma")


def _sides(trial: Trial) -> tuple[Term, Term]:
    parts = trial.setting.readings[0].term.args
    return unfold(parts[0]), unfold(parts[-1] if len(parts) < 2 else parts[1])


def _named(trial: Trial, side: Term, counts: bool) -> list[Term]:
    context = trial.setting.readings[0].context
    return [item for item in symbols(side) if (context.kind(item) is Kind.COUNT) == counts]


def names_by_side(trial: Trial) -> list[set[str]]:
    """The free names of each side, apart from counts. Members with numerals differ, as μ_1 and μ_2 do."""
    return [
        {
            fill(item.data, [repr(index) if index.op is Op.NUMBER else "·" for index in item.args[2:]])
            for item in _named(trial, side, counts=False)
        }
        for side in _sides(trial)
    ]


def loses_names(trial: Trial) -> bool:
    """Whether the right side does without a name of the left, be it only a count."""
    left, right = [{item.data for item in symbols(side)} for side in _sides(trial)]
    free, kept = names_by_side(trial)
    return bool(left - right or free - kept)


def _limits(term: Term) -> set[str]:
    """The counts that a term is sized or summed by."""
    parts = [item.args[2:3] if item.op in (Op.SUM, Op.PRODUCT) else item.shape for item in term.walk()]
    return {item.data for sizes in parts for size in sizes for item in symbols(size)}


def is_balanced(trial: Trial, question: Question) -> bool:
    """Whether the sides are made of the same names, as those of an identity are. A derivative may lose some."""
    first, second = _sides(trial)
    counts = [{item.data for item in _named(trial, side, counts=True)} for side in (first, second)]
    of_other_classes = first.free_indices - second.free_indices and second.free_indices - first.free_indices
    if of_other_classes or (counts[0] ^ counts[1]) - _limits(first) - _limits(second):
        return False
    left, right = names_by_side(trial)
    may_lose = question.mode is not Mode.PLAIN or first.has(Op.DERIVATIVE)
    return bool(right) and (left == right or (may_lose and right <= left))


def has_weights(trial: Trial) -> bool:
    """Whether a mean stands beside free weights, by which the prose may have defined it."""
    vocabulary, shapes = trial.stage.vocabulary, trial.setting.shapes
    roles = {key: vocabulary.role(key, shape) for key, shape in shapes.items()}
    weights = any(role is Role.OTHER and shapes[key] == SCALAR and SLOT in key.sub for key, role in roles.items())
    return weights and any(role is Role.MEAN and not key.sub for key, role in roles.items())


def has_values(trial: Trial, question: Question) -> bool:
    """Whether a side has a number that no general formula has, so that a free name may have been given that value."""
    return bool(_SPECIFIC.search(_SUBSCRIPT.sub("", question.text))) and any(symbols(side) for side in _sides(trial))


def has_basis(trial: Trial) -> bool:
    """Whether it sums over a family of directions, which only the prose may say are orthonormal."""
    vocabulary, shapes = trial.stage.vocabulary, trial.setting.shapes
    vectors = [key for key, (rows, cols) in shapes.items() if rows != "1" == cols and key.sub == (SLOT,)]
    bases = [key for key in vectors if key.stem in _BASES and vocabulary.role(key, shapes[key]) is not Role.MEAN]
    return bool(bases) and trial.setting.readings[0].term.has(Op.SUM)


def is_familiar(trial: Trial) -> bool:
    """Whether each free vector and matrix has a usual part, and so no property that only the prose tells."""
    setting, vocabulary = trial.setting, trial.stage.vocabulary
    roles = [vocabulary.role(key, shape) for key, shape in setting.shapes.items() if shape != SCALAR]
    return not (setting.opaque or setting.shaky or Role.OTHER in roles or has_weights(trial))


def is_symmetric(trial: Trial) -> bool:
    """Whether swapping two names turns one side into the other, as in (w^T B w) W w = (w^T W w) B w."""
    left, right = trial.setting.readings[0].term.args[:2]
    names = [item for item in symbols(left) if not item.is_scalar][:6]
    pairs = [(a, b) for a in names for b in names if a is not b and a.shape == b.shape]
    return not left.has(Op.DERIVATIVE) and any(substitute(left, {a: b, b: a}) is right for a, b in pairs)


def _multiplied_out(trial: Trial) -> tuple[Polynomial, Polynomial]:
    try:
        left, right = map(expand, _sides(trial))
    except TooManyTerms:
        return {}, {}
    return left, right


def shares_terms(trial: Trial) -> bool:
    """Whether the sides, multiplied out, have a term in common."""
    left, right = _multiplied_out(trial)
    return any(monomial.scalars or monomial.word for monomial in left.keys() & right.keys())


def has_like_degrees(trial: Trial) -> bool:
    """Whether both sides divide by the data, or neither does. A ratio does not restate a distance."""

    def divides(side: Term) -> bool:
        return any(item.op is Op.DIV and _named(trial, item.args[1], counts=False) for item in side.walk())

    return len(set(map(divides, _sides(trial)))) == 1


def _is_of_a_class(trial: Trial, monomials: Iterable[Monomial]) -> bool:
    vocabulary = trial.stage.vocabulary
    keys = [vocabulary.key(read_name(item.data)) for atom in atoms_in(monomials) for item in symbols(atom)]
    roles = [vocabulary.role(key) for key in keys if key.sub or vocabulary.role(key) is not Role.COVARIANCE]
    return bool({Role.MEAN, Role.PRIOR, Role.COVARIANCE} & set(roles))


def drops_shared_terms(trial: Trial) -> bool:
    """Whether the right side only lacks terms that all classes share, which authors drop without a word."""
    left, right = _multiplied_out(trial)
    dropped = {monomial: left[monomial] for monomial in left.keys() - right.keys()}
    only_drops = _sides(trial)[0].is_scalar and combined((1, left), (-1, right)) == dropped
    return only_drops and _is_of_a_class(trial, right) and not _is_of_a_class(trial, dropped)


def differs_by_priors(trial: Trial) -> bool:
    """Whether the sides differ by nothing but the logarithms of the priors."""
    left, right = _multiplied_out(trial)
    atoms, vocabulary = atoms_in(combined((1, left), (-1, right))), trial.stage.vocabulary
    roles = {vocabulary.role(vocabulary.key(read_name(item.data))) for atom in atoms for item in symbols(atom)}
    logarithms = len(atoms) > 1 and all(atom.op is Op.LOG for atom in atoms)
    return logarithms and roles == {Role.PRIOR} and bool(left.keys() & right.keys())
