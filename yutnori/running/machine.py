"""Faults of the machine. They are never a verdict on a program, and nothing caches them."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from texts.problems import Problem, reason
from yutnori import system
from yutnori.languages.language import Limits

LEAST_ROOM = 16 << 20  # A static C++ program and its compiler's temporary files fit in this.
# Runtimes reserve addresses for threads, code and heaps far beyond the memory that they use.
RESERVED_ADDRESSES = 8 << 30


class MachineFault(Problem):
    """This machine cannot build or run a program, whether or not the program is right."""


@contextmanager
def os_errors_as_faults() -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise MachineFault("cannot-run", reason=reason(error)) from None


def has_room(folder: Path) -> bool:
    return shutil.disk_usage(folder).free >= LEAST_ROOM


def ensure_room(workspace: Path) -> None:
    if not has_room(workspace):
        raise MachineFault("no-room", path=str(workspace.parent))


def ensure_address_space(limits: Limits) -> None:
    """Raise a fault if `ulimit -v` could deny a program the memory that its limits allow."""
    most = system.address_space()
    if most is not None and most < (limits.megabytes << 20) + RESERVED_ADDRESSES:
        raise MachineFault("few-addresses", limit=most >> 20)
