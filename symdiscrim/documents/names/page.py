"""A document as its reader sees it: each chain with its sentence, and each formula that gives a name its meaning."""

from __future__ import annotations

import re
from bisect import bisect_left, insort
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from ...notation import Name
from ..reading.chains import Chain
from ..reading.extract import ContextLine
from ..reading.reader import Document, Passage
from ..results import Place
from . import cues
from .families import label_letters, sample_of, slots, unlike_their_twins
from .habits import captioned, has_left_transposes, with_exp, with_lowered_indices, with_right_transposes, writes_rows
from .mentions import Mention, lone, mentions, split_outside, tidy
from .probabilities import LABEL, PRIOR, Probabilities, is_probability
from .vocabulary import SCALAR, Role, Shape, Vocabulary

CONSTANT = r"\text{const}"
MAX_INFERRED = 3000  # characters on one side of a relation whose names are inferred
_NEAREST = 3  # formulas for one name that are considered on each side of a claim
_WHERE_REACH = 12

_CONSTANT = re.compile(
    r"(?i)(?:\\text\{[^{}]*(?:const|term|indep|cst|cte|stuff)[^{}]*\}.{0,12}|(?:const(?:ant)?|cste?|cte)\.?)"
)
_CONSTANT_LETTER = re.compile(r"[Cc]'*|C_\d")
_WORDS = "sign|sgn|diag|rank|score|odds|logit|cost|loss|mean|dist|error|sigmoid|softmax|prior|accuracy|distance"
_WORD_NAME = re.compile(
    rf"(?<![A-Za-z\\_])(?<!text\{{)(?<!_\{{)(?:(?:SS|MS)(?=_)|SS[A-Z][A-Z]?|MS[BWE]|[BWT]SS|LD\d|{_WORDS})(?![A-Za-z])"
)
_CONDITIONAL_MOMENT = re.compile(rf"\|(?:[YyGgC]=|(?:C|\\omega|\\pi|\\Pi|\\mathcal\{{C\}})_){LABEL}(?=[)\]])")
_TRAILING_DOT = re.compile(r"\.\s*(?:\\\\|\\end\{[a-z*]+\}|\\label\{[^{}]*\}|\s)*$")
_MODEL = re.compile(r"(?:\\mathcal\{N\}|N)(?:_\w)?\(([^,|;]*\\mu[^,|;]*),([^,|;]*\\Sigma[^,|;]*)\)")
_SPECTRAL = re.compile(
    r"((?:\\\w+\{)?(?:[UVQPE]|\\Gamma|\\Phi)\}?) ?(?:\\\w+\{)?(?:D|\\Lambda)\}?(?:\^2)? ?"
    r"\1(?:\^(?:T|t|\\top|\{\\mathrm\{T\}\})|')"
)
_FIGURES = re.compile(r"\d\.\d|\\begin\{[a-zA-Z]*matrix|\(-?\d+,-?\d")


@dataclass(frozen=True)
class Side:
    """`text` has probabilities and class sums reduced to ordinary terms. It is `loose` if it says `+ const`."""

    text: str
    loose: bool = False

    @cached_property
    def name(self) -> Mention | None:
        return None if self.loose else lone(self.text)

    @cached_property
    def is_figure(self) -> bool:
        return not mentions(self.text) or bool(_FIGURES.search(self.text))


@dataclass(eq=False)
class Line:
    """A chain in its setting. `position` counts chains."""

    chain: Chain
    passage: Passage
    position: int
    sentence: str  # the sentence that leads up to it
    gap: str  # the prose between it and the chain before
    skipped: bool
    sides: list[Side] = field(default_factory=list)
    namings: list[Naming] = field(default_factory=list)

    def relation(self, link: int) -> str:
        return f"{self.sides[link].text} {self.chain.sign(link)} {self.sides[link + 1].text}"

    @property
    def section(self) -> int:
        return self.passage.formula.section

    @property
    def prose(self) -> str:
        """The whole sentence that it stands in."""
        ended = _TRAILING_DOT.search(self.passage.formula.content.text[-80:])
        return f"{self.sentence} {self.chain.remark} {'' if ended else cues.first_sentence(self.passage.formula.after)}"

    @property
    def is_constraint(self) -> bool:
        signs = [self.chain.sign(link) for link in range(len(self.chain.signs))]
        return self.chain.in_cases or "\\sim" in signs or bool(cues.CONSTRAINT.search(self.chain.lead))


@dataclass(frozen=True, eq=False)
class Naming:
    """`head = body`, read as a definition. One that convention supplies stands on no line."""

    name: Name
    head: str
    body: str
    line: Line | None = None
    link: int = 0  # -1 for the caption of a brace
    squared: bool = False  # the head is name^2
    is_figure: bool = False
    is_first: bool = True  # the body is the first of its chain
    is_special: bool = False  # equal priors, or a multiple of the identity

    @property
    def is_caption(self) -> bool:
        return self.link < 0

    @property
    def is_function(self) -> bool:
        return self.head.endswith(")")

    @property
    def is_local(self) -> bool:
        """Whether it sets up a special case, which ends with its section."""
        line = self.line
        supposed = line is not None and not line.passage.is_display and cues.SPECIAL_CASE.search(line.sentence)
        return self.is_special or bool(supposed)


class Page:
    def __init__(self, document: Document) -> None:
        self.document = document
        self.items = list(self._set_out())
        self.lines = [item for item in self.items if isinstance(item, Line)]
        self.probabilities = Probabilities()
        self.unusable: set[Naming] = set()  # definitions that cannot be read, or that have been found wanting
        self.shapes: dict[Naming, Shape] = {}  # of the definitions that have been read
        self.variants: set[tuple[Name, tuple[str, ...]]] = set()  # such as S(a), where S(a) = a S + (1 - a) I
        self._models: list[tuple[int, str]] = []
        self._namings: dict[Name, list[Naming]] = defaultdict(list)
        self._fresh_starts: dict[tuple[Name, int], int] = {}  # where a section says "let A be any matrix"

    def place(self, line: Line, link: int = 0) -> Place:
        chain, link = line.chain, max(link, 0)
        return (
            self.document.place(chain.signs[link], chain.sides[link + 1])
            if chain.signs
            else self.document.place(chain.sides[0])
        )

    def neighbour(self, line: Line, step: int) -> Line | None:
        """The chain before or after, if it is a relation in the same formula."""
        at = line.position + step
        other = self.lines[at] if 0 <= at < len(self.lines) else None
        return other if other and other.passage is line.passage and other.chain.signs else None

    def distrust(self, line: Line, link: int) -> None:
        """What follows a faulty step is no formula for the name at the head of its chain."""
        later = {side.text for side in line.sides[link + 1 :]}
        self.unusable.update(naming for naming in line.namings if naming.body in later and not naming.is_first)

    def _set_out(self) -> Iterator[ContextLine | Line]:
        position, skip, sentence = 0, False, ""
        previous: Line | None = None
        for item in self.document.items:
            if isinstance(item, ContextLine):
                skip |= item.content.text == "skip"
                yield item
                continue
            tail, fresh = cues.last_sentence(item.formula.before)
            goes_on = previous and not fresh and not _TRAILING_DOT.search(previous.passage.formula.content.text[-80:])
            sentence = (
                f"{sentence[-300:]} § {tail}" if goes_on and previous and not previous.passage.is_display else tail
            )
            for at, chain in enumerate(chain for chain in item.chains if chain.signs or chain.sides[0]):
                gap = f"{'' if at else item.formula.before} {chain.lead}"
                if not chain.sides[0] and previous and _continues(previous, item):
                    chain.sides[0] = previous.chain.sides[-1]
                    chain.continued = True
                previous = Line(chain, item, position, f"{sentence} {chain.lead}", gap, skip)
                position += 1
                yield previous
            skip &= not item.is_display and not any(chain.signs for chain in item.chains)

    def prepare(self) -> None:
        """Reduce the sides to ordinary terms, and survey their names."""
        texts = [[side.text for side in line.chain.sides] for line in self.lines]
        if has_left_transposes([text for sides in texts for text in sides]):
            texts = [
                [text if len(text) > MAX_INFERRED else with_right_transposes(text) for text in sides] for sides in texts
            ]
        texts = with_lowered_indices([list(map(self._plain, sides)) for sides in texts])
        sample = sample_of([text for sides in texts for text in sides])
        weights = self._weights()
        texts = [[sample.reduce(text, weights) for text in sides] for sides in texts]
        heads = [(head, sides) for sides in texts if len(sides) > 1 and (head := lone(sides[0]))]
        named = {head.name for head, _ in heads}
        definitions = [(head.name, sides[1]) for head, sides in heads]
        for line, sides in zip(self.lines, texts, strict=True):
            line.sides = [_without_constant(text, named, line) for text in sides]
        flat = [side.text for line in self.lines for side in line.sides]
        distinct, labels = unlike_their_twins(definitions, texts), label_letters(definitions, flat)
        self.vocabulary = Vocabulary(flat, sample, distinct, labels)
        self.vocabulary.speaks_of_priors = any(cues.PRIORS.search(line.gap + line.prose) for line in self.lines)
        says_rows = any(cues.ROW_VECTORS.search(line.gap + line.prose) for line in self.lines)
        self.vocabulary.speaks_of_rows = says_rows or writes_rows(flat)
        for line in self.lines:
            self._survey(line)
        for find in (self._leading_names, self._trailing_name, self._captions):
            for line in self.lines:
                for naming in [] if line.is_constraint else find(line):
                    line.namings.append(naming)
                    insort(self._namings[naming.name], naming, key=_position)

    def _plain(self, text: str) -> str:
        if len(text) > MAX_INFERRED:
            return ""
        text = _WORD_NAME.sub(lambda match: rf"\text{{{match[0]}}}", tidy(text))
        return _CONDITIONAL_MOMENT.sub("", self.probabilities.reduce(with_exp(text)))

    def _weights(self) -> re.Pattern[str] | None:
        """The document's own class indicators, such as t_{nk}, if the prose calls them so."""
        for line in self.lines:
            match = re.match(r"([a-z])_\{([ni]?),?[kcj],?([ni]?)\}$", tidy(line.chain.sides[0].text))
            binary = len(line.chain.sides) > 1 and re.fullmatch(r"1|\\\{0, ?1\\\}|.*cases.*", line.chain.sides[1].text)
            if match and (binary or cues.INDICATOR.search(line.prose)):
                case, label = r"(?P<case>[a-z])", f"(?P<label>{LABEL})"
                return re.compile(
                    rf"(?<![a-z\\]){match[1]}_\{{{case if match[2] else label},?{label if match[2] else case}\}}"
                )
        return None

    def _survey(self, line: Line) -> None:
        place, formula, vocabulary = self.place(line), line.passage.formula, self.vocabulary
        words = cues.description(formula.before, "" if line.passage.is_display else formula.after)
        for at, side in enumerate(line.sides):
            vocabulary.describe(side.text, "" if at else words, place)
        if line.chain is line.passage.chains[-1] and re.search(r"\\in|∈", formula.content.text):
            vocabulary.state(tidy(formula.content.text), place)
        name = line.sides[0].name
        if name and name.arguments and len(line.sides) > 1:
            key = vocabulary.key(name.name)
            if any(vocabulary.key(item.name) == key and not item.arguments for item in mentions(line.sides[1].text)):
                self.variants.add((key, name.arguments))
        if name and not line.chain.signs and cues.introduces(formula.before, formula.after):
            self._fresh_starts.setdefault((vocabulary.exact(name.name), line.section), line.position)
        if model := _MODEL.fullmatch(line.sides[-1].text):
            mean, covariance = (re.sub(r"_(?:\w|\{\\kappa\})", "_k", part) for part in model.groups())
            self._models += [(line.position, rf"\mathcal{{N}}(x\mid {mean},{covariance})")] if "_k" in mean else []
        for side in line.sides:
            if (spectral := _SPECTRAL.fullmatch(side.text)) and line.sides[0].name:
                for part, words in zip(mentions(spectral[0]), (" orthogonal", " positive definite"), strict=False):
                    vocabulary.evidence[vocabulary.key(part.name)].words += words
        if (
            name
            and len(factors := mentions(line.sides[-1].text)) == 2
            and factors[0].name == factors[1].name != name.name
        ):
            one_transpose = factors[0].transposed != factors[1].transposed and factors[0].end + 1 >= factors[1].start
            vocabulary.evidence[vocabulary.key(factors[0].name)].is_factor |= one_transpose
        if re.fullmatch("[A-Za-z]", line.sides[-1].text) and cues.DIMENSION.match(formula.after):
            vocabulary.state_dimension(line.sides[-1].text)
        size = re.fullmatch(r"\(?(\w)\\times ?(\w)\)?", line.sides[0].text)
        if size and not line.chain.signs:
            before, after = self.lines[line.position - 1], self.lines[(line.position + 1) % len(self.lines)]
            if re.fullmatch(r"\s*(is|be) (an?|the) *", line.gap) and before.sides[0].name and not before.chain.signs:
                vocabulary.state_shape(before.sides[0].name.name, (size[1], size[2]), place)
                vocabulary.describe(before.sides[0].text, cues.description("", f" is {formula.after}"), place)
            elif re.fullmatch(r"[\w\s-]{0,30}(matrix|vector) *", after.gap) and after.sides[0].name:
                vocabulary.state_shape(after.sides[0].name.name, (size[1], size[2]), place)

    def _naming(self, line: Line, head: int, body: int, is_first: bool = True) -> list[Naming]:
        name, value = line.sides[head].name, line.sides[body]
        assert name is not None
        exact = self.vocabulary.exact(name.name)
        earlier = self._namings.get(exact) or self._namings.get(self.vocabulary.key(exact))
        if (
            not value.text
            or (
                not name.name.bold
                and not name.name.sub
                and name.name.stem in self.vocabulary.indices
                and not name.arguments
                and value.is_figure
            )
            or any(self.vocabulary.exact(other.name) == exact for other in mentions(value.text))
            or (name.arguments and not mentions(value.text))
            or (earlier and _is_call(name, earlier[0]))
        ):
            return []
        text = value.text + f"+{CONSTANT}" * value.loose
        typed = name.name.latex() + line.sides[head].text[name.end :]
        scalars = all(
            not m.name.sub and (self.vocabulary.is_count(m.name) or m.name.stem == "\\sigma")
            for m in mentions(value.text)
        )
        is_special = scalars and self.vocabulary.role(self.vocabulary.key(exact)) in (Role.PRIOR, Role.COVARIANCE)
        if self._is_one_case(name, value.text):
            return []
        names = [self.vocabulary.key(other.name) for other in mentions(value.text)]
        is_figure = value.is_figure and all(self.vocabulary.shape(key) == SCALAR or key.stem == "x" for key in names)
        link = head if head < body else body
        return [Naming(exact, typed, text, line, link, bool(name.powers), is_figure, is_first, is_special)]

    def _is_one_case(self, head: Mention, body: str) -> bool:
        """Whether a formula for each case lacks the case's index, and so holds for those of one class only."""
        own = set(slots(head.name))
        lacks_index = own.isdisjoint(part for item in mentions(body) for part in slots(item.name))
        return self.vocabulary.is_case(head.name) and lacks_index and own <= self.vocabulary.indices

    def _leading_names(self, line: Line) -> list[Naming]:
        """In `a = b = x + y = z`, both names are given by what follows them."""
        equal = 0
        while (
            equal < len(line.chain.signs) and line.chain.sign(equal) in ("=", ":=") and equal not in line.chain.imposed
        ):
            equal += 1
        names = 0
        while names <= equal and line.sides[names].name:
            names += 1
        if names > equal > 0:
            aliases = [at for at in range(names) if is_probability(mentions(line.sides[at].text)[0].name.stem)]
            own = next((at for at in range(names) if at not in aliases), None)
            if own is None:
                return self._naming(line, 0, 1) if line.chain.sign(0) == ":=" else []
            if PRIOR in "".join(line.sides[at].text for at in aliases):
                self.vocabulary.evidence[self.vocabulary.key(mentions(line.sides[own].text)[0].name)].part = Role.PRIOR
            return [naming for at in aliases for naming in self._naming(line, at, own)]
        if line.chain.continued:
            return []
        bodies = range(names, equal + 1)
        return [
            naming for at in range(names) for body in bodies for naming in self._naming(line, at, body, body == names)
        ]

    def _trailing_name(self, line: Line) -> list[Naming]:
        last = len(line.chain.signs) - 1
        name = line.sides[-1].name
        if last < 0 or not name or line.sides[last].name or line.chain.sign(last) not in ("=", "=:", ":="):
            return []
        key = self.vocabulary.key(name.name)
        is_statistic = self.vocabulary.role(key) in (Role.MEAN, Role.COVARIANCE) and "\\sum" in line.sides[last].text
        is_new = not self._namings.get(key) and not self._namings.get(self.vocabulary.exact(name.name))
        meant = line.chain.sign(last) != "=" or (is_new and (last > 0 or is_statistic))
        return self._naming(line, last + 1, last) if meant else []

    def _captions(self, line: Line) -> list[Naming]:
        r"""\underbrace{a + b}_{c} gives c, unless another formula does."""
        found = []
        for side in line.chain.sides:
            for body, caption in captioned(side.text):
                head, text = lone(tidy(caption)), self.vocabulary.sample.reduce(self._plain(body))
                if (
                    head
                    and not head.name.stem.startswith("\\text")
                    and not self.has_formula(self.vocabulary.key(head.name))
                ):
                    name = self.vocabulary.exact(head.name)
                    is_new = name not in [self.vocabulary.exact(other.name) for other in mentions(text)]
                    found += (
                        [Naming(name, tidy(caption), text, line, -1, is_first=False)]
                        if is_new and not head.powers
                        else []
                    )
        return found

    def has_formula(self, key: Name) -> bool:
        """Whether the page gives a formula or a value for a name, or for a member of its family."""
        return any(known and self.vocabulary.key(name) == key for name, known in self._namings.items())

    def is_reused(self, naming: Naming) -> bool:
        """Whether a name has formulas on several lines, or is differentiated by, so that it has no one definition."""
        key = self.vocabulary.key(naming.name)
        lines = {
            other.line for name, known in self._namings.items() if self.vocabulary.key(name) == key for other in known
        }
        head = re.escape(naming.head)
        variable = re.compile(rf"(?:\\partial ?|\\nabla_\{{?){head}(?![_a-z(])|\({head}[,;)]")
        return (
            len(lines) > 1
            or naming.is_figure
            or any(variable.search(side.text) for line in self.lines for side in line.sides)
        )

    def model(self, line: Line) -> str | None:
        """The density of class k, if the page has said that the classes are normal."""
        at = bisect_left(self._models, (line.position, ""))
        return self._models[at - 1][1] if at else None

    def where_run(self, line: Line) -> list[Line]:
        """The chains after this one that explain its names: those of its display, and those after a "where"."""
        run: list[Line] = []
        explaining = False
        for other in self.lines[line.position + 1 : line.position + _WHERE_REACH]:
            is_derivation = other.passage is line.passage and (other.chain.arrow or line.sides[-1].text == "0")
            if is_derivation:
                break
            if other.passage is not (run[-1] if run else line).passage:
                opens = cues.WHERE.search(" ".join(other.gap.split()[:6])) and len(other.gap) < 150
                explaining = bool(opens) or (explaining and not cues.last_sentence(other.gap + "x")[1])
                if not explaining:
                    break
            run.append(other)
        return run

    def namings(self, name: Name, line: Line) -> tuple[list[Naming], list[Naming]]:
        """The nearest formulas for a name above a line and below it, nearest first.

        Those from before the name was introduced afresh are no longer in force, and follow the ones below.
        """
        known = self._namings.get(name, [])
        at = bisect_left(known, line.position, key=_position)
        near = [
            naming
            for naming in known[max(at - 4 * _NEAREST, 0) : at + 4 * _NEAREST]
            if naming.line and (naming.line is not line or naming.is_caption) and naming not in self.unusable
        ]
        below = [naming for naming in near if _position(naming) > line.position]
        above = sorted((naming for naming in near if naming not in below), key=lambda naming: -_position(naming))
        start = self._fresh_starts.get((name, line.section), 0)
        lapsed = [naming for naming in above if _position(naming) < start <= line.position]
        return [naming for naming in above if naming not in lapsed], below + lapsed


def _position(naming: Naming) -> int:
    return naming.line.position if naming.line else 0


def _continues(previous: Line, passage: Passage) -> bool:
    """Whether a formula that opens with a relation sign goes on from the one before it."""
    return (
        previous.passage is not passage and len(passage.formula.before.split()) < 3 and bool(previous.chain.sides[-1])
    )


def _is_call(head: Mention, earlier: Naming) -> bool:
    """Whether a head applies a function to a special point, such as a mean or an estimate."""
    own = mentions(earlier.head)[0].arguments
    special = [
        new
        for old, new in zip(own, head.arguments, strict=False)
        if new != old and re.search(r"[_^]|\\(hat|bar|tilde|mu)", new)
    ]
    return len(own) == len(head.arguments) and bool(special)


def _without_constant(text: str, named: set[Name], line: Line) -> Side:
    summands = split_outside(text, "+")
    for at in {0, len(summands) - 1}:
        first, *rest = split_outside(summands[at], "-")
        letter = _CONSTANT_LETTER.fullmatch(first) and mentions(first)[0].name not in named
        said = letter and (first[0] == "C" or cues.CONSTANT.search(line.prose))
        if (_CONSTANT.fullmatch(first) or said) and (rest or len(summands) > 1):
            summands[at] = "-".join(["", *rest])
            return Side("+".join(filter(None, summands)), loose=True)
    return Side(text)
