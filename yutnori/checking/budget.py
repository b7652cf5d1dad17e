"""The time allowed for one solver. It is charged only for its own runs, whatever the load."""

import math
from enum import Enum
from time import monotonic

from yutnori.running.pool import Pool, all_cores
from yutnori.running.runs import Run

# The default budgets.
CHECK_SECONDS = 30.0
FIX_SECONDS = 120.0
PROOF_SECONDS = 0.0  # No limit.
WITH_A_COMMAND_SECONDS = 600.0  # A model on a laptop takes minutes to write out a program.
STARTING = 0.001  # The seconds that a run costs us.

MUTANT_SECONDS = 12.0  # At most. A lead is not worth a longer wait.


class Phase(Enum):
    """The share of the budget at which a phase ends."""

    SHRINKING = 0.1  # Without an explanation. The report should come while the user still waits.
    GATHERING = 0.6  # Evidence is collected.
    TESTING = 0.75  # The explanation is tested. The rest is for the mutants that find its lines.
    ANY = 1.0  # Any other run, for as long as the budget lasts.
    ESSENTIAL = math.inf  # Runs that every verdict needs, such as the samples.


class Budget:
    """A time budget, in the seconds that the runs would take on an idle machine using all jobs.

    Ctrl-C uses it up at once. A budget of 0 seconds is otherwise unlimited. After the wall-clock
    `deadline`, even essential runs are cut.
    """

    def __init__(self, seconds: float, pool: Pool, deadline: float = math.inf) -> None:
        self._seconds, self.deadline, self._used = seconds or math.inf, deadline, 0.0
        self._pool = pool
        self._cores, self.interrupted = min(pool.jobs, all_cores()), pool.interrupted.is_set

    def cost_of(self, run: Run) -> float:
        return (run.seconds + run.waited + STARTING) / self._cores

    def charge(self, run: Run) -> None:
        self._used += self.cost_of(run)

    def restart(self) -> None:
        """Reset the time used, so that earlier runs that no budget limits are not counted."""
        self._used = 0.0

    def for_mutants(self) -> "Budget":
        """Return a budget of the time left. Essential runs do not reduce the mutants' share."""
        share = (Phase.ANY.value - Phase.TESTING.value) * self._seconds
        seconds = min(max(self.left(), share), MUTANT_SECONDS)
        return Budget(seconds, self._pool, self.deadline)

    def left(self, phase: Phase = Phase.ANY) -> float:
        return min(phase.value * self._seconds - self._used, self.deadline - monotonic())

    def is_cut_off(self) -> bool:
        """Return whether Ctrl-C or the deadline has ended even the essential work."""
        return self.spent(Phase.ESSENTIAL)

    def spent(self, phase: Phase = Phase.ANY) -> bool:
        return self.interrupted() or self.left(phase) < 0
