"""The steps of a compiled formula. An array of points that only one step reads is overwritten by that step."""

from __future__ import annotations

import re
from collections import Counter

_NAME = re.compile(r"\b_\d+\b")


class Program:
    def __init__(self) -> None:
        self._names: dict[str, str] = {}  # by code, so that a repeated step is made once
        self._scratch: set[str] = set()
        self._in_place: dict[str, list[tuple[str, str]]] = {}

    def step(self, code: str, scratch: bool = False) -> str:
        """The name of a step's result. It is `scratch` if it is a new array of the arithmetic's own numbers."""
        name = self._names.setdefault(code, f"_{len(self._names)}")
        if scratch:
            self._scratch.add(name)
        return name

    def is_scratch(self, name: str) -> bool:
        return name in self._scratch

    def offer(self, name: str, operand: str, code: str) -> None:
        """Other code for a step, which overwrites the operand."""
        if operand in self._scratch:
            self._in_place.setdefault(name, []).append((operand, code))

    def expression(self, result: str) -> str:
        readers = Counter(name for code in [*self._names, result] for name in _NAME.findall(code))
        steps = []
        for code, name in self._names.items():
            thrifty = (other for operand, other in self._in_place.get(name, []) if readers[operand] == 1)
            steps.append(f"{name} := {next(thrifty, code)}")
        return "(" + ",\n        ".join([*steps, result]) + ",)[-1]"
