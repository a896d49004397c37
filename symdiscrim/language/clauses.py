"""The clauses of one formula as one claim: their arrows, conditions and quantifiers."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, NamedTuple

from ..terms import Op, Range, Term, build
from . import spellings as known, statements
from .errors import NotationError, Span, Unsupported
from .faults import fault_of
from .names import index_name, is_name_node, name_nodes, name_of
from .series import signs_of
from .statements import Link, all_of, conjunction_of
from .tree import Clause, Node, Syntax, parts, spanning, unbracketed

if TYPE_CHECKING:
    from .elaborator import Elaborator


class _Operand(NamedTuple):
    """The clauses between two arrows, with the arrow before them."""

    arrow: Node
    clauses: list[Clause]

    @property
    def span(self) -> Span:
        return spanning([clause.tree for clause in self.clauses])


def trees_of(clauses: Sequence[Clause]) -> list[Node]:
    return [tree for clause in clauses for tree in (clause.tree, *clause.conditions)]


def is_statement(tree: Node) -> bool:
    return any(item.kind in (Syntax.CHAIN, Syntax.LOGIC) for item in parts(unbracketed(tree), Syntax.LIST))


def links_of(reader: Elaborator, clauses: Sequence[Clause]) -> list[Link]:
    operands = _operands(clauses)
    if len(operands) == 1:
        return _alternatives(reader, operands[0].clauses)
    closing, last = operands[-1].clauses[-1].conditions, operands[-1].clauses[-1]
    _require_outer_quantifiers(operands)
    operands[-1].clauses[-1] = Clause(last.tree, last.joint)
    sides = [(all_of(_alternatives(reader, item.clauses)), item.span) for item in operands]
    links = [statements.arrow(sides[at], item.arrow, sides[at + 1]) for at, item in enumerate(operands[1:])]
    return _under(reader, closing, links)


def _operands(clauses: Sequence[Clause]) -> list[_Operand]:
    operands: list[_Operand] = []
    for clause in clauses:
        lead, joint = clause.lead.strip(",: ").lower(), clause.joint
        if not clause.tree or (joint and not operands):
            raise NotationError(f"{joint.text} needs a relation on each side", joint.span)
        if operands and known.CONSEQUENCE.fullmatch(lead):
            joint = Node(Syntax.SIGN, r"\implies", span=clause.tree.span)
        elif operands and known.SIDE_CONDITION.fullmatch(lead):
            before = operands[-1].clauses[-1]
            conditions = (*before.conditions, clause.tree, *clause.conditions)
            operands[-1].clauses[-1] = Clause(before.tree, before.joint, conditions=conditions)
            continue
        elif lead and lead != "and" and (known.CONDITIONAL.match(lead) or known.CONNECTING.fullmatch(lead)):
            raise Unsupported(f"“{lead}” is not part of the claim language here", clause.tree.span)
        if not operands or joint.text in known.ARROWS:
            operands.append(_Operand(joint, []))
        operands[-1].clauses.append(clause)
    return operands


def _quantified(condition: Node) -> list[Node]:
    """The names that a condition only lists."""
    if signs_of(condition) == [r"\in"] and statements.is_whole_space(condition.children[2]):
        condition = condition.children[0]
    names = parts(condition, Syntax.LIST)
    return list(names) if all(map(is_name_node, names)) else []


def _require_outer_quantifiers(operands: Sequence[_Operand]) -> None:
    """All names are quantified outside the claim. That is not the same as inside a premise."""
    for at, operand in enumerate(operands):
        is_conclusion = at == len(operands) - 1 and operand.arrow.text == r"\implies"
        elsewhere = [clause.tree for other in operands if other is not operand for clause in other.clauses]
        shared = {name_of(node) for tree in elsewhere for node in name_nodes(tree)}
        for condition in (item for clause in operand.clauses for item in clause.conditions):
            bound = _quantified(condition) or list(name_nodes(condition))[:1]
            if not is_conclusion and any(name_of(node) not in shared for node in bound):
                raise Unsupported(
                    "a quantifier on one side of an arrow is not part of the claim language", condition.span
                )


def _alternatives(reader: Elaborator, clauses: Sequence[Clause]) -> list[Link]:
    options: list[list[Link]] = []
    for clause in clauses:
        if not options or clause.joint.text == r"\lor":
            options.append([])
        options[-1] += _under(reader, clause.conditions, statements.links_of(reader, clause.tree))
    if len(options) == 1:
        return options[0]
    whole = build.connective(Op.OR, *[all_of(links) for links in options])
    span = spanning([clause.tree for clause in clauses])
    return [Link(whole, next(clause.joint.span for clause in clauses if clause.joint.text == r"\lor"), span, span)]


def _under(reader: Elaborator, conditions: Sequence[Node], links: list[Link]) -> list[Link]:
    """The links, each with these conditions as its hypotheses."""
    if not conditions:
        return links
    claim = all_of(links)
    hypotheses = [term for condition in conditions for term in _hypotheses(reader, condition, claim)]
    if not hypotheses:
        return links
    given = conjunction_of(hypotheses)
    return [link._replace(statement=build.connective(Op.IMPLIES, given, link.statement)) for link in links]


def _hypotheses(reader: Elaborator, condition: Node, claim: Term) -> list[Term]:
    if condition.kind is Syntax.WORDS:
        raise fault_of(condition)
    if _quantified(condition):
        return []
    if signs_of(condition) not in (["="], [r"\in"]) or not condition.has(Syntax.DOTS):
        return [statements.statement(reader, condition)]
    name, values = index_name(condition.children[0]), parts(unbracketed(condition.children[2]), Syntax.LIST)
    if not name or len(values) < 3 or values[-2].kind is not Syntax.DOTS:
        raise Unsupported(r"a range is written k = 1, \ldots, K", condition.span)
    stated = Range(build.index(name), reader.value(values[0]), reader.value(values[-1]))
    own = [item for item in reader.scope.context.index_ranges(claim) if item.value is stated.value]
    if stated in own:
        return []
    if not own:
        raise Unsupported(f"{name} is no index of this claim", condition.span)
    return [build.relation(Op.LE, stated.low, stated.value), build.relation(Op.LE, stated.value, stated.high)]
