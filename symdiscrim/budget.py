"""Counted work. The count makes verdicts reproducible; the clock is only a backstop."""

from __future__ import annotations

import math
import time


class OutOfBudget(Exception):
    """The counted steps are spent, or an expression would grow past a limit."""


class OutOfTime(OutOfBudget):
    """The processor time is spent."""


class Budget:
    """Steps and seconds that remain. Work calls `spend` before it starts, so no signal or thread is needed.

    Seconds are the processor time of this thread, so that other work on the machine does not use them up.
    """

    def __init__(self, steps: float = math.inf, seconds: float = math.inf, parent: Budget | None = None) -> None:
        self.steps = steps
        self._parent = parent
        self._deadline: float = parent._deadline if parent else math.inf
        self._next_look: float = parent._next_look if parent else math.inf
        if seconds < math.inf:
            self._deadline = min(self._deadline, time.thread_time() + seconds)
            self._next_look = min(self._next_look, time.monotonic() + seconds)

    def share(self, steps: float = math.inf, seconds: float = math.inf) -> Budget:
        """A smaller budget for one attempt, whose spending also counts here."""
        return Budget(steps, seconds, self)

    def seconds_left(self) -> float:
        return self._deadline - time.thread_time()

    def spend(self, steps: int = 1) -> None:
        # The wall clock is cheaper to read, and processor time cannot run out before it.
        if time.monotonic() >= self._next_look:
            left = self.seconds_left()
            if left <= 0:
                raise OutOfTime("the time limit was reached")
            self._next_look = time.monotonic() + left
        budget: Budget | None = self
        while budget is not None:
            budget.steps -= steps
            if budget.steps < 0:
                raise OutOfBudget("the step budget ran out")
            budget = budget._parent
