"""Reading one whole formula."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import combinations

from ..terms import ONE, Context, Declaration, Kind, Op, ShapeError, Term, build
from . import clauses, normals, references
from .doubts import Doubt
from .elaborator import Elaborator, Progress
from .errors import IllShaped, NotationError, TooLarge, UndeclaredName
from .faults import require_well_formed
from .layout import parse, parse_list
from .limits import check_growth
from .names import Name, flatten
from .series import SERIES
from .sizes import is_unknown
from .statements import Link, all_of
from .tree import Syntax, parts, spanning

_SIZED = (Op.SYMBOL, Op.IDENTITY, Op.ZEROS, Op.ONES, Op.UNIT)


@dataclass(frozen=True)
class Reading:
    """`context` also holds the counts that the text itself brought in, as the end of a range or the size of I."""

    term: Term
    context: Context
    links: tuple[Link, ...] = ()
    doubts: frozenset[Doubt] = frozenset()
    notes: tuple[str, ...] = ()


class UnknownSize(NotationError):
    """Nothing in the formula tells the size of an I or a column of ones."""


@contextmanager
def reading_of(source: str) -> Iterator[None]:
    """Every failure inside becomes a NotationError about this text."""
    try:
        try:
            yield
        except ShapeError as error:
            raise IllShaped(str(error), (0, len(source))) from None
        except RecursionError:
            raise TooLarge("the formula is nested too deeply", (0, len(source))) from None
    except NotationError as error:
        marked = source[error.start : error.end]
        error.source, error.start = source, error.start + (len(marked) - len(marked.lstrip()) if marked.strip() else 0)
        raise


def _declare_counts(reader: Elaborator) -> None:
    """Declare as a count each unknown letter that opens the upper limit of a sum, or the size of I or of ones."""
    limits, indices = [], set[str]()
    for node in (node for tree in reader.trees for node in tree.walk()):
        if node.kind is Syntax.BINDER and node.text in SERIES:
            indices.update(flatten(node.children[0])[:1])
            limits.append(node.children[1])
        elif (
            node.kind is Syntax.SCRIPTED
            and node.children[0].text in ("I", "1")
            and node.children[0].text not in reader.scope.by_stem
        ):
            limits += references.size_nodes(node.children[1])[:1]
    for limit in filter(None, limits):
        first = parts(limit, Syntax.SUM)[0]
        is_index = first.text in indices or first.text in reader.bound or first.text in reader.scope.index_letters
        if first.kind is Syntax.LETTER and not is_index and not references.find(reader, first):
            reader.scope.add(Declaration(build.symbol(first.text), Kind.COUNT))


def _settle_sizes(reader: Elaborator, term: Term, may_choose: bool) -> Term:
    """The term with its sizes filled in. One that no use ties down is the only size that it can be meant to have."""
    sizes = reader.sizes
    if not sizes.count:
        return term
    term = sizes.resolve(term)
    unknown = [item for item in term.walk() if is_unknown(item)]
    if not unknown:
        return term
    context = reader.scope.context
    declared = {size for item in context.declarations.values() for size in item.symbol.shape} - {ONE}
    operands = {arg for item in term.walk() if item.op not in _SIZED for arg in item.args if arg.op is Op.SYMBOL}
    mentioned = {item for item in operands - set(unknown) if context.kind(item) is Kind.COUNT}
    settled = {item.shape[0] for item in term.walk() if item.op in (Op.IDENTITY, Op.ONES)} - set(unknown)
    for choices in (declared | mentioned, declared & mentioned, settled) if may_choose else ():
        if len(choices) == 1 and not any(is_unknown(part) for size in choices for part in size.walk()):
            sizes.values.update(dict.fromkeys(unknown, choices.pop()))
            return sizes.resolve(term)
    nodes = (node for tree in reader.trees for node in tree.walk())
    span = next((node.span for node in nodes if node.text == "I" or node.bold), (0, len(reader.text)))
    raise UnknownSize(r"a size cannot be told from its use; write it out, as in I_p or \mathbf{1}_n", span)


def read_whole(reader: Elaborator, elaborate: Callable[[], Term], choose_sizes: bool = True) -> Term:
    """The reader's trees as a finished term."""
    require_well_formed(reader.trees)
    _declare_counts(reader)
    term = _settle_sizes(reader, elaborate(), choose_sizes)
    context = reader.scope.context
    check_growth(term, spanning(reader.trees))
    normals.require_normal_arguments(term, context, spanning(reader.trees))
    if reader.loose:
        ranged = {item.value for item in context.index_ranges(term)}
        for index, error in reader.loose.items():
            if index in term.free_indices and index not in ranged:
                raise error
    return term


def read(text: str, context: Context, other: frozenset[Doubt] = frozenset()) -> Reading:
    """A value or a statement, taking the other reading of the doubts in `other`."""
    return _read(text, context, Progress(other))


def _read(text: str, context: Context, progress: Progress) -> Reading:
    links: list[Link] = []

    def elaborate() -> Term:
        if len(trees) == 1 and not clauses.is_statement(trees[0]):
            return reader.value(trees[0])
        links.extend(clauses.links_of(reader, parsed))
        return all_of(links)

    with reading_of(text):
        parsed = parse(text)
        if not parsed:
            raise NotationError("the formula is empty", (0, len(text)))
        trees = clauses.trees_of(parsed)
        reader = Elaborator(text, trees, context, progress)
        term = read_whole(reader, elaborate)
        links = [link._replace(statement=reader.sizes.resolve(link.statement)) for link in links]
    notes = tuple(doubt.value for doubt in Doubt if doubt in progress.other & progress.doubts)
    return Reading(term, reader.scope.context, tuple(links), frozenset(progress.doubts), notes)


def readings(
    text: str,
    context: Context,
    doubts: Collection[Doubt] = frozenset(Doubt),
) -> list[Reading]:
    """Every distinct well-shaped reading, the usual one first. If there is none, the usual one's error is raised."""
    progress = Progress()
    found: dict[Term, Reading] = {}
    try:
        usual = _read(text, context, progress)
        found[usual.term] = usual
    except (IllShaped, UndeclaredName) as error:
        failure = error
    met = [doubt for doubt in Doubt if doubt in progress.doubts and doubt in doubts]
    for count in range(1, len(met) + 1):
        for other in combinations(met, count):
            with suppress(NotationError):
                reading = read(text, context, frozenset(other))
                frees_an_index = not found or reading.term.free_indices < next(iter(found)).free_indices
                if Doubt.SUM_SCOPE not in other or frees_an_index:
                    found.setdefault(reading.term, replace(reading, doubts=frozenset(met)))
    if not found:
        raise failure
    return list(found.values())


def require_statement(reading: Reading, text: str) -> Reading:
    with reading_of(text):
        if not reading.term.is_statement:
            raise NotationError("there is no relation to check, such as = or <", (0, len(text)))
    return reading


def read_claim(text: str, context: Context) -> Term:
    """A statement. A chain is the conjunction of its links."""
    return require_statement(read(text, context), text).term


def read_term(text: str, context: Context) -> Term:
    """A value."""
    term = read(text, context).term
    with reading_of(text):
        if term.is_statement:
            raise NotationError("a relation stands where a value is needed", (0, len(text)))
    return term


def is_known(name: Name, context: Context) -> bool:
    """Whether the context declares or defines this name, or a family that it belongs to."""
    node = parse_list(name.latex())
    found = references.find(Elaborator("", [node], context), node)
    return bool(found and len(found[0].name.sup) == len(name.sup))
