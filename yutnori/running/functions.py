"""Python functions, and the long-lived processes that call them."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from oracle.dice import Dice
from yutnori.languages.language import Limits
from yutnori.running.builds import Unbuildable
from yutnori.running.process import Output, Process, Stop
from yutnori.running.programs import COVERAGE_VARIABLES, Program, lines
from yutnori.running.runs import Failure, Run, failure_of
from yutnori.running.worker import PRINTED_FILE, PRINTED_KEPT

LOAD_SECONDS = 10.0  # Importing a function's module is not part of any one run.
EXIT_SECONDS = 2.0  # For coverage.py to save its data.


class NoSuchFunction(Exception):
    pass


class Resident(Program):
    """Keeps one process, which answers each line with a line."""

    process: Process | None = None

    def start(self, argv: Sequence[str], cwd: Path, stop: Stop) -> Output:
        """Start the process, and wait for the line that says that it is ready."""
        self.process = Process(argv, cwd, self.env, sandbox=self.sandbox)
        limits = Limits(max(self.limits.seconds, LOAD_SECONDS), self.limits.megabytes)
        return self.exchange(b"", 1, limits, stop)

    def exchange(self, data: bytes, count: int, limits: Limits, stop: Stop) -> Output:
        assert self.process
        try:
            output = self.process.exchange(data, limits, stop, count)
        except BaseException:
            self.close()  # Its unread replies would be taken for the next inputs'.
            raise
        self.waited += output.waited
        if output.status is not None or output.breach:
            self.close()
        return output

    def close(self) -> None:
        if self.process:
            self.process.end()
        self.process = None
        super().close()


class FunctionCaller(Resident):
    """Calls a Python function in a long-lived process, which is replaced when it dies."""

    used = False
    _is_idle = False

    def exchange(self, data: bytes, count: int, limits: Limits, stop: Stop) -> Output:
        self._is_idle = False
        output = super().exchange(data, count, limits, stop)
        self._is_idle = True
        return output

    def close(self) -> None:
        """End the process. Killing is quicker, so it is let to exit only for coverage.py's sake."""
        try:
            if self.process and self._is_idle and any(map(self.env.get, COVERAGE_VARIABLES)):
                limits = Limits(EXIT_SECONDS, self.limits.megabytes)
                self.process.exchange(b"\n", limits, lambda: False, lines=1)
        finally:
            super().close()

    def prepare(self, stop: Stop) -> None:
        if self.process:
            return
        with suppress(OSError):  # The new process may die before it has emptied the file.
            (self.folder / PRINTED_FILE).unlink()
        output, self.used = self.start(self.build.argv, self.build.folder, stop), False
        kind, name, trace, *_ = json.loads(output.stdout or b'["died", "", ""]')
        if kind == "ready":
            return
        self.close()
        if kind == "missing":
            raise NoSuchFunction
        if kind == "raised":
            raise Unbuildable(Failure("raised", name), self.build.restore(trace.encode()))
        failure = failure_of(output) or Failure("status", 0)
        raise Unbuildable(failure, self._last_words() + self.build.restore(output.stderr))

    def run(self, inputs: Sequence[Dice], stop: Stop) -> Iterator[Run]:
        while inputs:
            self.prepare(stop)
            output = self.exchange(lines(inputs), len(inputs), self.limits, stop)
            replies = json.loads(b"[%s]" % b",".join(output.stdout.split(b"\n")[:-1]))
            runs = [self._read(dice, *reply) for dice, reply in zip(inputs, replies, strict=False)]
            if len(runs) < len(inputs):
                failure = failure_of(output) or Failure("status", 0)
                last = self.failed(inputs[len(runs)], output, failure)
                runs.append(replace(last, printed=self._last_words()))
            done = 0
            for run in runs:
                # What builds up over many calls, such as a cache, would not on a judge.
                if self.used and run.exceeded_a_limit:
                    self.close()
                    break
                self.used, done = True, done + 1
                yield run
            inputs = inputs[done:]

    def _last_words(self) -> str:
        """Return the start of what was printed by the call in which the process ended."""
        with suppress(OSError), (self.folder / PRINTED_FILE).open("rb") as file:
            start = file.read(PRINTED_KEPT)
            return self.build.restore(start + (b"\n..." if len(start) == PRINTED_KEPT else b""))
        return ""

    def _read(
        self, dice: Dice, kind: str, value: int | str, trace: str, seconds: float, printed: str
    ) -> Run:
        run = self._outcome(dice, kind, value, trace, seconds)
        if printed:
            run.printed = self.build.restore(printed.encode())
        return run

    def _outcome(self, dice: Dice, kind: str, value: int | str, trace: str, seconds: float) -> Run:
        if seconds > self.limits.seconds:
            return Run(dice, None, seconds, Failure("cpu"))
        if kind == "answer":
            return Run(dice, int(value), seconds)
        if kind == "huge":
            return Run(dice, None, seconds, Failure("huge", value))
        if kind == "returned":
            return Run(dice, None, seconds, Failure("returned", value))
        if value == "MemoryError":
            return Run(dice, None, seconds, Failure("memory"))
        output = self.build.restore(trace.encode("utf-8", "replace"))
        return Run(dice, None, seconds, Failure("raised", value, output))
