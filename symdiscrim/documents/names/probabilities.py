r"""Turns probabilities such as P(y=k \mid x) into named functions of the class, which are ordinary terms."""

from __future__ import annotations

import re
from dataclasses import dataclass, field

from .mentions import closing, split_outside

POSTERIOR, LIKELIHOOD, JOINT, PRIOR, EVIDENCE = (
    rf"\text{{{word}}}" for word in ("posterior", "likelihood", "joint", "prior", "evidence")
)
OTHER = r"\text{probability"

GREEK = r"\\(?:ell|alpha|beta|gamma|iota|kappa|nu)"  # the letters that serve as indices and counts
LABEL = rf"(?:[a-z]'?|\d|{GREEK})"
CASE = r"(?:_[a-z]|\^\{\([a-z]\)\})"
_HEAD = re.compile(
    r"(?P<head>(?:\\Pr|\\(?:mathbb|mathbf|mathcal|hat)\{(?:[Pp]|\\Pr)\}|\\text\{(?:Pr|Prob|prob)\}|Pr|[Ppf])"
    r"(?P<script>_(?:\w|\\[A-Za-z]+|\{[^{}]*\}))?)(?=[(\[]|\\\{)"
    r"|(?P<normal>(?:\\mathcal\{N\}|N|\\(?:var)?phi)(?:_[a-zA-Z])?)(?=\()"
    r"|\\text\{[^{}]*\}|\\[A-Za-z]+|[_^]\w"
)
_CLASS_NAME = r"(?:[CcGgwyYHDK]|\\omega|\\pi|\\Pi|\\mathcal\{[CG]\})"
_CLASS = re.compile(
    rf"(?:(?:[YyGgCcZzTtDK]|\\omega|\\mathbf\{{[yY]\}}|\\mathcal\{{[CG]\}}|\\text\{{[A-Za-z]+\}}){CASE}?=|\\text\{{[Cc]lass\}}"
    rf"|(?:[xX]|\\mathbf\{{[xX]\}})\\in ?)?(?:{_CLASS_NAME}_)?(?P<label>{LABEL})"
)
_POINT = re.compile(rf"(?:(?:X|\\mathbf\{{X\}}){CASE}?=)?(?P<point>(?:[xX]|\\mathbf\{{[xX]\}})(?:{CASE}|_0|\^\*)?)")
_PARAMETER = re.compile(r"(?:\\boldsymbol\{)?\\(?:theta|Theta|mu|Sigma|phi|pi)\}?(?:_\w)?")
_INDEX = re.compile(r"(?<=_)[a-z]\b|(?<=\^\{\()[a-z](?=\))|(?<==)[cgjkl]\b")


@dataclass
class Probabilities:
    """`typed` holds what each new name stands for, as the author first wrote it."""

    typed: dict[str, str] = field(default_factory=dict)
    _others: dict[str, int] = field(default_factory=dict)

    def reduce(self, text: str) -> str:
        parts, done = [], 0
        for match in _HEAD.finditer(text):
            start = match.end() + text.startswith("\\{", match.end())
            end = closing(text, start) if match["head"] or match["normal"] else 0
            if not end or match.start() < done:
                continue
            content = text[start + 1 : end - 1].removesuffix("\\")
            new = _normal(content) if match["normal"] else self._probability(match, content)
            if new:
                parts += [text[done : match.start()], new, " "]
                self.typed.setdefault(new, text[match.start() : end])
                done = end
        return "".join([*parts, text[done:]]).strip()

    def _probability(self, head: re.Match[str], content: str) -> str | None:
        event, *given = split_outside(split_outside(content, ";")[0], "|")
        if not given and (head["script"] or head["head"] == "f"):
            return None
        left, right = _outcomes(event), _outcomes(",".join(given))
        match left, right:
            case {"label": label, **rest}, {"point": point, **more} if not rest and not more:
                return f"{POSTERIOR}_{{{label}}}({point})"
            case {"point": point, **rest}, {"label": label, **more} if not rest and not more:
                return f"{LIKELIHOOD}_{{{label}}}({point})"
            case {"label": label, "point": point, **rest}, _ if not rest and not right:
                return f"{JOINT}_{{{label}}}({point})"
            case {"label": label, **rest}, _ if not rest and not right and not re.fullmatch("[^cgjkly12]", event):
                return f"{PRIOR}_{{{label}}}"
            case {"point": point, **rest}, _ if not rest and not right:
                return f"{EVIDENCE}({point})"
        if (
            not given
            and head["head"] in ("p", "P", "\\mathbf{P}")
            and not re.search(r"[=<>]|\\[lg]e|\\text|,|^y", event)
        ):
            return None
        indices = list(dict.fromkeys(_INDEX.findall(content)))
        pattern = _INDEX.sub(lambda match: str(indices.index(match[0])), content)
        number = self._others.setdefault(pattern, len(self._others) + 1)
        return f"{OTHER}{number}}}" + (f"_{{{','.join(indices)}}}" if indices else "")

    def restore(self, text: str) -> str:
        """Text with probabilities spelled as the author did."""
        for name, typed in self.typed.items():
            if name.startswith("\\text"):
                text = text.replace(name, typed).replace(name.partition("(")[0] + " ", typed)
        return text


def _outcomes(events: str) -> dict[str, str]:
    """What a list of events says of the class and of the point. Parameters say nothing."""
    found: dict[str, str] = {}
    for event in filter(None, split_outside(events, ",")):
        if (point := _POINT.fullmatch(event)) and "point" not in found:
            found["point"] = point["point"]
        elif (label := _CLASS.fullmatch(event)) and "label" not in found and not re.fullmatch("[yYgc]_[in]", event):
            found["label"] = label["label"]
        elif not _PARAMETER.fullmatch(event) or "_" in event:
            found["other"] = event
    return found


def _normal(content: str) -> str | None:
    parts = split_outside(content, ",;|")
    return rf"\mathcal{{N}}({parts[0]}\mid {parts[1]},{parts[2]})" if len(parts) == 3 else None


def is_probability(stem: str) -> bool:
    return stem in (POSTERIOR, LIKELIHOOD, JOINT, PRIOR, EVIDENCE) or stem.startswith(OTHER)
