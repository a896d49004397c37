"""What a certificate can tell a reader: the facts that it uses, its squares, and where an extremum lies."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from itertools import combinations
from typing import Any

from flint import fmpq, fmpq_mat

from ...kernel import AXIOMS
from ...kernel.certificate import Reader
from ...kernel.lemmas import instantiate
from ...terms import Context, Op, Range, Term, build, rewrite, symbols, unfold
from .functions import Rewriter
from .ladders import size
from .monomials import Monomial, as_term, atom
from .rewriting import Move, TooLong

# The axioms that a textbook would name. The others are bookkeeping, which a reader does without being told.
_NAMES = {
    "det_product": "determinant of a product",
    "sylvester": "Sylvester's identity",
    "det_triangular": "a block triangular determinant",
    "det_over_range": "determinant of a product",
    "det_diagonal": "a diagonal determinant",
    "diagonal_commute": "diagonal matrices commute",
    "root_unique": "a semidefinite root is unique",
    "root_commutes": "a root commutes with what its square does",
    "log_product": "logarithm of a product",
    "log_over_range": "logarithm of a product",
    "exp_sum": "exponential of a sum",
    "tangent": "the logarithm lies below its tangent",
    "tangent_strict": "the logarithm lies below its tangent",
    "sandwich": "a square is not negative",
    "trace_product": "a product of semidefinite matrices",
    "vanishing_trace": "only zero has no length",
    "vanishing_square": "only zero has no length",
    "det_nonneg": "a semidefinite determinant",
    "sum_nonneg": "no term is negative",
    "sum_dominates": "no term is negative",
    "weierstrass": "Weierstrass' product inequality",
    "sum_swap": "swap the sums",
    "sum_telescope": "the sum telescopes",
}
_SCALAR_SIGNS = {Op.SUCCEQ: Op.GE, Op.SUCC: Op.GT, Op.PRECEQ: Op.LE, Op.PREC: Op.LT}
_GREATER, _LESS = (Op.GE, Op.SUCCEQ), (Op.LE, Op.PRECEQ)
_MOST_SQUARES = 10


class Outline:
    def __init__(self, certificate: dict[str, Any], context: Context) -> None:
        self._reader = Reader(certificate)
        self._context = context
        self._lemmas = certificate["lemmas"]
        self._steps = list(_flattened(certificate["steps"]))

    def attained_at(self) -> list[Term]:
        points = [self._reader.term(step[1]) for step in self._steps if step[0] == "attain"]
        declared = self._context.declarations
        return [self._tidy(point) for point in points if all(name.data in declared for name in symbols(point))]

    def uses_spectral_theorem(self) -> bool:
        return any(step[0] == "spectral" for step in self._steps)

    def facts(self) -> list[tuple[Term, str]]:
        """Statements in the claim's own symbols, each with its reason. Some may hold only within a branch."""
        ranges = {
            self._reader.term(step[1]): self._reader.terms(step[1:]) for step in self._steps if step[0] == "index"
        }
        found: dict[Term, str] = {}
        for step in self._steps:
            if step[0] == "axiom" and step[1] in _NAMES:
                rule, terms = AXIOMS[step[1]], self._reader.terms(step[2:])
                fact = rule.make(Range(*ranges[terms[0]]) if rule.over else terms[0], *terms[1:])[-1]
                found.setdefault(fact, _NAMES[step[1]])
            elif step[0] == "lemma":
                lemma = Reader(self._lemmas[step[1]])
                values = {self._reader.term(old): self._reader.term(new) for old, new in step[2:]}
                found.setdefault(instantiate(lemma.statement, lemma.context, values).conclusion, "a known result")
        readable = {self._readable(fact): reason for fact, reason in found.items()}
        return [(fact, reason) for fact, reason in readable.items() if fact]

    def _readable(self, fact: Term) -> Term | None:
        if len(fact.args) != 2 or fact.args[0].is_statement or fact.free_indices - self._reader.statement.free_indices:
            return None
        if any(item.data not in self._context.declarations for item in symbols(fact)):
            return None
        if any(item.op is Op.BLOCK and 1 in (item.data, len(item.args) / item.data) for item in fact.walk()):
            return None
        left, right = map(self._tidy, fact.args)
        is_evident = (
            fact.op is not Op.EQ
            and len({item for item in symbols(left) if not item.is_scalar}) == 1
            and left.op in (Op.SYMBOL, Op.MUL)
            and not left.is_scalar
        )
        if left is right or not symbols(left) + symbols(right) or is_evident:
            return None
        return build.relation(_SCALAR_SIGNS.get(fact.op, fact.op) if left.is_scalar else fact.op, left, right)

    def _tidy(self, term: Term) -> Term:
        """The term without the search's ones and transposed scalars, and with plain letters for its bound indices."""
        taken = {item.data for item in term.walk() if item.op is Op.INDEX} | set(self._context.declarations)
        letters = (build.index(letter) for letter in "ijklghrstuv" if letter not in taken)
        odd = [item for item in term.walk() if item.op is Op.INDEX and not item.data.lstrip("\\").isalpha()]
        names = dict(zip(odd, letters, strict=False))
        term = rewrite(term, lambda item: names.get(item, item))
        with suppress(TooLong, ZeroDivisionError):
            term = Rewriter(self._context, [Move.TRANSPOSE, Move.SYMMETRY]).term(term)
        return term

    def gaps(self, statement: Term) -> Iterator[tuple[Term, Term]]:
        """The greater side less the smaller, and the same as a combination of a few terms that are not negative."""
        if statement.op not in (*_GREATER, *_LESS):
            return
        greater, less = statement.args if statement.op in _GREATER else statement.args[::-1]
        gap = greater if less is build.zeros(*less.shape) else build.sub(greater, less)
        evident = [self._readable(self._reader.term(step[1])) for step in self._steps if step[0] == "known"]
        facts = [*[fact for fact, _ in self.facts()], *filter(None, evident)]
        signs = [fact for fact in dict.fromkeys(facts) if fact.op in (*_GREATER, Op.GT, Op.SUCC)]
        squares = [
            fact.args[0] for fact in signs if fact.args[1] is build.zeros(*gap.shape) and fact.args[0] is not gap
        ]
        squares = [
            item for item in squares if (item.args[0] if item.op is Op.TRACE else item).op not in (Op.ADD, Op.NEG)
        ]
        squares = sorted(squares, key=size)[:_MOST_SQUARES]
        for count in range(1, 4):
            for chosen in combinations(squares, count):
                if weights := self._weights(gap, chosen):
                    parts = [
                        Monomial(weight).times(atom(square)) for weight, square in zip(weights, chosen, strict=True)
                    ]
                    yield gap, as_term(parts, gap.shape)

    def _weights(self, gap: Term, squares: tuple[Term, ...]) -> list[Fraction] | None:
        try:
            columns = [
                {item.likeness: item.coefficient for item in Rewriter(self._context, list(Move)).sum(unfold(term))}
                for term in (*squares, gap)
            ]
        except (TooLong, ZeroDivisionError):
            return None
        keys = list(dict.fromkeys(key for column in columns for key in column))
        entries = [fmpq(*column.get(key, Fraction(0)).as_integer_ratio()) for key in keys for column in columns]
        reduced, rank = fmpq_mat(len(keys), len(columns), entries).rref()
        if rank != len(squares) or reduced[rank - 1, rank - 1] != 1:
            return None
        weights = [Fraction(str(reduced[row, rank])) for row in range(rank)]
        return weights if min(weights) > 0 else None


def _flattened(steps: list[Any]) -> Iterator[list[Any]]:
    for step in steps:
        yield step
        if step[0] == "show":
            yield from _flattened(step[2])
