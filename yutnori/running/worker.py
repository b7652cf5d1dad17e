"""Runs one Python function, input after input, as a script of its own.

It imports nothing of the project, so the solver's neighbours may have any name. Each line in
is ten dice, or empty to end it. Each line out is JSON: [kind, value, traceback, CPU seconds, what
the call printed].
"""

import io
import json
import math
import operator
import os
import pickle
import reprlib
import sys
import time
import traceback
import types
from collections.abc import Callable
from contextlib import suppress
from typing import Any

Reply = tuple[str, object, str]

PRINTED_FILE = "yutnori-printed"  # In its temporary folder.
PRINTED_KEPT = 1000  # Bytes at each end of what one call prints.


class Printed:
    """The start and the end of what the current call has printed.

    The start also goes to a file at once, where it is found if the call never returns.
    """

    def __init__(self, file: io.FileIO) -> None:
        self._file, self._start, self._end, self._size = file, b"", b"", 0

    def add(self, data: bytes) -> None:
        self._size += len(data)
        if room := PRINTED_KEPT - len(self._start):
            self._start += data[:room]
            with suppress(OSError):  # A full disk is not the function's fault.
                self._file.write(data[:room])
            data = data[room:]
        self._end = (self._end + data[-PRINTED_KEPT:])[-PRINTED_KEPT:]

    def take(self) -> str:
        """Return the text, and begin anew."""
        for stream in sys.stdout, sys.stderr:
            with suppress(Exception):  # The function may have closed or replaced it.
                stream.flush()
        if not self._size:
            return ""
        gap = b"\n...\n" if self._size > 2 * PRINTED_KEPT else b""
        text = (self._start + gap + self._end).decode("utf-8", "replace")
        self._start, self._end, self._size = b"", b"", 0
        with suppress(OSError):
            self._file.seek(0)
            self._file.truncate()
        return text


class Capture(io.RawIOBase):
    """The bytes under sys.stdout or sys.stderr."""

    def __init__(self, printed: Printed, descriptor: int) -> None:
        self._printed, self._descriptor, self.name = printed, descriptor, descriptor

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return self._descriptor

    def write(self, data: Any) -> int:
        data = bytes(data)
        self._printed.add(data)
        return len(data)


def capturing(printed: Printed, descriptor: int) -> io.TextIOWrapper:
    raw = Capture(printed, descriptor)
    return io.TextIOWrapper(raw, "utf-8", "backslashreplace", "\n", line_buffering=True)


def load(order: dict[str, Any]) -> Any:
    sys.path[:0] = order["search"]
    if order.get("pickled"):
        return pickle.loads(order["pickled"])
    module = types.ModuleType(f"{order['package']}.solver_under_test".lstrip("."))
    module.__file__, module.__package__ = order["path"], order["package"]
    sys.modules[module.__name__] = module
    sys.argv = [order["path"]]
    exec(compile(order["source"], order["path"], "exec"), module.__dict__)
    return getattr(module, order["function"], None)


def failure(error: BaseException) -> Reply:
    trace = error.__traceback__
    while trace and trace.tb_frame.f_globals is globals():
        trace = trace.tb_next
    text = "".join(traceback.format_exception(type(error), error, trace, limit=-4))
    return "raised", type(error).__name__, text[-2000:]


def shortened(beginning: str, digits: int) -> str:
    """Return how an answer of too many digits is shown."""
    return f"{beginning}...[{digits:,}]"


def huge(answer: int) -> str:
    """Return a huge answer shortened, without `str`, which refuses so many digits."""
    dropped = int(math.log10(abs(answer))) - 10
    beginning = str(abs(answer) // 10**dropped)
    return shortened(("-" + beginning if answer < 0 else beginning)[:6], len(beginning) + dropped)


def call(solve: Callable[[list[int]], Any], dice: list[int]) -> Reply:
    try:
        value = solve(dice)
    except BaseException as error:
        return failure(error)
    try:
        if not isinstance(value, bool):
            answer = operator.index(value)
            return ("answer", answer, "") if abs(answer) < 10**20 else ("huge", huge(answer), "")
    except Exception:
        pass
    try:
        return "returned", reprlib.repr(value), ""
    except Exception:
        return "returned", type(value).__name__, ""


def main() -> None:
    # The solver may read and print, so the conversation moves to descriptors of its own.
    with open(os.dup(0), "rb") as requests, open(os.dup(1), "wb", buffering=0) as replies:
        nothing = os.open(os.devnull, os.O_RDWR)
        os.dup2(nothing, 0)
        os.dup2(nothing, 1)
        printed = Printed(io.FileIO(os.path.join(os.environ["TMPDIR"], PRINTED_FILE), "w"))
        # A stream that nothing refers to is closed, even if the solver has wrapped its buffer anew.
        streams = capturing(printed, 1), capturing(printed, 2)
        sys.stdout, sys.stderr = streams

        def send(reply: Reply, seconds: float = 0.0) -> None:
            replies.write(json.dumps([*reply, seconds, printed.take()]).encode() + b"\n")

        with open(sys.argv[1], "rb") as file:
            order = pickle.load(file)
        try:
            solve = load(order)
        except BaseException as error:
            return send(failure(error))
        send(("ready" if callable(solve) else "missing", "", ""))
        for line in requests:
            if not line.strip():
                break
            dice, started = list(map(int, line.split())), time.process_time()
            send(call(solve, dice), time.process_time() - started)


if __name__ == "__main__":
    main()
