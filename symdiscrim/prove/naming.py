"""Changes of variable that keep expressions small: d for x − μ, and W for a scatter matrix."""

from __future__ import annotations

from collections import Counter

from ..kernel.calculus import elaborate
from ..kernel.words import Form
from ..terms import ONE, Declaration, Kind, Op, Term, build
from . import completion, positivity
from .forms import items_of, joint
from .prover import Prover
from .rewriting import reduce


def _name(prover: Prover, value: Term, replaced: Term | None) -> Term:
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
    return new


def _free_letter(prover: Prover, form: Form, ops: tuple[Op, ...]) -> Term | None:
    """A letter that the form can be solved for."""
    for word, c in form.terms.items():
        if len(word) == 1 and word[0].op in ops and word[0] not in prover.names and not prover.states(Form((ONE, ONE), {(): c})) & 2:
            others = Form(form.shape, {w: d for w, d in form.terms.items() if w != word})
            if not any(word[0] in item.walk() for item in items_of(prover, others)):
                return word[0]
    return None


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
        if term.op is Op.ADD and term.shape[1] is ONE and not term.is_scalar and not term.free_indices:
            if prover.once("name", term) and prover.branch.knowledge.undefined(term) is None:
                form = reduce(prover, prover.algebra.normal(term))[0]
                rarest = Form(form.shape, dict(sorted(form.terms.items(), key=lambda pair: uses[pair[0][-1]])))
                letter = _free_letter(prover, rarest, (Op.SYMBOL,)) if len(form.terms) > 1 else None
                if letter and uses[letter] < 2 * uses[term]:
                    _name(prover, term, letter)


def name_scatters(prover: Prover, statement: Term) -> None:
    for term in [x for x in statement.walk() if x.op is Op.NAMED and not x.free_indices and not x.is_scalar][::-1]:
        value = elaborate(term, prover.problem.context)
        if value.shape[0] is value.shape[1] and prover.once("name", term) and prover.branch.knowledge.undefined(value) is None:
            form = reduce(prover, prover.algebra.normal(value))[0]
            if (letter := _free_letter(prover, form, (Op.SUM,))) and (sign := positivity.nonneg(prover, prover.algebra.normal(value), 3)):
                prover.add(sign)
                _name(prover, value, letter)


def name_products(prover: Prover) -> None:
    """A psd product under a determinant, such as AᵀA, becomes a matrix that the spectral theorem applies to."""
    for atom in [item for item in prover.seen if item.op is Op.DET and not item.free_indices]:
        for word in reduce(prover, prover.algebra.normal(atom.args[0]))[0].terms:
            if len(word) > 1 and not joint(word) and (sign := positivity.of_letters(prover, word, 0)):
                if prover.once("name", word) and not any(x in prover.algebra.embeddings for x in word):
                    prover.add(sign)
                    _name(prover, build.mul(*word), None)
