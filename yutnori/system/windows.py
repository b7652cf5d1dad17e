"""Windows. A child runs in a Job Object, so that all that it starts is killed with it."""

import ctypes
import glob
import locale
import os
import queue
import re
import subprocess
import sys
import threading
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from ctypes import wintypes
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Final, TextIO

if TYPE_CHECKING:
    import psutil

assert sys.platform == "win32"

NAME = "windows"
SHELL: Final = "powershell"
EXE = ".exe"
LINK_FLAGS = (f"-Wl,--stack,{500 << 20}",)
PATH_SEPARATORS = r"[=;]|(?<!^[A-Za-z])(?<![=;:][A-Za-z]):"  # Not a drive's colon.
SHORTEST_RUN = 0.05  # The CPU clock is coarse, and may read 0 for a whole run.

_CREATE_SUSPENDED = 0x4
_PROCESS_ALL_ACCESS = 0x1FFFFF
_BASIC_ACCOUNTING_INFORMATION, _EXTENDED_LIMIT_INFORMATION = 1, 9
_KILL_ON_JOB_CLOSE, _DIE_ON_UNHANDLED_EXCEPTION = 0x2000, 0x400
_ACTIVE_PROCESS_LIMIT = 0x8
_NO_DIALOGS = 0x1 | 0x2 | 0x8000  # For a critical error, a crash, and a missing file.
_CRASHES = {
    0xC0000005: "access violation",
    0xC000001D: "illegal instruction",
    0xC000008C: "array bounds exceeded",
    0xC0000094: "division by zero",
    0xC0000095: "integer overflow",
    0xC00000FD: "stack overflow",
    0xC0000135: "a DLL was not found",
    0xC0000139: "a DLL lacks a function",
    0xC0000374: "heap corruption",
    0xC0000409: "abort, or a stack buffer overrun",
    0xE06D7363: "an uncaught C++ exception",
    0x80000003: "a breakpoint or a failed check",
}


class _Limits(ctypes.Structure):
    """JOBOBJECT_EXTENDED_LIMIT_INFORMATION, with the fields that we leave alone as arrays."""

    _fields_ = (
        ("times", ctypes.c_int64 * 2),
        ("flags", wintypes.DWORD),
        ("working_set", ctypes.c_size_t * 2),
        ("processes", wintypes.DWORD),
        ("affinity", ctypes.c_size_t),
        ("classes", wintypes.DWORD * 2),
        ("counters", ctypes.c_uint64 * 6),
        ("memory", ctypes.c_size_t * 4),
    )


class _Memory(ctypes.Structure):
    """PROCESS_MEMORY_COUNTERS."""

    _fields_ = (
        ("size", wintypes.DWORD),
        ("faults", wintypes.DWORD),
        ("peak_working_set", ctypes.c_size_t),
        ("others", ctypes.c_size_t * 7),
    )


kernel = ctypes.WinDLL("kernel32", use_last_error=True)
kernel.CreateJobObjectW.restype = wintypes.HANDLE
kernel.OpenProcess.restype = wintypes.HANDLE
kernel.SetErrorMode(kernel.GetErrorMode() | _NO_DIALOGS)  # Children inherit it.


def checked(result: Any) -> Any:
    if not result:
        raise ctypes.WinError(ctypes.get_last_error())
    return result


class Child:
    """A child process. Windows pipes cannot be polled, so threads read and write them."""

    can_escape = False
    most_processes = 0  # In its job. 0 sets no limit.

    def __init__(
        self,
        argv: Sequence[str],
        cwd: Path,
        env: Mapping[str, str],
        merge: bool,
        stdin: int | None,
    ) -> None:
        self._job: Any = wintypes.HANDLE(checked(kernel.CreateJobObjectW(None, None)))
        self._handle = wintypes.HANDLE()
        self._reading_end, self._input = os.pipe()
        self._writer: threading.Thread | None = None
        self._closed = False
        try:
            limits = _Limits(flags=_KILL_ON_JOB_CLOSE | _DIE_ON_UNHANDLED_EXCEPTION)
            if self.most_processes:
                limits.flags |= _ACTIVE_PROCESS_LIMIT
                limits.processes = self.most_processes
            where = ctypes.byref(limits), ctypes.sizeof(limits)
            checked(kernel.SetInformationJobObject(self._job, _EXTENDED_LIMIT_INFORMATION, *where))
            # Suspended, so that it starts nothing outside the job. In a group of its own, so that
            # Ctrl-C is ours to handle and is not taken for its crash.
            self._popen = subprocess.Popen(
                argv,
                bufsize=0,
                stdin=self._reading_end if stdin is None else stdin,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT if merge else subprocess.PIPE,
                cwd=cwd,
                env=env,
                creationflags=_CREATE_SUSPENDED | subprocess.CREATE_NEW_PROCESS_GROUP,
            )
        except BaseException:
            self._release()
            raise
        self.pid = self.ancestor = self._popen.pid
        self._chunks: queue.Queue[tuple[int, bytes]] = queue.Queue(64)
        streams = [pipe for pipe in (self._popen.stdout, self._popen.stderr) if pipe]
        self._readers = len(streams)
        try:
            self._handle.value = checked(kernel.OpenProcess(_PROCESS_ALL_ACCESS, False, self.pid))
            checked(kernel.AssignProcessToJobObject(self._job, self._handle))
            self._before_it_runs()
            ctypes.WinDLL("ntdll").NtResumeProcess(self._handle)
        except BaseException:
            self._popen.kill()
            self._release()
            raise
        for which, stream in enumerate(streams):
            threading.Thread(target=self._read, args=(which, stream), daemon=True).start()

    def _before_it_runs(self) -> None:
        """Change the process while it is still suspended. The sandbox's child confines it here."""

    def send(self, data: bytes) -> None:
        def write() -> None:
            with suppress(OSError):
                os.write(self._input, data)

        if self._writer:
            self._writer.join()
        if len(data) > 1024:  # More than a pipe is sure to hold.
            self._writer = threading.Thread(target=write, daemon=True)
            self._writer.start()
        else:
            write()

    def receive(self, seconds: float, out: bytearray, err: bytearray) -> bool:
        """Wait at most `seconds` for output or the exit. Return whether there was output."""
        if not self._readers:
            kernel.WaitForSingleObject(self._handle, int(seconds * 1000))
            return False
        # After the exit, the job is empty and the pipes are about to end.
        wait = 1.0 if self._popen.returncode is not None else seconds
        try:
            which, chunk = self._chunks.get(timeout=wait)
        except queue.Empty:
            return False
        (out, err)[which].extend(chunk)
        self._readers -= not chunk
        return True

    def ended(self) -> tuple[int, float, int] | None:
        """Return the status, CPU seconds and peak memory (or 0), or None if it is still running."""
        if (status := self._popen.poll()) is None:
            return None
        kernel.TerminateJobObject(self._job, 1)
        memory = _Memory(ctypes.sizeof(_Memory))
        kernel.K32GetProcessMemoryInfo(self._handle, ctypes.byref(memory), memory.size)
        return status, self.cpu_seconds(()), memory.peak_working_set

    def has_too_many_tasks(self) -> bool:
        return False  # The job lets no more start.

    def _account(self) -> "ctypes.Array[ctypes.c_int64]":
        account = (ctypes.c_int64 * 6)()  # It begins with the job's user time and kernel time.
        kernel.QueryInformationJobObject(
            self._job, _BASIC_ACCOUNTING_INFORMATION, account, ctypes.sizeof(account), None
        )
        return account

    def cpu_seconds(self, family: "Sequence[psutil.Process]") -> float:
        seconds: float = sum(self._account()[:2]) / 1e7
        # Wine keeps no such account, and gives our own times for any process but not for a thread.
        for member in () if seconds else family:
            with suppress(Exception):
                seconds += sum(thread.user_time + thread.system_time for thread in member.threads())
        return seconds

    def kill(self) -> None:
        if not self._closed:
            kernel.TerminateJobObject(self._job, 1)
            # Until all its processes are gone, their files cannot be deleted.
            self._popen.wait()
            for _ in range(200):
                if not self._account()[5] & 0xFFFFFFFF:  # Those that are still active.
                    break
                time.sleep(0.01)
            self._release()

    def _read(self, which: int, stream: IO[bytes]) -> None:
        with stream:
            chunk = b"?"
            while chunk and not self._closed:
                chunk = stream.read(1 << 16)
                while not self._closed:
                    with suppress(queue.Full):
                        self._chunks.put((which, chunk), timeout=0.1)
                        break

    def _release(self) -> None:
        self._closed = True
        kernel.CloseHandle(self._job)
        if self._handle:
            kernel.CloseHandle(self._handle)
        os.close(self._reading_end)  # That ends a write that is waiting.
        if self._writer:
            self._writer.join()
        os.close(self._input)


def crash_name(status: int) -> str | None:
    code = status & 0xFFFFFFFF
    return _CRASHES.get(code, f"exception {code:#X}" if code >> 24 == 0xC0 else None)


def wants_a_core(process: "psutil.Process") -> bool:
    return False  # Windows does not say. We rely on growing CPU time instead.


def most_jobs() -> int:
    return 1024


def address_space() -> int | None:
    return None


def is_executable(path: Path) -> bool:
    return path.suffix.lower() in (".exe", ".com", ".bat", ".cmd")


def plainly(folder: Path) -> Path:
    """Return the folder's short name if its long one is not ASCII, which MinGW cannot open."""
    name = ctypes.create_unicode_buffer(1024)
    found = not str(folder).isascii() and kernel.GetShortPathNameW(str(folder), name, len(name))
    return Path(name.value) if found else folder


def expand(name: str) -> list[str]:
    """Expand a pattern such as `*.cpp`, which the shell leaves as it is.

    Brackets are common in folder names, so they are taken literally.
    """
    matches = glob.glob(name.replace("[", "[[]")) if re.search(r"[*?]", name) else []
    return sorted(matches) or [name]


def split(line: str) -> list[str]:
    """Split a command at spaces outside quotes. A backslash is part of a path, not an escape."""
    word = r"""(?:"[^"]*"|(?<!\S)'[^']*'|[^\s"])+"""
    if re.sub(word, "", line).strip():
        raise ValueError("an unclosed quote")
    return [
        re.sub(r""""([^"]*)"|^'([^']*)'""", r"\1\2", quoted) for quoted in re.findall(word, line)
    ]


def language() -> str:
    return locale.windows_locale.get(kernel.GetUserDefaultUILanguage(), "")


def encoding_for(stream: TextIO) -> str:
    """Return the encoding in which to write to a stream.

    Python writes Unicode to a console. A shell reads a pipe in the console's code page, so that
    code page is used if it is the Korean one.
    """
    if stream.isatty() or os.getenv("PYTHONIOENCODING"):
        return stream.encoding
    return "cp949" if kernel.GetConsoleOutputCP() == 949 else "utf-8"
