"""One chunk of a proof, as it runs here or on a cluster's worker."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass

from oracle.dice import dice_at
from reports.words import Message, Problem, message
from yutnori.programs.building import Unbuildable
from yutnori.programs.recipe import Recipe
from yutnori.programs.runs import Run
from yutnori.subject import Subject

_KILLED = [message("signal", name=name) for name in ("SIGKILL", "SIGTERM")]


@dataclass(frozen=True)
class Report:
    slowest: float = 0.0
    failure: Run | None = None  # The first, at which the chunk stopped.
    problem: Message | None = None  # The chunk could not be run.


@dataclass(frozen=True)
class Workers:
    submit: Callable[[range, Sequence[int]], Future[Report]]
    width: Callable[[], int]  # How many chunks run at once.


def _not_from_copies(fault: Unbuildable) -> Problem:
    lines = fault.output.strip().splitlines()
    return Problem("copy-fails", detail=lines[-1] if lines else fault.cause)


def set_up(subject: Subject) -> None:
    """Build a solver that has passed the check. Failing to is no verdict on it now."""
    try:
        subject.build()
    except Unbuildable as fault:
        raise _not_from_copies(fault) from None


def run_chunk(subject: Subject, chunk: range, expected: Sequence[int]) -> Report:
    slowest = 0.0
    try:
        with closing(subject.run_serially([dice_at(i) for i in chunk], subject.stop)) as runs:
            for run, right in zip(runs, expected, strict=True):
                if run.cause in _KILLED:
                    # Over hours, that may be someone else's doing, such as a worker's shutdown.
                    (run,) = subject.run_serially([run.dice], subject.stop, fresh=True)
                if run.answer != right:
                    return Report(slowest, failure=run)
                slowest = max(slowest, run.seconds)
    except Problem as problem:
        return Report(problem=problem.message)
    except Unbuildable as fault:
        return Report(problem=_not_from_copies(fault).message)
    return Report(slowest)


@contextmanager
def local_workers(recipe: Recipe, jobs: int) -> Iterator[Workers]:
    """Threads only drive the work: the solver runs in processes of its own."""
    with closing(Subject(recipe)) as subject:
        set_up(subject)
        pool = ThreadPoolExecutor(jobs)
        try:
            yield Workers(lambda *task: pool.submit(run_chunk, subject, *task), lambda: jobs)
        finally:
            subject.stop.set()
            pool.shutdown(cancel_futures=True)
