"""How much may be spent on one solver. It pays for its own runs, however busy the machine is."""

import math
from enum import Enum
from time import monotonic

from yutnori.running.pool import Pool, all_cores
from yutnori.running.runs import Run

CHECK_SECONDS, FIX_SECONDS, PROOF_SECONDS = 30.0, 120.0, 0.0
STARTING = 0.001  # The seconds that a run costs us.

# Shares of the budget of `fix`: that for examining one version of the program, the most that an
# edited version may take, and the point at which everything is cut.
TO_EXPLAIN, TO_CHECK, OVERRUN = 0.25, 0.35, 1.15


class Phase(Enum):
    """The share of the budget at which a phase ends."""

    GATHERING = 0.6  # Evidence is collected. The rest is for testing what it suggests.
    ANY = 1.0
    ESSENTIAL = math.inf  # What no verdict can do without, such as the samples.


class Budget:
    """Its seconds are those that the runs would take on an idle machine, with all the jobs.

    Ctrl-C uses it up at once. With 0 seconds, nothing else does. After a `deadline` on the clock,
    even what is essential is cut.
    """

    def __init__(self, seconds: float, pool: Pool, deadline: float = math.inf) -> None:
        self._seconds, self._deadline, self._used = seconds or math.inf, deadline, 0.0
        self._cores, self.interrupted = min(pool.jobs, all_cores()), pool.interrupted.is_set

    def charge(self, run: Run) -> None:
        self._used += (run.seconds + run.waited + STARTING) / self._cores

    def restart(self) -> None:
        """For what follows runs that no budget limits."""
        self._used = 0.0

    def left(self, phase: Phase = Phase.ANY) -> float:
        return min(phase.value * self._seconds - self._used, self._deadline - monotonic())

    def spent(self, phase: Phase = Phase.ANY) -> bool:
        return self.interrupted() or self.left(phase) < 0


class FixBudget(Budget):
    """`fix` goes by the clock, and gives each version of the program a budget of its own."""

    def __init__(self, seconds: float, pool: Pool) -> None:
        self._pool, self._started = pool, monotonic()
        super().__init__(seconds, pool, self._started + (seconds or math.inf))

    def to_explain(self) -> Budget:
        """For the program that it was given."""
        return self._to_examine(math.inf)

    def to_check(self) -> Budget:
        """For an edited one."""
        return self._to_examine(monotonic() + TO_CHECK * self._seconds)

    def _to_examine(self, latest: float) -> Budget:
        deadline = min(self._started + OVERRUN * self._seconds, latest)
        return Budget(TO_EXPLAIN * self._seconds, self._pool, deadline)
