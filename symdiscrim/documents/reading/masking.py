"""Blanks out what is never mathematics (code, comments, verbatim text), keeping every character in its place.

A context line in a comment is kept, between the marks OPEN and CLOSE. What names an included file is kept after the
mark INCLUDE, unless it is a command of LaTeX.
"""

from __future__ import annotations

import re

from ...language.lexer import COMPUTED

OPEN, CLOSE, INCLUDE = "\x02", "\x03", "\x04"
DISPLAY, HEADING = "\x06", "\x07"  # for formats whose displays and headings have no delimiter to keep

_KINDS = r"(?:real|positive|count|vector|matrix|symmetric|psd|spd|invertible|orthogonal|diagonal|random)"
_NOT_PROSE = re.compile(
    r"\\(?:begin|end)\{\w+\}|\\(?:text|math|operatorname)[a-z]*\*?\s*\{[^{}]*\}|\\[A-Za-z]+|[_^]\{[^{}]*\}"
)
_WORD = re.compile(r"(?<![A-Za-z])(?!(?:log|exp|det|cov|var|for)\b)[A-Za-z][a-z]{2,}\b|\b(?:is|to|of|we|me|us|it)\b")
_RELATION = re.compile(r"[=<>≤≥≠]|\\(?:[lgn]eq?|succ|prec|propto)")
_FIXED_LINE = re.compile(r"reset|skip|claim|define|by\s+[\w.-]+|use\s+discriminant|data\s+\S.*\sgroup\s+\S.*")


def is_context_line(line: str) -> bool:
    """Whether a comment is meant for us. "let me check this" and "assume normality" are not."""
    keyword, _, rest = " ".join(line.split()).partition(" ")
    if keyword not in ("let", "define", "assume", "given") or not rest:
        return bool(_FIXED_LINE.fullmatch(line.strip()))
    bare = _NOT_PROSE.sub(" ", rest)
    if "$" in bare and not re.fullmatch(r"\$[^$]*\$[^$A-Za-z]*" if keyword != "let" else r"\$[^$]*\$ ?:.*", bare):
        return False
    if keyword == "let":
        names, colon, _ = bare.partition(":")
        return bool(re.search(rf":\s*{_KINDS}\b|\b{_KINDS}\(", bare) or (colon and not _WORD.search(names)))
    if keyword == "define":
        return "=" in bare and len(_WORD.findall(bare)) < 2
    return bool(_RELATION.search(rest)) and not _WORD.search(bare)


def blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


_CHILD = re.compile(
    r"""(?:\bchild\s*=|^#\|\s*child:)\s*"""
    r"""(?P<name>(?:[\w.:]+)?\((?:[^()\n]|\([^()\n]*\))*\)|\[[^]\n]*\]|"[^"\n]*"|'[^'\n]*'|[^,}>\n]+)"""
    r"""|\bknit_child\(\s*(?:input\s*=\s*)?(?P<called>"[^"\n]*"|'[^'\n]*')""",
    re.M,
)
_NOT_RUN = re.compile(r"\beval\s*(?:=\s*F(?:ALSE)?|:\s*false)\b")


def only_name(text: str, start: int, end: int) -> str:
    """Blanks, but for the name of an included file after its mark. Another mark ends it, if the line goes on."""
    closer = "" if text[end : end + 1] in ("", "\n") else INCLUDE
    return blank(text[: start - 1]) + INCLUDE + text[start:end] + closer + blank(text[end + len(closer) :])


def computed(text: str) -> str:
    """Inline code leaves a mark, so that a formula round it is not read as if nothing stood there."""
    return _chunk(text) if "knit_child" in text else COMPUTED + blank(text[1:])


def _chunk(text: str) -> str:
    """A chunk of code is blanked, but for the child document that it names."""
    head, _, body = text.partition("\n")
    options = "\n".join(line if "#|" in line or "knit_child" in line else blank(line) for line in body.split("\n"))
    child = _CHILD.search(f"{head}\n{options}")
    if child is None or _NOT_RUN.search(f"{head}\n{options}"):
        return blank(text)
    return only_name(text, *child.span(child.lastgroup or 0))


def comment(text: str, opener: int, closer: int = 0) -> str:
    """A comment whose delimiters have these lengths, with nothing left but its context lines."""
    lines = text[opener : len(text) - closer].split("\n")
    kept = list(
        " " * opener + "\n".join(line if is_context_line(line) else blank(line) for line in lines) + " " * closer
    )
    if not "".join(kept).strip():
        return blank(text).replace("\n", " ")
    kept[0] = OPEN
    kept[-1] = CLOSE
    return "".join(kept)


def _line_comment(match: re.Match[str]) -> str:
    """A comment with its line end. A line of comment is no paragraph break."""
    return comment(match[0], len(match[0]) - len(match[0].lstrip("% \t")), 1)


_VERBATIM = r"[Vv]erbatim\*?|lstlisting|minted|comment|alltt|tikzpicture|algorithmic|S(?:input|output|chunk)|knitrout"
_LATEX_NOISE = re.compile(
    rf"\\begin\{{({_VERBATIM})\}}.*?(?:\\end\{{\1\}}|\Z)"
    r"|\\(?:verb\*?|lstinline)([^A-Za-z\s{[])[^\n]{0,500}?\2"
    r"|\\(?:url|href|lstinline|texttt|Sexpr)\{[^{}\n]*\}"
    r"|(?P<chunk>^<<[^\n]*>>=.*?(?:^@|\Z))"
    r"|^[ \t]*\\end\{document\}.*"
    r"|(?P<escape>\\[^A-Za-z])"
    r"|(?P<comment>%[^\n]*\n)",
    re.S | re.M,
)
_CONDITIONAL = re.compile(
    r"\\let\s*\\[A-Za-z@]+\s*=?\s*\\if[a-z]*|\\newif\s*\\[A-Za-z@]+|\\(if[A-Za-z@]*|else|fi)(?![A-Za-z])"
)


def mask_latex(text: str) -> str:
    """`text` must end with a line break."""

    def replace(match: re.Match[str]) -> str:
        if match["escape"]:
            return match[0]
        if match["chunk"]:
            return _chunk(match[0])
        if match[0].startswith((r"\Sexpr", r"\texttt", r"\verb", r"\lstinline")):
            return computed(match[0])
        return _line_comment(match) if match["comment"] else blank(match[0])

    return _without_false_branches(_LATEX_NOISE.sub(replace, text))


def _without_false_branches(text: str) -> str:
    parts, done, depth = [], 0, 0
    for match in _CONDITIONAL.finditer(text):
        word = match[1]
        if depth == 0 and word == "iffalse":
            parts.append(text[done : match.start()])
            done, depth = match.start(), 1
        elif depth and word and word not in ("iff", "ifthenelse"):
            depth += 1 if word.startswith("if") else -1 if word == "fi" or depth == 1 else 0
            if depth == 0:
                parts.append(blank(text[done : match.end()]))
                done = match.end()
    return "".join([*parts, blank(text[done:]) if depth else text[done:]])


_CODE_DIRECTIVES = r"code|code-block|code-cell|sourcecode|literalinclude|raw|mermaid|eval-rst"
_PROSE_FENCE = re.compile(
    r"\{(=latex|=tex|prf:\w+|note|tip|hint|warning|important|admonition|attention|caution|danger|seealso|margin|sidebar"
    r"|dropdown|toggle|topic|card|exercise|solution|theorem|lemma|corollary|proposition|definition|example|proof"
    r"|remark|block2?|asis|tab-item|tab-set)\b"
)
_MATH_FENCE = re.compile(r"\{?\.?math\b")
_MARKDOWN_NOISE = re.compile(
    r"(?P<comment><!--.*?(?:-->|\Z))"
    r"|(?P<percent>^[ \t]*%[^\n]*\n)"
    r"|(?:\{\{<\s*include|\{%-?\s*include_relative|^:::+ ?\{include\})[ \t]+"
    r"(?P<file>[^\n>%]*[^\s>%-])(?:\s*-?[>%]\}+)?"
    r"|(?:\{math\}|\$)`(?P<role>[^`\n]+)`\$?"
    r"|(?P<escape>\\[`<])"
    r"|(?<!`)(?P<ticks>`{1,3})(?!`)(?:[^\n]|\n(?![ \t]*\n)){1,1000}?(?<!`)(?P=ticks)(?!`)"
    r"|<(?P<tag>pre|code|script|style)\b.*?(?:</(?P=tag)>|\Z)"
    r"|^(?P<fence>:::+ ?\{math\}[^\n]*\n(?::[\w-]+:[^\n]*\n)*)(?P<math>.*?\n):::"
    rf"|^:::+\{{(?:{_CODE_DIRECTIVES})\}}.*?(?:^:::|\Z)"
    r"|\]\([^()\s\\]*[/.][a-z]{2}[^()\s\\]*\)",
    re.S | re.M,
)
_MAX_FENCE_DEPTH = 8


def mask_markdown(text: str) -> str:
    """`text` must end with a line break."""

    def replace(match: re.Match[str]) -> str:
        if match["comment"]:
            return comment(match[0], 4, 3) if match[0].endswith("-->") and len(match[0]) > 6 else blank(match[0])
        if match["percent"]:
            return _line_comment(match)
        if match["file"]:
            return only_name(match[0], match.start("file") - match.start(), match.end("file") - match.start())
        if match["ticks"]:
            return computed(match[0])
        if match["fence"]:
            return "\\[" + blank(match["fence"][2:]) + match["math"] + "\\] "
        if match["role"]:
            start = match.start("role") - match.start()
            return f"{'$':>{start}}{match['role']}$".ljust(len(match[0]))
        return match[0] if match["escape"] else blank(match[0])

    return _MARKDOWN_NOISE.sub(replace, "\n".join(_without_code_blocks(text.split("\n"))))


def _without_code_blocks(lines: list[str], depth: int = 0) -> list[str]:
    text = "\n".join(lines)
    if not re.search(r"```|~~~|^(?: {4}| {0,3}[\t>])", text, re.M):
        return lines
    from markdown_it import MarkdownIt

    in_display, dollars, depth_in_math = [False], False, 0
    for line in lines:
        dollars ^= line.count("$$") % 2 == 1
        depth_in_math = max(depth_in_math + line.count("\\begin{") - line.count("\\end{"), 0) if line.strip() else 0
        in_display.append(dollars or depth_in_math > 0)
    for token in MarkdownIt("commonmark", {"html": False}).disable("inline").parse(text):
        first, last = token.map or (0, 0)
        if token.type == "blockquote_open" and not in_display[first]:
            lines[first:last] = [line.replace(">", " ", line.lstrip().startswith(">")) for line in lines[first:last]]
        elif token.type == "fence":
            lines[first:last] = _fence(lines[first:last], token.info.strip(), token.markup, depth)
        elif token.type == "code_block" and not in_display[first] and not _is_indented_prose(token.content):
            lines[first:last] = map(blank, lines[first:last])
    return lines


def _is_indented_prose(block: str) -> bool:
    """Authors indent displays, and the bodies of admonitions, without meaning them as code."""
    return bool(re.search(r"^\s*(\$\$|\\\[|\\begin\{|\\end\{|<!--|&)", block, re.M))


def _fence(lines: list[str], info: str, markup: str, depth: int) -> list[str]:
    if len(lines) < 2 or markup not in lines[-1] or depth > _MAX_FENCE_DEPTH:
        return [blank(line) for line in lines]
    text = "\n".join(lines)
    if included := re.search(r"\{include\}\s+(.*\S)", lines[0]):
        is_code = re.search(r"^\s*:(?:literal|code):", text, re.M)
        return (blank(text) if is_code else only_name(text, *included.span(1))).split("\n")
    if re.match(r"\{r\b", info):
        return _chunk(text).split("\n")
    body = [blank(line) if re.match(r"\s*:[\w-]+:", line) else line for line in lines[1:-1]]
    if _MATH_FENCE.match(info):
        return ["\\[".ljust(len(lines[0])), *body, "\\]".ljust(len(lines[-1]))]
    body = _without_code_blocks(body, depth + 1) if _PROSE_FENCE.match(info) else [blank(line) for line in body]
    return [blank(lines[0]), *body, blank(lines[-1])]
