"""A guess at what each name of a document stands for: its shape, its kind and its part in the theory."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from itertools import pairwise

from ...notation import Name
from ..results import Place
from . import cues, probabilities
from .classes import Sample
from .families import SLOT, Families, slots, with_slots
from .mentions import Mention, letter_of, lone, mentions

Shape = tuple[str, str]
SCALAR: Shape = ("1", "1")

_SCALARS = {
    "\\" + word
    for word in ["lambda", "pi", "sigma", "rho", "epsilon", "varepsilon", "tau", "eta", "ell", "Delta", "chi", "kappa"]
}
_FUNCTIONS = {"f", "g", "h", "J", "L", "Q", "F", "\\ell", "\\delta", "\\Phi", "\\sigma"}
_MEMBERSHIP = re.compile(r"\\in ?(?:\\math(?:bb|bf|cal)\{R\}|R|\\Re)(?:\^(\w|\{[^{}]*\}))?")
_OF_VECTORS = re.compile(r"\^T|\^\\top|(?:\\\||\\l?Vert|\|\|) ?x")  # a transpose, or a norm of x
_DIMENSION = re.compile(
    r"\(2\\pi\)\^\{?-?(?:\\frac\{?)?([a-zA-Z])\b|\\frac\{?([a-zA-Z])\}?\{?2\}?\\log ?[({]?2\\pi"
    r"|\b([a-zA-Z]) ?\\log ?[({]?2\\pi"
)


class Role(Enum):
    POINT = auto()
    MEAN = auto()
    COVARIANCE = auto()
    DIRECTION = auto()
    PRIOR = auto()
    COUNT = auto()
    OTHER = auto()


@dataclass
class Evidence:
    """What the page shows of one name."""

    place: Place | None = None  # the line that says most about it
    transposed: bool = False
    inverted: bool = False
    is_factor: bool = False  # as L is in S = L L^T, and so neither symmetric nor orthogonal
    words: str = ""
    stated: Shape | None = None
    part: Role | None = None  # shown by its place in a formula, such as a Mahalanobis distance
    calls: int = 0
    uses: int = 0


class Vocabulary(Families):
    def __init__(self, texts: Sequence[str], sample: Sample, distinct: Iterable[Name], labels: set[str]) -> None:
        super().__init__(texts, sample, distinct, labels)
        self.evidence: dict[Name, Evidence] = defaultdict(Evidence)
        for text in texts:
            for mention in mentions(text):
                self._count(mention)
            self._find_distances(text)
        of_vectors = any(map(_OF_VECTORS.search, texts))
        self.multivariate = of_vectors or any(item.transposed for item in self.evidence.values()) or bool(self._bold)
        self._speaks_of_x = any(letter_of(key) in "xX" for key in self.evidence)
        self.speaks_of_priors = self.speaks_of_rows = False
        whole = " ; ".join(texts)
        self._design = bool(re.search(r"X\}?(\^T|\^\\top|\^\\mathrm\{T\}|') ?(\\mathbf\{)?[XHy]", whole))
        self.stated_dimension = ""
        used = Counter("".join(groups) for groups in _DIMENSION.findall(whole))
        self._dimension_is_known = bool(used.keys() - {sample.total})
        self.dimension_is_shown = self._dimension_is_known  # by a formula, and not just by the prose
        self._applied = Counter(use for text in texts for use in self._applications(text))
        taken = {key.stem for key, item in self.evidence.items() if item.transposed and not (key.sub or key.bold)}
        taken |= set(re.findall(r"(?<![\w_+-])1-(p)(?![\w(^/])", whole))  # a probability
        taken |= {letter for letter in "dDM" if Name(letter) in self.evidence}
        spare = [letter for letter in "pdDM" if letter not in taken]
        self.dimension = next(iter([letter for letter, _ in used.most_common() if letter != sample.total] + spare), "p")

    def _count(self, mention: Mention) -> None:
        evidence = self.evidence[self.key(mention.name)]
        evidence.transposed |= mention.transposed
        evidence.inverted |= mention.inverted
        evidence.calls += bool(mention.arguments)
        evidence.uses += 1

    def _find_distances(self, text: str) -> None:
        """In (x - s)^T C^{-1} (x - s), s is a mean and C a covariance, whatever their letters."""
        found = mentions(text)
        for x, mean, matrix, *again in zip(*[found[at:] for at in range(5)], strict=False):
            is_gap = letter_of(x.name) in "xX" and text[x.end : mean.start] == "-" and x.transposed
            if (
                is_gap
                and matrix.inverted
                and [item.name for item in again] == [x.name, mean.name]
                and letter_of(mean.name) not in "xXyz"
            ):
                self.evidence[self.key(mean.name)].part = Role.MEAN
                self.evidence[self.key(matrix.name)].part = Role.COVARIANCE

    def _applications(self, text: str) -> Iterator[tuple[Name, bool]]:
        """Each name that multiplies a point, a mean or a covariance from the left, and whether it is transposed."""
        for first, second in pairwise(mentions(text)):
            is_product = text[first.end : second.start].strip() in ("", "(")
            if is_product and letter_of(second.name) in ("x", "m", "\\mu", "S", "\\Sigma"):
                yield self.key(first.name), first.transposed

    def _note_projection(self, key: Name, rows: str, cols: str) -> None:
        """A map of a stated shape shows the number of variables better than the prose, which counts its outputs too."""
        lead = self._applied[key, True] - self._applied[key, False]
        size = rows if lead > 0 else cols
        is_settled = self.stated_dimension or self.dimension_is_shown
        if lead and rows != cols and not {rows, cols} & {"", "1"} and size not in self.counts and not is_settled:
            self.dimension, self._dimension_is_known, self.dimension_is_shown = size, True, True

    def is_function(self, key: Name) -> bool:
        """Whether a bracket after an undefined name holds its arguments."""
        evidence, letter = self.evidence[key], letter_of(key)
        if (
            self.is_count(key)
            or self.role(key) in (Role.MEAN, Role.COVARIANCE, Role.PRIOR)
            or evidence.transposed
            or (letter == "\\sigma" and key.sub)
            or (evidence.inverted and letter not in _FUNCTIONS)
        ):
            return False
        return (
            letter.startswith("\\text")
            or letter in _FUNCTIONS
            or (evidence.calls == evidence.uses and letter != "\\lambda")
        )

    def describe(self, text: str, words: str, place: Place) -> None:
        """Take note of what the prose says of a name that stands alone."""
        for mention in mentions(text):
            evidence = self.evidence[self.key(mention.name)]
            evidence.place = evidence.place or place
        if (name := lone(text)) and words:
            evidence = self.evidence[self.key(name.name)]
            evidence.place = evidence.place if evidence.words else place
            evidence.words += " " + words if len(evidence.words) < 400 else ""

    def state(self, text: str, place: Place) -> None:
        """Take note of each `x, y \\in \\mathbb{R}^p` or `x_1, \\dots, x_n \\in \\mathbb{R}^p` in a formula."""
        for match in _MEMBERSHIP.finditer(text):
            sizes = [size.strip() for size in (match[1] or "1").strip("{}").split("\\times")]
            end = match.start()
            for mention in reversed(mentions(text)):
                if mention.end == end and len(sizes) < 3:
                    self.state_shape(mention.name, (sizes[0], [*sizes, "1"][1]), place)
                    listed = re.search(r",(?:\\cdots ?,?)?$", text[: mention.start])
                    end = listed.start() if listed else -1
                    if listed and listed[0] != "," and match[1] and len(slots(mention.name)) == 1:
                        self.state_shape(with_slots(mention.name, [SLOT]), (sizes[0], [*sizes, "1"][1]), place)

    def state_dimension(self, letter: str) -> None:
        """The first count of variables that the page names. Later ones are often of a subspace."""
        if not self._dimension_is_known and letter not in self.counts:
            self.dimension, self._dimension_is_known = letter, True

    def state_shape(self, name: Name, shape: Shape, place: Place) -> None:
        key = self.key(name)
        evidence = self.evidence[key]
        if evidence.stated:
            return
        rows, cols = (size if re.fullmatch("[A-Za-z1]", size) else "" for size in shape)
        if rows not in ("1", "") and cols == "1" and letter_of(key) in ("x", "X", "\\mu") and not self.stated_dimension:
            self.dimension = self.stated_dimension = rows
            self._dimension_is_known = True
        self._note_projection(key, rows, cols)
        for size in sorted({rows, cols} & set("pdD"), reverse=True):
            self.state_dimension(size)
        evidence.stated, evidence.place = (
            (rows or self.dimension, cols or ("q" if shape[0] != shape[1] else self.dimension)),
            place,
        )

    def is_count(self, key: Name) -> bool:
        if key.bold or self.evidence[key].transposed or key.stem != letter_of(key):
            return False
        if key.sub:
            return key.stem in ("n", "N", self.sample.size)
        return key.stem in self.counts | {self.dimension, "n", "N", "K", "G"}

    def is_firm(self, key: Name) -> bool:
        """Whether the page leaves little doubt that a name is a vector or a matrix."""
        return self.shape(key) != SCALAR and (self.role(key) is not Role.OTHER or bool(self.evidence[key].stated))

    def shape(self, key: Name) -> Shape:
        evidence, letter, p = self.evidence[key], letter_of(key), self.dimension
        if evidence.stated:
            rows, cols = evidence.stated  # A long text may change its letter for the number of variables.
            of_variables = cols in ("1", rows) and rows != "1" and self.role(key, evidence.stated) is not Role.OTHER
            is_data = letter in "yYzZ" or rows not in "pdDnNm"
            return (
                (p, p if cols == rows else "1")
                if of_variables and self.stated_dimension and not is_data
                else evidence.stated
            )
        words = evidence.words
        marked = key.bold or evidence.transposed
        capital = letter.lstrip("\\")[0].isupper()
        if self.is_count(key) or letter.startswith("\\text") or (letter in _SCALARS and not marked):
            return SCALAR
        if key.stem.startswith("\\bar") or (letter == "X" and not self._design and "matrix" not in words):
            return (p, "1") if marked or (self.multivariate and letter in "xX") else SCALAR
        if not capital:
            usual = letter in ("x", "\\mu", "m", "w", "u", "v") and not (slots(key)[-1:] == ["0"] and letter == "w")
            component = letter in "xw" and key.stem == letter and key.sub and SLOT not in key.sub
            component = component or any(head.high == p for head in self._examples.get(key, (key, []))[1])
            said = re.search(r"vector\s*$|direction", words)
            return (p, "1") if marked or said or (usual and self.multivariate and not component) else SCALAR
        if letter == "X":
            return self.sample.total, p
        if (
            letter in "WAVU"
            and evidence.transposed
            and not evidence.inverted
            and not re.search("scatter|square|symm|ortho", words)
        ):
            return (p, "q") if letter == "W" or "project" in words else (p, p)
        is_matrix = (
            marked or evidence.inverted or "matri" in words or letter in ("S", "\\Sigma", "\\Lambda", "W", "B", "A")
        )
        return (p, p) if is_matrix else SCALAR

    def role(self, key: Name, shape: Shape | None = None) -> Role:
        evidence, letter = self.evidence[key], letter_of(key)
        rows, cols = shape or self.shape(key)
        words = evidence.words
        if (rows, cols) == SCALAR and self.is_count(key):
            return Role.COUNT
        if evidence.part:
            return evidence.part
        if cols == "1":
            if letter == "\\mu" or key.stem.startswith("\\bar") or (letter == "m" and (rows != "1" or key.sub)):
                return Role.MEAN
            indices = slots(key).count(SLOT)
            is_data = letter in "yYzZ" and (indices > 1 if rows == "1" else indices > 0 or not self._speaks_of_x)
            if letter in ("x", "X") or is_data:
                return Role.POINT
            if rows == "1":
                is_prior = (
                    letter in ("\\pi", probabilities.PRIOR)
                    or (letter in ("q", "p", "P", "\\phi", "\\alpha") and "prior" in words)
                    or (letter in ("q", "p", "P") and bool(key.sub) and not evidence.calls and self.speaks_of_priors)
                )
                return Role.PRIOR if is_prior else Role.OTHER
            if re.search(r"\b(means?|centroids?)( vectors?)?\b", words) and "differ" not in words and letter in "cuM":
                return Role.MEAN
            return (
                Role.DIRECTION
                if letter in ("w", "a", "b", "v", "\\beta") and (evidence.transposed or key.bold)
                else Role.OTHER
            )
        if rows != cols or (re.search("precision|inverse", words) and letter != "\\Sigma" and letter != "S"):
            return Role.OTHER
        usual = letter in ("S", "\\Sigma") or (letter in "WC" and evidence.inverted)
        usual |= letter in "BT" and self.evidence[self.key(Name("W"))].inverted
        return Role.COVARIANCE if usual or cues.COVARIANCE.search(words) else Role.OTHER

    def is_between(self, key: Name) -> bool:
        label = "".join(key.sub).lower()
        return label in ("b", "between", "bet") or (letter_of(key) == "B" and not label)

    def kind(self, key: Name, shape: Shape, strongest: bool) -> str:
        """The kind that convention gives a name; or, if `strongest`, the most that its author could plausibly mean."""
        role, letter, words = self.role(key, shape), letter_of(key), self.evidence[key].words
        rows, cols = shape
        if shape == SCALAR:
            positive = (
                strongest or role is Role.PRIOR or letter in ("\\sigma", "f") or probabilities.is_probability(letter)
            )
            return "count" if role is Role.COUNT else "positive" if positive else "real"
        if rows != cols:
            return f"vector({rows})" if cols == "1" else f"matrix({rows}, {cols})"
        if role is Role.COVARIANCE:
            return f"{'psd' if self.is_between(key) and not strongest else 'spd'}({rows})"
        strongest &= not self.evidence[key].is_factor
        said = [kind for kind, pattern in _SAID.items() if re.search(pattern, words)]
        if strongest and letter in ("U", "V", "Q", "P", "R", "O", "\\Gamma", "\\Phi") and self.evidence[key].transposed:
            said.append("orthogonal")
        if letter == "\\Lambda" and "precision" not in words:
            said.append("diagonal")
        if strongest and not re.search(r"\b(any|arbitrary|general)\b", words):
            said = [kind for kind in said if kind in ("orthogonal", "diagonal")] + ["spd"]
        return f"{said[0]}({rows})" if said else f"matrix({rows}, {rows})"


_SAID = {
    "orthogonal": r"ortho(gonal|normal)|rotation",
    "diagonal": r"\bdiagonal",
    "spd": r"positive.definite|precision",
    "psd": r"semi-?definite",
    "symmetric": r"\bsymmetric",
    "invertible": r"invertible|non-?singular",
}
