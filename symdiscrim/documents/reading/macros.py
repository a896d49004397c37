"""Learns a document's macros and expands them, following `\\input` on the way."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace

from .extract import MAX_UNCLOSED
from .files import Unreadable
from .includes import Includes, Origin, Request
from .masking import INCLUDE
from .source import Located, group_end

MAX_DEPTH = 60  # macros within macros
MAX_USE = 100_000  # characters that one use of a macro may grow to
MAX_TOTAL = 10_000_000  # characters that all uses may grow to
_STEP_COST = 20  # so that macros which expand to nothing are bounded too

_ENDS_IN_COMMAND = re.compile(r"\\[A-Za-z]+$")
_COMMAND = re.compile(rf"\\(?:[A-Za-z@]+|.)|{INCLUDE}([^{INCLUDE}\n]+){INCLUDE}?", re.S)
_TOKEN = re.compile(r"\\(?:[A-Za-z@]+|.)|.", re.S)
_SPACE = re.compile(r"\s*")
_OPTION = re.compile(r"\s*\[([^\]]{0,500})\]")
_IN_MATH_MODE = re.compile(r"\\ifmmode\b((?:(?!\\if).)*?)\\else\b(?:(?!\\if).)*?\\fi\b", re.S)
_STAR = re.compile(r"\*?")
_NEW_COMMAND = {"newcommand", "renewcommand", "providecommand", "DeclareRobustCommand"}
_DOCUMENT_COMMAND = {f"{verb}DocumentCommand" for verb in ("New", "Renew", "Declare", "Provide")}
_BARE_NAME = re.compile(r' *("[^"\n]*"|(?<= )[\w./-]+|\\[A-Za-z@]+[\w./-]*)')
_CONDITIONALS = {"ifthenelse", "@ifnextchar", "@ifstar", "ifstrempty", "ifblank"}
_SAME_TEXT = re.compile(r"\s*\{\s*\\(?:equal\s*\{([^{}]*)\}|isempty)\s*\{([^{}]*)\}\s*\}")
_TEX = (".tex", "")
_PACKAGES = {"usepackage": ".sty", "RequirePackage": ".sty", "documentclass": ".cls"}
_IMPORTS = {"import", "subimport", "inputfrom", "subinputfrom", "includefrom", "subincludefrom"}
_CONDITIONAL_INPUTS = {"InputIfFileExists", "IfFileExists"}
_INPUTS = {"input", "@input", "include", "subfile", "subfileinclude", "includestandalone", "SweaveInput"}
_INPUTS |= {*_PACKAGES, *_IMPORTS, *_CONDITIONAL_INPUTS}


@dataclass(frozen=True)
class Macro:
    body: str
    arguments: int = 0
    default: str | None = None  # of the first argument, which is then optional
    starred: bool = False  # may be followed by a star
    primitive: bool = False  # the body is a command of LaTeX itself, even if it is redefined later


@dataclass
class _Frame:
    content: Located
    origin: Origin
    depth: int = 0
    position: int = 0


def _joined(pieces: list[Located]) -> Located:
    """A command stays apart from a letter that an expansion has brought up to it."""
    parts: list[Located] = []
    for piece in (piece for piece in pieces if piece.text):
        if parts and piece.text[0].isalpha() and _ENDS_IN_COMMAND.search(parts[-1].text[-40:]):
            parts.append(Located.at(" ", piece.offsets[0]))
        parts.append(piece)
    return Located.join(parts)


@dataclass
class Expander:
    """`runaway` names the macros whose expansion passed a limit; they are left as typed."""

    includes: Includes
    macros: dict[str, Macro] = field(default_factory=dict)
    runaway: set[str] = field(default_factory=set)
    uses: dict[int, int] = field(default_factory=dict)  # where each outermost use of a macro starts, and ends
    nesting: int = 0  # above 0, it is expanding the name of a file
    _stack: list[_Frame] = field(default_factory=list)
    _grown: int = 0
    _unclosed: int = 0

    def expand(self, content: Located, origin: Origin) -> Located:
        self._stack = [_Frame(content, origin)]
        output: list[Located] = []
        use = (Located(), 0, 0)  # the outermost macro in progress, with the output and growth before it
        while self._stack:
            frame = self._stack[-1]
            match = _COMMAND.search(frame.content.text, frame.position)
            output.append(frame.content[frame.position : match.start() if match else None])
            if match is None:
                self._stack.pop()
                continue
            frame.position = match.end()
            command = frame.content[match.start() : match.end()]
            name, offset = command.text[1:], command.offsets[0]
            if match[1]:
                self._open([Request(file, ("",), offset, nearby=True) for file in _named_files(match[1])], frame)
            elif self._learn(name) or (name in _CONDITIONALS and frame.depth and self._branch(name, frame)):
                continue
            elif name in _INPUTS and name not in self.macros:
                self._input(name, frame, offset)
            elif name in ("begin", "end") and (environment := self._environment(name, frame)):
                use = use if frame.depth else (command, len(output), self._grown)
                self._call(environment, frame, offset)
            elif name not in self.macros or command.text in self.runaway:
                output.append(command)
            elif self.macros[name].primitive:
                output.append(Located.at(self.macros[name].body + " ", offset))
            else:
                use = use if frame.depth else (command, len(output), self._grown)
                self._call(self.macros[name], frame, offset)
                if not frame.depth:
                    typed = frame.content.text[match.start() : frame.position].rstrip()
                    self.uses[offset] = offset + len(typed)
            depth = self._stack[-1].depth if self._stack else 0
            if depth and (depth > MAX_DEPTH or self._grown > min(use[2] + MAX_USE, MAX_TOTAL)):
                self.runaway.add(use[0].text)
                output[use[1] :] = [use[0], Located.at(" ", offset)]
                self._stack = [other for other in self._stack if not other.depth]
        return _joined(output)

    def _call(self, macro: Macro, frame: _Frame, offset: int) -> None:
        if macro.starred:
            self._take(_STAR)
        arguments = []
        if macro.default is not None:
            option = self._take(_OPTION)
            arguments.append(Located.at(option[1] if option else macro.default, offset))
        arguments += [self._argument() for _ in range(macro.arguments - len(arguments))]
        parts: list[Located] = []
        for piece in filter(None, re.split(r"(##|#[1-9])", macro.body)):
            given = re.fullmatch("#[1-9]", piece) and int(piece[1]) <= len(arguments)
            part = arguments[int(piece[1]) - 1] if given else Located.at("#" if piece == "##" else piece, offset)
            self._grown += len(part.text)
            if self._grown > MAX_TOTAL:
                break
            parts.append(part)
        self._grown += _STEP_COST
        self._stack.append(_Frame(_joined(parts), frame.origin, frame.depth + 1))

    def _branch(self, command: str, frame: _Frame) -> bool:
        """Take one branch of a conditional in a macro. False if its test is not understood: it then stays opaque."""
        wanted, holds = "", False
        if command == "ifthenelse":
            test = self._take(_SAME_TEXT)
            if test is None:
                return False
            holds = (test[1] or "") == test[2]
        elif command in ("ifstrempty", "ifblank"):
            holds = not self._argument().text.strip()
        else:
            wanted = "*" if command == "@ifstar" else self._argument().text
        then, otherwise = self._argument(), self._argument()
        if wanted:
            following = self._reading()
            holds = following.content.text[following.position :][:80].lstrip().startswith(wanted)
            if holds and command == "@ifstar":
                self._take(re.compile(r"\s*\*"))
        self._grown += _STEP_COST
        self._stack.append(_Frame(then if holds else otherwise, frame.origin, frame.depth))
        return True

    def _reading(self) -> _Frame:
        """The frame that holds the next character other than a space."""
        while len(self._stack) > 1:
            frame = self._stack[-1]
            if not frame.depth or frame.content.text[frame.position :].strip():
                break
            self._stack.pop()
        return self._stack[-1]

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        frame = self._reading()
        match = pattern.match(frame.content.text, frame.position)
        if match:
            frame.position = match.end()
        return match

    def _argument(self) -> Located:
        self._take(_SPACE)
        frame = self._reading()
        text, start = frame.content.text, frame.position
        if text.startswith("{", start) and (end := group_end(text, start)):
            frame.position = end
            return frame.content[start + 1 : end - 1]
        self._unclosed += text.startswith("{", start)
        if self._unclosed > MAX_UNCLOSED:
            raise Unreadable(f"more than {MAX_UNCLOSED} arguments of macros are opened and never closed")
        if text.startswith(("{", "}", "$"), start) or not self._take(_TOKEN):
            return Located()
        return frame.content[start : frame.position]

    def _name(self) -> str:
        self._take(_STAR)
        return self._argument().text.strip().removeprefix("\\")

    def _signature(self) -> tuple[int, str | None]:
        count, default = self._take(_OPTION), self._take(_OPTION)
        arguments = int(count[1]) if count and re.fullmatch(r" *[0-9] *", count[1]) else 0
        return arguments, default[1] if default else None

    def _learn(self, command: str) -> bool:
        """Read a definition, if `command` starts one."""
        if command in _NEW_COMMAND:
            name, signature = self._name(), self._signature()
            macro = Macro(self._argument().text, *signature)
            if command == "providecommand":
                macro = self.macros.get(name, macro)
        elif command in ("def", "gdef", "edef"):
            name, parameters = self._name(), self._take(re.compile(r"[^{]{0,60}"))
            macro = Macro(self._argument().text, parameters[0].count("#") if parameters else 0)
            if parameters and not re.fullmatch(r"(\s|#[1-9])*", parameters[0]):
                return True  # delimited arguments: the macro stays unknown
        elif command == "let":
            name = self._name()
            self._take(re.compile(r"\s*=?"))
            other = self._argument().text
            macro = self.macros.get(other[1:], Macro(other, primitive=True))
        elif command == "DeclareMathOperator":
            name = self._name()
            macro = Macro(rf"\operatorname{{{self._argument().text}}}")
        elif command == "DeclarePairedDelimiter":
            name = self._name()
            macro = Macro(f"{self._argument().text} #2 {self._argument().text}", 2, "", starred=True)
        elif command in _DOCUMENT_COMMAND:
            name, kinds = self._name(), self._argument().text.replace(" ", "")
            macro = Macro(self._argument().text, len(kinds))
            if not re.fullmatch("m{0,9}", kinds):
                return True
        elif command in ("newenvironment", "renewenvironment"):
            name, signature = self._name(), self._signature()
            self.macros[f"begin {name}"] = Macro(self._argument().text, *signature)
            name, macro = f"end {name}", Macro(self._argument().text)
        else:
            return False
        self.macros[name] = replace(macro, body=_IN_MATH_MODE.sub(r"\1", macro.body))
        self.runaway.discard("\\" + name)
        return True

    def _environment(self, side: str, frame: _Frame) -> Macro | None:
        match = re.compile(r"\s*\{([^{}]{1,40})\}").match(frame.content.text, frame.position)
        macro = match and f"\\{side}" not in self.runaway and self.macros.get(f"{side} {match[1]}")
        if not match or not macro:
            return None
        frame.position = match.end()
        return macro

    def _file_name(self, frame: _Frame) -> str:
        """The next argument, or a name without braces, with its macros expanded."""
        bare = self._take(_BARE_NAME)
        typed = Located.at(bare[1], 0) if bare else self._argument()
        if frame.depth + self.nesting > MAX_DEPTH:
            return typed.text
        inner = Expander(self.includes, self.macros, self.runaway, nesting=self.nesting + frame.depth + 1)
        name = inner.expand(typed, frame.origin).text.replace(r"\jobname", self.includes.main.stem)
        return re.sub(r'["{}]|\\(?:string|detokenize|relax) *', "", name).strip()

    def _input(self, command: str, frame: _Frame, offset: int) -> None:
        self._take(_STAR)
        self._take(_OPTION)
        name = self._file_name(frame)
        if command in _PACKAGES:
            names = [part.strip() for part in name.split(",")]
            requests = [Request(part, (_PACKAGES[command],), offset, optional=True) for part in names]
        elif command in _IMPORTS:
            name = f"{name.rstrip('/') or '.'}/{self._file_name(frame)}"
            requests = [Request(name, _TEX, offset, nearby=True)]
        else:
            requests = [Request(name, _TEX, offset, nearby=command.startswith("subfile"))]
        branch = None
        if command in _CONDITIONAL_INPUTS:
            then, otherwise = self._argument(), self._argument()
            exists = self.includes.exists(requests[0], frame.origin)
            branch = then if exists else otherwise
            requests = requests if exists and command == "InputIfFileExists" else []
        self._open(requests, frame)
        if branch:
            self._stack.append(_Frame(branch, frame.origin, frame.depth))

    def _open(self, requests: list[Request], frame: _Frame) -> None:
        if not self.nesting:
            found = [self.includes.read(request, frame.origin) for request in requests]
            self._stack += [_Frame(*item) for item in reversed(found) if item]


def _named_files(text: str) -> list[str]:
    """The files in the argument of a Markdown inclusion: a name, a list of names in quotes, or a path in parts."""
    quoted = [a or b for a, b in re.findall(r"""'([^']*)'|"([^"]*)\"""", text)]
    if quoted and re.match(r"(?:here::)?here\(|file\.path\(", text):
        return ["/".join(quoted)]
    return quoted if quoted and re.match(r"""c\(|[\['"]""", text) else [text.strip()]
