"""Every statistical formula, written once in SymPy. The same object is proved, printed and run."""

from importlib import import_module

from .contexts import context_for, obligation, standard_context
from .formula import Basis, Formula

__all__ = ["Basis", "Formula", "catalog", "context_for", "obligation", "standard_context"]

_TOPICS = (
    *("scatter", "bayes", "fisher", "canonical", "leave_one_out"),
    *("weights", "regularization", "decisions", "significance", "normality", "confusion"),
)


def catalog() -> dict[str, Formula]:
    """All formulas by name, topic by topic."""
    modules = [import_module(f".{topic}", __name__) for topic in _TOPICS]
    return {item.name: item for module in modules for item in vars(module).values() if isinstance(item, Formula)}
