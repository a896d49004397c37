"""House style: the mark of a transpose, bold or plain letters, and other names for symbols."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ..language import Name, NotationError, Style, names_in, read, read_name, to_latex
from ..language.names import is_plain
from ..terms import Context, Op, Term
from .page import Math, Spans

TRANSPOSES = {"T": "T", "top": r"\top", "prime": "'"}
_ACCENTS = (r"\tilde", r"\hat", r"\check", r"\bar", r"\dot")
_SIZED = (Op.IDENTITY, Op.ZEROS, Op.ONES)


class StyleError(ValueError):
    """A house style cannot be applied."""


@dataclass(frozen=True)
class HouseStyle:
    r"""`renames` maps a letter to a name, as in {"m": r"\mu", "W": "S_W"}."""

    transpose: str = "T"
    bold: bool = False
    renames: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.transpose not in TRANSPOSES:
            raise StyleError(f"a transpose is written as one of {', '.join(TRANSPOSES)}, not {self.transpose!r}")
        for spelling in (*self.renames, *self.renames.values()):
            _name(spelling)

    def renamed(self, name: Name) -> Name | None:
        """A new letter carries over to the whole family of the old one, as from W to W_g."""
        for old, new in ((_name(old), _name(new)) for old, new in self.renames.items()):
            if old.stem == name.stem and (name.sub or not old.sub):
                if not new.sub or (old.sub and "#" in name.sub and len(old.sub) == len(new.sub)):
                    return name._replace(stem=new.stem, bold=new.bold, sup=name.sup + new.sup)
                if name.sub == old.sub:
                    return new
            elif (
                not (old.sub or new.sub or new.sup)
                and name.stem.endswith(f"{{{old.stem}}}")
                and "text" not in name.stem
            ):
                return name._replace(stem=name.stem.replace(f"{{{old.stem}}}", f"{{{new.stem}}}"))
        return None


def _name(spelling: str) -> Name:
    with suppress(NotationError):
        found = names_in(spelling)
        for name, start, end in found[:1]:
            if not (spelling[:start] + spelling[end:]).strip(" {}") and is_plain(spelling):
                return name
    raise StyleError(rf"{spelling!r} is not the name of a symbol, such as W, S_W or \mu")


def _split(label: str) -> tuple[Name, str]:
    head, bracket, arguments = label.rpartition("(") if label.endswith("#)") and "^" not in label else (label, "", "")
    return read_name(head), bracket + arguments


def _labels(context: Context) -> Iterator[tuple[str, bool]]:
    """Each name in a context, and whether it is a scalar's."""
    yield from ((name, item.symbol.is_scalar) for name, item in context.declarations.items())
    yield from ((label, not item.body or item.body.is_scalar) for label, item in context.definitions.items())


class Printer:
    """Prints the terms and the prose of one context in a house style."""

    def __init__(self, context: Context, house: HouseStyle) -> None:
        self.context = context
        self.renamed_stems: set[str] = set()
        self.style = Style(TRANSPOSES[house.transpose], house.bold or None, self._renames(house))

    def _renames(self, house: HouseStyle) -> dict[str, str]:
        if not house.renames:
            return {}
        scalar = dict(_labels(self.context))
        old = {label: _split(label)[0] for label in scalar}
        new = {label: name for label in old if (name := house.renamed(old[label]))}
        self.renamed_stems = {old[label].stem for label in new}
        indices = {item.value.data for declared in self.context.declarations.values() for item in declared.ranges}
        wanted = [name._replace(bold=False) for name in new.values()]
        for name in wanted:
            if not name.sub and name.stem in {*indices, "I", r"\pi"}:
                raise StyleError(f"{name.latex()} cannot be a new name: it is an index or a constant")
            if wanted.count(name) > 1:
                raise StyleError(f"two symbols would both be called {name.latex().replace('#', 'g')}")
        # A symbol whose letter is taken from it steps aside under an accent.
        taken = {*wanted, *old.values()}
        for label, name in old.items():
            if label not in new and name in wanted:
                choices = (name._replace(stem=f"{accent}{{{name.stem}}}") for accent in _ACCENTS)
                new[label] = next(choice for choice in choices if choice not in taken)
                taken.add(new[label])
        return {
            label: name._replace(bold=name.bold or (house.bold and not scalar[label])).latex() + _split(label)[1]
            for label, name in new.items()
        }

    def style_for(self, *statements: Term) -> Style:
        """I and 0 show their sizes only where the statements would not read back without them."""
        sized = [item for item in statements if item.has(*_SIZED)]
        with suppress(NotationError):
            if all(read(to_latex(item, Style(sizes=False)), self.context).term is item for item in sized):
                return replace(self.style, sizes=False)
        return self.style

    def __call__(self, term: Term) -> str:
        return to_latex(term, self.style_for(term))

    def prose(self, text: str) -> Spans:
        pieces = re.split(r"\$([^$]+)\$", " ".join(text.split()))
        return tuple(self.formula(piece) if place % 2 else piece for place, piece in enumerate(pieces) if piece)

    def formula(self, latex: str) -> Math:
        """A formula in the prose. It proves nothing, so the checker is told to pass over one that holds a relation."""
        try:
            term = read(latex, self.context).term
        except NotationError:
            return Math(latex, skipped=bool(re.search(r"[=<>]|\\(le|ge|ne|in|approx|sim|propto|succ|prec)", latex)))
        return Math(self(term), skipped=term.is_statement)


def unused_renames(house: HouseStyle, printers: list[Printer]) -> list[str]:
    stems = {stem for printer in printers for stem in printer.renamed_stems}
    return [old for old in house.renames if not any(_name(old).stem in stem for stem in stems)]
