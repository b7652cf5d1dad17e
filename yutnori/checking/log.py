"""One solver's runs, and the way to get more of them within its budget."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from statistics import median

from oracle.dice import Dice, spell
from reports.words import message
from yutnori.checking.budget import Budget, Phase
from yutnori.checking.progress import SILENT, Advance, Progress
from yutnori.running.pool import Pool
from yutnori.running.process import Cancelled
from yutnori.running.runner import MOST_FAILURES, Runner
from yutnori.running.runs import Run
from yutnori.running.solvers import Solver


class Runs(dict[Dice, Run]):
    """The runs so far, with the right answers. The steps of an explanation only read it."""

    def __init__(self, expected: Callable[[Dice], int]) -> None:
        self.expected = expected
        self.failing: list[Run] = []  # In the order in which they were asked.
        self.unanswered: list[Run] = []
        self.other_answers: dict[Dice, int | None] = {}  # Where a second run differed.

    @property
    def wrong(self) -> list[Run]:
        return [run for run in self.failing if run.answer is not None]

    @property
    def answers(self) -> dict[Dice, int]:
        return {dice: run.answer for dice, run in self.items() if run.answer is not None}

    @property
    def too_costly(self) -> bool:
        return sum(run.passed_a_limit for run in self.unanswered) >= MOST_FAILURES

    @property
    def stopped(self) -> bool:
        """Return whether more runs would give no more information."""
        mostly_unanswered = len(self.unanswered) >= max(MOST_FAILURES, len(self) / 2)
        return bool(self.other_answers) or self.too_costly or mostly_unanswered

    def forget_shared(self) -> None:
        """Forget the answers that only a shared JVM gave. They were right, but prove nothing."""
        for dice in [dice for dice, run in self.items() if run.warm]:
            del self[dice]

    def fails(self, dice: Dice) -> bool:
        return dice in self and self[dice].answer != self.expected(dice)


RunCopy = Callable[[Solver, Sequence[Dice]], list[Run]]


class Log:
    def __init__(
        self,
        runner: Runner,
        expected: Callable[[Dice], int],
        pool: Pool,
        budget: Budget,
        progress: Progress,
    ) -> None:
        self.runner, self.solver, self.runs = runner, runner.solver, Runs(expected)
        self.pool, self.budget, self.progress = pool, budget, progress
        self._advance: Advance = lambda _: None

    @contextmanager
    def stage(self, name: str, inputs: int | None = None) -> Iterator[None]:
        """Show which stage the solver is in, and how many of its `inputs` have run."""
        label, outer = message(f"stage-{name}", name=self.solver.name), self._advance
        with self.progress.bar(label, inputs, len(self.runs)) as self._advance:
            try:
                yield
            finally:
                self._advance = outer

    def has_time_for(self, count: int) -> bool:
        """Return whether so many inputs in all fit the budget, to judge by the runs so far."""
        usual = median(map(self.budget.cost_of, self.runs.values()))
        return (count - len(self.runs)) * usual <= self.budget.left()

    def ask(
        self,
        inputs: Iterable[Dice],
        phase: Phase = Phase.ANY,
        until: Callable[[], object] | None = None,
    ) -> None:
        """Run the solver on the new inputs, until `until()` holds or the phase's budget is spent.

        By default, `until` tests `runs.stopped`.
        """
        new = [dice for dice in dict.fromkeys(inputs) if dice not in self.runs]
        enough = until or (lambda: self.runs.stopped)
        if not new or enough() or self.budget.spent(phase):
            return
        with closing(self.runner.run(new, self.pool, lambda: self.budget.spent(phase))) as runs:
            for run in runs:
                self._advance(run.dice not in self.runs)
                self.budget.charge(run)
                self.record(run)
                if enough():
                    break
        if self.runner.doubts_shared_runs:
            self.runs.forget_shared()

    def ask_again(self, dice: Dice, *, fresh: bool) -> None:
        with suppress(Cancelled):
            runs = self.runner.run_serially([dice], self.budget.interrupted, fresh=fresh)
            (again,) = self.pool.call(lambda: list(runs))
            # A program that runs close to a limit exceeds it only sometimes.
            if again.answer != self.runs[dice].answer and not again.passed_a_limit:
                self.runs.other_answers[dice] = again.answer

    def in_one_process(self, inputs: Sequence[Dice]) -> list[Run]:
        """Return the runs of one fresh worker. They are charged to the budget, but not recorded."""
        made = self.runner.run_serially(inputs, self.budget.interrupted, fresh=True)
        runs = self.pool.call(lambda: list(made))
        for run in runs:
            self.budget.charge(run)
        return runs

    def record(self, run: Run) -> None:
        runs, expected = self.runs, self.runs.expected(run.dice)
        runs[run.dice] = run
        if run.answer == expected:
            return
        runs.failing.append(run)
        if run.failure:
            runs.unanswered.append(run)
        elif len(runs.failing) - len(runs.unanswered) == 1:
            name, dice, got = self.solver.name, spell(run.dice), str(run.answer)
            said = message("first-wrong", name=name, dice=dice, expected=expected, got=got)
            self.progress.tell(said)

    def of_copy(self, changed: Solver) -> "Log":
        """Return a log for a changed copy of the solver, on the same budget.

        It may raise Unbuildable.
        """
        runner = self.pool.call(lambda: self.runner.copy(changed, self.budget.interrupted))
        return Log(runner, self.runs.expected, self.pool, self.budget, SILENT)

    def run_copy(self, changed: Solver, inputs: Sequence[Dice]) -> list[Run]:
        """Return the runs of a changed copy, up to the first that exceeds a limit."""
        log = self.of_copy(changed)
        runs = log.runs.values()
        log.ask(inputs, Phase.ESSENTIAL, until=lambda: any(run.passed_a_limit for run in runs))
        log.runner.rest()
        return list(runs)
