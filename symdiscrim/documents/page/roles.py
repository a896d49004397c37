"""The role of each relation, from its place and the words round it. Whether it is true plays no part."""

from __future__ import annotations

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from ...language import spellings as known
from ...language.layout import is_range
from ...language.names import flatten, is_transpose
from ...language.parser import leibniz
from ...language.references import IDENTITIES, NORMALS
from ...language.tree import Node, Syntax, parts, scripts, unbraced, unbracketed
from .conventions import Cue, last_cue, pattern, says
from .definitions import Definition, Definitions, Reach, events
from .lines import FORMULA, Line, Relation, relations_of
from .mentions import Key, Mention, Names, has_derivative, moment_of, variables_of
from .notation import INDICATOR, is_numeric

_GOVERNING = (Cue.ASSUMING, Cue.SUPPOSING, Cue.EQUATING, Cue.DEFINING, Cue.CONCLUDING)
_ROWS_BACK = 3
_RECENT = 8  # lines


class Role(Enum):
    DEFINITION = auto()
    HYPOTHESIS = auto()
    ASSIGNMENT = auto()
    CLAIM = auto()
    SOLUTION = auto()  # it gives a name a value, which should follow from the equations above
    REDEFINITION = auto()  # a formula for a name that has one in another section
    UNCLEAR = auto()


class Standing(NamedTuple):
    """`reach` says how far the relation may be assumed, if it is not an identity."""

    role: Role
    reach: Reach = Reach.SECTION
    is_imposed: bool = False  # by its own display or sentence, so that declaring its names makes it no claim
    head: Mention | None = None


def is_zero(node: Node) -> bool:
    return scripts(unbraced(node))[0].text in ("0", "O")


def is_constant(node: Node) -> bool:
    return is_numeric(node) or is_zero(node) or scripts(unbraced(node))[0].text in IDENTITIES


def is_figures(node: Node) -> bool:
    """Whether this is made of numerals alone, as a number or an array of them is."""
    marks = {sup for item in node.walk() for sup in scripts(item)[2] if is_transpose(sup)}
    return not any(item.kind in (Syntax.LETTER, Syntax.OPAQUE) and item not in marks for item in node.walk())


def _under_logarithm(node: Node) -> Node:
    is_logarithm = node.kind is Syntax.APPLY and node.children[0].is_a(Syntax.OPERATOR, r"\log")
    return unbracketed(node.children[1]) if is_logarithm else node


def _is_derivative(node: Node) -> bool:
    return leibniz(node) is not None


class Roles:
    """Walks down the page once, and fills in its definitions."""

    def __init__(self, lines: Sequence[Line], names: Names, definitions: Definitions) -> None:
        self.lines, self.names, self.definitions = lines, names, definitions
        self.standings: dict[Relation, Standing] = {}
        self._used: dict[Key, int] = {}  # the line at which each name is first in a formula
        self._rows: list[Relation] = []  # the equations so far that define nothing
        self._cue: Cue | None = None
        for line in lines:
            for variable in (item for tree in line.trees() for item in variables_of(tree, extrema_too=True)):
                for mention in names.mentions(variable):
                    definitions.variable_at[mention.stem].append(line)
        for line in lines:
            if line.marked != "skip" and line.sides:
                self._read(line)

    def _read(self, line: Line) -> None:
        self._cue = self._governing(line)
        self._captions(line)
        self._laws(line)
        for relation in relations_of(line):
            self.standings[relation] = standing = self._standing(relation)
            if standing.head is None:
                self._rows.append(relation)
            self._note(relation.left.tree, line)
        if relations_of(line) or self.names.mention(line.sides[0].tree) is None:
            self._note(line.sides[-1 if relations_of(line) else 0].tree, line)

    def _note(self, tree: Node, line: Line) -> None:
        for mention in self.names.mentions(tree):
            self._used.setdefault(self.names.key(mention).family, line.position)

    def _governing(self, line: Line) -> Cue | None:
        """The cue word that a line comes under. After a mere "and", it is that of the line before."""
        if line.clause.joint:
            return Cue.CONCLUDING
        if line.clause.lead:
            found = last_cue(line.clause.lead, *_GOVERNING)
            return found or (
                Cue.DEFINING if says(Cue.WHERE, line.clause.lead) and line.clause.lead != "and" else self._cue
            )
        if not line.is_first:
            return self._cue
        *earlier, words = line.before.split(FORMULA)
        found = last_cue(words, *_GOVERNING)
        if found is None and earlier and len(words.replace(",", " ").split()) < 2:
            return self._cue if says(Cue.WHERE, words) or self._cue is Cue.DEFINING else None
        return found

    def _is_qualifier(self, line: Line) -> bool:
        """In running text, just after "for" or "with"."""
        words = line.before.replace(",", " ").split()[-2:]
        return not line.is_display and bool(words) and any(pattern(Cue.QUALIFYING).fullmatch(word) for word in words)

    def _reach(self, line: Line) -> Reach:
        """A supposition that opens its sentence lasts for the paragraph, and any other for the sentence."""
        if self._cue is not Cue.SUPPOSING and not self._is_qualifier(line):
            return Reach.SECTION
        opening = " ".join(line.before.split()[:2])
        opens = says(Cue.SUPPOSING, opening) or says(Cue.QUALIFYING, opening)
        return Reach.PARAGRAPH if opens else Reach.SENTENCE

    def _standing(self, relation: Relation) -> Standing:
        line, sign = relation.line, relation.sign.text
        is_last = relation.at == len(line.signs) - 1
        if line.marked == "claim":
            return Standing(Role.CLAIM)
        if is_range(line.clause.tree):
            return Standing(Role.HYPOTHESIS, Reach.SENTENCE, is_imposed=True)
        is_stationary = is_last and is_zero(relation.right.tree) and has_derivative(line.sides[0].tree)
        is_stationary |= is_zero(line.sides[-1].tree) and all(_is_derivative(side.tree) for side in line.sides[:-1])
        if sign == known.SET_TO or (is_stationary and relation.is_equation):
            return Standing(Role.HYPOTHESIS, is_imposed=relation.at > 0 or sign == known.SET_TO)
        if relation.is_equation and (standing := self._as_definition(relation)):
            return standing
        if line.marked == "define" and relation.at == 0:
            return Standing(Role.DEFINITION, is_imposed=True)
        is_supposed = self._cue in (Cue.ASSUMING, Cue.SUPPOSING) or self._is_qualifier(line)
        is_bound = is_constant(relation.right.tree) or not relation.is_equation
        if is_supposed and (relation.at == 0 or is_bound) and (line.clause.lead or not line.is_display or is_bound):
            is_imposed = bool(line.clause.lead) or not line.is_display
            if is_bound or self._cue in (Cue.ASSUMING, Cue.SUPPOSING):
                return Standing(Role.HYPOTHESIS, self._reach(line), is_imposed)
        if relation.at > 0 or line.continues or line.formula.in_theorem:
            return Standing(Role.CLAIM)
        is_equated = says(Cue.EQUATING, line.before) or (not relation.is_equation and sign != r"\propto")
        return Standing(
            Role.CLAIM if self._cue is Cue.CONCLUDING and not is_equated else Role.UNCLEAR, self._reach(line)
        )

    def _head(self, side: Node, other: Node) -> tuple[Mention, str] | None:
        """The name that a side could define, and the moment of it that the side is, if any."""
        side, moment = unbraced(side), ""
        if side.kind is Syntax.BINDER and side.text in known.EXTREMA and self._is_objective(side, other):
            side = side.children[2]
        side = _under_logarithm(side) if self._is_probability(_under_logarithm(side)) else side
        if found := moment_of(side):
            moment, side = r"\Var" if found[0] == r"\Cov" else found[0], found[1]
        mention = self.names.mention(side)
        if mention is None or mention.stem in (*IDENTITIES, INDICATOR) or (mention.stem in NORMALS and mention.items):
            return None
        powers = [flatten(power) for power in mention.powers]
        is_transposed = len(powers) == 1 and is_transpose(mention.powers[0]) and other.has(Syntax.LIST, Syntax.MATRIX)
        if (powers and (moment or (powers != [("2",)] and not is_transposed))) or (
            mention.name.latex() == r"\pi" and is_numeric(other) and r"\approx" in flatten(other)
        ):
            return None
        if mention.items and mention.name.sup[-1:] == (("'",),) and self.definitions.by_stem.get(mention.stem):
            return None  # a derivative
        is_pattern = mention.is_probability or all(self.names.mention(item) for item in mention.items)
        return (mention, moment) if is_pattern else None

    def _is_probability(self, node: Node) -> bool:
        mention = self.names.mention(node)
        return mention is not None and mention.is_probability

    def _is_objective(self, binder: Node, other: Node) -> bool:
        r"""\max_w J(w) = f(w) says what J is, and not what its maximum is."""
        variables = {mention.stem for item in variables_of(binder, True)[:1] for mention in self.names.mentions(item)}
        is_free = not other.has(Syntax.BINDER) or other.kind is not Syntax.BINDER or other.text not in known.EXTREMA
        return is_free and any(mention.stem in variables for mention in self.names.mentions(other))

    def _as_definition(self, relation: Relation) -> Standing | None:
        line, sign, left, right = relation.line, relation.sign.text, relation.left.tree, relation.right.tree
        if not (left and right):
            return None
        is_marked = sign in known.DEFINING or line.marked == "define"
        heads = [(self._head(left, right), True), (self._head(right, left), False)]
        # In f_k(x) = P(x | y = k) the probability gets a name, by which Bayes' theorem can speak of it.
        is_alias = bool(heads[0][0]) and self._is_probability(right) and not self._is_probability(left)
        heads = heads[::-1] if sign == "=:" or (is_alias and len(line.signs) == 1) else heads
        candidates = [(found[0], found[1], is_left) for found, is_left in heads if found]
        for head, moment, is_left in candidates:
            body = right if is_left else left
            if not moment and self._mentions(body, head):
                if is_left and (is_marked or says(Cue.UPDATING, line.before)):
                    return Standing(Role.ASSIGNMENT, is_imposed=True)
                continue
            if (moment and (not is_left or relation.at > 0)) or (moment and not self._is_plain_moment(body)):
                continue
            earlier = self.definitions.above(head, relation, moment)
            has_formula = bool(
                moment and (self.definitions.above(head, relation) or head.stem.startswith((r"\bar", r"\hat")))
            )
            is_new = self.names.key(head).family not in self._used or bool(moment) or head.is_probability
            if not is_left and (
                moment_of(left) or (left.kind is Syntax.PRODUCT and left.children[0].text in ("E", r"\mathbb{E}"))
            ):
                is_new = False
            may_define = (is_left and (relation.at == 0 or is_new) and not line.continues) or is_new
            if not is_marked and self._are_siblings(head, body) and (head.items or line.is_display):
                continue
            if is_marked or (may_define and not has_formula and all(item.definition.is_value for item in earlier)):
                return self._define(relation, head, moment, is_left, self._first_role(relation, head, body, is_marked))
        if not candidates:
            return None
        head, moment, is_left = candidates[0]
        if relation.at == 0 and self._are_siblings(head, right):
            return Standing(Role.HYPOTHESIS, Reach.SECTION if line.is_display else self._reach(line))
        if is_left and relation.at == 0 and not moment and not line.continues and not self._mentions(right, head):
            if head.items and all(self._is_instance(match.binding) for match in self.definitions.above(head, relation)):
                return Standing(Role.CLAIM)
            return self._define(relation, head, "", True, self._second_role(relation, head))
        return None

    def _is_plain_moment(self, body: Node) -> bool:
        return not any(node.text in ("E", r"\mathbb{E}", r"\E") for node in body.walk())

    def _mentions(self, tree: Node, head: Mention) -> bool:
        own = head.name
        return any(
            item.name == own
            and bool(item.items) == bool(head.items)
            and (not head.items or item.arguments.key == head.arguments.key)
            for item in self.names.mentions(tree)
        )

    def _is_instance(self, binding: dict[str, Node]) -> bool:
        """Whether a function is taken at some other point than the one that it was defined with."""
        return any(
            name not in self.names.indices and (value.children or value.text != name) for name, value in binding.items()
        )

    def _are_siblings(self, head: Mention, body: Node) -> bool:
        other = self.names.mention(body)
        return other is not None and self.names.key(other).family == self.names.key(head).family

    def _first_role(self, relation: Relation, head: Mention, body: Node, is_marked: bool) -> Role:
        line = relation.line
        sibling = self.names.mention(body)
        is_sibling = self._are_siblings(head, body)
        if is_marked:
            return Role.DEFINITION
        if head.is_probability and sibling is None and events(head)[1] and body.has(Syntax.FRACTION):
            return Role.REDEFINITION  # it may be Bayes' theorem
        if is_sibling or (
            is_figures(body) and (self._cue in (Cue.SUPPOSING, Cue.ASSUMING) or self._is_qualifier(line))
        ):
            return Role.HYPOTHESIS
        if self._cue in (Cue.DEFINING, Cue.ASSUMING, Cue.SUPPOSING) or self._is_qualifier(line):
            return Role.DEFINITION
        rows = [row for row in self._rows[-_ROWS_BACK:] if row.line.section == line.section and row.line is not line]
        letter = head.name.letter
        is_unknown = any(
            item.name.letter == letter and item.name.sub == head.name.sub
            for row in rows
            if row.is_equation and (len(row.line.signs) == 1 or is_zero(row.right.tree))
            for item in (*self.names.mentions(row.left.tree), *self.names.mentions(row.right.tree))
        )
        return Role.SOLUTION if is_unknown and not head.items else Role.DEFINITION

    def _second_role(self, relation: Relation, head: Mention) -> Role:
        line, body = relation.line, relation.right.tree
        earlier = [item.definition for item in self.definitions.above(head, relation)]
        if self._cue in (Cue.SUPPOSING, Cue.ASSUMING) or (self._is_qualifier(line) and is_figures(body)):
            return Role.HYPOTHESIS if not line.is_display else Role.REDEFINITION
        if self._cue is Cue.DEFINING or says(Cue.VARYING, line.before):
            return Role.REDEFINITION
        is_same_section = any(item.source and item.source.line.section == line.section for item in earlier)
        return (
            Role.CLAIM
            if (is_same_section and line.is_display) or self._cue is Cue.CONCLUDING or line.formula.in_theorem
            else Role.REDEFINITION
        )

    def _define(self, relation: Relation, head: Mention, moment: str, is_left: bool, role: Role) -> Standing:
        line = relation.line
        sides = line.sides[relation.at + 1 :] if is_left else [relation.left]
        signs = line.signs[relation.at + 1 :]
        count = next((at for at, sign in enumerate(signs) if sign.text not in ("=", *known.DEFINING)), len(signs))
        bodies = [side.tree for side in sides[: count + 1]]
        is_value = is_figures(bodies[0])
        own = (relation.left if is_left else relation.right).tree
        if _under_logarithm(own) is not own:
            exponential = Node(Syntax.OPERATOR, r"\exp", upright=True)
            bodies = [Node(Syntax.APPLY, "", [exponential, Node(Syntax.GROUP, "(", [body])]) for body in bodies]
        is_variable = head.name.letter in self.definitions.variable_at and not head.items
        is_solution = (role is Role.SOLUTION and self._cue is not None) or (
            is_variable and self._cue is not Cue.DEFINING
        )
        is_solution |= says(Cue.SOLVING, line.before) and not head.items and self._cue is not Cue.DEFINING
        is_new = self.names.key(head).family not in self._used
        is_case = self._cue in (Cue.SUPPOSING, Cue.ASSUMING) and not (
            (is_new and line.is_display) or (is_new and self._cue is Cue.ASSUMING)
        )
        reach = self._reach(line) if role is Role.HYPOTHESIS or is_case or is_value else Reach.PAGE
        is_recent = line.position - self._used.get(self.names.key(head).family, line.position) <= _RECENT
        explains = self._cue is Cue.DEFINING and says(Cue.WHERE, line.clause.lead or line.before)
        self.definitions.add(
            Definition(head, bodies, relation, reach, moment, is_solution, is_value, is_recent, explains)
        )
        is_imposed = (role is Role.HYPOTHESIS and not line.is_display) or line.marked == "define"
        return Standing(role, reach, is_imposed, head)

    def _captions(self, line: Line) -> None:
        """A new name under a brace stands for what is over it."""
        for node in (node for tree in line.trees() for node in tree.walk() if node.kind is Syntax.BRACE):
            caption = parts(node.children[1], Syntax.CHAIN)
            head = self.names.mention(caption[-1]) if caption else None
            start = Relation(line, -1)
            if (
                head
                and not head.powers
                and not head.stem.startswith(r"\text")
                and not is_constant(caption[-1])
                and not self.definitions.above(head, start)
                and not self._mentions(node.children[0], head)
            ):
                self.definitions.add(Definition(head, [node.children[0]], start))

    def _laws(self, line: Line) -> None:
        r"""x \sim N(\mu, \Sigma) gives the moments of x."""
        if [sign.text for sign in line.signs[:1]] != [r"\sim"] or line.sides[0].tree.kind is Syntax.GIVEN:
            return
        law = self.names.mention(line.sides[1].tree)
        subjects = [self.names.mention(item) for item in parts(line.sides[0].tree, Syntax.LIST)]
        if law and law.stem in NORMALS and len(law.items) == 2:
            for subject in filter(None, subjects):
                subject = self.names.any_member(subject) if line.sides[0].tree.has(Syntax.DOTS) else subject
                for moment, value in zip((r"\E", r"\Var"), law.items, strict=True):
                    self.definitions.add(Definition(subject, [value], Relation(line, -1), moment=moment))
