"""Finds the formulas and context lines of a document, with the prose round each formula."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .files import Unreadable
from .masking import CLOSE, DISPLAY, HEADING, OPEN
from .source import Located

MAX_FORMULA = 20_000
MAX_UNCLOSED = 100
_PROSE_KEPT = 400

_ENVIRONMENTS = (
    "equation|align|aligned|alignat|flalign|eqnarray|gather|gathered|multline|split|displaymath|math|IEEEeqnarray|dmath"
)
_OPENER = re.compile(
    rf"(?P<directive>{OPEN}[^{OPEN}{CLOSE}]*{CLOSE})"
    rf"|\\begin\s*\{{(?P<environment>(?:{_ENVIRONMENTS})\*?)\}}"
    rf"|(?P<heading>{HEADING}|\\(?:chapter|(?:sub)*section|paragraph)\b"
    r"|\\begin\{(?:frame|example|exercise)\}|^ {0,3}#{1,6} )"
    r"|\\(?P<edge>begin|end)\{(?:theorem|thm|lemma|lem|proposition|prop|corollary|cor|satz|theoreme)\*?\}"
    rf"|(?P<delimiter>{DISPLAY}|\$\$?|\\\[|\\\(|\\\\\(|\\\\\[(?![-\d.]+ ?[a-z]{2}\]))|\\.",
    re.M,
)
_CLOSERS = {"\\[": "\\]", "\\(": "\\)", "\\\\[": "\\\\]", "\\\\(": "\\\\)"}
_DIRECTIVE = re.compile(f"{OPEN}[^{OPEN}{CLOSE}]*{CLOSE}")
_BREAK = re.compile(r"\n[ \t]*\n|\f")
_PARAGRAPH = re.compile(r"(?:\n[ \t]*\n|\f|\\item\b)\s*[^\sa-z]")
_DOLLAR = re.compile(r"(?<!\\)\$(?![^{}]*\})")
_TEXT = re.compile(r"\\(?:[a-z]*text[a-z]*|[mh]box|tag\*?)\s*\{(?:[^{}]|\{[^{}]*\})*\}")
_SENTENCE = re.compile(r"(?<![\\\w])[A-Za-z]{2,},? +[a-z]{2,},? +[a-z]{2,}\b")
_ESCAPES = {"\\_": "_", "\\*": "*", "&lt;": "<", "&gt;": ">", "&amp;": "&", "\\\\{": "\\{", "\\\\}": "\\}"}
_MARKDOWN_ESCAPE = re.compile(r"\\\\[{}]|\\.|&[a-z]{2,3};|(?<![\d\\])(?<!\d )%[^\n]*")


@dataclass(frozen=True)
class ContextLine:
    content: Located


@dataclass(frozen=True)
class Formula:
    """`before` and `after` are the prose up to the neighbouring formulas."""

    content: Located
    environment: str  # "inline", "display", or the environment's name
    before: str
    after: str
    section: int
    in_theorem: bool
    opens_paragraph: bool


@dataclass(frozen=True)
class Unclosed:
    """A formula that never ends, or not within the limit."""

    opener: Located


@dataclass(frozen=True)
class _Span:
    start: int
    end: int
    content: Located
    environment: str
    section: int
    in_theorem: bool


def extract(document: Located, markdown: bool) -> list[ContextLine | Formula | Unclosed]:
    found = list(_scan(document, markdown))
    spans = [item for item in found if isinstance(item, _Span)]
    edges = [0, *[edge for span in spans for edge in (span.start, span.end)], len(document.text)]
    prose = [_DIRECTIVE.sub("", document.text[start:end]) for start, end in zip(edges[::2], edges[1::2], strict=True)]
    prose = [re.sub(r"[ \t]+", " ", text) for text in prose]
    items: list[ContextLine | Formula | Unclosed] = []
    count = 0
    for item in found:
        if not isinstance(item, _Span):
            items.append(item)
            continue
        for comment in _DIRECTIVE.finditer(item.content.text):
            items += context_lines(item.content[comment.start() + 1 : comment.end() - 1])
        content = item.content.sub(_DIRECTIVE, " ")
        content = content.sub(_MARKDOWN_ESCAPE, _unescaped) if markdown else content
        before, after = prose[count][-_PROSE_KEPT:], prose[count + 1][:_PROSE_KEPT]
        opens = bool(_PARAGRAPH.search(prose[count]))
        items.append(Formula(content, item.environment, before, after, item.section, item.in_theorem, opens))
        count += 1
    return items


def context_lines(content: Located) -> list[ContextLine]:
    lines = (content[match.start() : match.end()].strip() for match in re.finditer(r"[^\n]+", content.text))
    return [ContextLine(line.sub(_DOLLAR, " ").strip()) for line in lines if line]


def _unescaped(match: re.Match[str]) -> str:
    return " " if match[0].startswith("%") else _ESCAPES.get(match[0], match[0])


def _scan(document: Located, markdown: bool) -> Iterator[ContextLine | _Span | Unclosed]:
    text, position, section, unclosed = document.text, 0, 0, 0
    in_theorem = False
    while match := _OPENER.search(text, position):
        position = match.end()
        name, delimiter = match["environment"], match["delimiter"]
        if match["directive"]:
            yield from context_lines(document[match.start() + 1 : position - 1])
        elif match["heading"]:
            section += 1
        elif match["edge"]:
            in_theorem = match["edge"] == "begin"
        elif name or (delimiter and (markdown or not delimiter.startswith("\\\\"))):
            inline = delimiter in ("$", "\\(", "\\\\(")
            closer = rf"\end{{{name}}}" if name else _CLOSERS.get(delimiter, delimiter)
            end = _inline_end(text, position, closer, markdown) if inline else _display_end(text, position, closer)
            if end is not None:
                environment = "inline" if inline else (name or "display").rstrip("*")
                yield _Span(match.start(), end + len(closer), document[position:end], environment, section, in_theorem)
                position = end + len(closer)
            elif name or delimiter == "$$" or not (markdown or delimiter == "$") or _runs_on(text, position):
                unclosed += 1
                if unclosed > MAX_UNCLOSED:
                    raise Unreadable(f"more than {MAX_UNCLOSED} formulas are opened and never closed")
                yield Unclosed(document[match.start() : position])


def _runs_on(text: str, start: int) -> bool:
    """Whether a line is too long for a formula on it to be read."""
    return (
        len(text) > start + MAX_FORMULA
        and text.find("\n", start, start + MAX_FORMULA) < 0
        and not _reads_as_prose(text[start : start + 200])
    )


def _reads_as_prose(content: str) -> bool:
    return bool(_SENTENCE.search(_TEXT.sub("", _DIRECTIVE.sub("", content))))


def _display_end(text: str, start: int, closer: str) -> int | None:
    end = text.find(closer, start, start + MAX_FORMULA)
    if end < 0:
        return None
    content = text[start:end]
    return None if "\f" in content or (_BREAK.search(content) and _reads_as_prose(content)) else end


def _inline_end(text: str, start: int, closer: str, markdown: bool) -> int | None:
    if text.find(closer, start, start + MAX_FORMULA) < 0:
        return None
    pattern = re.compile(rf"({re.escape(closer)})|{_TEXT.pattern}|\\.|({_BREAK.pattern})", re.S)
    for match in pattern.finditer(text, start, start + MAX_FORMULA):
        if match[2]:
            break
        if match[1]:
            content = text[start : match.start()]
            price = text[match.end() : match.end() + 1].isdigit() and content[:1].isdigit()
            return None if markdown and closer == "$" and (price or _reads_as_prose(content)) else match.start()
    return None
