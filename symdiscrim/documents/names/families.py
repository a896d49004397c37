"""Tells which scripts of a document's names are indices, and which range each family runs over."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from ...notation import Name
from .classes import OWN_CLASS, Binder, Sample, binders
from .mentions import Mention, letter_of, mentions
from .probabilities import GREEK

SLOT = "#"
Example = tuple[Name, list[Binder]]  # a member of a family, with the range of each of its indices

_INDEX_LETTERS = {"i", "j", "k", "l", "\\ell", "g", "h", "c", "r", "y", OWN_CLASS, "\\iota"}
_CAPITAL = re.compile(r"[A-Z]|\\Sigma")
_ONE_LETTER = re.compile(rf"\w|{GREEK}")
INTERCEPTS = {"w", "b", "a", "\\beta", "\\theta", "\\alpha", "\\omega", "c"}


def slots(name: Name) -> list[str]:
    """The parts of a name's scripts that could be indices."""
    raised = [script[1:-1] for script in name.sup if script[0] == "("]
    parts: list[str] = []
    for text in (text for script in (name.sub, *raised) for text in script if text != ","):
        parts[-1:] = [parts[-1] + text] if text == "'" and parts else [*parts[-1:], text]
    return parts


def with_slots(name: Name, parts: Sequence[str]) -> Name:
    rest = list(parts)
    sub = [rest.pop(0) for _ in slots(name._replace(sup=()))]
    sup = tuple(("(", rest.pop(0), ")") if script[0] == "(" and rest else script for script in name.sup)
    return name._replace(sub=tuple(",".join(sub).replace(",", " , ").split()), sup=sup)


def sample_of(texts: Sequence[str]) -> Sample:
    """How these formulas count cases and classes."""
    whole = " ; ".join(texts)
    sizes = Counter(re.findall(r"(?<![\\A-Za-z])(?<!mathbf\{)([nN])_(?:[kcgjil\d]|\\ell)", whole))
    sizes = sizes or Counter(re.findall(rf"\\frac\{{?1\}}?\{{([mlM]|\\ell|\\nu)_(?:[kcgjil\d]|{GREEK})\}}", whole))
    sizes = sizes or Counter(re.findall(r"=1\}\^\{([a-zM])_[kcgjil]\}", whole))
    size = sizes.most_common(1)[0][0] if sizes else "n"
    limited = [head for text in texts for head in binders(text) if head.low and _ONE_LETTER.fullmatch(head.high)]
    of_classes = [
        head
        for head in limited
        if head.high in "KGCcgkLJ12"
        or (head.high not in (*"nNpdD", size) and (head.index in "kgc" or f"{size}_{head.index}" in whole))
    ]
    totals = Counter(head.high for head in limited if head not in of_classes and head.high in (*"nNmMl", size))
    total = totals.most_common(1)[0][0] if totals else size
    if of_classes:
        return Sample(size, total, *Counter((head.low, head.high) for head in of_classes).most_common(1)[0][0])
    numbered = re.findall(r"(\\?[A-Za-z]+)\}*_\{?(\d)", re.sub(r"\\bar\{[^_]*\}", r"\\mu", whole))
    labels = {label for letter, label in numbered if letter in ("\\mu", "m", "\\pi", "\\Sigma")} or {
        label for letter, label in numbered if letter not in INTERCEPTS | {"x", "X", "H", "\\lambda"}
    }
    first, last = ("0", "1") if labels == {"0", "1"} else ("1", "2" if labels == {"1", "2"} else "K")
    return Sample(size, total, first, last)


def unlike_their_twins(definitions: Sequence[tuple[Name, str]], chains: Sequence[Sequence[str]]) -> list[Name]:
    """The plain names that do not mean their bold twins.

    One is defined by its twin; or the two are defined from different names, and a formula uses both.
    """

    def stems(text: str) -> set[str]:
        return {mention.name.stem for mention in mentions(text)}

    def weights(stem: str, sides: Sequence[str]) -> set[bool]:
        return {mention.name.bold for side in sides for mention in mentions(side) if mention.name.stem == stem}

    found = []
    for name, body in definitions:
        twins = [stems(text) for other, text in definitions if not name.bold and other == name._replace(bold=True)]
        differs = twins and stems(body) not in twins and any(len(weights(name.stem, sides)) > 1 for sides in chains)
        if differs or (not name.bold and True in weights(name.stem, [body])):
            found.append(name)
    return found


def label_letters(definitions: Sequence[tuple[Name, str]], texts: Sequence[str]) -> set[str]:
    """The subscripts that abbreviate a word, as in S_c for a combined covariance or X_c for centred data.

    Such a letter stands on one stem only, and no sum runs over it. Either that stem is a capital with no other
    subscript, or the name's formula sums over the stem's family.
    """
    indexed = {(item.name.stem, part) for text in texts for item in mentions(text) for part in slots(item.name)}
    bound = {head.index for text in texts for head in binders(text)}
    letters, stems = Counter(part for _, part in indexed), Counter(stem for stem, _ in indexed)
    lone = {(stem, part) for stem, part in indexed if letters[part] == 1 and part not in bound}
    found = {part for stem, part in lone if _CAPITAL.fullmatch(stem) and stems[stem] == 1 and part not in "ijk"}
    for name, body in definitions:
        inner = {(item.name.stem, part) for item in mentions(body) for part in slots(item.name)}
        if any((name.stem, head.index) in inner for head in binders(body)):
            found |= {part for part in slots(name) if (name.stem, part) in lone - inner}
    return found


class Families:
    """A key is a name with # for each index, in the weight that the page mostly gives it."""

    def __init__(self, texts: Sequence[str], sample: Sample, distinct: Iterable[Name], labels: set[str]) -> None:
        """`distinct` are plain names that do not mean their bold twins, and `labels` are letters that index nothing."""
        self.sample = sample
        heads = [head for text in texts for head in binders(text)]
        bound = {head.index for head in heads}
        self.counts = {sample.total, sample.last} | {head.high for head in heads}
        self.indices = (_INDEX_LETTERS - self.counts - labels) | bound
        found = [(text, mention) for text in texts for mention in mentions(text)]
        self._families = {self._pattern(mention.name) for _, mention in found} - {m.name for _, m in found}
        self._bold = {self._family(mention.name) for _, mention in found if mention.name.bold}
        self._bold -= {self._family(name)._replace(bold=True) for name in distinct}
        self._keys: dict[Name, Name] = {}
        self._names: dict[str, list[Name]] = {}
        self._exact: dict[Name, Name] = {}
        self._examples: dict[Name, Example] = {}
        for text, mention in found:
            if self.key(mention.name) not in self._examples and (example := self.example(text, mention)):
                self._examples[self.key(mention.name)] = example

    def _pattern(self, name: Name) -> Name:
        """The name with # for its index letters."""
        parts = slots(name)
        is_index = [part.rstrip("'") in self.indices for part in parts]
        is_word = not all(is_index) and all(len(part) == 1 and part.islower() for part in parts)  # S_{pl}
        if len(parts) > 2 or not any(is_index) or is_word:
            return name
        return with_slots(name, [SLOT if index else part for part, index in zip(parts, is_index, strict=True)])

    def _family(self, name: Name) -> Name:
        parts = slots(name)
        whole = with_slots(name, [SLOT] * len(parts)) if 0 < len(parts) < 3 else name
        numerals = [part for part in parts if part.isdigit() or parts == [self.sample.last]]
        letter = letter_of(name)
        if not numerals or not all(part in numerals or part.rstrip("'") in (*self.indices, SLOT) for part in parts):
            return self._pattern(name)
        if parts[-1] == "0" and letter in INTERCEPTS:
            whole = with_slots(name, [*[SLOT] * (len(parts) - 1), "0"])
        elif ("0" in numerals and self.sample.first != "0") or (
            letter in "xXyz" and name.stem == letter and len(parts) < 2
        ):
            return self._pattern(name)
        twins = (whole, whole._replace(bold=not whole.bold))
        return whole if any(twin in self._families for twin in twins) else self._pattern(name)

    def key(self, name: Name) -> Name:
        if name not in self._keys:
            family = self._family(name)
            is_size = family.stem in self.counts | {"n", "N", "p", "d", "D"} and not (family.sub and family.stem == "m")
            twin = family._replace(bold=True)
            self._keys[name] = twin if twin in self._bold and not is_size else family
        return self._keys[name]

    def exact(self, name: Name) -> Name:
        """The key, but with numerals kept: \\mu_1 and \\mu_2 differ, and \\mu_k and \\mu_l do not."""
        if name not in self._exact:
            self._exact[name] = self._pattern(name)._replace(bold=self.key(name).bold)
        return self._exact[name]

    def names(self, text: str) -> list[Name]:
        """The distinct `exact` keys in a formula."""
        if text not in self._names:
            self._names[text] = list(dict.fromkeys(self.exact(mention.name) for mention in mentions(text)))
        return list(self._names[text])

    def example(self, text: str, mention: Mention) -> Example | None:
        """A member of a family with a range for each index, if sums give one. An index beside theirs is a class."""
        heads = {head.index: head for head in binders(text) if head.start < mention.start and head.low and head.high}
        parts, pattern = slots(mention.name), slots(self.key(mention.name))
        if len(parts) != len(pattern) or SLOT not in pattern or not any(part in heads for part in parts):
            return None
        label = next(letter for letter in "kgcl" if letter not in {*parts, *self.counts}) if len(parts) > 1 else ""
        parts = [label if slot == SLOT and part.isdigit() else part for part, slot in zip(parts, pattern, strict=True)]
        letters = [part for part, slot in zip(parts, pattern, strict=True) if slot == SLOT]
        ranges = [heads.get(letter) or Binder(letter, self.sample.first, self.sample.last, 0, 0) for letter in letters]
        plain = all(_ONE_LETTER.fullmatch(head.high) or self.sample.class_of(head) for head in ranges)
        lone_class = any(letter not in heads for letter in letters) and any(
            head.high == self.sample.last for head in heads.values()
        )
        if not plain or lone_class or len(set(letters)) < len(letters):
            return None
        return with_slots(mention.name, parts), ranges

    def is_case(self, name: Name) -> bool:
        """Whether this is a family with one member for each case of the sample."""
        key = self.key(name)
        if slots(key) != [SLOT] or (key.stem == self.sample.size and not key.bold):
            return False
        if key not in self._examples:
            return key.stem in ("x", "y")
        head = self._examples[key][1][0]
        return head.high == self.sample.total or bool(self.sample.class_of(head))

    def ranged(self, key: Name, example: Example | None, sample: Sample, by_class: bool) -> tuple[str, str]:
        """A member of a family and its ranges, such as `x_i` and ` for i in 1..n`. A plain name has none."""
        count = slots(key).count(SLOT)
        label, case = (next(c for c in letters if c not in self.counts) for letters in ("kgcl", "ijr"))
        nested = [f"{label} in {sample.first}..{sample.last}", f"{case} in 1..{sample.size}_{label}"]
        name, heads = example or (count == 2 and self._examples.get(key)) or (key, [])
        if self.is_case(key) and by_class:
            name, ranges = key._replace(sub=(label, ",", case), sup=()), nested
        elif heads and all(sample.class_of(head) in (None, *[other.index for other in heads]) for head in heads):
            ranges = [f"{head.index} in {head.low}..{head.high}" for head in heads]
        else:
            letters = iter([case] if self.is_case(key) else [label, case])
            ranges = [f"{case} in 1..{sample.total}"] if self.is_case(key) else nested[:count]
            name = with_slots(key, [next(letters) if part == SLOT else part for part in slots(key)]) if count else key
        return name._replace(bold=key.bold).latex(), f" for {', '.join(ranges)}" if ranges else ""

    def nested_member(self, key: Name, label: str, case: str) -> str:
        """The member of a doubly indexed family for one case of one class, in the order that the page writes them."""
        heads = self._examples.get(key, (key, []))[1]
        letters = [case, label] if heads and self.sample.class_of(heads[0]) else [label, case]
        return with_slots(key, letters).latex() + " "
