"""Habits of writing that are put into a plainer form before names are inferred."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from ..reading.source import group_end
from .classes import binders
from .mentions import closing, mentions, tidy

_BRACE = re.compile(r"\\(?:under|over)brace\s*(?=\{)")
_CAPTION = re.compile(r"\s*[_^]\s*(?:(?=\{)|(\\[A-Za-z]+|\w))")
_NAMING_SIGN = re.compile(r"^\s*(?:=:|:=|=|\\equiv|\\triangleq)")
TRANSPOSE = r"(?:\^T|\^t|\^\\top|\^\{\\mathrm\{T\}\}|')"
_TRANSPOSE_BEFORE = re.compile(rf"{TRANSPOSE} ?$")
_TRANSPOSED_VECTOR = re.compile(rf" ?(?:\([^()]+\)|(?:[a-z]|\\mu)(?:_\w)?){TRANSPOSE}")
_LEFT_TRANSPOSE = re.compile(r"(?:\{\s*\}|^)\s*\^\s*(?:[tT]|\\top|\{\s*(?:[tT]|\\top|\\mathrm\s*\{?[tT]\}?)\s*\})")
_OPENS_WITH_TRANSPOSE = re.compile(rf"(?:^|[-+(])\s*{_LEFT_TRANSPOSE.pattern}")
_MARK = r"\TransposeOfNext"  # An author's own use of it is expanded, or passed over as undefined.
_PARAMETER = r"(\\mu|\\Sigma|\\boldsymbol\{\\(?:mu|Sigma)\})"


def captioned(text: str) -> Iterator[tuple[str, str]]:
    r"""The body and the caption of each \underbrace and \overbrace."""
    for brace in _BRACE.finditer(text):
        end = group_end(text, brace.end())
        script = _CAPTION.match(text, end) if end else None
        if end and script:
            caption = script[1] or text[script.end() + 1 : (group_end(text, script.end()) or 1) - 1]
            yield text[brace.end() + 1 : end - 1], _NAMING_SIGN.sub("", caption)


def with_lowered_indices(chains: list[list[str]]) -> list[list[str]]:
    r"""Some authors write x^i for case i, and \mu^1 for class 1. Nobody writes a first power, which gives them away."""
    whole = " ; ".join(text for sides in chains for text in sides)
    summed = {head.index for sides in chains for text in sides for head in binders(text)} & set("in")
    rules = [(re.compile(rf"{_PARAMETER}\^([0-2k])(?!\d)"), r"\1_\2")] * bool(re.search(r"\\mu\}?\^1(?!\d)", whole))
    for index in summed:
        if re.search(rf"\(x\}}?\^{index}\b|x\}}?\^{index}\)\^T", whole):
            rules.append((re.compile(rf"(?<![A-Za-z\\])([xy]\}}?)\^{index}\b"), rf"\1_{index}"))
    for pattern, lowered in rules:
        chains = [[pattern.sub(lowered, text) for text in sides] for sides in chains]
    return chains


def has_left_transposes(texts: Sequence[str]) -> bool:
    """Whether the transpose is written before its operand, as in Japan and France."""
    return any(_OPENS_WITH_TRANSPOSE.search(text) for text in texts)


def with_right_transposes(text: str) -> str:
    """The tidied text, with each {}^t moved behind its operand."""
    text = tidy(_LEFT_TRANSPOSE.sub(lambda _: f" {_MARK} ", text))
    while (at := text.rfind(_MARK)) >= 0:
        before, after = text[:at], text[at + len(_MARK) :].lstrip()
        named = [item.end for item in mentions(after)[:1] if item.start == 0]
        end = closing(after, 0) if after.startswith("(") else next(iter(named), 0)
        text = f"{before} {after[:end]}^T {after[end:]}"
    return tidy(text)


def writes_rows(texts: Sequence[str]) -> bool:
    """Whether the quadratic forms are all written u S^{-1} v^T, and often enough for that to be no slip."""
    as_rows, as_columns = set(), False
    for text in texts:
        for matrix in (item for item in mentions(text) if item.inverted):
            as_columns |= bool(_TRANSPOSE_BEFORE.search(text, 0, matrix.start))
            as_rows |= {text} if _TRANSPOSED_VECTOR.match(text, matrix.end) else set()
    return len(as_rows) > 1 and not as_columns


def with_exp(text: str) -> str:
    r"""A long power of e as \exp, so that a slip in it can be looked for like any other."""
    for power in reversed(list(re.finditer(r"(?<![A-Za-z\\_])e\^(?=\{)", text))):
        end = group_end(text, power.end())
        if end and "(" in text[power.end() : end]:
            text = rf"{text[: power.start()]}\exp({text[power.end() + 1 : end - 1]}){text[end:]}"
    return text
