r"""Sums and products over a range, with \sum and \prod or with dots."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ..terms import ONE, Op, Range, ShapeError, Term, build, fresh_index, substitute, with_args
from .cursor import Stretch
from .doubts import Doubt
from .errors import NotationError, Span, UndeclaredName, Unsupported
from .names import Name, Written, scan_scripts
from .tokens import Kind

if TYPE_CHECKING:
    from .reader import Reader


def index_name(reader: Reader, stretch: Stretch) -> str | None:
    """The index that these tokens are, such as k or k', if they are one."""
    tokens = [token for token in reader.tokens[slice(*stretch)] if token.text not in ("{", "}", "^")]
    is_index = tokens and tokens[0].kind is Kind.LETTER and all(token.text == "'" for token in tokens[1:])
    return "".join(token.text for token in tokens) if is_index else None


def over_range(reader: Reader) -> Term:
    start = reader.position
    sign = reader.take()
    op = Op.SUM if sign.text == r"\sum" else Op.PRODUCT
    limits = Written(sign.text, False, False)
    scan_scripts(reader, limits)
    if (not reader.at_factor and reader.next != "-") or (limits.sups and reader.texts(limits.sups[0])[:1] == ["-"]):
        advice = r"; the letter is \Sigma" if op is Op.SUM else r"; the letter is \Pi"
        raise NotationError(f"{sign.text} has nothing to run over{advice}", sign.span)
    if len(limits.sups) > 1:
        raise NotationError(f"{sign.text} has two upper limits", sign.span)
    high = reader.value(limits.sups[0]) if limits.sups else None
    if limits.sub is None:
        body = reader.signed()
        return _over(reader, op, _only_index(reader, body, sign.span), None, high, body, sign.span)
    for relation in (r"\ne", "<", ">"):
        if len(sides := reader.split(limits.sub, [relation])) == 2 and op is Op.SUM:
            return _with_exclusion(reader, relation, sides, high, start)
    names, low, high, listed = _limits(reader, limits.sub, high)
    reader.upper_limits.update(dict.fromkeys(names, high))
    body = _body(reader, op, names)
    if listed:
        members = [substitute(body, {build.index(names[0]): value}) for value in listed]
        return build.add(*members) if op is Op.SUM else build.mul(*members)
    for name in reversed(names):
        body = _over(reader, op, build.index(name), low, high, body, sign.span)
    return body


def _with_exclusion(reader: Reader, relation: str, sides: list[Stretch], high: Term | None, start: int) -> Term:
    r"""A sum over i \ne j, i < j or i > j. It runs over j too, unless j has a meaning outside the sum."""
    span = reader.span(Stretch(sides[0].low, sides[1].high))
    *opening, last = reader.split(sides[0])
    name, other = index_name(reader, last), index_name(reader, sides[1])
    names, low, high, listed = _limits(reader, opening[0], high) if opening else ([name or ""], None, high, [])
    if name is None or other is None or names != [name] or listed or len(opening) > 1 or name in reader.bound:
        raise Unsupported("these limits are not part of the claim language", span)
    body = _body(reader, Op.SUM, [name, other])
    outside = reader.texts(Stretch(0, start)) + reader.texts(Stretch(reader.position, len(reader.tokens)))
    is_fixed = other in reader.bound or (other in outside) != reader.takes_other(Doubt.SECOND_INDEX)
    if is_fixed and other not in reader.bound:
        reader.loose[build.index(other)] = UndeclaredName(Name(other), reader.span(sides[1]))
    index, bound = build.index(name), build.index(other)
    whole = _over(reader, Op.SUM, index, low, high, body, span)
    _, low, high, _ = whole.args
    below = build.summation(index, low, build.sub(bound, ONE), body)
    above = build.summation(index, build.add(bound, ONE), high, body)
    if relation != r"\ne":
        total = below if relation == "<" else above
    elif any(
        item.op in (Op.DIV, Op.POWER, Op.LOG) and {index, bound} <= item.free_indices and _may_fail(item)
        for item in body.walk()
    ):
        total = build.add(below, above)
    else:
        total = build.sub(whole, substitute(body, {index: bound}))
    return total if is_fixed else build.summation(bound, low, high, total)


def _may_fail(term: Term) -> bool:
    """Whether a quotient, power or logarithm can be undefined."""
    last = term.args[-1]
    return term.op is Op.LOG or last.op is not Op.NUMBER or last.data <= 0 or last.data.denominator != 1


def _limits(
    reader: Reader, script: Stretch, high: Term | None
) -> tuple[list[str], Term | None, Term | None, list[Term]]:
    r"""The indices, their limits, and any listed values: i, i=1, i,j=1, k=1,2, i=1,\ldots,n or 1 \le i \le n."""
    between = reader.split(script, [r"\le"])
    sides = reader.split(script, ["="])
    names = [index_name(reader, part) for part in reader.split(between[1] if len(between) == 3 else sides[0])]
    if not all(names) or len(sides) > 2:
        raise Unsupported("a sum must run over an index from one limit to another", reader.span(script))
    indices = [name for name in names if name]
    if len(between) == 3:
        return indices, reader.value(between[0]), reader.value(between[2]), []
    values = reader.split(sides[1]) if len(sides) == 2 else []
    if len(values) < 2:
        return indices, reader.value(values[0]) if values else None, high, []
    if reader.texts(values[-2]) == [r"\cdots"] and high is None and len(values) > 2:
        starts = [reader.value(value) for value in values[:-2]]
        if all(value.op is Op.NUMBER and value.data == starts[0].data + k for k, value in enumerate(starts)):
            return indices, starts[0], reader.value(values[-1]), []
    elif len(indices) == 1 and high is None:
        return indices, None, None, [reader.value(value) for value in values]
    raise Unsupported("these limits are not part of the claim language", reader.span(script))


def _body(reader: Reader, op: Op, names: list[str]) -> Term:
    """The body ends at the next + or -. In the other reading it takes in the terms that still use the index."""
    reader.bound += names
    try:
        terms = [reader.signed()]
        while op is Op.SUM and (end := _stranding_term(reader, names)) and reader.takes_other(Doubt.SUM_SCOPE):
            terms.append(reader.value(Stretch(reader.position, end)))
            reader.position = end
        return build.add(*reader.sizes.alike(terms))
    finally:
        del reader.bound[-len(names) :]


def _stranding_term(reader: Reader, names: list[str]) -> int | None:
    """The end of the next term, if it has one of these indices and no sum of its own."""
    if reader.next not in ("+", "-"):
        return None
    depth, used = 0, False
    for position in range(reader.position + 1, reader.stop + 1):
        text = reader.tokens[position].text if position < reader.stop else "="
        depth += (text in ("(", "[", "{")) - (text in (")", "]", "}"))
        if text in (r"\sum", r"\prod"):
            return None
        if depth <= 0 and (text in ("+", "-", "=", ",", "<", ">", r"\le", r"\ge") or depth < 0):
            return position if used else None
        used = used or text in names
    return None


def _only_index(reader: Reader, body: Term, span: Span) -> Term:
    """The index of a bare sum: the only one that is free, or the one whose range depends on the others."""
    free = [index for index in body.free_indices if index.data not in reader.bound]
    if len(free) > 1:
        ranges = reader.scope.context.index_ranges(body)
        free = list({item.value for item in ranges if item.value in free and item.high.free_indices & set(free)})
    if len(free) != 1:
        raise Unsupported("say which index this runs over", span)
    return free[0]


def _over(reader: Reader, op: Op, index: Term, low: Term | None, high: Term | None, body: Term, span: Span) -> Term:
    if low is None or high is None:
        context = reader.scope.context
        ranges = [item for item in context.index_ranges(body) if item.value is index] or [
            item for declared in context.declarations.values() for item in declared.ranges if item.value is index
        ]
        if high is not None and not ranges:
            ranges = [Range(index, ONE, high)]
        choices = {(low or item.low, high or item.high) for item in ranges}
        if len(choices) != 1:
            raise NotationError(f"the range of {index.data} cannot be told from the families; give its limits", span)
        low, high = choices.pop()
    reader.loose.pop(index, None)
    return build.make(op, (index, low, high, reader.sizes.square(body) if op is Op.PRODUCT else body))


def fill_dots(reader: Reader, items: Sequence[Term | None], op: Op, start: int) -> list[Term]:
    r"""The operands, with each a_1, a_2, \cdots, a_n among them as one sum or product. None stands for the dots."""
    done: list[Term] = []
    dots = False
    for item in items:
        if item is None:
            dots = True
        elif dots and done and (whole := _run_up_to(done, item, op)):
            done.append(whole)
            dots = False
        elif dots:
            break
        else:
            done.append(item)
    if dots:
        raise Unsupported("the pattern that the dots stand for cannot be told", reader.since(start))
    return done


def _run_up_to(before: list[Term], last: Term, op: Op) -> Term | None:
    """The sum or product that ends with `last`; its first members are taken off `before`."""
    index = fresh_index(build.index("i"), {part for term in (before[-1], last) for part in term.walk()})
    differences: set[tuple[Term, Term]] = set()

    def pattern(a: Term, b: Term) -> Term:
        if a is b:
            return a
        if a.op is Op.NUMBER or (a.op, a.data, len(a.args)) != (b.op, b.data, len(b.args)):
            differences.add((a, b))
            return index
        return with_args(a, tuple(map(pattern, a.args, b.args)))

    try:
        body = pattern(before[-1], last)
    except ShapeError:
        return None
    if len(differences) != 1:
        return None
    low, high = differences.pop()
    if low.op is not Op.NUMBER or low.data.denominator != 1 or not high.is_scalar:
        return None
    before.pop()
    while before and low.data > 0 and before[-1] is substitute(body, {index: build.number(low.data - 1)}):
        before.pop()
        low = build.number(low.data - 1)
    skips = before and any(
        before[-1] is substitute(body, {index: build.number(low.data - k)}) for k in (-1, 2, 3, 4, 5)
    )
    return None if skips or low.data > 2 else build.make(op, (index, low, high, body))
