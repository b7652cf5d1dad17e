"""A worker that runs a program as a judge does. One thread at a time uses each worker."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from oracle.dice import Dice, spell
from yutnori.running import process, tools
from yutnori.running.builds import Build
from yutnori.running.process import KEPT, Output, Stop
from yutnori.running.runs import NUMBER, Failure, Run, failure_of
from yutnori.running.solvers import Function, Solver
from yutnori.running.standard_input import PIPE_HOLDS
from yutnori.running.worker import shortened
from yutnori.running.workspace import Workspace, empty
from yutnori.sandbox.entrance import Sandbox

# With either of these, coverage.py measures each new Python process, and saves its data at exit.
COVERAGE_VARIABLES = ("COVERAGE_PROCESS_START", "COVERAGE_PROCESS_CONFIG")


def lines(inputs: Sequence[Dice]) -> bytes:
    return "".join([spell(dice) + "\n" for dice in inputs]).encode()


class Program:
    """Runs a program with one process for each input, as a judge does."""

    def __init__(self, solver: Solver, build: Build, workspace: Workspace) -> None:
        self.solver, self.build, self.limits = solver, build, solver.limits
        self.waited = 0.0  # The seconds that its processes slept, until a run is charged with them.
        self._may_ignore_its_input = True
        self.folder = workspace.new_folder()
        # A function's copy runs in a copy of its working directory.
        writable = workspace.root if isinstance(solver, Function) else self.folder
        allowed = tools.access(solver, (*build.readable, workspace.root), writable)
        self.env = workspace.environment(self.folder, allowed)
        if solver.altered:  # The lines of our copies are not the user's.
            for name in COVERAGE_VARIABLES:
                self.env.pop(name, None)
        self.sandbox = Sandbox(allowed) if allowed else None

    def prepare(self, stop: Stop) -> None:
        pass

    def run(self, inputs: Sequence[Dice], stop: Stop) -> Iterator[Run]:
        for dice in inputs:
            yield self.read(dice, self.spawn(lines([dice]), stop))

    def close(self) -> None:
        if self.sandbox:
            self.sandbox.close()

    def spawn(self, data: bytes, stop: Stop, *, merge: bool = False) -> Output:
        empty(self.folder)
        output = self.execute(data, stop, self.folder, merge=merge)
        if output.unread is None and self._may_ignore_its_input and not output.breach:
            self._may_ignore_its_input = self._ignores_a_pipe_too(data, output, stop, merge)
            return replace(output, unread=self._may_ignore_its_input)
        return output

    def _ignores_a_pipe_too(self, data: bytes, first: Output, stop: Stop, merge: bool) -> bool:
        """Return whether the program does just the same with a pipe as input, and leaves it full.

        One that maps its input, or seeks in it, does not.
        """
        if len(data) > PIPE_HOLDS:
            return False
        empty(self.folder)
        again = process.run(
            self.build.argv,
            self.folder,
            self.env,
            data,
            self.limits,
            stop,
            merge=merge,
            sandbox=self.sandbox,
            piped=True,
        )
        same_output = (again.stdout, again.stderr) == (first.stdout, first.stderr)
        return bool(again.unread) and same_output and again.status == first.status

    def execute(
        self, data: bytes, stop: Stop, cwd: Path, *, merge: bool = False, clip: int = 0
    ) -> Output:
        output = process.run(
            self.build.argv,
            cwd,
            self.env,
            data,
            self.limits,
            stop,
            merge=merge,
            clip=clip,
            sandbox=self.sandbox,
        )
        self.waited += output.waited
        return output

    def read(self, dice: Dice, output: Output) -> Run:
        text = output.stdout.strip()
        number = int(text) if NUMBER.fullmatch(text) else None
        if failure := failure_of(output):
            last = (
                number_at(text[-99:].decode("latin-1"), -1) if failure.exceeded_a_limit else number
            )
            return self.failed(dice, output, replace(failure, printed=last))
        if number is not None:
            return Run(dice, number, output.seconds, unread=bool(output.unread))
        if re.fullmatch(rb"-?[1-9]\d*", text):
            answer = shortened(text[:6].decode(), len(text.lstrip(b"-")))
            return Run(dice, None, output.seconds, Failure("huge", answer))
        return self.failed(dice, output, Failure("unreadable" if text else "silent"))

    def failed(self, dice: Dice, output: Output, failure: Failure) -> Run:
        printed = failure.how in ("output", "unreadable", "silent", "count")
        data = output.stdout if printed else output.stderr
        data = data if len(data) <= 2 * KEPT else data[:KEPT] + b" ... " + data[-KEPT:]
        failure = replace(failure, output=self.build.restore(data).rstrip())
        return Run(dice, None, output.seconds, failure, bool(output.unread))


def number_at(printed: str, place: int) -> int | None:
    numbers = re.findall(r"-?\d{1,18}", printed)
    return int(numbers[place]) if -len(numbers) <= place < len(numbers) else None
