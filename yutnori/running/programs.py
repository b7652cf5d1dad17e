"""Programs that read standard input. One thread at a time uses each of these workers."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from oracle.dice import Dice, spell
from yutnori.running import building, process, system
from yutnori.running.building import Build
from yutnori.running.process import KEPT, Output, Stop
from yutnori.running.runs import NUMBER, Failure, Run, failure_of
from yutnori.running.solvers import Function, Solver
from yutnori.running.standard_input import PIPE_HOLDS
from yutnori.running.worker import shortened
from yutnori.running.workspace import Workspace, empty

FIRST_BATCH = 16
# With either of these, coverage.py measures each new Python process, and saves its data at exit.
COVERAGE_VARIABLES = ("COVERAGE_PROCESS_START", "COVERAGE_PROCESS_CONFIG")
INPUT_FILE, OUTPUT_FILE = "input.txt", "output.txt"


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
        allowed = building.access(solver, (*build.readable, workspace.root), writable)
        self.env = workspace.environment(self.folder, allowed)
        if solver.altered:  # The lines of our copies are not the user's.
            for name in COVERAGE_VARIABLES:
                self.env.pop(name, None)
        self.sandbox = system.Sandbox(allowed) if allowed else None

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
        usual = self.build.argv, self.folder, self.env, data, self.limits, stop
        again = process.run(*usual, merge=merge, sandbox=self.sandbox, piped=True)
        same_output = (again.stdout, again.stderr) == (first.stdout, first.stderr)
        return bool(again.unread) and same_output and again.status == first.status

    def execute(
        self, data: bytes, stop: Stop, cwd: Path, *, merge: bool = False, clip: int = 0
    ) -> Output:
        usual = self.build.argv, cwd, self.env, data, self.limits, stop
        output = process.run(*usual, merge=merge, clip=clip, sandbox=self.sandbox)
        self.waited += output.waited
        return output

    def read(self, dice: Dice, output: Output) -> Run:
        number = int(text) if NUMBER.fullmatch(text := output.stdout.strip()) else None
        if failure := failure_of(output):
            last = number_at(text[-99:].decode("latin-1"), -1) if failure.passed_a_limit else number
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


class BatchProgram(Program):
    """Runs a program with many inputs for each process.

    Buffered output hides which input is being worked on. So a whole batch gets the limits of one
    run, batches grow only while they stay far below them, and a failed one is run input by input.
    """

    size = FIRST_BATCH

    def run(self, inputs: Sequence[Dice], stop: Stop) -> Iterator[Run]:
        while inputs:
            batch, inputs = inputs[: self.size], inputs[self.size :]
            yield from self._batch(batch, stop)

    def _batch(self, batch: Sequence[Dice], stop: Stop) -> Iterator[Run]:
        output = self.spawn(lines(batch), stop)
        answers, failure = output.stdout.split(), failure_of(output)
        if not failure and len(answers) == len(batch) and all(map(NUMBER.fullmatch, answers)):
            if len(batch) == self.size and output.seconds < self.limits.seconds / 8:
                self.size *= 4
            share = output.seconds / len(batch)
            for dice, answer in zip(batch, answers, strict=True):
                yield Run(dice, int(answer), share, unread=bool(output.unread))
            return
        if len(batch) == 1:
            yield self.read(batch[0], output)
            return
        # Exceeding a limit may be due to the batch's size alone.
        if explained := bool(failure and failure.passed_a_limit):
            self.size = max(1, len(batch) // 4)
        for position, run in enumerate(super().run(batch, stop), 1):
            explained |= run.failure is not None
            if position == len(batch) and not explained:
                failure = replace(failure or Failure("count", len(answers)), batch=len(batch))
                run = self.failed(run.dice, output, failure)
            yield run


class OwnWayProgram(Program):
    """Runs a program with its own input and output convention.

    It gets the dice in a file too. Its answer is read from all that it prints, whatever its exit
    status.
    """

    def run(self, inputs: Sequence[Dice], stop: Stop) -> Iterator[Run]:
        for dice in inputs:
            empty(self.folder)
            yield self.in_its_own_way(dice, stop)

    def in_its_own_way(self, dice: Dice, stop: Stop) -> Run:
        assert self.solver.own_way
        data, written = self.solver.own_way.before + lines([dice]), self.folder / OUTPUT_FILE
        (self.folder / INPUT_FILE).write_bytes(data)
        output = self.execute(data, stop, self.folder, clip=KEPT)
        printed = self.build.restore(output.stdout)
        if written.is_file() and written.stat().st_size < process.OUTPUT_LIMIT:
            printed += " " + self.build.restore(written.read_bytes())
        answer = number_at(printed, self.solver.own_way.place)
        if answer is None or output.breach:
            return self.failed(dice, output, failure_of(output) or Failure("silent"))
        return Run(dice, answer, output.seconds, printed=printed)


def number_at(printed: str, place: int) -> int | None:
    numbers = re.findall(r"-?\d{1,18}", printed)
    return int(numbers[place]) if -len(numbers) <= place < len(numbers) else None


class SanitizedProgram(Program):
    """Runs a sanitized build, and keeps the sanitizers' output."""

    def run(self, inputs: Sequence[Dice], stop: Stop) -> Iterator[Run]:
        self.env["ASAN_OPTIONS"] = "detect_leaks=0"
        self.env["UBSAN_OPTIONS"] = "halt_on_error=1:print_stacktrace=1"
        for dice in inputs:
            output = self.spawn(lines([dice]), stop, merge=True)
            yield replace(self.read(dice, output), printed=self.build.restore(output.stdout))
