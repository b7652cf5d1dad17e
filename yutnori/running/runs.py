"""A run ends in an answer or a failure."""

import re
from dataclasses import dataclass
from typing import Literal

from oracle.dice import Dice
from yutnori import system
from yutnori.running.process import Breach, Output

# As a judge compares text, +190 and 0190 are not 190.
NUMBER = re.compile(rb"0|-?[1-9]\d{0,19}")
_OUT_OF_MEMORY = re.compile(
    rb"std::bad_alloc|^MemoryError|OutOfMemoryError|heap out of memory|memory allocation of"
    rb"|runtime: out of memory",
    re.M,
)

How = (
    Breach
    | Literal["signal", "status", "raised", "returned", "huge", "silent", "unreadable", "count"]
)


@dataclass(frozen=True)
class Failure:
    how: How
    # The signal, status, exception or returned value; for "count", how many values were printed.
    detail: str | int = ""
    output: str = ""
    printed: int | None = None  # Its one number before it ended badly, or its last before a limit.
    batch: int = 0  # The size of the batch that failed, where each of its inputs passes alone.

    @property
    def exceeded_a_limit(self) -> bool:
        return self.how in ("cpu", "clock", "memory")


@dataclass(slots=True)
class Run:
    dice: Dice
    answer: int | None
    seconds: float
    failure: Failure | None = None  # Why there is no answer. A wrong answer has none.
    unread: bool = False
    waited: float = 0.0  # The seconds in which it slept.
    warm: bool = False  # A shared JVM made it.
    printed: str = ""  # Kept only for a copy whose output is no plain answer.
    log: bytes = b""  # What an instrumented copy logged.

    @property
    def exceeded_a_limit(self) -> bool:
        return bool(self.failure and self.failure.exceeded_a_limit)


def failure_of(output: Output) -> Failure | None:
    """Return why a process failed, or None if it did not."""
    if output.breach:
        return Failure(output.breach)
    if not output.status:
        return None
    if _OUT_OF_MEMORY.search(output.stderr):
        return Failure("memory")
    name = system.crash_name(output.status)
    return Failure("signal", name) if name else Failure("status", output.status)
