"""Reading let, define and assume lines."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import lru_cache

from ..terms import ONE, SCALAR, Context, Declaration, Definition, Kind, Op, Range, Shape, Term, build, symbols, unfold
from . import references, statements
from .cursor import Cursor, Stretch
from .errors import IllShaped, NotationError, Span, UndeclaredName
from .limits import check_growth, check_length, check_size
from .names import Name, Written, is_plain, read_name, scan_declared
from .reader import Reader
from .reading import UnknownSize, read_whole, reading_of
from .replacing import SelfReference, declaration_of, parts_of, with_declaration, with_definition
from .scope import SLOT, is_count, without
from .series import index_name
from .tokens import tokenize

_SIZE_COUNTS = {Kind.REAL: 0, Kind.POSITIVE: 0, Kind.COUNT: 0, Kind.MATRIX: 2, Kind.RANDOM: 2}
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

    def reader(self, span: Span) -> Reader:
        reader = Reader(self.blanked(span), self.context)
        reader.bound = [item.value.data for item in self.ranges]
        if not reader.tokens:
            raise NotationError("something is missing here", span)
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
        clauses: list[re.Match[str]] = []
        while position < len(self.text.rstrip(" .;")) or not clauses:
            clause = _RANGE.match(self.text, position)
            if not clause:
                raise NotationError("expected a range, such as: g in 1..G", (position, len(self.text)))
            clauses.append(clause)
            position = clause.end()
        letters = {letter.strip() for clause in clauses for letter in clause["index"].split(",")}
        # A range such as 1..n_g comes after that of g.
        clauses.sort(key=lambda clause: any(letter in clause["high"].partition("_")[2] for letter in letters))
        for clause in clauses:
            reader = self.reader(clause.span("index"))
            for part in reader.split(Stretch(0, reader.stop)):
                name = index_name(reader, part)
                if name is None or any(item.value.data == name for item in self.ranges):
                    raise NotationError("each index is a letter of its own", clause.span("index"))
                self.ranges.append(Range(build.index(name), *[self.count(clause.span(end)) for end in ("low", "high")]))

    def count(self, span: Span) -> Term:
        """A size or the end of a range. Each unknown name in it becomes a count."""
        known = self.context.declarations.get(self.text[slice(*span)].strip())
        if known and known.kind is Kind.COUNT and not known.ranges:
            return known.symbol
        while True:
            reader = self.reader(span)
            try:
                term = reader.value(Stretch(0, reader.stop))
                break
            except UndeclaredName as error:
                reader = self.reader((error.start, error.end))
                spelling, indices = self.declared_name(reader)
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

    def spelling(self, reader: Reader, written: Written, start: int, letters: Sequence[str]) -> tuple[str, list[Term]]:
        """A name as it was typed, with a # for each of these index letters in its scripts; and the indices."""
        typed = self.text[slice(*reader.since(start))]
        name = written.name(reader, len(written.sups))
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

        in_words = written.sub and any(text.startswith(r"\text{") for text in reader.texts(written.sub)[-1:])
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
        raise NotationError(
            "a name is made of letters and digits, with accents, fonts and scripts", reader.since(start)
        )

    def declare(self, symbol: Term, kind: Kind, span: Span, moments: Sequence[Term] = ()) -> None:
        indices = symbol.args[2:]
        ranges = tuple(item for item in self.ranges if item.value in indices)
        declaration = Declaration(symbol, kind, ranges, tuple(moments), self.origin)
        loose = {index for part in parts_of(declaration) for index in part.free_indices} - set(indices)
        if loose or len(set(indices)) < len(indices):
            raise NotationError("a name must carry each index that it depends on, once", span)
        self.context = with_declaration(self.context, declaration)

    def declared_name(self, reader: Reader) -> tuple[str, list[Term]]:
        start = reader.position
        return self.spelling(reader, scan_declared(reader), start, reader.bound)

    def let(self, span: Span) -> None:
        colon = self.text.rfind(":", *span)
        if colon < 0:
            raise NotationError("expected a colon and a kind, as in: let x: vector(p)", span)
        kind, shape, moments = self.kind((colon + 1, span[1]))
        reader = self.reader((span[0], colon))
        used: set[Term] = set()
        for part in reader.split(Stretch(0, reader.stop)):
            spelling, indices = reader.within(part, self.declared_name)
            symbol = build.symbol(spelling, shape, indices)
            self.declare(symbol, kind, reader.span(part), moments)
            used.update(indices)
        for item in self.ranges:
            if item.value not in used:
                raise NotationError(f"no name here has the index {item.value.data}", (span[0], colon))

    def kind(self, span: Span) -> tuple[Kind, Shape, list[Term]]:
        match = _KIND.fullmatch(self.text, *span)
        if not match or match["kind"].lower() not in list(Kind):
            raise NotationError(f"expected one of the kinds {', '.join(Kind)}", span)
        kind = Kind(match["kind"].lower())
        spans = []
        if match["arguments"]:
            cursor = Cursor(tokenize(self.blanked(match.span("arguments"))))
            spans = [cursor.span(part) for part in cursor.split(Stretch(0, cursor.stop), [",", r"\times"])]
        wanted = _SIZE_COUNTS.get(kind, 1)
        if len(spans) != wanted:
            example = r"(\mu, \Sigma)" if kind is Kind.RANDOM else ("", "(p)", "(m, n)")[wanted]
            raise NotationError(f"this kind is written {kind}{example}", span)
        if kind is Kind.RANDOM:
            return kind, *self.moments(match.span("arguments"))
        sizes = [build.size(self.count(part)) for part in spans] or [ONE]
        for size in sizes:
            check_size(size, span)
        return kind, (sizes[0], ONE if kind is Kind.VECTOR else sizes[-1]), []

    def moments(self, span: Span) -> tuple[Shape, list[Term]]:
        def rule(reader: Reader) -> Term:
            mean, covariance = map(reader.value, reader.split(Stretch(0, reader.stop), [",", r"\times"]))
            mean = reader.sizes.alike([mean, build.zeros(covariance.shape[0], ONE)])[0]
            reader.sizes.equate(mean.shape[0], covariance.shape[1])
            mean, covariance = reader.sizes.current(mean), reader.sizes.current(covariance)
            if mean.shape[1] is not ONE or covariance.shape != (mean.shape[0],) * 2:
                shapes = build.describe(mean.shape), build.describe(covariance.shape)
                raise IllShaped("the mean is {}, but the covariance is {}".format(*shapes), span)
            reader.position = reader.stop
            return build.block([[mean, covariance]])

        mean, covariance = self.whole(self.reader(span), rule).args
        return mean.shape, [mean, covariance]

    def whole(self, reader: Reader, rule: Callable[[Reader], Term], choose_sizes: bool = True) -> Term:
        term = read_whole(reader, Stretch(0, reader.stop), rule, choose_sizes)
        self.context = reader.scope.context
        return term

    def assume(self, span: Span) -> None:
        term = self.whole(self.reader(span), statements.quantified)
        if not term.is_statement:
            raise NotationError("an assumption needs a relation, such as = or <", span)
        self.require_own_ranges(term, span)
        self.context = self.context.assume(*(term.args if term.op is Op.AND else [term]))

    def require_own_ranges(self, term: Term, span: Span) -> None:
        own = self.context.index_ranges(term)
        if any(item not in own for item in self.ranges if item.value in term.free_indices and own):
            raise NotationError("a free index runs over its family's whole range; this range differs", span)

    def define(self, span: Span) -> None:
        head = self.reader(span)
        written = scan_declared(head)
        name_end = head.position
        content = head.group() if head.next in ("(", "[") else None
        head.expect("=", "after the name that is defined")
        body_span = head.tokens[head.position - 1].end, span[1]
        parameters = (
            [self.parameter(head, part) for part in references.argument_stretches(head, content)] if content else []
        )
        head.position = name_end
        name = written.name(head, len(written.sups))
        letters = self.index_candidates(name, body_span)
        before = self.context
        try:
            declared = all(item.data in self.context.declarations for item in parameters)
            body = self.body(body_span, letters, name) if declared else None
        except UnknownSize:
            body, self.context = None, before
        letters = [letter for letter in letters if body is None or build.index(letter) in body.free_indices]
        spelling, indices = self.spelling(head, written, 0, letters)
        if len(set(indices + parameters)) < len(indices + parameters):
            raise NotationError("each parameter must have a name of its own", span)
        label = spelling + (f"({', '.join(SLOT * len(parameters))})" if parameters else "")
        source = self.text[slice(*body_span)].strip()
        self.context = with_definition(
            self.context, Definition(label, (*indices, *parameters), body, source, self.origin)
        )

    def index_candidates(self, name: Name, body_span: Span) -> list[str]:
        """The small letters in a name's scripts that stand in a script of the body too, or that `for` gives."""
        own = [text for script in (name.sub, *name.sup) for text in script]
        if not (small := [text for text in own if text.lstrip("\\").isalpha() and text.islower()]):
            return []
        body = self.reader(body_span)
        in_scripts, scope = {*body.bound, *body.in_scripts("_", "^")}, body.scope
        small = [text for text in small if text in in_scripts]
        return [text for text in small if text in scope.index_letters or (len(own) < 4 and not scope.is_count(text))]

    def parameter(self, head: Reader, part: Stretch) -> Term:
        """The declared name that a parameter is, or else a stand-in whose shape each call will give."""
        try:
            term = head.value(part)
            if term.op is Op.SYMBOL:
                return term
        except UndeclaredName:
            pass
        return build.symbol(head.within(part, self.declared_name)[0])

    def body(self, span: Span, letters: Sequence[str], name: Name) -> Term:
        """The letters are read as indices where they stand in a script, and elsewhere unless they are declared."""
        reader = self.reader(span)
        reader.scope.index_letters |= set(letters)
        try:
            term = self.whole(reader, Reader.expression, choose_sizes=False)
        except UndeclaredName as error:
            if error.name == name:
                raise SelfReference from None
            raise
        if term.is_statement:
            raise NotationError("a definition needs a value, not a relation", span)
        return term
