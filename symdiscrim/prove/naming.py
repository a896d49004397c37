"""Changes of variable that keep expressions small: d for x − μ, and W for a scatter matrix."""

from __future__ import annotations

from collections import Counter
from itertools import permutations

from ..kernel.calculus import elaborate
from ..kernel.signs import NIL
from ..kernel.words import Form, is_square, scalar
from ..terms import ONE, Declaration, Kind, Op, Term, build
from . import completion, positivity, written
from .forms import items_of, joint
from .prover import Prover
from .rewriting import reduce


def _name(prover: Prover, value: Term, replaced: Term | None) -> None:
    """Give a value a name, and rewrite one of its letters in terms of that."""
    algebra = prover.algebra
    new = build.symbol("N" + "'" * len(algebra.context.declarations), value.shape)
    form = algebra.normal(value)
    kind = Kind.SYMMETRIC if algebra.transpose(form) == form else Kind.MATRIX
    algebra.context = algebra.context.declare(Declaration(new, kind))
    prover.names[new] = value
    step = prover.step("name", [new, value], [], algebra.normal(new).minus(form))
    prover.used.append(step)
    prover.add(step, replaced)
    completion.absorb(prover)


def _free_letter(prover: Prover, form: Form, op: Op) -> Term | None:
    """A letter that the form can be solved for."""
    for word, c in form.terms.items():
        if len(word) == 1 and word[0].op is op and word[0] not in prover.names and not prover.states(scalar(c)) & NIL:
            others = Form(form.shape, {w: d for w, d in form.terms.items() if w != word})
            if not any(word[0] in item.walk() for item in items_of(prover, others)):
                return word[0]
    return None


def _is_new(prover: Prover, term: Term) -> bool:
    return not term.free_indices and prover.once("name", term) and prover.branch.knowledge.undefined(term) is None


def _occurrences(goal: Term) -> Counter[Term]:
    uses = Counter([goal])
    for term in sorted(goal.walk(), key=lambda term: -term.depth):
        for arg in term.args:
            uses[arg] += uses[term]
    return uses


def name_differences(prover: Prover, goal: Term) -> None:
    """Where a sum of vectors is written more often than one of its parts is on its own."""
    uses = _occurrences(goal)
    for term in sorted(uses, key=lambda term: -uses[term]):
        if term.op is Op.ADD and term.shape[1] is ONE and not term.is_scalar and _is_new(prover, term):
            form = reduce(prover, prover.algebra.normal(term))[0]
            rarest = Form(form.shape, dict(sorted(form.terms.items(), key=lambda pair: uses[pair[0][-1]])))
            letter = _free_letter(prover, rarest, Op.SYMBOL) if len(form.terms) > 1 else None
            if letter and uses[letter] < 2 * uses[term]:
                _name(prover, term, letter)


def name_scatters(prover: Prover, statement: Term) -> None:
    """Defined matrices that are sums of squares, with what is known of their order."""
    algebra, values = prover.algebra, []
    for term in [x for x in statement.walk() if x.op is Op.NAMED and not x.is_scalar and is_square(x)][::-1]:
        value = elaborate(term, prover.problem.context)
        scatter = _is_new(prover, value) and _free_letter(prover, algebra.normal(value), Op.SUM)
        if scatter and (sign := written.sign(prover, value)):
            values.append((value, sign))
    for (a, _), (b, _) in permutations(values, 2):
        if a.shape == b.shape and (gap := positivity.nonneg(prover, algebra.normal(build.sub(a, b)), 3)):
            prover.add(gap)
    for value, sign in values:
        if letter := _free_letter(prover, reduce(prover, algebra.normal(value))[0], Op.SUM):
            prover.add(sign)
            _name(prover, value, letter)


def name_products(prover: Prover, goal: Term) -> None:
    """A psd product under a determinant, such as AᵀA, becomes a matrix that the spectral theorem applies to."""
    for atom in [item for item in goal.walk() if item.op is Op.DET and not item.free_indices]:
        for word in reduce(prover, prover.algebra.normal(atom.args[0]))[0].terms:
            plain = len(word) > 1 and not joint(word) and not any(x in prover.algebra.embeddings for x in word)
            if plain and (sign := positivity.of_letters(prover, word, 0)) and _is_new(prover, build.mul(*word)):
                prover.add(sign)
                _name(prover, build.mul(*word), None)
