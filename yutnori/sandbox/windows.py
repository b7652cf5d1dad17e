"""The sandbox on Windows: children that run at low integrity."""

import ctypes
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from ctypes import wintypes
from pathlib import Path

from yutnori.sandbox.access import MOST_TASKS, Access
from yutnori.system import windows

assert sys.platform == "win32"

_TOKEN_ADJUST_DEFAULT = 0x80
_TOKEN_INTEGRITY_LEVEL = 25
_SE_GROUP_INTEGRITY = 0x20
_LOW_INTEGRITY = bytes([1, 1, 0, 0, 0, 0, 0, 16, 0, 16, 0, 0])  # The SID S-1-16-4096.


class _Label(ctypes.Structure):
    """TOKEN_MANDATORY_LABEL."""

    _fields_ = (("sid", ctypes.c_char_p), ("attributes", wintypes.DWORD))


_security = ctypes.WinDLL("advapi32", use_last_error=True)


def _lower_integrity(process: wintypes.HANDLE) -> None:
    token, label = wintypes.HANDLE(), _Label(_LOW_INTEGRITY, _SE_GROUP_INTEGRITY)
    windows.checked(_security.OpenProcessToken(process, _TOKEN_ADJUST_DEFAULT, ctypes.byref(token)))
    try:
        where = ctypes.byref(label), ctypes.sizeof(label) + len(_LOW_INTEGRITY)
        windows.checked(_security.SetTokenInformation(token, _TOKEN_INTEGRITY_LEVEL, *where))
    finally:
        windows.kernel.CloseHandle(token)


def _label(folder: Path, level: str) -> None:
    icacls = Path(os.environ["SYSTEMROOT"], "System32", "icacls.exe")
    label = "/setintegritylevel", f"(OI)(CI){level}", "/t"
    subprocess.run([icacls, folder, *label], input=b"", capture_output=True)


def withdraw_writing(folder: Path) -> None:
    """Take back a sandbox's right to write in a folder. The label would outlast the sandbox."""
    _label(folder, "medium")


class _Child(windows.Child):
    most_processes = MOST_TASKS

    def _before_it_runs(self) -> None:
        _lower_integrity(self._handle)


class Sandbox:
    """Runs children at low integrity, so that they can write only to folders with that label.

    They can still read everything and open connections.
    """

    def __init__(self, access: Access) -> None:
        _label(access.writable, "low")

    def child(
        self, argv: Sequence[str], cwd: Path, env: Mapping[str, str], merge: bool, stdin: int | None
    ) -> windows.Child:
        return _Child(argv, cwd, env, merge, stdin)

    def close(self) -> None:
        pass
