"""Bayes' theorem: a probability is written in terms of the priors and the densities within the classes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...language.series import signs_of
from ...language.tree import Node, Syntax, joined, scripted, scripts
from ...terms import Op, Term, build
from ..page.conventions import letters
from ..page.definitions import events
from ..page.mentions import Mention
from ..page.notation import call, letter
from . import sums
from .plans import MAX_DEPTH

if TYPE_CHECKING:
    from .elaborator import PageElaborator


def _is_class(reader: PageElaborator, event: Node) -> bool:
    if signs_of(event) == ["="]:
        return scripts(event.children[0])[0].text in letters("labels")
    base, sub, _ = scripts(event)
    if sub:
        return base.text in letters("classes")
    return event.kind is Syntax.NUMBER or base.text in (*reader.page.names.indices, "y", "Y")


def _probability(stem: str, before: Sequence[Node], after: Sequence[Node] = ()) -> Node:
    content = joined(Syntax.LIST, before)
    content = Node(Syntax.GIVEN, "|", [content, joined(Syntax.LIST, after)]) if after else content
    return call(letter(stem), Node(Syntax.GROUP, "(", [content]))


def _in_class(event: Node, label: Node) -> Node | None:
    if signs_of(event):
        return event.with_children([*event.children[:2], label])
    base, sub, sups = scripts(event)
    return scripted(base, label, sups) if sub else None if base.text in "yY" else label


def _label(event: Node) -> Node:
    return event.children[2] if signs_of(event) else scripts(event)[1] or event


def _usual_name(reader: PageElaborator, before: list[Node], after: list[Node]) -> Term | None:
    """π_k is the prior of class k and f_k its density, on a page that has them."""
    classes = [event for event in (*before, *after) if _is_class(reader, event)]
    if len(classes) != 1 or len(before) != 1 or after not in ([], classes) or classes[0].text in ("y", "Y"):
        return None
    name = scripted(letter("f" if after else letters("priors")[0]), _label(classes[0]), ())
    node = call(name, Node(Syntax.GROUP, "(", before)) if after else name
    mention = reader.page.names.mention(node)
    if mention is None or not reader.page.has(mention) or len(reader.unfolding) > MAX_DEPTH:
        return None
    if any(item.head.stem == mention.stem for item in reader.unfolding):
        return None
    reader.conventions[r"f_k is the density of class k" if after else r"\pi_k is the prior of class k"] = None
    return reader.value(node)


def by_bayes(reader: PageElaborator, mention: Mention) -> Term | None:
    """A posterior or a joint probability. None for any other, and where the plan writes nothing out."""
    before, after = events(mention)
    stem, classes = "P", [event for event in before if _is_class(reader, event)]
    if scripts(mention.core)[1]:
        return None
    if (usual := _usual_name(reader, before, after)) is not None:
        return usual
    if any(_is_class(reader, event) for event in after):
        return None
    data = [event for event in (*before, *after) if event not in classes]
    is_posterior = len(before) == len(classes) == 1 and len(after) == 1
    is_joint = len(classes) == 1 and len(before) == 2 and not after
    is_marginal = not classes and len(before) == 1 and not after and reader.page.class_event is not None
    if not (is_posterior or is_joint or is_marginal):
        return None
    reader.has_classes = True
    if not reader.plan.depth:
        reader.could_unfold = True
        return None

    def joint(event: Node) -> Node:
        return Node(Syntax.PRODUCT, "", [_probability(stem, data, [event]), _probability(stem, [event])])

    if is_marginal:
        event = _in_class(reader.page.class_event or before[0], sums.any_class())
        return sums.over_classes(reader, Op.SUM, joint(event)) if event and reader.plan.depth > 1 else None
    numerator = reader.value(joint(classes[0]))
    if is_joint:
        return numerator
    event = _in_class(classes[0], sums.any_class())
    if event is None or reader.plan.depth == 1:
        reader.could_unfold = True
        return build.div(numerator, reader.value(_probability(stem, data)))
    return build.div(numerator, sums.over_classes(reader, Op.SUM, joint(event)))
