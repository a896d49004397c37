"""What a name in a formula refers to: a declaration, a definition, an index or a constant."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

from ..terms import ONE, ZERO, Declaration, Definition, Kind, Op, Term, build, symbols
from . import calculus, functions, normals, operators, spellings as known
from .doubts import Doubt
from .errors import NotationError, Span, TooLarge, UndeclaredName, Unsupported
from .factors import Factors, arguments_in
from .faults import require_well_formed
from .layout import parse_list
from .limits import check_size
from .names import Name, as_word, flatten, in_scripts, index_name, is_transpose, labels, letter_run, name_of
from .scope import SLOT, Entry, is_count, without
from .tree import Node, Syntax, joined, parts, scripted, scripts, unbracketed

if TYPE_CHECKING:
    from .elaborator import Elaborator

EXPECTATIONS = ("E", r"\mathbb{E}", r"\mathcal{E}")
IDENTITIES = ("I", r"\mathbb{I}", r"\text{Id}")
NORMALS = (r"\mathcal{N}", "N")
_AS_IN_PROGRAMS = {"abs": "|x|", "sqrt": r"\sqrt{x}", "inv": "A^{-1}"}

Found = tuple[Term, int]  # a value, and how many of the superscripts it has used


def reference(reader: Elaborator, run: Factors) -> Term:
    node = take_name(reader, run)
    found = as_index(reader, node) or as_declared(reader, node, run) or as_built_in(reader, node, run)
    found = found or _as_entry(reader, node) or as_pseudoinverse(reader, node) or as_operator(reader, node, run)
    return with_rest(reader, found or _as_loose_index(reader, node, run), node)


def with_rest(reader: Elaborator, found: Found, node: Node) -> Term:
    """The value of a name, with the superscripts that are not part of it."""
    term, own = found
    rest = scripts(node)[2][own:]
    if rest and term.is_scalar and rest[0].text == "'" and term.op is not Op.NAMED:
        raise UndeclaredName(name_of(node, own + 1), node.span)
    return reader.with_powers(term, rest)


def take_name(reader: Elaborator, run: Factors) -> Node:
    """The next name. Bare letters make one word only if it is declared."""
    word = letter_run(run.nodes, run.position)
    if len(word) > 1:
        _refuse_spelled_out(reader, run, word)
    while len(word) > 1 and rf"\text{{{word}}}" not in reader.scope.by_stem:
        word = word[:-1]
    return as_word([run.take() for _ in word or " "])


def _refuse_spelled_out(reader: Elaborator, run: Factors, word: str) -> None:
    """A word of a programming language, or a command without its backslash, is not a product of its letters."""
    declared, end = reader.scope.by_stem, run.position + len(word)
    is_call = word in _AS_IN_PROGRAMS and Factors(run.nodes[end : end + 1]).bracket == "("
    is_greek = "\\" + word in known.GREEK and not all(letter in declared for letter in word)
    if (is_call or is_greek) and rf"\text{{{word}}}" not in declared:
        span = run.next.span[0], scripts(run.nodes[end - 1])[0].span[1]
        raise Unsupported(f"in LaTeX, {word} is written " + _AS_IN_PROGRAMS.get(word, "\\" + word), span)


def _primed(node: Node) -> tuple[str, int]:
    base, _, sups = scripts(node)
    primes = 0
    while primes < len(sups) and sups[primes].text == "'":
        primes += 1
    return base.text + "'" * primes, primes


def as_index(reader: Elaborator, node: Node) -> Found | None:
    base, sub, _ = scripts(node)
    if sub or not (reader.bound or reader.indexing):
        return None
    name, primes = _primed(node)
    if name in reader.bound and (reader.indexing or not base.bold):
        return build.index(name), primes
    return (build.index(name), primes) if reader.indexing and _may_be_free_index(reader, base.text) else None


def _may_be_free_index(reader: Elaborator, letter: str) -> bool:
    """A family's own letter, or any small letter that is not a count."""
    if letter in reader.scope.index_letters:
        return True
    return letter.lstrip("\\").isalpha() and letter.islower() and not reader.scope.is_count(letter)


def atoms(script: Node) -> list[Node]:
    """The indices in a script: between its commas if it has any, or else one to each letter or digit."""
    if script.kind is Syntax.LIST:
        return list(script.children)
    found = []
    for factor in parts(script, Syntax.PRODUCT):
        is_numeral = factor.kind is Syntax.NUMBER and factor.text.isdigit()
        found += [Node(Syntax.NUMBER, digit, span=factor.span) for digit in factor.text] if is_numeral else [factor]
    return found


def _is_index(reader: Elaborator, atom: Node) -> bool:
    if name := index_name(atom):
        letter = name.rstrip("'")
        return name in reader.bound or _may_be_free_index(reader, letter) or reader.scope.is_count(letter)
    texts = flatten(atom)
    return bool(texts) and atom.kind is not Syntax.OPERATOR and (len(texts) > 1 or texts[0].isdigit())


def _match(reader: Elaborator, pattern: tuple[str, ...], script: Node) -> list[Node] | None:
    """What stands in each slot of the pattern, if the script fits it."""
    if not script or not pattern:
        return [] if not script and not pattern else None
    fixed = [text for text in pattern if text != ","]
    if SLOT not in pattern:
        return [] if fixed == [text for text in flatten(script) if text != ","] else None
    if pattern[0] == "(" and script.is_a(Syntax.GROUP, "("):
        fixed, script = fixed[1:-1], script.children[0]
    if fixed == [SLOT] and not script.children:
        return [script] if _is_index(reader, script) else None
    slots, position = [], 0
    for atom in atoms(script):
        content = list(flatten(atom))
        if fixed[position : position + 1] == [SLOT] and _is_index(reader, atom):
            slots.append(atom)
            position += 1
        elif content and fixed[position : position + len(content)] == content:
            position += len(content)
        else:
            return None
    return slots if position == len(fixed) else None


def _slots(reader: Elaborator, name: Name, node: Node) -> list[Node] | None:
    _, sub, sups = scripts(node)
    if len(name.sup) > len(sups):
        return None
    slots: list[Node] = []
    for pattern, script in zip((name.sub, *name.sup), (sub, *sups), strict=False):
        found = _match(reader, pattern, script)
        if found is None:
            return None
        slots += found
    return slots


def index_value(reader: Elaborator, node: Node) -> Term:
    if node.kind is Syntax.LETTER and node.text in reader.bound:
        return build.index(node.text)
    indexing, reader.indexing = reader.indexing, True
    try:
        return reader.value(node)
    finally:
        reader.indexing = indexing


def find(reader: Elaborator, node: Node, bracket: str = "") -> tuple[Entry, list[Node]] | None:
    """The entry that a written name matches best, and what stands in its slots. `bracket` is what follows it."""
    base, matches = scripts(node)[0], []
    for found in reader.scope.candidates(base.text, base.bold):
        if (slots := _slots(reader, found.name, node)) is not None:
            if not found.arity or bracket in ("(", "["):
                return found, slots
            matches.append((found, slots))
    return matches[0] if matches else None


def _is_set_apart(node: Node, run: Factors, found: Entry) -> bool:
    """Whether its font or brackets make this letter the built-in one, although it is declared."""
    base, sub, _ = scripts(node)
    if base.text not in ("I", "e", "E", "N"):
        return False
    is_scalar = found.value is not None and found.value.is_scalar
    match base.text:
        case "I":
            return base.bold and not found.name.bold and is_scalar
        case "e":
            return base.upright and not sub
        case "E":
            return base.upright and run.bracket == "["
    return is_scalar and run.bracket == "(" and len(arguments_in(run.content)) == 3


def as_declared(reader: Elaborator, node: Node, run: Factors) -> Found | None:
    match = find(reader, node, run.bracket)
    if match is None:
        return None
    found, slots = match
    own = len(found.name.sup)
    if isinstance(found.meaning, Declaration) and _is_function(found):
        function = found.meaning.at([index_value(reader, slot) for slot in slots])
        return operators.function_call(reader, function, node, own, run), len(scripts(node)[2])
    if labels(node) > own or _is_set_apart(node, run, found):
        return None
    arguments = [index_value(reader, slot) for slot in slots]
    if isinstance(found.meaning, Declaration):
        return found.meaning.at(arguments) if slots else found.meaning.symbol, own
    called = found.arity and run.bracket in ("(", "[")
    if called:
        items = arguments_in(run.take_arguments())
        if len(items) != found.arity:
            raise NotationError(f"this function takes {found.arity} argument{'s' * (found.arity > 1)}", run.since(node))
        arguments += map(reader.value, items)
    elif found.arity and found.meaning.body is None:
        raise NotationError(f"{found.name.latex()} needs its arguments", node.span)
    else:
        arguments += found.meaning.parameters[len(slots) :]
    term = _call(reader, found.meaning, arguments, run.since(node))
    following = [flatten(script) for script in scripts(node)[2][own : own + 1]]
    if called and following == [("'",)] and term.is_scalar:
        return calculus.prime(reader, term, run.since(node)), own + 1
    if called and following == [("-", "1")] and term.is_scalar:
        raise Unsupported("an inverse function is not part of the claim language", run.since(node))
    return term, own


def _call(reader: Elaborator, definition: Definition, arguments: list[Term], span: Span) -> Term:
    """A defined name. Its source is read anew when the arguments are not of the shapes that it was read with."""
    pairs = list(zip(definition.parameters, arguments, strict=True))
    if definition.body is not None:
        fitted = [reader.sizes.alike(pair)[1] for pair in pairs]
        if all(old.shape == new.shape for old, new in zip(definition.parameters, fitted, strict=True)):
            return definition.call(fitted)
    expanding = reader.progress.expanding
    if definition.label in expanding:
        raise NotationError(f"{definition.label.replace(SLOT, '.')} is defined in terms of itself", span)
    context = reader.scope.context
    parameters = []
    for old, new in pairs:
        if old.op is Op.SYMBOL and not old.args[2:]:
            old = build.symbol(old.data, new.shape)
            context = without(context, old.data).declare(Declaration(old, Kind.MATRIX))
        parameters.append(old)
    expanding.append(definition.label)
    try:
        tree = parse_list(definition.source)
        require_well_formed([tree])
        inner = reader.nested(definition.source, tree, context)
        inner.bound = [item.data for item in parameters if item.op is Op.INDEX]
        body = inner.value(tree)
    except NotationError as error:
        error.start, error.end = span
        if not isinstance(error, TooLarge) and len(expanding) == 1:
            error.message += f", in the definition {definition.source}"
        raise
    finally:
        expanding.pop()
    return replace(definition, parameters=tuple(parameters), body=body).call(arguments)


def as_built_in(reader: Elaborator, node: Node, run: Factors) -> Found | None:
    base, sub, sups = scripts(node)
    stem, labelled = base.text, labels(node) > 0
    if stem in IDENTITIES and not labelled and not event_after(node, Factors([run.next])):
        sizes = given_sizes(reader, sub)
        if len(set(sizes)) < 2:
            return build.identity(sizes[0] if sizes else reader.sizes.unknown()), 0
    if stem == "e" and base.bold and sub and labelled and sups[0].kind is Syntax.GROUP:
        return build.unit(given_sizes(reader, sups[0])[0], index_value(reader, sub)), 1
    if stem == r"\pi" and not (sub or labelled or base.bold):
        return build.PI, 0
    if stem == "e" and not (sub or base.bold) and (sups or base.upright):
        if not sups:
            return build.exp(ONE), 0
        if sups[0].children or sups[0].text not in ("T", r"\top", "'", "*"):
            return build.exp(reader.value(sups[0])), 1
    if stem in EXPECTATIONS and (run.bracket in ("(", "[", r"\{") or (stem != "E" and run.at_factor)):
        return reader.applied(r"\E", node, run), len(sups)
    if stem == r"\mathbb{V}" and run.at_factor:
        return reader.applied(r"\Var", node, run), len(sups)
    if stem in NORMALS and run.bracket == "(" and (stem != "N" or len(arguments_in(run.content)) > 1):
        return functions.normal_density(reader, node, run), 0
    return None


def as_pseudoinverse(reader: Elaborator, node: Node) -> Found | None:
    """The declared array under a raised + or dagger, where these are not part of a declared name."""
    base, sub, sups = scripts(node)
    own = next((at for at, script in enumerate(sups) if script.is_a(Syntax.MARK, "+", r"\dagger")), None)
    found = None if own is None else as_declared(reader, scripted(base, sub, sups[:own], node.span), Factors([]))
    return found if found and not found[0].is_scalar else None


def as_operator(reader: Elaborator, node: Node, run: Factors) -> Found | None:
    r"""An eigenvalue, Kronecker's delta, an indicator, \Pr, \Phi or \Gamma."""
    base, sub, sups = scripts(node)
    script, indices = "".join(flatten(sub)), atoms(sub)
    has_matrix = run.bracket in ("(", "[") or run.next.kind is Syntax.MATRIX
    if base.text == r"\lambda" and has_matrix and not labels(node):
        if script in ("max", "min"):
            return operators.eigenvalue(reader, script, None, run), 0
        if sub and _is_index(reader, sub):
            return operators.eigenvalue(reader, script, index_value(reader, sub), run), 0
    if base.text == r"\delta" and len(indices) == 2 and all(_is_index(reader, atom) for atom in indices):
        i, j = (index_value(reader, atom) for atom in indices)
        return build.named(r"\delta_{#,#}", operators.is_zero(build.sub(i, j)), [i, j]), 0
    if base.text in (r"\Pr", r"\mathbb{P}", "P") and not (sub or sups) and (event := event_after(node, run)):
        return normals.probability(reader.value(event), run.since(node)), 0
    if base.text in IDENTITIES and not sups and (event := event_after(node, run)):
        return operators.indicator(reader.value(event)), 0
    term = operators.special_function(reader, node, run)
    return (term, 0) if term else None


def event_after(node: Node, run: Factors) -> Node | None:
    """The relation in a node's subscript, or in the bracket that follows it, which is then taken."""
    if sub := unbracketed(scripts(node)[1]):
        return sub if sub.kind is Syntax.CHAIN else None
    items = parts(run.content, Syntax.LIST) if run.bracket in ("(", "[", r"\{") else ()
    if not items or any(item.kind is not Syntax.CHAIN for item in items):
        return None
    run.take_arguments()
    return scripts(run.call)[0]


def _as_loose_index(reader: Elaborator, node: Node, run: Factors) -> Found:
    """An index that is used as a value. Any other name that is left is an error."""
    base, sub, _ = scripts(node)
    stem = base.text
    if stem in (r"\sum", r"\Pr"):
        advice = r" has nothing to run over; the letter is \Sigma"
        if stem == r"\sum":
            raise NotationError(stem + advice, base.span)
        raise Unsupported(r"a probability is written \Pr(a^T x > c), for a normal x", base.span)
    undeclared = UndeclaredName(name_of(node), node.span, run.bracket in ("(", "["))
    if sub or base.bold or not _may_be_free_index(reader, stem) or stem not in in_scripts(reader.trees):
        raise undeclared
    letter, primes = _primed(node)
    reader.loose.setdefault(build.index(letter), undeclared)
    return build.index(letter), primes


def size_nodes(script: Node) -> list[Node]:
    r"""The sizes in p, in p, q or in p \times q."""
    found = []
    for item in parts(script, Syntax.LIST):
        runs: list[list[Node]] = [[]]
        for factor in parts(item, Syntax.PRODUCT):
            if factor.is_a(Syntax.MARK, r"\times", "*"):
                runs.append([])
            else:
                runs[-1].append(factor)
        found += [joined(Syntax.PRODUCT, factors) for factors in runs]
    return found


def given_sizes(reader: Elaborator, script: Node) -> list[Term]:
    sizes = []
    for node in size_nodes(script):
        sizes.append(build.size(*_summands(reader.count(node))))
        check_size(sizes[-1], node.span)
    return sizes


def count(reader: Elaborator, node: Node) -> Term:
    term = reader.value(node)
    if not all(is_count(reader.scope.context, item) for item in symbols(term)):
        raise NotationError("a size must be a count", node.span)
    return term


def _summands(term: Term) -> tuple[Term, ...]:
    term = term.args[0] if term.op is Op.NAMED else term
    return term.args if term.op is Op.ADD else (term,)


def constant_array(reader: Elaborator, node: Node, run: Factors) -> Term:
    r"""\mathbf{1}, \mathbf{0}, or either digit with its size as a subscript."""
    digit, sub, sups = scripts(node)
    if (digit is node and run.bracket in (r"\{", "[")) or digit.text not in ("0", "1") or sub.has(Syntax.CHAIN):
        raise Unsupported(r"an indicator holds a relation, as in 1\{y_i = k\}", digit.span)
    sizes = given_sizes(reader, sub)
    if digit.text == "0":
        term = build.zeros(sizes[0], [*sizes, ONE][1]) if sizes else ZERO
    else:
        term = build.ones(sizes[0] if sizes else reader.sizes.unknown())
        term = build.mul(term, build.transpose(build.ones(sizes[1]))) if len(sizes) > 1 else term
    return term if term is ZERO else reader.with_powers(term, sups)


def _is_function(found: Entry | None) -> bool:
    return found is not None and isinstance(found.meaning, Declaration) and found.meaning.kind is Kind.FUNCTION


def _ends_of(reader: Elaborator, letter: str) -> set[Term]:
    """Where the families that have this index end."""
    declared = reader.scope.context.declarations.values()
    return {limits.high for item in declared for limits in item.ranges if limits.value.data == letter}


def _as_entry(reader: Elaborator, node: Node) -> Found | None:
    """x_j or A_{ij} of a declared array, where the indices plainly run over its entries and not over a family."""
    base, sub, sups = scripts(node)
    whole = reader.scope.plain(base.text, base.bold)
    array = whole and whole.value
    if not sub or not array or array.is_scalar or labels(node) or _is_function(whole):
        return None
    sizes = [size for size in array.shape if size is not ONE]
    indices = atoms(sub)
    if len(indices) != len(sizes) or (len(sizes) == 1 and any(map(is_transpose, sups))):
        return None
    for atom, size in zip(indices, sizes, strict=True):
        name = index_name(atom) or ""
        if atom.kind is Syntax.NUMBER:
            fits = atom.text.isdigit() and 1 <= int(atom.text) <= (size.data if size.op is Op.NUMBER else 2)
        elif name == size.data:
            fits = True
        elif name in reader.bound:
            fits = reader.upper_limits.get(name) in (size, None)
        else:
            fits = name in ("i", "j", "k", "l") and (len(sizes) == 2 or _ends_of(reader, name) <= {size})
        if not fits:
            return None
    return entry_with_powers(reader, array, sub, sups), len(sups)


def entry_with_powers(reader: Elaborator, array: Term, sub: Node, sups: Sequence[Node]) -> Term:
    """An inverse or transpose that is typed before the subscript is that of the matrix; a power is the entry's."""
    of_matrix = False
    if sups and ONE not in array.shape:
        typed_first, texts = sups[0].span < sub.span, flatten(sups[0])
        if texts[-1] in ("T", r"\top", "'"):
            of_matrix = True
        elif typed_first or texts == ("-", "1"):
            of_matrix = (typed_first and texts == ("-", "1")) != reader.takes_other(Doubt.ENTRY_POWER)
    if of_matrix:
        return entry(reader, reader.with_powers(array, sups), sub)
    return reader.with_powers(entry(reader, array, sub), sups)


def entry(reader: Elaborator, array: Term, script: Node) -> Term:
    """One entry of a vector or matrix."""
    indices = atoms(script)
    axes = [axis for axis in (0, 1) if array.shape[axis] is not ONE]
    if len(indices) != len(axes) or not all(_is_index(reader, atom) for atom in indices):
        raise Unsupported(f"this subscript picks no entry of {build.describe(array.shape)}", script.span)
    return entry_at(array, [index_value(reader, atom) for atom in indices])


def entry_at(array: Term, positions: Sequence[Term]) -> Term:
    body = array
    axes = [axis for axis in (0, 1) if array.shape[axis] is not ONE]
    for axis, position in zip(axes, positions, strict=True):
        unit = build.unit(array.shape[axis], position)
        body = build.mul(body, unit) if axis else build.mul(build.transpose(unit), body)
    return build.named(f"[#]_{{{','.join(SLOT * len(axes))}}}", body, [array, *positions])
