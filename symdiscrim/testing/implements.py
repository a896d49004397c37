"""Test a numpy function against the exact value of a formula."""

import inspect
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from copy import deepcopy
from difflib import get_close_matches
from itertools import groupby
from typing import TYPE_CHECKING, Any

import numpy as np

from ..budget import Budget
from ..exact import Evaluator, Member, Undefined
from ..exact.statements import precision, ranges_of
from ..notation import read, read_context, to_latex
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
    return np.array(parts) if len(members[0][0]) == 1 and len(set(map(np.shape, parts))) == 1 else parts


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

    def _single(self, name: str) -> Term | None:
        """The one member of a family that the formula uses, as L_g uses m_g alone."""
        member, *others = self.members.get(name) or [None]
        free = member and member.free_indices and member.free_indices <= self.term.free_indices
        return member if free and not others else None

    @property
    def conventions(self) -> list[bool]:
        """Whether the function takes one member at a time. Either way is accepted, where both make sense."""
        return [True, False] if any(self._single(name) for name, _ in self.sources.values()) else [False]

    def _arguments(self, values: Mapping[Member, Any], member_of: Callable[[str], Member | None]) -> dict[str, Any]:
        arguments = {}
        for keyword, (name, indices) in self.sources.items():
            member = member_of(name) if indices is None else (name, indices)
            family = sorted((key[1], value) for key, value in values.items() if key[0] == name)
            arguments[keyword] = values[member] if member else _stacked(family) if family else []
        return arguments

    def calls(self, example: Example, by_member: bool) -> list[tuple[dict[str, Any], np.ndarray]]:
        """Arguments at a point, each with the exact result. Raises `Undefined` where the formula is."""
        with precision():
            at = Evaluator(example.point, self.context, Budget())
            instances = list(at.instances(self.term.free_indices, ranges_of(self.term, self.context), {}))
            results = [np.array(as_numpy(at.value(self.term, indices), self.term)) for indices in instances]
            values = values_at(example)
        if not by_member:
            return [(self._arguments(values, lambda name: None), np.array(results))] if results else []

        def member_of(indices: Mapping[Term, int]) -> Callable[[str], Member | None]:
            return lambda name: at.member(member, indices) if (member := self._single(name)) else None

        return [(self._arguments(values, member_of(i)), result) for i, result in zip(instances, results, strict=True)]

    def _outcome(self, arguments: dict[str, Any]) -> np.ndarray | Exception:
        copies = deepcopy(arguments)
        parameters = self.signature.parameters.values()
        leading = [
            copies.pop(item.name) for item in parameters if item.kind is item.POSITIONAL_ONLY and item.name in copies
        ]
        try:
            return np.real_if_close(self.function(*leading, **copies)).astype(float, casting="same_kind")
        except Exception as error:
            return error

    def first_difference(self, examples: list[Example], by_member: bool, tolerance: float) -> str | None:
        tested = False
        for example in examples:
            try:
                calls = self.calls(example, by_member)
            except Undefined:
                continue
            for arguments, expected in calls:
                tested = True
                actual = self._outcome(arguments)
                if isinstance(actual, Exception):
                    return self._described(arguments, f"{type(actual).__name__}: {actual}", expected)
                allowed = tolerance * max(1, np.abs(expected).max())
                a, b = actual.squeeze(), expected.squeeze()
                if a.shape != b.shape or not (np.abs(a - b) <= allowed).all():
                    return self._described(arguments, str(actual.tolist()), expected)
        return None if tested else "no point of the context was found at which the formula is defined"

    def _described(self, arguments: dict[str, Any], actual: str, expected: np.ndarray) -> str:
        def pasteable(value: Any) -> str:
            if isinstance(value, list):
                return f"[{', '.join(map(pasteable, value))}]"
            return f"np.array({value.tolist()})" if isinstance(value, np.ndarray) else repr(value)

        name = getattr(self.function, "__name__", "function")
        call = ", ".join(f"{keyword}={pasteable(value)}" for keyword, value in arguments.items())
        shown = expected[0] if expected.shape[:1] == (1,) and not self.term.free_indices else expected
        return (
            f"{name} does not implement {to_latex(self.term)}\n\n"
            f"  {name}({call})\n\n  actual:   {actual}\n  expected: {shown.tolist()}"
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
        differences.append(comparison.first_difference(points, by_member, tolerance))
        if differences[-1] is None:
            return
    raise AssertionError(differences[0])
