"""Bring whatever the user hands over into one form: a function that returns an object with methods."""

import dis
import inspect
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from types import ModuleType, SimpleNamespace
from typing import Any

from .calls import Call, FactoryError, Function, Given, free_parameters, is_required, is_rows, parameters, plan
from .subject import Output, Target

FIT_NAMES = ("fit", "train", "learn", "estimate")
# The first match decides, since `predict_log_proba` has the words of three.
_OUTPUT_WORDS = {
    Output.LOG_POSTERIORS: "predict_log_proba",
    Output.POSTERIORS: "(?<!log_)(prob|posterior)",
    Output.DECISIONS: "decision|log_(prob|posterior|odds)|discriminant_(function|score|value)",
    Output.LABELS: "predict|classify",
    Output.SCORES: "transform|project|reduce",
}
ADVICE = (
    "The audit supplies the data, the priors to a parameter called priors, and the numbers of components, classes and "
    "features. For anything else, write a function make(priors) that returns the classifier"
)


def output_named(name: str) -> Output | None:
    """The output that a function's name suggests."""
    return next((output for output, words in _OUTPUT_WORDS.items() if re.search(words, name, re.I)), None)


@dataclass(frozen=True)
class Code:
    """`listed` names the methods that the user pointed out; without any, they are sought by name."""

    make: Function
    construction: Call
    projects: bool  # a name suggests that it gives scores
    listed: tuple[str, ...] = ()


def _unwrapped(function: Function) -> Function:
    return function.func if isinstance(function, partial) else function


def _name(function: Function) -> str:
    return getattr(_unwrapped(function), "__name__", type(function).__name__)


def _ignores(function: Function, name: str) -> bool:
    """Whether a plain function never mentions its parameter, as in `lambda priors: Model()`."""
    if not inspect.isfunction(function) or hasattr(function, "__wrapped__"):
        return False
    operands = [instruction.argval for instruction in dis.get_instructions(function)]
    mentioned = {item for operand in operands for item in (operand if isinstance(operand, tuple) else [operand])}
    return mentioned.isdisjoint({name, "locals", "vars"})


def _of_functions(fit: Function, outputs: Sequence[Function]) -> Code:
    methods: dict[str, Function] = {}
    for function in outputs:
        name = _name(function)
        methods[f"{name} {len(methods) + 1}" if name in (*methods, "fit") else name] = function
    projects = any(output_named(name) in (Output.SCORES, None) for name in methods)
    return Code(partial(SimpleNamespace, fit=fit, **methods), Call("make", ()), projects, tuple(methods))


def _of_callable(make: Function) -> Code:
    is_class = inspect.isclass(_unwrapped(make))
    methods = [name for name in dir(_unwrapped(make)) if not name.startswith("_")] if is_class else []
    projects = any(output_named(name) is Output.SCORES for name in methods)
    free = free_parameters(make, projects or not is_class)
    required = [parameter for parameter in free if is_required(parameter)]
    if len(required) >= 2 and is_rows(required[0]):
        if len(required) == 3 and not is_class:
            return _of_functions(lambda X, y: (X, y), [make])
        return Code(make, plan(make, _name(make), [Given.X, Given.Y], projects or not is_class), projects)
    everything = parameters(make)
    if is_class or not everything:
        return Code(make, plan(make, _name(make), [], projects), projects)
    # A factory takes the priors first, unless it has a parameter of that name or takes only sizes.
    named = any(parameter.name == "priors" for parameter in everything)
    takes_first = not named and (bool(free) or everything[0].kind is everything[0].VAR_POSITIONAL)
    call = plan(make, _name(make), [Given.PRIORS] if takes_first else [], True)
    if _ignores(make, free[0].name if takes_first and free else "priors"):
        arguments = [
            replace(item, source=Given.NONE) if item.source is Given.PRIORS else item for item in call.arguments
        ]
        call = Call(call.name, tuple(arguments))
    return Code(make, call, True)


def _of_module(module: ModuleType) -> Code:
    """The one class of a module that can be fitted, or else its one function that fits, with those that answer."""
    own = {
        name: value
        for name, value in vars(module).items()
        if not name.startswith("_") and callable(value) and getattr(value, "__module__", None) == module.__name__
    }
    classes = [value for value in own.values() if inspect.isclass(value) and any(hasattr(value, n) for n in FIT_NAMES)]
    if len(classes) == 1:
        return _of_callable(classes[0])
    fits = [name for name in own if re.search("|".join(FIT_NAMES), name, re.I) and not output_named(name)]
    outputs = [value for name, value in own.items() if output_named(name) and not inspect.isclass(value)]
    if len(fits) == 1 and outputs and not classes:
        return _of_functions(own[fits[0]], outputs)
    names = ", ".join(own) or "no class or function"
    raise FactoryError(f"cannot tell what to audit in {module.__name__}, which defines {names}: name it")


def code_of(target: Target) -> Code:
    """Raises `FactoryError` for what cannot be called."""
    if isinstance(target, ModuleType):
        return _of_module(target)
    functions: list[Any] = list(target) if isinstance(target, tuple | list) else [target]
    if not functions or not all(map(callable, functions)):
        raise FactoryError(
            "make must be a class, a function from priors to an unfitted classifier, a tuple of functions such as "
            f"(fit, predict), or a module; got a {type(target).__name__}"
        )
    first, *others = functions
    try:
        return _of_functions(first, others) if others else _of_callable(first)
    except FactoryError as error:
        raise FactoryError(f"{error}. {ADVICE}") from None
