"""How to call one function of the code under test: which value goes to which parameter."""

import inspect
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import partial
from inspect import Parameter
from itertools import islice, permutations
from typing import Any

Function = Callable[..., Any]


class FactoryError(TypeError):
    """The audit cannot call the code, so it says nothing of the classifier."""


class Given(Enum):
    """A value that the audit can supply."""

    X = auto()
    Y = auto()
    POINTS = auto()
    STATE = auto()  # what fitting returned
    PRIORS = auto()
    NONE = auto()  # for a parameter that goes unused
    SCORE_COUNT = auto()
    OPTIONAL_SCORE_COUNT = auto()  # for a parameter whose default is None, which leaves the choice to the code
    CLASS_COUNT = auto()
    VARIABLE_COUNT = auto()


@dataclass(frozen=True)
class Part:
    """An item or attribute of what fitting returned."""

    key: int | str

    def of(self, state: Any) -> Any:
        if isinstance(self.key, str) and not isinstance(state, Mapping):
            return getattr(state, self.key)
        return state[self.key]


Source = Given | Part

_COUNT = r"(n|nb|num|number|no)_?(of_)?"
SCORE_COUNT = re.compile(rf"{_COUNT}(comp(onent)?|discriminant|dim(ension)?|direction)s?|(out(put)?|target)_dims?")
_BY_NAME = {
    Given.PRIORS: re.compile("priors"),
    Given.SCORE_COUNT: SCORE_COUNT,
    Given.CLASS_COUNT: re.compile(rf"{_COUNT}(class(es)?|groups?|labels)"),
    Given.VARIABLE_COUNT: re.compile(rf"{_COUNT}(features?|variables|vars)|in(put)?_dim"),
}
_ROWS = re.compile(
    r"(\w+_)?(x|data|points?|samples?|rows|features|inputs?)(_\w+|s|new|test|train)?|(train|test)x", re.I
)
_POSITIONAL = (Parameter.POSITIONAL_ONLY, Parameter.POSITIONAL_OR_KEYWORD)
_VARIADIC = (Parameter.VAR_POSITIONAL, Parameter.VAR_KEYWORD)


@dataclass(frozen=True)
class Argument:
    source: Source
    keyword: str | None = None
    optional: bool = False  # left out where its value is None


@dataclass(frozen=True)
class Call:
    """A function's name and arguments, and how it lays out the points and its answers."""

    name: str
    arguments: tuple[Argument, ...]
    row_by_row: bool = False
    transposed: bool = False

    def takes(self, source: Source) -> bool:
        return any(argument.source == source for argument in self.arguments)

    def apply(self, function: Function, values: Mapping[Given, Any]) -> Any:
        positional, keywords = [], {}
        for argument in self.arguments:
            source = argument.source
            value = source.of(values[Given.STATE]) if isinstance(source, Part) else values[source]
            if argument.keyword is None:
                positional.append(value)
            elif value is not None or not argument.optional:
                keywords[argument.keyword] = value
        return function(*positional, **keywords)


def parameters(function: Function) -> list[Parameter]:
    try:
        return list(inspect.signature(function).parameters.values())
    except (TypeError, ValueError):  # compiled code may have no signature
        return [Parameter("arguments", Parameter.VAR_POSITIONAL)]


def is_required(parameter: Parameter) -> bool:
    return parameter.default is Parameter.empty and parameter.kind not in _VARIADIC


def is_rows(parameter: Parameter) -> bool:
    """Whether its name says that it takes a table of data."""
    return _ROWS.fullmatch(parameter.name) is not None and _known(parameter, False) is None


def _known(parameter: Parameter, projects: bool) -> Given | None:
    """What a parameter's name asks for. A short name counts the scores in code that has some, or else the classes."""
    found = next((given for given, name in _BY_NAME.items() if name.fullmatch(parameter.name.lower())), None)
    if found is Given.SCORE_COUNT or (projects and parameter.name in ("k", "dim", "dims", "components")):
        return Given.OPTIONAL_SCORE_COUNT if parameter.default is None else Given.SCORE_COUNT
    if not projects and parameter.name in ("k", "K", "G") and is_required(parameter):
        return Given.CLASS_COUNT
    # A default such as "equal" shows that it takes the name of a policy, which numbers need not suit.
    return None if isinstance(parameter.default, str) else found


def free_parameters(function: Function, projects: bool) -> list[Parameter]:
    """The positional parameters whose names ask for nothing that the audit knows."""
    return [item for item in parameters(function) if item.kind in _POSITIONAL and not _known(item, projects)]


def plan(function: Function, name: str, sources: Sequence[Source], projects: bool, by_name: bool = True) -> Call:
    """Give each known name its value, and `sources` to the other parameters in turn. Raises `FactoryError`."""
    bound = function.keywords if isinstance(function, partial) else {}
    waiting, arguments, in_position = list(sources), list[Argument](), True
    for parameter in parameters(function):
        known = _known(parameter, projects) if by_name or not waiting else None
        if parameter.kind is Parameter.VAR_POSITIONAL and in_position:
            arguments += map(Argument, waiting)
            waiting = []
        elif parameter.kind in _VARIADIC or (parameter.name in bound and known is not Given.PRIORS):
            continue
        elif known or (waiting and parameter.kind in _POSITIONAL):
            optional = bool(known) and not is_required(parameter) and parameter.name not in bound
            in_position = in_position and not optional and parameter.kind in _POSITIONAL
            arguments.append(Argument(known or waiting.pop(0), None if in_position else parameter.name, optional))
        elif is_required(parameter):
            raise FactoryError(f"cannot call {name}: missing a required argument: {parameter.name!r}")
        else:
            in_position = False
    if waiting:
        raise FactoryError(f"cannot call {name}: it has no parameter for the data")
    return Call(name, tuple(arguments))


def _ways_to_pass(state: Any, names: list[str]) -> Iterator[list[Source]]:
    """What a function may want of the fit: nothing, all its parts, the whole, or parts in any order."""
    yield []
    if state is None:
        return
    named = [name for name in names if (name in state if isinstance(state, Mapping) else hasattr(state, name))]
    if named:
        yield [Part(name) for name in named]
    parts = [Part(index) for index in range(len(state))] if isinstance(state, tuple | list) else []
    if parts:
        yield [*parts]
    yield [Given.STATE]
    for size in range(min(len(parts), len(names)), 0, -1):
        yield from map(list, islice(permutations(parts, size), 24))


def plans_for_points(function: Function, name: str, state: Any, projects: bool) -> list[Call]:
    """Each way to call a function on new points that its signature allows, the likeliest first."""
    positional = [item for item in parameters(function) if item.kind in _POSITIONAL]
    by_place = [place for place, item in enumerate(positional) if is_rows(item)]
    calls, errors = [], []
    for fitted in _ways_to_pass(state, [item.name for item in positional if not is_rows(item)]):
        for place in dict.fromkeys([*by_place, 0, len(fitted)]):
            sources = [*fitted[:place], Given.POINTS, *fitted[place:]]
            # A parameter called `priors` may be meant for those that fitting returned.
            for by_name in (False, True) if len(fitted) > 1 else (True,):
                try:
                    calls.append(plan(function, name, sources, projects, by_name))
                except FactoryError as error:
                    errors.append(error)
    if not calls:
        raise errors[0]
    # The priors are taken from the fit where they can be.
    return sorted(dict.fromkeys(calls), key=lambda call: Argument(Given.PRIORS) in call.arguments)
