"""A proof: the ordinary check, and then every input that is not yet on record."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from contextlib import AbstractContextManager, closing
from dataclasses import dataclass, replace
from importlib.util import find_spec
from itertools import islice
from pathlib import Path
from statistics import fmean

from oracle.dice import INPUT_COUNT, Dice, beginning_with, index_of, spell
from oracle.table import right_answers
from reports import commands
from reports.findings import Result, Sweep
from reports.report import Findings
from texts.problems import Problem
from texts.words import message
from yutnori import crosscheck, system
from yutnori.checking import judging, naming
from yutnori.checking.inputs import Inputs
from yutnori.checking.log import Log
from yutnori.checking.options import CommandLine, Options
from yutnori.checking.progress import Progress
from yutnori.checking.remarks import cause_of
from yutnori.explainer import explainer_for
from yutnori.proofs import checkpoints, snapshot
from yutnori.proofs.checkpoints import Checkpoints
from yutnori.proofs.chunks import Swept, Workers, local_workers, set_up
from yutnori.running.process import Cancelled, Stop
from yutnori.running.protection import Protection, protection
from yutnori.running.runner import Runner
from yutnori.running.runs import Run
from yutnori.running.solvers import Solver, wants_a_sandbox

CHUNK_SIZES = (125, 625, 3125)  # Powers of 5, so that a chunk never straddles a prefix.
CHUNK_SECONDS = 2  # Long enough to hide scheduling costs, short enough that losing one is cheap.


def prove(
    named: Sequence[str | CommandLine],
    options: Options,
    prefix: Dice,
    state: str | None,
    scheduler: str | None,
    outputs: Sequence[Path],
    progress: Progress,
) -> Findings:
    if len(named) != 1:
        raise Problem("prove-one", count=len(named))
    if options.dice or options.only_cases:
        if prefix:
            what = "--dice" if options.dice else "--only-cases"
            raise Problem("usage-conflict", what=what, other="--prefix")
        return crosscheck.check(named, options, explainer_for(options), progress)
    if scheduler is not None and not find_spec("distributed"):
        raise Problem("needs-dask")
    folders = [Path(os.path.abspath(state))] if state else checkpoints.default_folders()
    checkpoints.ensure_usable(folders[0])
    ours = [*folders, *(Path(os.path.abspath(output)) for output in outputs)]
    proof = _Proof(options, prefix, folders, bool(state), outputs, ours, scheduler)
    findings = crosscheck.check(named, options, explainer_for(options), progress, proof.examine)
    words = "prove", *findings.command[1:], *(["--prefix", spell(prefix)] if prefix else [])
    return replace(findings, command=words if findings.command else ())


def _can_read_anything(solver: Solver) -> bool:
    """Return whether a solver runs with the user's rights, so that no key covers all it reads."""
    return not wants_a_sandbox(solver) or protection() < Protection.FULL


@dataclass(frozen=True)
class _Proof:
    options: Options
    prefix: Dice
    folders: Sequence[Path]
    folder_was_named: bool  # By --state.
    outputs: Sequence[Path]
    ours: Sequence[Path]
    scheduler: str | None

    def examine(self, log: Log, inputs: Inputs) -> Result:
        result = judging.judge(log, inputs, explainer_for(self.options))
        if not result.ok:
            return result
        log.runner.rest()
        solver, wanted = snapshot.frozen(log.solver, self.ours), beginning_with(self.prefix)
        keys = snapshot.keys(solver, log.runner.toolchain(log.budget.interrupted))
        folders = self._folders_for(log, keys)
        log.progress.tell(message("state-folder", path=str(folders[0])))
        records = Checkpoints(folders, snapshot.identity(solver), keys)
        resumed = records.count(wanted)
        if records.changed:
            log.progress.tell(message("proof-afresh"))
        if records.ignored:
            log.progress.tell(message("records-ignored", count=records.ignored))
        if resumed:
            log.progress.tell(message("proof-resumes", done=resumed, total=len(wanted)))

        slowest, interrupted = [result.slowest or 0.0], False
        try:
            if resumed < len(wanted) and (failing := self._sweep(log, solver, records, slowest)):
                _ensure_copies_do_not_differ(log, solver, failing)
                log.record(failing)
                log.budget.restart()
                result = judging.follow_up(log, inputs, explainer_for(self.options))
        except Problem as problem:
            result = replace(result, verdict=None, problem=problem.message, coverage=None)
        except Cancelled:
            interrupted = True
        if (interrupted or result.problem) and _can_read_anything(solver):
            log.progress.tell(message("proof-goes-on", command=self._resuming(solver, folders[0])))
        covered = records.count(wanted)
        twice = sum(i in wanted and bool(records.done[i]) for i in map(index_of, log.runs))
        runs, sweep = len(log.runs) + covered - twice, Sweep(self.prefix, covered, resumed)
        result = replace(result, runs=runs, sweep=sweep, slowest=round(max(slowest), 4))
        if interrupted:
            unfinished = message("unfinished", count=runs)
            return replace(result, verdict=None, problem=unfinished, coverage=None)
        proved = result.ok and covered == INPUT_COUNT
        return replace(result, verdict="proved", coverage=None) if proved else result

    def _folders_for(self, log: Log, keys: Sequence[str]) -> Sequence[Path]:
        """Return the folders whose records count. The proof writes to the first."""
        if self.folder_was_named or not _can_read_anything(log.solver):
            return self.folders
        if earlier := checkpoints.latest_folder(self.folders, keys):
            command = self._resuming(log.solver, earlier)
            log.progress.tell(message("proof-not-resumed", command=command))
        return [checkpoints.new_folder(self.folders[0], snapshot.identity(log.solver))]

    def _resuming(self, solver: Solver, folder: Path) -> str:
        """Return the command that goes on from the records in a folder."""
        words = list(naming.command([solver], self.options)[1:])
        if self.prefix:
            words += ["--prefix", spell(self.prefix)]
        if self.scheduler:
            words += ["--scheduler", self.scheduler]
        for path in self.outputs:
            words += ["--output", str(path)]
        return commands.command("prove", [*words, "--state", str(folder)], system.SHELL)

    def _workers(self, solver: Solver, jobs: int, stop: Stop) -> AbstractContextManager[Workers]:
        if self.scheduler is None:
            return local_workers(solver, jobs, stop)
        from yutnori.proofs.cluster import cluster_workers

        return cluster_workers(solver, self.scheduler, stop)

    def _sweep(
        self, log: Log, solver: Solver, records: Checkpoints, slowest: list[float]
    ) -> Run | None:
        wanted, stop = beginning_with(self.prefix), log.budget.interrupted
        cost = fmean(run.seconds for run in log.runs.values() if not run.warm)
        size = max(
            [CHUNK_SIZES[0], *(choice for choice in CHUNK_SIZES if choice * cost < CHUNK_SECONDS)]
        )
        with self._workers(solver, log.pool.jobs, stop) as workers:
            done, width = records.count(wanted), workers.width()
            log.progress.tell(message("proof-starts", count=len(wanted) - done, jobs=width))
            with log.progress.bar(log.solver.name, len(wanted), done, is_even=True) as advance:

                def finished(chunk: range, seconds: float) -> None:
                    records.add(chunk)
                    slowest[0] = max(slowest[0], seconds)
                    advance(len(chunk))

                return run_chunks(records.remaining(wanted, size), workers, finished, stop)


def _ensure_copies_do_not_differ(log: Log, frozen: Solver, failing: Run) -> None:
    """Raise Problem if only the frozen copy fails on this input.

    The copy then lacks a file that we did not find. That is our limitation, not the solver's fault.
    """
    right, stop = log.runs.expected(failing.dice), log.budget.interrupted
    (original,) = log.runner.run_serially([failing.dice], stop, fresh=True)
    if original.answer != right or frozen is log.solver:
        return
    with closing(Runner(frozen)) as runner:
        set_up(runner, stop)
        (copy,) = runner.run_serially([failing.dice], stop, fresh=True)
    if copy.answer != right:
        lines = copy.failure.output.strip().splitlines() if copy.failure else []
        cause = cause_of(copy.failure, frozen.limits) if copy.failure else f"{copy.answer}"
        raise Problem("copy-differs", detail=lines[-1] if lines else cause)


def run_chunks(
    chunks: Iterator[range], workers: Workers, finished: Callable[[range, float], None], stop: Stop
) -> Run | None:
    """Run the chunks. Return the first failing run in input order, or None if all pass."""
    running: dict[Future[Swept], range] = {}
    failing: Run | None = None
    while not stop():
        # Each worker has its next chunk waiting.
        room = 2 * workers.width() - len(running)
        for chunk in islice(chunks, 0 if failing else max(room, 0)):
            expected = right_answers()[chunk.start : chunk.stop].tolist()
            running[workers.submit(chunk, expected)] = chunk
        limit = index_of(failing.dice) if failing else INPUT_COUNT
        if not any(chunk.start < limit for chunk in running.values()):
            return failing
        for future in wait(running, timeout=0.2, return_when=FIRST_COMPLETED).done:
            chunk, swept = running.pop(future), future.result()
            if swept.problem:
                raise Problem(swept.problem.id, **swept.problem.params)
            if not swept.failing:
                finished(chunk, swept.slowest)
            elif not failing or swept.failing.dice < failing.dice:
                failing = swept.failing
    if failing:
        return failing
    raise Cancelled
