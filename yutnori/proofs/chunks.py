"""One chunk of a proof, as it runs here or on a cluster's worker."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from threading import Event

from oracle.dice import dice_at
from texts.problems import Problem
from texts.words import Message
from yutnori.checking.results import unbuilt
from yutnori.running.builds import Unbuildable
from yutnori.running.process import Stop
from yutnori.running.runner import Runner
from yutnori.running.runs import Run
from yutnori.running.solvers import Solver


@dataclass(frozen=True)
class Swept:
    """How a chunk went."""

    slowest: float = 0.0
    failing: Run | None = None  # The first, at which the chunk stopped.
    problem: Message | None = None  # The chunk could not be run.


@dataclass(frozen=True)
class Workers:
    submit: Callable[[range, Sequence[int]], Future[Swept]]
    width: Callable[[], int]  # How many chunks run at once.


def _not_from_copies(solver: Solver, fault: Unbuildable) -> Problem:
    lines = fault.output.strip().splitlines()
    return Problem("copy-fails", detail=lines[-1] if lines else unbuilt(solver, fault).cause or "")


def set_up(runner: Runner, stop: Stop) -> None:
    """Build a solver that has passed the check. A failure now is a Problem, not a verdict."""
    try:
        runner.set_up(stop)
    except Unbuildable as fault:
        raise _not_from_copies(runner.solver, fault) from None


def run_chunk(runner: Runner, chunk: range, expected: Sequence[int], stop: Stop) -> Swept:
    slowest = 0.0
    try:
        with closing(runner.run_serially([dice_at(i) for i in chunk], stop)) as runs:
            for run, right in zip(runs, expected, strict=True):
                if run.failure and run.failure.detail in ("SIGKILL", "SIGTERM"):
                    # Over hours, that may be someone else's doing, such as a worker's shutdown.
                    (run,) = runner.run_serially([run.dice], stop, fresh=True)
                if run.answer != right:
                    return Swept(slowest, failing=run)
                slowest = max(slowest, run.seconds)
    except Problem as problem:
        return Swept(problem=problem.message)
    except Unbuildable as fault:
        return Swept(problem=_not_from_copies(runner.solver, fault).message)
    return Swept(slowest)


@contextmanager
def local_workers(solver: Solver, jobs: int, stop: Stop) -> Iterator[Workers]:
    """Yield workers on this machine. Threads only drive the solver, which runs in processes."""
    with closing(Runner(solver)) as runner:
        set_up(runner, stop)
        pool, over = ThreadPoolExecutor(jobs), Event()
        try:
            yield Workers(
                lambda chunk, right: pool.submit(run_chunk, runner, chunk, right, over.is_set),
                lambda: jobs,
            )
        finally:
            over.set()
            pool.shutdown(cancel_futures=True)
