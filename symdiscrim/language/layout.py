"""Cuts a formula into clauses: it joins rows into chains, and tells remarks and conditions from mathematics."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import lru_cache

from . import parser, spellings as known
from .errors import TooLarge
from .lexer import GAP, ROW, THIN, Kind, Token, tokenize
from .limits import MAX_ROWS
from .pairing import Bracket, Item, paired
from .tree import EMPTY, Clause, Node, Syntax, joined, parts, scripts

FOR_ALL = r"\forall"
_OPERATORS = known.ADDING | known.JOINS
_QUANTIFIERS = (FOR_ALL, r"\exists")
_LEADS = {
    r"\therefore": "therefore",
    r"\because": "because",
    r"\land": "and",
    r"\exists": "if there is",
    FOR_ALL: "for all",
}


class _Role(Enum):
    TERM = auto()
    SIGN = auto()
    JOINT = auto()  # an arrow, or \lor
    GAP = auto()  # wide space, or the edge of a column: it may part two formulas
    STOP = auto()  # a comma
    WORDS = auto()
    ASIDE = auto()  # a closing bracket with a condition or a remark in it
    LABEL = auto()  # the number of an item or an equation


@dataclass
class _Run:
    """Terms and signs within a row, with whatever parts them from the run before."""

    items: list[Item] = field(default_factory=list)
    parting: list[tuple[_Role, Item]] = field(default_factory=list)

    def parted_by(self, role: _Role) -> list[Item]:
        return [item for own, item in self.parting if own is role]

    @property
    def has_sign(self) -> bool:
        return bool(parser.split(self.items, known.SIGNS)[1])


@dataclass
class _Draft:
    """A clause while its rows are gathered."""

    items: list[Item]
    row: int
    joint: Item | None = None
    lead: str = ""
    remark: str = ""
    asides: list[Bracket] = field(default_factory=list)
    doubtful: bool = False
    has_sign: bool = False


def _has_statement(items: list[Item]) -> bool:
    if parser.split(items, known.SIGNS)[1]:
        return True
    return any(isinstance(item, Bracket) and known.DISPLAYS.fullmatch(item.environment) for item in items)


def _opened(items: list[Item]) -> list[Item]:
    """The items, with the braces and environments that only arrange relations taken away."""
    found: list[Item] = []
    for at, item in enumerate(items):
        before = next((other.text for other in reversed(found[-3:]) if other.text != THIN), "")
        if not isinstance(item, Bracket) or before in ("^", "_", r"\frac", *known.CAPTIONED):
            is_system = item.text == r"\{" and at + 1 < len(items) and items[at + 1].text.startswith(r"\begin")
            found += [] if is_system else [item]
        elif at and items[at - 1].text == r"\{" and not isinstance(items[at - 1], Bracket):
            in_value = before in known.SIGNS or not _has_statement(item.items)
            found += [item._replace(text=r"\begin{cases}")] if in_value else _opened(item.items)
        elif known.DISPLAYS.fullmatch(item.environment) or (
            (item.text == "{" or item.environment) and _has_statement(item.items) and before not in known.INFIXES
        ):
            found += _opened(item.items)
        else:
            found.append(item)
    return found


def _is_prose(word: Token, before: Item | None, after: Item | None) -> bool:
    """Whether words are said beside a formula, rather than standing for a value or a function."""
    if before and (before.text in known.SIGNS or before.text in (*_OPERATORS, "^", "_")):
        return False
    if known.CONNECTING.fullmatch(word.words.strip(",:")):
        return True
    if after and after.text in known.SIGNS and before is None:
        return False
    if not (word.words.isascii() and word.words.isalnum()):
        return True
    applied = after is not None and after.text in ("(", "[", "_", "^", *_OPERATORS)
    return not applied and (not word.upright or (before is None and after is None))


def _is_label(item: Item) -> bool:
    if not (isinstance(item, Bracket) and item.text == "(" and item.items and item.items[0].kind is Kind.DIGIT):
        return item.text == "(" and isinstance(item, Bracket) and {part.text for part in item.items} == {"*"}
    *digits, last = item.items
    return all(part.kind is Kind.DIGIT or part.text == "." for part in digits) and (
        last.kind is Kind.DIGIT or (len(last.text) == 1 and last.text in "abcdef")
    )


def _is_aside(item: Item) -> bool:
    if not (isinstance(item, Bracket) and item.text in ("(", "[") and item.items):
        return False
    return _has_statement(item.items) or any(part.text in _QUANTIFIERS for part in item.items) or _has_prose(item)


def _has_prose(item: Bracket) -> bool:
    first = item.items[0]
    return isinstance(first, Token) and first.kind is Kind.WORD and (len(item.items) == 1 or " " in first.words)


def _runs(row: list[Item]) -> list[_Run]:
    runs, ampersands = [_Run()], 0
    solid = [at for at, item in enumerate(row) if item.text not in (THIN, GAP, "&")]
    following = dict(zip(solid, [*[row[at] for at in solid[1:]], None], strict=False))
    for at, item in enumerate(row):
        run, text = runs[-1], item.text
        before, after = run.items[-1] if run.items else None, following.get(at)
        if text == "&":
            ampersands += 1
        if text == THIN or (text == "&" and ampersands % 2):
            continue
        if before and before.text in ("^", "_"):
            role = _Role.TERM
        elif text in (GAP, "&"):
            role = _Role.GAP
        elif (
            text in (",", ";")
            or (text == "." and (after is None or after.start > item.end or row[at + 1] is not after))
            or (text == ":" and not isinstance(item, Bracket))
        ):
            role = _Role.STOP
        elif text in known.ARROWS or text == r"\lor":
            role = _Role.JOINT
        elif text in _LEADS or (isinstance(item, Token) and item.kind is Kind.WORD and _is_prose(item, before, after)):
            role = _Role.WORDS
        else:
            role = _role_of_bracket(row, at, before, after, begun=len(runs) > 1 or bool(run.items))
        if role is _Role.TERM:
            run.items.append(item)
        elif run.items:
            runs.append(_Run(parting=[(role, item)]))
        else:
            run.parting.append((role, item))
    return runs


def _role_of_bracket(row: list[Item], at: int, before: Item | None, after: Item | None, begun: bool) -> _Role:
    item = row[at]
    if not isinstance(item, Bracket) or (before and before.text in known.INFIXES):
        return _Role.TERM
    closes = after is None or after.text in (",", ";", ".")
    if _is_label(item):
        opens = not begun and after is not None and row[at + 1].text in (THIN, GAP) and after.text not in known.INFIXES
        return _Role.LABEL if opens or (begun and before is None and closes) else _Role.TERM
    if not (begun and closes and _is_aside(item)):
        return _Role.TERM
    if before is None:
        joint = next((other.text for other in reversed(row[:at]) if other.text not in (THIN, GAP, "&")), "")
        return _Role.TERM if joint in known.ARROWS or joint in (r"\lor", r"\land") else _Role.ASIDE
    # With no space before it, a relation in brackets is the argument of a probability, unless it lists values.
    is_range = sum(part.text == "," for part in item.items) and len(item.items) > 2 and item.items[1].text == "="
    is_call = before.kind in (Kind.LETTER, Kind.WORD) and before.text in ("p", "P", r"\mathbb{P}", r"\Pr", "I", "f")
    return _Role.ASIDE if (row[at - 1].text == THIN or is_range or _has_prose(item)) and not is_call else _Role.TERM


def _dangles(draft: _Draft) -> bool:
    last = draft.items[-1].text
    in_script = len(draft.items) > 1 and draft.items[-2].text in ("^", "_")
    if in_script or (len(draft.items) > 2 and draft.items[-2].text == "_" and draft.items[-3].text in known.EXTREMA):
        return len(draft.items) > 2 and draft.items[-3].text in known.EXTREMA
    return last in known.SIGNS or last in _OPERATORS or last in known.EXTREMA


class _Joiner:
    """Decides for each run whether it goes on with a clause on its left or above it, or starts a new one."""

    def __init__(self) -> None:
        self.drafts: list[_Draft] = []
        self.above: list[_Draft] = []  # the clauses that the next row may continue, by column
        self.joint: Item | None = None
        self.lead = ""

    def add_row(self, number: int, row: list[Item]) -> None:
        current: _Draft | None = None
        columns: list[_Draft] = []
        for run in _runs(row):
            self._take_parting(run, current or (self.above[0] if self.above else None))
            if not run.items:
                continue
            above = self.above[len(columns)] if len(columns) < len(self.above) else None
            if target := self._continued(run, current, above):
                if run.items[0].text == target.items[-1].text != "-" and run.items[0].text in known.INFIXES:
                    target.items.pop()  # a sign that is repeated after a break
                target.items += run.items
                target.has_sign |= run.has_sign
                columns += [] if target is current else [target]
                current = target
            else:
                if current and (self.joint or not current.has_sign):
                    columns.pop()
                current = _Draft(list(run.items), number, self.joint, self.lead, has_sign=run.has_sign)
                self.drafts.append(current)
                columns.append(current)
            self.joint, self.lead = None, ""
        self.above = columns or self.above
        if current and self.lead and not known.CONNECTING.fullmatch(self.lead.strip(",:")):
            current.remark, self.lead = f"{current.remark} {self.lead}".strip(), ""

    def _take_parting(self, run: _Run, current: _Draft | None) -> None:
        for role, item in run.parting:
            if role is _Role.JOINT:
                self.joint = item
            elif role is _Role.WORDS:
                assert isinstance(item, Token)
                self.lead = f"{self.lead} {_LEADS.get(item.text) or item.words}".strip()
            elif role is _Role.ASIDE and current and isinstance(item, Bracket):
                current.asides.append(item)

    def _continued(self, run: _Run, current: _Draft | None, above: _Draft | None) -> _Draft | None:
        first, target = run.items[0].text, current or above
        if self.joint or target is None:
            return None
        spaced = all(role in (_Role.GAP, _Role.LABEL) for role, _ in run.parting)
        if first in known.SIGNS:
            next_column = current and current.has_sign and above and run.parting and run.parting[0][1].text == "&"
            return above if next_column else target
        if current and not self.lead and self._lists(run, current):
            current.items.append(run.parted_by(_Role.STOP)[0]._replace(text=","))
            return current
        if not spaced or self.lead:
            return None
        if _dangles(target) or (first in _OPERATORS and first != "-"):
            return target
        if run.has_sign:
            target.doubtful |= first == "-" and not target.has_sign
            return target if first == "-" and not target.has_sign else None
        if not target.has_sign and current is None and first != "-":
            return None
        target.doubtful |= first != "-"
        return target

    def _lists(self, run: _Run, current: _Draft) -> bool:
        """Whether a comma parts the items of one list: names before a sign, or values after it."""
        if [item.text for item in run.parted_by(_Role.STOP)] != [","]:
            return False
        if not current.has_sign:
            return True
        listing = any(item.text == r"\cdots" for item in current.items[-2:])
        return not run.has_sign and (listing or run.items[0].kind is Kind.DIGIT or run.items[0].text == r"\cdots")


def _side(items: list[Item]) -> Node:
    runs, _ = parser.split(items, [","])
    return joined(Syntax.LIST, [parser.side(run) for run in runs])


def _tree(items: list[Item]) -> Node:
    if items[0].text == r"\neg":
        return parser.chain(items)
    runs, signs = parser.split(items, known.SIGNS)
    children = [_side(runs[0])]
    for token, run in zip(signs, runs[1:], strict=True):
        sign, side = parser.sign_and_side(token, run, _side)
        if len(children) > 2 and children[-1].kind is Syntax.DOTS and children[-2].text == sign.text:
            children[-1] = side  # a = ... = b is one link
        else:
            children += [sign, side]
    return joined(Syntax.CHAIN, children)


def is_range(tree: Node) -> bool:
    r"""Whether this only says where some letters lie, as k = 1, \ldots, K or i \in C do."""
    if tree.kind is not Syntax.CHAIN or len(tree.children) != 3:
        return False
    names, sign, values = tree.children
    letters = all(scripts(name)[0].kind is Syntax.LETTER and not scripts(name)[1] for name in parts(names, Syntax.LIST))
    has_dots = values.kind is Syntax.LIST or (values.kind is Syntax.PRODUCT and values.has(Syntax.DOTS))
    return letters and bool(names) and (sign.text == r"\in" or (sign.text == "=" and has_dots))


def _is_conditional(words: str) -> bool:
    """Whether words open a condition. In a longer remark, such as "true for any order", the first word decides."""
    return bool(known.CONDITIONAL.match(words.lstrip("( ")))


def _clause(draft: _Draft) -> Clause:
    joint = Node(Syntax.SIGN, draft.joint.text, span=draft.joint.span) if draft.joint else EMPTY
    conditions: list[Node] = []
    remark = draft.remark
    if _is_conditional(remark):
        conditions.append(Node(Syntax.WORDS, remark, span=(draft.items[-1].end, draft.items[-1].end)))
    for aside in draft.asides:
        inner = _clauses(aside.items)
        first = aside.items[0]
        words = first.words if isinstance(first, Token) and first.kind is Kind.WORD else ""
        if words and not _is_conditional(words):
            remark = " ".join([remark, words, *[item.remark for item in inner]]).strip()
        else:
            conditions += _as_conditions(inner) or [Node(Syntax.WORDS, words, span=aside.span)]
    return Clause(_tree(draft.items), joint, draft.lead, remark, tuple(conditions), draft.doubtful)


def _as_conditions(clauses: list[Clause]) -> list[Node]:
    found = []
    for clause in clauses:
        in_words = clause.remark or clause.joint or clause.lead.startswith(_LEADS[r"\exists"])
        found += [Node(Syntax.WORDS, clause.remark, span=clause.tree.span) if in_words else clause.tree]
        found += clause.conditions
    return found


def _attached(drafts: list[_Draft]) -> list[Clause]:
    """The clauses, with each condition put on the statement that it qualifies."""
    clauses: list[Clause] = []
    waiting: list[Node] = []  # quantifiers that stand before their statement
    row, in_condition = -1, False
    for at, draft in enumerate(drafts):
        clause = _clause(draft)
        follows = bool(clauses) and draft.row == row and not draft.joint
        conditional = _is_conditional(draft.lead) or (follows and in_condition and draft.lead in ("", "and"))
        later = drafts[at + 1] if at + 1 < len(drafts) else None
        if follows and clauses[-1].tree.kind is Syntax.CHAIN and (conditional or is_range(clause.tree)):
            clauses[-1] = replace(clauses[-1], conditions=(*clauses[-1].conditions, *_as_conditions([clause])))
            in_condition = conditional
            continue
        if draft.lead.endswith(_LEADS[FOR_ALL]) and later and not later.joint:
            waiting += _as_conditions([clause])
            continue
        clauses.append(replace(clause, conditions=(*waiting, *clause.conditions)))
        row, in_condition, waiting = draft.row, False, []
    return clauses


def _clauses(items: list[Item]) -> list[Clause]:
    rows = parser.split(_opened(items), [ROW])[0]
    if len(rows) > MAX_ROWS:
        raise TooLarge(f"a display has more than {MAX_ROWS} rows", (items[0].start, items[-1].end))
    joiner = _Joiner()
    for number, row in enumerate(rows):
        joiner.add_row(number, row)
    if joiner.drafts and joiner.lead:
        joiner.drafts[-1].remark = f"{joiner.drafts[-1].remark} {joiner.lead}".strip()
    clauses = _attached(joiner.drafts)
    if not clauses and len(items) == 1 and items[0].kind is Kind.WORD:
        return [Clause(parser.side(items))]
    if joiner.joint:
        clauses.append(Clause(EMPTY, Node(Syntax.SIGN, joiner.joint.text, span=joiner.joint.span)))
    return clauses


@lru_cache(maxsize=512)
def parse(text: str) -> tuple[Clause, ...]:
    """The clauses of a formula, in order. What cannot be parsed is a node of the tree. Raises only `TooLarge`."""
    return tuple(_clauses(paired(tokenize(text))))


@lru_cache(maxsize=512)
def parse_list(text: str) -> Node:
    """Text with no rows or remarks, such as a name or the arguments of a kind."""
    return parser.content(paired(tokenize(text)))
