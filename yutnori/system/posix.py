"""Linux and macOS."""

import os
import resource
import select
import shlex
import signal
import subprocess
import sys
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Final, TextIO

if TYPE_CHECKING:
    import psutil

NAME = "macos" if sys.platform == "darwin" else "linux"
SHELL: Final = "posix"
EXE = ""
# macOS lets no process raise its stack beyond 64 MB, but a program may be linked with more.
LINK_FLAGS = ("-Wl,-stack_size,0x1f400000",) if NAME == "macos" else ()
PATH_SEPARATORS = "[=:]"
SHORTEST_RUN = 0.0
PEAK_UNIT = 1 if NAME == "macos" else 1024  # The bytes in a unit of ru_maxrss.
STACK = 500 << 20  # Just under the memory limit, so that endless recursion is a crash.

split = shlex.split


class _Stack:
    """Raises our own stack limit while children are started, so that they inherit it.

    Setting a child's limit as it is spawned costs more than a short run.
    """

    lock, users, usual = threading.Lock(), 0, (0, 0)

    @classmethod
    @contextmanager
    def like_the_judges(cls) -> Iterator[None]:
        with cls.lock:
            if not cls.users:
                _, hard = cls.usual = resource.getrlimit(resource.RLIMIT_STACK)
                # Only root may raise the hard limit.
                for limits in (STACK, hard), (STACK, STACK), (hard, hard):
                    with suppress(ValueError, OSError):
                        resource.setrlimit(resource.RLIMIT_STACK, limits)
                        break
            cls.users += 1
        try:
            yield
        finally:
            with cls.lock, suppress(ValueError, OSError):
                cls.users -= 1
                if not cls.users:
                    resource.setrlimit(resource.RLIMIT_STACK, cls.usual)


judges_stack = _Stack.like_the_judges


class Child:
    """A process in a group of its own, with pipes on which we never block."""

    can_escape = True  # Its children may leave the group.
    pid: int
    ancestor: int  # The process under which all that it starts is found.

    def __init__(
        self, argv: Sequence[str], cwd: Path, env: Mapping[str, str], merge: bool, stdin: int | None
    ) -> None:
        self._open: set[int] = set()
        try:
            if stdin is None:
                # We hold the reading end too, so that writing to a dead process is no error.
                stdin, self._input = self._pipe()
                os.set_blocking(self._input, False)
            (self._stdout, stdout), (self._stderr, stderr) = self._pipe(), self._pipe()
            ending = self._start(argv, cwd, env, [stdin, stdout, stdout if merge else stderr])
        except BaseException:
            self._close(*self._open)
            raise
        self._close(stdout, stderr)
        self._pending, self._has_ended = b"", False
        self._poller = select.poll()
        for descriptor in filter(None, (self._stdout, self._stderr, ending)):
            self._poller.register(descriptor, select.POLLIN)
        self._longest_nap = 1.0 if ending else 0.001  # Else only a short nap notices the exit soon.

    def _start(
        self, argv: Sequence[str], cwd: Path, env: Mapping[str, str], streams: Sequence[int]
    ) -> int | None:
        """Start the process. Return a descriptor that is readable once it exits, if available."""
        stdin, stdout, stderr = streams
        with judges_stack():
            self._popen = subprocess.Popen(
                argv,
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=cwd,
                env=env,
                start_new_session=True,
            )
        self.pid = self.ancestor = self._popen.pid
        with suppress(AttributeError, OSError):
            self._open.add(pidfd := os.pidfd_open(self.pid))
            return pidfd
        return None

    def send(self, data: bytes) -> None:
        self._pending = data
        with suppress(BlockingIOError):
            self._pending = data[os.write(self._input, data) :]

    def receive(self, seconds: float, out: bytearray, err: bytearray) -> bool:
        """Wait at most `seconds` for output or the exit. Return whether there was output."""
        received = False
        for descriptor, _ in self._poller.poll(min(seconds, self._longest_nap) * 1000):
            if descriptor in (self._stdout, self._stderr):
                if chunk := os.read(descriptor, 1 << 16):
                    (out if descriptor == self._stdout else err).extend(chunk)
                    received = True
                else:
                    self._poller.unregister(descriptor)
            else:
                self._has_ended = True
        if self._pending:
            self.send(self._pending)
        return received

    def ended(self) -> tuple[int, float, int] | None:
        """Return the status, CPU seconds and peak memory (or 0), or None if it is still running."""
        pid, status, usage = os.wait4(self.pid, os.WNOHANG)
        if not pid:
            return None
        self._popen.returncode = os.waitstatus_to_exitcode(status)
        # A child's peak starts at its parent's, so it tells something only above that.
        is_its_own = usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        peak = usage.ru_maxrss * PEAK_UNIT if is_its_own else 0
        return self._popen.returncode, usage.ru_utime + usage.ru_stime, peak

    def has_too_many_tasks(self) -> bool:
        return False

    def cpu_seconds(self, family: "Sequence[psutil.Process]") -> float:
        import psutil  # `solve` needs this module, and not that one.

        seconds = 0.0
        for member in family:
            with suppress(psutil.Error):
                seconds += sum(member.cpu_times()[:4])
        return seconds

    def kill(self) -> None:
        if self._open:
            self._end()
            self._close(*self._open)

    def _end(self) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        self._popen.wait()

    def _pipe(self) -> tuple[int, int]:
        self._open.update(ends := os.pipe())
        return ends

    def _close(self, *descriptors: int) -> None:
        for descriptor in descriptors:
            self._open.remove(descriptor)
            os.close(descriptor)


def crash_name(status: int) -> str | None:
    names = {number.value: number.name for number in signal.Signals}
    return names.get(-status, str(-status)) if status < 0 else None


def wants_a_core(process: "psutil.Process") -> bool:
    """Return whether any of its threads is ready to run. Java's first thread only waits."""
    # macOS also calls a sleeping process "running", so there we rely on growing CPU time.
    if NAME != "macos" and process.status() == "running":
        return True
    with suppress(OSError):
        for thread in Path(f"/proc/{process.pid}/task").iterdir():
            if (thread / "stat").read_bytes().rpartition(b") ")[2].startswith(b"R"):
                return True
    return False


def most_jobs() -> int:
    """Return how many jobs the limit on open files allows."""
    files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return 1024 if files == resource.RLIM_INFINITY else max(1, (files - 16) // 32)


def address_space() -> int | None:
    """Return the bytes to which `ulimit -v` limits each process, or None if there is no limit."""
    most, _ = resource.getrlimit(resource.RLIMIT_AS)
    return None if most == resource.RLIM_INFINITY else most


def is_executable(path: Path) -> bool:
    return os.access(path, os.X_OK)


def plainly(folder: Path) -> Path:
    return folder


def expand(name: str) -> list[str]:
    return [name]  # The shell has done that.


def language() -> str:
    return ""  # The environment's variables say it all.


def encoding_for(stream: TextIO) -> str:
    return stream.encoding
