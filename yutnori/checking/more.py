"""The way to run more that an explainer is handed. It gets values back, and never the log."""

from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from oracle.dice import Dice
from yutnori.checking import flakiness, shrinking
from yutnori.checking.budget import Budget, Phase
from yutnori.checking.history import History, Until, tells_no_more
from yutnori.checking.log import Log
from yutnori.checking.progress import SILENT, Progress
from yutnori.running.pool import Pool
from yutnori.running.runs import Run
from yutnori.running.solvers import Solver

RunCopy = Callable[[Solver, Sequence[Dice]], list[Run]]


class Lab(NamedTuple):
    """What runs are made on, are charged to and report to."""

    pool: Pool
    budget: Budget
    progress: Progress


def _exceeded_a_limit(runs: History) -> bool:
    return any(run.exceeded_a_limit for run in runs.failing)


class RunMore:
    """Runs one solver further. A method that returns a `History` returns all its runs so far.

    The solver's own runs also count for its verdict, so none is lost if an explanation fails
    halfway. Those of a copy do not.
    """

    def __init__(self, log: Log) -> None:
        self._log = log
        self.lab = Lab(log.pool, log.budget, log.progress)

    def so_far(self) -> History:
        return self._log.snapshot()

    def ask(
        self, inputs: Iterable[Dice], phase: Phase = Phase.ANY, until: Until = tells_no_more
    ) -> History:
        """Run the new inputs, until `until` holds or the phase's budget is spent."""
        self._log.ask(inputs, phase, until)
        return self.so_far()

    def repeat(self, failing: Iterable[Run]) -> History:
        """Run these again, to see whether they give other answers."""
        flakiness.run_again(self._log, failing)
        return self.so_far()

    def shrink(self, failed: Run) -> History:
        """Look for simpler inputs that fail in the same way."""
        shrinking.simplest_like(failed, self._log, Phase.ANY)
        return self.so_far()

    def of_copy(self, changed: Solver, known: Iterable[Run] = ()) -> "RunMore":
        """Return the way to run a changed copy, on the same budget. It may raise Unbuildable.

        The `known` runs count as the copy's own.
        """
        log = self._log_of(changed)
        for run in known:
            log.record(run)
        return RunMore(log)

    def run_copy(self, changed: Solver, inputs: Sequence[Dice]) -> list[Run]:
        """Return the runs of a changed copy, up to the first that exceeds a limit."""
        log = self._log_of(changed)
        log.ask(inputs, Phase.ESSENTIAL, until=_exceeded_a_limit)
        return list(log.runs.values())

    def _log_of(self, changed: Solver) -> Log:
        pool, budget, _ = self.lab
        runner = pool.call(lambda: self._log.runner.copy(changed, budget.interrupted))
        return Log(runner, self._log.runs.expected, pool, budget, SILENT)
