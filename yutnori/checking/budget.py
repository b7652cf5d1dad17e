"""How one solver's clock time is shared. No other module holds a share or a default."""

import math
from enum import Enum
from threading import Event
from time import monotonic

CHECK_SECONDS, FIX_SECONDS, PROOF_SECONDS = 30.0, 120.0, 0.0
GRACE = 8.0  # Seconds that fitting gets even when the runs before it took the whole budget.

# Shares of the budget of `fix`: that for examining one version of the program, the most that an
# edited version may take, and the point at which everything is cut.
TO_EXPLAIN, TO_CHECK, OVERRUN = 0.25, 0.35, 1.15


class Phase(Enum):
    """The share of the budget at which a phase ends."""

    GATHERING = 0.6  # Answers are collected for fitting.
    FITTING = 0.9
    ANY = 1.0
    ESSENTIAL = math.inf  # What no verdict can do without, such as the core.


class Budget:
    """Ctrl-C uses it up at once. With 0 seconds, nothing else does.

    After a `deadline`, even what is essential is cut.
    """

    def __init__(self, seconds: float, interrupted: Event, deadline: float = math.inf) -> None:
        self.seconds, self._interrupted, self._deadline = seconds or math.inf, interrupted, deadline
        self.interrupted = interrupted.is_set
        self.restart()

    def restart(self) -> None:
        """For a failure that shows only after runs that no budget limits."""
        self._started = monotonic()

    def left(self, phase: Phase = Phase.ANY) -> float:
        return min(self._started + phase.value * self.seconds, self._deadline) - monotonic()

    def spent(self, phase: Phase = Phase.ANY) -> bool:
        return self.interrupted() or self.left(phase) < 0

    def for_fitting(self) -> "Budget":
        return Budget(max(self.left(Phase.FITTING), GRACE), self._interrupted, self._deadline)

    def to_explain(self) -> "Budget":
        """For `fix`, to examine the program that it was given."""
        return self._to_examine(math.inf)

    def to_check(self) -> "Budget":
        """For `fix`, to examine an edited one."""
        return self._to_examine(monotonic() + TO_CHECK * self.seconds)

    def _to_examine(self, latest: float) -> "Budget":
        deadline = min(self._started + OVERRUN * self.seconds, latest)
        return Budget(TO_EXPLAIN * self.seconds, self._interrupted, deadline)
