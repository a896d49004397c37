"""Expectations and covariances on a page: which names are random, and what their moments are."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...language import Unsupported, functions
from ...language.factors import Factors
from ...language.tree import Node, scripted, scripts
from ...terms import ONE, Kind, Term, build, symbols
from ..page.conventions import Cue, letters, says
from ..page.definitions import Definition
from ..page.mentions import MOMENTS, Mention, substituted
from ..page.shapes import Shape
from .kinds import Nature
from .spelling import Spelling
from .symbols import Symbol

if TYPE_CHECKING:
    from .elaborator import PageElaborator

__all__ = ["MOMENTS", "consider", "depends_on_chance", "moment"]


def moment(reader: PageElaborator, name: str, head: Node, run: Factors) -> Term:
    base, sub, sups = scripts(head)
    if sub:
        raise Unsupported("a moment under a named distribution is not understood", sub.span)
    if (empirical := _empirical(reader, name, run)) is not None:
        return empirical
    with reader.within(in_moment=True):
        term = functions.applied(reader, name, scripted(base, sub, sups), run)
    known, declared = reader.symbols.by_name, reader.scope.context.declarations
    if not any(known[item.data].moments if item.data in known else item.data in declared for item in symbols(term)):
        raise Unsupported("the page does not say what is random here", head.span)
    lines = [
        line for line in reader.page.lines[: reader.at.line.position + 4] if line.section == reader.at.line.section
    ]
    reader.symbols.are_uncorrelated = any(says(Cue.INDEPENDENT, line.words) for line in lines[-12:])
    return term


def _empirical(reader: PageElaborator, name: str, run: Factors) -> Term | None:
    """Some write Cov(x) for a sample's covariance, and give its formula."""
    mention = reader.page.names.mention(run.content) if run.bracket in ("(", "[") else None
    found = reader.page.definitions.in_force(mention, reader.at, r"\E" if name == r"\E" else r"\Var") if mention else []
    for definition, binding in found[:1]:
        if mention and not mention.powers and _is_circular(reader, definition) and definition not in reader.unfolding:
            run.take_arguments()
            reader.used[definition] = None
            with reader.within(unfolding=[*reader.unfolding, definition]):
                return reader.value(substituted(definition.bodies[0], binding))
    return None


def _is_circular(reader: PageElaborator, definition: Definition) -> bool:
    return any(
        item.name.letter == definition.head.name.letter for item in reader.page.names.mentions(definition.bodies[0])
    )


def _is_random(reader: PageElaborator, mention: Mention) -> bool:
    page, name = reader.page, mention.name
    if page.key(mention).family in page.random or name.stem.startswith((r"\bar", r"\hat")):
        return True
    if mention.arguments:
        return any(_is_random(reader, item) for item in page.names.mentions(mention.arguments))
    is_usual = name.letter in (*letters("observations"), *letters("noise"))
    is_fixed = name.letter in "xX" and any(key.name.letter in letters("noise") for key in page.random)
    return is_usual and not is_fixed and page.shape(mention, reader.at.line) is not Shape.MATRIX


def depends_on_chance(reader: PageElaborator, definition: Definition) -> bool:
    page = reader.page
    stems = {key.name.stem for key in page.random} | {*letters("observations"), *letters("noise")}
    is_moment = any(node.text in (*MOMENTS, "E", r"\mathbb{E}") for node in definition.bodies[0].walk())
    return not is_moment and page.definitions.depends_on(definition, frozenset(stems), reader.at)


def consider(reader: PageElaborator, symbol: Symbol, mention: Mention, indices: Sequence[Term]) -> None:
    """Make a symbol random, if it is so inside some moment of this formula."""
    pattern = symbol.spelling.pattern
    if reader.in_moment and (_is_random(reader, mention) or (symbol.is_opaque and not mention.arguments)):
        reader.findings.random.add(pattern)
    if pattern not in reader.findings.random or symbol.moments:
        return
    if symbol.term.shape[1] is not ONE:
        raise Unsupported(f"{symbol.term!r} is a random matrix or row, which is not understood", mention.core.span)
    rows, name = symbol.term.shape[0], symbol.term.data
    symbol.moments = (build.zeros(rows, ONE), build.zeros(rows, rows))  # until they are known
    found = []
    for operator, model, kind in ((r"\E", symbol.moments[0], None), (r"\Var", symbol.moments[1], Kind.PSD)):
        value = _stated(reader, mention, operator)
        if value is None:
            label = rf"\operatorname{{{operator[1:]}}}({name})"
            term = build.symbol(label, model.shape, symbol.indices)
            nature = Nature.of(term, Kind.POSITIVE if kind and term.is_scalar else kind)
            reader.symbols.by_name[label] = Symbol(
                term, None, Spelling((label,), ()), nature, symbol.ranges, is_opaque=True
            )
            found.append(term)
        else:
            unknown = build.symbol(name, model.shape, symbol.indices)
            value = reader.sizes.alike([unknown, symbol.own(value, indices)])[1]
            if value.shape != reader.sizes.current(unknown).shape:
                raise Unsupported(f"the moments of {symbol.term!r} do not fit its shape", mention.core.span)
            found.append(value)
    symbol.moments = tuple(found)
    if symbol.indices:
        reader.conventions[f"the {symbol.term!r} are uncorrelated"] = None


def _stated(reader: PageElaborator, mention: Mention, operator: str) -> Term | None:
    for definition, binding in reader.page.definitions.in_force(mention._replace(powers=()), reader.at, operator)[:1]:
        if not _is_circular(reader, definition):
            reader.used[definition] = None
            with reader.within(in_moment=False, unfolding=[definition] * 6, varying=frozenset()):
                return reader.value(substituted(definition.bodies[0], binding))
    return None
