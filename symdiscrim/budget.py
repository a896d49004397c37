"""Counted work. The count makes verdicts reproducible; the clock is only a backstop."""

from __future__ import annotations

import math
import time


class OutOfBudget(Exception):
    """The counted steps are spent, or an expression would grow past a limit."""


class OutOfTime(OutOfBudget):
    """The deadline has passed."""


class Budget:
    """Steps and seconds that remain. Work calls `spend` before it starts, so no signal or thread is needed."""

    def __init__(self, steps: float = math.inf, seconds: float = math.inf, parent: Budget | None = None) -> None:
        self.steps = steps
        self.deadline = time.monotonic() + seconds
        self._parent = parent

    def share(self, steps: float = math.inf, seconds: float = math.inf) -> Budget:
        """A smaller budget for one attempt, whose spending also counts here."""
        return Budget(steps, seconds, self)

    def seconds_left(self) -> float:
        return min(self.deadline - time.monotonic(), self._parent.seconds_left() if self._parent else math.inf)

    def spend(self, steps: int = 1) -> None:
        now = time.monotonic()
        budget: Budget | None = self
        while budget is not None:
            budget.steps -= steps
            if budget.steps < 0:
                raise OutOfBudget("the step budget ran out")
            if now > budget.deadline:
                raise OutOfTime("the time limit was reached")
            budget = budget._parent
