"""The sandbox on Linux and macOS: children that a confined launcher starts for us."""

import errno
import marshal
import os
import resource
import signal
import socket
import struct
import subprocess
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from yutnori.sandbox import launcher, linux, macos
from yutnori.sandbox.access import MOST_FILE_BYTES, MOST_TASKS, Access
from yutnori.system import posix


def _policy(access: Access) -> object:
    limits = {resource.RLIMIT_CORE: 0, resource.RLIMIT_FSIZE: MOST_FILE_BYTES}
    # The limit on processes counts all of the user's. We notice the cap before it binds.
    if posix.NAME == "macos":
        import psutil

        limits[resource.RLIMIT_NPROC] = len(psutil.pids()) + 2 * MOST_TASKS
        return limits, [*macos.with_stack(posix.STACK), *macos.prefix(access)], None
    if not linux.landlock_version():
        raise OSError(errno.ENOSYS, "no Landlock")
    limits[resource.RLIMIT_NPROC] = linux.tasks() + 2 * MOST_TASKS
    return limits, [], linux.policy(access)


class _Launcher:
    """The launcher process. It leads the process group in which all its children stay."""

    def __init__(self, access: Access) -> None:
        policy = _policy(access)
        self.channel, theirs = socket.socketpair()
        with theirs, posix.judges_stack():
            self._popen = subprocess.Popen(
                [sys.executable, "-I", "-S", launcher.__file__, str(theirs.fileno())],
                stdin=subprocess.PIPE,
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                pass_fds=[theirs.fileno()],
                start_new_session=True,
            )
        self.pid = self._popen.pid
        self.usual_tasks = linux.tasks() if posix.NAME == "linux" else 0  # The whole machine's.
        self.send(policy)

    def send(self, message: object, streams: Sequence[int] = ()) -> None:
        data = marshal.dumps(message)  # type: ignore[arg-type]
        data = len(data).to_bytes(8) + data
        sent = socket.send_fds(self.channel, [data], streams) if streams else 0
        if sent < len(data):
            self.channel.sendall(data[sent:])

    def receive(self, form: str) -> tuple[int, ...]:
        data = self.channel.recv(struct.calcsize(form), socket.MSG_WAITALL)
        if not data:
            raise OSError(errno.ECHILD, "the sandbox's launcher has ended")
        return struct.unpack(form, data)

    def signal(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, number)

    def end(self) -> None:
        self.signal(signal.SIGKILL)
        self._popen.communicate()
        self.channel.close()


class Sandbox:
    """Runs one child at a time, and reuses its launcher as long as children exit by themselves."""

    def __init__(self, access: Access) -> None:
        self._access = access
        self._launcher: _Launcher | None = None

    def launcher(self) -> _Launcher:
        self._launcher = self._launcher or _Launcher(self._access)
        return self._launcher

    def child(
        self, argv: Sequence[str], cwd: Path, env: Mapping[str, str], merge: bool, stdin: int | None
    ) -> posix.Child:
        return _Child(self, argv, cwd, env, merge, stdin)

    def close(self) -> None:
        if self._launcher:
            self._launcher.end()
        self._launcher = None


class _Child(posix.Child):
    def __init__(
        self,
        sandbox: Sandbox,
        argv: Sequence[str],
        cwd: Path,
        env: Mapping[str, str],
        merge: bool,
        stdin: int | None,
    ) -> None:
        self._sandbox, self._launcher = sandbox, sandbox.launcher()
        self._all_ended = False
        super().__init__(argv, cwd, env, merge, stdin)

    def _start(
        self, argv: Sequence[str], cwd: Path, env: Mapping[str, str], streams: Sequence[int]
    ) -> int | None:
        try:
            self._launcher.send((list(argv), str(cwd), dict(env)), streams)
            (self.pid,) = self._launcher.receive(launcher.STARTED)
        except BaseException:
            self._sandbox.close()
            raise
        if self.pid < 0:
            raise OSError(-self.pid, os.strerror(-self.pid))
        self.ancestor = self._launcher.pid  # It adopts the orphans.
        return self._launcher.channel.fileno()

    def ended(self) -> tuple[int, float, int] | None:
        if not self._has_ended:
            return None
        status, seconds, peak, any_left = self._launcher.receive(launcher.ENDED)
        self._all_ended, code = not any_left, os.waitstatus_to_exitcode(status)
        code = -signal.SIGABRT if code == -signal.SIGSYS else code  # See linux.py.
        return code, seconds, peak * posix.PEAK_UNIT

    def has_too_many_tasks(self) -> bool:
        """Return whether the child exceeds the limit on tasks.

        RLIMIT_NPROC does not apply to root, so the tasks are counted too.
        """
        import psutil

        now = linux.tasks() if posix.NAME == "linux" else 0
        self._launcher.usual_tasks = min(self._launcher.usual_tasks, now)
        if now < self._launcher.usual_tasks + MOST_TASKS // 4:
            return False
        self._launcher.signal(signal.SIGSTOP)  # A fork bomb would starve us while we count.
        os.kill(self.ancestor, signal.SIGCONT)  # It must still end them if we are killed.
        count = 0
        for member in psutil.Process(self.ancestor).children(recursive=True):
            with suppress(psutil.Error):
                count += member.num_threads()
        if count <= MOST_TASKS:
            self._launcher.usual_tasks = now - count
            self._launcher.signal(signal.SIGCONT)
        return count > MOST_TASKS

    def _end(self) -> None:
        if not self._all_ended:
            self._sandbox.close()


def withdraw_writing(folder: Path) -> None:
    pass  # A sandbox's rights end with its processes.
