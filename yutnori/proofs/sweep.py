"""A proof: the ordinary check, and then every input that is not yet on record."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager
from importlib.util import find_spec
from itertools import islice
from pathlib import Path

from oracle.dice import INPUTS, Dice, beginning_with, index_of
from oracle.table import right_answers
from reports.findings import Findings, Sweep
from reports.words import Problem, message
from yutnori.programs.recipe import Recipe
from yutnori.programs.runs import Run
from yutnori.progress import Progress, clock
from yutnori.proofs import checkpoints, snapshot
from yutnori.proofs.chunks import Report, Workers, local_workers
from yutnori.request import Request
from yutnori.trial import Trial

CHUNK_SIZES = (125, 625, 3125)
CHUNK_SECONDS = 2  # Long enough to hide the scheduling, short enough to lose.


def prove(
    request: Request,
    prefix: Dice,
    state: str | None,
    scheduler: str | None,
    outputs: Sequence[Path],
    progress: Progress,
) -> Findings:
    if len(request.solvers) != 1:
        raise Problem("prove-one", count=len(request.solvers))
    if request.dice and prefix:
        raise Problem("usage-conflict", what="--dice", other="--prefix")
    if request.dice:
        return request.check(progress)
    if scheduler is not None and not find_spec("distributed"):
        raise Problem("needs-dask")
    folder = Path(os.path.abspath(state or checkpoints.default_folder()))
    checkpoints.ensure_usable(folder)
    progress.tell(message("state-folder", path=str(folder)))
    ours = [folder, *(Path(os.path.abspath(each)) for each in outputs)]
    return request.check(progress, lambda trial: _sweep(trial, prefix, folder, ours, scheduler))


def _workers(
    recipe: Recipe, toolchain: str, jobs: int, scheduler: str | None
) -> AbstractContextManager[Workers]:
    if scheduler is None:
        return local_workers(recipe, jobs)
    from yutnori.proofs.cluster import cluster_workers

    return cluster_workers(recipe, toolchain, scheduler)


def _sweep(
    trial: Trial, prefix: Dice, folder: Path, ours: Sequence[Path], scheduler: str | None
) -> None:
    trial.subject.rest()
    recipe, toolchain = snapshot.frozen(trial.subject.recipe, ours), trial.subject.toolchain()
    key = snapshot.key(recipe, toolchain)
    records = checkpoints.Checkpoints(folder, snapshot.identity(recipe), key)
    inputs, tell = beginning_with(prefix), trial.progress.tell
    resumed = records.count(inputs)
    if records.changed:
        tell(message("proof-afresh"))
    if records.ignored:
        tell(message("records-ignored", count=records.ignored))
    if resumed:
        tell(message("proof-resumes", done=resumed, total=len(inputs)))

    cost = sum(run.seconds for run in trial.runs.values()) / len(trial.runs)
    size = max(
        each for each in CHUNK_SIZES if each * cost < CHUNK_SECONDS or each == CHUNK_SIZES[0]
    )
    try:
        if resumed < len(inputs):
            with _workers(recipe, toolchain, trial.jobs, scheduler) as workers:
                left, width = len(inputs) - resumed, workers.width()
                tell(
                    message("proof-starts", count=left, jobs=width, left=clock(left * cost / width))
                )
                with trial.progress.bar(trial.name, len(inputs), resumed) as advance:

                    def finished(chunk: range, slowest: float) -> None:
                        records.add(chunk)
                        trial.slowest = max(trial.slowest or 0.0, slowest)
                        advance(len(chunk))

                    failure = run_chunks(records.remaining(inputs, size), workers, finished)
            if failure:
                trial.record(failure)
    finally:
        covered = records.count(inputs)
        trial.sweep = Sweep(prefix, covered, resumed)
        twice = sum(i in inputs and bool(records.done[i]) for i in map(index_of, trial.runs))
        trial.swept = covered - twice


def run_chunks(
    chunks: Iterator[range], workers: Workers, finished: Callable[[range, float], None]
) -> Run | None:
    """The first failure in input order, or None once every chunk has finished."""
    running: dict[Future[Report], range] = {}
    failure: Run | None = None
    while True:
        # Each worker has its next chunk waiting.
        room = 2 * workers.width() - len(running)
        for chunk in islice(chunks, 0 if failure else max(room, 0)):
            expected = right_answers()[chunk.start : chunk.stop].tolist()
            running[workers.submit(chunk, expected)] = chunk
        limit = index_of(failure.dice) if failure else INPUTS
        if not any(chunk.start < limit for chunk in running.values()):
            return failure
        for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
            chunk, report = running.pop(future), future.result()
            if report.problem:
                raise Problem(report.problem.id, **report.problem.params)
            if not report.failure:
                finished(chunk, report.slowest)
            elif not failure or report.failure.dice < failure.dice:
                failure = report.failure
