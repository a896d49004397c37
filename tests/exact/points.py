from flint import fmpq, fmpq_mat

from symdiscrim.budget import Budget
from symdiscrim.exact import Point, truth
from symdiscrim.terms import build
from tests.soundness.corpus import case


def rational(value):
    if isinstance(value, list):
        return fmpq_mat([[fmpq(item) for item in (row if isinstance(row, list) else [row])] for row in value])
    return fmpq(value)


def values(given):
    """Keys are names, or (name, index, ...); a flat list is a column."""
    return {((key, ()) if isinstance(key, str) else (key[0], key[1:])): rational(item) for key, item in given.items()}


def point(given, indices=None, **rest):
    return Point(values(given), {build.index(name): k for name, k in (indices or {}).items()}, **rest)


def truth_of(claim, lines, at):
    read = case(claim, *lines)
    return truth(read.statement, at, read.context, Budget(seconds=20)).name
