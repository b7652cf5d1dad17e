"""A runner is a solver that is built. It turns dice into runs."""

import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, suppress
from threading import Event

from oracle.dice import Dice
from texts.problems import Problem
from yutnori.running import building
from yutnori.running.batches import FIRST_BATCH, BatchProgram
from yutnori.running.blame import Blame
from yutnori.running.builds import Build, Unbuildable
from yutnori.running.copies import OwnWayProgram, SanitizedProgram
from yutnori.running.functions import FunctionCaller, NoSuchFunction
from yutnori.running.instrumented import Instrumented
from yutnori.running.jvm import Sharing, WarmJvm, can_share
from yutnori.running.machine import os_errors_as_faults
from yutnori.running.pool import Pool
from yutnori.running.process import Cancelled, Stop
from yutnori.running.programs import Program
from yutnori.running.runs import Failure, Run
from yutnori.running.solvers import Function, Solver, Source
from yutnori.running.workspace import Workspace

MOST_FAILURES = 3  # Runs past a limit after which no more are tried, as each takes seconds.
PART_SECONDS = 0.05  # Long enough to hide scheduling costs, short enough to discard cheaply.
LARGEST_PART = 64  # Inputs, or times the first batch. More would leave cores idle at the end.


class Runner:
    def __init__(
        self,
        solver: Solver,
        parent_folder: str | None = None,
        right: Callable[[Dice], int] | None = None,
    ) -> None:
        """Create a runner. Given the `right` answers, it may run many inputs in one JVM."""
        self.solver, self.build, self._right = solver, Build(), right
        with os_errors_as_faults():
            self.workspace = Workspace(parent_folder)
        self._sharing = Sharing(right) if right and can_share(solver) else None
        self._blame = Blame(solver)
        self._idle: list[Program] = []
        self._copies: list[Runner] = []

    @property
    def is_built(self) -> bool:
        return bool(self.build.argv)

    @property
    def doubts_shared_runs(self) -> bool:
        """Return whether a shared JVM has disagreed with a fresh process."""
        return self._sharing is not None and not self._sharing.trusted

    def set_up(self, stop: Stop) -> None:
        """Build the solver.

        Raise Unbuildable if the solver is at fault, MachineFault if the machine is, and another
        Problem for wrong use. Running may raise MachineFault too.
        """
        solver = self.solver
        with os_errors_as_faults():
            self.build = building.build(solver, self.workspace, stop)
            if isinstance(solver, Function):
                self._idle.append(self.new_worker())
                self._load(solver, stop)

    def copy(self, changed: Solver, stop: Stop) -> "Runner":
        """Return a built runner for a changed copy, which closes with this one.

        A copy that is asked for again keeps its workers. Those of the other copies end.
        """
        runner = None
        for earlier in self._copies:
            if earlier.solver == changed:
                runner = earlier
            else:
                earlier.rest()
        if runner is None:
            runner = Runner(changed, right=self._right)
            runner.build = self._earlier_build(changed)
            self._copies.append(runner)
        if not runner.is_built:
            runner.set_up(stop)
        return runner

    def _earlier_build(self, changed: Solver) -> Build:
        """Return the build of the same source if there is one, and otherwise an empty one."""
        for earlier in self, *self._copies:
            solver = earlier.solver
            if (solver.files, solver.sanitized) == (changed.files, changed.sanitized):
                return earlier.build
        return Build()

    def new_worker(self) -> Program:
        solver, build, workspace = self.solver, self.build, self.workspace
        if solver.order:
            return Instrumented(solver, build, workspace)
        if isinstance(solver, Function):
            return FunctionCaller(solver, build, workspace)
        if solver.own_way:
            return OwnWayProgram(solver, build, workspace)
        if solver.sanitized:
            return SanitizedProgram(solver, build, workspace)
        if self._sharing and isinstance(solver, Source):
            return WarmJvm(solver, build, workspace, self._sharing)
        if solver.batch:
            return BatchProgram(solver, build, workspace)
        return Program(solver, build, workspace)

    def toolchain(self, stop: Stop) -> str:
        with os_errors_as_faults():
            return building.toolchain(self.solver, self.workspace, stop)

    def run(self, inputs: Sequence[Dice], pool: Pool, stop: Stop) -> Generator[Run, None, None]:
        """Run the inputs in parallel, and yield the runs in input order.

        Closing the generator stops the rest. If a shared JVM turns out to be unreliable, the inputs
        that only it ran are run again at the end.
        """
        closed, seconds_a_run = Event(), PART_SECONDS
        batch = not isinstance(self.solver, Function) and self.solver.batch

        def parts() -> Iterator[Sequence[Dice]]:
            """Yield slices of the inputs, small at first so that a failure shows soon.

            In batch mode, their sizes never depend on timing.
            """
            start = 0
            while start < len(inputs):
                if batch:
                    size = FIRST_BATCH * min(1 + start // 50, LARGEST_PART)
                else:
                    in_time = max(1, int(PART_SECONDS / seconds_a_run))
                    size = min(1 + start // 4, in_time, LARGEST_PART)
                yield inputs[start : start + size]
                start += size

        def work(part: Sequence[Dice]) -> list[Run]:
            nonlocal seconds_a_run
            done, over, started = [], 0, time.perf_counter()
            with closing(self.run_serially(part, lambda: closed.is_set() or stop())) as runs:
                for run in runs:
                    done.append(run)
                    over += run.exceeded_a_limit
                    if over == MOST_FAILURES:
                        break
            seconds_a_run = (time.perf_counter() - started) / len(done) + 1e-9
            return done

        with closing(pool.stream(work, parts())) as stream, suppress(Cancelled):
            try:
                for done in stream:
                    yield from done
            finally:
                closed.set()
        if self._sharing and (doubted := self._sharing.doubted()):
            yield from self.run(doubted, pool, stop)

    def run_serially(
        self, inputs: Sequence[Dice], stop: Stop, *, fresh: bool = False
    ) -> Generator[Run, None, None]:
        """Yield runs from one worker. An idle worker is reused if there is one, unless `fresh`."""
        with os_errors_as_faults():
            try:
                worker = self.new_worker() if fresh else self._idle.pop()
            except IndexError:
                worker = self.new_worker()
            try:
                for run in worker.run(inputs, stop):
                    self._blame.rule_out_the_machine(run, worker.folder, stop)
                    run.waited, worker.waited = worker.waited, 0.0
                    yield run
            finally:
                if fresh:
                    worker.close()
                else:
                    self._idle.append(worker)

    def rest(self) -> None:
        """End the idle workers."""
        while self._idle:
            self._idle.pop().close()
        for runner in self._copies:
            runner.rest()

    def close(self) -> None:
        self.rest()
        for runner in self._copies:
            runner.close()
        self.workspace.close()

    def _load(self, solver: Function, stop: Stop) -> None:
        try:
            self._idle[0].prepare(stop)
        except NoSuchFunction:
            raise Problem("function-missing", function=solver.function, path=solver.path) from None
        except Unbuildable as fault:
            if solver.pickled and isinstance(fault.why, Failure) and fault.why.how == "raised":
                raise Problem("cannot-send", detail=fault.output.strip().splitlines()[-1]) from None
            raise
