"""The moves that look inside traces, sums, determinants, logarithms and exponentials."""

from __future__ import annotations

from fractions import Fraction

from ...terms import ONE, SCALAR, Kind, Op, Term, build
from .moments import moment
from .monomials import Monomial, Sum, Word, as_term, atom, letters, product, raised
from .rewriting import Algebra, Move, order


class Rewriter(Algebra):
    def _sum(self, term: Term) -> Sum:
        match term.op:
            case Op.TRACE | Op.SUM:
                parts = self.sum(term.args[-1])
                if len(parts) <= 1 or Move.EXPAND in self.moves:
                    linear = self._trace if term.op is Op.TRACE else self._summed
                    return [item for part in parts for item in linear(part, term)]
            case Op.DET if Move.DETERMINANTS in self.moves:
                return self._determinant(term.args[0])
            case Op.LOG if Move.LOGARITHMS in self.moves:
                return self._logarithm(term.args[0])
            case Op.EXP if Move.EXPONENTIALS in self.moves:
                return self._exponential(term.args[0])
            case Op.COV | Op.EXPECT if Move.MOMENTS in self.moves:
                return self.sum(worked) if (worked := moment(term, self.context)) else [atom(term)]
        return super()._sum(term)

    def _trace(self, part: Monomial, trace: Term) -> Sum:
        word, length = part.word, trace.args[0].shape[0]
        if word and Move.CYCLE in self.moves:
            turns = [item[cut:] + item[:cut] for item in (word, self._reversed(word)) for cut in range(len(item))]
            turn = min(turns, key=lambda item: (len(self._cancelled(item)), item[0].shape[0] is not ONE, order(item)))
            word, length = self._cancelled(turn), turn[0].shape[0]
        if length is ONE:
            return self._settled(part._replace(word=word))
        traces = [atom(build.trace(product(word)))] if word else self._factor(length)
        return [item for own in traces for item in self._settled(part._replace(word=()).times(own))]

    def _summed(self, part: Monomial, whole: Term) -> Sum:
        """Whatever does not depend on the index comes out of the sum."""
        index, low, high, _ = whole.args
        varying = tuple(item for item in part.scalars if index in item[0].free_indices)
        constant = Monomial(part.coefficient, tuple(item for item in part.scalars if item not in varying))
        word = part.word
        inner = [letters(base) for base, exponent in varying if base.op is Op.MUL for _ in range(exponent)]
        if Move.SUMS in self.moves and len(inner) in (1, 2) and not word:
            # Two inner products are joined where their varying ends meet.
            turned = [
                self._reversed(item) if index in item[-place].free_indices else item for place, item in enumerate(inner)
            ]
            word = inner[0] if len(inner) == 1 else turned[0] + turned[1]
            varying = tuple(item for item in varying if item[0].op is not Op.MUL or item[1] < 0)
        start, end = _varying_stretch(word, index)
        if word is not part.word and (start, end) == (0, len(word)) and _varying_stretch(word[1:-1], index) == (0, 0):
            # A quadratic form is a trace, in which its two vectors stand side by side.
            outer = Monomial(Fraction(1), varying, (word[-1], word[0]))
            scatter = build.summation(index, low, high, as_term([outer], product(outer.word).shape))
            return self._settled(constant.times(atom(build.trace(product((*word[1:-1], scatter))))))
        inside = Monomial(Fraction(1), varying, word[start:end])
        if inside == Monomial() and low is ONE:
            middle = self._factor(high)
        elif len(inside.word) == 1 and inside.word[0].op is Op.TRANSPOSE:
            column = inside.word[0].args[0]
            total = build.summation(index, low, high, as_term([inside._replace(word=(column,))], column.shape))
            middle = [part._replace(word=self._reversed(part.word)) for part in self._settled(atom(total))]
        else:
            shape = product(inside.word).shape if inside.word else SCALAR
            middle = [atom(build.summation(index, low, high, as_term([inside], shape)))]
        before, after = constant._replace(word=word[:start]), Monomial(word=word[end:])
        return [item for own in middle for item in self._settled(before.times(own).times(after))]

    def _determinant(self, matrix: Term) -> Sum:
        parts = self._unexpanded()._factor(matrix)
        if not parts or matrix.is_scalar:
            return parts
        if not all(map(self._is_square, parts[0].word)):
            return [atom(build.det(as_term(parts, matrix.shape)))]
        scale = as_term([parts[0]._replace(word=())], SCALAR)
        total = Monomial() if scale is ONE else atom(build.power(scale, matrix.shape[0]))
        for letter in parts[0].word:
            base, exponent = self._as_power(letter)
            base, exponent = (base, exponent) if exponent.denominator == 1 else (letter, Fraction(1))
            plain = base.args[0] if base.op is Op.TRANSPOSE else base
            total = total.times(atom(build.det(plain)).scalar_power(int(exponent)))
        return self._settled(total)

    def _logarithm(self, value: Term) -> Sum:
        parts = self._unexpanded()._factor(value)
        factors = [(build.number(parts[0].coefficient), 1), *parts[0].scalars] if parts else []
        # Two factors that may be negative stay together, or the line would hold in fewer cases than the claim.
        if not parts or sum(not self._is_positive(base) for base, _ in factors) > 1:
            return [atom(build.log(as_term(parts, SCALAR)))]
        return [item for base, exponent in factors if base is not ONE for item in self._logarithm_of(base, exponent)]

    def _logarithm_of(self, base: Term, exponent: int) -> Sum:
        if base.op is Op.EXP:
            return self.sum(build.mul(build.number(exponent), base.args[0]))
        if base.op is Op.POWER and self._is_positive(base):
            return self.sum(build.mul(build.number(exponent), base.args[1], build.log(base.args[0])))
        if exponent % 2 == 0 and not self._is_positive(base):
            return [atom(build.log(raised(base, exponent)))]
        return [atom(build.log(base))._replace(coefficient=Fraction(exponent))]

    def _is_positive(self, term: Term) -> bool:
        if term.op in (Op.ADD, Op.MUL, Op.DIV):
            return all(map(self._is_positive, term.args))
        if term.op in (Op.POWER, Op.NAMED, Op.SUM):
            return term.is_scalar and self._is_positive(term.args[3 if term.op is Op.SUM else 0])
        if term.op is Op.DET:
            return self._is(term.args[0], Kind.SPD)
        if term.op is Op.NUMBER:
            return bool(term.data > 0)
        return term.op in (Op.EXP, Op.PI) or self._is(term, Kind.POSITIVE, Kind.COUNT)

    def _exponential(self, exponent: Term) -> Sum:
        total = Monomial()
        for part in Rewriter(self.context, [Move.TRANSPOSE, Move.EXPAND, Move.SYMMETRY, Move.COLLECT]).sum(exponent):
            size = as_term([part._replace(coefficient=abs(part.coefficient))], SCALAR)
            factor = size.args[0] if size.op is Op.LOG else build.exp(size)
            total = total.times(atom(factor).scalar_power(1 if part.coefficient > 0 else -1))
        return self._settled(total)


def _varying_stretch(word: Word, index: Term) -> tuple[int, int]:
    places = [place for place, letter in enumerate(word) if index in letter.free_indices]
    return (places[0], places[-1] + 1) if places else (0, 0)
