"""Text to tokens. Synonyms get one spelling, fonts are resolved, and whatever is only typography is dropped."""

from __future__ import annotations

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache, partial
from itertools import pairwise
from string import ascii_letters, digits
from typing import NamedTuple

from . import spellings as known
from .errors import Span, TooLarge
from .limits import MAX_NESTING, check_length

COMPUTED = "\x05"  # stands in a formula for a part that a program fills in
GAP, ROW, THIN = r"\quad", r"\\", r"\;"


class Kind(Enum):
    LETTER = auto()  # x, \mu, \mathcal{N}
    WORD = auto()  # \text{SSE} or \text{ for all }, however it was set upright
    DIGIT = auto()
    MARK = auto()  # any other sign or command
    FAULT = auto()  # its text says what is wrong


class Token(NamedTuple):
    """`upright` also marks an operator that is a command, and a bracket after \\left or \\right."""

    text: str
    start: int
    end: int
    kind: Kind = Kind.MARK
    bold: bool = False
    upright: bool = False

    @property
    def span(self) -> Span:
        return self.start, self.end

    @property
    def words(self) -> str:
        return self.text[len(r"\text{") : -1]


_new_token = partial(tuple.__new__, Token)  # from all its fields, in half the time of `Token(...)`
_PIECE = re.compile(
    r"""(?P<silent> (?<![\d\s])\s*%[^\n]* | \s+ | \(\\?\#\w[^()]*\) | \{\#[\w:-]+\} | \\l?eqno\b[^\n]*
          | (?<=\d)(?<!\d{4})(?<![^\d]0)(?<!^0)\{,\}(?=\d{3}(?!\d)) )
      | (?P<row> \\\\\*?(?:\[\s*-?[\d.]+\s*[a-z]{2}\s*\])? )
      | (?P<gap> (?:(?:\\[ ;]|~)\s*){2,} | \\hspace\*?\s*\{[^{}]*\} )
      | (?P<environment> \\(?:begin|end))\s*\{(?P<name>[A-Za-z]+)\*?\}(?:\[[tbc]\])?
      | (?P<overlay> \\(?:uncover|visible|onslide|only|action|alert|structure|color|textcolor|alt))
          \s*<(?P<slides>[^<>]*)>
      | (?P<pair> <=> | ==> | => | <= | >= | (?:(?<!\d)|(?<=[_^]\d))!= | :\s?= | =: | == | \\not\s*=
          | \.\.\.+ | (?<=\d)\{,\}(?=\d) | \\xlongequal(?:\[[^]]*\])?\s*\{(?:[^{}]|\{[^{}]*\})*\} )
      | (?P<operator> (?<![A-Za-z])(?:[Tt]race|[Tt]r|logdet|[Dd]et|[Vv]ar|[Cc]ov|[Cc]orr|rank|diag
          |argm(?:ax|in)|max|min)(?![A-Za-z])(?=\s*[^\s}=+)-])
          | (?:log|exp|ln)(?=\s*[(|]|\\left|_) | (?<![A-Za-z])(?:log|exp|ln)(?![A-Za-z}]) )
      | (?P<word> (?<![A-Za-z_^{])(?:where|with|for|and|if)(?=\s*\\[ ,;]|\s*\\q|~|\s+\S) | s\.t\.
          | [\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af\u0400-\u04ff]+[：:]? )
      | \\(?:operatorname|tag)\* | \\[A-Za-z@]+ | \\. | [^\\][\u0300-\u036f\u20d7]* | \\""",
    re.VERBOSE | re.DOTALL,
)
_PAIRS = {"<=>": r"\iff", "==>": r"\implies", "=>": r"\implies", "<=": r"\le", ">=": r"\ge", "!=": r"\ne"}
_PAIRS |= {"{,}": ".", ":=": ":=", "=:": "=:", r"\not=": r"\ne"}
_LOOKALIKES = {r"\Sigma": r"\sum", r"\Pi": r"\prod"}  # when a limit such as _{i=1} follows
_UNTOUCHED = frozenset(ascii_letters + digits + "()+-=^_,")
_THIN = frozenset(["\\ ", "\\;", "\\:", "~"])
_SCRIPT_TAGS = {"<super>": "^", "<sub>": "_"}
_FONT_NAMES = {"BOLD": r"\mathbf", "DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal"}
_BY_DEFINITION = re.compile(r"def|\\Delta|\\triangle")


@lru_cache(maxsize=4096)
def _meaning(piece: str) -> tuple[tuple[str, Kind], ...]:
    """The text and kind of each token that a command or character stands for."""
    texts = ["\\ " if piece[1:].isspace() else piece.rstrip("*")] if piece[0] == "\\" else _in_latex(piece)
    return tuple((text, _kind(text)) for text in [known.SYNONYMS.get(text, text) for text in texts])


def _kind(text: str) -> Kind:
    if text in known.GREEK or (len(text) == 1 and text.isalpha()):
        return Kind.LETTER
    return Kind.DIGIT if len(text) == 1 and text in "0123456789" else Kind.MARK


def _in_latex(character: str) -> list[str]:
    """The LaTeX pieces for one Unicode character with its combining marks."""
    if character in known.SYNONYMS or character.isascii():
        return [character]
    if unicodedata.category(character[0]) == "Cf":
        return []
    plain = unicodedata.normalize("NFKD", character)
    if "⁄" in plain:
        above, below = plain.split("⁄")
        return [r"\frac", "{", *above, "}", "{", *below, "}"]
    base, marks = plain[0], plain[1:]
    if marks == "\u0338" and base == "=":
        return [r"\ne"]
    accents = [r"\vec" if mark == "\u20d7" else known.COMBINING.get(mark, "") for mark in reversed(marks)]
    if not all(accents):
        return [character]
    if greek := re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(base, "")):
        word = greek[2].lower().replace("lamda", "lambda")
        command = "\\" + (word if greek[1] == "SMALL" else word.capitalize())
        base = command if command in known.GREEK else base
    fonts = [font for word, font in _FONT_NAMES.items() if word in unicodedata.name(character[0], "").split()]
    return [*accents, *fonts[:1], base]


def _scan(text: str) -> list[Token]:
    found: list[Token] = []
    script = ""  # "^" or "_" while a run of raised or lowered Unicode characters is open
    in_ascii = text.isascii()
    for match in _PIECE.finditer(text):
        piece, (start, end) = match[0], match.span()
        if not in_ascii and script != (
            raised := _SCRIPT_TAGS.get(unicodedata.decomposition(piece[0]).split(" ")[0], "")
        ):
            found += [Token("}", start, start)] if script else []
            found += [Token(raised, start, start), Token("{", start, start)] if raised else []
            script = raised
        if (group := match.lastgroup) is None:
            for meaning, kind in _meaning(piece):
                found.append(_new_token((meaning, start, end, kind, False, False)))
        elif group == "word":
            found.append(_word(f" {piece} ", start, end))
        elif group != "silent":
            found.append(Token(_spelled(match), start, end))
    return [*found, Token("}", len(text), len(text))] if script else found


def _spelled(match: re.Match[str]) -> str:
    piece = "".join(match[0].split())
    match match.lastgroup:
        case "row":
            return ROW
        case "gap":
            return GAP
        case "name":
            return f"{match['environment']}{{{match['name']}}}"
        case "operator":
            return known.OPERATOR_WORDS[piece] + " "  # the space says that it has no backslash
        case "slides":
            # What shows on some slides only has an alternative, so the two are not read as one formula.
            replaced = match["overlay"] == r"\alt" or (match["overlay"] == r"\only" and not piece.endswith("->"))
            return piece if replaced else match["overlay"]
    return _PAIRS.get(piece, r"\cdots" if piece.startswith("...") else "=")


def _word(content: str, start: int, end: int) -> Token:
    """A word or a phrase. One with space round it is marked as not upright: it stands apart, as prose does."""
    words = " ".join(re.sub(r"\\(?:q?quad|[ ,;:])|~", " ", content).split())
    if words in ("and", "or"):
        return Token(known.OPERATOR_WORDS[words], start, end)
    return Token(rf"\text{{{words}}}", start, end, Kind.WORD, upright=words == content)


def _opens_limit(tokens: list[Token]) -> bool:
    return [token.text for at, token in enumerate(tokens) if at != 2] == ["_", "{", "="]


def _pair_braces(tokens: list[Token]) -> dict[int, int]:
    """The partner of each opening brace. One without a partner is turned into a fault."""
    partners: dict[int, int] = {}
    opened: list[int] = []
    for position, token in enumerate(tokens):
        if token.text == "{":
            opened.append(position)
            if len(opened) > MAX_NESTING:
                raise TooLarge(f"braces are nested more than {MAX_NESTING} deep", token.span)
        elif token.text == "}" and opened:
            partners[opened.pop()] = position
        elif token.text == "}":
            tokens[position] = token._replace(text="} ", kind=Kind.FAULT)
    for position in opened:
        tokens[position] = tokens[position]._replace(text="{ ", kind=Kind.FAULT)
    return partners


class _NoArgument(Exception):
    """A command stands at the end of its group."""


class _Cleaner:
    """Resolves fonts, and drops labels and decoration."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.raw = _scan(text)
        self.partners = _pair_braces(self.raw)
        self.depth = 0

    def argument(self, position: int, stop: int) -> tuple[int, int, int]:
        """Where the content of an argument starts and stops, and where the text goes on."""
        end = position
        while end < stop and (self.raw[end].text in known.ACCENTS or self.raw[end].text in known.BOLD):
            end += 1
        if end >= stop or end - position > MAX_NESTING:
            raise _NoArgument
        after = self.partners.get(end, end) + 1
        return (position + 1, after - 1, after) if position in self.partners else (position, after, after)

    def clean(self, position: int, stop: int) -> list[Token]:
        done: list[Token] = []
        while position < stop:
            token = self.raw[position]
            text = token.text
            position += 1
            if text in _UNTOUCHED:
                done.append(token)
            elif text in _LOOKALIKES and _opens_limit(self.raw[position : position + 4]):
                done.append(Token(_LOOKALIKES[text], token.start, token.end))
            elif token.kind is not Kind.MARK:
                done.append(token)
            elif text == "{":
                after = self.partners[position - 1] + 1
                if after == position + 1 and after < stop and self.raw[after].text == "^":
                    done.append(Token("{}", token.start, token.end + 1))
                else:
                    done += _grouped(self.clean(position, after - 1), done, token.start, self.raw[after - 1].end)
                position = after
            elif text in known.SWITCHES:
                return done + self.in_font(known.SWITCHES[text], position, stop, token.start, stop)
            elif text in known.SIZERS:
                if position < stop and self.raw[position].text != "{":
                    done += _sized(token, self.raw[position])
                    position += 1
            elif text in _THIN:
                done.append(Token(THIN, token.start, token.end))
            elif text in known.SILENT:
                continue
            elif text[0] != "\\":
                done.append(token)
            else:
                try:
                    position = self.command(token, position, stop, done)
                except _NoArgument:
                    done.append(token._replace(text=f"{text} needs an argument", kind=Kind.FAULT))
        return done

    def command(self, token: Token, position: int, stop: int, done: list[Token]) -> int:
        """Append what a command stands for, and give the position after it."""
        text = token.text
        if text in known.BOLD or text in known.UPRIGHT or text in known.ALPHABETS:
            low, high, after = self.argument(position, stop)
            inner = self.in_font(text, low, high, token.start, after)
            in_script = done and done[-1].text in ("^", "_") and len(inner) > 1
            done += _grouped(inner, done, token.start, self.raw[after - 1].end) if in_script else inner
            return after
        if text.startswith(r"\begin{") and text[len(r"\begin{") : -1] in known.WITH_COLUMNS:
            done.append(token)
            return self.argument(position, stop)[2]
        if text in known.SILENT_WITH_ARGUMENT:
            return self.argument(position, stop)[2]
        if text in known.OVERLAYS:
            if position not in self.partners:
                return position
            done += self.clean(position + 1, self.partners[position])
            return self.partners[position] + 1
        if text in known.KEEP_SECOND_ARGUMENT:
            return self.decorated(token, position, stop, done)
        if text in known.KEEP_ARGUMENT or text in known.WRAPPERS or text == r"\substack":
            low, high, after = self.argument(position, stop)
            inner, end = self.clean(low, high), self.raw[after - 1].end
            if text in known.WRAPPERS:
                opener, closer = known.WRAPPERS[text]
                done += [token._replace(text=opener), *inner, Token(closer, end - 1, end)]
            elif text == r"\substack":
                done += [item._replace(text=",") if item.text == ROW else item for item in inner]
            else:
                done += _grouped(inner, done, token.start, end)
            return after
        is_bare = text.endswith(" ")
        _append(done, Token(known.OPERATOR_WORDS.get(text[1:], text).strip(), *token.span, upright=not is_bare))
        return position

    def decorated(self, token: Token, position: int, stop: int, done: list[Token]) -> int:
        """A sign or an operator with something set over or under it, or anything in a colour."""
        first, last, middle = self.argument(position, stop)
        low, high, after = self.argument(middle, stop)
        inner, end = [item for item in self.clean(low, high) if item.text != THIN], self.raw[after - 1].end
        lone = inner[0].text if len(inner) == 1 else ""
        caption = self.text[self.raw[position].start : self.raw[middle - 1].end]
        if token.text == r"\underset" and (lone in known.EXTREMA or lone in known.OVER_RANGES):
            _append(done, inner[0])
            done += [token._replace(text="_"), token._replace(text="{"), *self.clean(first, last)]
            done.append(Token("}", end - 1, end))
        elif lone == "=" and "color" not in token.text and _BY_DEFINITION.search(caption):
            done.append(Token(":=", token.start, end))
        elif lone == "=" and re.search(r"!|set", caption):
            done.append(Token(known.SET_TO, token.start, end))
        else:
            done += _grouped(inner, done, token.start, end)
        return after

    def in_text(self, low: int, high: int, end: int) -> list[Token]:
        """Words with mathematics between dollar signs among them."""
        dollars = [at for at in range(low, high) if self.raw[at].text == "$"]
        edges, found = [low - 1, *dollars, high], []
        bold = self.raw[low].text == r"\boldmath"
        for number, (before, after) in enumerate(pairwise(edges)):
            start = self.raw[before].end
            content = self.text[start : self.raw[after].start if after < len(self.raw) else end]
            if number % 2 and all(self.partners.get(at, at) < after for at in range(before, after)):
                found += (
                    self.in_font(r"\mathbf", before + 1, after, start, after) if bold else self.clean(before + 1, after)
                )
            elif re.search(r"[^\W\d_]", content) and not bold:
                found.append(_word(f" {content}", start, start + len(content)))
        return found

    def in_font(self, font: str, low: int, high: int, start: int, after: int) -> list[Token]:
        if low >= high:
            return []
        end = self.raw[after - 1].end
        content = self.text[self.raw[low].start : self.raw[high - 1].end]
        is_text = font in known.UPRIGHT and not font.startswith((r"\math", r"\operatorname"))
        if is_text and "$" in content:
            return self.in_text(low, high, end)
        if font in known.UPRIGHT and content not in known.SYNONYMS:
            letters = re.sub(r"\\[ ,;:!]|[\s~]", "", content)
            if (len(letters) > 1 or font == r"\operatorname") and letters in known.OPERATOR_WORDS:
                return [Token(known.OPERATOR_WORDS[letters], start, end, upright=True)]
            if is_text and re.search(
                r"[^\W\d_]{2}|[^\W\d_]\.[^\W\d_]|[^\x00-\u1fff]", re.sub(r"\\[A-Za-z]+", "", content)
            ):
                padded = self.text[self.raw[low - 1].end : max(self.raw[after - 1].start, self.raw[high - 1].end)]
                return [_word(padded, start, end)]
            if re.fullmatch(r"[A-Za-z][A-Za-z0-9]+|s\.t\.", letters):
                return [_word(content, start, end)]
        self.depth += 1
        if self.depth > MAX_NESTING:
            raise TooLarge(f"fonts are nested more than {MAX_NESTING} deep", (start, end))
        inner = self.clean(low, high)
        self.depth -= 1
        if not inner:
            return []
        lone_digit = inner[0].kind is Kind.DIGIT and (len(inner) == 1 or inner[1].text in ("^", "_"))
        if font in known.UPRIGHT:
            inner = [token._replace(upright=True) if token.kind is Kind.LETTER else token for token in inner]
        elif lone_digit:
            inner[0] = inner[0]._replace(bold=True)
        elif font in known.BOLD:
            inner = [token._replace(bold=token.kind in (Kind.LETTER, Kind.WORD) or token.bold) for token in inner]
        elif font == r"\mathcal" and re.fullmatch("[A-Z]{2,}", content):
            inner = [inner[0]._replace(text=rf"\mathcal{{{content}}}")]
        elif inner[0].kind is Kind.LETTER:
            inner[0] = inner[0]._replace(text=f"{known.ALPHABETS[font]}{{{inner[0].text}}}")
        inner[0] = inner[0]._replace(start=start)
        inner[-1] = inner[-1]._replace(end=end)
        return inner


def _append(done: list[Token], token: Token) -> None:
    r"""\arg and \max become one operator."""
    previous = len(done) - 1 - (bool(done) and done[-1].text == THIN)
    if token.text in (r"\max", r"\min") and previous >= 0 and done[previous].text == r"\arg":
        done[previous:] = [token._replace(text=r"\arg" + token.text[1:], start=done[previous].start)]
    else:
        done.append(token)


def _grouped(inner: list[Token], before: list[Token], start: int, end: int) -> list[Token]:
    """A group keeps its braces, unless it holds only a sign or script, or a bracket without its partner."""
    depth = 0
    for token in inner:
        depth += (token.text in known.BRACKETS) - (token.text in known.CLOSERS)
        if depth < 0:
            break
    is_script = bool(before) and before[-1].text in ("^", "_")
    is_argument = is_script or (bool(before) and (before[-1].text == r"\frac" or before[-1].text == "}"))
    text = inner[0].text if len(inner) == 1 else ""
    lone_sign = text in known.INFIXES or text in known.FUNCTIONS or text in known.EXTREMA or text in known.OVER_RANGES
    if not inner and is_script:
        before.pop()
        return []
    is_remark = (
        bool(inner) and inner[0].kind is Kind.WORD and not is_argument and (len(inner) == 1 or " " in inner[0].text)
    )
    if inner and (inner[0].text in ("^", "_") or (lone_sign and not is_script) or is_remark):
        return inner
    if (depth or not inner) and not is_argument:
        return inner
    return [Token("{", start, start + 1), *inner, Token("}", end - 1, end)]


def _sized(sizer: Token, bracket: Token) -> list[Token]:
    side = "l" if sizer.text.endswith(("left", "l")) else "r" if sizer.text.endswith(("right", "r")) else ""
    bars = {"|": rf"\{side}vert", r"\|": rf"\{side}Vert"} if side else {}
    bars |= {"<": r"\langle", ">": r"\rangle"}
    if bracket.text == ".":
        return []
    deliberate = sizer.text in (r"\left", r"\right")
    return [bracket._replace(text=bars.get(bracket.text, bracket.text), start=sizer.start, upright=deliberate)]


def tokenize(text: str) -> list[Token]:
    """Raises only `TooLarge`."""
    check_length(text)
    cleaner = _Cleaner(text)
    return cleaner.clean(0, len(cleaner.raw))
