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
STACK = 500 << 20  # Just under the memory limit, so that endless recursion is a crash.

split = shlex.split


class _Stack:
    """A child inherits our limit, and setting its own at the spawn costs more than a short run."""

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


class Child:
    """A process in a group of its own, with pipes that never make us wait."""

    can_escape = True  # Its children may leave the group.

    def __init__(self, argv: Sequence[str], cwd: Path, env: Mapping[str, str], merge: bool) -> None:
        self._open: set[int] = set()
        try:
            # Holding the reading end too shows afterwards whether the input was read.
            self._unread, self._input = self._pipe()
            (self._stdout, stdout), (self._stderr, stderr) = self._pipe(), self._pipe()
            with _Stack.like_the_judges():
                self._popen = subprocess.Popen(
                    argv,
                    stdin=self._unread,
                    stdout=stdout,
                    stderr=stdout if merge else stderr,
                    cwd=cwd,
                    env=env,
                    start_new_session=True,
                )
        except BaseException:
            self._close(*self._open)
            raise
        self._close(stdout, stderr)
        self.pid = self._popen.pid
        self._pending, self._last = b"", False
        os.set_blocking(self._input, False)
        self._poller = select.poll()
        self._poller.register(self._stdout, select.POLLIN)
        self._poller.register(self._stderr, select.POLLIN)
        self._longest_nap = 0.001  # Without a pidfd, only a short nap notices the exit soon.
        with suppress(AttributeError, OSError):
            pidfd = os.pidfd_open(self.pid)
            self._open.add(pidfd)
            self._poller.register(pidfd, select.POLLIN)
            self._longest_nap = 1.0

    def send(self, data: bytes, last: bool) -> None:
        self._pending, self._last = data, last
        with suppress(BlockingIOError):
            self._pending = data[os.write(self._input, data) :]
        if last and not self._pending:
            self._close(self._input)

    def receive(self, seconds: float, out: bytearray, err: bytearray) -> bool:
        """Wait at most so long for output or the exit. True if there was output."""
        received = False
        for descriptor, _ in self._poller.poll(min(seconds, self._longest_nap) * 1000):
            if descriptor in (self._stdout, self._stderr):
                if chunk := os.read(descriptor, 1 << 16):
                    (out if descriptor == self._stdout else err).extend(chunk)
                    received = True
                else:
                    self._poller.unregister(descriptor)
        if self._pending:
            self.send(self._pending, self._last)
        return received

    def ended(self) -> tuple[int, float, int] | None:
        """Once it has ended: its status, its CPU seconds, and its peak of memory or 0."""
        pid, status, usage = os.wait4(self.pid, os.WNOHANG)
        if not pid:
            return None
        self._popen.returncode = os.waitstatus_to_exitcode(status)
        # A child's peak starts at its parent's, so it tells something only above that.
        own = usage.ru_maxrss > resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
        peak = usage.ru_maxrss * (1 if NAME == "macos" else 1024) * own
        return self._popen.returncode, usage.ru_utime + usage.ru_stime, peak

    def cpu_seconds(self, family: "Sequence[psutil.Process]") -> float:
        import psutil  # `solve` needs this module, and not that one.

        seconds = 0.0
        for member in family:
            with suppress(psutil.Error):
                seconds += sum(member.cpu_times()[:4])
        return seconds

    def left_unread(self, data: bytes) -> bool:
        # With its writing end closed, a pipe never makes a reader wait.
        return self._input not in self._open and os.read(self._unread, len(data)) == data

    def kill(self) -> None:
        if self._open:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(self.pid, signal.SIGKILL)
            self._popen.wait()
            self._close(*self._open)

    def _pipe(self) -> tuple[int, int]:
        self._open.update(ends := os.pipe())
        return ends

    def _close(self, *descriptors: int) -> None:
        for descriptor in descriptors:
            self._open.remove(descriptor)
            os.close(descriptor)


def crash_name(status: int) -> str | None:
    names = {each.value: each.name for each in signal.Signals}
    return names.get(-status, str(-status)) if status < 0 else None


def wants_a_core(process: "psutil.Process") -> bool:
    """Whether any thread of it is ready to run. Java's first thread only waits."""
    # macOS says this of a sleeping process too. There, that its CPU time grows has to do.
    if NAME != "macos" and process.status() == "running":
        return True
    with suppress(OSError):
        for thread in Path(f"/proc/{process.pid}/task").iterdir():
            if (thread / "stat").read_bytes().rpartition(b") ")[2].startswith(b"R"):
                return True
    return False


def most_jobs() -> int:
    """How many the limit on open files has room for."""
    files, _ = resource.getrlimit(resource.RLIMIT_NOFILE)
    return 1024 if files == resource.RLIM_INFINITY else max(1, (files - 16) // 32)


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
