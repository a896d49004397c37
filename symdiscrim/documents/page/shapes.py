"""Gives each name in each section a shape, as the cheapest solution of weighted constraints from all the formulas.

Signs and numerical factors are left out of the constraints, so that they cannot change a shape.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from enum import Enum
from itertools import groupby, pairwise

from pysat.examples.rc2 import RC2Stratified
from pysat.formula import WCNF

from ...language import spellings as known
from ...language.names import flatten, is_transpose
from ...language.parser import leibniz
from ...language.references import EXPECTATIONS, IDENTITIES, NORMALS
from ...language.tree import Node, Syntax, joined, parts, scripts
from .conventions import data
from .facts import SHAPES, Facts, Property, Strength
from .lines import Line
from .mentions import Key, Mention, Names
from .notation import INDICATOR, is_numeric

MAX_LINES = 50  # in one problem

STATED, SIDE, BOLD, LINK, CHANGE, PROSE = 48, 40, 32, 28, 24, 24
SMALL_MATRIX, TRANSPOSED_SCALAR, ROW, SCALAR_AFTER_ARRAY, MEMBER, HABIT, KIN, PLAINEST = 44, 22, 12, 8, 8, 4, 3, 1

TRUE, FALSE = 1, -1
Form = tuple[int, int]  # literals: whether it has several rows, and whether it has several columns


class Shape(Enum):
    SCALAR = (False, False)
    COLUMN = (True, False)
    ROW = (False, True)
    MATRIX = (True, True)


_SCALAR: Form = (FALSE, FALSE)
_OF_PROPERTY = dict(zip(SHAPES, (Shape.ROW, Shape.MATRIX, Shape.COLUMN, Shape.SCALAR), strict=True))
_ORDERS = ("<", ">", r"\le", r"\ge", r"\gtrless")


class Shapes:
    """`given` holds the shapes of declared names."""

    def __init__(self, lines: Sequence[Line], names: Names, facts: Facts, given: dict[Key, Shape]) -> None:
        self._found: dict[Key, list[tuple[int, Shape]]] = defaultdict(list)
        latest: dict[Key, Shape] = {}
        for window in _windows(lines):
            problem = _Problem(names, facts, latest, given)
            for line in window:
                problem.add(line)
            for (key, start), shape in problem.solve().items():
                self._found[key].append((start, shape))
                latest[key] = shape

    def of(self, key: Key, line: Line) -> Shape | None:
        """The shape in the stretch of the page that holds this line, or else in the nearest one that has the name."""
        found = self._found.get(key) or self._found.get(key.family)
        if not found:
            members = [other for other in self._found if other.family == key.family]
            return self.of(members[0], line) if members else None
        return next((shape for start, shape in reversed(found) if start <= line.position), found[0][1])

    def has(self, key: Key) -> bool:
        return key in self._found

    def keys(self) -> list[Key]:
        return list(self._found)


def _windows(lines: Sequence[Line]) -> Iterator[list[Line]]:
    window: list[Line] = []
    weight = 0
    for line in lines:
        opens_section = bool(window) and window[-1].section != line.section
        if weight >= (MAX_LINES // 2 if opens_section else MAX_LINES):
            yield window
            window, weight = [], 0
        window.append(line)
        weight += any(side.tree.kind not in (Syntax.LETTER, Syntax.SCRIPTED) for side in line.sides)
    yield window


class _Problem:
    def __init__(self, names: Names, facts: Facts, earlier: dict[Key, Shape], given: dict[Key, Shape]) -> None:
        self.names, self.facts, self.earlier, self.given = names, facts, earlier, given
        self.formula = WCNF()
        self.formula.append([TRUE])
        self.count = TRUE
        self.forms: dict[tuple[Key, int], Form] = {}  # by name, and the position at which its section starts
        self.section, self.start = -1, 0
        self.unless = FALSE  # the literal that says that the present side is given up
        self.costs: dict[tuple[int, ...], int] = defaultdict(int)
        self.together: set[tuple[Key, Key]] = set()
        self.line: Line

    def fresh(self) -> int:
        self.count += 1
        return self.count

    def any_form(self) -> Form:
        return self.fresh(), self.fresh()

    def require(self, *literals: int) -> None:
        if TRUE not in literals:
            self.formula.append([literal for literal in (*literals, self.unless) if literal != FALSE] or [FALSE])

    def prefer(self, weight: int, *literals: int) -> None:
        if TRUE not in literals and (kept := tuple(literal for literal in literals if literal != FALSE)):
            self.costs[kept] += weight

    def prefer_shape(self, weight: int, form: Form, shape: Shape) -> None:
        self.prefer_same(weight, form, (TRUE if shape.value[0] else FALSE, TRUE if shape.value[1] else FALSE))

    def prefer_same(self, weight: int, a: Form, b: Form) -> None:
        if a != b:
            outer, self.unless = self.unless, self.fresh()
            self.prefer(weight, -self.unless)
            self.same(a, b)
            self.unless = outer

    def equal(self, a: int, b: int, *unless: int) -> None:
        if a != b:
            self.require(-a, b, *unless)
            self.require(a, -b, *unless)

    def same(self, a: Form, b: Form, *unless: int) -> None:
        self.equal(a[0], b[0], *unless)
        self.equal(a[1], b[1], *unless)

    def is_array(self, form: Form) -> int:
        if TRUE in form or form == _SCALAR:
            return TRUE if TRUE in form else FALSE
        either = self.fresh()
        for clause in ([-either, *form], [either, -form[0]], [either, -form[1]]):
            self.formula.append(clause)
        return either

    def add(self, line: Line) -> None:
        self.line = line
        if line.section != self.section:
            self.section, self.start = line.section, line.position
        forms = [self.side(side.tree) for side in line.sides]
        for sign, (left, right) in zip(line.signs, pairwise(forms), strict=False):
            if sign.text in _ORDERS:
                for form in (left, right):
                    self.prefer_shape(MEMBER, form, Shape.SCALAR)
            elif sign.text in known.RELATIONS:
                self.prefer_same(LINK, left, right)
        for sign, (before, after) in zip(line.signs, pairwise(line.sides), strict=False):
            law = self.names.mention(after.tree) if sign.text == r"\sim" else None
            if law and law.stem in NORMALS and len(law.items) == 2:
                subject = parts(parts(before.tree, Syntax.GIVEN)[0], Syntax.LIST)[0] if before.tree else before.tree
                self.side(subject, law.items)
        keys = {self.names.key(item) for tree in line.trees() for item in self.names.mentions(tree)}
        self.together |= {(a, b) for a in keys for b in keys if a.name.stem == b.name.stem}

    def side(self, tree: Node, moments: Sequence[Node] = ()) -> Form:
        self.unless = self.fresh()
        self.prefer(SIDE, -self.unless)
        inner = self.normal([tree, *moments]) if moments else self.form(tree)
        form = self.any_form()
        self.same(form, inner)
        self.unless = FALSE
        return form

    def form(self, node: Node) -> Form:
        if mention := self.names.mention(node):
            return self.mentioned(mention)
        children = node.children
        match node.kind:
            case Syntax.NUMBER:
                return (
                    (TRUE, FALSE)
                    if node.bold and node.text == "1"
                    else self.any_form()
                    if node.text == "0"
                    else _SCALAR
                )
            case Syntax.SIGNED | Syntax.BRACE | Syntax.EVALUATED:
                return self.form(children[0])
            case Syntax.SUM:
                forms = [self.form(term) for term in children]
                for other in forms[1:]:
                    self.same(forms[0], other)
                return forms[0]
            case Syntax.PRODUCT:
                return self.product(children)
            case Syntax.SCRIPTED:
                return self.scripted(node)
            case Syntax.GROUP:
                return self.group(node)
            case Syntax.FRACTION:
                return self.fraction(node)
            case Syntax.ROOT:
                return self.square(self.form(children[0]))
            case Syntax.APPLY:
                return self.applied(*children)
            case Syntax.BINDER:
                return self.binder(node)
            case Syntax.MATRIX:
                return self.matrix(node)
        return self.any_form()

    def scalar(self, node: Node) -> Form:
        if not is_numeric(node):
            self.same(self.form(node), _SCALAR)
        return _SCALAR

    def square(self, form: Form) -> Form:
        self.equal(*form)
        return form

    def mentioned(self, mention: Mention) -> Form:
        stem, items = mention.stem, mention.items
        if stem == "e" and mention.powers and not scripts(mention.core)[1] and not is_transpose(mention.powers[0]):
            return self.scalar(mention.powers[0])
        if stem in NORMALS and len(items) == 3:
            self.normal(items)
        if mention.is_probability or stem == INDICATOR or (stem in NORMALS and len(items) == 3):
            return _SCALAR
        if stem in IDENTITIES and not items:
            return self.raised((TRUE, TRUE), mention.powers)
        if stem in self.names.indices and not mention.core.children:
            return _SCALAR
        for item in items:
            self.form(item)
        return self.raised(self.variable(self.names.key(mention)), mention.powers)

    def normal(self, items: Sequence[Node]) -> Form:
        point, mean, covariance = map(self.form, items)
        self.same(point, mean)
        self.same(point, (covariance[0], FALSE))
        self.square(covariance)
        return point

    def variable(self, key: Key) -> Form:
        if (key, self.start) not in self.forms:
            self.forms[key, self.start] = self.any_form()
        return self.forms[key, self.start]

    def raised(self, form: Form, sups: Sequence[Node]) -> Form:
        for script in sups:
            if flatten(script)[-1:] in (("T",), (r"\top",), ("'",), ("t",)):
                self.prefer(TRANSPOSED_SCALAR if script.text in ("T", r"\top") else ROW, *form)
                form = (form[1], form[0]) if is_transpose(script) else self.square(form)
            elif flatten(script) == ("-", "1"):
                self.prefer(PLAINEST * 2, form[0])
                self.square(form)
            elif script.kind is not Syntax.MARK:
                self.scalar(script)
                self.square(form)
            else:
                form = self.any_form()
        return form

    def scripted(self, node: Node) -> Form:
        base, sub, sups = scripts(node)
        form = self.form(base)
        if base.kind is Syntax.NUMBER and sub:
            form = (TRUE, FALSE) if base.text == "1" else self.any_form()
        elif sub and not base.is_a(Syntax.GROUP, r"\|"):
            return self.any_form()
        return self.raised(form, sups)

    def group(self, node: Node) -> Form:
        content = node.children[0]
        if node.text == r"\langle" and len(content.children) == 2:
            self.same(self.form(content.children[0]), self.form(content.children[1]))
            return _SCALAR
        if content.kind is Syntax.LIST:
            forms = [self.form(item) for item in content.children if item.kind is not Syntax.DOTS]
            return (FALSE if is_numeric(content.children[0]) else self.fresh(), TRUE) if forms else self.any_form()
        form = self.form(content)
        if node.text == "|":
            self.prefer_same(PROSE, (form[0], FALSE), (form[1], FALSE))
        elif node.text == r"\|":
            self.prefer(ROW, *form)
        return _SCALAR if node.text in ("|", r"\|") else form

    def matrix(self, node: Node) -> Form:
        rows = [
            [self.form(cell) if not is_numeric(cell) else _SCALAR for cell in row.children] for row in node.children
        ]
        if node.text == "vmatrix" or not rows:
            return _SCALAR
        return TRUE if len(rows) > 1 else rows[0][0][0], TRUE if len(rows[0]) > 1 else rows[0][0][1]

    def fraction(self, node: Node) -> Form:
        if derivative := leibniz(node):
            return self.derivative(derivative[1], derivative[2])
        self.scalar(node.children[1])
        return self.form(node.children[0])

    def derivative(self, body: Node, variables: Sequence[Node]) -> Form:
        value, by, result = self.form(body), [self.form(item) for item in variables], self.any_form()
        if len(by) == 1:
            is_gradient = self.is_array(by[0])
            self.same(result, value, is_gradient)
            outer, self.unless = self.unless, self.fresh()
            self.prefer(MEMBER, -self.unless)
            self.same(value, _SCALAR, -is_gradient)
            self.same(result, by[0], -is_gradient)
            self.unless = outer
        return result

    def applied(self, head: Node, argument: Node) -> Form:
        operator, by, sups = scripts(head)
        if derivative := leibniz(operator):
            return self.derivative(argument, derivative[2])
        if operator.text in known.DERIVATIVES:
            return self.derivative(argument, [by] if by and not sups else [])
        return self.operator(operator.text, argument)

    def operator(self, name: str, argument: Node) -> Form:
        content = argument.children[0] if argument.is_a(Syntax.GROUP, "(", "[", r"\{", "{") else argument
        content = parts(content, Syntax.GIVEN)[0] if content else content
        if name in (r"\log", r"\exp"):
            return self.scalar(content)
        forms = [self.form(item) for item in parts(content, Syntax.LIST)]
        if not forms or name not in known.FUNCTIONS:
            return (self.fresh(), self.fresh()) if name == r"\diag" else _SCALAR
        if name in (r"\tr", r"\det", r"\logdet"):
            self.prefer(MEMBER, self.square(forms[0])[0])
            return _SCALAR
        if name == r"\E":
            return forms[0]
        for form in forms:
            self.prefer(PROSE, -form[1])
        return forms[0][0], forms[-1][0]

    def binder(self, node: Node) -> Form:
        low, high, body = node.children
        if high:
            self.scalar(high)
        if node.text in known.EXTREMA:
            self.scalar(body)
            is_point = node.text.startswith(r"\arg")
            return (self.form(low) if self.names.mention(low) else self.any_form()) if is_point else _SCALAR
        return self.form(body) if node.text in (r"\sum", r"\prod") else self.any_form()

    def product(self, factors: Sequence[Node]) -> Form:
        """From the left, with scalars transparent."""
        so_far, join = _SCALAR, ""
        for at, factor in enumerate(factors):
            if factor.text in EXPECTATIONS and at + 1 < len(factors):
                following = scripts(factors[at + 1])[0]
                if following.kind is Syntax.GROUP:
                    continue
            if factor.kind is Syntax.MARK and factor.text in known.JOINS:
                join = factor.text
                if join not in (*known.TIMES, "/"):
                    self.form(joined(Syntax.PRODUCT, factors[at + 1 :]))
                    return self.any_form()
                if join == "/" and not any(map(is_numeric, factors[at + 1 : at + 2])):
                    return self.times(so_far, self.quotient(factors[at + 1 :]), "")
            elif not is_numeric(factor) or scripts(factor)[0].bold:
                so_far, join = self.times(so_far, self.form(factor), join), ""
        return so_far

    def quotient(self, factors: Sequence[Node]) -> Form:
        """What follows a slash: a scalar, perhaps of several factors, and then anything."""
        if len(factors) == 1 or any(map(is_transpose, scripts(factors[0])[2])):
            return self.scalar(joined(Syntax.PRODUCT, factors))
        self.scalar(factors[0])
        return self.product(factors[1:])

    def times(self, a: Form, b: Form, join: str) -> Form:
        if _SCALAR in (a, b):
            return b if a == _SCALAR else a
        left, right, result = self.is_array(a), self.is_array(b), self.any_form()
        self.prefer(SCALAR_AFTER_ARRAY, -left, right)
        self.same(result, b, left)
        self.same(result, a, right)
        dotted = FALSE
        if join == r"\cdot":
            dotted = self.fresh()
            for literal in (a[0], -a[1], b[0], -b[1], -result[0], -result[1]):
                self.require(-dotted, literal)
        self.equal(a[1], b[0], -left, -right, dotted)
        self.same(result, (a[0], b[1]), -left, -right, dotted)
        return result

    def _evidence(self) -> None:
        by_key: dict[Key, list[tuple[int, Form]]] = defaultdict(list)
        for (key, start), form in self.forms.items():
            by_key[key].append((start, form))
        for key, stretches in by_key.items():
            forms = [form for _, form in stretches]
            for a, b in pairwise(forms):
                self.prefer_same(CHANGE, a, b)
            if key in self.earlier:
                self.prefer_shape(CHANGE, forms[0], self.earlier[key])
            self._stated(key, stretches)
            self._habits(key, forms)
        for _, group in groupby(sorted(by_key, key=_letter), _letter):
            keys = list(group)
            for at, key in enumerate(keys):
                for other in keys[at + 1 : at + 8]:
                    if weight := self._kinship(key, other):
                        self.prefer_same(weight, by_key[key][0][1], by_key[other][0][1])

    def _stated(self, key: Key, stretches: list[tuple[int, Form]]) -> None:
        if key in self.given:
            for _, form in stretches:
                self.prefer_shape(4 * STATED, form, self.given[key])
        facts = self.facts.by_key.get(key) or self.facts.by_key.get(key.family) or []
        seen = set()
        for fact in facts:
            at = max([at for at, (start, _) in enumerate(stretches) if start <= fact.line.position], default=0)
            is_near = stretches[0][0] <= fact.line.position <= self.line.position
            if fact.property not in SHAPES or not (is_near or key not in self.earlier) or (at, *fact[::2]) in seen:
                continue
            seen.add((at, *fact[::2]))
            form, weight = stretches[at][1], STATED if fact.strength is Strength.FORMULA else PROSE
            if fact.property is Property.VECTOR:
                # A vector may be a row, at the usual cost of one.
                self.prefer_same(weight, (form[0], FALSE), (-form[1], FALSE))
            else:
                self.prefer_shape(weight if is_near else HABIT, form, _OF_PROPERTY[fact.property])

    def _habits(self, key: Key, forms: list[Form]) -> None:
        letter = key.name.letter
        for form in forms:
            self.prefer(ROW, form[0], -form[1])
            self.prefer(PLAINEST, -form[0])
            self.prefer(PLAINEST, -form[1])
            if key.name.bold:
                self.prefer(BOLD, *form)
            if letter.lstrip("\\")[0].islower() or key.is_call:
                self.prefer(SMALL_MATRIX if not key.is_call else MEMBER, -form[0], -form[1])
        for habit in data("conventions")["shapes"]:
            if letter in habit["letters"].split() and not key.is_call:
                self.prefer_shape(HABIT * habit["weight"], forms[0], Shape[habit["shape"].upper()])

    def _kinship(self, a: Key, b: Key) -> int:
        """How strongly two names with one letter tend to have one shape."""
        if a.is_call != b.is_call:
            return CHANGE if a.name == b.name and a.name.letter not in "pP" else 0
        if a.name.bold != b.name.bold:
            return KIN if a.name._replace(bold=b.name.bold) == b.name and (a, b) not in self.together else 0
        if a.family.name[1:] == b.family.name[1:] and (a.name.stem == b.name.stem or a.name[1:] == b.name[1:]):
            return MEMBER if ("0",) in (a.name.sub, b.name.sub) or a.name.stem != b.name.stem else 2 * MEMBER
        return KIN

    def solve(self) -> dict[tuple[Key, int], Shape]:
        if not self.forms:
            return {}
        self._evidence()
        for literals, weight in self.costs.items():
            self.formula.append(list(literals), weight=weight)
        with RC2Stratified(self.formula, minz=True) as solver:
            true = set(solver.compute())
        return {place: Shape((tall in true, wide in true)) for place, (tall, wide) in self.forms.items()}


def _letter(key: Key) -> str:
    return key.name.letter
