"""What a name in a formula refers to: a declaration, a definition, an index or a constant."""

from __future__ import annotations

from dataclasses import replace
from typing import TYPE_CHECKING

from ..terms import ONE, ZERO, Declaration, Definition, Kind as DeclaredKind, Op, Term, build, symbols
from . import calculus, functions, spellings as known
from .cursor import Stretch
from .errors import NotationError, TooLarge, UndeclaredName, Unsupported
from .limits import check_size
from .names import PRIME, Name, Written, flatten, letter_run, scan_name, scan_scripts
from .scope import SLOT, Entry, is_count, without
from .series import index_name
from .tokens import Kind

if TYPE_CHECKING:
    from .reader import Reader

_EXPECTATIONS = ("E", r"\mathbb{E}", r"\mathcal{E}")
_AS_IN_PROGRAMS = {"abs": "|x|", "sqrt": r"\sqrt{x}", "inv": "A^{-1}"}
_NORMALS = (r"\mathcal{N}", "N")


def reference(reader: Reader) -> Term | None:
    """The value of the name that starts here, with its scripts and arguments; None if no name does."""
    start = reader.position
    run = letter_run(reader) if reader.peek(1).kind is Kind.LETTER else ""
    if len(run) > 1 and (operator := functions.bare_operator(reader)):
        reader.position += operator[1]
        return functions.applied(reader, operator[0], Written(operator[0], False, False))
    if len(run) > 1:
        _refuse_spelled_out(reader, run)
    while len(run) > 1 and rf"\text{{{run}}}" not in reader.scope.by_stem:
        run = run[:-1]
    written = scan_name(reader, len(run) or 1)
    if written is None:
        return None
    term, own_sups = (
        _as_index(reader, written) or _as_declared(reader, written, start) or _as_built_in(reader, written, start)
    )
    for script in written.sups[own_sups:]:
        if term.is_scalar and reader.texts(script) == ["'"] and term.op is not Op.NAMED:
            raise UndeclaredName(written.name(reader, own_sups + 1), reader.since(start), reader.next == "(")
        term = reader.raised(term, script)
    return term


def _refuse_spelled_out(reader: Reader, run: str) -> None:
    """A word of a programming language, or a command without its backslash, is not a product of its letters."""
    declared = reader.scope.by_stem
    is_call = run in _AS_IN_PROGRAMS and reader.peek(len(run)).text == "("
    is_greek = "\\" + run in known.GREEK and not all(letter in declared for letter in run)
    if (is_call or is_greek) and rf"\text{{{run}}}" not in declared:
        span = reader.span(Stretch(reader.position, reader.position + len(run)))
        raise Unsupported(f"in LaTeX, {run} is written " + _AS_IN_PROGRAMS.get(run, "\\" + run), span)


def is_scalar_letter(reader: Reader, letter: str) -> bool:
    found = reader.scope.plain(letter)
    value = found and found.value
    return bool(value and value.is_scalar)


def _primed(reader: Reader, written: Written) -> tuple[str, int]:
    primes = 0
    while primes < len(written.sups) and tuple(reader.texts(written.sups[primes])) == PRIME:
        primes += 1
    return written.stem + "'" * primes, primes


def _as_index(reader: Reader, written: Written) -> tuple[Term, int] | None:
    if written.sub or not (reader.bound or reader.indexing):
        return None
    name, primes = _primed(reader, written)
    if name in reader.bound and (reader.indexing or not written.bold):
        return build.index(name), primes
    return (build.index(name), primes) if reader.indexing and _may_be_free_index(reader, written.stem) else None


def _may_be_free_index(reader: Reader, letter: str) -> bool:
    """A family's own letter, or any small letter that is not a count."""
    if letter in reader.scope.index_letters:
        return True
    allowed = reader.progress.index_letters
    small = letter.lstrip("\\").isalpha() and letter.islower()
    return small and not reader.scope.is_count(letter) and (allowed is None or letter in allowed)


def _atoms(reader: Reader, script: Stretch) -> list[Stretch]:
    """The indices in a script: between its commas if it has any, or else one to each letter or digit."""
    parts = reader.split(script)
    if len(parts) > 1 or len(reader.split(script, ["+", "-"])) > 1:
        return parts
    atoms = []
    with reader.inside(script):
        while reader.next:
            low = reader.position
            if scan_name(reader) is None:
                reader.group() if reader.next in ("{", "(") else reader.take()
            atoms.append(Stretch(low, reader.position))
    return atoms


def _is_index(reader: Reader, atom: Stretch) -> bool:
    if name := index_name(reader, atom):
        letter = name.rstrip("'")
        return name in reader.bound or _may_be_free_index(reader, letter) or reader.scope.is_count(letter)
    texts = reader.texts(atom)
    return bool(texts) and (len(texts) > 1 or texts[0].isdigit())


def _match(reader: Reader, pattern: tuple[str, ...], script: Stretch | None) -> list[Stretch] | None:
    """What stands in each slot of the pattern, if the script fits it."""
    if script is None or not pattern:
        return [] if script is None and not pattern else None
    if pattern == (SLOT,) and script.high - script.low == 1:
        return [script] if _is_index(reader, script) else None
    texts = flatten(reader.tokens[slice(*script)])
    fixed = [text for text in pattern if text != ","]
    if SLOT not in pattern:
        return [] if fixed == [text for text in texts if text != ","] else None
    if pattern[0] == "(" and (reader.tokens[script.low].text, reader.tokens[script.high - 1].text) == ("(", ")"):
        fixed, script, texts = fixed[1:-1], Stretch(script.low + 1, script.high - 1), texts[1:-1]
    if fixed == [SLOT] and "".join(texts).isdigit():
        return [script]
    slots, position = [], 0
    for atom in _atoms(reader, script):
        content = list(flatten(reader.tokens[slice(*atom)]))
        if fixed[position : position + 1] == [SLOT] and _is_index(reader, atom):
            slots.append(atom)
            position += 1
        elif content and fixed[position : position + len(content)] == content:
            position += len(content)
        else:
            return None
    return slots if position == len(fixed) else None


def _slots(reader: Reader, name: Name, written: Written) -> list[Stretch] | None:
    if len(name.sup) > len(written.sups):
        return None
    if not name.sup:
        return _match(reader, name.sub, written.sub)
    slots: list[Stretch] = []
    for pattern, script in zip((name.sub, *name.sup), (written.sub, *written.sups), strict=False):
        found = _match(reader, pattern, script)
        if found is None:
            return None
        slots += found
    return slots


def index_value(reader: Reader, stretch: Stretch) -> Term:
    if stretch.high - stretch.low == 1 and (letter := reader.tokens[stretch.low].text) in reader.bound:
        return build.index(letter)
    indexing, reader.indexing = reader.indexing, True
    try:
        return reader.value(stretch)
    finally:
        reader.indexing = indexing


def find(reader: Reader, written: Written) -> tuple[Entry, list[Stretch]] | None:
    """The entry that a written name matches best, and what stands in its slots."""
    matches = []
    for found in reader.scope.candidates(written.stem, written.bold):
        if (slots := _slots(reader, found.name, written)) is not None:
            if not found.arity or reader.next in ("(", "["):
                return found, slots
            matches.append((found, slots))
    return matches[0] if matches else None


def _is_set_apart(reader: Reader, written: Written, found: Entry) -> bool:
    """Whether its font or brackets make this letter the built-in one, although it is declared."""
    if written.stem not in ("I", "e", "E", "N"):
        return False
    is_scalar = found.value is not None and found.value.is_scalar
    match written.stem:
        case "I":
            return written.bold and not found.name.bold and is_scalar
        case "e":
            return written.upright and not written.sub
        case "E":
            return written.upright and reader.next == "["
        case "N" if is_scalar and reader.next == "(":
            content = Stretch(reader.position + 1, reader.partner(reader.position))
            return len(reader.split(content, [r"\mid", ";", "|"])) == 2
    return False


def _as_declared(reader: Reader, written: Written, start: int) -> tuple[Term, int] | None:
    match = find(reader, written)
    if match is None:
        return None
    found, slots = match
    own_sups = len(found.name.sup)
    if written.labels(reader) > own_sups or _is_set_apart(reader, written, found):
        return None
    if isinstance(found.meaning, Declaration):
        meaning = found.meaning
        return meaning.at([index_value(reader, slot) for slot in slots]) if slots else meaning.symbol, own_sups
    arguments = [index_value(reader, slot) for slot in slots]
    called = found.arity and reader.next in ("(", "[")
    if called:
        arguments += _arguments(reader, found.arity, start)
    elif found.arity and found.meaning.body is None:
        raise NotationError(f"{found.name.latex()} needs its arguments", reader.since(start))
    else:
        arguments += found.meaning.parameters[len(slots) :]
    term = _call(reader, found.meaning, arguments, start)
    following = reader.texts(written.sups[own_sups]) if own_sups < len(written.sups) else []
    if called and following == ["'"] and term.is_scalar:
        return calculus.prime(reader, term, reader.since(start)), own_sups + 1
    if called and following == ["-", "1"] and term.is_scalar:
        raise Unsupported("an inverse function is not part of the claim language", reader.since(start))
    return term, own_sups


def argument_stretches(reader: Reader, content: Stretch) -> list[Stretch]:
    one_bar = len(reader.split(content, ["|"])) == 2
    return reader.split(content, [",", ";", r"\mid", *["|"] * one_bar])


def _arguments(reader: Reader, arity: int, start: int) -> list[Term]:
    parts = argument_stretches(reader, reader.group())
    if len(parts) != arity:
        raise NotationError(f"this function takes {arity} argument{'s' * (arity > 1)}", reader.since(start))
    return [reader.value(part) for part in parts]


def _call(reader: Reader, definition: Definition, arguments: list[Term], start: int) -> Term:
    """A defined name. Its source is read anew when the arguments are not of the shapes that it was read with."""
    pairs = list(zip(definition.parameters, arguments, strict=True))
    if definition.body is not None:
        fitted = [reader.sizes.alike(pair)[1] for pair in pairs]
        if all(old.shape == new.shape for old, new in zip(definition.parameters, fitted, strict=True)):
            return definition.call(fitted)
    expanding = reader.progress.expanding
    if definition.label in expanding:
        raise NotationError(f"{definition.label.replace(SLOT, '.')} is defined in terms of itself", reader.since(start))
    context = reader.scope.context
    parameters = []
    for old, new in pairs:
        if old.op is Op.SYMBOL and not old.args[2:]:
            old = build.symbol(old.data, new.shape)
            context = without(context, old.data).declare(Declaration(old, DeclaredKind.MATRIX))
        parameters.append(old)
    expanding.append(definition.label)
    try:
        inner = reader.nested(definition.source, context)
        inner.bound = [item.data for item in parameters if item.op is Op.INDEX]
        body = inner.value(Stretch(0, inner.stop))
    except NotationError as error:
        error.start, error.end = reader.since(start)
        if not isinstance(error, TooLarge) and len(expanding) == 1:
            error.message += f", in the definition {definition.source}"
        raise
    finally:
        expanding.pop()
    return replace(definition, parameters=tuple(parameters), body=body).call(arguments)


def _as_built_in(reader: Reader, written: Written, start: int) -> tuple[Term, int]:
    stem, name = written.stem, written.name(reader)
    if stem in ("I", r"\mathbb{I}", r"\text{Id}") and not name.sup:
        sizes = _given_sizes(reader, written.sub)
        if len(set(sizes)) < 2:
            return build.identity(sizes[0] if sizes else reader.sizes.unknown()), 0
    if stem == "e" and written.bold and written.sub and name.sup and name.sup[0][0] == "(":
        return build.unit(_given_sizes(reader, written.sups[0])[0], index_value(reader, written.sub)), 1
    if stem == r"\pi" and not (written.sub or name.sup or written.bold):
        return build.PI, 0
    if stem == "e" and not (written.sub or written.bold) and (written.sups or written.upright):
        if not written.sups:
            return build.exp(ONE), 0
        if reader.texts(written.sups[0]) not in (["T"], [r"\top"], ["'"], ["*"]):
            return build.exp(reader.value(written.sups[0])), 1
    if stem in _EXPECTATIONS and (reader.next in ("(", "[", r"\{") or (stem != "E" and reader.at_factor)):
        return functions.applied(reader, r"\E", written), len(written.sups)
    if stem == r"\mathbb{V}" and reader.at_factor:
        return functions.applied(reader, r"\Var", written), len(written.sups)
    if stem in _NORMALS and reader.next == "(":
        content = Stretch(reader.position + 1, reader.partner(reader.position))
        if stem != "N" or len(argument_stretches(reader, content)) > 1:
            return functions.normal_density(reader, start), 0
    if (term := _as_entry(reader, written)) is not None:
        return term, 0
    if stem.startswith(r"\text{") and (not stem[6:-1].isalnum() or stem[6:-1] in known.UNSUPPORTED_WORDS):
        raise Unsupported(f"“{stem[6:-1]}” is not part of the claim language", reader.since(start))
    undeclared = UndeclaredName(name, reader.since(start), reader.next in ("(", "["))
    if not (written.sub or written.bold) and _may_be_free_index(reader, stem) and stem in reader.in_scripts("_"):
        letter, primes = _primed(reader, written)
        reader.loose.setdefault(build.index(letter), undeclared)
        return build.index(letter), primes
    raise undeclared


def _given_sizes(reader: Reader, script: Stretch | None) -> list[Term]:
    parts = reader.split(script, [r"\times", ","]) if script else []
    sizes = [build.size(*_summands(reader.value(part))) for part in parts]
    for size, part in zip(sizes, parts, strict=True):
        check_size(size, reader.span(part))
        if not all(is_count(reader.scope.context, item) for item in symbols(size)):
            raise NotationError("a size must be a count", reader.span(part))
    return sizes


def _summands(term: Term) -> tuple[Term, ...]:
    term = term.args[0] if term.op is Op.NAMED else term
    return term.args if term.op is Op.ADD else (term,)


def constant_array(reader: Reader) -> Term:
    r"""\mathbf{1}, \mathbf{0}, or either digit with its size as a subscript."""
    digit = reader.take()
    scripts = Written(digit.text, True, False)
    if reader.next in (r"\{", "[") or digit.text not in "01":
        raise Unsupported("an indicator is not part of the claim language", digit.span)
    scan_scripts(reader, scripts)
    sizes = _given_sizes(reader, scripts.sub)
    if digit.text == "0":
        term = build.zeros(sizes[0], [*sizes, ONE][1]) if sizes else ZERO
    else:
        term = build.ones(sizes[0] if sizes else reader.sizes.unknown())
        term = build.mul(term, build.transpose(build.ones(sizes[1]))) if len(sizes) > 1 else term
    for script in scripts.sups:
        term = term if term is ZERO else reader.raised(term, script)
    return term


def _as_entry(reader: Reader, written: Written) -> Term | None:
    """x_j or A_{ij} of a declared array, where the indices plainly run over its entries and not over a family."""
    whole = reader.scope.plain(written.stem, written.bold)
    array = whole and whole.value
    if not written.sub or not array or array.is_scalar or written.labels(reader):
        return None
    sizes = [size for size in array.shape if size is not ONE]
    atoms = _atoms(reader, written.sub)
    if len(atoms) != len(sizes):
        return None
    for atom, size in zip(atoms, sizes, strict=True):
        name, text = index_name(reader, atom), "".join(reader.texts(atom))
        if text.isdigit():
            fits = size.op is Op.NUMBER and 1 <= int(text) <= size.data
        elif name in reader.bound:
            fits = reader.upper_limits.get(name or "") in (size, None)
        else:
            fits = name in reader.entry_indices or (len(sizes) == 2 and name in ("i", "j", "k", "l"))
        if not fits:
            return None
    return entry(reader, array, written.sub)


def entry(reader: Reader, array: Term, script: Stretch) -> Term:
    """One entry of a vector or matrix."""
    atoms = _atoms(reader, script)
    axes = [axis for axis in (0, 1) if array.shape[axis] is not ONE]
    if len(atoms) != len(axes) or not all(_is_index(reader, atom) for atom in atoms):
        raise Unsupported(f"this subscript picks no entry of {build.describe(array.shape)}", reader.span(script))
    positions = [index_value(reader, atom) for atom in atoms]
    reader.entry_indices.update(position.data for position in positions if position.op is Op.INDEX)
    body = array
    for axis, position in zip(axes, positions, strict=True):
        unit = build.unit(array.shape[axis], position)
        body = build.mul(body, unit) if axis else build.mul(build.transpose(unit), body)
    return build.named(f"[#]_{{{','.join(SLOT * len(axes))}}}", body, [array, *positions])
