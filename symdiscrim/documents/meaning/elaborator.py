"""Elaborates a formula of a page. A name that is not declared becomes its definition, or a symbol of its own."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from ...language import Doubt, NotationError, TooLarge, Unsupported, references
from ...language.calculus import differentiated
from ...language.elaborator import Elaborator, Progress
from ...language.factors import Factors
from ...language.names import flatten, index_name, is_transpose
from ...language.series import signs_of
from ...language.tree import Node, Syntax, scripted, scripts
from ...terms import ONE, ZERO, Context, Op, Term, build, symbols
from ..page.conventions import letters
from ..page.definitions import Binding, Definition, Match
from ..page.lines import Relation
from ..page.mentions import Mention, bound_by, substituted
from ..page.notation import INDICATOR, call, is_call
from ..page.page import Page
from ..page.shapes import Shape
from . import arrays, moments, probabilities, sums
from .kinds import COUNT, Nature, nature_of
from .plans import MAX_DEPTH, Choice, Findings, Plan
from .spelling import Pattern, Spelling, spelling_of
from .symbols import Symbol, Symbols


class PageElaborator(Elaborator):
    def __init__(self, page: Page, at: Relation, context: Context, plan: Plan, findings: Findings) -> None:
        super().__init__(at.line.formula.content.text, list(at.line.trees()), context, Progress(plan.other))
        self.page, self.at, self.plan, self.findings = page, at, plan, findings
        self.classes = page.classes
        self.symbols = Symbols(self.sizes, context)
        self.ranges: dict[str, tuple[Term, Term]] = {}  # of the indices in scope
        self.arguments: Binding = {}  # of the calls and sums that the present definition is used in
        self.varying: frozenset[str] = frozenset()  # stems on which a name must show its dependence
        self.in_moment = False
        self.is_counting = False
        self.unfolding: list[Definition] = []
        self.excluded: set[Definition] = set()
        # What the result rests on, and what a fuller plan could add.
        self.used: dict[Definition, None] = {}
        self.could_unfold = False
        self.written_out: set[Pattern] = set()
        self.left_folded: set[Pattern] = set()
        self.transposes_scalar = False  # so its shapes were found only by giving up on them
        self.has_choice = self.has_classes = self.has_values = self.is_partial = False
        self.conventions: dict[str, None] = {}
        self._unfolded: dict[object, Term] = {}
        self.remembered: dict[object, Term] | None = None  # once the names are settled, for reading edits quickly

    def takes_other(self, doubt: Doubt, likely: bool = False) -> bool:
        self.progress.doubts.add(doubt)
        return likely != (doubt in self.progress.other)

    def strands(self, binder: Node, term: Node) -> bool:
        return False  # the page's trees have their sums at full reach already

    def is_scalar_letter(self, letter: str) -> bool:
        return letter in self.bound or super().is_scalar_letter(letter)

    @contextmanager
    def within(self, **changes: object) -> Iterator[None]:
        before = {name: getattr(self, name) for name in changes}
        vars(self).update(changes)
        try:
            yield
        finally:
            vars(self).update(before)

    def value(self, node: Node) -> Term:
        if self.remembered is None or self.unfolding or not node.children:
            return super().value(node)
        key = (node.key, *self.ranges.items(), self.varying, self.in_moment, self.is_counting, len(self.arguments))
        if key not in self.remembered:
            unknown = self.sizes.count
            term = super().value(node)
            if self.sizes.count != unknown:
                return term
            self.remembered[key] = term
        return self.remembered[key]

    def raised(self, base: Term, script: Node) -> Term:
        is_plain_scalar = all(item.is_scalar for item in base.walk()) and base.has(Op.SYMBOL)
        if is_plain_scalar and script.text in ("T", r"\top") and not self.unfolding and not self.is_scalar_letter("T"):
            self.transposes_scalar = True
        return super().raised(base, script)

    def binder(self, node: Node) -> Term:
        return sums.over_range(self, node)

    def applied(self, name: str, head: Node, run: Factors) -> Term:
        if name in moments.MOMENTS:
            return moments.moment(self, name, head, run)
        return super().applied(name, head, run)

    def count(self, node: Node) -> Term:
        with self.within(is_counting=True):
            return self.value(node)

    def variable(self, node: Node) -> frozenset[str]:
        """Keep the names in this tree as symbols, whatever values the page gives them. Gives their stems."""
        mentions = list(self.page.names.mentions(node))
        self.findings.variables.update(self.spelling(mention).pattern for mention in mentions)
        return frozenset(mention.stem for mention in mentions)

    def derivative(self, body: Node, variable: Node) -> Term:
        stems = self.variable(variable)
        with self.within(varying=self.varying | stems):
            term = self.value(body)
        names = {item.data for item in symbols(self.value(variable))} & {
            *self.symbols.by_name,
            *self.scope.context.declarations,
        }
        inside = [self.symbols.by_name[item.data] for item in symbols(term) if item.data in self.symbols.by_name]
        for symbol in inside:
            if symbol.is_opaque and symbol.mention and self._may_depend(symbol.mention, stems):
                raise Unsupported(f"the page has no formula for {symbol.term!r} that can be differentiated", body.span)
        if names.isdisjoint(item.data for item in symbols(term)):
            raise Unsupported("the page does not say how this depends on the variable", body.span)
        return differentiated(self, term, variable)

    def _may_depend(self, mention: Mention, stems: frozenset[str]) -> bool:
        if mention.is_probability or not mention.arguments:
            return mention.stem not in stems
        return any(item.stem in stems for item in self.page.names.mentions(mention.arguments))

    def primary(self, node: Node) -> Term:
        if node.kind is not Syntax.EVALUATED or signs_of(node.children[1]) != ["="]:
            return super().primary(node)
        with self.within(varying=self.varying | self.variable(node.children[1].children[0])):
            return super().primary(node)

    def compound(self, run: Factors) -> Term:
        node = run.next
        base, sub, sups = scripts(node)
        if base.kind is Syntax.APPLY and base.children[0].is_a(Syntax.OPERATOR, r"\nabla"):
            function = self.page.names.mention(base.children[1])
            if function and len(function.items) == 1:
                return self.derivative(run.take().children[1], function.items[0])
        if not is_call(base):
            return super().compound(run)
        head, group = base.children
        run.take()
        run.put_back([head, scripted(group, sub, sups, node.span)])
        if references.find(self, head, "(") or (
            scripts(head)[0].text in references.NORMALS and len(Mention(head, group).items) == 3
        ):
            return references.reference(self, run)
        run.position += 2
        mention = self.page.names.mention(base)
        assert mention
        if mention.stem == INDICATOR:
            raise Unsupported("an indicator is understood only as a factor under a sum over cases", base.span)
        if mention.stem in references.NORMALS and len(mention.items) == 2:
            raise Unsupported("a distribution is not a value", base.span)
        name, own, raised = scripts(head)
        if (
            raised[-1:]
            and raised[-1].text == "'"
            and len(mention.items) == 1
            and mention.stem in self.page.definitions.by_stem
        ) and not self.page.definitions.in_force(mention, self.at):
            return self.scripted(self.derivative(call(scripted(name, own, raised[:-1]), group), mention.items[0]), node)
        if "'" in flatten(mention.core)[1:] or ("-", "1") in map(flatten, mention.powers):
            self.is_partial = True
        return self.scripted(self.named(mention), node)

    def reference(self, run: Factors) -> Term:
        node = run.take()
        mention = self.page.names.mention(node)
        assert mention
        found = references.as_index(self, node)
        found = found or (references.as_declared(self, node, run) if self.scope.by_stem else None)
        if found is None and not self._is_own_name(mention, run):
            found = references.as_built_in(self, node, run)
        if found:
            return references.with_rest(self, found, node)
        if not mention.powers and (name := index_name(node)) in self.findings.free_indices and name:
            return build.index(name)
        if mention.stem.startswith(r"\text{") and mention.stem[len(r"\text{") : -1] in letters("constants"):
            raise Unsupported("a constant that is not named cannot be read here", node.span)
        return self.named(mention)

    def _is_own_name(self, mention: Mention, run: Factors) -> bool:
        """Whether a letter such as e or I is not the usual constant here."""
        if mention.stem in self.page.notation.own_letters:
            return True
        if mention.stem == "e":
            return bool(scripts(mention.core)[1]) or self.page.shape(mention, self.at.line) is not Shape.SCALAR
        if mention.stem == r"\pi":
            return bool(self.page.definitions.in_force(mention, self.at)) and not self.page.has_circle_constant
        return mention.stem in references.NORMALS and run.bracket != "("

    def spelling(self, mention: Mention) -> Spelling:
        key = (mention.core.key, mention.arguments.key, *self.bound)
        if key not in self.findings.spellings:
            indices = {*self.page.names.indices, *[name.rstrip("'") for name in self.bound]}
            self.findings.spellings[key] = spelling_of(mention, indices)
        return self.findings.spellings[key]

    def named(self, mention: Mention) -> Term:
        """The value of a name or call, with its powers."""
        content = mention.arguments.children[0] if mention.is_probability and mention.arguments else None
        if content is not None and content.kind is Syntax.GIVEN and not content.children[0]:
            raise Unsupported("there is nothing before the bar of this probability", mention.core.span)
        spelling = self.spelling(mention)
        if self.is_counting:
            self.findings.counts.add(spelling.pattern)
        found = self._defined(mention, spelling) if spelling.pattern not in self.findings.variables else None
        if found is not None:
            return found
        term = probabilities.by_bayes(self, mention) if mention.is_probability else None
        term = term or sums.total_count(self, mention) or arrays.part_of_array(self, mention)
        return self.with_powers(term or self.symbol(mention, spelling), mention.powers)

    def indices(self, spelling: Spelling) -> tuple[str, list[Term]]:
        """The name with a slot for each index that is summed over anywhere in the formula, and what is in them."""
        varying = self.findings.families[spelling.pattern]
        varying.update(at for at, text in enumerate(spelling.indices) if text in self.bound)
        places = sorted(varying)
        texts = [spelling.indices[at] for at in places]
        if "0" in texts and not any(low.data == 0 for low, _ in self.ranges.values()):
            places, texts = (
                [at for at in places if spelling.indices[at] != "0"],
                [text for text in texts if text != "0"],
            )
        return spelling.text(places), [self.index(text) for text in texts]

    def index(self, text: str) -> Term:
        if text.isdigit():
            return build.number(int(text))
        if text.isupper():
            return self.count(Node(Syntax.LETTER, text))
        if text not in self.bound:
            self.findings.free_indices.add(text)
        return build.index(text)

    def symbol(self, mention: Mention, spelling: Spelling) -> Term:
        name, indices = self.indices(spelling)
        if name in self.scope.context.declarations:
            raise Unsupported(f"{name} is declared otherwise", mention.core.span)
        symbol = self.symbols.by_name.get(name)
        if symbol is None:
            nature = COUNT if spelling.pattern in self.findings.counts else nature_of(self.page, mention, self.at)
            nature = Nature.of(ONE) if self.plan.as_scalars and nature.shape is not Shape.SCALAR else nature
            symbol = self.symbols.add(name, mention, spelling, nature)
            symbol.is_opaque = bool(mention.arguments)
            if not symbol.term.is_scalar and not mention.core.children and not mention.arguments:
                self.findings.arrays.add((mention.stem, mention.core.bold))
        self.note_ranges(symbol, indices)
        moments.consider(self, symbol, mention, indices)
        return symbol.at(indices)

    def note_ranges(self, symbol: Symbol, indices: Sequence[Term]) -> None:
        for at, index in enumerate(indices):
            if index.op is Op.INDEX and index.data in self.bound and index.data in self.ranges:
                low, high = (symbol.own(end, indices) for end in self.ranges[index.data])
                symbol.ranges.setdefault(at, []).append((low, high))

    def _defined(self, mention: Mention, spelling: Spelling) -> Term | None:
        """The name written out by the first of its formulas that can be read, if the plan goes so deep."""
        matches = self._matches(mention)
        if not matches:
            return None
        first = matches[0].definition
        is_needed = any(self._is_needed(match.definition) for match in matches[:1])
        if self.varying and not is_needed and first.is_fixed:
            return None
        is_elsewhere = spelling.pattern in self.findings.written_out
        if len(self.unfolding) >= (MAX_DEPTH if is_needed or is_elsewhere else self.plan.depth):
            self.could_unfold = True
            self.left_folded.add(spelling.pattern)
            self.findings.written_out |= self.written_out & self.left_folded
            return None
        self.written_out.add(spelling.pattern)
        self.findings.written_out |= self.written_out & self.left_folded
        self.has_choice |= len(matches) > 1 or len(first.bodies) > 1
        options = [(match, body) for match in matches for body in self._bodies(match.definition)]
        for match, body in options:
            term = self._written_out(mention, spelling, match, body)
            is_last = (match, body) == options[-1]
            if term is not None and (is_last or not is_needed or not self._hides(term)):
                self.used[match.definition] = None
                return self._as_used(mention, spelling, match.definition, term)
        self.is_partial = True
        term = self.symbol(mention, spelling)
        self.symbols.by_name[term.data].is_opaque = True
        return self.with_powers(term, mention.powers)

    def _hides(self, term: Term) -> bool:
        known = self.symbols.by_name
        found = [known[item.data] for item in symbols(term) if item.data in known]
        return any(item.is_opaque and item.mention and self._may_depend(item.mention, self.varying) for item in found)

    def _matches(self, mention: Mention) -> list[Match]:
        matches = []
        for match in self.page.definitions.in_force(mention, self.at):
            definition = match.definition
            if definition in self.excluded or any(self._same_head(definition, other) for other in self.unfolding):
                continue
            if definition.is_value and not self.plan.with_values and not self._sets_count(mention, definition):
                self.has_values = True
                continue
            source = definition.source
            if source is None or self.page.shape(mention, source.line) is self.page.shape(mention, self.at.line):
                matches.append(match)
        return matches[::-1] if self.plan.choice is Choice.EARLIEST else matches

    def _sets_count(self, mention: Mention, definition: Definition) -> bool:
        return self.plan.by_class and mention.stem in letters("class_counts") and definition.bodies[0].text == "2"

    def _same_head(self, a: Definition, b: Definition) -> bool:
        return a is b or (a.head.name == b.head.name and a.head.arguments.key == b.head.arguments.key)

    def _is_needed(self, definition: Definition) -> bool:
        """Whether leaving a name as a symbol would hide that it varies."""
        if definition.is_fixed and not self.in_moment:
            return False
        stems = self.varying | frozenset(self.arguments)
        if self.in_moment and moments.depends_on_chance(self, definition):
            return True
        return bool(stems) and self.page.definitions.depends_on(definition, stems, self.at)

    def _bodies(self, definition: Definition) -> Sequence[Node]:
        if definition.source and definition.source.line is self.at.line:
            return definition.bodies[:1]
        return definition.bodies[::-1] if self.plan.choice is Choice.LAST_SIDE else definition.bodies

    def _written_out(self, mention: Mention, spelling: Spelling, match: Match, body: Node) -> Term | None:
        definition, binding = match
        changed = {old: new for old, new in binding.items() if flatten(new) != (old,)}
        values = {old: new for old, new in changed.items() if old not in self.page.names.indices}
        for stem in (*values, *[scripts(item)[0].text for item in mention.items[len(definition.head.items) :]]):
            if not self.page.definitions.depends_on(definition, frozenset([stem]), self.at) and (
                stem in values or not definition.head.items
            ):
                return None  # it depends on its argument in some way that the page does not show
        arguments = {old: new for old, new in self.arguments.items() if old not in binding} | values
        key = (
            id(body),
            spelling.marks,
            tuple(self.bound),
            self.varying,
            self.in_moment,
            *[item.key for item in arguments.values()],
        )
        if key in self._unfolded:
            return self._unfolded[key]
        taken = {text for node in (*binding.values(), *arguments.values()) for text in flatten(node)}
        tree = substituted(_with_fresh_indices(body, taken), {**arguments, **changed})
        sizes = dict(self.sizes.values)
        try:
            with self.within(unfolding=[*self.unfolding, definition], arguments=arguments, is_counting=False):
                term = self.value(tree)
        except TooLarge:
            raise
        except NotationError:
            self.sizes.values = sizes
            self._unfolded = {}
            return None
        is_scalar = self.plan.as_scalars or self.page.shape(mention, self.at.line) is Shape.SCALAR
        if term is not ZERO and term.is_scalar != is_scalar and not definition.is_value:
            return None
        if term.is_statement or not term.free_indices <= {
            build.index(name) for name in (*self.bound, *self.findings.free_indices)
        }:
            return None
        self._unfolded[key] = term
        return term

    def _as_used(self, mention: Mention, spelling: Spelling, definition: Definition, body: Term) -> Term:
        own = definition.head.powers
        if own and is_transpose(own[0]):
            body, own = build.transpose(body), ()
        if spelling.pattern in self.findings.counts and not own:
            count = self.symbol(mention, spelling)
            if body.op is Op.NUMBER:
                return self.with_powers(body, mention.powers)
            if body.is_scalar and not count.free_indices and not self.plan.by_class:
                self.symbols.assumptions.append(build.relation(Op.EQ, count, body))
            if not (self.plan.by_class and not self.is_counting):
                return self.with_powers(count, mention.powers)
        places = [at for at, text in enumerate(spelling.indices) if text in self.bound]
        label = spelling.text(places) + "^2" * bool(own)
        term = build.named(label, body, [build.index(spelling.indices[at]) for at in places])
        return self.with_powers(term, mention.powers[len(own) :])


def _with_fresh_indices(node: Node, taken: set[str]) -> Node:
    """The tree with a prime on each summation index that is among `taken`."""
    if not node.children or not taken:
        return node
    children = [_with_fresh_indices(child, taken) for child in node.children]
    if node.kind is Syntax.BINDER:
        fresh = {
            name: sums.fresh_index(name, 2)
            for name in bound_by(node)
            if name in taken and name not in letters("observations")
        }
        children = [substituted(child, fresh) for child in children]
    return node.with_children(children)
