"""Normal forms of blocks, inverses, roots and determinants."""

from __future__ import annotations

from fractions import Fraction
from math import prod
from typing import TYPE_CHECKING

from ..terms import ONE, SCALAR, Op, Term, build
from . import functions
from .field import NOUGHT, UNITY, Ratio, constant
from .words import Form, Rejected, Word, collect, is_square, monomial

if TYPE_CHECKING:
    from .normal import Algebra

MAX_ENTRYWISE = 5


def columns(algebra: Algebra, parts: tuple[Term, ...]) -> list[Form]:
    """The block columns E of the identity, for which EᵢᵀEⱼ = δᵢⱼI. Numeric sizes are made of unit vectors."""
    total, found, offset = build.size(*parts), [], 0
    for place, part in enumerate(parts):
        if len(parts) == 1:
            found.append(Form((total, total), {(): UNITY}))
        elif total.op is Op.NUMBER:
            algebra.budget.spend(int(part.data))
            pairs = [(_unit(algebra, total, offset + k), _unit(algebra, part, k)) for k in range(int(part.data))]
            found.append(algebra.total((total, part), [algebra.times(a, algebra.transpose(b)) for a, b in pairs]))
            offset += int(part.data)
        else:
            rows = [[build.identity(part) if k == place else build.zeros(other, part)] for k, other in enumerate(parts)]
            letter = algebra.letter(build.block(rows))
            algebra.embeddings[letter] = parts, place
            found.append(monomial((letter,)))
    return found


def _unit(algebra: Algebra, size: Term, position: int) -> Form:
    return algebra.normal(build.unit(size, build.number(position + 1)))


def block(algebra: Algebra, term: Term) -> Form:
    rows = build.block_rows(term)
    left = columns(algebra, tuple(row[0].shape[0] for row in rows))
    right = [algebra.transpose(column) for column in columns(algebra, tuple(entry.shape[1] for entry in rows[0]))]
    parts = [
        algebra.times(left[i], algebra.normal(x), right[j]) for i, row in enumerate(rows) for j, x in enumerate(row)
    ]
    return algebra.total(term.shape, parts)


def _entries(algebra: Algebra, form: Form) -> list[list[Ratio]] | None:
    """The entries of a square matrix, if it is small and written out."""
    size, letters = form.shape[0], {letter for word in form.terms for letter in word}
    written = letters and all(Op.UNIT in (x.op, algebra.flipped[x].op) for x in letters)
    if size.op is not Op.NUMBER or size.data > MAX_ENTRYWISE or not (written or size in algebra.partitions):
        return None
    units = [_unit(algebra, size, k) for k in range(int(size.data))]
    return [[algebra.times(algebra.transpose(a), form, b).scalar for b in units] for a in units]


def _cofactor(rows: list[list[Ratio]], i: int, j: int) -> Ratio:
    minor = [row[:j] + row[j + 1 :] for row in rows[:i] + rows[i + 1 :]]
    return _expansion(minor) * constant((-1) ** (i + j))


def _expansion(rows: list[list[Ratio]]) -> Ratio:
    return sum([x * _cofactor(rows, 0, j) for j, x in enumerate(rows[0]) if x], NOUGHT) if rows else UNITY


def _factorise(algebra: Algebra, form: Form) -> tuple[Ratio, Word, Form, Word]:
    """A scalar, square letters on the left, a core and square letters on the right, whose product is `form`."""
    scale = algebra.content(form)
    terms = form.scaled(UNITY / scale).terms
    left: Word = ()
    right: Word = ()
    while len(heads := {word[:1] for word in terms}) == 1 and (head := heads.pop()) and is_square(head[0]):
        left, terms = left + head, {word[1:]: c for word, c in terms.items()}
    while len(tails := {word[-1:] for word in terms}) == 1 and (tail := tails.pop()) and is_square(tail[0]):
        right, terms = tail + right, {word[:-1]: c for word, c in terms.items()}
    return scale, left, Form(form.shape, terms), right


def _representative(algebra: Algebra, core: Form, wanted: Ratio) -> tuple[Term, int, bool]:
    """Of ±core and its transpose, the one met first; with the sign and transposition that lead back to the core."""
    natural = wanted.sign if len(core.terms) > 1 else 1
    options = [(sign, turned) for sign in (natural, -natural) for turned in (False, True)]
    forms = [(algebra.transpose(core) if turned else core).scaled(constant(sign)) for sign, turned in options]
    for option, form in zip(options, forms, strict=True):
        if term := algebra.cores.get(frozenset(form.terms.items())):
            return term, *option
    term = algebra.cores[frozenset(forms[0].terms.items())] = algebra.term(forms[0])
    return term, *options[0]


def _inverse_letter(algebra: Algebra, letter: Term) -> Form:
    base = algebra.flipped[letter] if letter.op is Op.TRANSPOSE else letter
    if letter not in algebra.inverse_of and base.op is Op.POWER and base.args[1] is build.number(-1):
        form = algebra.normal(base.args[0])
        return form if base is letter else algebra.transpose(form)
    if letter not in algebra.inverse_of:
        algebra.pair(base, algebra.letter(build.inverse(base), algebra.flipped[base] is base))
    return algebra.spread(algebra.inverse_of[letter])


def inverse(algebra: Algebra, form: Form) -> Form:
    if rows := _entries(algebra, form):
        whole, units = _expansion(rows), [_unit(algebra, form.shape[0], k) for k in range(len(rows))]
        places = [(i, j) for i in range(len(rows)) for j in range(len(rows))]
        parts = [algebra.times(units[j], algebra.transpose(units[i])).scaled(_cofactor(rows, i, j)) for i, j in places]
        return algebra.total(form.shape, parts).scaled(UNITY / whole)
    if not form.terms:
        raise ZeroDivisionError
    scale, left, core, right = _factorise(algebra, form)
    if list(core.terms) != [()]:
        term, sign, turned = _representative(algebra, core, scale)
        letter = algebra.letter(build.inverse(term), algebra.transpose(core) == core)
        core = algebra.spread(algebra.flipped[letter] if turned else letter).scaled(constant(sign))
    inverses = [[_inverse_letter(algebra, letter) for letter in reversed(word)] for word in (right, left)]
    return algebra.times(algebra.identity(form.shape[0]), *inverses[0], core, *inverses[1]).scaled(UNITY / scale)


def _det_letter(algebra: Algebra, letter: Term) -> Ratio:
    base = algebra.flipped[letter] if letter.op is Op.TRANSPOSE else letter
    if base.op is Op.POWER and base.args[1].op is Op.NUMBER:
        return functions.power(algebra, det(algebra, algebra.normal(base.args[0])), algebra.value(base.args[1]))
    return algebra.atom(build.det(base))


def det(algebra: Algebra, form: Form) -> Ratio:
    if form.shape == SCALAR or not form.terms:
        return form.scalar
    if rows := _entries(algebra, form):
        return _expansion(rows)
    scale, left, core, right = _factorise(algebra, form)
    result = prod([_det_letter(algebra, letter) for letter in left + right], start=UNITY)
    if list(core.terms) != [()]:
        term, sign, _ = _representative(algebra, core, scale)
        result, scale = result * algebra.atom(build.det(term)), scale * constant(sign)
    return result * functions.power(algebra, scale, algebra.value(form.shape[0]))


def power(algebra: Algebra, base: Form, exponent: Ratio) -> Form:
    number = exponent.value
    if number is None and algebra.is_whole(exponent):
        term = build.power(algebra.term(base), algebra.field.term(exponent))
        return algebra.spread(algebra.letter(term, algebra.transpose(base) == base))
    if number is None or number.denominator > 2:
        raise Rejected("a matrix has only whole and half powers")
    if number.denominator == 2:
        if set(base.terms) <= {()}:
            base = collect(base.shape, [((), functions.power(algebra, base.scalar, constant(Fraction(1, 2))))])
        else:
            base = algebra.spread(algebra.letter(build.sqrt(algebra.term(base)), symmetric=True))
    algebra.budget.spend(number.numerator**2)
    factor = inverse(algebra, base) if number < 0 else base
    return algebra.times(algebra.identity(base.shape[0]), *[factor] * abs(number.numerator))


def identity(algebra: Algebra, size: Term) -> Form:
    parts = columns(algebra, algebra.partitions.get(size, (size,))) if size is not ONE else [Form(SCALAR, {(): UNITY})]
    return algebra.total((size, size), [algebra.times(column, algebra.transpose(column)) for column in parts])
