"""A certificate without the steps that it does not need, for a reader."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from ..budget import Budget, OutOfBudget
from ..kernel import Rejected, replay

MAX_STEPS = 400_000  # of replaying, in all


def _paths(steps: list[Any]) -> Iterator[tuple[int, ...]]:
    """The place of each step, the last first, so that removing one does not move those still to come."""
    for position, step in reversed(list(enumerate(steps))):
        yield from ((position, *path) for path in _paths(step[2])) if step[0] == "show" else ()
        yield (position,)


def _renumbered(step: list[Any], removed: int) -> list[Any]:
    if step[0] == "show":
        return [*step[:2], [_renumbered(inner, removed) for inner in step[2]]]
    if step[0] not in ("combine", "trace"):
        return step
    return [step[0], *[[a, -1 if k == removed else k - (k > removed), *rest] for a, k, *rest in step[1:]]]


def _without(steps: list[Any], path: tuple[int, ...], start: int = 0) -> list[Any]:
    position, *deeper = path
    if deeper:
        inner = _without(steps[position][2], tuple(deeper), start + position)
        return [*steps[:position], [*steps[position][:2], inner], *steps[position + 1 :]]
    return steps[:position] + [_renumbered(step, start + position) for step in steps[position + 1 :]]


def trimmed(certificate: dict[str, Any]) -> dict[str, Any]:
    budget = Budget(MAX_STEPS)
    for path in list(_paths(certificate["steps"])):
        shorter = certificate | {"steps": _without(certificate["steps"], path)}
        try:
            replay(shorter, budget)
        except Rejected:
            continue
        except OutOfBudget:
            break
        certificate = shorter
    return certificate
