"""How the function or class under test is called, and whether it can be given priors."""

import inspect
from collections.abc import Callable
from functools import partial
from typing import Any

Factory = Callable[..., Any]


class FactoryError(TypeError):
    """The audit cannot call the factory, so it says nothing of the classifier."""


def _is_class(make: Factory) -> bool:
    return inspect.isclass(make.func if isinstance(make, partial) else make)


def takes_priors(make: Factory) -> bool:
    """A function takes them, under any name. The first parameter of a class may mean anything."""
    return not _is_class(make) or "priors" in inspect.signature(make).parameters


def with_priors(make: Factory, priors: Any) -> partial[Any]:
    """The call that returns an unfitted classifier."""
    parameter = inspect.signature(make).parameters.get("priors")
    if parameter is not None and parameter.kind in (parameter.POSITIONAL_OR_KEYWORD, parameter.KEYWORD_ONLY):
        return partial(make, priors=priors)
    return partial(make, priors) if takes_priors(make) else partial(make)


def require_callable(make: Factory) -> None:
    if not callable(make):
        raise FactoryError(
            f"make must be a function from priors to an unfitted classifier; got a {type(make).__name__}"
        )
    try:
        call = with_priors(make, None)
        if _is_class(make):
            inspect.signature(call).bind()
    except (TypeError, ValueError) as error:
        raise FactoryError(
            f"cannot call {getattr(make, '__name__', 'the factory')}: {error}. A class is given only its parameter "
            "called priors; for any other, write a function make(priors) that returns the classifier"
        ) from None
