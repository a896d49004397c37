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
        self.deadline: float = min(time.monotonic() + seconds, parent.deadline if parent else math.inf)
        self._parent = parent

    def share(self, steps: float = math.inf, seconds: float = math.inf) -> Budget:
        """A smaller budget for one attempt, whose spending also counts here."""
        return Budget(steps, seconds, self)

    def seconds_left(self) -> float:
        return self.deadline - time.monotonic()

    def spend(self, steps: int = 1) -> None:
        if time.monotonic() > self.deadline:
            raise OutOfTime("the time limit was reached")
        budget: Budget | None = self
        while budget is not None:
            budget.steps -= steps
            if budget.steps < 0:
                raise OutOfBudget("the step budget ran out")
            budget = budget._parent
