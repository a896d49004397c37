"""The symbols that one statement needs, and the context that declares them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations

from ...language import Unsupported
from ...language.replacing import parts_of
from ...language.sizes import Sizes, is_unknown
from ...language.tree import Node, Syntax
from ...terms import ONE, Context, Declaration, Kind, Op, Range, Term, build, substitute, symbols
from ..page.conventions import letters
from ..page.mentions import Mention
from .kinds import Assumption, Nature
from .spelling import Spelling

_SIZE_LETTERS = "pqrmsuv"


@dataclass
class Symbol:
    """`term` has an index of its own for each slot. `ranges` holds every range that a sum gives each slot."""

    term: Term
    mention: Mention | None
    spelling: Spelling
    nature: Nature
    ranges: dict[int, list[tuple[Term, Term]]] = field(default_factory=dict)
    moments: tuple[Term, ...] = ()
    is_opaque: bool = False  # it stands for something that the page may know more of

    @property
    def indices(self) -> tuple[Term, ...]:
        return self.term.args[2:]

    def at(self, indices: Sequence[Term]) -> Term:
        return build.symbol(self.term.data, self.term.shape, indices)

    def own(self, term: Term, indices: Sequence[Term]) -> Term:
        """Something said of one member, in the family's own indices."""
        pairs = zip(indices, self.indices, strict=True)
        return substitute(term, {given: own for given, own in pairs if given.op is Op.INDEX})


class Symbols:
    def __init__(self, sizes: Sizes, base: Context) -> None:
        self.sizes, self.base = sizes, base
        self.by_name: dict[str, Symbol] = {}
        self.assumptions: list[Term] = []
        self.are_uncorrelated = False
        self.unnamed: list[Term] = []  # the sizes for which the page has no letter
        self.clash = ""  # a stated size that the formula does not allow

    def add(self, name: str, mention: Mention | None, spelling: Spelling, nature: Nature) -> Symbol:
        rows = self.sizes.unknown(is_long=True) if nature.shape.value[0] else ONE
        columns = rows if nature.is_square else self.sizes.unknown(is_long=True) if nature.shape.value[1] else ONE
        typed = [text if text.rstrip("'").isalpha() else "" for text in spelling.indices if text]
        own: list[Term] = []
        for at in range(name.count("#")):
            options = [*typed[len(typed) - name.count("#") + at :][:1], "i", "j", "k", "l", "m"]
            own.append(next(build.index(text) for text in options if text and build.index(text) not in own))
        self.by_name[name] = Symbol(build.symbol(name, (rows, columns), own), mention, spelling, nature)
        return self.by_name[name]

    def context(self, statement: Term, dimension: str) -> Context:
        """Names the sizes that are still unknown, and declares all that the statement needs."""
        self._correlations()
        used = self._used_by([statement, *self.assumptions])
        self._name_sizes(statement, used, dimension)
        resolve = self.sizes.resolve
        declarations = [self._declaration(item) for item in used]
        assumptions = [resolve(term) for term in (*self.assumptions, *self._properties(used))]
        terms = [resolve(statement), *assumptions, *[part for item in declarations for part in parts_of(item)]]
        counts = {size for term in terms for item in term.walk() for side in item.shape for size in symbols(side)}
        found = {item.name: item for item in declarations}
        for size in counts:
            if size.data not in self.base.declarations:
                ranges = found[size.data].ranges if size.data in found else ()
                found[size.data] = Declaration(found[size.data].symbol if ranges else size, Kind.COUNT, ranges)
        return self.base.declare(*_in_order(found)).assume(*dict.fromkeys(assumptions))

    def _used_by(self, terms: list[Term]) -> list[Symbol]:
        found: dict[str, Symbol] = {}
        while terms:
            for item in symbols(self.sizes.resolve(terms.pop(0))):
                if item.data in self.by_name and item.data not in found:
                    found[item.data] = symbol = self.by_name[item.data]
                    terms += [
                        *symbol.moments,
                        *[end for ends in symbol.ranges.values() for pair in ends for end in pair],
                    ]
        return list(found.values())

    def _correlations(self) -> None:
        """Random vectors may be correlated, unless the page says that they are not."""
        random = [item for item in self.by_name.values() if item.moments and not item.indices]
        for a, b in combinations(random, 2) if not self.are_uncorrelated else ():
            name = rf"\operatorname{{Cov}}({a.term.data}, {b.term.data})"
            if name not in self.by_name:
                value = build.symbol(name, (a.term.shape[0], b.term.shape[0]))
                self.by_name[name] = Symbol(value, None, Spelling((name,), ()), Nature.of(value))
                self.assumptions.append(build.relation(Op.EQ, build.cov(a.term, b.term), value))

    def _name_sizes(self, statement: Term, used: list[Symbol], dimension: str) -> None:
        sizes = self.sizes
        for item in used:
            stated = [node for node in item.nature.sizes if node.text != "1"]
            own = [size for size in item.term.shape if size is not ONE]
            for size, node in zip(own, stated, strict=False) if len(own) == len(stated) else ():
                if is_unknown(sizes.resolve(size)) and (named := self._stated(node)):
                    sizes.values[sizes.resolve(size)] = named
            is_oblong = len(stated) == 2 and stated[0].key != stated[1].key
            if is_oblong and len(own) == 2 and sizes.resolve(own[0]) is sizes.resolve(own[1]):
                self.clash = item.term.data
        terms = [statement, *self.assumptions, *[part for item in used for part in (item.term, *item.moments)]]
        unknown = [item for term in terms for item in sizes.resolve(term).walk() if is_unknown(item)]
        taken = {
            *self.by_name,
            *self.base.declarations,
            *[item.data for value in sizes.values.values() for item in symbols(value)],
        }
        free = [
            name
            for name in (*_SIZE_LETTERS, *[f"p_{{{at}}}" for at in range(1, len(unknown) + 1)])
            if name not in taken
        ]
        counts_entries = statement.has(Op.IDENTITY, Op.TRACE, Op.DET)
        inside = [sizes.resolve(item.args[0].shape[0]) for item in statement.walk() if item.op is Op.DET]
        unknown = [*filter(is_unknown, inside), *unknown]
        is_clear = len(set(unknown)) == 1 or len(set(filter(is_unknown, inside))) == 1
        for name in (dimension, *(letters("dimensions") if counts_entries else ())):
            if is_clear and name in self.by_name and self.by_name[name].term.is_scalar:
                free.insert(0, name)
                break
        identities = {sizes.resolve(item.shape[0]) for item in statement.walk() if item.op is Op.IDENTITY}
        given = [size for size in identities if size.op is Op.SYMBOL and not is_unknown(size)]
        has_array = any(sizes.resolve(size) in given for item in used for size in item.term.shape)
        if len(set(unknown)) == len(given) == 1 and not has_array:
            free.insert(0, given[0].data)  # nothing else tells what the n of I_n is the size of
        for size, name in zip(dict.fromkeys(unknown), free, strict=False):
            sizes.values[size] = build.symbol(name)
            self.unnamed += [sizes.values[size]] if name not in self.by_name else []

    def _stated(self, node: Node) -> Term | None:
        if node.kind is not Syntax.LETTER or node.bold or not node.text.isalpha():
            return None
        own, declared = self.by_name.get(node.text), self.base.declarations.get(node.text)
        is_taken = (own and (not own.term.is_scalar or own.moments)) or (declared and declared.kind is not Kind.COUNT)
        return None if is_taken else build.symbol(node.text)

    def _declaration(self, symbol: Symbol) -> Declaration:
        resolve, ranges = self.sizes.resolve, []
        for at, index in enumerate(symbol.indices):
            options = [
                pair
                for pair in symbol.ranges.get(at, [])
                if all(end.free_indices <= set(symbol.indices) for end in pair)
            ]
            if not options:
                raise Unsupported(f"the range of the index in {symbol.term!r} cannot be told")
            ranges.append(Range(index, *map(resolve, _widest(options))))
        ranges.sort(key=lambda item: len(item.high.free_indices))
        kind = Kind.RANDOM if symbol.moments else symbol.nature.kind
        return Declaration(resolve(symbol.term), kind, tuple(ranges), tuple(map(resolve, symbol.moments)))

    def _properties(self, used: list[Symbol]) -> Iterator[Term]:
        for symbol in used:
            a = self.sizes.resolve(symbol.term)
            for item in symbol.nature.assumptions:
                yield assumed(item, a)


def assumed(assumption: Assumption, a: Term) -> Term:
    match assumption:
        case Assumption.IDEMPOTENT:
            sides = build.mul(a, a), a
        case Assumption.SKEW:
            sides = build.transpose(a), build.neg(a)
        case Assumption.ORTHONORMAL_COLUMNS:
            sides = build.mul(build.transpose(a), a), ONE if a.shape[1] is ONE else build.identity(a.shape[1])
        case Assumption.ORTHONORMAL_ROWS:
            sides = build.mul(a, build.transpose(a)), ONE if a.shape[0] is ONE else build.identity(a.shape[0])
    return build.relation(Op.EQ, *sides)


def _widest(options: list[tuple[Term, Term]]) -> tuple[Term, Term]:
    """Of 1..k, k+1..r and 1..r, the last."""
    lows = [low for low, _ in options]
    inner = {item for low in lows for item in symbols(low)}
    low = min((low for low in lows if low.op is Op.NUMBER), key=lambda low: low.data, default=ONE)
    highs = [high for _, high in options]
    return low, min(highs, key=lambda high: (high in inner, high.op is not Op.SYMBOL, -highs.count(high)))


def _in_order(found: dict[str, Declaration]) -> list[Declaration]:
    """Each after all that it is declared in terms of."""
    done: dict[str, Declaration] = {}

    def visit(name: str, path: tuple[str, ...]) -> None:
        if name in path:
            raise Unsupported(f"{name} is given in terms of itself")
        if name in found and name not in done:
            for other in dict.fromkeys(item.data for part in parts_of(found[name]) for item in symbols(part)):
                visit(other, (*path, name))
            done[name] = found[name]

    for name in sorted(
        found, key=lambda name: (found[name].kind is not Kind.COUNT, found[name].kind is Kind.COUNT and name)
    ):
        visit(name, ())
    return list(done.values())
