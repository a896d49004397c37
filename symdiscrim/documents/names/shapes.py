"""Tells a lost transpose or trace from a wrong guess at a shape."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import chain, islice

from ...notation import IllShaped, Name, NotationError
from ...verdicts.slips import Slips
from .habits import TRANSPOSE, writes_rows
from .mentions import mentions
from .plans import Plan, Planner
from .setting import BadDefinition, Stage
from .vocabulary import SCALAR, Shape, Vocabulary

MAX_EDITS = 60
# x^T S or w^T x, or an outer product of deviations
_COLUMNS = re.compile(
    rf"{TRANSPOSE} ?(?:\\[a-z]+\{{|\\(?:hat|bar|tilde) ?)*(?:\\Sigma|[A-Z]|[xm]|\\mu)|(\([^()]+\))\1{TRANSPOSE}"
)
_AMBIGUOUS = re.compile(
    r"\\cdot(?!s)|\\begin"
    rf"|U\}}? ?(?:\\[a-z]+\{{)?(?:\\Sigma|[SD])\}}? ?(?:\\[a-z]+\{{)?V\}}?{TRANSPOSE}"  # this Σ is no covariance
    r"|I_(?![a-zDKMN{])"  # this I is no identity
    r"|^[\\\w{}]+' ?="  # this prime may make a new name
)


def mended(
    planner: Planner,
    text: str,
    accept: Callable[[str], object] | None = None,
    bare: bool = False,
    of_arrays: bool = True,
) -> str | None:
    """The text with a transpose or trace put right, if the shapes that it breaks are beyond doubt.

    `of_arrays` says that the formula is not about scalars, even if it has no transpose or inverse to show it.
    `accept` must approve the edit of a claim; that of a definition need only be well-shaped.
    """
    vocabulary = planner.vocabulary
    found = mentions(text)
    keys = [vocabulary.key(mention.name) for mention in found]
    arrays = [key for key in keys if planner.shape(key) != SCALAR]
    mixes_weights = any(mention.name.bold != key.bold for mention, key in zip(found, keys, strict=True))
    is_linear_algebra = of_arrays or any(mention.transposed or mention.inverted for mention in found)
    differentiates = "\\partial" in text or "\\nabla" in text  # Authors differ on which way a gradient lies.
    is_ambiguous = mixes_weights or _AMBIGUOUS.search(text) or planner.line.chain.doubtful
    if not is_linear_algebra or is_ambiguous or (differentiates and accept is None):
        return None
    firm = accept is not None or all(vocabulary.is_firm(key) or planner.candidates(key) for key in arrays)
    if not bare and not (firm and _writes_columns(planner)):
        return None
    with suppress(NotationError):
        stage = Stage(planner, Plan(), text)
        shapes = stage.usual_shapes()
        for other in _with_other_dimensions(vocabulary, shapes):
            with suppress(IllShaped):
                stage.attempt(other)
                return None
        slips = Slips(text, Stage(planner, Plan(), text, classes=False).attempt(shapes, text="0").context)
        edits = chain(slips.transposes(), slips.moved_transposes(), slips.wrappings())
        for edited in islice(_traced(slips) if differentiates else edits, MAX_EDITS):
            with suppress(NotationError, BadDefinition):
                term = stage.attempt(shapes, text=stage.render(edited)).readings[0].term
                if accept(edited) if accept else not (of_arrays and term.is_scalar):
                    return edited
    return None


def _with_other_dimensions(vocabulary: Vocabulary, shapes: dict[Name, Shape]) -> Iterator[dict[Name, Shape]]:
    """These shapes; and, if the number of variables is a guess, those with each stated size in its place."""
    yield shapes
    if not (vocabulary.stated_dimension or vocabulary.dimension_is_shown):
        stated = {key: shape for key, shape in shapes.items() if vocabulary.evidence[key].stated}
        for size in sorted({size for shape in stated.values() for size in shape} - {"1", vocabulary.dimension}):
            other = {vocabulary.dimension: size}
            yield {key: (other.get(rows, rows), other.get(cols, cols)) for key, (rows, cols) in shapes.items()} | stated


def _traced(slips: Slips) -> Iterator[str]:
    """A trace before each bracket."""
    brackets = [factor.span[0] for factor in slips.factors if factor.head in ("(", "[")]
    return (slips.edited(((start, start), r"\operatorname{tr}")) for start in brackets)


def _writes_columns(planner: Planner) -> bool:
    """Whether other formulas of the page take vectors for columns. Some authors take them for rows."""
    others = [side.text for line in planner.page.lines if line is not planner.line for side in line.sides]
    return not writes_rows(others) and any(map(_COLUMNS.search, others))
