"""The grammar of one side, list or script. It needs no declarations, and never fails but past a limit."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Collection, Sequence

from . import spellings as known
from .errors import Span, TooLarge
from .lexer import COMPUTED, GAP, ROW, THIN, Kind, Token
from .limits import MAX_DIGITS, MAX_NESTING
from .pairing import BARS, INTERVAL, Bracket, Item, with_bars
from .tree import EMPTY, NOWHERE, Node, Syntax, joined, parts, scripted, scripts, spanning

_SPACING = (THIN, GAP, ROW, "&")
_OPERATORS = known.FUNCTIONS | known.OTHER_FUNCTIONS
_STARTS_OPERATOR = _OPERATORS | known.DERIVATIVES | known.OVER_RANGES | known.EXTREMA | {r"\cdots"}
_TRANSPOSES = ("T", "t", r"\top", "'")
_PLAIN_BARS = {r"\lvert": "|", r"\lVert": r"\|"}


def split(items: Sequence[Item], separators: Collection[str]) -> tuple[list[list[Item]], list[Item]]:
    """The runs between separators, and the separators. What follows ^ or _ is a script, and separates nothing."""
    runs: list[list[Item]] = [[]]
    found = []
    for item in items:
        if item.text in separators and not (runs[-1] and runs[-1][-1].text in ("^", "_")):
            runs.append([])
            found.append(item)
        else:
            runs[-1].append(item)
    return runs, found


def fault(message: str, span: Span) -> Node:
    return Node(Syntax.FAULT, message, span=span)


def content(items: list[Item], depth: int = 0) -> Node:
    """What stands in a bracket or a script: a value, a list, a statement, or two of these with a bar between."""
    if len(items) == 1 and items[0].kind is Kind.LETTER:
        return _letter(items[0])
    items = with_bars([item for item in items if item.text not in _SPACING])
    texts = {item.text for item in items}

    def level(run: list[Item], levels: Sequence[tuple[Collection[str], Syntax]]) -> Node:
        if not levels:
            return chain(run, depth)
        (separators, kind), *rest = levels
        runs, found = split(run, separators)
        if not found:
            return level(run, rest)
        if kind is Syntax.GIVEN:
            cut = len(runs[0])
            sides = [level(runs[0], rest), level(run[cut + 1 :], levels)]
            return Node(kind, ":" if found[0].text == ":" else "|", sides, (run[0].start, run[-1].end))
        operands = [level(part, rest) for part in runs]
        if kind is Syntax.LIST:
            return Node(kind, "", [item for item in operands if item], (run[0].start, run[-1].end))
        children = operands[:1]
        for sign, operand in zip(found, operands[1:], strict=True):
            children += [Node(Syntax.SIGN, sign.text, span=sign.span), operand]
        return Node(kind, found[0].text, children, (run[0].start, run[-1].end))

    if len(items) > MAX_NESTING and sum(item.text in (":", *BARS) for item in items) > 4 * MAX_NESTING:
        raise TooLarge(f"the formula is nested more than {MAX_NESTING} deep", items[0].span)
    evaluated = any(a.text in BARS and b.text == "_" for a, b in itertools.pairwise(items) if not _is_pair(a))
    levels: list[tuple[Collection[str], Syntax]] = [
        ((":",), Syntax.GIVEN),
        ((" bar",), Syntax.GIVEN),
        (known.ARROWS, Syntax.LOGIC),
        ((r"\lor",), Syntax.LOGIC),
        ((",", ";", r"\land"), Syntax.LIST),
    ]
    if not evaluated and not texts.isdisjoint(BARS):
        items = [item._replace(text=" bar") if item.text in BARS and not _is_pair(item) else item for item in items]
        texts.add(" bar")
    return level(items, [entry for entry in levels if not texts.isdisjoint(entry[0])])


def _is_pair(item: Item) -> bool:
    return isinstance(item, Bracket)


def chain(items: list[Item], depth: int = 0) -> Node:
    """Sides with relation signs between them, or one side."""
    if len(items) > 1 and items[0].text == r"\neg":
        inner = _Parser(items[1:], depth + 1).whole() if len(items) == 2 else chain(items[1:], depth + 1)
        if depth > MAX_NESTING:
            raise TooLarge(f"the formula is nested more than {MAX_NESTING} deep", items[0].span)
        return Node(Syntax.LOGIC, r"\neg", [inner], (items[0].start, items[-1].end))
    runs, found = split(items, known.SIGNS)
    children = [side(runs[0], depth)]
    for token, run in zip(found, runs[1:], strict=True):
        children += sign_and_side(token, run, lambda rest: side(rest, depth))
    return joined(Syntax.CHAIN, children)


def sign_and_side(token: Item, run: list[Item], read: Callable[[list[Item]], Node]) -> list[Node]:
    r"""A relation sign with its script, as in \propto_x, and the side after it."""
    parser = _Parser([item for item in run if item.text not in _SPACING], 0)
    _, sub, _ = scripts(parser.with_scripts(EMPTY, token.start)) if parser.next in ("_", "^") else (EMPTY, EMPTY, ())
    sign = Node(Syntax.SIGN, token.text, [sub] if sub else [], token.span)
    return [sign, read(parser.items[parser.position :] if parser.position else run)]


def side(items: list[Item], depth: int = 0) -> Node:
    return _Parser(with_bars([item for item in items if item.text not in _SPACING]), depth).whole()


def _letter(token: Item) -> Node:
    assert isinstance(token, Token)
    return Node(Syntax.LETTER, token.text, (), (token.start, token.end), token.bold, token.upright)


def _is_differential(node: Node) -> bool:
    """Whether this is ∂ or d, perhaps with its order."""
    base, sub, sups = scripts(node)
    plain = not sub and all(sup.kind is Syntax.NUMBER for sup in sups)
    return plain and (base.is_a(Syntax.OPERATOR, r"\partial") or (base.is_a(Syntax.LETTER, "d") and not base.bold))


def leibniz(fraction: Node) -> tuple[Node, Node, list[Node]] | None:
    """Of a fraction that is written like a derivative: its ∂ or d with any order, its body, and its variables."""
    if fraction.kind is not Syntax.FRACTION:
        return None
    above, below = (parts(child, Syntax.PRODUCT) for child in fraction.children)
    if not (above and len(below) > 1 and _is_differential(above[0]) and _is_differential(below[0])):
        return None
    if below[0].children or below[1].kind is Syntax.MARK:
        return None
    variables: list[list[Node]] = []
    for factor in below:
        if factor.key == below[0].key and (not variables or variables[-1]):
            variables.append([])
        else:
            variables[-1].append(factor)
    return above[0], joined(Syntax.PRODUCT, above[1:]), [joined(Syntax.PRODUCT, each) for each in variables]


class _Parser:
    """Sums of products of factors, over items with no sign of relation and no spacing among them."""

    def __init__(self, items: list[Item], depth: int) -> None:
        self.items, self.depth = items, depth
        self.position = 0

    @property
    def next(self) -> str:
        return self.items[self.position].text if self.position < len(self.items) else ""

    def peek(self, ahead: int = 0) -> Item:
        if self.position + ahead < len(self.items):
            return self.items[self.position + ahead]
        end = self.items[-1].end if self.items else 0
        return Token("", end, end)

    def take(self) -> Item:
        item = self.peek()
        self.position += 1
        return item

    def since(self, start: int) -> Span:
        return start, self.items[min(self.position, len(self.items)) - 1].end

    def whole(self) -> Node:
        above = self.sum()
        if self.next != r"\over":
            return above
        self.take()
        self.depth += 1
        return joined(Syntax.FRACTION, [above, self.nested(self.whole)])

    def nested(self, rule: Callable[[], Node]) -> Node:
        if self.depth > MAX_NESTING:
            raise TooLarge(f"the formula is nested more than {MAX_NESTING} deep", self.peek().span)
        self.depth += 1
        node = rule()
        self.depth -= 1
        return node

    def sum(self, in_extremum: bool = False) -> Node:
        terms: list[Node] = []
        while self.next not in ("", r"\over"):
            if in_extremum and terms and self.peek(1).text in known.EXTREMA:
                break
            terms.append(self.signed(self.product))
            if self.next in BARS and self.peek(1).text == "_" and not _is_pair(self.peek()):
                self.take()
                point = self.script()
                body = joined(Syntax.SUM, terms)
                terms = [Node(Syntax.EVALUATED, "", [body, point], self.since(body.span[0]))]
        return joined(Syntax.SUM, terms)

    def signed(self, rule: Callable[[], Node]) -> Node:
        if self.next not in known.ADDING:
            return rule()
        sign = self.take()
        operand = self.nested(lambda: self.signed(rule)) if self.next in known.ADDING else rule()
        return Node(Syntax.SIGNED, sign.text, [operand], self.since(sign.start))

    def at_factor(self) -> bool:
        text = self.next
        if text in known.ADDING or text in ("", r"\over"):
            return False
        if text in BARS and self.peek(1).text == "_" and not _is_pair(self.peek()):
            return self.position == 0
        # Braces are not printed, so a sign just inside them is the sign of a new term.
        group = self.peek(1) if text in known.CAPTIONED else self.peek()
        return not (
            isinstance(group, Bracket) and group.text == "{" and group.items and group.items[0].text in known.ADDING
        )

    def at_operand(self) -> bool:
        return self.next == "-" or (self.at_factor() and self.next not in known.JOINS)

    def product(self, until: Collection[str] = ()) -> Node:
        if self.next in known.ADDING or self.next in ("", r"\over"):
            return fault("the formula ends where a value is needed", self.peek().span)
        factors = [self.factor()]
        while self.at_factor() and self.next not in until:
            if isinstance(item := self.peek(), Bracket) and item.text == "{" and not item.items:
                self.take()
            elif self.next in known.JOINS or self.next == ".":
                join = self.take()
                factors.append(Node(Syntax.MARK, r"\cdot" if join.text == "." else join.text, span=join.span))
                factors.append(self.signed(self.factor))
            else:
                factors.append(self.factor())
        return joined(Syntax.PRODUCT, _with_quotients_of_differentials(factors))

    def factor(self) -> Node:
        item = self.peek()
        if item.kind is Kind.LETTER:
            self.position += 1
            node = _letter(item)
        else:
            node = self.nested(self.primary)
        return self.with_scripts(node, item.start) if self.next in ("^", "_", "'", "{}") else node

    def _at_left_transpose(self) -> bool:
        """At {}^t before a factor. With a capital T, only where no factor stands before it."""
        if self.next != "{}" or not self.peek(3).text or self.peek(3).text in known.INFIXES:
            return False
        mark = self.peek(2)
        text = mark.items[0].text if isinstance(mark, Bracket) and len(mark.items) == 1 else mark.text
        first = self.position == 0 or self.items[self.position - 1].text in known.INFIXES
        return text == "t" or (first and text in _TRANSPOSES)

    def with_scripts(self, node: Node, start: int) -> Node:
        base, sub, raised = scripts(node)
        if base.kind is not Syntax.LETTER:
            base, sub, raised = node, EMPTY, ()
        sups = list(raised)
        while self.next in ("^", "_", "'", "{}") and not self._at_left_transpose():
            if self.next == "{}":
                self.take()
            elif self.next == "'":
                sups.append(Node(Syntax.MARK, "'", span=self.take().span))
            elif self.next == "^":
                mark, typed = self.peek(), len(sups) > len(raised)
                new = _apart(self.script())
                if typed and sups[-1].kind is new[0].kind is Syntax.NUMBER:
                    new = [fault("a double exponent needs braces or brackets", (mark.start, new[0].span[1]))]
                sups += new
            elif sub:
                base, sub, sups, raised = scripted(base, sub, sups, self.since(start)), self.script(), [], ()
            else:
                sub = self.script()
        return scripted(base, sub, sups, self.since(start))

    def script(self) -> Node:
        r"""After a ^ or _, its argument. As in ^-1 and ^\frac12, some need no braces."""
        mark, first, second = self.take(), self.peek(), self.peek(1)
        ahead = "".join(self.peek(k).text for k in range(4))
        if mark.text == "^" and ahead.startswith(("1/2", "-1/2")):
            return fault("a root needs braces round its exponent, as in ^{1/2}", mark.span)
        if mark.text == "^" and first.text == "-" and second.kind in (Kind.DIGIT, Kind.LETTER):
            self.position += 2
            return side([first, second], self.depth + 1)
        if first.kind is second.kind is Kind.DIGIT and first.end == second.start:
            self.position += 2
            return fault("a script takes one digit; put braces round a longer number", first.span)
        return self.argument(mark)

    def argument(self, of: Item) -> Node:
        """One token or group, as TeX takes it."""
        item = self.peek()
        if item.text in ("", "^", "_"):
            return fault(f"{of.text} needs an argument", of.span)
        if item.text == r"\frac" or item.text in known.ACCENTS or item.text == r"\sqrt":
            return self.nested(self.primary)
        self.take()
        items = item.items if isinstance(item, Bracket) and item.text == "{" else [item]
        items = [each for each in items if each.text not in (THIN, GAP)]
        if items and all(each.text in ("+", "-", "*", r"\cdot", r"\perp", r"\circ") for each in items):
            return Node(Syntax.MARK, "".join(each.text for each in items), span=(items[0].start, items[-1].end))
        if len(items) == 1 and items[0].text in known.EXTREMA:
            return Node(Syntax.OPERATOR, items[0].text, span=items[0].span, upright=True)
        if len(items) > 1 and items[0].text == "*":
            items = [items[0]._replace(text=r"\ast"), *items[1:]]
        return content(items, self.depth + 1)

    def primary(self) -> Node:
        item = self.peek()
        text = item.text
        if self._at_left_transpose():
            self.position += 1
            mark = self.script()
            base, sub, sups = scripts(operand := self.factor())
            return scripted(
                base, sub, [*sups, Node(Syntax.MARK, r"\top", span=mark.span)], (item.start, operand.span[1])
            )
        if item.kind is Kind.DIGIT or (text == "." and self.peek(1).kind is Kind.DIGIT):
            return self.number()
        self.take()
        if isinstance(item, Bracket):
            return self.bracket(item)
        if item.kind is Kind.FAULT:
            return Node(Syntax.UNPAIRED if text.endswith(" ") else Syntax.FAULT, text.strip(), span=item.span)
        if item.kind is Kind.WORD:
            return _letter(item) if item.words.isalnum() else Node(Syntax.WORDS, item.words, span=item.span)
        if item.kind is Kind.LETTER or text == r"\Pr":
            return _letter(item)
        if text == r"\frac":
            fraction = Node(Syntax.FRACTION, "", [self.argument(item), self.argument(item)], self.since(item.start))
            found = leibniz(fraction)
            return self.applied(fraction, item.start, ()) if found and not found[1] and self.at_operand() else fraction
        if text in (r"\pdv", r"\dv"):
            return self.short_derivative(item)
        if text == r"\sqrt":
            degree = self.bracket(self.take()).children[0] if self.next == "[" else EMPTY
            return Node(Syntax.ROOT, "", [self.argument(item), degree], self.since(item.start))
        if text in known.ACCENTS:
            return self.accented(item)
        if text in known.CAPTIONED:
            body = self.argument(item)
            caption = self.script() if self.next in ("^", "_") else EMPTY
            return Node(Syntax.BRACE, "", [body, caption], self.since(item.start))
        if text in known.OVER_RANGES or text in known.EXTREMA:
            return self.binder(item)
        if text in _OPERATORS or text in known.DERIVATIVES:
            return self.operator(item)
        return _lone(item)

    def number(self) -> Node:
        r"""Groups of three digits may be set apart, as in 10\,000."""
        first, text = self.peek(), ""
        if isinstance(first, Token) and first.bold:
            return Node(Syntax.NUMBER, self.take().text, span=first.span, bold=True)
        while True:
            item = self.peek()
            is_point = item.text == "." and "." not in text and self.peek(1).kind is Kind.DIGIT
            if not (is_point or (isinstance(item, Token) and item.kind is Kind.DIGIT and not item.bold)):
                break
            is_apart = text and not is_point and item.start > self.items[self.position - 1].end
            if is_apart and [self.peek(ahead).kind is Kind.DIGIT for ahead in range(4)] != [True, True, True, False]:
                return fault(r"two numbers stand side by side; write \cdot for a product", self.take().span)
            text += self.take().text
        if len(text) > MAX_DIGITS:
            raise TooLarge(f"a number has more than {MAX_DIGITS} digits", self.since(first.start))
        text += self.exponent()
        if self.next == r"\%":
            self.take()
            text += "%"
        return Node(Syntax.NUMBER, text, span=self.since(first.start))

    def exponent(self) -> str:
        """The e-10 of 4.3e-10, which is typed with no space."""
        length = 1 + (self.peek(1).text in ("+", "-"))
        if self.next != "e" or self.peek(length).kind is not Kind.DIGIT:
            return ""
        while self.peek(length).kind is Kind.DIGIT:
            length += 1
        run = self.items[self.position - 1 : self.position + length]
        if any(a.end != b.start for a, b in itertools.pairwise(run)):
            return ""
        self.position += length
        return "".join(item.text for item in run[1:])

    def bracket(self, item: Item) -> Node:
        assert isinstance(item, Bracket)
        name = item.environment
        if name in known.MATRICES or "cases" in name:
            rows = [split(row, ["&"])[0] for row in split(item.items, [ROW])[0]]
            cells = [[content(cell, self.depth) for cell in row] for row in rows]
            children = [Node(Syntax.ROW, "", row, spanning(row)) for row in cells if any(row)]
            return Node(Syntax.CASES if "cases" in name else Syntax.MATRIX, name, children, item.span)
        if name:
            lines = [content(row, self.depth) for row in split(item.items, [ROW])[0]]
            is_list = name == "subarray" or any(line.kind is Syntax.CHAIN for line in lines)
            return joined(Syntax.LIST, list(filter(None, lines))) if is_list else content(item.items, self.depth)
        inner = (item.text == "[" and self.spaced_row(item.items)) or content(item.items, self.depth)
        if item.text == "{" and scripts(inner)[0].kind in (Syntax.LETTER, Syntax.MARK, Syntax.OPERATOR):
            return Node(inner.kind, inner.text, inner.children, item.span, inner.bold, inner.upright)
        text = item.text if item.text == INTERVAL else _PLAIN_BARS.get(item.text, item.text)
        if text == "|" and inner.is_a(Syntax.GROUP, "|") and inner.span[1] - inner.span[0] > 0:
            text, inner = r"\|", inner.children[0]
        return Node(Syntax.GROUP, text, [inner], item.span)

    def spaced_row(self, items: list[Item]) -> Node:
        r"""The entries of a row such as [a \quad b], whose brackets hold nothing but names and numbers."""
        runs = [run for run in split(items, (THIN, GAP))[0] if run]
        if len(runs) < 2 or any(item.text in known.INFIXES and item.text != "-" for item in items):
            return EMPTY
        entries = [side(run, self.depth) for run in runs]
        plain = all(
            scripts(entry.children[0] if entry.kind is Syntax.SIGNED else entry)[0].kind
            in (Syntax.LETTER, Syntax.NUMBER, Syntax.DOTS)
            for entry in entries
        )
        return joined(Syntax.LIST, entries) if plain else EMPTY

    def accented(self, accent: Item) -> Node:
        base, sub, sups = scripts(self.argument(accent))
        span = self.since(accent.start)
        if base.kind is not Syntax.LETTER:
            return Node(Syntax.OPAQUE, accent.text, span=span) if base.kind is not Syntax.FAULT else base
        letter = Node(Syntax.LETTER, f"{accent.text}{{{base.text}}}", span=span, bold=base.bold)
        return scripted(letter, sub, sups, span)

    def operator(self, item: Item) -> Node:
        assert isinstance(item, Token)
        head = self.with_scripts(Node(Syntax.OPERATOR, item.text, span=item.span, upright=item.upright), item.start)
        if item.text == r"\partial" and not scripts(head)[1]:
            return head
        if item.text in known.DERIVATIVES:
            return self.applied(head, item.start, ())
        if _is_pair(self.peek()) and self.next in ("(", "[", r"\{", "{"):
            return Node(Syntax.APPLY, "", [head, self.bracket(self.take())], self.since(item.start))
        if self.next in ("", r"\over") or self.next in known.JOINS:
            return head
        return self.applied(head, item.start, _STARTS_OPERATOR | known.JOINS)

    def applied(self, head: Node, start: int, until: Collection[str]) -> Node:
        """An operator on the factors that follow it, with no brackets round them."""
        argument = self.signed(lambda: self.product(until))
        return Node(Syntax.APPLY, "bare", [head, argument], self.since(start))

    def short_derivative(self, command: Item) -> Node:
        r"""\pdv{f}{x} or \pdv{x} f, as the fraction that it prints."""
        first = self.argument(command)
        body, variable = (first, self.argument(command)) if self.next == "{" else (EMPTY, first)
        sign = Node(Syntax.OPERATOR, r"\partial")
        above, below = (joined(Syntax.PRODUCT, [sign, *parts(part, Syntax.PRODUCT)]) for part in (body, variable))
        fraction = Node(Syntax.FRACTION, "", [above, below], self.since(command.start))
        return fraction if body else self.applied(fraction, command.start, ())

    def binder(self, item: Item) -> Node:
        head = self.with_scripts(Node(Syntax.OPERATOR, item.text, span=item.span, upright=True), item.start)
        _, low, sups = scripts(head)
        if item.text in (r"\max", r"\min") and not low and not sups and _is_pair(self.peek()):
            return Node(Syntax.APPLY, "", [head, self.bracket(self.take())], self.since(item.start))
        has_body = self.at_operand()
        no_limits = low.kind is Syntax.NUMBER or (sups and sups[0].kind is Syntax.SIGNED)
        if item.text == r"\sum" and (
            not has_body or (no_limits and not (low and sups and sups[0].kind is Syntax.LETTER))
        ):
            return scripted(Node(Syntax.LETTER, item.text, span=item.span), low, sups, head.span)
        if len(sups) > 1:
            return fault(f"{item.text} has two upper limits", item.span)
        if not has_body:
            return fault(f"{item.text} has nothing to run over", item.span)
        body = self.sum(in_extremum=True) if item.text in known.EXTREMA else self.signed(self.product)
        return Node(Syntax.BINDER, item.text, [low, sups[0] if sups else EMPTY, body], self.since(item.start))


def _lone(token: Token) -> Node:
    text = token.text
    if text == r"\cdots":
        return Node(Syntax.DOTS, text, span=token.span)
    if text in known.MARKS or text == r"\ast":
        return Node(Syntax.MARK, "*" if text == r"\ast" else text, span=token.span)
    if text in BARS:
        return Node(Syntax.UNPAIRED, text, span=token.span)
    if not text:
        return fault("the formula ends where a value is needed", token.span)
    if text in known.INFIXES or text in ("^", "_", ".", ":", "{}"):
        return fault(f"{text} cannot stand here", token.span)
    return Node(Syntax.OPAQUE, "a computed part" if text == COMPUTED else text, span=token.span)


def _apart(script: Node) -> list[Node]:
    """The two scripts in x^{*T}, x^{(i)T} or A^{-1T}."""
    sign, inner = (script, script.children[0]) if script.is_a(Syntax.SIGNED, "-") else (EMPTY, script)
    base, sub, sups = scripts(inner)
    pieces = [base, *sups] if sups and not sub else list(parts(inner, Syntax.PRODUCT))
    if len(pieces) != 2 or pieces[1].text not in _TRANSPOSES:
        return [script]
    first = pieces[0]
    if sign and first.is_a(Syntax.NUMBER, "1"):
        return [Node(Syntax.SIGNED, "-", [first], (sign.span[0], first.span[1])), pieces[1]]
    is_label = first.is_a(Syntax.MARK, "*", "'") or first.is_a(Syntax.GROUP, "(")
    return pieces if is_label and not sign else [script]


def _with_quotients_of_differentials(factors: list[Node]) -> list[Node]:
    """∂f / ∂x as a fraction."""
    signs = [at for at, factor in enumerate(factors) if scripts(factor)[0].is_a(Syntax.OPERATOR, r"\partial")]
    if len(signs) < 2 or not factors[signs[1] - 1].is_a(Syntax.MARK, "/") or signs[1] + 1 == len(factors):
        return factors
    first, second = signs[:2]
    above, below = (
        joined(Syntax.PRODUCT, factors[first : second - 1]),
        joined(Syntax.PRODUCT, factors[second : second + 2]),
    )
    span = spanning([above, below]) if above.span != NOWHERE else NOWHERE
    return [*factors[:first], Node(Syntax.FRACTION, "", [above, below], span), *factors[second + 2 :]]
