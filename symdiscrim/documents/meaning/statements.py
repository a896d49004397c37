"""A relation of a page as a statement in a context."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...language import NotationError, TooLarge, Unsupported, spellings as known, statements
from ...language.faults import fault_of, require_well_formed
from ...language.layout import is_range
from ...language.limits import check_growth
from ...language.names import index_name, is_name_node
from ...language.reading import reading_of
from ...language.series import signs_of
from ...language.tree import Node, Syntax, parts
from ...terms import Context, Op, Term, build
from ..page.definitions import Definition
from ..page.lines import Relation
from ..page.page import Page
from . import freedoms
from .elaborator import PageElaborator
from .plans import Findings, Plan

MAX_PASSES = 5


class Sides(NamedTuple):
    left: Node
    sign: Node
    right: Node

    @staticmethod
    def of(relation: Relation) -> Sides:
        return Sides(relation.left.tree, relation.sign, relation.right.tree)


@dataclass
class Meaning:
    """`stronger` are statements that would imply this one, and may be easier to prove."""

    statement: Term
    context: Context
    reader: PageElaborator
    stronger: Sequence[Term] = ()
    note: str = ""
    premises: Sequence[Relation] = ()

    def of(self, sides: Sides) -> Term:
        """Another relation among the same names. Raises `NotationError`."""

        def statement() -> Term:
            form = _form(self.reader, sides)
            return (form.stronger or [form.statement])[0]

        return self._among_same_names(statement)

    def value(self, tree: Node) -> Term:
        return self._among_same_names(lambda: self.reader.value(tree))

    def _among_same_names(self, elaborate: Callable[[], Term]) -> Term:
        reader = self.reader
        names, sizes = set(reader.symbols.by_name), dict(reader.sizes.values)
        reader.progress.steps = 0
        reader.remembered = reader.remembered or {}
        try:
            with reading_of(reader.text):
                term = reader.sizes.resolve(elaborate())
        finally:
            reader.sizes.values = sizes
        if any(item.op is Op.SYMBOL and item.data not in self.context.declarations for item in term.walk()):
            for name in set(reader.symbols.by_name) - names:
                del reader.symbols.by_name[name]
            raise Unsupported("it has other names")
        return term


def meaning_of(
    page: Page,
    relation: Relation,
    context: Context,
    plan: Plan,
    premises: Sequence[Relation] = (),
    sides: Sides | None = None,
    excluded: Collection[Definition] = (),
    earlier: Findings | None = None,
) -> Meaning:
    """Raises `NotationError`. `sides` may stand in place of the relation's own."""
    sides, findings = sides or Sides.of(relation), earlier.continued() if earlier else Findings()
    with reading_of(relation.line.formula.content.text):
        require_well_formed([sides.left, sides.right])
        for _ in range(MAX_PASSES):
            before = findings.size()
            reader = PageElaborator(page, relation, context, plan, findings)
            reader.excluded = set(excluded)
            try:
                form = _form(reader, sides)
                given = [term for condition in relation.line.conditions for term in _hypotheses(reader, condition)]
                given += [_form(reader, Sides.of(premise)).statement for premise in premises]
            except NotationError as error:
                if findings.size() == before or isinstance(error, TooLarge):
                    raise
                continue
            if findings.size() == before:
                break
        else:
            raise Unsupported("its names depend on one another too deeply")
        reader.symbols.assumptions += [term for term in given if not _is_about_indices(term)]
        statement = form.statement
        if about_indices := [term for term in given if _is_about_indices(term)]:
            statement = build.connective(Op.IMPLIES, statements.conjunction_of(about_indices), statement)
        whole = reader.symbols.context(statement, page.dimension)
        statement = reader.sizes.resolve(statement)
        check_growth(statement, sides.left.span)
        return Meaning(
            statement, whole, reader, [reader.sizes.resolve(term) for term in form.stronger], form.note, premises
        )


def value_of(page: Page, at: Relation, tree: Node, context: Context | None = None) -> Term:
    """One side, for its shape alone: no definition is written out. Raises `NotationError`."""
    with reading_of(at.line.formula.content.text):
        reader = PageElaborator(page, at, context or Context(), Plan(), Findings())
        return reader.value(tree.children[2] if tree.is_a(Syntax.BINDER, *known.EXTREMA) else tree)


def _is_about_indices(term: Term) -> bool:
    return any(side.op is Op.INDEX for side in term.args)


def _form(reader: PageElaborator, sides: Sides) -> freedoms.Form:
    left, sign, right = sides
    if not (left and right):
        raise Unsupported("one side is missing", sign.span)
    if found := freedoms.form_of(reader, left, sign, right):
        return found
    for side in (left, right):
        if side.is_a(Syntax.BINDER, r"\max", r"\min"):
            for item in statements.domain_items(side.children[0])[:1]:
                reader.variable(item if is_name_node(item) else parts(item, Syntax.CHAIN)[0])
    if sign.text == r"\approx" and not statements.figure(right) and not right.has(Syntax.MATRIX, Syntax.LIST):
        raise Unsupported(r"\approx can be checked only against a printed figure", sign.span)
    return freedoms.Form(statements.statement(reader, Node(Syntax.CHAIN, "", sides, (left.span[0], right.span[1]))))


def _hypotheses(reader: PageElaborator, condition: Node) -> list[Term]:
    """A condition that only says where a letter lies adds nothing: the statement is about all its values."""
    if condition.kind is Syntax.WORDS:
        raise fault_of(condition)
    signs = signs_of(condition)
    if not signs or is_range(condition) or (signs == [r"\in"] and statements.is_whole_space(condition.children[2])):
        return []
    if not set(signs) <= set(known.RELATIONS):
        raise Unsupported("this condition is not understood", condition.span)
    indices = [name for side in condition.children[::2] if (name := index_name(side)) in reader.page.names.indices]
    if indices and not set(indices) <= reader.findings.free_indices:
        if "=" in signs:
            raise Unsupported("this condition is not understood", condition.span)
        return []
    return [statements.statement(reader, condition)]
