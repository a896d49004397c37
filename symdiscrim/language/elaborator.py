"""Gives a tree its meaning in a scope: sums of products of factors become shape-checked terms."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from ..operators.pseudoinverse import PSEUDOINVERSE
from ..terms import ONE, Context, Op, ShapeError, Term, build
from . import arrays, calculus, functions, operators, references, series, spellings as known, statements
from .doubts import Doubt
from .errors import IllShaped, NotationError, TooLarge, Unsupported
from .factors import Factors
from .faults import fault_of
from .limits import MAX_NESTING, MAX_READING_STEPS
from .names import TRANSPOSES, flatten, is_name_node
from .scope import Scope
from .sizes import Sizes
from .tree import EMPTY, Node, Syntax, parts, scripts


@dataclass
class Progress:
    """What the elaborators of one formula share, when a definition is read anew inside it."""

    other: frozenset[Doubt] = frozenset()
    doubts: set[Doubt] = field(default_factory=set)
    sizes: Sizes = field(default_factory=Sizes)
    expanding: list[str] = field(default_factory=list)
    steps: int = 0
    depth: int = 0


class Elaborator:
    """Knows the names of a context. A page has a subclass, which also gives meaning to names that are undeclared.

    `trees` are all the parts of the formula, whose spans lie in `text`.
    """

    def __init__(self, text: str, trees: Sequence[Node], context: Context, progress: Progress | None = None) -> None:
        self.text, self.trees = text, trees
        self.scope = Scope(context)
        self.progress = progress or Progress()
        self.sizes = self.progress.sizes
        self.bound: list[str] = []  # the indices in scope
        self.upper_limits: dict[str, Term | None] = {}
        self.indexing = False  # inside a subscript, where a letter is an index
        self.loose: dict[Term, NotationError] = {}  # free indices used as values; each must index a family too

    def nested(self, text: str, tree: Node, context: Context) -> Elaborator:
        return Elaborator(text, [tree], context, self.progress)

    def takes_other(self, doubt: Doubt, likely: bool = False) -> bool:
        """Note that there are two readings here, and say which is wanted. `likely`: notes would mean the other."""
        self.progress.doubts.add(doubt)
        return doubt in self.progress.other

    def reference(self, run: Factors) -> Term:
        """The value of the name that comes next, with its scripts and arguments."""
        return references.reference(self, run)

    def binder(self, node: Node) -> Term:
        return calculus.integral(self, node) if node.text == r"\int" else series.over_range(self, node)

    def derivative(self, body: Node, variable: Node) -> Term:
        return calculus.differentiated(self, self.value(body), variable)

    def applied(self, name: str, head: Node, run: Factors) -> Term:
        """The operator `name`, written as `head`, on what comes next."""
        return functions.applied(self, name, head, run)

    def count(self, node: Node) -> Term:
        """A value that stands as a size."""
        return references.count(self, node)

    def strands(self, binder: Node, term: Node) -> bool:
        """Whether a term after a sum belongs inside it."""
        return series.uses_index(binder, term) and self.takes_other(Doubt.SUM_SCOPE)

    def is_scalar_letter(self, letter: str) -> bool:
        found = self.scope.plain(letter)
        value = found and found.value
        return letter in self.bound or bool(value and value.is_scalar)

    def value(self, node: Node) -> Term:
        try:
            if node.kind is Syntax.SUM:
                return self._sum(node)
            if node.kind is Syntax.SIGNED:
                return self._signed(node)
            return self.product(Factors(parts(node, Syntax.PRODUCT)))
        except ShapeError as error:
            raise IllShaped(str(error), node.span) from None

    def _sum(self, node: Node) -> Term:
        terms = series.with_stranded_terms(node.children, self.strands)
        values = [None if series.is_dots(term) else self.value(term) for term in terms]
        return build.add(*self.sizes.alike(series.fill_dots(values, Op.SUM, node.span)))

    def _signed(self, node: Node) -> Term:
        if node.text not in ("+", "-"):
            raise Unsupported(f"{node.text} is not part of the claim language", node.span)
        operand = self.value(node.children[0])
        return build.neg(operand) if node.text == "-" else operand

    def product(self, run: Factors) -> Term:
        first = run.next
        factors: list[Term | None] = [self.factor(run)]

        def so_far() -> Term:
            return self.sizes.product(series.fill_dots(factors, Op.PRODUCT, run.since(first)))

        is_dotted = False
        while run.next:
            join = run.take() if run.next.is_a(Syntax.MARK, *known.JOINS) else EMPTY
            if join.text == "/":
                factors = [
                    build.div(
                        so_far(),
                        self._denominator(run, is_coefficient=factors[-1] is not None and factors[-1].op is Op.NUMBER),
                    )
                ]
            elif join.text in operators.INFIXES:
                if not ((last := factors[-1]) and operators.binds_tightly(self, join, len(factors), run)):
                    return operators.joined(self, join, so_far(), self.product(run))
                factors[-1] = operators.joined(self, join, last, self.factor(run))
            elif join and join.text not in known.TIMES:
                raise Unsupported(f"{join.text} is not part of the claim language", join.span)
            elif run.next.kind is Syntax.DOTS:
                run.take()
                factors.append(None)
            else:
                factor = self.factor(run)
                is_dotted = join.text == r"\cdot" or (
                    is_dotted and not join and factors[-1] is not None and factors[-1].is_scalar
                )
                if is_dotted and ONE in factor.shape and not factor.is_scalar and None not in factors[-1:]:
                    # Between two columns or two rows, a dot can only be the inner product.
                    factors, factor = _as_inner_product(factors, so_far, factor)
                factors.append(factor)
        return so_far()

    def _denominator(self, run: Factors, is_coefficient: bool) -> Term:
        """One factor, or as many as make a scalar, as in a / b^T S b."""
        factors = [self.factor(run)]
        while run.at_factor and factors[0].shape[0] is ONE:
            is_scalar = factors[-1].shape[1] is ONE and self.sizes.product(factors).is_scalar
            if is_scalar and not (
                run.at_operand and self.takes_other(Doubt.SLASH, not is_coefficient and not run.bracket)
            ):
                break
            factors.append(self.factor(run))
        return self.sizes.product(factors)

    def factor(self, run: Factors) -> Term:
        node, progress = run.next, self.progress
        if not node:
            raise NotationError("the formula ends where a value is needed", (len(self.text), len(self.text)))
        progress.steps += 1
        progress.depth += 1
        try:
            if progress.depth > MAX_NESTING:
                raise TooLarge(f"the formula is nested more than {MAX_NESTING} deep", node.span)
            if progress.steps > MAX_READING_STEPS:
                raise TooLarge("the formula takes too many steps to read", node.span)
            term = self.reference(run) if is_name_node(node) else self.compound(run)
            call, run.call = run.call, EMPTY
            return self.scripted(term, call) if call else term
        except ShapeError as error:
            raise IllShaped(str(error), run.since(node)) from None
        finally:
            progress.depth -= 1

    def compound(self, run: Factors) -> Term:
        node = run.take()
        base = scripts(node)[0]
        if base.kind is Syntax.APPLY:
            return functions.application(self, node, run)
        if base.is_a(Syntax.NUMBER, "1") and (event := references.event_after(node, run)):
            return operators.indicator(self.value(event))
        if base.kind is Syntax.NUMBER and (base.bold or (base.text in ("0", "1") and scripts(node)[1])):
            return references.constant_array(self, node, run)
        if base.is_a(Syntax.GROUP, r"\|"):
            return arrays.norm(self, node)
        return self.scripted(self.primary(base), node)

    def primary(self, node: Node) -> Term:
        match node.kind:
            case Syntax.NUMBER:
                return build.number(int(node.text)) if node.text.isdigit() else build.decimal(node.text)
            case Syntax.GROUP:
                return arrays.group(self, node)
            case Syntax.MATRIX:
                return arrays.matrix(self, node)
            case Syntax.FRACTION:
                return functions.fraction(self, node)
            case Syntax.ROOT:
                return functions.root(self, node)
            case Syntax.BINDER:
                return self.binder(node)
            case Syntax.EVALUATED:
                return calculus.evaluated_at(self, node)
            case Syntax.BRACE:
                return self.value(node.children[0])
            case Syntax.CHAIN | Syntax.LOGIC:
                return statements.statement(self, node)
            case Syntax.SUM | Syntax.SIGNED | Syntax.PRODUCT | Syntax.SCRIPTED:
                return self.value(node)
        raise fault_of(node)

    def scripted(self, term: Term, node: Node) -> Term:
        """A term with the scripts of `node` applied to it."""
        _, sub, sups = scripts(node)
        if not sub:
            return self.with_powers(term, sups)
        return references.entry_with_powers(self, term, sub, sups)

    def with_powers(self, term: Term, sups: Sequence[Node]) -> Term:
        for at, script in enumerate(sups):
            is_repeated = at and term.op is Op.POWER and term.is_scalar
            term = self.raised(term, script)
            if is_repeated and term.op is Op.POWER:
                raise NotationError("a double exponent needs braces or brackets", script.span)
        return term

    def raised(self, base: Term, script: Node) -> Term:
        """A transpose, an inverse or a power."""
        texts = flatten(script)
        if len(texts) > 1 and set(texts) == {"'"}:
            raise Unsupported("a double prime is not part of the claim language", script.span)
        if texts == ("'",) and all(item.is_scalar for item in base.walk()):
            raise Unsupported(r"a prime on a scalar is a derivative; give its variable, as in \nabla_x", script.span)
        inverse = texts[:-1] == ("-",)
        if (inverse or len(texts) == 1) and self._is_transpose(base, script, texts[-1]):
            return build.transpose(build.inverse(self.sizes.square(base)) if inverse else base)
        if texts in (("+",), (r"\dagger",)) and not base.is_scalar:
            return PSEUDOINVERSE(self.sizes.current(base))
        if texts in (("*",), ("+",), ("-",), (r"\dagger",)):
            raise Unsupported(f"a raised {texts[0]} can only be part of a declared name", script.span)
        return build.power(self.sizes.square(base), as_numeral(self.value(script)))

    def _is_transpose(self, base: Term, script: Node, mark: str) -> bool:
        if mark not in ("T", "t"):
            return mark in TRANSPOSES
        if any(node.upright for node in script.walk()) or base.shape[0] is not base.shape[1]:
            return True
        if not self.is_scalar_letter(mark):
            return True
        usually = mark == "T" and not base.is_scalar
        return usually if base.is_scalar and mark == "t" else usually != self.takes_other(Doubt.LETTER_POWER)


def _as_inner_product(
    before: list[Term | None], product: Callable[[], Term], factor: Term
) -> tuple[list[Term | None], Term]:
    arrays = [item for item in before if item is not None and not item.is_scalar]
    if not arrays or _is_column(arrays[-1]) != _is_column(factor) or ONE not in arrays[-1].shape:
        return before, factor
    left = product()
    if _is_column(factor):
        return [build.transpose(left) if _is_column(left) else left], factor
    return [left], factor if left.is_scalar else build.transpose(factor)


def _is_column(term: Term) -> bool:
    return term.shape[0] is not ONE and term.shape[1] is ONE


def as_numeral(exponent: Term) -> Term:
    """An exponent such as -1 or 1/2 as one number."""
    if exponent.op not in (Op.NEG, Op.DIV):
        return exponent
    numerals = [as_numeral(arg) for arg in exponent.args]
    if any(part.op is not Op.NUMBER for part in numerals) or (exponent.op is Op.DIV and not numerals[1].data):
        return exponent
    return build.number(-numerals[0].data if exponent.op is Op.NEG else Fraction(numerals[0].data, numerals[1].data))
