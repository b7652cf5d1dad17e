"""The check, for the command line, the Python API and pytest alike."""

import os
import secrets
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cached_property

from oracle import suite
from oracle.dice import SAMPLES, Dice, simplicity
from oracle.search import best_score
from oracle.table import right_answer
from reports.findings import Findings, Result
from reports.outline import SIMPLEST
from reports.words import Problem, message
from yutnori import hints
from yutnori.comparison import Answers, compare
from yutnori.diagnosis import diagnose, still_fits
from yutnori.programs.building import Unbuildable
from yutnori.programs.recipe import Recipe
from yutnori.progress import Progress
from yutnori.shrinking import shrink
from yutnori.subject import Subject
from yutnori.trial import Trial

SHARDS = 4
RERUNS = 3


def all_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def new_seed() -> int:
    return secrets.randbelow(1_000_000)


@dataclass(frozen=True)
class Plan:
    """Which inputs to run. They never depend on `jobs`."""

    seed: int
    jobs: int
    examples: int = 100
    cases: Sequence[Dice] = ()
    only: Dice | None = None
    with_suite: bool = True
    shards: Sequence[int] = range(SHARDS)

    @cached_property
    def fixed(self) -> list[Dice]:
        if self.only:
            return [self.only]
        return [*SAMPLES, *self.cases, *suite.load().inputs] if self.with_suite else []

    @cached_property
    def drawn(self) -> list[Dice]:
        if self.only or not self.examples:
            return []
        from oracle.strategies import draw  # Slow to import, and most wrong solvers never need it.

        counts = {shard: len(range(shard, self.examples, SHARDS)) for shard in self.shards}
        return [dice for shard, count in counts.items() for dice in draw(count, self.seed, shard)]

    def expected(self, dice: Dice) -> int:
        return best_score(dice) if self.only else right_answer(dice)


def cross_check(
    recipes: Sequence[Recipe | Result],
    plan: Plan,
    progress: Progress,
    sweep: Callable[[Trial], None] | None = None,
) -> tuple[Findings, list[Answers]]:
    """The findings, also after Ctrl-C, and each solver's answers.

    `sweep` gets each solver that passed, to run it on more inputs.
    """
    entries: list[Trial | Result] = []
    interrupted = False
    with ExitStack() as stack:
        for recipe in recipes:
            if isinstance(recipe, Recipe):
                subject = Subject(recipe)
                stack.callback(subject.close)
                entries.append(Trial(subject, plan.expected, plan.jobs, progress))
            else:
                entries.append(recipe)
        trials = [each for each in entries if isinstance(each, Trial)]
        try:
            _build(trials, plan.jobs)
            for trial in trials:
                with _working_on(trial):
                    _examine(trial, plan, sweep)
            _exchange_failing_inputs(trials, plan)
        except KeyboardInterrupt:
            interrupted = True
    results = [each.result() if isinstance(each, Trial) else each for each in entries]
    answers: list[Answers] = [
        {dice: run.fault or run.answer for dice, run in each.runs.items()}
        if isinstance(each, Trial)
        else {}
        for each in entries
    ]
    return compare(plan.seed, results, answers, interrupted), answers


@contextmanager
def _working_on(trial: Trial) -> Iterator[None]:
    """Whatever goes wrong with one solver, the others' results stand."""
    try:
        yield
    except Unbuildable as fault:
        trial.unbuildable = fault
    except Problem as problem:
        trial.problem = problem.message


def _build(trials: Sequence[Trial], jobs: int) -> None:
    def build(trial: Trial) -> None:
        with _working_on(trial):
            trial.subject.build()

    with ThreadPoolExecutor(jobs) as pool:
        try:
            list(pool.map(build, trials))
        except BaseException:
            for trial in trials:
                trial.subject.stop.set()
            raise


def _examine(trial: Trial, plan: Plan, sweep: Callable[[Trial], None] | None) -> None:
    trial.ask(plan.fixed)
    if not (trial.failures or trial.stopped):
        trial.ask(plan.drawn)
    if sweep and not (trial.failures or trial.stopped):
        sweep(trial)
    trial.finished = True
    if trial.failures:
        _explain(trial, plan)
    elif not (trial.proved or trial.stopped) and trial.runs.keys() >= set(suite.load().inputs):
        count = sum(len(each.mistakes) for each in suite.load().behaviours)
        trial.notes.append(message("shown-suite", count=count))
    trial.subject.rest()


def _explain(trial: Trial, plan: Plan) -> None:
    trial.cause, trial.diagnosis, trial.notes = hints.cause_of(trial), None, []
    # What a program makes of a file that is not there may differ from run to run.
    if plan.only or trial.reads_a_file:
        return
    _run_again(trial)
    if trial.other_answers:
        trial.cause, trial.notes = None, [message("flaky")]
    if trial.other_answers or trial.faults:
        return
    trial.diagnosis = diagnose(trial, plan.seed)
    if trial.diagnosis:
        return

    def failing(inputs: Sequence[Dice]) -> list[Dice]:
        trial.ask(inputs)
        return [dice for dice in inputs if trial.fails(dice)]

    shrink(min((run.dice for run in trial.failures), key=simplicity), failing)
    trial.notes.append(message("no-match"))


def _run_again(trial: Trial) -> None:
    """The first failing inputs, in a used worker and in a fresh one. Limits are slow to pass."""
    subject = trial.subject
    quick = [run for run in trial.failures if run.fault not in ("time-limit", "memory-limit")]
    for first in quick[:RERUNS]:
        for fresh in False, True:
            (again,) = subject.run_serially([first.dice], subject.stop, fresh=fresh)
            batch_only = first.cause and first.cause.id == "batch-only"
            if again.answer != first.answer and not batch_only:
                trial.other_answers[first.dice] = again.answer


def _exchange_failing_inputs(trials: Sequence[Trial], plan: Plan) -> None:
    """Run every solver on the simplest failing inputs, to show their answers side by side."""
    asked: list[Dice] = []
    # A solver that fails only now may bring simpler inputs still.
    while asked != (inputs := _simplest_failing(trials)):
        asked = inputs
        for trial in trials:
            with _working_on(trial):
                agreed = not trial.failures
                trial.ask(inputs)
                if trial.failures and (agreed or not still_fits(trial, inputs)):
                    _explain(trial, plan)
                trial.subject.rest()


def _simplest_failing(trials: Sequence[Trial]) -> list[Dice]:
    failing = {run.dice for trial in trials for run in trial.shown_failures}
    return sorted(failing, key=simplicity)[:SIMPLEST]
