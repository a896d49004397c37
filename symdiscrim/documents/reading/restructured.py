"""Masks reStructuredText as `masking` does the other formats: every character keeps its place."""

from __future__ import annotations

import re

from .masking import DISPLAY, HEADING, blank, comment, computed, only_name

_BODY = r"(?:[ \t]*\n|(?P=indent)[ \t]+[^\n]*\n)*"
_CODE = "code|code-block|sourcecode|literalinclude|raw|doctest|testcode|testoutput|ipython|jupyter-execute|plot|nbplot"
_MARKUP = re.compile(
    r"^(?P<indent>[ \t]*)(?:"
    rf"\.\. math::(?P<math>[^\n]*\n{_BODY})"
    r"|\.\. include::[ \t]+(?P<file>[^\n]*\S)"
    rf"|(?P<code>\.\. (?:{_CODE})::[^\n]*\n{_BODY}|>>> (?:[^\n]+\n)+)"
    rf"|(?P<comment>\.\.(?=\s)(?![ \t]+(?:[\w:-]+::|[_[|]))[^\n]*\n{_BODY})"
    rf"|(?![ \t]|\.\. )(?P<lead>[^\n]*)(?P<literal>::[ \t]*\n{_BODY})"
    r"|(?P<rule>(?P<mark>[-=~^*+#\"'])(?P=mark){3,}[ \t]*$))",
    re.M,
)
_INLINE = re.compile(r":math:`(?P<role>[^`]+)`|``[^`]+``")
_OPTION = re.compile(r"^[ \t]*:[\w-]+:[^\n]*", re.M)
_NEXT_EQUATION = re.compile(r"(?<=\S)([ \t]*\n[ \t]*\n\s*)[ \t]{2}(?=\S)")


def mask_restructured(text: str) -> str:
    """`text` must end with a line break."""
    return _INLINE.sub(_inline, _MARKUP.sub(_block, text))


def _inline(match: re.Match[str]) -> str:
    return f"\\({match['role']}\\)".rjust(len(match[0])) if match["role"] else computed(match[0])


def _block(match: re.Match[str]) -> str:
    whole = match[0]
    if match["math"]:
        body = _NEXT_EQUATION.sub(r"\1\\\\", _OPTION.sub(lambda option: blank(option[0]), match["math"]))
        end = len(body.rstrip())
        return DISPLAY.rjust(len(whole) - len(body)) + body[:end] + DISPLAY + body[end + 1 :]
    if match["file"]:
        return only_name(whole, match.start("file") - match.start(), len(whole))
    if match["comment"]:
        return match["indent"] + comment(match["comment"], 2, 1)
    if match["literal"]:
        return match["indent"] + match["lead"] + blank(match["literal"])
    return HEADING.ljust(len(whole)) if match["rule"] else blank(whole)
