"""Between SymPy and claims: check SymPy expressions, and read LaTeX into SymPy. SymPy never decides a verdict."""

from .from_sympy import check_equal
from .into_sympy import to_sympy

__all__ = ["check_equal", "to_sympy"]
