"""One child process, watched while it runs.

Limits are watched, not set with setrlimit: an address-space limit stops Java, Node and
sanitizers from starting, and setting any limit at the spawn costs more than a short run.
"""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

import psutil

from yutnori import system
from yutnori.languages.language import Limits
from yutnori.running.standard_input import InputFile, InputPipe
from yutnori.sandbox.entrance import Sandbox

MB = 1 << 20
OUTPUT_LIMIT = MB
KEPT = 8192  # Bytes at the end of standard error, where the error itself is.
LOOK_EVERY = 0.025  # Seconds. Most runs end sooner, and so cost no look at all.
LONGEST_NAP = LOOK_EVERY / 2  # Between lines. A longer one would delay a look.

Breach = Literal["cpu", "clock", "memory", "output", "tasks"]
Stop = Callable[[], bool]


class Cancelled(Exception):
    """The answer is no longer wanted."""


@dataclass
class Output:
    """What a process wrote, and how it ended if it did."""

    stdout: bytes
    stderr: bytes = b""
    status: int | None = None  # None while it lives, or if we ended it.
    seconds: float = 0.0  # CPU time.
    breach: Breach | None = None
    unread: bool | None = False  # It ended without touching its input. None if that is unknown.
    waited: float = 0.0  # The seconds in which it slept.


@dataclass
class _Use:
    """What a process has used since it started, or since its last line."""

    cpu_before: float | None = None  # None until the first look.
    cpu: float = 0.0
    memory: int = 0
    clock: float = 0.0
    idle: float = 0.0

    def add(self, elapsed: float, cpu: float, memory: int, wants_a_core: bool) -> None:
        if self.cpu_before is None:
            self.cpu_before = cpu
        worked = wants_a_core or cpu - self.cpu_before > self.cpu
        self.cpu, self.memory = cpu - self.cpu_before, memory
        self.idle = 0.0 if worked else self.idle + elapsed
        # Waiting for a core is not the program's fault, nor is a suspended machine.
        self.clock += min(elapsed, 0.25) * (0.05 if self.idle < 0.25 else 1)

    def breach(self, limits: Limits, written: int) -> Breach | None:
        if self.memory > limits.megabytes * MB:
            return "memory"
        if self.cpu > limits.seconds:
            return "cpu"
        if self.clock > limits.clock:
            return "clock"
        return "output" if written > OUTPUT_LIMIT else None


class Process:
    def __init__(
        self,
        argv: Sequence[str],
        cwd: Path,
        env: Mapping[str, str],
        *,
        merge: bool = False,
        sandbox: Sandbox | None = None,
        stdin: int | None = None,
    ) -> None:
        """Start the process. Without a descriptor as `stdin`, it reads what `exchange` sends."""
        self._child = (sandbox.child if sandbox else system.Child)(argv, cwd, env, merge, stdin)
        self._looked, self._looks = time.monotonic(), 0
        self._family: list[psutil.Process] = []

    def exchange(
        self, data: bytes, limits: Limits, stop: Stop, lines: int = 0, *, clip: int = 0
    ) -> Output:
        """Send data, and wait for `lines` lines, each within the limits, or for the exit if 0.

        With `clip`, output has no limit, and only that many bytes at each end are kept.
        """
        out, err, use = bytearray(), bytearray(), _Use(cpu_before=None if lines else 0.0)
        heard, status, waited = 0, None, 0.0
        started = time.monotonic()
        breach: Breach | None = None
        if data:
            self._child.send(data)
        while status is None and not breach:
            new_lines = self._receive(out, err, clip)
            if lines and new_lines:
                heard, use = heard + new_lines, _Use(cpu_before=None)
                self._looks = 0
                if heard >= lines:
                    return Output(bytes(out), bytes(err), waited=waited)
                # Waking for every line would take CPU from the solver.
                expected_wait = (time.monotonic() - started) / heard * (lines - heard)
                time.sleep(min(expected_wait / 2, LONGEST_NAP))
            if ended := self._child.ended():
                self._drain(out, err)
                status, seconds, peak = ended
                if not lines:
                    use = _Use(cpu=max(use.cpu, seconds), memory=peak)
            elif stop():
                raise Cancelled
            elif (elapsed := time.monotonic() - self._looked) >= LOOK_EVERY:
                if self._child.has_too_many_tasks():
                    breach = "tasks"
                    break
                use.add(elapsed, *self._look())
                waited += min(elapsed, use.idle, 2 * LOOK_EVERY)
            breach = use.breach(limits, written=0 if lines or clip else len(out))
        self.end()
        return Output(bytes(out), bytes(err[-KEPT:]), status, use.cpu, breach, waited=waited)

    def _receive(self, out: bytearray, err: bytearray, clip: int) -> int:
        """Wait a moment for output, and count the lines that came."""
        start = len(out)
        self._child.receive(LOOK_EVERY, out, err)
        del err[:-KEPT]
        if clip:
            del out[clip:-clip]
        return out.count(b"\n", start)

    def _drain(self, out: bytearray, err: bytearray) -> None:
        """Read what is left in the pipes, without waiting for children that are still writing."""
        for _ in range(256):
            if len(out) > 2 * OUTPUT_LIMIT or not self._child.receive(0, out, err):
                break

    def end(self) -> None:
        """Kill the process and all that it started."""
        for member in self._family[1:]:
            with suppress(psutil.Error):
                member.kill()
        self._child.kill()

    def _look(self) -> tuple[float, int, bool]:
        """Return the process tree's CPU seconds and resident bytes, and whether it is runnable."""
        self._looked, self._looks = time.monotonic(), self._looks + 1
        with suppress(psutil.Error):
            self._family = self._family or [psutil.Process(self._child.pid)]
            # Finding children reads the whole process table, so a quick call gets no scan.
            if self._looks % (4 if self._looks < 40 else 20) == 0:
                found = psutil.Process(self._child.ancestor).children(recursive=True)
                self._family[1:] = [member for member in found if member.pid != self._child.pid]
        memory, ready = 0, False
        for member in self._family:
            with suppress(psutil.Error), member.oneshot():
                memory += member.memory_info().rss
                ready = ready or system.wants_a_core(member)
        return self._child.cpu_seconds(self._family), memory, ready


def run(
    argv: Sequence[str],
    cwd: Path,
    env: Mapping[str, str],
    data: bytes,
    limits: Limits,
    stop: Stop,
    *,
    merge: bool = False,
    clip: int = 0,
    sandbox: Sandbox | None = None,
    piped: bool = False,
) -> Output:
    if stop():
        raise Cancelled
    stdin = InputPipe(data) if piped else InputFile(data, cwd)
    with closing(stdin):
        process = Process(argv, cwd, env, merge=merge, sandbox=sandbox, stdin=stdin.descriptor)
        try:
            output = process.exchange(b"", limits, stop, clip=clip)
        finally:
            process.end()
        return replace(output, unread=stdin.is_unread())
