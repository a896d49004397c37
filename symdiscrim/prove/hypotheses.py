"""Moves that take away a multiple of something known: a hypothesis, or another inequality that comes to mind."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from itertools import permutations

from ..kernel.field import NOUGHT, UNITY, Ratio
from ..kernel.signs import POS, PSD
from ..kernel.words import Form, Word, scalar
from ..terms import ONE, Op, Term
from . import inverses, nonzero, positivity
from .forms import atoms_of, base_letter, coefficients, is_scalar, items_of, of_word, pieces
from .order import sandwich, scaled, trace_product
from .prover import Prover
from .rewriting import current_facts, reduce, restate
from .steps import Step


def _multipliers(prover: Prover, goal: Form, known: Form) -> Iterator[Ratio]:
    """Factors k with which k · known cancels a word, an atom or a monomial of the goal."""
    for word, c in known.terms.items():
        target = goal.terms.get(word)
        if target is None:
            continue
        if word or not is_scalar(goal) or len((target / c).num) + len((target / c).den) <= 3:
            yield from _quotient(prover, target, c, target, c)
        for atom in prover.field.atoms(c.num):
            mine, theirs = coefficients(prover, c.num, atom), coefficients(prover, target.num, atom)
            if len(theirs) >= len(mine):
                top = Ratio(theirs[-1], target.den) * prover.field.atom(atom) ** (len(theirs) - len(mine))
                yield from _quotient(prover, top, Ratio(mine[-1], c.den), target, c)
        for piece in list(pieces(prover, scalar(c)))[:6]:
            ratios = [part.scalar / piece.scalar for part in pieces(prover, scalar(target))]
            ratios = [r for r in ratios if r.den.divides(c.den) and r.num.lead > 0]
            yield from ratios[:3]
            if len(ratios) > 1:
                yield sum(ratios, NOUGHT)


def _quotient(prover: Prover, top: Ratio, bottom: Ratio, goal: Ratio, whole: Ratio) -> Iterator[Ratio]:

    ratio = top / bottom
    if nonzero.establish(prover, Ratio(ratio.den), effort=0):
        yield ratio
    elif (whole * ratio - goal).value == 0 and positivity.nonneg(prover, scalar(Ratio(ratio.den)), 0):
        if nonzero.establish(prover, Ratio(ratio.den), effort=2):
            yield ratio
        positivity.wish_nonzero(prover, Ratio(ratio.den))


def subtracting(
    prover: Prover, goal: Form, known: Form, prove: Callable[[], Step | None], depth: int
) -> Iterator[positivity.Move]:
    """`prove` gives the step for `known`."""
    simpler, gap = reduce(prover, known)
    if simpler.shape != goal.shape:
        return

    def proof(factor: Ratio) -> Step | None:
        sign = positivity.nonneg(prover, scalar(factor), min(depth - 1, 1))
        step = sign and prove()
        return scaled(prover, sign, restate(prover, step, simpler, gap)) if sign and step else None

    for factor in list(dict.fromkeys(_multipliers(prover, goal, simpler)))[:8]:
        modest = len(factor.num) <= 6 and not any(atom.op is Op.LOG for atom in prover.field.atoms(factor.num))
        if positivity.nonneg(prover, scalar(factor), 0) or (
            modest and depth > 1 and positivity.plausible(prover, scalar(factor))
        ):
            yield positivity.Move(simpler.scaled(factor), partial(proof, factor))


def of_step(prover: Prover, goal: Form, step: Step, depth: int) -> Iterator[positivity.Move]:
    if step.form.shape == goal.shape:
        yield from subtracting(prover, goal, step.form, lambda: step, depth)
    if not is_scalar(step.form):
        for lifted in _lifts(prover, goal, step):
            yield from subtracting(prover, goal, lifted.form, partial(_same, lifted), depth)
    elif not is_scalar(goal):
        for word, c in goal.terms.items():
            shared = set(atoms_of(prover, step.form)) & set(prover.field.atoms(c.num))
            unit = Form(goal.shape, {word: UNITY})
            if shared and (sign := positivity.nonneg(prover, unit, 0)):
                lifted = scaled(prover, step, sign)
                yield from subtracting(prover, goal, lifted.form, partial(_same, lifted), depth)


def _same(step: Step) -> Step:
    return step


def _along_vectors(prover: Prover, goal: Form, fact: Step) -> Iterator[Step]:
    """vᵀHv, for the vectors that end the goal's words and the rules."""
    algebra = prover.algebra
    words = [algebra.closed[atom] for atom in atoms_of(prover, goal) if atom in algebra.closed]
    words = [*words, *map(algebra.flip, words), *prover.rules]
    vectors = {w[k:]: 0 for w in words if w[-1].shape[1] is ONE for k in range(max(len(w) - 2, 0), len(w))}
    for vector in [v for v in vectors if v[0].shape[0] is fact.form.shape[1]][:5]:
        yield sandwich(prover, of_word(vector), fact)


def expand_blocks(prover: Prover) -> None:
    """The diagonal blocks and Schur complements of a psd block matrix are psd."""
    algebra = prover.algebra
    for fact in list(prover.given):
        if not fact.states & ~PSD and prover.once("blocks", fact) and (found := inverses.as_blocks(prover, fact.form)):
            parts, blocks = found
            prover.add(
                prover.axiom("det_positive" if fact.strict else "det_nonneg", prover.term(fact.form), needs=[fact])
            )
            for sign in (UNITY, -UNITY) if len(parts) == 2 and parts[0].shape == parts[1].shape else ():
                prover.add(sandwich(prover, parts[0].plus(parts[1].scaled(sign)), fact))
            for i, j in [(i, i) for i in range(len(parts))] + list(permutations(range(len(parts)), 2)):
                outer = parts[i]
                if i != j and inverses.invertible(prover, blocks[j][j]):
                    outer = outer.minus(
                        algebra.times(parts[j], inverses.inverse_of(prover, blocks[j][j]), blocks[j][i])
                    )
                elif i != j:
                    continue
                step = sandwich(prover, outer, fact)
                if fact.strict:
                    step = prover.lazy_axiom(
                        "sandwich_positive", [outer, fact.form, algebra.transpose(parts[i])], [fact], step.form, POS
                    )
                prover.add(step)


def _lifts(prover: Prover, goal: Form, fact: Step) -> Iterator[Step]:
    """XᵀHX and tr(HQ), for the X and psd Q that stand round the words of H in the goal."""
    algebra, seen = prover.algebra, set[tuple[Word, Word]]()
    yield from _along_vectors(prover, goal, fact) if is_scalar(goal) else ()
    closed = [algebra.closed[atom] for atom in atoms_of(prover, goal) if atom in algebra.closed]
    for word in closed if is_scalar(goal) else goal.terms:
        cyclic = is_scalar(goal) and word[0].shape[0] is not ONE
        for turn in [word[k:] + word[:k] for k in range(len(word))] if cyclic else [word]:
            for core in fact.form.terms:
                if cyclic and core and turn[: len(core)] == core and ((), rest := turn[len(core) :]) not in seen:
                    seen.add(((), rest))
                    other = positivity.of_letters(prover, rest, 0) if rest else None
                    if other or not rest:
                        yield trace_product(prover, fact, other)
                side = (len(turn) - len(core)) // 2
                outer = turn[len(turn) - side :] if side > 0 else ()
                fits = not cyclic and outer and outer[0].shape[0] is fact.form.shape[1]
                if fits and turn == algebra.flip(outer) + core + outer and (outer, ()) not in seen:
                    seen.add((outer, ()))
                    yield sandwich(prover, of_word(outer), fact)


def letters_and_atoms(prover: Prover, form: Form) -> set[Term]:
    items = items_of(prover, form)
    return {*items, *[base_letter(x) for item in items for x in prover.algebra.closed.get(item, ())]}


def moves(prover: Prover, goal: Form, depth: int) -> Iterator[positivity.Move]:
    present = letters_and_atoms(prover, goal)
    for fact in [
        fact for fact in current_facts(prover) if not present.isdisjoint(letters_and_atoms(prover, fact.form))
    ]:
        if not fact.states & ~PSD and not all(
            positivity.nonneg(prover, piece, 0) for piece in pieces(prover, fact.form)
        ):
            yield from of_step(prover, goal, fact, depth)
