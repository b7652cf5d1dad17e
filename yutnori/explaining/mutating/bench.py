"""Runs edited copies of one program, from one build and on every core."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import TypeVar

from oracle.dice import Dice
from texts.words import message
from yutnori import system
from yutnori.checking.more import Lab
from yutnori.explaining.mutating import switching
from yutnori.explaining.tracing.reading import Reading
from yutnori.explaining.tracing.sites import instrumenting
from yutnori.languages.edits import Edit
from yutnori.languages.syntax import Parsed, Wrap, rewritten
from yutnori.running import building
from yutnori.running.instrumented import Instrumented, logged
from yutnori.running.jvm import Sharing, WarmJvm, can_share
from yutnori.running.machine import os_errors_as_faults
from yutnori.running.process import Cancelled
from yutnori.running.runs import Run
from yutnori.running.solvers import Editable, Source, with_text
from yutnori.running.workspace import Workspace

T = TypeVar("T")
U = TypeVar("U")
SLOWER = 4  # Times the unedited run, since an edit may enlarge the search or loop for ever.
SPARE = 0.05  # Seconds on top of that, for starting a process.
SPARE_IN_A_JVM = 0.4  # A JVM must also load and compile the classes.
# The seconds that we spend ourselves, which the budget is charged with too.
JUDGING = 0.002  # For each run.
READING = 2e-8  # For each byte of its log.
LOADING = 0.015  # For a JVM to load the classes anew.
# Short runs gain nothing from the optimizing compiler, and switches make a method huge.
SHORT_RUNS = "-XX:TieredStopAtLevel=1", "-XX:-DontCompileHugeMethods"
# Python needs no build. This script runs the edited text, which is put beside the order.
_LOADER = b"""import os as _os
with open(_os.environ["TMPDIR"] + "/edited", "rb") as _file: _text = _file.read()
exec(compile(_text, __file__, "exec"))
"""

# Runs a program on some dice, given what to log and the seconds that the unedited program takes.
RunProgram = Callable[[Dice, bytes, float], Run]


@dataclass(frozen=True)
class Subject:
    """A program to experiment on."""

    solver: Editable
    program: Parsed
    reading: Reading | None = None  # None where it cannot be traced.


class Bench:
    def __init__(self, subject: Subject, edits: Sequence[Edit], lab: Lab) -> None:
        self._solver, self._program = replace(subject.solver, altered=True), subject.program
        self._pool, self._budget, self._progress = lab
        reading = subject.reading
        self._logging = (
            [*instrumenting(self._program, reading.sites, reading.needed)] if reading else []
        )
        self._idle: list[Instrumented | WarmJvm] = []
        with os_errors_as_faults():
            self._workspace = Workspace()
        try:
            self._switched = self._pool.call(partial(self._built, edits))
        except BaseException:
            self.close()
            raise

    def _built(self, edits: Sequence[Edit]) -> switching.Switched | None:
        workspace, stop = self._workspace, self._budget.interrupted
        if isinstance(self._solver, Source) and self._program.syntax.switches:
            return switching.build(
                self._solver, self._program, edits, self._logging, workspace, stop
            )
        return switching.Switched(
            building.build(with_text(self._solver, _LOADER), workspace, stop), {}
        )

    def holds(self, edit: Edit | None) -> bool:
        if not (self._switched and edit and self._program.syntax.switches):
            return bool(self._switched)
        return self._switched.setting(edit) is not None

    def map(self, work: Callable[[T], U], items: Sequence[T]) -> Generator[tuple[T, U], None, None]:
        """Do work that runs programs, in parallel, for as long as the budget lasts."""
        with (
            closing(self._pool.stream(work, items)) as results,
            self._progress.bar(
                message("stage-editing", name=self._solver.name), len(items)
            ) as advance,
            suppress(Cancelled),
        ):
            for item, result in zip(items, results, strict=True):
                advance(1)
                yield item, result
                if self._budget.spent():
                    break

    def run(self, edit: Edit | None, dice: Dice, order: bytes, seconds: float) -> Run:
        try:
            worker = self._idle.pop()
        except IndexError:
            worker = self._new_worker()
        seconds = max(seconds, system.SHORTEST_RUN)
        spare = SPARE_IN_A_JVM if self._program.language.warm else SPARE
        worker.limits = replace(worker.limits, seconds=SLOWER * seconds + spare)
        try:
            with os_errors_as_faults():
                run = logged(worker.folder, order, partial(self._start, worker, edit, dice))
        finally:
            self._idle.append(worker)
        loading = LOADING if isinstance(worker, WarmJvm) else 0
        self._budget.charge(replace(run, waited=JUDGING + loading + READING * len(run.log)))
        return run

    def _new_worker(self) -> Instrumented | WarmJvm:
        solver = self._solver
        assert self._switched
        if isinstance(solver, Source) and can_share(solver) and not solver.own_way:
            return WarmJvm(
                solver, self._switched.build, self._workspace, Sharing(lambda _: 0), SHORT_RUNS
            )
        return Instrumented(solver, self._switched.build, self._workspace)

    def _start(self, worker: Instrumented | WarmJvm, edit: Edit | None, dice: Dice) -> Run:
        program, stop = self._program, self._budget.interrupted
        assert self._switched
        setting = (edit and self._switched.setting(edit)) or ""
        if not program.syntax.switches:
            wraps = [Wrap(edit.start, edit.end, lambda _: edit.text)] if edit else []
            text = program.syntax.with_probe(rewritten(program.data, [*wraps, *self._logging]))
            (worker.folder / "edited").write_bytes(program.language.prepared(text).encode())
        worker.env["YUTNORI_EDITS"] = setting
        if isinstance(worker, WarmJvm):
            return worker.warm(dice, stop, setting)
        return worker.once(dice, stop)

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()
        self._workspace.close()
