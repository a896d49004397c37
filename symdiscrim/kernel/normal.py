"""From a term to its normal form. The two are equal wherever the term is defined."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from itertools import product
from math import prod

from ..budget import Budget
from ..terms import ONE, Context, Kind, Op, Shape, Term, build
from . import functions, matrices, sums
from .field import UNITY, Ratio, constant
from .polynomials import Poly
from .signs import NEG, POS, Signs
from .words import Form, Rejected, Words, collect, monomial, scalar

_SYMMETRIC = (Kind.SYMMETRIC, Kind.PSD, Kind.SPD, Kind.DIAGONAL)


class Algebra(Words):
    """`partitions` says for some sizes how the identity is cut into blocks. Any choice is sound."""

    def __init__(self, context: Context, budget: Budget, partitions: Mapping[Term, tuple[Term, ...]]) -> None:
        super().__init__(context, budget)
        self.partitions = partitions
        self.cores: dict[Hashable, Term] = {}
        self.differences: dict[Term, Form] = {}  # of the sides of a relation
        self.sign_cache: dict[Poly, int] = {}
        self.intrinsic = Signs(self, {}, {})
        self._sizes = {ONE}  # those that have been checked

    def require_size(self, size: Term) -> None:
        """Only numerals and declared counts make a size, so that no matrix is empty.

        Nothing shows the size of a name to be defined, so it may hold no range, which could be empty.
        """
        if size not in self._sizes:
            if size.op in (Op.ADD, Op.MUL):
                for part in size.args:
                    self.require_size(part)
            elif size.op is not Op.NUMBER and not (self.value(size) and self.is_count(size)):
                raise Rejected(f"the size {size!r} is not a count")
            if size.has(Op.SUM, Op.PRODUCT):
                raise Rejected(f"the size {size!r} is not a count")
            self._sizes.add(size)

    def is_count(self, atom: Term) -> bool:
        if atom.op is Op.SUM:
            return self.is_whole(self.field.atom(atom)) and self.intrinsic.of_ratio(self.field.atom(atom)) == POS
        return atom.op is Op.SYMBOL and self.context.kind(atom) is Kind.COUNT

    def is_whole(self, value: Ratio) -> bool:
        def whole(atom: Term) -> bool:
            return (
                self.is_whole(self.value(atom.args[3]))
                if atom.op is Op.SUM
                else atom.op is Op.INDEX or self.is_count(atom)
            )

        integral = value.den.is_one() and all(c.q == 1 for c in value.num.terms.values())
        return integral and all(map(whole, self.field.atoms(value.num)))

    def nonempty(self, low: Term, high: Term) -> bool:
        return not self.intrinsic.of_ratio(self.value(high) - self.value(low)) & NEG

    def total(self, shape: Shape, forms: Iterable[Form]) -> Form:
        return collect(shape, [pair for form in forms for pair in form.terms.items()])

    def identity(self, size: Term) -> Form:
        return self.normal(build.identity(size))

    def spread(self, letter: Term) -> Form:
        """A letter, entry by entry or block by block, where its sizes are partitioned."""
        form = monomial((letter,))
        rows, cols = [size in self.partitions for size in letter.shape]
        form = self.times(self.identity(letter.shape[0]), form) if rows else form
        return self.times(form, self.identity(letter.shape[1])) if cols else form

    def normal(self, term: Term) -> Form:
        form = self.forms.get(term)
        if form is None:
            self.budget.spend()
            if not term.is_scalar:
                self.require_size(term.shape[0])
                self.require_size(term.shape[1])
            form = self.forms[term] = self._normal(term)
        return form

    def _position(self, term: Term) -> Term:
        if not self.is_whole(self.value(term)):
            raise Rejected("an index must be a whole number")
        return self.field.term(self.value(term))

    def _symbol(self, term: Term) -> Form:
        declaration = self.context.declarations.get(term.data)
        if declaration is None or declaration.at(term.args[2:]) is not term:
            raise Rejected(f"{term!r} is not declared with this shape")
        member = declaration.at([self._position(index) for index in term.args[2:]])
        if member.shape != term.shape:
            raise Rejected(f"the size of {term!r} depends on a compound index")
        return (
            scalar(self.atom(member))
            if member.is_scalar
            else self.spread(self.letter(member, declaration.kind in _SYMMETRIC))
        )

    def _applied(self, term: Term) -> Form:
        """An operator is opaque, but one that is linear in each argument is taken word by word."""
        if not term.data.multilinear:
            return self._opaque(term)
        forms, parts = list(map(self.normal, term.args)), []
        for choice in product(*[form.terms for form in forms]):
            self.budget.spend()
            words = [self.term(Form(form.shape, {word: UNITY})) for form, word in zip(forms, choice, strict=True)]
            scale = prod([form.terms[word] for form, word in zip(forms, choice, strict=True)], start=UNITY)
            parts.append(self._opaque(term.data(*words)).scaled(scale))
        return self.total(term.shape, parts)

    def _opaque(self, term: Term) -> Form:
        """The atom or letter for an operator on the canonical spellings of its arguments."""

        def canonical(item: Term) -> Term:
            return item.data(*[self.term(self.normal(arg)) for arg in item.args])

        term = canonical(term)
        if term.is_scalar:
            return scalar(self.atom(term))
        mirror = term.data.transposed and canonical(term.data.transposed(*term.args))
        if term not in self.rank and mirror in self.rank:
            return self.spread(self.flipped[mirror])
        return self.spread(self.letter(term, mirror is term))

    def _normal(self, term: Term) -> Form:
        normal, value = self.normal, self.value
        match term.op, term.args:
            case Op.NUMBER, _:
                return scalar(constant(term.data))
            case Op.DECIMAL, [number]:
                return normal(number)
            case Op.SYMBOL, _:
                return self._symbol(term)
            case Op.MUL, [a, b]:
                return self.times(normal(a), normal(b))
            case Op.ADD, parts:
                return self.total(term.shape, map(normal, parts))
            case Op.NEG, [a]:
                return normal(a).scaled(constant(-1))
            case Op.TRANSPOSE, [a]:
                return self.transpose(normal(a))
            case Op.DIV, [a, b]:
                return normal(a).scaled(UNITY / value(b))
            case Op.POWER, [a, b]:
                return (
                    scalar(functions.power(self, value(a), value(b)))
                    if a.is_scalar
                    else matrices.power(self, normal(a), value(b))
                )
            case Op.PI | Op.INDEX, _:
                return scalar(self.atom(term))
            case Op.IDENTITY, [size]:
                return matrices.identity(self, size)
            case Op.ZEROS, _:
                return Form(term.shape, {})
            case Op.ONES | Op.UNIT, [size, *_] if size is ONE:
                return scalar(UNITY)
            case Op.ONES, [size] if size in self.partitions:
                return normal(build.block([[build.ones(part)] for part in self.partitions[size]]))
            case Op.ONES, _:
                return monomial((self.letter(term),))
            case Op.UNIT, [size, position]:
                return monomial((self.letter(build.unit(size, self._position(position))),))
            case Op.TRACE, [a]:
                return scalar(self.trace(normal(a)))
            case Op.DET, [a]:
                return scalar(matrices.det(self, normal(a)))
            case Op.ABS, [a]:
                return scalar(functions.absolute(self, value(a)))
            case Op.LOG, [a] if value(a):
                return scalar(functions.log(self, value(a)))
            case Op.EXP, [a]:
                return scalar(functions.exp(self, value(a)))
            case Op.APPLY, _:
                return self._applied(term)
            case Op.SUM | Op.PRODUCT, _:
                return sums.over_range(self, term)
            case Op.BLOCK, _:
                return matrices.block(self, term)
        raise Rejected(f"a term of kind {term.op} has no normal form")
