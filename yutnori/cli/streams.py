"""Standard output and standard error that survive a reader who goes away."""

import errno
import io
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout, suppress
from typing import Any

from yutnori import system

_NO_READER = (errno.EPIPE, errno.EBADF, errno.EINVAL, errno.EIO)


class _Forgiving:
    """A stream that survives a reader who exits early, as `head` does.

    That then changes neither the exit status nor the report files.
    """

    def __init__(self, stream: Any, *, essential: bool) -> None:
        self._stream, self._essential = stream or io.StringIO(), essential
        self._lost: OSError | None = None
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=system.encoding_for(stream), errors="backslashreplace")

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)

    def write(self, text: str) -> int:
        self._attempt(lambda: self._stream.write(text))
        return len(text)

    def flush(self) -> None:
        self._attempt(self._stream.flush)
        lost, self._lost = self._lost, None
        if lost:  # argparse, for one, ignores an error as it writes.
            raise lost

    def _attempt(self, action: Callable[[], object]) -> None:
        try:
            action()
        except OSError as error:
            # Python would try again as it exits, print a traceback and change the status.
            with suppress(OSError), open(os.devnull, "wb") as nothing:
                os.dup2(nothing.fileno(), self._stream.fileno())
            if self._essential and error.errno not in _NO_READER:
                self._lost = error
                raise


@contextmanager
def forgiving_streams() -> Iterator[None]:
    # A file or a pipe of ours would otherwise take the place of a stream that was closed.
    while (spare := os.open(os.devnull, os.O_RDWR)) <= 2:
        pass
    os.close(spare)
    out: Any = _Forgiving(sys.stdout, essential=True)
    err: Any = _Forgiving(sys.stderr, essential=False)
    with redirect_stdout(out), redirect_stderr(err):
        try:
            yield
        finally:
            with suppress(OSError):
                out.flush()
