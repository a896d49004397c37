r"""Turns sums over the members of a class into ordinary sums.

First every spelling (i \in C_k, i: y_i = k, an indicator) becomes \sum_{i=1}^{n_k}. Then, where a claim needs it, the
cases are numbered within their classes: x_i becomes x_{k,i}, and a sum over all cases a double sum.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache

from ...notation.names import Name
from .mentions import closing, mentions
from .probabilities import CASE, GREEK, LABEL

OWN_CLASS = "\\kappa"  # the class of the case in hand, as in \mu_{y_i}

_SET = r"(?:[A-Zc]|\\(?:omega|Omega|pi|Pi|chi)|\\math(?:cal|bf)\{[A-Z]\})"
_MEMBER_OF = rf"\\in ?(?:{_SET}[_^]|\\text\{{(?:[Cc]lass|[Gg]roup)\}}_?|(?=[cgjk]))\{{?\(?(?P<set>{LABEL})\)?\}}??"
_HAS_LABEL = rf"(?:[yYgGcCtzl]|\\ell|\\mathbf\{{y\}})(?P<case>{CASE})=(?:[Cc]_|\\omega_)?(?P<label>{LABEL})"
_VALUE = r"(?:[xXyz]|\\mathbf\{[xXyz]\})"
_CLASS_SUM = re.compile(
    rf"(?:(?P<value>{_VALUE})(?P<its>{CASE})?|(?P<index>[a-z])(?:=1)?)?(?:(?:[:|,]|\\text\{{[^{{}}]*\}})?{_HAS_LABEL}|{_MEMBER_OF})"
)
_ALL_CLASSES = re.compile(r"(?<=\\sum)_\{([a-z])\\in ?(?:[CK]|\\mathcal\{[CKY]\})\}")
_TWO_CLASSES = re.compile(r"(?<=\\sum)_\{([a-z])\\in ?\\\{(?=0,1|1,2)(\d),(\d)\\\}\}")
_WHOLE_SUM = re.compile(rf"(?P<value>{_VALUE})(?P<its>{CASE})?(?:\\in ?{_SET})?")
_SUM = re.compile(r"\\(?:sum|prod)(?:\^(?:\w|\{[^{}]*\}))?_")
_UPPER = re.compile(r"\^(?:\w|\\[A-Za-z]+|\{(?:[^{}]|\{[^{}]*\})*\})")
_ONE = r"(?:1|I|\\math(?:bf|bb|cal)\{[1I]\}|\\delta|\\chi)"
_INDICATOR = re.compile(
    rf"(?:\\cdot ?)?(?:{_ONE}(?:_\{{(?:\\\{{|[(\[])?|\\\{{|[(\[])|\[)(?:{_HAS_LABEL})"
    rf"(?:\\\}}\}}|[)\]]\}}|\\\}}|[)\]}}])"
)
_SIZE_OF_SET = re.compile(rf"(?:\||\\lvert ?|\\#){{1}}(?:[CDGXI]|\\omega|\\mathcal\{{[A-Z]\}})_({LABEL})(?:\||\\rvert)")
_LABEL_OF_CASE = re.compile(rf"_\{{(?:[ygczt]{CASE}|[ygck]\([a-z]\))\}}")
_BINDER = re.compile(
    rf"\\(?P<operator>sum|prod)_(?:(?P<bare>[a-z]|{GREEK})|\{{(?P<index>[a-z]'?|{GREEK})(?:=(?P<low>\d))?\}})"
    rf"(?:\^(?P<high>\w|{GREEK}|\{{(?:[^{{}}]|\{{[^{{}}]*\}})*\}}))?"
)


@dataclass(frozen=True)
class Binder:
    """The head of a sum or product. Limits that were not written are empty."""

    index: str
    low: str
    high: str
    start: int
    end: int


@lru_cache(maxsize=8192)
def binders(text: str) -> list[Binder]:
    return [
        Binder(
            m["bare"] or m["index"], m["low"] or "", re.sub(r"^\{(.*)\}$", r"\1", m["high"] or "").strip(), *m.span()
        )
        for m in _BINDER.finditer(text)
    ]


@dataclass(frozen=True)
class Sample:
    """How a document speaks of its cases: n_k of them in class k, n in all, with classes from `first` to `last`."""

    size: str = "n"
    total: str = "n"
    first: str = "1"
    last: str = "K"

    def class_of(self, binder: Binder) -> str | None:
        match = re.fullmatch(rf"{re.escape(self.size)}_\{{?({LABEL})\}}?", binder.high)
        return match[1] if match else None

    def reduce(self, text: str, weights: re.Pattern[str] | None = None) -> str:
        """`weights` matches the document's own indicators, such as t_{nk}, with the groups `case` and `label`."""
        text = _TWO_CLASSES.sub(r"_{\1=\2}^\3 ", _ALL_CLASSES.sub(r"_\1 ", text))
        for match in reversed(list(_SUM.finditer(text))):
            text = self._class_sum(text, match)
        for pattern in filter(None, (_INDICATOR, weights)):
            for match in reversed(list(pattern.finditer(text))):
                text = self._weighted_sum(text, pattern.match(text, match.start()))
        text = _SIZE_OF_SET.sub(lambda match: f" {self.size}_{match[1]} ", text)
        return _LABEL_OF_CASE.sub(lambda _: f"_{{{OWN_CLASS}}}", text).strip()

    def _class_sum(self, text: str, head: re.Match[str]) -> str:
        start = head.end()
        braced = text.startswith(("{", "\\mathbf{"), start)
        end = closing(text, text.index("{", start)) if braced else start + 1
        script = text[start:end].removeprefix("{").removesuffix("}" if text.startswith("{", start) else "")
        match = _CLASS_SUM.fullmatch(re.sub(r"^\\\{(.*)\\\}$", r"\1", script)) or _WHOLE_SUM.fullmatch(script)
        if not end or not match:
            return text
        found = match.groupdict()
        upper = _UPPER.match(text, end)
        rest = text[upper.end() if upper else end :]
        index = found.get("index") or (found["its"] or found.get("case") or "").strip("_^{()}")
        if not index and found["value"]:
            index = "r"
            bare = re.compile(rf"\\(?:bar|hat|tilde)\{{?{_VALUE}|({re.escape(found['value'])})(?!_)|\\[A-Za-z]+")
            rest = bare.sub(lambda other: f"{other[1]}_r " if other[1] else other[0], rest)
        label = found.get("set") or found.get("label")
        high = f"{self.size}_{label}" if label else self.total
        return f"{text[: head.start() + 5].rstrip('_^')}_{{{index}=1}}^{{{high}}}{rest}" if index else text

    def _weighted_sum(self, text: str, weight: re.Match[str] | None) -> str:
        """Move an indicator into the range of its sum, if it is a factor of the whole summand."""
        if weight is None:
            return text
        index = weight["case"].strip("_^{()}")
        heads = [binder for binder in binders(text[: weight.start()]) if binder.index == index]
        between = text[heads[-1].end : weight.start()] if heads else "+"
        if not heads or self.class_of(heads[-1]) or not _is_product(between):
            return text
        head = (
            f"{text[heads[-1].start : heads[-1].start + 5].rstrip('_')}_{{{index}=1}}^{{{self.size}_{weight['label']}}}"
        )
        rest = text[weight.end() :].removeprefix("\\cdot")
        inner = [binder for binder in binders(between) if binder.index == weight["label"]]
        cut = inner[-1].end if inner else 0
        summand = between[cut:] + " " + rest
        one = "1" if re.match(r"\s*($|[-+})\]/]|\\\})", summand) else ""
        return f"{text[: heads[-1].start]}{between[:cut]}{head}{one}{summand}"

    def is_by_class(self, text: str, is_case: Callable[[Name], bool]) -> bool:
        """Whether the text picks some of the cases by their class."""
        members = {binder.index for binder in binders(text) if self.class_of(binder)}
        return OWN_CLASS in text or any(is_case(m.name) and case_index(m.name) in members for m in mentions(text))

    def by_class(self, text: str, is_case: Callable[[Name], bool]) -> str:
        """The text with cases numbered within their classes."""
        cases = [mention for mention in mentions(text) if is_case(mention.name)]
        indices = {case_index(mention.name) for mention in cases}
        heads = [head for head in binders(text) if head.index in indices or head.high == self.total]
        spare = dict(zip(sorted({head.index for head in heads}), (OWN_CLASS, "\\iota"), strict=False))
        edits = []
        for head in heads:
            if not self.class_of(head) and head.index in spare:
                operator, label = text[head.start : head.start + 5].rstrip("_"), spare[head.index]
                over_classes = f"{operator}_{{{label}={self.first}}}^{{{self.last}}}"
                edits.append(
                    (head.start, head.end, f"{over_classes}{operator}_{{{head.index}=1}}^{{{self.size}_{label}}}")
                )
        for mention in cases:
            index = case_index(mention.name)
            head_above = next((h for h in reversed(heads) if h.index == index and h.start < mention.start), None)
            label = (self.class_of(head_above) or spare.get(index, OWN_CLASS)) if head_above else OWN_CLASS
            powers = "".join("'" if power == ("'",) else f"^{{{' '.join(power)}}}" for power in mention.powers)
            name = mention.name._replace(sub=(label, ",", index), sup=())
            edits.append((mention.start, mention.end, f"{name.latex()}{powers}"))
        for start, end, new in sorted(edits, reverse=True):
            text = text[:start] + new + text[end:]
        return text


def case_index(name: Name) -> str:
    """The i of x_i or x^{(i)}."""
    return "".join(name.sub or (name.sup[0][1:-1] if name.sup else ()))


def _is_product(text: str) -> bool:
    """Whether a summand that starts with this text is still a product, with no bracket left open."""
    depth = 0
    for character in text:
        depth += (character in "([{") - (character in ")]}")
        if depth < 0 or (depth == 0 and character in "+-/"):
            return False
    return depth == 0
