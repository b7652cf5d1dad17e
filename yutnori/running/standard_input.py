"""A program's standard input. As on the judge, it is a regular file."""

import mmap
import os
import sys
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import IO

PIPE_HOLDS = 1024  # Bytes, on every system.
_LONG_AGO = 1_000_000_000  # In seconds since 1970. Every file system can store it.


def _unnamed_file(data: bytes, folder: Path) -> IO[bytes]:
    """Return a file with this content that the program can open again, as /dev/stdin."""
    if sys.platform == "linux":
        import fcntl

        # A file in memory keeps its access time, however the disks are mounted.
        with suppress(AttributeError, OSError):
            memory = open(os.memfd_create("input", os.MFD_CLOEXEC | os.MFD_ALLOW_SEALING), "w+b")  # noqa: SIM115
            memory.write(data)
            memory.flush()
            fcntl.fcntl(memory, fcntl.F_ADD_SEALS, fcntl.F_SEAL_GROW)
            return memory
    # On Windows the file has a name, which the program should not find in its folder.
    file = tempfile.TemporaryFile(dir=None if sys.platform == "win32" else folder)  # noqa: SIM115
    file.write(data)
    file.flush()
    return file


class InputFile:
    def __init__(self, data: bytes, folder: Path) -> None:
        self._file = _unnamed_file(data, folder)
        self.descriptor = self._file.fileno()
        os.lseek(self.descriptor, 0, os.SEEK_SET)
        with suppress(OSError):
            os.utime(self._file.name, (_LONG_AGO, _LONG_AGO))
        self._can_be_aged = not self._was_accessed()

    def is_unread(self) -> bool | None:
        """Return whether nothing has read the file, or None if the file system cannot tell.

        `mmap`, `pread` and opening /dev/stdin leave the offset at 0, and show only in the access
        time. Not every file system keeps that, so it counts only if our own access then shows.
        """
        if os.lseek(self.descriptor, 0, os.SEEK_CUR):
            return False
        if not self._can_be_aged:
            return None
        if self._was_accessed():
            return False
        with (
            suppress(OSError, ValueError),  # An empty file cannot be mapped.
            mmap.mmap(self.descriptor, 0, access=mmap.ACCESS_READ) as mapped,
        ):
            mapped.read_byte()
        return True if self._was_accessed() else None

    def close(self) -> None:
        self._file.close()

    def _was_accessed(self) -> bool:
        return os.fstat(self.descriptor).st_atime != _LONG_AGO


class InputPipe:
    """Holds a short input in a pipe, where reading always shows and mapping fails."""

    def __init__(self, data: bytes) -> None:
        self._data = data
        self.descriptor, writing_end = os.pipe()
        os.write(writing_end, data)
        os.close(writing_end)

    def is_unread(self) -> bool:
        return os.read(self.descriptor, len(self._data)) == self._data

    def close(self) -> None:
        os.close(self.descriptor)
