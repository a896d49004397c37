"""Text to tokens. Synonyms get one spelling, and whatever is only typography is dropped."""

from __future__ import annotations

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache, partial
from string import ascii_letters, digits
from typing import NamedTuple

from . import spellings as known
from .errors import NotationError, Span, TooLarge
from .limits import MAX_NESTING, check_length


class Kind(Enum):
    LETTER = auto()  # x, \mu, \mathcal{N}
    WORD = auto()  # \text{SSE}, however it was set upright
    DIGIT = auto()
    MARK = auto()  # any other sign or command


class Token(NamedTuple):
    text: str
    start: int
    end: int
    kind: Kind = Kind.MARK
    bold: bool = False
    upright: bool = False

    @property
    def span(self) -> Span:
        return self.start, self.end


_new_token = partial(tuple.__new__, Token)  # from all its fields, in half the time of `Token(...)`
_PIECE = re.compile(
    r"""(?P<silent> (?<![\d\s])\s*%[^\n]* | \s+ | \(\\\#[^()]*\) | \{\#[\w:-]+\} | \\eqno\b.*
          | (?:\\q?quad\s*|(?:(?:\\[ ;]|~)\s*){2})(?:\\q?quad|\\[ ;]|~|\s){0,40}\(\d+(?:\.\d+)*[a-z]?\)(?=[\s.,]*$)
          | (?<=\d)(?<!\d{4})(?<![^\d]0)(?<!^0)\{,\}(?=\d{3}(?!\d)) )
      | (?P<row> \\\\\*?(?:\[\s*-?[\d.]+\s*[a-z]{2}\s*\])? )
      | (?P<environment> \\(?:begin|end))\s*\{(?P<name>[A-Za-z]+)\*?\}
      | (?P<pair> <=> | ==> | => | <= | >= | (?:(?<!\d)|(?<=[_^]\d))!= | := | =: | == | \\not\s*=
          | \.\.\. | (?<=\d)\{,\}(?=\d) )
      | \\(?:operatorname|tag|hspace)\* | \\[A-Za-z]+ | \\. | [^\\][\u0300-\u036f\u20d7]* | \\""",
    re.VERBOSE | re.DOTALL,
)
_PAIRS = {
    "<=>": r"\iff",
    "==>": r"\implies",
    "=>": r"\implies",
    "<=": r"\le",
    ">=": r"\ge",
    "...": r"\cdots",
    "{,}": ".",
}
_LOOKALIKES = {r"\Sigma": r"\sum", r"\Pi": r"\prod"}  # when a limit such as _{i=1} follows
_UNTOUCHED = frozenset(ascii_letters + digits + "()+-=^_,")
_SCRIPT_TAGS = {"<super>": "^", "<sub>": "_"}
_FONT_NAMES = {"BOLD": r"\mathbf", "DOUBLE-STRUCK": r"\mathbb", "SCRIPT": r"\mathcal"}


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
        elif group == "row":
            found.append(Token(r"\\", start, end))
        elif group == "name":
            found.append(Token(f"{match['environment']}{{{match['name']}}}", start, end))
        elif group == "pair":
            found.append(Token(_PAIRS.get(piece, r"\ne" if piece[0] in "!\\" else "="), start, end))
    return [*found, Token("}", len(text), len(text))] if script else found


def _opens_limit(tokens: list[Token]) -> bool:
    return [token.text for at, token in enumerate(tokens) if at != 2] == ["_", "{", "="]


def _pair_braces(tokens: list[Token]) -> dict[int, int]:
    partners: dict[int, int] = {}
    opened: list[int] = []
    for position, token in enumerate(tokens):
        if token.text == "{":
            opened.append(position)
            if len(opened) > MAX_NESTING:
                raise TooLarge(f"braces are nested more than {MAX_NESTING} deep", token.span)
        elif token.text == "}":
            if not opened:
                raise NotationError("this } closes nothing", token.span)
            partners[opened.pop()] = position
    if opened:
        raise NotationError("this { is never closed", tokens[opened[-1]].span)
    return partners


class _Cleaner:
    """Resolves fonts, and drops spacing, labels and decoration."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.raw = _scan(text)
        self.partners = _pair_braces(self.raw)

    def argument(self, command: Token, position: int, stop: int) -> tuple[int, int, int]:
        """Where the content of an argument starts and stops, and where the text goes on."""
        end = position
        while end < stop and (self.raw[end].text in known.ACCENTS or self.raw[end].text in known.BOLD):
            end += 1
        if end >= stop or end - position > MAX_NESTING:
            raise NotationError(f"{command.text} needs an argument", command.span)
        after = self.partners.get(end, end) + 1
        return (position + 1, after - 1, after) if position in self.partners else (position, after, after)

    def clean(self, position: int, stop: int) -> list[Token]:
        done: list[Token] = []
        while position < stop:
            token = self.raw[position]
            position += 1
            if token.text in _UNTOUCHED:
                done.append(token)
            elif token.text in _LOOKALIKES and _opens_limit(self.raw[position : position + 4]):
                done.append(Token(_LOOKALIKES[token.text], token.start, token.end))
            elif token.kind is not Kind.MARK:
                done.append(token)
            elif token.text == "{":
                after = self.partners[position - 1] + 1
                inner = self.clean(position, after - 1)
                done += _grouped(inner, done, token.start, self.raw[after - 1].end)
                position = after
            elif token.text in known.SWITCHES:
                return done + self.in_font(known.SWITCHES[token.text], position, stop, token.start, stop)
            elif token.text in known.SIZERS:
                if position < stop and self.raw[position].text != "{":
                    done += _sized(token, self.raw[position])
                    position += 1
            elif token.text[0] != "\\" and token.text not in known.SILENT:
                done.append(token)
            elif token.text not in known.SILENT:
                position = self.command(token, position, stop, done)
        return done

    def command(self, token: Token, position: int, stop: int, done: list[Token]) -> int:
        """Append what a command stands for, and give the position after it."""
        text = token.text
        if text in known.BOLD or text in known.UPRIGHT or text in known.ALPHABETS:
            low, high, after = self.argument(token, position, stop)
            inner = self.in_font(text, low, high, token.start, after)
            in_script = done and done[-1].text in ("^", "_") and len(inner) > 1
            done += _grouped(inner, done, token.start, self.raw[after - 1].end) if in_script else inner
            return after
        if text in known.SILENT_WITH_ARGUMENT or text in (r"\begin{array}", r"\begin{alignat}", r"\begin{alignedat}"):
            done += [token] if text.startswith(r"\begin") else []
            return self.argument(token, position, stop)[2]
        caption = position
        if text in known.KEEP_SECOND_ARGUMENT:
            position = self.argument(token, position, stop)[2]
        elif not (text in known.KEEP_ARGUMENT or text in known.CAPTIONED or text in known.WRAPPERS):
            done.append(Token(known.OPERATOR_WORDS.get(text[1:], text), token.start, token.end))
            return position
        low, high, after = self.argument(token, position, stop)
        inner = self.clean(low, high)
        if text in known.CAPTIONED and after < stop and self.raw[after].text in ("^", "_"):
            after = self.argument(token, after + 1, stop)[2]
        end = self.raw[after - 1].end
        if text == r"\underset" and len(inner) == 1 and inner[0].text in (r"\max", r"\min", r"\sum", r"\prod"):
            done += [inner[0], token._replace(text="_")]
            done += self.clean(caption, position)
        elif text in known.WRAPPERS:
            opener, closer = known.WRAPPERS[text]
            done += [token._replace(text=opener), *inner, Token(closer, end - 1, end)]
        else:
            done += _grouped(inner, done, token.start, end)
        return after

    def in_font(self, font: str, low: int, high: int, start: int, after: int) -> list[Token]:
        end = self.raw[after - 1].end
        content = " ".join(self.text[self.raw[low].start : self.raw[high - 1].end].split()) if low < high else ""
        if font in known.UPRIGHT and content not in known.SYNONYMS:
            if (len(content) > 1 or font == r"\operatorname") and content in known.OPERATOR_WORDS:
                return [Token(known.OPERATOR_WORDS[content], start, end)]
            prose = font.startswith((r"\text", r"\mbox")) and re.search(r"[^\W\d_]{2}", content)
            if prose or re.fullmatch(r"[A-Za-z][A-Za-z0-9]+", content):
                return [Token(rf"\text{{{content}}}", start, end, Kind.WORD)]
        inner = self.clean(low, high)
        if not inner:
            return []
        lone_digit = inner[0].kind is Kind.DIGIT and (len(inner) == 1 or inner[1].text in ("^", "_"))
        if font in known.UPRIGHT:
            inner = [token._replace(upright=True) for token in inner]
        elif lone_digit:
            inner[0] = inner[0]._replace(bold=True)
        elif font in known.BOLD:
            inner = [token._replace(bold=token.kind in (Kind.LETTER, Kind.WORD) or token.bold) for token in inner]
        elif inner[0].kind is Kind.LETTER:
            inner[0] = inner[0]._replace(text=f"{known.ALPHABETS[font]}{{{inner[0].text}}}")
        inner[0] = inner[0]._replace(start=start)
        inner[-1] = inner[-1]._replace(end=end)
        return inner


def _grouped(inner: list[Token], before: list[Token], start: int, end: int) -> list[Token]:
    """A group keeps its braces, unless it holds only a sign or script, or a bracket without its partner."""
    depth = 0
    for token in inner:
        depth += (token.text in known.BRACKETS) - (token.text in known.CLOSERS)
        if depth < 0:
            break
    is_script = bool(before) and before[-1].text in ("^", "_")
    lone_sign = len(inner) == 1 and (inner[0].text in known.INFIXES or inner[0].text in known.FUNCTIONS)
    if not inner and is_script:
        before.pop()
    if not inner or depth or inner[0].text in ("^", "_") or (lone_sign and not is_script):
        return inner
    return [Token("{", start, start + 1), *inner, Token("}", end - 1, end)]


def _sized(sizer: Token, bracket: Token) -> list[Token]:
    side = "l" if sizer.text.endswith(("left", "l")) else "r" if sizer.text.endswith(("right", "r")) else ""
    bars = {"|": rf"\{side}vert", r"\|": rf"\{side}Vert"} if side else {}
    return (
        [] if bracket.text == "." else [bracket._replace(text=bars.get(bracket.text, bracket.text), start=sizer.start)]
    )


def _mids_as_bars(tokens: list[Token]) -> list[Token]:
    r"""Two \mid in one bracket are bars, as in \mid \Sigma \mid."""
    unpaired: list[int | None] = [None]
    for position, token in enumerate(tokens):
        if token.text in known.BRACKETS:
            unpaired.append(None)
        elif token.text in known.CLOSERS and len(unpaired) > 1:
            unpaired.pop()
        elif token.text == r"\mid":
            if (first := unpaired[-1]) is not None:
                tokens[first], tokens[position] = tokens[first]._replace(text="|"), token._replace(text="|")
            unpaired[-1] = position if first is None else None
    return tokens


def _join_rows(tokens: list[Token]) -> list[Token]:
    """Outside matrices, drop the alignment. A new row or a wide space between two relations becomes a comma."""
    pieces: list[list[Token]] = [[]]
    in_matrix = 0
    for token in tokens:
        if token.text[0] not in "\\&":
            pieces[-1].append(token)
            continue
        command, _, name = token.text.rstrip("}").partition("{")
        if command in (r"\begin", r"\end") and known.DISPLAYS.fullmatch(name):
            continue
        if command in (r"\begin", r"\end"):
            in_matrix += 1 if command == r"\begin" else -1
        if token.text == r"\quad" and in_matrix:
            continue
        if token.text in (r"\\", r"\quad") and not in_matrix:
            pieces.append([token])
        else:
            pieces[-1].append(token._replace(text="&&") if token.text == "&" and not in_matrix else token)
    joined: list[Token] = []
    related = False
    for number, piece in enumerate(pieces):
        body = piece[1:] if number else piece
        row = _without_remark([token for token in body if token.text != "&&"], related)
        following = pieces[number + 1][1:2] if number + 1 < len(pieces) else []
        if row and related and _has_relation(row + following) and joined and joined[-1].text not in known.INFIXES:
            signed_left_cell = body[0].text == "-" and piece[0].text == r"\\" and len(row) < len(body)
            if row[0].text not in known.INFIXES or signed_left_cell:
                joined.append(piece[0]._replace(text=","))
        if row and joined and row[0].text in known.INFIXES and row[0].text != "-":
            repeated = joined[-1].text == row[0].text
            if repeated or (joined[-1].text in (",", ".") and row[0].text not in known.SEPARATORS):
                joined.pop()
        joined += row
        related = related or (number + 1 < len(pieces) and _has_relation(row))
    while joined and joined[-1].text in (".", ",", ";"):
        joined.pop()
    return joined


def _has_relation(tokens: list[Token]) -> bool:
    return any(token.text in known.RELATIONS for token in tokens)


def _without_remark(row: list[Token], after_relation: bool) -> list[Token]:
    """The row without the prose that closes it."""
    end = len(row)
    while end and row[end - 1].text in (".", ",", ";"):
        end -= 1
    bracketed = end >= 3 and (row[end - 3].text, row[end - 1].text) == ("(", ")")
    start = end - 3 if bracketed else end - 1
    if start < 0 or row[start + bracketed].kind is not Kind.WORD:
        return row
    is_prose = not row[start + bracketed].text[len(r"\text{") : -1].isalnum()
    alone = start == 0 and after_relation
    return row[:start] if alone or (is_prose and start and row[start - 1].text not in known.INFIXES - {","}) else row


def tokenize(text: str) -> list[Token]:
    check_length(text)
    return list(_tokens(text))


@lru_cache(maxsize=256)
def _tokens(text: str) -> list[Token]:
    cleaner = _Cleaner(text)
    tokens = cleaner.clean(0, len(cleaner.raw))
    depth = 0
    for position, token in enumerate(tokens):
        depth += (token.text == "{") - (token.text == "}")
        if depth == 0:
            boxed = position and all(item.text in (".", ",", ";") for item in tokens[position + 1 :])
            tokens = tokens[1:position] if boxed else tokens
            break
    texts = {token.text for token in tokens}
    return _join_rows(_mids_as_bars(tokens) if r"\mid" in texts else tokens)
