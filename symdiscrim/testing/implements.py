"""Test a numpy function against the exact value of a formula."""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import deepcopy
from difflib import get_close_matches
from itertools import groupby, takewhile
from typing import TYPE_CHECKING, Any

import numpy as np

from ..balls import precision
from ..budget import Budget
from ..exact import Evaluator, Member, Undefined
from ..exact.statements import ranges_of
from ..language import read, read_context, to_latex
from ..refute import Example, draw_point, moods
from ..terms import Context, Op, Term, symbols, unfold
from .points import as_numpy, values_at

if TYPE_CHECKING:
    from ..formulas import Formula

# A declared name, and the indices of the member that is meant, if one is.
Source = tuple[str, tuple[int, ...] | None]


def _catalog_formula(name: str) -> "Formula":
    from ..formulas import catalog

    formulas = catalog()
    if name not in formulas:
        near = "".join(f"; did you mean {match}?" for match in get_close_matches(name, formulas, 1))
        raise ValueError(f"the catalog has no formula {name!r}, and LaTeX needs a context{near}")
    return formulas[name]


def _read(formula: "str | Formula", lines: str | Iterable[str]) -> tuple[Term, Context, dict[str, str]]:
    """The formula's term and context, and the keywords that the catalog has for its names."""
    if isinstance(formula, str) and lines and not re.fullmatch(r"[a-z]{2,}\w*", formula):
        reading = read(formula, read_context(lines))
        if reading.term.is_statement:
            raise ValueError("the formula must be a value, not a relation: give only its right side")
        return reading.term, reading.context, {}
    from ..formulas import context_for
    from ..formulas.symbols import DECLARED

    chosen = _catalog_formula(formula) if isinstance(formula, str) else formula
    context = context_for([chosen])
    body = context.definitions[chosen.template].body
    assert body is not None
    return body, read_context(lines, context), {name: entry.keyword for name, entry in DECLARED.items()}


def _keyword(spelling: str) -> str:
    return re.sub(r"\blambda", "lam", re.sub(r"\W", "", spelling))


def _stacked(members: list[tuple[tuple[int, ...], Any]]) -> Any:
    """A family along leading axes, one for each index. It is a list where its members differ in number or shape."""
    if not members[0][0]:
        return members[0][1]
    groups = groupby(members, key=lambda member: member[0][0])
    parts = [_stacked([(indices[1:], value) for indices, value in group]) for _, group in groups]
    regular = not any(isinstance(part, list) for part in parts) and len(set(map(np.shape, parts))) == 1
    return np.array(parts) if regular else parts


class _Comparison:
    """A function and a formula, with the function's parameters matched to the formula's names."""

    def __init__(self, function: Callable[..., Any], term: Term, context: Context, keywords: Mapping[str, str]) -> None:
        self.function, self.term, self.context = function, term, context.needed_by(term)
        names = {
            name: keywords.get(name) or _keyword(repr(item.symbol)) for name, item in self.context.declarations.items()
        }
        # A family answers to its stem too, unless that is another name: m for m_g.
        known: dict[str, Source] = {
            keyword.rpartition("_")[0]: (name, None) for name, keyword in names.items() if "#" in name
        }
        known |= {keyword: (name, None) for name, keyword in names.items()}
        self.members: dict[str, set[Term]] = {}
        for item in symbols(unfold(term)):
            self.members.setdefault(item.data, set()).add(item)
            if item.args[2:] and all(index.op is Op.NUMBER for index in item.args[2:]):
                known[_keyword(repr(item))] = (item.data, tuple(int(index.data) for index in item.args[2:]))
        self.sources: dict[str, Source] = {}
        self.signature = inspect.signature(function)
        for name, parameter in self.signature.parameters.items():
            if parameter.kind is parameter.VAR_KEYWORD:
                self.sources |= {keyword: (name, None) for name, keyword in names.items()}
            elif name in known:
                self.sources[name] = known[name]
            elif parameter.default is parameter.empty:
                raise ValueError(f"the formula has no name {name!r}; its names are {', '.join(names.values())}")

    def _shared_indices(self, name: str) -> list[Term]:
        """The leading indices of a family that are the formula's own: g, for both m_g and x_gi in a group's scatter."""
        positions = zip(*(member.args[2:] for member in self.members.get(name, ())), strict=True)
        shared = takewhile(lambda used: len(set(used)) == 1 and used[0] in self.term.free_indices, positions)
        return [used[0] for used in shared]

    @property
    def conventions(self) -> list[bool]:
        """Whether the function takes one member at a time. Either way is accepted, where both make sense."""
        return [True, False] if any(self._shared_indices(name) for name, _ in self.sources.values()) else [False]

    def _arguments(self, values: Mapping[Member, Any], indices: Mapping[Term, int] | None) -> dict[str, Any]:
        arguments = {}
        for keyword, (name, fixed) in self.sources.items():
            fixed = fixed or (tuple(indices[index] for index in self._shared_indices(name)) if indices else ())
            size = len(fixed)
            family = sorted(
                (at[size:], value) for (own, at), value in values.items() if (own, at[:size]) == (name, fixed)
            )
            arguments[keyword] = _stacked(family) if family else []
        return arguments

    def calls(self, example: Example, by_member: bool) -> list[tuple[dict[str, Any], np.ndarray]]:
        """Arguments at a point, each with the exact result; none where the formula is undefined."""
        try:
            with precision():
                at = Evaluator(example.point, self.context, Budget())
                instances = list(at.instances(self.term.free_indices, ranges_of(self.term, self.context), {}))
                results = [np.array(as_numpy(at.value(self.term, indices), self.term)) for indices in instances]
                values = values_at(example)
        except Undefined:
            return []
        if by_member or not self.term.free_indices:
            return [(self._arguments(values, at), result) for at, result in zip(instances, results, strict=True)]
        return [(self._arguments(values, None), np.concatenate([item.ravel() for item in results]))] if results else []

    def _outcome(self, arguments: dict[str, Any]) -> np.ndarray | BaseException:
        copies = deepcopy(arguments)
        parameters = self.signature.parameters.values()
        leading = [
            copies.pop(item.name) for item in parameters if item.kind is item.POSITIONAL_ONLY and item.name in copies
        ]
        try:
            return np.real_if_close(self.function(*leading, **copies)).astype(float, casting="same_kind")
        except (Exception, SystemExit) as error:
            return error

    def first_difference(self, examples: list[Example], by_member: bool, tolerance: float) -> tuple[int, str] | None:
        """The number of the first example at which the function is wrong, and a message."""
        tested = False
        for number, example in enumerate(examples):
            for arguments, expected in self.calls(example, by_member):
                tested = True
                actual = self._outcome(arguments)
                if isinstance(actual, BaseException):
                    return number, self._described(arguments, f"{type(actual).__name__}: {actual}", expected)
                # The results for all the members of a family are compared in one row.
                a, b = (
                    (actual.ravel() if self.term.free_indices and not by_member else actual).squeeze(),
                    expected.squeeze(),
                )
                if a.shape != b.shape or not (np.abs(a - b) <= tolerance * max(1, np.abs(b).max())).all():
                    return number, self._described(arguments, str(actual.tolist()), expected)
        return None if tested else (0, "no point of the context was found at which the formula is defined")

    def _described(self, arguments: dict[str, Any], actual: str, expected: np.ndarray) -> str:
        def pasteable(value: Any) -> str:
            if isinstance(value, list):
                return f"[{', '.join(map(pasteable, value))}]"
            return f"np.array({value.tolist()})" if isinstance(value, np.ndarray) else repr(value)

        name = getattr(self.function, "__name__", "function")
        call = ", ".join(f"{keyword}={pasteable(value)}" for keyword, value in arguments.items())
        return (
            f"{name} does not implement {to_latex(self.term)}\n\n"
            f"  {name}({call})\n\n  actual:   {actual}\n  expected: {expected.tolist()}"
        )


def _examples(context: Context, count: int, seed: int) -> Iterator[Example]:
    """The simplest come first, so that the first failure is a small one."""
    styles = (moods.PLAIN, moods.ORDINARY, moods.FRACTIONAL)
    for number in range(count):
        largest, style = divmod(number * 4 * len(styles) // count, len(styles))
        if example := draw_point(context, seed * count + number, largest=largest + 1, mood=styles[style]):
            yield example


def assert_implements(
    function: Callable[..., Any],
    formula: "str | Formula",
    context: str | Iterable[str] = (),
    *,
    tolerance: float = 1e-8,
    examples: int = 120,
    seed: int = 0,
) -> None:
    """Raise AssertionError, with a small call that shows it, unless the function computes the formula.

    `formula` is a catalog formula or its name, or LaTeX with a `context`. The function's parameters are matched to
    the formula's names: S, mu for \\mu, m_g. `tolerance` is relative to the result, or absolute for a result below 1.
    """
    __tracebackhide__ = True
    if examples < 12:
        raise ValueError(f"examples must be at least 12, to reach every size; got {examples}")
    comparison = _Comparison(function, *_read(formula, context))
    points = list(_examples(comparison.context, examples, seed))
    differences = []
    for by_member in comparison.conventions:
        difference = comparison.first_difference(points, by_member, tolerance)
        if difference is None:
            return
        differences.append(difference)
    # The convention that held out for longer is the one that the function follows.
    raise AssertionError(max(differences, key=lambda difference: difference[0])[1])
