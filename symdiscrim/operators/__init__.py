"""Trusted: one record for each operator beyond the ring, the transpose, the trace and powers."""

from __future__ import annotations

from ..terms import Op, Term
from .absolute import ABSOLUTE
from .adjugate import ADJUGATE
from .determinant import DETERMINANT
from .diag import DIAG
from .diagonal import DIAGONAL
from .eigenvalues import EIGENVALUES
from .exponential import EXPONENTIAL
from .hadamard import HADAMARD
from .infinity_norm import INFINITY_NORM
from .kronecker import KRONECKER
from .largest import LARGEST
from .logarithm import LOGARITHM
from .nonreal import NONREAL
from .norm import NORM
from .normal_cdf import NORMAL_CDF
from .one_norm import ONE_NORM
from .pseudoinverse import PSEUDOINVERSE
from .rank import RANK
from .reciprocal_gamma import RECIPROCAL_GAMMA
from .record import Operator
from .spectral_norm import SPECTRAL_NORM
from .unknown_function import UNKNOWN_FUNCTION
from .vec import VEC

__all__ = ["OPERATORS", "OPS", "Operator", "operator_named", "operator_of"]

OPERATORS = {
    operator.name: operator
    for operator in (
        DETERMINANT,
        LOGARITHM,
        EXPONENTIAL,
        ABSOLUTE,
        NORM,
        NONREAL,
        EIGENVALUES,
        RANK,
        PSEUDOINVERSE,
        ADJUGATE,
        DIAG,
        DIAGONAL,
        HADAMARD,
        KRONECKER,
        VEC,
        LARGEST,
        ONE_NORM,
        INFINITY_NORM,
        SPECTRAL_NORM,
        NORMAL_CDF,
        RECIPROCAL_GAMMA,
        UNKNOWN_FUNCTION,
    )
}
_WITH_OWN_OP = {operator.op: operator for operator in OPERATORS.values() if operator.op is not Op.APPLY}
OPS = frozenset([Op.APPLY, *_WITH_OWN_OP])  # of the terms that have a record


def operator_named(name: str) -> Operator:
    return OPERATORS[name]


def operator_of(term: Term) -> Operator:
    """The record of a term whose op is in `OPS`."""
    return term.data if term.op is Op.APPLY else _WITH_OWN_OP[term.op]
