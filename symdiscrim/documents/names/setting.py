"""Writes the context lines under which a formula can be read, trying other shapes where the usual ones do not fit."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from ...notation import IllShaped, Name, NotationError, Reading, UndeclaredName, Unsupported, read_context, readings
from ...terms import ONE, Context, Op, Term, rewrite, symbols
from .classes import Sample, binders
from .families import Example, slots
from .mentions import has_plain_arguments, letter_of, mentions
from .page import Naming
from .plans import Plan, Planner
from .vocabulary import SCALAR, Role, Shape

MAX_SHAPE_TRIALS = 40
_OF_ARRAYS = re.compile(r"\^(?:T|\\top|\{\\mathrm\{T\}\})|(?<!e)\^t|'|\\begin|\\tr\b|\\det")
_MOMENT = re.compile(
    r"\\(?:E|Var|Cov|Corr)(?![A-Za-z])|\\mathbb\{[EV]\}|(?<![A-Za-z])(?:E|[Vv]ar|[Cc]ov) ?(?:[(\[]|\\\{)"
)


class BadDefinition(Exception):
    """One of the definitions that a plan unfolds cannot be read."""

    def __init__(self, naming: Naming, error: NotationError) -> None:
        super().__init__(error.message)
        self.naming, self.error = naming, error


@dataclass(frozen=True)
class Setting:
    """`text` is the formula as it was read. `lines` are the guesses, and `sources` what each is about."""

    plan: Plan
    text: str
    context: Context
    readings: list[Reading]
    lines: tuple[str, ...]
    sources: tuple[Name | Naming | None, ...]
    shapes: Mapping[Name, Shape]
    opaque: bool  # it treats a function or probability that the page never gives as an unknown number
    shaky: bool  # it rests on a guess about what is random, a bare sum, the class size, or points being scalars


class _Base:
    """Lets a context be a key of the cache."""

    def __init__(self, context: Context) -> None:
        self.context = context

    def __hash__(self) -> int:
        return len(self.context.declarations)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Base) and other.context is self.context


@lru_cache(maxsize=2048)
def _context(base: _Base, lines: tuple[str, ...]) -> Context:
    return read_context(lines[-1:], _context(base, lines[:-1])) if lines else base.context


def without_roots(term: Term) -> Term:
    """Where the page defines s^2, s is its root; this puts the square back."""

    def change(item: Term) -> Term:
        if item.op is Op.POWER and item.args[1].data == 2 and item.args[0].op is Op.NAMED:
            body = item.args[0].args[0]
            if body.op is Op.POWER and body.args[1].op is Op.NUMBER and body.args[1].data * 2 == 1:
                return body.args[0]
        return item

    return rewrite(term, change)


def _require_arrays_under_transposes(term: Term, text: str) -> None:
    """Nobody transposes plain numbers, so names that were guessed to be such are not."""
    for item in term.walk():
        inside = symbols(item) if item.op is Op.TRANSPOSE and item.is_scalar else []
        if inside and all(name.is_scalar for name in inside):
            error = IllShaped("a transpose stands on names that seem to be scalars", (0, len(text)))
            error.source = text
            raise error


class Stage:
    """One formula under one plan. `premises` are relations to assume. Without `classes`, cases keep their one index."""

    def __init__(
        self, planner: Planner, plan: Plan, text: str, premises: Sequence[str] = (), classes: bool = True
    ) -> None:
        self.planner, self.plan, self.vocabulary = planner, plan, planner.vocabulary
        self.assumptions = [*plan.assumptions, *premises]
        names = planner.reach([text, *self.assumptions], plan)
        self.namings = list(
            {plan.namings[name].head: plan.namings[name] for name in names if name in plan.namings}.values()
        )
        self.texts = [text, *self.assumptions, *[naming.body for naming in self.namings]]
        free = (
            self.vocabulary.key(name) for name in names if name not in plan.namings and not planner.is_declared(name)
        )
        self.keys = list(dict.fromkeys(free))
        self.sample = self._sample()
        self.by_class = classes and any(self.sample.is_by_class(text, self.vocabulary.is_case) for text in self.texts)
        if self.by_class:
            self.keys += [
                key
                for key in map(self.vocabulary.key, names)
                if self.vocabulary.is_case(key) and planner.is_declared(key)
            ]
        self.calls: dict[Name, tuple[str, ...]] = {}
        self.random = any(_MOMENT.search(text) for text in self.texts)
        self.random_keys = self._random_keys() if self.random else []
        self.rendered = [self.render(text) for text in self.texts]
        self.examples = self._examples()

    def _random_keys(self) -> list[Name]:
        """What is random: the point, or else the first name with a letter that random vectors go by."""
        points = [key for key in self.keys if self.vocabulary.role(key) is Role.POINT]
        found = points or [key for key in self.keys if key.stem in tuple("XYZyz") and not key.sub][:1]
        if not found:
            raise Unsupported("it is not clear what is random here; declare it")
        return found

    def _sample(self) -> Sample:
        """The page's way of counting, with the range of classes that these very formulas use."""
        sample = self.vocabulary.sample
        for text in self.texts:
            for mention in mentions(text):
                key = self.vocabulary.key(mention.name)
                example = self.vocabulary.example(text, mention)
                if (
                    example
                    and len(example[1]) == 1
                    and not self.vocabulary.is_case(key)
                    and self.vocabulary.role(key) in (Role.MEAN, Role.COVARIANCE, Role.PRIOR, Role.COUNT)
                    and example[1][0].high != self.vocabulary.dimension
                ):
                    return replace(sample, first=example[1][0].low, last=example[1][0].high)
        return sample

    def _examples(self) -> dict[Name, Example]:
        found: dict[Name, Example] = {}
        for text in self.texts:
            for mention in mentions(text):
                if example := self.vocabulary.example(text, mention):
                    found.setdefault(self.vocabulary.key(mention.name), example)
        return found

    def _two(self, text: str) -> str:
        last = self.sample.last
        if not (self.plan.two_classes and last.isalpha()):
            return text
        return re.sub(rf"(?<![A-Za-z\\_]){last}(?![A-Za-z_(])", "{2}" if ".." not in text else "2", text)

    def render(self, text: str) -> str:
        """The text as the parser is to see it."""
        for mention in reversed(mentions(text)):
            name = self.vocabulary.exact(mention.name)
            naming = self.plan.namings.get(name)
            if not mention.arguments or (naming and naming.is_function) or self.planner.is_declared(name):
                continue
            key = self.vocabulary.key(name)
            if (key, mention.arguments) in self.planner.page.variants and not mention.powers:
                raise Unsupported(f"{text[mention.start : mention.call_end]} is given in terms of its own letter")
            if not self.vocabulary.is_function(key) or (naming and not has_plain_arguments(mention)):
                continue
            same = self.calls.setdefault(key, mention.arguments) == mention.arguments
            if not naming and not (same and has_plain_arguments(mention) and "_" not in "".join(mention.arguments)):
                shown = self.planner.page.probabilities.restore(text[mention.start : mention.call_end])
                raise Unsupported(f"{shown} is not defined on the page")
            text = f"{text[: mention.end]} {text[mention.call_end :]}"
        return self._two(self.sample.by_class(text, self.vocabulary.is_case) if self.by_class else text)

    def _let(self, key: Name, shapes: Mapping[Name, Shape], strongest: bool) -> str:
        spelling, ranges = self.vocabulary.ranged(key, self.examples.get(key), self.sample, self.by_class)
        kind = self.vocabulary.kind(key, shapes[key], strongest)
        if key in self.random_keys:
            kind = "random({}, {})".format(*[moment.latex() for moment in self._moments()])
        return f"let {spelling}: {kind}{self._two(ranges)}"

    def _moments(self) -> list[Name]:
        """The mean and covariance of the random point: those that the formula names, or else the usual ones."""
        found = []
        for role, usual in ((Role.MEAN, "\\mu"), (Role.COVARIANCE, "\\Sigma")):
            named = [key for key in self.keys if self.vocabulary.role(key) is role and "\\bar" not in key.stem]
            if any("#" in slots(key) for key in named):
                raise Unsupported("the moments of a class are not inferred; declare the random vector")
            found.append(named[0] if named else self.vocabulary.key(Name(usual)))
        return found

    def _lines(self, shapes: Mapping[Name, Shape], strongest: bool) -> list[tuple[str, Name | Naming | None]]:
        def order(key: Name) -> tuple[bool, bool, str]:
            role = self.vocabulary.role(key, shapes[key])
            return role is not Role.COUNT, key in self.random_keys, key.latex()

        fixed = self.plan.two_classes and Name(self.sample.last)
        lets = [(self._let(key, shapes, strongest), key) for key in sorted(shapes, key=order) if key != fixed]
        if (
            self.by_class
            and Name(self.sample.total) not in self.plan.namings
            and any(Name(self.sample.total) in self.planner.names(text) for text in self.rendered)
        ):
            total = rf"\sum_{{\iota={self.sample.first}}}^{{{self.sample.last}}}{self.sample.size}_\iota"
            extra = (
                [(f"assume {self.sample.total} = {self._two(total)}", None)]
                if not self.planner.is_declared(Name(self.sample.total))
                else []
            )
        else:
            extra = []
        bodies = self.rendered[1 + len(self.assumptions) :]
        defines = []
        for naming, body in zip(self.namings, bodies, strict=True):
            head = self.sample.by_class(naming.head, self.vocabulary.is_case) if self.by_class else naming.head
            rows, cols = self.vocabulary.shape(self.vocabulary.key(naming.name))
            if rows == cols != "1" and all(shapes.get(self.vocabulary.key(m.name)) == SCALAR for m in mentions(body)):
                body = re.sub(r"(?<![A-Za-z\\])(I\}?)(?![_A-Za-z}])", rf"\1_{rows}", body)
            defines.append((f"define {head} = " + (rf"\sqrt{{{body}}}" if naming.squared else body), naming))
        assumes = [(f"assume {text}", None) for text in self.rendered[1 : 1 + len(self.assumptions)]]
        return [*lets, *defines, *extra, *assumes]

    def usual_shapes(self) -> dict[Name, Shape]:
        keys = [key for key in self.keys if key != Name("\\pi") and not self._is_index(key)]
        if self.random:
            keys += [key for key in self._moments() if key not in keys and not self.planner.is_declared(key)]
        shapes = {key: self.planner.shape(key) for key in keys}
        shapes |= dict.fromkeys(self.random_keys, self.vocabulary.shape(self._moments()[0])) if self.random else {}
        sizes = {size for shape in shapes.values() for size in shape}
        taken = {key.stem for key in keys if not key.sub and not key.bold and shapes[key] != SCALAR}
        taken |= {naming.head for naming in self.namings if not self.vocabulary.is_count(naming.name)}
        # A long text may count the variables and the cases by one letter.
        taken |= {naming.head for naming in self.namings if binders(naming.body)} & {self.vocabulary.dimension}
        declared = [
            item.symbol.shape[0] for item in self.planner.base.declarations.values() if not item.symbol.is_scalar
        ]
        renamed = dict.fromkeys(sizes & taken, "r") | (
            {self.vocabulary.dimension: repr(declared[0])} if declared else {}
        )
        return {key: (renamed.get(rows, rows), renamed.get(cols, cols)) for key, (rows, cols) in shapes.items()}

    def _is_index(self, key: Name) -> bool:
        return not (key.bold or key.sub) and any(
            key.stem == head.index for text in self.texts for head in binders(text)
        )

    def attempt(self, shapes: Mapping[Name, Shape], strongest: bool = False, text: str | None = None) -> Setting:
        """The setting with just these shapes. A definition that fails raises `BadDefinition`."""
        lines, sources = (
            zip(*self._lines(shapes, strongest), strict=True)
            if shapes or self.namings or self.assumptions
            else ((), ())
        )
        try:
            context = _context(_Base(self.planner.base), tuple(lines))
        except NotationError as error:
            source = sources[lines.index(error.source)] if error.source in lines else None
            raise BadDefinition(source, error) if isinstance(source, Naming) else error from None
        text = self.rendered[0] if text is None else text
        found = readings(text, context, index_letters=self.vocabulary.indices)
        _require_arrays_under_transposes(found[0].term, text)
        opaque = any(letter_of(key).startswith("\\text") or key in self.calls for key in shapes)
        bare_sum = self.by_class and any(not head.high for text in self.texts for head in binders(text))
        unnumbered = any(
            item.op is Op.NAMED and item.data in self.planner.base.definitions for item in found[0].term.walk()
        )
        two_sizes = len({key.stem for key in shapes if key.sub and self.vocabulary.is_count(key)}) > 1
        flattened = self.vocabulary.multivariate and any(
            shape == SCALAR and self.vocabulary.is_firm(key) and self.vocabulary.role(key) is Role.POINT
            for key, shape in shapes.items()
        )
        shaky = flattened or self.random or bare_sum or two_sizes or (self.by_class and unnumbered)
        return Setting(self.plan, text, context, found, tuple(lines), tuple(sources), shapes, opaque, shaky)

    def settle(self, one_dimension: bool = True) -> Setting:
        """The setting that departs least from the usual shapes. Raises the error of the usual ones if none fits."""
        usual = self.usual_shapes()
        queue, first_error, tried = [usual], None, 0
        while queue and tried < MAX_SHAPE_TRIALS:
            shapes = queue.pop(0)
            tried += 1
            try:
                return self.attempt(shapes)
            except (BadDefinition, IllShaped, UndeclaredName) as failure:
                error = failure.error if isinstance(failure, BadDefinition) else failure
                if isinstance(error, UndeclaredName) and not error.called and error.name not in shapes and tried < 4:
                    usual = {**shapes, error.name: self.vocabulary.shape(self.vocabulary.key(error.name))}
                    queue.insert(0, usual)
                    continue
                first_error = first_error or failure
                if isinstance(error, IllShaped):
                    scalars = one_dimension and shapes is usual and self._may_be_one_dimensional()
                    queue += [dict.fromkeys(shapes, SCALAR)] if scalars else []
                    if shapes is usual and self.vocabulary.speaks_of_rows:
                        queue.append({key: shape[::-1] if shape[1] == "1" else shape for key, shape in usual.items()})
                    queue += [other for other in self._others(shapes, usual, error) if other not in queue]
        raise first_error or Unsupported("the shapes of its names cannot be told")

    def _may_be_one_dimensional(self) -> bool:
        found = [mention for text in self.texts for mention in mentions(text)]
        roles = {self.vocabulary.role(self.vocabulary.key(mention.name)) for mention in found}
        marked = any(mention.name.bold for mention in found) or any(map(_OF_ARRAYS.search, self.texts))
        return not (marked or Role.COVARIANCE in roles)

    def _others(
        self, shapes: Mapping[Name, Shape], usual: Mapping[Name, Shape], error: NotationError
    ) -> Iterator[dict[Name, Shape]]:
        """Shapes that differ in one of the names at fault."""
        found = [mention for text in self.texts for mention in mentions(text)]
        at_fault = self.planner.reach([error.source[error.start : error.end]], self.plan) or list(shapes)
        p, n = self.vocabulary.dimension, self.vocabulary.sample.total
        for key in dict.fromkeys(map(self.vocabulary.key, at_fault)):
            if key not in shapes or shapes[key] != usual[key] or self.vocabulary.is_count(key):
                continue
            evidence, role = self.vocabulary.evidence[key], self.vocabulary.role(key)
            vectors = [(p, "1"), (n, "1"), ("q", "1")]
            matrices = [(p, p), (p, "q"), (n, p), ("q", p), (p, n), ("q", "q"), (n, n)]
            capital = letter_of(key).lstrip("\\")[0].isupper()
            if role is Role.PRIOR or (self.vocabulary.is_firm(key) and not (capital and role is Role.POINT)):
                plain = letter_of(key) != "w" and not any(
                    m.transposed or m.name.bold for m in found if self.vocabulary.key(m.name) == key
                )
                options = [] if evidence.stated or role is not Role.DIRECTION else [SCALAR] * plain + vectors
            else:
                options = [SCALAR] * (
                    not any(
                        m.name.bold or (m.transposed and m.powers) for m in found if self.vocabulary.key(m.name) == key
                    )
                ) + (matrices + vectors[:2] if capital else vectors)
            yield from ({**shapes, key: shape} for shape in options if shape != shapes[key])


def shape_of(term: Term) -> Shape:
    rows, cols = ("1" if size is ONE else repr(size) for size in term.shape)
    return rows, cols
