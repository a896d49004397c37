"""Relations that hold only up to something: a constant, a factor, or all but the place of an optimum.

Each is stated by comparing two values of its variable. A name that varies has a primed twin for the second.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from ...language import Unsupported
from ...language.names import flatten, index_name
from ...language.statements import domain_items
from ...language.tree import EMPTY, Node, Syntax, joined, parts, scripts, unbraced
from ...terms import Op, Term, build, substitute, symbols
from ..page.conventions import Cue, letters, says
from ..page.definitions import events

if TYPE_CHECKING:
    from .elaborator import PageElaborator

_OPTIMA = {r"\argmax": Op.GE, r"\argmin": Op.LE}
_EXTREMA = (r"\max", r"\min")


class Form(NamedTuple):
    statement: Term
    stronger: Sequence[Term] = ()
    note: str = ""


def form_of(reader: PageElaborator, left: Node, sign: Node, right: Node) -> Form | None:
    left, right = unbraced(left), unbraced(right)
    if left.kind is right.kind is Syntax.BINDER and {left.text, right.text} <= set(_OPTIMA):
        return _same_optimum(reader, left, right)
    if (
        left.is_a(Syntax.BINDER, *_EXTREMA)
        and (right.kind, right.text) == (left.kind, left.text)
        and left.children[0].key == right.children[0].key
        and sign.text == "="
    ):
        reader.is_partial = True
        return Form(
            _equal(reader, reader.value(left.children[2]), reader.value(right.children[2])),
            note="the two functions are the same",
        )
    bare = [without_constant(reader, side) for side in (left, right)]
    if sign.text == "=" and bare != [left, right]:
        return up_to_constant(reader, bare[0], bare[1])
    if sign.text == r"\propto":
        return _proportional(reader, left, right, "".join(flatten(sign.children[0])) if sign.children else "")
    return None


def without_constant(reader: PageElaborator, side: Node) -> Node:
    """A side without its closing "+ const". A plain C counts, if the page gives it no formula."""
    terms = parts(side, Syntax.SUM)
    kept = [term for at, term in enumerate(terms) if not (at and _is_constant(reader, term, at == len(terms) - 1))]
    return side if len(kept) == len(terms) else joined(Syntax.SUM, kept)


def _is_constant(reader: PageElaborator, term: Node, is_last: bool) -> bool:
    node = term.children[0] if term.kind is Syntax.SIGNED else term
    if "".join(flatten(node)).rstrip(".").removesuffix(r"\cdot") in letters("constants") or node.is_a(
        Syntax.WORDS, "const."
    ):
        return True
    mention = reader.page.names.mention(node)
    if not (is_last and mention and term.text == "+" and mention.stem == "C" and not mention.core.bold):
        return False
    others = [
        item for side in reader.at.line.sides for item in reader.page.names.mentions(side.tree) if item.stem in "AB"
    ]
    return not others and not reader.page.definitions.in_force(mention, reader.at) and not mention.name.sub


def variables(reader: PageElaborator, terms: Sequence[Term]) -> list[str]:
    """What these terms are all functions of, the evident one first."""
    page, line = reader.page, reader.at.line
    present = set.intersection(*[_marks(reader, term) for term in terms])
    said: list[str] = []
    for other in page.lines[max(line.position - 3, 0) : line.position + 3]:
        if other.sentence == line.sentence and len(other.sides) == 1 and says(Cue.FREE_OF, other.before[-40:]):
            said += flatten(other.sides[0].tree)[:1]
    head = next(page.names.mentions(line.sides[0].tree), None)
    items = [] if head is None else events(head)[0] if head.is_probability else head.items
    own = [mark for item in items for mark in flatten(item)]
    indices = sorted(present & page.names.indices)
    # A score such as δ_k(x) is compared across classes, and any other function across its argument.
    is_score = head is not None and bool(head.name.sub) and not head.is_probability
    ordered = [*said, *(indices if is_score else []), *own, *indices, "x", "w"]
    return [mark for mark in dict.fromkeys(ordered) if mark in present]


def _marks(reader: PageElaborator, term: Term) -> set[str]:
    found = {index.data for index in term.free_indices}
    for item in symbols(term):
        symbol = reader.symbols.by_name.get(item.data)
        found.update(_own_marks(reader, item.data) if symbol else [item.data])
    return found


def _own_marks(reader: PageElaborator, name: str) -> list[str]:
    symbol = reader.symbols.by_name[name]
    marks = [
        mark
        for mark in symbol.spelling.marks[1:]
        if re.search(rf"(?<![A-Za-z\\]){re.escape(mark)}(?![a-z'])", name[len(symbol.spelling.marks[0]) :])
    ]
    return [symbol.mention.stem if symbol.mention else name, *marks]


def varied(reader: PageElaborator, term: Term, variable: str) -> Term:
    """The term at a second value of a variable or an index."""
    changes = {build.index(variable): build.index(variable + "'")} if build.index(variable) in term.free_indices else {}
    term = reader.sizes.resolve(term)
    for item in symbols(term):
        symbol = reader.symbols.by_name.get(item.data)
        if symbol is None and item.data == variable and item.data in reader.scope.context.declarations:
            twin = replace(
                reader.scope.context.declarations[item.data], symbol=build.symbol(item.data + "'", item.shape)
            )
            reader.symbols.base = reader.symbols.base.declare(twin)
            changes[item] = twin.symbol
        elif symbol and variable in _own_marks(reader, item.data):
            is_stem = symbol.mention is not None and symbol.mention.stem == variable
            name = (
                rf"\tilde{{{item.data}}}"
                if is_stem
                else re.sub(
                    rf"(?<![A-Za-z\\]){re.escape(variable)}(?![a-z'])", lambda found: f"{{{found[0]}'}}", item.data
                )
            )
            if name not in reader.symbols.by_name:
                twin_term = build.symbol(name, symbol.term.shape, symbol.indices)
                reader.symbols.by_name[name] = replace(symbol, term=twin_term)
            changes[item] = build.symbol(name, item.shape, [substitute(index, changes) for index in item.args[2:]])
    return substitute(term, changes)


def _values(reader: PageElaborator, left: Node, right: Node, variable: str = "") -> tuple[Term, Term, str]:
    """The two sides, with all that depends on their variable written out; and that variable."""
    with reader.within(plan=replace(reader.plan, depth=max(reader.plan.depth, 2)), used={}):
        variable = variable or next(iter(variables(reader, [reader.value(left), reader.value(right)])), "")
    if not variable:
        raise Unsupported("the page does not say what the variable is here", right.span)
    with reader.within(varying=reader.varying | {variable}):
        a, b = reader.sizes.alike([reader.value(left), reader.value(right)])
    if any(varied(reader, term, variable) is reader.sizes.resolve(term) for term in (a, b)):
        reader.could_unfold = True
        raise Unsupported(f"the page does not show how both sides depend on {variable}", right.span)
    return a, b, variable


def _equal(reader: PageElaborator, a: Term, b: Term) -> Term:
    return build.relation(Op.EQ, *reader.sizes.alike([a, b]))


def _change(reader: PageElaborator, term: Term, variable: str) -> Term:
    return build.sub(*reader.sizes.alike([term, varied(reader, term, variable)]))


def up_to_constant(reader: PageElaborator, left: Node, right: Node, variable: str = "") -> Form:
    a, b, variable = _values(reader, left, right, variable)
    statement = _equal(reader, _change(reader, a, variable), _change(reader, b, variable))
    return Form(statement, note=f"the constant is free of {variable}")


def _proportional(reader: PageElaborator, left: Node, right: Node, variable: str) -> Form:
    a, b = reader.sizes.alike([reader.value(left), reader.value(right)])
    if not a.is_scalar:
        return Form(build.relation(Op.PROPTO, a, b))
    if (a.has(Op.LOG) and a.op is not Op.MUL and b.op is Op.ADD) or _is_logarithm(left):
        return up_to_constant(reader, left, right, variable)
    a, b, variable = _values(reader, left, right, variable)
    statement = _equal(reader, build.mul(a, varied(reader, b, variable)), build.mul(varied(reader, a, variable), b))
    return Form(statement, note=f"the ratio is free of {variable}")


def _is_logarithm(side: Node) -> bool:
    return side.kind is Syntax.APPLY and scripts(side.children[0])[0].text == r"\log"


def _same_optimum(reader: PageElaborator, left: Node, right: Node) -> Form:
    """Both functions put any two values of the variable in the same order."""
    domains = [domain_items(side.children[0]) or [EMPTY] for side in (left, right)]
    firsts = [parts(domain[0], Syntax.CHAIN)[:1] for domain in domains]
    variable = index_name(firsts[0][0]) if firsts[0] else None
    if variable is None or left.children[0].key != right.children[0].key:
        raise Unsupported("two optima are compared only over one and the same domain", right.span)
    if variable not in reader.page.names.indices:
        reader.variable(firsts[0][0])
        reader.is_partial = True  # two functions can share their optimum and nothing else
    a, b, _ = _values(reader, left.children[2], right.children[2], variable)
    if not a.is_scalar:
        raise Unsupported("an optimum needs a scalar function", left.span)
    other_a, other_b = varied(reader, a, variable), varied(reader, b, variable)
    orders = build.relation(_OPTIMA[left.text], a, other_a), build.relation(_OPTIMA[right.text], b, other_b)
    gap_a, gap_b = build.sub(a, other_a), build.sub(b, other_b)
    gap_b = gap_b if left.text == right.text else build.neg(gap_b)
    two = build.number(2)
    gaps = [gap_a, build.sub(build.log(a), build.log(other_a))] if a.has(Op.EXP) or a.op is Op.MUL else [gap_a]
    stronger = [
        _equal(reader, scaled, gap_b) for gap in gaps for scaled in (gap, build.mul(two, gap), build.div(gap, two))
    ]
    return Form(build.connective(Op.IFF, *orders), stronger, f"both put the values of {variable} in the same order")
