r"""Sums on a page: over a class, with no limits, with an indicator, or over all cases.

Case i of class k is x_{k,i}, so that \sum_{i \in C_k} x_i becomes \sum_{i=1}^{n_k} x_{k,i}.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...language import Unsupported, series
from ...language.names import flatten, index_name, is_name_node
from ...language.series import SERIES, Limits, limits_of, signs_of
from ...language.tree import EMPTY, Node, Syntax, joined, parts, rewritten, scripted, scripts, unbracketed
from ...terms import Op, Term, build
from ..page.classes import ClassSum, case_index, class_condition, class_sum
from ..page.mentions import Mention, substituted
from ..page.notation import INDICATOR, is_call, letter

if TYPE_CHECKING:
    from .elaborator import PageElaborator

MAX_WRITTEN_OUT = 4  # terms


def fresh_index(name: str, primes: int = 1) -> Node:
    stem = name.rstrip("'")
    return scripted(letter(stem), EMPTY, [Node(Syntax.MARK, "'")] * (len(name) - len(stem) + primes))


def over_range(reader: PageElaborator, node: Node) -> Term:
    if node.text not in SERIES:
        return series.over_range(reader, node)
    op, body = SERIES[node.text], node.children[2]
    if found := class_sum(node):
        return _over_class(reader, op, found, body)
    if variable := _variable(reader, node):
        index = _unused_letter(reader, body)
        with reader.within(arguments={**reader.arguments, variable.text: scripted(variable, letter(index), ())}):
            body = substituted(body, {variable.text: reader.arguments[variable.text]})
            return _over_index(reader, op, index, Limits([index], high=reader.classes.total()), body)
    limits = limits_of(node)
    if limits is None:
        raise Unsupported("what this sum runs over is not understood", node.children[0].span)
    names = limits.names or _only_index(reader, node)
    if len(names) > 1:
        inner = Node(Syntax.BINDER, node.text, [_lower_limit(names[1:], limits.low), limits.high, body], node.span)
        return _over_index(reader, op, names[0], limits, inner)
    if not limits.exclusion:
        return _over_index(reader, op, names[0], limits, body)
    other = index_name(limits.exclusion.children[2])
    if op is not Op.SUM or other is None or other not in reader.page.names.indices:
        raise Unsupported("these limits are not understood", limits.exclusion.span)
    whole = _indexed(reader, op, names[0], *_limits(reader, names[0], limits), body)
    return series.without_member(whole, limits.exclusion.children[1].text, reader.index(other))


def _lower_limit(names: Sequence[str], low: Node) -> Node:
    items = [fresh_index(name, 0) for name in names]
    items[-1] = Node(Syntax.CHAIN, "", [items[-1], Node(Syntax.SIGN, "="), low]) if low else items[-1]
    return joined(Syntax.LIST, items)


def _variable(reader: PageElaborator, node: Node) -> Node:
    r"""The x of \sum_x, of \sum_{x \in X}, or of a bare sum that has no index."""
    low, _, body = node.children
    low = low.children[0] if signs_of(low) == [r"\in"] else low
    if not low and not reader.page.names.free_indices(body):
        low = next((item.core for item in reader.page.names.mentions(body) if item.core.text == "x"), EMPTY)
    return low if low.kind is Syntax.LETTER and low.text in ("x", "X") else EMPTY


def _unused_letter(reader: PageElaborator, body: Node) -> str:
    taken = {*reader.bound, *flatten(body)}
    name = next((name for name in ("i", "j", "l") if name not in taken), None)
    if name is None:
        raise Unsupported("this sum needs an index of its own", body.span)
    return name


def _only_index(reader: PageElaborator, node: Node) -> list[str]:
    free = reader.page.names.free_indices(node.children[2]) - set(reader.bound)
    if len(free) > 1:
        free -= reader.page.names.free_indices(reader.at.line.sides[0].tree)
    if len(free) != 1:
        raise Unsupported("say which index this sum runs over", node.span)
    return list(free)


def _limits(reader: PageElaborator, name: str, limits: Limits) -> tuple[Node, Node]:
    classes, line = reader.classes, reader.at.line
    usual = classes.usual_range(name, line)
    if usual is None:
        stem = name.rstrip("'")
        is_class = stem in classes.class_letters and stem not in classes.case_letters
        is_case = stem in ("i", "n") and not is_class
        own = scripted(letter("m"), letter(rf"\text{{{stem}{stem}}}"), ())
        usual = (
            classes.class_range(line)[1:]
            if is_class or stem in "kl"
            else (Node(Syntax.NUMBER, "1"), classes.total() if is_case else own)
        )
    return limits.low or (usual[0] if not limits.high else Node(Syntax.NUMBER, "1")), limits.high or usual[1]


def _over_index(reader: PageElaborator, op: Op, name: str, limits: Limits, body: Node) -> Term:
    if limits.listed:
        return _written_out(reader, op, name, limits.listed, body)
    low, high = _limits(reader, name, limits)
    classes = reader.classes
    size, label, _ = scripts(high)
    if label and size.text == classes.size_stem and not _has_own_class(reader, body, name):
        return _over_class(reader, op, ClassSum(label, name), body)
    if op is Op.SUM and any(_is_indicator(factor, name) for term in _terms(body) for factor in _factors(term)):
        return build.add(*reader.sizes.alike([_with_indicator(reader, name, limits, term) for term in _terms(body)]))
    is_total = high.key == classes.total().key and low.text == "1" and name not in classes.class_letters
    is_over_classes = (
        name.rstrip("'") in classes.class_letters or high.key == classes.class_range(reader.at.line)[2].key
    )
    labels = classes.labels(reader.at.line.section)
    reader.has_classes |= (is_total and classes.has_sizes) or (is_over_classes and bool(labels))
    if reader.plan.by_class and is_total and classes.has_sizes and not _has_own_class(reader, body, name):
        over_class = Node(
            Syntax.CHAIN, "", [fresh_index(name, 0), Node(Syntax.SIGN, r"\in"), scripted(letter("C"), _CLASS, ())]
        )
        return over_classes(
            reader, op, Node(Syntax.BINDER, r"\sum" if op is Op.SUM else r"\prod", [over_class, EMPTY, body])
        )
    if reader.plan.by_class and is_over_classes and labels and not is_total and high.kind is not Syntax.NUMBER:
        return _written_out(reader, op, name, labels, body)
    return _indexed(reader, op, name, low, high, body)


_CLASS = fresh_index("k", 3)


def over_classes(reader: PageElaborator, op: Op, body: Node) -> Term:
    """A sum over all the classes, whose index in `body` is `_CLASS`."""
    name, low, high = reader.classes.class_range(reader.at.line)
    labels = reader.classes.labels(reader.at.line.section)
    if labels and reader.plan.by_class:
        return _written_out(reader, op, "k'''", labels, body)
    while name in reader.bound or name in flatten(body) or name in reader.findings.free_indices:
        name += "'"
    return _indexed(reader, op, name, low, high, substituted(body, {"k'''": fresh_index(name, 0)}))


def any_class() -> Node:
    return _CLASS


def _indexed(reader: PageElaborator, op: Op, name: str, low: Node, high: Node, body: Node) -> Term:
    first, last = reader.count(low), reader.count(high)
    if not (first.is_scalar and last.is_scalar):
        raise Unsupported("the limits of this sum are not understood", high.span)
    if first.op is last.op is Op.NUMBER and 0 <= last.data - first.data < MAX_WRITTEN_OUT:
        values = [Node(Syntax.NUMBER, str(value)) for value in range(int(first.data), int(last.data) + 1)]
        return _written_out(reader, op, name, values, body)
    reader.upper_limits[name] = last
    with reader.within(ranges={**reader.ranges, name: (first, last)}):
        term = series.body_of(reader, body, [name])
    return build.make(op, (build.index(name), first, last, reader.sizes.square(term) if op is Op.PRODUCT else term))


def _written_out(reader: PageElaborator, op: Op, name: str, values: Sequence[Node], body: Node) -> Term:
    terms = [reader.value(substituted(body, {name: value})) for value in values]
    return build.add(*reader.sizes.alike(terms)) if op is Op.SUM else reader.sizes.product(terms)


def _has_own_class(reader: PageElaborator, body: Node, name: str) -> bool:
    """Whether the cases carry another index already, as x_{ki} does."""
    for mention in reader.page.names.mentions(body):
        indices = reader.spelling(mention._replace(arguments=EMPTY)).indices
        if (
            name in indices
            and len(indices) > 1
            and not any(scripts(node)[1] for node in scripts(mention.core)[1].walk())
        ):
            return True
    return False


def _over_class(reader: PageElaborator, op: Op, found: ClassSum, body: Node) -> Term:
    reader.has_classes = True
    name = found.case or _unused_letter(reader, body)
    case = Node(Syntax.GROUP, "{", [Node(Syntax.LIST, "", [found.label, fresh_index(name, 0)])])
    arguments = reader.arguments
    if found.variable:
        arguments = {**arguments, found.variable.text: scripted(found.variable, case, ())}
        body = substituted(body, {found.variable.text: arguments[found.variable.text]})
    elif not _has_own_class(reader, body, name):
        body = substituted(_with_known_labels(reader, body, name, found.label), {name: case})
    with reader.within(arguments=arguments):
        return _indexed(reader, op, name, Node(Syntax.NUMBER, "1"), reader.classes.size(found.label), body)


def _with_known_labels(reader: PageElaborator, body: Node, name: str, label: Node) -> Node:
    """Within a class, the label of each case is known."""
    stems = reader.classes.label_stems

    def is_label(node: Node) -> bool:
        return is_name_node(node) and case_index(node) == name and scripts(node)[0].text in stems

    def known(node: Node) -> Node:
        base, sub, sups = scripts(node)
        if is_label(sub):
            return scripted(base, label, sups, node.span)
        if is_label(node) and label.text in ("0", "1") and reader.classes.labels(reader.at.line.section)[:1]:
            is_binary = reader.classes.labels(reader.at.line.section)[0].text == "0"
            return label if is_binary and len(sups) == (not sub) else node
        return node

    def indicated(node: Node) -> Node:
        found = _is_indicator(node, name)
        if found and found.label.kind is label.kind is Syntax.NUMBER:
            return Node(Syntax.NUMBER, str(int(found.label.text == label.text)))
        return node

    return rewritten(rewritten(body, indicated), known)


def _terms(body: Node) -> tuple[Node, ...]:
    return parts(unbracketed(body), Syntax.SUM)


def _factors(term: Node) -> tuple[Node, ...]:
    return parts(term.children[0] if term.kind is Syntax.SIGNED else term, Syntax.PRODUCT)


def _is_indicator(factor: Node, name: str) -> ClassSum | None:
    if not (is_call(factor) and factor.children[0].text == INDICATOR):
        return None
    found = class_condition(factor.children[1].children[0])
    return found if found and found.case == name else None


def _with_indicator(reader: PageElaborator, name: str, limits: Limits, term: Node) -> Term:
    factors = list(_factors(term))
    at = next((at for at, factor in enumerate(factors) if _is_indicator(factor, name)), None)
    if at is None:
        return _over_index(reader, Op.SUM, name, limits, term)
    found = _is_indicator(factors[at], name)
    assert found
    factors[at] = Node(Syntax.NUMBER, "1")
    total = _over_class(reader, Op.SUM, found, joined(Syntax.PRODUCT, factors))
    return build.neg(total) if term.is_a(Syntax.SIGNED, "-") else total


def total_count(reader: PageElaborator, mention: Mention) -> Term | None:
    """Class by class, the number of cases is the sum of the class sizes, and there may be just two classes."""
    classes = reader.classes
    if mention.core.children or mention.arguments or mention.core.bold:
        return None
    labels = classes.labels(reader.at.line.section)
    is_total = classes.has_sizes and mention.stem == classes.total().text
    is_class_count = bool(labels) and mention.stem == classes.class_range(reader.at.line)[2].text
    reader.has_classes |= is_total or is_class_count
    if not reader.plan.by_class or reader.is_counting or not (is_total or is_class_count):
        return None
    if is_class_count:
        return build.named(mention.stem, build.number(len(labels)))
    reader.conventions[f"the class sizes add up to {mention.stem}"] = None
    return build.named(mention.stem, over_classes(reader, Op.SUM, classes.size(_CLASS)))
