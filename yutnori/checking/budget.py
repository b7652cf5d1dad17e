"""How one solver's clock time is shared. No other module holds a share or a default."""

import math
from enum import Enum
from threading import Event
from time import monotonic

CHECK_SECONDS, FIX_SECONDS, PROOF_SECONDS = 30.0, 120.0, 0.0
GRACE = 8.0  # Seconds that fitting gets even when the runs before it took the whole budget.


class Phase(Enum):
    """The share of the budget at which a phase ends."""

    EXPLAINING_TO_FIX = 0.25  # `fix` examines one version of a program.
    GATHERING = 0.6  # Answers are collected for fitting.
    FITTING = 0.9
    ANY = 1.0
    ESSENTIAL = math.inf  # What no verdict can do without, such as the core.


class Budget:
    """Ctrl-C uses it up at once. With 0 seconds, nothing else does."""

    def __init__(self, seconds: float, interrupted: Event) -> None:
        self.seconds, self._interrupted = seconds or math.inf, interrupted
        self.interrupted = interrupted.is_set
        self.restart()

    def restart(self) -> None:
        """For a failure that shows only after runs that no budget limits."""
        self._started = monotonic()

    def part(self, phase: Phase) -> "Budget":
        return Budget(self.seconds * phase.value, self._interrupted)

    def spent(self, phase: Phase = Phase.ANY) -> bool:
        return self.interrupted() or monotonic() - self._started > phase.value * self.seconds

    def for_fitting(self) -> "Budget":
        left = self._started + Phase.FITTING.value * self.seconds - monotonic()
        return Budget(max(left, GRACE), self._interrupted)
