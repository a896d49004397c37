"""Reading let, define and assume lines."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache

from ..operators.unknown_function import COEFFICIENTS
from ..terms import ONE, SCALAR, Context, Declaration, Definition, Kind, Op, Range, Shape, Term, build, symbols, unfold
from . import clauses, references
from .elaborator import Elaborator
from .errors import IllShaped, NotationError, Span, UndeclaredName
from .factors import arguments_in
from .faults import require_well_formed
from .layout import parse, parse_list
from .limits import check_growth, check_length, check_size
from .names import Name, in_scripts, index_name, is_plain, name_of, read_name, split_name
from .reading import UnknownSize, read_whole, reading_of
from .replacing import SelfReference, declaration_of, parts_of, with_declaration, with_definition
from .scope import SLOT, is_count, without
from .statements import all_of
from .tree import Node, Syntax, parts, scripts

_SIZE_COUNTS = {Kind.REAL: 0, Kind.POSITIVE: 0, Kind.COUNT: 0, Kind.FUNCTION: 0}
_SIZE_COUNTS |= {Kind.MATRIX: 2, Kind.RANDOM: 2, Kind.NORMAL: 2}
_KEYWORD = re.compile(r"\s*(let|define|assume)(?![A-Za-z])", re.IGNORECASE)
_COMMENT = re.compile(r"^\s*+[%#].*|(?<=\s)%\s*+\S.*")
_BETWEEN_LINES = re.compile(r"(?<!\\);\s*(?=(?:let|define|assume)\s)")
_FOR = re.compile(r",?(?<=[\s),])for\s+(?:all\s+)?(?=[^{}]*\.\.)")
_RANGE = re.compile(
    r"\s*+(?P<index>[^\s,=]+(?:, ?[^\s,=]+){0,5}?)\s*(?:\sin\s|\\in\b|∈|=)"
    r"(?P<low>[^.]++)\.\.\.?(?P<high>(?:[^,{}]|\{[^{}]*+\})++)(?:,|$)"
)
_KIND = re.compile(r"\s*(?P<kind>[A-Za-z]+)\s*+(?:\((?P<arguments>.*)\))?[\s.,;]*", re.DOTALL)


def read_context(lines: Iterable[str], base: Context | None = None, origin: str = "") -> Context:
    """The context after these lines. `origin` says where they stand, such as "line 9"."""
    texts = [lines] if isinstance(lines, str) else lines
    bare = [_COMMENT.sub("", line) for text in texts for line in text.splitlines()]
    found = filter(str.strip, [part for line in bare for part in _BETWEEN_LINES.split(line)])
    stage = _START if base is None else _Stage(base)
    for line in found:
        stage = _after(stage, line, origin)
    return stage.context


class _Stage:
    """A context that is known by its identity, so that lines which many claims share are read once."""

    def __init__(self, context: Context) -> None:
        self.context = context


_START = _Stage(Context())


@lru_cache(maxsize=256)
def _after(stage: _Stage, line: str, origin: str) -> _Stage:
    with reading_of(line):
        return _Stage(_Line(line, stage.context, origin).read())


class _Line:
    """One context line. Its parts are read with the rest blanked out, so that places stay those of the line."""

    def __init__(self, text: str, context: Context, origin: str) -> None:
        self.text = text
        self.context = context
        self.origin = origin
        self.ranges: list[Range] = []

    def blanked(self, span: Span) -> str:
        return " " * span[0] + self.text[slice(*span)]

    def tree(self, span: Span) -> Node:
        tree = parse_list(self.blanked((span[0], len(self.text[: span[1]].rstrip(" .,;")))))
        if not tree:
            raise NotationError("something is missing here", span)
        return tree

    def reader(self, *trees: Node) -> Elaborator:
        reader = Elaborator(self.text, trees, self.context)
        reader.bound = [item.value.data for item in self.ranges]
        return reader

    def read(self) -> Context:
        check_length(self.text)
        keyword = _KEYWORD.match(self.text)
        if not keyword:
            raise NotationError("a context line starts with let, define or assume", (0, len(self.text)))
        clause = _FOR.search(self.text)
        body = keyword.end(), clause.start() if clause else len(self.text)
        try:
            if clause:
                self.read_ranges(clause.end())
            {"let": self.let, "define": self.define, "assume": self.assume}[keyword[1].lower()](body)
        except SelfReference:
            raise NotationError("a name cannot be given in terms of itself", body) from None
        return self.context

    def read_ranges(self, position: int) -> None:
        found: list[re.Match[str]] = []
        while position < len(self.text.rstrip(" .;")) or not found:
            clause = _RANGE.match(self.text, position)
            if not clause:
                raise NotationError("expected a range, such as: g in 1..G", (position, len(self.text)))
            found.append(clause)
            position = clause.end()
        letters = {letter.strip() for clause in found for letter in clause["index"].split(",")}
        # A range such as 1..n_g comes after that of g.
        found.sort(key=lambda clause: any(letter in clause["high"].partition("_")[2] for letter in letters))
        for clause in found:
            for part in parts(self.tree(clause.span("index")), Syntax.LIST):
                name = index_name(part)
                if name is None or any(item.value.data == name for item in self.ranges):
                    raise NotationError("each index is a letter of its own", clause.span("index"))
                ends = [self.count(self.tree(clause.span(end))) for end in ("low", "high")]
                self.ranges.append(Range(build.index(name), *ends))

    def count(self, node: Node) -> Term:
        """A size or the end of a range. Each unknown name in it becomes a count."""
        span = node.span
        known = self.context.declarations.get(self.text[slice(*span)].strip())
        if known and known.kind is Kind.COUNT and not known.ranges:
            return known.symbol
        while True:
            try:
                term = self.reader(node).value(node)
                break
            except UndeclaredName as error:
                spelling, indices = self.declared_name(self.tree((error.start, error.end)))
                if declaration_of(self.context, spelling):
                    raise
                self.declare(build.symbol(spelling, SCALAR, indices), Kind.COUNT, span)
                if spelling == self.text[slice(*span)].strip():
                    return build.symbol(spelling)
        if term.op is Op.NAMED and not self.is_size(unfold(term)):
            if term.args[1:] or not term.is_scalar:
                raise NotationError("a size or the end of a range must be a count", span)
            symbol = build.symbol(term.data)
            self.context = without(self.context, term.data).declare(Declaration(symbol, Kind.COUNT, origin=self.origin))
            self.context = self.context.assume(build.relation(Op.EQ, symbol, term.args[0]))
            return symbol
        for item in symbols(term):
            if not is_count(self.context, item):
                raise NotationError("only counts can be a size or the end of a range", span)
        check_growth(term, span)
        return unfold(term)

    def is_size(self, term: Term) -> bool:
        parts = term.args if term.op is Op.ADD else (term,)
        return all(part.op is Op.NUMBER or (part.op is Op.SYMBOL and is_count(self.context, part)) for part in parts)

    def spelling(self, node: Node, letters: Sequence[str]) -> tuple[str, list[Term]]:
        """A name as it was typed, with a # for each of these index letters in its scripts; and the indices."""
        typed = self.text[slice(*node.span)]
        name = name_of(node, len(scripts(node)[2]))
        indices: list[Term] = []
        if typed == name.stem and is_plain(typed):
            return typed, indices

        def with_slots(script: tuple[str, ...]) -> tuple[str, ...]:
            pattern: list[str] = []
            for text in script:
                if text in letters:
                    indices.append(build.index(text))
                    pattern += [",", SLOT] if pattern[-1:] == [SLOT] else [SLOT]
                else:
                    pattern.append(text)
            return tuple(pattern)

        in_words = any(item.text.startswith(r"\text{") for item in parts(scripts(node)[1], Syntax.PRODUCT)[-1:])
        pattern = name._replace(
            sub=name.sub if in_words else with_slots(name.sub), sup=tuple(map(with_slots, name.sup))
        )
        if indices:
            stem = re.split(r"[_^']", typed)[0].strip()
            typed = stem + pattern._replace(stem="", bold=False).latex()
        # The typed stem may not be able to stand alone, as in \hat{\mu_k}.
        for spelling in (typed, pattern.latex()):
            with suppress(NotationError):
                if is_plain(spelling) and spelling.count(SLOT) == len(indices) and read_name(spelling) == pattern:
                    return spelling, indices
        raise NotationError("a name is made of letters and digits, with accents, fonts and scripts", node.span)

    def declare(self, symbol: Term, kind: Kind, span: Span, moments: Sequence[Term] = ()) -> None:
        indices = symbol.args[2:]
        ranges = tuple(item for item in self.ranges if item.value in indices)
        declaration = Declaration(symbol, kind, ranges, tuple(moments), self.origin)
        loose = {index for part in parts_of(declaration) for index in part.free_indices} - set(indices)
        if loose or len(set(indices)) < len(indices):
            raise NotationError("a name must carry each index that it depends on, once", span)
        self.context = with_declaration(self.context, declaration)

    def declared_name(self, node: Node) -> tuple[str, list[Term]]:
        name, rest = split_name(node)
        if rest:
            raise NotationError("a name is made of letters and digits, with accents, fonts and scripts", node.span)
        return self.spelling(name, [item.value.data for item in self.ranges])

    def let(self, span: Span) -> None:
        colon = self.text.rfind(":", *span)
        if colon < 0:
            raise NotationError("expected a colon and a kind, as in: let x: vector(p)", span)
        kind, shape, moments = self.kind((colon + 1, span[1]))
        used: set[Term] = set()
        for part in parts(self.tree((span[0], colon)), Syntax.LIST):
            spelling, indices = self.declared_name(part)
            symbol = build.symbol(spelling, shape, indices)
            self.declare(symbol, kind, part.span, moments)
            used.update(indices)
        for item in self.ranges:
            if item.value not in used:
                raise NotationError(f"no name here has the index {item.value.data}", (span[0], colon))

    def kind(self, span: Span) -> tuple[Kind, Shape, list[Term]]:
        match = _KIND.fullmatch(self.text, *span)
        if not match or match["kind"].lower() not in list(Kind):
            raise NotationError(f"expected one of the kinds {', '.join(Kind)}", span)
        kind = Kind(match["kind"].lower())
        nodes = references.size_nodes(self.tree(match.span("arguments"))) if match["arguments"] else []
        require_well_formed(nodes)
        wanted = _SIZE_COUNTS.get(kind, 1)
        if len(nodes) != wanted:
            example = r"(\mu, \Sigma)" if kind.is_random else ("", "(p)", "(m, n)")[wanted]
            raise NotationError(f"this kind is written {kind}{example}", span)
        if kind.is_random:
            return kind, *self.moments(nodes, match.span("arguments"))
        if kind is Kind.FUNCTION:
            return kind, (COEFFICIENTS, ONE), []
        sizes = [build.size(self.count(part)) for part in nodes] or [ONE]
        for size in sizes:
            check_size(size, span)
        return kind, (sizes[0], ONE if kind is Kind.VECTOR else sizes[-1]), []

    def moments(self, nodes: list[Node], span: Span) -> tuple[Shape, list[Term]]:
        reader = self.reader(*nodes)

        def rule() -> Term:
            mean, covariance = map(reader.value, nodes)
            mean = reader.sizes.alike([mean, build.zeros(covariance.shape[0], ONE)])[0]
            reader.sizes.equate(mean.shape[0], covariance.shape[1])
            mean, covariance = reader.sizes.current(mean), reader.sizes.current(covariance)
            if mean.shape[1] is not ONE or covariance.shape != (mean.shape[0],) * 2:
                shapes = build.describe(mean.shape), build.describe(covariance.shape)
                raise IllShaped("the mean is {}, but the covariance is {}".format(*shapes), span)
            return build.block([[mean, covariance]])

        mean, covariance = self.whole(reader, rule).args
        return mean.shape, [mean, covariance]

    def whole(self, reader: Elaborator, rule: Callable[[], Term], choose_sizes: bool = True) -> Term:
        term = read_whole(reader, rule, choose_sizes)
        self.context = reader.scope.context
        return term

    def assume(self, span: Span) -> None:
        parsed = parse(self.blanked(span))
        reader = self.reader(*clauses.trees_of(parsed))
        if not any(map(clauses.is_statement, reader.trees)):
            require_well_formed(reader.trees)
            raise NotationError("an assumption needs a relation, such as = or <", span)
        term = self.whole(reader, lambda: all_of(clauses.links_of(reader, parsed)))
        self.require_own_ranges(term, span)
        self.context = self.context.assume(*(term.args if term.op is Op.AND else [term]))

    def require_own_ranges(self, term: Term, span: Span) -> None:
        own = self.context.index_ranges(term)
        if any(item not in own for item in self.ranges if item.value in term.free_indices and own):
            raise NotationError("a free index runs over its family's whole range; this range differs", span)

    def define(self, span: Span) -> None:
        tree = self.tree(span)
        require_well_formed([tree])
        if tree.kind is not Syntax.CHAIN or tree.children[1].text not in ("=", ":="):
            raise NotationError("expected = after the name that is defined", span)
        if len(tree.children) > 3:
            raise NotationError("a definition needs a value, not a relation", span)
        left, sign, value = tree.children
        head, rest = split_name(left)
        if rest and (len(rest) > 1 or not rest[0].is_a(Syntax.GROUP, "(", "[")):
            raise NotationError("expected = after the name that is defined", rest[0].span)
        parameters = [self.parameter(item) for group in rest for item in arguments_in(group.children[0])]
        name = name_of(head, len(scripts(head)[2]))
        letters = self.index_candidates(name, value)
        before = self.context
        try:
            declared = all(item.data in self.context.declarations for item in parameters)
            body = self.body(value, letters, name) if declared else None
        except UnknownSize:
            body, self.context = None, before
        letters = [letter for letter in letters if body is None or build.index(letter) in body.free_indices]
        spelling, indices = self.spelling(head, letters)
        if len(set(indices + parameters)) < len(indices + parameters):
            raise NotationError("each parameter must have a name of its own", span)
        label = spelling + (f"({', '.join(SLOT * len(parameters))})" if parameters else "")
        source = self.text[sign.span[1] : span[1]].strip().rstrip(" .,;$")
        self.context = with_definition(
            self.context, Definition(label, (*indices, *parameters), body, source, self.origin)
        )

    def index_candidates(self, name: Name, value: Node) -> list[str]:
        """The small letters in a name's scripts that stand in a script of the body too, or that `for` gives."""
        own = [text for script in (name.sub, *name.sup) for text in script]
        if not (small := [text for text in own if text.lstrip("\\").isalpha() and text.islower()]):
            return []
        reader = self.reader(value)
        used, scope = {*reader.bound, *in_scripts([value], raised_too=True)}, reader.scope
        small = [text for text in small if text in used]
        return [text for text in small if text in scope.index_letters or (len(own) < 4 and not scope.is_count(text))]

    def parameter(self, part: Node) -> Term:
        """The declared name that a parameter is, or else a stand-in whose shape each call will give."""
        try:
            term = self.reader(part).value(part)
            if term.op is Op.SYMBOL:
                return term
        except UndeclaredName:
            pass
        return build.symbol(self.declared_name(part)[0])

    def body(self, value: Node, letters: Sequence[str], name: Name) -> Term:
        """The letters are read as indices where they stand in a script, and elsewhere unless they are declared."""
        reader = self.reader(value)
        reader.scope.index_letters |= set(letters)
        try:
            term = self.whole(reader, lambda: reader.value(value), choose_sizes=False)
        except UndeclaredName as error:
            if error.name == name:
                raise SelfReference from None
            raise
        if term.is_statement:
            raise NotationError("a definition needs a value, not a relation", value.span)
        return term
