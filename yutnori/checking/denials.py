"""Tell from what a failing program printed that it was denied something. The kernel does not."""

import re
from collections.abc import Iterator, Sequence

from texts.words import Message, message
from yutnori.running.protection import protection
from yutnori.running.solvers import Solver, wants_a_sandbox
from yutnori.sandbox.entrance import MOST_FILE_BYTES

_DENIED = re.compile(
    r"(?i:permission ?denied|operation not permitted|access ?(is )?denied)|EACCES|EPERM"
    r"|No module named 'yutnori"
)
_TOO_LARGE = re.compile(r"SIGXFSZ|(?i:file too large)")


def denial(solver: Solver, outputs: Sequence[str]) -> Iterator[Message]:
    """Yield a note if the sandbox may have caused the failures.

    `outputs` holds what the program or its compiler printed at each failure.
    """
    if not (outputs and wants_a_sandbox(solver) and protection()):
        return
    if any(map(_TOO_LARGE.search, outputs)):
        yield message("denied-size", limit=MOST_FILE_BYTES >> 20)
    elif any(map(_DENIED.search, outputs)):
        yield message("denied")
