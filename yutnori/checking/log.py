"""Run one solver within its budget, and keep the runs."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from statistics import median

from oracle.dice import Dice, spell
from texts.words import message
from yutnori.checking.budget import Budget, Phase
from yutnori.checking.history import History, Until, tells_no_more
from yutnori.checking.progress import Advance, Progress
from yutnori.running.pool import Pool
from yutnori.running.process import Cancelled
from yutnori.running.runner import Runner
from yutnori.running.runs import Run


class Log:
    def __init__(
        self,
        runner: Runner,
        expected: Callable[[Dice], int],
        pool: Pool,
        budget: Budget,
        progress: Progress,
    ) -> None:
        self.runner, self.solver = runner, runner.solver
        self.pool, self.budget, self.progress = pool, budget, progress
        self._by_dice: dict[Dice, Run] = {}
        self._failing: list[Run] = []
        self._other_answers: dict[Dice, int | None] = {}
        # A view, which grows with the log.
        self.runs = History(expected, self._by_dice, self._failing, self._other_answers)
        self._advance: Advance = lambda _: None

    def ask(
        self, inputs: Iterable[Dice], phase: Phase = Phase.ANY, until: Until = tells_no_more
    ) -> None:
        """Run the solver on the new inputs, until `until` holds or the phase's budget is spent."""
        new = [dice for dice in dict.fromkeys(inputs) if dice not in self._by_dice]
        if not new or until(self.runs) or self.budget.spent(phase):
            return
        with closing(self.runner.run(new, self.pool, lambda: self.budget.spent(phase))) as runs:
            for run in runs:
                if run.dice not in self._by_dice:
                    self._advance(1)
                self.budget.charge(run)
                self.record(run)
                if until(self.runs):
                    break
        if self.runner.doubts_shared_runs:
            self._forget_shared_runs()

    def record(self, run: Run) -> None:
        """Keep a run, and compare its answer with the oracle's."""
        self._by_dice[run.dice] = run
        expected = self.runs.expected(run.dice)
        if run.answer == expected:
            return
        is_first_wrong = run.answer is not None and not any(
            earlier.answer is not None for earlier in self._failing
        )
        self._failing.append(run)
        if is_first_wrong:
            name, dice, got = self.solver.name, spell(run.dice), str(run.answer)
            said = message("first-wrong", name=name, dice=dice, expected=expected, got=got)
            self.progress.tell(said)

    def _forget_shared_runs(self) -> None:
        """Forget the answers that only a shared JVM gave. They were right, but prove nothing."""
        for run in list(self._by_dice.values()):
            if run.warm:
                del self._by_dice[run.dice]

    def ask_again(self, dice: Dice, *, fresh: bool) -> None:
        with suppress(Cancelled):
            runs = self.runner.run_serially([dice], self.budget.interrupted, fresh=fresh)
            (again,) = self.pool.call(lambda: list(runs))
            # A program that runs close to a limit exceeds it only sometimes.
            if again.answer != self.runs[dice].answer and not again.exceeded_a_limit:
                self._other_answers[dice] = again.answer

    def in_one_process(self, inputs: Sequence[Dice]) -> list[Run]:
        """Return the runs of one fresh worker. They are charged to the budget, but not recorded."""
        made = self.runner.run_serially(inputs, self.budget.interrupted, fresh=True)
        runs = self.pool.call(lambda: list(made))
        for run in runs:
            self.budget.charge(run)
        return runs

    def snapshot(self) -> History:
        """Return the runs so far, which later runs do not change."""
        return History(
            self.runs.expected, dict(self._by_dice), tuple(self._failing), dict(self._other_answers)
        )

    def has_time_for(self, count: int) -> bool:
        """Return whether so many inputs in all fit the budget, to judge by the runs so far."""
        usual = median(map(self.budget.cost_of, self.runs.values()))
        return (count - len(self.runs)) * usual <= self.budget.left()

    @contextmanager
    def stage(self, name: str, inputs: int | None = None) -> Iterator[None]:
        """Show which stage the solver is in, and how many of its `inputs` have run."""
        label, outer = message(f"stage-{name}", name=self.solver.name), self._advance
        with self.progress.bar(label, inputs, len(self.runs)) as advance:
            self._advance = advance
            try:
                yield
            finally:
                self._advance = outer
