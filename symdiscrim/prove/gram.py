"""The search for a Gram matrix: the goal as a sum of squares in psd inner products, modulo the equations.

A basis is read off the goal. Each of its monomials, divided by the square of a word, leaves a weight times a square.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from fractions import Fraction
from itertools import product
from typing import NamedTuple

from ..kernel.field import UNITY, Ratio, constant
from ..kernel.polynomials import Poly
from ..kernel.signs import NIL, PSD
from ..kernel.words import Form, Word, monomial, scalar
from ..terms import ONE, Term
from . import completion, equations, positivity, semidefinite, sums
from .forms import atoms_of, is_inverse, is_scalar, items_of, key, pieces, size_of
from .order import plus, sandwich, scaled, trace_product
from .prover import Prover
from .rewriting import current_facts, reduce
from .steps import Step

MAX_SQUARES = 260  # candidates whose squares are worked out
MAX_BASIS = 60
MAX_BLOCK = 12


class Metric(NamedTuple):
    """The inner product weight · aᵀ middle b, summed `over` an index if any. A scalar goal traces it with `outer`."""

    over: Term | None
    weight: Step | None
    middle: Step | None
    outer: Step | None


class Gram:
    def __init__(self, prover: Prover, goal: Form) -> None:
        self.prover, self.algebra, self.field, self.goal = prover, prover.algebra, prover.field, goal
        self.support = dict.fromkeys(self._monomials(goal))
        self.needed = set(self.support)
        self.metrics: dict[Hashable, Metric] = {}
        self.elements: dict[Hashable, Form] = {}

    def _monomials(self, form: Form) -> Iterator[tuple[Word, Ratio]]:
        for piece in pieces(self.prover, form):
            [(word, c)] = piece.terms.items()
            yield word, c / c.lead

    def inner(self, metric: Metric, a: Form, b: Form) -> Form:
        algebra = self.algebra
        form = algebra.times(algebra.transpose(a), *[metric.middle.form] if metric.middle else [], b)
        if is_scalar(self.goal):
            form = scalar(algebra.trace(algebra.times(form, metric.outer.form) if metric.outer else form))
        elif a is not b:
            form = form.plus(algebra.transpose(form)).scaled(constant(Fraction(1, 2)))
        form = form.scaled(metric.weight.form.scalar) if metric.weight else form
        return reduce(self.prover, sums.summed(self.prover, metric.over, form) if metric.over else form)[0]

    def _offer(self, element: Form) -> None:
        element = reduce(self.prover, element)[0]
        if len(element.terms) == 1 and (is_scalar(self.goal) or element.shape[1] is self.goal.shape[1]):
            self.elements.setdefault(key(element), element)

    def _metric(self, over: Term | None, weight: Step | None, middle: Step | None, outer: Step | None) -> None:
        metric = Metric(over, weight, middle, outer)
        self.metrics.setdefault((metric.over, *[step and key(step.form) for step in metric[1:]]), metric)

    def _psd(self, word: Word) -> Step | None:
        step = positivity.of_letters(self.prover, word, 0) if word else None
        return step if step and step.form == monomial(word) else None

    def _views(self, word: Word, cyclic: bool) -> Iterator[tuple[Word, Word, Word]]:
        """The ways to read a word as vᵀ P v Q, with P and Q of at most one letter."""
        flip = self.algebra.flip
        for turn in [word[k:] + word[:k] for k in range(len(word))] if cyclic else [word]:
            for tail in (0, 1) if cyclic and len(turn) > 1 else (0,):
                body, outer = turn[: len(turn) - tail], turn[len(turn) - tail :]
                n = len(body) // 2
                v, middle = body[len(body) - n :], body[n : len(body) - n]
                if flip(body) == body and all(self._psd(part) for part in (middle, outer) if part):
                    yield v, middle, outer

    def _read(self, word: Word, index: Term | None, weight: Step | None, cyclic: bool) -> None:
        algebra = self.algebra
        for v, middle, outer in self._views(word, cyclic):
            self._metric(index, weight, self._psd(middle), self._psd(outer))
            if middle and is_inverse(middle[0]):
                other = positivity.nonneg(self.prover, algebra.normal(middle[0].args[0]), 0)
                self._metric(index, weight, other, self._psd(outer))
                self._offer(monomial(middle + v))
        for turn in [word, algebra.flip(word)]:
            for start, length in product(range(len(turn)), range(1, 7)):
                part = (turn + turn)[start : start + min(length, len(turn))] if cyclic else turn[start : start + length]
                is_number = part[0].shape[0] is part[-1].shape[1] is ONE
                if not is_number and (cyclic or start + length == len(turn)):
                    self._offer(monomial(part))

    def _read_form(self, form: Form, index: Term | None = None) -> None:
        algebra, prover = self.algebra, self.prover
        for piece in pieces(prover, form):
            [(word, c)] = piece.terms.items()
            weight, powers = None, [(self.field.lone(f), k) for f, k in self.field.all_factors(c)]
            if index:
                varying = [(atom, k) for atom, k in powers if atom and index in atom.free_indices]
                odd = self.field.product((atom, 1) for atom, k in varying if k % 2 and atom not in algebra.closed)
                weight = positivity.nonneg(prover, scalar(odd), 0) if odd != UNITY else None
                self._metric(index, weight, None, None)
                for atom, k in varying:
                    self._offer(scalar(self.field.atom(atom) ** (1 if k > 0 else -1)))
            if word:
                self._read(word, index, weight, False)
            closed = [algebra.closed[atom] for atom, k in powers if atom in algebra.closed for _ in range(min(k, 2))]
            for w in closed:
                self._read(w, index, weight, w[0].shape[0] is not ONE)
            views = [view for w in closed if w[0].shape[0] is ONE for view in self._views(w, False)]
            for (u, p, _), (v, q, _) in product(views, views) if len(views) == 2 else ():
                for a, b in product(self._raised(u, p), self._raised(v, q)):
                    self._metric(index, weight, self._psd(a[1]), self._psd(b[1]))
                    self._offer(algebra.times(monomial(a[0]), algebra.transpose(monomial(b[0]))))

    def _raised(self, v: Word, middle: Word) -> list[tuple[Word, Word]]:
        """vᵀS⁻¹v is also the square of S⁻¹v in the metric S."""
        undo = self.algebra.inverse_of.get(middle[0]) if middle and is_inverse(middle[0]) else None
        return [(middle + v, (undo,))] if undo else [(v, middle)]

    def _through(self, inverse: Term) -> None:
        """K is KMK, so each square vᵀPv in M gives squares of vK times what stands beside K."""
        ends = [x for x in self.elements.values() if next(iter(x.terms))[:1] == (inverse,)][:4]
        for word in self.algebra.normal(inverse.args[0]).terms:
            for v, middle, _ in self._views(word, False) if word else ():
                self._metric(None, None, self._psd(middle), None)
                for side, metric in [(v, middle), *self._raised(v, middle)] if v else ():
                    self._metric(None, None, self._psd(metric), None)
                    for end in ends:
                        self._offer(self.algebra.times(monomial(side), end))

    def _gather(self) -> None:
        prover, algebra = self.prover, self.algebra
        self._metric(None, None, None, None)
        facts = [fact for fact in current_facts(prover) if not fact.states & ~PSD and size_of(fact.form) > 1][-4:]
        for form in [
            self.goal,
            *[step.form for step in prover.assumed if step.form.terms][-4:],
            *[fact.form for fact in facts],
        ]:
            self._read_form(form)
            for span in sums.spans(prover, form)[:2]:
                if index := prover.generic(*span, sums.free_indices(prover, self.goal)):
                    self._read_form(sums.variation(prover, form, index, False), index)
        for letter in [
            x for x in equations.all_items(prover, self.goal) if is_inverse(x) and x not in algebra.inverse_of
        ]:
            self._through(letter)
            for span in sums.spans(prover, algebra.normal(letter.args[0]))[:1]:
                if index := prover.generic(*span, sums.free_indices(prover, self.goal)):
                    self._read_form(sums.variation(prover, algebra.normal(letter.args[0]), index, False), index)
        for fact in facts:
            weight, middle = (fact, None) if is_scalar(fact.form) else (None, fact)
            self._metric(None, weight, middle, None)
        sizes = {
            size: 0
            for element in self.elements.values()
            for size in element.shape
            if element.shape[0] is element.shape[1]
        }
        for size in [ONE, *sizes] if is_scalar(self.goal) else [self.goal.shape[0]]:
            self._offer(algebra.identity(size))

    def _fits(self, metric: Metric, element: Form) -> bool:
        sides = zip((metric.middle, metric.outer), element.shape, strict=True)
        free = frozenset().union(*[x.free_indices for x in items_of(self.prover, element)]) - sums.free_indices(
            self.prover, self.goal
        )
        return all(step is None or step.form.shape[0] is size for step, size in sides) and free <= {metric.over}

    def _multipliers(self, square: Form, strict: bool) -> Iterator[tuple[Ratio, Ratio]]:
        """Monomials h ≥ 0 and m with which h m² times the square has its monomials, or one of them, in the goal."""
        own, allowed = list(self._monomials(square)), set(atoms_of(self.prover, self.goal))
        for quotient in {c / d: 0 for word, c in self.support for w, d in own[:3] if w == word}:
            factors = [(Ratio(f), k, self.field.lone(f)) for f, k in self.field.all_factors(quotient)]
            if strict and not all((w, d * quotient) in self.support for w, d in own):
                continue
            if all(k > 0 or (atom in allowed and not self.prover.states(scalar(f)) & NIL) for f, k, atom in factors):
                weight = root = UNITY
                for f, k, _ in factors:
                    weight, root = weight * f ** (k % 2), root * f ** (k // 2)
                if positivity.nonneg(self.prover, scalar(weight), 0):
                    yield weight, root

    def blocks(self) -> list[tuple[Metric, Ratio, list[Form]]]:
        self._gather()
        found: dict[Hashable, tuple[Metric, Ratio, list[Form]]] = {}
        elements = sorted(self.elements.values(), key=lambda element: len(next(iter(element.terms))))
        pairs = [
            (metric, element) for element in elements for metric in self.metrics.values() if self._fits(metric, element)
        ]
        squares = [(metric, element, self.inner(metric, element, element)) for metric, element in pairs[:MAX_SQUARES]]
        for _, _, square in squares:  # what a square brings in beside a monomial of the goal may cancel with another
            own = dict.fromkeys(self._monomials(square))
            if len(own) == 2 and len(self.support) < 12 and own.keys() & self.needed:
                self.support |= own
        for metric, element, square in squares:
            strict = all(step is None or size_of(step.form) == 1 for step in metric[1:])
            for weight, root in self._multipliers(square, strict):
                basis = found.setdefault((metric, weight, element.shape), (metric, weight, []))[2]
                if element.scaled(root) not in basis and len(basis) < MAX_BLOCK:
                    basis.append(element.scaled(root))
        chosen, room = [], MAX_BASIS
        for block in sorted(found.values(), key=lambda block: (len(block[2]) < 2, block[1].num.degree)):
            if (room := room - len(block[2])) >= 0:
                chosen.append(block)
        return chosen

    def square(self, metric: Metric, weight: Ratio, base: Form) -> Step | None:
        prover = self.prover
        step = sandwich(prover, base, metric.middle)
        step = trace_product(prover, step, metric.outer) if is_scalar(self.goal) else step
        step = scaled(prover, metric.weight, step) if metric.weight else step
        sign = positivity.nonneg(prover, scalar(weight), 0)
        return sign and scaled(prover, sign, sums.total(prover, metric.over, step) if metric.over else step)


def sum_of_squares(prover: Prover, goal: Form) -> Step | None:
    completion.complete(prover)
    gram = Gram(prover, goal)
    if not (blocks := gram.blocks()):
        return None
    entries = [
        {
            (i, j): gram.inner(metric, basis[i], basis[j]).scaled(weight)
            for i in range(len(basis))
            for j in range(i, len(basis))
        }
        for metric, weight, basis in blocks
    ]
    below = Poly.constant(1)
    for c in [
        c for form in [goal, *[form for block in entries for form in block.values()]] for c in form.terms.values()
    ]:
        below *= c.den // below.gcd(c.den)

    def vector(form: Form) -> semidefinite.Vector:
        tops = {word: (c * Ratio(below)).num for word, c in form.terms.items()}
        return {(word, m): x for word, top in tops.items() for m, x in top.terms.items()}

    vectors = [{place: vector(form) for place, form in block.items()} for block in entries]
    tables = [
        [[block[min(i, j), max(i, j)] for j in range(len(basis))] for i in range(len(basis))]
        for block, (_, _, basis) in zip(vectors, blocks, strict=True)
    ]
    total = None
    for squares, (metric, weight, basis) in zip(
        semidefinite.solve(tables, vector(goal), prover.algebra.budget) or [], blocks, strict=False
    ):
        for size, row in squares:
            base = prover.algebra.total(
                basis[0].shape, [v.scaled(Ratio(Poly.constant(x))) for v, x in zip(basis, row, strict=True)]
            )
            step = gram.square(metric, weight * Ratio(Poly.constant(size)), base)
            total = plus(prover, total, step) if total and step else step
    rest = total and positivity.nonneg(prover, goal.minus(total.form), 0)
    return plus(prover, total, rest) if total and rest else None
