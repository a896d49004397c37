"""A formula: one SymPy expression with a name and a label, to be proved, printed and run."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Any

from sympy import Symbol, Tuple
from sympy.core.symbol import Str

from symdiscrim.terms import fill

from .nodes import MatrixCall, Over, ScalarCall
from .symbols import DECLARED, split_indices


class Basis(StrEnum):
    """Why a formula can be relied on."""

    DEFINITION = auto()
    APPROXIMATION = auto()
    THEOREM = auto()


@dataclass(frozen=True, eq=False, repr=False)
class Formula:
    """`template` is the label with a # for each of the `parameters`: indices first, then arguments.

    A fast form `equals` a textbook expression wherever each pair in `given` is equal.
    """

    name: str
    template: str
    parameters: tuple[Any, ...]
    expr: Any
    meaning: str
    basis: Basis
    equals: Any = None
    given: tuple[tuple[Any, Any], ...] = ()

    @property
    def label(self) -> str:
        return re.sub(r"_\{(\w)\}", r"_\1", fill(self.template, [str(item) for item in self.parameters]))

    def __call__(self, *arguments: Any) -> Any:
        """A reference to this formula, for use in another; `arguments` replace the first parameters."""
        values = Tuple(*arguments, *self.parameters[len(arguments) :])
        changes = {old: new for old, new in zip(self.parameters, values, strict=True) if old != new}
        bound = {node.args[0] for node in self.expr.find(lambda item: isinstance(item, Over))} if changes else set()
        if bound & set(changes.values()):
            raise ValueError(f"{self.name} sums over one of the indices {arguments}")
        call = MatrixCall if self.expr.is_Matrix else ScalarCall
        return call(Str(self.template), values, self.expr.xreplace(changes))

    def latex(self) -> str:
        """The equation `label = expression`."""
        from symdiscrim.language import to_latex

        from .contexts import body_of

        return f"{self.label} = {to_latex(body_of(self))}"

    def lambdify(self, backend: str = "numpy") -> Callable[..., Any]:
        """The formula as a function on "numpy" or "mpmath", which takes each symbol's value by keyword."""
        from symdiscrim.evaluate import as_function

        return as_function(self, backend)

    def __repr__(self) -> str:
        return f"<{self.name}: {self.latex()}>"

    def _repr_latex_(self) -> str:
        return f"$${self.latex()}$$"


BY_LABEL: dict[str, Formula] = {}


def formula(
    name: str,
    label: str,
    expr: Any,
    meaning: str,
    basis: Basis = Basis.DEFINITION,
    *,
    equals: Any = None,
    given: Sequence[tuple[Any, Any]] = (),
) -> Formula:
    """A formula labelled like "W", "m_g" or "L_g(x)"; the label's arguments are declared symbols."""
    head, _, tail = label.partition("(")
    template, indices = split_indices(head)
    arguments = [DECLARED[item.strip()].symbol for item in tail.removesuffix(")").split(",") if item]
    if arguments:
        template += f"({', '.join('#' * len(arguments))})"
    parameters: tuple[Symbol, ...] = (*indices, *arguments)
    basis = basis if equals is None else Basis.THEOREM
    made = Formula(name, template, parameters, expr, meaning, basis, equals, tuple(given))
    if BY_LABEL.setdefault(template, made).name != name:
        raise ValueError(f"the label {label} belongs to {BY_LABEL[template].name}")
    return made
